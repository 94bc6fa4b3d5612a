//! The facade for Rust programs.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};
use std::time::Duration;

use hindsight::{ConversionError, Error, Limit, Prolog, Value};
use serde::Deserialize;

fn value_of(text: &str) -> Result<Value, Error> {
    Ok(Prolog::new().query(text).first()?.unwrap().value("X")?.clone())
}

#[test]
fn answers_are_found_only_as_they_are_asked_for() {
    let mut prolog = Prolog::new();
    let numbers = prolog.query("between(1, inf, N)").take(3).map(|answer| answer.unwrap().get("N").unwrap());
    assert_eq!(numbers.collect::<Vec<u8>>(), [1, 2, 3]);
    assert!(prolog.query("true.").holds().unwrap());
}

#[test]
fn a_value_comes_back_as_it_went_in() {
    let parts = [
        "'), halt, ('".into(),
        Value::String("\"\\\n\0é".to_owned()),
        u64::MAX.into(),
        i64::MIN.into(),
        0.5.into(),
        vec![("key", vec![1, 2]), ("other", vec![])].into(),
        Value::compound(".", [1, 2]),
    ];
    let (mut prolog, value) = (Prolog::new(), Value::compound("all", parts));
    let answer = prolog.query("Out = In").with("In", value.clone()).first().unwrap().unwrap();
    assert_eq!(answer.value("Out").unwrap(), &value);
}

#[test]
fn variables_in_data_are_shared_by_number() {
    let mut prolog = Prolog::new();
    let query = prolog.query("A = 1").with("A", Value::Variable(7));
    assert!(query.holds().unwrap());
    assert!(!prolog.query("A = 1, B = 2").with("A", Value::Variable(7)).with("B", Value::Variable(7)).holds().unwrap());
}

#[test]
fn a_misnamed_variable_is_an_error() {
    let outcome = Prolog::new().query("X = 1").with("Y", 1).holds();
    assert!(matches!(outcome, Err(Error::Conversion(ConversionError::NoSuchVariable(name))) if name == "Y"));
}

#[test]
fn terms_become_rust_types_through_serde() {
    #[derive(Debug, Deserialize, PartialEq)]
    #[serde(rename_all = "snake_case")]
    enum Shape {
        Dot,
        Circle(f64),
        Box { width: u8, height: u8 },
    }
    type All = (Vec<Shape>, BTreeMap<String, bool>, Option<u8>);
    let mut prolog = Prolog::new();
    let answer =
        prolog.query("X = all([dot, circle(1.5), box(2, 3)], [a-true, \"b\"=false], _)").first().unwrap().unwrap();
    let shapes = vec![Shape::Dot, Shape::Circle(1.5), Shape::Box { width: 2, height: 3 }];
    assert_eq!(answer.get::<All>("X").unwrap(), (shapes, [("a".into(), true), ("b".into(), false)].into(), None));
    assert!(matches!(answer.get::<u8>("X"), Err(Error::Conversion(ConversionError::Mismatch(_)))));
}

#[test]
fn a_long_list_converts_and_a_deep_cyclic_or_vast_term_is_refused() {
    assert!(matches!(value_of("numlist(1, 100000, X)"), Ok(Value::List(items)) if items.len() == 100_000));
    for text in ["X = f(X)", "X = [1|X]"] {
        assert!(matches!(value_of(text), Err(Error::Conversion(ConversionError::TooDeep))));
    }
    let mut prolog = Prolog::builder().memory_limit(8 << 20).build();
    prolog.load("double(0, x) :- !.\ndouble(N, f(T, T)) :- M is N - 1, double(M, T).").unwrap();
    assert!(matches!(prolog.query("double(60, X)").first(), Err(Error::Conversion(ConversionError::TooLarge))));
}

#[test]
fn an_uncaught_ball_has_its_term_and_its_place() {
    let mut prolog = Prolog::new();
    prolog.load_named("sums.pl", "half(N, H) :-\n    H is N // 0.\n").unwrap();
    let Err(Error::Exception { ball: Some(Value::Compound(_, parts)), diagnostic }) =
        prolog.query("half(1, _)").holds()
    else {
        panic!("no exception")
    };
    assert_eq!(
        (&parts[0], diagnostic.location.unwrap().line),
        (&Value::compound("evaluation_error", ["zero_divisor"]), 2)
    );
}

#[test]
fn a_rust_predicate_can_answer_fail_throw_and_panic() {
    let mut prolog = Prolog::new();
    let divisors = |arguments: &[Value]| {
        let number = arguments[0].as_integer().ok_or("not_a_number")?;
        assert!(number != 13);
        Ok((2..number)
            .filter(|divisor| number % divisor == 0)
            .map(|divisor| vec![number.into(), divisor.into()])
            .collect())
    };
    prolog.define("divisor", 2, divisors).unwrap();
    let query = "findall(D, divisor(12, D), [2, 3, 4, 6]), \\+ divisor(7, _), catch(divisor(x, _), not_a_number, true), \
                 catch(divisor(13, _), error(system_error, _), true)";
    assert!(prolog.query(query).holds().unwrap());
    assert!(prolog.define("atom_length", 2, divisors).is_err());
}

