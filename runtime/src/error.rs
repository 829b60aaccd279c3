//! The one error type of the readers and the compiler.

use std::fmt;

use ptx_isel_tables::{Mode, Version};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a module cannot be compiled. It is one word wide, which keeps hot `Result`s small.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: Option<ErrorKind>,
    message: String,
    help: Option<String>,
    offset: Option<u32>,
    remedy: Option<Remedy>,
}

/// What sort of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The target or the PTX version is unknown, or the two do not go together.
    Target,
    /// The input is malformed: LLVM IR that cannot be read, or a misuse of the builder.
    Invalid,
    /// The input asks for something that PTX lacks, on this target or on any.
    Unsupported,
    /// A library cannot be read, or does not fit the module.
    Library,
}

/// A change to the target of a whole module, after which an error would not occur.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Remedy {
    /// This version or a later one.
    Version(Version),
    Mode(Mode),
}

impl Error {
    #[cold]
    pub fn new(message: impl Into<String>) -> Error {
        let message = message.into();
        Error(Box::new(Details { kind: None, message, help: None, offset: None, remedy: None }))
    }

    /// Sets the byte offset of the cause in the input, unless a more exact one is known.
    #[must_use]
    pub fn at(mut self, offset: u32) -> Error {
        self.0.offset.get_or_insert(offset);
        self
    }

    /// Sets the kind, unless it is known already.
    #[must_use]
    pub fn of_kind(mut self, kind: ErrorKind) -> Error {
        self.0.kind.get_or_insert(kind);
        self
    }

    #[must_use]
    pub fn with_help(mut self, help: impl Into<String>) -> Error {
        self.0.help = Some(help.into());
        self
    }

    /// Moves the place into the message, since it is not in the module being compiled.
    #[must_use]
    pub fn in_library(mut self, name: &str) -> Error {
        let place =
            self.0.offset.take().map_or(String::new(), |offset| format!(" at byte {offset}"));
        self.0.message = format!("in `{name}`{place}: {}", self.0.message);
        self.of_kind(ErrorKind::Library)
    }

    /// Names the function instead of a place, since a library's code keeps no offsets.
    #[must_use]
    pub(crate) fn in_linked_function(mut self, name: &[u8]) -> Error {
        self.0.offset = None;
        self.0.message =
            format!("in the linked function `{}`: {}", name.escape_ascii(), self.0.message);
        self
    }

    #[must_use]
    pub(crate) fn moved_to(mut self, offset: u32) -> Error {
        self.0.offset = Some(offset);
        self
    }

    #[must_use]
    pub(crate) fn solved_by(mut self, remedy: Remedy) -> Error {
        self.0.remedy = Some(remedy);
        self
    }

    pub fn kind(&self) -> ErrorKind {
        self.0.kind.unwrap_or(ErrorKind::Unsupported)
    }

    pub fn message(&self) -> &str {
        &self.0.message
    }

    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    pub fn offset(&self) -> Option<u32> {
        self.0.offset
    }

    pub(crate) fn remedy(&self) -> Option<Remedy> {
        self.0.remedy
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.message())
    }
}

impl std::error::Error for Error {}
