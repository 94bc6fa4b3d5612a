//! Programs, queries, stored files and piped input, in the forms in which people's editors save them.

use std::fs;

use tempfile::tempdir;

use crate::running::{Run, file_of, hindsight, run_in};

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(bytes).collect()
}

/// The same text in other bytes. `comment` opens a comment in it.
fn forms(text: &str, comment: &str) -> Vec<(&'static str, Vec<u8>)> {
    let latin = [comment.as_bytes(), b" caf\xe9 \xa9 \xff\n"].concat();
    vec![
        ("clean", text.into()),
        ("CRLF", text.replace('\n', "\r\n").into()),
        ("CR", format!("{comment} note\n{text}").replace('\n', "\r").into()),
        ("UTF-8 with a mark", format!("\u{feff}{text}").into()),
        ("UTF-16LE", utf16(text, u16::to_le_bytes)),
        ("UTF-16BE", utf16(text, u16::to_be_bytes)),
        ("no final newline", text.trim_end().into()),
        ("tabs", text.replace(' ', "\t").replace('\n', "\t\n\t").into()),
        ("blank lines", format!("\n \n{}", text.replace('\n', "\n\n")).into()),
        ("no-break spaces", text.replace(' ', "\u{a0}").replace('\n', "\u{a0}\n").into()),
        ("Latin-1 in comments", [&latin, text.as_bytes(), &latin].concat()),
    ]
}

/// Saves each form under each name, and runs with that name in place of `FILE`.
fn check(names: &[&str], text: &str, comment: &str, arguments: &[&str], expected: &str) {
    let folder = tempdir().unwrap();
    fs::create_dir(folder.path().join("My Files")).unwrap();
    for ((form, bytes), name) in forms(text, comment).into_iter().zip(names.iter().cycle()) {
        fs::write(folder.path().join(name), bytes).unwrap();
        let arguments: Vec<String> = arguments.iter().map(|argument| argument.replace("FILE", name)).collect();
        let done = run_in(folder.path(), &arguments.iter().map(String::as_str).collect::<Vec<_>>(), "");
        assert!(
            done.status == Some(0) && done.output.contains(expected),
            "{form} in {name}:\n{}{}",
            done.output,
            done.errors
        );
    }
}

#[test]
fn a_program_means_the_same_however_it_is_saved() {
    let text = "likes(zoë, 'thé').\nlikes(sam, X) :-\n likes(zoë, X). % so\n?- write(ready).\n";
    let names = ["a.pl", "My Files/a b.pl", "A.PL", "a.pro", "A.PRO"];
    check(&names, text, "%", &["FILE", "-g", "likes(sam, X), write(X)"], "readythé");
    check(&names, text, "%", &["-g", "consult('FILE'), likes(sam, X), write(X)"], "readythé");
}

#[test]
fn s_expressions_mean_the_same_however_they_are_saved() {
    let text = "(\n (likes zoë thé) ; so\n (<- (likes sam ?X)\n (likes zoë ?X))\n)\n";
    check(&["a.sexp", "My Files/a b.SEXP"], text, ";", &["-e", ":load 'FILE'", "-e", "(likes sam ?X)"], "?X = thé");
}

#[test]
fn a_program_reads_the_same_terms_however_they_are_saved() {
    let goal = "open('FILE', read, S), read(S, A), read(S, B), read(S, C), writeq([A, B, C])";
    check(&["data"], "f(é, 0'., \"a.\").\ng(1.5) /*. */.\n", "%", &["-g", goal], "[f(é,46,\"a.\"),g(1.5),end_of_file]");
}

#[test]
fn queries_mean_the_same_however_they_are_saved() {
    let arguments = ["--json", "example:cup", "-e", ":learn --from 'FILE'"];
    for (text, comment) in [
        ("stable(obj1).\ngraspable(obj1).\n", "%"),
        ("?- stable(obj1).\n?- graspable(obj1).\n", "%"),
        ("(stable obj1)\n(graspable obj1)\n", ";"),
        ("?- (stable obj1)\n?- (graspable obj1)\n", ";"),
        (";\n(stable obj1) ; holds.\n(graspable obj1)\n", ";"),
    ] {
        check(&["q", "My Files/some queries.TXT"], text, comment, &arguments, "\"rules\":2");
    }
}

