//! What the compiler's thread is given: an entry's code, and that of the predicates that it may copy.

use std::collections::VecDeque;
use std::sync::Arc;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use crate::compile::{Code, EntryId, Instruction, Line};
use crate::machine::entries::Entries;
use crate::machine::step::Features;

/// How many instructions a function may copy from other entries. It shrinks while other entries wait to be compiled.
const COPIED_INSTRUCTIONS: usize = 160;

/// How many entries are looked at for copying.
const CANDIDATES: usize = 48;

pub struct Job {
    pub entry: EntryId,
    pub parts: FxHashMap<EntryId, Part>,
    pub budget: usize,
    /// The address of the machine's poll limit.
    pub limit: usize,
    pub features: Features,
    /// Whether to compile every path, and not only those that have run.
    pub is_complete: bool,
}

/// The code that is reached from one entry.
pub struct Part {
    pub code: Arc<Code>,
    pub position: usize,
    /// How many of its instructions are to be compiled. One that goes many ways counts as several.
    pub size: usize,
    /// The entries that they name.
    pub mentions: Vec<EntryId>,
}

impl Job {
    pub fn new(
        entries: &Entries,
        entry: EntryId,
        backlog: usize,
        limit: usize,
        features: Features,
        is_complete: bool,
    ) -> Job {
        let budget = COPIED_INSTRUCTIONS / (1 + backlog / 2);
        let mut job = Job { entry, parts: FxHashMap::default(), budget, limit, features, is_complete };
        let mut pending = VecDeque::from([entry]);
        while let Some(next) = pending.pop_front().filter(|_| job.parts.len() < CANDIDATES) {
            let most = if next == entry { usize::MAX } else { budget };
            if let Some((code, position)) =
                entries.code(next).filter(|_| entries.is_compiled(next) && !job.parts.contains_key(&next))
                && let Some(part) = job.survey(code, *position, most)
            {
                pending.extend(&part.mentions);
                job.parts.insert(next, part);
            }
        }
        job
    }

    /// `None` if there are more than `most` instructions.
    fn survey(&self, code: &Arc<Code>, position: usize, most: usize) -> Option<Part> {
        let mut part = Part { code: code.clone(), position, size: 0, mentions: Vec::new() };
        let (mut seen, mut pending) = (FixedBitSet::with_capacity(code.lines.len()), vec![position]);
        while let Some(position) = pending.pop() {
            let line = &code.lines[position];
            if seen.put(position) || !self.compiles(line) {
                continue;
            }
            part.size = Some(part.size + 1 + line.profile.open_forks().pow(2)).filter(|&size| size <= most)?;
            pending.extend(line.instruction.successors(position));
            match line.instruction {
                Instruction::Call { target, continuation, .. } => part.mentions.extend([target, continuation]),
                Instruction::Execute { target, .. } => part.mentions.push(target),
                Instruction::Try { alternative, .. } | Instruction::Retry { alternative, .. } => {
                    part.mentions.push(alternative)
                }
                _ => {}
            }
        }
        Some(part)
    }

    pub fn compiles(&self, line: &Line) -> bool {
        self.is_complete || line.profile.runs() > 0
    }

    /// Whether an entry still has the code that this job was given.
    pub fn is_current(&self, entries: &Entries, entry: EntryId) -> bool {
        entries
            .code(entry)
            .filter(|_| entries.is_compiled(entry))
            .zip(self.parts.get(&entry))
            .is_some_and(|((code, _), part)| Arc::ptr_eq(code, &part.code))
    }
}
