//! The units that only comments name, and which of them are known to differ.
//!
//! `tok` means whichever token is at hand, so a label is never told apart from an address, and two
//! labels only where the comments give a reason.

use rustc_hash::FxHashSet;
use sctype_declare::{Builtin, Declarations, Formula, Type};
use sctype_syntax::{FileId, ast::Name};

#[derive(Default)]
pub struct Labels {
    /// Pairs that stand above and below the line in some tag.
    converted: FxHashSet<[Name; 2]>,
    aliases: Vec<([Name; 2], Option<FileId>)>,
}

impl Labels {
    pub fn new(declarations: &Declarations) -> Self {
        let mut converted = FxHashSet::default();
        for annotation in &declarations.annotations {
            let Type::Quantity(quantity) = &annotation.ty else { continue };
            let factors = quantity.unit.iter().flatten();
            let labels = factors.filter_map(|factor| Some((label_in(&factor.0)?, factor.1.is_negative())));
            for (a, side) in labels.clone() {
                converted.extend(labels.clone().filter(|other| other.1 != side).map(|other| [a, other.0]));
            }
        }
        let aliases = declarations.aliases.iter().map(|alias| (alias.names.map(Self::spelling), alias.file));
        Self { converted, aliases: aliases.collect() }
    }

    /// One spelling for `RToken`, `rTok` and `rtoken`.
    pub fn spelling(name: Name) -> Name {
        name.to_lowercase().replace('_', "").replace("token", "tok").into()
    }

    pub fn differ(&self, a: Name, b: Name) -> bool {
        let is_ticker = |name: Name| {
            name.len() > 2
                && name.ends_with(|c: char| c.is_ascii_uppercase())
                && !name[1..].contains(char::is_lowercase)
        };
        let stem = |name: Name| Self::spelling(name.split('_').next().unwrap_or_default().into());
        // `sellTok`, `ref` and `target` are roles that `USDC` may play, and `tar` is short for `target`.
        let may_be_one = |role: Name, other: Name| {
            stem(role).contains("tok")
                || stem(role).starts_with(stem(other).as_str())
                || is_ticker(other) && !is_ticker(role) && !stem(role).contains("share")
        };
        let spelt = [a, b].map(Self::spelling);
        spelt[0] != spelt[1] && (self.converted.contains(&spelt) || !(may_be_one(a, b) || may_be_one(b, a)))
    }

    /// Whether it is no token at all, and so differs from every address.
    pub fn is_currency(name: Name) -> bool {
        name == "USD"
    }

    /// The first by the alphabet of the labels that mean the same in these files.
    pub fn representative(&self, name: Name, files: &[FileId]) -> Name {
        let mut same = vec![Self::spelling(name)];
        let applying =
            || self.aliases.iter().filter(|alias| alias.1.is_none_or(|file| files.contains(&file)));
        while let Some(([a, b], _)) = applying().find(|([a, b], _)| same.contains(a) != same.contains(b)) {
            same.push(if same.contains(a) { *b } else { *a });
        }
        same.into_iter().min().unwrap_or(name)
    }
}

fn label_in(factor: &Formula) -> Option<Name> {
    match factor {
        Formula::Label(name) => Some(Labels::spelling(*name)),
        Formula::Builtin(Builtin::Whole, operands) => label_in(operands.first()?),
        _ => None,
    }
}