#[test]
fn the_host_supplies_the_streams() {
    let (mut reader, writer) = std::io::pipe().unwrap();
    let mut prolog = Prolog::builder().input(Cursor::new("hello.")).output(writer).build();
    assert!(prolog.query("read(X), write(X-X)").holds().unwrap());
    drop(prolog);
    let mut text = String::new();
    reader.read_to_string(&mut text).unwrap();
    assert_eq!(text, "hello-hello");
}

#[test]
fn by_default_a_program_reaches_no_file_and_cannot_end_the_process() {
    let folder = tempfile::tempdir().unwrap();
    let (old, new) = (folder.path().join("old.pl"), folder.path().join("new.pl"));
    std::fs::write(&old, "secret.").unwrap();
    let (mut prolog, name) = (Prolog::new(), |path: &std::path::Path| path.to_str().unwrap().to_owned());
    let goals = [
        "open(Old, read, _)",
        "open(New, write, _)",
        "consult(Old)",
        "use_module(Old)",
        "delete_file(Old)",
        "getenv('PATH', _)",
    ];
    for goal in goals {
        let outcome =
            prolog.query(&format!("_ = Old-New, {goal}")).with("Old", name(&old)).with("New", name(&new)).holds();
        assert!(matches!(outcome, Err(Error::Exception { .. })), "{goal}: {outcome:?}");
    }
    assert!(prolog.load(&format!(":- include({:?}).", name(&old))).is_err());
    assert!(old.exists() && !new.exists() && prolog.query("secret").holds().is_err());
    assert!(matches!(prolog.query("halt(3)").holds(), Err(Error::Halted(3))));
    assert!(
        Prolog::builder().allow_system().build().query("open(Old, read, _)").with("Old", name(&old)).holds().unwrap()
    );
}

#[test]
fn no_program_can_catch_a_limit_and_the_engine_outlives_it() {
    let limited = [
        (Prolog::builder().time_limit(Duration::from_millis(300)), Limit::Time),
        (Prolog::builder().inference_limit(10_000), Limit::Inferences),
    ];
    for (builder, limit) in limited {
        let mut prolog = builder.build();
        prolog.load("spin :- spin.\n:- dynamic(n/1).\nn(1). n(2).").unwrap();
        for goal in ["catch(spin, _, true)", "length(Long, 60), maplist(n, Long), fail"] {
            assert!(matches!(prolog.query(goal).holds(), Err(Error::Limit(found)) if found == limit), "{goal}");
        }
        assert!(matches!(prolog.load(":- spin."), Err(Error::Limit(found)) if found == limit));
        assert!(prolog.query("n(2)").holds().unwrap());
    }
}

#[test]
fn an_engine_can_move_to_another_thread() {
    let mut prolog = Prolog::new();
    prolog.load("here.").unwrap();
    assert!(std::thread::spawn(move || prolog.query("here").holds().unwrap()).join().unwrap());
}

#[cfg(target_os = "linux")]
#[test]
fn closing_runs_the_last_goals_and_reports_what_cannot_be_written() {
    let mut prolog = Prolog::builder().allow_system().build();
    assert!(prolog.query("open('/dev/full', write, S), at_halt(write(S, late))").holds().unwrap());
    assert!(prolog.close().unwrap_err().to_string().starts_with("cannot write /dev/full"));
    assert!(Prolog::new().close().is_ok());
}

#[test]
fn a_query_that_is_asked_again_is_read_with_the_present_operators() {
    let (mut prolog, query) = (Prolog::new(), "1 - 2 - 3 = (_ - _) - _");
    assert!(prolog.query(query).holds().unwrap() && prolog.query("op(500, xfy, -)").holds().unwrap());
    assert!(!prolog.query(query).holds().unwrap());
}

#[test]
fn the_atoms_of_earlier_queries_are_freed_unless_they_are_in_use() {
    let mut prolog = Prolog::builder().memory_limit(8 << 20).build();
    assert!(prolog.query("atom_concat(ke, pt, Atom), assertz(stored(Atom))").holds().unwrap());
    for number in 0..40_000 {
        let given = format!("{number:0400}");
        let answer = prolog.query("atom_concat(Given, suffix, Made)").with("Given", &*given).first().unwrap().unwrap();
        assert_eq!(answer.get::<&str>("Made").unwrap(), given + "suffix");
    }
    assert_eq!(prolog.query("stored(Atom)").first().unwrap().unwrap().get::<&str>("Atom").unwrap(), "kept");
}
