//! Chooses the entry functions: everything that can be called from outside on each deployed
//! contract, then whatever those did not reach.

use sctype_findings::{Label, Place};
use sctype_ir::Type;
use sctype_syntax::ast::{BinaryOp, FunctionKind, Name, Visibility};

use super::{kernel::Kernel, *};
use crate::failure;

/// The functions still to be evaluated on their own.
#[derive(Default)]
pub struct Agenda {
    pending: Vec<(Option<ContractId>, FunctionId)>,
    queued: FxHashSet<(Option<ContractId>, FunctionId)>,
    pub visited: FxHashSet<FunctionId>,
}

impl Agenda {
    pub fn add(&mut self, contract: Option<ContractId>, function: FunctionId) {
        if self.queued.insert((contract, function)) {
            self.pending.push((contract, function));
        }
    }

    pub fn visit(&mut self, function: FunctionId) {
        self.visited.insert(function);
    }
}

impl<'a, 's> Collector<'a, 's> {
    pub(super) fn new(project: &'a Project<'a, 's>, part: &Part, keeps_all_values: bool) -> Self {
        let Project { program, declarations, .. } = *project;
        let mut collector = Collector {
            program,
            out: Constraints::default(),
            declared: declared::Index::new(program, declarations),
            annotations: annotations::Annotations::new(declarations),
            models: model::Models::new(declarations),
            links: link::Links::new(&project.implementations, part.package, declarations),
            kernels: FxHashMap::default(),
            wrappers: FxHashMap::default(),
            pairs: FxHashMap::default(),
            bodiless: FxHashMap::default(),
            subjects: subjects::Subjects::new(program, project.lexicon),
            declarers: FxHashMap::default(),
            named_families: FxHashSet::default(),
            digit_terms: FxHashSet::default(),
            literals: FxHashMap::default(),
            origins: FxHashMap::default(),
            digit_families: FxHashSet::default(),
            summaries: FxHashMap::default(),
            address_keys: FxHashSet::default(),
            labels: FxHashMap::default(),
            weights: &project.weights,
            agenda: Agenda::default(),
            keeps_all_values,
            entry: Entry::default(),
            frame: Frame::new(&project.no_body, FileId(0), None, Context::default()),
        };
        program.failed.iter().for_each(|&id| collector.skip(program[id].home.file, Some(id)));
        collector.declare_named_tokens();
        collector.declare_units();
        collector
    }

    pub(super) fn run(&mut self, part: &Part) {
        part.deployed.iter().for_each(|&contract| self.deployed(contract));
        for &function in &part.rest {
            if !self.agenda.visited.contains(&function) {
                self.agenda.add(self.program[function].home.contract, function);
                self.run_agenda();
            }
        }
    }

    fn deployed(&mut self, contract: ContractId) {
        let program = self.program;
        let mut entries = Vec::new();
        for base in Vec::from_iter(program.linearisation(contract)).into_iter().rev() {
            self.guarded(Some(contract), &program[base].initializer, program[base].file, None);
            for &id in &program[base].functions {
                let ast = program[id].ast;
                let is_constructor = ast.kind == FunctionKind::Constructor;
                let is_public = ast.kind != FunctionKind::Modifier && ast.visibility >= Visibility::Public;
                if is_constructor || (is_public && program.dispatch(contract, id, None) == id) {
                    entries.push((!is_constructor, id));
                }
            }
        }
        if link::is_plain_token(program, contract) {
            let address = self.term(Term::Instance(contract));
            self.out.tokens.plain.insert(address);
        }
        self.keep_getter_promises(contract);
        self.assume_absent_bases(contract);
        entries.sort_by_key(|entry| (entry.0, part::shape(program, entry.1)));
        entries.into_iter().for_each(|entry| self.agenda.add(Some(contract), entry.1));
        self.run_agenda();
    }

    fn run_agenda(&mut self) {
        while !self.agenda.pending.is_empty() {
            for (contract, id) in std::mem::take(&mut self.agenda.pending) {
                let function = &self.program[id];
                self.agenda.visit(id);
                if let Some(body) = &function.body {
                    self.guarded(contract, body, function.home.file, Some(id));
                } else {
                    self.compare_promises(id);
                }
            }
        }
    }

    /// An internal failure costs this entry alone.
    fn guarded(
        &mut self,
        contract: Option<ContractId>,
        body: &'a Body,
        file: FileId,
        function: Option<FunctionId>,
    ) {
        let first = self.out.list.len();
        if failure::attempt(|| self.run_entry(contract, body, file, function)).is_none() {
            self.forget_since(first);
            self.skip(file, function);
        }
    }

