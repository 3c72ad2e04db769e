//! The few questions whose answers would check the most.

use std::{cmp::Reverse, collections::BTreeSet};

use sctype_findings::{External, Typing, Uses};
use sctype_lexicon::{Lexicon, Quantity, Reading, Tag};
use sctype_syntax::{
    FileId, Role, Sources,
    ast::{self, Name, Span},
};
use serde::Serialize;

use super::{
    guess::{self, Hints},
    subjects::Subject,
};
use crate::{
    Declarations,
    index::{Content, Index, words},
    target::Owner,
};

/// What fits in a newcomer's first ten minutes.
const MAX_TOKENS: usize = 3;
const MAX_FEEDS: usize = 4;
const MAX_CALLS: usize = 5;
const MAX_NUMBERS: usize = 8;
const MAX_USES: usize = 3;
const MAX_NAMES: usize = 10;

/// It is answered by the line `"key" = "type"` under `[types]`.
#[derive(Clone, Debug, Serialize)]
pub struct Question {
    pub kind: Kind,
    pub key: String,
    /// Where it is declared or, if that source is absent, first used.
    #[serde(flatten)]
    pub place: Excerpt,
    pub comment: String,
    /// The best answer that its name, its comment and the code suggest. `?` marks what they leave open.
    pub guess: String,
    /// How many operations depend on the answer.
    pub operations: usize,
    pub uses: Vec<Excerpt>,
    /// The addresses and units that the answer can name.
    pub names: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Token,
    Feed,
    Call,
    Storage,
    Parameter,
    Result,
}

/// A line of the source.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Excerpt {
    pub file: String,
    pub line: u32,
    pub code: String,
}

impl Excerpt {
    pub fn new(sources: &Sources, (file, span): (FileId, Span)) -> Self {
        let (file, line) = (sources.file(file), sources.file(file).position(span.start).0);
        let code =
            file.text[file.line_starts[line as usize - 1] as usize..].lines().next().unwrap_or_default();
        Self { file: file.name.clone(), line, code: shortened(code.trim(), 140) }
    }
}

pub(super) struct Asker<'a> {
    pub sources: &'a Sources,
    pub index: &'a Index<'a>,
    pub declarations: &'a Declarations,
    pub typing: &'a Typing,
    /// Those that nothing declares yet.
    pub subjects: &'a [Subject<'a>],
}

impl<'a> Asker<'a> {
    pub fn questions(&self) -> Vec<Question> {
        let mut questions = self.about_externals();
        questions.extend(self.about_numbers());
        let mut keys = BTreeSet::new();
        questions.retain(|question| keys.insert(question.key.clone()));
        questions
    }

