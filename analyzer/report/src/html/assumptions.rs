//! What the code is correct only under.

use maud::{Markup, html};

use super::text::{link, prose};
use crate::Report;

pub fn section(report: &Report) -> Markup {
    let assumptions = &report.outcome.assumptions;
    html! {
        @if assumptions.is_empty() {
            p.quiet { "The checked code needs none." }
        } @else {
            p.quiet { "The code is correct only if these hold." }
            table {
                thead { tr { th { "Assumption" } th { "Place" } } }
                @for (label, number) in assumptions.iter().zip(1..) {
                    tr id={ "assumption-" (number) } {
                        td.half { (prose(&label.message)) } td { (link(report, &label.place)) }
                    }
                }
            }
        }
    }
}
