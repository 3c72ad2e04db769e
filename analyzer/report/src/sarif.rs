//! SARIF 2.1.0, with the properties that GitHub code scanning reads.

use std::collections::BTreeMap;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use sctype_findings::{Finding, Label, Repair, Rule};
use sctype_syntax::Problem;
use serde_json::{Value, json};

use crate::{
    Report, Standing,
    location::Location,
    printable::{one_line, to_json},
    text::details,
};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

/// All but the separator and RFC 3986's unreserved characters.
const ESCAPED_IN_URI: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

impl Report<'_> {
    pub fn sarif(&self) -> String {
        let findings = self.ranked().zip(self.fingerprints());
        let results: Vec<_> =
            findings.map(|((finding, standing), id)| self.result(finding, standing, &id)).collect();
        let rules: Vec<_> = Rule::ALL.iter().copied().map(descriptor).collect();
        to_json(&json!({
            "$schema": SCHEMA,
            "version": "2.1.0",
            "runs": [{
                "tool": {"driver": {"name": "sctype", "semanticVersion": env!("CARGO_PKG_VERSION"), "rules": rules}},
                "invocations": [self.invocation()],
                "columnKind": "unicodeCodePoints",
                "results": results,
            }],
        }))
    }

    fn result(&self, finding: &Finding, standing: Standing, fingerprint: &str) -> Value {
        let related = || (1..).zip(&finding.related);
        let location = |(id, label): (u32, &Label)| {
            let place = physical_location(&Location::of(&label.place, self.sources));
            json!({"id": id, "physicalLocation": place, "message": {"text": plain(&label.message)}})
        };
        // GitHub shows a related location only where the message links to it.
        let link = |(id, label): (u32, &Label)| {
            let text = plain(&label.message).replace('\\', r"\\").replace('[', r"\[").replace(']', r"\]");
            format!("[{text}]({id})")
        };
        let sentences =
            [finding.message.clone()].into_iter().chain(details(finding)).map(|text| plain(&text));
        let text = sentences.chain(related().map(link)).collect::<Vec<_>>().join("\n");
        json!({
            "ruleId": finding.rule.name(),
            "ruleIndex": Rule::ALL.iter().position(|&rule| rule == finding.rule),
            "level": finding.level.name(),
            "message": {"text": text},
            "locations": [{"physicalLocation": physical_location(&Location::of(&finding.place, self.sources))}],
            "relatedLocations": related().map(location).collect::<Vec<_>>(),
            "partialFingerprints": {"sctype/v1": fingerprint},
            // SARIF's own `rank` is a score from 0 to 100, and runs the other way.
            "properties": standing,
            "fixes": finding.repair.iter().map(|repair| self.fix(repair)).collect::<Vec<_>>(),
        })
    }

    /// One change for each file. Its regions are those of the file as it was.
    fn fix(&self, repair: &Repair) -> Value {
        let mut replacements = BTreeMap::<_, Vec<_>>::new();
        for (file, span, text) in &repair.edits {
            let location = Location::in_source(*file, *span, self.sources);
            let replacement = json!({"deletedRegion": region(&location), "insertedContent": {"text": text}});
            replacements.entry(location.file).or_default().push(replacement);
        }
        let change =
            |(file, replacements)| json!({"artifactLocation": artifact(file), "replacements": replacements});
        let changes: Vec<_> = replacements.into_iter().map(change).collect();
        json!({"description": {"text": plain(&repair.message)}, "artifactChanges": changes})
    }

    fn invocation(&self) -> Value {
        let skipped = self.skipped();
        let warning = |Problem { file, line, reason }: &Problem| {
            let place = json!({"artifactLocation": artifact(file), "region": {"startLine": (*line).max(1)}});
            json!({"level": "warning", "message": {"text": plain(reason)}, "locations": [{"physicalLocation": place}]})
        };
        let note = |note: String| json!({"level": "note", "message": {"text": plain(&note)}});
        let notes = self
            .notes()
            .into_iter()
            .chain(self.triage.settings.lines())
            .chain([self.coverage_line()])
            .map(note);
        let notifications: Vec<_> = skipped.iter().map(warning).chain(notes).collect();
        // Code scanning may discard every result of a run that failed, so skipped code is no failure.
        json!({"executionSuccessful": !self.outcome.coverage.is_empty(), "toolExecutionNotifications": notifications})
    }
}

fn descriptor(rule: Rule) -> Value {
    json!({
        "id": rule.name(),
        "name": format!("{rule:?}"),
        "shortDescription": {"text": rule.summary()},
        "fullDescription": {"text": rule.summary()},
        "help": {"text": rule.page(), "markdown": rule.page()},
        "defaultConfiguration": {"level": rule.level().name()},
        "properties": {"tags": ["correctness", rule.class().name()]},
    })
}

fn physical_location(location: &Location) -> Value {
    json!({"artifactLocation": artifact(location.file), "region": region(location)})
}

fn region(location: &Location) -> Value {
    json!({
        "startLine": location.line.max(1),
        "startColumn": location.column,
        "endLine": location.end_line.max(1),
        "endColumn": location.end_column,
    })
}

fn artifact(file: &str) -> Value {
    json!({"uri": uri_path(file), "uriBaseId": "%SRCROOT%"})
}

/// A path with `/`, escaped for a URI.
pub fn uri_path(path: &str) -> String {
    utf8_percent_encode(path, ESCAPED_IN_URI).to_string()
}

/// In a message, `{0}` is a placeholder (section 3.11.5) and `[a](b)` is a link (3.11.6).
fn plain(text: &str) -> String {
    one_line(text).replace('{', "{{").replace('}', "}}").replace("](", "] (")
}
