//! Turns clauses into bytecode.
//!
//! A predicate is first rewritten as one body whose only goal is a choice between its clauses (`body`). Clause
//! selection, if-then-else, disjunction and negation are then all the same problem, solved once: ask questions that
//! rule branches out (`index`), run a guard that ends in a cut without a choicepoint, and push one only for what is
//! left (`choice`). The generator carries a `State` along each path, so it never tests what it already knows.
//!
//! The compiler knows nothing of the machine. It learns what a name means from a [`Linker`].

mod arithmetic;
mod assembler;
mod body;
mod build;
mod bytecode;
mod call;
mod choice;
mod coalesce;
mod goal;
mod index;
mod join;
mod liveness;
mod operands;
mod passes;
mod profile;
mod resume;
mod sequence;
mod state;
mod unify;

pub use body::{control_operands, is_control};
pub use bytecode::*;
pub use liveness::RegisterSet;
pub use profile::{Fork, Profile};
pub use resume::{Resumption, resume};

use crate::term::{Atom, Cell, Functor, Heap, has_few_repeats};
use body::Normaliser;
use goal::Body;
use sequence::Generator;

/// The most arguments that a predicate may have.
pub const MAX_ARITY: usize = 60_000;

/// How deep control constructs may nest in one clause. Chains of `,` and of `;` do not count.
pub const MAX_NESTING: usize = 200;

/// What the compiler needs from the program around the code that it compiles.
pub trait Linker {
    fn callee(&mut self, module: Atom, functor: Functor) -> Callee;
    /// Whether the variables that `module` passes to a meta-predicate hold goals that already name their module.
    fn passes_goals_on(&self, module: Atom) -> bool;
    /// Where a call by this name goes, whatever kind of predicate that is.
    fn entry_of(&mut self, module: Atom, functor: Functor) -> EntryId;
    fn new_entry(&mut self) -> EntryId;
}

/// What a goal's name and arity stand for.
#[derive(Clone, Debug)]
pub enum Callee {
    /// Unification, arithmetic or a type test, which become instructions.
    Intrinsic,
    /// Bit `i` of `goal_arguments` is set if argument `i` is a goal, and so must carry the caller's module.
    Builtin { builtin: BuiltinId, goal_arguments: u64 },
    /// One that has an effect is never a last call, so that its errors can name the clause that called it.
    Routine { entry: EntryId, goal_arguments: u64, has_effect: bool },
    /// A predicate written in Prolog. It may hand its goals to other modules, so even `user` must be named to it.
    Predicate { entry: EntryId, goal_arguments: u64 },
    /// A predicate of one clause, whose head has only distinct variables, to be compiled in place of the call.
    Inline { clause: crate::term::Term, goal_arguments: u64 },
}

impl Callee {
    fn takes_goal(&self, position: u32) -> bool {
        match *self {
            Callee::Intrinsic => false,
            Callee::Builtin { goal_arguments, .. }
            | Callee::Routine { goal_arguments, .. }
            | Callee::Predicate { goal_arguments, .. }
            | Callee::Inline { goal_arguments, .. } => goal_arguments >> position & 1 == 1,
        }
    }
}

/// Clauses to compile together. Each is a head or `Head :- Body` on `heap`, beside the module that its body runs in.
pub struct Source {
    pub heap: Heap,
    pub arity: usize,
    pub clauses: Vec<(Cell, Atom)>,
}

#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// Whether something else chooses between clauses, and passes the level that a cut goes back to after the last
    /// argument.
    pub selected_outside: bool,
    /// The built-in that commits `*->` to its first branch.
    pub soft_cut: BuiltinId,
    /// The built-in that gives a goal a module unless it has one.
    pub qualify: BuiltinId,
    /// A built-in to run on entry, if inferences are being counted.
    pub counter: Option<BuiltinId>,
    /// The predicate that runs woken goals, if the program may have attributed variables.
    pub wakes: Option<EntryId>,
    pub instruments: Option<Instruments>,
}

/// The built-ins that instrumented code calls.
#[derive(Clone, Copy, Debug)]
pub struct Instruments {
    /// Runs on entry, if this code's calls are to be counted.
    pub step: Option<BuiltinId>,
    /// These two run around each call whose answers a cut will prune, and which must therefore keep its order.
    pub pin: BuiltinId,
    pub unpin: BuiltinId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CompileError {
    #[error("a goal is not callable")]
    NotCallable,
    #[error("control constructs nest more than {MAX_NESTING} deep")]
    TooDeep,
    #[error("a clause has too many variables, or repeats its parts too often")]
    TooLarge,
}

pub fn compile(source: Source, options: Options, linker: &mut dyn Linker) -> Result<Code, CompileError> {
    if !source.clauses.iter().all(|&(clause, _)| has_few_repeats(&source.heap, clause)) {
        return Err(CompileError::TooLarge);
    }
    let body = Normaliser::run(source, options, linker)?;
    generate(body, linker)
}

fn generate(body: Body, linker: &mut dyn Linker) -> Result<Code, CompileError> {
    let code = Generator::run(&body, &mut || linker.new_entry(), None).finish()?;
    let names = body.heap.iter().copied().filter(|cell| cell.name().is_some()).collect();
    Ok(Code { names, body: (code.entries.len() > 1).then_some(body), ..code })
}
