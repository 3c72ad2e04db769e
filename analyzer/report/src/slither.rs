//! The JSON of `slither --json`, for scripts that were written for the original ScType.

use sctype_findings::{Finding, Level, Place};
use sctype_syntax::{
    FileId, Role,
    ast::{Function, Span},
    lexemes,
};
use serde_json::{Value, json};

use crate::{
    Colour, Report, Standing,
    identity::full_type_name,
    location::Location,
    printable::{one_line, to_json},
    text::heading,
};

/// The document for a run that could not start.
pub fn slither_failure(error: &str) -> String {
    to_json(&json!({"success": false, "error": error, "results": {}}))
}

impl Report<'_> {
    pub fn slither(&self) -> String {
        let findings = self.ranked().zip(self.fingerprints());
        let detectors: Vec<_> =
            findings.map(|((finding, standing), id)| self.detection(finding, standing, &id)).collect();
        let skipped = self.skipped_lines();
        to_json(&json!({
            "success": skipped.is_empty(),
            "error": (!skipped.is_empty()).then(|| skipped.join("\n")),
            "results": {"detectors": detectors},
        }))
    }

    fn detection(&self, finding: &Finding, standing: Standing, id: &str) -> Value {
        let location = Location::of(&finding.place, self.sources);
        let places = [&finding.place].into_iter().chain(finding.related.iter().map(|label| &label.place));
        let heading = heading(finding, Colour::Off);
        let description =
            format!("{heading} ({})\n\t- {}\n", reference(&location, ""), one_line(&finding.message));
        let link = reference(&location, "L");
        let markdown = format!(
            "{} ([{}](<{}>))\n\t- {}\n",
            markdown_text(&heading),
            markdown_text(&link),
            markdown_text(&link),
            markdown_text(&finding.message),
        );
        json!({
            "elements": places.map(|place| self.node(place)).collect::<Vec<_>>(),
            "description": description,
            "markdown": markdown,
            "first_markdown_element": link,
            "id": id,
            "check": "tcheck",
            "impact": if finding.level == Level::Error { "High" } else { "Low" },
            "confidence": format!("{:?}", finding.confidence),
            "additional_fields": {"rule": finding.rule.name(), "rank": standing.rank, "evidence": standing.evidence},
        })
    }

    fn node(&self, place: &Place) -> Value {
        let name = one_line(Location::of(place, self.sources).code());
        match *place {
            Place::Source(file, span) => {
                self.element("node", &name, place, json!({"parent": self.parent(file, span)}))
            }
            Place::Line { .. } => self.element("other", &name, place, json!({})),
        }
    }

    /// The function around `span`, else the contract, else null.
    fn parent(&self, file: FileId, span: Span) -> Value {
        let source = self.sources.file(file);
        let (contract, function) = source.ast.enclosing(span);
        let contract = contract.map_or(Value::Null, |contract| {
            self.element("contract", &contract.name, &Place::Source(file, contract.span), json!({}))
        });
        let Some(function) = function else {
            return contract;
        };
        let fields = json!({"parent": contract, "signature": signature(function, &source.text)});
        self.element("function", &function.name, &Place::Source(file, function.span), fields)
    }

    fn element(&self, kind: &str, name: &str, place: &Place, fields: Value) -> Value {
        let location = Location::of(place, self.sources);
        let source = match *place {
            Place::Source(file, _) => Some(self.sources.file(file)),
            Place::Line { .. } => None,
        };
        // Tools use these to cut the file as it is on disk.
        let in_file =
            |offset: usize| source.map_or(offset as u32, |source| source.file_offset(offset as u32));
        let start = in_file(location.bytes.start);
        json!({
            "type": kind,
            "name": name,
            "source_mapping": {
                "start": start,
                "length": in_file(location.bytes.end) - start,
                "filename_relative": location.file,
                "filename_absolute": source.map_or(location.file.into(), |source| source.path.to_string_lossy()),
                "filename_short": location.file,
                "is_dependency": source.is_some_and(|source| source.role == Role::Support),
                "lines": (location.line..=location.end_line).collect::<Vec<_>>(),
                "starting_column": location.column,
                "ending_column": location.end_column,
            },
            "type_specific_fields": fields,
        })
    }
}

/// `name(uint256,Order[])`, with the types as the source spells them.
fn signature(function: &Function, text: &str) -> String {
    let types = function.parameters.iter().map(|parameter| {
        let declaration = &text[parameter.span.start as usize..parameter.span.end as usize];
        let code = lexemes(declaration).filter(|lexeme| !lexeme.is_comment);
        let mut tokens: Vec<_> = code.map(|token| token.text).collect();
        tokens.pop_if(|_| parameter.name.is_some());
        tokens.retain(|token| !matches!(*token, "memory" | "calldata" | "storage" | "payable"));
        tokens.into_iter().map(full_type_name).collect::<String>()
    });
    format!("{}({})", function.name, types.collect::<Vec<_>>().join(","))
}

/// `src/Vault.sol#4-6`, with `prefix` before each number.
fn reference(&Location { file, line, end_line, .. }: &Location, prefix: &str) -> String {
    if line == end_line {
        format!("{file}#{prefix}{line}")
    } else {
        format!("{file}#{prefix}{line}-{prefix}{end_line}")
    }
}

/// Scripts paste the `markdown` field into comments on pull requests.
fn markdown_text(text: &str) -> String {
    let escape =
        |character| r"\`*_[]<>&~|@$".contains(character).then_some('\\').into_iter().chain([character]);
    one_line(text).chars().flat_map(escape).collect()
}
