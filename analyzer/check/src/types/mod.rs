//! The solved type of every number that the source names, for people to read.
//!
//! `places` finds where each function names a value, `solved` reads that value's type in each evaluation
//! of the function, `notation` writes it, `reasons` says why it holds, `rates` relates the units, and `ties`
//! groups the numbers that share their type.

mod basis;
mod externals;
mod notation;
mod places;
mod rates;
mod reasons;
mod solved;
mod ties;
mod unknowns;

use std::{cmp::Reverse, collections::BTreeMap, path::PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};
use sctype_findings::{Evidence, Mention, Typing};
use sctype_ir::{FunctionId, Program};
use sctype_lexicon::Lexicon;
use sctype_syntax::{FileId, Role, ast::Span};

use self::{
    places::{Name, Source},
    solved::Solved,
};
use crate::{
    constraints::{Constraints, Symbols, TermId, Visit},
    solve::Solution,
};

/// How much of [`Typing`] to fill in.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Detail {
    #[default]
    None,
    /// The types in every file that is reported on.
    Types,
    /// Those, and what only a worksheet needs: what waits on each unknown, the externals and the ties.
    Draft,
    /// The types in the files at these canonical paths.
    TypesIn(Vec<PathBuf>),
    /// The types in one file, with the reasons for those of one name. Reasons cost more than types.
    Reasons(PathBuf, String),
    /// The conflicts that are not reported too and, for a line of a file, its types and constraints.
    Why(Option<(PathBuf, u32)>),
}

impl Detail {
    pub(crate) fn has_types(&self) -> bool {
        !matches!(self, Self::None | Self::Why(None))
    }
}

/// A helper such as `mulDiv` is evaluated thousands of times, and a few calls show that it is generic.
const MAX_VISITS: usize = 8;

pub struct Typer<'a, 's> {
    lexicon: &'a Lexicon,
    program: &'a Program<'s>,
    constraints: &'a mut Constraints,
    solution: &'a mut Solution,
    /// For each fixed address, the constant that holds it.
    constants: FxHashMap<TermId, TermId>,
}

/// What one evaluation says of one name.
struct Sighting<'v> {
    function: FunctionId,
    visit: &'v Visit,
    source: &'v Source,
    addresses: &'v places::Addresses,
    /// As the solver knows it.
    ty: Solved,
}

impl<'a, 's> Typer<'a, 's> {
    pub fn new(
        program: &'a Program<'s>,
        lexicon: &'a Lexicon,
        constraints: &'a mut Constraints,
        solution: &'a mut Solution,
    ) -> Self {
        let constants = solved::named_addresses(program, &mut constraints.terms);
        Self { program, lexicon, constraints, solution, constants }
    }

