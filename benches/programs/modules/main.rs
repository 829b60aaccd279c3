//! Times each feature on some modules, beside llc. See docs/performance.md.

mod authoring;
mod compare;
mod folder;
mod kernels;
mod plot;
mod samples;
mod table;

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use clap::{Parser, ValueEnum};
use ptx_benchmarks::{Result, Text, measure, own_program, tool};

use crate::compare::{Results, Setup};
use crate::folder::Module;

const EXTENSION: &str = "benches/programs/modules/samples/extension.isa";

/// Times each feature on some modules, beside llc. Paths start at the root of the checkout
#[derive(Parser)]
struct Options {
    /// Folders of .ll and .bc files, with any flags in NAME.flags [default: the samples]
    folders: Vec<PathBuf>,
    /// More flags for both compilers, such as -mcpu=sm_90
    #[arg(long, allow_hyphen_values = true, default_value = "")]
    flags: String,
    /// What to time
    #[arg(long, value_delimiter = ',')]
    #[arg(default_value = "text,bitcode,O0,link,isa,threads,cubin,ptx-isa")]
    only: Vec<Feature>,
    /// The library for `link`, such as libdevice [default: a sample]
    #[arg(long, value_name = "FILE")]
    library: Option<PathBuf>,
    /// Takes the best of this many runs
    #[arg(long, default_value_t = 3)]
    runs: u32,
    /// Draws the compile times in this SVG file
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    /// `cargo bench` passes this
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Feature {
    Text,
    Bitcode,
    #[value(name = "O0")]
    Unoptimised,
    /// What `--link` adds
    Link,
    /// What `--isa` adds
    Isa,
    /// `-j 2` beside `-j 1`
    Threads,
    /// Each compiler and then `ptxas`
    Cubin,
    /// The commands of `ptx-isa`
    #[value(name = "ptx-isa")]
    Commands,
    /// `cargo build` after an edit to an .isa file, in a copy of the checkout
    Rebuild,
}

fn main() -> ExitCode {
    let options = Options::parse();
    ptx_benchmarks::run(Path::new(env!("CARGO_TARGET_TMPDIR")).join("modules"), |scratch| {
        let wants = |feature| options.only.contains(&feature);
        let ptxas = (wants(Feature::Cubin) || wants(Feature::Commands))
            .then(|| tool("ptxas", "nothing is assembled"))
            .flatten();
        let mut features = options.only.clone();
        features.retain(|feature| !matches!(feature, Feature::Commands | Feature::Rebuild));
        if !features.is_empty() {
            time_modules(&options, &features, ptxas.clone(), scratch)?;
        }
        if wants(Feature::Commands) {
            let ptx_isa = own_program("ptx-isa", scratch)?;
            authoring::time_commands(&ptx_isa, ptxas.as_deref(), options.runs);
        }
        if wants(Feature::Rebuild) {
            authoring::time_rebuild(options.runs)?;
        }
        Ok(())
    })
}

fn time_modules(
    options: &Options,
    features: &[Feature],
    ptxas: Option<PathBuf>,
    scratch: &Path,
) -> Result<()> {
    let mut modules = find_modules(options, scratch)?;
    let mut library = scratch.join("library.ll");
    samples::write_library(&library)?;
    if let Some(llvm_as) = tool("llvm-as", "text is not turned into bitcode") {
        let assemble = |text: &Path, name: &str| {
            let bitcode = scratch.join(name).with_extension("bc");
            let outcome =
                measure(Command::new(&llvm_as).arg(text).arg("-o").arg(&bitcode), None, 1);
            outcome.map(|_| bitcode).map_err(|error| println!("{error}")).ok()
        };
        library = assemble(&library, "library").unwrap_or(library);
        for (number, module) in modules.iter_mut().enumerate() {
            if let (Some(text), None) = (&module.text, &module.bitcode) {
                module.bitcode = assemble(text, &number.to_string());
            }
        }
    }
    let setup = Setup {
        ptx_llc: own_program("ptx-llc", scratch)?,
        llc: tool("llc", "nothing is compared with it"),
        ptxas,
        library: options.library.clone().unwrap_or(library),
        flags: &options.flags,
        runs: options.runs,
        scratch,
    };

    table::print_heading(features);
    let compare = |module: &Module| {
        let results = setup.compare(module, features);
        let results = results.map_err(|error| println!("{} is left out: {error}", module.name));
        results.inspect(|results| table::print_module(results, features)).ok()
    };
    let all: Vec<Results> = modules.iter().filter_map(compare).collect();
    if all.is_empty() {
        return Err("no module was measured".into());
    }
    table::print_summary(&all, features);
    options.plot.iter().try_for_each(|path| Text::save(path, |out| plot::draw(out, &all)))
}

fn find_modules(options: &Options, scratch: &Path) -> Result<Vec<Module>> {
    if options.folders.is_empty() {
        let folder = scratch.join("samples");
        samples::write(&folder)?;
        return folder::modules(&folder);
    }
    let found: Result<Vec<_>> = options.folders.iter().map(|it| folder::modules(it)).collect();
    Ok(found?.into_iter().flatten().collect())
}
