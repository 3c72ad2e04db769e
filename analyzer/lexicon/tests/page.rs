//! Keeps docs/names.md in step with lexicon.toml.

use std::{env, fmt::Write, fs};

use toml::{Table, Value};

const MARK: &str = "<!-- Generated from here on: UPDATE_DOCS=1 cargo test -p sctype-lexicon -->\n";

/// The keys of lexicon.toml in the order of the page, each with its heading and what it is for.
const SECTIONS: [(&str, &str, &str); 11] = [
    (
        "head",
        "Heads",
        "The last word of a name, before any preposition and apart from qualifiers, says what it is.",
    ),
    ("mark", "Marks", "A scale counts at either end of a name, and a unit anywhere in it."),
    (
        "contrast",
        "Contrasts",
        "These count only in a function or a struct that also names the opposite unit.",
    ),
    (
        "phrase",
        "Phrases",
        "These count in the comment on a variable, a parameter or a result. `#` stands for its decimals.",
    ),
    ("adjectives", "Adjectives", "Beside `price`, these do not say what it is the price of."),
    ("hedges", "Hedges", "A comment with one of these compares or gives an example, and suggests nothing."),
    ("prepositions", "Prepositions", "`amountToSell` is an amount, and `feeInUsd` is in dollars."),
    ("qualifiers", "Qualifiers", "These may follow a head without changing it."),
    ("sides", "Sides", "Two tokens whose names differ only by one of these pairs are the sides of a market."),
    ("tags", "Tags", "These give no type. They say what part a name plays, wherever they stand in it."),
    ("decimals", "Decimals", "A token with one of these names probably has these decimals."),
];

#[test]
fn the_documented_words_are_current() {
    let mut lexicon: Table = include_str!("../lexicon.toml").parse().unwrap();
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/names.md");
    let page = fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    let mut current = format!("{}{MARK}", page.split_once(MARK).unwrap().0);
    for (key, heading, purpose) in SECTIONS {
        write!(current, "\n## {heading}\n\n{purpose}\n\n{}", section(&lexicon.remove(key).unwrap())).unwrap();
    }
    assert!(lexicon.is_empty(), "SECTIONS lacks {:?}", Vec::from_iter(lexicon.keys()));
    if env::var_os("UPDATE_DOCS").is_some() {
        fs::write(path, current).unwrap();
    } else {
        assert!(page == current, "docs/names.md is stale: UPDATE_DOCS=1 cargo test -p sctype-lexicon");
    }
}

fn section(value: &Value) -> String {
    let rows: Vec<_> = match value {
        Value::Table(lists) => lists.iter().map(|(key, words)| (format!("`{key}`"), words)).collect(),
        Value::Array(entries) if entries.iter().all(Value::is_table) => {
            entries.iter().map(|entry| (meaning(entry.as_table().unwrap()), &entry["words"])).collect()
        }
        words => return listed(words) + "\n",
    };
    let rows = rows.into_iter().map(|(meaning, words)| format!("| {meaning} | {} |\n", listed(words)));
    rows.fold("| Meaning | Words |\n|---|---|\n".to_owned(), |table, row| table + &row)
}

/// As `[names]` in sctype.toml would spell it.
fn meaning(entry: &Table) -> String {
    let parts =
        entry.iter().filter(|part| part.0 != "words").map(|(key, value)| match (key.as_str(), value) {
            ("digits", digits) => format!("`D{digits}`"),
            ("bits", bits) => format!("`Q{bits}`"),
            ("per", Value::String(noun)) => format!("A rate for `{noun}`"),
            (_, Value::String(word)) => format!("`{word}`"),
            (key, other) => format!("{key} {other}"),
        });
    Some(Vec::from_iter(parts).join(" ")).filter(|it| !it.is_empty()).unwrap_or("`D#`".into())
}

fn listed(words: &Value) -> String {
    Vec::from_iter(words.as_array().unwrap().iter().map(|word| word.as_str().unwrap())).join(", ")
}
