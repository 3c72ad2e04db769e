//! What the editor may ask for: hovers, inlay hints and quick fixes.

use std::collections::HashMap;

use lsp_types::{
    CodeAction, CodeActionKind, CodeActionParams, CodeActionResponse, Hover, HoverParams, InlayHint,
    InlayHintKind, InlayHintParams, MarkupContent, MarkupKind, Range, TextEdit, WorkspaceEdit,
};
use sctype::{
    Analysis, Detail,
    findings::{Finding, Place, Repair},
    syntax::FileId,
};
use sctype_report::printable;

use super::{position::Lines, workspace::Workspace};

pub fn hover(workspace: &Workspace, parameters: HoverParams) -> Option<Hover> {
    let at = parameters.text_document_position_params;
    let (analysis, file) = workspace.find(&at.text_document.uri)?;
    let lines = Lines::new(&analysis.sources.file(file).text);
    let mentions = analysis.outcome.typing.mentions_in(file);
    let mention = mentions.get(mentions.partition_point(|it| lines.position(it.span.end) < at.position))?;
    let range = Some(lines.range(mention.span)).filter(|range| range.start <= at.position)?;

    let path = &analysis.sources.file(file).path;
    let detail = Detail::Reasons(path.clone(), mention.name.to_string());
    let deeper = workspace.analyze_again(&at.text_document.uri, |options| options.detail = detail)?;
    let mention = deeper.outcome.typing.mentions.iter().find(|it| it.span == mention.span)?;
    // As Markdown, quoted source could turn into links and images.
    let contents = MarkupContent { kind: MarkupKind::PlainText, value: deeper.report().why(mention) };
    Some(Hover { contents: contents.into(), range: Some(range) })
}

pub fn hints(workspace: &Workspace, parameters: InlayHintParams) -> Option<Vec<InlayHint>> {
    let (analysis, file) = workspace.find(&parameters.text_document.uri)?;
    let lines = Lines::new(&analysis.sources.file(file).text);
    let definitions = analysis.outcome.typing.mentions_in(file).iter().filter(|it| it.is_definition);
    let hints = definitions.filter_map(|mention| {
        let range = lines.range(mention.span);
        Some(InlayHint {
            position: overlap(range, parameters.range).then_some(range.end)?,
            label: printable(&mention.ty()?).into(),
            kind: Some(InlayHintKind::Type),
            padding_left: Some(true),
            padding_right: None,
            text_edits: None,
            tooltip: None,
            data: None,
        })
    });
    Some(hints.collect())
}

pub fn fixes(workspace: &Workspace, parameters: CodeActionParams) -> Option<Vec<CodeActionResponse>> {
    let uri = &parameters.text_document.uri;
    // Kinds nest by their dotted prefixes, so the empty one holds all.
    let covers = |kind: &CodeActionKind| matches!(kind, CodeActionKind::QuickFix | CodeActionKind::Empty);
    if parameters.context.only.as_ref().is_some_and(|kinds| !kinds.iter().any(covers)) {
        return Some(Vec::new());
    }
    // Some editors ask at every move of the cursor.
    let (analysis, file) = workspace.find(uri)?;
    if findings_at(analysis, file, parameters.range).next().is_none() {
        return Some(Vec::new());
    }
    let path = &analysis.sources.file(file).path;
    let analysis = workspace
        .analyze_again(uri, |options| (options.skips_repairs, options.detail) = (false, Detail::None))?;
    let fixes = findings_at(&analysis, analysis.sources.find(path)?, parameters.range).filter_map(
        |(finding, range)| {
            let Repair { message, edits } = finding.repair.as_ref()?;
            let mut changes = HashMap::<_, Vec<_>>::new();
            for (id, span, text) in edits {
                let file = analysis.sources.file(*id);
                let edit = TextEdit::new(Lines::new(&file.text).range(*span), text.clone());
                changes.entry(workspace.uri(&file.path)?).or_default().push(edit);
            }
            let settled =
                parameters.context.diagnostics.iter().filter(|diagnostic| diagnostic.range == range);
            let action = CodeAction {
                title: printable(message),
                kind: Some(CodeActionKind::QuickFix),
                diagnostics: Some(settled.cloned().collect()),
                edit: Some(WorkspaceEdit { changes: Some(changes), ..Default::default() }),
                ..Default::default()
            };
            Some(action.into())
        },
    );
    Some(fixes.collect())
}

fn findings_at(analysis: &Analysis, file: FileId, wanted: Range) -> impl Iterator<Item = (&Finding, Range)> {
    let lines = Lines::new(&analysis.sources.file(file).text);
    analysis.outcome.findings.iter().filter_map(move |finding| match finding.place {
        Place::Source(id, span) if id == file => {
            Some((finding, lines.range(span))).filter(|it| overlap(it.1, wanted))
        }
        _ => None,
    })
}

fn overlap(a: Range, b: Range) -> bool {
    a.start <= b.end && b.start <= a.end
}
