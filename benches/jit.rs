//! How long it takes to build a kernel and get its PTX, warm and in process. See docs/library.md.

#![allow(clippy::duplicate_mod, reason = "each example stands alone")]
#![allow(dead_code, reason = "only the examples' kernels are used")]

#[path = "../examples/fuse.rs"]
mod fuse;
#[path = "../examples/matmul.rs"]
mod matmul;
#[path = "../examples/saxpy.rs"]
mod saxpy;
#[path = "../examples/warp_sum.rs"]
mod warp_sum;

use std::hint::black_box;
use std::time::Instant;
use std::{env, fs};

use ptx_isel::Compiler;
use ptx_isel::build::{F32, Module};
use saxpy::common::Result;

const TARGET: &str = "sm_80";

fn main() -> Result {
    let compiler = Compiler::new(TARGET.parse()?);
    let time = |name: &str, compiler: &Compiler, build: &dyn Fn() -> Module| {
        median(name, 2000, || Ok(compiler.compile(&build())?.to_string()))
    };
    time("saxpy", &compiler, &saxpy::module)?;
    time("warp_sum", &compiler, &warp_sum::module)?;
    let formula = fuse::Formula::parse("a*b + sin(c)")?;
    time("fuse", &compiler, &|| formula.module())?;
    let ours = time("matmul", &compiler, &matmul::module)?;

    match env::var_os("LIBDEVICE") {
        Some(path) => {
            let compiler = compiler.with_library("libdevice", fs::read(path)?);
            time("sin with libdevice", &compiler, &exact_sine)?;
        }
        None => println!("Set LIBDEVICE to time a kernel that links it."),
    }
    match env::var_os("CUDA_INCLUDE").filter(|_| ptx_device::nvrtc::is_present()) {
        Some(folders) => {
            let folders: Vec<_> = env::split_paths(&folders).collect();
            let source = include_str!("matmul.cu");
            let compile = || Ok(ptx_device::nvrtc::compile(source, TARGET, &folders)?);
            let theirs = median("matmul with NVRTC", 30, compile)?;
            println!("NVRTC takes {:.0} times as long.", theirs / ours);
        }
        None => println!("Put NVRTC on the library path and set CUDA_INCLUDE to compare with it."),
    }
    Ok(())
}

fn exact_sine() -> Module {
    let mut module = Module::new();
    module.function("sine", |f| f.ret(f.param(F32).sin()));
    module
}

/// Prints and gives the median time of some runs in microseconds, after a tenth as many to warm up.
fn median(name: &str, runs: usize, compile: impl Fn() -> Result<String>) -> Result<f64> {
    let mut times = Vec::new();
    for _ in 0..runs + runs / 10 {
        let start = Instant::now();
        black_box(compile()?);
        times.push(start.elapsed());
    }
    let warm = &mut times[runs / 10..];
    warm.sort();
    let microseconds = warm[runs / 2].as_secs_f64() * 1e6;
    println!("{name:20} {microseconds:9.1} µs");
    Ok(microseconds)
}
