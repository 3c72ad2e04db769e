//! `sctype infer`

use clap::Args;

use super::{
    destination,
    input::Input,
    output::{Finished, Output, Status, tell},
};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,

    /// Add the draft to the project's sctype.toml, keeping every line that is there
    #[arg(long)]
    write: bool,
}

impl Arguments {
    pub fn run(self) -> Finished {
        let drafted = sctype::infer(&self.input.into_options())?;
        let (status, path) = (Status::complete_if(drafted.is_complete), drafted.path.display());
        if !drafted.is_complete {
            tell("warning: the draft leaves out code that could not be read; `sctype` lists it");
        }
        if !self.write {
            return Ok(Output { text: drafted.text, status });
        }
        if drafted.added_lines > 0 {
            destination::write(&drafted.path, &drafted.text)?;
        }
        tell(format_args!("Added {} lines to {path}", drafted.added_lines));
        Ok(Output { text: String::new(), status })
    }
}
