//! Checks a draft, and takes entries back until it loads and changes no finding.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use sctype_declare::{Draft, Excerpt, Lead, Suspects};
use sctype_findings::{Evidence, Finding, Level, Outcome, Place, Rule, Status};
use sctype_ir::Program;

use super::Extent;
use crate::package::Prepared;

/// Taking back one entry can uncover a conflict with another. Each round or search costs whole checks.
const ROUNDS: usize = 12;
const SEARCHES: usize = 2;
const MAX_LEADS: usize = 5;
const NEAR: &str = "it, or a type that it meets, changes the findings";

pub(super) struct Trial<'a> {
    whole: &'a Prepared,
    parts: Vec<Part<'a>>,
    existing: Option<String>,
    /// The findings without the draft.
    known: Vec<Finding>,
    identities: BTreeSet<Identity>,
}

/// Each package is checked alone, as in a run.
struct Part<'a> {
    package: &'a Prepared,
    program: Program<'a>,
    /// Of its findings without the draft.
    identities: BTreeSet<Identity>,
}

type Identity = (Place, Level, &'static str);

impl<'a> Trial<'a> {
    pub fn new(whole: &'a Prepared, packages: &'a [Prepared], existing: Option<String>) -> Self {
        let check = |package: &'a Prepared| {
            let program = Program::build(&package.view);
            let findings = sctype_check::check(&program, &package.declarations).findings;
            (Part { package, program, identities: findings.iter().map(identity).collect() }, findings)
        };
        let (parts, known): (Vec<_>, Vec<_>) = packages.par_iter().map(check).unzip();
        let mut known = known.concat();
        known
            .extend(whole.declarations.problems.iter().filter(|it| it.rule == Rule::BadDeclaration).cloned());
        Self { whole, parts, existing, identities: known.iter().map(identity).collect(), known }
    }

    /// For [`Extent::Questions`] it stops once the leads are known.
    pub fn settle(&self, draft: &mut Draft, suspects: &Suspects, extent: Extent) {
        let (mut round, mut searches, mut distances) = (0, 0..SEARCHES, BTreeMap::new());
        let mut seeks_leads = true;
        loop {
            let (outcome, parts) = self.run(draft, &Vec::from_iter(&self.parts));
            if self.drop_refused(draft, &outcome) {
                continue;
            }
            let mut added = Vec::from_iter(outcome.findings.iter().filter(|it| self.is_new(it)));
            added.sort_by_key(|finding| finding.rank_key());
            let changed = [added.as_slice(), &self.lost(&outcome)].concat();
            // A type that a finding rests on may be the bug's, even if that finding is not new.
            let has_rounds = round < if changed.is_empty() { 1 } else { ROUNDS };
            round += 1;
            let doubted = doubted(draft, &outcome, &added);
            let mut is_taken = false;
            let errors = Vec::from_iter(
                added.iter().filter(|it| seeks_leads && has_rounds && self.is_fresh_error(it)),
            );
            seeks_leads = !errors.is_empty();
            for finding in errors {
                is_taken |= self.lead(draft, finding).map(|lead| draft.lead(lead)).is_some();
            }
            if extent == Extent::Questions && (!seeks_leads || draft.leads.len() >= MAX_LEADS) {
                return;
            }
            if has_rounds {
                is_taken |= withhold(draft, &doubted, Some("some code contradicts it"));
                if withhold_around(draft, suspects, &changed, &mut distances, is_taken) {
                    continue;
                }
            }
            if changed.is_empty() || !self.search(draft, suspects, &parts, searches.next().is_some()) {
                return;
            }
        }
    }

    /// Finds by halving the first type that changes the findings of these packages. Takes back those that are
    /// tied to it or else all that follow it. False if even an empty draft changes them.
    fn search(&self, draft: &mut Draft, suspects: &Suspects, parts: &[&Part<'a>], spares_rest: bool) -> bool {
        let keys = Vec::from_iter(draft.types().map(|it| it.0.to_owned()));
        let Some(count) = self.neutral_count(draft, &keys, parts) else {
            draft.withhold(|_| true, Some("together, these change the findings"));
            return false;
        };
        withhold(draft, [&keys[count]], Some("it changes the findings"));
        if spares_rest {
            withhold(draft, suspects.tied_to(&keys[count]), Some(NEAR));
        } else {
            withhold(draft, &keys[count..], Some("some of these change the findings"));
        }
        true
    }

    /// Checks some packages, and gives those whose findings change. Code is not checked against a draft that
    /// does not load, and then all count as changed.
    fn run<'t>(&self, draft: &Draft, parts: &[&'t Part<'a>]) -> (Outcome, Vec<&'t Part<'a>>) {
        let text = draft.text(self.existing.as_deref());
        let joint = self.whole.files.with_config(&text).read(&self.whole.view);
        let refused = |it: &&Finding| it.rule == Rule::BadDeclaration;
        let mut all = Outcome {
            findings: joint.problems.iter().filter(refused).cloned().collect(),
            ..Outcome::default()
        };
        if all.findings.iter().any(|it| self.is_new(it)) {
            return (all, parts.to_vec());
        }
        let check = |Part { package, program, .. }: &Part| {
            let own = (!std::ptr::eq(*package, self.whole))
                .then(|| package.files.with_config(&text).sharing_config().read(&package.view));
            sctype_check::check(program, own.as_ref().unwrap_or(&joint))
        };
        let outcomes: Vec<_> = parts.par_iter().map(|part| check(part)).collect();
        let mut changed = Vec::new();
        for (&part, mut outcome) in parts.iter().zip(outcomes) {
            // What one package makes of the other packages' names is no problem.
            outcome.findings.retain(|it| !refused(&it) || !self.is_new(it));
            let identities = BTreeSet::from_iter(outcome.findings.iter().map(identity));
            changed.extend((identities != part.identities).then_some(part));
            all.findings.extend(outcome.findings);
            all.declarations.extend(outcome.declarations);
        }
        (all, changed)
    }

    fn is_new(&self, finding: &Finding) -> bool {
        !self.identities.contains(&identity(finding))
    }

    fn lost(&self, outcome: &Outcome) -> Vec<&Finding> {
        let left = BTreeSet::from_iter(outcome.findings.iter().map(identity));
        self.known.iter().filter(|it| !left.contains(&identity(it))).collect()
    }

    /// Takes back what does not load, and says whether there was any.
    fn drop_refused(&self, draft: &mut Draft, outcome: &Outcome) -> bool {
        let refused = outcome.findings.iter().filter(|it| it.rule == Rule::BadDeclaration && self.is_new(it));
        let keys = Vec::from_iter(refused.filter_map(|it| key_at(draft, &it.place)));
        withhold(draft, keys, None)
    }

    /// Whether it is an error in a function that had none.
    fn is_fresh_error(&self, finding: &Finding) -> bool {
        let is_beside = |it: &Finding| {
            it.level == Level::Error && (&it.contract, &it.function) == (&finding.contract, &finding.function)
        };
        finding.level == Level::Error && !self.known.iter().any(is_beside)
    }

    fn lead(&self, draft: &Draft, finding: &Finding) -> Option<Lead> {
        let Place::Source(file, span) = finding.place else { return None };
        let place = Excerpt::new(&self.whole.view, (file, span));
        if draft.leads.len() >= MAX_LEADS || draft.leads.iter().any(|it| it.place == place) {
            return None;
        }
        let keys = Vec::from_iter(finding.related.iter().filter_map(|label| key_at(draft, &label.place)));
        let key = keys.first().filter(|_| keys.iter().all(|key| draft.is_likely(key)))?.clone();
        let ty = draft.types().find(|it| it.0 == key)?.1.to_owned();
        Some(Lead { key, ty, place, message: finding.message.clone() })
    }

    /// How many of the first types change nothing in these packages, where one more does. None if no count is
    /// neutral.
    fn neutral_count(&self, draft: &Draft, keys: &[String], parts: &[&Part<'a>]) -> Option<usize> {
        let is_neutral = |count: usize| {
            let mut part = draft.clone();
            withhold(&mut part, &keys[count..], None);
            self.run(&part, parts).1.is_empty()
        };
        let (mut good, mut bad) = (0, keys.len());
        while good + 1 < bad {
            let middle = good.midpoint(bad);
            *if is_neutral(middle) { &mut good } else { &mut bad } = middle;
        }
        (good > 0 || !keys.is_empty() && is_neutral(0)).then_some(good)
    }
}

/// Takes back the types around each finding that was changed before too, in a circle that grows each time.
/// It grows on until this round has taken something, which the result tells.
fn withhold_around(
    draft: &mut Draft,
    suspects: &Suspects,
    changed: &[&Finding],
    distances: &mut BTreeMap<Place, usize>,
    mut is_taken: bool,
) -> bool {
    for _ in 0..=Suspects::MAX_DISTANCE + 1 {
        for finding in changed {
            if let Some(&distance) = distances.get(&finding.place) {
                let keys = suspects.around(finding, distance.min(Suspects::MAX_DISTANCE));
                is_taken |= withhold(draft, keys, Some(NEAR));
            }
        }
        for place in BTreeSet::from_iter(changed.iter().map(|it| &it.place)) {
            distances.entry(place.clone()).and_modify(|distance| *distance += 1).or_default();
        }
        if is_taken {
            break;
        }
    }
    is_taken
}

/// The keys that the code contradicts.
fn doubted(draft: &Draft, outcome: &Outcome, added: &[&Finding]) -> Vec<String> {
    let contradicted = outcome.declarations.iter().filter(|it| it.status == Status::Contradicted);
    // A warning that rests on a word contradicts nothing, but it is still a new finding.
    let cited = added.iter().filter(|it| it.evidence > Evidence::Code).flat_map(|it| &it.related);
    contradicted.map(|it| it.key.clone()).chain(cited.filter_map(|it| key_at(draft, &it.place))).collect()
}

fn withhold(draft: &mut Draft, keys: impl IntoIterator<Item: AsRef<str>>, reason: Option<&str>) -> bool {
    let keys = BTreeSet::from_iter(keys.into_iter().map(|key| key.as_ref().to_owned()));
    draft.withhold(|key| keys.contains(key), reason)
}

fn key_at(draft: &Draft, place: &Place) -> Option<String> {
    let Place::Line { text, .. } = place else { return None };
    draft.key_on(text).map(str::to_owned)
}

/// Lines of sctype.toml move when the draft is added, so they go by their text.
fn identity(finding: &Finding) -> Identity {
    let place = match &finding.place {
        Place::Line { text, .. } => Place::Line { file: String::new(), line: 0, text: text.clone() },
        place => place.clone(),
    };
    (place, finding.level, finding.rule.name())
}
