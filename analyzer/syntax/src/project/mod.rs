//! What the folders and configuration files of a project say about its Solidity.
//!
//! `roots` finds the package around a folder, `layout` and `contents` say what is not project code, and
//! `discover` walks the folders. `resolve` follows imports. The others each read one tool's files.

mod config;
pub(crate) mod contents;
mod discover;
mod exports;
mod foundry;
mod layout;
mod libraries;
pub(crate) mod paths;
mod resolve;
mod roots;
mod verified;

pub(crate) use discover::{Discovery, Found, Included};
pub(crate) use layout::Exclusion;
pub use layout::holds_solidity;
pub(crate) use resolve::Resolver;
pub use roots::{CONFIG_FILE, config_above};
