//! Turns inline assembly into ordinary statements.
//!
//! Straight-line arithmetic is kept. Whatever else assembly writes to a variable is unknown.

use solar_parse::ast::{self as solar, yul};

use super::{Converter, span};
use crate::ast::{Argument, BinaryOp, Expr, ExprKind, Name, Span, Stmt, StmtKind, Type, UnaryOp, Variable};

impl Converter<'_> {
    pub(super) fn assembly(&mut self, block: &yul::Block) -> Vec<Stmt> {
        let mut stmts = Vec::new();
        for stmt in block.stmts.iter() {
            let at = span(stmt.span);
            let kind = match &stmt.kind {
                yul::StmtKind::Block(inner) => StmtKind::Block(self.assembly(inner)),
                yul::StmtKind::VarDecl(names, value) => StmtKind::Declare(
                    names.iter().map(|&name| Some(self.yul_variable(name))).collect(),
                    value.as_ref().map(|value| self.yul_expr(value)),
                ),
                yul::StmtKind::AssignSingle(place, value) if place.segments().len() == 1 => {
                    assign(at, *place.first(), self.name(*place.first()), self.yul_expr(value))
                }
                yul::StmtKind::Expr(yul::Expr { kind: yul::ExprKind::Call(call), .. })
                    if self.source(call.name.span) == "revert" =>
                {
                    StmtKind::Revert(Default::default())
                }
                yul::StmtKind::Expr(write @ yul::Expr { kind: yul::ExprKind::Call(call), .. })
                    if self.source(call.name.span) == "sstore" =>
                {
                    StmtKind::Expr(self.yul_expr(write))
                }
                _ => {
                    stmts.extend(self.forget_assigned(stmt));
                    continue;
                }
            };
            stmts.push(Stmt { span: at, kind });
        }
        stmts
    }

    /// Assigns an unknown value to each outer variable that the statement may write.
    fn forget_assigned(&self, stmt: &yul::Stmt) -> Vec<Stmt> {
        let mut assigned = Vec::new();
        self.collect_assigned(stmt, &mut Vec::new(), &mut assigned);
        let mut seen = rustc_hash::FxHashSet::default();
        assigned.retain(|&place| seen.insert(self.name(place)));
        let at = span(stmt.span);
        let forget = |place| assign(at, place, self.name(place), Expr { span: at, kind: ExprKind::Opaque });
        assigned.into_iter().map(|place| Stmt { span: at, kind: forget(place) }).collect()
    }

    fn collect_assigned(&self, stmt: &yul::Stmt, locals: &mut Vec<Name>, assigned: &mut Vec<solar::Ident>) {
        let mut write = |places: &[solar::AstPath]| {
            let variables = places.iter().map(|place| *place.first());
            assigned.extend(variables.filter(|&variable| !locals.contains(&self.name(variable))));
        };
        let blocks: Vec<&yul::Block> = match &stmt.kind {
            yul::StmtKind::AssignSingle(place, _) => return write(std::slice::from_ref(place)),
            yul::StmtKind::AssignMulti(places, _) => return write(places),
            yul::StmtKind::VarDecl(names, _) => {
                return locals.extend(names.iter().map(|&name| self.name(name)));
            }
            yul::StmtKind::Block(block) | yul::StmtKind::If(_, block) => vec![block],
            yul::StmtKind::For(looped) => vec![&looped.init, &looped.step, &looped.body],
            yul::StmtKind::Switch(switch) => switch.cases.iter().map(|case| &case.body).collect(),
            // A Yul function cannot see the variables around it.
            _ => return,
        };
        // Yul forbids shadowing, so one scope serves all the blocks of a statement.
        let outer_count = locals.len();
        for inner in blocks.iter().flat_map(|block| block.stmts.iter()) {
            self.collect_assigned(inner, locals, assigned);
        }
        locals.truncate(outer_count);
    }

    fn yul_variable(&self, name: solar::Ident) -> Variable {
        Variable {
            span: span(name.span),
            name: Some(self.name(name)),
            ty: Type::Int { signed: false, bits: 256 },
            is_public: false,
            is_constant: false,
            is_immutable: false,
            is_storage: false,
            has_location: false,
            initializer: None,
        }
    }

    fn yul_expr(&self, expr: &yul::Expr) -> Expr {
        let kind = match &expr.kind {
            yul::ExprKind::Lit(literal) => self.literal(literal, false),
            yul::ExprKind::Path(path) => {
                path.get_ident().map_or(ExprKind::Opaque, |&name| ExprKind::Name(self.name(name)))
            }
            yul::ExprKind::Call(call) => self.yul_call(self.source(call.name.span), call.arguments),
        };
        Expr { span: span(expr.span), kind }
    }

    fn yul_call(&self, opcode: &str, arguments: &[yul::Expr]) -> ExprKind {
        let unary = |op, operand| ExprKind::Unary(op, Box::new(self.yul_expr(operand)));
        let binary = |left, op, right| {
            ExprKind::Chain(Box::new(self.yul_expr(left)), thin_vec::thin_vec![(op, self.yul_expr(right))])
        };
        match (opcode, arguments) {
            ("iszero", [operand]) => unary(UnaryOp::Not, operand),
            ("not", [operand]) => unary(UnaryOp::BitNot, operand),
            ("sload" | "sstore", [slot, ..]) => ExprKind::Call {
                callee: Box::new(Expr { span: span(slot.span), kind: ExprKind::Name(opcode.into()) }),
                arguments: arguments
                    .iter()
                    .map(|it| Argument { name: None, value: self.yul_expr(it) })
                    .collect(),
            },
            // Shifts take the number of bits first.
            ("shl", [bits, value]) => binary(value, BinaryOp::Shl, bits),
            ("shr" | "sar", [bits, value]) => binary(value, BinaryOp::Shr, bits),
            (_, [left, right]) => binary_op(opcode).map_or(ExprKind::Opaque, |op| binary(left, op, right)),
            _ => ExprKind::Opaque,
        }
    }
}

fn assign(at: Span, place: solar::Ident, name: Name, value: Expr) -> StmtKind {
    let place = Expr { span: span(place.span), kind: ExprKind::Name(name) };
    StmtKind::Expr(Expr { span: at, kind: ExprKind::Assign(Box::new(place), None, Box::new(value)) })
}

fn binary_op(opcode: &str) -> Option<BinaryOp> {
    Some(match opcode {
        "add" => BinaryOp::Add,
        "sub" => BinaryOp::Sub,
        "mul" => BinaryOp::Mul,
        "div" | "sdiv" => BinaryOp::Div,
        "mod" | "smod" => BinaryOp::Rem,
        "exp" => BinaryOp::Pow,
        "and" => BinaryOp::BitAnd,
        "or" => BinaryOp::BitOr,
        "xor" => BinaryOp::BitXor,
        "lt" | "slt" => BinaryOp::Lt,
        "gt" | "sgt" => BinaryOp::Gt,
        "eq" => BinaryOp::Eq,
        _ => return None,
    })
}
