//! One conflict, with the names that its tokens go by at its place.

use sctype_findings::Rule;
use sctype_ir::Operand;
use sctype_lexicon::Noun;
use sctype_syntax::ast::{Name, Span};
use sctype_units::{Exponent, Form};

use super::{
    Explainer,
    scene::{Scene, Scenes},
};
use crate::{
    constraints::*,
    solve::{Description, View},
    triage::{Conflict, Sign},
};

/// A longer name for a token hides the sentence around it.
const MAX_NAME: usize = 36;

pub(super) struct Case<'a, 's> {
    pub explainer: &'a Explainer<'a, 's>,
    pub constraints: &'a Constraints,
    pub conflict: &'a Conflict,
    pub slip: Sign,
    /// The view to word it in. A noun is worded like a token.
    pub view: View,
    /// With the likelier culprit on the right, as are `sides` and `excess`.
    pub site: Site,
    pub sides: [&'a Description; 2],
    pub scenes: &'a Scenes<'a>,
    pub scene: Option<&'a Scene<'a>>,
    /// What the right side has that the left lacks. Of all the types here, it alone is certain.
    pub excess: Form,
}

/// An excess of `(given / needed) ^ power`. A power of 2 is a price that is upside down.
#[derive(Clone, Copy)]
pub(super) struct Exchange {
    pub given: Counted,
    pub needed: Counted,
    pub power: i32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Counted {
    In(Atom),
}

impl Counted {
    pub fn is_share(self) -> bool {
        matches!(self, Self::In(Atom::Shares(_) | Atom::Noun(Noun::Shares)))
    }
}

impl<'a, 's> Case<'a, 's> {
    pub fn new(
        explainer: &'a Explainer<'a, 's>,
        scenes: &'a Scenes,
        conflict: &'a Conflict,
        slip: Sign,
    ) -> Self {
        let constraints = explainer.constraints;
        let (site, scene) = (constraints.sites[conflict.site], scenes.of(constraints, conflict.constraint));
        let view = if conflict.view.is_relative() { View::Token } else { conflict.view };
        let (sides, excess) = (conflict.sides.each_ref(), conflict.residual.times(-Exponent::ONE));
        let mut case =
            Self { explainer, constraints, conflict, slip, view, site, sides, scenes, scene, excess };
        if case.suspects_left() {
            case.site.operands.reverse();
            case.sides.reverse();
            case.excess = case.excess.times(-Exponent::ONE);
        }
        case
    }

    /// Of two scales that meet, the one that the function itself changed is the likelier to be wrong.
    fn suspects_left(&self) -> bool {
        matches!(self.site.kind, SiteKind::Operator(_))
            && !self.view.is_unit()
            && self.is_rescaled(0)
            && !self.is_rescaled(1)
    }

    /// Whether the source has the sides the other way round.
    pub fn is_reversed(&self) -> bool {
        self.site != self.constraints.sites[self.conflict.site]
    }

    pub fn constraint(&self) -> &'a Constraint {
        self.constraints.get(self.conflict.constraint)
    }

    /// The other constraints that take part, each with its site and the type of its right side.
    pub fn others(&self) -> impl Iterator<Item = (&'a Constraint, &'a Site, &'a Description)> {
        self.conflict.witnesses.iter().map(|(index, ty)| {
            let constraint = self.constraints.get(*index);
            (constraint, &self.constraints.sites[constraint.site], ty)
        })
    }

    pub fn rule(&self) -> Rule {
        match self.view {
            _ if self.conflict.is_declared => Rule::DeclarationMismatch,
            View::Dimension if !self.excess.coefficient(Symbols::DIGITS).is_zero() => Rule::DecimalsAsAmount,
            View::Dimension | View::Token | View::Rates | View::Nouns(_) => Rule::UnitMismatch,
            View::Scale | View::Decimals => Rule::ScaleMismatch,
        }
    }

    pub fn is_arithmetic(&self, function: Name) -> bool {
        self.explainer.lexicon.tags(&function).has(sctype_lexicon::Tag::Arithmetic)
    }

    pub fn atom(&self, symbol: sctype_units::Symbol) -> Option<Atom> {
        self.constraints.symbols.as_atom(symbol)
    }

