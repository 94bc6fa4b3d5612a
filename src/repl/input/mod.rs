//! One buffer on standard input, shared by the top level and the program.
//!
//! Whoever reads next gets the next byte. Output is flushed only when a read has to wait, which keeps a long script
//! fast.

mod pipe;
mod program;

use std::io::{self, IsTerminal};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use self::pipe::Pipe;
pub use self::program::ProgramInput;
use super::console::Console;
use super::editor::{Editor, Key};
use super::entries::{Entry, Splitter};
use crate::syntax::is_layout;

/// A handle on a source of lines.
#[derive(Clone)]
pub struct Input(Arc<Mutex<State>>);

struct State {
    name: &'static str,
    source: Source,
    /// What has come from the source, and how much of it has been used.
    chunk: Arc<[u8]>,
    position: usize,
    /// Whole lines that the top level has taken from `chunk`, and how much of them it has used.
    taken: String,
    used: usize,
    /// The line of the next unused byte.
    line: usize,
    /// The most bytes that one entry may have.
    limit: usize,
}

enum Source {
    /// There is nothing but the first chunk.
    Fixed,
    Pipe(Pipe),
    Terminal(Console, Box<Editor>),
}

/// Who is waiting for a line.
#[derive(Clone, Copy)]
pub enum Prompt<'a> {
    TopLevel(&'a str),
    /// A dialogue or the program, which has written its own prompt.
    Written,
}

impl Input {
    pub fn standard(console: Console, limit: usize) -> Input {
        let is_terminal = io::stdin().is_terminal();
        let source =
            if is_terminal { Source::Terminal(console, Box::default()) } else { Source::Pipe(Pipe::new(console)) };
        Input::new("input", source, "", limit)
    }

    pub fn of_lines(name: &'static str, lines: &[impl AsRef<str>]) -> Input {
        Input::new(
            name,
            Source::Fixed,
            &lines.iter().flat_map(|line| [line.as_ref(), "\n"]).collect::<String>(),
            usize::MAX,
        )
    }

