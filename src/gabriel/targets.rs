//! The states that a rule plays for. Seen from one state, a goal is a box of intervals, and a rule's targets are a
//! union of boxes. States whose boxes are equal can share all of a search.

use smallvec::SmallVec;

use super::strategy::MAX_SUBGOALS;
use super::{Aim, AttributeId, Attributes, Direction, Goal, Rule, StateId, Value};

/// A box inside another is dropped, but looking for those among more boxes than this costs more than it saves.
const MOST_COMPARED: usize = 32;

/// The unsolved targets of a rule at some state. The default has none, and so is rule 0's.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Targets {
    /// From the earlier rules whose conditions hold.
    inherited: Vec<Region>,
    own: Option<Region>,
    /// The bound that `minimise` or `maximise` puts on `own`.
    bound: Option<Interval>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Region(SmallVec<[Interval; MAX_SUBGOALS]>);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Interval {
    attribute: AttributeId,
    low: Value,
    high: Value,
}

impl Targets {
    /// The targets of `goal` at `state`, below the `earlier` rules, with no bound yet.
    pub fn new(attributes: &Attributes, earlier: &[Rule], goal: &Goal, state: StateId) -> Targets {
        let mut inherited: Vec<Region> = Vec::new();
        for rule in earlier.iter().filter(|rule| rule.holds(attributes, state)) {
            let Some(region) = Region::new(attributes, &rule.goal, state) else { continue };
            if inherited.len() >= MOST_COMPARED {
                inherited.push(region);
            } else if !inherited.iter().any(|wider| wider.includes(&region)) {
                inherited.retain(|narrower| !region.includes(narrower));
                inherited.push(region);
            }
        }
        Targets { inherited, own: Region::new(attributes, goal, state), bound: None }
    }

    /// Keeps, of the goal's own targets, those where the attribute is `value` or better.
    pub fn set_bound(&mut self, attribute: AttributeId, direction: Direction, value: Value) {
        self.bound = Some(Interval::reaching(attribute, direction, value));
    }

    pub fn is_empty(&self) -> bool {
        self.own.is_none() && self.inherited.is_empty()
    }

    pub fn bound(&self) -> Option<Value> {
        self.bound.map(|bound| if bound.low == Value::MIN { bound.high } else { bound.low })
    }

    #[inline]
    pub fn contains(&self, attributes: &Attributes, state: StateId) -> bool {
        let own = self.own.as_ref().is_some_and(|own| own.contains(attributes, state));
        own && self.bound.is_none_or(|bound| bound.contains(attributes, state))
            || self.inherited.iter().any(|region| region.contains(attributes, state))
    }
}

impl Region {
    /// `None` if no value could meet the goal.
    fn new(attributes: &Attributes, goal: &Goal, state: StateId) -> Option<Region> {
        let mut intervals: SmallVec<[Interval; MAX_SUBGOALS]> = SmallVec::new();
        for subgoal in goal.subgoals() {
            let (attribute, now) = (subgoal.attribute, attributes.value(subgoal.attribute, state));
            intervals.push(match subgoal.aim {
                Aim::Equal(value) => Interval { attribute, low: value, high: value },
                Aim::Change(Direction::Down) => Interval::reaching(attribute, Direction::Down, now.checked_sub(1)?),
                Aim::Change(Direction::Up) => Interval::reaching(attribute, Direction::Up, now.checked_add(1)?),
                Aim::Hold(direction) => Interval::reaching(attribute, direction, now),
                Aim::Extreme(_) => continue,
            });
        }
        let is_possible = |interval: &Interval| {
            let values = attributes.values(interval.attribute);
            values.first().is_some_and(|&least| least <= interval.high) && values.last() >= Some(&interval.low)
        };
        intervals.iter().all(is_possible).then_some(Region(intervals))
    }

    #[inline]
    fn contains(&self, attributes: &Attributes, state: StateId) -> bool {
        self.0.iter().all(|interval| interval.contains(attributes, state))
    }

    fn includes(&self, other: &Region) -> bool {
        self.0.iter().all(|wide| {
            let fits = |narrow: &Interval| wide.low <= narrow.low && narrow.high <= wide.high;
            other.0.iter().any(|narrow| narrow.attribute == wide.attribute && fits(narrow))
        })
    }
}

impl Interval {
    fn reaching(attribute: AttributeId, direction: Direction, value: Value) -> Interval {
        match direction {
            Direction::Down => Interval { attribute, low: Value::MIN, high: value },
            Direction::Up => Interval { attribute, low: value, high: Value::MAX },
        }
    }

    #[inline]
    fn contains(&self, attributes: &Attributes, state: StateId) -> bool {
        (self.low..=self.high).contains(&attributes.value(self.attribute, state))
    }
}
