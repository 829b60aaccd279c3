//! Each example is simulated, assembled, and launched if `$PTX_GPU` asks for a GPU.

#![allow(clippy::duplicate_mod, reason = "each example stands alone")]
#![allow(dead_code, reason = "the examples' `main`s")]

#[path = "../../examples/extend.rs"]
mod extend;
#[path = "../../examples/fuse.rs"]
mod fuse;
#[path = "../../examples/matmul.rs"]
mod matmul;
#[path = "../../examples/saxpy.rs"]
mod saxpy;
#[path = "../../examples/warp_sum.rs"]
mod warp_sum;

use libtest_mimic::{Failed, Trial};
use ptx_device::{Device, Machine};
use ptx_isel::build::Module;

use crate::{compiler, support, wmma};

type Build = fn() -> Module;
type Run = fn(&mut dyn Device) -> saxpy::common::Result;

pub fn trials() -> Vec<Trial> {
    fn formula() -> fuse::Formula {
        fuse::Formula::parse("a*b + sin(c) - 2.5 / sqrt(abs(-a))").unwrap()
    }
    let examples: [(&str, Build, Run); 4] = [
        ("saxpy", saxpy::module, saxpy::run),
        ("warp_sum", warp_sum::module, warp_sum::run),
        ("matmul", matmul::module, matmul::run),
        ("fuse", || formula().module(), |device| formula().run(device)),
    ];
    let mut trials = trials![
        the_manual_quotes_the_extension_example,
        a_used_compiler_gives_the_same_text,
        explanations_name_the_lines_of_rust
    ];
    for (name, module, run) in examples {
        let ptx = move || compiler().compile(&module()).unwrap().to_string();
        let run_on = move |machine: Machine, ptx: &str| -> Result<(), Failed> {
            Ok(run(&mut *machine.load(ptx)?)?)
        };
        let (ptxas, gpu) = (support::find_ptxas(), support::chosen_gpu());
        let (lacks_ptxas, lacks_gpu) = (ptxas.is_none(), !gpu.iter().any(|gpu| gpu.runs("sm_70")));
        let simulate = move || run_on(Machine::Simulator, &wmma::emulate(&ptx()));
        let assemble = move || Ok(support::assemble(&ptxas.ok_or("no ptxas")?, &ptx())?);
        let launch = move || run_on(Machine::Gpu(gpu.ok_or("no GPU")?), &ptx());
        trials.extend([
            Trial::test(format!("simulate::{name}"), simulate),
            Trial::test(format!("assemble::{name}"), assemble).with_ignored_flag(lacks_ptxas),
            Trial::test(format!("gpu::{name}"), launch).with_ignored_flag(lacks_gpu),
        ]);
    }
    trials
}

fn a_used_compiler_gives_the_same_text() {
    let modules = [matmul::module(), saxpy::module(), warp_sum::module()];
    let (used, mut broken) = (compiler(), Module::new());
    broken.kernel("too_new", |k| _ = ptx_isel::ptx::elect(k, -1));
    for target in ["sm_70", "sm_80", "sm_70", "sm_70", "sm_70"].map(|name| name.parse().unwrap()) {
        let used = used.clone().with_target(target);
        for module in &modules {
            let fresh = ptx_isel::Compiler::new(target).compile(module).unwrap();
            assert_eq!(used.compile(module).unwrap().to_string(), fresh.to_string());
        }
        used.clone().with_target("sm_75".parse().unwrap()).compile(&broken).unwrap_err();
    }
}

fn explanations_name_the_lines_of_rust() {
    let options = ptx_isel::Options { explain: true, ..Default::default() };
    let module = saxpy::module();
    let ptx = compiler().with_options(options).compile(&module).unwrap();
    let line =
        include_str!("../../examples/saxpy.rs").lines().position(|it| it.contains("if_then"));
    let ptx = ptx.explained("", &module).to_string();
    assert!(ptx.contains(&format!("saxpy.rs:{}\n", line.unwrap() + 1)), "{ptx}");
}

/// A documentation test cannot have a file beside it, so this stands in for one.
fn the_manual_quotes_the_extension_example() {
    extend::main().unwrap();
    let manual: Vec<_> = include_str!("../../docs/library.md").lines().collect();
    for file in [include_str!("../../examples/extend.rs"), include_str!("../../examples/my.isa")] {
        let is_header = |line: &&str| line.starts_with("//!") || line.is_empty();
        let lines: Vec<_> = file.lines().skip_while(is_header).collect();
        assert!(manual.windows(lines.len()).any(|quoted| quoted == lines), "{file}");
    }
}
