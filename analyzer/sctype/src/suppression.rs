//! Comments that excuse the findings of the next line, or of a region.

use std::ops::Range;

use sctype_findings::{Finding, Outcome, Place, Rule};
use sctype_syntax::{FileId, Lexeme, SourceFile, Sources, lexemes};

const FORM: &str = "write `// sctype-disable-next-line RULE: reason`";

/// How far a comment reaches.
enum Scope {
    NextLine,
    /// To Slither's matching `-end`, or to the end of the file if there is none.
    Region,
}

/// What a comment asks for.
#[derive(PartialEq)]
enum Request {
    Rules(Vec<Rule>),
    /// Slither's `tcheck`, which is every rule.
    Detector,
    /// Slither's `all`, which may be there for another detector.
    AllDetectors,
}

/// Removes the suppressed findings and counts them. Adds a finding for each comment that does nothing.
pub(crate) fn apply(sources: &Sources, outcome: &mut Outcome) -> usize {
    let mut suppressed = 0;
    let mut complaints = Vec::new();
    for id in outcome.coverage.iter().map(|coverage| coverage.file) {
        let file = sources.file(id);
        if !file.text.contains("-disable") {
            continue;
        }
        let lexemes: Vec<_> = lexemes(&file.text).collect();
        for (index, comment) in lexemes.iter().enumerate().filter(|(_, lexeme)| lexeme.is_comment) {
            let mut complain = |rule, message| complaints.push(complaint(rule, id, comment, message));
            match Request::parse(comment.text) {
                Ok(None) => {}
                Err(message) => complain(Rule::BadSuppression, message),
                Ok(Some((request, scope))) => {
                    let rest = &lexemes[index + 1..];
                    let (reach, lines) = match scope {
                        Scope::NextLine => (reach(file, comment, rest), "the next line"),
                        Scope::Region => (comment.span.end..request.end_in(rest), "the region"),
                    };
                    let is_reached = |place: &Place| matches!(place, Place::Source(at, span) if *at == id && reach.contains(&span.start));
                    let excused = outcome
                        .findings
                        .extract_if(.., |it| is_reached(&it.place) && request.covers(it.rule));
                    let excused: Vec<_> = excused.map(|finding| finding.rule).collect();
                    suppressed += excused.len();
                    for name in request.unused(&excused) {
                        complain(Rule::UnusedSuppression, format!("{lines} has no `{name}` finding"));
                    }
                }
            }
        }
    }
    outcome.findings.extend(complaints);
    outcome.findings.sort_by(|a, b| a.place.cmp(&b.place));
    suppressed
}

impl Request {
    /// Nothing for a comment that is not meant for sctype.
    fn parse(comment: &str) -> Result<Option<(Self, Scope)>, String> {
        for (directive, scope) in [("next-line", Scope::NextLine), ("start", Scope::Region)] {
            if let Some(request) = Self::for_slither(comment, directive).next() {
                return Ok(Some((request, scope)));
            }
        }
        let text = words_of(comment);
        if !text.starts_with("sctype-disable") {
            return Ok(None);
        }
        let rest = text.strip_prefix("sctype-disable-next-line ").filter(|_| comment.starts_with("//"));
        let rest = rest.ok_or(format!("malformed suppression; {FORM}"))?;
        let parts = rest.split_once(':').filter(|(_, reason)| !reason.trim().is_empty());
        let (names, _) = parts.ok_or(format!("a suppression needs a reason; {FORM}"))?;
        let rules = names.split(',').map(|name| name.trim().parse()).collect::<Result<_, _>>()?;
        Ok(Some((Self::Rules(rules), Scope::NextLine)))
    }

    /// What a comment such as `// slither-disable-start tcheck,timestamp` asks of sctype.
    fn for_slither(comment: &str, directive: &str) -> impl Iterator<Item = Self> {
        let rest =
            words_of(comment).strip_prefix("slither-disable-").and_then(|it| it.strip_prefix(directive));
        // Slither reads up to the first space. After a comma, one is common and harmless.
        let list = rest.unwrap_or_default().replace(", ", ",");
        let list = list.split_whitespace().next().unwrap_or_default();
        let names = |detector| list.split([',', ':']).any(|name| name == detector);
        [names("tcheck").then_some(Self::Detector), names("all").then_some(Self::AllDetectors)]
            .into_iter()
            .flatten()
    }

    fn end_in(&self, rest: &[Lexeme]) -> u32 {
        let ends =
            |it: &&Lexeme| it.is_comment && Self::for_slither(it.text, "end").any(|other| other == *self);
        rest.iter().find(ends).map_or(u32::MAX, |comment| comment.span.start)
    }

    fn covers(&self, rule: Rule) -> bool {
        match self {
            Self::Rules(rules) => rules.contains(&rule),
            Self::Detector | Self::AllDetectors => true,
        }
    }

    /// The names in the comment that excused nothing.
    fn unused(&self, excused: &[Rule]) -> Vec<&'static str> {
        match self {
            Self::Rules(rules) => {
                rules.iter().filter(|rule| !excused.contains(rule)).map(|rule| rule.name()).collect()
            }
            Self::Detector if excused.is_empty() => vec!["tcheck"],
            Self::Detector | Self::AllDetectors => Vec::new(),
        }
    }
}

/// The next line of code, and the rest of the statement or argument that starts there, because
/// formatters wrap those. A block that it opens is not included.
fn reach(file: &SourceFile, comment: &Lexeme, rest: &[Lexeme]) -> Range<u32> {
    let next_line = |offset| {
        let later = file.line_starts.partition_point(|&start| start <= offset);
        file.line_starts.get(later).copied().unwrap_or(u32::MAX)
    };
    let start = next_line(comment.span.end);
    let mut code = rest.iter().filter(|lexeme| !lexeme.is_comment && lexeme.span.start >= start).peekable();
    let line_end = code.peek().map_or(start, |first| next_line(first.span.start));
    let mut depth = 0;
    let last = code.find(|token| {
        match token.text {
            "(" | "[" => depth += 1,
            ")" | "]" => depth -= 1,
            _ => {}
        }
        depth < 0 || depth == 0 && matches!(token.text, ";" | "," | "{" | "}")
    });
    start..last.map_or(line_end, |last| last.span.end.max(line_end))
}

fn words_of(comment: &str) -> &str {
    comment.trim_start_matches(['/', '*']).trim()
}

fn complaint(rule: Rule, file: FileId, comment: &Lexeme, message: String) -> Finding {
    Finding::without_statement(rule, Place::Source(file, comment.span), message)
}
