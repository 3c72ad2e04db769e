mod command;
mod context;
mod fuzz;
mod laws;
mod mutants;
mod properties;
mod regressions;
mod run;
