//! Cuts a generated project down to what a failure needs.

use std::cmp::Reverse;

use sctype_syntax::{SourceFile, ast::*, lexemes};

use crate::project::{FAULT_MARK, GENERATED_FUNCTION};
use crate::{Project, walk};

/// Removes files, generated functions and statements for as long as `fails` holds. The result still
/// compiles, and keeps its planted fault and the base contract that the fault contradicts.
pub fn shrink(mut project: Project, fails: impl Fn(&Project) -> bool) -> Project {
    // The search goes on from where it last succeeded, and ends after a whole round without success.
    let (mut next, mut failed_tries) = (0, 0);
    let mut cuts = cuts(&project);
    while failed_tries < cuts.len() {
        let smaller = cuts[next % cuts.len()].apply(&project);
        if fails(&smaller) {
            (cuts, project, failed_tries) = (self::cuts(&smaller), smaller, 0);
        } else {
            (next, failed_tries) = (next + 1, failed_tries + 1);
        }
    }
    project
}

/// A span of a file, which may be all of it.
struct Cut {
    file: String,
    span: Span,
}

impl Cut {
    fn apply(&self, project: &Project) -> Project {
        let mut smaller = project.clone();
        for file in smaller.files.iter_mut().filter(|file| file.name == self.file) {
            let start = file.text[..self.span.start as usize].trim_end().len() as u32;
            file.edit(vec![(Span { start, ..self.span }, String::new())]);
        }
        smaller.files.retain(|file| !file.text.is_empty());
        smaller
    }
}

/// Largest first.
fn cuts(project: &Project) -> Vec<Cut> {
    let sources = project.parse();
    let imports = || sources.files.iter().flat_map(|file| &file.ast.imports);
    let mut cuts = Vec::new();
    for file in &sources.files {
        let is_imported = imports().any(|import| import.path.ends_with(&format!("/{}", file.name)));
        let whole = (!is_imported).then_some(Span { start: 0, end: file.text.len() as u32 });
        let spans = whole.into_iter().chain(unused_parts(file)).filter(|span| {
            let line_start = file.text[..span.start as usize].rfind('\n').unwrap_or(0);
            !file.text[line_start..span.end as usize].contains(FAULT_MARK)
        });
        cuts.extend(spans.map(|span| Cut { file: file.name.clone(), span }));
    }
    cuts.sort_by_key(|cut| Reverse(cut.span.end - cut.span.start));
    cuts
}

/// The generated functions and statements that declare nothing that other code names.
fn unused_parts(file: &SourceFile) -> Vec<Span> {
    let is_unused = |name: Name| lexemes(&file.text).filter(|it| it.text == name.as_str()).count() == 1;
    let mut spans = Vec::new();
    for function in walk::functions(&file.ast).filter(|it| it.name.starts_with(GENERATED_FUNCTION)) {
        spans.extend(is_unused(function.name).then_some(function.span));
        let statements = walk::blocks(file, function).flat_map(|(statements, _)| statements);
        let unused = statements.filter(|statement| match &statement.kind {
            StmtKind::Declare(variables, _) => {
                variables.iter().flatten().filter_map(|it| it.name).all(is_unused)
            }
            StmtKind::Return(_) => false,
            _ => true,
        });
        spans.extend(unused.map(|statement| statement.span));
    }
    spans
}
