//! `sctype infer`

use clap::Args;
use sctype::{Drafted, Extent};
use serde_json::json;

use super::{
    destination,
    input::Input,
    output::{Finished, Format, Output, Status, tell},
};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,

    /// Add the worksheet to the project's sctype.toml, keeping every line that is there
    #[arg(long, conflicts_with = "format")]
    write: bool,

    /// Only the leads and the questions, without the inferred types
    #[arg(long)]
    questions: bool,

    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Arguments {
    pub fn run(self) -> Finished {
        let extent = if self.questions { Extent::Questions } else { Extent::Whole };
        let drafted = sctype::infer(&self.input.into_options(), extent)?;
        let status = Status::complete_if(drafted.is_complete);
        if !drafted.is_complete {
            tell("warning: the draft leaves out code that could not be read; `sctype` lists it");
        }
        let text = match self.format {
            Format::Text => drafted.text(),
            Format::Json => as_json(&drafted),
        };
        if !self.write {
            return Ok(Output { text, status });
        }
        let added = text.lines().count() - drafted.existing.unwrap_or_default().lines().count();
        if added > 0 {
            destination::write(&drafted.path, &text)?;
        }
        tell(format_args!("Added {added} lines to {}", drafted.path.display()));
        Ok(Output { text: String::new(), status })
    }
}

fn as_json(Drafted { draft, .. }: &Drafted) -> String {
    let types = Vec::from_iter(draft.types().map(|(key, ty)| json!({"key": key, "type": ty})));
    sctype_report::to_json(
        &json!({"version": 1, "leads": draft.leads, "questions": draft.questions, "inferred": types}),
    )
}
