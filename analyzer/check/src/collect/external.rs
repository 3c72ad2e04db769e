//! Calls on other contracts: modelled, linked to the project's implementation, or foreign.

use sctype_ir::{Callee, Instruction, Member, Type};
use sctype_syntax::ast::Name;

use super::{call::Invocation, formula::Receiver, link::implemented, model::Owner, *};

impl Collector<'_, '_> {
    pub(super) fn call_external(
        &mut self,
        address: TermId,
        ty: &Type,
        member: Option<Member>,
        call: Invocation,
    ) -> Option<Vec<Value>> {
        let (program, arity, here) = (self.program, call.arguments.len(), self.frame.context);
        if self.subjects.reading(call.name).tags.has(sctype_lexicon::Tag::Issuance)
            && call.results.len() <= 1
            && arity <= 2
        {
            self.out.tokens.issued.insert(address);
        }
        let target = match here.contract.filter(|_| address == here.this) {
            Some(own) => implemented(program, own, call.name, arity).map(|member| (own, member)),
            None => self.links.resolve(program, ty, call.name, arity),
        };
        // An implementation in the project is modelled only if it really follows the standard.
        let known = self.known_for(Owner::Interface(ty.clone()), call).filter(|known| {
            known.model.place.is_some()
                || target
                    .is_none_or(|(id, _)| self.known(Owner::Implementation(id), call.name, arity).is_some())
        });
        if let Some(known) = known {
            self.note_token(address, ty, call.name);
            self.note_modelled(call.name);
            return Some(self.apply(
                known,
                Some(Receiver { address, contract: None, interface: Some(ty.clone()) }),
                call,
            ));
        }
        let Some((contract, target)) = target else {
            return self
                .call_foreign(address, member, call)
                .inspect(|it| self.note_outside(ty, call.name, it));
        };
        let context = Context {
            contract: Some(contract),
            this: address,
            sender: here.this,
            external_depth: here.external_depth + 1,
        };
        self.call_member(target, context, call)
    }

    pub(super) fn call_member(
        &mut self,
        member: Member,
        context: Context,
        call: Invocation,
    ) -> Option<Vec<Value>> {
        let id = match member {
            Member::Function(id) => {
                return self.as_promised(id, Receiver::own(context), call, |this, call| {
                    this.enter(id, context, call)
                });
            }
            Member::Getter(id) => id,
        };
        let (mut value, mut ty) = (self.state(context, id), &self.program[id].ty);
        for key in call.arguments {
            ty = ty.element()?;
            value = self.element(&value, key.value.term, ty);
        }
        Some(match ty {
            Type::Struct(owner) => {
                self.program.getter_fields(*owner).map(|(name, ty)| self.field(&value, *name, ty)).collect()
            }
            _ => vec![value],
        })
    }

    /// Many contracts have a `balanceOf`. Only a token can also be transferred.
    fn note_token(&mut self, address: TermId, ty: &Type, function: Name) {
        let is_token = match ty {
            Type::Contract(id) => {
                self.program.has_member(*id, "transfer".into()) || !self.program[*id].missing_bases.is_empty()
            }
            Type::Missing(name) => name.contains("ERC") || name.contains("Token"),
            _ => false,
        };
        if self.links.is_plain_token(self.program, ty) {
            self.out.tokens.plain.insert(address);
        }
        if let (Type::Contract(id), "decimals") = (ty, function.as_str())
            && ["latestRoundData", "latestAnswer"].iter().any(|&it| self.program.has_member(*id, it.into()))
        {
            self.out.tokens.feeds.insert(address);
        }
        if matches!(function.as_str(), "balanceOf" | "totalSupply") && !is_token {
            self.out.tokens.doubtful.insert(address);
        } else if matches!(function.as_str(), "balanceOf" | "totalSupply" | "transfer" | "transferFrom") {
            self.out.tokens.certain.insert(address);
        }
        if let Some((_, Member::Function(decimals))) =
            self.links.resolve(self.program, ty, "decimals".into(), 0)
        {
            self.program[decimals].body.iter().for_each(|body| body.walk(&mut |instruction| {
                if matches!(instruction, Instruction::Call(call) if matches!(call.callee, Callee::Method { name, .. } if name == "decimals")) {
                    self.out.tokens.varying.insert(address);
                }
            }));
        }
    }
}
