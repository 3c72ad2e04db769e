//! The types that are shown for names, and the reasons for them.

use sctype_check::{Detail, check, check_in_detail};
use sctype_declare::{Declarations, parse_type};
use sctype_findings::{Mention, Outcome, Place};
use sctype_ir::Program;
use sctype_syntax::Sources;

const MARKET: &str = "
contract Market {
    struct Order { address token; uint amount; uint expiry; }
    IERC20 cash; IERC20 bond; AggregatorV3Interface feed;
    uint constant WAD = 1e18;
    uint idle;
    mapping(address token => mapping(address => uint)) held;
    mapping(address => uint) swept;
    mapping(uint => Order) orders;

    function trade(uint paid, uint bought) external returns (uint, uint) {
        cash.transferFrom(msg.sender, address(this), paid);
        pay(bond, bought);
        pay(cash, paid);
        uint price = paid * WAD / bought;
        uint binary = (paid << 96) / bought;
        uint inverse = bought * 10 ** cash.decimals() / paid;
        uint normal = paid * 10 ** (18 - cash.decimals());
        uint share = paid * WAD / cash.balanceOf(address(this));
        uint flow = paid / block.timestamp;
        uint mean = Math.sqrt(paid * bought);
        uint square = paid * paid;
        uint step = paid;
        step = step * bought / paid;
        return (half(paid), half(bought));
    }
    function pay(IERC20 coin, uint owed) internal { coin.transfer(msg.sender, owed); }
    function half(uint whole) internal pure returns (uint) { return whole / 2; }
    function deposit(address what, uint sum) external payable {
        IERC20(what).transferFrom(msg.sender, address(this), sum);
        held[what][msg.sender] += sum;
        swept[what] += sum;
        uint tip = msg.value;
    }
    function fill(uint id) external {
        Order storage order = orders[id];
        require(order.expiry > block.timestamp);
        IERC20(order.token).transfer(msg.sender, order.amount);
    }
    function gap(uint a, uint b) external pure { uint left = a - b; }
}";

fn analyze(text: &str) -> Outcome {
    let sources = Sources::from_texts(&[("Main.sol", text)]);
    assert_eq!(sources.problems, []);
    let (program, declarations) = (Program::build(&sources), Declarations::from_texts(&[], &sources));
    let outcome =
        check_in_detail(&program, &declarations, &Detail::Reasons("Main.sol".into(), "copy".into()), None);

    let plain = check(&program, &declarations);
    assert!(plain.typing.mentions.is_empty());
    let verdict = |it: &Outcome| format!("{:?}", (&it.findings, &it.assumptions, &it.coverage));
    assert_eq!(verdict(&plain), verdict(&outcome));
    outcome
}

#[test]
fn numbers_are_tied_where_one_type_settles_the_other() {
    let text = "contract Book {
        uint bid; uint ask; uint size; uint worth;
        function f() external { require(bid * 2 < ask); worth = bid * size; }
    }";
    let sources = Sources::from_texts(&[("Main.sol", text)]);
    let declarations = Declarations::from_texts(&[], &sources);
    let typing = check_in_detail(&Program::build(&sources), &declarations, &Detail::Draft, None).typing;
    let defined = |tied: &Vec<usize>| {
        let mentions = tied.iter().map(|&at| &typing.mentions[at]).filter(|it| it.is_definition);
        Vec::from_iter(mentions.map(|it| it.name.as_str())).join(" ")
    };
    let mut ties = Vec::from_iter(typing.ties.iter().map(defined));
    ties.sort();
    assert_eq!(ties, ["bid ask", "size"]);
}

fn definitions<'a>(outcome: &'a Outcome, name: &str) -> Vec<&'a Mention> {
    outcome.typing.mentions.iter().filter(|it| it.is_definition && it.name == name).collect()
}

fn types(outcome: &Outcome, name: &str) -> Vec<String> {
    definitions(outcome, name).iter().map(|it| it.ty().unwrap_or("unknown".into())).collect()
}

#[test]
fn namesakes_cancel_and_a_type_of_many_tokens_is_unknown() {
    let outcome = analyze(
        "contract Registry { uint public cap; function set(uint n) external { cap = n; } }
        contract Minter { IERC20 token; Registry registry; function f() external { registry.set(token.totalSupply()); } }
        contract Reader {
            IERC20 token; Registry registry;
            function g(IERC20 a, IERC20 b, IERC20 c, IERC20 d) external {
                uint used = token.totalSupply() * 1e18 / registry.cap();
                uint three = token.totalSupply() * a.totalSupply() / b.totalSupply();
                uint five = three * c.totalSupply() / d.totalSupply();
            }
        }",
    );
    assert_eq!(types(&outcome, "used"), ["D18{1}"]);
    assert_eq!(types(&outcome, "three"), ["{a*token/b}"]);
    assert_eq!(types(&outcome, "five"), ["D?{?}"]);
}

