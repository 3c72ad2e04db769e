//! Finds the annotations, from sctype.toml and from comments, that bear on a variable or a function.

use std::{collections::BTreeMap, rc::Rc};

use sctype_declare::{Annotation, Declarations, Getter, Quantity, Subject, Type as Declared};
use sctype_ir::{StructId, VariableId};
use sctype_syntax::ast::{self, FunctionKind, Name};
use sctype_units::Symbol;
use smallvec::SmallVec;

use super::{tokens::ledger_of, *};

pub type Ids = SmallVec<[AnnotationId; 2]>;

pub struct Annotations<'a> {
    pub declarations: &'a Declarations,
    subjects: FxHashMap<(FileId, Subject), Ids>,
    states: FxHashMap<(Option<ContractId>, VariableId), Ids>,
    promises: FxHashMap<(Option<ContractId>, FunctionId), Rc<Promises>>,
    families: FxHashMap<FamilyId, Slot>,
    constants: Option<FxHashSet<(FileId, Subject)>>,
    /// The addresses that have been given their token or their feed's unit.
    pub addresses: FxHashSet<(AnnotationId, TermId)>,
    /// Those of them that sctype.toml speaks of.
    pub declared_addresses: FxHashSet<TermId>,
    /// The feeds whose unit sctype.toml gives.
    pub feeds: FxHashSet<TermId>,
    /// For each call of a getter on the way to a token, that token and the getters that follow.
    pub awaited: FxHashMap<TermId, Vec<(TermId, &'a [Getter])>>,
    /// The functions that are being run for a type that names them. Their own types may name them again.
    pub being_run: Vec<Name>,
    /// The counts of digits that declared scales name, as the variables of their powers of ten.
    pub counts: BTreeMap<Symbol, Name>,
    /// The ERC-20 contracts whose own token a declaration names.
    pub own_tokens: FxHashSet<ContractId>,
}

/// What is declared of a function, or of any that it overrides or implements. Each annotation comes
/// with a position among the parameters and then the results.
#[derive(Default)]
pub struct Promises(pub Vec<(usize, AnnotationId)>);

/// The annotations of a family of locations.
#[derive(Clone)]
pub struct Slot {
    pub ids: Ids,
    /// How many keys and fields lie between the annotated variable and these locations.
    pub depth: u8,
    /// How many of those are fields.
    fields: usize,
    pub holder: Holder,
}

/// What the annotated variable is a part of.
#[derive(Clone, Copy)]
pub enum Holder {
    Contract(Option<ContractId>),
    Struct(StructId, FamilyId),
}

impl<'a> Annotations<'a> {
    pub fn new(declarations: &'a Declarations) -> Self {
        let mut subjects = FxHashMap::<_, Ids>::default();
        for (annotation, index) in declarations.annotations.iter().zip(0..) {
            let id = AnnotationId { index, is_comment: annotation.is_comment };
            subjects.entry((annotation.file, annotation.subject)).or_default().push(id);
        }
        let (states, promises, families, constants, addresses, feeds, awaited, being_run) =
            Default::default();
        Self {
            declarations,
            subjects,
            states,
            promises,
            families,
            constants,
            addresses,
            declared_addresses: FxHashSet::default(),
            feeds,
            awaited,
            being_run,
            counts: BTreeMap::new(),
            own_tokens: FxHashSet::default(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.subjects.is_empty()
    }

    pub fn get(&self, id: AnnotationId) -> &'a Annotation {
        &self.declarations.annotations[id.index as usize]
    }

    pub fn quantity(&self, id: AnnotationId) -> Option<&'a Quantity> {
        if let Declared::Quantity(quantity) = &self.get(id).ty { Some(quantity) } else { None }
    }

    pub fn meaning(&self, ids: &Ids) -> Option<Meaning> {
        ids.iter().find_map(|&id| self.quantity(id)?.meaning)
    }

    /// Those that hold in a contract. sctype.toml overrules the comments on a variable, unless it only adds a
    /// financial type.
    pub fn on(
        &self,
        program: &Program,
        contract: Option<ContractId>,
        subjects: impl IntoIterator<Item = (FileId, Subject)>,
    ) -> Ids {
        let of_subjects = subjects.into_iter().filter_map(|key| self.subjects.get(&key));
        let mut ids: Ids = of_subjects.flat_map(|ids| self.nearest(program, contract, ids)).collect();
        let says_more = |quantity: &Quantity| quantity.unit.is_some() || quantity.scale != Default::default();
        let overruling = ids.iter().filter(|id| !id.is_comment && self.quantity(**id).is_some_and(says_more));
        let fields: Vec<_> = overruling.map(|&id| &self.get(id).fields).collect();
        ids.retain(|id| !id.is_comment || !fields.contains(&&self.get(*id).fields));
        ids
    }

    /// What is declared of an inherited member holds only in that heir, where it replaces its base's type.
    fn nearest(&self, program: &Program, contract: Option<ContractId>, ids: &Ids) -> Ids {
        let distance = |id: AnnotationId| match self.get(id).heir {
            Some(heir) => program.linearisation(contract?).position(|base| program[base].ast.name == heir),
            None => Some(usize::MAX),
        };
        let aspect = |id: AnnotationId| {
            let Annotation { ty, fields, is_comment, .. } = self.get(id);
            (!is_comment && !matches!(ty, Declared::Token { .. })).then_some(fields)
        };
        let holds = |&id: &AnnotationId| {
            let mut rivals = ids.iter().filter(|&&other| aspect(id).is_some() && aspect(other) == aspect(id));
            distance(id).is_some_and(|own| rivals.all(|&other| distance(other).is_none_or(|it| it >= own)))
        };
        ids.iter().copied().filter(holds).collect()
    }

