//! Everything that a command works with: the engine, the person at the other end, and what earlier commands left.

use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::sync::Arc;

use indicatif::{ProgressBar, ProgressStyle};
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::answer::text_limit;
use super::console::{Console, ErrorStream};
use super::input::{Input, ProgramInput};
use super::pattern::Pattern;
use super::query::OpenQuery;
use super::{Arguments, Failure, Outcome, Reply};
use crate::diagnostic::Diagnostic;
use crate::engine::{Engine, Host, Mode};
use crate::error::Stop;

pub struct Session {
    pub engine: Engine,
    /// The seed for all sampling.
    pub seed: u64,
    pub(super) console: Console,
    /// Where entries and the answers to dialogues come from.
    pub(super) input: Input,
    /// The query that `;` would go on with.
    pub(super) query: Option<OpenQuery>,
    /// The program's texts, as they were when the hooks last ran.
    pub(super) loaded: Vec<Arc<str>>,
    /// The status that `halt/1` or `:quit` has asked for.
    pub(super) ending: Option<Ending>,
    pub(super) gabriel: super::gabriel::Desk,
    /// Where a leaping `:trace` stops.
    pub(super) spied: Vec<Pattern>,
    /// Whether each entry is printed after its prompt.
    pub(super) echoes: bool,
    /// Whether a load is followed by warnings of undefined predicates.
    pub(super) checks_loads: bool,
    pub(super) optimization: Option<crate::optimize::Applied>,
    threads: Option<NonZeroUsize>,
    pool: Option<Arc<ThreadPool>>,
}

#[derive(Clone, Copy)]
pub(super) enum Ending {
    Quit,
    Halt(i32),
}

impl Session {
    pub(super) fn new(arguments: &Arguments) -> Session {
        let options = arguments.engine_options();
        let console = Console::new(arguments.json, text_limit(options.memory_limit));
        let (input, reporter) = (Input::standard(console.clone(), text_limit(options.memory_limit)), console.clone());
        let host = Host {
            output: Box::new(console.clone()),
            error: Box::new(ErrorStream(console.clone())),
            report: Box::new(move |diagnostic| reporter.report(&diagnostic)),
            example: crate::examples::find,
            arguments: arguments.program_arguments.clone(),
            flushes_for_input: true,
            allows_system: true,
            ..Host::default()
        };
        let mut engine = Engine::new(options, host);
        engine.machine_mut().world.host.input = Box::new(ProgramInput::new(input.clone(), engine.interrupter()));
        console.stop_on_failure(engine.interrupter());
        Session {
            engine,
            seed: arguments.seed,
            console,
            input,
            query: None,
            loaded: Vec::new(),
            ending: None,
            gabriel: Default::default(),
            spied: Vec::new(),
            echoes: arguments.echo,
            checks_loads: arguments.goals.is_empty(),
            optimization: None,
            threads: arguments.threads,
            pool: None,
        }
    }

    /// Shows lines now, ahead of the reply. Under `--json` they become the reply's `output`.
    pub fn say(&self, text: &str) {
        self.console.print_lines(text);
    }

    /// Says something on standard error that is neither an answer nor a fault.
    pub fn remark(&self, text: &str) {
        self.console.remark(text);
    }

    /// Shows a warning, or an error that does not end the command.
    pub fn report(&self, diagnostic: Diagnostic) {
        self.console.report(&diagnostic);
    }

    /// Asks for one more line of top-level input. Gives `None` at its end.
    pub fn ask(&mut self, prompt: &str) -> Result<Option<String>, Failure> {
        self.read_line(Some(prompt), |_| false)
    }

    /// The same, but a meta-command ends the dialogue as the end of the input would, and is left for the top level.
    pub fn ask_in_dialogue(&mut self, prompt: &str) -> Result<Option<String>, Failure> {
        self.read_line(Some(prompt), |line| {
            line.trim_start().strip_prefix(':').is_some_and(|it| it.starts_with(char::is_alphabetic))
        })
    }

    pub(super) fn read_line(
        &mut self,
        prompt: Option<&str>,
        is_left: fn(&str) -> bool,
    ) -> Result<Option<String>, Failure> {
        let line = match prompt {
            Some(prompt) => self.input.answer(&self.console, prompt, is_left),
            None => self.input.line(is_left),
        };
        line.map_err(|error| match error.kind() {
            io::ErrorKind::Interrupted => Failure::Stopped(Stop::Interrupt),
            _ => Failure::new(format!("cannot read the input: {error}")),
        })
    }

    /// Whether a person is typing and watching.
    pub fn is_interactive(&self) -> bool {
        self.input.is_terminal() && self.console.is_terminal()
    }

    /// The columns that a plot or a table may fill. It is fixed in a pipe, so that output can be compared.
    pub fn width(&self) -> usize {
        let size = self.console.is_terminal().then(|| console::Term::stdout().size_checked()).flatten();
        size.map_or(80, |(_, columns)| columns.into())
    }

