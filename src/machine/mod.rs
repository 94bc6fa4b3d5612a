//! The abstract machine: its memory, its program, and the loop that runs one on the other.
//!
//! Compiled code runs in the interpreter or the native tier, both made from `step`. Everything else here is plain
//! Rust that runs between instructions, on safe slices. Control passes only through entries, so the Rust stack never
//! grows with a Prolog program's recursion, and a machine shares no mutable state with any other.

mod atoms;
mod attributes;
mod backtrace;
mod bags;
mod builtin;
mod cleanup;
mod collector;
mod continuation;
pub mod database;
pub(crate) mod entries;
mod exception;
pub(crate) mod execute;
mod globals;
mod interpreter;
mod interrupt;
mod lambdas;
mod limits;
mod link;
mod marks;
mod memory;
mod metacall;
mod poll;
pub mod profiler;
mod purity;
mod query;
pub(crate) mod registers;
mod resume;
pub mod retriever;
mod routines;
mod selection;
mod stack;
pub(crate) mod step;
mod tabling;
mod tracing;
mod tripwire;
mod unify;

use std::sync::Arc;

pub use backtrace::Caller;
pub use bags::Bags;
pub use builtin::{Arguments, Builtin, Outcome, Purity, Run};
pub use interrupt::Interrupter;
pub use purity::Traits;
pub use query::Query;
pub use selection::Action;
pub use tracing::{Port, Resume, Site, TracedCall, Tracer};

use crate::arithmetic::Arithmetic;
use crate::compile::{EntryId, Line};
use crate::error::Exception;
use crate::syntax::Dialect;
use crate::term::{Atom, Atoms, Cell, Functor, Heap, Terms};
use crate::world::World;
use database::Database;
use entries::{Address, Entries, Visit};
use interpreter::{Pause, interpret};
use interrupt::Signals;
use registers::Registers;
use retriever::Retriever;
use step::Features;

pub struct Machine {
    pub heap: Heap,
    pub atoms: Atoms,
    pub dialect: Dialect,
    pub arithmetic: Arithmetic,
    pub database: Database,
    pub retriever: Retriever,
    /// Set on a fork before it runs anything, to have its code count its steps.
    pub profiler: Option<Box<profiler::Profiler>>,
    pub bags: Bags,
    pub limits: limits::Limits,
    globals: globals::Globals,
    tables: tabling::Tables,
    /// Streams, flags and the rest of what only built-ins look at.
    pub world: World,
    pub foreign: Vec<builtin::Foreign>,
    pub settings: Settings,
    pub(crate) registers: Box<Registers>,
    pub(crate) entries: Entries,
    pub(crate) signals: Arc<Signals>,
    stack: Vec<u64>,
    trail: Vec<u64>,
    /// Working space for unification.
    pairs: Vec<(Cell, Cell)>,
    room: memory::Room,
    policy: poll::Policy,
    interrupter: Interrupter,
    shield: interrupt::Shield,
    builtins: Arc<[(Builtin, Functor)]>,
    /// One `Control` instruction for each built-in, for the entries of routines to point at.
    controls: Box<[Line]>,
    links: link::Links,
    analysis: purity::Analysis,
    tracing: tracing::Tracing,
    tripwire: Option<Box<tripwire::Tripwire>>,
    backtrace: Option<backtrace::Backtrace>,
    tier: Option<Box<dyn Tier>>,
    trampoline: usize,
    pub(crate) features: Features,
    /// The choicepoint under the innermost open query, and how many are open.
    base: usize,
    open_queries: usize,
    horizon: query::Horizon,
    outcome: Result<bool, Exception>,
}

/// A stored 32-bit hash as `HashTable` wants it: the low bits choose a place, and the high ones tell neighbours apart.
#[inline]
fn spread(hash: u32) -> u64 {
    u64::from(hash.wrapping_mul(0x9e37_79b1)) << 32 | u64::from(hash)
}

/// How a machine is set up.
#[derive(Clone, Copy)]
pub struct Settings {
    pub iso: bool,
    pub memory_limit: usize,
    pub seed: u64,
    /// Whether the interpreter checks every access to memory.
    pub checked: bool,
    /// Whether every poll collects garbage.
    pub collect_always: bool,
    pub tier: Option<TierSettings>,
    /// Loads the library that exports a functor, if one does, and returns its module.
    pub autoload: fn(&mut Machine, Functor) -> Option<Atom>,
    /// The same for the library that a module's name stands for.
    pub library: fn(&mut Machine, Atom) -> Option<Atom>,
}

/// How to reach a native tier.
#[derive(Clone, Copy)]
pub struct TierSettings {
    pub(crate) new: NewTier,
    /// Runs the current entry's native code through a trampoline,
    /// and returns where to interpret from unless that is another entry.
    pub(crate) enter: fn(&mut Machine, usize) -> Option<Address>,
    /// How many times an entry is interpreted before it is offered to the tier.
    pub(crate) threshold: u32,
}

pub(crate) type NewTier = fn(&Machine) -> Box<dyn Tier>;

pub(crate) trait Tier: Send {
    /// Takes an entry that is hot, or whose native code has handed over at `exit`, a step toward native code that suits it.
    fn promote(&mut self, entries: &mut Entries, entry: EntryId, exit: Option<Address>, features: Features);
    fn trampoline(&self) -> usize;
}

