//! What evaluating the program learns, for the solver to judge.

mod applied;
mod constraint;
mod expectation;
mod guard;
mod labels;
mod lint;
mod number;
mod symbol;
mod table;
mod term;
mod visit;

pub use applied::*;
pub use constraint::*;
pub use expectation::*;
pub use guard::*;
pub use labels::Labels;
pub use lint::*;
pub use number::*;
use rustc_hash::{FxHashMap, FxHashSet};
use sctype_findings::{Evidence, Label};
use sctype_syntax::{
    FileId,
    ast::{Name, Span},
};
use sctype_units::{Form, Symbol};
pub use symbol::*;
use table::Table;
pub use term::*;
pub use visit::*;

#[derive(Default)]
pub struct Constraints {
    pub terms: Terms,
    pub symbols: Symbols,
    pub guards: Guards,
    pub sites: Sites,
    pub list: Vec<Constraint>,
    pub tokens: TokenFacts,
    pub labels: Labels,
    /// Where each annotation is written.
    pub annotation_places: Vec<sctype_findings::Place>,
    /// The type of each annotation that a constraint states, as it was written.
    pub annotation_texts: FxHashMap<AnnotationId, String>,
    /// The name of the variable, the field or the function that each line of sctype.toml gives a type.
    pub annotation_names: FxHashMap<AnnotationId, Name>,
    pub applied: Applied,
    /// Fields of a struct that also stores what kind of record it is.
    pub tagged_fields: FxHashSet<FamilyId>,
    /// The constants of libraries whose source is absent.
    pub absent_constants: FxHashSet<FamilyId>,
    /// Sums carried around a loop.
    pub accumulators: Vec<Accumulator>,
    /// The operands of products and quotients, which show the tokens that the project converts between.
    pub factors: FxHashSet<Form>,
    /// The numbers that are multiplied by one whole token to give an amount.
    pub whole_tokens: FxHashSet<Symbol>,
    /// The forms of products such as `count * 1 ether`.
    pub ether_products: FxHashSet<Form>,
    /// The stored numbers that divide something which was not first multiplied.
    pub plain_divisors: FxHashSet<Symbol>,
    /// The tests that compare counts of digits.
    pub digit_tests: FxHashSet<TermId>,
    /// Addresses and counts that are compared, which is no test of size.
    pub order_tests: FxHashSet<TermId>,
    pub lints: Vec<Lint>,
    /// The uses of a price that some caller has rescaled for.
    pub rescaled_conversions: FxHashSet<SiteId>,
    /// The products of an amount and a rate that some caller may have divided.
    pub divided_products: FxHashSet<SiteId>,
    /// The named constants such as `10e18` that multiply somewhere. Each is a rate, or a scale that cancels.
    pub tenfold_multipliers: FxHashSet<(FileId, Span)>,
    pub times: Vec<Times>,
    /// The variables of [`Times::instants`] that are named like a point in time, or like a length.
    pub named_times: Vec<(Symbol, bool)>,
    /// The slots that are given a power of ten, such as `10 ** decimals`.
    pub power_slots: FxHashSet<FamilyId>,
    /// Those whose power is of some decimals.
    pub factor_slots: FxHashSet<FamilyId>,
    /// The places where two numbers that are not literals must agree.
    pub operations: FxHashSet<(FileId, Span)>,
    /// The numerical routines, whose steps are not checked.
    pub trusted: FxHashSet<sctype_ir::FunctionId>,
    pub skipped: Vec<Label>,
    pub visits: Vec<Visit>,
    /// The results of outside calls, if types were asked for.
    pub outside_results: Vec<(sctype_findings::External, Form)>,
}

/// What is known about particular addresses.
#[derive(Default)]
pub struct TokenFacts {
    /// (value, the slot that it was stored in): two names for one address.
    pub aliases: Vec<(TermId, TermId)>,
    /// Addresses used in a way that only a token is.
    pub certain: FxHashSet<TermId>,
    /// Addresses with a `balanceOf` but no `transfer`, such as a staking pool or a lock.
    pub doubtful: FxHashSet<TermId>,
    /// Pairs of tokens that a known signature converts between.
    pub separated: FxHashSet<(TermId, TermId)>,
    pub feeds: FxHashSet<TermId>,
    /// Addresses that the project mints or burns.
    pub issued: FxHashSet<TermId>,
    /// Addresses that are called with ether or asked to pay it out, as its wrapper is.
    pub wrappers: FxHashSet<TermId>,
    /// Tokens of the project that keep ERC-20's usual 18 decimals.
    pub plain: FxHashSet<TermId>,
    /// What stands for an address in the decimals that a declared count of digits holds, and has its name.
    pub counts: FxHashSet<TermId>,
    /// Tokens of the project that take their decimals from another token.
    pub varying: FxHashSet<TermId>,
    /// Addresses whose `decimals()` is read, with the file that reads it.
    pub decimals_read: FxHashSet<(TermId, FileId)>,
    /// Decimals that are declared or required.
    pub decimals: Vec<(TermId, i32)>,
    /// Those of every other token, if they are declared.
    pub usual_decimals: Option<i32>,
    /// Pairs whose decimals are required to be the same.
    pub same_decimals: Vec<[TermId; 2]>,
    /// Tokens that a declaration names. Two with different names are different tokens.
    pub declared: FxHashMap<TermId, Name>,
    /// The tokens of sctype.toml, each with the addresses that are declared to hold it.
    pub holders: FxHashMap<TermId, Vec<TermId>>,
    /// Once solved, the better name of each address that has one.
    pub spellings: FxHashMap<TermId, TermId>,
    /// Declared units that are no token.
    pub currencies: FxHashSet<TermId>,
    /// Declared units that count one for one.
    pub pegs: Vec<[TermId; 2]>,
}

