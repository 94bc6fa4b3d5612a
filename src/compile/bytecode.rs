//! The instruction set. What each instruction does is written once, in `machine::step`.
//!
//! Every jump goes forward, so one backward pass over a [`Code`] computes any property of what lies ahead. A loop is
//! a call.

use std::sync::OnceLock;

use super::goal::Body;
use super::liveness::liveness;
use super::{Profile, RegisterSet};
use crate::term::{Atom, Cell, Functor, Tag, Term};

/// The compiled form of one predicate or one clause.
#[derive(Debug, Default)]
pub struct Code {
    pub lines: Vec<Line>,
    /// Where control can arrive from other code. The first is the start.
    pub entries: Vec<EntryPoint>,
    /// Registers below this carry arguments; the others never outlive a call.
    pub argument_registers: usize,
    pub registers: usize,
    /// The size of its largest frame.
    pub slots: u16,
    /// The atoms and functors of its clauses, which it may outlive.
    pub names: Box<[Cell]>,
    /// What it was made from, if it has entries that may need to be made again.
    pub(super) body: Option<Body>,
    pub(super) live: OnceLock<Vec<RegisterSet>>,
}

impl Code {
    /// About how much memory it takes, with its entries.
    pub fn bytes(&self) -> usize {
        let source = self.body.as_ref().map_or(0, |body| 16 * body.heap.len());
        size_of::<Code>() + size_of_val(&self.lines[..]) + size_of_val(&*self.names) + 256 * self.entries.len() + source
    }

    pub fn live_before(&self, position: usize) -> RegisterSet {
        self.live.get_or_init(|| liveness(self.lines.iter().map(|line| &line.instruction)))[position]
    }
}

#[derive(Debug)]
pub struct Line {
    pub instruction: Instruction,
    pub profile: Profile,
    /// The interpreter's number for a run of instructions that starts here and that it does in one go.
    pub fusion: u8,
}

impl From<Instruction> for Line {
    fn from(instruction: Instruction) -> Line {
        Line { instruction, profile: Profile::default(), fusion: 0 }
    }
}

/// A place that a call, a return or backtracking can jump to.
#[derive(Clone, Debug)]
pub struct EntryPoint {
    pub id: EntryId,
    pub position: usize,
    /// `None` where this code has no frame.
    pub frame: Option<FrameShape>,
}

/// What the current frame holds at an entry.
#[derive(Clone, Debug, Default)]
pub struct FrameShape {
    pub live: Box<[Slot]>,
    /// Those of them that hold a level to cut back to.
    pub levels: Box<[Slot]>,
    /// Whether the goal that it waits for stands in a condition, so that its failure would be acted on.
    pub is_in_condition: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Register(pub u16);

/// A variable's place in a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Slot(pub u16);

/// The distance to a jump's target, in instructions. Until code is assembled it is only a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label(pub u32);

/// A code address that both tiers understand: an index into the machine's table of entries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EntryId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BuiltinId(pub u16);

/// The most arguments that an [`Instruction::Builtin`] takes.
pub const BUILTIN_ARGUMENTS: usize = 6;

/// One step of the machine. An operand that is not resolved by the instruction was resolved before it.
#[derive(Debug)]
#[rustfmt::skip]
pub enum Instruction {
    Move { to: Register, from: Register },
    Constant { to: Register, value: Cell },
    /// Reads the cell `offset` bytes past the tagged word in `from`.
    Load { to: Register, from: Register, offset: i32 },
    LoadSlot { to: Register, slot: Slot },
    StoreSlot { slot: Slot, from: Register },
    Resolve { to: Register, from: Register },

    /// Points `to` at the top of the heap, where the following pushes build a term.
    Open { to: Register, tag: Tag },
    OpenCompound { to: Register, functor: Functor },
    Push { from: Register },
    PushConstant { value: Cell },
    PushVariable { to: Register },
    /// Pushes a term whose own cells are pushed next.
    PushNext { tag: Tag },
    /// Copies a large ground term to the heap.
    Literal { to: Register, term: Box<Term> },

