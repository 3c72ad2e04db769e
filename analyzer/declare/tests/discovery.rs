//! Which files on disk are read as type files.

use std::{fs, io, path::PathBuf};

use sctype_declare::{Declarations, Files, parse_type};
use sctype_syntax::{LoadOptions, load};

const DECIMALS_6: &str = "[t], global, total, -1, -1, 6";
const DECIMALS_8: &str = "[t], global, total, -1, -1, 8";

/// Checks `src/Main.sol` in a project that also has these files.
fn run(files: &[(&str, &str)], types: &[&str]) -> io::Result<Declarations> {
    let root = tempfile::tempdir()?;
    let solidity =
        [("src/Main.sol", "contract Shop { uint total; }"), ("test/Other.sol", "contract Unread {}")];
    for (name, text) in solidity.iter().chain(files) {
        let path = root.path().join(name);
        fs::create_dir_all(path.parent().unwrap())?;
        fs::write(path, text)?;
    }
    let options = LoadOptions {
        working_dir: root.path().into(),
        paths: vec!["src/Main.sol".into()],
        ..Default::default()
    };
    let sources = load(&options).unwrap();
    Ok(Files::find(root.path(), &Vec::from_iter(types.iter().map(PathBuf::from)), &sources)?.read(&sources))
}

#[test]
fn each_place_is_searched_and_read_once() {
    for (file, types) in [
        ("src/Shop_types.txt", &[][..]),
        ("Shop_types.txt", &["."]),
        ("notes/Shop_types.txt", &["notes"]),
        ("notes/Shop_types.txt", &["notes/Shop_types.txt"]),
        ("any.txt", &["any.txt"]),
    ] {
        let declarations = run(&[(file, &format!("[*c], Shop\n{DECIMALS_6}"))], types).unwrap();
        assert_eq!((declarations.count, declarations.problems.len()), (1, 0), "{file}");
    }
}

#[test]
fn the_named_place_wins() {
    let files = [("src/Shop_types.txt", DECIMALS_6), ("notes/Shop_types.txt", DECIMALS_8)];
    assert_eq!(run(&files, &["notes"]).unwrap().variables[0].ty, parse_type("D8{?}").unwrap());
}

#[test]
fn a_misnamed_file_is_reported() {
    for name in [
        "Shpo_types.txt",
        "shop_types.txt",
        "Shop_type.txt",
        "Shop.types.txt",
        "Shop_types.txt.txt",
        "Main_types.txt",
    ] {
        let problems = run(&[(name, "[*c], Shop")], &[]).unwrap().problems;
        let message = format!(
            "`{name}` is not named after a contract that was read; the nearest name is `Shop_types.txt`"
        );
        assert_eq!(Vec::from_iter(problems.into_iter().map(|problem| problem.message)), [message]);
    }
}

#[test]
fn drafts_and_files_for_other_contracts_are_left_alone() {
    let others =
        [("Shop_types2.txt", DECIMALS_8), ("Unread_types.txt", "[*c], Unread"), ("Shop_notes.txt", "Prose.")];
    let declarations = run(&[&others[..], &[("Shop_types.txt", DECIMALS_6)]].concat(), &[]).unwrap();
    assert_eq!((declarations.count, declarations.problems.len()), (1, 0));
}

#[test]
fn a_missing_path_is_an_error_that_names_it() {
    assert!(run(&[], &["absent"]).unwrap_err().to_string().starts_with("absent: "));
}
