//! What the editor does as a line is typed: colours, completion, hints, and knowing when an entry has ended.

use std::borrow::Cow;

use colored::Colorize;
use rustyline::Context;
use rustyline::completion::{Completer, Pair};
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::{Hint, Hinter};
use rustyline::validate::{ValidationContext, ValidationResult, Validator};

use super::{Vocabulary, tokens};
use crate::repl::entries::{Kind, unfinished_entry};
use crate::syntax::Syntax;

/// Helps with top-level input, and leaves the program's input and the answers to dialogues alone.
pub struct Assistant {
    pub vocabulary: Vocabulary,
    is_top_level: bool,
    shows_pair: std::cell::Cell<bool>,
}

impl Assistant {
    pub fn new(vocabulary: Vocabulary, is_top_level: bool) -> Assistant {
        Assistant { vocabulary, is_top_level, shows_pair: true.into() }
    }
}

impl rustyline::Helper for Assistant {}

impl Validator for Assistant {
    fn validate(&self, context: &mut ValidationContext) -> rustyline::Result<ValidationResult> {
        let is_open = self.is_top_level && unfinished_entry(&format!("{}\n", context.input())).is_some();
        Ok(if is_open { ValidationResult::Incomplete } else { ValidationResult::Valid(None) })
    }
}

impl Completer for Assistant {
    type Candidate = Pair;

    fn complete(&self, line: &str, cursor: usize, _: &Context) -> rustyline::Result<(usize, Vec<Pair>)> {
        // A tab that is pasted as layout must not turn into a name.
        let (before, tab) = (&line[..cursor], || Pair { display: String::new(), replacement: "\t".to_owned() });
        let is_layout = before.is_empty()
            || !before.starts_with(':') && before.ends_with(|last: char| last.is_whitespace() || last == ',');
        Ok(if is_layout || !self.is_top_level { (cursor, vec![tab()]) } else { self.vocabulary.complete(before) })
    }
}

/// A hint that is only to be read, so the right arrow does not insert it.
pub struct Advice(String);

impl Hint for Advice {
    fn display(&self) -> &str {
        &self.0
    }

    fn completion(&self) -> Option<&str> {
        None
    }
}

impl Hinter for Assistant {
    type Hint = Advice;

    fn hint(&self, line: &str, cursor: usize, _: &Context) -> Option<Advice> {
        if !self.is_top_level || cursor < line.len() {
            return None;
        }
        let advice = self.vocabulary.hint(line).or_else(|| {
            let is_prolog = unfinished_entry(line.ends_with('\n').then_some(line)?)? == Kind::Terms(Syntax::Prolog);
            Some(if is_prolog { "a full stop ends the query" } else { "a parenthesis is still open" }.to_owned())
        })?;
        Some(Advice(format!("   % {advice}")))
    }
}

impl Highlighter for Assistant {
    fn highlight<'l>(&self, line: &'l str, cursor: usize) -> Cow<'l, str> {
        if self.is_top_level {
            tokens::colour(line, self.shows_pair.get().then_some(cursor)).into()
        } else {
            line.into()
        }
    }

    fn highlight_prompt<'b, 's: 'b, 'p: 'b>(&'s self, prompt: &'p str, _: bool) -> Cow<'b, str> {
        if self.is_top_level { prompt.green().to_string().into() } else { prompt.into() }
    }

    fn highlight_hint<'h>(&self, hint: &'h str) -> Cow<'h, str> {
        hint.dimmed().to_string().into()
    }

    fn highlight_char(&self, _: &str, _: usize, kind: CmdKind) -> bool {
        self.shows_pair.set(kind != CmdKind::ForcedRefresh);
        self.is_top_level && colored::control::SHOULD_COLORIZE.should_colorize()
    }
}
