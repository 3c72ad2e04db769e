mod command;
mod mutants;
