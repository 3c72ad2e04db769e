//! The keys of `[types]` that go on from a variable, through the mappings and structs that it holds.

use sctype_syntax::ast::Name;

use super::document::{Read, Reader};
use crate::{
    index::Content,
    nearest::hint,
    target::{Owner, Target, key_names},
};

/// `Pool.reserves[asset].steps[i].price`, as each name with the keys that follow it.
pub(super) struct Key(Vec<(Name, Vec<Name>)>);

impl Key {
    pub fn parse(key: &str) -> Read<Self> {
        let step = |text: &str| {
            let (name, mut rest) = text.split_at(text.find('[').unwrap_or(text.len()));
            let mut keys = Vec::new();
            while !rest.trim().is_empty() {
                let (key, after) = rest.trim_start().strip_prefix('[')?.split_once(']')?;
                keys.push(key.trim().into());
                rest = after;
            }
            Some((name.trim().into(), keys))
        };
        key.split('.').map(step).collect::<Option<_>>().map(Self).ok_or_else(|| {
            format!(
                "`{key}` is not a name such as `Pool.balances[token][user]` or `Pool.reserves[asset].index`"
            )
        })
    }

    /// Its first names, without their keys.
    fn path(&self, count: usize) -> String {
        Vec::from_iter(self.0[..count].iter().map(|step| step.0.as_str())).join(".")
    }
}

impl<'a> Reader<'a> {
    pub(super) fn keyed_targets(&self, key: &Key) -> Read<Vec<Target<'a>>> {
        let plain = key.0.iter().position(|step| !step.1.is_empty()).map_or(key.0.len(), |at| at + 1);
        let stored = |count| {
            let targets = self.targets(&key.path(count)).ok()?;
            targets.first().is_some_and(is_stored).then_some((count, targets))
        };
        let (count, targets) = match self.targets(&key.path(plain)) {
            Ok(targets) => (plain, targets),
            Err(refusal) => (2..plain).rev().find_map(stored).ok_or(refusal)?,
        };
        targets.into_iter().map(|target| self.descend(target, key, count)).collect()
    }

    /// Goes on from the target of a key's first `count` names.
    fn descend(&self, mut target: Target<'a>, key: &Key, count: usize) -> Read<Target<'a>> {
        let mut first = 0;
        for (at, (name, keys)) in key.0.iter().enumerate().skip(count - 1) {
            if at >= count {
                first = target.names.len();
                target = self.stored_field(target, &key.path(at), *name)?;
            }
            let names = &mut target.names[first..];
            if !keys.is_empty() && matches!(target.owner, Owner::Function(_)) {
                return Err("only keys in storage can be named; an element of this one is at `index`".into());
            } else if keys.len() > names.len() {
                return Err(format!("`{}` takes {} keys, not {}", key.path(at + 1), names.len(), keys.len()));
            }
            names.iter_mut().zip(keys).for_each(|(name, &key)| *name = Some(key));
        }
        match target.ty.filter(|ty| key.0.len() > count && self.index.content(ty) == Content::Struct) {
            Some(ty) => {
                let fields = self.index.fields(ty).unwrap_or_default().into_iter();
                let mut numbers = fields.filter(|it| self.index.content(&it.ty) == Content::Number);
                let example = numbers.find_map(|it| it.name).map(|name| format!(", as in `.{name}`"));
                let path = key.path(key.0.len());
                Err(format!("`{path}` is a struct; add one of its fields{}", example.unwrap_or_default()))
            }
            None => Ok(target),
        }
    }

    fn stored_field(&self, mut target: Target<'a>, path: &str, name: Name) -> Read<Target<'a>> {
        let all = target.ty.and_then(|ty| self.index.fields(ty)).unwrap_or_default();
        let Some(field) = all.iter().find(|field| field.name == Some(name)) else {
            let hint = hint(name, all.iter().filter_map(|it| it.name));
            return Err(format!("`{path}` has no field `{name}`{hint}"));
        };
        target.names.extend(key_names(&field.ty));
        Ok(target.with_field(field))
    }
}

fn is_stored(target: &Target) -> bool {
    !matches!(target.owner, Owner::Function(_))
}
