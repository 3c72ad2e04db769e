//! The built command, run as a user would run it.

mod baseline;
mod declarations;
mod editor;
mod gate;
mod hostile;
mod imports;
mod packages;
mod page;
mod rules;
mod run;
mod show;
mod skill;
mod suppression;
mod usage;
mod verified;
mod writing;
