//! The models of standards and public libraries, embedded from `models/`.

use std::sync::LazyLock;

use sctype_syntax::ast::Name;
use serde::Deserialize;

use crate::{Model, ModelKind, parse_signature};

/// The first signature that matches a call wins, so `erc20.toml`, which matches almost any type,
/// follows the protocols that give its names another meaning.
const FILES: [&str; 11] = [
    include_str!("../models/vaults.toml"),
    include_str!("../models/staking.toml"),
    include_str!("../models/bridges.toml"),
    include_str!("../models/lending.toml"),
    include_str!("../models/uniswap.toml"),
    include_str!("../models/pools.toml"),
    include_str!("../models/oracles.toml"),
    include_str!("../models/erc20.toml"),
    include_str!("../models/transfers.toml"),
    include_str!("../models/fixed-point.toml"),
    include_str!("../models/integers.toml"),
];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    model: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    title: String,
    kind: Kind,
    #[serde(default)]
    names: Vec<String>,
    #[serde(default)]
    members: Vec<Vec<String>>,
    #[serde(default)]
    except: Vec<String>,
    #[serde(default)]
    standard: bool,
    functions: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Interface,
    /// A contract to inherit from, which calls the heir's overrides of these functions.
    Base,
    Library,
    /// Published as a base contract, and often copied as a library.
    Both,
}

/// Whether some model has this getter, which a project's sources need never spell.
pub(crate) fn has_getter(name: Name) -> bool {
    let call = format!("{name}(");
    let is_whole = |text: &str, at: usize| !text[..at].ends_with(crate::notation::is_name_character);
    FILES.iter().any(|text| text.match_indices(&call).any(|(at, _)| is_whole(text, at)))
}

/// In order of precedence.
pub fn built_in_models() -> Vec<Model> {
    static MODELS: LazyLock<Vec<Model>> = LazyLock::new(|| {
        let files = FILES.map(|text| toml::from_str::<File>(text).expect("an embedded model file is valid"));
        files.iter().flat_map(|file| &file.model).flat_map(Entry::models).collect()
    });
    MODELS.clone()
}

impl Entry {
    fn models(&self) -> impl Iterator<Item = Model> {
        let kinds: &[_] = match self.kind {
            Kind::Interface | Kind::Base => &[ModelKind::Interface],
            Kind::Library => &[ModelKind::Library],
            Kind::Both => &[ModelKind::Interface, ModelKind::Library],
        };
        let signature =
            |text: &String| parse_signature(text).unwrap_or_else(|error| panic!("`{text}`, {error}"));
        kinds.iter().map(move |&kind| Model {
            declaration: None,
            title: self.title.clone(),
            kind,
            names: self.names.clone(),
            members: self.members.iter().map(|group| group.iter().map(Name::from).collect()).collect(),
            except: self.except.clone(),
            is_standard: self.standard,
            is_base: matches!(self.kind, Kind::Base),
            signatures: self.functions.iter().map(signature).collect(),
            caller: None,
            is_trusted: false,
            place: None,
        })
    }
}
