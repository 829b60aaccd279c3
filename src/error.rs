//! Why something cannot be compiled, and where.

use std::{fmt, panic};

use ptx_isel_llvm::is_bitcode;
use ptx_isel_runtime as runtime;

use crate::ErrorKind;

/// Why something cannot be compiled. It displays as its location and its message.
///
/// ```
/// use ptx_isel::{Compiler, ErrorKind, Location};
///
/// let error = Compiler::new("sm_90".parse()?).compile("\n  defin").unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::Invalid);
/// assert!(matches!(error.location(), Some(Location::Text { line: 2, column: 3, .. })));
/// # Ok::<(), ptx_isel::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Error {
    cause: runtime::Error,
    location: Option<Location>,
}

/// The place that an [`Error`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Location {
    /// In LLVM text.
    Text {
        /// From 1.
        line: u32,
        /// In characters, from 1.
        column: u32,
        /// In bytes, from 0.
        offset: u32,
    },
    /// In LLVM bitcode.
    Bitcode {
        /// In bytes, from 0.
        offset: u32,
    },
    /// The call of the builder that is at fault.
    Caller(&'static panic::Location<'static>),
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: String) -> Error {
        Error::located(runtime::Error::new(message).of_kind(kind), |_| None)
    }

    /// `locate` says what an offset means in the input.
    pub(crate) fn located(
        cause: runtime::Error,
        locate: impl FnOnce(u32) -> Option<Location>,
    ) -> Error {
        Error { location: cause.offset().and_then(locate), cause }
    }

    /// What sort of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.cause.kind()
    }

    /// What went wrong, without the location.
    pub fn message(&self) -> &str {
        self.cause.message()
    }

    /// What to do about it. Targets, versions and libraries are spelt as flags of `ptx-llc`.
    pub fn help(&self) -> Option<&str> {
        self.cause.help()
    }

    /// Where the input is at fault, unless the fault lies with the target or a library.
    pub fn location(&self) -> Option<Location> {
        self.location
    }

    /// How many bytes into LLVM text or bitcode the fault is.
    pub fn offset(&self) -> Option<u32> {
        match self.location? {
            Location::Text { offset, .. } | Location::Bitcode { offset } => Some(offset),
            Location::Caller(_) => None,
        }
    }
}

impl Location {
    pub(crate) fn in_llvm(input: &[u8], offset: u32) -> Option<Location> {
        let before = input.get(..offset as usize)?;
        if is_bitcode(input) {
            return Some(Location::Bitcode { offset });
        }
        let line = 1 + before.iter().filter(|&&byte| byte == b'\n').count() as u32;
        let column = 1 + start_of_line(before).chars().count() as u32;
        Some(Location::Text { line, column, offset })
    }
}

/// What comes after the last line break.
pub(crate) fn start_of_line(text: &[u8]) -> String {
    let line = text.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
    String::from_utf8_lossy(line).trim_start_matches('\u{FEFF}').to_owned()
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Location::Text { line, column, .. } => write!(f, "line {line}, column {column}"),
            Location::Bitcode { offset } => write!(f, "byte {offset}"),
            Location::Caller(caller) => caller.fmt(f),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.location.map_or(Ok(()), |location| write!(f, "{location}: "))?;
        f.write_str(self.message())
    }
}

/// `unwrap` and a `main` that fails show this, so it is for people, and has the help too.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self}")?;
        self.help().map_or(Ok(()), |help| write!(f, "\nhelp: {help}"))
    }
}

impl std::error::Error for Error {}
