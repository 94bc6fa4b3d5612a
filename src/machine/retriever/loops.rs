//! Whether a goal is identical to one of its ancestors, without comparing it with them all.
//!
//! A recursion 10,000 deep would otherwise make 50 million comparisons, some of them long. Three facts spare most:
//!
//! - Above an ancestor that is outside the goal's cycle of predicates, the goal's predicate cannot occur.
//! - Of two plain variables the newer is bound to the older, so no ancestor has one newer than itself as an argument.
//! - If one argument has only shrunk along a *run* of ancestors, or only grown, no two of them are identical. A term is
//!   measured by a *spine*, which is its chain of first arguments or of last ones. That of a cyclic term may have no end.
//!
//! Two goals that are alike for a long way down are told apart by a hash, which an ancestor keeps for the next time.

use smallvec::SmallVec;

use super::ancestors::Node;
use super::outline::outline;
use crate::machine::Machine;
use crate::machine::database::PredicateId;
use crate::term::{Cell, Tag, Terms, identical};

/// The length from which a run is skipped. That takes a walk to the end of its spine, which a short one would not repay.
const LONG: usize = 100;

/// How many parts of a term are looked at before a question about it counts as a hard one.
const GLANCE: usize = 24;

/// How many parts of a goal its hash covers. A goal that shares its parts may have any number.
const HASHED: usize = 1 << 16;

/// Four bits for each of the first arguments: whether it has shrunk all along a run and whether it has grown, by its
/// spine of first arguments and then by that of last ones.
type Trends = usize;
const TRENDED_ARGUMENTS: usize = 14;
const EVERY_TREND: Trends = (1 << (4 * TRENDED_ARGUMENTS)) - 1;

/// How far along a spine an argument may shrink or grow in one call.
const STRIDE: usize = 8;

/// The ancestors, up from a goal's parent, that some trend holds for.
struct Run {
    trends: Trends,
    /// The node above them.
    beyond: Cell,
    /// A term that the spine of the lowest trend goes through, or its end if the run is long.
    mark: Cell,
}

/// A goal of a recursive predicate, whose arguments are resolved.
pub struct Recursion<'a> {
    heap: &'a [Cell],
    arguments: &'a [Cell],
    parent: Node<'a>,
    predicate: Cell,
    cycle: Cell,
}

/// An ancestor's hash, and the variables that must stay unbound for it to hold.
struct Fingerprint {
    hash: Cell,
    variables: Vec<Cell>,
}

impl Machine {
    #[inline]
    pub(super) fn repeats_an_ancestor(&mut self, id: PredicateId, arity: usize, cycle: PredicateId) -> bool {
        let mut taken = Vec::new();
        let repeats = self.recursion(id, arity, cycle).repeats(&mut taken);
        for (place, Fingerprint { hash, variables }) in taken {
            let fingerprint = self.heap.list([hash].into_iter().chain(variables));
            self.assign(place, fingerprint);
        }
        repeats
    }

    /// The goal in the argument registers. `cycle` stands for the predicates that it can be called back from.
    #[inline]
    pub(super) fn recursion(&self, id: PredicateId, arity: usize, cycle: PredicateId) -> Recursion<'_> {
        let [predicate, cycle] = [id, cycle].map(|id| Cell::count(id.0 as usize));
        Recursion { heap: &self.heap, arguments: &self.registers.x[..arity], parent: self.parent(), predicate, cycle }
    }
}

impl<'a> Recursion<'a> {
    /// Adds the fingerprints that it takes to `taken`, each beside the heap cell that is to keep it.
    fn repeats(&self, taken: &mut Vec<(usize, Fingerprint)>) -> bool {
        let heap = self.heap;
        let is_plain = |it: &&Cell| it.is_variable() && heap.get(it.index() + 1) != Some(&Cell::ATTRIBUTES);
        let newest = self.arguments.iter().filter(is_plain).map(|it| it.index()).max().unwrap_or(0);
        let run = (self.parent.depth() >= LONG).then(|| self.run()).flatten();
        let start = run.map(|run| run.beyond).filter(|&beyond| self.is_long(beyond)).unwrap_or(self.parent.cell);
        let mut own_hash = None;
        self.namesakes(start, newest).any(|ancestor| {
            let (theirs, mut kept) = (heap.arguments(ancestor.goal()), heap.items(ancestor.lineage()[5]));
            let kept = kept.next().filter(|_| kept.all(Cell::is_variable));
            if own_hash.zip(kept).is_some_and(|(own, theirs)| own != theirs) {
                return false;
            }
            glance(heap, self.arguments, theirs).unwrap_or_else(|| {
                let their_hash = kept.unwrap_or_else(|| {
                    let fingerprint = Fingerprint::of(heap, theirs);
                    taken.push_mut((ancestor.last_field(), fingerprint)).1.hash
                });
                their_hash == *own_hash.get_or_insert_with(|| Fingerprint::of(heap, self.arguments).hash)
                    && self.arguments.iter().zip(theirs).all(|(&own, &theirs)| identical(heap, own, theirs))
            })
        })
    }

