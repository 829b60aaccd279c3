//! Grows the input tenfold along each axis, and shows how time and memory grow.

mod control;
mod data;
mod descriptions;
mod module;

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use clap::Parser;
use ptx_benchmarks::{Result, Text, measure, own_program, tool};

/// What ten times the input may cost.
const MAX_GROWTH: f64 = 12.0;

/// Grows the input tenfold along each axis, and shows how time and memory grow
#[derive(Parser)]
struct Options {
    /// Only the axes whose names contain one of these
    axes: Vec<String>,
    /// Multiplies every size
    #[arg(long, default_value_t = 1.0)]
    scale: f64,
    /// Takes the best of this many runs
    #[arg(long, default_value_t = 3)]
    runs: u32,
    /// Has `valgrind` count instructions, which neither caches nor other processes affect
    #[arg(long)]
    count: bool,
    /// Has `llvm-as` turn the modules into bitcode
    #[arg(long)]
    bitcode: bool,
    /// More flags for `ptx-llc`, such as -O0
    #[arg(long, allow_hyphen_values = true, default_value = "")]
    flags: String,
    /// `cargo bench` passes this
    #[arg(long, hide = true)]
    bench: bool,
}

/// A name, the smaller size, and what writes an input of any size.
type Axis = (&'static str, usize, fn(&mut Text, usize));

/// How an input is used.
#[derive(Clone, Copy)]
enum Use {
    Compile,
    Check,
    Load,
}

struct Bench<'a> {
    options: Options,
    scratch: &'a Path,
    assembler: Option<PathBuf>,
    valgrind: Option<PathBuf>,
}

#[derive(Clone, Copy)]
struct Cost {
    /// Milliseconds of CPU time, or millions of instructions.
    work: f64,
    memory: f64,
}

fn main() -> ExitCode {
    let options = Options::parse();
    ptx_benchmarks::run(Path::new(env!("CARGO_TARGET_TMPDIR")).join("scaling"), |scratch| {
        let assembler = options.bitcode.then(|| tool("llvm-as", "the modules stay text")).flatten();
        let valgrind = options.count.then(|| tool("valgrind", "time is measured")).flatten();
        Bench { options, scratch, assembler, valgrind }.run()
    })
}

impl Bench<'_> {
    fn run(&self) -> Result<()> {
        let modules = [control::AXES, data::AXES, module::AXES].concat();
        let groups = [
            ("ptx-llc", "ptx-llc", Use::Compile, &modules[..]),
            ("ptx-llc --isa", "ptx-llc", Use::Load, descriptions::AXES),
            ("ptx-isa check", "ptx-isa", Use::Check, descriptions::AXES),
        ];
        let (unit, meaning) = match self.valgrind {
            Some(_) => ("Mi", "millions of instructions"),
            None => ("ms", "CPU time"),
        };
        let filters = &self.options.axes;
        let is_chosen = |(name, ..): &&Axis| {
            filters.is_empty() || filters.iter().any(|filter| name.contains(filter))
        };
        let (mut count, mut steep, mut failed) = (0, 0, 0);
        for (title, program, usage, axes) in groups {
            if !axes.iter().any(|axis| is_chosen(&axis)) {
                continue;
            }
            let program = own_program(program, self.scratch)?;
            println!(
                "\n{title:<28}{:>9}{:>9}{:>9}{:>8}{:>9}{:>9}{:>8}",
                "n",
                format!("{unit} at n"),
                "at 10n",
                "growth",
                "MB at n",
                "at 10n",
                "growth"
            );
            for axis in axes.iter().filter(is_chosen) {
                count += 1;
                match self.grow(&program, usage, axis) {
                    Ok(growth) => steep += usize::from(growth > MAX_GROWTH),
                    Err(error) => {
                        println!("{:<28}{error}", axis.0);
                        failed += 1;
                    }
                }
            }
        }
        println!("\n`{unit}` is {meaning}. Growth leaves out what an input of size 1 costs.");
        println!("{steep} of {count} axes grew more than {MAX_GROWTH} times, and have a `!`.");
        println!("The inputs are in {}.", self.scratch.display());
        if failed == 0 { Ok(()) } else { Err(format!("{failed} axes were not measured").into()) }
    }

    /// Prints a row, and gives the greater of the growths of time and of memory.
    fn grow(&self, program: &Path, usage: Use, axis: &Axis) -> Result<f64> {
        let size = ((axis.1 as f64 * self.options.scale) as usize).max(2);
        let at = |size| self.measure(program, usage, axis, size);
        let (start, small, large) = (at(1)?, at(size)?, at(10 * size)?);
        let growth = |of: fn(Cost) -> f64| (of(large) - of(start)) / (of(small) - of(start));
        let (time, memory) = (growth(|cost| cost.work), growth(|cost| cost.memory));
        println!(
            "{:<28}{size:>9}{:>9.1}{:>9.1}{time:>8.1}{:>9.1}{:>9.1}{memory:>8.1}{}",
            axis.0,
            small.work,
            large.work,
            small.memory,
            large.memory,
            if time.max(memory) > MAX_GROWTH { " !" } else { "" }
        );
        Ok(time.max(memory))
    }

    fn measure(&self, program: &Path, usage: Use, axis: &Axis, size: usize) -> Result<Cost> {
        let &(name, _, write) = axis;
        let extension = if let Use::Compile = usage { "ll" } else { "isa" };
        let mut input = self.scratch.join(format!("{}-{size}.{extension}", name.replace(' ', "-")));
        Text::save(&input, |text| write(text, size))?;
        if let (Use::Compile, Some(assembler)) = (usage, &self.assembler) {
            measure(Command::new(assembler).arg("-disable-verify").arg(&input), None, 1)?;
            fs::remove_file(&input)?;
            input.set_extension("bc");
        }
        let (mut command, output) = (Command::new(program), self.scratch.join("out.ptx"));
        match usage {
            Use::Check => command.arg("check"),
            Use::Compile | Use::Load => command
                .args(["-mcpu=sm_90", "-j", "1", "-o"])
                .arg(&output)
                .args(self.options.flags.split_whitespace()),
        };
        if let Use::Load = usage {
            command.args(["examples/saxpy.ll", "--isa"]);
        }
        let timed = measure(command.arg(input), Some(&output), self.options.runs)?;
        let work = match &self.valgrind {
            Some(valgrind) => self.count_instructions(valgrind, &command)? / 1e6,
            None => timed.cpu * 1e3,
        };
        Ok(Cost { work, memory: timed.memory })
    }

    fn count_instructions(&self, valgrind: &Path, command: &Command) -> Result<f64> {
        let counts = self.scratch.join("counts");
        let mut counting = Command::new(valgrind);
        counting.args(["--tool=cachegrind", "--cache-sim=no"]);
        counting.arg(format!("--cachegrind-out-file={}", counts.display()));
        measure(counting.arg(command.get_program()).args(command.get_args()), None, 1)?;
        let last = BufReader::new(File::open(counts)?).lines().last().transpose()?;
        let total = last.as_deref().and_then(|line| line.strip_prefix("summary: "));
        Ok(total.ok_or("valgrind gave no summary")?.trim().parse()?)
    }
}