    pub fn typing(&mut self, unchecked: FxHashSet<(FileId, Span)>, detail: &Detail) -> Typing {
        let (program, all_visits) = (self.program, std::mem::take(&mut self.constraints.visits));
        let mut visits = FxHashMap::<_, Vec<_>>::default();
        for visit in all_visits.iter().filter(|visit| !visit.values.is_empty()) {
            let kept = visits.entry(visit.function).or_default();
            kept.extend((kept.len() < MAX_VISITS || visit.is_entry).then_some(visit));
        }
        let is_wanted: Vec<_> = (program.sources.files.iter())
            .map(|file| match detail {
                Detail::TypesIn(paths) => paths.contains(&file.path),
                Detail::Reasons(path, _) | Detail::Why(Some((path, _))) => *path == file.path,
                _ => file.role != Role::Support,
            })
            .collect();
        let is_wanted = |file: FileId| is_wanted[file.0 as usize];

        let mut unchecked: Vec<_> = unchecked.into_iter().filter(|it| is_wanted(it.0)).collect();
        unchecked.sort();
        let functions: Vec<_> = (program.function_ids())
            .filter_map(|id| Some((id, visits.get(&id)?, places::in_function(program, id, &is_wanted)?)))
            .collect();

        let mut names: BTreeMap<_, _> = places::declarations(program)
            .filter(|name| is_wanted(name.file))
            .map(|name| (name.key(), (name, Vec::new())))
            .collect();
        for (function, visits, places) in &functions {
            for (name, source) in &places.names {
                let defines_number = name.is_definition && source.is_number(program, *function);
                for visit in *visits {
                    let seen = &visit.values[source.value];
                    // A local that starts from zero has the type of what it is given next.
                    let later =
                        places.names.iter().filter(|it| it.0.name == name.name && it.0.span > name.span);
                    let typed = || later.map(|it| &it.1).find(|it| visit.values[it.value].is_typed);
                    let source =
                        (name.is_definition && !seen.is_typed).then(typed).flatten().unwrap_or(source);
                    let seen = &visit.values[source.value];
                    let ty = if seen.is_typed { self.solve(&seen.form) } else { Some(Solved::default()) };
                    let Some(ty) = ty.filter(|_| seen.is_typed || defines_number) else { continue };
                    let known = names.entry(name.key()).or_insert((*name, Vec::new()));
                    known.0.is_definition |= name.is_definition;
                    known.1.push(Sighting {
                        function: *function,
                        visit,
                        source,
                        addresses: &places.addresses,
                        ty,
                    });
                }
            }
        }

        let (mut mentions, mut units) = (Vec::new(), rates::Units::default());
        let mut defined = Vec::new();
        let mut ties = (*detail == Detail::Draft).then(|| ties::Ties::new(self.constraints));
        for (name, sightings) in names.into_values() {
            let (mut mention, best) = self.mention(name, &sightings);
            if let Some(best) = best {
                if matches!(detail, Detail::Reasons(_, wanted) if name.name == *wanted) {
                    mention.reasons = self.reasons(best);
                }
                if name.is_definition {
                    units.add(self, &mention, best, &sightings, mentions.len());
                }
            }
            ties.iter_mut().for_each(|ties| ties.add(mentions.len(), &sightings));
            defined.extend(name.is_definition.then_some((mentions.len(), sightings)));
            mentions.push(mention);
        }
        let (units, rates) = units.finish();
        let mut externals = Vec::new();
        if *detail == Detail::Draft {
            let waiting = self.waiting(&unchecked);
            for (at, sightings) in defined {
                mentions[at].blocks = self.blocked_by(&sightings, &waiting);
            }
            externals = self.externals();
        }
        Typing {
            mentions,
            unchecked,
            units,
            rates,
            externals,
            ties: ties.map(ties::Ties::finish).unwrap_or_default(),
        }
    }

    /// Of the evaluations, those count that know most. The one for the commonest type is returned too.
    fn mention<'v>(&mut self, name: Name, sightings: &'v [Sighting]) -> (Mention, Option<&'v Sighting<'v>>) {
        let most = sightings.iter().map(|sighting| sighting.ty.knowledge()).max().filter(|&most| most > 0);
        let mut votes = Vec::<(Solved, &Sighting, usize)>::new();
        for sighting in sightings.iter().filter(|sighting| Some(sighting.ty.knowledge()) == most) {
            let ty = self.localize(&sighting.ty, sighting);
            match votes.iter_mut().find(|vote| vote.0 == ty) {
                Some(vote) => vote.2 += 1,
                None => votes.push((ty, sighting, 1)),
            }
        }
        votes.sort_by_key(|vote| Reverse(vote.2));
        let mut types = Vec::new();
        for (ty, sighting, _) in &votes {
            let text = self.notation(ty, sighting.seen().meaning);
            if !types.contains(&text) {
                types.push(text);
            }
        }
        let Name { file, span, name, is_definition } = name;
        let mut basis = votes.first().map_or(Evidence::Code, |vote| self.basis(vote.1));
        if let Some(named) = self.by_name(name).filter(|_| types.is_empty() && is_definition) {
            (types, basis) = (vec![self.notation(&named, None)], Evidence::Name);
        }
        let is_unnamed = |unit: &sctype_units::Form| {
            unit.symbols().any(|it| matches!(it, Symbols::AMOUNT | Symbols::RATE))
        };
        let is_vague = votes.first().is_none_or(|vote| vote.0.unit.as_ref().is_some_and(is_unnamed));
        let unknown = self.why_unknown(sightings);
        let mention = Mention {
            file,
            span,
            name,
            is_definition,
            types,
            is_vague,
            basis,
            unknown,
            blocks: Vec::new(),
            reasons: Vec::new(),
        };
        (mention, votes.first().map(|vote| vote.1))
    }
}

impl Sighting<'_> {
    fn seen(&self) -> &crate::constraints::Seen {
        &self.visit.values[self.source.value]
    }
}
