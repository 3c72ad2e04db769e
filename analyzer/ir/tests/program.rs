//! Inheritance, dispatch, constants and the printed SSA of small programs.

use sctype_ir::{Constant, ContractId, Program, print};
use sctype_syntax::{FileId, Sources};

const DIAMOND: &str = "
contract Root { function f() public virtual {} function f(uint) public virtual {} }
contract Left is Root { function f() public virtual override {} }
contract Right is Root { function f() public virtual override {} }
contract Both is Left, Right { function f() public override(Left, Right) {} }
contract Swapped is Right, Left { function f() public override(Left, Right) {} }";

fn parse(text: &str) -> Sources {
    let sources = Sources::from_texts(&[("Test.sol", text)]);
    assert_eq!(sources.problems, []);
    sources
}

fn contract(program: &Program, name: &str) -> ContractId {
    program.contract_ids().find(|&id| program[id].ast.name == name).unwrap()
}

fn linearisation(program: &Program, name: &str) -> Vec<&'static str> {
    let order = program.linearisation(contract(program, name));
    order.map(|id| program[id].ast.name.as_str()).collect()
}

/// The constant value of the state variable `x`, given the members of its contract.
fn folded(members: &str) -> Option<Constant> {
    let sources = parse(&format!("contract C {{ {members} }}"));
    let program = Program::build(&sources);
    program.variables.iter().find(|variable| variable.name == "x").unwrap().constant.clone()
}

#[track_caller]
fn assert_prints(function: &str, expected: &str) {
    let sources = parse(&format!("contract C {{ {function} }}"));
    assert_eq!(print(&Program::build(&sources), FileId(0)).trim(), expected.trim());
}

#[test]
fn the_base_listed_last_is_nearest() {
    let sources = parse(DIAMOND);
    let program = Program::build(&sources);
    assert_eq!(linearisation(&program, "Both"), ["Both", "Right", "Left", "Root"]);
    assert_eq!(linearisation(&program, "Swapped"), ["Swapped", "Left", "Right", "Root"]);
}

#[test]
fn absent_bases_are_inherited_by_name() {
    let sources = parse("contract Token is ERC20 {} contract Capped is Token {}");
    let program = Program::build(&sources);
    assert_eq!(linearisation(&program, "Capped"), ["Capped", "Token"]);
    assert_eq!(program[contract(&program, "Capped")].missing_bases, ["ERC20"]);
}

#[test]
fn cyclic_inheritance_ends() {
    let sources = parse("contract A is B {} contract B is A {} contract C is C {}");
    let program = Program::build(&sources);
    assert_eq!(linearisation(&program, "A"), ["A", "B"]);
    assert_eq!(linearisation(&program, "B"), ["B"]);
    assert_eq!(linearisation(&program, "C"), ["C"]);
}

#[test]
fn calls_follow_the_deployed_contracts_order() {
    let sources = parse(DIAMOND);
    let program = Program::build(&sources);
    let id = |name: &str| contract(&program, name);
    let runs = |deployed, arity, after: Option<&str>| {
        let declared = program.function_named(id("Root"), "f".into(), arity).unwrap();
        let function = program.dispatch(id(deployed), declared, after.map(id));
        program[program[function].home.contract.unwrap()].ast.name
    };
    assert_eq!(runs("Both", 0, None), "Both");
    assert_eq!(runs("Both", 1, None), "Root", "an overload is not an override");
    assert_eq!(runs("Both", 0, Some("Both")), "Right");
    assert_eq!(runs("Both", 0, Some("Right")), "Left", "`super` may reach a sibling");
    assert_eq!(runs("Swapped", 0, Some("Right")), "Root");
}

/// Contracts with up to three earlier ones as bases, some of which declare `f`.
fn random_hierarchy(rng: &mut fastrand::Rng) -> String {
    let declare = |number: usize| {
        let count = [0, 1, 1, 1, 1, 2, 3][rng.usize(..7)];
        let mut bases = rng.choose_multiple(number.saturating_sub(4)..number, count);
        bases.sort_unstable();
        let bases: Vec<_> = bases.iter().map(|base| format!("C{base}")).collect();
        let is = if bases.is_empty() { "" } else { "is" };
        let member = ["", "function f() public {}", "function f() public;", "function f(uint) public {}"];
        format!("contract C{number} {is} {} {{ {} }}\n", bases.join(", "), member[rng.usize(..4)])
    };
    (0..12).map(declare).collect()
}

