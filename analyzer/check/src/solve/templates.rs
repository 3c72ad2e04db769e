//! Finds how the type of a storage family depends on its keys.
//!
//! Each location starts with a variable of its own. Wherever one is solved, its type is rewritten
//! in terms of its keys (`balances[t][u]` is in `t`) and counts as a vote. The winning template is
//! then stated for every location of the family, and those that disagree become conflicts.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use sctype_units::{Form, Solver, Symbol};
use smallvec::SmallVec;

use super::{Context, Row, System, View, prices};
use crate::constraints::*;

/// One family's template may be what solves the next.
const ROUNDS: usize = 4;

#[derive(Clone)]
pub(super) struct Cell {
    pub variable: Symbol,
    pub keys: SmallVec<[TermId; 4]>,
}

/// What the votes are taken from.
pub(super) fn solve_plain_code(system: &mut System) {
    for (row, index) in system.rows.iter().zip(0..) {
        if row.influence <= Influence::Exclusion && row.basis <= Basis::Code {
            system.solver.assert(index, &row.form);
        }
    }
}

/// Follows [`solve_plain_code`].
pub(super) fn add(system: &mut System, context: &mut Context) {
    let mut solver = std::mem::take(&mut system.solver);
    let mut families = cells_by_family(system, context);
    let mut templates = elect_all(&mut families, system, &mut solver, context);
    // Where instances differ, one that another contract keeps its books in still has a single type.
    templates.extend(elect_all(&mut by_owner(&families, context.constraints), system, &mut solver, context));
    if system.view == View::Token {
        let summed = prices::summed_families(context.constraints);
        for (_, cells) in families.iter().filter(|family| !summed.contains(&family.0.0)) {
            templates.extend(prices::rows(cells, system, &mut solver, context));
        }
    }
    system.rows.extend(templates);
    // Solving clears it, and uses its memory again.
    system.solver = solver;
}

/// The rows of the families that get a template. Only the others are left.
fn elect_all<K: Ord>(
    families: &mut BTreeMap<K, Vec<Cell>>,
    system: &System,
    solver: &mut Solver,
    context: &mut Context,
) -> Vec<Row> {
    let (mut templates, mut is_stuck) = (Vec::new(), false);
    for round in 1..=ROUNDS {
        if families.is_empty() {
            break;
        }
        let known = templates.len();
        // A known type wins over an unknown one, however many locations share that.
        let lasting = if round < ROUNDS && !is_stuck {
            FxHashSet::default()
        } else {
            lasting_unknowns(system, solver, context.constraints)
        };
        families.retain(|_, cells| {
            let Some((template, voter)) = elect(cells, &lasting, solver, context.constraints) else {
                return true;
            };
            let reasons = solver.reduce(&Form::of(voter));
            let guard =
                |row: u32| context.constraints.list[system.rows[row as usize].constraint as usize].guard;
            let rows = solver.explain(&reasons).into_iter().map(|reason| reason.0);
            let Some(reason) = rows.max_by_key(|&row| context.constraints.guards[guard(row)].influence)
            else {
                return true;
            };
            let mut expected = |cell: &Cell| {
                let holes = cell
                    .keys
                    .iter()
                    .zip(0..)
                    .map(|(&key, hole)| (context.constraints.terms.add(Term::Hole(hole)), key))
                    .collect();
                &Form::of(cell.variable) - &substitute(&template, &holes, context.constraints)
            };
            let forms: Vec<_> = cells.iter().map(&mut expected).collect();
            // Where the keys do not matter, only the agreement of the locations is stated. Stating
            // their type would let a faulty voter vouch for itself.
            let first = if uses_key(&template, cells[0].keys.len(), context.constraints) {
                Form::default()
            } else {
                forms[0].clone()
            };
            for form in forms {
                solver.assert(reason, &form);
                templates.push(Row::template(system.rows[reason as usize].constraint, &form - &first));
            }
            false
        });
        if templates.len() == known && std::mem::replace(&mut is_stuck, true) {
            break;
        }
    }
    templates
}

fn by_owner<K: Ord + Copy>(
    families: &BTreeMap<K, Vec<Cell>>,
    constraints: &Constraints,
) -> BTreeMap<(K, TermId), Vec<Cell>> {
    let mut parts = BTreeMap::<_, Vec<_>>::new();
    for (&family, cells) in families {
        for cell in cells {
            let owner = cell.keys[cell.keys.len() - 1];
            if matches!(constraints.terms[owner], Term::Field(..)) && !constraints.terms.is_local(owner) {
                parts.entry((family, owner)).or_default().push(cell.clone());
            }
        }
    }
    parts.retain(|key, cells| (2..families[&key.0].len()).contains(&cells.len()));
    parts
}

