//! Lays out one native function: a block for each jump target, with the likelier side of each test following it.
//!
//! Argument registers that are not passed in the processor's stay in memory, so one that is only handed on costs
//! nothing. All other registers are variables, written to memory only on the way out to Rust.

use std::collections::BTreeMap;

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{AliasRegionData, Block, InstBuilder, MemFlagsData, Value};
use cranelift_codegen::isa::CallConv;
use cranelift_frontend::{FunctionBuilder, Variable};

use super::backend::{PASSED, register_offset};
use super::exits::Exits;
use super::facts::Facts;
use super::job::{Job, Part};
use super::region::{Copy, Region};
use crate::compile::{EntryId, Instruction, Label, Line, Register, RegisterSet};
use crate::machine::step::step;

/// A line that runs less often than this, for each run of its function, is put out of the way.
const COLD_WEIGHT: f32 = 0.02;

pub struct Translator<'a, 'f> {
    pub builder: &'a mut FunctionBuilder<'f>,
    pub job: &'a Job,
    pub host: CallConv,
    pub registers: Value,
    pub heap_top: Variable,
    pub variables: Vec<Variable>,
    pub region: Region,
    pub facts: Facts,
    pub exits: Exits,
    /// Whether the present block is on the less likely side of some test.
    pub is_cold: bool,
    /// The code being copied, its weight, and the position in it.
    pub part: &'a Part,
    part_weight: f32,
    pub position: usize,
    /// The positions ahead that have been jumped to, with what is known on all those jumps.
    targets: BTreeMap<usize, (Block, Facts)>,
}

impl<'a, 'f> Translator<'a, 'f> {
    /// Returns the entries whose code it has copied.
    pub fn run(
        builder: &'a mut FunctionBuilder<'f>,
        job: &'a Job,
        host: CallConv,
        parameters: &[Value],
    ) -> Vec<EntryId> {
        let (part, most) = (&job.parts[&job.entry], job.parts.values().map(|part| part.code.registers).max());
        let count = most.unwrap_or(0).clamp(PASSED, RegisterSet::CAPACITY);
        let mut this = Translator {
            registers: parameters[0],
            heap_top: builder.declare_var(I64),
            variables: (0..count).map(|_| builder.declare_var(I64)).collect(),
            region: Region::default(),
            facts: Facts::default(),
            exits: Exits::default(),
            is_cold: false,
            part_weight: 1.0,
            position: part.position,
            targets: BTreeMap::new(),
            part,
            builder,
            job,
            host,
        };
        let variables = [this.heap_top].into_iter().chain(this.variables.clone());
        variables.zip(&parameters[1..]).for_each(|(variable, &value)| this.builder.def_var(variable, value));
        let head = this.start_region();
        this.builder.ins().jump(head, &[]);
        while let Some(copy) = this.region.next() {
            this.copy(copy);
        }
        this.region.copied
    }

    fn copy(&mut self, copy: Copy) {
        (self.part, self.part_weight) = (&self.job.parts[&copy.entry], copy.weight);
        let mut next = Some((self.part.position, (copy.block, copy.facts)));
        while let Some((position, (block, facts))) = next {
            (self.position, self.facts) = (position, facts);
            if !copy.is_loop || block != copy.block {
                self.builder.seal_block(block);
            }
            self.is_cold = self.weight() < COLD_WEIGHT;
            self.continue_in(block);
            while self.instruction() {
                self.position += 1;
            }
            next = self.targets.pop_first();
        }
    }

    /// Returns whether the next instruction goes on in the same block.
    fn instruction(&mut self) -> bool {
        let line = self.line();
        if !self.job.compiles(line) && !matches!(line.instruction, Instruction::Fail) {
            let exit = self.exit_to_interpreter();
            self.builder.ins().jump(exit, &[]);
            return self.emit_exits();
        }
        self.facts.start_instruction();
        self.facts.control.follow(&line.instruction);
        let (before, was_cold) = (self.facts.clone(), self.is_cold);
        let is_poll = matches!(line.instruction, Instruction::Poll { .. });
        let is_spared = is_poll && std::mem::replace(&mut self.facts.has_polled, true);
        let is_open = is_spared || step(self, &line.instruction).is_ok();
        if is_open {
            let is_alone = self.exits.is_empty() && self.is_cold == was_cold;
            if is_alone && !self.targets.contains_key(&(self.position + 1)) {
                return true;
            }
            let next = self.target(Label(1));
            self.builder.ins().jump(next, &[]);
        }
        self.facts = before;
        self.emit_exits()
    }

    pub fn line(&self) -> &'a Line {
        &self.part.code.lines[self.position]
    }

    /// How often the present line runs for each run of the function.
    pub fn weight(&self) -> f32 {
        let runs = |position: usize| f32::from(self.part.code.lines[position].profile.runs());
        let share = if self.job.is_complete { 1.0 } else { runs(self.position) / runs(self.part.position).max(1.0) };
        self.part_weight * share.min(1.0)
    }

    /// Goes on in a block, which is cold if the present path is.
    pub fn continue_in(&mut self, block: Block) {
        if self.is_cold {
            self.builder.set_cold_block(block);
        }
        self.builder.switch_to_block(block);
    }

    /// The same, for a block that nothing more will jump to.
    pub fn resume_in(&mut self, block: Block) {
        self.builder.seal_block(block);
        self.continue_in(block);
    }

    /// The block for a label, which the present path is about to jump to.
    pub fn target(&mut self, label: Label) -> Block {
        let position = self.position + label.0 as usize;
        // A failure that knows its alternative must not lose that in the one `Fail` that all others share.
        if matches!(self.part.code.lines[position].instruction, Instruction::Fail)
            && let Some(block) = self.block_for_resumption(&Instruction::Fail)
        {
            return block;
        }
        let (block, facts) =
            self.targets.entry(position).or_insert_with(|| (self.builder.create_block(), self.facts.clone()));
        facts.meet(&self.facts);
        *block
    }

    /// `None` for a register that stays in memory.
    pub fn variable(&self, register: Register) -> Option<Variable> {
        let number = usize::from(register.0);
        self.variables.get(number).copied().filter(|_| !(PASSED..self.part.code.argument_registers).contains(&number))
    }

    /// Accesses with different `region`s never overlap, so a store to one does not make Cranelift reload another.
    pub fn flags(&mut self, region: u32) -> MemFlagsData {
        let data = AliasRegionData { user_id: region, description: "".into() };
        MemFlagsData::trusted().with_alias_region(Some(self.builder.func.dfg.alias_regions.insert(data)))
    }

    /// Reads the word at `offset` in the machine's registers.
    pub fn load_field(&mut self, offset: i32) -> Value {
        let flags = self.field_flags(offset);
        self.builder.ins().load(I64, flags, self.registers, offset)
    }

    pub fn store_field(&mut self, offset: i32, value: Value) {
        let flags = self.field_flags(offset);
        self.builder.ins().store(flags, value, self.registers, offset);
    }

    /// The first few regions are those of the areas.
    fn field_flags(&mut self, offset: i32) -> MemFlagsData {
        self.flags(8 + offset.min(register_offset(0)) as u32)
    }
}
