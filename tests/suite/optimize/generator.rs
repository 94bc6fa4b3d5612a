//! Random programs: mostly joins that invite reordering, salted with everything that can forbid it.
//!
//! Goals are made from patterns. In those, `#x`, `#y` and `#z` stand for variables, `#n` for a number, `#t` for any term,
//! `#b` for a body, `#p` for an earlier predicate and `#s` for the one that is being defined.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const PREDICATES: usize = 5;

const VARIABLES: &[&str] = &["X", "Y", "Z", "W"];
const ODD_TERMS: &[&str] = &[
    "a",
    "0",
    "2.0",
    "f(1)",
    "f(_)",
    "[1, 2]",
    "[]",
    "[3|_]",
    "1 + 1",
    "1 / 0",
    "\"s\"",
    "-1",
    "18446744073709551616",
];

const LIBRARY: &str = "
:- dynamic(fickle/2).
:- table(reach/2).
:- nb_setval(log, []).
fickle(1, 2). fickle(2, 2). fickle(3, _).
note(Term) :- nb_getval(log, Log), length(Log, Length), ( Length < 40 -> nb_setval(log, [Term|Log]) ; true ).
vet(X) :- X == 3 -> throw(ball(vet)) ; true.
above(X, Y) :- tree(X, Y).
above(X, Y) :- tree(X, Z), above(Z, Y).
around(X, Y) :- ring(X, Y).
around(X, Y) :- ring(X, Z), around(Z, Y).
reach(X, Y) :- ring(X, Y).
reach(X, Y) :- ring(X, Z), reach(Z, Y).
down(N, N).
down(N, M) :- N > 0, K is N - 1, down(K, M).
within(X, [X|_]).
within(X, [_|Rest]) :- within(X, Rest).
larger(X, Y, X) :- X >= Y, !.
larger(_, Y, Y).
path(X, X) --> [].
path(X, Y) --> [Z], { wide(X, Z) }, path(Z, Y).
tree(1, 2). tree(1, 3). tree(2, 4). tree(3, 4). tree(4, 5).
ring(1, 2). ring(2, 1). ring(3, 4).
mixed(1, a). mixed(2, 0). mixed(3, 2.0). mixed(4, f(_)). mixed(X, X).
odd(1, a). odd(2, 0). odd(3, 2.0). odd(4, [1, 2]). odd(5, f(1)). odd(0, 1 + 1).
";

/// Each family of patterns is the main salt of some programs.
const FAMILIES: &[&[&str]] = &[
    &[
        "!",
        "!",
        "(#b, ! ; #b)",
        "(#b -> #b, ! ; #b)",
        "call((#b, !))",
        "once((#b))",
        "ignore((#b))",
        "(#b -> #b)",
        "(#b -> #b ; #b)",
        "(#b *-> #b ; #b)",
        "(#b ; #b)",
        "(#b ; #b)",
        "larger(#x, #y, #z)",
        "(fail ; true)",
    ],
    &[
        "\\+ (#b)",
        "\\+ (#b)",
        "\\+ \\+ (#b)",
        "\\+ wide(#x, _)",
        "forall((#b), (#b))",
        "#x \\= #y",
        "#x == #y",
        "#x \\== #y",
        "#x @< #n",
        "var(#x)",
        "nonvar(#x)",
        "integer(#x)",
        "atom(#x)",
        "number(#x)",
        "ground(#x)",
        "dif(#x, #y)",
    ],
    &[
        "#x < #y",
        "#x >= #y",
        "#x =\\= #y",
        "#x =:= #y",
        "#x > #n",
        "#x is #y + 1",
        "#x is #y - #z",
        "#x is #y * #z mod 5",
        "#y =\\= 0, #x is #z // #y",
        "#x is #y mod #z",
        "#x is #y / #n",
        "#x is max(#y, 2.0)",
        "6 // (#x - #n) > 1",
        "integer(#x), #x > #n",
        "odd(#x, #y)",
        "between(1, 4, #x)",
        "between(#x, 4, #y)",
        "succ(#x, #y)",
        "atom_length(#x, #y)",
    ],
    &[
        "note(#x)",
        "note(#n)",
        "fickle(#x, #y)",
        "(fickle(#x, #y) -> true ; assertz(fickle(#x, #y)))",
        "retract(fickle(#x, #y))",
        "nb_getval(log, Seen), length(Seen, #x)",
        "findall(#x, (#b), List), note(List)",
        "findall(#x, (#b), List), length(List, #y)",
        "findall(#x, (#b), [#y|_])",
        "aggregate_all(count, (#b), #x)",
        "bagof(#x, #p(#x, #y), [#z|_])",
        "reach(#x, #y)",
        "freeze(#x, note(#x))",
    ],
    &[
        "(#x == #n -> throw(ball(#y)) ; true)",
        "vet(#x)",
        "maplist(vet, [#x])",
        "ignore((#x == #n, throw(ball(#x))))",
        "catch((#b), error(Error, _), (functor(Error, Name, _), note(Name)))",
        "catch((#b), error(_, _), fail)",
        "catch((#b), ball(#x), true)",
        "catch(#p(#x, #y), error(_, _), #z = 0)",
        "#x > #n",
        "#x is 6 // #y",
    ],
    &[
        "#x = #y",
        "#x = #t",
        "#x = f(#y)",
        "#x = [#y, #z]",
        "mixed(#x, #y)",
        "wide(#x, #x)",
        "member(#x, [1, #y, 3])",
        "member(#x, #y)",
        "select(#x, [1, 2, 3], #y)",
        "within(#x, [2, #y, 4])",
        "within(#x, #y)",
        "append([#x], [#y], #z)",
        "copy_term(#x, #y)",
        "call(#p, #x, #y)",
        "phrase(path(#x, #y), [#z, _])",
        "maplist(wide(#x), [#y, #z])",
    ],
    &[
        "down(#x, #y)",
        "around(#x, #y)",
        "tree(#x, #y), #s(#y, #z)",
        "tree(X, #y), #s(#y, Y)",
        "X > 0, #y is X - 1, #s(#y, #z)",
        "ring(#x, #y), #s(#y, #z)",
        "tree(X, #y), \\+ #s(#y, #z)",
        "#s(Y, X)",
    ],
];

