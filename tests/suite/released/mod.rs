//! Files exactly as version 0.1.0 saved them. They must always open whole, so they are never to be written again.

use std::path::Path;

use serde_json::Value;

use crate::running::run_in;

/// The replies, and the text that the last line saves.
fn saved_again(program: &str, lines: &str) -> (Vec<Value>, String) {
    let (folder, scratch) =
        (Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/suite/released"), tempfile::tempdir().unwrap());
    let copy = scratch.path().join("copy.pl");
    let run = run_in(&folder, &["--json", program], &format!("{lines} '{}'\n", copy.display()));
    assert!(run.status == Some(0) && !run.errors.contains("warning"), "{}", run.errors);
    (
        run.output.lines().map(|line| serde_json::from_str(line).unwrap()).collect(),
        std::fs::read_to_string(copy).unwrap(),
    )
}

/// Layout may change.
fn words(text: &str) -> String {
    text.lines().filter(|line| !line.starts_with('%')).flat_map(str::split_whitespace).collect()
}

#[test]
fn a_file_of_control_rules_opens_whole() {
    let (replies, saved) = saved_again("program.pl", ":rules --load rules.pl\np(2).\n:rules --save");
    let weights: Vec<&Value> = replies[0]["rules"].as_array().unwrap().iter().map(|rule| &rule["weight"]).collect();
    assert_eq!(weights, [2, 1, 1, 1, 1, 2]);
    assert_eq!(replies[1]["matches"], 10);
    assert_eq!(words(&saved), words(include_str!("rules.pl")));
}

#[test]
fn a_strategy_opens_whole_with_its_answers() {
    let (replies, saved) = saved_again("example:nim", ":gabriel load strategy.pl\n:gabriel verify\n:gabriel save");
    assert_eq!((replies[1]["rules"].as_array().unwrap().len(), &replies[1]["proved"]), (11, &285.into()));
    assert_eq!(words(&saved), words(include_str!("strategy.pl")));
}
