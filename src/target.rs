//! The GPU that code is compiled for.

use std::fmt;
use std::str::FromStr;

use ptx_isel_tables::Sm;

use crate::{Error, ErrorKind};

/// A processor, such as `sm_80`, `sm_90a` or `sm_100f`.
///
/// Parsing checks only the spelling, since an extension may declare further processors.
/// [`Compiler::targets`](crate::Compiler::targets) lists those that can be compiled for.
///
/// ```
/// use ptx_isel::Target;
///
/// let hopper: Target = "sm_90a".parse()?;
/// assert!(hopper.includes(Target::from_compute_capability(8, 6)));
/// assert!("hopper".parse::<Target>().is_err());
/// # Ok::<(), ptx_isel::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Target(pub(crate) Sm);

impl Target {
    /// The processor without a suffix for a compute capability, as the CUDA driver reports it.
    pub fn from_compute_capability(major: u8, minor: u8) -> Target {
        Target(Sm::plain(10 * u16::from(major) + u16::from(minor)))
    }

    /// 90 for `sm_90` and `sm_90a`.
    pub fn number(self) -> u32 {
        self.0.number()
    }

    /// Whether this processor runs the PTX for `other`.
    pub fn includes(self, other: Target) -> bool {
        self.0.includes(other.0)
    }
}

impl FromStr for Target {
    type Err = Error;

    fn from_str(name: &str) -> Result<Target, Error> {
        Sm::from_name(name).map(Target).ok_or_else(|| {
            let found = name.escape_debug();
            let message = format!("expected a processor such as `sm_90a`, found `{found}`");
            Error::new(ErrorKind::Target, message)
        })
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Debug for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
