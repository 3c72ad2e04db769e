//! Each package of a project is checked as a whole, and apart from the others.

use sctype_check::{Detail, check_in_detail};
use sctype_declare::Declarations;
use sctype_findings::{Outcome, Place};
use sctype_ir::Program;
use sctype_syntax::Sources;

/// Correct code with the same names, in which `start` is a block number.
const STRANGER: &str = "
    interface IClock { function start() external view returns (uint); }
    contract Clock is IClock { uint public start = block.number; }
    contract Zenith {
        IClock clock;
        function age() external view returns (uint) { return block.number - clock.start(); }
    }";

fn outcome(files: &[(&str, &str)], detail: &Detail) -> (Sources, Outcome) {
    let sources = Sources::from_texts(files);
    assert_eq!(sources.problems, []);
    let declare = |sources: &Sources| Declarations::from_texts(&[], sources);
    let redeclare = |edited: &Sources| Some(declare(edited));
    let outcome = check_in_detail(&Program::build(&sources), &declare(&sources), detail, Some(&redeclare));
    (sources, outcome)
}

/// The outcome beside another package, once it is known to have one finding, on the marked line, and the
/// same one as alone.
#[track_caller]
fn beside_a_stranger(text: &str, detail: &Detail) -> Outcome {
    let files = [("own/Main.sol", text), ("stranger/Main.sol", STRANGER)];
    let [(_, alone), (sources, both)] = [&files[..1], &files].map(|files| outcome(files, detail));
    assert_eq!(format!("{:#?}", both.findings), format!("{:#?}", alone.findings));
    let lines = both.findings.iter().map(|finding| match finding.place {
        Place::Source(file, span) => Some(sources.file(file).position(span.start).0 as usize - 1),
        Place::Line { .. } => None,
    });
    assert_eq!(Vec::from_iter(lines), [text.lines().position(|line| line.ends_with("// wrong"))]);
    both
}

const CALLER_AND_CALLEE: &str = "
    interface IClock { function start() external view returns (uint); }
    contract Auction {
        IClock clock;
        function age() external view returns (uint) { return block.number - clock.start(); } // wrong
    }
    contract Zenith is IClock {
        uint public start = block.timestamp;
        function isOpen() external view returns (bool) { return start < block.timestamp; }
    }";

#[test]
fn a_contract_stays_with_one_that_it_calls() {
    assert!(beside_a_stranger(CALLER_AND_CALLEE, &Detail::None).findings[0].repair.is_some());
}

#[test]
fn each_package_gets_its_types() {
    assert!(!beside_a_stranger(CALLER_AND_CALLEE, &Detail::Types).typing.mentions.is_empty());
}

#[test]
fn facets_stay_with_the_storage_that_they_share() {
    let text = "
        library Shared {
            struct Layout { uint start; }
            function layout() internal pure returns (Layout storage s) { assembly { s.slot := 1 } }
        }
        contract Auction {
            function age() external view returns (uint) { return block.number - Shared.layout().start; } // wrong
        }
        contract Zenith {
            function open() external { Shared.layout().start = block.timestamp; }
            function isOpen() external view returns (bool) { return Shared.layout().start < block.timestamp; }
        }";
    beside_a_stranger(text, &Detail::None);
}

#[test]
fn callers_of_one_fixed_address_stay_together() {
    let text = "
        interface IClock { function start() external view returns (uint); }
        IClock constant CLOCK = IClock(0x1111111111111111111111111111111111111111);
        contract Auction {
            function age() external view returns (uint) { return block.number - CLOCK.start(); } // wrong
        }
        contract Zenith {
            function age() external view returns (uint) { return block.timestamp - CLOCK.start(); }
            function isOpen() external view returns (bool) { return CLOCK.start() < block.timestamp; }
        }";
    beside_a_stranger(text, &Detail::None);
}

#[test]
fn a_fault_that_two_parts_reach_is_reported_once() {
    let text = "
        library Clock {
            function after_(uint delay) internal view returns (uint) {
                return block.number + block.timestamp + delay; // wrong
            }
        }
        contract Auction { uint end; function open(uint delay) external { end = Clock.after_(delay); } }
        contract Zenith { uint end; function open(uint delay) external { end = Clock.after_(delay); } }";
    beside_a_stranger(text, &Detail::None);
}

#[test]
fn a_function_that_nothing_calls_is_checked() {
    let text = "
        function age() view returns (uint) {
            return block.number - block.timestamp; // wrong
        }";
    beside_a_stranger(text, &Detail::None);
}
