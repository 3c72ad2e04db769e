//! One page with everything in it. It may load nothing and run only its own script, so it is safe to
//! open and to pass on. `maud` escapes every value that is put into the markup.

mod assumptions;
mod code;
mod coverage;
mod findings;
mod gaps;
mod overview;
mod picture;
mod skipped;
mod sources;
mod text;
mod types;
mod units;

use maud::{DOCTYPE, PreEscaped, html};

use crate::{Report, printable::disarmed};

const STYLE: &str = concat!(include_str!("style.css"), include_str!("narrow.css"), include_str!("print.css"));
const SCRIPT: &str = include_str!("navigation.js");
/// The hash is that of [`SCRIPT`]: `openssl dgst -sha256 -binary navigation.js | base64`.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; \
    script-src 'sha256-ZeaKk+NAry4DPlUOgX+cNcBKThEFvgaGd7iYuPInOPA='";

/// What the page's heading names.
#[derive(Debug, Default)]
pub struct Project {
    /// Empty if it has none.
    pub name: String,
    pub commit: Option<Commit>,
}

#[derive(Debug)]
pub struct Commit {
    /// In full.
    pub id: String,
    /// How many of the files that are reported on differ from it.
    pub changed: usize,
}

impl Report<'_> {
    pub fn html(&self, project: &Project) -> String {
        let skips = skipped::all(self);
        let sections = [
            ("findings", "Findings", findings::section(self)),
            ("assumptions", "Assumptions", assumptions::section(self)),
            ("units", "Units", units::section(self)),
            ("gaps", "Not checked", gaps::section(self, &skips)),
            ("coverage", "Coverage", coverage::section(self, &skips)),
            ("key", "Key", types::key()),
        ];
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta http-equiv="Content-Security-Policy" content=(POLICY);
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (overview::title(project)) }
                    style { (PreEscaped(STYLE)) }
                    script type="module" { (PreEscaped(SCRIPT)) }
                }
                body {
                    nav aria-label="Sections" {
                        @for (id, name, _) in &sections { a href={ "#" (id) } { (name) } }
                        a href="#source" { "Source" }
                        label { input #inline type="checkbox"; " Show types inline" }
                    }
                    main {
                        (overview::header(self, project, &skips))
                        @for (id, name, body) in sections { section id=(id) { h2 { (name) } (body) } }
                        section id="source" { h2 { "Source" } (sources::Section { report: self, skips: &skips }) }
                    }
                    footer { "Written by sctype " (env!("CARGO_PKG_VERSION")) "." }
                }
            }
        };
        disarmed(page.into_string(), "##&#91;") + "\n"
    }
}
