//! Which registers each instruction needs to find intact.

use super::{Instruction, Register};

/// A set of the first registers. Any other is never in a set, and is left in memory by whoever asks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RegisterSet(u128);

impl RegisterSet {
    pub const CAPACITY: usize = 128;

    fn bit(register: Register) -> u128 {
        1u128.checked_shl(register.0.into()).unwrap_or(0)
    }

    pub fn contains(self, register: Register) -> bool {
        self.0 & Self::bit(register) != 0
    }

    pub fn put(&mut self, register: Register, present: bool) {
        self.0 = if present { self.0 | Self::bit(register) } else { self.0 & !Self::bit(register) };
    }

    pub fn union(self, other: RegisterSet) -> RegisterSet {
        RegisterSet(self.0 | other.0)
    }

    pub fn iter(self) -> impl Iterator<Item = Register> {
        let rest = std::iter::successors(Some(self.0), |&rest| Some(rest & rest.wrapping_sub(1)));
        rest.take_while(|&rest| rest != 0).map(|rest| Register(rest.trailing_zeros() as u16))
    }
}

/// The registers that are live before each instruction.
pub fn liveness<'a>(
    instructions: impl DoubleEndedIterator<Item = &'a Instruction> + ExactSizeIterator,
) -> Vec<RegisterSet> {
    let mut before = vec![RegisterSet::default(); instructions.len() + 1];
    for (position, instruction) in instructions.enumerate().rev() {
        let mut live = if instruction.falls_through() { before[position + 1] } else { RegisterSet::default() };
        let (reads, writes) = instruction.operands();
        writes.into_iter().for_each(|register| live.put(register, false));
        // An instruction that jumps has written nothing, except the term that it has resolved.
        for label in instruction.labels() {
            let mut there = before[position + label.0 as usize];
            if let Some((resolved, _)) = instruction.resolves_into().filter(|&(_, on_variable)| on_variable == label) {
                there.put(resolved, false);
            }
            live = live.union(there);
        }
        reads.into_iter().for_each(|register| live.put(register, true));
        before[position] = live;
    }
    before
}
