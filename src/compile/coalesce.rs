//! Gets rid of moves, by making a temporary's value in the register that it would be moved to.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::liveness::{RegisterSet, liveness};
use super::{Instruction, Register};

/// Replaces each move that it can spare by [`Instruction::IDLE`].
pub fn coalesce(instructions: &mut [Instruction], first_temporary: usize) {
    let mut predecessors = vec![SmallVec::new(); instructions.len() + 1];
    for (position, instruction) in instructions.iter().enumerate() {
        instruction.successors(position).for_each(|next| predecessors[next].push(position));
    }
    let mut flow = Flow { live: liveness(instructions.iter()), instructions, predecessors };
    for position in 0..flow.instructions.len() {
        if let Instruction::Move { to, from } = flow.instructions[position]
            && (first_temporary..RegisterSet::CAPACITY).contains(&from.0.into())
            && usize::from(to.0) < first_temporary.min(RegisterSet::CAPACITY)
            && let Some(web) = flow.web(position, from, to)
        {
            web.into_iter().for_each(|member| flow.rename(member, from, to));
        }
    }
}

struct Flow<'a> {
    instructions: &'a mut [Instruction],
    predecessors: Vec<SmallVec<[usize; 2]>>,
    live: Vec<RegisterSet>,
}

impl Flow<'_> {
    /// The instructions that make, carry and use the value that `temporary` has at `start`, unless one of them stands in
    /// the way of keeping it in `target`.
    fn web(&self, start: usize, temporary: Register, target: Register) -> Option<FxHashSet<usize>> {
        let (mut members, mut pending) = (FxHashSet::default(), vec![start]);
        while let Some(position) = pending.pop() {
            if !members.insert(position) {
                continue;
            }
            let (instruction, live) = (&self.instructions[position], self.live[position]);
            let holds = |next: &usize| self.live[*next].contains(temporary);
            let lives_on = instruction.successors(position).any(|next| holds(&next));
            // A term is resolved into its register even if the match then fails.
            let writes_early = instruction.resolves_into().is_some_and(|(to, _)| to == temporary);
            if live.contains(temporary) && live.contains(target)
                || lives_on && instruction.operands().1.contains(&target)
                || writes_early && instruction.successors(position).any(|next| self.live[next].contains(target))
            {
                return None;
            }
            if live.contains(temporary) {
                pending.extend(&self.predecessors[position]);
            }
            pending.extend(instruction.successors(position).filter(holds));
        }
        Some(members)
    }

    fn rename(&mut self, position: usize, old: Register, new: Register) {
        let (instruction, live) = (&mut self.instructions[position], &mut self.live[position]);
        instruction.registers_mut().filter(|register| **register == old).for_each(|register| *register = new);
        if matches!(*instruction, Instruction::Move { to, from } if to == from) {
            *instruction = Instruction::IDLE;
        }
        if live.contains(old) {
            live.put(old, false);
            live.put(new, true);
        }
    }
}
