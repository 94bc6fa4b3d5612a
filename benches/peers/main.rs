//! Times whole processes beside GNU Prolog's native compiler and SWI-Prolog. `docs/speed.md` says how to run it.
//!
//! `cargo bench --bench peers -- [classic|wide|short]... [NAME]...`

mod programs;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::Instant;
use std::{env, fs};

use programs::{REPEATS, classic_program, wide_programs};

type Fallible<T> = Result<T, Box<dyn Error>>;

const HINDSIGHT: &str = env!("CARGO_BIN_EXE_hindsight");
const ROUNDS: usize = 3;

/// A run of a few milliseconds varies more, and costs less.
const SHORT_ROUNDS: usize = 15;

fn main() -> Fallible<()> {
    let words: Vec<String> = env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let (suites, names): (Vec<&str>, Vec<&str>) =
        words.iter().map(String::as_str).partition(|word| ["classic", "wide", "short"].contains(word));
    let chosen = |among: &[&str], one: &str| among.is_empty() || among.contains(&one);
    let scratch = tempfile::tempdir()?;
    let classics = |divisor: u32| -> Fallible<Vec<PathBuf>> {
        let wanted = REPEATS.into_iter().filter(|(name, _)| chosen(&names, name));
        wanted.map(|(name, repeats)| classic_program(scratch.path(), name, repeats.div_ceil(divisor))).collect()
    };
    if chosen(&suites, "classic") {
        classic(&classics(1)?)?;
    }
    if chosen(&suites, "wide") {
        let mut programs = wide_programs(scratch.path())?;
        programs.retain(|program| chosen(&names, &stem(program)));
        wide(&programs)?;
    }
    if chosen(&suites, "short") {
        println!("\n| Share of the repeats | Time, in the mean | Against `--no-native` | Worst |\n|--:|--:|--:|--:|");
        [100_000, 1000, 100, 10].into_iter().try_for_each(|divisor| short(divisor, &classics(divisor)?))?;
    }
    Ok(())
}

fn classic(programs: &[PathBuf]) -> Fallible<()> {
    println!(
        "\n| Program | hindsight | Times `gplc` | Times `swipl` | `--no-native`, times `swipl` |\n|---|--:|--:|--:|--:|"
    );
    let mut ratios = Vec::new();
    for program in programs {
        let (native, interpreted) = (ours(&["--iso"], program), ours(&["--iso", "--no-native"], program));
        let [native, interpreted, gplc, swipl] =
            race([native, interpreted, compiled_by_gplc(program)?, swipl(&["--traditional"], program)], ROUNDS)?;
        let row = [gplc / native, swipl / native, swipl / interpreted];
        println!("| {} | {native:.3} s | {:.2} | {:.2} | {:.2} |", stem(program), row[0], row[1], row[2]);
        ratios.push(row);
    }
    let [gplc, swipl, interpreted] = geometric_means(&ratios);
    println!("| **Geometric mean** | | **{gplc:.2}** | **{swipl:.2}** | **{interpreted:.2}** |");
    Ok(())
}

fn wide(programs: &[PathBuf]) -> Fallible<()> {
    println!("\n| Program | hindsight | Times `swipl` | `--no-native`, times `swipl` | Memory | `swipl`'s |");
    println!("|---|--:|--:|--:|--:|--:|");
    let mut ratios = Vec::new();
    for program in programs {
        let [native, interpreted, peer] =
            race([ours(&[], program), ours(&["--no-native"], program), swipl(&[], program)], ROUNDS)?;
        let (row, memory) =
            ([peer / native, peer / interpreted], [peak(&ours(&[], program))?, peak(&swipl(&[], program))?]);
        println!(
            "| {} | {native:.3} s | {:.2} | {:.2} | {} MB | {} MB |",
            stem(program),
            row[0],
            row[1],
            memory[0],
            memory[1]
        );
        ratios.push(row);
    }
    let [native, interpreted] = geometric_means(&ratios);
    println!("| **Geometric mean** | | **{native:.2}** | **{interpreted:.2}** | | |");
    Ok(())
}

/// What the native tier costs a run that is too short to gain from it.
fn short(divisor: u32, programs: &[PathBuf]) -> Fallible<()> {
    let mut rows = Vec::new();
    for program in programs {
        let [on, off] = race([ours(&["--iso"], program), ours(&["--iso", "--no-native"], program)], SHORT_ROUNDS)?;
        rows.push([1e3 * on, on / off]);
    }
    let ([time, ratio], all) = (geometric_means(&rows), rows.iter().zip(programs));
    if let Some((worst, program)) = all.max_by(|this, that| this.0[1].total_cmp(&that.0[1])) {
        println!("| 1/{divisor} | {time:.1} ms | {ratio:.2} | {:.2} ({}) |", worst[1], stem(program));
    }
    Ok(())
}

fn geometric_means<const N: usize>(rows: &[[f64; N]]) -> [f64; N] {
    std::array::from_fn(|column| (rows.iter().map(|row| row[column].ln()).sum::<f64>() / rows.len() as f64).exp())
}

/// The best wall time of each, in alternating runs that must print the same.
fn race<const N: usize>(mut contestants: [Command; N], rounds: usize) -> Fallible<[f64; N]> {
    let (mut best, mut printed) = ([f64::INFINITY; N], None);
    for _ in 0..rounds {
        for (command, best) in contestants.iter_mut().zip(&mut best) {
            let start = Instant::now();
            let output = run(command)?;
            *best = best.min(start.elapsed().as_secs_f64());
            if *printed.get_or_insert_with(|| output.stdout.clone()) != output.stdout {
                return Err(format!("{command:?} gave {output:?}").into());
            }
        }
    }
    Ok(best)
}

/// The most megabytes that a command has resident, by GNU time.
fn peak(command: &Command) -> Fallible<u64> {
    let output = run(Command::new("time").args(["-f", "%M"]).arg(command.get_program()).args(command.get_args()))?;
    Ok(String::from_utf8_lossy(&output.stderr).lines().last().unwrap_or_default().parse::<u64>()? >> 10)
}

fn run(command: &mut Command) -> Fallible<Output> {
    let output = command.output().map_err(|error| format!("cannot run {:?}: {error}", command.get_program()))?;
    if output.status.success() { Ok(output) } else { Err(format!("{command:?} gave {output:?}").into()) }
}

fn ours(options: &[&str], program: &Path) -> Command {
    let mut command = Command::new(HINDSIGHT);
    command.args(options).args(["-g", "main"]).arg(program);
    command
}

fn swipl(options: &[&str], program: &Path) -> Command {
    let mut command = Command::new("swipl");
    command.args(options).args(["-O", "-q", "-f", "none", "-g", "main", "-t", "halt"]).arg(program);
    command
}

/// Compiling is left out of GNU Prolog's time, though it is part of hindsight's.
fn compiled_by_gplc(program: &Path) -> Fallible<Command> {
    let (start, executable) = (program.with_file_name("start.pl"), program.with_extension("exe"));
    fs::write(&start, ":- initialization((main -> halt ; halt(1))).\n")?;
    let mut compiler = Command::new("gplc");
    compiler.args(["--fast-math", "--no-top-level", "-o"]).args([&executable, program, &start]);
    run(&mut compiler).map(|_| Command::new(executable))
}

fn stem(program: &Path) -> String {
    program.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
