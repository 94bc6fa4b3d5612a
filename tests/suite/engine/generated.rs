//! Generated programs, which must do the same however they are run.

use std::io::Write;
use std::process::{Command, Stdio};

use hindsight::engine::{Engine, Execution, Host, Options};
use hindsight::load::Text;
use rayon::prelude::*;

use crate::running::seeds;

use super::binding;
use super::generator::Generator;

const HARNESS: &str = include_str!("harness.pl");

fn trace(program: &str, how: &str, execution: Execution, collect_always: bool) -> String {
    let mut engine = Engine::new(Options { execution, collect_always, ..Options::default() }, Host::default());
    assert_eq!(engine.load(&Text::new("generated.pl", &format!("{HARNESS}{program}"))), Ok(0), "{program}");
    // Running it several times takes speculative code through its recompilations.
    let rounds = if execution == Execution::Speculative { 4 } else { 1 };
    let traces: Vec<String> = (0..rounds).map(|_| binding(&mut engine, &format!("trace({how}, Events)."))).collect();
    assert!(traces.iter().all(|trace| *trace == traces[0]), "{program}\n{traces:#?}");
    traces[0].clone()
}

/// A program, and the way to run it that shares least with the engine.
fn program(seed: u64) -> (String, &'static str) {
    match seed % 5 {
        4 => (Generator::new(seed).tabled_program(), "bottom_up"),
        _ => (Generator::new(seed).program(), "interpreted"),
    }
}

fn assert_same(found: &str, expected: &str, case: &str, program: &str) {
    let same = found.bytes().zip(expected.bytes()).take_while(|(found, expected)| found == expected).count();
    let near = |trace: &str| trace.chars().skip(same.saturating_sub(100)).take(200).collect::<String>();
    assert!(found == expected, "{program}\n{case}\nfound    {}\nexpected {}", near(found), near(expected));
}

#[test]
fn generated_programs_do_the_same_however_they_are_run() {
    seeds("SEEDS", 20).into_par_iter().for_each(|seed| {
        let (program, reference) = program(seed);
        let expected = trace(&program, reference, Execution::Checked, false);
        let ways = [
            (Execution::Checked, true),
            (Execution::Interpreted, false),
            (Execution::Native, false),
            (Execution::Speculative, false),
        ];
        for (execution, collect_always) in ways {
            let found = trace(&program, "direct", execution, collect_always);
            assert_same(&found, &expected, &format!("seed {seed}, {execution:?}"), &program);
        }
    });
}

#[test]
#[ignore = "needs swipl"]
fn generated_programs_do_the_same_as_in_swi_prolog() {
    seeds("SEEDS", 300).into_par_iter().for_each(|seed| {
        let (program, _) = program(seed);
        let mut file = tempfile::Builder::new().suffix(".pl").tempfile().unwrap();
        write!(file, ":- set_prolog_flag(optimise_unify, false). {HARNESS}{program}").unwrap();
        let arguments = ["-q", "-g", "trace(direct, Events), writeq(Events)", "-t", "halt"];
        let peer = Command::new("swipl").args(arguments).arg(file.path()).stdin(Stdio::null()).output().unwrap();
        let found = trace(&program, "direct", Execution::Interpreted, false);
        assert_same(&found, &String::from_utf8_lossy(&peer.stdout), &format!("seed {seed}"), &program);
    });
}
