//! Passes that make code smaller without changing what it is made of.

mod dead_code;
mod fold;
mod promote;
mod prune;

pub use dead_code::remove_dead_code;
pub use fold::fold;
pub use promote::promote_stack_slots;
pub use prune::prune;
