//! The top level as a script or another program sees it.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::Stdio;

use serde_json::{Value, json};
use tempfile::tempdir;

use crate::running::{Run, hindsight, run_in};

fn run(arguments: &[&str], input: &str) -> Run {
    run_in(tempdir().unwrap().path(), arguments, input)
}

fn replies(input: &str) -> Vec<Value> {
    run(&["--json"], input).output.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn the_exit_status_says_how_things_went() {
    let cases: [(&[&str], &str, i32); 11] = [
        (&["-g", "true"], "", 0),
        (&["-g", "fail", "-g", "halt(9)"], "", 1),
        (&["-g", "throw(up)"], "", 2),
        (&["-g", "foo("], "", 2),
        (&["-g", "true", "missing.pl"], "", 2),
        (&["-g", "halt(7)"], "", 7),
        (&[], "fail.\n", 0),
        (&[], "foo.\ntrue.\n", 2),
        (&[], "foo.\nhalt.\n", 0),
        (&[], ":quit\nfoo.\n", 0),
        (&["example:cup"], ":set budget 2\n(cup ?X)\n", 2),
    ];
    for (arguments, input, status) in cases {
        assert_eq!(run(arguments, input).status, Some(status), "{arguments:?} {input:?}");
    }
}

#[test]
fn a_goal_prints_only_what_it_writes_and_keeps_standard_input() {
    assert_eq!(run(&["-g", "read(X), print(X)", "-g", "write(!)"], "f(a).").output, "f(a)!");
}

#[test]
fn lines_from_the_command_line_need_no_full_stop_and_leave_standard_input_to_the_program() {
    assert_eq!(run(&["-e", "read(X)", "-e", "Y = f(", "-e", "1)"], "data.").output, "X = data.\nY = f(1).\n");
}

#[test]
fn the_program_and_the_top_level_share_one_buffer() {
    let input = "read(X).\nfirst.\nread(Y). second.\nget_char(C).\n%\nZ = 3.\n";
    assert_eq!(run(&[], input).output, "X = first.\nY = second.\nC = '%'.\nZ = 3.\n");
}

#[test]
fn every_entry_gets_one_line_of_json() {
    let found =
        replies("write(hi), member(X, ['a b', 2]).\n;\n;\np(1) :- true.\n:all p(X)\nfoo(.\n:nothing\n:help\n:quit\n");
    assert_eq!(found[0], json!({ "status": "proved", "bindings": { "X": "'a b'" }, "more": true, "output": "hi" }));
    assert_eq!(found[4], json!({ "status": "ok", "answers": [{ "X": "1" }] }));
    let statuses: Vec<&str> = found.iter().map(|reply| reply["status"].as_str().unwrap()).collect();
    assert_eq!(statuses, ["proved", "proved", "failed", "ok", "ok", "error", "error", "ok", "ok"]);
    assert!(found[5]["message"].as_str().unwrap().starts_with("input:6:"));
}

#[test]
fn a_limit_is_never_reported_as_failure() {
    let found = replies("(<- (up ?X) (up (s ?X)))\n:set depth 5\n(up z)\n:set budget 3\n(up z)\n");
    assert_eq!(
        (&found[2]["status"], &found[4]["status"], &found[4]["matches"]),
        (&json!("depth"), &json!("budget"), &json!(3))
    );
    assert!([":set depth", ":mode prolog"].iter().all(|advice| found[2]["message"].as_str().unwrap().contains(advice)));
}

#[test]
fn what_a_file_writes_while_loading_stays_out_of_the_json() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("loud.pl"), ":- write(loading), nl.\n").unwrap();
    let done = run_in(folder.path(), &["--json", "loud.pl"], ":load loud.pl\n");
    assert_eq!((&*done.output, &*done.errors), ("{\"status\":\"ok\",\"output\":\"loading\\n\"}\n", "loading\n"));
}

