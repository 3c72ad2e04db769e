//! Damages a valid input a word at a time, so that most of it still parses.

use fastrand::Rng;

const AWKWARD: &[&str] = &[
    "",
    "0",
    "-1",
    "-",
    "255",
    "256",
    "1e77",
    "1e-9",
    "0.5",
    "2147483648",
    "9223372036854775807",
    "1e999999999",
    "99999999999999999999999999999999999999999",
    "(2**255)",
    "(10**10**10)",
    "this",
    "super",
    "é",
    "𝟙",
    "\0",
    "\r",
    "\n",
    "\"",
    "\\",
    "(",
    ")",
    "{",
    "}",
    "[",
    "]",
    ",",
    ".",
    "..",
    ":",
    "=",
    "*",
    "**",
    "/",
    "<<",
    ">>",
    "?",
    "#",
];

/// `donor` is another valid input, from which pieces are borrowed.
pub fn damage(rng: &mut Rng, text: &str, donor: &str) -> Vec<u8> {
    let (mut words, donor_words) = (words(text), words(donor));
    let mut repeated = String::new();
    if rng.u8(..16) == 0 {
        repeated = piece(rng, &words).concat().repeat(rng.usize(2..400));
    }
    words.insert(rng.usize(..=words.len()), &repeated);
    for _ in 0..rng.u8(1..5) {
        let at = rng.usize(..words.len());
        match rng.u8(..8) {
            0 => words[at] = "",
            1 => words[at] = AWKWARD[rng.usize(..AWKWARD.len())],
            2 => _ = words.splice(at..at, piece(rng, &donor_words).iter().copied()),
            3 => _ = words.splice(at..at, line(rng, donor)),
            _ => {
                let pool = [&words[..], &donor_words, AWKWARD][rng.usize(..3)];
                let alike: Vec<_> = pool.iter().copied().filter(|it| class(it) == class(words[at])).collect();
                words[at] = rng.choice(alike).unwrap_or_default();
            }
        }
    }
    let mut bytes = words.concat().into_bytes();
    if rng.u8(..16) == 0 {
        bytes.insert(rng.usize(..=bytes.len()), rng.u8(..));
    }
    bytes
}

fn piece<'w, 't>(rng: &mut Rng, words: &'w [&'t str]) -> &'w [&'t str] {
    let start = rng.usize(..words.len());
    &words[start..words.len().min(start + rng.usize(1..8))]
}

fn line<'t>(rng: &mut Rng, text: &'t str) -> Option<&'t str> {
    rng.choice(Vec::from_iter(text.split_inclusive('\n')))
}

/// Each name or number, and each other character with the white space after it.
fn words(text: &str) -> Vec<&str> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let mut words = Vec::new();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let tail = if is_word(first) {
            rest.trim_start_matches(is_word)
        } else {
            rest[first.len_utf8()..].trim_start()
        };
        words.push(&rest[..rest.len() - tail.len()]);
        rest = tail;
    }
    words
}

fn class(word: &str) -> u8 {
    match word.chars().next() {
        Some('0'..='9') => 0,
        Some(first) if first.is_alphabetic() || first == '_' => 1,
        Some('+' | '-' | '*' | '/' | '%' | '<' | '>' | '&' | '|' | '^') => 2,
        _ => 3,
    }
}
