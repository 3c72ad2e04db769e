//! How a conflict is judged when sctype.toml or a comment takes part in it.

use rustc_hash::FxHashSet;
use sctype_findings::Level;
use sctype_lexicon::Reading;
use sctype_syntax::ast::Name;
use sctype_units::Form;

use super::{Assumption, Conflict, Costs, Sign, Signs, Triage, blame::Cause, reading::Clash};
use crate::{
    constraints::*,
    solve::{Context, Core, View},
};

impl Core {
    /// Whether sctype.toml takes part. The excuses for what inference may have got wrong then yield.
    pub fn is_declared(&self, constraints: &Constraints) -> bool {
        self.kinds(constraints).any(|kind| {
            matches!(kind, SiteKind::Annotation { id, .. } if !id.is_comment) || kind == SiteKind::Signature
        })
    }

    pub fn is_commented(&self, constraints: &Constraints) -> bool {
        self.stated(constraints).any(|constraint| constraint.basis == Basis::Commented)
    }

    /// Whether it takes an annotation through a field whose token may depend on the kind of its record.
    pub fn crosses_kinds(&self, constraints: &Constraints) -> bool {
        let mut cells = self.stated(constraints).flat_map(|constraint| constraints.cells(constraint));
        (self.is_declared(constraints) || self.is_commented(constraints))
            && cells.any(|cell| constraints.tagged_fields.contains(&cell.0))
    }

    /// Whether its code only copies, adds and compares, and so changes no type.
    pub(super) fn has_no_formula(&self, constraints: &Constraints) -> bool {
        let mut code =
            self.stated(constraints).filter(|it| it.basis != Basis::Declared && it.expectation().is_none());
        code.all(Constraint::is_plain)
    }

    /// Whether one comment alone is set against the code.
    pub fn has_lone_comment(&self, constraints: &Constraints) -> bool {
        let mut comments = self.stated(constraints).filter(|constraint| constraint.basis == Basis::Commented);
        comments.next().is_some_and(|first| comments.all(|other| other.site == first.site))
    }

    /// Whether it sets two comments on variables against each other. Where they meet in a sum, the sum
    /// is the likelier slip; one comment against the code, or a passing remark, is the likelier itself.
    pub fn joins_comments(&self, constraints: &Constraints) -> bool {
        let comments = || {
            self.kinds(constraints).filter_map(|kind| match kind {
                SiteKind::Annotation { id, is_remark } => Some((id, is_remark)),
                _ => None,
            })
        };
        let first = comments().next();
        comments().all(|comment| !comment.1) && comments().any(|comment| Some(comment) != first)
    }
}

/// How far a conflict with a declaration can be taken at its word.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Standing {
    /// Nothing stands between the code and the declaration: an error.
    Plain,
    /// Something may excuse it, so its margin decides.
    Open,
    /// It is likelier that the analysis misread the code, or that the file lacks a fact: a warning.
    Doubtful,
}

const USUAL_DECIMALS: i32 = 18;

/// With any of these, the analysis may have joined two things that the program keeps apart. Some only choose
/// among tokens, which are all one to the dimensions.
fn guesses(view: View) -> &'static [Sign] {
    use Sign::*;
    if view == View::Dimension { &[Keys, Carried] } else { &[Keys, Carried, Template, Instances] }
}

impl Triage<'_, '_> {
    /// Whether sctype.toml takes part, by a type or by what it says of tokens.
    fn is_binding(&self, cause: &Cause) -> bool {
        cause.clash.core.is_declared(self.constraints())
            || self.rewrites_declared_slot(cause)
            || self.effects.decides(cause.view, &cause.clash.residual, self.constraints())
    }

    /// A slot whose old value is scaled into its new one has no one type, so none that is declared is needed
    /// to show it. Yet it contradicts whichever is.
    fn rewrites_declared_slot(&self, cause: &Cause) -> bool {
        let constraints = self.constraints();
        let store = constraints.get(cause.step.constraint);
        cause.is_within_code
            && self.effects.of_slot(cause.view, store, constraints).is_some()
            && cause
                .clash
                .core
                .stated(constraints)
                .all(|it| it.entry == store.entry && it.basis == Basis::Code)
    }