/// The families that have several locations in this view.
fn cells_by_family(system: &System, context: &mut Context) -> BTreeMap<(FamilyId, bool, usize), Vec<Cell>> {
    let Constraints { symbols, terms, .. } = &mut *context.constraints;
    let mut families = BTreeMap::<_, Vec<_>>::new();
    for (variable, index) in symbols.variables().iter().zip(0..) {
        let (Some((family, location)), symbol) = (variable.cell, Symbol::variable(index)) else { continue };
        if system.project(&Form::of(symbol)) == Form::of(symbol) {
            let keys: SmallVec<_> = symbols
                .keys(terms, family, location)
                .into_iter()
                .map(|key| context.identity.canonical(terms, key))
                .collect();
            families
                .entry((family, variable.facets == Facets::Both, keys.len()))
                .or_default()
                .push(Cell { variable: symbol, keys });
        }
    }
    families.retain(|_, cells| cells.len() > 1);
    families
}

/// The unknown types of slots that have no keys. They are the same in every call, as atoms are.
fn lasting_unknowns(system: &System, solver: &mut Solver, constraints: &Constraints) -> FxHashSet<Symbol> {
    let slots = constraints.symbols.variables().iter().zip(0..).filter(|(variable, _)| {
        variable.cell.is_some_and(|(_, location)| !constraints.terms.is_local(location))
    });
    let unknowns = slots.filter_map(|(_, index)| {
        let solved = solver.reduce(&system.project(&Form::of(Symbol::variable(index)))).form;
        let mut variables = solved.symbols().filter(|symbol| symbol.is_variable());
        variables.next().filter(|_| variables.next().is_none())
    });
    unknowns.collect()
}

/// The template with most votes, and a location that voted for it.
fn elect(
    cells: &[Cell],
    lasting: &FxHashSet<Symbol>,
    solver: &mut Solver,
    constraints: &mut Constraints,
) -> Option<(Form, Symbol)> {
    let mut votes: Vec<(Form, Symbol, usize)> = Vec::new();
    let mut keys = cells.iter().flat_map(|cell| &cell.keys[..cell.keys.len() - 1]);
    let keyed_by_token = keys.any(|key| {
        constraints.tokens.certain.contains(key) && !matches!(constraints.terms[*key], Term::Instance(_))
    });
    let has_one_owner = cells.iter().all(|cell| cell.keys.last() == cells[0].keys.last());
    for cell in cells {
        let solved = solver.reduce(&Form::of(cell.variable)).form;
        if solved.symbols().any(|symbol| symbol.is_variable() && !lasting.contains(&symbol)) {
            continue;
        }
        let mut holes = FxHashMap::default();
        // The owner comes last, and wins where it is also a key, as in `balances[address(this)]`.
        for (&key, hole) in cell.keys.iter().zip(0..) {
            holes.insert(key, constraints.terms.add(Term::Hole(hole)));
        }
        let template = substitute(&solved, &holes, constraints);
        let terms = || template.symbols().filter_map(|symbol| constraints.symbols.as_atom(symbol)?.address());
        if terms().any(|term| constraints.terms.is_local(term)) {
            continue;
        }
        // Where a key is a token, one fixed unit is more likely that key's than every key's.
        let last = cell.keys.len() as u8 - 1;
        let (is_keyed, is_unknown) =
            (uses_key(&template, cell.keys.len(), constraints), template.has_variables());
        if keyed_by_token && terms().next().is_some() && !is_keyed
            || is_unknown && (keyed_by_token || is_keyed)
        {
            continue;
        }
        // What a contract does with its own storage outweighs what others do with one instance of it.
        let weight = if has_one_owner
            || matches!(
                constraints.terms[cell.keys[usize::from(last)]],
                Term::Instance(_) | Term::Input { .. } | Term::Fresh(_) | Term::Named(_)
            ) {
            cells.len()
        } else {
            1
        };
        match votes.iter_mut().find(|vote| vote.0 == template) {
            Some(vote) => vote.2 += weight,
            None => votes.push((template, cell.variable, weight)),
        }
    }
    votes
        .into_iter()
        .filter(|vote| vote.2 > 1)
        .min_by_key(|vote| std::cmp::Reverse(vote.2))
        .map(|vote| (vote.0, vote.1))
}

/// Whether a template depends on a key, and not only on the owner, which is the last hole.
fn uses_key(template: &Form, holes: usize, constraints: &Constraints) -> bool {
    let mut addresses =
        template.symbols().filter_map(|symbol| constraints.symbols.as_atom(symbol)?.address());
    addresses.any(|term| {
        constraints.terms.any(
            term,
            &mut |part| matches!(constraints.terms[part], Term::Hole(hole) if usize::from(hole) + 1 < holes),
        )
    })
}

fn substitute(form: &Form, by: &FxHashMap<TermId, TermId>, constraints: &mut Constraints) -> Form {
    constraints.map_addresses(form, |terms, term| terms.replace(term, by))
}
