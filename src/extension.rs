//! Descriptions that add to the built-in one.

use std::borrow::Cow;
use std::fmt;

use ptx_isel_runtime::InstructionSet;
use ptx_isel_tables::Tables;

/// The runtime numbers a layer with six bits, and the built-in description is one.
pub(crate) const MAX_EXTENSIONS: usize = 63;

/// A compiled `.isa` file, for [`Compiler::with_extension`](crate::Compiler::with_extension).
/// [`include_isa!`](crate::include_isa) makes one at build time, and with the feature
/// `isa-parser`, `Extension::parse` makes one at run time.
#[derive(Clone)]
pub struct Extension(Cow<'static, [u8]>);

impl Extension {
    #[doc(hidden)]
    pub const fn __from_tables(bytes: Cow<'static, [u8]>) -> Extension {
        Extension(bytes)
    }
}

impl fmt::Debug for Extension {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Extension").finish_non_exhaustive()
    }
}

/// The built-in description, with some extensions on top.
pub(crate) fn instruction_set(extensions: &[Extension]) -> InstructionSet<'_> {
    let layers = extensions.iter().map(|extension| Tables::from_bytes(&extension.0));
    layers.fold(InstructionSet::new(ptx_isel_builtin::TABLES), InstructionSet::with)
}
