//! `sctype skill`

use super::output::{Finished, Output};

const INSTRUCTIONS: &str = include_str!("../../skill/instructions.md");
const COOKBOOK: &str = include_str!("../../skill/cookbook.md");

/// A SKILL.md in the Agent Skills format. Its front matter must have LF line ends, whatever the checkout has.
pub fn run() -> Finished {
    Ok(Output::clean(format!("{INSTRUCTIONS}\n{COOKBOOK}").replace("\r\n", "\n")))
}
