//! Rewrites clauses as [`Goal`]s: names are resolved, and every control construct becomes a choice and a cut.

use super::goal::{Body, Choice, Goal, Target};
use super::passes::{Passes, wake_after_bindings};
use super::{BuiltinId, Callee, CompileError, Linker, MAX_NESTING, Options, Orderings, Source, Types};
use crate::term::{Atom, Cell, Functor, Heap, Term, Terms, View};

/// Whether a functor is syntax to the compiler, which no program can redefine.
pub fn is_control(functor: Functor) -> bool {
    !control_operands(functor).is_empty() || functor == Functor::new(Atom::CUT, 0)
}

/// Which arguments of a control construct are goals that are compiled with it.
pub fn control_operands(functor: Functor) -> std::ops::Range<usize> {
    match (functor.name(), functor.arity()) {
        (Atom::COMMA | Atom::SEMICOLON | Atom::BAR | Atom::ARROW | Atom::SOFT_ARROW, 2) => 0..2,
        (Atom::COLON, 2) => 1..2,
        _ => 0..0,
    }
}

pub struct Normaliser<'a> {
    heap: Heap,
    options: Options,
    linker: &'a mut dyn Linker,
    widest_call: usize,
    conditions: Vec<Cell>,
}

/// Where a goal stands.
#[derive(Clone, Copy)]
struct Context {
    module: Atom,
    /// The level that a cut here goes back to.
    level: Cell,
    depth: usize,
}

