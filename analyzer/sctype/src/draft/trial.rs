//! Checks a draft, and takes entries back until it loads and changes no finding.

use std::collections::BTreeSet;

use sctype_declare::{Draft, Excerpt, Files, Lead};
use sctype_findings::{Finding, Level, Outcome, Place, Rule, Status};
use sctype_ir::Program;

/// Taking back one entry can uncover a conflict with another. Each round or search costs whole checks.
const ROUNDS: usize = 10;
const SEARCHES: usize = 4;
const MAX_LEADS: usize = 5;

pub(super) struct Trial<'a, 's> {
    program: &'a Program<'s>,
    files: &'a Files,
    existing: Option<&'a str>,
    /// The findings without the draft.
    known: &'a [Finding],
    identities: BTreeSet<(Place, Level)>,
}

impl<'a, 's> Trial<'a, 's> {
    pub fn new(
        program: &'a Program<'s>,
        files: &'a Files,
        existing: Option<&'a str>,
        known: &'a [Finding],
    ) -> Self {
        Self { program, files, existing, known, identities: known.iter().map(identity).collect() }
    }

    pub fn settle(&self, draft: &mut Draft) {
        let mut searches = 0..SEARCHES;
        for round in 0.. {
            let outcome = self.run(draft);
            // A type that a finding rests on may be the bug's, even if that finding is not new.
            if round < ROUNDS + SEARCHES && self.take_back(draft, &outcome, round) {
                continue;
            }
            if self.is_neutral(&outcome) {
                return;
            }
            let keys = Vec::from_iter(draft.types().map(|it| it.0.to_owned()));
            let Some(count) = self.neutral_count(draft, &keys) else {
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

    /// Code is not checked against a draft that does not load.
    fn run(&self, draft: &Draft) -> Outcome {
        let declarations = self.files.with_config(&draft.text(self.existing)).read(self.program.sources);
        let findings = Vec::from_iter(declarations.problems.iter().filter(|it| self.is_new(it)).cloned());
        match findings.iter().any(|it| it.rule == Rule::BadDeclaration) {
            true => Outcome { findings, ..Outcome::default() },
            false => sctype_check::check(self.program, &declarations),
        }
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
        let contradicted = BTreeSet::from_iter(contradicted.map(|it| it.key.as_str()));
        // The same conflict comes back through each variable of the type, so later rounds take them all.
        let kin = |(key, ty): (&str, &str)| {
            (key.split('.').next().filter(|_| round < 5).map(str::to_owned), ty.to_owned())
        };
        let kinds =
            BTreeSet::from_iter(draft.types().filter(|it| round > 2 && contradicted.contains(it.0)).map(kin));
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
        let place = Excerpt::new(self.program.sources, (file, span));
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
        let key = finding.related.iter().find_map(|label| key_at(draft, &label.place))?;
        let ty = draft.types().find(|it| it.0 == key)?.1.to_owned();
        Some(Lead { key, ty, place, message: finding.message.clone() })
    }

    /// How many of the first types change nothing, where one more does. None if no count is neutral.
    fn neutral_count(&self, draft: &Draft, keys: &[String]) -> Option<usize> {
        let is_neutral = |count: usize| {
            let (mut part, rest) =
                (draft.clone(), BTreeSet::from_iter(keys[count..].iter().map(String::as_str)));
            part.withhold(|key| rest.contains(key), None);
            self.is_neutral(&self.run(&part))
        };
        let (mut good, mut bad) = (0, keys.len());
        while good + 1 < bad {
            let middle = good.midpoint(bad);
            *if is_neutral(middle) { &mut good } else { &mut bad } = middle;
        }
        (good > 0 || !keys.is_empty() && is_neutral(0)).then_some(good)
    }
}

fn key_at(draft: &Draft, place: &Place) -> Option<String> {
    let Place::Line { text, .. } = place else { return None };
    draft.key_on(text).map(str::to_owned)
}

/// Lines of sctype.toml move when the draft is added, so they go by their text.
fn identity(finding: &Finding) -> (Place, Level) {
    match &finding.place {
        Place::Line { text, .. } => {
            (Place::Line { file: String::new(), line: 0, text: text.clone() }, finding.level)
        }
        place => (place.clone(), finding.level),
    }
}
