//! A generated project, as text.

use std::{fs, io, ops::RangeInclusive, path::Path};

use sctype_syntax::{Sources, ast::Span};

/// Stands before each faulty statement, so that its place survives any rewriting.
pub(crate) const FAULT_MARK: &str = "/* fault */";
/// Starts the name of each function that was generated, as opposed to copied.
pub(crate) const GENERATED_FUNCTION: &str = "step";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Project {
    pub files: Vec<File>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    pub name: String,
    pub text: String,
}

/// Where a faulty statement is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Planted {
    pub file: String,
    pub lines: RangeInclusive<u32>,
}

impl Project {
    pub fn faults(&self) -> Vec<Planted> {
        let mut faults = Vec::new();
        for file in &self.files {
            let mut start = None;
            for (line, number) in file.text.lines().zip(1..) {
                start = start.or(line.contains(FAULT_MARK).then_some(number));
                if let Some(start) = start.take_if(|_| line.contains(';')) {
                    faults.push(Planted { file: file.name.clone(), lines: start..=number });
                }
            }
        }
        faults
    }

    pub fn lines(&self) -> usize {
        self.files.iter().map(|file| file.text.lines().count()).sum()
    }

    pub fn parse(&self) -> Sources {
        Sources::from_texts(&Vec::from_iter(self.files.iter().map(|file| (&*file.name, &*file.text))))
    }

    /// # Errors
    ///
    /// Fails if the folder is not empty, since files from another run would join the project.
    pub fn write(&self, folder: &Path) -> io::Result<()> {
        fs::create_dir_all(folder)?;
        if fs::read_dir(folder)?.next().is_some() {
            return Err(io::ErrorKind::DirectoryNotEmpty.into());
        }
        self.files.iter().try_for_each(|file| {
            let path = folder.join(&file.name);
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            fs::write(path, &file.text)
        })
    }
}

impl File {
    pub(crate) fn new(stem: &str, text: String) -> Self {
        Self { name: format!("{stem}.sol"), text }
    }

    /// Replaces spans that do not overlap.
    pub(crate) fn edit(&mut self, mut edits: Vec<(Span, String)>) {
        edits.sort_by_key(|&(span, _)| span);
        for (span, text) in edits.iter().rev() {
            self.text.replace_range(span.start as usize..span.end as usize, text);
        }
    }
}
