//! The tables that steer a run: paths, rule levels, comment dialects and implementations.

use sctype_findings::{Level, Rule};
use sctype_syntax::ast::Name;
use walkdir::WalkDir;

use super::{
    Pattern,
    document::{Entry, Read, Reader},
};
use crate::{comments::Dialect, nearest::suggestion};

impl Reader<'_> {
    pub(super) fn paths(&mut self, entry: &Entry) -> Read {
        let includes = entry.key_among(&["include", "exclude"])? == "include";
        self.list(entry, |reader, item| {
            let pattern = reader.pattern(item.text()?)?;
            if includes { &mut reader.out.paths.include } else { &mut reader.out.paths.exclude }
                .push(pattern);
            Ok(())
        })
    }

    /// A misspelt `include` would otherwise check nothing and pass.
    fn pattern(&self, text: &str) -> Read<Pattern> {
        let root = self.config.root.as_deref();
        let pattern = Pattern::new(text, root)?;
        let mut on_disk = root.into_iter().flat_map(WalkDir::new).flatten();
        let is_used = self.index.scopes.iter().any(|scope| pattern.matches(&scope.file.path))
            || on_disk.any(|entry| pattern.matches(entry.path()));
        if is_used {
            return Ok(pattern);
        }
        let names = self.index.scopes.iter().map(|scope| scope.file.name.as_str());
        let parts =
            names.flat_map(|name| name.match_indices('/').map(|slash| &name[..slash.0]).chain([name]));
        Err(format!("`{text}` matches no file{}", suggestion(text, parts)))
    }

    pub(super) fn rule(&mut self, entry: &Entry) -> Read {
        let names = Vec::from_iter(Rule::ALL.iter().map(|rule| rule.name()));
        let level = (entry.key_among(&names)?.parse()?, Level::from_setting(entry.text()?)?);
        self.out.levels.push(level);
        Ok(())
    }

    pub(super) fn comments(&mut self, entry: &Entry) -> Read {
        if entry.key_among(&["dialect", "paths"])? == "dialect" {
            self.dialects.default = dialect(entry)?;
            return Ok(());
        }
        self.table(entry, |reader, entry| {
            let choice = (reader.pattern(&entry.key)?, dialect(entry)?);
            reader.dialects.by_path.push(choice);
            Ok(())
        })
    }

    pub(super) fn implementation(&mut self, entry: &Entry) -> Read {
        let (interface, contract) = (Name::from(&entry.key), Name::from(entry.text()?));
        if !self.index.mentions(interface) {
            self.contract(interface)?;
        }
        if self.contract(contract)?.iter().any(|scope| scope.is_interface()) {
            return Err(format!(
                "`{contract}` is an interface; the contract that implements it goes on the right"
            ));
        }
        let declaration = self.register(&entry.key, entry);
        self.out.implementations.push((interface, contract, declaration));
        self.out.count += 1;
        Ok(())
    }
}

fn dialect(entry: &Entry) -> Read<Dialect> {
    let name = entry.text()?;
    let known = Dialect::ALL.iter().find(|known| known.0 == name).map(|known| known.1);
    known.ok_or_else(|| {
        format!("`{name}` is not a dialect{}", suggestion(name, Dialect::ALL.map(|known| known.0)))
    })
}
