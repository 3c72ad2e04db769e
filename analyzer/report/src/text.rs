//! The default format: each finding with its source, then the summary.

use annotate_snippets::AnnotationKind;
use colored::{Color, Colorize};
use sctype_findings::{Class, Finding, Label, Level};

use crate::{
    Colour, Report, Standing,
    excerpt::{Excerpt, Mark},
    join_lines,
    location::Location,
    printable::one_line,
};

impl<'a> Report<'a> {
    pub fn text(&self, colour: Colour) -> String {
        let findings = self.ranked().map(|(finding, standing)| self.finding_lines(finding, standing, colour));
        let gaps = self.skipped_lines().into_iter().chain(self.notes()).collect();
        let paragraphs = findings.chain([gaps, self.summary_lines()]).filter(|lines| !lines.is_empty());
        paragraphs.map(join_lines).collect::<Vec<_>>().join("\n")
    }

    fn finding_lines(&self, finding: &'a Finding, standing: Standing, colour: Colour) -> Vec<String> {
        let excerpts = self.excerpts(finding);
        let gutter = excerpts.iter().map(Excerpt::gutter).max().unwrap_or(1);
        let margin = |sign| " ".repeat(gutter) + &colour.paint(sign, Color::BrightBlue);

        let location = Location::of(&finding.place, self.sources);
        let mut lines = vec![
            heading(finding, colour),
            format!("{} {location}  [{}]  {standing}", margin("-->"), finding.rule.name()),
            margin(" |"),
        ];
        for (index, excerpt) in excerpts.iter().enumerate() {
            if index > 0 {
                lines.push(format!("{} {}", margin(":::"), excerpt.start()));
            }
            lines.extend(excerpt.render(gutter, finding.level, colour));
        }

        // Without operands, the message is the label.
        let notes = (!finding.operands.is_empty())
            .then(|| finding.message.clone())
            .into_iter()
            .chain(details(finding));
        lines.extend(notes.map(|note| format!("{} {}", margin(" ="), one_line(&note))));
        lines
    }

    /// The faulty code, then each place that disagrees with it.
    fn excerpts(&self, finding: &'a Finding) -> Vec<Excerpt<'a>> {
        let mark = |place, label, kind| Mark { location: Location::of(place, self.sources), label, kind };
        let context = |label: &'a Label| mark(&label.place, &label.message, AnnotationKind::Context);

        let mut faulty: Vec<_> = finding.operands.iter().map(context).collect();
        match faulty.last_mut() {
            Some(last) => last.kind = AnnotationKind::Primary,
            None => {
                let label = if is_declaration(finding) { "" } else { &finding.message };
                faulty.push(mark(&finding.place, label, AnnotationKind::Primary));
            }
        }

        let mut excerpts = Excerpt::group(faulty, |_, _| true);
        excerpts.extend(Excerpt::group(finding.related.iter().map(context), |a, b| a.line == b.line));
        excerpts
    }
}

/// The original ScType's line, which scripts search for. A declaration has no statement to fill it with.
pub(crate) fn heading(finding: &Finding, colour: Colour) -> String {
    let (stage, detail) = if is_declaration(finding) {
        ("declaration", finding.message.clone())
    } else {
        let Finding { variable, function, statement, .. } = finding;
        ("typecheck", format!("Var name: {variable} Func name: {function} in {statement}"))
    };
    let tint = match finding.level {
        Level::Error => Color::BrightRed,
        Level::Warning => Color::Yellow,
    };
    let severity = format!("{stage} {}:", finding.level.name());
    format!("{} {}", colour.paint(&severity, tint), one_line(&detail))
}

/// The notes, the example and the repair, a sentence each.
pub(crate) fn details(finding: &Finding) -> impl Iterator<Item = String> {
    let example = finding.example.iter().map(|example| format!("example: {example}"));
    let repair = finding.repair.iter().map(|repair| format!("repair: {}", repair.message));
    finding.notes.iter().cloned().chain(example).chain(repair)
}

fn is_declaration(finding: &Finding) -> bool {
    finding.rule.class() == Class::Declaration
}

impl Colour {
    pub(crate) fn paint(self, text: &str, tint: Color) -> String {
        match self {
            Self::On => text.color(tint).bold().to_string(),
            Self::Off => text.to_owned(),
        }
    }
}
