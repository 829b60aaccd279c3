//! Shows errors and traces with the lines of the input that they are about.

use std::cell::LazyCell;
use std::fmt;

use ptx_isel_llvm::is_bitcode;

use crate::{Error, Firing};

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
        match error.offset().and_then(|offset| input.split_at_checked(offset as usize)) {
            None => writeln!(f, "{name}: error: {error}")?,
            Some((before, _)) if is_bitcode(input) => {
                writeln!(f, "{name}: error: {error} at byte {}", before.len())?;
            }
            Some((before, after)) => {
                let is_newline = |byte: &u8| *byte == b'\n';
                let line = 1 + before.iter().filter(|byte| is_newline(byte)).count();
                let left =
                    String::from_utf8_lossy(before.rsplit(is_newline).next().unwrap_or_default());
                let right =
                    String::from_utf8_lossy(after.split(is_newline).next().unwrap_or_default());
                let left = left.trim_start_matches('\u{FEFF}');
                let column = 1 + left.chars().count();
                let printable = |c: char| if c.is_control() { ' ' } else { c };
                let left: String =
                    left.chars().skip(column.saturating_sub(CONTEXT)).map(printable).collect();
                let right: String = right.chars().take(CONTEXT).map(printable).collect();
                writeln!(f, "{name}:{line}:{column}: error: {error}")?;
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
