//! What the names of LLVM's target-independent intrinsics mean.

use ptx_isel_runtime::InstructionSet;
use ptx_isel_tables::Op;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    /// The instruction set knows.
    Target,
    /// The operation, on as many of the arguments as it takes.
    Operation(Op),
    /// The arithmetic, and the operation that tests it for overflow.
    WithOverflow(Op, Op),
    /// The rounding, then a conversion to a signed integer.
    RoundToInt(Op),
    /// A product or a quotient of fixed-point numbers, with the extension of its operands.
    FixedPoint {
        op: Op,
        extend: Op,
        saturates: bool,
    },
    CarrylessProduct,
    Frexp,
    Modf,
    SinCos,
    FromHalfBits,
    ToHalfBits,
    /// `fcmp` with a predicate given as metadata.
    Compare,
    Reduce(Op),
    /// A reduction with a start value, in order unless it may reassociate.
    ReduceFrom(Op),
    Rearrange(Arrangement),
    Compress,
    LaneNumbers,
    ActiveLanes,
    FirstSetLane,
    Transfer(Op),
    FillWithPattern,
    /// In packed memory, a lane that is off takes no room.
    MaskedLoad {
        is_packed: bool,
    },
    MaskedStore {
        is_packed: bool,
    },
    RelativeAddress,
    PointerMask,
    AddressSpaceCast,
    Lifetime(Op),
    StackSave,
    StackRestore,
    VaStart,
    VaCopy,
    Reflect,
    IsConstant,
    ObjectSize,
    Constant(u64),
    NullPointer,
    FirstArgument,
    /// A hint. Any result that it has is never looked at.
    Nothing,
}

/// An intrinsic that only moves lanes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrangement {
    Reverse,
    Extract,
    Insert,
    SpliceLeft,
    SpliceRight,
    Interleave,
    Deinterleave,
}

/// Whether calls of a function that is only declared become instructions.
pub fn is_intrinsic(name: &[u8], isa: &InstructionSet<'_>) -> bool {
    name.starts_with(b"llvm.")
        || name.starts_with(b"ptx.")
        || meaning(name) == Meaning::Reflect
        || isa.has_intrinsic(name)
}

/// As in LLVM, the longest known prefix decides and the suffixes are ignored.
pub fn meaning(name: &[u8]) -> Meaning {
    const LONGEST_NAME: usize = 64;
    if matches!(name, b"__nvvm_reflect" | b"__nvvm_reflect_ocl") {
        return Meaning::Reflect;
    }
    let Some(name) = name.strip_prefix(b"llvm.") else { return Meaning::Target };
    let name = name.strip_prefix(b"experimental.").unwrap_or(name);
    let constrained = name.strip_prefix(b"constrained.");
    let name = constrained.unwrap_or(name);
    let ends = (0..=name.len().min(LONGEST_NAME)).rev();
    let stems = ends.filter(|&end| matches!(name.get(end), None | Some(b'.')));
    let mut stems = stems.filter_map(|end| std::str::from_utf8(&name[..end]).ok());
    let found = stems.find_map(|stem| constrained.and(instruction(stem)).or_else(|| lookup(stem)));
    found.unwrap_or(Meaning::Target)
}

/// The instructions that have a `constrained` intrinsic.
fn instruction(stem: &str) -> Option<Meaning> {
    match stem {
        "fcmp" | "fcmps" => Some(Meaning::Compare),
        "fadd" | "fsub" | "fmul" | "fdiv" | "frem" | "fptrunc" | "fpext" | "fptosi" | "fptoui"
        | "sitofp" | "uitofp" => Op::from_name(stem).map(Meaning::Operation),
        _ => None,
    }
}

