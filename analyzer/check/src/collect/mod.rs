//! Runs each entry function symbolically and records what its arithmetic says about types.
//!
//! A call is evaluated afresh with its own arguments, within a budget. That makes one helper serve
//! every unit, and carries addresses, flags and literals into the callee.

mod abi;
mod absent;
mod annotations;
mod arithmetic;
mod call;
mod condition;
mod declared;
mod digits;
mod enter;
mod entry;
mod external;
mod feeds;
mod flow;
mod formula;
mod heap;
mod hold;
mod in_place;
mod interfaces;
mod join;
mod kernel;
mod key_values;
mod link;
mod lints;
mod literal;
mod meaning;
mod memory;
mod model;
mod naming;
mod operations;
mod outside;
mod pairs;
mod part;
mod project;
mod promises;
mod record;
mod rescaling;
mod rounding;
mod routes;
mod signature;
mod store;
mod structs;
mod subjects;
mod tokens;
mod usage;
mod weights;
mod words;

pub use part::Part;
pub use project::Project;
use rustc_hash::{FxHashMap, FxHashSet};
use sctype_ir::{Body, ContractId, FunctionId, Operand, Program, ValueId};
use sctype_syntax::{
    FileId, Role,
    ast::{Name, Span},
};
use sctype_units::{Form, Meaning};

use crate::constraints::*;

#[derive(Clone, Default)]
struct Value {
    term: TermId,
    /// Its unit and scale.
    form: Form,
    /// Whether it has a type to share. A literal or a count has a form as a factor, but takes its
    /// partner's type when added or compared.
    is_typed: bool,
    /// Whether a literal may stand for an amount, whatever its value.
    may_be_amount: bool,
    /// Whether it is ten to a constant that is named as decimals, and so is one at that scale.
    is_one: bool,
    /// What the name of a constant says that it is.
    role: literal::Role,
    /// The constant that it was read from, or worked out from.
    constant: Option<sctype_ir::VariableId>,
    meaning: Option<Meaning>,
    reference: Option<memory::Reference>,
}

impl Value {
    /// An address, a flag or anything else that is not a quantity.
    fn plain(term: TermId) -> Self {
        Self { term, ..Self::default() }
    }

    fn typed(term: TermId, form: Form) -> Self {
        Self { term, form, is_typed: true, ..Self::default() }
    }
}

/// A value with the text that stands for it.
#[derive(Clone)]
struct Use {
    value: Value,
    span: Span,
}

struct Collector<'a, 's> {
    program: &'a Program<'s>,
    out: Constraints,
    declared: declared::Index<'a>,
    annotations: annotations::Annotations<'a>,
    models: model::Models<'a>,
    links: link::Links<'a>,
    kernels: FxHashMap<FunctionId, Option<kernel::Kernel>>,
    wrappers: FxHashMap<FunctionId, Option<sctype_syntax::ast::BinaryOp>>,
    pairs: FxHashMap<FunctionId, Vec<(usize, usize)>>,
    /// For each contract, the functions that its bases only declare, by name.
    bodiless: FxHashMap<ContractId, FxHashMap<Name, Vec<FunctionId>>>,
    subjects: subjects::Subjects<'a, 's>,
    declarers: FxHashMap<FamilyId, naming::Declarer>,
    /// The storage families whose names have been read.
    named_families: FxHashSet<FamilyId>,
    /// Values that are named as decimals and too narrow to be a power of ten.
    digit_terms: FxHashSet<TermId>,
    literals: FxHashMap<TermId, Form>,
    /// The storage family that each loaded number came from.
    origins: FxHashMap<TermId, (FamilyId, TermId)>,
    /// Families that hold a count of digits.
    digit_families: FxHashSet<FamilyId>,
    /// The one site that answers for every use of a declared result.
    summaries: FxHashMap<(*const sctype_declare::Parameter, FileId), SiteId>,
    /// Mappings whose keys are addresses.
    address_keys: FxHashSet<TermId>,
    /// The names by which each mapping is reached.
    labels: FxHashMap<FamilyId, FxHashSet<TermId>>,
    weights: &'a weights::Weights,
    agenda: entry::Agenda,
    keeps_all_values: bool,
    entry: Entry<'a>,
    frame: Frame<'a>,
}

