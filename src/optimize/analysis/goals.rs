//! Running one goal on what is known of its variables.

use super::termination::{Edge, Measure};
use super::{Analysis, Conduct, State, Verdict};
use crate::optimize::builtin::{Builtin, Comparison};
use crate::optimize::mode::Mode;
use crate::optimize::rule::{Call, Construct, Goal, Kind, Rule, parts_of};
use crate::term::{Atom, Cell, Functor, Terms, View};

const PURE: Verdict = Verdict::PURE;
const QUIET: Verdict = Verdict { conduct: Conduct::Quiet, ..PURE };
const UNRELIABLE: Verdict = Verdict { conduct: Conduct::Quiet, ..Verdict::UNKNOWN };

impl Analysis<'_> {
    /// Says what a goal can do, and moves `state` on past it.
    pub fn judge(&mut self, rule: &Rule, goal: &Goal, state: &mut State) -> Verdict {
        let is_closed = state.hides(rule, [goal]);
        let may_wake = self.has_coroutines && goal.variables.iter().any(|&number| state.modes[number] == Mode::Any);
        let mut verdict = match &goal.kind {
            Kind::Call(call) => self.judge_call(rule, call, state),
            Kind::Builtin(builtin) => judge_builtin(rule, *builtin, rule.term.arguments(goal.term), state),
            Kind::Cut => Verdict { may_cut: true, ..PURE },
            Kind::Control(construct, parts) => self.judge_control(rule, goal, *construct, parts, state),
            Kind::Opaque(opaque) => Verdict {
                may_cut: opaque.may_cut,
                may_load: opaque.may_load,
                ..if opaque.has_effect { Verdict::UNKNOWN } else { UNRELIABLE }
            },
        };
        goal.variables.iter().for_each(|&number| state.modes[number] = state.modes[number].touched());
        if may_wake {
            verdict = verdict.with(Verdict::UNKNOWN);
        }
        match verdict.conduct {
            Conduct::Effect => state.forget_structure(),
            // Nothing can bind its variables further, so it cannot tell where it stands.
            Conduct::Quiet if is_closed => verdict.conduct = Conduct::Pure,
            _ => {}
        }
        verdict
    }

    pub fn judge_all(&mut self, rule: &Rule, goals: &[Goal], state: &mut State) -> Verdict {
        let mut verdict = PURE;
        for goal in goals {
            if state.is_reachable {
                verdict = verdict.with(self.judge(rule, goal, state));
                verdict.may_repeat &= !matches!(goal.kind, Kind::Cut);
            }
        }
        verdict
    }

    fn judge_call(&mut self, rule: &Rule, call: &Call, state: &mut State) -> Verdict {
        let Some(predicate) = self.program.get(call.callee) else {
            state.is_reachable = false;
            return PURE;
        };
        if predicate.lock.is_some_and(|lock| lock.hides_behaviour()) {
            return Verdict::UNKNOWN;
        }
        let pattern = call.pattern(rule, state);
        let may_raise = call.is_phrase && pattern[pattern.len() - 2] != Mode::Integers;
        let checked = Verdict { may_raise, ..if may_raise { QUIET } else { PURE } };
        if predicate.is_table {
            return self.judge_lookup(rule, call, &pattern, state).with(checked);
        }
        let callee = self.summary(call.callee, pattern);
        if let Some(caller) = self.caller {
            self.summaries[caller].calls.push(Edge::new(callee, rule, call, state));
        }
        let summary = &self.summaries[callee];
        state.is_reachable &= summary.exit.is_some();
        let exit = summary.exit.iter().flatten();
        call.arguments.iter().zip(exit).for_each(|(&argument, &mode)| state.bind(rule, argument, mode));
        summary.verdict.with(checked)
    }

    fn judge_lookup(&mut self, rule: &Rule, call: &Call, pattern: &[Mode], state: &mut State) -> Verdict {
        let (table, arguments) = (call.callee, &call.arguments);
        let (bound, open): (Vec<usize>, Vec<usize>) = (0..pattern.len()).partition(|&at| pattern[at].is_ground());
        // Only the search for loops needs descents, and proving one takes a pass over the table.
        if self.caller.is_some_and(|caller| self.is_recursive(caller)) {
            for (&from, &to) in bound.iter().flat_map(|from| open.iter().map(move |to| (from, to))) {
                if let Some(descent) = state.descent_of(rule, arguments[from])
                    && rule.variable(arguments[to]).is_some()
                    && self.tables.is_well_founded(table, from, to)
                {
                    state.descend(rule, arguments[to], descent.then(Some(Measure::Table(table, from, to))));
                }
            }
        }
        let columns = self.tables.columns(table);
        arguments.iter().zip(columns.iter()).for_each(|(&argument, column)| state.bind(rule, argument, column.mode));
        Verdict { may_repeat: !self.tables.is_key(table, bound), ..PURE }
    }

    fn judge_control(
        &mut self,
        rule: &Rule,
        goal: &Goal,
        construct: Construct,
        parts: &[Vec<Goal>],
        state: &mut State,
    ) -> Verdict {
        let (mut inner, is_closed) = (state.clone(), state.hides(rule, &parts[0]));
        let first = self.judge_all(rule, &parts[0], &mut inner);
        let pruned = Verdict { may_repeat: false, may_cut: false, ..first };
        let pruned = pruned.with(if is_closed { PURE } else { QUIET });
        match construct {
            Construct::Not => pruned,
            Construct::ForAll => {
                let action = self.judge_all(rule, &parts[1], &mut inner);
                Verdict { may_repeat: false, may_cut: false, ..pruned.with(action).with(QUIET) }
            }
            Construct::FindAll => {
                let arguments = rule.term.arguments(goal.term);
                let may_raise = state.mode_of(rule, arguments[2]) != Mode::Fresh;
                state.bind(rule, arguments[2], Mode::Ground.or(inner.mode_of(rule, arguments[0])));
                pruned.with(Verdict { may_raise, ..QUIET })
            }
            Construct::Or => {
                let second = self.judge_all(rule, &parts[1], state);
                state.merge(inner);
                Verdict { may_repeat: true, ..first.with(second) }
            }
            Construct::Once | Construct::IfThen | Construct::IfThenElse => {
                let then = parts.get(1).map_or(PURE, |then| self.judge_all(rule, then, &mut inner));
                let otherwise = parts.get(2).map(|otherwise| self.judge_all(rule, otherwise, state));
                state.is_reachable &= otherwise.is_some();
                state.merge(inner);
                pruned.with(then).with(otherwise.unwrap_or(PURE))
            }
        }
    }
}

