//! Additions to a project that must leave the findings in its own code as they are.

use sctype_syntax::{SourceFile, ast::*, lexemes};

use crate::project::FAULT_MARK;
use crate::{File, Project, walk};

const NAMESAKES: &str = include_str!("../contracts/Namesakes.sol");
/// Declares that a namesake's fraction is a time, which would contradict any project that it leaked into.
const SETTINGS: &str = "version = 1\n\n[types]\n\"Governed.ratio\" = \"{seconds}\"\n";

impl Project {
    /// The folder of [`Self::with_unrelated_package`].
    pub const UNRELATED: &str = "unrelated/";

    /// Copies each faulty file and those that import one, with `V2` after each file's and contract's name.
    pub fn with_second_version(&self) -> Self {
        let sources = self.parse();
        let is_faulty = |file: &SourceFile| file.text.contains(FAULT_MARK);
        let imports_a_fault = |file: &SourceFile| {
            file.ast.imports.iter().filter_map(|it| it.file).any(|id| is_faulty(sources.file(id)))
        };
        let copied: Vec<_> = sources.files.iter().filter(|it| is_faulty(it) || imports_a_fault(it)).collect();
        let second = |path: &str| path.replace(".sol", "V2.sol");
        let renamed = |text: &str| {
            if copied.iter().flat_map(|it| &it.ast.contracts).any(|it| it.name.as_str() == text) {
                return Some(format!("{text}V2"));
            }
            copied.iter().any(|it| text.contains(&format!("./{}", it.name))).then(|| second(text))
        };
        let copies = copied.iter().map(|source| {
            let mut file = File { name: second(&source.name), text: source.text.to_string() };
            file.edit(lexemes(&source.text).filter_map(|it| Some((it.span, renamed(it.text)?))).collect());
            file
        });
        Self { files: self.files.iter().cloned().chain(copies).collect() }
    }

    /// Follows each faulty function with a copy of it under another name.
    pub fn with_slip_repeated(&self) -> Self {
        let repeated = |source: &SourceFile| {
            let copy = |function: &Function| {
                let (text, name) = (walk::text(source, function.span), function.name.as_str());
                let copy = text.replacen(&format!("{name}("), &format!("{name}Again("), 1);
                text.contains(FAULT_MARK).then(|| (function.span, format!("{text}\n    {copy}")))
            };
            let mut file = File { name: source.name.clone(), text: source.text.to_string() };
            file.edit(walk::functions(&source.ast).filter_map(copy).collect());
            file
        };
        Self { files: self.parse().files.iter().map(repeated).collect() }
    }

    /// Adds a package that nothing imports. It has a namesake of every contract, at other scales, its
    /// own declarations, and implementations of namesakes of the interfaces.
    pub fn with_unrelated_package(&self) -> Self {
        let namesakes = File::new("Namesakes", NAMESAKES.to_owned());
        let settings = File { name: "sctype.toml".to_owned(), text: SETTINGS.to_owned() };
        let package = self.files.iter().chain([&namesakes, &settings]).map(|file| File {
            name: format!("{}{}", Self::UNRELATED, file.name),
            text: file.text.replace(FAULT_MARK, "").replace("1e18", "1e27").replace("10_000", "100"),
        });
        Self { files: self.files.iter().cloned().chain(package).collect() }
    }
}