    fn lexicon(&self) -> &'a Lexicon {
        self.declarations.lexicon()
    }

    fn about_externals(&self) -> Vec<Question> {
        let is_own = |it: &(FileId, Span)| self.sources.file(it.0).role != Role::Support;
        let all = self
            .typing
            .externals
            .iter()
            .map(|(it, uses)| (*it, uses.iter().copied().filter(is_own).collect()));
        let mut all: Vec<(_, Uses)> = all.filter(|it: &(_, Uses)| !it.1.is_empty()).collect();
        all.sort_by_key(|it| Reverse(it.1.len()));
        let all =
            Vec::from_iter(all.iter().filter_map(|(external, uses)| self.about_external(*external, uses)));
        let of_kind = |(kind, most)| all.iter().filter(move |it| it.kind == kind).take(most).cloned();
        [(Kind::Token, MAX_TOKENS), (Kind::Feed, MAX_FEEDS), (Kind::Call, MAX_CALLS)]
            .into_iter()
            .flat_map(of_kind)
            .collect()
    }

    fn about_external(&self, external: External, uses: &Uses) -> Option<Question> {
        let (interface, function, position, count) = match external {
            External::Token(owner, name) => {
                return Some(self.ask(Kind::Token, self.holder(owner, name)?, uses));
            }
            External::Feed(owner, name) => {
                return Some(self.ask(Kind::Feed, self.holder(owner, name)?, uses));
            }
            External::Result { interface, function, position, count } => {
                (interface, function, position, count)
            }
        };
        if self.index.has_contract(&interface) {
            let is_called = |it: &&Subject| {
                it.result == Some(position) && it.function().is_some_and(|it| it.name == function)
            };
            let subject = self.inherited(interface, is_called).filter(|it| self.is_measure(it))?;
            return Some(self.ask(Kind::Call, subject, uses));
        }
        let name = Some(self.lexicon().read_result(&function)).filter(measures)?;
        let uses_shown = self.excerpts(uses, function);
        Some(Question {
            kind: Kind::Call,
            key: format!(
                "{interface}.{function}.return{}",
                if count > 1 { position.to_string() } else { String::new() }
            ),
            place: uses_shown.first()?.clone(),
            comment: String::new(),
            guess: guess::number(&Hints { name, comment: Reading::default(), inferred: None, token: None }),
            operations: uses.len(),
            uses: uses_shown,
            names: self.with_units(vec!["argument0".to_owned()]),
        })
    }

    /// The state variable of that contract or else, if there is only one, the variable or field of that name.
    fn holder(&self, contract: Option<Name>, name: Name) -> Option<&'a Subject<'a>> {
        let is_holder =
            |it: &&Subject| it.function().is_none() && it.name() == name && self.is_address(it.variable);
        let mut namesakes = self.subjects.iter().filter(is_holder);
        match contract {
            Some(contract) => {
                self.inherited(contract, |it| is_holder(it) && matches!(it.owner, Owner::Contract))
            }
            None => namesakes.next().filter(|_| namesakes.next().is_none()),
        }
    }

    fn inherited(&self, contract: Name, is_wanted: impl Fn(&&Subject) -> bool) -> Option<&'a Subject<'a>> {
        let own = |name| self.subjects.iter().filter(|it| it.scope.name == name).find(&is_wanted);
        self.index.lineage(contract).scopes.iter().find_map(|scope| own(scope.name))
    }

    /// Each is chosen for the operations that those before it leave open. Storage that only shares
    /// operations with those comes next, since it takes both sides of a sum to check it.
    fn about_numbers(&self) -> Vec<Question> {
        let open = self.subjects.iter().filter(|it| !it.is_generic());
        let open = open.filter_map(|it| Some((it, &it.mention?.blocks))).filter(|it| !it.1.is_empty());
        let mut open =
            Vec::from_iter(open.filter(|it| self.is_measure(it.0) && self.is_counted_with(it.0, it.1)));
        let (mut questions, mut covered) = (Vec::new(), BTreeSet::<usize>::new());
        while questions.len() < MAX_NUMBERS {
            let worth = |&(subject, blocks): &(&Subject, &Vec<usize>)| {
                let gain = blocks.iter().filter(|it| !covered.contains(*it)).count();
                let is_stored = matches!(subject.owner, Owner::Contract);
                (gain > 0 || is_stored).then_some((
                    gain,
                    is_stored,
                    subject.function().is_none(),
                    subject.is_lasting(),
                    blocks.len(),
                ))
            };
            let ranked = open.iter().enumerate().rev().filter_map(|(at, it)| Some((worth(it)?, at)));
            let Some((_, best)) = ranked.max_by_key(|it| it.0) else { break };
            let (subject, blocks) = open.remove(best);
            let kind = match (subject.function(), subject.result) {
                (None, _) => Kind::Storage,
                (_, None) => Kind::Parameter,
                _ => Kind::Result,
            };
            questions.push(self.ask(
                kind,
                subject,
                &blocks.iter().map(|&at| self.typing.unchecked[at]).collect(),
            ));
            covered.extend(blocks);
        }
        questions
    }

    fn reading(&self, subject: &Subject) -> Reading {
        match subject.variable.name.filter(|_| !matches!(subject.variable.ty, ast::Type::Mapping { .. })) {
            Some(name) => self.lexicon().read_name(&name),
            None => self.lexicon().read_result(&subject.name()),
        }
    }

    fn is_measure(&self, subject: &Subject) -> bool {
        self.index.content(&subject.variable.ty) == Content::Number && measures(&self.reading(subject))
    }

    /// A number whose name says nothing must be wide, lasting and used in arithmetic to be worth a question.
    fn is_counted_with(&self, subject: &Subject, operations: &[usize]) -> bool {
        let computes = |&at: &usize| {
            let (file, span) = self.typing.unchecked[at];
            self.sources.file(file).text[span.start as usize..span.end as usize]
                .contains(['+', '-', '*', '/', '<', '>', '('])
        };
        let is_narrow = matches!(subject.variable.ty, ast::Type::Int { bits: ..=24, .. });
        !self.reading(subject).is_silent()
            || !is_narrow && subject.is_lasting() && operations.iter().any(computes)
    }

    fn is_address(&self, variable: &ast::Variable) -> bool {
        matches!(self.index.content(&variable.ty), Content::Address | Content::Unread)
    }

    fn ask(&self, kind: Kind, subject: &Subject<'a>, uses: &Uses) -> Question {
        let (lexicon, comment) = (self.lexicon(), subject.comment());
        let (names, token) = self.names(subject);
        let (name, prose) = (self.reading(subject), lexicon.read_comment(&comment));
        let inferred =
            subject.mention.filter(|it| !it.is_vague).and_then(|it| it.types.first()).map(String::as_str);
        let guess = match kind {
            Kind::Token => guess::token(lexicon, &subject.name()),
            Kind::Feed => guess::feed(&prose, token),
            _ => guess::number(&Hints { name, comment: prose, inferred, token }),
        };
        // An inferred unit may be in the names of some caller.
        let is_in_scope = |word: &str| {
            !word.starts_with(|first: char| first.is_alphabetic() || first == '_')
                || ["1", "this", "shares", "seconds", "blocks"].contains(&word)
                || names.iter().any(|it| it == word)
        };
        let unit = guess.split_once('{').and_then(|it| it.1.rsplit_once('}')).map_or("", |it| it.0);
        let guess = if words(unit).all(is_in_scope) { guess } else { guess::UNKNOWN.to_owned() };
        Question {
            kind,
            key: subject.key_for(&names.join(" ")),
            place: Excerpt::new(self.sources, (subject.scope.file_id, subject.variable.span)),
            comment: shortened(&comment, 240),
            guess,
            operations: uses.len(),
            uses: self.excerpts(uses, subject.name()),
            names,
        }
    }

    /// What a type there can name, the nearest first, and the token among those if one stands out.
    fn names(&self, subject: &Subject<'a>) -> (Vec<String>, Option<Name>) {
        let mut near = match subject.owner {
            Owner::Struct(own) => own.fields.iter().collect(),
            _ => subject.target().neighbours(self.index),
        };
        near.retain(|it| self.is_address(it) && it.span != subject.variable.span);
        let is_token = |variable: &ast::Variable, name: Name| {
            let ty = crate::index::type_name(&variable.ty).unwrap_or_default();
            ty.contains("ERC20") || self.lexicon().tags(&name).has(Tag::Token)
        };
        let named =
            near.iter().filter(|it| !crate::index::is_collection(it)).filter_map(|it| Some((*it, it.name?)));
        let (tokens, others): (Vec<_>, Vec<_>) = named.partition(|it| is_token(it.0, it.1));
        let levels = std::iter::successors(Some(&subject.variable.ty), |ty| match ty {
            ast::Type::Mapping { value: inner, .. } | ast::Type::Array(inner) => Some(&**inner),
            _ => None,
        });
        let is_keyed = |ty: &ast::Type| matches!(ty, ast::Type::Mapping { key, .. } if matches!(self.index.content(key), Content::Address | Content::Unread));
        let keys =
            Vec::from_iter(subject.keys().into_iter().zip(levels).filter(|it| is_keyed(it.1)).map(|it| it.0));
        // A table of feeds is looked up by the token that each prices.
        let key = keys
            .iter()
            .find(|it| self.is_address(subject.variable) || self.lexicon().tags(it).has(Tag::Token));
        let token = key
            .map(|key| Name::from(key.as_str()))
            .or(tokens.first().filter(|_| tokens.len() == 1).map(|it| it.1));
        let variables = tokens.iter().chain(&others).map(|it| it.1.to_string());
        (self.with_units(keys.iter().cloned().chain(variables).take(MAX_NAMES).collect()), token)
    }

    fn with_units(&self, mut names: Vec<String>) -> Vec<String> {
        let units = self.declarations.units.iter().map(|unit| unit.name.as_str());
        names.extend(units.chain(["this", "USD", "native"]).map(str::to_owned));
        let mut seen = BTreeSet::new();
        names.retain(|name| seen.insert(name.clone()));
        names
    }

    /// A few lines of these operations, first those that spell the name.
    fn excerpts(&self, uses: &Uses, name: Name) -> Vec<Excerpt> {
        let mut lines = Vec::from_iter(uses.iter().map(|&place| Excerpt::new(self.sources, place)));
        lines.dedup();
        lines.sort_by_key(|line| words(&line.code).all(|word| name != word));
        lines.truncate(MAX_USES);
        lines
    }
}

/// Ids, counters and counts of digits have no unit to ask for.
fn measures(name: &Reading) -> bool {
    match name.quantity {
        Some((quantity, _)) => !matches!(quantity, Quantity::Count | Quantity::Digits),
        None => !name.tags.has(Tag::Identifier) && !name.tags.has(Tag::Kind),
    }
}

fn shortened(text: &str, most: usize) -> String {
    text.char_indices().nth(most).map_or(text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}
