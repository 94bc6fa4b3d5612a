//! Seeded properties: what is written reads back as the same term, and no text upsets a reader.

use dashu_int::IBig;
use hindsight::syntax::Specifier::*;
use hindsight::syntax::{Syntax, WriteOptions, term_end, write_clause, write_sexp_clause};
use hindsight::term::{Cell, Term};
use rand::prelude::*;
use rand_chacha::ChaCha8Rng;

use super::Desk;
use crate::fuzz::{random_character, seeds};

#[rustfmt::skip]
const NAMES: &[&str] = &[
    "a", "f", "-", "-", "+", "*", "^", "=", ",", ",", ";", "->", ":-", ":-", "\\+", "\\", "|", ".", "[]", "{}", "!",
    "mod", "is", "dynamic", "$", "pre", "post", "in", "both", "e", "", "of the", "A", "_", "1", "-1", "/*", "%", "<-",
    "?x", "é", "É", "→", "\n", "\0", "'", "\"", "“", "\u{a0}", "\u{fffd}", "$VAR", "(", "#!",
];

const FLOATS: &[f64] = &[f64::INFINITY, f64::NEG_INFINITY, f64::NAN, f64::MAX, 5e-324, 1e15, 1e-4, -0.0, 1.0, -1.5];

fn random_term(desk: &mut Desk, random: &mut ChaCha8Rng, variables: &[Cell], depth: usize) -> Cell {
    let length = random.random_range(1..4);
    let odd: String = (0..length).map(|_| random_character(random)).collect();
    let name = if random.random_ratio(1, 8) { &odd } else { *NAMES.choose(random).unwrap() };
    match random.random_range(0..if depth == 0 { 8 } else { 24 }) {
        0 => *variables.choose(random).unwrap(),
        1 | 2 => Cell::small(random.random_range(-2..3)),
        3 => desk
            .heap
            .big(&(IBig::from(random.next_u64() as i64) << random.random_range(0..80) >> random.random_range(0..64))),
        4 if !desk.dialect.iso && random.random() => desk.heap.float(*FLOATS.choose(random).unwrap()),
        4 => desk.heap.float(Some(f64::from_bits(random.next_u64())).filter(|value| value.is_finite()).unwrap_or(-0.0)),
        5 if !desk.dialect.iso => desk.heap.string(name),
        5..8 => desk.atoms.intern(name).into(),
        _ => {
            let arity = *[1, 1, 2, 2, 2, 3].choose(random).unwrap();
            let arguments: Vec<_> = (0..arity).map(|_| random_term(desk, random, variables, depth - 1)).collect();
            desk.heap.compound(desk.atoms.intern(name), &arguments)
        }
    }
}

fn check(iso: bool, syntax: Syntax, write: impl Fn(&Desk, Cell) -> String) {
    for seed in seeds(20) {
        let (mut desk, mut random) = (Desk::new(iso), ChaCha8Rng::seed_from_u64(seed));
        let operators = [(200, Fy, "pre"), (200, Yf, "post"), (200, Yfx, "in"), (9, Fy, "both"), (9, Yf, "both")];
        for (priority, specifier, name) in
            operators.into_iter().chain([(700, Xf, "e"), (500, Xfy, "of the"), (90, Xfx, "")])
        {
            desk.define(priority, specifier, name);
        }
        for _ in 0..seed % 8 {
            let (name, specifier) =
                (NAMES.choose(&mut random).unwrap(), [Xfx, Xfy, Yfx, Fy, Fx, Xf, Yf].choose(&mut random).unwrap());
            let priority = *[0, 1, 200, 700, 999, 1000, 1100, 1200].choose(&mut random).unwrap();
            let _ = desk.dialect.operators.define(desk.atoms.intern(name), priority, *specifier);
        }
        for round in 0..1000 {
            desk.heap.truncate(0);
            let variables = [desk.heap.variable(), desk.heap.variable()];
            let term = random_term(&mut desk, &mut random, &variables, 1 + round % 4);
            let text = write(&desk, term);
            let copy = desk.read(&text, syntax).map(|parsed| Term::new(&desk.heap, parsed.term));
            let canonical = || desk.write(term, &WriteOptions::canonical());
            assert!(
                copy == Ok(Term::new(&desk.heap, term)),
                "seed {seed}, iso {iso}: {} is written {text}: {:?}",
                canonical(),
                copy.err()
            );
        }
    }
}

#[test]
fn quoted_terms_read_back() {
    for iso in [false, true] {
        for options in [WriteOptions::quoted(), WriteOptions::canonical()] {
            let options = WriteOptions { number_vars: false, full_stop: true, ..options };
            check(iso, Syntax::Prolog, |desk, term| desk.write(term, &options));
        }
    }
}

#[test]
fn laid_out_clauses_read_back() {
    for iso in [false, true] {
        check(iso, Syntax::Prolog, |desk, term| {
            let mut out = String::new();
            write_clause(&mut out, &desk.heap, term, &desk.atoms, &desk.dialect, &[]);
            out
        });
    }
}

#[test]
fn s_expressions_read_back() {
    check(false, Syntax::Sexp, |desk, term| {
        let mut out = String::new();
        write_sexp_clause(&mut out, &desk.heap, term, &desk.atoms, &[]);
        out
    });
}

#[test]
fn any_text_is_read_to_its_end_with_spans_inside_it() {
    let extras = [
        "(", "(", ")", ")", "[", "]", "{", "}", " ", " ", ". ", ".\n", "0'", "0x", "1.", "\\x", "\\u", "`", "*/", "\r",
    ];
    let (pieces, mut random) = ([NAMES, &extras, &extras].concat(), ChaCha8Rng::seed_from_u64(11));
    for (iso, syntax) in [(false, Syntax::Prolog), (true, Syntax::Prolog), (false, Syntax::Sexp)] {
        let mut desk = Desk::new(iso);
        for round in 0..50_000 {
            let text: String = (0..round % 16).map(|_| *pieces.choose(&mut random).unwrap()).collect();
            for outcome in desk.read_all(&text, syntax) {
                assert!(text.get(outcome.map_or_else(|error| error.span, |parsed| parsed.span)).is_some(), "{text:?}");
            }
            assert!(term_end(&text, syntax).is_none_or(|end| text.is_char_boundary(end)), "{text:?}");
        }
    }
}
