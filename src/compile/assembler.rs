//! Collects instructions, turns labels into distances, and drops the instructions that do nothing.

use smallvec::SmallVec;

use super::coalesce::coalesce;
use super::{EntryId, EntryPoint, FrameShape, Instruction, Label};

#[derive(Default)]
pub struct Assembler {
    /// `None` is a place kept for an instruction that may turn out to be needed.
    instructions: Vec<Option<Instruction>>,
    positions: Vec<usize>,
    entries: Vec<EntryPoint>,
}

impl Assembler {
    pub fn emit(&mut self, instruction: Instruction) {
        self.instructions.push(Some(instruction));
    }

    pub fn length(&self) -> usize {
        self.instructions.len()
    }

    pub fn placeholder(&mut self) -> usize {
        self.instructions.push(None);
        self.instructions.len() - 1
    }

    pub fn at(&mut self, position: usize) -> &mut Option<Instruction> {
        &mut self.instructions[position]
    }

    pub fn label(&mut self) -> Label {
        self.positions.push(0);
        Label(self.positions.len() as u32 - 1)
    }

    pub fn place(&mut self, label: Label) {
        self.positions[label.0 as usize] = self.instructions.len();
    }

    pub fn entry(&mut self, id: EntryId, frame: Option<FrameShape>) {
        self.entries.push(EntryPoint { id, position: self.instructions.len(), frame });
    }

    pub fn entries(&self) -> usize {
        self.entries.len()
    }

    pub fn finish(mut self, first_temporary: usize) -> (Vec<Instruction>, Vec<EntryPoint>) {
        let mut instructions = Vec::with_capacity(self.instructions.len());
        for (position, mut place) in self.instructions.into_iter().enumerate() {
            for label in place.iter_mut().flat_map(Instruction::labels_mut) {
                *label = Label((self.positions[label.0 as usize] - position) as u32);
            }
            instructions.push(place.unwrap_or(Instruction::IDLE));
        }
        coalesce(&mut instructions, first_temporary);
        shorten_jumps(&mut instructions);
        drop_needless_polls(&mut instructions);
        drop_idle(&mut instructions, &mut self.entries);
        (instructions, self.entries)
    }
}

/// Sends each jump to where the jumps that it leads to end. One to the end of a path becomes that end.
fn shorten_jumps(instructions: &mut [Instruction]) {
    for position in (0..instructions.len()).rev() {
        let Some((instruction, ahead)) = instructions[position..].split_first_mut() else { continue };
        let at = |label: Label| &ahead[label.0 as usize - 1];
        let is_idle = matches!(instruction, Instruction::Jump { target: Label(1) });
        for label in instruction.labels_mut().into_iter().filter(|_| !is_idle) {
            while let Instruction::Jump { target } = at(*label) {
                label.0 += target.0;
            }
        }
        if let (Instruction::Jump { target }, false) = (&*instruction, is_idle) {
            match *at(*target) {
                Instruction::Proceed => *instruction = Instruction::Proceed,
                Instruction::Fail => *instruction = Instruction::Fail,
                Instruction::Execute { target, arity } => *instruction = Instruction::Execute { target, arity },
                _ => {}
            }
        }
    }
}

/// Code after a return needs a poll only if it can use memory and then return again, since any call polls for it. An
/// alternative needs one only if another choice follows, for a row of choices is a search that makes no call.
fn drop_needless_polls(instructions: &mut [Instruction]) {
    let [mut tries, mut returns, mut allocates] = [(); 3].map(|()| vec![false; instructions.len() + 1]);
    for (position, instruction) in instructions.iter_mut().enumerate().skip(1).rev() {
        let successors: SmallVec<[usize; 4]> = instruction.successors(position).collect();
        let ahead = |property: &[bool]| successors.iter().any(|&next| property[next]);
        tries[position] = matches!(instruction, Instruction::Try { .. }) || ahead(&tries);
        returns[position] = matches!(instruction, Instruction::Proceed) || tries[position] || ahead(&returns);
        // What a built-in leaves may outlast backtracking.
        let is_builtin = matches!(instruction, Instruction::Builtin { .. });
        allocates[position] = is_builtin || instruction.uses_memory() && returns[position] || ahead(&allocates);
        if let Instruction::Poll { alternative, .. } = instruction
            && !(if alternative.is_some() { tries[position] } else { allocates[position] })
        {
            *instruction = Instruction::IDLE;
        }
    }
}

/// Drops each jump that skips nothing.
fn drop_idle(instructions: &mut Vec<Instruction>, entries: &mut [EntryPoint]) {
    // How many instructions are kept, from each position on.
    let mut kept = vec![0; instructions.len() + 1];
    for (position, instruction) in instructions.iter_mut().enumerate().rev() {
        let skipped = |label: Label| kept[position + 1] - kept[position + label.0 as usize];
        let is_idle = matches!(*instruction, Instruction::Jump { target } if skipped(target) == 0);
        instruction.labels_mut().into_iter().for_each(|label| label.0 = skipped(*label) + 1);
        kept[position] = kept[position + 1] + u32::from(!is_idle);
    }
    entries.iter_mut().for_each(|entry| entry.position = (kept[0] - kept[entry.position]) as usize);
    let mut is_kept = kept.windows(2).map(|pair| pair[0] > pair[1]);
    instructions.retain(|_| is_kept.next() == Some(true));
}
