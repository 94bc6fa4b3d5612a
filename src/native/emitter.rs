//! The emitter that turns each of `step`'s operations into Cranelift IR.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F64, I64};
use cranelift_codegen::ir::{Block, BlockArg, InstBuilder, InstructionData, MemFlagsData, Opcode, Value};

use super::backend::register_offset;
use super::forks::{Left, Odds, Test};
use super::translate::Translator;
use crate::compile::{Fork, Label, Orderings, Register};
use crate::machine::registers::{Area, Field, Registers};
use crate::machine::step::{Destination, Emitter, Features, Flow, Operator, Tags};
use crate::term::Cell;

impl Translator<'_, '_> {
    fn known(&self, word: Value) -> Option<i64> {
        let graph = &self.builder.func.dfg;
        match graph.insts[graph.value_def(graph.resolve_aliases(word)).inst()?] {
            InstructionData::UnaryImm { opcode: Opcode::Iconst, imm } => Some(imm.bits()),
            _ => None,
        }
    }

    pub fn tags(&self, word: Value) -> Tags {
        self.known(word).map_or_else(|| self.facts.tags(word), |value| Tags::of(Cell(value as u64).tag()))
    }

    fn address(&mut self, area: Area, at: Value) -> (MemFlagsData, Value) {
        let base = match area {
            Area::Heap => self.load_field(offset_of!(Registers, heap_base) as i32),
            Area::Stack => self.load_field(offset_of!(Registers, stack_base) as i32),
            Area::Trail => self.load_field(offset_of!(Registers, trail_base) as i32),
        };
        (self.flags(area as u32), self.builder.ins().iadd(base, at))
    }

    fn float(&mut self, word: Value) -> Value {
        self.builder.ins().bitcast(F64, MemFlagsData::new(), word)
    }

    fn bits(&mut self, float: Value) -> Value {
        self.builder.ins().bitcast(I64, MemFlagsData::new(), float)
    }

    /// The block that stands for a destination, unless it is in another function.
    fn block_for(&mut self, destination: Destination<Value>) -> Option<Block> {
        match destination {
            Destination::Next => Some(self.target(Label(1))),
            Destination::Label(label) => Some(self.target(label)),
            Destination::Runtime => Some(self.exit_to_runtime()),
            Destination::Interpreter => Some(self.exit_to_interpreter()),
            Destination::Call(entry, arity) => self.block_for_call(entry, arity.into()),
            Destination::Entry(_) => self.block_for_resumption(&self.line().instruction),
        }
    }
}

impl Emitter for Translator<'_, '_> {
    type Word = Value;
    type Test = Test;
    type Left = Left;

    fn constant(&mut self, value: u64) -> Value {
        self.builder.ins().iconst(I64, value as i64)
    }

    fn get(&mut self, register: Register) -> Value {
        let word = match self.variable(register) {
            Some(variable) => self.builder.use_var(variable),
            None => self.load_field(register_offset(register.0.into())),
        };
        self.facts.note_read(register, word);
        word
    }

    fn set(&mut self, register: Register, word: Value) {
        self.facts.note_write(register, self.tags(word));
        match self.variable(register) {
            Some(variable) => self.builder.def_var(variable, word),
            None => self.store_field(register_offset(register.0.into()), word),
        }
    }

    fn read(&mut self, field: Field) -> Value {
        match (field, self.facts.control.continuation) {
            (Field::HeapTop, _) => self.builder.use_var(self.heap_top),
            (Field::Continuation, Some(entry)) => self.constant(entry.0.into()),
            _ => self.load_field(field as i32),
        }
    }

    fn write(&mut self, field: Field, word: Value) {
        match field {
            Field::HeapTop => self.builder.def_var(self.heap_top, word),
            _ => self.store_field(field as i32, word),
        }
    }

    fn load(&mut self, area: Area, at: Value, offset: i32) -> Value {
        let (flags, address) = self.address(area, at);
        self.builder.ins().load(I64, flags, address, offset)
    }

