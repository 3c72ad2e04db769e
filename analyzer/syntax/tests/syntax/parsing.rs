use std::fs;

use sctype_syntax::ast::*;

use crate::render::{body, unit};

#[test]
fn programs_of_every_version_parse() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/syntax/programs");
    let texts: Vec<_> =
        fs::read_dir(folder).unwrap().map(|it| fs::read_to_string(it.unwrap().path())).collect();
    assert_eq!(texts.len(), 46);
    for text in texts {
        let text = text.unwrap();
        let unit = unit(&text);
        let scopes = unit.contracts.iter().map(|contract| &contract.items).chain([&unit.items]);
        let with_body = scopes.flat_map(|items| &items.functions).filter(|it| it.body.is_some());
        let keywords = ["function", "modifier", "constructor"].map(|word| text.matches(word).count());
        assert_eq!(with_body.count(), keywords.iter().sum::<usize>(), "{text}");
    }
}

#[test]
fn numbers_are_exact() {
    assert_eq!(body("f(1_000, 0xff, .5, 2.5e-3, 3 gwei);"), "f(1000, 255, 1/2, 1/400, 3000000000)");
    assert_eq!(body("f(1.5 days, 1 years, 0x10 wei);"), "f(129600s, 31536000s, 16)");
    assert_eq!(body("2 finney / 1 szabo;"), "(2000000000000000 Div 1000000000000)");
    assert_eq!(body("1e80;"), format!("1{}", "0".repeat(80)));
    assert_eq!(body("f(1e999999999, 1e-30000);"), "f(Opaque, Opaque)");
}

#[test]
fn strings_keep_their_text() {
    assert_eq!(body(r#"f("é", 'a' /* "no" */ "b", hex"00ff", unicode"€");"#), "f('é', 'ab', '00ff', '€')");
}

#[test]
fn chains_stop_at_parentheses() {
    assert_eq!(body("a * b + c - d * e;"), "(a Mul b Add c Sub (d Mul e))");
    assert_eq!(body("(a + b) * ((c));"), "((a Add b) Mul c)");
}

#[test]
fn spans_include_parentheses() {
    let text = "uint constant X = (1 + 2) * 3;";
    let unit = unit(text);
    let ExprKind::Chain(first, _) = &unit.items.variables[0].initializer.as_ref().unwrap().kind else {
        panic!()
    };
    assert_eq!(&text[first.span.start as usize..first.span.end as usize], "(1 + 2)");
}

#[test]
fn calls_keep_names_and_the_value_sent() {
    assert_eq!(body("a.f{gas: g, value: v}({to: x});"), "a.f(to: x){v}");
    assert_eq!(body("a.call.value(v).gas(g)(x); a.value(v);"), "a.call(x){v}; a.value(v)");
    assert_eq!(body("payable(a); d(x, (uint8[], L.S[]));"), "Address(a); d(x, <u8[], L.S[]>)");
}

#[test]
fn loops_share_one_form() {
    assert_eq!(
        body("for (; a; i++) {} do {} while (b);"),
        "while a step PostIncrement(i) {}; do b step _ {}"
    );
}

#[test]
fn old_statements_are_understood() {
    assert_eq!(body("if (a) throw;"), "if a revert[]");
    assert_eq!(body("var x = +a + b; byte c;"), "let x: Other = (a Add b); let c: FixedBytes = _");
    assert_eq!(body("var (, y, z) = g();"), "let _, y: Other, z: Other = g()");
    assert_eq!(
        body("uint override = reference; a.receive();"),
        "let override: u256 = reference; a.receive()"
    );
}

#[test]
fn old_functions_get_modern_kinds() {
    let unit = unit(
        "contract C { function C() {} function() payable {} function g() constant returns (uint);
         function receive() private {} modifier m { _; } function(uint) external callback; }",
    );
    let items = &unit.contracts[0].items;
    let headers = items
        .functions
        .iter()
        .map(|f| format!("{} {:?} {:?} {:?}", f.name, f.kind, f.visibility, f.mutability));
    assert_eq!(
        headers.collect::<Vec<_>>(),
        [
            "constructor Constructor Public NonPayable",
            "fallback Fallback Public Payable",
            "g Function Public View",
            "receive Function Private NonPayable",
            "m Modifier Internal NonPayable",
        ]
    );
    assert_eq!(items.variables[0].name.unwrap(), "callback");
}

#[test]
fn declarations_at_file_level() {
    let text = "import {A, B as C} from './a.sol'; using {add as +} for U global;
                function add() {} abstract contract D is E({x: 1}), F.G {}";
    let unit = unit(text);
    assert_eq!(unit.imports[0].path, "./a.sol");
    let ImportedNames::Listed(names) = &unit.imports[0].names else { panic!() };
    assert_eq!(names, &[("A".into(), "A".into()), ("B".into(), "C".into())]);
    assert_eq!(unit.items.usings[0].attached, [(vec!["add".into()], Some(Operator::Binary(BinaryOp::Add)))]);
    assert_eq!(unit.items.functions[0].visibility, Visibility::Internal);
    let contract = &unit.contracts[0];
    assert_eq!((contract.kind, contract.span.end), (ContractKind::Abstract, text.len() as u32));
    assert_eq!(contract.bases[1].name, ["F", "G"]);
}