/// Two values that are both points in time or both lengths, if they are times at all.
pub struct Times {
    pub site: SiteId,
    /// The type of either.
    pub form: Form,
    /// The points in each, as a multiple of [`Symbols::SECONDS`].
    pub instants: [Form; 2],
    /// Whether one is then taken from the other. Such a test may still show that they are alike.
    pub is_guard: bool,
}

pub struct Accumulator {
    /// The constraint of the addition. Its right side is what each iteration adds.
    pub constraint: usize,
    pub index: TermId,
}

impl Constraints {
    pub fn get(&self, index: u32) -> &Constraint {
        &self.list[index as usize]
    }

    /// What kind of evidence a constraint is.
    pub fn evidence(
        &self,
        constraint: &Constraint,
        is_phrase: impl Fn(sctype_lexicon::ClueId) -> bool,
    ) -> Evidence {
        match (constraint.basis, constraint.clue) {
            (_, Some(clue)) if is_phrase(clue) => Evidence::Comment,
            (_, Some(_))
            | (
                Basis::Expected(Expectation::PairedToken | Expectation::Denominator | Expectation::NamedUnit),
                _,
            ) => Evidence::Name,
            (Basis::Expected(_) | Basis::Default, _) => Evidence::Convention,
            (Basis::Declared | Basis::Commented, _) => Evidence::Declaration,
            (Basis::Standard, _) => Evidence::Standard,
            (Basis::Defining | Basis::Suggested | Basis::Code, _) => Evidence::Code,
        }
    }

    /// Whether a constraint only compares two values, neither of them a product.
    pub fn compares_plainly(&self, constraint: &Constraint) -> bool {
        use sctype_syntax::ast::BinaryOp::*;
        matches!(self.sites[constraint.site].kind, SiteKind::Operator(Lt | Le | Gt | Ge | Eq | Ne))
            && constraint.is_plain()
    }

    /// Whether a constraint is that of a sum carried around a loop.
    pub fn accumulates(&self, constraint: u32) -> bool {
        self.accumulators.binary_search_by_key(&(constraint as usize), |sum| sum.constraint).is_ok()
    }

    /// The constraints of one entry function, which lie together.
    pub fn of_entry(&self, entry: u32) -> &[Constraint] {
        let rest = &self.list[self.list.partition_point(|it| it.entry < entry)..];
        &rest[..rest.partition_point(|it| it.entry == entry)]
    }

    /// Whether the code of a constraint multiplies or divides by a power of some decimals.
    pub fn rescales(&self, constraint: &Constraint) -> bool {
        let is_power = |symbol: Symbol| match self.symbols.as_atom(symbol) {
            Some(atom) => {
                matches!(atom, Atom::Decimals(term) if !matches!(self.terms[term], Term::Instance(_)))
            }
            None => {
                let Variable { facets, cell } = self.symbols.variables()[symbol.index()];
                cell.is_some_and(|it| facets == Facets::Scale || self.factor_slots.contains(&it.0))
            }
        };
        matches!(constraint.basis, Basis::Code | Basis::Defining) && constraint.right.symbols().any(is_power)
    }

    /// The family and the location of a form that is one cell and nothing else.
    pub fn cell(&self, form: &Form) -> Option<(FamilyId, TermId)> {
        match form.terms() {
            [(symbol, _)] if symbol.is_variable() => self.symbols.variables()[symbol.index()].cell,
            _ => None,
        }
    }

    pub fn family(&self, form: &Form) -> Option<FamilyId> {
        self.cell(form).map(|(family, _)| family)
    }

    /// Whether a symbol is neither a variable nor the range that a hint gives one.
    pub fn is_definite(&self, symbol: Symbol) -> bool {
        match self.symbols.as_atom(symbol) {
            Some(Atom::Literal(bounds)) => !bounds.is_expected,
            atom => atom.is_some(),
        }
    }

    /// The family and the location of each cell that a constraint mentions.
    pub fn cells(&self, constraint: &Constraint) -> impl Iterator<Item = (FamilyId, TermId)> {
        let variables =
            constraint.left.symbols().chain(constraint.right.symbols()).filter(|symbol| symbol.is_variable());
        variables.filter_map(|variable| self.symbols.variables()[variable.index()].cell)
    }

    pub fn families(&self, constraint: &Constraint) -> impl Iterator<Item = FamilyId> {
        self.cells(constraint).map(|cell| cell.0)
    }

    /// The same form with other addresses in its atoms.
    pub fn map_addresses(&mut self, form: &Form, mut to: impl FnMut(&mut Terms, TermId) -> TermId) -> Form {
        form.rename(|symbol| {
            let atom = match self.symbols.as_atom(symbol) {
                Some(Atom::Token(term)) => Atom::Token(to(&mut self.terms, term)),
                Some(Atom::Decimals(term)) => Atom::Decimals(to(&mut self.terms, term)),
                Some(Atom::Shares(term)) => Atom::Shares(to(&mut self.terms, term)),
                _ => return Some(symbol),
            };
            Some(self.symbols.atom(atom))
        })
    }
}
