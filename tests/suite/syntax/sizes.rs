//! Terms far deeper and longer than the Rust stack could follow.

use hindsight::syntax::{Syntax, WriteOptions, write_clause, write_sexp};
use hindsight::term::{Cell, is_acyclic};

use super::Desk;

const SIZE: usize = 200_000;

#[test]
fn deep_and_long_prolog_terms_are_read_and_written() {
    for (before, after) in [("f(", ")"), ("[", "]"), ("a^", ""), ("", "-a"), ("a,", ""), ("(", ";a),a")] {
        let (mut desk, text) = (Desk::new(false), format!("p:-{}a{}", before.repeat(SIZE), after.repeat(SIZE)));
        let term = desk.read(&format!("/*{text}*/ %{text}\n{text}."), Syntax::Prolog).unwrap().term;
        assert!(desk.write(term, &WriteOptions::quoted()) == text, "{before}a{after}");
        let mut out = String::new();
        write_clause(&mut out, &desk.heap, term, &desk.atoms, &desk.dialect, &[]);
        assert!(out.len() < 4 * text.len(), "{before}a{after}");
    }
}

#[test]
fn deep_and_long_s_expressions_are_read_and_written() {
    for (before, after) in [("(f ", ")"), ("[", "]"), ("a ", "")] {
        let (mut desk, text) = (Desk::new(false), format!("(p [{}a{}])", before.repeat(SIZE), after.repeat(SIZE)));
        let (term, mut out) = (desk.read(&text, Syntax::Sexp).unwrap().term, String::new());
        write_sexp(&mut out, &desk.heap, term, &desk.atoms, &[]);
        assert!(out == text, "{before}a{after}");
    }
}

#[test]
fn every_one_of_many_unclosed_clauses_is_reported() {
    let outcomes = Desk::new(false).read_all(&"(p a\n".repeat(SIZE / 10), Syntax::Sexp);
    assert_eq!(outcomes.iter().filter(|outcome| outcome.is_err()).count(), SIZE / 10);
}

#[test]
fn a_cycle_is_found_however_far_in_and_however_long_it_is() {
    for (before, around) in [(0, 1), (1, 1), (3, 5), (64, 64), (1000, 7), (7, SIZE)] {
        let mut desk = Desk::new(false);
        let (end, item) = (desk.heap.variable(), desk.heap.list([Cell::NIL]));
        let cycle = desk.heap.partial_list(vec![item; around], end);
        let list = desk.heap.partial_list(vec![item; before], cycle);
        assert!(is_acyclic(&desk.heap, list));
        desk.heap[end.index()] = cycle;
        assert!(!is_acyclic(&desk.heap, list), "{before} {around}");
    }
}
