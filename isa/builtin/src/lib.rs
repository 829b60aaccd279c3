//! The built-in description of PTX, compiled to tables and to the builder's functions.
//!
//! This is a crate of its own so that editing an `.isa` file recompiles little else, and
//! editing the runtime does not rerun the macro.

use ptx_isel_tables::Tables;

pub static TABLES: Tables<'static> = Tables::from_bytes(functions::__TABLES);

pub mod functions {
    ptx_isel_macros::builtin_description!();
}
