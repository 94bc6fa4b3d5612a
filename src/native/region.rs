//! Which calls, returns and failures stay inside a native function, as jumps to a copy of the code that they go to.
//!
//! The copies form no cycle except through the head of a loop, which polls.

use cranelift_codegen::ir::Block;

use super::facts::{Control, Facts};
use super::translate::Translator;
use crate::compile::{EntryId, Instruction};

/// Code is copied only if it runs at least this often for each run of the function.
const LEAST_WEIGHT: f32 = 0.15;

/// A copy of an entry's code.
pub struct Copy {
    pub entry: EntryId,
    pub block: Block,
    pub facts: Facts,
    /// How often it runs for each run of the function.
    pub weight: f32,
    /// Whether a call further on may jump back to it.
    pub is_loop: bool,
}

#[derive(Default)]
pub struct Region {
    pending: Vec<Copy>,
    loops: Vec<(EntryId, Control, Block)>,
    pub copied: Vec<EntryId>,
    spent: usize,
}

impl Region {
    /// The deepest comes first, so that what it returns to has been jumped to from everywhere before its own turn.
    pub fn next(&mut self) -> Option<Copy> {
        let depth = |copy: &Copy| {
            let is_call = copy.facts.control.continuation != Some(copy.entry);
            (copy.facts.control.frames.len(), is_call, (copy.weight * 1e3) as u64)
        };
        let (number, _) = self.pending.iter().enumerate().max_by_key(|(_, copy)| depth(copy))?;
        Some(self.pending.swap_remove(number))
    }
}

impl Translator<'_, '_> {
    pub fn start_region(&mut self) -> Block {
        self.add_copy(self.job.entry, Facts::default(), true)
    }

    /// Where a call goes, if that is in this function.
    pub fn block_for_call(&mut self, target: EntryId, arity: usize) -> Option<Block> {
        let mut facts = self.facts.clone();
        facts.keep_registers(arity);
        let find = |this: &Self, returns| {
            this.region.loops.iter().find(|head| head.0 == target && head.1.returns() == returns).map(|head| head.2)
        };
        let copy = |this: &mut Self| {
            let is_loop = this.job.parts.get(&target)?.code.lines.iter().any(|line| {
                matches!(line.instruction, Instruction::Execute { target: own, .. } if own == target)
                    && this.job.compiles(line)
            });
            this.can_afford(target).then(|| this.add_copy(target, facts.clone(), is_loop))
        };
        // A head that knows nothing of where it returns to suits any caller.
        find(self, facts.control.returns()).or_else(|| copy(self)).or_else(|| find(self, (None, &[])))
    }

    /// The same for a return or a failure.
    pub fn block_for_resumption(&mut self, instruction: &Instruction) -> Option<Block> {
        let mut facts = self.facts.clone();
        facts.keep_registers(0);
        let entry = match instruction {
            Instruction::Proceed => facts.control.continuation?,
            _ => {
                // An alternative restores the rest from its choicepoint.
                facts.control = Control { choice: facts.control.choice, ..Control::default() };
                facts.control.choice.as_ref()?.0
            }
        };
        let weight = self.weight();
        match self.region.pending.iter_mut().find(|copy| copy.entry == entry && copy.facts.control == facts.control) {
            Some(copy) => {
                copy.facts.meet(&facts);
                copy.weight += weight;
                Some(copy.block)
            }
            None => self.can_afford(entry).then(|| self.add_copy(entry, facts, false)),
        }
    }

    fn can_afford(&mut self, entry: EntryId) -> bool {
        let size = self.job.parts.get(&entry).map(|part| part.size).filter(|&size| size > 0);
        let spent = size.map(|size| self.region.spent + size);
        let spent = spent.filter(|&spent| {
            spent <= self.job.budget && self.weight() * if self.is_cold { 0.3 } else { 1.0 } >= LEAST_WEIGHT
        });
        spent.map(|spent| self.region.spent = spent).is_some()
    }

    fn add_copy(&mut self, entry: EntryId, mut facts: Facts, is_loop: bool) -> Block {
        let block = self.builder.create_block();
        if is_loop {
            let control = Control { choice: None, ..facts.control };
            self.region.loops.push((entry, control.clone(), block));
            facts = Facts::default();
            facts.control = control;
        }
        self.region.pending.push(Copy { entry, block, facts, weight: self.weight(), is_loop });
        self.region.copied.push(entry);
        block
    }
}