#[test]
fn types_are_written_in_the_declaration_notation() {
    let outcome = analyze(MARKET);
    let expected = [
        ("paid", "{cash}"),
        ("price", "1e18*{cash/bond}"),
        ("binary", "Q96{cash/bond}"),
        ("inverse", "D{decimals(bond)}{bond/cash}"),
        ("normal", "D18{cash}"),
        ("share", "D18{1}"),
        ("flow", "{cash/seconds}"),
        ("mean", "{sqrt(bond)*sqrt(cash)}"),
        ("square", "{cash**2}"),
        ("tip", "{native}"),
        ("trade()[1]", "{bond}"),
    ];
    for (name, ty) in expected {
        assert_eq!(types(&outcome, name), [ty], "{name}");
    }
    for ty in outcome.typing.mentions.iter().flat_map(|mention| &mention.types) {
        assert!(parse_type(ty).is_ok(), "{ty}");
    }
}

#[test]
fn a_type_uses_the_names_that_are_in_scope() {
    let outcome = analyze(MARKET);
    for (name, ty) in [("owed", "{coin}"), ("held", "{token}"), ("swept", "{key}"), ("amount", "{token}")] {
        assert_eq!(types(&outcome, name), [ty], "{name}");
    }
    let uses = outcome.typing.mentions.iter().filter(|it| !it.is_definition && it.name == "amount");
    assert_eq!(Vec::from_iter(uses.filter_map(Mention::ty)), ["{order.token}"]);
}

#[test]
fn a_fixed_address_goes_by_its_constant_or_else_in_hex() {
    let [named, bare] = ["a", "b"].map(|digit| format!("0x{}", digit.repeat(40)));
    let outcome = analyze(&format!(
        "contract Fixed {{ address constant COIN = {named};
            function f(uint a) external {{ IERC20(COIN).transfer(msg.sender, a); }}
            function g(uint b) external {{ IERC20({bare}).transfer(msg.sender, b); }} }}"
    ));
    assert_eq!(
        [types(&outcome, "a"), types(&outcome, "b")],
        [["{COIN}".to_owned()], [format!("{{{bare}}}")]]
    );
}

#[test]
fn a_local_changes_its_type_and_a_helper_has_its_callers() {
    let outcome = analyze(MARKET);
    assert_eq!(types(&outcome, "step"), ["{cash}", "{bond}"]);
    assert_eq!(types(&outcome, "whole"), ["{cash} or {bond}"]);
}

#[test]
fn what_is_not_known_is_said_to_be_so() {
    let outcome = analyze(MARKET);
    assert_eq!([types(&outcome, "idle"), types(&outcome, "left")], [["unknown"]; 2]);
    assert!(definitions(&outcome, "WAD").is_empty());
    let unchecked = outcome.typing.unchecked.iter().map(|it| &MARKET[it.1.start as usize..it.1.end as usize]);
    assert!(unchecked.clone().any(|code| code == "a - b"));
    assert_eq!(unchecked.count(), outcome.coverage[0].operations - outcome.coverage[0].checked);
}

#[test]
fn each_mention_covers_its_name() {
    for Mention { span, name, .. } in analyze(MARKET).typing.mentions {
        let code = &MARKET[span.start as usize..span.end as usize];
        assert_eq!(code, if name.contains("()") { "uint" } else { name.as_str() });
    }
}

#[test]
fn reasons_lead_from_the_value_to_the_evidence() {
    let text = "contract Pot {
        IERC20 coin; uint first; uint second;
        function a(uint given) external { coin.transfer(msg.sender, given); first = given; }
        function b() external { second = first; }
        function c() external { uint copy = second; }
    }";
    let outcome = analyze(text);
    let [copy] = definitions(&outcome, "copy")[..] else { panic!("one definition") };
    assert_eq!(copy.types, ["{coin}"]);
    let code = copy.reasons.iter().map(|reason| match reason.place {
        Place::Source(_, span) => text[span.start as usize..span.end as usize].trim_end_matches(';'),
        Place::Line { .. } => "",
    });
    let expected = ["uint copy = second", "second = first", "first = given", "given"];
    assert_eq!(Vec::from_iter(code), expected);
}

#[test]
fn an_address_with_no_short_name_is_still_named() {
    let outcome = analyze(
        "contract Router {
            mapping(bytes32 => IERC20) listed;
            function scan(address a, address b) external {
                uint hashed = listed[keccak256(abi.encode(a, b))].balanceOf(a);
                uint paired = IERC20(IPair(address(uint160(uint(keccak256(abi.encode(a, b)))))).token0()).balanceOf(a);
            }
        }",
    );
    assert_eq!([types(&outcome, "hashed"), types(&outcome, "paired")], [["{listed[key]}"], ["{token0}"]]);
}
