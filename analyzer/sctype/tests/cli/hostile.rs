//! Input that is broken, cyclic or huge. Each run is capped, and must still report a bug beside it.
#![cfg(unix)]

use std::{fs, os::unix::fs::symlink, path::Path, process::Command};

use serde_json::{Value, json};

use crate::run::{AUCTION, Finished, finish, project};

/// Processor time, which a busy machine does not stretch. It allows for a build without optimisation.
const MAX_SECONDS: u32 = 10;
/// It includes the 256 MiB that the stack of the one thread reserves.
const MAX_KIB: u32 = 1 << 20;

fn capped(directory: &Path, seconds: u32) -> Finished {
    let script = format!("ulimit -t {seconds}; ulimit -d {MAX_KIB}; exec \"$0\" --format json --threads 1");
    finish(Command::new("sh").args(["-c", &script, env!("CARGO_BIN_EXE_sctype")]).current_dir(directory))
}

/// The run, once it is known to have reported the bug in `Auction.sol`.
fn beside_a_bug(seconds: u32, prepare: impl FnOnce(&Path)) -> Finished {
    let directory = project(&[("Auction.sol", AUCTION)]);
    prepare(directory.path());
    let run = capped(directory.path(), seconds);
    assert!(run.each("file").contains(&json!("Auction.sol")), "{}{}", run.stdout, run.stderr);
    run
}

fn with_text(text: &str, seconds: u32) -> Finished {
    beside_a_bug(seconds, |directory| fs::write(directory.join("Odd.sol"), text).unwrap())
}

fn skipped(run: &Finished) -> Vec<Value> {
    run.json()["summary"]["skipped"].as_array().unwrap().clone()
}

#[test]
fn line_endings_a_byte_order_mark_and_latin_1_change_nothing() {
    let report = |bytes: &[u8]| {
        beside_a_bug(MAX_SECONDS, |directory| fs::write(directory.join("Auction.sol"), bytes).unwrap()).stdout
    };
    let clean = format!("// cafe\n{AUCTION}");
    let variants = [
        clean.replace('\n', "\r\n").into_bytes(),
        format!("\u{feff}{clean}").into_bytes(),
        [b"// caf\xe9\n", AUCTION.as_bytes()].concat(),
    ];
    for variant in variants {
        assert_eq!(report(&variant), report(clean.as_bytes()));
    }
}

#[test]
fn cycles_and_absurd_numbers_are_analysed() {
    let programs = [
        "import './Odd.sol'; import './Odd.sol' as Self; import {A as B} from './Odd.sol';
         import {B as A} from './Odd.sol'; contract C is Self.Self.A { B b; }",
        "contract A is B {} contract B is A { function f() public { super.f(); } } contract C is C, A {}",
        "contract A { function f(uint x) public returns (uint) { return g(x) + f(x) + this.f(x); }
                      function g(uint x) public returns (uint) { return f(x) * g(x); } }",
        "contract A { modifier m(uint x) { f(x); _; } function f(uint x) public m(x) m(x) {} }",
        "struct S { S s; S[] t; mapping(uint => S) u; uint x; }
         contract A { S public s; function f(S memory a) public { a.s = a; s = a; s.s.s.x += a.t[0].x; } }",
        "type T is T; type U is V; type V is U; contract A { T t; function f(U u) public { t = u + u; } }",
        "uint constant A = B * B; uint constant B = A * A; function f(uint x) returns (uint) { return x * A; }",
        "contract A { function f(uint x) public returns (uint) {
             return x * 10 ** 10 ** 10 + x / (1 << 2 ** 200) + x ** 2 ** 62 + (x << 2 ** 63) + x / 0 + x % 0; } }",
        "contract A { A next; uint x; function f() public returns (uint) { return x + next.f() + next.next().f(); } }",
    ];
    for program in programs {
        let run = with_text(program, MAX_SECONDS);
        assert_eq!((run.code, skipped(&run)), (1, vec![]), "{program}\n{}", run.stderr);
    }
}

#[test]
fn values_that_double_at_each_step_stay_small() {
    let steps = [
        "x = x * x;",
        "x = x + x;",
        "x = 10 ** x;",
        "x = x > y ? x : y - x;",
        "x = m[x + x];",
        "c = c && !c;",
    ];
    for step in steps {
        let program = format!(
            "contract A {{ mapping(uint => uint) m; function f(bool c, uint y) public {{
                 uint x = block.timestamp; {} if (c) m[x] = x + block.number; }} }}",
            step.repeat(300)
        );
        let run = with_text(&program, MAX_SECONDS);
        assert_eq!((run.code, skipped(&run)), (1, vec![]), "{step}\n{}", run.stderr);
    }
}

#[test]
fn a_sum_of_5000_terms_is_not_nesting() {
    let sum = " + a".repeat(5_000);
    let run = with_text(&format!("function f(uint a) pure returns (uint) {{ return a{sum}; }}"), MAX_SECONDS);
    assert_eq!((run.code, skipped(&run)), (1, vec![]));
}

#[test]
fn what_is_over_a_limit_is_refused_within_a_second() {
    let nested = format!("function f() {{ {}1{}; }}", "(".repeat(100_000), ")".repeat(100_000));
    let chained = format!("function f() {{ {} {{}} }}", "if (true) {} else ".repeat(130));
    for (text, limit) in
        [(" ".repeat((16 << 20) + 1), "16 MiB"), (nested, "128 levels"), (chained, "128 levels")]
    {
        let run = with_text(&text, 1);
        let [refusal] = &skipped(&run)[..] else { panic!("{}", run.stdout) };
        assert_eq!((run.code, &refusal["file"]), (2, &json!("Odd.sol")));
        assert!(refusal["reason"].as_str().unwrap().contains(limit), "{refusal}");
    }
}

#[test]
fn a_link_to_an_enclosing_folder_repeats_nothing() {
    let run = beside_a_bug(MAX_SECONDS, |directory| symlink(".", directory.join("again")).unwrap());
    assert_eq!((run.code, run.each("file").len()), (1, 1));
}

#[test]
fn a_file_that_cannot_be_read_is_named() {
    for target in ["Odd.sol", "nowhere"] {
        let run = beside_a_bug(MAX_SECONDS, |directory| symlink(target, directory.join("Odd.sol")).unwrap());
        assert_eq!((run.code, &skipped(&run)[0]["file"]), (2, &json!("Odd.sol")), "{target}");
    }
}

/// Only a build with debug assertions knows the name.
#[cfg(debug_assertions)]
#[test]
fn an_internal_failure_costs_one_function() {
    let text = AUCTION
        .replace("    function age", "    function sctype_fails_to_lower() public {}\n    function age");
    let run = beside_a_bug(MAX_SECONDS, |directory| fs::write(directory.join("Auction.sol"), text).unwrap());
    let expected = json!({"file": "Auction.sol", "line": 4, "reason": "internal error"});
    assert_eq!((run.code, skipped(&run)), (2, vec![expected]));
}