    fn store(&mut self, area: Area, at: Value, offset: i32, word: Value) {
        let (flags, address) = self.address(area, at);
        self.builder.ins().store(flags, word, address, offset);
    }

    fn poll_limit(&mut self) -> Value {
        // Another thread writes it, so no earlier load may stand in for this one. Atomic loads are never merged.
        let address = self.builder.ins().iconst(I64, self.job.limit as i64);
        self.builder.ins().atomic_load(I64, MemFlagsData::trusted(), address)
    }

    fn compute(&mut self, operator: Operator, left: Value, right: Value) -> Value {
        if let (Some(left), Some(right)) = (self.known(left), self.known(right)) {
            return self.constant(operator.apply(left as u64, right as u64));
        }
        let (x, y) = match operator {
            Operator::Add | Operator::Subtract if self.known(right) == Some(0) => return left,
            Operator::FloatAdd | Operator::FloatSubtract | Operator::FloatMultiply | Operator::FloatDivide => {
                (self.float(left), self.float(right))
            }
            _ => (left, right),
        };
        let instruction = self.builder.ins();
        let result = match operator {
            Operator::Add => instruction.iadd(x, y),
            Operator::Subtract => instruction.isub(x, y),
            Operator::Multiply => instruction.imul(x, y),
            Operator::Quotient => instruction.sdiv(x, y),
            Operator::Remainder => instruction.srem(x, y),
            Operator::And => instruction.band(x, y),
            Operator::Or => instruction.bor(x, y),
            Operator::Xor => instruction.bxor(x, y),
            Operator::ShiftLeft => instruction.ishl(x, y),
            Operator::ShiftRight => instruction.sshr(x, y),
            Operator::Minimum => instruction.smin(x, y),
            Operator::Maximum => instruction.smax(x, y),
            Operator::FloatAdd => instruction.fadd(x, y),
            Operator::FloatSubtract => instruction.fsub(x, y),
            Operator::FloatMultiply => instruction.fmul(x, y),
            Operator::FloatDivide => instruction.fdiv(x, y),
        };
        if x == left { result } else { self.bits(result) }
    }

    fn checked(&mut self, operator: Operator, left: Value, right: Value) -> (Value, Test) {
        let instruction = self.builder.ins();
        let (result, overflowed) = match operator {
            Operator::Add => instruction.sadd_overflow(left, right),
            Operator::Subtract => instruction.ssub_overflow(left, right),
            _ => instruction.smul_overflow(left, right),
        };
        (result, Test::Computed(overflowed, None))
    }

    fn integer_to_float(&mut self, word: Value) -> Value {
        let float = self.builder.ins().fcvt_from_sint(F64, word);
        self.bits(float)
    }

    fn compare(&mut self, accept: Orderings, left: Value, right: Value) -> Test {
        if let (Some(left), Some(right)) = (self.known(left), self.known(right)) {
            return Test::Known(accept.accepts(Some(left.cmp(&right))));
        }
        Test::Computed(self.builder.ins().icmp(conditions(accept).0, left, right), None)
    }

    fn compare_low_bits(&mut self, accept: Orderings, word: Value) -> Test {
        let bits = self.builder.ins().band_imm_u(word, Cell::TAG_MASK as i64);
        let zero = self.constant(0);
        self.compare(accept, bits, zero)
    }

    fn compare_floats(&mut self, accept: Orderings, left: Value, right: Value) -> Test {
        let (left, right) = (self.float(left), self.float(right));
        Test::Computed(self.builder.ins().fcmp(conditions(accept).1, left, right), None)
    }

    fn leave(&mut self, destination: Destination<Value>) -> Left {
        match (self.block_for(destination), destination) {
            (Some(block), _) => _ = self.builder.ins().jump(block, &[]),
            (None, Destination::Call(entry, arity)) => {
                let entry = self.constant(entry.0.into());
                self.transfer(entry, arity.into());
            }
            (None, Destination::Entry(entry)) => self.transfer(entry, 0),
            (None, _) => unreachable!("every other destination has a block"),
        }
        Left
    }