    fn skip(&mut self, file: FileId, function: Option<FunctionId>) {
        let span = function.map_or_else(Span::default, |id| self.program[id].ast.span);
        self.out
            .skipped
            .push(Label { place: Place::Source(file, span), message: "internal error".to_owned() });
    }

    fn run_entry(
        &mut self,
        contract: Option<ContractId>,
        body: &'a Body,
        file: FileId,
        function: Option<FunctionId>,
    ) {
        let first = self.out.list.len();
        self.entry = Entry {
            number: self.entry.number + 1,
            contract,
            stack: Vec::from_iter(function),
            ..Entry::default()
        };
        let this = match contract {
            Some(contract) => self.term(Term::Instance(contract)),
            None => self.input("this".into()),
        };
        let context = Context { contract, this, sender: self.input("msg.sender".into()), external_depth: 0 };
        self.frame = Frame::new(body, file, function, context);
        let Some(id) = function else {
            self.run_body();
            return;
        };
        self.open_visit();
        let lints = self.out.lints.len();
        let function = &self.program[id];
        for (index, (parameter, ty)) in function.ast.parameters.iter().zip(&function.parameters).enumerate() {
            let term = self.input(parameter.name.unwrap_or_else(|| format!("argument {index}").into()));
            self.frame.values[index] = match ty {
                Type::Struct(layout) if parameter.is_storage => self.layout(*layout, term),
                _ => self.argument_of(id, ty, term),
            };
            self.note_digits(term, ty);
        }
        self.declare_parameters(id);
        self.assume_promises(id);
        self.expect_of_parameters(id);
        self.implement_parameters(id);
        let results = self.run_body();
        self.implement_results(id, &results);
        self.keep_promises(id, &results);
        self.settle_meanings();
        self.lint_floors();
        self.lint_conversions();
        self.lint_products();
        self.note_whole_tokens();
        if contract.is_some() && self.is_reading(id) {
            for (reading, result) in
                self.readings(id, context).iter().zip(&results).filter(|pair| pair.1.value.is_typed)
            {
                let site = self.site(SiteKind::Definition(None), result.span, [None, Some(result.span)]);
                self.equate(&reading.form, &result.value.form, site);
            }
        }
        match self.kernel(id) {
            Some(Kernel::Series) => self.keep_scales_since(first),
            Some(_) => {
                self.forget_since(first);
                self.out.trusted.insert(id);
                self.out.lints.truncate(lints);
            }
            None => {}
        }
        self.mark_first_deposits(first);
    }

    fn input(&mut self, name: Name) -> TermId {
        self.term(Term::Input { entry: self.entry.number, name })
    }

    pub(super) fn forget_since(&mut self, first: usize) {
        self.out.list.truncate(first);
        let kept = self.out.accumulators.partition_point(|accumulator| accumulator.constraint < first);
        self.out.accumulators.truncate(kept);
    }

    /// A test for zero on a total that is elsewhere in a proportion guards a first deposit. On any stored
    /// number, it guards the writing of initial values.
    fn mark_first_deposits(&mut self, first: usize) {
        let mut known = FxHashMap::default();
        for index in first..self.out.list.len() {
            let guard = self.out.list[index].guard;
            let kind = self.out.sites[self.out.list[index].site].kind;
            // The rate of a first deposit is arbitrary, but a test beside it is not.
            if matches!(kind, SiteKind::Operator(op) if !matches!(op, BinaryOp::Add | BinaryOp::Sub)) {
                continue;
            }
            let is_store = kind == SiteKind::Store;
            self.out.list[index].is_first_deposit |= *known.entry((guard, is_store)).or_insert_with(|| {
                let mut tests = self.out.guards.tests(guard).filter(|test| test.is_branch);
                tests.any(|test| self.empties_pool(test.condition, test.holds, is_store))
            });
        }
    }

    fn empties_pool(&self, condition: TermId, holds: bool, is_store: bool) -> bool {
        let terms = &self.out.terms;
        match terms[condition] {
            Term::Not(inner) => self.empties_pool(inner, !holds, is_store),
            Term::Binary(BinaryOp::Or | BinaryOp::And, a, b) if terms.is_small(condition) => {
                // `x == 0 || product / x == y` tests for overflow.
                let is_quotient = |term| matches!(terms[term], Term::Binary(BinaryOp::Div, ..));
                let divides = terms.any(condition, &mut |part| matches!(terms[part], Term::Binary(BinaryOp::Eq, x, y) if x != Terms::ZERO && (is_quotient(x) || is_quotient(y))));
                !divides && (self.empties_pool(a, holds, is_store) || self.empties_pool(b, holds, is_store))
            }
            _ => (self.tested_for_zero(condition, holds)).is_some_and(|total| {
                self.entry.proportions.contains(&total)
                    || self.counts_shares(total)
                    || (is_store && self.origins.contains_key(&total))
            }),
        }
    }
}
