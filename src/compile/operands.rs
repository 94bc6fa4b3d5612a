//! What each instruction reads, writes and jumps to, for the passes that need no more of its meaning than that.

use smallvec::{SmallVec, smallvec};

use super::{Instruction, Label, Register};

type Registers<T = Register> = SmallVec<[T; 8]>;

/// An instruction's labels, by whichever kind of reference it is given.
macro_rules! labels {
    ($instruction:expr) => {{
        use Instruction::*;
        let labels: SmallVec<[_; 2]> = match $instruction {
            GetList { on_variable: other, fail, .. }
            | GetCompound { on_variable: other, fail, .. }
            | Order { unknown: other, fail, .. } => smallvec![fail, other],
            Switch { on_variable, on_list, .. } => smallvec![on_variable, on_list],
            GetConstant { fail, .. }
            | Unify { fail, .. }
            | TestType { fail, .. }
            | TestWoken { fail }
            | TestIdentical { fail, .. }
            | Compare { fail, .. }
            | Argument { fail, .. }
            | Builtin { fail, .. } => smallvec![fail],
            JumpIfEqual { target, .. } | JumpIfBelow { target, .. } | JumpIfClash { target, .. } | Jump { target } => {
                smallvec![target]
            }
            _ => smallvec![],
        };
        labels
    }};
}

/// The registers that an instruction names, in the same way, and how many of the first of them it reads.
macro_rules! registers {
    ($instruction:expr) => {{
        use Instruction::*;
        let registers: (Registers<_>, usize) = match $instruction {
            Move { to, from }
            | Load { to, from, .. }
            | Resolve { to, from }
            | GetCompound { to, from, .. }
            | Evaluate { to, from }
            | AddConstant { to, left: from, .. }
            | Switch { term: from, key: to, .. } => (smallvec![from, to], 1),
            GetList { to, from, head, tail, .. } => (smallvec![from, to, head, tail], 1),
            Compute { to, left, right, .. }
            | Apply { to, left, right, .. }
            | Rank { to, left, right }
            | Argument { to, number: left, term: right, .. } => (smallvec![left, right, to], 2),
            Decompose { name, arity, term } => (smallvec![term, name, arity], 1),
            Constant { to, .. }
            | LoadSlot { to, .. }
            | Open { to, .. }
            | OpenCompound { to, .. }
            | PushVariable { to }
            | Literal { to, .. }
            | GetLevel { to }
            | Mark { to } => (smallvec![to], 0),
            StoreSlot { from, .. }
            | Push { from }
            | GetConstant { from, .. }
            | TestType { from, .. }
            | JumpIfEqual { key: from, .. }
            | JumpIfBelow { key: from, .. }
            | Cut { level: from }
            | Undo { mark: from } => (smallvec![from], 1),
            Bind { variable: left, value: right }
            | Unify { left, right, .. }
            | TestIdentical { left, right, .. }
            | JumpIfClash { left, right, .. }
            | Order { left, right, .. }
            | Compare { left, right, .. } => (smallvec![left, right], 2),
            Builtin { count, arguments, .. } => {
                (IntoIterator::into_iter(arguments).take((*count).into()).collect(), (*count).into())
            }
            PushConstant { .. }
            | PushNext { .. }
            | TestWoken { .. }
            | Jump { .. }
            | Poll { .. }
            | Allocate { .. }
            | Deallocate => (smallvec![], 0),
            Call { .. } | Execute { .. } | Proceed | Fail | Control => (smallvec![], 0),
            Try { .. } | Retry { .. } | Trust { .. } | Commit => (smallvec![], 0),
        };
        registers
    }};
}

impl Instruction {
    /// Does nothing, and is dropped when code is assembled.
    pub const IDLE: Instruction = Instruction::Jump { target: Label(1) };

    pub fn labels(&self) -> SmallVec<[Label; 4]> {
        labels!(self).into_iter().copied().collect()
    }

    pub fn labels_mut(&mut self) -> SmallVec<[&mut Label; 2]> {
        labels!(self)
    }

    pub fn falls_through(&self) -> bool {
        use Instruction::*;
        !matches!(self, Jump { .. } | Call { .. } | Execute { .. } | Proceed | Fail | Control)
    }

    /// Where control may go within the same code, from this instruction at `position`.
    pub fn successors(&self, position: usize) -> impl Iterator<Item = usize> + use<> {
        let mut labels = self.labels();
        labels.extend(self.falls_through().then_some(Label(1)));
        labels.into_iter().map(move |label| position + label.0 as usize)
    }

    /// Whether its fast path can add to the heap or the trail.
    pub fn uses_memory(&self) -> bool {
        use Instruction::*;
        !matches!(
            self,
            Move { .. } | Constant { .. } | Load { .. } | LoadSlot { .. } | StoreSlot { .. } | Resolve { .. }
        ) && !matches!(self, Deallocate | Jump { .. } | Proceed | Cut { .. } | Poll { .. })
    }

    /// The registers that it reads, and those that it writes if it falls through.
    pub fn operands(&self) -> (Registers, Registers) {
        use Instruction::*;
        let first = |count: u16| (0..count).map(Register).collect();
        match *self {
            Poll { live: count, .. }
            | Call { arity: count, .. }
            | Execute { arity: count, .. }
            | Try { saved: count, .. } => (first(count), smallvec![]),
            Retry { saved, .. } | Trust { saved } => (smallvec![], first(saved)),
            _ => {
                let (named, read) = registers!(self);
                let mut named = named.into_iter().copied();
                (named.by_ref().take(read).collect(), named.collect())
            }
        }
    }

    /// The registers that it names. Arguments that it passes, saves or restores are not among them.
    pub fn registers_mut(&mut self) -> impl Iterator<Item = &mut Register> {
        registers!(self).0.into_iter()
    }

    /// The register that a match leaves the resolved term in, and where it goes if that is a variable.
    pub fn resolves_into(&self) -> Option<(Register, Label)> {
        match *self {
            Instruction::GetList { to, on_variable, .. } | Instruction::GetCompound { to, on_variable, .. } => {
                Some((to, on_variable))
            }
            _ => None,
        }
    }
}
