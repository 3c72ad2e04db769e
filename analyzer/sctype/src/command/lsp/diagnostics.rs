//! Findings, and code that was not checked, as diagnostics.

use std::{collections::HashMap, path::Path};

use lsp_types::{Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, Location, Uri};
use sctype::{
    Analysis,
    findings::{Finding, Label, Level, Place},
};
use sctype_report::{Standing, printable};

use super::{
    position::{Lines, whole_line},
    workspace::Workspace,
};

/// Every open document has an entry, so that the editor hears of one that is clean.
pub fn by_file(workspace: &Workspace) -> HashMap<Uri, Vec<Diagnostic>> {
    let mut files: HashMap<_, _> = workspace.open_uris().map(|uri| (uri.clone(), Vec::new())).collect();
    for project in workspace.projects() {
        let Ok(analysis) = &project.analysis else { continue };
        let locator = Locator { workspace, analysis, working_dir: &project.options.working_dir };
        let findings = analysis.report().ranked().filter_map(|(it, standing)| locator.finding(it, standing));
        let skipped = analysis.report().skipped().into_iter().filter_map(|problem| {
            let Location { uri, range } = locator.line(&problem.file, problem.line)?;
            let message = printable(&format!("not checked: {}", problem.reason));
            Some((uri, diagnostic(range, DiagnosticSeverity::Warning, message)))
        });
        for (uri, diagnostic) in findings.chain(skipped) {
            // Projects may nest, and then both report on the inner one's files, each with its own ranks.
            let file = files.entry(uri).or_default();
            if !file
                .iter()
                .any(|it: &Diagnostic| (it.range, &it.code) == (diagnostic.range, &diagnostic.code))
            {
                file.push(diagnostic);
            }
        }
    }
    files
}

struct Locator<'a> {
    workspace: &'a Workspace,
    analysis: &'a Analysis,
    working_dir: &'a Path,
}

impl Locator<'_> {
    fn finding(&self, finding: &Finding, standing: Standing) -> Option<(Uri, Diagnostic)> {
        let Location { uri, range } = self.place(&finding.place)?;
        let severity = match finding.level {
            Level::Error => DiagnosticSeverity::Error,
            Level::Warning => DiagnosticSeverity::Warning,
        };
        let sentences = [&finding.message].into_iter().chain(&finding.notes).chain(&finding.example);
        let message =
            sentences.map(|it| printable(it)).chain([standing.to_string()]).collect::<Vec<_>>().join("\n");
        let related =
            finding.operands.iter().chain(&finding.related).filter_map(|Label { place, message }| {
                Some(DiagnosticRelatedInformation {
                    location: self.place(place)?,
                    message: printable(message),
                })
            });
        let diagnostic = Diagnostic {
            code: Some(finding.rule.name().to_owned().into()),
            data: Some(serde_json::json!(standing)),
            related_information: Some(related.collect()),
            ..diagnostic(range, severity, message)
        };
        Some((uri, diagnostic))
    }

    fn place(&self, place: &Place) -> Option<Location> {
        match place {
            Place::Source(id, span) => {
                let file = self.analysis.sources.file(*id);
                Some(Location::new(self.workspace.uri(&file.path)?, Lines::new(&file.text).range(*span)))
            }
            Place::Line { file, line, .. } => self.line(file, *line),
        }
    }

    fn line(&self, name: &str, line: u32) -> Option<Location> {
        let source = self.analysis.sources.files.iter().find(|file| file.name == name);
        let path = source
            .map(|file| file.path.clone())
            .or_else(|| self.working_dir.join(name).canonicalize().ok())?;
        Some(Location::new(self.workspace.uri(&path)?, whole_line(line)))
    }
}

fn diagnostic(range: lsp_types::Range, severity: DiagnosticSeverity, message: String) -> Diagnostic {
    let (severity, source) = (Some(severity), Some("sctype".to_owned()));
    Diagnostic { range, severity, source, message: message.into(), ..Default::default() }
}