impl Machine {
    pub fn new(settings: Settings, builtins: impl IntoIterator<Item = Builtin>) -> Machine {
        let mut atoms = Atoms::default();
        let builtins = routines::TABLE.iter().copied().chain(builtins);
        let builtins: Arc<[_]> = builtins.map(|builtin| (builtin, builtin.functor(&mut atoms))).collect();
        let dialect = Dialect::new(&mut atoms, settings.iso);
        let mut machine = Machine::assemble(settings, builtins, atoms, dialect, Interrupter::default());
        machine.declare_builtins();
        machine
    }

    /// A machine with the same program and settings, for another thread. One interrupt stops both.
    pub fn fork(&self) -> Machine {
        let (builtins, interrupter) = (self.builtins.clone(), self.interrupter.clone());
        let mut fork =
            Machine::assemble(self.settings, builtins, self.atoms.clone(), self.dialect.clone(), interrupter);
        fork.arithmetic = self.arithmetic.clone();
        fork.world = self.world.fork();
        fork.foreign = self.foreign.clone();
        fork.retriever = self.retriever.fork();
        fork.globals = self.globals.fork(&self.heap);
        fork.features = self.features;
        fork.adopt(self.database.clone());
        fork
    }

    fn assemble(
        settings: Settings,
        builtins: Arc<[(Builtin, Functor)]>,
        atoms: Atoms,
        dialect: Dialect,
        interrupter: Interrupter,
    ) -> Machine {
        let mut machine = Machine {
            heap: Heap::default(),
            atoms,
            dialect,
            // A product needs its operands, its result and working space.
            arithmetic: Arithmetic::new(settings.iso, settings.memory_limit.min(1 << 31), settings.seed, {
                let interrupter = interrupter.clone();
                move || interrupter.is_raised()
            }),
            database: Database::default(),
            retriever: Retriever::default(),
            profiler: None,
            bags: Bags::default(),
            limits: limits::Limits::default(),
            globals: globals::Globals::default(),
            tables: tabling::Tables::default(),
            world: World::default(),
            foreign: Vec::new(),
            settings,
            registers: bytemuck::zeroed_box(),
            entries: Entries::new(settings.tier.map_or(u32::MAX, |tier| tier.threshold)),
            signals: interrupter.subscribe(),
            stack: Vec::new(),
            trail: Vec::new(),
            pairs: Vec::new(),
            room: memory::Room::default(),
            policy: poll::Policy::default(),
            interrupter,
            shield: interrupt::Shield::None,
            controls: routines::controls(builtins.len()),
            builtins,
            links: link::Links::default(),
            analysis: purity::Analysis::default(),
            tracing: tracing::Tracing::default(),
            tripwire: None,
            backtrace: None,
            tier: None,
            trampoline: 0,
            features: Features::default(),
            base: 0,
            open_queries: 0,
            horizon: query::Horizon::default(),
            outcome: Ok(false),
        };
        machine.declare_routines();
        machine.heap.cells.resize(registers::root::COUNT, Cell::NIL);
        machine.start_stack();
        machine
    }

    pub fn interrupter(&self) -> &Interrupter {
        &self.interrupter
    }

    pub fn builtins(&self) -> impl Iterator<Item = &(Builtin, Functor)> {
        self.builtins.iter()
    }

    /// The argument registers, as a routine finds them.
    pub fn arguments(&mut self) -> &mut [Cell] {
        &mut self.registers.x
    }

    /// A routine's first arguments, resolved.
    pub fn first_arguments<const N: usize>(&self) -> [Cell; N] {
        std::array::from_fn(|number| self.heap.resolve(self.registers.x[number]))
    }

    pub(crate) fn current_entry(&self) -> EntryId {
        EntryId(self.registers.entry as u32)
    }

    /// Runs from `entry` until the innermost query succeeds, fails or raises.
    fn run(&mut self, entry: EntryId) {
        self.registers.entry = entry.0 as usize;
        loop {
            let entry = self.current_entry();
            let start = match self.settings.tier {
                Some(tier) if self.entries.is_native(entry) => (tier.enter)(self, self.trampoline).map(|address| {
                    self.consult_tier(Some(address));
                    Visit { address, is_profiled: true }
                }),
                _ => self.entries.visit(entry).or_else(|| {
                    self.consult_tier(None);
                    None
                }),
            };
            let Some(start) = start else { continue };
            let run = if self.settings.checked { interpret::<true> } else { interpret::<false> };
            if let Pause::Finished = run(self, start) {
                return;
            }
        }
    }

    /// Tells the tier that the current entry is hot, or that its native code has handed over at `exit`.
    fn consult_tier(&mut self, exit: Option<Address>) {
        let entry = self.current_entry();
        self.entries.postpone(entry, u32::MAX);
        if let Some(settings) = self.settings.tier.filter(|_| self.entries.is_compiled(entry)) {
            let mut tier = self.tier.take().unwrap_or_else(|| (settings.new)(self));
            tier.promote(&mut self.entries, entry, exit, self.features);
            self.trampoline = tier.trampoline();
            self.tier = Some(tier);
        }
    }
}
