//! What a query or a command comes to, in a form that can be shown as text or as JSON.

use serde_json::Value;

use crate::diagnostic::Diagnostic;
use crate::error::Stop;

pub type Outcome = Result<Reply, Failure>;

#[derive(Clone, Debug)]
pub struct Reply {
    pub(super) status: &'static str,
    pub(super) text: String,
    pub(super) keys: Vec<(String, Json)>,
}

/// Answers are written as JSON at once, since a tree of them would be many times larger.
#[derive(Clone, Debug)]
pub(super) enum Json {
    Tree(Value),
    Written(Vec<u8>),
}

impl Reply {
    /// A command's success, with the lines to show a person. They may be coloured, and there may be none.
    pub fn ok(text: impl Into<String>) -> Reply {
        Reply::new("ok", text)
    }

    pub(super) fn new(status: &'static str, text: impl Into<String>) -> Reply {
        Reply { status, text: text.into(), keys: Vec::new() }
    }

    /// Adds a key for `--json`.
    pub fn with(self, key: &str, value: impl Into<Value>) -> Reply {
        self.with_json(key, Json::Tree(value.into()))
    }

    pub(super) fn with_json(mut self, key: &str, value: Json) -> Reply {
        match self.keys.iter_mut().find(|(known, _)| known == key) {
            Some((_, old)) => *old = value,
            None => self.keys.push((key.to_owned(), value)),
        }
        self
    }

    pub(super) fn silent(self) -> Reply {
        Reply { text: String::new(), ..self }
    }

    /// One object on a line.
    pub(super) fn into_json(self) -> Vec<u8> {
        let mut line = Vec::with_capacity(128);
        line.extend(b"{\"status\":");
        write_json(&mut line, self.status);
        for (key, value) in self.keys {
            line.push(b',');
            write_json(&mut line, &key);
            line.push(b':');
            match value {
                Json::Tree(value) => write_json(&mut line, &value),
                Json::Written(text) => line.extend(text),
            }
        }
        line.extend(b"}\n");
        line
    }
}

pub(super) fn write_json(out: &mut Vec<u8>, value: &(impl serde::Serialize + ?Sized)) {
    // Text and trees can always be written to memory.
    let _ = serde_json::to_writer(out, value);
}

/// Why a command or a query did not finish.
#[derive(Debug)]
pub enum Failure {
    /// A fault that has yet to be shown.
    Fault(Diagnostic),
    /// An interrupt, a limit or `halt/1`.
    Stopped(Stop),
    /// Faults that have gone to [`Session::report`](super::Session::report) already.
    Reported,
}

impl Failure {
    pub fn new(message: impl Into<String>) -> Failure {
        Failure::Fault(Diagnostic::error(message))
    }

    /// For a text that would take more than the memory limit.
    pub(super) fn too_large(what: &str) -> Failure {
        Diagnostic::error(format!("{what} is too large to show within the memory limit"))
            .with_hint("raise --memory-limit")
            .into()
    }
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Failure {
        Failure::Fault(diagnostic)
    }
}

impl From<Stop> for Failure {
    fn from(stop: Stop) -> Failure {
        Failure::Stopped(stop)
    }
}

/// A count with its noun, such as "1 match" or "2 matches".
pub fn counted<N: std::fmt::Display + From<u8> + PartialEq>(count: N, noun: &str) -> String {
    match noun.strip_suffix("ry") {
        _ if count == N::from(1) => format!("1 {noun}"),
        Some(stem) => format!("{count} {stem}ries"),
        None if noun.ends_with("ch") => format!("{count} {noun}es"),
        None => format!("{count} {noun}s"),
    }
}
