//! Passes that make code smaller without changing what it is made of.

mod dead_code;
mod fold;
mod prune;

pub use dead_code::remove_dead_code;
pub use fold::fold;
pub use prune::prune;
