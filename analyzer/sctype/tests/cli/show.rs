use crate::run::{AUCTION, BROKEN, project, sctype, vault};

#[test]
fn a_function_is_shown_with_its_types_and_findings() {
    let shown = sctype(&vault(), &["show", "src/Vault.sol", "Vault.nav"]);
    let expected = "\
30 |     function nav() external view returns (uint256) {  « nav(): {asset}
31 |         uint256 cash = asset.balanceOf(address(this));  « cash: {asset}
32 |         uint256 total = cash + lent;  « total: {asset}, error[scale-mismatch]
33 |         return total;  « not checked
34 |     }
";
    assert_eq!((shown.code, shown.stdout.as_str()), (0, expected));
}

#[test]
fn why_leads_back_to_a_standard() {
    let shown = sctype(&vault(), &["show", "src/Vault.sol", "--why", "lent:32"]).stdout;
    let lines: Vec<_> = shown.lines().collect();
    assert_eq!(lines[0], "lent: D18{asset}  at src/Vault.sol:32:32");
    assert!(shown.contains("`booked` is set to `amount * 10 ** (18 - asset.decimals())`"), "{shown}");
    assert!(lines[lines.len() - 2].contains("whose signature is known: {asset}"), "{shown}");
}

#[test]
fn the_project_gives_types_that_the_file_alone_lacks() {
    let heir =
        "import './Base.sol'; contract Heir is Base { function f() public { due = block.timestamp; } }";
    let root = project(&[("Base.sol", "contract Base { uint due; }"), ("Heir.sol", heir)]);
    assert!(sctype(root.path(), &["show", "Base.sol"]).stdout.contains("due: unknown"));
    assert!(sctype(root.path(), &["show", "Base.sol", "--project", "."]).stdout.contains("due: {seconds}"));
}

#[test]
fn a_wrong_name_gets_the_right_ones() {
    let root = project(&[("Auction.sol", AUCTION)]);
    let cases: [(&[&str], _); 4] = [
        (&["show", "Auction.sol", "agee"], "no function `agee`; there are: age, isOpen"),
        (&["show", "Auction.sol", "isOpen", "--why", "elapsed"], "there are: start"),
        (&["show", "Auction.sol", "--why", "start:x"], "`x` is not a line number"),
        (&["show", "."], "is a folder"),
    ];
    for (arguments, complaint) in cases {
        let finished = sctype(root.path(), arguments);
        assert_eq!((finished.code, finished.stdout.as_str()), (2, ""));
        assert!(finished.stderr.contains(complaint), "{}", finished.stderr);
    }
}

#[test]
fn broken_code_is_named_and_controls_are_spelt_out() {
    let root = project(&[("Both.sol", &format!("{BROKEN}// \u{1b}[2J\n{AUCTION}"))]);
    let shown = sctype(root.path(), &["show", "Both.sol"]);
    assert_eq!(shown.code, 2);
    assert!(shown.stderr.starts_with("skipped: Both.sol:2"), "{}", shown.stderr);
    assert!(shown.stdout.contains(r"// \u{1b}[2J") && shown.stdout.contains("start: {seconds}"));
}
