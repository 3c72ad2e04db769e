//! A copy of a project with some of its text replaced.

use std::collections::BTreeMap;

use crate::{FileId, Problem, SourceFile, Sources, ast::Span, parse, sources::line_starts};

impl Sources {
    /// The edits must not overlap or touch an import. Only the edited files are parsed again.
    pub fn edited<'e>(&self, edits: impl IntoIterator<Item = &'e (FileId, Span, String)>) -> Self {
        let mut by_file = BTreeMap::<_, Vec<_>>::new();
        for (file, span, text) in edits {
            by_file.entry(*file).or_default().push((*span, text.as_str()));
        }
        let mut problems = self.problems.clone();
        let files = self.files.iter().zip((0..).map(FileId)).map(|(file, id)| {
            let Some(edits) = by_file.remove(&id) else { return file.clone() };
            let text = replaced(&file.text, edits);
            let (mut ast, errors) = parse(&text);
            ast.imports.iter_mut().zip(&file.ast.imports).for_each(|(new, old)| new.file = old.file);
            let (name, path, line_starts) = (file.name.clone(), file.path.clone(), line_starts(&text));
            let file =
                SourceFile { name, path, text: text.into(), role: file.role, ast: ast.into(), line_starts };
            problems.retain(|problem| problem.file != file.name);
            problems.extend(errors.into_iter().map(|error| Problem {
                file: file.name.clone(),
                line: file.position(error.offset).0,
                reason: error.message,
            }));
            file
        });
        let files = files.collect();
        Self { files, problems, missing_imports: self.missing_imports.clone(), left_out: self.left_out }
    }
}

fn replaced(text: &str, mut edits: Vec<(Span, &str)>) -> String {
    edits.sort_unstable();
    let (mut result, mut copied) = (String::with_capacity(text.len()), 0);
    for (span, replacement) in edits {
        result.extend([&text[copied..span.start as usize], replacement]);
        copied = span.end as usize;
    }
    result + &text[copied..]
}
