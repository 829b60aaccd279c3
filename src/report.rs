//! Shows errors and traces with the lines of the input that they are about.

use std::cell::LazyCell;
use std::fmt;

use ptx_isel_llvm::is_bitcode;

use crate::error::start_of_line;
use crate::{Error, Firing, Location};

/// How many characters of a long line are shown on either side of the error.
const CONTEXT: usize = 100;

/// Displays as `file:line:column: error: cause`, then the line, a caret and any help. Bitcode
/// has no lines, so there it is `file: error: cause at byte N`.
#[derive(Clone, Copy, Debug)]
pub struct Report<'a> {
    /// What went wrong.
    pub error: &'a Error,
    /// What to call the input.
    pub name: &'a str,
    /// The input that was being compiled.
    pub input: &'a [u8],
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Report { error, name, input } = self;
        let message = error.message();
        match error.location() {
            None => writeln!(f, "{name}: error: {message}")?,
            Some(Location::Caller(caller)) => writeln!(f, "{caller}: error: {message}")?,
            Some(place @ Location::Bitcode { .. }) => {
                writeln!(f, "{name}: error: {message} at {place}")?;
            }
            Some(Location::Text { line, column, offset }) => {
                let (before, after) = input.split_at_checked(offset as usize).unwrap_or_default();
                let right = after.split(|&byte| byte == b'\n').next().unwrap_or_default();
                let (left, right) = (start_of_line(before), String::from_utf8_lossy(right));
                let column = column as usize;
                let printable = |c: char| if c.is_control() { ' ' } else { c };
                let left: String =
                    left.chars().skip(column.saturating_sub(CONTEXT)).map(printable).collect();
                let right: String = right.chars().take(CONTEXT).map(printable).collect();
                writeln!(f, "{name}:{line}:{column}: error: {message}")?;
                writeln!(f, "{left}{}\n{}^", right.trim_end(), " ".repeat(left.chars().count()))?;
            }
        }
        error.help().map_or(Ok(()), |help| writeln!(f, "help: {help}"))
    }
}

/// Displays as one line for each firing: `in.ll:12: combine isa/ptx/rules/simplify.isa:7`. For
/// bitcode the number is a byte offset.
#[derive(Clone, Copy, Debug)]
pub struct TraceReport<'a> {
    /// The rules that fired.
    pub trace: &'a [Firing],
    /// What to call the input.
    pub name: &'a str,
    /// The input that was compiled.
    pub input: &'a [u8],
}

impl fmt::Display for TraceReport<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let TraceReport { trace, name, input } = self;
        let line_ends = LazyCell::new(|| {
            let ends = (0..).zip(*input).filter(|(_, byte)| **byte == b'\n');
            ends.map(|(offset, _)| offset).collect::<Vec<u32>>()
        });
        for Firing { phase, rule, offset } in *trace {
            match *offset {
                None => write!(f, "<library>")?,
                Some(offset) if is_bitcode(input) => write!(f, "{name}:{offset}")?,
                Some(offset) => {
                    write!(f, "{name}:{}", 1 + line_ends.partition_point(|&end| end < offset))?
                }
            }
            writeln!(f, ": {} {rule}", phase.name())?;
        }
        Ok(())
    }
}