#[test]
fn lookups_agree_with_a_walk_over_every_base() {
    for seed in 0..200 {
        let sources = parse(&random_hierarchy(&mut fastrand::Rng::with_seed(seed)));
        let program = Program::build(&sources);
        for contract in program.contract_ids() {
            let order: Vec<_> = program.linearisation(contract).collect();
            let first_body = |bases: &[ContractId], arity: usize| {
                let mut functions = bases.iter().flat_map(|&base| &program[base].functions).copied();
                functions.find(|&id| program[id].body.is_some() && program[id].parameters.len() == arity)
            };
            assert_eq!(program.function_named(contract, "f".into(), 1), first_body(&order, 1), "{seed}");
            for base in program.contract_ids() {
                assert_eq!(program.derives_from(contract, base), order.contains(&base), "{seed}");
                assert_eq!(program.heirs(base).any(|heir| heir == contract), order[1..].contains(&base));
            }
            for (position, &base) in order.iter().enumerate() {
                let Some(&own) = program[base].functions.first() else { continue };
                let runs = |bases| first_body(bases, program[own].parameters.len()).unwrap_or(own);
                assert_eq!(program.dispatch(contract, own, None), runs(&order), "{seed}");
                assert_eq!(
                    program.dispatch(contract, own, Some(base)),
                    runs(&order[position + 1..]),
                    "{seed}"
                );
            }
        }
    }
}

#[test]
fn constants_fold_exactly() {
    for (expression, value) in [
        ("1 ether", 10_u128.pow(18)),
        ("10 ** 27", 10_u128.pow(27)),
        ("0.05e18", 5 * 10_u128.pow(16)),
        ("1 << 96", 1 << 96),
        ("0x100000000", 1 << 32),
        ("WAD / 4 + 1", 25 * 10_u128.pow(16) + 1),
        ("type(uint128).max", u128::MAX),
    ] {
        let members = format!("uint constant x = {expression}; uint constant WAD = 1e18;");
        assert_eq!(folded(&members), Some(Constant::integer(value)), "{expression}");
    }
}

#[test]
fn a_duration_is_in_seconds() {
    let week = Constant { seconds: 1, ..Constant::integer(604_800) };
    assert_eq!(folded("uint constant x = 7 days;"), Some(week));
}

#[test]
fn a_variable_is_constant_until_it_is_written_again() {
    assert_eq!(folded("uint x = 5;"), Some(Constant::integer(5)));
    assert_eq!(folded("uint x = 5; function set(uint y) public { x = y; }"), None);
}

#[test]
fn nonsense_is_left_unfolded() {
    for expression in ["10 ** 10 ** 10", "1 << 10 ** 10", "1 / 0", "x + 1"] {
        assert_eq!(folded(&format!("uint constant x = {expression};")), None, "{expression}");
    }
}

#[test]
fn a_branch_joins_in_a_phi() {
    assert_prints(
        "function pick(uint a, uint b) external pure returns (uint x) {
            if (a > b) { x = a; } else { x = b + 1; }
        }",
        "
function C.pick(%0 a, %1 b)
  %2 = 0
  %3 = %0 > %1
  if %3
    %4 = %0 as x
  else
    %5 = 1
    %6 = %1 + %5
    %7 = %6 as x
  %8 = φ(%4, %7)
  return (%8)",
    );
}

#[test]
fn a_loop_carries_what_it_assigns() {
    assert_prints(
        "function sum(uint n) external pure returns (uint total) {
            for (uint i = 0; i < n; i++) { total += i; }
        }",
        "
function C.sum(%0 n)
  %1 = 0
  %2 = 0
  %3 = %2 as i
  loop %4 = φ(%3, continue), %6 = φ(%1, continue)
    %8 = %4 < %0
    if %8
    else
      break (%4, %6)
    %9 = %6 + %4
    %10 = %9 as total
    %11 = 1
    %12 = %4 + %11
    %13 = %12 as i
    continue (%13, %10)
  %5 = φ(break) as i
  %7 = φ(break) as total
  return (%7)",
    );
}

#[test]
fn an_absent_type_is_a_number_only_by_its_name_and_a_struct_by_its_use() {
    let sources = parse(
        r#"import {UD60x18 as Wide, Currency, Lock} from "absent.sol";
        contract C {
            Wide rate; Currency coin; Lock held;
            function f(Lock memory lock) internal { lock.start = lock.amount; }
        }"#,
    );
    let program = Program::build(&sources);
    let types = Vec::from_iter(program.variables.iter().map(|variable| &variable.ty));
    assert_eq!(Vec::from_iter(types.iter().map(|ty| program.is_numeric(ty))), [true, false, false]);
    let &sctype_ir::Type::Struct(lock) = types[2] else { panic!("{:?}", types[2]) };
    assert_eq!(
        Vec::from_iter(program[lock].fields.iter().map(|field| field.0.as_str())),
        ["amount", "start"]
    );
}

#[test]
fn calldata_names_its_function_however_the_selector_is_written() {
    for encoding in [
        r#"encodeWithSignature("approve(address,uint256)", to, x)"#,
        r#"encodeWithSelector(bytes4(keccak256("approve(address,uint256)")), to, x)"#,
        "encodeWithSelector(0x095ea7b3, to, x)",
        "encodeWithSelector(IERC20(to).approve.selector, to, x)",
        "encodeCall(IERC20.approve, (to, x))",
    ] {
        let sources = parse(&format!("function f(address to, uint x) {{ abi.{encoding}; }}"));
        let text = print(&Program::build(&sources), FileId(0));
        assert!(text.contains("%2 = call encoded approve(%0, %1)"), "{encoding}: {text}");
    }
}
