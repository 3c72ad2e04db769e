//! A function such as `sharesToAssets` says by its name which way it converts.

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};
use sctype_findings::Rule;
use sctype_ir::*;
use sctype_syntax::ast::{BinaryOp, Name};

use super::{Slip, spelling::Spelling, words};

/// A name with one of these words may be in another unit than the one that it mentions.
const CONVERTED: &[&str] = &["value", "worth", "price", "rate", "ratio", "per", "equivalent", "cost", "for"];

const MAX_DEPTH: u8 = 3;

/// The word for what a function takes, and the word for what it gives.
type Direction = [String; 2];

/// The names that each value is given, and those of what it is added to or taken from.
type Uses = FxHashMap<ValueId, Vec<Name>>;

pub struct Converters(FxHashMap<Name, Direction>);

impl Converters {
    /// Other words than shares and assets count as units only if the project also converts back.
    pub fn new(program: &Program) -> Self {
        let names: FxHashSet<_> = program.functions.iter().map(|function| function.ast.name).collect();
        let mut directions: FxHashMap<_, _> =
            names.into_iter().filter_map(|name| Some((name, direction(name)?))).collect();
        let all: FxHashSet<_> = directions.values().cloned().collect();
        directions.retain(|_, [from, to]| all.contains(&[to.clone(), from.clone()]));
        Self(directions)
    }

    pub(super) fn slips(&self, spelling: &Spelling) -> Vec<Slip> {
        let (mut slips, uses) = (Vec::new(), OnceCell::new());
        spelling.body.walk(&mut |instruction| {
            if let Instruction::Call(call) = instruction {
                slips.extend(self.reversed(spelling, call, &uses));
            }
        });
        slips
    }

    /// A call whose argument or result is named for the other direction, and neither for this one.
    fn reversed(&self, spelling: &Spelling, call: &Call, uses: &OnceCell<Uses>) -> Option<Slip> {
        let name = call.callee.name(spelling.program);
        let ([from, to], &[result]) = (self.0.get(&name)?, &call.results[..]) else { return None };
        // One vault's shares are the assets of the next.
        if matches!(call.callee, Callee::Method { .. }) && [from, to].contains(&&"share".to_owned()) {
            return None;
        }
        let unit = |name: Name| unit_of(name, [from, to]).map(|unit| (unit, name));
        let numbers = || spelling.parameters(call).filter(|it| spelling.body.ty(it.1.value).is_integer());
        let is_input = |name| unit(name).is_some_and(|it| it.0 == from);
        let input = numbers().find(|it| it.0.name.is_some_and(is_input)).or(numbers().next())?.1;
        let given = spelling.name(input.value).and_then(unit);
        let uses = uses.get_or_init(|| uses_of_values(spelling)).get(&result);
        let taken = uses.into_iter().flatten().copied().find_map(unit);
        if given.is_some_and(|it| it.0 == from) || taken.is_some_and(|it| it.0 == to) {
            return None;
        }
        if converts_one_for_one(spelling.program, call, MAX_DEPTH) {
            return None;
        }
        let complaint = match (given, taken) {
            (Some((_, given)), _) => format!("`{given}` already counts `{to}`"),
            (None, Some((_, taken))) => format!("its result goes to `{taken}`, which counts `{from}`"),
            (None, None) => return None,
        };
        Some(Slip {
            rule: Rule::UnitMismatch,
            span: call.span,
            operands: [None, given.map(|_| (input.span, format!("`{to}`, by its name")))],
            message: format!("`{name}` converts from `{from}` to `{to}`, but {complaint}"),
            note: "if the opposite conversion was meant, the result is wrong by the square of the rate; \
                   if none was, by the rate"
                .to_owned(),
        })
    }
}

/// Whether a converter only hands its argument back, so that its direction does not matter.
fn converts_one_for_one(program: &Program, call: &Call, depth: u8) -> bool {
    let (Callee::Static(id) | Callee::Virtual(id), 1..) = (&call.callee, depth) else { return false };
    program[*id].body.iter().flat_map(|body| &body.block).all(|instruction| match instruction {
        Instruction::Call(inner) => converts_one_for_one(program, inner, depth - 1),
        Instruction::Let(_, op) => matches!(op, Op::Bind(..) | Op::Constant(_)),
        _ => matches!(instruction, Instruction::Return(_)),
    }) && program[*id].body.is_some()
}

fn uses_of_values(spelling: &Spelling) -> Uses {
    let mut uses = Uses::default();
    spelling.body.walk(&mut |instruction| {
        if let Instruction::Let(_, Op::Binary(BinaryOp::Add | BinaryOp::Sub, a, b)) = instruction {
            for (own, partner) in [(a, b), (b, a)] {
                uses.entry(own.value).or_default().extend(spelling.name(partner.value));
            }
        }
        for naming in spelling.namings(instruction) {
            uses.entry(naming.value.value).or_default().push(naming.name);
        }
    });
    uses
}

fn direction(name: Name) -> Option<Direction> {
    let may_convert = ["To", "to", "preview"].iter().any(|word| name.contains(word));
    let mut words = may_convert.then(|| singular(name))?;
    words.pop_if(|last| last == "up" || last == "down");
    let [from, to] = match Vec::from_iter(words.iter().map(String::as_str))[..] {
        [.., "convert", "to", "share"] | ["to", "share"] | ["preview", "deposit" | "withdraw"] => {
            ["asset", "share"]
        }
        [.., "convert", "to", "asset"] | ["to", "asset"] | ["preview", "mint" | "redeem"] => {
            ["share", "asset"]
        }
        [from, "to", to] | ["convert" | "get", from, "to", to] => [from, to],
        _ => return None,
    };
    Some([from, to].map(str::to_owned))
}

/// The one of two units that a name mentions, or that a converter gives.
fn unit_of(name: Name, units: [&String; 2]) -> Option<&String> {
    let words = match direction(name) {
        Some([_, to]) => vec![to],
        None => singular(name),
    };
    let mut mentioned = units.into_iter().filter(|unit| words.contains(unit));
    let is_plain = !words.iter().any(|word| CONVERTED.contains(&word.as_str()));
    mentioned.next().filter(|_| is_plain && mentioned.next().is_none())
}

fn singular(name: Name) -> Vec<String> {
    words(&name).iter().map(|word| word.strip_suffix('s').unwrap_or(word).to_owned()).collect()
}