    fn is_annotated(&self, cause: &Cause) -> bool {
        self.is_binding(cause) || cause.clash.core.is_commented(self.constraints())
    }

    /// Where no code `rescales`, only declarations make decimals conflict, so that declaring something else
    /// adds no finding. The wrong token has the wrong decimals too, which is no second slip unless they are known.
    pub(super) fn drop_declared_echoes(&mut self, causes: &mut Vec<Cause>, rescales: bool) {
        let tokens =
            causes.iter().filter(|it| it.view == View::Token && it.is_within_code && self.is_annotated(it));
        let culprits = FxHashSet::from_iter(tokens.clone().map(|cause| cause.culprit));
        let mixed =
            tokens.filter(|it| it.clash.core.is_declared(self.constraints())).map(|it| it.culprit).collect();
        let is_echo = |cause: &Cause| {
            cause.clash.core.net_sites().any(|site| culprits.contains(&site))
                && !self.effects.decides(cause.view, &cause.clash.residual, self.constraints())
        };
        causes.retain(|it| it.view != View::Decimals || (rescales || self.is_annotated(it)) && !is_echo(it));
        for cause in causes.iter_mut() {
            let is_declared = self.rewrites_declared_slot(cause);
            cause.clash.signs.add(Sign::Declared, is_declared);
        }
        self.effects.mixed = mixed;
        self.note_open_decimals(causes);
    }

    /// Finds the conflicts that decimals would settle of which the file says nothing, or cannot say it.
    fn note_open_decimals(&mut self, causes: &[Cause]) {
        let mut arms = Vec::new();
        for cause in causes {
            let Some(Assumption::Decimals(needed)) = &cause.clash.assumption else { continue };
            if !self.is_binding(cause) {
                continue;
            }
            let named = self.declared_tokens(cause);
            let is_unnamed = |&(token, digits): &(TermId, i32)| {
                let Context { constraints, identity } = &mut self.context;
                let terms = &mut constraints.terms;
                digits == USUAL_DECIMALS
                    && !named.contains(&identity.shape(terms, token))
                    && !matches!(terms[token], Term::Input { .. })
                    && !identity.is_feed(terms, token)
                    && identity.readers(terms, token).is_empty()
            };
            if !named.is_empty() && needed.iter().all(is_unnamed) {
                self.effects.open_decimals.insert(cause.culprit);
            }
            let constraint = self.constraints().get(cause.step.constraint);
            if self.constraints().guards[constraint.guard].influence == Influence::Selection {
                arms.push((self.site_of(cause.step.constraint).function, needed, cause.culprit));
            }
        }
        // A flag says which decimals the token has, and each arm is right for its own.
        for &(function, needed, culprit) in &arms {
            if arms
                .iter()
                .any(|other| other.0 == function && other.1 != needed && other.1[0].0 == needed[0].0)
            {
                self.effects.open_decimals.insert(culprit);
            }
        }
    }

    /// The shapes of the tokens that the declarations of a conflict speak of.
    fn declared_tokens(&mut self, cause: &Cause) -> Vec<TermId> {
        let constraints = self.constraints();
        let declared = cause.clash.core.stated(constraints).filter(|it| it.basis == Basis::Declared);
        let atoms =
            declared.flat_map(|it| it.left.symbols()).filter_map(|it| constraints.symbols.as_atom(it));
        let mut tokens = Vec::from_iter(atoms.filter_map(|atom| match atom {
            Atom::Token(token)
                if token != Terms::NATIVE && !constraints.tokens.currencies.contains(&token) =>
            {
                Some(token)
            }
            _ => None,
        }));
        tokens.extend(self.effects.with_decimals(&cause.clash.residual, constraints));
        let Context { constraints, identity } = &mut self.context;
        tokens.into_iter().map(|token| identity.shape(&mut constraints.terms, token)).collect()
    }

