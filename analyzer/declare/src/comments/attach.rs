//! Decides which variable or value each tag is for, by its position.

use sctype_syntax::ast::{self, ExprKind, Span, Stmt, StmtKind};

use super::{
    lines::{Line, Lines},
    tag::{self, Tag},
};
use crate::{
    index::{Content, Index, Scope, statements},
    target::{Owner, Target},
};

pub(super) struct Tagged<'a> {
    pub target: Target<'a>,
    pub tag: Tag<'a>,
}

struct Attacher<'a, 'l> {
    scope: &'a Scope<'a>,
    lines: &'l Lines<'a>,
    index: &'a Index<'a>,
    found: Vec<Tagged<'a>>,
}

pub(super) fn in_scope<'a>(scope: &'a Scope<'a>, lines: &Lines<'a>, index: &'a Index<'a>) -> Vec<Tagged<'a>> {
    let mut attacher = Attacher { scope, lines, index, found: Vec::new() };
    scope.items.variables.iter().for_each(|variable| attacher.variable(Owner::Contract, variable));
    for own in &scope.items.structs {
        own.fields.iter().for_each(|field| attacher.variable(Owner::Struct(own), field));
        attacher.documented(Owner::Struct(own), own.span, &own.fields, &[]);
    }
    for function in &scope.items.functions {
        let owner = Owner::Function(function);
        function
            .parameters
            .iter()
            .chain(&function.results)
            .for_each(|variable| attacher.variable(owner, variable));
        attacher.documented(owner, function.span, &function.parameters, &function.results);
        statements(function).into_iter().for_each(|statement| attacher.statement(function, statement));
    }
    attacher.found
}

impl<'a> Attacher<'a, '_> {
    fn add(&mut self, target: Target<'a>, tag: Option<Tag<'a>>) {
        self.found.extend(tag.map(|tag| Tagged { target, tag }));
    }

    fn variable(&mut self, owner: Owner<'a>, variable: &'a ast::Variable) {
        let trailing = self.lines.trailing(variable.span).and_then(tag::describing);
        self.add(
            Target::variable(self.scope, owner, variable),
            trailing.or_else(|| self.leading(variable.span)),
        );
    }

    /// The nearest tag above that opens its line. Of an equation, that is the left side.
    fn leading(&self, code: Span) -> Option<Tag<'a>> {
        self.lines.leading(code).iter().rev().find_map(|line| {
            let line = match line.word() {
                ("@dev" | "@notice" | "@return", rest) => rest,
                _ => *line,
            };
            let tag = tag::opening(&line)?;
            match line.text[tag.text.len()..].trim_start() {
                rest if rest.starts_with("=>") => tag::describing(&line),
                // A statement about units, or the rest of an equation that began on an earlier line.
                rest if rest.starts_with(['*', '/', '+', '!']) || rest.starts_with("==") => None,
                _ => Some(tag),
            }
        })
    }

    /// `@param` and `@return`.
    fn documented(
        &mut self,
        owner: Owner<'a>,
        span: Span,
        parameters: &'a [ast::Variable],
        results: &'a [ast::Variable],
    ) {
        let (mut position, mut subject, mut has_return) = (0, None, false);
        for line in self.lines.leading(span) {
            let (keyword, rest) = line.word();
            let (path, text) = rest.word();
            match keyword {
                "@param" => subject = self.described(owner, parameters, path, &text),
                "@return" => {
                    subject = self.described(owner, results, path, &text).or_else(|| {
                        let result = results.get(position)?;
                        self.add(Target::variable(self.scope, owner, result), self.describing(result, &rest));
                        Some(result)
                    });
                    (position, has_return) = (position + 1, true);
                }
                _ if keyword.starts_with('@') => subject = None,
                // The fields of a struct, listed under it.
                _ => {
                    if let (Some(variable), Some(tag)) = (subject, tag::opening(&rest)) {
                        self.field(
                            Target::variable(self.scope, owner, variable),
                            variable,
                            keyword,
                            Some(tag),
                        );
                    }
                }
            }
        }
        if let ([result], false) = (results, has_return) {
            self.add(Target::variable(self.scope, owner, result), self.leading(span));
        }
    }

    /// Tags the variable that `path` names, or its field, and returns the variable.
    fn described(
        &mut self,
        owner: Owner<'a>,
        among: &'a [ast::Variable],
        path: &str,
        text: &Line<'a>,
    ) -> Option<&'a ast::Variable> {
        let (name, field) = path.split_once('.').map_or((path, None), |(name, field)| (name, Some(field)));
        let variable =
            among.iter().find(|own| own.name.is_some_and(|own| own == name.trim_end_matches(':')))?;
        let target = Target::variable(self.scope, owner, variable);
        match field {
            Some(field) => self.field(target, variable, field, tag::describing(text)),
            None => self.add(target, self.describing(variable, text)),
        }
        Some(variable)
    }

    /// Prose about a struct mentions units without giving one to all of its fields.
    fn describing(&self, variable: &ast::Variable, text: &Line<'a>) -> Option<Tag<'a>> {
        let tag = tag::describing(text)?;
        if self.index.content(&variable.ty) == Content::Struct { tag::opening(text) } else { Some(tag) }
    }

    fn field(&mut self, target: Target<'a>, variable: &ast::Variable, name: &str, tag: Option<Tag<'a>>) {
        let Some(fields) = tag.and_then(|_| self.index.fields(&variable.ty)) else { return };
        if let Some(field) =
            fields.into_iter().find(|field| field.name.is_some_and(|own| own == name.trim_end_matches(':')))
        {
            self.add(target.with_field(field), tag);
        }
    }

    fn statement(&mut self, function: &'a ast::Function, statement: &'a Stmt) {
        let trailing = self.lines.trailing(statement.span);
        let Some(tag) = trailing
            .and_then(tag::opening)
            .or_else(|| self.leading(statement.span))
            .or_else(|| trailing.and_then(tag::describing).filter(|tag| tag.text.starts_with('[')))
        else {
            return;
        };
        let value = |start| Target::value(self.scope, function, start);
        let targets = match &statement.kind {
            StmtKind::Declare(variables, None) => {
                variables.iter().flatten().map(|local| Target::local(self.scope, function, local)).collect()
            }
            StmtKind::Declare(variables, Some(_)) => {
                let types = || variables.iter().flatten().map(|local| &local.ty);
                let ty = types().find(|ty| self.index.content(ty) == Content::Number).or(types().next());
                vec![Target { ty, ..value(statement.span.start) }]
            }
            StmtKind::Expr(ast::Expr { kind: ExprKind::Assign(..), span }) => vec![value(span.start)],
            StmtKind::Return(Some(result)) => {
                let ty = if let [only] = &function.results[..] { Some(&only.ty) } else { None };
                vec![Target { ty, ..value(result.span.start) }]
            }
            _ => Vec::new(),
        };
        targets.into_iter().for_each(|target| self.add(target, Some(tag)));
    }
}
