//! Links a release build of `ptx-llc` statically on Linux, where the C library allows it.
//!
//! Loading shared libraries takes an eighth of the time for a typical kernel; docs/performance.md has
//! the measurement. `-C target-feature=+crt-static` would do this, but Cargo cannot give a flag to
//! one binary, and procedural macros do not build with it.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

/// The shared libraries that `std` asks for, and the archive that stands in for each.
const LIBRARIES: [(&str, &str); 7] = [
    ("gcc_s", "gcc_eh"),
    ("util", "util"),
    ("rt", "rt"),
    ("pthread", "pthread"),
    ("m", "m"),
    ("dl", "dl"),
    ("c", "c"),
];

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=src/bin/ptx-llc/build.rs");
    let is_wanted = cfg!(all(feature = "cli", target_os = "linux", target_env = "gnu"))
        && variable("PROFILE") == "release"
        && variable("TARGET") == variable("HOST")
        // Whoever sets flags or a linker, such as a distribution, decides how to link.
        && variable("CARGO_ENCODED_RUSTFLAGS").is_empty()
        && variable("RUSTC_LINKER").is_empty();
    if !is_wanted {
        return Ok(());
    }
    let folder = PathBuf::from(variable("OUT_DIR"));
    for (shared, archive) in LIBRARIES {
        let script = format!("GROUP(-l:lib{archive}.a -l:libc.a -l:libgcc_eh.a -l:libgcc.a)");
        fs::write(folder.join(format!("lib{shared}.so")), script)?;
    }
    let arguments = ["-static-pie".to_owned(), format!("-L{}", folder.display())];
    if links_and_runs(&folder, &arguments)? {
        for argument in arguments {
            println!("cargo::rustc-link-arg-bins={argument}");
        }
    }
    Ok(())
}

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_default()
}

/// Some systems do not install the archives.
fn links_and_runs(folder: &Path, arguments: &[String]) -> io::Result<bool> {
    let (source, program) = (folder.join("trial.rs"), folder.join("trial"));
    fs::write(&source, "fn main() { std::thread::spawn(|| ()).join().unwrap() }")?;
    let succeeds = |command: &mut Command| command.output().is_ok_and(|it| it.status.success());
    let flags = arguments.iter().map(|argument| format!("-Clink-arg={argument}"));
    Ok(succeeds(Command::new(variable("RUSTC")).arg(source).arg("-o").arg(&program).args(flags))
        && succeeds(&mut Command::new(program)))
}
