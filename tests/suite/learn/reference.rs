//! The retriever of `docs/learning.md`, written as plainly as it reads there, and sharing nothing with the real one.

use std::collections::HashMap;
use std::fmt::{self, Display};

use hindsight::learn::Kind;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Tree {
    Variable(usize),
    Node(&'static str, Vec<Tree>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Goal {
    Call(Tree),
    Not(Tree),
    Cut,
}

/// Its variables are numbered below [`VARIABLES`].
#[derive(Clone, Debug, PartialEq)]
pub struct Clause {
    pub head: Tree,
    pub body: Vec<Goal>,
}

#[derive(Clone, Debug)]
pub struct Control {
    pub consequent: Tree,
    pub rule: usize,
    pub weight: u64,
}

pub const VARIABLES: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum End {
    Proved,
    Failed,
    Depth,
    Budget,
    /// A term became cyclic or huge, which this retriever does not handle.
    Unfit,
}

pub struct Run {
    pub end: End,
    pub matches: u64,
    pub answer: Tree,
    /// For each rule node in preorder: the rule, its goal as called, and its goal in the end.
    proof: Vec<(usize, Tree, Tree)>,
}

pub struct Reference {
    pub program: Vec<Clause>,
    pub store: Vec<Control>,
    pub depth: usize,
    pub budget: u64,
}

impl Reference {
    pub fn ask(&self, query: &Tree) -> Run {
        let first = self.attempt(query, &self.store);
        if self.store.is_empty() || !matches!(first.end, End::Depth | End::Budget) {
            return first;
        }
        let second = self.attempt(query, &[]);
        Run { matches: first.matches + second.matches, ..second }
    }

    pub fn learn(&mut self, query: &Tree, kind: Kind) -> Run {
        let run = self.ask(query);
        for (rule, as_called, in_the_end) in &run.proof {
            let consequent = renamed(match kind {
                Kind::General => &self.program[*rule].head,
                Kind::Intermediate => as_called,
                Kind::Specific | Kind::Lgg => in_the_end,
            });
            let is_same = |it: &&mut Control| {
                it.rule == *rule
                    && (kind == Kind::Lgg && functor(&it.consequent) == functor(&consequent)
                        || renamed(&it.consequent) == consequent)
            };
            match self.store.iter_mut().find(is_same) {
                Some(known) => {
                    known.consequent = generalised(&known.consequent, &consequent, &mut Vec::new());
                    known.weight += 1;
                }
                None => self.store.push(Control { consequent, rule: *rule, weight: 1 }),
            }
        }
        run
    }

    fn attempt(&self, query: &Tree, store: &[Control]) -> Run {
        let mut search = Search {
            reference: self,
            store,
            bindings: HashMap::new(),
            trail: Vec::new(),
            fresh: VARIABLES,
            matches: 0,
            proof: Vec::new(),
        };
        let end = search.call(query, &[], Above::default(), &|_| Err(End::Proved)).err().unwrap_or(End::Failed);
        let mut run = Run { end, matches: search.matches, answer: query.clone(), proof: Vec::new() };
        if end == End::Proved {
            let proof =
                search.proof.iter().map(|(rule, called, goal)| Ok((*rule, called.clone(), search.value(goal)?)));
            match (search.value(query), proof.collect::<Result<_, End>>()) {
                (Ok(answer), Ok(proof)) => (run.answer, run.proof) = (answer, proof),
                _ => run.end = End::Unfit,
            }
        }
        run
    }

    fn has_cut(&self, goal: &Tree) -> bool {
        self.program.iter().any(|clause| functor(&clause.head) == functor(goal) && clause.body.contains(&Goal::Cut))
    }

    fn can_reach_a_test(&self, goal: &Tree, seen: &mut Vec<(&'static str, usize)>) -> bool {
        if seen.contains(&functor(goal)) {
            return false;
        }
        seen.push(functor(goal));
        let mut goals = self.program.iter().filter(|it| functor(&it.head) == functor(goal)).flat_map(|it| &it.body);
        goals.any(|goal| if let Goal::Call(goal) = goal { self.can_reach_a_test(goal, seen) } else { true })
    }
}

/// Failure comes back as `Ok`, with the call that a cut has committed, if one has.
type Flow = Result<Option<usize>, End>;
type Next<'n, 'a> = &'n dyn Fn(&mut Search<'a>) -> Flow;

/// What a call stands beneath.
#[derive(Clone, Copy, Default)]
struct Above {
    rules: usize,
    is_pinned: bool,
}

struct Search<'a> {
    reference: &'a Reference,
    store: &'a [Control],
    bindings: HashMap<usize, Tree>,
    trail: Vec<usize>,
    fresh: usize,
    matches: u64,
    proof: Vec<(usize, Tree, Tree)>,
}

