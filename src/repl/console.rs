//! Standard output and standard error, shared by the top level and the program.
//!
//! Output is buffered. It is flushed before anything goes to standard error, before any wait for input, and at exit,
//! so the streams keep their order and a dialogue through pipes cannot deadlock. Under `--json` only replies reach
//! standard output: what is written while a reply is being made becomes part of it.

use std::io::{self, BufWriter, IsTerminal, Stdout, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::render;
use crate::diagnostic::{Diagnostic, Severity};
use crate::engine::Interrupter;

/// A handle on the output. As a `Write` it is the program's standard output.
#[derive(Clone)]
pub struct Console(Arc<Mutex<State>>);

struct State {
    output: BufWriter<Stdout>,
    is_terminal: bool,
    is_json: bool,
    colours_errors: bool,
    captured: Option<Vec<u8>>,
    /// The most that a program may write into one reply.
    capture_limit: usize,
    is_mid_line: bool,
    /// On a terminal, the unfinished last line, which is the prompt if the program goes on to read.
    last_line: Vec<u8>,
    /// Why output has stopped. Nothing more is written after that.
    failure: Option<io::Error>,
    interrupter: Interrupter,
    has_errors: bool,
    first_error: Option<String>,
}

const BUFFER_BYTES: usize = 1 << 16;
const LONGEST_PROMPT: usize = 1 << 10;

impl Console {
    pub fn new(is_json: bool, capture_limit: usize) -> Console {
        let allows_colour = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
            && std::env::var_os("TERM").is_none_or(|terminal| terminal != "dumb");
        let is_terminal = io::stdout().is_terminal();
        colored::control::set_override(allows_colour && is_terminal && !is_json);
        Console(Arc::new(Mutex::new(State {
            output: BufWriter::with_capacity(BUFFER_BYTES, io::stdout()),
            is_terminal,
            is_json,
            colours_errors: allows_colour && io::stderr().is_terminal(),
            captured: None,
            capture_limit,
            is_mid_line: false,
            last_line: Vec::new(),
            failure: None,
            interrupter: Interrupter::default(),
            has_errors: false,
            first_error: None,
        })))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Makes a closed output stop the running query.
    pub fn stop_on_failure(&self, interrupter: Interrupter) {
        self.state().interrupter = interrupter;
    }

    /// Whether a person is watching the text.
    pub fn is_terminal(&self) -> bool {
        let state = self.state();
        state.is_terminal && !state.is_json
    }

    pub fn is_json(&self) -> bool {
        self.state().is_json
    }

    pub fn print(&self, text: &str) {
        self.state().write(text.as_bytes());
    }

    /// Prints whole lines, after ending one that the program has left open.
    pub fn print_lines(&self, text: &str) {
        let mut state = self.state();
        state.end_line();
        state.write(text.as_bytes());
        state.end_line();
    }

    pub fn end_line(&self) {
        self.state().end_line();
    }

    pub fn flush_now(&self) {
        self.state().flush();
    }

    /// Takes over the line that the program has left open on a terminal.
    pub fn take_open_line(&self) -> String {
        let mut state = self.state();
        state.is_mid_line &= !state.is_terminal;
        String::from_utf8_lossy(&std::mem::take(&mut state.last_line)).into_owned()
    }

    pub fn begin_reply(&self) {
        let mut state = self.state();
        state.first_error = None;
        state.captured = state.is_json.then(Vec::new);
    }

    /// What has been written since [`Self::begin_reply`], under `--json`.
    pub fn take_captured(&self) -> String {
        String::from_utf8_lossy(&self.state().captured.take().unwrap_or_default()).into_owned()
    }

    pub fn print_json(&self, line: &[u8]) {
        self.state().send(line);
    }

    pub fn forget_first_error(&self) {
        self.state().first_error = None;
    }

    /// The first error since [`Self::begin_reply`].
    pub fn first_error(&self) -> Option<String> {
        self.state().first_error.clone()
    }

    pub fn has_errors(&self) -> bool {
        self.state().has_errors
    }

    pub fn report(&self, diagnostic: &Diagnostic) {
        let mut state = self.state();
        // A failed output stops the query by an interrupt, which is no news.
        if state.failure.is_some() && state.interrupter.is_raised() {
            return;
        }
        if diagnostic.severity == Severity::Error {
            state.has_errors = true;
            state.first_error.get_or_insert_with(|| diagnostic.to_string());
        }
        let text = render::diagnostic(diagnostic, state.colours_errors);
        state.tell(&text);
    }

    /// Says something on standard error that is neither an answer nor a fault.
    pub fn remark(&self, text: &str) {
        let mut state = self.state();
        let text = render::remark(text, state.colours_errors);
        state.tell(&text);
    }

    pub fn is_interrupted(&self) -> bool {
        self.state().interrupter.is_raised()
    }

    pub fn is_closed(&self) -> bool {
        self.state().failure.is_some()
    }

    /// Flushes for the last time. A reader that has gone away is no error.
    pub fn close(&self) {
        self.flush_now();
        self.state().interrupter.clear();
        let failure = self.state().failure.as_ref().map(io::Error::kind);
        if let Some(cause) = failure.filter(|&cause| cause != io::ErrorKind::BrokenPipe) {
            self.report(&Diagnostic::error(format!("cannot write the output: {cause}")));
        }
    }
}

impl State {
    fn write(&mut self, bytes: &[u8]) {
        let Some(&last) = bytes.last() else { return };
        self.is_mid_line = last != b'\n';
        match &mut self.captured {
            Some(captured) => captured.extend_from_slice(bytes),
            None if self.is_json => self.write_error(bytes),
            None => self.send(bytes),
        }
    }

    fn send(&mut self, bytes: &[u8]) {
        if self.failure.is_none() {
            let outcome = self.output.write_all(bytes);
            self.check(outcome);
        }
        if self.is_terminal {
            let newline = bytes.iter().rposition(|&byte| byte == b'\n');
            if newline.is_some() {
                self.last_line.clear();
                self.flush();
            }
            let room = LONGEST_PROMPT - self.last_line.len();
            self.last_line.extend(bytes[newline.map_or(0, |at| at + 1)..].iter().take(room));
        }
    }

    fn end_line(&mut self) {
        if self.is_mid_line {
            self.write(b"\n");
        }
    }

    fn flush(&mut self) {
        if self.failure.is_none() {
            let outcome = self.output.flush();
            self.check(outcome);
        }
    }

    fn check(&mut self, outcome: io::Result<()>) {
        if let Err(error) = outcome {
            self.failure = Some(error);
            self.interrupter.interrupt();
        }
    }

    fn tell(&mut self, text: &str) {
        if self.is_terminal && !self.is_json {
            self.end_line();
            // This covers the ^C that the terminal may have echoed.
            self.send(b"\r");
            self.last_line.clear();
        }
        self.write_error(format!("{text}\n").as_bytes());
    }

    fn write_error(&mut self, bytes: &[u8]) {
        self.flush();
        // There is nowhere left to report a failure of standard error.
        let _ = io::stderr().write_all(bytes);
    }
}

impl Write for Console {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut state = self.state();
        if state.captured.as_ref().is_some_and(|captured| captured.len() + bytes.len() > state.capture_limit) {
            return Err(io::ErrorKind::OutOfMemory.into());
        }
        state.write(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.flush_now();
        Ok(())
    }
}

/// The program's standard error.
pub struct ErrorStream(pub Console);

impl Write for ErrorStream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.state().write_error(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