impl Call {
    pub fn pattern(&self, rule: &Rule, state: &State) -> Vec<Mode> {
        state.pattern(rule, &self.arguments)
    }
}

fn judge_builtin(rule: &Rule, builtin: Builtin, arguments: &[Cell], state: &mut State) -> Verdict {
    let modes: smallvec::SmallVec<[Mode; 3]> = arguments.iter().map(|&term| state.mode_of(rule, term)).collect();
    match builtin {
        Builtin::True => PURE,
        Builtin::Fail => {
            state.is_reachable = false;
            PURE
        }
        Builtin::Unify => {
            for (to, from) in [(0, 1), (1, 0)] {
                state.bind(rule, arguments[to], modes[from]);
                state.descend(rule, arguments[to], state.descent_of(rule, arguments[from]));
            }
            PURE
        }
        Builtin::Is => {
            let (value, verdict) = evaluate(rule, arguments[1], state);
            state.bind(rule, arguments[0], value);
            if let Some([counter, step]) = rule.term.matching(arguments[1], Atom::MINUS)
                && value == Mode::Integer
                && step.as_small().is_some_and(|step| step > 0)
                && rule.variable(counter).is_some_and(|number| state.has_floor[number])
            {
                let descent = state.descent_of(rule, counter).and_then(|descent| descent.then(Some(Measure::Count)));
                state.descend(rule, arguments[0], descent);
            }
            verdict
        }
        Builtin::Compare(comparison) => {
            let sides = match comparison {
                Comparison::Greater => Some((arguments[0], arguments[1])),
                Comparison::Less => Some((arguments[1], arguments[0])),
                _ => None,
            };
            if let Some(number) = sides.and_then(|(above, floor)| floor.as_small().and(rule.variable(above))) {
                state.has_floor[number] = true;
            }
            evaluate(rule, arguments[0], state).1.with(evaluate(rule, arguments[1], state).1)
        }
        Builtin::Test(mode) => {
            state.bind(rule, arguments[0], mode);
            QUIET
        }
        Builtin::Differ => QUIET,
        Builtin::Member | Builtin::Select => {
            let mut items = rule.term.items(arguments[1]);
            let listed = items.by_ref().map(|item| state.mode_of(rule, item).touched()).reduce(Mode::or);
            let is_listed = items.rest() == Cell::NIL;
            let item = listed.filter(|_| is_listed).unwrap_or(modes[1].inside(Functor::LIST, 0));
            state.bind(rule, arguments[0], item);
            arguments.get(2).into_iter().for_each(|&rest| state.bind(rule, rest, modes[1].inside(Functor::LIST, 1)));
            Verdict { may_loop: !is_listed && !modes[1].is_ground(), may_repeat: true, ..PURE }
        }
        Builtin::Between => {
            state.bind(rule, arguments[2], Mode::Integer);
            let is_safe = modes[..2] == [Mode::Integer; 2] && matches!(modes[2], Mode::Fresh | Mode::Integer);
            let may_repeat = modes[2] == Mode::Fresh;
            let may_count = may_repeat && arguments[..2].iter().any(|&bound| rule.variable(bound).is_some());
            if is_safe { Verdict { may_repeat, may_count, ..PURE } } else { UNRELIABLE }
        }
        Builtin::Function(mode) => {
            state.bind(rule, arguments[1], if modes[1] == Mode::Fresh { mode } else { Mode::Any });
            Verdict { may_raise: true, ..QUIET }
        }
        Builtin::Grounding => {
            let (last, inputs) = (arguments.len() - 1, &modes[..arguments.len() - 1]);
            let are_ground = inputs.iter().all(|mode| mode.is_ground());
            state.bind(rule, arguments[last], if are_ground { Mode::Ground } else { Mode::Any });
            UNRELIABLE
        }
        Builtin::Length => {
            state.bind(rule, arguments[1], Mode::Integer);
            UNRELIABLE
        }
    }
}