    /// The left side, at 0, or the right.
    pub fn operand(&self, side: usize) -> Option<Operand> {
        let (flow, span) = (&self.scene?.flow, self.site.operands[side]?);
        if self.result_name(span).is_some() { flow.returned(span) } else { flow.operand(span) }
    }

    /// The name of the result that is declared at a span, if this site returns it.
    fn result_name(&self, span: Span) -> Option<Name> {
        let function = self.site.function.filter(|_| {
            matches!(
                self.site.kind,
                SiteKind::Definition(None) | SiteKind::Fulfilment | SiteKind::Name(_, Binding::Result)
            )
        })?;
        self.explainer.program[function].ast.results.iter().find(|result| result.span == span)?.name
    }

    /// The text of a side, or the name that it is assigned to.
    pub fn text(&self, side: usize) -> String {
        if let Some(name) = self.site.operands[side].and_then(|span| self.result_name(span)) {
            return name.to_string();
        }
        let is_assigned = !matches!(self.site.kind, SiteKind::Definition(Some(_)));
        let named = self
            .scene
            .zip(self.operand(side))
            .filter(|(scene, operand)| is_assigned && scene.is_variable(operand.value));
        match named.map(|(scene, operand)| &scene.seen(operand.value).name) {
            Some(name) if !name.is_empty() => name.clone(),
            _ => self.explainer.text(self.site.file, self.site.operands[side].unwrap_or(self.site.span)),
        }
    }

    /// A side for a sentence that follows the excerpt, which need not repeat a long formula.
    pub fn subject(&self, side: usize) -> String {
        match (self.site.kind, self.text(side)) {
            (SiteKind::Definition(Some(name)) | SiteKind::Name(name, _) | SiteKind::Comment(name), _) => {
                format!("`{name}`")
            }
            // Of a choice, only the arm that was computed is known to be wrong.
            (_, text)
                if text.contains(" ? ")
                    && let Some((scene, id)) =
                        self.scene.zip(self.origin(side).and_then(|it| it.assignment)) =>
            {
                format!("`{}`", scene.seen(id).name)
            }
            (_, text) if text.len() <= MAX_NAME => format!("`{text}`"),
            (SiteKind::Operator(_), _) => {
                format!("the {} side", ["left", "right"][side ^ usize::from(self.is_reversed())])
            }
            (SiteKind::Store, _) => "the new value".to_owned(),
            _ => "the value".to_owned(),
        }
    }

    pub fn exchange(&self) -> Option<Exchange> {
        let atoms: Vec<_> =
            self.excess.terms().iter().map(|term| (self.atom(term.0), term.1.to_f64())).collect();
        let (first, second, power) = match atoms[..] {
            _ if self.view != View::Token || self.conflict.escapes_loop => return None,
            [(Some(a), power), (Some(b), opposite)] if power == -opposite => {
                (Counted::In(a), Counted::In(b), power)
            }
            _ => return None,
        };
        let (given, needed) = if power > 0.0 { (first, second) } else { (second, first) };
        [1.0, 2.0].contains(&power.abs()).then_some(Exchange { given, needed, power: power.abs() as i32 })
    }

    pub fn counted(&self, Counted::In(atom): Counted) -> String {
        self.unit_name(atom).unwrap_or_default()
    }

    /// What is left over between the sides, in a form that no rewording changes.
    pub fn signature(&self) -> String {
        let size = match self.view.is_unit() {
            true => self.excess.terms().iter().map(|term| term.1.abs().to_f64()).fold(0.0, f64::max),
            false => Some(self.scale(&self.excess)).map(|gap| (gap.ten + gap.two).abs()).unwrap_or_default(),
        };
        format!("{}:{size}", self.slip.key())
    }

    pub fn unit_name(&self, atom: Atom) -> Option<String> {
        Some(match atom {
            Atom::Amount => "tokens".to_owned(),
            Atom::Seconds => "seconds".to_owned(),
            Atom::Blocks => "blocks".to_owned(),
            Atom::Digits => "digits".to_owned(),
            Atom::Noun(noun) => noun.phrase().to_owned(),
            Atom::Token(term) => self.token(term),
            Atom::Currency(_) => "the feed's currency".to_owned(),
            Atom::Shares(ledger) => match self.constraints.terms[ledger] {
                Term::Pair(_, token) => format!("shares of {}", self.token(token)),
                _ => format!("shares of {}", self.token(ledger)),
            },
            _ => return None,
        })
    }