impl<'a> Search<'a> {
    fn call(&mut self, goal: &Tree, ancestors: &[Tree], above: Above, next: Next<'_, 'a>) -> Flow {
        let (reference, called) = (self.reference, self.value(goal)?);
        if ancestors.len() >= reference.depth || above.rules >= 10 * reference.depth {
            return Err(End::Depth);
        }
        if !reference.can_reach_a_test(goal, &mut Vec::new()) {
            for ancestor in ancestors {
                if self.value(ancestor)? == called {
                    return Ok(None);
                }
            }
        }
        let (name, this_call) = (functor(goal).0, self.new_variables());
        let named = (0..reference.program.len()).filter(|&it| functor(&reference.program[it].head).0 == name);
        let keeps_order = above.is_pinned || reference.has_cut(goal);
        let (first, rules): (Vec<_>, Vec<_>) =
            named.partition(|&it| keeps_order || reference.program[it].body.is_empty());
        let ancestors = [ancestors, std::slice::from_ref(goal)].concat();
        for is_second_round in [false, true] {
            let clauses = if !is_second_round {
                first.clone()
            } else if keeps_order {
                Vec::new()
            } else {
                self.ordered(goal, &rules)?
            };
            for number in clauses {
                let (clause, base, marks) =
                    (&reference.program[number], self.new_variables(), (self.trail.len(), self.proof.len()));
                let mut cut = None;
                if self.try_match(goal, &shifted(&clause.head, base))? {
                    self.proof.extend((!clause.body.is_empty()).then(|| (number, called.clone(), goal.clone())));
                    let above = Above { rules: above.rules + 1, ..above };
                    cut = self.body(&clause.body, (base, this_call), &ancestors, above, next)?;
                }
                self.undo(marks.0);
                self.proof.truncate(marks.1);
                if cut.is_some() {
                    return Ok(cut.filter(|&call| call != this_call));
                }
            }
        }
        Ok(None)
    }

    fn ordered(&mut self, goal: &Tree, rules: &[usize]) -> Result<Vec<usize>, End> {
        let mut applicable = Vec::new();
        for control in self.store.iter().filter(|control| functor(&control.consequent).0 == functor(goal).0) {
            let (mark, base) = (self.trail.len(), self.new_variables());
            if self.try_match(goal, &shifted(&control.consequent, base))? {
                applicable.push((std::cmp::Reverse(control.weight), control.rule));
            }
            self.undo(mark);
        }
        applicable.sort();
        let mut order = Vec::new();
        for rule in applicable.iter().map(|entry| entry.1).chain(rules.iter().copied()) {
            if !order.contains(&rule) {
                order.push(rule);
            }
        }
        Ok(order)
    }

    /// `owner` is where the clause's variables start, and the call that it is a clause for.
    fn body(
        &mut self,
        goals: &[Goal],
        owner: (usize, usize),
        ancestors: &[Tree],
        above: Above,
        next: Next<'_, 'a>,
    ) -> Flow {
        let Some((first, rest)) = goals.split_first() else { return next(self) };
        let go_on = |search: &mut Search<'a>| search.body(rest, owner, ancestors, above, next);
        let pinned = Above { is_pinned: true, ..above };
        match first {
            Goal::Cut => Ok(go_on(self)?.or(Some(owner.1))),
            Goal::Call(goal) if rest.contains(&Goal::Cut) => self.call(&shifted(goal, owner.0), &[], pinned, &go_on),
            Goal::Call(goal) => self.call(&shifted(goal, owner.0), ancestors, above, &go_on),
            Goal::Not(goal) => {
                let found = Some(usize::MAX);
                if self.call(&shifted(goal, owner.0), &[], pinned, &|_| Ok(found))? == found {
                    Ok(None)
                } else {
                    go_on(self)
                }
            }
        }
    }

