//! The ways out of a native function: to another entry, to the interpreter, and to Rust and back.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder, MemFlagsData, Value};
use cranelift_codegen::isa::CallConv;

use super::backend::{HEAP_TOP, PASSED, call_rust, register_offset, signature};
use super::boundary;
use super::translate::Translator;
use crate::compile::{Instruction, Label, RegisterSet};
use crate::machine::entries::Address;
use crate::machine::registers::Registers;
use crate::machine::step::Tags;

/// The present instruction's ways out to Rust.
#[derive(Default)]
pub struct Exits {
    interpreter: Option<Block>,
    /// Beside whether only cold paths take it.
    runtime: Option<(Block, bool)>,
}

impl Exits {
    pub fn is_empty(&self) -> bool {
        self.interpreter.is_none() && self.runtime.is_none()
    }
}

impl Translator<'_, '_> {
    pub fn exit_to_interpreter(&mut self) -> Block {
        *self.exits.interpreter.get_or_insert_with(|| self.builder.create_block())
    }

    pub fn exit_to_runtime(&mut self) -> Block {
        let (block, is_cold) = self.exits.runtime.get_or_insert_with(|| (self.builder.create_block(), true));
        *is_cold &= self.is_cold;
        *block
    }

    /// Fills the blocks of the exits, given the facts from before the instruction. Control never falls out of them.
    pub fn emit_exits(&mut self) -> bool {
        if let Some(block) = self.exits.interpreter.take() {
            self.is_cold = true;
            self.resume_in(block);
            let resume = self.spill();
            self.builder.ins().return_(&[resume]);
        }
        if let Some((block, is_cold)) = self.exits.runtime.take() {
            self.is_cold = is_cold;
            self.resume_in(block);
            self.call_runtime(&self.line().instruction);
        }
        false
    }

    /// Puts in memory all that an instruction needs, and returns its address.
    fn spill(&mut self) -> Value {
        for register in self.part.code.live_before(self.position).iter() {
            if let Some(variable) = self.variable(register) {
                let value = self.builder.use_var(variable);
                self.store_field(register_offset(register.0.into()), value);
            }
        }
        let top = self.builder.use_var(self.heap_top);
        self.store_field(HEAP_TOP, top);
        let address = Address::of(self.line());
        self.builder.ins().iconst(I64, address.0 as i64)
    }

    /// Nothing is kept in the processor's registers across the call, so the fast paths need save none.
    fn call_runtime(&mut self, instruction: &Instruction) {
        let (address, machine) = (self.spill(), self.load_field(offset_of!(Registers, machine) as i32));
        // Both give 1 to go on to the next instruction.
        let outcome = match *instruction {
            Instruction::Unify { left, right, .. } if !self.job.features.attributes => {
                let [left, right] = [left, right].map(|register| self.load_field(register_offset(register.0.into())));
                call_rust(self.builder, self.host, boundary::unify as *const (), &[machine, left, right])
            }
            _ => {
                let distance = call_rust(self.builder, self.host, boundary::execute as *const (), &[machine, address]);
                let (goes_on, leaves) = (self.builder.create_block(), self.builder.create_block());
                self.builder.ins().brif(distance, goes_on, &[], leaves, &[]);
                self.builder.set_cold_block(leaves);
                self.resume_in(leaves);
                let resume = self.load_field(offset_of!(Registers, resume) as i32);
                self.builder.ins().return_(&[resume]);
                self.resume_in(goes_on);
                distance
            }
        };
        let ahead = instruction.successors(self.position).map(|next| self.part.code.live_before(next));
        for register in ahead.fold(RegisterSet::default(), RegisterSet::union).iter() {
            if let Some(variable) = self.variable(register) {
                let value = self.load_field(register_offset(register.0.into()));
                self.builder.def_var(variable, value);
            }
        }
        let top = self.load_field(HEAP_TOP);
        self.builder.def_var(self.heap_top, top);
        self.facts.note_binding();
        instruction.operands().1.into_iter().for_each(|written| self.facts.note_write(written, Tags(u8::MAX)));
        let next = self.target(Label(1));
        match instruction.labels().first() {
            Some(&fail) => {
                let (fail, failed) = (self.target(fail), self.builder.ins().icmp_imm_s(IntCC::NotEqual, outcome, 1));
                self.builder.ins().brif(failed, fail, &[], next, &[]);
            }
            None => _ = self.builder.ins().jump(next, &[]),
        }
    }

    /// Goes to an entry, with its first `arity` registers.
    pub fn transfer(&mut self, entry: Value, arity: usize) {
        // Only the stub needs this, but the caller is who knows it.
        self.store_field(offset_of!(Registers, entry) as i32, entry);
        let table = self.load_field(offset_of!(Registers, natives) as i32);
        let offset = self.builder.ins().ishl_imm_u(entry, 3);
        let place = self.builder.ins().iadd(table, offset);
        let function = self.builder.ins().load(I64, MemFlagsData::trusted(), place, 0);
        // Every parameter travels in a processor register, so those that the target will not read can be left out.
        let passed = [self.heap_top].into_iter().chain(self.variables[..arity.min(PASSED)].to_vec());
        let arguments: Vec<Value> =
            [self.registers].into_iter().chain(passed.map(|variable| self.builder.use_var(variable))).collect();
        let signature = self.builder.import_signature(signature(CallConv::Tail, arguments.len()));
        self.builder.ins().return_call_indirect(signature, function, &arguments);
    }
}
