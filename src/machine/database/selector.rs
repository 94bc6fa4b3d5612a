//! What an index is on, and the hash of that part of a call or of a clause's head.
//!
//! A call and a head that unify have the same hash, unless a variable leaves one of them without any.

use std::hash::{BuildHasher, Hasher};

use rustc_hash::{FxBuildHasher, FxHasher};
use smallvec::{SmallVec, smallvec};

use crate::term::{Cell, Tag, Terms};

/// How many nodes of a term are hashed. Only those need be free of variables.
const NODES: usize = 512;

/// A set of parts has a byte for each of the first arguments: its lowest bit for the whole, and the others for the first
/// of that argument's own arguments.
const ARGUMENTS: usize = 8;
const WHOLE: u8 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Selector {
    /// The top of one argument.
    Argument(usize),
    /// The whole of several parts.
    Parts([u8; ARGUMENTS]),
}

impl Selector {
    /// All the parts that a call gives, unless they are no more than the top of one argument.
    pub fn of_call(heap: &[Cell], arguments: &[Cell]) -> Option<Selector> {
        let given = || arguments.iter().take(ARGUMENTS).filter(|argument| !argument.is_variable());
        if given().count() < 2 && !given().any(|argument| argument.is_compound()) {
            return None;
        }
        let (mut parts, is_given) = ([0; ARGUMENTS], |term: Cell| feed(heap, term, &mut FxHasher::default()).is_some());
        for (bits, &argument) in parts.iter_mut().zip(arguments) {
            let inner = heap.arguments(argument).iter().zip(1..u8::BITS).filter(|&(&part, _)| is_given(part));
            *bits = if is_given(argument) { WHOLE } else { inner.map(|(_, bit)| 1 << bit).sum() };
        }
        (parts != [0; ARGUMENTS]).then_some(Selector::Parts(parts))
    }

    /// The `arguments` must be resolved.
    #[inline]
    pub fn hash(self, cells: &[Cell], arguments: &[Cell]) -> Option<u32> {
        match self {
            Selector::Argument(position) => hash_of_top(cells, arguments[position]),
            Selector::Parts(parts) => hash_of_parts(cells, arguments, parts),
        }
    }
}

/// Neighbouring integers and atoms, which tend to be used together, mostly have neighbouring hashes, and so share a line
/// of the processor's cache.
#[inline]
fn hash_of_top(cells: &[Cell], term: Cell) -> Option<u32> {
    const NEIGHBOURS: u64 = 7 << Cell::TAG_BITS;
    if term.is(Tag::Boxed) {
        return Some(FxBuildHasher.hash_one(cells.boxed(term)) as u32);
    }
    let key = cells.key(term)?.0;
    let product = u128::from(key & !NEIGHBOURS) * 0x9e37_79b9_7f4a_7c15;
    let mixed = (product >> 64) as u64 ^ product as u64;
    Some(((mixed >> 32) as u32).wrapping_add((key & NEIGHBOURS) as u32 >> Cell::TAG_BITS))
}

fn hash_of_parts(cells: &[Cell], arguments: &[Cell], parts: [u8; ARGUMENTS]) -> Option<u32> {
    let mut hasher = FxHasher::default();
    for (&argument, bits) in arguments.iter().zip(parts).filter(|&(_, bits)| bits != 0) {
        if bits == WHOLE {
            feed(cells, argument, &mut hasher)?;
            continue;
        }
        hasher.write_u32(hash_of_top(cells, argument)?);
        let mut inner = cells.arguments(argument).iter().zip(1..u8::BITS).filter(|&(_, bit)| bits >> bit & 1 == 1);
        inner.try_for_each(|(&part, _)| feed(cells, part, &mut hasher))?;
    }
    Some(hasher.finish() as u32)
}

/// Gives the hasher a term's first nodes, unless a variable is among them.
fn feed(cells: &[Cell], term: Cell, hasher: &mut FxHasher) -> Option<()> {
    let mut pending: SmallVec<[Cell; 16]> = smallvec![term];
    for left in (0..NODES).rev() {
        let Some(term) = pending.pop().map(|term| cells.resolve(term)) else { break };
        hasher.write_u32(hash_of_top(cells, term)?);
        pending.extend(cells.arguments(term).iter().take(left).rev().copied());
    }
    Some(())
}
