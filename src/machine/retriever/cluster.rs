//! The control rules that a predicate's calls are tested against.
//!
//! A call is charged a match for every one of them. In a large cluster it is compared only with those that agree with it
//! on its bound arguments, since no other can unify.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::ControlRule;
use super::outline::outline;
use crate::term::{Cell, Functor, Terms};

/// A cluster of up to this size has no index.
const SMALL: usize = 12;

/// An index looks at the first arguments, and at the first parts of each.
const KEYED_ARGUMENTS: usize = 16;
const KEYED_PARTS: usize = 32;

/// Calls with yet other arguments bound go without an index.
const MAX_INDEXES: usize = 16;

#[derive(Default)]
pub struct Cluster {
    /// In the order of the store.
    pub members: Vec<Preference>,
    indexes: Vec<Index>,
}

/// A control rule, by its place in the store, and the place in its group of the rule that it points to.
#[derive(Clone, Copy)]
pub struct Preference {
    pub control_rule: usize,
    pub rule: usize,
}

#[derive(Clone, Copy)]
pub struct Goal<'a> {
    pub functor: Functor,
    pub heap: &'a [Cell],
    pub arguments: &'a [Cell],
}

type Candidates = SmallVec<[Preference; SMALL]>;

/// For the calls that have certain arguments bound.
#[derive(Default)]
struct Index {
    positions: SmallVec<[usize; KEYED_ARGUMENTS]>,
    keyed: FxHashMap<u64, SmallVec<[Preference; 1]>>,
    /// Those with a variable in one of the arguments.
    open: Vec<Preference>,
    /// How many of the members it knows of.
    size: usize,
}

impl Cluster {
    pub fn clear(&mut self) {
        self.members.clear();
        self.indexes.clear();
    }

    pub fn contains(&self, control_rule: usize) -> bool {
        self.members.binary_search_by_key(&control_rule, |member| member.control_rule).is_ok()
    }

    /// Adds to `found` at least those members that unify with a goal.
    #[inline]
    pub fn look_up(&mut self, store: &[ControlRule], goal: Goal, found: &mut Candidates) {
        if self.members.len() <= SMALL || self.look_in_index(store, goal, found).is_none() {
            found.extend_from_slice(&self.members);
        }
    }

    fn look_in_index(&mut self, store: &[ControlRule], goal: Goal, found: &mut Candidates) -> Option<()> {
        let Goal { functor, heap, arguments } = goal;
        let keys = arguments.iter().zip(0..KEYED_ARGUMENTS).filter_map(|(&it, at)| Some((at, key_of(heap, it)?)));
        let (positions, keys): (_, SmallVec<[u64; KEYED_ARGUMENTS]>) = keys.unzip();
        let place = self.indexes.iter().position(|index| index.positions == positions).unwrap_or(self.indexes.len());
        if place == self.indexes.len() && place < MAX_INDEXES {
            self.indexes.push(Index { positions, ..Index::default() });
        }
        let index = self.indexes.get_mut(place)?;
        for &member in &self.members[std::mem::replace(&mut index.size, self.members.len())..] {
            index.add(member, &store[member.control_rule], functor);
        }
        found.extend_from_slice(&index.open);
        found.extend_from_slice(index.keyed.get(&keys.into_iter().fold(0, join)).map_or(&[], |members| members));
        Some(())
    }
}

impl Index {
    fn add(&mut self, member: Preference, ControlRule { consequent, .. }: &ControlRule, call: Functor) {
        let Some((_, arguments)) = consequent.callable(consequent.root()).filter(|found| found.0 == call) else {
            return;
        };
        match self.positions.iter().try_fold(0, |key, &at| Some(join(key, key_of(consequent.cells(), arguments[at])?)))
        {
            Some(key) => self.keyed.entry(key).or_default().push(member),
            None => self.open.push(member),
        }
    }
}

/// Two terms that have keys can unify only if those are equal.
fn key_of(cells: &[Cell], term: Cell) -> Option<u64> {
    let mut is_bound = true;
    let hash = outline(cells, &[term], KEYED_PARTS, |_| is_bound = false);
    is_bound.then_some(hash)
}

fn join(key: u64, more: u64) -> u64 {
    key.wrapping_mul(31).wrapping_add(more)
}
