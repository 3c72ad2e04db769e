//! What is known at a line, and why each conflict is reported or not.

use sctype_findings::{Confidence, Finding, Level, Mention, Place};
use sctype_syntax::FileId;
use serde_json::{Value, json};

use crate::{Report, join_lines, location::Location, printable, printable::one_line};

/// A line of a file. Without one, every conflict of the project is meant.
pub type Question = Option<(FileId, u32)>;

impl Report<'_> {
    pub fn reasoning(&self, question: Question) -> String {
        let mut lines = Vec::new();
        let mut section = |title: &str, mut body: Vec<String>| {
            body.extend(body.is_empty().then(|| "  none".to_owned()));
            lines.extend([format!("{title}:")].into_iter().chain(body));
        };
        if question.is_some() {
            let types = self.mentions_at(question).map(|it| format!("  {}: {}", it.name, it.described()));
            section("Types", types.map(|line| printable(&line)).collect());
            let constraints = self.outcome.reasoning.constraints.iter();
            section("Constraints", constraints.map(|it| format!("  {}", one_line(&it.message))).collect());
        }
        section("Conflicts", self.conflicts_at(question).flat_map(|it| self.weighing(it.0, it.1)).collect());
        join_lines(lines.into_iter().chain(self.skipped_lines()))
    }

    pub fn reasoning_json(&self, question: Question) -> String {
        let reasoning = &self.outcome.reasoning;
        let conflicts = self.conflicts_at(question).map(|(finding, level)| {
            let Location { file, line, column, .. } = Location::of(&finding.place, self.sources);
            let signs = finding.signs.iter();
            let signs = signs.map(|it| json!({"key": it.key, "amount": it.amount, "weight": it.weight, "text": it.text}));
            json!({
                "rule": finding.rule.name(), "class": finding.rule.class().name(), "level": level.map(Level::name),
                "file": file, "line": line, "column": column, "function": finding.function,
                "message": finding.message, "notes": finding.notes, "evidence": finding.evidence.name(),
                "margin": f64::from(finding.margin) / 10.0, "signs": Vec::from_iter(signs),
            })
        });
        let habits = reasoning
            .habits
            .iter()
            .map(|(key, [held, broken])| json!({"key": key, "held": held, "broken": broken}));
        let report = json!({
            "version": 1,
            "types": Vec::from_iter(self.mentions_at(question).map(|it| self.mention_json(it))),
            "constraints": Vec::from_iter(reasoning.constraints.iter().map(|it| &it.message)),
            "conflicts": Vec::from_iter(conflicts),
            "habits": Vec::from_iter(habits.filter(|_| question.is_none())),
            "summary": self.summary(),
        });
        format!("{report:#}\n")
    }

    /// The declared numbers of one file, with their types.
    pub fn types_json(&self, file: FileId, is_wanted: impl Fn(u32) -> bool) -> String {
        let mentions = self
            .outcome
            .typing
            .mentions_in(file)
            .iter()
            .filter(|it| it.is_definition && is_wanted(self.line_of(it)));
        format!(
            "{:#}\n",
            json!({"version": 1, "types": Vec::from_iter(mentions.map(|it| self.mention_json(it)))})
        )
    }

    pub fn assumptions_json(&self) -> String {
        let assumptions = self.outcome.assumptions.iter().map(|assumption| {
            let Location { file, line, .. } = Location::of(&assumption.place, self.sources);
            json!({"file": file, "line": line, "message": assumption.message})
        });
        format!("{:#}\n", json!({"version": 1, "assumptions": Vec::from_iter(assumptions)}))
    }

    fn mention_json(&self, mention: &Mention) -> Value {
        let (line, name) = (self.line_of(mention), mention.name.as_str());
        match mention.types.first() {
            Some(ty) => {
                json!({"line": line, "name": name, "type": ty, "types": mention.types, "basis": mention.basis.name()})
            }
            None => {
                json!({"line": line, "name": name, "type": "unknown", "reason": mention.unknown.reason()})
            }
        }
    }

    fn line_of(&self, mention: &Mention) -> u32 {
        self.sources.file(mention.file).position(mention.span.start).0
    }

    fn mentions_at(&self, question: Question) -> impl Iterator<Item = &Mention> {
        let mut seen = std::collections::HashSet::new();
        let mentions = question.into_iter().flat_map(move |(file, line)| {
            self.outcome.typing.mentions_in(file).iter().filter(move |it| self.line_of(it) == line)
        });
        mentions.filter(move |it| seen.insert((it.name, &it.types)))
    }

    /// Those that lie on the line or take it in, the likeliest first. A dismissed one has no level.
    fn conflicts_at(&self, question: Question) -> impl Iterator<Item = (&Finding, Option<Level>)> {
        let reported =
            self.outcome.findings.iter().filter(|it| !it.signs.is_empty()).map(|it| (it, Some(it.level)));
        let mut all =
            Vec::from_iter(reported.chain(self.outcome.reasoning.dismissed.iter().map(|it| (it, None))));
        all.sort_by_key(|(finding, level)| (level.is_none(), finding.rank_key()));
        all.into_iter().filter(move |(finding, _)| {
            let Some((file, line)) = question else { return true };
            let mut places = finding.related.iter().map(|label| &label.place).chain([&finding.place]);
            places.any(|place| {
                let location = Location::of(place, self.sources);
                matches!(place, Place::Source(own, _) if *own == file)
                    && (location.line..=location.end_line).contains(&line)
            })
        })
    }

    fn weighing(&self, finding: &Finding, level: Option<Level>) -> Vec<String> {
        let [warning, error] = self.outcome.reasoning.thresholds;
        let (place, verdict) =
            (Location::of(&finding.place, self.sources), level.map_or("not reported", Level::name));
        let head = format!("  {place}: {verdict}: {}", one_line(&finding.message));
        let related = finding
            .related
            .iter()
            .map(|it| format!("    {}: {}", Location::of(&it.place, self.sources), one_line(&it.message)));
        let notes = finding.notes.iter().map(|note| format!("    {}", one_line(note)));
        let signs =
            finding.signs.iter().map(|sign| format!("    {:+5.1}  {}", sign.amount * sign.weight, sign.text));
        let margin = f64::from(finding.margin) / 10.0;
        let sum: f64 = finding.signs.iter().map(|sign| sign.amount * sign.weight).sum();
        let earned = [(error, Level::Error), (warning, Level::Warning)].into_iter().find(|it| sum >= it.0);
        // The confidence still shows the level from before any `--level`.
        let given =
            level.map(|_| if finding.confidence == Confidence::High { Level::Error } else { Level::Warning });
        let total = match given == earned.map(|it| it.1) {
            true => {
                format!("    {margin:+5.1}  in all; a warning takes {warning:+.1} and an error {error:+.1}")
            }
            false => format!(
                "    {margin:+5.1}  in all; but the declaration decides the level here, and not this margin"
            ),
        };
        [head].into_iter().chain(related).chain(notes).chain(signs).chain([total]).collect()
    }
}
