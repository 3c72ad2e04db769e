//! A verified contract, as auditors download it.

use serde_json::{Value, json};

use crate::run::{AUCTION, Finished, project, sctype};

fn standard() -> Value {
    json!({
        "language": "Solidity",
        "sources": {
            "src/Auction.sol": {"content": format!("import 'oz/Sale.sol'; import '@x/Y.sol'; {AUCTION}")},
            "lib/oz/contracts/Sale.sol": {"content": AUCTION.replace("Auction", "Sale")},
            "@x/Y.sol": {"content": ""},
        },
        "settings": {"remappings": ["oz/=lib/oz/contracts/"]},
    })
}

fn etherscan(code: &str, name: &str) -> String {
    json!({"status": "1", "message": "OK", "result": [{"SourceCode": code, "ContractName": name}]})
        .to_string()
}

fn check(name: &str, text: &str) -> Finished {
    sctype(project(&[(name, text)]).path(), &["--format", "json", name])
}

#[test]
fn each_wrapping_is_checked_like_a_folder() {
    let doubled = format!("{{{}}}", standard());
    for (name, text, file) in [
        ("v.json", standard().to_string(), "v.json/src/Auction.sol"),
        ("v.sol", format!("\u{feff}{doubled}\r\n"), "v.sol/src/Auction.sol"),
        ("v.json", etherscan(&doubled, "Auction"), "v.json/src/Auction.sol"),
        ("v.json", etherscan(AUCTION, "Auction"), "v.json/Auction.sol"),
        (
            "v.json",
            etherscan(&json!({"/../a/Mock.sol": {"content": AUCTION}}).to_string(), "A"),
            "v.json/a/Mock.sol",
        ),
    ] {
        let run = check(name, &text);
        let found =
            json!([run.code, run.each("file"), run.each("line"), run.json()["summary"]["missing_imports"]]);
        assert_eq!(found, json!([1, [file], [6], []]), "{text}");
    }
}

#[test]
fn a_contract_that_lies_among_the_dependencies_is_checked() {
    let run = check("v.json", &etherscan(&standard().to_string(), "Sale"));
    assert_eq!(run.json()["summary"]["files"], 3);
}

#[test]
fn a_baseline_knows_its_sources() {
    let project = project(&[("v.json", &standard().to_string())]);
    assert_eq!(sctype(project.path(), &["v.json", "--write-baseline", "known.json"]).code, 0);
    assert_eq!(sctype(project.path(), &["v.json", "--baseline", "known.json"]).code, 0);
}

#[test]
fn other_json_is_refused_with_the_reason() {
    for (text, hint) in [
        ("{\n\"sources\": ", "line 2"),
        ("", "not valid JSON"),
        (r#"{"name": "package"}"#, "`sources`"),
        (r#"{"language": "Vyper", "sources": {}}"#, "Vyper"),
        (r#"{"sources": {"A.sol": {"content": ""}, "B.sol": {"urls": []}}}"#, "`B.sol` has no `content`"),
        (&etherscan("", ""), "no verified source"),
    ] {
        let run = check("v.json", text);
        assert!(
            run.code == 2 && run.stderr.contains("`v.json`") && run.stderr.contains(hint),
            "{}",
            run.stderr
        );
    }
}