    /// What the goal's node keeps for the checks of its descendants. The last is for a fingerprint, as a list.
    pub fn lineage(&self) -> [Cell; 6] {
        let fresh = Run { trends: EVERY_TREND, beyond: self.parent.cell, mark: Cell::NIL };
        let Run { trends, beyond, mark } = self.run().unwrap_or(fresh);
        [self.predicate, self.cycle, Cell::count(trends), beyond, mark, Cell::NIL]
    }

    /// The run that this goal goes on with, if there is one.
    fn run(&self) -> Option<Run> {
        let (heap, nearest) = (self.heap, self.namesakes(self.parent.cell, 0).next()?);
        let &[_, _, before, beyond, mark, _] = nearest.lineage() else { return None };
        let pairs = self.arguments.iter().zip(heap.arguments(nearest.goal())).take(TRENDED_ARGUMENTS);
        let own = pairs.enumerate().map(|(at, (&own, &theirs))| trends(heap, own, theirs) << (4 * at));
        let trends = before.index() & own.sum::<Trends>();
        let lowest = (trends != 0).then(|| trends.trailing_zeros())?;
        let argument = self.arguments[lowest as usize / 4];
        let is_marked = before.index() != EVERY_TREND && before.index().trailing_zeros() == lowest;
        let mut mark = if is_marked && argument.is_compound() { mark } else { argument };
        if self.is_long(beyond) {
            // A spine that is longer than the heap goes round in a circle.
            mark = spine(heap, mark, lowest & 2 != 0).take(heap.len()).find(|part| !part.is_compound())?;
        }
        Some(Run { trends, beyond, mark })
    }

    fn is_long(&self, beyond: Cell) -> bool {
        self.parent.depth() >= Node::read(self.heap, beyond).depth() + LONG
    }

    /// The goals of the same predicate from `start` upward, as far as the heap cell `oldest`.
    #[inline]
    fn namesakes(&self, start: Cell, oldest: usize) -> impl Iterator<Item = Node<'a>> {
        let heap = self.heap;
        std::iter::successors(Some(Node::read(heap, start)), move |node| Some(Node::read(heap, node.parent())))
            .take_while(move |node| node.lineage().get(1) == Some(&self.cycle) && node.cell.index() > oldest)
            .filter(|node| node.lineage()[0] == self.predicate)
    }
}

/// The four bits for one argument. An integer shrinks or grows by its value.
#[inline]
fn trends(heap: &[Cell], own: Cell, theirs: Cell) -> Trends {
    let theirs = heap.resolve(theirs);
    let holds = |whole, part, of_last| spine(heap, whole, of_last).take(STRIDE).any(|it| it == part);
    let by = |of_last| if holds(theirs, own, of_last) { 1 } else { 2 * usize::from(holds(own, theirs, of_last)) };
    match (own.as_small(), theirs.as_small()) {
        _ if own == theirs => 0,
        (Some(own), Some(theirs)) => 0b101 << usize::from(own > theirs),
        _ => by(false) | by(true) << 2,
    }
}

/// A term, its first or its last argument, that one's, and so on.
#[inline]
fn spine(heap: &[Cell], term: Cell, of_last: bool) -> impl Iterator<Item = Cell> {
    std::iter::successors(Some(heap.resolve(term)), move |&part| {
        let arguments = heap.arguments(part);
        Some(heap.resolve(*if of_last { arguments.last() } else { arguments.first() }?))
    })
}

/// Whether two lists of arguments are identical, if that shows near their tops.
#[inline]
fn glance<'a>(heap: &'a [Cell], mut lefts: &'a [Cell], mut rights: &'a [Cell]) -> Option<bool> {
    let mut pending: SmallVec<[(Cell, Cell); GLANCE]> = SmallVec::new();
    for next in 0..GLANCE {
        for (&left, &right) in lefts.iter().zip(rights) {
            let (left, right) = (heap.resolve(left), heap.resolve(right));
            match (left.tag(), right.tag()) {
                _ if left == right => {}
                (Tag::List, Tag::List) => pending.push((left, right)),
                (Tag::Compound, Tag::Compound) if heap[left.index()] == heap[right.index()] => {
                    pending.push((left, right))
                }
                (Tag::Boxed, Tag::Boxed) if heap.boxed(left) == heap.boxed(right) => {}
                _ => return Some(false),
            }
        }
        let Some(&(left, right)) = pending.get(next) else { return Some(true) };
        (lefts, rights) = (heap.arguments(left), heap.arguments(right));
    }
    None
}

impl Fingerprint {
    fn of(heap: &[Cell], arguments: &[Cell]) -> Fingerprint {
        let mut variables = Vec::new();
        let hash = outline(heap, arguments, HASHED, |variable| variables.push(variable));
        Fingerprint { hash: Cell::count((hash >> 4) as usize), variables }
    }
}
