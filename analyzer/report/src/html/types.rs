//! How the page words a type without overstating it, and the key to those words.

use maud::{Markup, html};
use sctype_findings::{Evidence, Mention};
use sctype_syntax::{FileId, ast::Span};

use crate::{Report, printable};

const NOTATION: [(&str, &str); 10] = [
    ("{asset}", "An amount of the token at asset, in its smallest units"),
    ("D18{asset}", "The same token, at 18 decimals"),
    ("D18{USD/asset}", "Dollars for each whole asset, at 18 decimals"),
    ("1e18*{a/b}, Q96{a/b}", "A ratio of smallest units, times 10^18 or 2^96"),
    ("D{decimals(feed)}{…}", "At as many decimals as feed has"),
    ("{1}, D4{1}", "A pure number, and one where 10^4 is 100%"),
    ("{seconds}, {blocks}", "Time"),
    ("{native}, {this}", "The chain's coin, and the contract's own token"),
    ("D?{asset}, D18{?}, {?/?}", "A question mark is a part that is not known"),
    ("{asset} fee", "The word after a type is its financial meaning"),
];

const BASES: [(Evidence, &str); 6] = [
    (Evidence::Declaration, "The project states it, in its settings or in a unit comment"),
    (Evidence::Standard, "A standard such as ERC-20 fixes it"),
    (Evidence::Code, "It follows from the code alone"),
    (Evidence::Convention, "A guess from what code usually means"),
    (Evidence::Comment, "A guess from the words of a comment"),
    (Evidence::Name, "A guess from a name"),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Certainty {
    Known(Evidence),
    Doubtful,
    Unknown,
}

/// What is shown at a name.
#[derive(PartialEq, Eq)]
pub struct Tip {
    pub ty: String,
    /// Its basis, or the reason that it has none.
    pub basis: String,
    pub certainty: Certainty,
    is_definition: bool,
}

/// The names in one part of a file.
pub fn tips(report: &Report, file: FileId, part: Span) -> impl Iterator<Item = (Span, Tip)> {
    let mentions = report.outcome.typing.mentions_in(file);
    let within = |span: Span| {
        let rest = &mentions[mentions.partition_point(|mention| mention.span.start < span.start)..];
        rest.iter().take_while(move |mention| mention.span.end <= span.end)
    };
    let mut disputed = Vec::new();
    for contract in &report.sources.file(file).ast.contracts {
        let declarations = contract.items.variables.iter().flat_map(|variable| within(variable.span));
        disputed.extend(declarations.filter(|it| it.types.len() > 1).map(|it| (contract.span, it.name)));
    }
    within(part).map(move |mention| {
        let is_disputed = mention.types.len() == 1
            && disputed.iter().any(|(scope, name)| *name == mention.name && scope.contains(mention.span));
        let tip = Tip::of(mention);
        (mention.span, if is_disputed { tip.disputed() } else { tip })
    })
}

impl Tip {
    pub fn of(mention: &Mention) -> Self {
        let basis = mention.basis.name();
        let (ty, basis, certainty) = match mention.ty() {
            None => ("unknown".to_owned(), mention.unknown.reason().to_owned(), Certainty::Unknown),
            Some(types) if mention.types.len() > 1 => {
                let basis = format!("its uses differ; basis of the first: {basis}");
                (format!("unsettled: {types}"), basis, Certainty::Doubtful)
            }
            Some(ty) if mention.basis >= Evidence::Convention => {
                (format!("probably {ty}"), format!("basis: {basis}"), Certainty::Doubtful)
            }
            Some(ty) => (ty, format!("basis: {basis}"), Certainty::Known(mention.basis)),
        };
        Self { ty: printable(&ty), basis, certainty, is_definition: mention.is_definition }
    }

    /// One use of a state variable is no surer than its declaration, which sums up all of them.
    fn disputed(self) -> Self {
        let basis = format!("its uses differ; {}", self.basis);
        Self { ty: format!("unsettled: {} here", self.ty), basis, certainty: Certainty::Doubtful, ..self }
    }

    pub fn on(&self, name: Markup) -> Markup {
        // Most names are known, and a large page opens sooner if `style.css` words their basis.
        let (class, basis) = match self.certainty {
            Certainty::Known(Evidence::Code) => (None, None),
            Certainty::Known(basis) => (Some(basis.name()), None),
            Certainty::Doubtful => (Some("doubtful"), Some(&self.basis)),
            Certainty::Unknown => (Some("unknown"), Some(&self.basis)),
        };
        // A stop at every use would make a file too long to cross by keyboard.
        let stop = self.is_definition.then_some(0);
        html! { var class=[class] data-type=(self.ty) data-basis=[basis] tabindex=[stop] { (name) } }
    }
}

pub fn key() -> Markup {
    html! {
        div.columns {
            div {
                h3 { "Types" }
                dl { @for (example, meaning) in NOTATION { dt { code { (example) } } dd { (meaning) } } }
            }
            div {
                h3 { "Basis: the weakest evidence that a type or a finding rests on" }
                dl { @for (basis, meaning) in BASES { dt { (basis.name()) } dd { (meaning) } } }
                h3 { "In the source" }
                dl {
                    dt { code.known { "name" } } dd { "Its type is inferred" }
                    dt { code.doubtful { "name" } }
                    dd { "Its type is a guess (probably), or differs between its uses (unsettled)" }
                    dt { code.unknown { "name" } } dd { "Its type is unknown" }
                    dt { code { mark { "a + b" } } } dd { "A finding" }
                    dt { code { mark.evidence { "a + b" } } } dd { "Evidence for one" }
                    dt { code { u { "a + b" } } } dd { "An operation that is not checked" }
                    dt { code.skipped { "a + b" } } dd { "Skipped code" }
                }
            }
        }
    }
}
