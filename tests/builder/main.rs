//! The builder: its examples, what its programs compute, its errors, and its intrinsics.

/// The tests with these names.
macro_rules! trials {
    ($($test:ident),* $(,)?) => {
        vec![$(libtest_mimic::Trial::test(stringify!($test), || {
            $test();
            Ok(())
        })),*]
    };
}

mod examples;
mod intrinsics;
mod misuse;
mod programs;
#[path = "../support/mod.rs"]
mod support;
mod types;
mod wmma;

use libtest_mimic::Arguments;
use ptx_isel::Compiler;

fn main() {
    let trials =
        [examples::trials, intrinsics::trials, misuse::trials, programs::trials, types::trials];
    let trials = trials.into_iter().flat_map(|list| list()).collect();
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn compiler() -> Compiler {
    Compiler::new("sm_70".parse().unwrap())
}
