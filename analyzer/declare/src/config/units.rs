//! The tables that name things to count in: units, tokens, pegs and aliases.

use sctype_syntax::ast::Name;

use super::document::{Entry, Read, Reader};
use crate::{
    Alias, DeclarationId, Scale, Type, Unit, index::Content, nearest::suggestion, notation::is_name_character,
};

/// Units that need no declaration.
pub(super) const BUILT_IN: [&str; 4] = ["seconds", "blocks", "native", "USD"];

impl Reader<'_> {
    pub(super) fn unit(&mut self, entry: &Entry) -> Read {
        self.add_unit(entry.text()?, false).map(drop)
    }

    fn add_unit(&mut self, name: &str, is_token: bool) -> Read<Name> {
        let name = plain_name(name)?;
        if self.out.units.iter().any(|unit| unit.name == name) || name != "USD" && BUILT_IN.contains(&&*name)
        {
            return Err(format!("`{name}` is already a unit"));
        }
        self.out.units.push(Unit {
            name,
            is_token,
            decimals: None,
            contracts: Vec::new(),
            declaration: None,
        });
        Ok(name)
    }

    pub(super) fn token(&mut self, entry: &Entry) -> Read {
        let (facts, position) = (entry.entries()?, self.out.units.len());
        self.add_unit(&entry.key, true)?;
        let declaration = self.register(&entry.key, entry);
        self.out.units[position].declaration = Some(declaration);
        self.out.count += 1;
        self.each(&facts, |reader, fact| {
            if fact.key_among(&["decimals", "at"])? == "decimals" {
                reader.out.units[position].decimals = Some(fact.integer()?);
                return Ok(());
            }
            reader.list(fact, |reader, holder| reader.holder(position, declaration, holder))
        });
        Ok(())
    }

    /// A contract that is the token, or a variable that holds its address.
    fn holder(&mut self, token: usize, declaration: DeclarationId, entry: &Entry) -> Read {
        let path = entry.text()?;
        if !path.contains('.') {
            self.contract(path.into())?;
            self.out.units[token].contracts.push(path.into());
            return Ok(());
        }
        for target in self.targets(path)? {
            if !target
                .ty
                .is_some_and(|ty| matches!(self.index.content(ty), Content::Address | Content::Unread))
            {
                return Err(format!("`{path}` is not an address"));
            }
            let ty = Type::Token { name: Some(self.out.units[token].name), decimals: Scale::Unknown };
            self.out.annotations.push(target.annotation(ty, self.place(entry.offset), declaration));
        }
        Ok(())
    }

    pub(super) fn peg(&mut self, entry: &Entry) -> Read {
        let names: Vec<_> =
            entry.items()?.iter().map(|item| self.pegged(item.text()?)).collect::<Read<_>>()?;
        if names.len() < 2 {
            return Err("a peg is a list of two or more units, as in `pegs = [[\"DAI\", \"USD\"]]`".into());
        }
        let declaration = self.register(&Vec::from_iter(names.iter().map(Name::as_str)).join(" = "), entry);
        self.out.pegs.extend(names[1..].iter().map(|&other| ([names[0], other], declaration)));
        self.out.count += 1;
        Ok(())
    }

    fn pegged(&self, name: &str) -> Read<Name> {
        let known = || self.out.units.iter().map(|unit| unit.name.as_str()).chain(["native", "USD"]);
        match known().any(|known| known == name) {
            true => Ok(name.into()),
            false => Err(format!("`{name}` is not in `tokens` or `units`{}", suggestion(name, known()))),
        }
    }

    /// `tar = "target"` holds everywhere, and `Collateral.ref = "target"` in that contract's file.
    pub(super) fn alias(&mut self, entry: &Entry) -> Read {
        let (files, name) = match entry.key.split_once('.') {
            Some((contract, name)) => {
                (self.contract(contract.into())?.iter().map(|scope| Some(scope.file_id)).collect(), name)
            }
            None => (vec![None], entry.key.as_str()),
        };
        let names = [plain_name(name)?, plain_name(entry.text()?)?];
        self.out.aliases.extend(files.into_iter().map(|file| Alias { names, file }));
        self.out.count += 1;
        Ok(())
    }
}

fn plain_name(name: &str) -> Read<Name> {
    match name.starts_with(|c: char| !c.is_ascii_digit()) && name.chars().all(is_name_character) {
        true => Ok(name.into()),
        false => Err(format!("`{name}` is not a name: use letters, digits and `_`")),
    }
}
