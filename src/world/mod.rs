//! What a program can see of the world outside the machine, all of it supplied by whoever hosts the engine.

mod encoding;
mod loading;
mod port;
mod stream;
mod system;

use std::collections::VecDeque;
use std::io::{self, BufRead, Write};

pub use encoding::{as_utf8, read_text};
pub use loading::{Load, Postponed, Source, SourceId};
pub use port::Port;
pub use stream::{EndAction, Mode, Position, Stream, StreamId, Streams};
pub use system::{Clock, System};

use crate::diagnostic::{Diagnostic, Severity};
use crate::syntax::Reader;
use crate::term::Term;

/// The streams and services that an engine is given. The default reads nothing and discards everything.
pub struct Host {
    pub input: Box<dyn BufRead + Send>,
    /// Whether `input` flushes `output` before it waits. If not, the engine does so before each line that it reads.
    pub flushes_for_input: bool,
    /// The engine does not buffer these two.
    pub output: Box<dyn Write + Send>,
    pub error: Box<dyn Write + Send>,
    /// Receives warnings and errors that do not end a query, such as those met while loading.
    pub report: Box<dyn FnMut(Diagnostic) + Send>,
    /// The text of a built-in example, from the name that follows `example:`, beside its name with its extension.
    pub example: fn(&str) -> Option<(&'static str, &'static str)>,
    /// What the `argv` flag holds.
    pub arguments: Vec<String>,
    /// Whether a program may reach files and the environment. The host's own loads need no permission.
    pub allows_system: bool,
}

impl Default for Host {
    fn default() -> Host {
        Host {
            input: Box::new(io::empty()),
            flushes_for_input: false,
            output: Box::new(io::sink()),
            error: Box::new(io::sink()),
            report: Box::new(drop),
            example: |_| None,
            arguments: Vec::new(),
            allows_system: false,
        }
    }
}

#[derive(Default)]
pub struct World {
    pub host: Host,
    /// Every text that has been loaded. `SourceId(n)` is at `n - 1`.
    pub sources: Vec<Source>,
    /// The loads under way, innermost last.
    pub loads: Vec<Load>,
    /// How many errors have been reported.
    pub errors: usize,
    /// The goals of `at_halt/1`, in the order in which they will run.
    pub at_halt: VecDeque<Term>,
    pub streams: Streams,
    pub clock: Clock,
    /// What queries and `read_term/2` are read with, and the text of the last term that came from a stream.
    pub reader: Reader,
    pub term_text: String,
    system: System,
}

impl World {
    /// The world of a worker, which has the same program, and no streams or files.
    pub fn fork(&self) -> World {
        let host = Host { example: self.host.example, arguments: self.host.arguments.clone(), ..Host::default() };
        World { host, sources: self.sources.clone(), clock: self.clock, ..World::default() }
    }

    #[inline]
    pub fn port(&mut self, id: StreamId) -> io::Result<Port<'_>> {
        Ok(Port { stream: self.streams.get_mut(id).ok_or(io::ErrorKind::NotFound)?, host: &mut self.host })
    }

    pub fn system(&mut self) -> io::Result<&mut System> {
        if self.host.allows_system { Ok(&mut self.system) } else { Err(io::ErrorKind::PermissionDenied.into()) }
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.errors += usize::from(diagnostic.severity == Severity::Error);
        (self.host.report)(diagnostic);
    }
}
