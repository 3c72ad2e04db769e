//! What the folders and configuration files of a project say about its Solidity.

mod config;
mod discover;
mod layout;
pub(crate) mod paths;
mod resolve;

pub(crate) use discover::Discovery;
pub(crate) use resolve::Resolver;