    fn new(name: &'static str, source: Source, text: &str, limit: usize) -> Input {
        let chunk = text.as_bytes().into();
        Input(Arc::new(Mutex::new(State {
            name,
            source,
            chunk,
            position: 0,
            taken: String::new(),
            used: 0,
            line: 1,
            limit,
        })))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn is_terminal(&self) -> bool {
        matches!(self.state().source, Source::Terminal(..))
    }

    /// Whether a person is there to press a key, with nothing that they have entered still to be read.
    pub fn awaits_keys(&self) -> bool {
        let state = self.state();
        let is_drained = state.position == state.chunk.len() && state.taken[state.used..].trim().is_empty();
        is_drained && matches!(state.source, Source::Terminal(..))
    }

    /// The next entry, or `None` at the end. A line from the command line needs no full stop if `is_whole` accepts it.
    pub fn entry(
        &self,
        prompt: Prompt,
        iso: bool,
        mut is_whole: impl FnMut(&str) -> bool,
    ) -> io::Result<Option<Entry>> {
        let (mut state, mut splitter) = (self.state(), Splitter::new(iso));
        let (kind, span, end) = loop {
            let text = &state.taken[state.used..];
            if let Some((kind, span)) = splitter.find(text) {
                break (kind, span.clone(), span.end);
            }
            let (unfinished, length) = (splitter.unfinished(text), text.len());
            if let (Source::Fixed, Some((kind, span))) = (&state.source, &unfinished)
                && is_whole(&text[span.clone()])
            {
                break (*kind, span.clone(), length);
            }
            if unfinished.is_none() {
                state.discard();
                splitter = Splitter::new(iso);
            }
            match (state.take_line(prompt), unfinished) {
                (Ok(true), _) => {}
                (Ok(false), Some((kind, span))) => break (kind, span, length),
                (Ok(false), None) => return Ok(None),
                (Err(error), _)
                    if error.kind() == io::ErrorKind::Interrupted && matches!(state.source, Source::Terminal(..)) =>
                {
                    state.discard();
                    splitter = Splitter::new(iso);
                }
                (Err(error), _) => return Err(error),
            }
        };
        state.advance(span.start);
        let text = state.taken[state.used..][..span.len()].to_owned();
        let entry = Entry { kind, text, source: state.name, line: state.line };
        state.advance(end - span.start);
        // The end of a query's line is not the program's input.
        let rest = state.taken[state.used..].trim_start_matches(|next| is_layout(next) && next != '\n');
        if !entry.text.ends_with('\n') && rest.starts_with(['\n', '%']) {
            state.discard();
        }
        Ok(Some(entry))
    }

    /// Does something with the line editor, if there is one.
    pub fn with_editor(&self, work: impl FnOnce(&mut Editor)) {
        if let Source::Terminal(_, editor) = &mut self.state().source {
            work(editor);
        }
    }

    /// [`Self::line`] after a prompt. A line that no person has typed is shown after it.
    pub fn answer(&self, console: &Console, prompt: &str, is_left: fn(&str) -> bool) -> io::Result<Option<String>> {
        let is_typed = self.awaits_keys();
        console.end_line();
        console.print(prompt);
        let line = self.line(is_left)?;
        if !is_typed {
            console.print(&format!("{}\n", line.as_deref().unwrap_or_default()));
        }
        Ok(line)
    }

    /// One key from a person, or else a line of at most one character. Any other line is left for the top level.
    pub fn key(&self, console: &Console, prompt: &str) -> io::Result<Option<char>> {
        if !self.awaits_keys() || !console.is_terminal() {
            let line = self.answer(console, prompt, |line| line.trim().len() > 1 || line.trim() == ";")?;
            return Ok(line.map(|line| line.trim().chars().next().unwrap_or('\n')));
        }
        let key = match self.press(prompt)? {
            Key::Character(key) if !key.is_control() => key,
            _ => ' ',
        };
        console.print_lines(&format!("{prompt}{key}"));
        Ok(Some(key))
    }

    /// Shows a prompt until a person presses a key. Ctrl-C and Ctrl-D are `Interrupted` errors.
    pub fn press(&self, prompt: &str) -> io::Result<Key> {
        match &mut self.state().source {
            Source::Terminal(console, editor) => editor.read_key(prompt, console),
            _ => Ok(Key::Other),
        }
    }

    /// The next line without its end, or `None` at the end of the input. Ctrl-C is an `Interrupted` error.
    /// A line that `is_left` accepts stays unread, and also gives `None`.
    pub fn line(&self, is_left: fn(&str) -> bool) -> io::Result<Option<String>> {
        let mut state = self.state();
        if state.used == state.taken.len() && !state.take_line(Prompt::Written)? || is_left(&state.taken[state.used..])
        {
            return Ok(None);
        }
        let line = state.taken[state.used..].to_owned();
        state.discard();
        Ok(Some(line.trim_end_matches('\n').to_owned()))
    }
}

impl State {
    fn advance(&mut self, length: usize) {
        self.line += self.taken[self.used..][..length].matches('\n').count();
        self.used += length;
        if self.used == self.taken.len() {
            self.taken.clear();
            self.used = 0;
        }
    }

    fn discard(&mut self) {
        self.advance(self.taken.len() - self.used);
    }

    /// Adds a line to `taken`, ended by a line feed whatever it ended in, and returns whether there was one.
    fn take_line(&mut self, prompt: Prompt) -> io::Result<bool> {
        let (mut line, mut ending) = (Vec::new(), None);
        while ending.is_none() && self.fill(prompt)? {
            let rest = &self.chunk[self.position..];
            let length = memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
            line.extend_from_slice(&rest[..length]);
            ending = rest.get(length).copied();
            self.position += length + usize::from(ending.is_some());
            if self.taken.len() + line.len() > self.limit {
                return Err(io::Error::other("an entry is too large for the memory limit"));
            }
        }
        if ending == Some(b'\r') && self.fill(prompt)? && self.chunk[self.position] == b'\n' {
            self.position += 1;
        }
        let is_line = ending.is_some() || !line.is_empty();
        self.taken.extend(is_line.then_some([&String::from_utf8_lossy(&line), "\n"]).into_iter().flatten());
        Ok(is_line)
    }

    /// Waits for more if the chunk is used up, and returns whether there is any.
    fn fill(&mut self, prompt: Prompt) -> io::Result<bool> {
        if self.position == self.chunk.len() {
            self.chunk = match &mut self.source {
                Source::Fixed => return Ok(false),
                Source::Pipe(pipe) => pipe.next_chunk(prompt)?.into(),
                Source::Terminal(console, editor) => {
                    self.line = 1;
                    editor.read(prompt, console)?.as_bytes().into()
                }
            };
            self.position = 0;
        }
        Ok(self.position < self.chunk.len())
    }
}
