//! `sctype show`

use std::{ops::RangeInclusive, path::PathBuf};

use clap::Args;
use sctype::{
    Analysis, Detail, Options,
    findings::Mention,
    syntax::{FileId, SourceFile},
};

use super::{
    input::{self, Reading},
    output::{Finished, Format, Output, Status, colour, tell},
};

#[derive(Args)]
pub struct Arguments {
    /// A Solidity file
    file: PathBuf,

    /// Show only this function: `nav` or `Vault.nav`
    function: Option<String>,

    /// Say why a variable has its type, step by step. `NAME:LINE` picks one mention of it
    #[arg(long, value_name = "NAME[:LINE]", value_parser = Subject::parse)]
    why: Option<Subject>,

    /// Infer from the whole project in this folder, not only from what FILE uses
    #[arg(long, value_name = "FOLDER")]
    project: Option<PathBuf>,

    /// A type file, an sctype.toml, or a folder of them; may be repeated
    #[arg(long, value_name = "PATH")]
    types: Vec<PathBuf>,

    #[arg(long, value_enum, default_value_t, conflicts_with = "why")]
    format: Format,

    /// Never use colour. Setting NO_COLOR does the same
    #[arg(long)]
    disable_color: bool,

    #[command(flatten)]
    reading: Reading,
}

#[derive(Clone)]
struct Subject {
    name: String,
    line: Option<u32>,
}

impl Arguments {
    pub fn run(self) -> Finished {
        let path = input::source_path(&self.file)?;
        let detail = match &self.why {
            Some(subject) => Detail::Reasons(path.clone(), subject.name.clone()),
            None => Detail::TypesIn(vec![path.clone()]),
        };
        let paths = [self.file].into_iter().chain(self.project).collect();
        let analysis = input::analyze(&Options {
            types: self.types,
            detail,
            skips_repairs: true,
            ..self.reading.into_options(paths)
        })?;
        let id = analysis.sources.find(&path).ok_or("the file was not read")?;
        let (file, report) = (analysis.sources.file(id), analysis.report());
        report.skipped_lines().into_iter().for_each(tell);

        let parts = match &self.function {
            Some(name) => lines_of(file, name)?,
            None => vec![1..=file.line_starts.len() as u32],
        };
        let paragraphs: Vec<_> = match &self.why {
            Some(subject) => {
                subject.find(&analysis, id, &parts)?.into_iter().map(|it| report.why(it)).collect()
            }
            None if matches!(self.format, Format::Json) => {
                vec![report.types_json(id, |line| parts.iter().any(|part| part.contains(&line)))]
            }
            None => {
                parts.into_iter().map(|it| report.annotated(id, it, colour(self.disable_color))).collect()
            }
        };
        Ok(Output { text: paragraphs.join("\n"), status: Status::complete_if(analysis.is_complete()) })
    }
}

/// The lines of each function that has this name.
fn lines_of(file: &SourceFile, name: &str) -> Result<Vec<RangeInclusive<u32>>, String> {
    let members = file.ast.contracts.iter().map(|contract| (contract.name.as_str(), &contract.items));
    let functions = members
        .chain([("", &file.ast.items)])
        .flat_map(|(owner, items)| items.functions.iter().map(move |function| (owner, function)));
    let named =
        functions.clone().filter(|(owner, it)| it.name == name || format!("{owner}.{}", it.name) == name);
    let parts: Vec<_> =
        named.map(|(_, it)| file.position(it.span.start).0..=file.position(it.span.end).0).collect();
    if parts.is_empty() {
        let names = functions.map(|(_, function)| function.name.as_str());
        return Err(format!("{} has no function `{name}`{}", file.name, choices(names)));
    }
    Ok(parts)
}

fn choices<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let names = Vec::from_iter(names.collect::<std::collections::BTreeSet<_>>());
    if names.is_empty() { String::new() } else { format!("; there are: {}", names.join(", ")) }
}

impl Subject {
    fn parse(text: &str) -> Result<Self, String> {
        let Some((name, line)) = text.split_once(':') else {
            return Ok(Self { name: text.into(), line: None });
        };
        let line = line.parse().map_err(|_| format!("`{line}` is not a line number"))?;
        Ok(Self { name: name.into(), line: Some(line) })
    }

    /// Its definitions among those lines or, if they only use it, the first use.
    fn find<'a>(
        &self,
        analysis: &'a Analysis,
        id: FileId,
        parts: &[RangeInclusive<u32>],
    ) -> Result<Vec<&'a Mention>, String> {
        let file = analysis.sources.file(id);
        let in_scope = analysis.outcome.typing.mentions_in(id).iter().filter(|mention| {
            let line = file.position(mention.span.start).0;
            parts.iter().any(|part| part.contains(&line)) && self.line.is_none_or(|wanted| wanted == line)
        });
        let mut named = in_scope.clone().filter(|mention| mention.name == self.name);
        let definitions: Vec<_> = named.clone().filter(|mention| mention.is_definition).collect();
        match named.next() {
            Some(first) if definitions.is_empty() => Ok(vec![first]),
            Some(_) => Ok(definitions),
            None => {
                let names = in_scope.map(|mention| mention.name.as_str());
                Err(format!(
                    "no number is called `{}` in that part of {}{}",
                    self.name,
                    file.name,
                    choices(names)
                ))
            }
        }
    }
}
