//! Every format, on outcomes that are built here by hand.

mod fixture;
mod json;
mod text;