    /// The level of a conflict in which a declaration takes part, from the `level` that its margin gives.
    pub(super) fn declared_level(&self, cause: &Cause, signs: &Signs, level: Option<Level>) -> Option<Level> {
        let (constraints, core, costs) = (self.constraints(), &cause.clash.core, Costs::measured());
        let level = level.or((!core.has_expectation(constraints)).then_some(Level::Warning));
        let is_worded = core.stated(constraints).any(|it| it.clue.is_some());
        let is_only_named = |it: &Constraint| it.basis == Basis::Declared || it.clue.is_some();
        let is_pure = |it: &Constraint| {
            it.basis == Basis::Declared
                && it.facets.has_unit()
                && it.left.symbols().all(|it| it == Symbols::TEN || it == Symbols::TWO)
        };
        match self.standing(cause, signs) {
            // A declaration is there to correct what the variable's own name suggests.
            _ if is_worded && core.stated(constraints).all(is_only_named) => None,
            // A declared pure number is not expected to convert anything.
            _ if cause.view == View::Rates
                && core.has_no_formula(constraints)
                && core.stated(constraints).any(is_pure) =>
            {
                None
            }
            _ if self.is_back_reference(cause) => None,
            // The words and the declared tokens each show the slip without the other.
            _ if matches!(cause.view, View::Nouns(_))
                && self.effects.mixed.contains(&cause.culprit)
                && !signs.has(Sign::Spread) =>
            {
                level
            }
            Standing::Plain => Some(Level::Error),
            Standing::Open if !signs.has(Sign::Carried) => level,
            // What breaks a convention so badly as to be an error stays one when more is declared.
            Standing::Doubtful
                if core.has_expectation(constraints) && !is_worded && !signs.has(Sign::Flag) =>
            {
                let unaided = costs.level(costs.margin(signs) - costs.weight(Sign::Declared));
                unaided.or(level.map(|_| Level::Warning))
            }
            Standing::Open | Standing::Doubtful => level.map(|_| Level::Warning),
        }
    }

    /// Whether a declaration corrects a word in its own variable's name. That holds wherever the value is
    /// copied to and the word goes with it.
    pub(super) fn overrules_name(&self, view: View, core: &Core) -> bool {
        let constraints = self.constraints();
        let names = core.stated(constraints).filter_map(|it| {
            constraints.annotation_names.get(&constraints.sites[it.site].kind.annotation()?)
        });
        let is_corrected = |it: &Constraint| {
            let is_own = |name: &Name| {
                let Reading { quantity, scale, .. } = self.lexicon.read_name(name);
                [quantity.map(|it| it.1), scale.map(|it| it.1)].contains(&it.clue)
            };
            it.clue.is_some() && names.clone().any(is_own)
        };
        let mut expected = core.stated(constraints).filter(|it| it.expectation().is_some()).peekable();
        !view.is_relative()
            && expected.peek().is_some()
            && expected.all(is_corrected)
            && core.has_no_formula(constraints)
    }

    /// To a `Pool`, the `pool` of its own `manager` is itself.
    fn is_back_reference(&self, cause: &Cause) -> bool {
        let terms = &self.constraints().terms;
        let leads_back = |own: TermId, other: TermId| match (terms[own], terms[other]) {
            (Term::Instance(contract), Term::Field(neighbour, name)) => {
                matches!(terms[neighbour], Term::Field(owner, _) if owner == own)
                    && name.trim_matches('_').eq_ignore_ascii_case(&self.program[contract].ast.name)
            }
            _ => false,
        };
        self.two_tokens(&cause.clash.residual).is_some_and(|(a, b)| leads_back(a, b) || leads_back(b, a))
    }

