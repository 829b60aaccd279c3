//! Measures a process.

use std::io::{self, Seek};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

use crate::Result;

#[derive(Clone, Copy, Debug)]
pub struct Usage {
    /// In the program and in the kernel, in seconds.
    pub cpu: f64,
    pub wall: f64,
    /// The peak, in megabytes.
    pub memory: f64,
}

impl Usage {
    /// The better of two runs, figure by figure.
    pub fn min(self, other: Usage) -> Usage {
        Usage {
            cpu: self.cpu.min(other.cpu),
            wall: self.wall.min(other.wall),
            memory: self.memory.min(other.memory),
        }
    }

    /// Of one program and then another.
    pub fn then(self, next: Usage) -> Usage {
        Usage {
            cpu: self.cpu + next.cpu,
            wall: self.wall + next.wall,
            memory: self.memory.max(next.memory),
        }
    }
}

/// The best of several runs. Any `output` is removed before each, since file systems take longer
/// to replace a file than to create one.
pub fn measure(command: &mut Command, output: Option<&Path>, runs: u32) -> Result<Usage> {
    let mut once = || {
        if let Some(output) = output.filter(|output| output.exists()) {
            std::fs::remove_file(output)?;
        }
        measure_once(command)
    };
    (1..runs).try_fold(once()?, |best, _| Ok(best.min(once()?)))
}

fn measure_once(command: &mut Command) -> Result<Usage> {
    let mut errors = tempfile::tempfile()?;
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(errors.try_clone()?);
    let start = Instant::now();
    let child = command.spawn().map_err(|error| format!("cannot run {command:?}: {error}"))?;
    let wait4::ResUse { status, rusage } = child.wait4()?;
    let wall = start.elapsed().as_secs_f64();
    if !status.success() {
        errors.rewind()?;
        let message = io::BufRead::lines(io::BufReader::new(errors)).next().transpose()?;
        let program = command.get_program().display();
        return Err(format!("{program} failed ({status}): {}", message.unwrap_or_default()).into());
    }
    let cpu = (rusage.utime + rusage.stime).as_secs_f64();
    Ok(Usage { cpu, wall, memory: rusage.maxrss as f64 / 1e6 })
}
