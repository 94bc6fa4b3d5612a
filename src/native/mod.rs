//! The native tier: compiles the code that can be reached from a hot entry with Cranelift.
//!
//! Each entry becomes one function, with copies of the callees that it mostly runs. Control passes between functions by
//! tail calls through the machine's table of entries, so native and interpreted code share frames and choicepoints.
//! Compiling happens on a thread of its own while the interpreter goes on. If anything here fails, the entry simply stays
//! interpreted.

mod backend;
mod boundary;
mod emitter;
mod exits;
mod facts;
mod forks;
mod job;
mod memory;
mod region;
mod translate;

use std::sync::mpsc::{Receiver, Sender, channel};

use crate::compile::{EntryId, Instruction};
use crate::machine::entries::{Address, Entries};
use crate::machine::step::Features;
use crate::machine::{Machine, NewTier, Tier, TierSettings};
use backend::{Backend, Function};
use job::Job;
use memory::Arena;

/// Compiling an entry takes about as long as interpreting it a few thousand times, though on another core.
const WARM_VISITS: u32 = 3000;

/// How many more visits are profiled, which slows them, before it is compiled.
const PROFILED_VISITS: u32 = 200;

/// How often an entry that is being compiled looks for the result.
const WAITING_VISITS: u32 = 500;

/// How often native code may hand over to the interpreter before it is compiled again, with the paths that it lacked. This
/// doubles each time.
const MISSED_PATHS: u32 = 100;

/// When code is compiled. The last two make tests reach all that the first may do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pace {
    Background,
    /// With every path, before its first run.
    Eager,
    /// After one run, and again as soon as it lacks a path.
    Hasty,
}

pub fn settings(pace: Pace) -> TierSettings {
    let with = |new: NewTier, threshold| TierSettings { new, enter: boundary::enter, threshold };
    match pace {
        Pace::Background => with(|machine| Box::new(Native::new(machine, Pace::Background)), WARM_VISITS),
        Pace::Eager => with(|machine| Box::new(Native::new(machine, Pace::Eager)), 0),
        Pace::Hasty => with(|machine| Box::new(Native::new(machine, Pace::Hasty)), 0),
    }
}

struct Native {
    /// The compiler's thread, once there has been work for it.
    compiler: Option<(Sender<Job>, Receiver<Product>)>,
    /// How many jobs it has not answered.
    backlog: usize,
    arena: Arena,
    /// Where Rust calls into native code, once that is in place.
    trampoline: usize,
    limit: usize,
    pace: Pace,
}

enum Product {
    Glue { trampoline: Vec<u8>, stub: Vec<u8> },
    Function(Job, Option<Function>),
}

impl Native {
    fn new(machine: &Machine, pace: Pace) -> Native {
        let limit = std::ptr::from_ref(&machine.signals.limit).expose_provenance();
        Native { compiler: None, backlog: 0, arena: Arena::default(), trampoline: 0, limit, pace }
    }

    /// Returns whether there is a compiler to take the job.
    fn send(&mut self, job: Job) -> bool {
        let (jobs, _) = self.compiler.get_or_insert_with(|| {
            let ((jobs, job_queue), (product_queue, products)) = (channel(), channel());
            // If the thread cannot start, its end of each channel is dropped, and nothing is ever compiled.
            let _ = std::thread::Builder::new().name("compiler".into()).spawn(move || work(&job_queue, &product_queue));
            (jobs, products)
        });
        self.backlog += 1;
        jobs.send(job).is_ok()
    }

    fn receive(&self) -> Option<Product> {
        let (_, products) = self.compiler.as_ref().filter(|_| self.backlog > 0)?;
        if self.pace == Pace::Background { products.try_recv().ok() } else { products.recv().ok() }
    }

    fn install(&mut self, entries: &mut Entries, product: Product, features: Features) {
        let (job, function) = match product {
            Product::Function(job, function) => (job, function.filter(|_| self.trampoline != 0)),
            Product::Glue { trampoline, stub } => {
                if let Some([trampoline, stub]) = self.arena.add_for_good([&trampoline, &stub]) {
                    self.trampoline = trampoline;
                    entries.set_stub(stub);
                }
                return;
            }
        };
        self.backlog -= 1;
        let progress = entries.progress(job.entry);
        (progress.is_waiting, progress.misses) = (false, 0);
        let copied = function.as_ref().map_or(&[][..], |function| &function.copied);
        if job.features != features || !copied.iter().chain([&job.entry]).all(|&entry| job.is_current(entries, entry)) {
            return;
        }
        entries.progress(job.entry).compilations += 1;
        match function.as_ref().and_then(|function| self.arena.add(&function.bytes)) {
            Some((address, owner)) => entries.set_native(job.entry, address, owner, copied),
            None => entries.postpone(job.entry, u32::MAX),
        }
    }

    /// Notes that an entry's native code has handed over, and returns whether it has lacked a path often enough.
    fn has_missed_enough(&self, entries: &mut Entries, entry: EntryId, exit: Address) -> bool {
        let progress = entries.progress(entry);
        let allowed = if self.pace == Pace::Background { MISSED_PATHS << progress.compilations.min(20) } else { 2 };
        progress.misses += u32::from(!matches!(boundary::instruction_at(exit), Instruction::Poll { .. }));
        progress.misses >= allowed
    }
}

impl Tier for Native {
    fn promote(&mut self, entries: &mut Entries, entry: EntryId, exit: Option<Address>, features: Features) {
        if self.pace != Pace::Eager && !std::mem::replace(&mut entries.progress(entry).is_profiled, true) {
            let visits = if self.pace == Pace::Hasty { 1 } else { PROFILED_VISITS };
            return entries.profile(entry, visits);
        }
        let is_due = exit.is_none_or(|exit| self.has_missed_enough(entries, entry, exit));
        if is_due && !std::mem::replace(&mut entries.progress(entry).is_waiting, true) {
            let job = Job::new(entries, entry, self.backlog, self.limit, features, self.pace == Pace::Eager);
            if !self.send(job) {
                return;
            }
        }
        entries.postpone(entry, if self.pace == Pace::Background { WAITING_VISITS } else { 1 });
        while let Some(product) = self.receive() {
            self.install(entries, product, features);
        }
    }

    fn trampoline(&self) -> usize {
        self.trampoline
    }
}

/// The compiler's thread, which ends when its machine is dropped.
fn work(jobs: &Receiver<Job>, products: &Sender<Product>) -> Option<()> {
    let mut backend = Backend::new()?;
    products.send(Product::Glue { trampoline: backend.trampoline()?, stub: backend.stub()? }).ok()?;
    for job in jobs {
        let function = backend.function(&job);
        products.send(Product::Function(job, function)).ok()?;
    }
    None
}