    fn standing(&self, cause: &Cause, signs: &Signs) -> Standing {
        use Sign::*;
        let (constraints, core) = (self.constraints(), &cause.clash.core);
        let has = |list: &[Sign]| list.iter().any(|&it| signs.has(it));
        let are_converted = signs.has(Apart) && signs.has(Converted);
        // A peg that the file lacks would excuse two tokens, unless a rate between them is applied here, or the
        // file gives both sides their tokens.
        let declared = FxHashSet::from_iter(core.stated(constraints).filter_map(|it| it.declaration));
        let applies_rate = are_converted
            && (declared.len() > 1 && core.is_declared(constraints)
                || core.stated(constraints).any(Constraint::multiplies));
        let may_be_pegged = cause.view.is_unit() && has(&[Akin, AtPar]) && !applies_rate;
        // Shares that a declaration names are not the token that they are shares of.
        let is_of_shares = cause
            .clash
            .residual
            .symbols()
            .any(|it| matches!(constraints.symbols.as_atom(it), Some(Atom::Shares(_))));
        // Decimals that vary are taken for fixed ones, whichever token was guessed to have them.
        let fixes_decimals = has(&[DecimalsVary, DecimalsReadHere])
            && (matches!(signs.slip(), FixedDecimals | RawForNamed)
                || cause.view == View::Decimals
                    && self.effects.decides(cause.view, &cause.clash.residual, constraints));
        let is_open = may_be_pegged
            || cause.escapes_loop
            || core.has_expectation(constraints)
            || core.is_commented(constraints)
            || has(guesses(cause.view)) && (!fixes_decimals || signs.has(Carried))
            || has(&[BySize, TestsDecimals, Tagged, LooseLiteral, Many])
            || has(&[Chosen, Strangers]) && !(fixes_decimals && signs.has(DecimalsReadHere))
            || signs.has(Holder) && !is_of_shares && !fixes_decimals;
        if !self.is_binding(cause) {
            // A type file goes by names alone, so where many functions contradict it, it is likelier loose.
            let is_loose = signs.has(Spread) && !are_converted;
            return if is_open || is_loose || signs.has(Flag) { Standing::Open } else { Standing::Plain };
        }
        match () {
            _ if self.is_misread(cause, signs) || self.lacks_a_fact(cause, signs) => Standing::Doubtful,
            _ if is_open => Standing::Open,
            _ => Standing::Plain,
        }
    }

    /// Whether a conflict rests on a step that is often wrong.
    fn is_misread(&self, cause: &Cause, signs: &Signs) -> bool {
        use Sign::*;
        let (constraints, core) = (self.constraints(), &cause.clash.core);
        let count = |list: &[Sign]| list.iter().filter(|&&it| signs.has(it)).count();
        // `1e18 - x` leaves little doubt of a scale. Every other expectation yields to a declaration.
        let is_expected = |it: &Constraint| {
            it.clue.is_some() || it.expectation().is_some_and(|it| it != Expectation::Complement)
        };
        let is_guessed = match signs.slip() {
            // Whose amounts they are has no bearing on a fixed factor, or on a feed's.
            UsualFactor | SmallFactor | OddFactor | DecimalsGap | FixedFeedDecimals => false,
            // A test in the loop may pick out one token.
            _ if cause.escapes_loop => count(&[Selected, Tagged, AtPar]) > 0,
            _ if signs.has(Sides) && signs.has(Template) => true,
            _ => count(guesses(cause.view)) + count(&[Link, Outside]) > 1,
        };
        let is_first_mint = core.stated(constraints).any(|it| it.is_first_deposit)
            || signs.has(AtPar) && constraints.sites[cause.culprit].kind == SiteKind::Join;
        // A peg makes one unit of two addresses, so a test of either no longer tells which is meant.
        let (terms, pair) = (&constraints.terms, self.two_tokens(&cause.clash.residual));
        let is_pegged = |address| self.effects.is_pegged(address, constraints);
        let mut compares_pegged = |part| match terms[part] {
            Term::Same(a, b) => [a, b].into_iter().any(|it| it != Terms::ZERO && is_pegged(it)),
            _ => false,
        };
        let mut tests = core.stated(constraints).flat_map(|it| constraints.guards.tests(it.guard));
        let tests_pegged = pair.is_some_and(|(a, b)| is_pegged(a) || is_pegged(b))
            && tests.any(|it| terms.any(it.condition, &mut compares_pegged));
        // Two functions that each sum over one list add up the same basket.
        let summer = |token| {
            let sum = constraints.accumulators.iter().find(|it| Some(it.index) == terms.iteration(token))?;
            Some(constraints.list[sum.constraint].entry)
        };
        let is_basket = |(a, b)| {
            summer(a).zip(summer(b)).is_some_and(|it| it.0 != it.1)
                && terms.last_name(a) == terms.last_name(b)
        };
        // No flag chooses between scales as far apart as a product and a quotient are.
        let is_vast = cause.clash.residual.symbols().eq([Symbols::TEN])
            && cause.clash.residual.coefficient(Symbols::TEN).to_f64().abs() >= f64::from(2 * USUAL_DECIMALS);
        is_guessed
            // An iteration may start from any guess.
            || constraints.sites[cause.culprit].kind == SiteKind::Carry(false)
            || signs.has(AtDecimals)
            || signs.has(Flag) && !is_vast
            || cause.view == View::Token && pair.is_some_and(is_basket)
            || core.stated(constraints).any(is_expected)
            || cause.view.is_unit() && is_first_mint
            || cause.view == View::Token && tests_pegged
            || self.rescales_in_place(cause, signs)
            || self.is_shortcut(cause)
    }

