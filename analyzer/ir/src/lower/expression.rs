//! Operators, literals and assignments.

use sctype_syntax::ast::{BinaryOp, Expr, ExprKind, Operator, Span, UnaryOp};

use super::{Lowering, Typed, imported, name::Resolved};
use crate::*;

impl<'s> Lowering<'_, 's> {
    /// An expression that may be a tuple. `wanted` sizes the results of an undeclared function.
    pub(super) fn values(&mut self, expression: &'s Expr, wanted: usize) -> Vec<Typed> {
        let span = expression.span;
        match &expression.kind {
            ExprKind::Tuple(parts) => (parts.iter())
                .map(|part| match part {
                    Some(part) => self.expression(part),
                    None => self.unknown(span),
                })
                .collect(),
            ExprKind::Call { .. } => self.results_of(expression, None, wanted, span),
            ExprKind::Paying(call, value) => self.results_of(call, Some(value), wanted, span),
            ExprKind::Ternary(parts) => {
                let [condition, then, otherwise] = &**parts;
                let condition = self.expression(condition).value();
                let mut joined = self.branch(condition, |this, taken| {
                    this.values(if taken { then } else { otherwise }, wanted)
                });
                joined.iter_mut().for_each(|value| value.operand.span = span);
                joined
            }
            _ => vec![self.expression(expression)],
        }
    }

    fn results_of(
        &mut self,
        call: &'s Expr,
        value: Option<&'s Expr>,
        wanted: usize,
        span: Span,
    ) -> Vec<Typed> {
        let ExprKind::Call { callee, arguments } = &call.kind else { unreachable!("only a call pays") };
        let mut results = self.call(callee, arguments, value, wanted, span);
        results.resize_with(results.len().max(wanted), || self.unknown(span));
        results
    }

    pub(super) fn expression(&mut self, expression: &'s Expr) -> Typed {
        let span = expression.span;
        match &expression.kind {
            ExprKind::Number { value, is_time } => {
                let constant = Constant { value: value.clone(), seconds: i8::from(*is_time) };
                self.emit(Op::Constant(constant), Type::UINT, span)
            }
            ExprKind::Bool(value) => self.emit(Op::Bool(*value), Type::Bool, span),
            ExprKind::Text(text) => self.emit(Op::Text(*text), Type::Bytes, span),
            ExprKind::Name(_) | ExprKind::Member(..) | ExprKind::Index(..) => {
                let resolved = self.resolve(expression);
                self.read(&resolved, span)
            }
            ExprKind::Call { .. } | ExprKind::Paying(..) | ExprKind::Ternary(..) | ExprKind::Tuple(_) => {
                self.values(expression, 1).into_iter().next().unwrap_or_else(|| self.unknown(span))
            }
            ExprKind::Unary(op, operand) => self.unary(*op, operand, span),
            ExprKind::Chain(first, rest) => {
                let mut left = self.expression(first);
                for (index, (op, right)) in rest.iter().enumerate() {
                    let so_far = Span { start: first.span.start.min(right.span.start), end: right.span.end };
                    let right = self.right_operand(&left, *op, right);
                    left = self.binary(*op, left, right, if index + 1 == rest.len() { span } else { so_far });
                }
                left
            }
            ExprKind::Assign(target, op, value) => self.assignment(target, *op, value, span),
            ExprKind::Array(elements) => {
                let elements: Vec<_> = elements.iter().map(|element| self.expression(element)).collect();
                let ty = elements.first().map_or(Type::Unknown, |element| element.ty.clone());
                let array = self.emit(Op::Allocate, Type::Array(ty.clone().into()), span);
                for (element, index) in elements.iter().zip(0..) {
                    let target = Location::Element(array.value(), self.constant(index, span).operand);
                    self.store(target, ty.clone(), element.operand, element.operand.span);
                }
                array
            }
            ExprKind::Type(_) | ExprKind::TypeInfo(_) | ExprKind::New(_) | ExprKind::Opaque => {
                self.unknown(span)
            }
        }
    }

    /// The right side of `&&` and `||` is evaluated only under what the left side established.
    fn right_operand(&mut self, left: &Typed, op: BinaryOp, right: &'s Expr) -> Typed {
        if !matches!(op, BinaryOp::And | BinaryOp::Or) {
            return self.expression(right);
        }
        let mut value = None;
        self.branch(left.value(), |this, taken| {
            if taken == (op == BinaryOp::And) {
                value = Some(this.expression(right));
            }
            Vec::new()
        });
        value.expect("one arm evaluates it")
    }

    fn binary(&mut self, op: BinaryOp, left: Typed, right: Typed, span: Span) -> Typed {
        use BinaryOp::*;
        let ty = match op {
            Lt | Le | Gt | Ge | Eq | Ne | And | Or => Type::Bool,
            Pow | Shl | Shr => left.ty.clone(),
            // A literal is typed `uint256` here, so any other type says more.
            _ if matches!(left.ty, Type::UINT | Type::Unknown | Type::Bool) && right.ty.is_integer() => {
                right.ty.clone()
            }
            _ if left.ty == Type::Unknown && matches!(right.ty, Type::Missing(_)) => right.ty.clone(),
            _ => left.ty.clone(),
        };
        // Both operands of a user-defined operator have its type.
        match self.user_operator(op, if left.ty == Type::Unknown { &right.ty } else { &left.ty }, 2) {
            Some(callee) => self.call_operator(callee, &[left, right], ty, span),
            None => self.emit(Op::Binary(op, left.operand, right.operand), ty, span),
        }
    }

    fn user_operator(&self, op: BinaryOp, ty: &Type, arity: usize) -> Option<Callee> {
        match ty {
            Type::Value(_) => (self.program.attachments(self.home))
                .filter(|using| using.operator == Some(Operator::Binary(op)) && using.ty.as_ref() == Some(ty))
                .flat_map(|using| using.items.iter().filter_map(|item| item.as_function()))
                .find(|&id| {
                    self.program[id].parameters.len() == arity && self.program[id].parameters[0] == *ty
                })
                .map(Callee::Static),
            Type::Missing(library) if absent::wrapped_field(*library).is_none() => {
                imported::operator_of(*library, op)
            }
            _ => None,
        }
    }

    fn call_operator(&mut self, callee: Callee, operands: &[Typed], ty: Type, span: Span) -> Typed {
        self.emit_call(callee, operands, None, vec![ty], span).remove(0)
    }

    fn unary(&mut self, op: UnaryOp, operand: &'s Expr, span: Span) -> Typed {
        let place = self.resolve(operand);
        let before = self.read(&place, operand.span);
        let ty = before.ty.clone();
        match op {
            UnaryOp::Not => self.emit(Op::Not(before.value()), Type::Bool, span),
            UnaryOp::Negate => match self.user_operator(BinaryOp::Sub, &ty, 1) {
                Some(callee) => self.call_operator(callee, &[before], ty, span),
                None => self.emit(Op::Negate(before.value()), ty, span),
            },
            UnaryOp::BitNot => self.emit(Op::Unknown, ty, span),
            UnaryOp::Delete => {
                let zero = self.zero(ty, span);
                self.write(&place, zero, span)
            }
            _ => {
                let increments = matches!(op, UnaryOp::PreIncrement | UnaryOp::PostIncrement);
                let one = self.constant(1, span);
                let stepped = self.binary(
                    if increments { BinaryOp::Add } else { BinaryOp::Sub },
                    before.clone(),
                    one,
                    span,
                );
                let after = self.write(&place, stepped, span);
                if matches!(op, UnaryOp::PreIncrement | UnaryOp::PreDecrement) { after } else { before }
            }
        }
    }

    fn assignment(&mut self, target: &'s Expr, op: Option<BinaryOp>, value: &'s Expr, span: Span) -> Typed {
        if let ExprKind::Tuple(targets) = &target.kind {
            let values = self.values(value, targets.len());
            for (target, value) in targets.iter().zip(values) {
                if let Some(target) = target {
                    let place = self.resolve(target);
                    self.write(&place, value, span);
                }
            }
            return self.unknown(span);
        }
        let mut value = self.expression(value);
        let place = self.resolve(target);
        if let Some(op) = op {
            let before = self.read(&place, target.span);
            value = self.binary(op, before, value, span);
        }
        self.write(&place, value, span)
    }

    fn write(&mut self, place: &Resolved<'s>, value: Typed, span: Span) -> Typed {
        match place {
            Resolved::Local(id) | Resolved::Unwrapped(id) => {
                return self.assign_local(*id, value.operand, span);
            }
            Resolved::Location(target, ty) => self.store(*target, ty.clone(), value.operand, span),
            Resolved::Unbound(name) => {
                self.store(Location::Inherited(*name), value.ty.clone(), value.operand, span)
            }
            Resolved::Value(_) | Resolved::Items(..) => {}
        }
        value
    }

    pub(super) fn store(&mut self, target: Location, ty: Type, value: Operand, span: Span) {
        let ty = self.type_id(&ty);
        self.block.push(Instruction::Store { target: Box::new(target), ty, value, span });
    }
}
