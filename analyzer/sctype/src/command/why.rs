//! `sctype why`

use std::path::PathBuf;

use clap::Args;
use sctype::{Detail, Options};

use super::{
    input::{self, Reading},
    output::{Finished, Format, Output, Status},
};

#[derive(Args)]
pub struct Arguments {
    /// A line of a Solidity file. Without a line, every conflict in the file or folder is weighed
    #[arg(value_name = "FILE:LINE|PATH")]
    place: String,

    /// A type file, an sctype.toml, or a folder of them; may be repeated
    #[arg(long, value_name = "PATH")]
    types: Vec<PathBuf>,

    #[arg(long, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    reading: Reading,
}

impl Arguments {
    pub fn run(self) -> Finished {
        let with_line =
            self.place.rsplit_once(':').and_then(|(file, line)| Some((file, line.parse::<u32>().ok()?)));
        let line = match with_line {
            Some((file, line)) => Some((input::source_path(file.as_ref())?, line)),
            None => None,
        };
        let path = with_line.map_or(&*self.place, |it| it.0).into();
        let analysis = input::analyze(&Options {
            types: self.types,
            detail: Detail::Why(line.clone()),
            skips_repairs: true,
            ..self.reading.into_options(vec![path])
        })?;
        let mut question = None;
        if let Some((path, line)) = line {
            let id = analysis.sources.find(&path).ok_or("the file was not read")?;
            let file = analysis.sources.file(id);
            if !(1..=file.line_starts.len() as u32).contains(&line) {
                return Err(format!("{} has no line {line}", file.name).into());
            }
            question = Some((id, line));
        }
        let text = match self.format {
            Format::Text => analysis.report().reasoning(question),
            Format::Json => analysis.report().reasoning_json(question),
        };
        Ok(Output { text, status: Status::complete_if(analysis.is_complete()) })
    }
}
