//! An uncaught ball as a sentence, with the place that it came from and the calls that led there.

use super::places::{Place, indicator, program_predicates, rules_of};
use super::undefined::{MOST_ADDED, suggestion};
use crate::compile::Orderings;
use crate::diagnostic::Diagnostic;
use crate::error::{Error, Exception};
use crate::machine::{Caller, Machine};
use crate::syntax::{WriteOptions, write_term};
use crate::term::{Atom, Cell, Functor, Term, Terms, View};

/// A culprit is cut off at this depth, so that a message stays short whatever the term.
const SHOWN_DEPTH: usize = 10;
const SHOWN_CALLERS: usize = 8;

pub fn explain(machine: &Machine, ball: &Term) -> Diagnostic {
    explain_within(machine, ball, |_| false)
}

/// `is_in_query` says which predicates the query calls itself, so that no clause is blamed for those.
pub fn explain_within(machine: &Machine, ball: &Term, is_in_query: impl Fn(Functor) -> bool) -> Diagnostic {
    let Culprit { mut diagnostic, called, is_unknown, may_be_comparison } = describe(machine, ball);
    let mut callers = machine.callers(ball);
    // The clause that called an unknown procedure as its last goal has left no frame.
    if let Some(unknown) = called.filter(|&called| is_unknown && !(callers.is_empty() && is_in_query(called))) {
        let calls_it = |rule: &Place| calls(machine, *rule, unknown);
        let in_frame = callers.first().is_some_and(|&caller| rules(machine, caller).any(|rule| calls_it(&rule)));
        let all = program_predicates(machine).flat_map(|id| rules_of(machine, id)).filter(calls_it);
        let is_near = |rule: &Place| {
            let functor = machine.database[rule.predicate].functor;
            callers
                .first()
                .map_or(is_in_query(functor), |&above| rules(machine, above).any(|it| calls(machine, it, functor)))
        };
        if let Some(rule) = all.filter(|_| !in_frame).min_by_key(|rule| !is_near(rule)) {
            callers.retain(|caller| caller.predicate != rule.predicate);
            callers.insert(0, Caller { predicate: rule.predicate, clause: Some(rule.clause) });
        }
    }
    // A comparison is compiled in place, and its errors do not name it.
    let comparisons =
        callers.first().filter(|_| may_be_comparison).into_iter().flat_map(|&caller| rules(machine, caller));
    let comparisons = comparisons.flat_map(|rule| rule.body_terms(machine)).map(|(functor, _)| functor);
    let mut comparisons =
        comparisons.filter(|functor| functor.arity() == 2 && Orderings::of_comparison(functor.name()).is_some());
    let mut called = called.or(comparisons.next().filter(|_| comparisons.next().is_none()));
    for (level, &caller) in callers.iter().enumerate().take(SHOWN_CALLERS) {
        let functor = machine.database[caller.predicate].functor;
        let mut calling =
            rules(machine, caller).filter(|&rule| called.is_some_and(|called| calls(machine, rule, called)));
        let (first, is_certain) = (calling.next(), calling.next().is_none() || is_unknown && level == 0);
        let location = first
            .or_else(|| rules(machine, caller).next())
            .and_then(|rule| rule.locate(machine, called.filter(|_| is_certain)));
        let verb = if level == 0 { "raised in" } else { "called from" };
        match location {
            Some(location) if level == 0 && is_certain && first.is_some() => diagnostic = diagnostic.at(location),
            Some(at) => {
                diagnostic.notes.push(format!("{verb} {} at {}:{}", indicator(machine, functor), at.file, at.line))
            }
            None => diagnostic.notes.push(format!("{verb} {}", indicator(machine, functor))),
        }
        called = Some(functor);
    }
    diagnostic
}

/// The same for an error that was never thrown.
pub fn explain_error(machine: &mut Machine, error: Error) -> Diagnostic {
    match error.into_exception(&mut machine.heap, &mut machine.atoms, None) {
        Exception::Ball(ball) => describe(machine, &ball).diagnostic,
        Exception::Stop(_) => Diagnostic::error("interrupted"),
    }
}

/// The rules that a caller may have been running.
fn rules(machine: &Machine, caller: Caller) -> impl Iterator<Item = Place> {
    rules_of(machine, caller.predicate).filter(move |rule| caller.clause.is_none_or(|clause| clause == rule.clause))
}

/// Whether a rule's body names `called`, as a goal or as a closure.
fn calls(machine: &Machine, rule: Place, called: Functor) -> bool {
    let cells = rule.cells(machine);
    let is_closure = |term: &Cell| {
        cells.callable(*term).is_some_and(|(closure, _)| {
            closure.name() == called.name()
                && (closure.arity()..=closure.arity() + MOST_ADDED).contains(&called.arity())
        })
    };
    let is_meta = |functor: Functor| {
        let ids = machine
            .database
            .modules
            .keys()
            .chain([&Atom::SYSTEM])
            .filter_map(|&module| machine.database.find(module, functor));
        ids.flat_map(|id| &machine.database[id].meta).any(Option::is_some)
    };
    rule.body_terms(machine)
        .any(|(functor, arguments)| functor == called || arguments.iter().any(is_closure) && is_meta(functor))
}

/// What a ball says about itself.
struct Culprit {
    diagnostic: Diagnostic,
    /// The predicate or function that raised it.
    called: Option<Functor>,
    is_unknown: bool,
    may_be_comparison: bool,
}

