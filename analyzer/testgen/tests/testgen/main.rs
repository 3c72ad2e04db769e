mod command;
mod fuzz;
mod mutants;
mod properties;
mod run;
