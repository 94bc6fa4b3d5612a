//! Reading lines and keys from a person.
//!
//! Rustyline reads ahead, so whatever follows the first line of a paste waits in its buffer. Everything from the
//! terminal is therefore read through it, single keys too, and nothing is lost or taken out of turn.

mod assistant;
mod completion;
mod history;
mod tokens;

use std::io;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use console::{Term, measure_text_width};
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{Behavior, Cmd, CompletionType, ConditionalEventHandler, Config, Event, EventContext, EventHandler};
use rustyline::{KeyCode, KeyEvent, Modifiers, RepeatCount};

use self::assistant::Assistant;
pub use self::completion::Vocabulary;
use super::console::Console;
use super::input::Prompt;
use crate::diagnostic::Diagnostic;

type Inner = rustyline::Editor<Assistant, FileHistory>;

#[derive(Default)]
pub struct Editor {
    /// Made when it is first needed.
    inner: Option<Inner>,
    /// Where history is kept, until that fails.
    history: Option<PathBuf>,
    pub vocabulary: Vocabulary,
    /// What has been typed of the next line already.
    pub typed: String,
}

#[derive(Clone, Copy)]
pub enum Key {
    Character(char),
    Other,
}

impl Editor {
    /// One or more whole lines, or nothing after Ctrl-D. Ctrl-C is an `Interrupted` error.
    pub fn read(&mut self, prompt: Prompt, console: &Console) -> io::Result<String> {
        let (prompt, is_top_level) = match prompt {
            Prompt::TopLevel(prompt) => {
                console.end_line();
                (prompt.to_owned(), true)
            }
            Prompt::Written => {
                (Some(console.take_open_line()).filter(|line| !line.is_empty()).unwrap_or("|: ".to_owned()), false)
            }
        };
        console.flush_now();
        let (vocabulary, typed) = (std::mem::take(&mut self.vocabulary), std::mem::take(&mut self.typed));
        let editor = self.inner()?;
        editor.bind_sequence(KeyEvent::ctrl('@'), EventHandler::Conditional(Box::new(EarlyEnd(Instant::now()))));
        editor.set_helper(Some(Assistant::new(vocabulary, is_top_level)));
        let line = editor.readline_with_initial(&prompt, (&typed, ""));
        self.vocabulary = editor.helper_mut().map(|helper| std::mem::take(&mut helper.vocabulary)).unwrap_or_default();
        match line {
            Ok(line) => {
                if is_top_level {
                    self.remember(line.trim_end(), console);
                }
                Ok(line + "\n")
            }
            Err(ReadlineError::Eof) => Ok(String::new()),
            Err(error) => Err(as_io_error(error)),
        }
    }

    /// Shows a prompt until a key is pressed. What is pasted meanwhile becomes the start of the next line.
    pub fn read_key(&mut self, prompt: &str, console: &Console) -> io::Result<Key> {
        console.end_line();
        console.flush_now();
        let (editor, pressed) = (self.inner()?, Arc::new(OnceLock::new()));
        editor.set_helper(None);
        editor.bind_sequence(Event::Any, EventHandler::Conditional(Box::new(KeyCatcher(pressed.clone()))));
        let line = editor.readline(prompt);
        editor.unbind_sequence(Event::Any);
        let line = line.map_err(as_io_error)?;
        // A terminal that rustyline cannot drive gives a whole line.
        let Some(&key) = pressed.get() else { return Ok(line.chars().next().map_or(Key::Other, Key::Character)) };
        let terminal = Term::stdout();
        let rows = |line: &str| measure_text_width(line) / usize::from(terminal.size().1.max(1)) + 1;
        terminal.clear_last_lines([prompt, &line].concat().split('\n').map(rows).sum())?;
        self.typed += &line;
        Ok(if line.is_empty() { key } else { Key::Other })
    }

    fn inner(&mut self) -> io::Result<&mut Inner> {
        match &mut self.inner {
            Some(editor) => Ok(editor),
            none => {
                let config = Config::builder().max_history_size(history::ENTRIES).map_err(as_io_error)?;
                let config = config.completion_type(CompletionType::List).behavior(Behavior::PreferTerm).build();
                let editor = none.insert(Inner::with_config(config).map_err(as_io_error)?);
                self.history = history::file();
                // Neither loses anything by failing.
                if let Some(file) = self.history.as_ref().filter(|file| file.is_file()) {
                    let _ = history::trim(file);
                    let _ = editor.load_history(file);
                }
                Ok(editor)
            }
        }
    }

    fn remember(&mut self, entry: &str, console: &Console) {
        let is_new = self.inner.as_mut().is_some_and(|editor| editor.add_history_entry(entry).unwrap_or(false));
        if let Some(file) = self.history.as_ref().filter(|_| is_new)
            && let Err(error) = history::append(file, entry)
        {
            let message = format!("cannot keep the history in {}: {}", file.display(), error.kind());
            console.report(
                &Diagnostic::error(message).with_hint("HINDSIGHT_HISTORY names another file, or none if it is empty"),
            );
            self.history = None;
        }
    }
}

fn as_io_error(error: ReadlineError) -> io::Error {
    match error {
        ReadlineError::Interrupted | ReadlineError::Eof => io::ErrorKind::Interrupted.into(),
        error => io::Error::other(error),
    }
}

/// Ends a line at the first key, and keeps that key.
struct KeyCatcher(Arc<OnceLock<Key>>);

impl ConditionalEventHandler for KeyCatcher {
    fn handle(&self, event: &Event, _: RepeatCount, _: bool, _: &EventContext) -> Option<Cmd> {
        let key = match *event.get(0)? {
            KeyEvent(KeyCode::BracketedPasteStart, _) => return None,
            KeyEvent(KeyCode::Char('C' | 'D'), Modifiers::CTRL) => return Some(Cmd::Interrupt),
            KeyEvent(KeyCode::Char(character), Modifiers::NONE) => Key::Character(character),
            KeyEvent(KeyCode::Tab, _) => Key::Character('\t'),
            _ => Key::Other,
        };
        self.0.get_or_init(|| key);
        Some(Cmd::AcceptLine)
    }
}

/// A Ctrl-D that was typed while a query ran arrives as a zero byte. So does Ctrl-Space, but not with the prompt.
struct EarlyEnd(Instant);

impl ConditionalEventHandler for EarlyEnd {
    fn handle(&self, _: &Event, _: RepeatCount, _: bool, context: &EventContext) -> Option<Cmd> {
        (context.line().is_empty() && self.0.elapsed() < Duration::from_millis(500)).then_some(Cmd::EndOfFile)
    }
}
