//! A copy of a project with some of its text replaced.

use std::{collections::BTreeMap, sync::Arc};

use crate::{FileId, SourceFile, Sources, ast::Span, text::Decoded};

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
            let decoded = Decoded { text: replaced(&file.text, edits), ..Decoded::default() };
            let (mut edited, errors) = SourceFile::parse(file.name.clone(), file.path.clone(), decoded);
            let imports = Arc::make_mut(&mut edited.ast).imports.iter_mut();
            imports.zip(&file.ast.imports).for_each(|(new, old)| new.file = old.file);
            problems.retain(|problem| problem.file != file.name);
            problems.extend(errors.into_iter().map(|error| edited.problem(error)));
            SourceFile { role: file.role, ..edited }
        });
        let (files, packages) = (files.collect(), self.packages.clone());
        let (missing_imports, left_out) = (self.missing_imports.clone(), self.left_out.clone());
        Self { files, problems, missing_imports, left_out, packages }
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
