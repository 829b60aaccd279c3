//! From the IR as front ends write it to the IR that patterns can select.

mod abi;
mod by_value;
mod definitions;
mod frame;
mod legalize;
mod shorten;
mod spaces;
mod variables;

pub use abi::abi;
pub use definitions::{Body, Definition, definitions};
pub use frame::frame;
pub use legalize::{Constraint, Recent, constraints, legalize};
pub use shorten::shorten_shared_addresses;
pub use spaces::infer_spaces;
pub use variables::order_variables;
