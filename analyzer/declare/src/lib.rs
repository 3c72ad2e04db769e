//! Turns sctype.toml, unit comments, the original's type files and the built-in models into one
//! [`Declarations`] value.

mod built_in;
mod comments;
mod config;
mod draft;
mod file;
mod index;
mod load;
mod model;
mod nearest;
mod notation;
mod problem;
mod register;
mod target;
mod type_files;

pub use built_in::built_in_models;
pub use config::{Paths, given_config, included_paths};
pub use draft::{Draft, Excerpt, Lead, Question, QuestionKind, Suspects};
pub use load::Files;
pub use model::*;
pub use notation::{NotationError, parse_quantity, parse_signature, parse_type};
pub use register::{DeclarationId, Register};
pub use type_files::contract_of as type_file_contract;
