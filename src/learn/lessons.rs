//! The control rules that a proof teaches.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Kind;
use crate::engine::{ControlRule, Engine, Recording, RuleId};
use crate::error::Stop;
use crate::term::{Term, Terms, is_acyclic};

/// Reads the proofs of one engine. It copies each database rule once, so that its control rules share the text.
#[derive(Default)]
pub struct ProofReader {
    general: FxHashMap<RuleId, ControlRule>,
}

impl ProofReader {
    /// A control rule of weight 1 for each rule node of the proof that the engine has just found, in preorder.
    pub fn lessons(&mut self, engine: &Engine, kind: Kind) -> Result<Vec<ControlRule>, Stop> {
        let Some(heap) = engine.answers().map(|answers| answers.cells()) else { return Ok(Vec::new()) };
        let (mut lessons, mut room) = (Vec::new(), room_for_rules(engine));
        for (id, step) in engine.derivations().filter_map(|step| Some((step.rule?, step))) {
            let general = self.general.entry(id).or_insert_with(|| {
                let rule = Term::new(step.clause, step.clause[0]);
                let head = Term::new(rule.cells(), rule.arguments(rule.root())[0]);
                ControlRule { consequent: Arc::new(head), rule: Arc::new(rule), weight: 1 }
            });
            let goal = match kind {
                Kind::General => None,
                Kind::Specific | Kind::Lgg => Some(step.goal),
                Kind::Intermediate => Some(step.as_called),
            };
            // A cyclic goal could not be saved as text, so the head stands in for it.
            match goal.map(|goal| Term::new(heap, goal)).filter(|goal| is_acyclic(goal.cells(), goal.root())) {
                Some(goal) => {
                    let lesson = ControlRule { consequent: Arc::new(goal), rule: general.rule.clone(), weight: 1 };
                    room = room.checked_sub(lessons.push_mut(lesson).bytes()).ok_or(Stop::Memory)?;
                }
                None => lessons.push(general.clone()),
            }
        }
        Ok(lessons)
    }
}

/// The bytes by which the store may grow. It never takes over half of the limit, so that queries can still run.
pub fn room_for_rules(engine: &Engine) -> usize {
    let half = engine.machine().settings.memory_limit / 2;
    engine.allowance().bytes.min(half.saturating_sub(engine.controls().bytes()))
}

impl Kind {
    pub(super) fn recording(self) -> Recording {
        if self == Kind::Intermediate { Recording::ProofAndCalls } else { Recording::Proof }
    }
}
