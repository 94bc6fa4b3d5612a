//! The narrow interface through which the top level, the learners and embedding programs use the machine.

mod answers;
mod ending;
mod rules;
mod solution;
mod statement;
mod why_not;
mod workers;

pub use answers::{Answers, Status};
pub use rules::{Derivation, Pin, Summary};
pub use solution::Solution;
pub use statement::Statement;
pub use why_not::{FailedGoal, MAX_WHY_NOT_DEPTH, Progress, Reason};
pub use workers::Allowance;

pub use crate::machine::Interrupter;
pub use crate::machine::retriever::{ControlRule, Controls, Limits, Recording, RuleId, Usage};
pub use crate::world::Host;

use crate::error::Stop;
use crate::load::{self, Text};
use crate::machine::{Machine, Settings, TierSettings};

/// A Prolog system: a program, and at most one open query.
pub struct Engine {
    machine: Machine,
    open: Option<answers::OpenQuery>,
}

#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// Strict ISO syntax, flags and errors.
    pub iso: bool,
    /// In bytes. Past it a query gets a `resource_error`.
    pub memory_limit: usize,
    pub seed: u64,
    pub execution: Execution,
    /// Collect garbage at every chance, which is very slow and finds the collector's faults.
    pub collect_always: bool,
}

/// How compiled code is run. All of these give the same results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Execution {
    /// Interpreted, until code is hot enough to be worth compiling to machine code in the background.
    Tiered,
    Interpreted,
    /// Interpreted, with every access to memory checked.
    Checked,
    /// Compiled to machine code before its first run.
    Native,
    /// Compiled to machine code after its first run, and again whenever it takes a new path.
    Speculative,
}

impl Execution {
    fn tier(self) -> Option<TierSettings> {
        #[cfg(feature = "native")]
        use crate::native::{Pace, settings};
        match self {
            #[cfg(feature = "native")]
            Execution::Tiered => Some(settings(Pace::Background)),
            #[cfg(feature = "native")]
            Execution::Native => Some(settings(Pace::Eager)),
            #[cfg(feature = "native")]
            Execution::Speculative => Some(settings(Pace::Hasty)),
            _ => None,
        }
    }
}

impl Default for Options {
    fn default() -> Options {
        Options { iso: false, memory_limit: 2 << 30, seed: 0, execution: Execution::Tiered, collect_always: false }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Standard Prolog at full speed, which ignores control rules.
    Prolog,
    /// The instrumented retriever, which counts matches and uses control rules.
    Learn,
}

impl Engine {
    pub fn new(options: Options, host: Host) -> Engine {
        let settings = Settings {
            iso: options.iso,
            memory_limit: options.memory_limit,
            seed: options.seed,
            checked: options.execution == Execution::Checked,
            collect_always: options.collect_always,
            tier: options.execution.tier(),
            autoload: load::autoload,
            library: load::standing_for,
        };
        let mut machine = Machine::new(settings, crate::builtins::all(options.iso));
        machine.world.host = host;
        Engine { machine, open: None }
    }

    /// An engine for another thread, with the same program, mode, limits and control rules, and no streams. Terms and
    /// rule ids from this engine are valid in it, and one interrupt stops both.
    pub fn fork(&self) -> Engine {
        Engine { machine: self.machine.fork(), open: None }
    }

    pub fn interrupter(&self) -> Interrupter {
        self.machine.interrupter().clone()
    }

    pub fn mode(&self) -> Mode {
        if self.machine.retriever.is_on() { Mode::Learn } else { Mode::Prolog }
    }

    pub fn set_mode(&mut self, mode: Mode) {
        self.machine_mut().set_instrumented(mode == Mode::Learn);
    }

    /// The limits of `learn` mode.
    pub fn limits(&self) -> Limits {
        self.machine.retriever.limits
    }

    pub fn set_limits(&mut self, limits: Limits) {
        self.machine.retriever.limits = limits;
    }

    /// Reads a file or a built-in example.
    pub fn read_file(&self, name: &str) -> std::io::Result<Text> {
        Text::read(name, &self.machine)
    }

    /// Loads a text, replacing the clauses of an earlier load of it. Its errors go to the host's `report`, and their
    /// number is returned. Directives run in `prolog` mode.
    pub fn load(&mut self, text: &Text) -> Result<usize, Stop> {
        let (mode, before) = (self.mode(), self.machine.world.errors);
        self.set_mode(Mode::Prolog);
        let outcome = load::load(&mut self.machine, text);
        self.set_mode(mode);
        outcome.map(|()| self.machine.world.errors - before)
    }

    pub fn machine(&self) -> &Machine {
        &self.machine
    }

    /// The machine itself, with no query open.
    pub fn machine_mut(&mut self) -> &mut Machine {
        self.close_query();
        &mut self.machine
    }
}
