//! A built-in that could run for hours stops when it is interrupted.

use std::time::Duration;

use hindsight::{Error, Limit, Prolog};

#[test]
fn lengthy_arithmetic_can_be_stopped() {
    let goals = [
        "_ is 7 ** (7 * 10**8)",
        "_ is powm(3, 1 << 1000000, 7 ** 100000)",
        "X is random(1 << 100000000), _ is gcd(X, X >> 1 xor X)",
        "numlist(1, 80, Ns), foldl([_, X, X + X]>>true, Ns, 1, Sum), _ is Sum",
    ];
    let mut prolog = Prolog::builder().time_limit(Duration::from_millis(100)).build();
    for goal in goals {
        let outcome = prolog.query(goal).holds();
        assert!(matches!(outcome, Err(Error::Limit(Limit::Time))), "{goal}: {outcome:?}");
    }
}
