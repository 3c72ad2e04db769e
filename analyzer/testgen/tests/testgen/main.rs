mod command;
mod fuzz;
mod laws;
mod mutants;
mod properties;
mod regressions;
mod run;