    GetConstant { from: Register, value: Cell, fail: Label },
    GetList { to: Register, from: Register, head: Register, tail: Register, on_variable: Label, fail: Label },
    GetCompound { to: Register, from: Register, functor: Functor, on_variable: Label, fail: Label },
    Bind { variable: Register, value: Register },
    /// If it `undoes`, it leaves no binding behind when it fails.
    Unify { left: Register, right: Register, undoes: bool, fail: Label },
    TestType { from: Register, types: Types, fail: Label },
    /// Goes on only if a binding has woken a goal.
    TestWoken { fail: Label },
    TestIdentical { left: Register, right: Register, wanted: bool, fail: Label },

    /// Resolves `term` in place. If it is neither a variable nor a list, puts its value or header in `key`.
    Switch { term: Register, key: Register, on_variable: Label, on_list: Label },
    JumpIfEqual { key: Register, value: Cell, target: Label },
    JumpIfBelow { key: Register, value: Cell, target: Label },
    /// A comparison for indexing, which never raises: anything but two small integers goes to `unknown`.
    Order { left: Register, right: Register, accept: Orderings, fail: Label, unknown: Label },
    /// Jumps if a glance shows that two terms do not unify. It binds nothing.
    JumpIfClash { left: Register, right: Register, target: Label },
    Jump { target: Label },

    Evaluate { to: Register, from: Register },
    AddConstant { to: Register, left: Register, right: Cell },
    Compute { operation: Operation, to: Register, left: Register, right: Register },
    /// Any other function of one or two arguments.
    Apply { function: Functor, to: Register, left: Register, right: Register },
    Compare { left: Register, right: Register, accept: Orderings, fail: Label },
    /// `functor/3` of a term that must not be a variable.
    Decompose { name: Register, arity: Register, term: Register },
    /// `arg/3` as a function.
    Argument { to: Register, number: Register, term: Register, fail: Label },
    /// `compare/3` as a function.
    Rank { to: Register, left: Register, right: Register },
    Builtin { builtin: BuiltinId, count: u8, arguments: [Register; BUILTIN_ARGUMENTS], fail: Label },

    /// The safe point for garbage collection and interrupts, with the first `live` registers in use. After
    /// backtracking, the continuation does not describe the frame, and the `alternative` does.
    Poll { live: u16, alternative: Option<EntryId> },
    Allocate { slots: u16 },
    Deallocate,
    Call { target: EntryId, arity: u16, continuation: EntryId },
    Execute { target: EntryId, arity: u16 },
    Proceed,
    Fail,
    /// Hands control to the current entry's routine in Rust, which names the entry to go on with.
    Control,

    /// Pushes a choicepoint that holds the first `saved` registers.
    Try { alternative: EntryId, saved: u16 },
    Retry { alternative: EntryId, saved: u16 },
    Trust { saved: u16 },
    GetLevel { to: Register },
    Cut { level: Register },
    /// Starts a guard that may bind and then fail. It stands in for a choicepoint, at the cost of one store.
    Mark { to: Register },
    Undo { mark: Register },
    Commit,
}

const _: () = assert!(size_of::<Line>() == 48);

/// A set of the outcomes less, equal and greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Orderings(pub u8);

impl Orderings {
    pub const LESS: Orderings = Orderings(1);
    pub const EQUAL: Orderings = Orderings(2);
    pub const LESS_OR_EQUAL: Orderings = Orderings(3);
    pub const GREATER: Orderings = Orderings(4);
    pub const NOT_EQUAL: Orderings = Orderings(5);
    pub const GREATER_OR_EQUAL: Orderings = Orderings(6);
    pub const ANY: Orderings = Orderings(7);

    /// The outcomes that an arithmetic comparison accepts.
    pub fn of_comparison(name: Atom) -> Option<Orderings> {
        Some(match name {
            Atom::LESS => Self::LESS,
            Atom::EQUAL => Self::EQUAL,
            Atom::LESS_OR_EQUAL => Self::LESS_OR_EQUAL,
            Atom::GREATER => Self::GREATER,
            Atom::NOT_EQUAL => Self::NOT_EQUAL,
            Atom::GREATER_OR_EQUAL => Self::GREATER_OR_EQUAL,
            _ => return None,
        })
    }

