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
    /// Whether any token is in scope.
    pub has_tokens: bool,
}

/// Says nothing, but loads.
pub(super) const UNKNOWN: &str = "D?{?}";

/// A comment is the more particular, and overrules the name on what it speaks of.
pub(super) fn number(Hints { name, comment, inferred, token, has_tokens }: &Hints) -> String {
    let quantity = comment.quantity.or(name.quantity).map(|it| it.0);
    let scale = comment.scale.or(name.scale).map(|(scale, _)| match scale {
        Scale::Decimal(4) if quantity == Some(Quantity::Fraction) => "BPS".to_owned(),
        Scale::Decimal(digits) => format!("D{digits}"),
        Scale::Binary(bits) => format!("Q{bits}"),
    });
    // Beside a token, ether is as a rule one of its values, which a comment gives as an example.
    let is_meant = |unit: &str| unit != "native" || !has_tokens || currency(name) == Some("native");
    let currency = currency(comment).or(currency(name)).filter(|it| is_meant(it));
    let is_shares = comment.nouns.iter().chain(&name.nouns).any(|noun| noun.0 == Noun::Shares);
    let unit = match (quantity, currency) {
        // A length of time may be counted in days or in blocks.
        (Some(Quantity::Duration), _) => None,
        (Some(Quantity::Instant | Quantity::Time), _) => Some("seconds".to_owned()),
        (Some(Quantity::Blocks), _) => Some("blocks".to_owned()),
        // A ratio of no stated scale may as well be between two tokens.
        (Some(Quantity::Fraction), _) => (scale.is_some() || name.is_fee).then(|| "1".to_owned()),
        (Some(Quantity::Price), _) => {
            currency.zip(*token).map(|(currency, token)| format!("{currency}/{token}"))
        }
        (_, Some(currency)) => Some(currency.to_owned()),
        (Some(Quantity::Amount), _) if !is_shares => token.map(|token| token.to_string()),
        _ => None,
    };
    let (known_scale, known_unit) = inferred.and_then(|ty| ty.strip_suffix('}')?.rsplit_once('{')).unzip();
    let unit = known_unit.filter(|it| !it.contains('?') && is_meant(it)).map(str::to_owned).or(unit);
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

fn currency(reading: &Reading) -> Option<&'static str> {
    reading.nouns.iter().find_map(|noun| match noun.0 {
        Noun::Dollars => Some("USD"),
        Noun::Ether => Some("native"),
        _ => None,
    })
}

/// Stating 18 decimals for a token that may have others would hide the very bugs that are sought.
pub(super) fn token(lexicon: &Lexicon, name: &str) -> String {
    lexicon.decimals_of(name).map_or(UNKNOWN.to_owned(), |digits| format!("D{digits}"))
}

/// A feed that is said to answer in dollars has 8 decimals, unless others are stated.
pub(super) fn feed(name: &Reading, comment: &Reading, token: Option<Name>) -> String {
    let is_in_dollars = name.nouns.iter().chain(&comment.nouns).any(|noun| noun.0 == Noun::Dollars);
    let stated = if let Some((Scale::Decimal(digits), _)) = comment.scale { Some(digits) } else { None };
    match (stated.or(is_in_dollars.then_some(8)), token.filter(|_| is_in_dollars)) {
        (Some(digits), Some(token)) => format!("D{digits}{{USD/{token}}}"),
        (Some(digits), None) => format!("D{digits}"),
        (None, _) => UNKNOWN.to_owned(),
    }
}

/// Cached decimals are of the token whose name ends as theirs does, as `decimals2` is of `coin2`.
pub(super) fn decimals(name: &str, addresses: &[String]) -> String {
    let lower = name.to_lowercase().replace("decimals", "").replace('_', "");
    let is_named = |address: &&String| {
        let address = address.to_lowercase().replace('_', "");
        !lower.is_empty() && (address == lower || lower.len() == 1 && address.ends_with(&lower))
    };
    match Vec::from_iter(addresses.iter().filter(is_named))[..] {
        [address] => format!("decimals({address})"),
        _ => UNKNOWN.to_owned(),
    }
}