    fn try_match(&mut self, left: &Tree, right: &Tree) -> Result<bool, End> {
        if self.matches == self.reference.budget {
            return Err(End::Budget);
        }
        self.matches += 1;
        self.unify(left, right)
    }

    fn unify(&mut self, left: &Tree, right: &Tree) -> Result<bool, End> {
        match (self.value(left)?, self.value(right)?) {
            (left, right) if left == right => Ok(true),
            (Tree::Variable(variable), value) | (value, Tree::Variable(variable)) => {
                self.bindings.insert(variable, value);
                self.trail.push(variable);
                self.value(&Tree::Variable(variable)).map(|_| true)
            }
            (left, right) if functor(&left) != functor(&right) => Ok(false),
            (Tree::Node(_, lefts), Tree::Node(_, rights)) => {
                lefts.iter().zip(&rights).try_fold(true, |so_far, (left, right)| Ok(so_far && self.unify(left, right)?))
            }
        }
    }

    fn value(&self, term: &Tree) -> Result<Tree, End> {
        self.value_within(term, &mut 1000)
    }

    fn value_within(&self, term: &Tree, fuel: &mut usize) -> Result<Tree, End> {
        *fuel = fuel.checked_sub(1).ok_or(End::Unfit)?;
        match term {
            Tree::Variable(variable) => {
                self.bindings.get(variable).map_or(Ok(term.clone()), |it| self.value_within(it, fuel))
            }
            Tree::Node(name, parts) => {
                Ok(Tree::Node(name, parts.iter().map(|part| self.value_within(part, fuel)).collect::<Result<_, _>>()?))
            }
        }
    }

    fn undo(&mut self, mark: usize) {
        self.trail.drain(mark..).for_each(|variable| drop(self.bindings.remove(&variable)));
    }

    fn new_variables(&mut self) -> usize {
        self.fresh += 1 << 12;
        self.fresh
    }
}

pub fn functor(term: &Tree) -> (&'static str, usize) {
    if let Tree::Node(name, parts) = term { (name, parts.len()) } else { ("", 0) }
}

pub fn map_variables(term: &Tree, change: &mut impl FnMut(usize) -> Tree) -> Tree {
    match term {
        Tree::Variable(variable) => change(*variable),
        Tree::Node(name, parts) => Tree::Node(name, parts.iter().map(|part| map_variables(part, change)).collect()),
    }
}

fn shifted(term: &Tree, base: usize) -> Tree {
    map_variables(term, &mut |variable| Tree::Variable(variable + base))
}

fn renamed(term: &Tree) -> Tree {
    let mut seen = Vec::new();
    map_variables(term, &mut |variable| Tree::Variable(number_of(variable, &mut seen)))
}

fn generalised(left: &Tree, right: &Tree, pairs: &mut Vec<(Tree, Tree)>) -> Tree {
    match (left, right) {
        (Tree::Node(name, lefts), Tree::Node(_, rights)) if functor(left) == functor(right) => {
            Tree::Node(name, lefts.iter().zip(rights).map(|(left, right)| generalised(left, right, pairs)).collect())
        }
        _ => Tree::Variable(number_of((left.clone(), right.clone()), pairs)),
    }
}

fn number_of<T: PartialEq>(item: T, seen: &mut Vec<T>) -> usize {
    seen.iter().position(|known| *known == item).unwrap_or_else(|| {
        seen.push(item);
        seen.len() - 1
    })
}

impl Display for Tree {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Tree::Variable(number) => write!(out, "V{number}"),
            Tree::Node(name, parts) if parts.is_empty() => write!(out, "{name}"),
            Tree::Node(name, parts) => {
                write!(out, "{name}({})", parts.iter().map(Tree::to_string).collect::<Vec<_>>().join(", "))
            }
        }
    }
}

impl Display for Clause {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}", self.head)?;
        self.body.iter().enumerate().try_for_each(|(place, goal)| {
            out.write_str(if place == 0 { " :- " } else { ", " })?;
            match goal {
                Goal::Call(goal) => write!(out, "{goal}"),
                Goal::Not(goal) => write!(out, "\\+ {goal}"),
                Goal::Cut => write!(out, "!"),
            }
        })
    }
}