const HEADS: &[&str] = &["#x, #y", "#n, Y", "X, #n", "#t, Y", "X, f(Y)", "[X|_], Y", "X, X"];
const CHANGES: &[&str] = &["", "", "", "assertz(fickle(_, a)), ", "asserta((fickle(4, 1) :- note(fickle))), "];

pub struct Generator {
    random: ChaCha8Rng,
    /// The chance that a goal is not a plain lookup.
    salt: f64,
    favourite: &'static [&'static str],
}

impl Generator {
    pub fn new(seed: u64) -> Generator {
        let (salt, favourite) = ([0.1, 0.25, 0.45][seed as usize % 3], FAMILIES[seed as usize % FAMILIES.len()]);
        Generator { random: ChaCha8Rng::seed_from_u64(seed), salt, favourite }
    }

    pub fn program(&mut self) -> String {
        let mut text = format!(":- style_check(-singleton).{LIBRARY}");
        for (name, rows) in [("wide", 14), ("narrow", 3)] {
            (0..rows).for_each(|_| text += &format!("{name}({}, {}).\n", self.number(), self.number()));
        }
        (0..6).for_each(|key| text += &format!("keyed({key}, {}).\n", self.number()));
        for predicate in 0..PREDICATES {
            for _ in 0..self.random.random_range(1..=3) {
                let head = if self.random.random_bool(0.8) { "X, Y" } else { self.pick(HEADS) };
                let body = if self.random.random_bool(0.06) {
                    String::new()
                } else {
                    format!(" :- {}", self.body(predicate, 0))
                };
                text += &format!("p{predicate}({}){body}.\n", self.fill(head, predicate, 0));
            }
        }
        text
    }

    /// Calls with some arguments bound to integers, the same ones for each predicate.
    pub fn sample(&mut self) -> String {
        let is_bound: Vec<[bool; 2]> =
            (0..PREDICATES).map(|_| [0.8, 0.6].map(|it| self.random.random_bool(it))).collect();
        let query = |predicate: usize| {
            let [first, second] = is_bound[predicate].map(|it| if it { self.number().to_string() } else { "_".into() });
            format!("p{predicate}({first}, {second}).\n")
        };
        (0..7 * PREDICATES).map(|number| number % PREDICATES).map(query).collect()
    }

    /// A call of any shape, which may come after a change to the dynamic predicate, or have its answers observed.
    pub fn query(&mut self, may_observe: bool) -> String {
        let [first, second] = [(); 2].map(|()| match self.random.random_range(0..10) {
            0..6 => self.number().to_string(),
            6..9 => self.pick(&["A", "B"]).to_owned(),
            _ => self.pick(ODD_TERMS).to_owned(),
        });
        let call = format!("{}p{}({first}, {second})", self.pick(CHANGES), self.random.random_range(0..PREDICATES));
        match self.random.random_range(0..10) {
            0 if may_observe => format!("{call}, !"),
            1 if may_observe => format!("{call}, note(A-B), fail"),
            2 => format!("dif(A, 2), {call}"),
            _ => call,
        }
    }

    fn body(&mut self, owner: usize, depth: usize) -> String {
        let length = if depth == 0 { self.random.random_range(1..=5) } else { self.random.random_range(1..=3) };
        (0..length).map(|_| self.goal(owner, depth)).collect::<Vec<_>>().join(", ")
    }

    fn goal(&mut self, owner: usize, depth: usize) -> String {
        let pattern = if self.random.random_bool(self.salt) {
            let family =
                if self.random.random_bool(0.6) { self.favourite } else { FAMILIES.choose(&mut self.random).unwrap() };
            self.pick(family).replace("#b", if depth < 2 { "#b" } else { "wide(#x, #y)" })
        } else {
            let name = self.pick(&["#p", "#p", "#p", "wide", "wide", "wide", "narrow", "narrow", "keyed", "above"]);
            format!("{name}({})", self.pick(&["#x, #y", "#x, #y", "#x, #y", "#x, #y", "#x, #y", "#n, #y", "#x, #n"]))
        };
        self.fill(&pattern, owner, depth)
    }

    fn fill(&mut self, pattern: &str, owner: usize, depth: usize) -> String {
        let (variables, mut pieces) = ([(); 3].map(|()| self.pick(VARIABLES)), pattern.split('#'));
        let mut text = pieces.next().unwrap().to_owned();
        for piece in pieces {
            text += &match piece.as_bytes()[0] {
                b'n' => self.number().to_string(),
                b't' => self.pick(ODD_TERMS).to_owned(),
                b'b' => self.body(owner, depth + 1),
                b'p' if owner == 0 => "wide".to_owned(),
                b'p' => format!("p{}", self.random.random_range(0..owner)),
                b's' => format!("p{owner}"),
                letter => variables[usize::from(letter - b'x')].to_owned(),
            };
            text += &piece[1..];
        }
        text
    }

    fn number(&mut self) -> u32 {
        self.random.random_range(0..6)
    }

    fn pick(&mut self, options: &[&'static str]) -> &'static str {
        options.choose(&mut self.random).unwrap()
    }
}
