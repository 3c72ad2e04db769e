//! `sctype explain`

use clap::{
    Args,
    builder::{PossibleValuesParser, TypedValueParser},
};
use sctype::findings::Rule;

use super::output::{Finished, Output};

#[derive(Args)]
pub struct Arguments {
    /// Without one, the rules are listed
    #[arg(value_parser = PossibleValuesParser::new(names()).try_map(|name| name.parse::<Rule>()))]
    rule: Option<Rule>,
}

impl Arguments {
    pub fn run(self) -> Finished {
        Ok(Output::clean(self.rule.map_or_else(list, |rule| rule.page().to_owned())))
    }
}

pub fn list() -> String {
    let width = names().map(str::len).max().unwrap_or(0);
    let row =
        |rule: &Rule| format!("{:width$}  {:7}  {}\n", rule.name(), rule.level().name(), rule.summary());
    Rule::ALL.iter().map(row).collect()
}

fn names() -> impl Iterator<Item = &'static str> {
    Rule::ALL.iter().map(|rule| rule.name())
}
