use crate::render::body;

fn assembly(code: &str) -> String {
    body(&format!("assembly {{ {code} }}"))
}

#[test]
fn arithmetic_becomes_operators() {
    assert_eq!(
        assembly("let p := mul(x, 0x10) z := sdiv(p, d)"),
        "{let p: u256 = (x Mul 16); z = (p Div d)}"
    );
    assert_eq!(assembly("z := iszero(not(shl(96, sar(n, x))))"), "{z = Not(BitNot(((x Shr n) Shl 96)))}");
}

#[test]
fn anything_else_is_unknown() {
    assert_eq!(assembly("z := add(mload(p), s.offset) mstore(0, z)"), "{z = (Opaque Add Opaque)}");
    assert_eq!(assembly("s.slot := p a, b := g()"), "{s = Opaque; a = Opaque; b = Opaque}");
    assert_eq!(assembly("function g() -> r { r := 1 } revert(0, 0)"), "{revert[]}");
}

#[test]
fn branches_forget_the_outer_variables_that_they_write() {
    assert_eq!(assembly("if c { let t := 1 t := 2 z := t z := 3 revert(0, 0) }"), "{z = Opaque}");
    assert_eq!(assembly("for { let i } 1 { i := 1 } { switch i case 0 { a := 1 } }"), "{a = Opaque}");
}

#[test]
fn old_assembly_keeps_what_it_can() {
    assert_eq!(
        assembly("let basefee := 1 z := add(basefee, 2)"),
        "{let basefee: u256 = 1; z = (basefee Add 2)}"
    );
    assert_eq!(assembly("let t := 0 top: t := 1 b := t 1 2 add =: a"), "{b = Opaque; a = Opaque}");
}
