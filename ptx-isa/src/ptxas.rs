//! Finds NVIDIA's assembler, learns which targets it knows, and runs it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::{env, fs, io};

use ptx_isel_dsl::Kernel;
use ptx_isel_tables::{Sm, Target, Version};

const MISSING: &str = "\
error: cannot find `ptxas`, NVIDIA's assembler
  help: it comes with the CUDA toolkit, or with `pip install nvidia-cuda-nvcc-cu12`, which puts it
        in `site-packages/nvidia/cuda_nvcc/bin`; it needs no GPU
  help: name it with `--ptxas` or `PTXAS`, put it on the path, or set `CUDA_HOME`
";

pub struct Ptxas {
    path: PathBuf,
    /// The `-arch` for each processor that it knows. An old one is assembled for a newer one.
    archs: BTreeMap<Sm, Sm>,
    versions: BTreeSet<Version>,
}

/// Why a module did not assemble.
pub struct Refusal {
    /// The first error of each kernel that has one, by its place in the module.
    pub located: BTreeMap<usize, String>,
    /// What there is to say if none has.
    pub reason: String,
}

fn locate() -> Option<PathBuf> {
    let name = Path::new("ptxas").with_extension(env::consts::EXE_EXTENSION);
    let path = env::var_os("PATH").unwrap_or_default();
    let toolkit = env::var_os("CUDA_HOME").map(|home| Path::new(&home).join("bin"));
    let mut candidates = env::split_paths(&path).chain(toolkit).map(|folder| folder.join(&name));
    env::var_os("PTXAS").map(PathBuf::from).or_else(|| candidates.find(|file| file.is_file()))
}

impl Ptxas {
    /// Finds it, unless `path` is given, and asks it about `targets`, which are in order.
    pub fn find(path: Option<PathBuf>, targets: &[Target]) -> Result<Ptxas, String> {
        let path = path.or_else(locate).ok_or(MISSING)?;
        let mut ptxas = Ptxas { path, archs: BTreeMap::new(), versions: BTreeSet::new() };
        let help = ptxas.run(|command| command.arg("--help").output())?.stdout;
        let offered: BTreeSet<_> =
            String::from_utf8_lossy(&help).split('\'').filter_map(Sm::from_name).collect();

        let mut tried = BTreeSet::new();
        for &target in targets {
            let arch = offered.iter().find(|arch| arch.includes(target.sm));
            let is_new = tried.insert(target.sm);
            let is_known = ptxas.archs.contains_key(&target.sm);
            if let Some(&arch) = arch
                && (is_new || is_known && !ptxas.versions.contains(&target.ptx))
                && ptxas.assemble_for(arch, target, &[])?.is_ok()
            {
                ptxas.archs.insert(target.sm, arch);
                ptxas.versions.insert(target.ptx);
            }
        }
        match ptxas.archs.is_empty() {
            true => {
                Err(format!("error: {} assembles for none of the targets\n", ptxas.path.display()))
            }
            false => Ok(ptxas),
        }
    }

    pub fn knows(&self, target: Target) -> bool {
        self.archs.contains_key(&target.sm) && self.versions.contains(&target.ptx)
    }

    /// The outer error is for an assembler that cannot be run.
    pub fn assemble(
        &self,
        target: Target,
        kernels: &[&Kernel],
    ) -> Result<Result<(), Refusal>, String> {
        self.assemble_for(self.archs[&target.sm], target, kernels)
    }

    fn assemble_for(
        &self,
        arch: Sm,
        target: Target,
        kernels: &[&Kernel],
    ) -> Result<Result<(), Refusal>, String> {
        let output = self.run(|command| {
            let folder = tempfile::tempdir()?;
            let [input, output] = ["in.ptx", "out.cubin"].map(|name| folder.path().join(name));
            fs::write(&input, Kernel::module(target, kernels))?;
            // With optimisation, an instruction whose result is unused would not be compiled.
            command
                .args(["-O0", "-w", "-arch", &arch.to_string(), "-o"])
                .args([output, input])
                .output()
        })?;
        Ok(if output.status.success() { Ok(()) } else { Err(refusal(&output, kernels.len())) })
    }

    fn run(&self, run: impl FnOnce(&mut Command) -> io::Result<Output>) -> Result<Output, String> {
        run(&mut Command::new(&self.path))
            .map_err(|error| format!("error: cannot run {}: {error}\n", self.path.display()))
    }
}

/// Reads lines such as `ptxas in.ptx, line 7; error   : Unknown modifier '.x'`.
fn refusal(output: &Output, kernels: usize) -> Refusal {
    let (mut located, mut first) = (BTreeMap::new(), None);
    for line in String::from_utf8_lossy(&output.stderr).lines() {
        let Some((head, message)) = line.split_once(" : ") else { continue };
        if !["error", "fatal"].iter().any(|level| head.trim_end().ends_with(level)) {
            continue;
        }
        let number = || head.rsplit_once(", line ")?.1.split_once(';')?.0.parse::<usize>().ok();
        let place = number().and_then(|number| number.checked_sub(Kernel::FIRST_LINE));
        if let Some(place) = place.filter(|&place| place < kernels) {
            located.entry(place).or_insert_with(|| message.to_owned());
        }
        first.get_or_insert_with(|| message.to_owned());
    }
    let reason = first.unwrap_or_else(|| format!("it fails without a message ({})", output.status));
    Refusal { located, reason }
}