/// What lasts for one entry function.
#[derive(Default)]
struct Entry<'a> {
    number: u32,
    contract: Option<ContractId>,
    steps: usize,
    guard: GuardId,
    /// The tests of `guard` on values that cannot change.
    facts: FxHashMap<TermId, bool>,
    heap: heap::Heap,
    meanings: meaning::Meanings,
    payments: Vec<lints::payments::Payment>,
    stack: Vec<FunctionId>,
    /// The iterations of the enclosing loops.
    loops: Vec<TermId>,
    /// The types of unknown numbers, so that one read twice has one type.
    unknowns: FxHashMap<(TermId, Facets), Form>,
    /// Each operand of a product or a quotient.
    factors: FxHashMap<TermId, Form>,
    /// Each `x * 10 ** decimals` that nothing has divided, with the type of `x`.
    wholes: FxHashMap<TermId, Form>,
    /// The constraints that state what is expected of each local.
    locals: FxHashMap<TermId, std::ops::Range<usize>>,
    /// The terms of each `a * b / c`.
    proportions: FxHashSet<TermId>,
    /// The last term that a sum took in twice, and where.
    doubled: Option<(TermId, SiteId)>,
    /// Results of outside calls that were given the name of a count of digits.
    named_digits: FxHashSet<TermId>,
    /// Constants that were halved, to round with.
    halves: FxHashSet<TermId>,
    /// What the names that values were given say that they are.
    quantities: FxHashMap<TermId, sctype_lexicon::Quantity>,
    conversions: lints::conversions::Conversions,
    products: lints::products::Products,
    /// The values that were given the name of a fee.
    fees: FxHashSet<TermId>,
    /// The amounts that a fee was taken from, each with what was left and where.
    deductions: FxHashMap<TermId, (TermId, SiteId)>,
    /// The amounts that were compared with a minimum.
    floors: Vec<(TermId, SiteId)>,
    /// Arrays in memory that were converted in place, by their families.
    rescaled: FxHashMap<FamilyId, in_place::Conversion>,
    /// What has been taken from each declared reserve.
    withdrawals: Vec<lints::reserves::Withdrawal>,
    /// The constraint of the last write to each slot.
    writes: FxHashMap<TermId, usize>,
    sums: FxHashMap<TermId, arithmetic::Sum>,
    /// How many calls have returned each term.
    returned: FxHashMap<TermId, u32>,
    /// The constraint of each comparison of two terms.
    comparisons: FxHashMap<(TermId, TermId), usize>,
    /// The entry of [`Constraints::times`] for each comparison of two terms.
    time_tests: FxHashMap<(TermId, TermId), usize>,
    /// Arrays whose elements take their types from a signature.
    arrays: FxHashMap<TermId, signature::TypedArray<'a>>,
    encodings: abi::Encodings,
    /// The words that have been packed.
    words: FxHashMap<TermId, words::Fields>,
}

/// One call of one function.
struct Frame<'a> {
    body: &'a Body,
    file: FileId,
    function: Option<FunctionId>,
    context: Context,
    caller: Option<SiteId>,
    /// The innermost call in project code, where a fault inside a dependency is shown.
    project_caller: Option<SiteId>,
    values: Vec<Value>,
    visit: Option<u32>,
    has_constraints: bool,
    returns: Vec<flow::Exit>,
    /// For each open loop, its `continue` and its `break` exits.
    jumps: Vec<[Vec<flow::Exit>; 2]>,
    /// The names of its values, which are kept only in a function that speaks of a price.
    names: FxHashMap<TermId, Name>,
    keeps_names: bool,
    /// Whether it is a routine for multiplying or dividing, whose sums and tests only round or guard.
    is_arithmetic: bool,
    /// The values that locals have been given, for annotations to name.
    locals: Vec<(sctype_syntax::ast::Name, Use)>,
    /// The annotations that the call under way is already held to.
    being_kept: Vec<(usize, AnnotationId)>,
    /// Those that the body of the last callee was held to.
    kept_by_callee: Option<std::rc::Rc<annotations::Promises>>,
}

