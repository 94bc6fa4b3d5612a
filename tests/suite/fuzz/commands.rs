//! Commands, queries and stored files, through the binary.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::Stdio;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;
use std::{fs, thread};

use rand::prelude::*;
use rand_chacha::ChaCha8Rng;
use serde_json::Value;
use tempfile::tempdir;

use super::{mutated, seeds};
use crate::running::{file_of, hindsight, interrupt};

#[rustfmt::skip]
const COMMANDS: &[&str] = &[
    ":load example:cup", ":reload", ":examples cup", ":listing --syntax sexp cup/1", ":listing --out out.pl", ":domain",
    ":all member(X, [a, 'b c'])", ":why --depth 2 --dot (cup ?X)", ":whynot --depth 3 cup(b1).", ":trace --all (cup obj1)",
    ":spy --clear cup//1", ":profile cup(X)", ":optimize example:cup --order any", ":learn --kind general (cup ?X)",
    ":learn --from example:cup", ":rules cup", ":rules --save kept", ":macro cup(obj1)", ":mode learn", ":set depth 20",
    ":curve example:cup --train 1 --test 1 --trials 2 --open 1 --by rules --out c.csv", ":help append/3", ":help :curve",
    ":stop-at-min example:cup --test-from example:cup", ":compare example:cup --train 1 --test 1 --trials 1",
    ":gabriel learn --method paper --depth 1", ":gabriel distances", ":gabriel play nim(you, [0, 1, 4, 7])",
];

#[rustfmt::skip]
const ENTRIES: &[&str] = &[
    "cup(X), X \\== b1.", "(cup ?X) ; note", "?- (a = a ;\n fail).", ";", "(<- (h ?X)\n (light ?X))", "h(X) :- light(X).",
    "g --> [a], g.", "/* note */ X = \"text\", Y = 0'a.", "dif(X, Y), Z = [X|Z].",
];

const RULES: &str = "hindsight_rules(1).
control_rule(cup(_), (cup(A) :- stable(A), liftable(A), open_vessel(A)), 1).
control_rule(liftable(obj1), (liftable(A) :- graspable(A), light(A)), 3).
";

const STRATEGY: &str = "hindsight_strategy(1).
depth(1).
rule([counters > 2, balanced = no], [decrease(counters), balanced = no, minimise(counters)]).
rule([], [decrease(counters)]).
";

/// A mutation may ask for work without end. That is interrupted, and only ignoring this many interrupts is a hang.
const PATIENCE: usize = 60;

/// Runs a script, and returns its last reply.
fn last_reply(folder: &Path, script: &str, seed: u64) -> Value {
    let errors = folder.join("errors");
    let mut command = hindsight(folder, &["--json", "--memory-limit", "64M", "example:cup", "example:nim"]);
    command.stdin(file_of(script)).stdout(Stdio::piped()).stderr(fs::File::create(&errors).unwrap());
    let (mut child, (sender, receiver)) = (command.spawn().unwrap(), channel());
    let lines = BufReader::new(child.stdout.take().unwrap()).lines();
    thread::spawn(move || lines.map_while(Result::ok).try_for_each(|line| sender.send(line)));
    let (mut last, mut interrupts) = (Value::Null, 0);
    loop {
        match receiver.recv_timeout(Duration::from_secs(3)) {
            Ok(line) => (last, interrupts) = (serde_json::from_str(&line).unwrap(), 0),
            Err(RecvTimeoutError::Timeout) if interrupts == PATIENCE => child.kill().unwrap(),
            Err(RecvTimeoutError::Timeout) => {
                interrupts += 1;
                interrupt(&child);
            }
            Err(RecvTimeoutError::Disconnected) => break,
        }
    }
    let (status, errors) = (child.wait().unwrap(), fs::read_to_string(errors).unwrap());
    let end = &errors[errors.floor_char_boundary(errors.len().saturating_sub(1000))..];
    assert!(matches!(status.code(), Some(0 | 2)), "seed {seed}: {status}\n{script}\n{end}");
    last
}

#[test]
fn any_command_gets_a_reply_and_leaves_the_program_loaded() {
    for seed in seeds(4) {
        let (folder, mut random) = (tempdir().unwrap(), ChaCha8Rng::seed_from_u64(seed));
        let lines = (0..100).map(|_| {
            let (name, rest) = COMMANDS.choose(&mut random).map(|it| it.split_once(' ').unwrap_or((it, ""))).unwrap();
            format!("{name} {}\n", mutated(rest, COMMANDS, &mut random).replace(['\n', '\r'], " "))
        });
        // No file outside the folder may be named.
        let script: String =
            lines.filter(|line| !line.contains('/') || line.starts_with(":help") || line.starts_with(":spy")).collect();
        let last = last_reply(folder.path(), &(script + ":mode prolog\ncup(X).\n"), seed);
        assert_eq!(last["bindings"]["X"], "obj1", "seed {seed}");
    }
}

#[test]
fn any_entry_gets_a_reply() {
    for seed in seeds(4) {
        let (folder, mut random) = (tempdir().unwrap(), ChaCha8Rng::seed_from_u64(seed));
        let script: String =
            (0..100).map(|_| mutated(ENTRIES.choose(&mut random).unwrap(), ENTRIES, &mut random) + "\n").collect();
        assert!(last_reply(folder.path(), &script, seed)["status"].is_string(), "seed {seed}");
    }
}

#[test]
fn any_stored_file_is_used_or_refused() {
    let kept = hindsight::examples::find("kbnk_strategy").unwrap().1;
    for seed in seeds(2) {
        let (folder, mut random, mut script) = (tempdir().unwrap(), ChaCha8Rng::seed_from_u64(seed), String::new());
        for number in 0..50 {
            let (text, commands) = match number % 2 {
                0 => (RULES, format!(":rules --load {number}\n:learn (cup ?X)\n:rules\n:rules --save again\n")),
                _ => (STRATEGY, format!(":gabriel load {number}\n:gabriel verify\n")),
            };
            fs::write(folder.path().join(number.to_string()), mutated(text, &[text, kept], &mut random)).unwrap();
            script += &commands;
        }
        assert_eq!(last_reply(folder.path(), &(script + ":rules --load again\n"), seed)["status"], "ok", "seed {seed}");
    }
}
