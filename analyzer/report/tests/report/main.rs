//! Every format, on outcomes that are built here by hand.

mod baseline;
mod ci;
mod fixture;
mod html;
mod json;
mod repair;
mod text;
