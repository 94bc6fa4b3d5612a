//! Code for a test inside an instruction. A side that has never run is left to the interpreter, and the less likely one is
//! put out of the way, so that the usual path is a straight line.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, BlockArg, InstBuilder, Value};

use super::facts::Facts;
use super::translate::Translator;
use crate::compile::Fork;
use crate::machine::step::{Destination, Emitter, Flow, Tags};

#[derive(Clone, Copy)]
pub enum Test {
    Known(bool),
    /// If it is a test of tags: the word, and the tags that it has if the test holds.
    Computed(Value, Option<(Value, Tags)>),
}

/// The present block has been ended.
pub struct Left;

/// What a test has been seen to do.
#[derive(Clone, Copy)]
pub struct Odds {
    ways: [bool; 2],
    mostly: bool,
}

impl Odds {
    pub const NEVER: Odds = Odds { ways: [true, false], mostly: false };

    pub fn may_go(self, holds: bool) -> bool {
        self.ways[usize::from(holds)]
    }

    pub fn allowing(mut self, holds: bool) -> Odds {
        self.ways[usize::from(holds)] = true;
        self
    }
}

/// The end of a side that goes on: its last block, the word that it gives, and how things stand there.
type Open = (Block, Option<Value>, Facts, bool);

impl Translator<'_, '_> {
    pub fn odds(&self, fork: Fork) -> Odds {
        let profile = &self.line().profile;
        let ways = [false, true].map(|holds| self.job.is_complete || profile.has_gone(fork, holds));
        Odds { ways, mostly: ways[1] && (!ways[0] || profile.mostly_holds(fork)) }
    }

    /// Both sides give a word, or neither does.
    pub fn branch(
        &mut self,
        test: Test,
        odds: Odds,
        if_true: impl FnOnce(&mut Self) -> Flow<Self, Option<Value>>,
        if_false: impl FnOnce(&mut Self) -> Flow<Self, Option<Value>>,
    ) -> Flow<Self, Option<Value>> {
        let (holds, about) = match test {
            Test::Known(holds) => return if holds { if_true(self) } else { if_false(self) },
            Test::Computed(holds, about) => (holds, about),
        };
        let blocks = [self.builder.create_block(), self.builder.create_block()];
        // Cranelift lays the second successor out next.
        let unlikely = if odds.mostly { self.builder.ins().icmp_imm_u(IntCC::Equal, holds, 0) } else { holds };
        self.builder.ins().brif(
            unlikely,
            blocks[usize::from(!odds.mostly)],
            &[],
            blocks[usize::from(odds.mostly)],
            &[],
        );
        let before = (self.facts.clone(), self.is_cold);
        let enter = |this: &mut Self, holds: bool| {
            (this.facts, this.is_cold) = (before.0.clone(), before.1 || holds != odds.mostly);
            this.resume_in(blocks[usize::from(holds)]);
            about.into_iter().for_each(|(word, tags)| this.assume(word, if holds { tags } else { tags.others() }));
            if odds.may_go(holds) { Ok(()) } else { Err(this.leave(Destination::Interpreter)) }
        };
        let first = enter(self, true).and_then(|()| if_true(self)).map(|word| self.pause(word));
        let second = enter(self, false).and_then(|()| if_false(self));
        match (first, second) {
            (Err(Left), second) => second,
            (Ok(first), Err(Left)) => Ok(self.take_up(first)),
            (Ok(first), Ok(word)) => {
                let second = self.pause(word);
                Ok(self.join([first, second]))
            }
        }
    }

    /// Ends the present block with a jump to one that is filled later.
    fn pause(&mut self, word: Option<Value>) -> Open {
        let block = self.builder.create_block();
        self.builder.ins().jump(block, &[]);
        (block, word, self.facts.clone(), self.is_cold)
    }

    fn take_up(&mut self, (block, word, facts, is_cold): Open) -> Option<Value> {
        (self.facts, self.is_cold) = (facts, is_cold);
        self.resume_in(block);
        word
    }

    fn join(&mut self, sides: [Open; 2]) -> Option<Value> {
        let (after, mut tags) = (self.builder.create_block(), Tags(0));
        let result = sides[0].1.map(|_| self.builder.append_block_param(after, I64));
        let (mut facts, is_cold) = (sides[0].2.clone(), sides[0].3 && sides[1].3);
        facts.meet(&sides[1].2);
        for side in sides {
            let word = self.take_up(side);
            tags = word.map_or(tags, |word| tags.or(self.tags(word)));
            self.builder.ins().jump(after, word.map(BlockArg::Value).as_slice());
        }
        self.take_up((after, result, facts, is_cold)).inspect(|&result| self.assume(result, tags))
    }
}
