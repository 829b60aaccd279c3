//! A running `z3`, which answers one question after another.

use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use ptx_isel_exact::Exact;

use super::formula::{Formula, Values};

#[derive(PartialEq, Eq)]
pub enum Answer {
    Impossible,
    Possible,
    OutOfEffort,
}

pub struct Z3 {
    process: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    /// The most work for one question, in z3's own unit, which does not depend on the machine.
    effort: u32,
}

impl Z3 {
    pub fn start(program: &Path, effort: u32) -> Result<Z3, String> {
        let mut command = Command::new(program);
        command.arg("-in").stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = command.spawn().map_err(|error| {
            format!(
                "error: cannot run `{}`: {error}\n\
                 help: install z3, with `apt-get install z3` or `pip install z3-solver`, or name \
                 it with `--z3`\n",
                program.display()
            )
        })?;
        let input = process.stdin.take().expect("it is piped");
        let output = BufReader::new(process.stdout.take().expect("it is piped"));
        Ok(Z3 { process, input, output, effort })
    }

    pub fn solve(&mut self, script: &str) -> io::Result<Answer> {
        // Starting afresh makes an answer independent of the questions before it.
        let question = format!("(reset)(set-option :rlimit {})\n{script}(check-sat)", self.effort);
        match self.ask(&question)?.as_str() {
            "unsat" => Ok(Answer::Impossible),
            "sat" => Ok(Answer::Possible),
            "unknown" => Ok(Answer::OutOfEffort),
            other => Err(unexpected(other)),
        }
    }

    /// The inputs that the solver has just found possible.
    pub fn example(&mut self, formula: &Formula) -> io::Result<Values> {
        let mut values = vec![None; formula.0.len()];
        for (id, input) in formula.inputs() {
            let text =
                self.ask(&format!("(set-option :rlimit 0)(eval (bv2nat n{id}) :completion true)"))?;
            let number = text.parse().map_err(|_| unexpected(&text))?;
            values[id] = Some(Exact::new(input.ty.bits(), &number));
        }
        Ok(values)
    }

    fn ask(&mut self, question: &str) -> io::Result<String> {
        self.input.write_all(format!("{question}\n").as_bytes())?;
        let mut line = String::new();
        match self.output.read_line(&mut line)? {
            0 => Err(io::Error::other("it stopped without an answer")),
            _ => Ok(line.trim().into()),
        }
    }
}

fn unexpected(answer: &str) -> io::Error {
    io::Error::other(format!("it answered `{answer}`"))
}

impl Drop for Z3 {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