fn describe(machine: &Machine, ball: &Term) -> Culprit {
    let write = |term: Cell, quoted: bool| {
        let mut text = String::new();
        let options = WriteOptions { max_depth: Some(SHOWN_DEPTH), quoted, ..WriteOptions::default() };
        write_term(&mut text, ball.cells(), term, &machine.atoms, &machine.dialect, &options);
        text
    };
    let (show, word) = (|term| write(term, true), |term| write(term, false).replace('_', " "));
    let functor_of = |term: Cell| {
        let [_, term] = ball.matching(term, Atom::COLON).unwrap_or([term; 2]);
        let [name, arity] = ball.matching(term, Atom::SLASH)?.map(|part| ball.resolve(part));
        Some(Functor::new(
            name.as_atom()?,
            usize::try_from(arity.as_small()?).ok().filter(|&it| it <= Functor::MAX_ARITY)?,
        ))
    };
    let uncaught = Culprit {
        diagnostic: Diagnostic::error(match &*show(ball.root()) {
            "'$aborted'" => "aborted".to_owned(),
            ball => format!("uncaught exception: {ball}"),
        }),
        called: machine.atoms.find("throw").map(|throw| Functor::new(throw, 1)),
        is_unknown: false,
        may_be_comparison: false,
    };
    let Some([formal, context]) = ball.matching(ball.root(), Atom::ERROR) else { return uncaught };
    let Some((formal, arguments)) = ball.callable(formal) else { return uncaught };
    let [raised_by, detail] = ball.matching(context, Atom::CONTEXT).unwrap_or([Cell::NIL; 2]);
    let has_detail = matches!(ball.view(detail), View::Atom(_) | View::String(_)) && detail != Cell::NIL;
    let (mut called, mut hint) = (functor_of(raised_by), None);
    let mut sentence = match (machine.atoms.name(formal.name()), arguments) {
        ("existence_error", &[kind, culprit]) if word(kind) == "procedure" => {
            let (mut diagnostic, called) =
                (Diagnostic::error(format!("unknown procedure {}", show(culprit))), functor_of(culprit));
            diagnostic.hint = called.and_then(|called| suggestion(machine, called));
            return Culprit { diagnostic, called, is_unknown: true, may_be_comparison: false };
        }
        ("resource_error", &[resource]) if word(resource) == "memory" && has_detail => {
            called = None;
            "out of memory".to_owned()
        }
        ("resource_error", &[resource]) if word(resource) == "memory" => {
            (called, hint) = (None, Some("look for a recursion that never ends, or raise --memory-limit"));
            format!("out of memory: the limit is {} MB", machine.settings.memory_limit >> 20)
        }
        ("instantiation_error", []) => "an argument is not sufficiently instantiated".to_owned(),
        ("uninstantiation_error", &[found]) => format!("expected an unbound variable, found {}", show(found)),
        ("type_error", &[kind, culprit]) if word(kind) == "evaluable" => {
            match functor_of(culprit).filter(|functor| functor.arity() == 0) {
                Some(functor) => format!("expected a number, found {}", show(functor.name().into())),
                None => format!("{} is not an arithmetic function", show(culprit)),
            }
        }
        ("type_error" | "domain_error", &[kind, found]) => {
            format!("expected {}, found {}", expectation(&word(kind)), show(found))
        }
        ("existence_error", &[_, culprit]) if show(culprit).starts_with("library(") => {
            format!("{} is not part of hindsight", show(culprit))
        }
        ("existence_error", &[kind, culprit]) if word(kind) == "source sink" => {
            format!("there is no file {}", show(culprit))
        }
        ("existence_error", &[kind, culprit]) if word(kind) == "matching rule" => {
            format!("no rule matches {}", show(culprit))
        }
        ("existence_error", &[kind, culprit, ..]) => format!("{} {} does not exist", word(kind), show(culprit)),
        ("permission_error", &[action, kind, culprit]) => {
            let is_own = functor_of(culprit).is_some_and(|functor| !machine.is_standard(functor));
            hint = (is_own && word(kind) == "static procedure").then_some("declare it with :- dynamic Name/Arity.");
            format!("no permission to {} {} {}", word(action), word(kind).replace("source sink", "file"), show(culprit))
        }
        ("evaluation_error", &[cause]) if word(cause) == "zero divisor" => "division by zero".to_owned(),
        ("evaluation_error", &[cause]) => format!("arithmetic error: {}", word(cause)),
        ("representation_error" | "resource_error", &[limit]) => format!("past the limit on {}", word(limit)),
        ("syntax_error", &[cause]) => format!("syntax error: {}", word(cause)),
        ("format", &[problem]) => write(problem, false),
        ("io_error", &[action, stream]) => format!("cannot {} {}", word(action), show(stream)),
        _ => return uncaught,
    };
    if let Some(called) = called {
        sentence += &format!(", in {}", indicator(machine, called));
    }
    if has_detail {
        sentence += &format!(": {}", write(detail, false));
    }
    Culprit {
        diagnostic: Diagnostic { hint: hint.map(str::to_owned), ..Diagnostic::error(sentence) },
        called,
        is_unknown: false,
        may_be_comparison: ["instantiation_error", "type_error", "evaluation_error"]
            .contains(&machine.atoms.name(formal.name()))
            && ball.resolve(context).is_variable(),
    }
}

/// A type or a domain as it reads after "expected".
fn expectation(kind: &str) -> String {
    match kind {
        "not less than zero" | "nonneg" => "a number that is not negative".to_owned(),
        "callable" | "atomic" | "compound" => expectation(&format!("{kind} term")),
        _ if kind.contains('(') || kind == "text" => kind.to_owned(),
        _ if kind.starts_with(['a', 'e', 'i', 'o']) => format!("an {kind}"),
        _ => format!("a {kind}"),
    }
}
