//! The source with its inferred types, and the steps behind one of them.

use std::{collections::BTreeMap, ops::RangeInclusive};

use colored::Color;
use sctype_findings::{Mention, Place};
use sctype_syntax::FileId;

use crate::{Colour, Report, join_lines, location::Location, printable, printable::one_line};

const UNKNOWN: &str = "unknown";

impl Report<'_> {
    /// Some lines of a file. Each ends with the types that it defines and with what the check says of it.
    pub fn annotated(&self, id: FileId, lines: RangeInclusive<u32>, colour: Colour) -> String {
        let file = self.sources.file(id);
        let mut remarks = BTreeMap::<u32, Vec<String>>::new();
        let mut remark = |offset, text: &str, tint| {
            let (on_line, text) =
                (remarks.entry(file.position(offset).0).or_default(), colour.paint(text, tint));
            if !on_line.contains(&text) {
                on_line.push(text);
            }
        };
        let typing = &self.outcome.typing;
        for mention in typing.mentions_in(id).iter().filter(|mention| mention.is_definition) {
            let tint = if mention.types.is_empty() { Color::BrightBlack } else { Color::Green };
            remark(mention.span.start, &heading(mention), tint);
        }
        typing.unchecked_in(id).for_each(|span| remark(span.start, "not checked", Color::Yellow));
        for finding in &self.outcome.findings {
            if let Place::Source(file, span) = finding.place
                && file == id
            {
                let text = format!("{}[{}]", finding.level.name(), finding.rule.name());
                remark(span.start, &text, Color::BrightRed);
            }
        }

        let gutter = lines.end().to_string().len();
        join_lines((1..).zip(file.text.lines()).filter(|line| lines.contains(&line.0)).map(
            |(number, code)| {
                let margin = colour.paint(&format!("{number:gutter$} |"), Color::BrightBlue);
                let line = format!("{margin} {}", printable(&code.replace('\t', "    ")));
                match remarks.get(&number) {
                    Some(remarks) => format!("{}  « {}", line.trim_end(), remarks.join(", ")),
                    None => line.trim_end().to_owned(),
                }
            },
        ))
    }

    /// A name with its type, then each step back to the evidence with the line that it stands on.
    pub fn why(&self, mention: &Mention) -> String {
        let place = Place::Source(mention.file, mention.span);
        let mut lines = vec![format!("{}  at {}", heading(mention), Location::of(&place, self.sources))];
        for (reason, number) in mention.reasons.iter().zip(1..) {
            let location = Location::of(&reason.place, self.sources);
            let code = location.text[location.whole_lines()].lines().next().unwrap_or_default();
            lines.push(format!("{number:3}. {}", one_line(&reason.message)));
            lines.push(format!("     {location}: {}", one_line(code)));
        }
        if mention.types.is_empty() {
            lines.push("     Nothing ties it to one unit or scale. A declaration would.".to_owned());
        }
        join_lines(lines)
    }
}

fn heading(mention: &Mention) -> String {
    printable(&format!("{}: {}", mention.name, mention.ty().as_deref().unwrap_or(UNKNOWN)))
}
