//! Checks a draft, and takes entries back until it loads and changes no finding.

use std::collections::BTreeSet;

use rayon::prelude::*;
use sctype_declare::{Draft, Excerpt, Lead};
use sctype_findings::{Evidence, Finding, Level, Outcome, Place, Rule, Status};
use sctype_ir::Program;

use crate::package::Prepared;

/// Taking back one entry can uncover a conflict with another. Each round or search costs whole checks.
const ROUNDS: usize = 10;
const SEARCHES: usize = 4;
const MAX_LEADS: usize = 5;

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

    pub fn settle(&self, draft: &mut Draft) {
        let mut searches = 0..SEARCHES;
        for round in 0.. {
            let (outcome, changed) = self.run(draft, &Vec::from_iter(&self.parts));
            let is_neutral = self.is_neutral(&outcome);
            // A type that a finding rests on may be the bug's, even if that finding is not new.
            let has_rounds = round < if is_neutral { 1 } else { ROUNDS + SEARCHES };
            if has_rounds && self.take_back(draft, &outcome, round) {
                continue;
            } else if is_neutral {
                return;
            }
            let keys = Vec::from_iter(draft.types().map(|it| it.0.to_owned()));
            let Some(count) = self.neutral_count(draft, &keys, &changed) else {
                draft.withhold(|_| true, Some("together, these change the findings"));
                return;
            };
            let end = if searches.next().is_some() { count + 1 } else { keys.len() };
            let reason = if end == count + 1 {
                "it changes the findings"
            } else {
                "some of these change the findings"
            };
            let taken = BTreeSet::from_iter(keys[count..end].iter().map(String::as_str));
            draft.withhold(|key| taken.contains(key), Some(reason));
            if end == keys.len() {
                return;
            }
        }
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

    fn is_neutral(&self, outcome: &Outcome) -> bool {
        BTreeSet::from_iter(outcome.findings.iter().map(identity)) == self.identities
    }

    /// Takes back what does not load and what is contradicted, and says whether there was any.
    fn take_back(&self, draft: &mut Draft, outcome: &Outcome, round: usize) -> bool {
        let mut added = Vec::from_iter(outcome.findings.iter().filter(|it| self.is_new(it)));
        added.sort_by_key(|finding| finding.rank_key());
        let refused = added.iter().filter(|it| it.rule == Rule::BadDeclaration);
        let refused = BTreeSet::from_iter(refused.filter_map(|it| key_at(draft, &it.place)));
        let mut is_changed = draft.withhold(|key| refused.contains(key), None);

        let contradicted = outcome.declarations.iter().filter(|it| it.status == Status::Contradicted);
        // A warning that rests on a word contradicts nothing, but it is still a new finding.
        let doubtful = added.iter().filter(|it| it.evidence > Evidence::Code).flat_map(|it| &it.related);
        let cited = Vec::from_iter(doubtful.filter_map(|label| key_at(draft, &label.place)));
        let contradicted =
            BTreeSet::from_iter(contradicted.map(|it| &it.key).chain(&cited).map(String::as_str));
        // The same conflict comes back through each variable of the type, so later rounds take them all.
        let kin = |(key, ty): (&str, &str)| {
            (key.split('.').next().filter(|_| round < 5).map(str::to_owned), ty.to_owned())
        };
        let kinds = BTreeSet::from_iter(
            draft.types().filter(|it| round > 2 && contradicted.contains(it.0) && !is_common(it.1)).map(kin),
        );
        let alike = BTreeSet::from_iter(
            draft.types().filter(|&it| kinds.contains(&kin(it))).map(|it| it.0.to_owned()),
        );
        for finding in added {
            is_changed |= self.lead(draft, finding).map(|lead| draft.lead(lead)).is_some();
        }
        is_changed |= draft.withhold(|key| contradicted.contains(key), Some("some code contradicts it"));
        is_changed | draft.withhold(|key| alike.contains(key), Some("some code contradicts a type like it"))
    }

    /// An error in a function that had none.
    fn lead(&self, draft: &Draft, finding: &Finding) -> Option<Lead> {
        let Place::Source(file, span) = finding.place else { return None };
        let place = Excerpt::new(&self.whole.view, (file, span));
        let is_beside = |it: &Finding| {
            it.level >= finding.level
                && (&it.contract, &it.function) == (&finding.contract, &finding.function)
        };
        if finding.level != Level::Error
            || draft.leads.len() >= MAX_LEADS
            || self.known.iter().any(is_beside)
            || draft.leads.iter().any(|it| it.place == place)
        {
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
            let (mut part, rest) =
                (draft.clone(), BTreeSet::from_iter(keys[count..].iter().map(String::as_str)));
            part.withhold(|key| rest.contains(key), None);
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

/// Times and pure numbers take part in many conflicts, and are seldom their cause.
fn is_common(ty: &str) -> bool {
    ["{seconds}", "{blocks}", "{1}"].iter().any(|unit| ty.contains(unit))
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
