//! What the reader refuses, so that no input exhausts the stack or the memory.
//!
//! Integers and vectors are limited by [`Type::MAX_INT_BITS`](ptx_isel_tables::Type) and
//! [`Type::MAX_LANES`](ptx_isel_tables::Type).

/// Offsets into the input have 32 bits.
pub const MAX_INPUT_BYTES: usize = u32::MAX as usize - 1;

/// Positions in bitcode count bits, and have 32 too.
pub const MAX_BITCODE_BYTES: usize = MAX_INPUT_BYTES / 8;

/// Bitcode states a constant once, however often it is used. Spelt out, the globals of a module,
/// and each function, may have this many elements and [`EXPANSION_PER_BYTE`] more for each byte.
pub const FREE_EXPANSION: usize = 1 << 21;

/// See [`FREE_EXPANSION`].
pub const EXPANSION_PER_BYTE: usize = 16;

/// How deeply types and constants nest.
pub const MAX_NESTING: u32 = 128;

/// The size of any type, in bytes.
pub const MAX_TYPE_BYTES: u64 = 1 << 60;

/// The largest alignment, in bytes.
pub const MAX_ALIGN: u64 = 1 << 31;

/// The scalars and vectors in an aggregate value, or in the arguments of a call. Memory may hold
/// larger aggregates.
pub const MAX_LEAVES: u64 = 1 << 16;

/// The values in one function, and in all of a module's signatures, once aggregates and vector
/// constants are taken apart.
pub const MAX_VALUES: usize = 1 << 24;

/// How deeply the blocks and inlined calls of debug information nest.
pub const MAX_SCOPE_DEPTH: usize = 1024;

/// The members, enumerators, variants and template parameters of one type in debug information.
pub const MAX_DESCRIBED_MEMBERS: usize = 1 << 20;

/// The bytes in all of a module's initialisers, not counting the zeros that end each.
pub const MAX_INITIALIZER_BYTES: u64 = 1 << 30;