    fn choose(
        &mut self,
        test: Test,
        fork: Fork,
        if_true: impl Fn(&mut Self) -> Flow<Self, Value>,
        if_false: impl Fn(&mut Self) -> Flow<Self, Value>,
    ) -> Flow<Self, Value> {
        let word =
            self.branch(test, self.odds(fork), |this| if_true(this).map(Some), |this| if_false(this).map(Some))?;
        Ok(word.unwrap_or(self.registers))
    }

    fn when(&mut self, test: Test, fork: Fork, then: impl Fn(&mut Self) -> Flow<Self>) -> Flow<Self> {
        self.branch(test, self.odds(fork), |this| then(this).map(|()| None), |_| Ok(None)).map(drop)
    }

    fn leave_if(&mut self, test: Test, fork: Fork, destination: Destination<Value>) -> Flow<Self> {
        // A jump costs no more than leaving it to the interpreter.
        let odds = self.odds(fork).allowing(true);
        self.branch(test, odds, |this| Err(this.leave(destination)), |_| Ok(None)).map(drop)
    }

    fn hand_over_if(&mut self, test: Test) -> Flow<Self> {
        self.branch(test, Odds::NEVER, |this| Err(this.leave(Destination::Interpreter)), |_| Ok(None)).map(drop)
    }

    fn repeat(
        &mut self,
        start: Value,
        fork: Fork,
        next: impl Fn(&mut Self, Value) -> Flow<Self, (Value, Test)>,
    ) -> Flow<Self, Value> {
        let (odds, mut head, mut word) = (self.odds(fork), None, start);
        if odds.may_go(true) {
            let block = *head.insert(self.builder.create_block());
            word = self.builder.append_block_param(block, I64);
            self.builder.ins().jump(block, &[BlockArg::Value(start)]);
            self.continue_in(block);
        }
        let outcome = next(self, word).and_then(|(word, again)| {
            let go_back = |this: &mut Self| {
                let block = head.unwrap_or_else(|| this.exit_to_interpreter());
                this.builder.ins().jump(block, head.map(|_| BlockArg::Value(word)).as_slice());
                Err(Left)
            };
            self.branch(again, odds, go_back, |_| Ok(None)).map(|_| word)
        });
        head.into_iter().for_each(|head| self.builder.seal_block(head));
        outcome
    }

    fn features(&self) -> Features {
        self.job.features
    }

    fn may_go(&self, fork: Fork, holds: bool) -> bool {
        self.odds(fork).may_go(holds)
    }

    fn test_tags(&mut self, word: Value, tags: Tags, test: impl Fn(&mut Self) -> Test) -> Test {
        if self.knows(word, tags) || self.knows(word, tags.others()) {
            return Test::Known(self.knows(word, tags));
        }
        match test(self) {
            Test::Computed(holds, _) => Test::Computed(holds, Some((word, tags))),
            known => known,
        }
    }

    fn knows(&self, word: Value, tags: Tags) -> bool {
        self.tags(word).0 & !tags.0 == 0
    }

    fn assume(&mut self, word: Value, tags: Tags) {
        self.facts.assume(word, tags);
    }

    fn note_binding(&mut self) {
        self.facts.note_binding();
    }
}

fn conditions(accept: Orderings) -> (IntCC, FloatCC) {
    match accept {
        Orderings::LESS => (IntCC::SignedLessThan, FloatCC::LessThan),
        Orderings::LESS_OR_EQUAL => (IntCC::SignedLessThanOrEqual, FloatCC::LessThanOrEqual),
        Orderings::GREATER => (IntCC::SignedGreaterThan, FloatCC::GreaterThan),
        Orderings::GREATER_OR_EQUAL => (IntCC::SignedGreaterThanOrEqual, FloatCC::GreaterThanOrEqual),
        Orderings::EQUAL => (IntCC::Equal, FloatCC::Equal),
        _ => (IntCC::NotEqual, FloatCC::NotEqual),
    }
}
