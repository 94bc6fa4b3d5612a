//! Every built-in is called with arguments that it cannot expect. None may panic, hang or harm the engine.
//!
//! `CALLS=2000 cargo test --release awkward -- --include-ignored --nocapture` goes on for longer, and names each call.

use std::time::Duration;

use hindsight::load::LIBRARIES;
use hindsight::{Error, Limit, Prolog};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// The engine has no access to files. A goal that loops in Prolog runs out of inferences.
fn engine() -> (Prolog, usize) {
    let limited = Prolog::builder().memory_limit(32 << 20).inference_limit(500_000).time_limit(Duration::from_secs(60));
    let mut prolog = limited.interpret_only().build();
    prolog.load(include_str!("awkward.pl")).unwrap();
    let kinds = prolog.query("flag(kinds, N, N)").first().unwrap().unwrap().get("N").unwrap();
    (prolog, kinds)
}

fn call_each(predicates: impl Iterator<Item = (&'static str, usize)>) {
    let calls: usize = std::env::var("CALLS").map_or(12, |calls| calls.parse().unwrap());
    // These do as they are asked, which may be to wait for ever, to end, or to throw into a later query.
    for (name, arity) in predicates.filter(|(name, _)| !["sleep", "halt", "$push_deadline"].contains(name)) {
        let ((mut prolog, kinds), mut random) = (engine(), ChaCha8Rng::seed_from_u64((calls + name.len()) as u64));
        for _ in 0..calls.min(kinds.saturating_pow(arity as u32).saturating_mul(4)) {
            // An unbound argument is the one that lets most calls get far.
            let choose = |_| if random.random_ratio(1, 4) { 0 } else { random.random_range(0..kinds) };
            let query = format!("atom_string(Name, {name:?}), try(Name, {:?})", Vec::from_iter((0..arity).map(choose)));
            println!("{query}");
            let outcome = prolog.query(&query).holds();
            assert!(matches!(outcome, Ok(_) | Err(Error::Limit(Limit::Inferences))), "{query}: {outcome:?}");
        }
        assert!(prolog.query("atom_length(abc, 3)").holds().unwrap(), "{name}/{arity}");
    }
}

#[test]
fn no_built_in_is_upset_by_awkward_arguments() {
    call_each(hindsight::builtins::all(false).map(|builtin| (builtin.name(), builtin.modes().count())));
}

#[test]
#[ignore = "slow: many of these loop on a cyclic list until they are stopped"]
fn no_library_predicate_is_upset_by_awkward_arguments() {
    call_each(LIBRARIES.iter().flat_map(|library| library.exports).copied());
}
