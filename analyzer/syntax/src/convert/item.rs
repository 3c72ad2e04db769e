//! Declarations.

use solar_parse::ast as solar;

use super::{Converter, literal, span};
use crate::ast::*;

impl Converter<'_> {
    pub fn import(&self, at: solar::Span, import: &solar::ImportDirective) -> Import {
        let names = match &import.items {
            solar::ImportItems::Plain(None) => ImportedNames::All,
            solar::ImportItems::Plain(Some(alias)) | solar::ImportItems::Glob(alias) => {
                ImportedNames::Namespace(self.name(*alias))
            }
            solar::ImportItems::Aliases(list) => ImportedNames::Listed(
                list.iter()
                    .map(|&(name, alias)| (self.name(name), self.name(alias.unwrap_or(name))))
                    .collect(),
            ),
        };
        Import { span: span(at), path: literal::text(self.source(import.path.span)), names, file: None }
    }

    /// A contract without its members.
    pub fn contract_header(&mut self, at: solar::Span, contract: &solar::ItemContract) -> Contract {
        Contract {
            span: span(at),
            name: self.name(contract.name),
            kind: match contract.kind {
                solar::ContractKind::Contract => ContractKind::Contract,
                solar::ContractKind::AbstractContract => ContractKind::Abstract,
                solar::ContractKind::Interface => ContractKind::Interface,
                solar::ContractKind::Library => ContractKind::Library,
            },
            bases: self.invocations(contract.bases),
            items: Items::default(),
        }
    }

    /// Adds a member of the contract `owner`, or else of the file, to `items`.
    pub fn item(&mut self, item: &solar::Item, owner: Option<Name>, items: &mut Items) {
        use solar::ItemKind as Kind;
        match &item.kind {
            Kind::Function(function) => items.functions.push(self.function(item.span, function, owner)),
            Kind::Variable(variable) => {
                let initializer = variable.initializer.as_ref().map(|value| Box::new(self.expr(value)));
                items.variables.push(Variable { initializer, ..self.variable(variable) });
            }
            Kind::Struct(declared) => items.structs.push(Struct {
                span: span(item.span),
                name: self.name(declared.name),
                fields: self.variables(declared.fields),
            }),
            Kind::Enum(declared) => items.enums.push(Enum {
                name: self.name(declared.name),
                variants: declared.variants.iter().map(|&variant| self.name(variant)).collect(),
            }),
            Kind::Udvt(declared) => items
                .value_types
                .push(ValueType { name: self.name(declared.name), underlying: self.ty(&declared.ty) }),
            Kind::Using(using) => items.usings.push(self.using(using)),
            Kind::Pragma(_) | Kind::Import(_) | Kind::Contract(_) | Kind::Error(_) | Kind::Event(_) => {}
        }
    }

    fn function(&mut self, at: solar::Span, function: &solar::ItemFunction, owner: Option<Name>) -> Function {
        let header = &function.header;
        let (kind, name) = self.kind_and_name(function, owner);
        let visibility = match header.visibility.map(|visibility| visibility.data) {
            Some(solar::Visibility::Private) => Visibility::Private,
            Some(solar::Visibility::Internal) => Visibility::Internal,
            Some(solar::Visibility::External) => Visibility::External,
            None if kind == FunctionKind::Modifier || owner.is_none() => Visibility::Internal,
            None | Some(solar::Visibility::Public) => Visibility::Public,
        };
        let mutability = match header.state_mutability() {
            solar::StateMutability::Pure => Mutability::Pure,
            solar::StateMutability::View => Mutability::View,
            solar::StateMutability::NonPayable => Mutability::NonPayable,
            solar::StateMutability::Payable => Mutability::Payable,
        };
        let body = function.body.as_ref().map(|body| self.block(body));
        Function {
            span: span(at),
            name,
            kind,
            visibility,
            mutability,
            is_virtual: header.virtual_.is_some(),
            parameters: self.variables(header.parameters.vars),
            results: self.variables(header.returns()),
            modifiers: self.invocations(header.modifiers),
            body: body.filter(|_| self.too_deep.is_none()),
        }
    }

    fn kind_and_name(&self, function: &solar::ItemFunction, owner: Option<Name>) -> (FunctionKind, Name) {
        let name = function.header.name.map(|name| self.name(name)).unwrap_or_default();
        match function.kind {
            solar::FunctionKind::Modifier => (FunctionKind::Modifier, name),
            solar::FunctionKind::Receive => (FunctionKind::Fallback, "receive".into()),
            solar::FunctionKind::Constructor => (FunctionKind::Constructor, "constructor".into()),
            // Before 0.5 a constructor bore its contract's name, and before 0.6 a fallback had none.
            _ if Some(name) == owner => (FunctionKind::Constructor, "constructor".into()),
            _ if name.is_empty() => (FunctionKind::Fallback, "fallback".into()),
            _ => (FunctionKind::Function, name),
        }
    }

    fn invocations(&mut self, invocations: &[solar::Modifier]) -> Vec<Invocation> {
        let convert = |invocation: &solar::Modifier| Invocation {
            span: span(invocation.span()),
            name: self.path(&invocation.name),
            arguments: self.arguments(&invocation.arguments),
        };
        invocations.iter().map(convert).collect()
    }

    pub(super) fn variables(&mut self, variables: &[solar::VariableDefinition]) -> Vec<Variable> {
        variables.iter().map(|variable| self.variable(variable)).collect()
    }

    /// A variable without its initializer.
    pub(super) fn variable(&mut self, variable: &solar::VariableDefinition) -> Variable {
        Variable {
            span: span(variable.span),
            name: variable.name.map(|name| self.name(name)),
            ty: self.ty(&variable.ty),
            is_public: variable.visibility == Some(solar::Visibility::Public),
            is_constant: variable.mutability == Some(solar::VarMut::Constant),
            is_immutable: variable.mutability == Some(solar::VarMut::Immutable),
            is_storage: variable.data_location == Some(solar::DataLocation::Storage),
            has_location: variable.data_location.is_some(),
            initializer: None,
        }
    }

    fn using(&mut self, using: &solar::UsingDirective) -> Using {
        let attached = match &using.list {
            solar::UsingList::Single(library) => vec![(self.path(library), None)],
            solar::UsingList::Multiple(functions) => {
                functions.iter().map(|(function, op)| (self.path(function), op.map(operator))).collect()
            }
        };
        Using { attached, ty: using.ty.as_ref().map(|ty| self.ty(ty)), is_global: using.global }
    }
}

fn operator(operator: solar::UserDefinableOperator) -> Operator {
    use solar::UserDefinableOperator::*;
    Operator::Binary(match operator {
        BitNot => return Operator::BitNot,
        BitAnd => BinaryOp::BitAnd,
        BitOr => BinaryOp::BitOr,
        BitXor => BinaryOp::BitXor,
        Add => BinaryOp::Add,
        Sub => BinaryOp::Sub,
        Mul => BinaryOp::Mul,
        Div => BinaryOp::Div,
        Rem => BinaryOp::Rem,
        Eq => BinaryOp::Eq,
        Ne => BinaryOp::Ne,
        Lt => BinaryOp::Lt,
        Le => BinaryOp::Le,
        Gt => BinaryOp::Gt,
        Ge => BinaryOp::Ge,
    })
}
