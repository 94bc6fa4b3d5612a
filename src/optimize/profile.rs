//! Where one query spends its steps, by predicate, call pattern, clause and goal.

use rustc_hash::FxHashMap;

use super::instrument::Site;
use super::program::{Place, Program};
use super::replay::{Counts, error_of, instrument};
use super::report::show_pattern;
use super::rule::{Goal, Kind, Rule};
use super::{Error, copy_of};
use crate::engine::{Engine, Mode, Recording, Statement, Status};
use crate::machine::database::PredicateId;

pub struct Profile {
    /// How the search for the last answer ended. An interrupted query still has a profile.
    pub status: Status,
    /// An uncaught error as a sentence, since its term belongs to a copy of the engine.
    pub error: Option<crate::diagnostic::Diagnostic>,
    pub answers: u64,
    pub steps: u64,
    /// The dearest first.
    pub predicates: Vec<PredicateProfile>,
}

pub struct PredicateProfile {
    pub name: String,
    pub place: Option<Place>,
    /// Its own steps are those of its clauses and their built-ins, or of its facts.
    pub counts: Counts,
    pub patterns: Vec<(String, Counts)>,
    /// Those that were entered.
    pub clauses: Vec<ClauseProfile>,
}

pub struct ClauseProfile {
    /// Counted from 1.
    pub number: usize,
    pub place: Option<Place>,
    pub counts: Counts,
    pub goals: Vec<(String, Counts)>,
}

/// Runs a query to its first answer, or through them all, on an instrumented copy of the program. The copy has the use
/// of the engine's streams and files meanwhile; what it asserts or retracts is lost.
pub fn profile(engine: &mut Engine, query: &Statement, wants_all: bool) -> Result<Profile, Error> {
    let mut program = Program::read(engine.machine_mut());
    program.spell(engine.machine_mut());
    let mut copy = copy_of(engine, engine.allowance())?;
    copy.set_mode(Mode::Prolog);
    let (traced, queries) = instrument(copy.machine_mut(), &[query])?;
    let mut swap_hosts =
        |copy: &mut Engine| std::mem::swap(&mut engine.machine_mut().world.host, &mut copy.machine_mut().world.host);
    swap_hosts(&mut copy);
    let (mut status, mut answers) = (copy.prove(&queries[0], Recording::Off).0, 0);
    while matches!(status, Status::Proved) {
        answers += 1;
        if !wants_all {
            break;
        }
        status = copy.next_answer();
    }
    swap_hosts(&mut copy);
    let error = error_of(&copy, &status);
    let trace = traced.finish(&mut copy).ok_or(Error::NoRoom)?;

    let (calls, sites) = (trace.totals(|site, _| site.callee), trace.totals(|site, _| Some(site)));
    let own = trace.totals(|site, _| site.callee.or(site.clause.map(|clause| clause.0)));
    let mut patterns: FxHashMap<PredicateId, Vec<_>> = FxHashMap::default();
    trace.patterns().into_iter().for_each(|(id, modes, counts)| patterns.entry(id).or_default().push((modes, counts)));
    let describe = |(&id, &counts): (&PredicateId, &Counts)| {
        let (predicate, clauses) = (program.get(id)?, &engine.machine().database[id].clauses);
        let clause = |(number, rule): (usize, &Rule)| {
            let goal = |(place, goal): (usize, &Goal)| {
                let callee = if let Kind::Call(call) = &goal.kind { Some(call.callee) } else { None };
                let site = |callee| Site { clause: Some((id, number)), goal: Some(place), callee };
                Some((
                    program.show(engine.machine(), rule, goal.term),
                    *sites.get(&site(callee)).or(sites.get(&site(None)))?,
                ))
            };
            Some(ClauseProfile {
                number: number + 1,
                place: program.place(engine.machine(), rule.origin),
                counts: *sites.get(&Site { clause: Some((id, number)), ..Site::default() })?,
                goals: rule.goals().enumerate().filter_map(goal).collect(),
            })
        };
        let patterns = patterns.get(&id).into_iter().flatten();
        Some(PredicateProfile {
            name: program.indicator(engine.machine(), id),
            place: clauses.alive().next().and_then(|first| program.place(engine.machine(), clauses[first].origin)),
            counts: Counts { own_steps: own.get(&id).map_or(0, |own| own.own_steps), ..counts },
            patterns: patterns
                .map(|(modes, counts)| (show_pattern(engine, predicate.functor, modes), *counts))
                .collect(),
            clauses: predicate.rules.iter().enumerate().filter_map(clause).collect(),
        })
    };
    let mut predicates: Vec<PredicateProfile> = calls.iter().filter_map(describe).collect();
    predicates.sort_by(|left, right| (right.counts.steps, &left.name).cmp(&(left.counts.steps, &right.name)));
    Ok(Profile { status, error, answers, steps: trace.steps(), predicates })
}
