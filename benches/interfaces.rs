//! Times each way into hindsight beside SWI-Prolog, on a small job and on one ten times larger. It needs a Unix.
//!
//! `cargo bench --bench interfaces -- [WORD]...` runs the rows whose names hold one of the words, or all of them.
//! A time is the least processor time of a few runs, and covers the whole of a process.

use std::error::Error;
use std::fs::{self, File};
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, io, thread};

use hindsight::Prolog;
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use rexpect::session::PtySession;

type Fallible<T> = Result<T, Box<dyn Error>>;

const ROUNDS: usize = 3;

/// `data.pl` holds a row's lines. Each goal ends by writing `finished`, and so does each script.
const PROGRAM: &str = r#"
parent(tom, bob).
run(Goal) :- call(Goal), write(finished), nl.
read_all(Stream) :- repeat, read(Stream, Term), Term == end_of_file, !.
read_file :- open('data.pl', read, Stream), read_all(Stream).
write_terms(N) :- forall(between(1, N, I), (writeq(person(I, 'Name', [a, b], at("street", 1.5), X - Y * X + Y)), nl)).
write_clauses(N) :- forall(between(1, N, I), portray_clause((p(I, X) :- q(X, Y), (r(Y) -> s ; t)))).
write_list(N) :- numlist(1, N, List), write(List), nl.
"#;

struct Row {
    name: &'static str,
    /// The larger job.
    size: usize,
    line: fn(usize) -> String,
    way: Way,
}

/// In a goal or an entry, `N` stands for the size.
#[derive(Clone, Copy)]
enum Way {
    /// `-g`, with the lines on standard input.
    Goal(&'static str),
    /// The lines are piped to the top level, with these options.
    Pipe(&'static [&'static str]),
    /// One piped entry, and a goal with which SWI-Prolog prints the same.
    Entry(&'static [&'static str], &'static str, &'static str),
    /// The lines are typed at a terminal, each after the answer to the last.
    Prompt,
    /// The lines are asked through the library, and piped to SWI-Prolog.
    Rust,
}

const ALL: &str = "forall(between(1, N, X), format('X = ~q~n', [X]))";

const ROWS: &[Row] = &[
    Row { name: "start-up and one query", size: 1, line: query, way: Way::Pipe(&[]) },
    Row { name: "queries at the prompt", size: 2_000, line: query, way: Way::Prompt },
    Row { name: "piped queries", size: 100_000, line: query, way: Way::Pipe(&[]) },
    Row { name: "piped queries, `--json`", size: 100_000, line: query, way: Way::Pipe(&["--json"]) },
    Row { name: "queries from Rust", size: 100_000, line: query, way: Way::Rust },
    Row { name: "`:all` answers", size: 1_000_000, line: none, way: Way::Entry(&[], ":all between(1, N, X)", ALL) },
    Row {
        name: "`:all` answers, `--json`",
        size: 1_000_000,
        line: none,
        way: Way::Entry(&["--json"], ":all between(1, N, X)", ALL),
    },
    Row {
        name: "one long answer",
        size: 3_000_000,
        line: none,
        way: Way::Entry(&[], "numlist(1, N, L).", "write_list(N)"),
    },
    Row { name: "`write/1` of one long list", size: 3_000_000, line: none, way: Way::Goal("write_list(N)") },
    Row { name: "`writeq/1`", size: 300_000, line: none, way: Way::Goal("write_terms(N)") },
    Row { name: "`portray_clause/1`", size: 100_000, line: none, way: Way::Goal("write_clauses(N)") },
    Row { name: "`read/2` of facts from a file", size: 1_000_000, line: fact, way: Way::Goal("read_file") },
    Row { name: "`read/2` of rules from a file", size: 200_000, line: rule, way: Way::Goal("read_file") },
    Row {
        name: "`read/2` of facts from standard input",
        size: 1_000_000,
        line: fact,
        way: Way::Goal("read_all(user_input)"),
    },
    Row { name: "consulting facts", size: 1_000_000, line: fact, way: Way::Goal("consult(data)") },
    Row { name: "consulting rules", size: 100_000, line: rule, way: Way::Goal("consult(data)") },
    Row {
        name: "consulting rules, with the check for undefined calls",
        size: 100_000,
        line: rule,
        way: Way::Entry(&[], "[data].", "consult(data)"),
    },
];

fn none(_: usize) -> String {
    String::new()
}

fn query(number: usize) -> String {
    format!("parent(tom, X), Y is {number} + 1.\n")
}

fn fact(number: usize) -> String {
    format!("f({number}, k{}, {}).\n", number * 7919 % 100_003, number * 104_729 % 1_000_003)
}

fn rule(number: usize) -> String {
    let (head, test) = (format!("p{}", number / 4), "( Next > 100 -> parent(Head, 'a b') ; true )");
    format!(
        "% A step.\n{head}([Head|Tail], Sum) :-\n    Next is Sum + Head * {number},\n    {test},\n    {head}(Tail, Next).\n"
    )
}

