//! The tables that name things to count in: units, tokens, pegs and aliases.

use num_bigint::BigInt;
use sctype_syntax::ast::Name;

use super::{
    document::{Entry, Read, Reader},
    types::is_standard_getter,
};
use crate::{
    Alias, Annotation, DeclarationId, Scale, Type, Unit, index::Content, nearest::suggestion,
    notation::is_name_character, target::Target,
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
        self.out.units.push(Unit { name, is_token, ..Unit::default() });
        Ok(name)
    }

    pub(super) fn token(&mut self, entry: &Entry) -> Read {
        let (facts, position) = (entry.entries()?, self.out.units.len());
        self.add_unit(&entry.key, true)?;
        let declaration = self.register(&entry.key, entry);
        self.out.units[position].declaration = Some(declaration);
        self.out.count += 1;
        self.each(&facts, |reader, fact| match fact.key_among(&["decimals", "at", "stores"])? {
            "decimals" => reader.token_decimals(position, fact),
            "at" => reader.list(fact, |reader, holder| reader.holder(position, declaration, holder)),
            _ => reader.ledger(position, fact),
        });
        let token = &self.out.units[position];
        if token.stores.is_some() && token.contracts.is_empty() {
            return Err("`stores` needs the contract that is the token, as in `at = [\"RToken\"]`".into());
        }
        Ok(())
    }

    /// A number, or the name of an earlier token.
    fn token_decimals(&mut self, token: usize, entry: &Entry) -> Read {
        let Some(name) = entry.text().ok().filter(|text| text.parse::<u32>().is_err()) else {
            return entry.integer().map(|digits| self.out.units[token].decimals = Some(digits));
        };
        let other = self.out.units[..token].iter().find(|unit| unit.is_token && unit.name == name);
        let (other, digits) = other.map(|unit| (unit.name, unit.decimals)).ok_or_else(|| {
            format!("`{name}` is no token above this one; `decimals` takes a number, or such a token's name")
        })?;
        let own = &mut self.out.units[token];
        (own.decimals_of, own.decimals) = (Some(other), digits);
        Ok(())
    }

    fn ledger(&mut self, token: usize, entry: &Entry) -> Read {
        let name = entry.text()?;
        let known =
            self.out.units.iter().find(|unit| unit.name == name && !unit.is_token).map(|unit| unit.name);
        self.out.units[token].stores = Some(known.map_or_else(|| self.add_unit(name, false), Ok)?);
        Ok(())
    }

    pub(super) fn usual_decimals(&mut self, entry: &Entry) -> Read {
        self.out.decimals = Some((entry.integer()?, self.register("decimals", entry)));
        self.out.count += 1;
        Ok(())
    }

    /// `Adapter.wrapped()`. One that the sources lack must be used in a type, or it is a slip of the pen.
    fn getter(&mut self, token: usize, path: &str) -> Read {
        let Some((contract, name)) = path.split_once('.') else {
            return Err(format!("`{path}()` needs its contract, as in `Vault.{path}()`"));
        };
        let (contract, name) = (Name::from(contract), plain_name(name)?);
        self.contract(contract)?;
        let calls = self
            .config
            .file
            .text
            .match_indices(&*format!("{name}()"))
            .map(|found| found.0)
            .collect::<Vec<_>>();
        let is_in_a_type = calls.iter().any(|&at| !self.config.file.text[..at].ends_with('.'));
        if !is_in_a_type && !self.index.mentions(name) && !is_standard_getter(name) {
            return Err(format!("neither the sources nor any type here has `{name}()`"));
        }
        self.out.units[token].getters.push([contract, name]);
        Ok(())
    }

    /// A contract that is the token, a variable that holds its address, a getter, a path through those,
    /// or the address itself.
    fn holder(&mut self, token: usize, declaration: DeclarationId, entry: &Entry) -> Read {
        let mut path = entry.text()?;
        if let Some(digits) = path.strip_prefix("0x") {
            let is_address = digits.len() == 40 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
            let address = BigInt::parse_bytes(digits.as_bytes(), 16).filter(|_| is_address);
            let address =
                address.ok_or_else(|| format!("`{path}` is not an address: one has 40 digits after `0x`"))?;
            self.out.units[token].addresses.push(address);
            return Ok(());
        }
        let (name, place) = (Some(self.out.units[token].name), self.place(entry.offset));
        let annotation = |target: Target| {
            target.annotation(
                Type::Token { name, decimals: Scale::Unknown },
                &entry.key,
                place.clone(),
                declaration,
            )
        };
        if self.is_route(path) {
            let routes = self.routes(path)?.into_iter();
            self.out
                .annotations
                .extend(routes.map(|(target, route)| Annotation { route, ..annotation(target) }));
            return Ok(());
        }
        let is_inherited = |(contract, name): (&str, &str)| {
            is_standard_getter(name.into())
                && !self.index.lineage(contract.into()).complete
                && self.targets(path).is_err()
        };
        if let Some(getter) =
            path.strip_suffix("()").or(path.split_once('.').is_some_and(is_inherited).then_some(path))
        {
            self.getter(token, getter)?;
            if self.targets(getter).is_err() {
                return Ok(());
            }
            path = getter;
        }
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
            self.out.annotations.push(annotation(target));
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
