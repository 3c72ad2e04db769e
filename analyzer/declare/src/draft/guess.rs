//! Types that names and prose suggest. Both lie at times, so a guess is never in force.

use super::subjects::Subject;
use crate::index::words;

/// The last word of a name, with the type that it suggests.
const ENDINGS: [(&[&str], &str); 9] = [
    (&["bps", "bips", "basispoints"], "BPS{1}"),
    (&["x96"], "Q96{?}"),
    (&["x128"], "Q128{?}"),
    (&["wad", "mantissa"], "D18"),
    (&["ray"], "D27"),
    (&["timestamp", "deadline", "duration", "seconds"], "{seconds}"),
    (&["feerate", "feeratio", "feepercent", "feepercentage"], "fee_rate"),
    (&["feeamount", "fees"], "fee"),
    (&["principal"], "principal"),
];

/// A type, and the reason for it.
pub(super) fn of(subject: &Subject) -> Option<(String, String)> {
    let name = subject.mention.name.trim_end_matches("()").trim_matches('_');
    let ends_in = |ending: &&str| {
        let start = name.len().checked_sub(ending.len());
        let word = start.and_then(|start| name.split_at_checked(start));
        // `array` does not end in the word `ray`.
        word.is_some_and(|(before, word)| {
            word.eq_ignore_ascii_case(ending)
                && (before.is_empty() || before.ends_with('_') || word.starts_with(char::is_uppercase))
        })
    };
    let by_name = || {
        ENDINGS
            .iter()
            .find(|known| known.0.iter().any(ends_in))
            .map(|known| (known.1.to_owned(), "its name".to_owned()))
    };
    from_prose(&subject.prose.to_lowercase()).or_else(by_name)
}

fn from_prose(prose: &str) -> Option<(String, String)> {
    let words: Vec<_> = words(prose).collect();
    words.windows(2).find_map(|pair| {
        let ty = match *pair {
            [digits, "decimals" | "decimal"] => format!("D{}", digits.parse::<u8>().ok()?),
            ["by", power] => format!("D{}", power.strip_prefix("1e")?.parse::<u8>().ok()?),
            ["basis", "points"] | ["in", "bps"] => "BPS{1}".to_owned(),
            ["in", "wad"] => "D18".to_owned(),
            ["in", "ray"] => "D27".to_owned(),
            ["in", "seconds"] => "{seconds}".to_owned(),
            _ => return None,
        };
        Some((ty, format!("its comment says \"{}\"", pair.join(" "))))
    })
}
