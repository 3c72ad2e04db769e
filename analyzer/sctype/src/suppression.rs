//! Comments that excuse the findings of the next line.

use std::ops::Range;

use sctype_findings::{Finding, Outcome, Place, Rule};
use sctype_syntax::{FileId, Lexeme, SourceFile, Sources, lexemes};

const FORM: &str = "write `// sctype-disable-next-line RULE: reason`";

/// What a comment asks for.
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
                Ok(Some(request)) => {
                    let reach = reach(file, comment, &lexemes[index + 1..]);
                    let is_reached = |place: &Place| matches!(place, Place::Source(at, span) if *at == id && reach.contains(&span.start));
                    let excused = outcome
                        .findings
                        .extract_if(.., |it| is_reached(&it.place) && request.covers(it.rule));
                    let excused: Vec<_> = excused.map(|finding| finding.rule).collect();
                    suppressed += excused.len();
                    for name in request.unused(&excused) {
                        complain(Rule::UnusedSuppression, format!("the next line has no `{name}` finding"));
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
    fn parse(comment: &str) -> Result<Option<Self>, String> {
        let text = comment.trim_start_matches(['/', '*']).trim();
        if let Some(rest) = text.strip_prefix("slither-disable-next-line") {
            // Slither reads up to the first space. After a comma, one is common and harmless.
            let list = rest.replace(", ", ",");
            let list = list.split_whitespace().next().unwrap_or_default();
            let names = |detector| list.split([',', ':']).any(|name| name == detector);
            return Ok(names("tcheck")
                .then_some(Self::Detector)
                .or(names("all").then_some(Self::AllDetectors)));
        }
        if !text.starts_with("sctype-disable") {
            return Ok(None);
        }
        let rest = text.strip_prefix("sctype-disable-next-line ").filter(|_| comment.starts_with("//"));
        let rest = rest.ok_or(format!("malformed suppression; {FORM}"))?;
        let parts = rest.split_once(':').filter(|(_, reason)| !reason.trim().is_empty());
        let (names, _) = parts.ok_or(format!("a suppression needs a reason; {FORM}"))?;
        let rules = names.split(',').map(|name| name.trim().parse()).collect::<Result<_, _>>()?;
        Ok(Some(Self::Rules(rules)))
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

fn complaint(rule: Rule, file: FileId, comment: &Lexeme, message: String) -> Finding {
    Finding::without_statement(rule, Place::Source(file, comment.span), message)
}