#[test]
fn odd_atoms_stay_text_in_json_and_graphviz() {
    let found = replies(
        "p(_) :- true.\np('\"];\\\\N&lt;\\n'), atom_codes(A, [34, 10]), write(A).\n:why --dot p('\"];\\\\N&lt;')\n",
    );
    assert_eq!(found[1]["output"], "\"\n");
    assert!(found[2]["dot"].as_str().unwrap().contains(r#"label="p('\"];\\\\N&amp;lt;')"];"#));
}

#[test]
fn a_long_answer_is_whole_in_a_pipe() {
    assert!(run(&[], "numlist(1, 5000, L).").output.ends_with(", 4999, 5000].\n"));
}

#[test]
fn endless_recursion_leaves_the_program_loaded() {
    let done = run(&["--memory-limit", "16M"], "up(X) :- up(s(X)), true(X).\nok :- true.\nup(z).\nok.\n");
    assert!(done.errors.contains("out of memory") && done.output == "true.\n", "{}", done.errors);
}

#[test]
fn each_answer_arrives_before_the_next_query_is_sent() {
    let folder = tempdir().unwrap();
    let mut child = hindsight(folder.path(), &[]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut output) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    for (sent, expected) in [("X = 1.", "X = 1."), ("writeln(name), read(N).", "name"), ("tom.", "N = tom.")] {
        writeln!(input, "{sent}").unwrap();
        assert_eq!(output.next().unwrap().unwrap(), expected);
    }
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = tempdir().unwrap();
    for arguments in [["-g", "repeat, catch(writeln(y), _, true), fail"], ["-e", ":all between(1, inf, X)"]] {
        let mut child =
            hindsight(folder.path(), &arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
        let done = child.wait_with_output().unwrap();
        assert_eq!((done.status.code(), &*String::from_utf8_lossy(&done.stderr)), (Some(0), ""));
    }
}

#[test]
fn reload_reads_what_has_changed() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("p.pl"), "p(old).\n").unwrap();
    let input =
        ":reload\nopen('p.pl', write, _S), writeq(_S, p(new)), write(_S, '.'), close(_S).\n:reload\n:all p(X)\n";
    let expected = "No file has changed.\ntrue.\nLoaded p.pl.\nX = new\n1 answer.\n";
    assert_eq!(run_in(folder.path(), &["p.pl"], input).output, expected);
}

#[test]
fn a_program_gives_the_same_answers_after_conversion_to_prolog_and_back() {
    let folder = tempdir().unwrap();
    let convert = |from, to: &str| run_in(folder.path(), &[from], &format!(":listing --out {to}\n")).status;
    assert_eq!((convert("example:artificial4", "a.pl"), convert("a.pl", "b.sexp")), (Some(0), Some(0)));
    let answers = |file| run_in(folder.path(), &[file], ":mode learn\n:all uncle(X, Y)\n:all aa(X, Y)\n").output;
    assert!(answers("example:artificial4").contains("X = "));
    assert_eq!([answers("a.pl"), answers("b.sexp")], [answers("example:artificial4"), answers("example:artificial4")]);
}

#[test]
fn the_demo_runs_from_any_folder() {
    let done = run(&["--demo"], "");
    assert_eq!(done.status, Some(0), "{}", done.errors);
    assert!(done.output.contains("cup obj1"));
}

#[test]
fn shell_completions_name_the_options() {
    assert!(run(&["--completions", "bash"], "").output.contains("--memory-limit"));
}

#[test]
fn every_predicate_of_the_system_has_help() {
    let mut prolog = hindsight::Prolog::new();
    let topics = hindsight::manual::system_topics(prolog.engine().machine());
    let exports = hindsight::load::LIBRARIES.iter().flat_map(|library| library.exports);
    let is_described =
        |name: &str, arity| topics.iter().any(|it| it.name == name && it.arity == arity && !it.about.is_empty());
    let missing: Vec<_> =
        exports.filter(|&&(name, arity)| !name.starts_with('$') && !is_described(name, arity)).collect();
    assert!(missing.is_empty(), "{missing:?}");
}

#[test]
fn typed_grammar_rules_and_committed_rules_add_up() {
    let input =
        "g --> [a].\ng --> [b].\n:all phrase(g, L)\nsign(0, S) => S = zero.\nsign(_, S) => S = other.\nsign(1, S).\n";
    assert_eq!(run(&[], input).output, "L = [a]\nL = [b]\n2 answers.\nS = other.\n");
}