fn main() -> Fallible<()> {
    let words: Vec<String> = env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let scratch = tempfile::tempdir()?;
    fs::write(scratch.path().join("program.pl"), PROGRAM)?;
    println!(
        "| Work | Size | hindsight | swipl -O | Ratio | Ratio at a tenth of the size |\n|---|--:|--:|--:|--:|--:|"
    );
    for row in ROWS.iter().filter(|row| words.is_empty() || words.iter().any(|word| row.name.contains(word))) {
        let race = |size| race(row, size, scratch.path()).map_err(|error| format!("{}: {error}", row.name));
        let ([ours, theirs], small) = (race(row.size)?, (row.size >= 10).then(|| race(row.size / 10)).transpose()?);
        let small = small.map(|[ours, theirs]| format!("{:.1}", theirs / ours)).unwrap_or_default();
        println!("| {} | {} | {ours:.3} s | {theirs:.3} s | {:.1} | {small} |", row.name, row.size, theirs / ours);
    }
    Ok(())
}

fn race(row: &Row, size: usize, folder: &Path) -> Fallible<[f64; 2]> {
    let lines: String = (1..=size).map(row.line).collect();
    fs::write(folder.join("data.pl"), &lines)?;
    let sized = |text: &str| text.replace('N', &size.to_string());
    let (goal, script) = (|goal| format!("run({})", sized(goal)), |text: &str| format!("{text}\nrun(true).\n"));
    let command = |program, first: &[&str], rest: &[&str]| {
        let mut command = Command::new(program);
        command.current_dir(folder).args(first).args(rest).arg("program.pl").env("HINDSIGHT_HISTORY", "");
        command
    };
    let ours = |options: &[&str]| command(env!("CARGO_BIN_EXE_hindsight"), &[], options);
    let swipl = |options: &[&str]| command("swipl", &["-O", "-q", "-f", "none"], options);
    let mut best = [f64::INFINITY; 2];
    for _ in 0..ROUNDS {
        let times = match row.way {
            Way::Goal(text) => {
                [run(ours(&["-g", &goal(text)]), &lines)?, run(swipl(&["-g", &goal(text), "-t", "halt"]), &lines)?]
            }
            Way::Pipe(options) => [run(ours(options), &script(&lines))?, run(swipl(&[]), &script(&lines))?],
            Way::Entry(options, entry, same) => {
                [run(ours(options), &script(&sized(entry)))?, run(swipl(&["-g", &goal(same), "-t", "halt"]), "")?]
            }
            Way::Prompt => [converse(ours(&[]), &lines)?, converse(swipl(&[]), &lines)?],
            Way::Rust => [embedded(&lines)?, run(swipl(&[]), &script(&lines))?],
        };
        best = [best[0].min(times[0]), best[1].min(times[1])];
    }
    Ok(best)
}

/// The processor time that `work` adds.
fn timed(who: UsageWho, work: impl FnOnce() -> Fallible<()>) -> Fallible<f64> {
    let now = || getrusage(who).map(|usage| (usage.user_time() + usage.system_time()).num_microseconds());
    let before = now()?;
    work()?;
    Ok((now()? - before) as f64 / 1e6)
}

fn run(mut command: Command, input: &str) -> Fallible<f64> {
    let files = tempfile::tempdir()?;
    let [typed, printed] = ["input", "output"].map(|name| files.path().join(name));
    fs::write(&typed, input)?;
    command.stdin(File::open(typed)?).stdout(File::create(&printed)?);
    timed(UsageWho::RUSAGE_CHILDREN, || {
        let status = command.status().map_err(|error| format!("cannot run {:?}: {error}", command.get_program()))?;
        let is_right = status.success() && io::read_to_string(File::open(&printed)?)?.contains("finished");
        if is_right { Ok(()) } else { Err(format!("{command:?} ended early, with {status}").into()) }
    })
}

fn converse(mut command: Command, lines: &str) -> Fallible<f64> {
    command.env("TERM", "xterm");
    timed(UsageWho::RUSAGE_CHILDREN, || {
        let mut terminal = rexpect::session::spawn_command(command, Some(60_000))?;
        terminal.exp_string("?- ")?;
        for line in lines.lines() {
            terminal.send_line(line)?;
            await_text(&mut terminal, "bob")?;
            await_text(&mut terminal, "?- ")?;
        }
        terminal.send_line("halt.")?;
        terminal.exp_eof()?;
        Ok(terminal.process().wait().map(drop)?)
    })
}

/// Rexpect's own wait looks only ten times a second.
fn await_text(terminal: &mut PtySession, text: &str) -> Fallible<()> {
    let (mut seen, start) = (String::new(), Instant::now());
    while !seen.ends_with(text) {
        match terminal.try_read() {
            Some(character) => seen.push(character),
            None if start.elapsed() > Duration::from_secs(60) => return Err(format!("no {text} in {seen}").into()),
            None => thread::sleep(Duration::from_micros(200)),
        }
    }
    Ok(())
}

fn embedded(lines: &str) -> Fallible<f64> {
    timed(UsageWho::RUSAGE_SELF, || {
        let mut prolog = Prolog::new();
        prolog.load(PROGRAM)?;
        lines
            .lines()
            .try_for_each(|line| Ok(prolog.query(line).first()?.ok_or("no answer")?.get::<i64>("Y").map(drop)?))
    })
}
