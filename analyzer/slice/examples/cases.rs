//! Prints what the evaluator says of each public pure function in some files, on random arguments.
//! `scripts/check-evm` compares the lines with an EVM.
//!
//! Each line has, between tabs: the file, the contract, the signature, the arguments, the result.

use std::{
    env, fs,
    io::{self, Write},
};

use sctype_ir::{Program, Type};
use sctype_slice::Word;
use sctype_syntax::{
    Sources,
    ast::{Mutability, Visibility},
};

const CASES_FOR_EACH: usize = 200;

fn main() -> io::Result<()> {
    let (mut out, mut random) = (io::stdout().lock(), fastrand::Rng::with_seed(1));
    for path in env::args().skip(1) {
        let sources = Sources::from_texts(&[(&path, &fs::read_to_string(&path)?)]);
        let program = Program::build(&sources);
        for id in program.function_ids() {
            let function = &program[id];
            let is_callable = function.ast.mutability == Mutability::Pure
                && function.ast.visibility >= Visibility::Public
                && function.body.is_some()
                && function.results.first().is_some_and(Type::is_integer);
            let types: Option<Vec<_>> = function.parameters.iter().map(integer).collect();
            let (true, Some(types), Some(contract)) = (is_callable, types, function.home.contract) else {
                continue;
            };
            let names: Vec<_> = types.iter().map(|ty| ty.0.as_str()).collect();
            let head =
                format!("{path}\t{}\t{}({})", program[contract].ast.name, function.ast.name, names.join(","));
            for _ in 0..CASES_FOR_EACH {
                let arguments: Vec<_> = types.iter().map(|ty| argument(&mut random, ty.1)).collect();
                let result = sctype_slice::call(&program, id, &arguments);
                let result = result.map_or_else(|stop| format!("{stop:?}"), |word| word.to_string());
                let arguments: Vec<_> = arguments.iter().map(Word::to_string).collect();
                writeln!(out, "{head}\t{}\t{result}", arguments.join(","))?;
            }
        }
    }
    Ok(())
}

/// An integer type's name, and the bits of its greatest value.
fn integer(ty: &Type) -> Option<(String, usize)> {
    let &Type::Int { signed, bits } = ty else { return None };
    Some((format!("{}int{bits}", if signed { "" } else { "u" }), usize::from(bits) - usize::from(signed)))
}

/// Small counts, round amounts, ordinary amounts and the edges of the type.
fn argument(random: &mut fastrand::Rng, bits: usize) -> Word {
    let greatest = Word::MAX >> (256 - bits);
    let value = match random.u8(..8) {
        0 | 1 => Word::from(random.u8(..25)),
        2 | 3 => Word::from(random.u128(1..1000) * 10u128.pow(random.u32(..22))),
        4 | 5 => Word::from(random.u128(..) >> random.u32(30..128)),
        6 => greatest >> random.usize(..bits),
        _ => greatest - Word::from(random.u8(..2)),
    };
    value & greatest
}