    /// Whether an outcome is in the set. A NaN has none, and is only unequal.
    #[inline]
    pub fn accepts(self, outcome: Option<std::cmp::Ordering>) -> bool {
        outcome.map_or(self == Self::NOT_EQUAL, |ordering| self.0 >> (ordering as i8 + 1) & 1 == 1)
    }

    /// The same relation with its operands exchanged.
    pub fn mirrored(self) -> Orderings {
        Orderings(self.0 & 2 | self.0 >> 2 | (self.0 & 1) << 2)
    }
}

/// A set of types: one bit for each tag, and for boxed terms one for each kind of box.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Types {
    pub tags: u8,
    pub boxes: u8,
}

impl Types {
    pub const ALL_BOXES: u8 = 0b1111;
    pub const UNBOUND: Types = Types { tags: 1 << Tag::Variable as u8, boxes: Self::ALL_BOXES };
    pub const BOUND: Types = Types { tags: !Self::UNBOUND.tags, boxes: Self::ALL_BOXES };

    /// The types that a type test such as `atom/1` accepts.
    pub fn of_test(name: Atom) -> Option<Types> {
        use crate::term::BoxKind::{Float, Negative, Positive};
        use Tag::{Atom as Name, Boxed, Compound, Integer, List};
        let big = 1 << Positive as u8 | 1 << Negative as u8;
        let (tags, boxes): (&[Tag], u8) = match name {
            Atom::VAR => return Some(Self::UNBOUND),
            Atom::NONVAR => return Some(Self::BOUND),
            Atom::ATOM => (&[Name], Self::ALL_BOXES),
            Atom::ATOMIC => (&[Integer, Name, Boxed], Self::ALL_BOXES),
            Atom::COMPOUND => (&[Compound, List], Self::ALL_BOXES),
            Atom::CALLABLE => (&[Compound, List, Name], Self::ALL_BOXES),
            Atom::INTEGER => (&[Integer, Boxed], big),
            Atom::FLOAT => (&[Boxed], 1 << Float as u8),
            Atom::NUMBER => (&[Integer, Boxed], big | 1 << Float as u8),
            _ => return None,
        };
        Some(Types { tags: tags.iter().map(|&tag| 1 << tag as u8).sum(), boxes })
    }
}

/// The arithmetic functions that have a fast path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Add,
    Subtract,
    Multiply,
    Divide,
    Quotient,
    Modulo,
    Remainder,
    ShiftLeft,
    ShiftRight,
    And,
    Or,
    Xor,
    Minimum,
    Maximum,
    Negate,
    Absolute,
}

impl Operation {
    const FUNCTIONS: [(Operation, Functor); 16] = [
        (Operation::Add, Functor::new(Atom::PLUS, 2)),
        (Operation::Subtract, Functor::new(Atom::MINUS, 2)),
        (Operation::Multiply, Functor::new(Atom::STAR, 2)),
        (Operation::Divide, Functor::new(Atom::SLASH, 2)),
        (Operation::Quotient, Functor::new(Atom::DOUBLE_SLASH, 2)),
        (Operation::Modulo, Functor::new(Atom::MOD, 2)),
        (Operation::Remainder, Functor::new(Atom::REM, 2)),
        (Operation::ShiftLeft, Functor::new(Atom::SHIFT_LEFT, 2)),
        (Operation::ShiftRight, Functor::new(Atom::SHIFT_RIGHT, 2)),
        (Operation::And, Functor::new(Atom::BIT_AND, 2)),
        (Operation::Or, Functor::new(Atom::BIT_OR, 2)),
        (Operation::Xor, Functor::new(Atom::XOR, 2)),
        (Operation::Minimum, Functor::new(Atom::MIN, 2)),
        (Operation::Maximum, Functor::new(Atom::MAX, 2)),
        (Operation::Negate, Functor::new(Atom::MINUS, 1)),
        (Operation::Absolute, Functor::new(Atom::ABS, 1)),
    ];

    pub fn of_function(function: Functor) -> Option<Operation> {
        Self::FUNCTIONS.iter().find(|entry| entry.1 == function).map(|entry| entry.0)
    }

    pub fn function(self) -> Functor {
        Self::FUNCTIONS[self as usize].1
    }
}
