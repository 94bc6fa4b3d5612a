//! A hash of the first parts of some terms, which is the same wherever they are stored and ends on cyclic ones.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;
use smallvec::SmallVec;

use crate::term::{Cell, Tag, Terms};

/// Hashes at most `limit` parts. All variables hash alike, since the collector may move them, and each goes to `meet`.
pub fn outline(cells: &[Cell], terms: &[Cell], limit: usize, mut meet: impl FnMut(Cell)) -> u64 {
    let (mut hasher, mut pending) = (FxHasher::default(), SmallVec::<[Cell; 32]>::from_slice(terms));
    for _ in 0..limit {
        let Some(term) = pending.pop().map(|term| cells.resolve(term)) else { break };
        match cells.callable(term) {
            Some((functor, parts)) => {
                functor.hash(&mut hasher);
                pending.extend(parts.iter().take(limit.saturating_sub(pending.len())).rev().copied());
            }
            None if term.is_variable() => {
                hasher.write_u8(1);
                meet(term);
            }
            None if term.is(Tag::Boxed) => cells.boxed(term).hash(&mut hasher),
            None => term.hash(&mut hasher),
        }
    }
    hasher.finish()
}
