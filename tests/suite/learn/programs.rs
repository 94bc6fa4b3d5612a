//! Random programs, stores and queries, with mixed arities, repeated rules and recursion.

use hindsight::engine::{Engine, Limits, Options};
use hindsight::learn::{Random, file, random};
use hindsight::load::Text;
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::engine_with;
use super::reference::{Clause, Control, Goal, Reference, Tree, functor, map_variables};

const PREDICATES: &[(&str, usize)] = &[("p", 1), ("p", 2), ("q", 1), ("q", 2), ("r", 2), ("s", 1), ("t", 0)];

pub struct Case {
    pub reference: Reference,
    pub random: Random,
}

impl Case {
    pub fn new(seed: u64, has_control: bool) -> Case {
        let mut random = random(seed, has_control.into());
        // The deepest limit is past the depth at which the loop check starts to skip ancestors.
        let (depth, budget) =
            (*[3, 6, 12, 130].choose(&mut random).unwrap(), *[25, 200, 800].choose(&mut random).unwrap());
        let mut case = Case { reference: Reference { program: Vec::new(), store: Vec::new(), depth, budget }, random };
        for _ in 0..case.random.random_range(8..26) {
            let clause = match case.reference.program.choose(&mut case.random).cloned() {
                Some(repeated) if case.random.random_bool(0.1) => repeated,
                _ => case.clause(has_control),
            };
            case.reference.program.push(clause);
        }
        // The larger stores have clusters that are indexed.
        for _ in 0..case.random.random_range(0..if seed.is_multiple_of(3) { 200 } else { 12 }) {
            let program = &case.reference.program;
            let clause = program.choose(&mut case.random).unwrap().clone();
            let rule = program.iter().position(|other| text_of(other) == text_of(&clause)).unwrap();
            let consequent = match case.random.random_range(0..3) {
                0 => clause.head.clone(),
                _ => std::iter::repeat_with(|| case.goal(0.6))
                    .find(|it| functor(it).0 == functor(&clause.head).0)
                    .unwrap(),
            };
            let weight = case.random.random_range(1..4);
            case.reference.store.extend((!clause.body.is_empty()).then_some(Control { consequent, rule, weight }));
        }
        case
    }

    /// An engine with the same program, limits and store.
    pub fn engine(&self, options: Options) -> Engine {
        let declarations = PREDICATES.iter().map(|(name, arity)| format!(":- dynamic({name}/{arity}).\n"));
        let mut engine = engine_with(options, "program.pl", &(declarations.collect::<String>() + &self.program()));
        engine.set_limits(Limits {
            depth: self.reference.depth as u64,
            budget: self.reference.budget,
            ..Limits::default()
        });
        let store = file::read(&Text::new("store.pl", &self.store()), &mut engine).unwrap();
        engine.set_store(&store);
        engine
    }

    pub fn program(&self) -> String {
        self.reference.program.iter().map(|clause| format!("{clause}.\n")).collect()
    }

    pub fn store(&self) -> String {
        let line = |control: &Control| {
            format!(
                "control_rule({}, ({}), {}).\n",
                control.consequent, self.reference.program[control.rule], control.weight
            )
        };
        format!("hindsight_rules(1).\n{}", self.reference.store.iter().map(line).collect::<String>())
    }

    /// A goal whose arguments are variables with the chance `open`.
    pub fn goal(&mut self, open: f64) -> Tree {
        let &(name, arity) = PREDICATES.choose(&mut self.random).unwrap();
        Tree::Node(name, (0..arity).map(|_| self.term(open)).collect())
    }

    fn term(&mut self, open: f64) -> Tree {
        match self.random.random_range(0..20) {
            0 | 1 => Tree::Node("f", vec![self.term(open)]),
            2 => Tree::Node("g", vec![self.term(open), self.term(open)]),
            _ if self.random.random_bool(open) => Tree::Variable(self.random.random_range(0..3)),
            _ => Tree::Node(["a", "b", "1", "2"].choose(&mut self.random).unwrap(), Vec::new()),
        }
    }

    fn clause(&mut self, has_control: bool) -> Clause {
        let length = *[0, 0, 0, 1, 1, 2, 2, 3].choose(&mut self.random).unwrap();
        let head = self.goal(if length == 0 { 0.2 } else { 0.9 });
        let goal = |_| match self.random.random_range(0..14) {
            0 if has_control => Goal::Cut,
            1 if has_control => Goal::Not(self.goal(0.7)),
            _ => Goal::Call(self.goal(0.85)),
        };
        Clause { head, body: (0..length).map(goal).collect() }
    }
}

/// The same for two clauses that are the same up to renaming.
fn text_of(clause: &Clause) -> String {
    let mut seen = Vec::new();
    let mut rename = |term: &Tree| {
        map_variables(term, &mut |variable| {
            seen.push(variable);
            Tree::Variable(seen.iter().position(|&known| known == variable).unwrap())
        })
    };
    let head = rename(&clause.head);
    let body = clause.body.iter().map(|goal| match goal {
        Goal::Call(goal) => Goal::Call(rename(goal)),
        Goal::Not(goal) => Goal::Not(rename(goal)),
        Goal::Cut => Goal::Cut,
    });
    Clause { head, body: body.collect() }.to_string()
}
