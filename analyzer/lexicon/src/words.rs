//! Splits a name or a comment into words.

use smallvec::SmallVec;

pub type Words = SmallVec<[String; 6]>;

/// In lower case. `feeGrowth0_X128` is fee, growth, 0, x, 128, and `maxLTVRatio` is max, ltv, ratio.
pub fn words(text: &str) -> Words {
    let (mut words, bytes) = (Words::new(), text.as_bytes());
    let mut start = None;
    for at in 0..=bytes.len() {
        let is_letter = bytes.get(at).is_some_and(u8::is_ascii_alphanumeric);
        if let Some(from) = start.filter(|_| !is_letter || starts_word(bytes, at)) {
            words.push(text[from..at].to_ascii_lowercase());
            start = None;
        }
        start = start.or(is_letter.then_some(at));
    }
    words
}

fn starts_word(bytes: &[u8], at: usize) -> bool {
    let (previous, letter) = (bytes[at - 1], bytes[at]);
    let ends_acronym = || bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase);
    previous.is_ascii_digit() != letter.is_ascii_digit()
        || letter.is_ascii_uppercase() && (previous.is_ascii_lowercase() || ends_acronym())
}
