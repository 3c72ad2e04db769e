//! sctype.toml and `sctype infer`.

use std::fs;

use serde_json::Value;

use crate::run::{AUCTION, BROKEN, project, sctype};

const GUIDE: &str = include_str!("../../../../docs/guide.md");
const SCHEMA: &str = include_str!("../../../../docs/sctype.schema.json");

const TILL: &str = "contract Till {
    IERC20 token;
    mapping(address => uint) paid;
    uint feeBps;
    function pay(uint amount) external {
        token.transferFrom(msg.sender, address(this), amount);
        paid[msg.sender] += amount;
    }
}";

#[test]
fn the_guide_runs_as_written() {
    let directory = project(&[]);
    let [source, config] = ["Vault.sol", "sctype.toml"].map(|name| directory.path().join(name));
    let read = |path| fs::read_to_string(path).unwrap();
    for block in GUIDE.split("```").skip(1).step_by(2) {
        match block.split_once('\n').unwrap() {
            ("solidity", text) => fs::write(&source, text).unwrap(),
            ("toml", text) => fs::write(&config, read(&config) + text).unwrap(),
            ("diff", text) => {
                let (old, new) = text[1..].trim_end().split_once("\n+").unwrap();
                fs::write(&source, read(&source).replace(old, new)).unwrap();
            }
            (_, session) => {
                for (command, shown) in session.split("$ ").skip(1).filter_map(|step| step.split_once('\n')) {
                    let printed = match &Vec::from_iter(command.split(' '))[..] {
                        ["cat", _] => read(&config),
                        words => sctype(directory.path(), &words[1..]).stdout,
                    };
                    assert_eq!(printed, shown, "{command}");
                }
            }
        }
    }
}

#[test]
fn the_file_is_found_from_below_and_sets_paths_and_levels() {
    let config = "version = 1\npaths.exclude = ['src/old']\nrules.unit-mismatch = 'warning'";
    let directory =
        project(&[("sctype.toml", config), ("src/Auction.sol", AUCTION), ("src/old/Broken.sol", BROKEN)]);
    let run = sctype(&directory.path().join("src"), &["--format", "json"]);
    assert_eq!((run.code, run.each("level")), (0, vec!["warning".into()]));
}

#[test]
fn a_contract_that_this_run_does_not_read_may_be_declared() {
    let config = "version = 1\n[types]\nTill.paid = '{token}'\nTil.paid = '{token}'";
    let directory =
        project(&[("sctype.toml", config), ("a/Till.sol", TILL), ("b/Empty.sol", "contract Empty {}")]);
    assert_eq!(sctype(directory.path(), &["--format", "json", "b"]).each("line"), [4]);
}

#[test]
fn writing_a_draft_keeps_every_line_and_repeats_none() {
    let config = "version = 1\n[types] # mine\n\"Till.paid\" = \"{token} gross\"\n[rules]\n";
    let directory = project(&[("sctype.toml", config), ("Till.sol", TILL)]);
    let [first, second] = [(); 2].map(|()| {
        assert_eq!(sctype(directory.path(), &["infer", "--write"]).code, 0);
        fs::read_to_string(directory.path().join("sctype.toml")).unwrap()
    });
    assert_eq!(first, second);
    assert!(config.lines().all(|line| first.lines().any(|own| own == line)), "{first}");
    assert!(
        first.contains("\n\"Till.pay.amount\" = \"{token}")
            && first.contains("# \"Till.feeBps\" = \"BPS{1}\""),
        "{first}"
    );
    assert_eq!(sctype(directory.path(), &[]).code, 0);
}

#[test]
fn a_draft_carries_type_files_over() {
    let files = [("Till.sol", TILL), ("Till_ftypes.txt", "[t], global, paid, f:11")];
    let draft = sctype(project(&files).path(), &["infer"]).stdout;
    assert!(draft.contains("type files.\n\"Till.paid\" = \"{?} fee\""), "{draft}");
}

#[test]
fn the_schema_and_the_reader_know_the_same_keys_and_rules() {
    let schema: Value = serde_json::from_str(SCHEMA).unwrap();
    let rules = Vec::from_iter(sctype::findings::Rule::ALL.iter().map(|rule| rule.name()));
    assert_eq!(schema["properties"]["rules"]["propertyNames"]["enum"], Value::from(rules));
    let keys = schema["properties"].as_object().unwrap().iter().filter(|key| key.0 != "version");
    let config: String = keys
        .map(|(key, it)| format!("{key} = {}\n", if it["type"] == "object" { "{}" } else { "[]" }))
        .collect();
    let directory = project(&[("sctype.toml", &format!("version = 1\n{config}")), ("Till.sol", TILL)]);
    assert_eq!(sctype(directory.path(), &[]).code, 0);
}
