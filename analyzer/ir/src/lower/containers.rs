//! Enumerable maps and sets, and numbered storage slots, as the mappings and arrays that they stand for.
//!
//! Their sources keep everything as `bytes32`, through which no type passes.

use sctype_syntax::ast::{Name, Span};

use super::{Lowering, Typed, call::Site};
use crate::*;

impl Lowering<'_, '_> {
    /// The arguments start with the container.
    pub(super) fn call_container(&mut self, name: Name, site: &Site) -> Option<Vec<Typed>> {
        let (arguments, span) = (Vec::from_iter(site.arguments.iter().map(|it| &it.value)), site.span);
        let (container, rest) = arguments.split_first()?;
        let (key_type, value_type) = contents(self.program.type_name(&container.ty)?)?;
        let at = |key: &Typed| Location::Element(container.value(), key.operand);
        let keys_type = Type::Array(key_type.clone().into());
        let keys = Location::Field(container.value(), "keys".into());
        Some(match (name.as_str(), rest, value_type) {
            ("get", [key, ..], Some(ty)) => vec![self.emit(Op::Load(at(key)), ty, span)],
            ("tryGet", [key], Some(ty)) => {
                vec![self.emit(Op::Unknown, Type::Bool, span), self.emit(Op::Load(at(key)), ty, span)]
            }
            ("set", [key, value], Some(ty)) => {
                self.store(at(key), ty, value.operand, span);
                vec![self.emit(Op::Unknown, Type::Bool, span)]
            }
            ("at", [index], ty) => {
                let keys = self.emit(Op::Load(keys), keys_type, span).value();
                let key = self.emit(Op::Load(Location::Element(keys, index.operand)), key_type, span);
                let value = ty.map(|ty| self.emit(Op::Load(at(&key)), ty, span));
                [key].into_iter().chain(value).collect()
            }
            ("keys", [], Some(_)) | ("values", [], None) => vec![self.emit(Op::Load(keys), keys_type, span)],
            _ => return None,
        })
    }

    /// `EnumerableMap.get(map, key)`, or `StorageSlot.getUint256Slot(slot)`, whose result has one field.
    pub(super) fn call_storage_library(
        &mut self,
        library: Name,
        name: Name,
        site: &Site,
    ) -> Option<Vec<Typed>> {
        if library.starts_with("Enumerable") {
            return self.call_container(name, site);
        }
        let [slot] = &site.arguments[..] else { return None };
        if !library.starts_with("StorageSlot") || !name.starts_with("get") || !name.ends_with("Slot") {
            return None;
        }
        let place = Location::Element(self.words(site.span).value(), slot.value.operand);
        Some(vec![self.emit(Op::Load(place), self.program.unnamed_struct(), site.span)])
    }

    /// `sload` or `sstore` in assembly.
    pub(super) fn call_opcode(&mut self, opcode: Intrinsic, mut site: Site) -> Vec<Typed> {
        site.arguments.insert(0, super::call::Argument { name: None, value: self.words(site.span) });
        self.finish_call(Callee::Intrinsic(opcode), vec![Type::UINT; site.wanted], site)
    }

    /// All storage, as a mapping from slots. Its name is a keyword, so no variable has it.
    fn words(&mut self, span: Span) -> Typed {
        let ty = Type::Mapping(Type::FixedBytes.into(), Type::Unknown.into());
        self.emit(Op::Load(Location::Inherited("storage".into())), ty, span)
    }
}

/// The types of the keys and of any values, from a name such as `AddressToUintMap` or `AddressSet`.
pub(super) fn contents(container: Name) -> Option<(Type, Option<Type>)> {
    let ty = |word| match word {
        "Address" => Some(Type::Address),
        "Uint" => Some(Type::UINT),
        "Bytes32" => Some(Type::FixedBytes),
        _ => None,
    };
    match container.strip_suffix("Map").and_then(|name| name.split_once("To")) {
        Some((key, value)) => Some((ty(key)?, Some(ty(value)?))),
        None => Some((ty(container.strip_suffix("Set")?)?, None)),
    }
}
