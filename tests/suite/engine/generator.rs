//! Random programs that always end: a predicate calls only those before it, or itself on a shorter list.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Numbers on both sides of each boundary between small and big integers, and floats.
const NUMBERS: [&str; 14] = [
    "0",
    "1",
    "2",
    "3",
    "-1",
    "7",
    "1.5",
    "-0.25",
    "1152921504606846975",
    "1152921504606846976",
    "-1152921504606846976",
    "9223372036854775807",
    "4294967296",
    "1073741824",
];

pub struct Generator {
    random: ChaCha8Rng,
    arities: Vec<usize>,
    has_coroutines: bool,
}

impl Generator {
    pub fn new(seed: u64) -> Generator {
        Generator { random: ChaCha8Rng::seed_from_u64(seed), arities: Vec::new(), has_coroutines: seed % 4 == 3 }
    }

    pub fn program(&mut self) -> String {
        let mut text = String::from("walk([], _). walk([X|T], Y) :- ( X = Y ; walk(T, Y) ).\n");
        for number in 0..6 {
            let arity = *self.pick(&[1, 2, 2, 3, 3, 6]);
            if self.below(5) == 0 {
                text += &format!(":- dynamic p{number}/{arity}.\n");
            }
            for _ in 0..=self.below(5) {
                let head = format!("p{number}({})", self.terms(arity, 2));
                text += &match self.below(4) {
                    0 => format!("{head}.\n"),
                    _ => format!("{head} :- {}.\n", self.body(3)),
                };
            }
            self.arities.push(arity);
        }
        for _ in 0..40 {
            text += &format!("query({}).\n", self.call());
        }
        for _ in 0..10 {
            text += &format!(
                "query((A is {}, B = A)) :- C = {}, D = {}.\n",
                self.expression(3),
                self.pick(&NUMBERS),
                self.pick(&NUMBERS)
            );
        }
        text
    }

    /// Rules over a few constants, as `rule(Head, Goals)`, with recursion of every kind, and the same rules tabled.
    pub fn tabled_program(&mut self) -> String {
        let mut text = String::from(
            ":- table t0/2, t1/2, t2/2, t3/2.\n:- discontiguous rule/2, t0/2, t1/2, t2/2, t3/2, edge/2.\n",
        );
        for number in 0..20 {
            let (head, goals) = if number < 8 {
                (format!("edge({}, {})", self.constant(), self.constant()), Vec::new())
            } else {
                let links =
                    [&["X", "Y"][..], &["X", "Z", "Y"], &["Y", "Z", "X"], &["X", "Z", "W", "Y"], &["Y", "X", "X"]];
                let chain = *self.pick(&links);
                let goals = chain.windows(2).map(|pair| {
                    format!("{}({}, {})", self.pick(&["edge", "edge", "t0", "t1", "t2", "t3"]), pair[0], pair[1])
                });
                let mut goals: Vec<String> = goals.collect();
                goals.extend((self.below(3) == 0).then(|| "( X @< Y -> true ; X == Y )".into()));
                (format!("t{}(X, Y)", number % 4), goals)
            };
            let body = goals.iter().map(String::as_str).chain(["true"]).collect::<Vec<_>>().join(", ");
            text += &format!("{head} :- {body}.\nrule({head}, [{}]).\n", goals.join(", "));
        }
        for _ in 0..8 {
            let [x, y] =
                ["A", "B"].map(|open| if self.below(2) == 0 { self.constant() } else { *self.pick(&[open, "A"]) });
            text += &format!("query(t{}({x}, {y})).\n", self.below(4));
        }
        text
    }

