//! Names that end in 0 or 1 belong to the two tokens of a pair.
//!
//! Code that reorders a pair crosses from each side to the other. A slip crosses one way only.

use rustc_hash::{FxHashMap, FxHashSet};
use sctype_findings::Rule;
use sctype_ir::*;
use sctype_syntax::ast::{BinaryOp, Name, Span};

use super::{
    Slip,
    pair::digit,
    spelling::{Naming, Spelling, is_cast},
    words,
};

/// Multiplying by one of these leaves an amount with its token.
const NEUTRAL: &[&str] = &["liquidity", "supply", "shares", "elapsed"];

/// The name that ties a value to one side.
#[derive(Clone, Copy)]
struct Tag {
    name: Name,
    side: u8,
}

struct Reader<'a, 'p, 's> {
    spelling: &'a Spelling<'p, 's>,
    tags: Vec<Option<Tag>>,
    is_constant: Vec<bool>,
    /// The products of two quantities of one side.
    squares: FxHashMap<ValueId, Tag>,
    /// The products that may be in any token.
    converted: FxHashSet<ValueId>,
    /// The tests of which token is which.
    token_tests: FxHashSet<ValueId>,
    /// How many branches lie around the current instruction, and how many of those make such a test.
    depth: (u32, u32),
    /// Each with the side that it crosses from.
    crossings: Vec<(u8, Slip)>,
    /// Those that no reordering explains.
    certain: Vec<Slip>,
}

pub(super) fn slips(spelling: &Spelling) -> Vec<Slip> {
    let count = spelling.body.types.len();
    let tags: Vec<_> = (0..count as u32).map(|value| spelling.name(ValueId(value)).and_then(tag)).collect();
    // Where there is a third, the digits only count.
    if tags.iter().all(Option::is_none) || spelling.names().any(|name| digit(name) == Some(2)) {
        return Vec::new();
    }
    let (squares, converted, token_tests, depth, crossings, certain) = Default::default();
    let mut reader = Reader {
        spelling,
        tags,
        is_constant: vec![false; count],
        squares,
        converted,
        token_tests,
        depth,
        crossings,
        certain,
    };
    reader.block(&spelling.body.block);
    let is_one_way = reader.crossings.windows(2).all(|pair| pair[0].0 == pair[1].0);
    reader
        .crossings
        .into_iter()
        .filter(|_| is_one_way)
        .map(|crossing| crossing.1)
        .chain(reader.certain)
        .collect()
}

fn tag(name: Name) -> Option<Tag> {
    digit(name).filter(|&side| side < 2).map(|side| Tag { name, side })
}

