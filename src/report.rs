//! Shows errors with the lines of the input that they are about.

use std::fmt;

use crate::error::start_of_line;
use crate::{Error, Location};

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
