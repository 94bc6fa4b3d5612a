//! Input and answers that are past the memory limit get one error, and the next query works.

use std::fs;

use tempfile::tempdir;

use crate::running::run_in;

fn refusal(options: &[&str], file: &str, entry: &str) -> String {
    let folder = tempdir().unwrap();
    ["a.pl", "a.sexp"].iter().for_each(|name| fs::write(folder.path().join(name), file).unwrap());
    let done = run_in(folder.path(), &[&["--memory-limit", "4M"], options].concat(), &format!("{entry}\n:mode\n"));
    assert!(done.status == Some(2) && done.output.contains("mode"), "{entry}: {}", done.errors);
    assert_eq!(done.errors.lines().filter(|line| line.starts_with("error")).count(), 1, "{entry}");
    done.errors
}

#[test]
fn a_term_that_shares_its_parts_is_not_written_without_end() {
    let (file, goal) = ("tree(0, _) :- !.\ntree(N, f(T, T)) :- M is N - 1, tree(M, T).\n", "tree(60, T)");
    for (options, entry) in [
        (&["a.pl"][..], format!("{goal}.")),
        (&["a.pl"], "(tree 60 ?T)".to_owned()),
        (&["a.pl", "--json"], format!("{goal}.")),
        (&["a.pl"], "tree(60, _T), write_canonical(_T).".to_owned()),
        (&["a.pl"], "tree(60, _T), assertz(big(_T)).\n:listing".to_owned()),
    ] {
        assert!(refusal(options, file, &entry).contains("memory"), "{entry}");
    }
}

#[test]
fn a_reply_in_json_does_not_grow_without_end() {
    for entry in [":all between(1, inf, X)", "repeat, write(abcdefgh), fail."] {
        assert!(refusal(&["--json"], "", entry).contains("memory"), "{entry}");
    }
}

#[test]
fn a_text_that_is_too_large_is_refused() {
    assert!(refusal(&[], &" ".repeat(5 << 20), ":load a.pl").contains("larger than the limit of 4 MB"));
    assert!(refusal(&[], &format!("p([{}]).", "a,".repeat(100_000)), ":load a.pl").contains("too large"));
    assert!(refusal(&[], &format!("(p [{}])", "a ".repeat(100_000)), ":load a.sexp").contains("too large"));
    assert!(refusal(&[], &"p(1,2,3).\n".repeat(300_000), ":load a.pl").contains("a.pl is only partly loaded"));
}

#[test]
fn an_error_far_along_a_line_gets_its_column() {
    assert!(refusal(&[], &format!("{}p(,).", "p(é). ".repeat(1000)), ":load a.pl").contains("a.pl:1:6003"));
}

#[test]
fn the_atoms_of_earlier_queries_are_freed_unless_they_are_in_use() {
    let query = |number| format!("atom_length(a{number:0400}, _), Name{number} = v{number}.\n");
    let input = format!("assertz(stored(kept)).\n{}stored(X).\n", (0..30_000).map(query).collect::<String>());
    let done = run_in(tempdir().unwrap().path(), &["--memory-limit", "8M"], &input);
    let answers: String = (0..30_000).map(|number| format!("Name{number} = v{number}.\n")).collect();
    assert!(done.output == format!("true.\n{answers}X = kept.\n"), "{:.300}", done.errors);
}
