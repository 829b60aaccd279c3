//! Compiles one module in each way, beside what that way is compared with.

use std::fs::File;
use std::hash::{DefaultHasher, Hasher};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::Command;

use clap::ValueEnum;
use ptx_benchmarks::{Result, Usage, measure};

use crate::folder::Module;
use crate::{EXTENSION, Feature};

/// A module is large if `llc -O2` takes longer than this, in seconds.
pub const LARGE: f64 = 0.5;

pub struct Setup<'a> {
    pub ptx_llc: PathBuf,
    pub llc: Option<PathBuf>,
    pub ptxas: Option<PathBuf>,
    pub library: PathBuf,
    pub flags: &'a str,
    pub runs: u32,
    pub scratch: &'a Path,
}

#[derive(Clone, Copy)]
pub struct Comparison {
    pub ours: Usage,
    /// `None` without llc.
    pub other: Option<Usage>,
}

/// All that was measured on one module.
pub struct Results {
    pub name: String,
    /// At `-O2`, as text if there is text.
    pub plain: Comparison,
    pub has_debug_info: bool,
    pub features: Vec<(Feature, Comparison)>,
}

impl Results {
    pub fn is_large(&self) -> bool {
        self.plain.other.is_some_and(|llc| llc.cpu > LARGE)
    }

    pub fn of(&self, feature: Feature) -> Option<Comparison> {
        self.features.iter().find(|(other, _)| *other == feature).map(|found| found.1)
    }
}

impl Setup<'_> {
    /// A feature that fails is reported, and left out.
    pub fn compare(&self, module: &Module, features: &[Feature]) -> Result<Results> {
        let input = module.any_form().ok_or("it has no form that can be read")?;
        let run = Run { setup: self, module, input };
        let plain = run.beside_llc("-O2", "plain")?;
        let has_debug_info = directive(&run.output("plain"), ".file")?.is_some();
        let mut results =
            Results { name: module.name.clone(), plain, has_debug_info, features: Vec::new() };
        for &feature in features {
            match run.feature(feature, plain) {
                Ok(found) => results.features.extend(found.map(|found| (feature, found))),
                Err(error) => {
                    let feature = feature.to_possible_value().unwrap_or_default();
                    println!("{}: {} is left out: {error}", module.name, feature.get_name());
                }
            }
        }
        Ok(results)
    }
}

#[derive(Clone, Copy)]
struct Run<'a> {
    setup: &'a Setup<'a>,
    module: &'a Module,
    input: &'a Path,
}

impl Run<'_> {
    fn feature(self, feature: Feature, plain: Comparison) -> Result<Option<Comparison>> {
        let Run { setup, module, .. } = self;
        let beside_plain = |ours| Comparison { ours, other: Some(plain.ours) };
        let adding = |flag: &str, file: &Path| {
            let mut command = self.ptx_llc("-O2", "1");
            self.compile(command.arg(flag).arg(file), "other").map(beside_plain)
        };
        Ok(Some(match (feature, &module.text, &module.bitcode, &setup.ptxas) {
            (Feature::Text, Some(_), ..) | (Feature::Bitcode, None, ..) => plain,
            (Feature::Bitcode, _, Some(input), _) => {
                Run { input, ..self }.beside_llc("-O2", "other")?
            }
            (Feature::Unoptimised, ..) => self.beside_llc("-O0", "other")?,
            (Feature::Link, ..) => adding("--link", &setup.library)?,
            (Feature::Isa, ..) => adding("--isa", EXTENSION.as_ref())?,
            (Feature::Threads, ..) => {
                let ours = self.compile(&mut self.ptx_llc("-O2", "2"), "other")?;
                if digest(&self.output("other"))? != digest(&self.output("plain"))? {
                    return Err("THE OUTPUT OF -j 2 DIFFERS FROM THAT OF -j 1".into());
                }
                beside_plain(ours)
            }
            (Feature::Cubin, .., Some(ptxas)) => {
                let finish = |usage: Usage, name| -> Result<_> {
                    Ok(usage.then(self.assemble(ptxas, &self.output(name))?))
                };
                let other = plain.other.map(|llc| finish(llc, "plain-llc")).transpose()?;
                Comparison { ours: finish(plain.ours, "plain")?, other }
            }
            _ => return Ok(None),
        }))
    }

    fn beside_llc(self, level: &str, name: &str) -> Result<Comparison> {
        let ours = self.compile(&mut self.ptx_llc(level, "1"), name)?;
        let llc = |llc| self.compile(Command::new(llc).arg(level), &format!("{name}-llc"));
        Ok(Comparison { ours, other: self.setup.llc.as_ref().map(llc).transpose()? })
    }

    fn ptx_llc(self, level: &str, threads: &str) -> Command {
        let mut command = Command::new(&self.setup.ptx_llc);
        // With this flag both compilers give atomics the same meaning.
        command.args([level, "-j", threads, "--relaxed-atomicrmw"]);
        command
    }

    fn output(self, name: &str) -> PathBuf {
        self.setup.scratch.join(name).with_extension("ptx")
    }

    fn compile(self, command: &mut Command, name: &str) -> Result<Usage> {
        let flags = [&self.module.flags, self.setup.flags].map(str::split_whitespace);
        let output = self.output(name);
        command.args(flags.into_iter().flatten()).arg(self.input).arg("-o").arg(&output);
        measure(command, Some(&output), self.setup.runs)
    }

    /// Once only, since it is slow.
    fn assemble(self, ptxas: &Path, ptx: &Path) -> Result<Usage> {
        let target = directive(ptx, ".target")?.ok_or("the PTX has no target")?;
        let processor = target.split(',').next().unwrap_or_default();
        let cubin = ptx.with_extension("cubin");
        let mut command = Command::new(ptxas);
        command.args(["-c", "-arch", processor]).arg(ptx).arg("-o").arg(&cubin);
        measure(&mut command, Some(&cubin), 1)
    }
}

/// What follows the first use of a directive.
fn directive(ptx: &Path, name: &str) -> Result<Option<String>> {
    for line in BufReader::new(File::open(ptx)?).split(b'\n') {
        if let Some(rest) = line?.trim_ascii().strip_prefix(name.as_bytes()) {
            return Ok(Some(String::from_utf8_lossy(rest.trim_ascii()).into()));
        }
    }
    Ok(None)
}

fn digest(path: &Path) -> Result<u64> {
    let mut hasher = DefaultHasher::new();
    for line in BufReader::new(File::open(path)?).split(b'\n') {
        std::hash::Hash::hash(&line?, &mut hasher);
    }
    Ok(hasher.finish())
}