/// The mode of an expression's value. Only a lone number, or integers under operations that are defined for all of
/// them, are sure not to raise: floats overflow, and a divisor may be zero.
fn evaluate(rule: &Rule, expression: Cell, state: &State) -> (Mode, Verdict) {
    let (cells, whole) = (rule.cells(), state.mode_of(rule, expression));
    if whole.implies(Mode::Number) {
        return (whole, PURE);
    }
    let (mut is_integer, mut may_raise, mut conduct) = (true, false, Conduct::Pure);
    for part in parts_of(cells, expression) {
        let operation = match cells.view(part) {
            View::Compound(functor, operands) => Some((functor.name(), operands)),
            View::Atom(name) => Some((name, &[][..])),
            _ => None,
        };
        match operation {
            Some((
                Atom::PLUS | Atom::MINUS | Atom::STAR | Atom::MIN | Atom::MAX | Atom::BIT_AND | Atom::BIT_OR,
                [_, _],
            )) => {}
            Some((Atom::MINUS | Atom::ABS | Atom::SIGN, [_])) => {}
            Some((Atom::DOUBLE_SLASH | Atom::MOD | Atom::REM | Atom::DIV, [_, divisor])) => {
                may_raise |= divisor.as_small().is_none_or(|divisor| divisor == 0);
            }
            Some((Atom::RANDOM | Atom::RANDOM_FLOAT, _)) => (is_integer, conduct) = (false, Conduct::Effect),
            Some(_) => is_integer = false,
            None => is_integer &= state.mode_of(rule, part) == Mode::Integer,
        }
    }
    let value = if is_integer { Mode::Integer } else { Mode::Number };
    (value, Verdict { conduct, may_raise: may_raise || !is_integer, ..PURE })
}
