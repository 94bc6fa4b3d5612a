//! Programs in both syntaxes, through the loader.

use std::time::Duration;

use hindsight::examples::EXAMPLES;
use hindsight::{Error, Prolog};
use rand::prelude::*;
use rand_chacha::ChaCha8Rng;

use super::{mutated, seeds};

const DIRECTIVES: &str = "\
:- module(m, [p/1, g//0, op(200, xfy, [<>, user:of])]).
:- use_module(library(lists), [append/3 as join]).
:- dynamic p/1, q/2. :- discontiguous([p/1]). :- table t/2. :- meta_predicate r(0, :).
:- op(700, xfx, user:likes). :- set_prolog_flag(double_quotes, codes).
:- if(fail). p(0). :- elif(true). p(0'a <> \"b\"). :- else. p(`c`). :- endif.
term_expansion(old(X), [p(X), q(X, X)]). old(1.5e3).
g, [a] --> \"b\", \\+ g, ( { true }, ! | call(g) ).
s(X), X > 0 => true.
:- initialization(p(_)). :- at_halt(true). :- include('example:chessboard').
";

#[test]
fn any_text_is_loaded_or_gets_errors_that_lie_within_it() {
    let all: Vec<&str> = EXAMPLES.iter().map(|example| example.text).chain([DIRECTIVES]).collect();
    for seed in seeds(10) {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let builder = Prolog::builder().time_limit(Duration::from_secs(2)).memory_limit(64 << 20);
        let mut prolog = if seed % 5 == 4 { builder.iso() } else { builder }.build();
        for _ in 0..100 {
            let example = EXAMPLES.choose(&mut random).unwrap();
            let (name, whole) = if random.random() { (example.name, example.text) } else { ("a.pl", DIRECTIVES) };
            let name = if whole.starts_with('(') { "a.sexp" } else { name };
            let text = mutated(&whole[..whole.floor_char_boundary(1500)], &all, &mut random);
            let (Ok(told) | Err(Error::Text(told))) = prolog.load_named(name, &text) else { continue };
            for place in told.iter().filter_map(|it| it.location.as_ref()).filter(|place| place.file == name) {
                let line = text.split('\n').nth(place.line - 1).unwrap_or_default();
                assert!(
                    line.starts_with(&place.line_text) && place.line_text.get(place.span.clone()).is_some(),
                    "seed {seed}: {place:?} in {text}"
                );
            }
        }
        assert!(prolog.query("atom_length(abc, 3)").holds().unwrap(), "seed {seed}");
    }
}
