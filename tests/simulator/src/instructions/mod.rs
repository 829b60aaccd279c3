//! The instructions that can be run, and the modifiers that each understands.

mod bits;
mod compare;
mod control;
mod convert;
mod float;
mod integer;
mod memory;
mod warp;

pub use control::leave;

use crate::Result;
use crate::step::Step;

pub type Handler = fn(&mut Step) -> Result<()>;

const ROUNDING: &str = "rn rz rm rp ftz";
const SPACE: &str = "global shared shared::cta local const param param::entry param::func";
/// Every access takes effect at once, so these change nothing.
const ORDERING: &str = "weak volatile mmio relaxed acquire release acq_rel sc cta cluster gpu sys";
const CACHING: &str = "nc ca cg cs lu cv wb wt";
const COMPARISON: &str = "eq ne lt le gt ge lo ls hi hs equ neu ltu leu gtu geu num nan";
const UPDATE: &str = "and or xor cas exch add inc dec min max noftz";

/// Opcodes, their modifiers, and what they do.
const INSTRUCTIONS: &[(&str, &[&str], Handler)] = &[
    ("add sub", &[ROUNDING, "sat cc"], |step| by_type(step, integer::add, float::add)),
    ("mul", &[ROUNDING, "sat lo hi wide"], |step| {
        by_type(step, integer::multiply, float::multiply)
    }),
    ("mad", &[ROUNDING, "sat lo hi wide cc"], |step| by_type(step, integer::multiply, float::fma)),
    ("div", &[ROUNDING, "approx full"], |step| by_type(step, integer::divide, float::divide)),
    ("abs neg", &["ftz"], |step| by_type(step, integer::sign, float::sign)),
    ("min max", &["ftz NaN xorsign abs relu"], |step| {
        by_type(step, integer::extreme, float::extreme)
    }),
    ("addc subc", &["cc"], integer::add),
    ("madc", &["lo hi cc"], integer::multiply),
    ("mul24 mad24", &["lo hi"], integer::multiply24),
    ("rem", &[], integer::divide),
    ("sad", &[], integer::absolute_difference),
    ("dp4a dp2a", &["lo hi"], integer::dot_product),
    ("fma", &[ROUNDING, "sat relu"], float::fma),
    ("rcp sqrt", &[ROUNDING, "approx"], float::exact_function),
    ("rsqrt sin cos lg2 ex2 tanh", &["approx ftz"], float::approximate_function),
    ("copysign", &[], float::copy_sign),
    ("testp", &["finite infinite number notanumber normal subnormal"], compare::classify),
    ("setp", &[COMPARISON, "and or xor ftz"], compare::set_predicate),
    ("set", &[COMPARISON, "and or xor ftz"], compare::set),
    ("selp", &[], compare::select),
    ("and", &[], |step| step.lanewise(|[a, b]| a & b)),
    ("or", &[], |step| step.lanewise(|[a, b]| a | b)),
    ("xor", &[], |step| step.lanewise(|[a, b]| a ^ b)),
    ("not", &[], |step| step.lanewise(|[a]| !a)),
    ("cnot", &[], |step| step.lanewise(|[a]| (a == 0).into())),
    ("lop3", &[], bits::look_up),
    ("shl shr", &[], bits::shift),
    ("shf", &["l r clamp wrap"], bits::funnel_shift),
    ("popc clz bfind", &["shiftamt"], bits::count),
    ("brev", &[], bits::reverse),
    ("bfe", &[], bits::extract_field),
    ("bfi", &[], bits::insert_field),
    ("bmsk", &["clamp wrap"], bits::mask),
    ("szext", &["clamp wrap"], bits::extend),
    ("prmt", &["f4e b4e rc8 ecl ecr rc16"], bits::permute),
    ("mov", &[], bits::copy),
    ("cvt", &[ROUNDING, "rni rzi rmi rpi sat relu satfinite"], convert::convert),
    ("ld ldu", &[SPACE, ORDERING, CACHING, "v2 v4 v8"], memory::load),
    ("st", &[SPACE, ORDERING, CACHING, "v2 v4 v8"], memory::store),
    ("atom red", &[SPACE, ORDERING, UPDATE], memory::update),
    ("cvta", &[SPACE, "to"], memory::convert_address),
    ("isspacep", &[SPACE], memory::is_in_space),
    ("alloca", &[], memory::allocate),
    ("stacksave", &[], |step| step.output(step.ty()?, step.thread.stack.top.into())),
    ("stackrestore", &[], memory::restore_stack),
    ("fence membar", &[ORDERING, "gl"], |_| Ok(())),
    ("prefetch prefetchu nanosleep", &[SPACE, "L1 L2"], |_| Ok(())),
    ("bra", &["uni"], control::branch),
    ("brx", &["idx uni"], control::branch_indexed),
    ("call", &["uni"], control::call),
    ("ret", &["uni"], |step| leave(step.function, step.thread)),
    ("exit", &[], control::exit),
    ("trap", &[], |_| Err("the thread traps".into())),
    ("bar barrier", &["cta warp sync arrive red aligned popc and or"], warp::barrier),
    ("activemask", &[], warp::active_mask),
    ("shfl", &["sync up down bfly idx"], warp::shuffle),
    ("vote", &["sync all any uni ballot"], warp::vote),
    ("match", &["sync all any"], warp::match_value),
    ("redux", &["sync add min max and or xor"], warp::reduce),
];

/// What an instruction does. One that is unknown fails only if it is run.
pub fn handler(opcode: &str, modifiers: &[&str]) -> Handler {
    let lists = |words: &str, word: &str| words.split(' ').any(|listed| listed == word);
    match INSTRUCTIONS.iter().find(|(opcodes, ..)| lists(opcodes, opcode)) {
        None => |_| Err("the instruction is unknown".into()),
        Some(&(_, known, handler)) => {
            match modifiers.iter().all(|word| known.iter().any(|words| lists(words, word))) {
                true => handler,
                false => |step| Err(format!("one of {:?} is unknown", step.inst.modifiers)),
            }
        }
    }
}

fn by_type(step: &mut Step, integer: Handler, float: Handler) -> Result<()> {
    if step.ty()?.format().is_some() { float(step) } else { integer(step) }
}