/// The contract on whose behalf code runs.
#[derive(Clone, Copy, Default)]
struct Context {
    contract: Option<ContractId>,
    this: TermId,
    sender: TermId,
    external_depth: u8,
}

impl<'a> Frame<'a> {
    fn new(body: &'a Body, file: FileId, function: Option<FunctionId>, context: Context) -> Self {
        let values = vec![Value::default(); body.types.len()];
        let (caller, project_caller, returns, jumps, locals, being_kept, kept_by_callee) = Default::default();
        Self {
            body,
            file,
            function,
            context,
            caller,
            project_caller,
            values,
            visit: None,
            has_constraints: false,
            names: FxHashMap::default(),
            keeps_names: false,
            is_arithmetic: false,
            returns,
            jumps,
            locals,
            being_kept,
            kept_by_callee,
        }
    }
}

impl Collector<'_, '_> {
    fn get(&self, id: ValueId) -> &Value {
        &self.frame.values[id.0 as usize]
    }

    fn set(&mut self, id: ValueId, value: Value) {
        self.frame.values[id.0 as usize] = value;
    }

    fn operand(&self, operand: Operand) -> Use {
        Use { value: self.get(operand.value).clone(), span: operand.span }
    }

    fn term(&mut self, term: Term) -> TermId {
        self.out.terms.add(term)
    }

    fn atom(&mut self, atom: Atom) -> Form {
        Form::of(self.out.symbols.atom(atom))
    }

    fn variable(&mut self, facets: Facets) -> Form {
        Form::of(self.out.symbols.fresh(facets))
    }

    /// A number about which nothing is known but its term.
    fn unknown_number(&mut self, term: TermId) -> Value {
        Value::typed(term, self.unknown_form(term, Facets::Both))
    }

    fn unknown_form(&mut self, term: TermId, facets: Facets) -> Form {
        let symbols = &mut self.out.symbols;
        self.entry.unknowns.entry((term, facets)).or_insert_with(|| Form::of(symbols.fresh(facets))).clone()
    }

    fn site(&mut self, kind: SiteKind, span: Span, operands: [Option<Span>; 2]) -> SiteId {
        self.out.sites.add(Site {
            file: self.frame.file,
            span,
            function: self.frame.function,
            kind,
            operands,
        })
    }

    fn is_parameter(&self, term: TermId) -> bool {
        let count = self.frame.function.map_or(0, |id| self.program[id].parameters.len());
        self.frame.values[..count].iter().any(|parameter| parameter.term == term)
    }

    fn in_project(&self) -> bool {
        self.program.sources.file(self.frame.file).role != Role::Support
    }

    /// Records that two forms agree here, and returns the constraint for the caller to qualify.
    fn equate(&mut self, left: &Form, right: &Form, site: SiteId) -> &mut Constraint {
        self.frame.has_constraints = true;
        self.out.list.push_mut(Constraint {
            left: left.clone(),
            right: right.clone(),
            facets: Facets::Both,
            basis: Basis::Code,
            clue: None,
            declaration: None,
            visit: self.frame.visit,
            site,
            guard: self.entry.guard,
            caller: self.frame.caller,
            entry: self.entry.number,
            is_outermost: self.frame.context.external_depth == 0,
            is_first_deposit: false,
            is_join: false,
            is_parameter: false,
            is_result: false,
        })
    }

    /// Gives a value a variable of its own, so that this site can be blamed for its type.
    fn through(&mut self, value: Value, site: SiteId) -> Value {
        let form = self.variable(Facets::Both);
        self.equate(&form, &value.form, site);
        Value { form, ..value }
    }
}
