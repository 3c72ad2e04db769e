use sctype_syntax::{Sources, parse};

/// The functions that survive on either side of `member`, with `!` for no body, and the problems.
fn around(member: &str) -> (String, Vec<String>) {
    let text = format!(
        "pragma solidity ^0.8.0; contract C {{ function a() public {{}}\n{member}\n\
         function z() public {{ g(\"\"); }} }} contract D {{ function d() public {{}} }}"
    );
    let sources = Sources::from_texts(&[("C.sol", &text)]);
    let names = sources.files[0].ast.contracts.iter().flat_map(|contract| {
        let functions = contract.items.functions.iter();
        functions.map(|f| format!("{}.{}{}", contract.name, f.name, if f.body.is_some() { "" } else { "!" }))
    });
    let problems = sources.problems.iter().map(|problem| format!("{}: {}", problem.line, problem.reason));
    (names.collect::<Vec<_>>().join(" "), problems.collect())
}

#[test]
fn a_broken_body_costs_that_body() {
    for body in ["x = ;", "g(1;", "if (x) {", "x = \"open;", "x = 1 # 2;", "x = 0b1;", "assembly { x := }"] {
        let (functions, problems) = around(&format!("function b() public {{ {body} }}"));
        assert_eq!(functions, "C.a C.b! C.z D.d", "{body}");
        assert_eq!(problems.len(), 1, "{body}: {problems:?}");
    }
}

#[test]
fn the_problem_quotes_the_source() {
    assert_eq!(around("function b() public { x = 1 42; }").1, ["2: syntax error: unexpected `42`"]);
}

#[test]
fn a_broken_member_costs_that_member() {
    for member in
        ["function b(uint public { }", "uint x", "struct S { uint a }", "mapping(uint) m;", "}", ";"]
    {
        let (functions, problems) = around(member);
        assert_eq!(functions, "C.a C.z D.d", "{member}");
        assert!(problems.len() == 1 && problems[0].starts_with("2: "), "{member}: {problems:?}");
    }
}

#[test]
fn a_broken_contract_keeps_its_members() {
    for text in ["contract C is { uint x; }", "contract C { uint x;"] {
        let (unit, errors) = parse(text);
        assert_eq!((unit.contracts[0].items.variables.len(), errors.len()), (1, 1), "{text}");
    }
}

#[test]
fn no_damage_to_a_program_panics() {
    let text = "pragma solidity ^0.4.24 ; import { A as B } from 'é' ; using { f as + } for U global ;
        abstract contract C is D ( 1 ) { struct S { uint a ; } enum E { X , Y } event V ( uint indexed a ) ;
        mapping ( address k => uint [ ] ) public m ; function ( ) payable { throw ; } modifier o { _ ; }
        function f ( S memory s ) constant o returns ( uint ) { var ( a , b ) = g { value : 1 ether } ( ) ;
        try x . y ( ) { } catch { } a . b [ 1 : ] = c ? - 1 : new T ( ) ;
        assembly ( 'safe' ) { let v := add ( gas , 1 ) switch v case 0 { l : } } } }";
    let words: Vec<_> = text.split_whitespace().collect();
    for at in 0..words.len() {
        let (before, after) = (words[..at].join(" "), words[at + 1..].join(" "));
        parse(&before);
        parse(&after);
        for damage in
            ["", "{", "}", "(", ")", ",", ";", ".", "\"", "é", "/*", "var", "assembly", "contract", "1"]
        {
            parse(&format!("{before} {damage} {after}"));
        }
    }
}
