//! `sctype completions`

use clap::{Args, CommandFactory};
use clap_complete::Shell;

use super::output::{Finished, Output};

#[derive(Args)]
pub struct Arguments {
    shell: Shell,
}

impl Arguments {
    pub fn run(self) -> Finished {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut super::Arguments::command(), "sctype", &mut script);
        Ok(Output::clean(String::from_utf8(script)?))
    }
}
