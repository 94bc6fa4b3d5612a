//! Turning what a person typed, or a file of queries, into statements.

use std::io;

use super::entries::Entry;
use super::input::Prompt;
use super::{Failure, Session};
use crate::diagnostic::Diagnostic;
use crate::engine::Statement;
use crate::syntax::{Syntax, syntax_of, with_full_stop};

impl Session {
    /// Reads a QUERIES file in either syntax, and refuses one that is empty or has errors. `example:NAME` means
    /// `example:NAME.queries`, if there is one.
    pub fn read_queries(&mut self, name: &str) -> Result<Vec<Statement>, Failure> {
        let example = name.starts_with("example:").then(|| self.engine.read_file(&format!("{name}.queries")).ok());
        let text = example.flatten().map_or_else(|| self.read_file(name), Ok)?;
        let (mut queries, mut is_sound) = (Vec::new(), true);
        let syntax = if text.syntax() == Syntax::Sexp { Syntax::Sexp } else { syntax_of(&text.text) };
        for statement in self.engine.read(&text.name, &text.text, syntax) {
            is_sound &= statement.map(|query| queries.push(query)).map_err(|error| self.report(error)).is_ok();
        }
        match queries.is_empty() {
            _ if !is_sound => Err(Failure::Reported),
            true => Err(Failure::new(format!("{} holds no queries", text.name))),
            false => Ok(queries),
        }
    }

    /// Reads a command's QUERY or any other one term, in either syntax, with or without a full stop.
    pub fn parse_query(&mut self, text: &str) -> Result<Statement, Failure> {
        Ok(self.engine.read_query(text)?)
    }

    pub(super) fn read_entry(&mut self, prompt: Prompt) -> io::Result<Option<Entry>> {
        let (engine, mut completed) = (&mut self.engine, None);
        let entry = self.input.entry(prompt, engine.machine().dialect.iso, |text| {
            let text = with_full_stop(text);
            completed = matches!(engine.read("", &text, Syntax::Prolog)[..], [Ok(_)]).then_some(text);
            completed.is_some()
        })?;
        Ok(entry.map(|entry| Entry { text: completed.unwrap_or(entry.text), ..entry }))
    }

    /// The queries and clauses of an entry. Only its first error is kept, since an entry gets one reply.
    pub(super) fn statements_of(&mut self, entry: &Entry, syntax: Syntax) -> Vec<Result<Statement, Diagnostic>> {
        let statements = self.engine.read(entry.source, &entry.text, syntax);
        let Some(mut error) = statements.iter().find_map(|statement| statement.as_ref().err()).cloned() else {
            return statements;
        };
        if let Some(location) = &mut error.location {
            location.line += entry.line - 1;
        }
        let bare = entry.text.strip_suffix('.').filter(|bare| syntax_of(bare) == Syntax::Sexp);
        vec![Err(if bare.is_some() { error.with_note("an s-expression takes no full stop") } else { error })]
    }
}