    /// Fails if Ctrl-C has been pressed. Other threads can watch [`Engine::interrupter`].
    pub fn check_interrupt(&self) -> Result<(), Stop> {
        if self.engine.interrupter().is_raised() { Err(Stop::Interrupt) } else { Ok(()) }
    }

    /// A bar of `length` steps, or a count if the length is unknown. It shows only on a terminal, any thread may
    /// advance it, and it clears itself when dropped.
    pub fn progress(&self, label: &str, length: Option<u64>) -> ProgressBar {
        if !io::stderr().is_terminal() {
            return ProgressBar::hidden();
        }
        self.console.flush_now();
        let template = match length {
            Some(_) => "{prefix} {bar:30} {human_pos}/{human_len} {msg}",
            None => "{prefix} {spinner} {human_pos} {msg}",
        };
        let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
        length.map_or_else(ProgressBar::no_length, ProgressBar::new).with_style(style).with_prefix(label.to_owned())
    }

    /// The worker threads, which start on first use.
    pub fn pool(&mut self) -> Result<Arc<ThreadPool>, Failure> {
        if let Some(pool) = &self.pool {
            return Ok(pool.clone());
        }
        let pool = ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, NonZeroUsize::get)).build();
        let pool = pool.map_err(|error| Failure::new(format!("cannot start the worker threads: {error}")))?;
        Ok(self.pool.insert(Arc::new(pool)).clone())
    }

    /// Switches to `learn` mode, and says so if that is a change.
    pub fn enter_learn_mode(&mut self) {
        if self.engine.mode() != Mode::Learn {
            self.engine.set_mode(Mode::Learn);
            self.remark("Switched to learn mode, which counts matches and uses control rules.");
        }
    }

    /// Does one entry's work, and shows its one reply.
    pub(super) fn respond(&mut self, work: impl FnOnce(&mut Session) -> Outcome) {
        if self.is_over() {
            return;
        }
        self.console.begin_reply();
        let reply = work(self).unwrap_or_else(|failure| self.fail(failure));
        self.drop_stale_optimization();
        if self.query.is_none() {
            self.engine.close_query();
            self.notice_loads();
        }
        if self.console.is_json() {
            let output = self.console.take_captured();
            let has_output = reply.status != "ok" || !output.is_empty();
            self.console.print_json(&if has_output { reply.with("output", output) } else { reply }.into_json());
        } else if !reply.text.is_empty() {
            self.console.print_lines(&reply.text);
        }
    }

    /// Shows a failure, and gives the reply that stands for it.
    pub(super) fn fail(&mut self, failure: Failure) -> Reply {
        let diagnostic = match failure {
            Failure::Stopped(Stop::Halt(status)) => {
                self.ending = Some(Ending::Halt(status));
                return Reply::ok("").with("halt", status);
            }
            Failure::Reported => return Reply::new("error", "").with("message", self.console.first_error()),
            Failure::Stopped(stop) => self.explain_stop(stop),
            Failure::Fault(diagnostic) => diagnostic,
        };
        self.console.report(&diagnostic);
        let reply = Reply::new("error", "").with("message", diagnostic.to_string());
        if let Some(hint) = diagnostic.hint { reply.with("hint", hint) } else { reply }
    }

    /// A limit or an interrupt as a sentence.
    pub fn explain_stop(&self, stop: Stop) -> Diagnostic {
        let limits = self.engine.limits();
        let (key, limit) = match stop {
            Stop::Depth => ("depth", format!("the depth limit of {} ancestors", limits.depth)),
            Stop::Budget => ("budget", format!("the budget of {} matches", limits.budget)),
            Stop::Steps => ("steps", format!("the limit of {} library calls", limits.steps)),
            Stop::Memory => return Diagnostic::error("out of memory").with_hint("raise --memory-limit"),
            _ => return Diagnostic::error("interrupted"),
        };
        Diagnostic::error(format!(
            "stopped at {limit}; raise it with :set {key} N, or run without limits in :mode prolog"
        ))
    }

    pub(super) fn is_over(&self) -> bool {
        self.ending.is_some() || self.console.is_closed()
    }

    /// Ends the session, and gives the exit status.
    pub(super) fn finish(mut self, goals_hold: bool) -> u8 {
        let is_cut_off = self.console.is_closed();
        self.engine.close_query();
        self.engine.interrupter().clear();
        self.console.forget_first_error();
        let faults = self.engine.finish();
        self.engine.interrupter().clear();
        faults.into_iter().for_each(|fault| self.report(fault));
        self.console.close();
        let status = match self.ending {
            // A program that halts may have dealt with its earlier errors, but cannot know of these.
            Some(Ending::Halt(0)) if self.console.first_error().is_some() => 2,
            Some(Ending::Halt(status)) => status as u8,
            _ if self.console.has_errors() => 2,
            _ => u8::from(!goals_hold && !is_cut_off),
        };
        // The process is about to end, and freeing a large program piece by piece would only delay that.
        std::mem::forget(self);
        status
    }
}
