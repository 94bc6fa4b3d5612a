//! The few operations that every instruction is written in.

use crate::compile::{EntryId, Fork, Label, Orderings, Register};
use crate::machine::registers::{Area, Field};
use crate::term::Tag;

/// `Err` means that control has left the instruction, so `?` ends it.
pub type Flow<E, T = ()> = Result<T, <E as Emitter>::Left>;

/// Either does an operation now, or emits code that will.
pub trait Emitter: Sized {
    type Word: Copy;
    type Test: Copy;
    type Left;

    fn constant(&mut self, value: u64) -> Self::Word;
    fn get(&mut self, register: Register) -> Self::Word;
    fn set(&mut self, register: Register, value: Self::Word);
    fn read(&mut self, field: Field) -> Self::Word;
    fn write(&mut self, field: Field, value: Self::Word);
    fn load(&mut self, area: Area, at: Self::Word, offset: i32) -> Self::Word;
    fn store(&mut self, area: Area, at: Self::Word, offset: i32, value: Self::Word);
    /// The heap and trail usage at which a poll stops. Another thread may lower it.
    fn poll_limit(&mut self) -> Self::Word;

    fn compute(&mut self, operator: Operator, left: Self::Word, right: Self::Word) -> Self::Word;
    /// A signed sum, difference or product, and whether it overflowed.
    fn checked(&mut self, operator: Operator, left: Self::Word, right: Self::Word) -> (Self::Word, Self::Test);
    fn integer_to_float(&mut self, value: Self::Word) -> Self::Word;
    /// Compares signed integers.
    fn compare(&mut self, accept: Orderings, left: Self::Word, right: Self::Word) -> Self::Test;
    /// Compares the three bits of a tag with 0.
    fn compare_low_bits(&mut self, accept: Orderings, word: Self::Word) -> Self::Test;
    fn compare_floats(&mut self, accept: Orderings, left: Self::Word, right: Self::Word) -> Self::Test;

    fn leave(&mut self, destination: Destination<Self::Word>) -> Self::Left;

    /// Goes one of two ways. A way that has never been taken may be left to the interpreter, which starts the instruction
    /// again, so nothing before a fork may do harm by being done twice.
    fn choose(
        &mut self,
        test: Self::Test,
        fork: Fork,
        if_true: impl Fn(&mut Self) -> Flow<Self, Self::Word>,
        if_false: impl Fn(&mut Self) -> Flow<Self, Self::Word>,
    ) -> Flow<Self, Self::Word>;
    fn when(&mut self, test: Self::Test, fork: Fork, then: impl Fn(&mut Self) -> Flow<Self>) -> Flow<Self>;
    fn leave_if(&mut self, test: Self::Test, fork: Fork, destination: Destination<Self::Word>) -> Flow<Self>;
    /// Hands the instruction to the interpreter, in a case that is always rare.
    fn hand_over_if(&mut self, test: Self::Test) -> Flow<Self>;
    /// Replaces a word by what `next` gives, and again for as long as the test that comes with it holds.
    fn repeat(
        &mut self,
        start: Self::Word,
        fork: Fork,
        next: impl Fn(&mut Self, Self::Word) -> Flow<Self, (Self::Word, Self::Test)>,
    ) -> Flow<Self, Self::Word>;

    fn features(&self) -> Features;

    // The rest lets an emitter of code leave out tests. An emitter that ignores it does the same things.

    /// Profiles a test that nothing here depends on.
    #[inline(always)]
    fn observe(&mut self, _fork: Fork, _test: impl Fn(&mut Self) -> Self::Test) {}

    /// Whether a fork may have gone this way, as far as anyone has seen.
    #[inline(always)]
    fn may_go(&self, _fork: Fork, _holds: bool) -> bool {
        true
    }

    /// Whether `word` has one of `tags`, which `test` computes.
    #[inline(always)]
    fn test_tags(&mut self, _word: Self::Word, _tags: Tags, test: impl Fn(&mut Self) -> Self::Test) -> Self::Test {
        test(self)
    }

    #[inline(always)]
    fn knows(&self, _word: Self::Word, _tags: Tags) -> bool {
        false
    }

    #[inline(always)]
    fn assume(&mut self, _word: Self::Word, _tags: Tags) {}

    /// Any variable may now be bound.
    #[inline(always)]
    fn note_binding(&mut self) {}
}

/// The tags that a word may have. The bit that no tag uses tells an unbound variable from a bound one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tags(pub u8);

impl Tags {
    pub const UNBOUND: Tags = Tags(1 << 4);
    pub const VARIABLE: Tags = Tags::of(Tag::Variable);
    pub const INTEGER: Tags = Tags::of(Tag::Integer);
    pub const IMMEDIATE: Tags = Tags::INTEGER.or(Tags::of(Tag::Atom));

    pub const fn of(tag: Tag) -> Tags {
        Tags::of_bits(1 << tag as u8)
    }

    /// From one bit for each [`Tag`].
    pub const fn of_bits(bits: u8) -> Tags {
        Tags(bits & !Tags::UNBOUND.0 | ((bits & 1) * Tags::UNBOUND.0))
    }

    pub const fn or(self, other: Tags) -> Tags {
        Tags(self.0 | other.0)
    }

    pub const fn others(self) -> Tags {
        Tags(!self.0)
    }
}

/// What the program has come to use, of the things that would slow down all code. Each stays on once it is on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Features {
    pub attributes: bool,
    pub frozen_heap: bool,
}

/// Operations on 64-bit words. Shift distances are taken modulo 64, and divisors are positive.
#[derive(Clone, Copy, Debug)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Quotient,
    Remainder,
    And,
    Or,
    Xor,
    ShiftLeft,
    /// Keeps the sign.
    ShiftRight,
    Minimum,
    Maximum,
    FloatAdd,
    FloatSubtract,
    FloatMultiply,
    FloatDivide,
}

impl Operator {
    #[inline(always)]
    pub fn apply(self, left: u64, right: u64) -> u64 {
        let (x, y) = (f64::from_bits(left), f64::from_bits(right));
        match self {
            Operator::Add => left.wrapping_add(right),
            Operator::Subtract => left.wrapping_sub(right),
            Operator::Multiply => left.wrapping_mul(right),
            Operator::Quotient => (left as i64).checked_div(right as i64).unwrap_or(0) as u64,
            Operator::Remainder => (left as i64).checked_rem(right as i64).unwrap_or(0) as u64,
            Operator::And => left & right,
            Operator::Or => left | right,
            Operator::Xor => left ^ right,
            Operator::ShiftLeft => left.wrapping_shl(right as u32),
            Operator::ShiftRight => (left as i64).wrapping_shr(right as u32) as u64,
            Operator::Minimum => (left as i64).min(right as i64) as u64,
            Operator::Maximum => (left as i64).max(right as i64) as u64,
            Operator::FloatAdd => (x + y).to_bits(),
            Operator::FloatSubtract => (x - y).to_bits(),
            Operator::FloatMultiply => (x * y).to_bits(),
            Operator::FloatDivide => (x / y).to_bits(),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Destination<Word> {
    Next,
    Label(Label),
    /// The machine does this instruction in Rust, from its start, and then this code goes on.
    Runtime,
    /// The same, for a case too rare to come back from: native code hands over to the interpreter.
    Interpreter,
    /// A predicate, with the number of its arguments.
    Call(EntryId, #[cfg_attr(not(feature = "native"), expect(dead_code))] u16),
    /// A continuation or an alternative.
    Entry(Word),
}
