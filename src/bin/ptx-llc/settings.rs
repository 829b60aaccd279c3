//! What the flags say, and the job that they add up to.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use ptx_isel::{Compiler, Extension, Mode, Modes, Options, Pass, ReadOptions, Target, Version};

use crate::flags::{self, suggestion};
use crate::output::Output;

/// The LLVM whose IR is read. Callers parse this out of `--version`.
const LLVM_VERSION: &str = "22.1.0";
const DEFAULT_CPU: &str = "sm_30";

pub struct Settings {
    pub inputs: Vec<PathBuf>,
    pub output: Option<PathBuf>,
    pub libraries: Vec<PathBuf>,
    pub extensions: Vec<PathBuf>,
    pub discard: bool,
    pub arch: Option<String>,
    pub cpu: String,
    pub features: Vec<String>,
    pub optimize: bool,
    pub threads: usize,
    pub modes: Modes,
    pub contract_fast: bool,
    pub fma_level: Option<usize>,
    pub flush: bool,
    pub flush_f32: Option<bool>,
    pub relaxed_atomicrmw: bool,
    pub min_byval_align: bool,
    pub print_after: Vec<Pass>,
    pub stop_after: Option<Pass>,
    pub run_passes: Vec<Pass>,
    pub trace_rules: bool,
    pub explain: bool,
    pub why_not: Option<String>,
    pub reading: ReadOptions,
    pub show_help: bool,
    pub show_version: bool,
}

pub enum Request {
    Compile(Box<Job>),
    Print(String),
    /// The command line is right, but a file that it names is not.
    Refuse(String),
}

pub struct Job {
    pub compiler: Compiler,
    /// `None` for standard input.
    pub input: Option<PathBuf>,
    pub libraries: Vec<PathBuf>,
    pub output: Output,
}

impl Default for Settings {
    fn default() -> Self {
        Settings {
            inputs: Vec::new(),
            output: None,
            libraries: Vec::new(),
            extensions: Vec::new(),
            discard: false,
            arch: None,
            cpu: DEFAULT_CPU.into(),
            features: Vec::new(),
            optimize: true,
            threads: 0,
            modes: Modes::default(),
            contract_fast: false,
            fma_level: None,
            flush: false,
            flush_f32: None,
            relaxed_atomicrmw: false,
            min_byval_align: false,
            print_after: Vec::new(),
            stop_after: None,
            run_passes: Vec::new(),
            trace_rules: false,
            explain: false,
            why_not: None,
            reading: ReadOptions::default(),
            show_help: false,
            show_version: false,
        }
    }
}

impl Settings {
    pub fn mode(&mut self, mode: Mode, on: bool) -> Result<(), String> {
        self.modes = self.modes.with(mode, on);
        Ok(())
    }

    pub fn request(mut self) -> Result<Request, String> {
        let known = Compiler::new(DEFAULT_CPU.parse().map_err(|_| "no default processor")?);
        if self.show_help {
            return Ok(Request::Print(flags::help()));
        }
        if self.show_version {
            let own = env!("CARGO_PKG_VERSION");
            return Ok(Request::Print(format!(
                "ptx-llc {own}\n  LLVM version {LLVM_VERSION} (the IR that it reads)\n"
            )));
        }
        let known = match Extension::stack(&self.extensions, |path| fs::read_to_string(path)) {
            Ok(extensions) => extensions.iter().fold(known, Compiler::with_extension),
            Err(errors) => return Ok(Request::Refuse(errors.to_string())),
        };
        if self.cpu == "help"
            || self.features.iter().any(|feature| feature.trim_start_matches('+') == "help")
        {
            return Ok(Request::Print(targets(&known)));
        }

        self.check_architecture()?;
        let (target, ptx) = self.target(&known)?;
        let contract =
            self.fma_level.map_or(self.contract_fast && self.optimize, |level| level > 0);
        let modes = self
            .modes
            .with(Mode::Contract, contract)
            .with(Mode::FlushF32, self.flush_f32.unwrap_or(self.flush));
        let (input, output) = self.files()?;
        let Settings {
            optimize,
            relaxed_atomicrmw,
            min_byval_align,
            threads,
            print_after,
            stop_after,
            run_passes,
            trace_rules,
            explain,
            why_not,
            reading,
            ..
        } = self;
        let options = Options {
            ptx,
            optimize,
            modes,
            relaxed_atomicrmw,
            min_byval_align,
            threads,
            print_after,
            stop_after,
            run_passes,
            trace_rules,
            explain,
            why_not,
        };
        let compiler = known.with_target(target).with_options(options).with_read_options(reading);
        Ok(Request::Compile(Box::new(Job { compiler, input, libraries: self.libraries, output })))
    }

