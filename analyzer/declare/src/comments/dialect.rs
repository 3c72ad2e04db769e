//! What a tag means. Projects agree on the braces, but not on how large a `{tok}` is.

use sctype_syntax::{SourceFile, ast};
use sctype_units::Exponent;

use crate::{
    Builtin, Formula, NotationError, Quantity, Scale,
    config::Pattern,
    notation::{is_name_character, scale_called},
    parse_quantity,
};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Dialect {
    /// Whichever the project's comments look like.
    #[default]
    Auto,
    /// `D18{a/b}` is a ratio of whole tokens, as in sctype.toml and Trail of Bits' notation.
    Whole,
    /// `D27{a/b}` is a ratio of smallest units, with 27 more digits.
    Raw,
    /// `{qTok}` is a smallest unit and `{tok}` a whole token, and a `uint192` has 18 decimals.
    Quanta,
    Off,
}

#[derive(Default)]
pub(crate) struct Dialects {
    pub default: Dialect,
    /// The last that matches wins.
    pub by_path: Vec<(Pattern, Dialect)>,
}

impl Dialects {
    pub fn of(&self, file: &SourceFile) -> Dialect {
        self.by_path
            .iter()
            .rfind(|choice| choice.0.matches(&file.path))
            .map_or(self.default, |choice| choice.1)
    }
}

/// Tells the dialect from a project's tags, and from its equations such as `{a} = D27{a/b} * {b} / D27`,
/// which balance only if the ratio is one of smallest units.
pub(super) fn detect<'a>(tags: impl Iterator<Item = &'a str>, equations: &[&str]) -> Dialect {
    let (count, quanta) = tags.fold((0, 0), |(count, quanta), tag| {
        (
            count + 1,
            quanta + usize::from(tag.split(|c| !is_name_character(c)).any(|name| quantum(name).is_some())),
        )
    });
    let is_raw = |equation: &&str| {
        let Some((left, right)) = equation.strip_prefix('{').and_then(|rest| rest.split_once("} =")) else {
            return false;
        };
        let scale =
            right.split_once(&format!("{{{left}/")).and_then(|parts| parts.0.rsplit([' ', '(']).next());
        scale.is_some_and(|scale| scale_called(scale).is_some() && right.ends_with(&format!("/ {scale}")))
    };
    match quanta * 20 > count {
        true => Dialect::Quanta,
        false if equations.iter().any(is_raw) => Dialect::Raw,
        false => Dialect::Whole,
    }
}

impl Dialect {
    pub const ALL: [(&str, Self); 5] = [
        ("auto", Self::Auto),
        ("whole", Self::Whole),
        ("raw", Self::Raw),
        ("quanta", Self::Quanta),
        ("off", Self::Off),
    ];

    pub(super) fn read(self, tag: &str, ty: Option<&ast::Type>) -> Result<Quantity, NotationError> {
        let mut quantity = parse_quantity(&respell(tag))?;
        let Some(unit) = &mut quantity.unit else { return Ok(quantity) };
        let (mut is_exact, mut has_whole) = (true, false);
        for (factor, _) in unit.iter_mut() {
            let Formula::Name(name) = *factor else { continue };
            *factor = match (name.as_str(), quantum(&name).filter(|_| self == Self::Quanta)) {
                ("s" | "sec" | "second" | "seconds" | "timestamp", _) => Formula::Name("seconds".into()),
                ("block" | "blocks", _) => Formula::Name("blocks".into()),
                (
                    "minute" | "minutes" | "hour" | "hours" | "day" | "days" | "week" | "weeks" | "year"
                    | "years",
                    _,
                ) => {
                    is_exact = false;
                    Formula::Name("seconds".into())
                }
                (_, Some(token)) => Formula::Name(token.into()),
                _ if self == Self::Quanta => {
                    has_whole = true;
                    Formula::Builtin(Builtin::Whole, vec![Formula::Name(name)])
                }
                _ => continue,
            };
        }
        let is_bare = tag.starts_with('{');
        let is_amount = matches!(unit[..], [(_, Exponent::ONE)]);
        let is_time =
            is_amount && matches!(unit[0].0, Formula::Name(name) if name == "seconds" || name == "blocks");
        quantity.scale = match (self, quantity.scale) {
            _ if !is_exact => Scale::Unknown,
            (Self::Quanta, _) if is_bare && !is_time && ty.is_some_and(is_uint192) => {
                Scale::Raw(Formula::power(10, Formula::integer(18)))
            }
            (Self::Quanta, _) if is_bare && (has_whole || !is_amount || ty.is_none()) => Scale::Unknown,
            (Self::Quanta | Self::Raw, Scale::Whole(factor)) => Scale::Raw(factor),
            // People leave the scale of a ratio out.
            (Self::Whole, _) if is_bare && !is_amount => Scale::Unknown,
            (_, scale) => scale,
        };
        Ok(quantity)
    }
}

/// `RSR` for `qRSR`.
fn quantum(name: &str) -> Option<&str> {
    name.strip_prefix('q').filter(|token| token.starts_with(|c: char| c.is_ascii_uppercase()))
}

fn is_uint192(ty: &ast::Type) -> bool {
    match ty {
        ast::Type::Array(element) | ast::Type::Mapping { value: element, .. } => is_uint192(element),
        _ => matches!(ty, ast::Type::Int { signed: false, bits: 192 }),
    }
}

/// The tag in the strict notation: `{D18}` and `{ray}` are scales, and `{LP token}` is one name.
fn respell(tag: &str) -> String {
    match tag.strip_prefix('{').and_then(|inside| inside.strip_suffix('}')) {
        Some(inside) if scale_called(inside).is_some() => return inside.to_owned(),
        Some(inside @ ("wad" | "ray" | "rad")) => return format!("[{inside}]"),
        _ => {}
    }
    let mut joined = String::new();
    for word in tag.split_whitespace() {
        if joined.ends_with(is_name_character) && word.starts_with(is_name_character) {
            joined.push('_');
        }
        joined += word;
    }
    // In `{q*Tok}` the star is a wildcard.
    joined.replace("{q*", "{q")
}
