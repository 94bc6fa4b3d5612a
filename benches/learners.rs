//! Measures the learners, and prints Markdown tables: `cargo bench --bench learners -- [TABLE]...`.
//!
//! The tables are `matches`, `cores` and `strategies`, which together take under a minute, and `paper` and `kbnk`, which
//! are slower and run only when they are named. All but the first need Linux, for `taskset` and `/proc`.

use std::error::Error;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use hindsight::engine::{Engine, Host, Options, Recording};
use hindsight::learn::{Bench, Kind, Query, Store, share};
use hindsight::load::Text;
use hindsight::syntax::Syntax;
use serde_json::Value;

type Fallible<T = ()> = Result<T, Box<dyn Error>>;

const WORKLOADS: [&str; 7] =
    ["artificial1", "artificial2", "artificial3", "artificial4", "artificial5", "sentence", "blocks30"];
const GAMES: [&str; 6] = ["nim", "hanoi", "maze", "krk", "puzzle8", "puzzle15"];

/// Each rate and each time of the first two tables is the best of this many.
const ROUNDS: usize = 3;
const SPELL: Duration = Duration::from_millis(100);

fn main() -> Fallible {
    let names: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let is_named = |table: &str| names.iter().any(|name| name == table);
    if names.is_empty() || is_named("matches") {
        matches()?;
    }
    if names.is_empty() || is_named("cores") {
        cores()?;
    }
    if names.is_empty() || is_named("strategies") {
        strategies(&GAMES, &[":gabriel"])?;
    }
    if is_named("paper") {
        strategies(&GAMES, &[":gabriel --method paper"])?;
    }
    if is_named("kbnk") {
        strategies(&["kbnk"], &[":gabriel load example:kbnk_strategy", ":gabriel verify"])?;
    }
    Ok(())
}

/// Each of a domain's queries runs to its first answer, so the cost of opening a query is in the rate.
fn matches() -> Fallible {
    println!("\n| Million matches a second | Plain | Recording the proof | Learning from it |\n|---|--:|--:|--:|");
    for workload in WORKLOADS {
        let (mut engine, queries) = domain(workload)?;
        let mut bench = Bench::new(&mut engine);
        let proving = |recording| {
            let queries = &queries;
            move |bench: &mut Bench| queries.iter().for_each(|query| drop(bench.run(query, recording)))
        };
        let learning =
            |bench: &mut Bench| bench.train(&mut Store::default(), &queries, Kind::General, |_, _| ()).unwrap();
        let (plain, recorded) =
            (rate(&mut bench, proving(Recording::Off)), rate(&mut bench, proving(Recording::Proof)));
        println!("| {workload} | {plain:.0} | {recorded:.0} | {:.0} |", rate(&mut bench, learning));
    }
    Ok(())
}

fn domain(workload: &str) -> Fallible<(Engine, Vec<Query>)> {
    let example = |name: &str| hindsight::examples::find(name).map(|found| found.1).ok_or("an example is missing");
    let mut engine = Engine::new(Options::default(), Host::default());
    let program = Text::new("domain.sexp", example(workload.trim_end_matches("30"))?);
    engine.load(&program).map_err(hindsight::Error::from)?;
    let queries = engine.read(workload, example(&format!("{workload}.queries"))?, Syntax::Sexp);
    let queries = queries.into_iter().collect::<Result<_, _>>().map_err(hindsight::Error::from)?;
    Ok((engine, share(queries)))
}

/// In millions of matches for each second of this thread's CPU time.
fn rate(bench: &mut Bench, pass: impl Fn(&mut Bench)) -> f64 {
    let round = |_| {
        let (start, spent) = (cpu_time::ThreadTime::now(), bench.spent);
        while start.elapsed() < SPELL {
            (0..10).for_each(|_| pass(bench));
        }
        (bench.spent - spent) as f64 / start.elapsed().as_secs_f64() / 1e6
    };
    (0..ROUNDS).map(round).fold(0.0, f64::max)
}

fn cores() -> Fallible {
    println!("\n| Whole process | One core | Two cores | Ratio |\n|---|--:|--:|--:|");
    for (example, line) in [
        ("artificial4", ":curve example:artificial4 --trials 3000"),
        ("artificial4", ":compare example:artificial4"),
        ("krk", ":gabriel distances"),
        ("puzzle8", ":gabriel distances"),
    ] {
        let mut best = [f64::INFINITY; 2];
        for (cores, place) in [("0", 0), ("0,1", 1)].repeat(ROUNDS) {
            best[place] = best[place].min(run(cores, example, &[line])?.seconds);
        }
        let [one, two] = best;
        println!("| `{line}` on {example} | {one:.2} s | {two:.2} s | {:.2} |", one / two);
    }
    Ok(())
}

fn strategies(games: &[&str], lines: &[&str]) -> Fallible {
    println!(
        "\n| `{}` | Depth | Rules | Rule 0 | Proved | Mean length (optimal) | Time | Memory |",
        lines.join("`, `")
    );
    println!("|---|--:|--:|--:|---|---|--:|--:|");
    for game in games {
        let Run { reply, seconds, megabytes } = run("0,1", game, lines)?;
        let number = |key: &str| reply[key].as_f64().unwrap_or(f64::NAN);
        let (rules, by_search) = (reply["rules"].as_array().map_or(0, Vec::len), 100.0 * number("search_share"));
        let proof = match reply.get("samples") {
            Some(samples) => format!("none; won {} of {} games | ", samples["solved"], samples["games"]),
            None => format!(
                "{} of {} | {:.1} ({:.1})",
                reply["proved"],
                reply["states"],
                number("mean_length"),
                number("optimal_mean_length")
            ),
        };
        println!(
            "| {game} | {} | {rules} | {by_search:.0}% | {proof} | {seconds:.2} s | {megabytes} MB |",
            reply["depth"]
        );
    }
    Ok(())
}

struct Run {
    /// To the last line.
    reply: Value,
    seconds: f64,
    /// At the peak.
    megabytes: u64,
}

fn run(cores: &str, example: &str, lines: &[&str]) -> Fallible<Run> {
    let (start, mut command) = (Instant::now(), Command::new("taskset"));
    command.args(["-c", cores, env!("CARGO_BIN_EXE_hindsight"), "--json", &format!("example:{example}")]);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
    let (mut input, output) = child.stdin.take().zip(child.stdout.take()).ok_or("the pipes are missing")?;
    writeln!(input, "{}", lines.join("\n"))?;
    let reply = BufReader::new(output).lines().nth(lines.len() - 1).ok_or("there is no reply")??;
    // The process is still there, waiting for more input.
    let status = std::fs::read_to_string(format!("/proc/{}/status", child.id()))?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.trim_end_matches("kB").trim().parse().ok());
    drop(input);
    if !child.wait()?.success() {
        return Err(reply.into());
    }
    let megabytes = peak.map_or(0, |kilobytes: u64| kilobytes / 1024);
    Ok(Run { reply: serde_json::from_str(&reply)?, seconds: start.elapsed().as_secs_f64(), megabytes })
}
