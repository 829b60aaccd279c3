//! Passes that make code better, and the folding that others share.

mod dead_code;
mod fold;
mod probe;
mod promote;
mod prune;
mod share_slots;
mod uniform;
mod vectorize;

pub use dead_code::remove_dead_code;
pub use fold::fold;
pub use probe::{is_legal, is_legal_access};
pub use promote::promote_stack_slots;
pub use prune::prune;
pub use share_slots::share_stack_slots;
pub use uniform::mark_uniform_control;
pub use vectorize::vectorize;
