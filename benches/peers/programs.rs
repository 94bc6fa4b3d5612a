//! The programs that are timed.

use std::ffi::OsStr;
use std::fmt::Write as _;
use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::Fallible;

/// Where Debian's `gprolog-doc` puts the classic programs, unless `CLASSIC` names another folder.
const CLASSIC: &str = "/usr/share/doc/gprolog-doc/examples/ExamplesPl";

/// Each program, and the repeats that take `gplc` about a second.
#[rustfmt::skip]
pub const REPEATS: [(&str, u32); 19] = [
    ("boyer", 100), ("browse", 110), ("cal", 1000), ("chat_parser", 500), ("crypt", 35000), ("ham", 160),
    ("meta_qsort", 10000), ("nand", 2000), ("nrev", 85), ("poly_10", 1800), ("qsort", 120000), ("queens", 150),
    ("queensn", 36), ("query", 27000), ("reducer", 1900), ("sdda", 160000), ("sendmore", 1200), ("tak", 1200),
    ("zebra", 2300),
];

/// Writes a version of a classic program that repeats its work, and uses no system's own list predicates.
pub fn classic_program(scratch: &Path, name: &str, repeats: u32) -> Fallible<PathBuf> {
    let source = Path::new(&env::var_os("CLASSIC").unwrap_or(CLASSIC.into())).join(format!("{name}.pl"));
    let bytes = fs::read(&source).map_err(|error| format!("cannot read {}: {error}", source.display()))?;
    let mut text = String::from_utf8_lossy(&bytes).replace(":- include(common).", "");
    let (mut goal, member) = ("benchmark(false)", "own_member(X, [X|_]).\nown_member(X, [_|T]) :- own_member(X, T).\n");
    match name {
        "boyer" => text = renamed(&text, "plus", "own_plus"),
        "chat_parser" => text = renamed(&text, "string", "own_string"),
        "nand" => text.insert_str(0, ":- dynamic(store_value/2).\n"),
        "nrev" => text = renamed(&text, "append", "my_append") + "get_cpu_time(0).\n",
        "query" => goal = "benchmark(fail)",
        "reducer" => text = renamed(&text, "member", "own_member").replace("\tappend(", "\tmy_append(") + member,
        "sdda" => {
            text = renamed(&renamed(&text, "member", "own_member"), "name", "atom_codes").replace("+ \"A\"", "+ 65");
            goal = "read_procedures(P, M, E), entry_exit_modes_list(P, M, E)";
        }
        _ => {}
    }
    writeln!(text, "\nmain :- again({repeats}), write(finished), nl.\nagain(0) :- !.")?;
    writeln!(text, "again(N) :- \\+ \\+ ({goal}), Left is N - 1, again(Left).")?;
    let program = scratch.join(format!("{name}.pl"));
    fs::write(&program, text)?;
    Ok(program)
}

fn renamed(text: &str, old: &str, new: &str) -> String {
    let (call, mut result) = (format!("{old}("), String::new());
    for piece in text.split_inclusive(&call) {
        let before = piece
            .strip_suffix(&call)
            .filter(|before| !before.ends_with(|last: char| last.is_alphanumeric() || last == '_'));
        result += &before.map_or_else(|| piece.to_owned(), |before| format!("{before}{new}("));
    }
    result
}

/// The programs in `benches/programs`, and one that is a million facts.
pub fn wide_programs(scratch: &Path) -> Fallible<Vec<PathBuf>> {
    let folder = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/programs"))?;
    let mut programs = folder.map(|entry| Ok(entry?.path())).collect::<Fallible<Vec<_>>>()?;
    programs.retain(|path| path.extension() == Some(OsStr::new("pl")));
    programs.sort();
    let mut facts = String::from("main :- f(1000000, A, B), write(A-B), nl.\n");
    for number in 1..=1_000_000_u64 {
        writeln!(facts, "f({number},k{},{}).", number * 7919 % 100_003, number * 104_729 % 1_000_003)?;
    }
    programs.push(scratch.join("consult1m.pl"));
    fs::write(scratch.join("consult1m.pl"), facts)?;
    Ok(programs)
}