impl Reader<'_, '_, '_> {
    fn tag(&self, value: ValueId) -> Option<Tag> {
        self.tags[value.0 as usize]
    }

    /// A value that has no side by its own name takes that of what it is computed from.
    fn inherit(&mut self, value: ValueId, tag: Option<Tag>) {
        self.tags[value.0 as usize] = self.tag(value).or(tag);
    }

    /// Whether two operands differ in their digit alone. Such twins are compared and added on purpose.
    fn are_twins(&self, operands: [(Tag, Operand); 2]) -> bool {
        let [a, b] = operands.map(|(tag, operand)| {
            let owner = self.spelling.text(operand.span).strip_suffix(tag.name.as_str());
            let owner = owner.filter(|_| self.spelling.name(operand.value).is_some()).unwrap_or_default();
            let mut words = words(&format!("{owner}_{}", tag.name));
            words.retain(|word| word != "0" && word != "1");
            words
        });
        a == b
    }

    fn is_number(&self, value: ValueId) -> bool {
        self.spelling.program.is_numeric(self.spelling.body.ty(value))
    }

    fn block(&mut self, block: &Block) {
        for instruction in block {
            self.spelling.namings(instruction).into_iter().for_each(|naming| self.name(naming));
            match instruction {
                Instruction::Let(result, op) => {
                    let tag = self.operation(op, *result);
                    self.inherit(result.value, tag);
                    // `amount0 = amount0 * price` keeps its name, but not its token.
                    if matches!(op, Op::Bind(_, source) if self.converted.contains(&source.value)) {
                        self.tags[result.value.0 as usize] = None;
                    }
                }
                Instruction::Call(call) => {
                    let tag = self.call(call);
                    call.results.iter().take(1).for_each(|&result| self.inherit(result, tag));
                }
                Instruction::If(branch) => {
                    let outer = self.depth;
                    self.depth =
                        (outer.0 + 1, outer.1 + u32::from(self.token_tests.contains(&branch.condition)));
                    branch.arms.iter().for_each(|arm| self.block(arm));
                    self.depth = outer;
                    self.join(branch);
                }
                Instruction::Loop(repeat) => self.block(&repeat.body),
                _ => {}
            }
        }
    }

    fn operation(&mut self, op: &Op, result: Operand) -> Option<Tag> {
        self.is_constant[result.value.0 as usize] = match op {
            Op::Load(Location::State(id)) => self.spelling.program[*id].ast.is_constant,
            Op::Binary(_, a, b) => [a, b].iter().all(|operand| self.is_constant[operand.value.0 as usize]),
            _ => matches!(op, Op::Constant(_)),
        };
        match *op {
            Op::Bind(_, Operand { value, .. }) | Op::Negate(value) | Op::Copy(value) => self.tag(value),
            Op::Binary(op, left, right) => self.binary(op, [left, right], result),
            _ => None,
        }
    }

    fn binary(
        &mut self,
        op: BinaryOp,
        operands @ [left, right]: [Operand; 2],
        result: Operand,
    ) -> Option<Tag> {
        use BinaryOp::*;
        let tags = operands.map(|operand| self.tag(operand.value));
        self.find_repeat(&operands);
        match (op, tags) {
            (Mul, _) => self.product(&operands, None, result),
            (Div, _) => self.product(&[left], Some(right), result),
            (Eq | Ne | Lt | Gt, [Some(_), _] | [_, Some(_)]) if !self.is_number(left.value) => {
                self.token_tests.insert(result.value);
                None
            }
            (Add | Sub | Lt | Le | Gt | Ge, [Some(a), Some(b)]) if a.side != b.side => {
                if !self.are_twins([(a, left), (b, right)]) && self.is_number(left.value) {
                    let verb = match op {
                        Add => "added to",
                        Sub => "subtracted from",
                        _ => "compared with",
                    };
                    self.crossings
                        .push((b.side, crossing((b, right.span), verb, (a, Some(left.span)), result.span)));
                }
                None
            }
            // What is left of a whole is often meant for the other side.
            (Sub, [whole, _]) => whole,
            (Add, [a, b]) => a.or(b),
            _ => None,
        }
    }

    /// The side of one factor, if nothing else in the product could be a price.
    fn product(&mut self, factors: &[Operand], divisor: Option<Operand>, result: Operand) -> Option<Tag> {
        self.find_inversion(factors, divisor, result);
        let is_neutral = |operand: &Operand| {
            let is_named = |name: Name| words(&name).iter().any(|word| NEUTRAL.contains(&word.as_str()));
            self.is_constant[operand.value.0 as usize]
                || self.spelling.name(operand.value).is_some_and(is_named)
        };
        let mut others = factors.iter().filter(|factor| !is_neutral(factor));
        let only = others.next().filter(|_| others.next().is_none() && divisor.iter().all(is_neutral));
        let tag = only.and_then(|only| self.tag(only.value));
        let has_side =
            |factor: &Operand| self.tag(factor.value).is_some() || self.converted.contains(&factor.value);
        if tag.is_none() && factors.iter().any(has_side) {
            self.converted.insert(result.value);
        }
        tag
    }

    /// `amount0 * reserve0 / reserve1` is in neither token.
    fn find_inversion(&mut self, factors: &[Operand], divisor: Option<Operand>, result: Operand) {
        let amount = |operand: &Operand| {
            self.tag(operand.value).filter(|tag| {
                !tag.name.to_lowercase().contains("price")
                    && self.spelling.name(operand.value) == Some(tag.name)
            })
        };
        let square = match factors {
            [a, b] => amount(a)
                .zip(amount(b))
                .filter(|(a, b)| a.side == b.side && a.name != b.name)
                .map(|pair| pair.1),
            _ => factors.first().and_then(|only| self.squares.get(&only.value).copied()),
        };
        match (square, divisor.as_ref().map(amount)) {
            (Some(above), None) => _ = self.squares.insert(result.value, above),
            (Some(above), Some(Some(below))) if above.side != below.side => self.certain.push(Slip {
                rule: Rule::UnitMismatch,
                span: result.span,
                operands: [None, Some((result.span, format!("token {} squared per token {}", above.side, below.side)))],
                message: format!("two quantities of token {} are multiplied, and divided by `{}` of token {}, so the price is upside down", above.side, below.name, below.side),
                note: "the result is off by the square of the price of one token in the other".to_owned(),
            }),
            _ => {}
        }
    }

    fn call(&mut self, call: &Call) -> Option<Tag> {
        let name = call.callee.name(self.spelling.program);
        let result = call.results.first().map(|&value| Operand { value, span: call.span });
        match (name.as_str(), &call.arguments[..], result) {
            ("add", &[a, b, ..], Some(result)) => self.binary(BinaryOp::Add, [a, b], result),
            ("sub", &[a, b, ..], Some(result)) => self.binary(BinaryOp::Sub, [a, b], result),
            ("mul", &[a, b], Some(result)) => self.product(&[a, b], None, result),
            ("div", &[a, b], Some(result)) => self.product(&[a], Some(b), result),
            ("balanceOf", [token, _], _) => self.tag(token.value),
            (_, &[a, b, divisor, ..], Some(result)) if name.contains("ulDiv") => {
                self.product(&[a, b], Some(divisor), result)
            }
            (_, [only], _) if is_cast(name) => self.tag(only.value),
            _ => {
                self.find_repeat(&call.arguments);
                self.pay(name, call);
                let has_side = |it: &Operand| self.is_number(it.value) && self.tag(it.value).is_some();
                let is_conversion = call.results.len() == 1 && call.arguments.iter().any(has_side);
                self.converted.extend(
                    call.results.first().filter(|&&it| is_conversion && self.tags[it.0 as usize].is_none()),
                );
                None
            }
        }
    }

    /// Two addresses side by side, which should be the two tokens of a pair.
    fn find_repeat(&mut self, operands: &[Operand]) {
        for pair in operands.windows(2) {
            if let Some(tag) = self.spelling.name(pair[0].value).and_then(tag)
                && !self.is_number(pair[0].value)
                && self.spelling.text(pair[0].span) == self.spelling.text(pair[1].span)
            {
                self.repeat(tag, [pair[0].span, pair[1].span], "stands for both tokens of the pair");
            }
        }
    }

    /// A payment of one token takes an amount of that token.
    fn pay(&mut self, name: Name, call: &Call) {
        const VERBS: &[&str] = &["transfer", "pay", "send", "settle", "take", "account"];
        let mut tagged = call.arguments.iter().filter_map(|it| Some((self.tag(it.value)?, *it)));
        let (Some(token), Some(amount), None) = (tagged.next(), tagged.next(), tagged.next()) else { return };
        if token.0.side != amount.0.side
            && self.is_number(amount.1.value)
            && !self.spelling.body.ty(token.1.value).is_integer()
            && (words(&name).iter().any(|word| VERBS.contains(&word.as_str()))
                || self.takes_as_pair(call, [token.1, amount.1]))
        {
            let slip = crossing(
                (amount.0, amount.1.span),
                "passed as an amount of",
                (token.0, Some(token.1.span)),
                call.span,
            );
            if self.depth.0 == 0 {
                self.certain.push(slip)
            } else {
                self.crossings.push((amount.0.side, slip))
            }
        }
    }

    /// Whether two arguments are passed for `token` and for `amount`, or the like.
    fn takes_as_pair(&self, call: &Call, arguments: [Operand; 2]) -> bool {
        const NAMES: [&[&str]; 2] =
            [&["token", "asset", "currency"], &["amount", "value", "input", "share", "shares"]];
        arguments.iter().zip(NAMES).all(|(argument, names)| {
            let parameter = self.spelling.parameters(call).find(|pair| pair.1.value == argument.value);
            parameter.and_then(|pair| pair.0.name).is_some_and(|name| names.contains(&name.trim_matches('_')))
        })
    }

    fn name(&mut self, naming: Naming) {
        if let (Some(from), Some(to)) = (self.tag(naming.value.value), tag(naming.name))
            && from.side != to.side
            && self.depth.1 == 0
        {
            self.crossings.push((
                from.side,
                crossing((from, naming.value.span), naming.kind.verb(), (to, None), naming.span),
            ));
        }
    }

    fn join(&mut self, branch: &If) {
        let tags = |phi: &Phi| phi.arms.map(|arm| self.tag(arm.value));
        let reorders = |phi: &Phi| matches!(tags(phi), [Some(a), Some(b)] if a.side != b.side);
        let has_reordering = branch.phis.iter().any(reorders);
        let joined: Vec<_> = branch.phis.iter().map(|phi| (phi, tags(phi))).collect();
        for (phi, tags) in joined {
            let [Some(a), Some(b)] = tags else { continue };
            self.inherit(phi.result, Some(a).filter(|_| a.side == b.side));
            let [then, otherwise] = phi.arms.map(|arm| arm.span);
            let is_own = phi.arms.iter().all(|arm| self.spelling.name(arm.value) == Some(a.name));
            let is_choice = then != otherwise && self.is_chosen(branch, phi);
            if is_own && is_choice && (has_reordering || self.picks_a_side(branch)) {
                self.repeat(a, [then, otherwise], "is chosen whichever token is meant");
            }
        }
    }

    /// Whether the φ is that of `c ? a : b`, and not of a local that both arms assign.
    fn is_chosen(&self, branch: &If, phi: &Phi) -> bool {
        let binds = |instruction: &Instruction| matches!(instruction, Instruction::Let(result, Op::Bind(..)) if phi.arms.iter().any(|arm| arm.value == result.value));
        !branch.arms.iter().flatten().any(binds)
            && !branch.arms.iter().flatten().any(|instruction| matches!(instruction, Instruction::If(_)))
    }

    /// `zeroForOne`, `isToken0`
    fn picks_a_side(&self, branch: &If) -> bool {
        self.spelling.name(branch.condition).is_some_and(|name| {
            tag(name).is_some() || name.to_lowercase().trim_matches('_').ends_with("zeroforone")
        })
    }

    fn repeat(&mut self, tag: Tag, arms: [Span; 2], complaint: &str) {
        let slip = Slip {
            rule: Rule::UnitMismatch,
            span: Span { start: arms[0].start, end: arms[1].end },
            operands: arms.map(|arm| Some((arm, format!("of token {}", tag.side)))),
            message: format!("`{}` {complaint}", tag.name),
            note: format!("one of the two should be that of token {}", 1 - tag.side),
        };
        self.crossings.push((tag.side, slip));
    }
}

fn crossing((from, at): (Tag, Span), verb: &str, (to, there): (Tag, Option<Span>), span: Span) -> Slip {
    let label = |tag: Tag| format!("of token {}, by the name `{}`", tag.side, tag.name);
    Slip {
        rule: Rule::UnitMismatch,
        span,
        operands: [there.map(|there| (there, label(to))), Some((at, label(from)))],
        message: format!(
            "`{}` belongs to token {}, but is {verb} `{}`, which belongs to token {}",
            from.name, from.side, to.name, to.side
        ),
        note: "the two differ by the price of one token in the other".to_owned(),
    }
}