    /// Whether a variable is read at a token's decimals and written back at others, as an input that is
    /// normalised before it is stored. No one type is true of it.
    fn rescales_in_place(&self, cause: &Cause, signs: &Signs) -> bool {
        let Site { file, span, kind, .. } = self.constraints().sites[cause.culprit];
        let text = &self.program.sources.file(file).text[..span.end as usize];
        // The site is the assignment, or only its value.
        let start = text[..span.start as usize].rfind([';', '{', '}']).map_or(0, |at| at + 1);
        let reads_itself = text[start..].rsplit_once('=').is_some_and(|(before, value)| {
            let rest =
                before.split_whitespace().last().and_then(|slot| value.trim_start().strip_prefix(slot));
            before.ends_with(['*', '/'])
                || rest.is_some_and(|it| it.trim_start().starts_with(['*', '/', '.']))
        });
        reads_itself
            && matches!(kind, SiteKind::Store | SiteKind::Definition(Some(_)))
            && matches!(signs.slip(), Sign::FixedDecimals | Sign::RawForRescaled)
    }

    /// Whether one more line in the file would likely settle a conflict.
    fn lacks_a_fact(&self, cause: &Cause, signs: &Signs) -> bool {
        let (constraints, Clash { core, residual, .. }) = (self.constraints(), &cause.clash);
        let is_ether = |it| constraints.symbols.as_atom(it) == Some(Atom::Token(Terms::NATIVE));
        let is_promise = |it: &Constraint| {
            it.basis == Basis::Standard
                && matches!(constraints.sites[it.site].kind, SiteKind::Promise | SiteKind::Fulfilment)
        };
        match cause.view {
            // An answer that is only passed on at a declared scale says that the feed has those decimals.
            View::Scale
                if signs.slip() == Sign::FixedFeedDecimals
                    && core.stated(constraints).all(|it| it.basis != Basis::Code || it.is_plain()) =>
            {
                true
            }
            View::Scale => self.effects.open_decimals.contains(&cause.culprit),
            // A receipt often takes the decimals of what it is issued for.
            View::Decimals => {
                signs.has(Sign::AtPar) && !self.effects.decides(cause.view, residual, constraints)
            }
            // A vault of ether has a standard's functions, with ether for their token.
            View::Token if residual.symbols().any(is_ether) && core.stated(constraints).any(is_promise) => {
                true
            }
            // Several functions that take a token for dollars, and none that prices it, rely on a peg.
            View::Token => {
                let mut units =
                    residual.symbols().filter_map(|it| constraints.symbols.as_atom(it)?.address());
                signs.slip() == Sign::OtherToken
                    && signs.has(Sign::Spread)
                    && !signs.has(Sign::Converted)
                    && !signs.has(Sign::Priced)
                    && units.any(|it| constraints.tokens.currencies.contains(&it))
            }
            _ => false,
        }
    }

