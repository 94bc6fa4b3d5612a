//! The optimiser and the profiler: the promise, the gains and the commands.

mod commands;
mod generator;
mod promise;
mod traps;

use hindsight::engine::{Engine, Limits, Mode, Recording, Statement, Status};
use hindsight::optimize::{Model, Optimization, Order, optimize};
use hindsight::syntax::Syntax;
use hindsight::term::{Cell, Tag, Term, Terms};

/// The most answers that are compared, and the inferences after which a query counts as a loop.
const ANSWERS: usize = 300;
const INFERENCES: usize = 30_000;

fn engine(program: &str) -> Engine {
    let mut engine = crate::learn::engine("program.pl", program);
    engine.set_mode(Mode::Prolog);
    engine
}

fn read(engine: &mut Engine, text: &str) -> Vec<Statement> {
    engine.read("queries", text, Syntax::Prolog).into_iter().map(Result::unwrap).collect()
}

fn optimized(engine: &mut Engine, sample: &str, order: Order) -> Optimization {
    let queries = read(engine, sample);
    optimize(engine, &queries, order, Model::Steps, 300_000).unwrap()
}

/// What a query does on a copy of the program.
#[derive(Debug, PartialEq)]
struct Behaviour {
    /// Each answer, with the list that the program's effects have left in the global variable `log` by then.
    answers: Vec<String>,
    /// That list after the last answer or a `ball(_)`, if the query got there without an error or a loop.
    ending: Option<String>,
}

fn behaviour(engine: &Engine, query: &str, inferences: usize) -> Behaviour {
    let mut copy = engine.fork();
    let budget = inferences as u64;
    copy.set_limits(Limits { budget, steps: budget, depth: budget / 100 });
    // In `learn` mode, a wrapper with effects would pin every call.
    let text = match copy.mode() {
        Mode::Learn => format!("({query}), Result = true ; Result = done."),
        Mode::Prolog => format!(
            "nb_setval(log, []),
            catch((call_with_inference_limit(({query}), {inferences}, Result) ; Result = done), ball(Ball), Result = done),
            nb_getval(log, Log)."
        ),
    };
    let statement = read(&mut copy, &text).remove(0);
    let (mut status, mut answers) = (copy.prove(&statement, Recording::Off).0, Vec::new());
    while matches!(status, Status::Proved) && answers.len() < ANSWERS {
        let open = copy.answers().unwrap();
        let (results, others): (Vec<_>, Vec<_>) =
            open.bindings().into_iter().partition(|it| copy.name(it.1) == "Result");
        // One copy of them all keeps what they share, and numbers their variables alike on any engine.
        let mut heap = open.cells().to_vec();
        let list = others.iter().rev().fold(Cell::NIL, |rest, &(value, _)| {
            heap.extend([value, rest]);
            Cell::new(Tag::List, heap.len() - 2)
        });
        let values = Term::new(&heap, list);
        let shown = copy.show(values.cells(), values.root(), Syntax::Prolog, &[]);
        let result = copy.show(open.cells(), results[0].0, Syntax::Prolog, &[]);
        match result.as_str() {
            "done" => return Behaviour { answers, ending: Some(shown) },
            "inference_limit_exceeded" => break,
            _ => answers.push(shown),
        }
        status = copy.next_answer();
    }
    Behaviour { answers, ending: None }
}

/// Checks the promise for one query, as far as the source gets.
fn assert_promise(source: &Engine, changed: &Engine, query: &str, order: Order, context: &str) {
    let (mut before, mut after) = (behaviour(source, query, INFERENCES), behaviour(changed, query, 20 * INFERENCES));
    if order == Order::Any && before.ending.is_some() {
        for behaviour in [&mut before, &mut after] {
            behaviour.answers.sort();
            behaviour.answers.dedup();
        }
    } else if order == Order::Any {
        assert!(before.answers.is_empty() || !after.answers.is_empty(), "{query} lost its first answer\n{context}");
        return;
    } else if before.ending.is_none() {
        after.answers.truncate(before.answers.len());
        after.ending = None;
    }
    assert!(before == after, "{query}\nbefore: {before:?}\nafter: {after:?}\n{context}");
}
