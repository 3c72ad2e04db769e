//! What the notation means, and where it reports a mistake.

use num_rational::BigRational;
use sctype_declare::{Builtin, Formula, Quantity, Scale, Type, parse_signature, parse_type};
use sctype_syntax::ast::BinaryOp::{self, *};
use sctype_units::{Exponent, Meaning};

fn name(text: &str) -> Formula {
    Formula::Name(text.into())
}

fn number(value: i64) -> Formula {
    Formula::Number(BigRational::from_integer(value.into()))
}

fn binary(left: Formula, operator: BinaryOp, right: Formula) -> Formula {
    Formula::Binary(Box::new(left), operator, Box::new(right))
}

fn quantity(text: &str) -> Quantity {
    let Ok(Type::Quantity(quantity)) = parse_type(text) else { panic!("`{text}` is no quantity") };
    quantity
}

#[test]
fn scales() {
    let power = |base, exponent| binary(number(base), Pow, exponent);
    let decimals = Formula::Builtin(Builtin::Decimals, vec![name("a")]);
    for (text, scale) in [
        ("{a}", Scale::Raw(number(1))),
        ("1e18*{a}", Scale::Raw(number(1_000_000_000_000_000_000))),
        ("10**decimals(a) * {a}", Scale::Raw(power(10, decimals.clone()))),
        ("Q96{a}", Scale::Raw(power(2, number(96)))),
        ("D18{a}", Scale::Whole(power(10, number(18)))),
        ("BPS{1}", Scale::Whole(power(10, number(4)))),
        ("PPM{%}", Scale::Whole(power(10, number(6)))),
        ("D{36 - decimals(a)}{a}", Scale::Whole(power(10, binary(number(36), Sub, decimals)))),
        ("D?{a}", Scale::Unknown),
        ("{?}", Scale::Unknown),
    ] {
        assert_eq!(quantity(text).scale, scale, "{text}");
    }
}

#[test]
fn units_are_normalised_products() {
    let (one, half) = (Exponent::ONE, Exponent::HALF);
    assert_eq!(quantity("{a/b*c}").unit, Some(vec![(name("a"), one), (name("b"), -one), (name("c"), one)]));
    assert_eq!(quantity("{a/sqrt(a*b)}").unit, Some(vec![(name("a"), half), (name("b"), -half)]));
    assert_eq!(quantity("{1/a**2}").unit, Some(vec![(name("a"), Exponent::whole(-2))]));
    assert_eq!(quantity("{a/a}").unit, Some(Vec::new()));
    assert_eq!(quantity("D18{?}").unit, None);
}

#[test]
fn a_token_is_any_address_expression() {
    let getter = Formula::Member(Box::new(name("this")), "coins".into(), vec![name("i")]);
    let element = Formula::Index(Box::new(name("path")), Box::new(name("index")));
    let expected = vec![(getter, Exponent::ONE), (element, -Exponent::ONE)];
    assert_eq!(quantity("{coins(i)/path[index]}").unit, Some(expected));
}

#[test]
fn every_meaning_has_a_word() {
    for meaning in Meaning::ALL {
        assert_eq!(quantity(&format!("{{?}} {}", meaning.keyword())).meaning, Some(meaning));
    }
}

#[test]
fn formulas_have_the_precedence_of_solidity() {
    let expected = binary(binary(name("x"), Mul, name("y")), Div, binary(number(2), Pow, name("n")));
    assert_eq!(parse_type("x * y / 2**n"), Ok(Type::Formula(expected)));
    assert_eq!(parse_type("a - b - c < d"), parse_type("((a - b) - c) < d"));
    assert_eq!(parse_type("a ** b ** c"), parse_type("a ** (b ** c)"));
}

#[test]
fn signatures() {
    let signature = parse_signature("toUint*(_, x: {a}, ..) -> (_, digits: x, D{digits}{a})").unwrap();
    assert_eq!((signature.name.as_str(), signature.open_ended), ("toUint*", true));
    assert_eq!(Vec::from_iter(signature.parameters.iter().map(|own| own.name)), [None, Some("x".into())]);
    assert_eq!(
        Vec::from_iter(signature.results.iter().map(|own| own.name)),
        [None, Some("digits".into()), None]
    );
    assert_eq!(signature.results[0].ty, Type::Unknown);

    let results = parse_signature("mean(x, y) -> (x + y) / 2").unwrap().results;
    assert_eq!(results[0].ty, parse_type("(x + y) / 2").unwrap());
    assert!(parse_signature("ping()").unwrap().results.is_empty());
}

#[test]
fn structs_list_their_fields_and_overloads_their_solidity_types() {
    let text = "f(Exp a, order: struct(token, part: struct(size: {order.token}))) -> (bytes32 b: D18{?}, struct(c: [wad]))";
    let signature = parse_signature(text).unwrap();
    let parts =
        Vec::from_iter(signature.parameters.iter().chain(&signature.results).flat_map(|it| it.parts()));
    let names = parts.iter().map(|part| part.name.map_or("", |name| name.as_str()));
    assert_eq!(Vec::from_iter(names), ["a", "order", "token", "part", "size", "b", "", "c"]);
    assert_eq!(
        Vec::from_iter(parts.iter().filter_map(|part| Some(part.solidity?.as_str()))),
        ["Exp", "bytes32"]
    );
    assert_eq!(parts[4].ty, parse_type("{order.token}").unwrap());
}

#[test]
fn errors_point_at_their_column() {
    for (text, error) in [
        ("f(x: {a)", "column 8: expected `}`, found `)`"),
        ("f(x y)", "column 5: expected `,` or `)`, found `y`"),
        ("f(.., x)", "column 5: expected `)` after `..`, found `,`"),
        ("f() ->", "column 7: expected a name or a number"),
        ("f() -> é", "column 8: expected a name or a number, found `é`"),
        ("f() -> E18{a}", "column 8: `E18` is not a scale such as `D18`, `Q96`, `BPS` or `PPM`"),
        ("f() -> {a + b}", "column 9: a unit is made of names, `1`, `*`, `/`, whole powers and `sqrt`"),
        ("f() -> {a} dept", "column 12: `dept` is not a financial type; the nearest name is `debt`"),
        ("f() -> sqrt(a, b)", "column 8: `sqrt` takes one argument"),
        ("f() -> 1e999", "column 8: `1e999` is not a number such as `997` or `1e18`"),
        ("f() x", "column 5: expected the end, found `x`"),
    ] {
        assert_eq!(parse_signature(text).unwrap_err().to_string(), error);
    }
    assert!(parse_type(&"(".repeat(100_000)).is_err());
}

#[test]
fn no_prefix_of_a_signature_panics() {
    let text = "f(a: D{18 - decimals(b.c[0])}{sqrt(x/y)} fee, ..) -> (n: 1e18*{1}, -a <= 2)";
    assert!(parse_signature(text).is_ok());
    (0..text.len()).for_each(|end| drop(parse_signature(&text[..end])));
}