    /// A public variable also has the type of the getter that it implements.
    pub fn of_state(&mut self, program: &Program, contract: Option<ContractId>, id: VariableId) -> Ids {
        if self.is_empty() {
            return Ids::new();
        }
        if let Some(known) = self.states.get(&(contract, id)) {
            return known.clone();
        }
        let variable = &program[id];
        let getters = namesakes(program, contract, variable.home.contract, variable.name)
            .filter(|getter| variable.ast.is_public && getter.results.len() == 1);
        let results = getters.map(|getter| subject(getter.home.file, &getter.ast.results[0]));
        let ids = self.on(
            program,
            contract,
            [subject(variable.home.file, variable.ast)].into_iter().chain(results),
        );
        self.states.entry((contract, id)).or_insert(ids).clone()
    }

    pub fn of_function(
        &mut self,
        program: &Program,
        contract: Option<ContractId>,
        id: FunctionId,
    ) -> Rc<Promises> {
        if let Some(known) = self.promises.get(&(contract, id)) {
            return known.clone();
        }
        let function = &program[id];
        let mut family = vec![function];
        // An override may rescale what `super` gives it, so its types are not those of the body that it hides.
        let is_overridden = contract.is_some_and(|own| program.dispatch(own, id, None) != id);
        let heir = contract.filter(|_| !is_overridden || function.body.is_none());
        family.extend(namesakes(program, heir, function.home.contract, function.ast.name).filter(|other| {
            let is_alike =
                other.parameters == function.parameters && other.results.len() == function.results.len();
            is_alike && !std::ptr::eq(*other, function) && function.ast.kind == FunctionKind::Function
        }));
        // The base of a rebasing token counts in another unit than the override that callers see.
        if is_overridden && contract.is_some_and(|own| ledger_of(self.declarations, program, own).is_some()) {
            family.clear();
        }
        let mut promises = Promises::default();
        for position in 0..function.parameters.len() + function.results.len() {
            let variables = family.iter().filter_map(|other| {
                Some(subject(
                    other.home.file,
                    other.ast.parameters.iter().chain(&other.ast.results).nth(position)?,
                ))
            });
            promises.0.extend(self.on(program, contract, variables).into_iter().map(|id| (position, id)));
        }
        self.promises.entry((contract, id)).or_insert(promises.into()).clone()
    }

    pub fn is_on_constant(&mut self, program: &Program, id: AnnotationId) -> bool {
        let annotation = self.get(id);
        let constants = self.constants.get_or_insert_with(|| {
            let constants = program.variables.iter().filter(|variable| variable.ast.is_constant);
            constants.map(|variable| subject(variable.home.file, variable.ast)).collect()
        });
        constants.contains(&(annotation.file, annotation.subject))
    }

    pub fn slot(&self, family: FamilyId) -> Option<&Slot> {
        self.families.get(&family)
    }

    pub fn holds_digits(&self, family: FamilyId) -> bool {
        self.slot(family)
            .is_some_and(|slot| slot.ids.iter().any(|&id| matches!(self.get(id).ty, Declared::Formula(_))))
    }

    pub fn adopt(&mut self, family: FamilyId, ids: Ids, holder: Holder) {
        if !ids.is_empty() {
            self.families.insert(family, Slot { ids, depth: 0, fields: 0, holder });
        }
    }

    pub fn adopt_field(
        &mut self,
        program: &Program,
        owner: Option<StructId>,
        name: Name,
        [outer, family]: [FamilyId; 2],
    ) {
        if self.is_empty() {
            return;
        }
        self.inherit(outer, family);
        if let Some(mut slot) = self.families.remove(&family) {
            // A field that is declared by the way to it is the most particular.
            let passed = slot.fields;
            let ahead = |id: AnnotationId| self.get(id).fields.get(passed..).unwrap_or_default();
            let is_named = slot.ids.iter().any(|&id| ahead(id) == [name]);
            slot.ids.retain(|id| ahead(*id).first().map_or(!is_named, |&next| next == name));
            let is_on_the_way = slot.ids.iter().any(|&id| !ahead(id).is_empty());
            slot.fields += 1;
            self.families.extend((!slot.ids.is_empty()).then_some((family, slot)));
            if is_on_the_way {
                return;
            }
        }
        let Some(owner) = owner else { return };
        let fields = program[owner].ast.fields.iter().filter(|field| field.name == Some(name));
        let ids = self.on(program, None, fields.map(|field| subject(program[owner].home.file, field)));
        self.adopt(family, ids, Holder::Struct(owner, outer));
    }

    /// The type of a mapping, an array or a struct is that of the numbers in it.
    pub fn inherit(&mut self, container: FamilyId, part: FamilyId) {
        if let Some(slot) = self.families.get(&container) {
            self.families.insert(part, Slot { depth: slot.depth.saturating_add(1), ..slot.clone() });
        }
    }
}

fn subject(file: FileId, variable: &ast::Variable) -> (FileId, Subject) {
    (file, Subject::Variable(variable.span))
}

/// The functions of this name in the deployed contract and its bases, or else in `home` and its bases.
fn namesakes<'p, 's>(
    program: &'p Program<'s>,
    deployed: Option<ContractId>,
    home: Option<ContractId>,
    name: Name,
) -> impl Iterator<Item = &'p sctype_ir::Function<'s>> {
    let heir = deployed.filter(|&id| home.is_some_and(|home| program.derives_from(id, home)));
    let bases = heir.or(home).into_iter().flat_map(|id| program.linearisation(id));
    bases
        .flat_map(|base| &program[base].functions)
        .map(|&id| &program[id])
        .filter(move |own| own.ast.name == name)
}
