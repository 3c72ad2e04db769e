mod assembly;
mod imports;
mod layouts;
mod limits;
mod parsing;
mod project;
mod recovery;
mod render;
