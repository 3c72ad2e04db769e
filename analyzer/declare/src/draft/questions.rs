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
const MAX_TOKENS: usize = 2;
const MAX_FEEDS: usize = 4;
const MAX_CALLS: usize = 5;
const MAX_FORMULAS: usize = 8;
const MAX_DECIMALS: usize = 3;
const MAX_NUMBERS: usize = 6;
const MAX_QUESTIONS: usize = 25;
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
    Decimals,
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
        questions.extend(self.about_formulas());
        questions.extend(self.about_decimals());
        questions.extend(self.about_numbers());
        questions.sort_by_key(|question| question.kind == Kind::Token);
        let mut keys = BTreeSet::new();
        questions.retain(|question| keys.insert(question.key.clone()));
        questions.truncate(MAX_QUESTIONS);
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
                // A list of tokens, or a library's, may hold any.
                let is_one = |it: &&Subject| {
                    !crate::index::is_collection(it.variable) && self.is_token(it.variable, name)
                };
                return Some(self.ask(Kind::Token, self.holder(owner, name).filter(is_one)?, uses));
            }
            External::Feed(owner, name) => {
                let is_price = |it: &&Subject| {
                    let prose = format!("{name} {}", it.comment()).to_lowercase();
                    !prose.contains("sequencer") && !prose.contains("uptime")
                };
                return Some(self.ask(Kind::Feed, self.holder(owner, name).filter(is_price)?, uses));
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
        let uses_shown = self.lines(uses, function);
        Some(Question {
            kind: Kind::Call,
            key: format!(
                "{interface}.{function}.return{}",
                if count > 1 { position.to_string() } else { String::new() }
            ),
            place: uses_shown.first()?.clone(),
            comment: String::new(),
            guess: guess::number(&Hints {
                name,
                comment: Reading::default(),
                inferred: None,
                token: None,
                has_tokens: false,
            }),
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

    /// The results of the functions that work out a price, a value or a rate. A slip there contradicts
    /// nothing but the intent, so they are asked about even where their type is inferred.
    fn about_formulas(&self) -> Vec<Question> {
        let worth = |subject: &'a Subject<'a>| {
            let function = subject.function().filter(|it| it.mutability <= ast::Mutability::View)?;
            subject.result.and(subject.mention).filter(|it| it.types.len() <= 1)?;
            let (name, prose) = (self.reading(subject), self.lexicon().read_comment(&subject.comment()));
            let title = self.lexicon().read_result(&function.name);
            let is_rate = |it: &Reading| {
                use Quantity::*;
                matches!(it.quantity, Some((Price | Value | Fraction | Scaled | PerSecond | PerBlock, _)))
            };
            let mut lines = self.lines_of(subject.scope.file_id, function, scales);
            // An oracle that passes a price on as it is may owe its callers another scale.
            if lines.is_empty()
                && subject.is_lasting()
                && subject.result == Some(0)
                && title.is(Quantity::Price)
            {
                lines = self.lines_of(subject.scope.file_id, function, |line| {
                    line.trim_start().starts_with("return ")
                });
            }
            let is_stated = prose.scale.is_some() || name.scale.is_some();
            let rescales = |&(file, span): &(FileId, Span)| {
                let line = &self.sources.file(file).text[span.start as usize..span.end as usize];
                line.contains("**") || line.contains("1e") || line.to_lowercase().contains("decimals")
            };
            let only_rescales =
                function.parameters.len() <= 2 && lines.len() <= 2 && lines.iter().all(rescales);
            let is_wanted = !lines.is_empty()
                && self.is_measure(subject)
                && !self.lexicon().tags(&function.name).has(Tag::Arithmetic)
                && (is_stated
                    || is_rate(&name)
                    || is_rate(&title)
                    || only_rescales
                    || !prose.nouns.is_empty());
            let signs = [
                is_stated,
                is_rate(&name) || is_rate(&title),
                lines.iter().any(rescales),
                subject.is_lasting(),
            ];
            is_wanted.then(|| (signs.iter().filter(|it| **it).count(), subject, lines))
        };
        let mut all = Vec::from_iter(self.subjects.iter().filter_map(worth));
        // The first of each contract comes before the second of any.
        all.sort_by_key(|it| Reverse(it.0));
        let mut counts = std::collections::BTreeMap::<_, usize>::new();
        let mut all = Vec::from_iter(all.into_iter().map(|(worth, subject, lines)| {
            let count = counts.entry(subject.scope.name.as_str()).or_default();
            *count += 1;
            (worth.saturating_sub(*count - 1), subject, lines)
        }));
        all.sort_by_key(|it| Reverse(it.0));
        all.iter()
            .take(MAX_FORMULAS)
            .map(|(_, subject, lines)| self.ask(Kind::Result, subject, lines))
            .collect()
    }

    /// Decimals that are cached may be read from the wrong token, which only a declaration shows. That takes a
    /// second token, so only those with others beside them are asked about.
    fn about_decimals(&self) -> Vec<Question> {
        let is_cached = |it: &&Subject| {
            it.function().is_none()
                && !it.variable.is_constant
                && self.index.content(&it.variable.ty) == Content::Number
                && self.reading(it).is(Quantity::Digits)
        };
        let cached = Vec::from_iter(self.subjects.iter().filter(is_cached));
        let has_twin =
            |it: &&&Subject| cached.iter().filter(|other| other.scope.name == it.scope.name).count() > 1;
        let ask = |subject: &&Subject<'a>| {
            let (file, name) = (subject.scope.file_id, subject.name());
            let spells = |line: &str| words(line).any(|word| name == word);
            let functions = subject.scope.items.functions.iter();
            let uses = functions.flat_map(|function| self.lines_of(file, function, spells)).collect::<Uses>();
            (!uses.is_empty()).then(|| self.ask(Kind::Decimals, subject, &uses))
        };
        cached.iter().filter(has_twin).filter_map(ask).take(MAX_DECIMALS).collect()
    }

    fn lines_of(&self, file: FileId, function: &ast::Function, is_wanted: impl Fn(&str) -> bool) -> Uses {
        let text = &self.sources.file(file).text[function.span.start as usize..function.span.end as usize];
        let mut start = function.span.start;
        let lines = text.split_inclusive('\n').filter_map(|line| {
            let span = Span { start, end: start + line.len() as u32 };
            start = span.end;
            is_wanted(line).then_some((file, span))
        });
        lines.collect()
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
        let name = subject.name().to_lowercase();
        self.index.content(&subject.variable.ty) == Content::Number
            && measures(&self.reading(subject))
            && !["hash", "page", "salt"].iter().any(|word| name.contains(word))
    }

    /// A number that is not named as a quantity must be wide and lasting, and be an operand of arithmetic
    /// or of a test of size, to be worth a question. An id is only looked up and handed on.
    fn is_counted_with(&self, subject: &Subject, operations: &[usize]) -> bool {
        let computes = |&at: &usize| {
            let (file, span) = self.typing.unchecked[at];
            let code = &self.sources.file(file).text[span.start as usize..span.end as usize];
            is_operand(code, &subject.name()) || subject.result.is_some() && scales(code)
        };
        let is_narrow = matches!(subject.variable.ty, ast::Type::Int { bits: ..=24, .. });
        let name = self.reading(subject);
        name.quantity.is_some() && !(is_narrow && name.is(Quantity::Amount))
            || name.scale.is_some()
            || name.is_fee
            || !is_narrow && subject.is_lasting() && operations.iter().any(computes)
    }

    /// Whether its name or its comment bears out an inferred type, as far as to tell times from the rest.
    /// An amount with no decimals has as a rule been taken for a time or a count.
    pub fn bears_out(&self, subject: &Subject, ty: &str) -> bool {
        use Quantity::*;
        let prose = self.lexicon().read_comment(&subject.comment());
        let quantity = self.reading(subject).quantity.or(prose.quantity).map(|it| it.0);
        let is_time = ty.contains("{seconds}") || ty.contains("{blocks}");
        self.is_measure(subject)
            && !ty.starts_with("D0{")
            && match quantity {
                Some(quantity) => is_time == matches!(quantity, Instant | Duration | Time | Blocks),
                None => !is_time && subject.function().is_none(),
            }
    }

    fn takes_address(&self, subject: &Subject) -> bool {
        subject.function().is_some_and(|it| it.parameters.iter().any(|it| self.is_address(it)))
    }

    fn is_token(&self, variable: &ast::Variable, name: Name) -> bool {
        let ty = crate::index::type_name(&variable.ty).unwrap_or_default();
        ty.contains("ERC20") || self.lexicon().tags(&name).has(Tag::Token)
    }

    fn is_address(&self, variable: &ast::Variable) -> bool {
        matches!(self.index.content(&variable.ty), Content::Address | Content::Unread)
    }

    fn ask(&self, kind: Kind, subject: &Subject<'a>, uses: &Uses) -> Question {
        let (lexicon, comment) = (self.lexicon(), subject.comment());
        let (names, token, has_tokens) = self.names(subject);
        let (name, prose) = (self.reading(subject), lexicon.read_comment(&comment));
        // What a formula comes to is no guess at what it should come to.
        let inferred = subject.mention.filter(|it| !it.is_vague && kind != Kind::Result);
        let inferred = inferred.and_then(|it| it.types.first()).map(String::as_str);
        // A function that takes a token's address as often converts from that token as to it.
        let token = token
            .filter(|_| kind != Kind::Result || name.is(Quantity::Price) || !self.takes_address(subject));
        let guess = match kind {
            Kind::Token => guess::token(lexicon, &subject.name()),
            Kind::Feed => guess::feed(&name, &prose, token),
            Kind::Decimals => guess::decimals(&subject.name(), &names),
            _ => guess::number(&Hints { name, comment: prose, inferred, token, has_tokens }),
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
            uses: self.excerpts(uses, subject),
            names,
        }
    }

    /// What a type there can name, the nearest first; the token among those if one stands out; and whether
    /// there is any.
    fn names(&self, subject: &Subject<'a>) -> (Vec<String>, Option<Name>, bool) {
        let mut near = match subject.owner {
            Owner::Struct(own) => own.fields.iter().collect(),
            _ => subject.target().neighbours(self.index),
        };
        near.retain(|it| self.is_address(it) && it.span != subject.variable.span);
        near.retain(|it| it.name.is_none_or(|name| !name.to_lowercase().contains("deprecated")));
        let named =
            near.iter().filter(|it| !crate::index::is_collection(it)).filter_map(|it| Some((*it, it.name?)));
        let (tokens, others): (Vec<_>, Vec<_>) = named.partition(|it| self.is_token(it.0, it.1));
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
        (
            self.with_units(keys.iter().cloned().chain(variables).take(MAX_NAMES).collect()),
            token,
            !tokens.is_empty(),
        )
    }

    fn with_units(&self, mut names: Vec<String>) -> Vec<String> {
        let units = self.declarations.units.iter().map(|unit| unit.name.as_str());
        names.extend(units.chain(["this", "USD", "native"]).map(str::to_owned));
        let mut seen = BTreeSet::new();
        names.retain(|name| seen.insert(name.clone()));
        names
    }

    /// Operations that only depend on a number from afar say nothing of it.
    fn excerpts(&self, uses: &Uses, subject: &Subject) -> Vec<Excerpt> {
        let name =
            subject.function().filter(|_| subject.result.is_some()).map_or(subject.name(), |it| it.name);
        let is_near = |&(file, span): &(FileId, Span)| {
            self.is_address(subject.variable)
                || file == subject.scope.file_id
                    && subject.function().is_some_and(|it| it.span.contains(span))
                || words(&Excerpt::new(self.sources, (file, span)).code).any(|word| name == word)
        };
        self.lines(&uses.iter().copied().filter(is_near).collect(), name)
    }

    /// A few lines of these operations, first those that spell the name.
    fn lines(&self, uses: &Uses, name: Name) -> Vec<Excerpt> {
        let mut lines = Vec::from_iter(uses.iter().map(|&place| Excerpt::new(self.sources, place)));
        lines.dedup();
        lines.sort_by_key(|line| words(&line.code).all(|word| name != word));
        lines.truncate(MAX_USES);
        lines
    }
}

/// Whether a line multiplies or divides, by an operator or through a library.
fn scales(line: &str) -> bool {
    let code = line.split("//").next().unwrap_or_default().split("/*").next().unwrap_or_default().trim();
    let is_call = |word: &str| {
        ["mul", "Mul", "div", "Div"].iter().any(|it| word.contains(it)) && code.contains(&format!("{word}("))
    };
    !code.starts_with('*') && (code.contains(['*', '/']) || words(code).any(is_call))
}

/// Whether the name, with any keys after it, stands beside an arithmetic operator or in such a call.
fn is_operand(code: &str, name: &str) -> bool {
    const OPERATORS: [char; 6] = ['+', '-', '*', '/', '<', '>'];
    const CALLS: [&str; 4] = ["add", "sub", "mul", "div"];
    code.match_indices(name).any(|(at, _)| {
        let is_part = |it: char| crate::notation::is_name_character(it) || it == '.';
        let before = code[..at].trim_end_matches(is_part).trim_end().trim_end_matches('=').to_lowercase();
        let mut after = &code[at + name.len()..];
        while let Some((_, rest)) = after.split_once(']').filter(|_| after.starts_with('[')) {
            after = rest;
        }
        let callee = before.strip_suffix('(').and_then(|it| words(it).last()).unwrap_or_default();
        before.ends_with(OPERATORS) && !after.starts_with(".length")
            || after.trim_start().starts_with(OPERATORS)
            || CALLS.iter().any(|it| {
                callee.ends_with(it) || after.strip_prefix('.').is_some_and(|rest| rest.starts_with(it))
            })
    })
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