fn lookup(stem: &str) -> Option<Meaning> {
    use Meaning::*;
    let fixed_point = |op, extend| FixedPoint { op, extend, saturates: stem.ends_with(".sat") };
    let factor_after =
        |prefix| matches!(stem.strip_prefix(prefix).map(str::as_bytes), Some([b'2'..=b'8']));
    Some(match stem {
        "abs" | "smin" | "smax" | "umin" | "umax" | "scmp" | "ucmp" | "fshl" | "fshr" | "ctpop"
        | "ctlz" | "cttz" | "bswap" | "bitreverse" | "fma" | "fmuladd" | "fabs" | "copysign"
        | "canonicalize" | "minnum" | "maxnum" | "minimum" | "maximum" | "minimumnum"
        | "maximumnum" | "floor" | "ceil" | "rint" | "round" | "sqrt" | "sin" | "cos" | "tan"
        | "asin" | "acos" | "atan" | "atan2" | "sinh" | "cosh" | "tanh" | "exp" | "exp2"
        | "exp10" | "log" | "log10" | "pow" | "powi" | "ldexp" | "trap" | "debugtrap" => {
            Operation(Op::from_name(stem)?)
        }
        "sadd.sat" => Operation(Op::SaddSat),
        "uadd.sat" => Operation(Op::UaddSat),
        "ssub.sat" => Operation(Op::SsubSat),
        "usub.sat" => Operation(Op::UsubSat),
        "sshl.sat" => Operation(Op::SshlSat),
        "ushl.sat" => Operation(Op::UshlSat),
        "fptosi.sat" => Operation(Op::FptosiSat),
        "fptoui.sat" => Operation(Op::FptouiSat),
        "is.fpclass" => Operation(Op::IsFpclass),
        "trunc" => Operation(Op::Ftrunc),
        "nearbyint" | "roundeven" => Operation(Op::Rint),
        "log2" => Operation(Op::Log2),
        "ubsantrap" => Operation(Op::Trap),

        "sadd.with.overflow" => WithOverflow(Op::Add, Op::SaddOverflow),
        "uadd.with.overflow" => WithOverflow(Op::Add, Op::UaddOverflow),
        "ssub.with.overflow" => WithOverflow(Op::Sub, Op::SsubOverflow),
        "usub.with.overflow" => WithOverflow(Op::Sub, Op::UsubOverflow),
        "smul.with.overflow" => WithOverflow(Op::Mul, Op::SmulOverflow),
        "umul.with.overflow" => WithOverflow(Op::Mul, Op::UmulOverflow),
        "smul.fix" | "smul.fix.sat" => fixed_point(Op::Mul, Op::Sext),
        "umul.fix" | "umul.fix.sat" => fixed_point(Op::Mul, Op::Zext),
        "sdiv.fix" | "sdiv.fix.sat" => fixed_point(Op::Sdiv, Op::Sext),
        "udiv.fix" | "udiv.fix.sat" => fixed_point(Op::Udiv, Op::Zext),
        "clmul" => CarrylessProduct,
        "lrint" | "llrint" => RoundToInt(Op::Rint),
        "lround" | "llround" => RoundToInt(Op::Round),
        "frexp" => Frexp,
        "modf" => Modf,
        "sincos" => SinCos,
        "convert.from.fp16" => FromHalfBits,
        "convert.to.fp16" => ToHalfBits,

        "vector.reduce.add" => Reduce(Op::Add),
        "vector.reduce.mul" => Reduce(Op::Mul),
        "vector.reduce.and" => Reduce(Op::And),
        "vector.reduce.or" => Reduce(Op::Or),
        "vector.reduce.xor" => Reduce(Op::Xor),
        "vector.reduce.smin" => Reduce(Op::Smin),
        "vector.reduce.smax" => Reduce(Op::Smax),
        "vector.reduce.umin" => Reduce(Op::Umin),
        "vector.reduce.umax" => Reduce(Op::Umax),
        "vector.reduce.fmin" => Reduce(Op::Minnum),
        "vector.reduce.fmax" => Reduce(Op::Maxnum),
        "vector.reduce.fminimum" => Reduce(Op::Minimum),
        "vector.reduce.fmaximum" => Reduce(Op::Maximum),
        "vector.reduce.fadd" | "vector.reduce.v2.fadd" => ReduceFrom(Op::Fadd),
        "vector.reduce.fmul" | "vector.reduce.v2.fmul" => ReduceFrom(Op::Fmul),
        "vector.reverse" => Rearrange(Arrangement::Reverse),
        "vector.extract" => Rearrange(Arrangement::Extract),
        "vector.insert" => Rearrange(Arrangement::Insert),
        "vector.splice" | "vector.splice.left" => Rearrange(Arrangement::SpliceLeft),
        "vector.splice.right" => Rearrange(Arrangement::SpliceRight),
        _ if factor_after("vector.interleave") => Rearrange(Arrangement::Interleave),
        _ if factor_after("vector.deinterleave") => Rearrange(Arrangement::Deinterleave),
        "vector.compress" => Compress,
        "stepvector" => LaneNumbers,
        "get.active.lane.mask" => ActiveLanes,
        "cttz.elts" => FirstSetLane,

        "memcpy" => Transfer(Op::Memcpy),
        "memmove" => Transfer(Op::Memmove),
        "memset" => Transfer(Op::Memset),
        "memset.pattern" => FillWithPattern,
        "masked.load" | "masked.gather" => MaskedLoad { is_packed: false },
        "masked.store" | "masked.scatter" => MaskedStore { is_packed: false },
        "masked.expandload" => MaskedLoad { is_packed: true },
        "masked.compressstore" => MaskedStore { is_packed: true },
        "load.relative" => RelativeAddress,
        "ptrmask" => PointerMask,
        // Old modules pass the argument of `__nvvm_reflect` through this.
        "nvvm.ptr.constant.to.gen" => AddressSpaceCast,
        "lifetime.start" => Lifetime(Op::LifetimeStart),
        "lifetime.end" => Lifetime(Op::LifetimeEnd),
        "stacksave" => StackSave,
        "stackrestore" => StackRestore,
        "va_start" => VaStart,
        "va_copy" => VaCopy,

        "nvvm.reflect" => Reflect,
        "is.constant" => IsConstant,
        "objectsize" => ObjectSize,
        // Rounding is always to nearest, and every optional check may run.
        "get.rounding"
        | "flt.rounds"
        | "allow.runtime.check"
        | "allow.ubsan.check"
        | "widenable.condition" => Constant(1),
        // Null says that the address is not known.
        "returnaddress" | "frameaddress" => NullPointer,
        "expect"
        | "annotation"
        | "ptr.annotation"
        | "launder.invariant.group"
        | "strip.invariant.group"
        | "invariant.group.barrier"
        | "threadlocal.address"
        | "ssa.copy" => FirstArgument,
        // A copy keeps a product from being fused with what follows.
        "arithmetic.fence" => Operation(Op::Copy),
        "assume"
        | "invariant.start"
        | "invariant.end"
        | "dbg"
        | "va_end"
        | "noalias.scope.decl"
        | "sideeffect"
        | "donothing"
        | "prefetch"
        | "var.annotation"
        | "codeview.annotation"
        | "pseudoprobe"
        | "fake.use"
        | "convergence" => Nothing,

        // These only start like one of the above.
        "memcpy.element" | "memmove.element" | "memset.element" | "vector.extract.last" => Target,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_known_prefix_decides() {
        let meaning = |name: &str| meaning(name.as_bytes());
        assert_eq!(meaning("llvm.log2.f32"), Meaning::Operation(Op::Log2));
        assert_eq!(meaning("llvm.fabs.anything"), Meaning::Operation(Op::Fabs));
        assert_eq!(meaning("llvm.memcpy.inline.p0.p0.i64"), Meaning::Transfer(Op::Memcpy));
        assert_eq!(meaning("llvm.memcpy.element.unordered.atomic.p0.p0.i64"), Meaning::Target);
        assert_eq!(meaning("llvm.experimental.constrained.fadd.f32"), Meaning::Operation(Op::Fadd));
        assert_eq!(meaning("llvm.fptrunc.round.f16.f32"), Meaning::Target);
        assert_eq!(meaning("llvm.absolute"), Meaning::Target);
    }
}
