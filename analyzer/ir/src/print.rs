//! The SSA form as text.

use std::fmt::{self, Display, Write};

use sctype_syntax::{FileId, ast::BinaryOp};

use crate::*;

/// Every function body in a file.
pub fn print(program: &Program, file: FileId) -> String {
    let mut printer = Printer { program, out: String::new(), depth: 0 };
    for (id, function) in program.function_ids().zip(&program.functions) {
        let Some(body) = function.body.as_ref().filter(|_| function.home.file == file) else { continue };
        let parameters = function.ast.parameters.iter().zip(0..);
        let parameters =
            parameters.map(|(p, index)| format!("{} {}", ValueId(index), p.name.unwrap_or_default()));
        printer.line(format_args!("function {}({})", qualified(program, id), list(parameters)));
        printer.block(&body.block);
        printer.out.push('\n');
    }
    printer.out
}

struct Printer<'p, 's> {
    program: &'p Program<'s>,
    out: String,
    depth: usize,
}

impl Printer<'_, '_> {
    fn line(&mut self, text: fmt::Arguments) {
        writeln!(self.out, "{:indent$}{text}", "", indent = 2 * self.depth).expect("a string takes any text");
    }

    fn block(&mut self, block: &Block) {
        self.depth += 1;
        block.iter().for_each(|instruction| self.instruction(instruction));
        self.depth -= 1;
    }

    fn instruction(&mut self, instruction: &Instruction) {
        match instruction {
            Instruction::Let(result, op) => self.line(format_args!("{result} = {}", self.op(op))),
            Instruction::Call(call) => {
                let results =
                    if call.results.is_empty() { String::new() } else { list(&call.results) + " = " };
                let value = call.value.map_or_else(String::new, |value| format!("{{value: {value}}}"));
                let callee = self.callee(&call.callee);
                self.line(format_args!("{results}call {callee}{value}({})", list(&call.arguments)));
            }
            Instruction::Store { target, value, .. } => {
                self.line(format_args!("store {} = {value}", self.location(**target)));
            }
            Instruction::Assume(condition) => self.line(format_args!("assume {condition}")),
            Instruction::If(branch) => {
                self.line(format_args!("if {}", branch.condition));
                self.block(&branch.arms[0]);
                if !branch.arms[1].is_empty() {
                    self.line(format_args!("else"));
                    self.block(&branch.arms[1]);
                }
                for Phi { result, arms } in &branch.phis {
                    self.line(format_args!("{result} = φ({})", list(arms)));
                }
            }
            Instruction::Loop(repeat) => {
                let heads =
                    repeat.variables.iter().map(|v| format!("{} = φ({}, continue)", v.current, v.initial));
                self.line(format_args!("loop {}", list(heads)));
                self.block(&repeat.body);
                repeat
                    .variables
                    .iter()
                    .for_each(|v| self.line(format_args!("{} = φ(break) as {}", v.after, v.name)));
            }
            Instruction::Continue(values) => self.line(format_args!("continue ({})", list(values))),
            Instruction::Break(values) => self.line(format_args!("break ({})", list(values))),
            Instruction::Return(values) => self.line(format_args!("return ({})", list(values))),
            Instruction::Revert => self.line(format_args!("revert")),
        }
    }

    fn op(&self, op: &Op) -> String {
        match op {
            Op::Constant(Constant { value, seconds: 0 }) => value.to_string(),
            Op::Constant(Constant { value, .. }) => format!("{value} seconds"),
            Op::Bool(value) => value.to_string(),
            Op::Text(text) => format!("{:?}", text.as_str()),
            Op::Environment(what) => what.spelling().to_owned(),
            Op::Load(location) => format!("load {}", self.location(*location)),
            Op::Length(array) => format!("length {array}"),
            Op::Balance(address) => format!("balance {address}"),
            Op::Binary(op, left, right) => format!("{left} {} {right}", spelling(*op)),
            Op::Negate(value) => format!("-{value}"),
            Op::Not(value) => format!("!{value}"),
            Op::Bind(name, value) => format!("{value} as {name}"),
            Op::Copy(value) => format!("copy {value}"),
            Op::Reinterpret(value) => format!("reinterpret {value}"),
            Op::Allocate => "allocate".to_owned(),
            Op::Hash(parts) => format!("hash({})", list(parts)),
            Op::Unknown => "unknown".to_owned(),
        }
    }

    fn location(&self, location: Location) -> String {
        match location {
            Location::State(id) => self.program[id].name.to_string(),
            Location::Inherited(name) => format!("inherited {name}"),
            Location::Field(owner, name) => format!("{owner}.{name}"),
            Location::Element(owner, key) => format!("{owner}[{key}]"),
        }
    }

    fn callee(&self, callee: &Callee) -> String {
        match callee {
            Callee::Static(id) => qualified(self.program, *id),
            Callee::Virtual(id) => format!("virtual {}", qualified(self.program, *id)),
            Callee::Super(id) => format!("super {}", qualified(self.program, *id)),
            Callee::Library(libraries, name) => format!("absent {}.{name}", list(libraries)),
            Callee::Absent(name) => format!("absent {name}"),
            Callee::Encoded { name, .. } => format!("encoded {name}"),
            Callee::Intrinsic(_) => callee.name(self.program).to_string(),
            Callee::Method { ty, name, .. } => {
                format!("external {}.{name}", self.program.type_name(ty).as_deref().unwrap_or("address"))
            }
        }
    }
}

fn qualified(program: &Program, id: FunctionId) -> String {
    let Function { ast, home, .. } = &program[id];
    home.contract
        .map_or_else(|| ast.name.to_string(), |owner| format!("{}.{}", program[owner].ast.name, ast.name))
}

fn list(items: impl IntoIterator<Item: Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

/// An operator as Solidity writes it.
pub fn spelling(op: BinaryOp) -> &'static str {
    match op {
        BinaryOp::Add => "+",
        BinaryOp::Sub => "-",
        BinaryOp::Mul => "*",
        BinaryOp::Div => "/",
        BinaryOp::Rem => "%",
        BinaryOp::Pow => "**",
        BinaryOp::Shl => "<<",
        BinaryOp::Shr => ">>",
        BinaryOp::BitAnd => "&",
        BinaryOp::BitOr => "|",
        BinaryOp::BitXor => "^",
        BinaryOp::Lt => "<",
        BinaryOp::Le => "<=",
        BinaryOp::Gt => ">",
        BinaryOp::Ge => ">=",
        BinaryOp::Eq => "==",
        BinaryOp::Ne => "!=",
        BinaryOp::And => "&&",
        BinaryOp::Or => "||",
    }
}

impl Environment {
    pub fn spelling(self) -> &'static str {
        match self {
            Self::This => "this",
            Self::Sender => "msg.sender",
            Self::Value => "msg.value",
            Self::Timestamp => "block.timestamp",
            Self::BlockNumber => "block.number",
        }
    }
}

impl Display for ValueId {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "%{}", self.0)
    }
}

impl Display for Operand {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(out)
    }
}