    pub fn token(&self, term: TermId) -> String {
        if term == Terms::NATIVE {
            return "ether".to_owned();
        }
        if self.is_declared_token(term) {
            return format!("`{}`", self.explainer.address(term));
        }
        let name = self.name(term);
        // A ledger's shares go by the name of its token, and are told from it as shares.
        let mut tokens = self.excess.symbols().filter_map(|symbol| match self.atom(symbol)? {
            Atom::Shares(_) => None,
            atom => atom.address(),
        });
        let namesake = tokens.find(|&other| other != term && self.name(other) == name);
        let is_here = |term| (self.local_name(term).is_some(), term);
        match namesake.map(|other| [term, other].map(|term| self.explainer.address(term))) {
            None => format!("`{name}`"),
            Some([own, other]) if own != other => format!("`{own}`"),
            Some(_) if namesake.is_some_and(|other| is_here(other) > is_here(term)) => {
                format!("the `{name}` of another call")
            }
            Some(_) => format!("`{name}`"),
        }
    }

    /// As the function spells an address, or else the end of the path that leads to it.
    pub fn name(&self, term: TermId) -> String {
        self.local_name(term).map_or_else(|| self.shortened(term), str::to_owned)
    }

    /// Whether a reader at this place would know the address, so that naming it helps.
    pub fn is_familiar(&self, term: TermId) -> bool {
        // The coarse views may name any token, so there the fine view must bear it out.
        let mut units = self.sides.iter().flat_map(|side| side.unit.symbols());
        let is_disputed = self.disputed().any(|other| other == term)
            && (!self.view.is_coarse() || units.any(|symbol| self.atom(symbol) == Some(Atom::Token(term))));
        let is_own = match self.constraints.terms[self.explainer.spelling(term)] {
            Term::Named(_) => true,
            Term::Field(owner, _) => {
                self.site.function.zip(self.instance(owner)).is_some_and(|(function, contract)| {
                    let program = self.explainer.program;
                    program[function].home.contract.is_some_and(|home| program.derives_from(contract, home))
                })
            }
            _ => false,
        };
        term == Terms::NATIVE
            || is_disputed
            || is_own
            || self.local_name(term).is_some()
            || self.constraints.tokens.declared.contains_key(&self.explainer.spelling(term))
    }

    fn is_declared_token(&self, term: TermId) -> bool {
        self.constraints.tokens.holders.contains_key(&self.explainer.spelling(term))
    }

    fn instance(&self, term: TermId) -> Option<sctype_ir::ContractId> {
        if let Term::Instance(contract) = self.constraints.terms[term] { Some(contract) } else { None }
    }

    pub fn disputed(&self) -> impl Iterator<Item = TermId> {
        self.excess.symbols().filter_map(|symbol| self.atom(symbol)?.address())
    }

    fn local_name(&self, term: TermId) -> Option<&str> {
        let scene = self.scene?;
        Some(scene.seen(scene.address(term)?).name.as_str()).filter(|name| name.len() <= MAX_NAME)
    }

    fn shortened(&self, term: TermId) -> String {
        let whole = self.explainer.address(term);
        let fits = whole.len() <= MAX_NAME;
        match self.constraints.terms[self.explainer.spelling(term)] {
            Term::Field(owner, name) => match self.local_name(owner).map(|it| format!("{it}.{name}")) {
                Some(path) if path.len() <= MAX_NAME => path,
                _ if fits => whole,
                _ => name.to_string(),
            },
            Term::Element(list, _) if !fits => {
                format!("{}[key]", self.shortened(list).trim_end_matches("[key]"))
            }
            Term::Choice(_, first, _) if !fits => self.name(first),
            // Decimals that are unpacked from a word belong to no address that the source names.
            Term::Binary(..) if !fits => "token".to_owned(),
            _ => whole,
        }
    }
}
