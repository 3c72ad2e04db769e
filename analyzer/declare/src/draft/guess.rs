//! The type that a name and its comment suggest. Both lie at times, so a guess is never in force.

use sctype_lexicon::{Lexicon, Noun, Quantity, Reading, Scale};
use sctype_syntax::ast::Name;

/// What is known of a number that has no full type.
pub(super) struct Hints<'a> {
    pub name: Reading,
    pub comment: Reading,
    /// Its type as far as it was inferred, such as `D18{?}`.
    pub inferred: Option<&'a str>,
    /// The one token that it could be an amount or a price of, if there is just one.
    pub token: Option<Name>,
}

/// Says nothing, but loads.
pub(super) const UNKNOWN: &str = "D?{?}";

/// A comment is the more particular, and overrules the name on what it speaks of.
pub(super) fn number(Hints { name, comment, inferred, token }: &Hints) -> String {
    let quantity = comment.quantity.or(name.quantity).map(|it| it.0);
    let scale = comment.scale.or(name.scale).map(|(scale, _)| match scale {
        Scale::Decimal(4) if quantity == Some(Quantity::Fraction) => "BPS".to_owned(),
        Scale::Decimal(digits) => format!("D{digits}"),
        Scale::Binary(bits) => format!("Q{bits}"),
    });
    let currency = comment.nouns.iter().chain(&name.nouns).find_map(|noun| match noun.0 {
        Noun::Dollars => Some("USD"),
        Noun::Ether => Some("native"),
        _ => None,
    });
    let is_shares = comment.nouns.iter().chain(&name.nouns).any(|noun| noun.0 == Noun::Shares);
    let unit = match (quantity, currency) {
        (Some(Quantity::Instant | Quantity::Duration | Quantity::Time), _) => Some("seconds".to_owned()),
        (Some(Quantity::Blocks), _) => Some("blocks".to_owned()),
        (Some(Quantity::Fraction), _) => Some("1".to_owned()),
        (Some(Quantity::Price), _) => token.map(|token| format!("{}/{token}", currency.unwrap_or("USD"))),
        (_, Some(currency)) => Some(currency.to_owned()),
        (Some(Quantity::Amount), _) if is_shares => Some("shares(this)".to_owned()),
        (Some(Quantity::Amount), _) => token.map(|token| token.to_string()),
        _ => None,
    };
    let (known_scale, known_unit) = inferred.and_then(|ty| ty.strip_suffix('}')?.rsplit_once('{')).unzip();
    let unit = known_unit.filter(|it| !it.contains('?')).map(str::to_owned).or(unit);
    // An amount of a token, and a time, need no scale of their own.
    let needs_scale = unit.as_ref().is_none_or(|it| it == "1" || it == "USD" || it.contains('/'));
    let scale =
        scale.or(known_scale.filter(|it| it.starts_with(['D', 'Q']) && *it != "D?").map(str::to_owned));
    let scale = scale.unwrap_or(if needs_scale { "D?" } else { "" }.to_owned());
    let meaning = match quantity.filter(|_| name.is_fee) {
        Some(Quantity::Fraction) => " fee_rate",
        Some(Quantity::Amount) => " fee",
        _ => "",
    };
    format!("{scale}{{{}}}{meaning}", unit.as_deref().unwrap_or("?"))
}

pub(super) fn token(lexicon: &Lexicon, name: &str) -> String {
    format!("D{}", lexicon.decimals_of(name).unwrap_or(18))
}

/// Most feeds answer in dollars, with 8 decimals.
pub(super) fn feed(comment: &Reading, token: Option<Name>) -> String {
    let digits = if let Some((Scale::Decimal(digits), _)) = comment.scale { digits } else { 8 };
    token.map_or(format!("D{digits}"), |token| format!("D{digits}{{USD/{token}}}"))
}
