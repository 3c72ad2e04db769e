//! Finds a conversion whose result is dropped, as if it had changed its argument in place.

use sctype_ir::{Call, Callee, Instruction, Op};
use sctype_syntax::ast::{BinaryOp, Mutability};

use super::*;

impl Collector<'_, '_> {
    pub(in crate::collect) fn lint_discard(&mut self, call: &Call) {
        let (&[result], Callee::Static(id) | Callee::Virtual(id)) = (&call.results[..], &call.callee) else {
            return;
        };
        let (callee, text) = (&self.program[*id], &self.program.sources.file(self.frame.file).text);
        let line = &text[..call.span.start as usize];
        let is_statement = text[call.span.end as usize..].starts_with(';')
            && line.rsplit('\n').next().is_some_and(|start| start.trim().is_empty());
        if is_statement
            && callee.ast.mutability <= Mutability::View
            && self.frame.body.ty(result).is_integer()
            && self.in_project()
            && self.scales_argument(call, result)
            && !is_used(self.frame.body, result)
        {
            let site = self.site(SiteKind::Call, call.span, [None, Some(call.span)]);
            self.lint(site, LintKind::DiscardedResult { function: callee.ast.name });
        }
    }

    /// A call that only checks its argument, such as a cast, is rightly dropped.
    fn scales_argument(&self, call: &Call, result: ValueId) -> bool {
        let (terms, result) = (&self.out.terms, self.get(result).term);
        let is_product = |part| matches!(terms[part], Term::Binary(BinaryOp::Mul | BinaryOp::Div, ..));
        let mut numbers =
            call.arguments.iter().map(|argument| self.get(argument.value)).filter(|it| it.is_typed);
        numbers.next().is_some_and(|first| result != first.term) && terms.any(result, &mut { is_product })
    }
}

/// Whether anything reads a value that a call on a line of its own gave.
fn is_used(body: &Body, value: ValueId) -> bool {
    let mut is_used = false;
    body.walk(&mut |instruction| {
        is_used |= match instruction {
            Instruction::Let(_, Op::Bind(_, it)) | Instruction::Store { value: it, .. } => it.value == value,
            Instruction::Let(_, Op::Binary(_, a, b)) => a.value == value || b.value == value,
            Instruction::Return(values) => values.iter().any(|it| it.value == value),
            Instruction::If(branch) => {
                branch.phis.iter().flat_map(|phi| &phi.arms).any(|it| it.value == value)
            }
            _ => false,
        }
    });
    is_used
}
