//! Choosing an engine's streams, permissions and limits.

use std::io::{BufRead, Write};
use std::time::Duration;

use super::Prolog;
use super::timer::Timer;
use crate::diagnostic::Diagnostic;
use crate::engine::{Engine, Execution, Host, Options};

/// Sets up a [`Prolog`].
///
/// ```
/// use std::time::Duration;
/// use hindsight::{Error, Limit, Prolog};
///
/// let mut prolog = Prolog::builder().output(std::io::stdout()).time_limit(Duration::from_millis(20)).build();
/// assert!(matches!(prolog.query("repeat, fail").holds(), Err(Error::Limit(Limit::Time))));
/// ```
#[must_use]
pub struct Builder {
    options: Options,
    host: Host,
    time: Option<Duration>,
    inferences: Option<u64>,
}

impl Default for Builder {
    fn default() -> Builder {
        let host = Host { example: crate::examples::find, ..Host::default() };
        Builder { options: Options::default(), host, time: None, inferences: None }
    }
}

impl Builder {
    /// What `user_input` reads.
    pub fn input(mut self, input: impl BufRead + Send + 'static) -> Builder {
        self.host.input = Box::new(input);
        self
    }

    /// Where `user_output` goes. The engine adds no buffer.
    pub fn output(mut self, output: impl Write + Send + 'static) -> Builder {
        self.host.output = Box::new(output);
        self
    }

    /// Where `user_error` goes.
    pub fn error_output(mut self, output: impl Write + Send + 'static) -> Builder {
        self.host.error = Box::new(output);
        self
    }

    /// Receives the warnings and errors that a query reports without ending.
    pub fn on_report(mut self, report: impl FnMut(Diagnostic) + Send + 'static) -> Builder {
        self.host.report = Box::new(report);
        self
    }

    /// Lets the program read and write files, and see the environment.
    pub fn allow_system(mut self) -> Builder {
        self.host.allows_system = true;
        self
    }

    /// The longest that a load, a learner or the search for one answer may take.
    pub fn time_limit(self, limit: Duration) -> Builder {
        Builder { time: Some(limit), ..self }
    }

    /// The most calls of predicates written in Prolog that one query or directive may make. Counting them makes a program slower.
    pub fn inference_limit(self, limit: u64) -> Builder {
        Builder { inferences: Some(limit), ..self }
    }

    /// Past this many bytes a query gets a `resource_error`, which it may catch. The default is 2 GB.
    pub fn memory_limit(mut self, bytes: usize) -> Builder {
        self.options.memory_limit = bytes;
        self
    }

    /// Uses strict ISO syntax, flags and errors.
    pub fn iso(mut self) -> Builder {
        self.options.iso = true;
        self
    }

    /// Seeds random numbers and the learners' sampling.
    pub fn seed(mut self, seed: u64) -> Builder {
        self.options.seed = seed;
        self
    }

    /// Compiles nothing to machine code.
    pub fn interpret_only(mut self) -> Builder {
        self.options.execution = Execution::Interpreted;
        self
    }

    pub fn build(self) -> Prolog {
        let mut engine = Engine::new(self.options, self.host);
        if let Some(most) = self.inferences {
            engine.machine_mut().limit_inferences(most);
        }
        let timer = Timer::new(self.time, engine.interrupter());
        Prolog { engine, prepared: Default::default(), timer, texts: 0, has_lent_atoms: false }
    }
}
