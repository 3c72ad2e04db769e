//! The words of an identifier.

/// `feeGrowth0_X128` is fee, growth, 0, x, 128.
pub fn words(name: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let mut previous = '_';
    for letter in name.chars() {
        let continues = match letter {
            _ if letter.is_ascii_digit() => previous.is_ascii_digit(),
            _ if letter.is_uppercase() => previous.is_uppercase(),
            _ => previous.is_alphabetic(),
        };
        match words.last_mut() {
            _ if letter == '_' => {}
            Some(word) if continues => word.extend(letter.to_lowercase()),
            _ => words.push(letter.to_lowercase().collect()),
        }
        previous = letter;
    }
    words
}