    fn check_architecture(&mut self) -> Result<(), String> {
        let of_triple = self.reading.triple.as_deref().and_then(|triple| triple.split('-').next());
        match self.arch.as_deref().or(of_triple) {
            None | Some("nvptx64") => {}
            Some("nvptx") => {
                return Err(
                    "32-bit `nvptx` is not supported, as CUDA has dropped it; use `nvptx64`".into(),
                );
            }
            Some(other) => {
                return Err(format!("unknown architecture `{other}`; the only one is `nvptx64`"));
            }
        }
        // `-march` overrides the first part of the triple.
        if let (Some(arch), Some(triple)) = (&self.arch, &mut self.reading.triple) {
            triple.replace_range(..triple.find('-').unwrap_or(triple.len()), arch);
        }
        Ok(())
    }

    fn target(&self, known: &Compiler) -> Result<(Target, Option<Version>), String> {
        let (processors, versions) = (known.targets(), known.versions());
        let find =
            |name: &str| processors.iter().find(|(sm, _)| Some(*sm) == name.parse().ok()).copied();
        let mut processor = find(&self.cpu).ok_or_else(|| {
            let near = suggestion(&self.cpu, processors.iter().map(|(sm, _)| sm.to_string()));
            format!("unknown processor `{}`{near} (-mcpu=help lists them)", self.cpu)
        })?;
        let mut ptx = None;
        for feature in &self.features {
            let name = feature.strip_prefix('+').unwrap_or(feature);
            let version =
                name.strip_prefix("ptx").and_then(|digits| digits.parse().ok()).map(Version);
            match (version.filter(|version| versions.contains(version)), find(name)) {
                // As in llc, the highest wins.
                (Some(version), _) => ptx = ptx.max(Some(version)),
                (_, Some(other)) => processor = processor.max(other),
                _ => {
                    let near = suggestion(
                        feature,
                        versions.iter().map(|version| format!("+ptx{}", version.0)),
                    );
                    return Err(format!(
                        "unknown feature `{feature}`{near} (-mattr=help lists them)"
                    ));
                }
            }
        }
        Ok((processor.0, ptx))
    }

    fn files(&mut self) -> Result<(Option<PathBuf>, Output), String> {
        if let [first, second, ..] = &self.inputs[..] {
            return Err(format!(
                "expected one input, found `{}` and `{}`",
                first.display(),
                second.display()
            ));
        }
        let input = self.inputs.pop().filter(|path| path != Path::new("-"));
        let output = match self.output.take().or_else(|| input.as_deref().map(default_output)) {
            _ if self.discard => Output::Nowhere,
            Some(path) if path != Path::new("-") => Output::File(path),
            _ => Output::Stdout,
        };
        if let Output::File(output) = &output
            && output.is_file()
            && let Some(input) = input
                .iter()
                .chain(&self.libraries)
                .chain(&self.extensions)
                .find(|input| fs::canonicalize(output).ok() == fs::canonicalize(input).ok())
        {
            return Err(format!("the output would overwrite the input, `{}`", input.display()));
        }
        Ok((input, output))
    }
}

/// As llc names it: `in.ll` and `in.bc` give `in.s`, and any other name gets `.s` added.
fn default_output(input: &Path) -> PathBuf {
    match input.extension() {
        Some(extension) if extension == "ll" || extension == "bc" => input.with_extension("s"),
        _ => input.with_added_extension("s"),
    }
}

fn targets(known: &Compiler) -> String {
    let mut text = String::from("Available CPUs for this target:\n\n");
    for (sm, since) in known.targets() {
        let _ = writeln!(text, "  {:8} - From PTX {since}.", sm.to_string());
    }
    text += "\nAvailable features for this target:\n\n";
    for version in known.versions() {
        let _ = writeln!(text, "  ptx{:<5} - Use PTX version {version}.", version.0);
    }
    text
}