    /// The solver has one name for all units of a peg. A message uses the one that its declarations do.
    pub(super) fn with_declared_names(&mut self, mut conflict: Conflict) -> Conflict {
        let Context { constraints, identity } = &mut self.context;
        let Constraints { list, symbols, terms, tokens, .. } = &mut **constraints;
        let stated = conflict.witnesses.iter().map(|it| it.0).chain([conflict.constraint]);
        let stated = stated.filter(|_| !tokens.pegs.is_empty()).map(|it| &list[it as usize]);
        let atoms = stated
            .flat_map(|it| it.left.symbols().chain(it.right.symbols()))
            .filter_map(|it| symbols.as_atom(it));
        let mut names = rustc_hash::FxHashMap::default();
        for atom in atoms {
            let Atom::Token(token) = atom else { continue };
            let (own, shared) = (identity.canonical(terms, token), identity.unit(terms, token));
            // Where two units of one peg take part, neither name would be right for all.
            names
                .entry(shared)
                .and_modify(|name| *name = if *name == own { own } else { shared })
                .or_insert(own);
        }
        let described = conflict.sides.iter_mut().chain(conflict.witnesses.iter_mut().map(|it| &mut it.1));
        for side in described.filter(|_| !names.is_empty()) {
            side.unit =
                constraints.map_addresses(&side.unit, |_, term| names.get(&term).copied().unwrap_or(term));
        }
        conflict
    }

    /// The residual with one name for the labels that are aliases where the core runs.
    pub(super) fn without_aliases(&mut self, residual: &Form, core: &Core) -> Form {
        if !core.is_commented(self.context.constraints) {
            return residual.clone();
        }
        let files: Vec<_> = core
            .stated(self.context.constraints)
            .map(|constraint| self.context.constraints.sites[constraint.site].file)
            .collect();
        let (labels, mut first) =
            (std::mem::take(&mut self.context.constraints.labels), rustc_hash::FxHashMap::default());
        let renamed = self.context.constraints.map_addresses(residual, |terms, term| match terms[term] {
            Term::Label(name) => *first.entry(labels.representative(name, &files)).or_insert(term),
            _ => term,
        });
        self.context.constraints.labels = labels;
        renamed
    }

    /// `{UoA/tok}` over `{UoA/tok}` is a pure number here, though it may be the price of one token in
    /// another. That explains any residual between two things that `tok` can stand for.
    pub(super) fn cancels_two_tokens(&self, residual: &Form, core: &Core) -> bool {
        let Constraints { symbols, terms, .. } = &*self.context.constraints;
        let wildcard = |symbol| match symbols.as_atom(symbol)? {
            Atom::Token(term) if matches!(terms[term], Term::Label(name) if Labels::spelling(name) == "tok") => {
                Some(term)
            }
            _ => None,
        };
        let mut uses = core
            .stated(self.context.constraints)
            .flat_map(|constraint| constraint.left.symbols())
            .filter_map(wildcard);
        let fits = |any, (a, b)| [a, b].iter().all(|&token| self.differ_by_name(any, token) != Some(true));
        uses.nth(1).zip(self.two_tokens(residual)).is_some_and(|(any, pair)| fits(any, pair))
    }

    /// Whether two units differ, if a label or a currency settles that.
    pub(super) fn differ_by_name(&self, a: TermId, b: TermId) -> Option<bool> {
        let Constraints { terms, labels, tokens, .. } = &*self.context.constraints;
        match (terms[a], terms[b]) {
            (Term::Label(a), Term::Label(b)) => Some(labels.differ(a, b)),
            (Term::Label(name), other) | (other, Term::Label(name)) => {
                Some(Labels::is_currency(name) && other != Term::Named(name))
            }
            _ => (tokens.currencies.contains(&a) || tokens.currencies.contains(&b)).then_some(true),
        }
    }
}