    fn constant(&mut self) -> &'static str {
        self.pick::<&str>(&["a", "b", "1", "2.5", "f(a)", "[1]"])
    }

    fn below(&mut self, bound: usize) -> usize {
        self.random.random_range(0..bound)
    }

    fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        items.choose(&mut self.random).unwrap()
    }

    fn variable(&mut self) -> &'static str {
        self.pick::<&str>(&["A", "B", "C", "D", "E", "F", "A", "B"])
    }

    fn terms(&mut self, count: usize, depth: usize) -> String {
        (0..count).map(|_| self.term(depth)).collect::<Vec<_>>().join(", ")
    }

    fn term(&mut self, depth: usize) -> String {
        match self.below(if depth == 0 { 10 } else { 14 }) {
            0..=5 => self.variable().into(),
            6 => (*self.pick(&["a", "b", "_"])).into(),
            7 | 8 => self.below(3).to_string(),
            9 => (*self.pick(&NUMBERS)).into(),
            10 => format!("f({})", self.term(depth - 1)),
            11 => format!("g({})", self.terms(2, depth - 1)),
            12 => format!("k({})", self.terms(3, depth - 1)),
            _ => format!("[{}|{}]", self.term(depth - 1), self.term(depth - 1)),
        }
    }

    fn expression(&mut self, depth: usize) -> String {
        match self.below(if depth == 0 { 3 } else { 8 }) {
            0 => (*self.pick(&["C", "D"])).into(),
            1 | 2 => format!("({})", self.pick(&NUMBERS)),
            3 => format!("{}({})", self.pick(&["-", "abs", "truncate"]), self.expression(depth - 1)),
            4 => {
                format!("({} {} {})", self.expression(depth - 1), self.pick(&["<<", ">>"]), self.pick(&[0, 1, 31, 59]))
            }
            _ => {
                let function = self.pick(&["+", "+", "-", "*", "//", "mod", "rem", "/\\", "\\/", "xor"]);
                format!("{function}({}, {})", self.expression(depth - 1), self.expression(depth - 1))
            }
        }
    }

    fn call(&mut self) -> String {
        match self.below(self.arities.len() + 1).checked_sub(1) {
            Some(number) => format!("p{number}({})", self.terms(self.arities[number], 1)),
            None => format!("walk([{}], {})", self.terms(3, 1), self.variable()),
        }
    }

    fn order(&mut self, x: &str, y: &str) -> String {
        match self.below(3) {
            0 => format!("compare(Order, {x}, {y}), note(Order)"),
            _ => format!("{x} {} {y}", self.pick(&["@<", "@>", "@=<", "@>="])),
        }
    }

    /// The goals that wait have no effect but on bindings, since systems wake several of them in different orders.
    fn coroutine(&mut self, x: &str, y: &str) -> String {
        match self.below(3) {
            0 => format!("freeze({x}, {y} = {})", self.term(0)),
            1 => format!("freeze({x}, {x} \\== {})", self.pick(&["a", "1", "0"])),
            _ => format!("when(( nonvar({x}) ; ground({y}) ), {y} \\== b)"),
        }
    }

    fn change_of_rules(&mut self) -> String {
        let (key, value) = (self.below(3), self.below(3));
        match self.below(6) {
            0 => format!("assertz((fact({key}, X) :- X = {value}, !))"),
            1 => format!("asserta((fact(Y, {value}) :- Y \\== {key}))"),
            2 => format!("once(retract((fact({key}, _) :- _)))"),
            3 => format!("retractall(fact({key}))"),
            _ => format!("limit(3, fact({}))", self.terms(2, 0)),
        }
    }

    fn assignment(&mut self, x: &str) -> String {
        match self.below(5) {
            0 => format!("b_setval(undone, {x})"),
            1 => format!("nb_setval(kept, k({}, [a, 1.5]))", self.below(3)),
            2 => format!("b_getval(undone, {x})"),
            3 => format!("nb_getval(kept, {x})"),
            _ => "set_arguments".into(),
        }
    }

    fn body(&mut self, depth: usize) -> String {
        (0..=self.below(3)).map(|_| self.goal(depth)).collect::<Vec<_>>().join(", ")
    }

    fn goal(&mut self, depth: usize) -> String {
        let inner = depth.saturating_sub(1);
        let (x, y) = (self.variable(), self.variable());
        match self.below(if depth == 0 { 22 } else { 36 }) {
            0..=3 => self.call(),
            4..=6 => format!("{x} = {}", self.term(2)),
            7 | 8 => "!".into(),
            9 => format!("{}({x})", self.pick(&["var", "nonvar", "atom", "integer", "compound", "atomic", "number"])),
            10 => format!("{x} {} {}", self.pick(&["==", "\\==", "\\="]), self.term(1)),
            11 => format!("{x} {} {}", self.pick(&["<", "=<", ">", "=:=", "=\\="]), self.pick(&[y, "1", "2"])),
            12 => format!("( integer({y}) -> {x} is {y} {} 2 ; {x} = 1 )", self.pick(&["+", "-", "*", "mod"])),
            13 => format!("note({})", self.term(1)),
            // SWI-Prolog 9.0.4 can let `dif(X, X)` succeed, if that is the first mention of `X`.
            14 if self.has_coroutines => format!("call(dif({x}), {})", self.term(1)),
            14 => format!("( compound({x}) -> functor({x}, _, {y}), arg(1, {x}, {}) ; true )", self.term(1)),
            15 => (*self.pick(&["assertz(fact(1))", "fact(A)", "retract(fact(B))", "asserta(fact(2))", "true"])).into(),
            16 => (*self.pick(&["fail", "true", "true", "throw(ball(1))"])).into(),
            17 => format!("( ground({x}-{y}) -> {} ; true )", self.order(x, y)),
            18 if self.has_coroutines => self.coroutine(x, y),
            18 => format!("( compound({x}), ground({y}) -> {x} \\= {y} ; {x} = {y} )"),
            19 => self.change_of_rules(),
            20 => self.assignment(x),
            21 if self.below(4) == 0 => "change_a_meaning".into(),
            21 => format!("call(=({x}), {})", self.term(1)),
            33 => format!("forall(({}), ({}))", self.body(inner), self.body(inner)),
            34 => format!("once(setup_call_cleanup(true, ({}), note(cleaned)))", self.body(inner)),
            35 => format!("catch(({}), error(_, _), note(caught))", self.body(inner)),
            22 => format!("( {} ; {} )", self.body(inner), self.body(inner)),
            23 => format!("( {x} = a, {} ; {x} = b, {} )", self.body(inner), self.body(inner)),
            24..=26 => format!("( {} -> {} ; {} )", self.body(inner), self.body(inner), self.body(inner)),
            27 => format!("( {}({x}) -> {} ; true )", self.pick(&["var", "nonvar"]), self.body(inner)),
            28 => format!("( {x} = {}, nonvar({y}) -> {} ; true )", self.term(0), self.body(inner)),
            29 => format!("{}(({}))", self.pick(&["\\+", "once", "call", "ignore"]), self.body(inner)),
            30 => format!("( {} *-> {} ; {} )", self.body(inner), self.body(inner), self.body(inner)),
            // SWI-Prolog matches the catcher before it undoes the goal's bindings, so the two share no variable.
            31 => format!("catch(({}), ball(_), ({x} = 1, {}))", self.body(inner), self.body(inner)),
            _ => format!("findall({x}, ({}), L), length(L, N), note(N)", self.body(inner)),
        }
    }
}