#[test]
fn stored_rules_and_strategies_mean_the_same_however_they_are_saved() {
    let names = ["kept.pl", "My Files/KEPT.PRO"];
    let rules = "hindsight_rules(1).\ncontrol_rule(liftable(_), (liftable(A) :- graspable(A), light(A)), 7).\n";
    check(&names, rules, "%", &["--json", "example:cup", "-e", ":rules --load 'FILE'"], "\"weight\":7");
    let strategy =
        "hindsight_strategy(1).\ndepth(1).\nrule([], [decrease(counters), balanced = no, minimise(counters)]).\n";
    let arguments = ["example:nim", "-e", ":gabriel load 'FILE'", "-e", ":gabriel verify"];
    check(&names, strategy, "%", &arguments, "Proved for all 408");
}

#[test]
fn piped_input_means_the_same_however_it_is_saved() {
    let text = "?- member(X,\n [é, b]).\n;\nread(T).\ndata.\n?- (= ?Y 1)\n:set depth 9\n";
    let folder = tempdir().unwrap();
    for (form, bytes) in forms(text, "%") {
        let done: Run = hindsight(folder.path(), &[]).stdin(file_of(bytes)).output().unwrap().into();
        let expected = "X = é ;\nX = b.\nT = data.\n?Y = 1.\ndepth = 9\n";
        assert_eq!((done.status, &*done.output, &*done.errors), (Some(0), expected, ""), "{form}");
    }
}

#[test]
fn a_program_gets_the_bytes_of_its_input_as_they_are() {
    let goal = "findall(B, (between(1, 4, _), get_byte(B)), Bytes), print(Bytes)";
    let done = hindsight(tempdir().unwrap().path(), &["-g", goal]).stdin(file_of(b"\xff\xfea\0")).output().unwrap();
    assert_eq!(done.stdout, b"[255,254,97,0]");
}

#[test]
fn what_cannot_be_read_gets_its_place_and_its_cause() {
    let cases: [(&str, &[u8], &str); 8] = [
        ("a.pl", b"p(1).\np('caf\xe9').\n", "not UTF-8"),
        ("a.pl", b"p(1).\np(caf\xe9).\n", "not UTF-8"),
        ("a.pl", b"p(1).\np(\"caf\xe9\").\n", "not UTF-8"),
        ("a.pl", "p(1).\np(‘a b’).\n".as_bytes(), "curly quote"),
        ("a.sexp", b"(p 1)\n(p caf\xe9)\n", "not UTF-8"),
        ("a.sexp", b"(p 1)\n(p |caf\xe9|)\n", "not UTF-8"),
        ("a.sexp", "(p 1)\n(p “a b”)\n".as_bytes(), "curly quote"),
        ("a.sexp", b"(p 1)\n(1 a b)\n", "the letter l"),
    ];
    let folder = tempdir().unwrap();
    for (name, bytes, cause) in cases {
        fs::write(folder.path().join(name), bytes).unwrap();
        let loaded = run_in(folder.path(), &[name, "-g", "forall(p(X), print(X))"], "");
        assert_eq!(loaded.output, "1");
        let asked = run_in(folder.path(), &["-e", &format!(":learn --from {name}")], "");
        let piped = hindsight(folder.path(), &[]).stdin(file_of(bytes)).output().unwrap().into();
        for (done, name) in [(loaded, name), (asked, name), (piped, "input")] {
            let is_told = done.errors.contains(&format!("{name}:2:")) && done.errors.contains(cause);
            assert!(is_told && done.status == Some(2), "{}", done.errors);
        }
    }
}

#[test]
fn a_stored_file_is_not_mistaken_for_the_program_of_the_same_name() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("family.pl"), "p :- q.\nq.\n").unwrap();
    let done = run_in(folder.path(), &["family"], ":learn p\n:rules --save family\n:rules --load family\n");
    assert_eq!(done.status, Some(0), "{}", done.errors);
}
