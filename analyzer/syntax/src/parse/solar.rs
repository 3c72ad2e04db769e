//! Calls solar's parser and words its errors.

use std::sync::Arc;

use solar_parse::Parser;
use solar_parse::ast::{Arena, Item};
use solar_parse::interface::Session;
use solar_parse::interface::data_structures::sync::RwLock;
use solar_parse::interface::diagnostics::{Diag, DiagCtxt, InMemoryEmitter};
use solar_parse::interface::source_map::FileName;
use solar_parse::token::Token;

use super::SyntaxError;

pub(super) struct Solar {
    session: Session,
    diagnostics: Arc<RwLock<Vec<Diag>>>,
}

impl Solar {
    /// Runs `work` in this thread's session. A session costs more to make than a file to parse.
    pub fn with<T>(work: impl FnOnce(&Solar) -> T) -> T {
        thread_local!(static SOLAR: Solar = Solar::new());
        SOLAR.with(|solar| solar.session.enter_sequential(|| work(solar)))
    }

    fn new() -> Self {
        let (emitter, diagnostics) = InMemoryEmitter::new();
        let context = DiagCtxt::new(Box::new(emitter)).with_flags(|flags| {
            flags.can_emit_warnings = false;
            // The same error at the same offset of another file is not a repeat.
            flags.deduplicate_diagnostics = false;
        });
        let session = Session::builder().dcx(context).single_threaded().build();
        // Spans are plain offsets into our text, but solar looks up a file when it reports one.
        session.source_map().new_source_file(FileName::Stdin, "").expect("an empty file fits");
        Self { session, diagnostics }
    }

    pub fn session(&self) -> &Session {
        &self.session
    }

    /// Any error fails the parse, even one from which solar recovered.
    pub fn parse<'a>(
        &self,
        arena: &'a Arena,
        tokens: Vec<Token>,
        text: &str,
    ) -> Result<&'a [Item<'a>], SyntaxError> {
        let start = tokens[0].span.lo().0;
        let parsed = Parser::new(&self.session, arena, tokens).parse_file().map_err(|error| error.emit());
        let diagnostics = std::mem::take(&mut *self.diagnostics.write());
        match (parsed, diagnostics.first()) {
            (_, Some(diagnostic)) => Err(describe(diagnostic, start, text)),
            (Ok(unit), None) => Ok(&arena.alloc(unit).items.raw),
            (Err(_), None) => Err(SyntaxError { offset: start, message: "syntax error".into() }),
        }
    }
}

fn describe(diagnostic: &Diag, start: u32, text: &str) -> SyntaxError {
    let span = diagnostic.span.primary_span().filter(|span| !span.is_dummy());
    let offset = span.map_or(start, |span| span.lo().0);
    let label = diagnostic.label();
    if label.contains("recursion limit") {
        return SyntaxError::too_deep(offset);
    }
    // solar saw stand-ins for some tokens, so quote the source instead of its message.
    let found = span.and_then(|span| text[span.to_range()].lines().next());
    let found = found.map_or("end of the declaration".into(), |found| format!("`{found:.40}`"));
    let reason = match label.split_once(", found ") {
        Some((expected, _)) if expected.len() <= 40 => format!("{expected}, found {found}"),
        Some(_) => format!("unexpected {found}"),
        None => label.into_owned(),
    };
    SyntaxError { offset, message: format!("syntax error: {reason}") }
}
