//! Expressions.

use solar_parse::ast as solar;
use thin_vec::ThinVec;

use super::{Converter, span};
use crate::ast::{Argument, BinaryOp, Expr, ExprKind, Type, UnaryOp};

impl Converter<'_> {
    pub(super) fn expr(&mut self, expr: &solar::Expr) -> Expr {
        let kind = self.nested(expr.span, |this| this.expr_kind(expr.peel_parens()));
        Expr { span: span(expr.span), kind: kind.unwrap_or(ExprKind::Opaque) }
    }

    fn boxed(&mut self, expr: &solar::Expr) -> Box<Expr> {
        Box::new(self.expr(expr))
    }

    fn expr_kind(&mut self, expr: &solar::Expr) -> ExprKind {
        use solar::ExprKind as Kind;
        match &expr.kind {
            Kind::Lit(literal, unit) => self.literal(literal, unit.is_some()),
            Kind::Ident(ident) => ExprKind::Name(self.name(*ident)),
            Kind::Member(base, member) => ExprKind::Member(self.boxed(base), self.name(*member)),
            Kind::Index(base, solar::IndexKind::Index(Some(index))) => {
                ExprKind::Index(self.boxed(base), self.boxed(index))
            }
            Kind::Index(element, solar::IndexKind::Index(None)) => {
                ExprKind::Type(Type::Array(Box::new(as_type(self.expr(element)))).into())
            }
            Kind::Call(callee, arguments) => self.call(expr.span, callee, arguments),
            Kind::CallOptions(callee, _) => self.expr(callee).kind,
            Kind::Payable(arguments) => {
                let keyword = span(expr.span.until(arguments.span));
                let callee = Box::new(Expr { span: keyword, kind: ExprKind::Type(Type::Address.into()) });
                ExprKind::Call { callee, arguments: self.arguments(arguments) }
            }
            Kind::Unary(op, operand) => ExprKind::Unary(unary_op(op.kind), self.boxed(operand)),
            Kind::Delete(operand) => ExprKind::Unary(UnaryOp::Delete, self.boxed(operand)),
            Kind::Binary(..) => self.chain(expr),
            Kind::Assign(place, op, value) => {
                ExprKind::Assign(self.boxed(place), op.map(|op| binary_op(op.kind)), self.boxed(value))
            }
            Kind::Ternary(condition, then, otherwise) => {
                ExprKind::Ternary(Box::new([condition, then, otherwise].map(|part| self.expr(part))))
            }
            Kind::Tuple(places) if !places.is_empty() => ExprKind::Tuple(
                places.iter().map(|place| place.as_ref().unspan().map(|place| self.expr(place))).collect(),
            ),
            Kind::Array(elements) => ExprKind::Array(elements.iter().map(|it| self.expr(it)).collect()),
            Kind::Type(ty) => ExprKind::Type(self.ty(ty).into()),
            Kind::TypeCall(ty) => ExprKind::TypeInfo(self.ty(ty).into()),
            Kind::New(ty) => ExprKind::New(self.ty(ty).into()),
            Kind::Index(_, solar::IndexKind::Range(..)) | Kind::Tuple(_) | Kind::Err(_) => ExprKind::Opaque,
        }
    }

    /// Walks down the left operands in a loop, because a long sum is as deep as it is long.
    fn chain(&mut self, mut expr: &solar::Expr) -> ExprKind {
        let mut rest = Vec::new();
        while let solar::ExprKind::Binary(left, op, right) = &expr.kind {
            rest.push((binary_op(op.kind), self.expr(right)));
            expr = left;
        }
        ExprKind::Chain(self.boxed(expr), exactly(rest.into_iter().rev()))
    }

    fn call(&mut self, at: solar::Span, mut callee: &solar::Expr, arguments: &solar::CallArgs) -> ExprKind {
        let mut value = None;
        while let Some((inner, sent)) = self.call_options(callee) {
            callee = inner;
            value = value.or(sent);
        }
        let kind = ExprKind::Call { callee: self.boxed(callee), arguments: self.arguments(arguments) };
        match value {
            Some(value) => ExprKind::Paying(Box::new(Expr { span: span(at), kind }), self.boxed(value)),
            None => kind,
        }
    }

    /// Splits `f{value: v}`, or the old `f.value(v)` and `f.gas(g)`, into `f` and the value sent.
    fn call_options<'e, 'ast>(
        &self,
        callee: &'e solar::Expr<'ast>,
    ) -> Option<(&'e solar::Expr<'ast>, Option<&'e solar::Expr<'ast>>)> {
        match &callee.peel_parens().kind {
            solar::ExprKind::CallOptions(inner, options) => {
                let value = options.iter().find(|option| self.source(option.name.span) == "value");
                Some((inner, value.map(|option| &*option.value)))
            }
            solar::ExprKind::Call(setter, arguments) if arguments.len() == 1 => {
                let solar::ExprKind::Member(inner, option) = &setter.kind else { return None };
                match self.source(option.span) {
                    "value" => Some((inner, arguments.exprs().next())),
                    "gas" => Some((inner, None)),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    pub(super) fn arguments(&mut self, arguments: &solar::CallArgs) -> ThinVec<Argument> {
        match &arguments.kind {
            solar::CallArgsKind::Unnamed(values) => {
                exactly(values.iter().map(|value| Argument { name: None, value: self.expr(value) }))
            }
            solar::CallArgsKind::Named(named) => named
                .iter()
                .map(|it| Argument { name: Some(self.name(it.name)), value: self.expr(it.value) })
                .collect(),
        }
    }
}

/// `collect` would leave room for four.
fn exactly<T>(items: impl ExactSizeIterator<Item = T>) -> ThinVec<T> {
    let mut all = ThinVec::with_capacity(items.len());
    all.extend(items);
    all
}

/// The grammar reads the `Order` of `abi.decode(data, (Order[]))` as an expression.
fn as_type(expr: Expr) -> Type {
    match expr.kind {
        ExprKind::Type(ty) => *ty,
        ExprKind::Name(name) => Type::Named(vec![name]),
        ExprKind::Index(element, _) => Type::Array(Box::new(as_type(*element))),
        ExprKind::Member(scope, name) => match as_type(*scope) {
            Type::Named(path) => Type::Named([path, vec![name]].concat()),
            _ => Type::Other,
        },
        _ => Type::Other,
    }
}

fn unary_op(op: solar::UnOpKind) -> UnaryOp {
    use solar::UnOpKind::*;
    match op {
        Neg => UnaryOp::Negate,
        Not => UnaryOp::Not,
        BitNot => UnaryOp::BitNot,
        PreInc => UnaryOp::PreIncrement,
        PreDec => UnaryOp::PreDecrement,
        PostInc => UnaryOp::PostIncrement,
        PostDec => UnaryOp::PostDecrement,
    }
}

fn binary_op(op: solar::BinOpKind) -> BinaryOp {
    use solar::BinOpKind::*;
    match op {
        Add => BinaryOp::Add,
        Sub => BinaryOp::Sub,
        Mul => BinaryOp::Mul,
        Div => BinaryOp::Div,
        Rem => BinaryOp::Rem,
        Pow => BinaryOp::Pow,
        Shl => BinaryOp::Shl,
        Shr | Sar => BinaryOp::Shr,
        BitAnd => BinaryOp::BitAnd,
        BitOr => BinaryOp::BitOr,
        BitXor => BinaryOp::BitXor,
        Lt => BinaryOp::Lt,
        Le => BinaryOp::Le,
        Gt => BinaryOp::Gt,
        Ge => BinaryOp::Ge,
        Eq => BinaryOp::Eq,
        Ne => BinaryOp::Ne,
        And => BinaryOp::And,
        Or => BinaryOp::Or,
    }
}