impl Normaliser<'_> {
    pub fn run(source: Source, options: Options, linker: &mut dyn Linker) -> Result<Body, CompileError> {
        let mut this = Normaliser { heap: source.heap, options, linker, widest_call: 0, conditions: Vec::new() };
        let mut parameters: Vec<Cell> = (0..source.arity).map(|_| this.heap.variable()).collect();
        let level = this.heap.variable();
        let mut branches = Vec::new();
        for (clause, module) in source.clauses {
            let [head, body] = this.heap.matching(clause, Atom::NECK).unwrap_or([clause, Atom::TRUE.into()]);
            let pairs = parameters.iter().zip(this.operands(head));
            let mut goals = pairs.map(|(&parameter, argument)| Goal::Unify(parameter, argument)).collect();
            this.conjunction(body, Context { module, level, depth: 0 }, &mut goals)?;
            branches.push(goals);
        }
        let step = options.instruments.and_then(|instruments| instruments.step);
        let mut goals: Vec<Goal> =
            step.into_iter().chain(options.counter).map(|hook| Goal::Builtin(hook, Vec::new())).collect();
        if options.selected_outside {
            parameters.push(level);
            goals.extend(branches.into_iter().flatten());
        } else {
            goals.push(Goal::Choice(Choice { level, branches, of_clauses: true }));
        }
        let mut passes = Passes { heap: &mut this.heap, options };
        if let Some(instruments) = options.instruments {
            passes.pin_calls(&mut goals, false, instruments);
        }
        let Normaliser { heap, widest_call, conditions, .. } = this;
        let mut body = Body { heap, parameters, goals, widest_call, conditions, wakes: false };
        options.wakes.into_iter().for_each(|wakes| wake_after_bindings(&mut body, false, wakes));
        Ok(body)
    }

    fn operands(&self, term: Cell) -> Vec<Cell> {
        self.heap.arguments(term).iter().map(|&argument| self.heap.resolve(argument)).collect()
    }

    fn conjunction(&mut self, body: Cell, context: Context, goals: &mut Vec<Goal>) -> Result<(), CompileError> {
        if context.depth > MAX_NESTING {
            return Err(CompileError::TooDeep);
        }
        let mut pending = vec![(body, context.module)];
        while let Some((term, module)) = pending.pop() {
            let context = Context { module, ..context };
            let functor = match self.heap.view(term) {
                View::Variable(_) => {
                    let goal = self.qualified(term, module);
                    pending.push((self.heap.compound(Atom::CALL, &[goal]), Atom::SYSTEM));
                    continue;
                }
                View::Atom(name) => Functor::new(name, 0),
                View::Compound(functor, _) => functor,
                _ => return Err(CompileError::NotCallable),
            };
            let operands = self.operands(term);
            match (functor.name(), &operands[..]) {
                (Atom::COMMA, &[first, second]) => pending.extend([(second, module), (first, module)]),
                (Atom::COLON, &[module, goal]) => match module.as_atom() {
                    Some(module) => pending.push((goal, module)),
                    None => self.predicate(Functor::new(Atom::CALL, 1), vec![term], context, goals)?,
                },
                (Atom::CUT, []) => goals.push(Goal::Cut(context.level)),
                (Atom::SEMICOLON | Atom::BAR | Atom::ARROW | Atom::SOFT_ARROW, [_, _]) => {
                    goals.push(self.choice(term, context)?)
                }
                (Atom::CALL, &[goal]) if self.is_fixed(goal) => self.opaque(goal, context, goals)?,
                _ => self.predicate(functor, operands, context, goals)?,
            }
        }
        Ok(())
    }

    /// Whether a goal's control structure is all known now, so that `call/1` can be compiled away.
    fn is_fixed(&self, goal: Cell) -> bool {
        let mut pending = vec![goal];
        while let Some(goal) = pending.pop() {
            let Some((functor, arguments)) = self.heap.callable(goal) else { return false };
            pending.extend(&arguments[control_operands(functor)]);
        }
        true
    }

    /// Compiles a goal whose cuts are its own.
    fn opaque(&mut self, goal: Cell, context: Context, goals: &mut Vec<Goal>) -> Result<(), CompileError> {
        let (level, start) = (self.heap.variable(), goals.len());
        self.conjunction(goal, Context { level, depth: context.depth + 1, ..context }, goals)?;
        let mut cuts = false;
        goals[start..].iter().for_each(|goal| goal.each_operand(&mut |operand| cuts |= operand == level));
        if cuts {
            goals.insert(start, Goal::Level(level));
        }
        Ok(())
    }

    fn choice(&mut self, term: Cell, context: Context) -> Result<Goal, CompileError> {
        let context = Context { depth: context.depth + 1, ..context };
        let mut choice = Choice { level: self.heap.variable(), branches: Vec::new(), of_clauses: false };
        let mut rest = Some(term);
        while let Some(term) = rest.take() {
            let mut branch = term;
            if let Some([first, others]) =
                self.heap.matching(term, Atom::SEMICOLON).or(self.heap.matching(term, Atom::BAR))
            {
                (branch, rest) = (first, Some(others));
            }
            let mut goals = Vec::new();
            if let Some([condition, then]) = self.heap.matching(branch, Atom::ARROW) {
                self.opaque(condition, context, &mut goals)?;
                goals.push(Goal::Cut(choice.level));
                self.conjunction(then, context, &mut goals)?;
            } else if let Some([condition, then]) = self.heap.matching(branch, Atom::SOFT_ARROW) {
                goals.push(self.soft_choice([condition, then, rest.take().unwrap_or(Atom::FAIL.into())], context)?);
            } else {
                self.conjunction(branch, context, &mut goals)?;
            }
            choice.branches.push(goals);
        }
        self.conditions.extend((choice.branches.len() > 1).then_some(choice.level));
        Ok(Goal::Choice(choice))
    }

    /// Indexing stops at a `Level`, so starting both branches with one ensures that the choicepoint exists.
    fn soft_choice(&mut self, [condition, then, otherwise]: [Cell; 3], context: Context) -> Result<Goal, CompileError> {
        let choicepoint = self.heap.variable();
        let (mut first, mut second) = (vec![Goal::Level(choicepoint)], vec![Goal::Level(self.heap.variable())]);
        self.conditions.push(choicepoint);
        self.opaque(condition, context, &mut first)?;
        first.push(Goal::Builtin(self.options.soft_cut, vec![choicepoint]));
        self.conjunction(then, context, &mut first)?;
        self.conjunction(otherwise, context, &mut second)?;
        Ok(Goal::Choice(Choice { level: self.heap.variable(), branches: vec![first, second], of_clauses: false }))
    }

    fn predicate(
        &mut self,
        functor: Functor,
        mut operands: Vec<Cell>,
        context: Context,
        goals: &mut Vec<Goal>,
    ) -> Result<(), CompileError> {
        let callee = self.linker.callee(context.module, functor);
        for (operand, _) in operands.iter_mut().zip(0..u64::BITS).filter(|&(_, bit)| callee.takes_goal(bit)) {
            let (module, is_written_out) = (context.module.into(), !operand.is_variable());
            *operand = match callee {
                _ if self.heap.matching::<2>(*operand, Atom::COLON).is_some() => continue,
                // An unfolded body runs in `system`, so there too a goal of `user` has to name its module.
                Callee::Inline { .. } | Callee::Predicate { .. } if is_written_out => {
                    self.heap.compound(Atom::COLON, &[module, *operand])
                }
                Callee::Predicate { .. } if !self.linker.passes_goals_on(context.module) => {
                    let qualified = self.heap.variable();
                    goals.push(Goal::Builtin(self.options.qualify, vec![module, *operand, qualified]));
                    qualified
                }
                _ => self.qualified(*operand, context.module),
            };
        }
        match callee {
            Callee::Intrinsic => goals.extend(intrinsic(functor.name(), &operands)),
            Callee::Builtin { builtin, .. } => self.builtin(builtin, functor.name(), operands, goals),
            Callee::Routine { entry, .. } | Callee::Predicate { entry, .. } => {
                self.widest_call = self.widest_call.max(operands.len());
                goals.push(Goal::Call(Target { entry, name: Some((context.module, functor)) }, operands));
                if matches!(callee, Callee::Routine { has_effect: true, .. }) {
                    // A level that nothing cuts to makes no code.
                    goals.push(Goal::Level(self.heap.variable()));
                }
            }
            Callee::Inline { clause, .. } => {
                let body = self.unfold(&clause, &operands);
                self.opaque(body, Context { module: Atom::SYSTEM, ..context }, goals)?;
            }
        }
        Ok(())
    }

    /// Some built-ins have instructions for their common cases.
    fn builtin(&mut self, builtin: BuiltinId, name: Atom, operands: Vec<Cell>, goals: &mut Vec<Goal>) {
        match (name, &operands[..]) {
            (Atom::FUNCTOR, &[term, name, arity]) => goals.push(Goal::Functor(builtin, [term, name, arity])),
            (Atom::COMPARE, &[order, left, right]) => goals.push(Goal::Rank(builtin, [order, left, right])),
            (Atom::NOT_UNIFIABLE, &[left, right]) => goals.push(Goal::Differ(builtin, [left, right])),
            (Atom::BEFORE | Atom::AFTER | Atom::NOT_BEFORE | Atom::NOT_AFTER, &[left, right]) => {
                let outcome = if matches!(name, Atom::BEFORE | Atom::NOT_BEFORE) { Atom::LESS } else { Atom::GREATER };
                let (order, wanted) = (self.heap.variable(), matches!(name, Atom::BEFORE | Atom::AFTER));
                goals.extend([
                    Goal::Rank(builtin, [order, left, right]),
                    Goal::Identical(wanted, order, outcome.into()),
                ]);
            }
            _ => goals.push(Goal::Builtin(builtin, operands)),
        }
    }

    /// The body of `clause`, with `operands` in place of the variables of its head.
    fn unfold(&mut self, clause: &Term, operands: &[Cell]) -> Cell {
        let clause = self.heap.load(clause.cells());
        let [head, body] = self.heap.matching(clause, Atom::NECK).unwrap_or([clause, Atom::TRUE.into()]);
        for (parameter, &operand) in self.operands(head).into_iter().zip(operands) {
            self.heap[parameter.index()] = operand;
        }
        body
    }

    /// A goal that names no module runs in `user`.
    fn qualified(&mut self, goal: Cell, module: Atom) -> Cell {
        let goal = self.heap.resolve(goal);
        if module == Atom::USER || goal.is_variable() && self.linker.passes_goals_on(module) {
            return goal;
        }
        self.heap.compound(Atom::COLON, &[module.into(), goal])
    }
}

/// The goal for a [`Callee::Intrinsic`]; none for `true`.
fn intrinsic(name: Atom, operands: &[Cell]) -> Option<Goal> {
    match (name, operands) {
        (Atom::FAIL | Atom::FALSE, []) => Some(Goal::Fail),
        (Atom::UNIFY, &[left, right]) => Some(Goal::Unify(left, right)),
        (Atom::IS, &[result, expression]) => Some(Goal::Is(result, expression)),
        (Atom::IDENTICAL, &[left, right]) => Some(Goal::Identical(true, left, right)),
        (Atom::NOT_IDENTICAL, &[left, right]) => Some(Goal::Identical(false, left, right)),
        (_, &[left, right]) => Orderings::of_comparison(name).map(|accept| Goal::Compare(accept, left, right)),
        (_, &[term]) => Types::of_test(name).map(|types| Goal::Type(types, term)),
        (_, &[number, term, argument]) => Some(Goal::Argument([number, term, argument])),
        _ => None,
    }
}
