//! What names and comments suggest about a number. No other code looks inside either.
//!
//! The words are data, in `lexicon.toml`. A suggestion is only an expectation: later stages test it
//! against the code, and count how often each word is right.

mod added;
mod comments;
mod data;
mod names;
mod prices;
mod reading;
mod words;

pub use comments::{comment_on_parameter, comment_on_result, comment_on_variable};
pub use data::{Clue, ClueId, Lexicon, Position};
pub use reading::*;
pub use words::words;
