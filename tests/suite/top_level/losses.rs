//! Full disks, interrupts and the end of the process: nothing is lost in silence, and what was there survives.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use tempfile::tempdir;

use crate::running::{Run, hindsight, interrupt, run_in};

#[test]
fn a_file_that_cannot_be_written_out_is_an_error() {
    for goal in [
        "open('/dev/full', write, S), write(S, a)",
        "open('/dev/full', write, S), write(S, a), halt",
        "open('/dev/full', write, S), write(S, a), close(S)",
        "open('/dev/full', write, S), write(S, a), flush_output(S)",
        "open('/dev/full', write, S), repeat, write(S, a), fail",
        "tell('/dev/full'), write(a), told",
        "tell('/dev/full'), at_halt(write(a)), halt(0)",
    ] {
        let done = run_in(tempdir().unwrap().path(), &["-g", goal], "");
        assert!(done.status == Some(2) && done.errors.contains("cannot write"), "{goal}: {}", done.errors);
    }
}

#[test]
fn output_that_cannot_be_written_out_is_an_error() {
    for arguments in [["-g", "write(a)"], ["-g", "write(a), halt"], ["-g", "repeat, write(a), fail"], ["-e", "X = 1"]] {
        let full = File::create("/dev/full").unwrap();
        let done: Run = hindsight(tempdir().unwrap().path(), &arguments).stdout(full).output().unwrap().into();
        assert_eq!((done.status, &*done.errors), (Some(2), "error: cannot write the output: no storage space\n"));
    }
}

#[test]
fn a_save_that_fails_leaves_the_earlier_file_and_the_program() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("kept.pl"), "earlier.\n").unwrap();
    let mut limited = Command::new("sh");
    limited.args(["-c", "ulimit -f 1; exec \"$0\" \"$@\"", env!("CARGO_BIN_EXE_hindsight")]).current_dir(folder.path());
    let done: Run =
        limited.args(["example:artificial4", "-e", ":listing --out kept.pl", "-e", "X = 1"]).output().unwrap().into();
    assert!(
        done.errors.contains("cannot write kept.pl: file too large") && done.output.starts_with("X = 1."),
        "{}",
        done.errors
    );
    assert_eq!((done.status, folder.path().read_dir().unwrap().count()), (Some(2), 1));
    assert_eq!(fs::read_to_string(folder.path().join("kept.pl")).unwrap(), "earlier.\n");
}

#[test]
fn a_read_only_file_is_not_replaced() {
    let (folder, read_only) = (tempdir().unwrap(), std::os::unix::fs::PermissionsExt::from_mode(0o444));
    let file = folder.path().join("kept.pl");
    fs::write(&file, "earlier.\n").and_then(|()| fs::set_permissions(&file, read_only)).unwrap();
    assert_eq!(run_in(folder.path(), &["example:cup"], ":listing --out kept.pl").status, Some(2));
    assert_eq!(fs::read_to_string(file).unwrap(), "earlier.\n");
}

#[test]
fn the_goals_of_at_halt_run_however_the_process_ends() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("a.pl"), ":- at_halt(write(1)).\n:- at_halt(fail).\n:- at_halt(write(2)).\n").unwrap();
    for (goal, status) in [("true", 0), ("halt(3)", 3), ("fail", 1), ("at_halt(throw(up)), halt", 2)] {
        let done = run_in(folder.path(), &["a.pl", "-g", "at_halt(write(0))", "-g", goal], "");
        assert_eq!((done.status, &*done.output), (Some(status), "012"), "{goal}");
    }
}

const SPIN: &str = ":- \\+ exists_file(hurry) -> writeln(spinning), flush_output, repeat, fail ; true.\n";

/// Loads `first`, which is then replaced by `second`; interrupts the load of that, and goes on with `input`.
fn after_interrupted_load(first: Option<&str>, second: &str, input: &str) -> Run {
    let folder = tempdir().unwrap();
    let file = folder.path().join("a.pl");
    fs::write(&file, first.unwrap_or_default()).unwrap();
    let mut command = hindsight(folder.path(), if first.is_some() { &["a.pl"] } else { &[] });
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let (mut typed, mut output) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    writeln!(typed, "true.").unwrap();
    assert_eq!(output.next().unwrap().unwrap(), "true.");
    fs::write(&file, second).and_then(|()| writeln!(typed, ":load a.pl")).unwrap();
    assert_eq!(output.next().unwrap().unwrap(), "spinning");
    interrupt(&child);
    fs::write(folder.path().join("hurry"), "").and_then(|()| writeln!(typed, "{input}")).unwrap();
    drop(typed);
    let output = output.map(|line| line.unwrap() + "\n").collect();
    Run { output, ..child.wait_with_output().unwrap().into() }
}

#[test]
fn an_interrupted_reload_brings_the_earlier_clauses_back() {
    let (first, second) = (":- module(a, [p/1]).\np(1).\np(X) :- q(X).\nq(2).\n", format!("p(3).\n{SPIN}p(4).\n"));
    let done = after_interrupted_load(
        Some(first),
        &format!(":- module(a, [p/1]).\n{second}"),
        ":all p(X)\n:reload\n:all p(X)",
    );
    assert_eq!(done.output, "X = 1\nX = 2\n2 answers.\nLoaded a.pl.\nX = 3\nX = 4\n2 answers.\n");
    assert!(done.errors.contains("a.pl keeps the clauses of its earlier load"), "{}", done.errors);
}

#[test]
fn an_interrupted_load_is_reported_and_can_be_finished() {
    for (finish, reply) in [(":reload", "Loaded a.pl."), ("ensure_loaded(a).", "true.")] {
        let done = after_interrupted_load(None, &format!("p(3).\n{SPIN}p(4).\n"), &format!("{finish}\n:all p(X)"));
        assert_eq!(done.output, format!("{reply}\nX = 3\nX = 4\n2 answers.\n"));
        assert!(done.errors.contains("a.pl is only partly loaded"), "{}", done.errors);
    }
}

#[test]
fn interrupting_the_last_directive_leaves_the_file_loaded() {
    let done = after_interrupted_load(Some("p(1).\n"), &format!("p(3).\n{SPIN}"), "p(X).");
    assert_eq!((&*done.output, &*done.errors), ("X = 3.\n", "error: interrupted\n"));
}

#[test]
fn a_query_that_waits_on_a_pipe_can_be_interrupted() {
    let folder = tempdir().unwrap();
    let mut command = hindsight(folder.path(), &["-g", "writeln(waiting), read(_)"]);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let (_still_open, mut output) = (child.stdin.take(), BufReader::new(child.stdout.take().unwrap()).lines());
    assert_eq!(output.next().unwrap().unwrap(), "waiting");
    interrupt(&child);
    let done = Run::from(child.wait_with_output().unwrap());
    assert_eq!((done.status, &*done.errors), (Some(2), "error: interrupted\n"));
}
