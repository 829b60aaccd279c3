//! The generic operations: what the IR is made of and what patterns match.

use crate::{Attr, Effects, Type};

/// The type of an operand or a result, in terms of an operation's two type variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    T,
    U,
    /// An `i1`, or one for each lane.
    Bool,
    I32,
    I64,
    /// An `i32` or an `i64` that points into the operation's state space.
    Address,
    Symbol,
    /// Any number of symbols.
    Symbols,
    Nothing,
}

/// The types that a type variable ranges over. Vectors count as their elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Int,
    Float,
    Any,
}

impl Family {
    pub fn contains(self, ty: Type) -> bool {
        match self {
            Family::Int => ty.element().is_int(),
            Family::Float => ty.element().is_float(),
            Family::Any => true,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Signature {
    pub params: &'static [Slot],
    /// Whether the last parameter repeats.
    pub variadic: bool,
    pub result: Slot,
    /// How many results there are; `None` if that varies.
    pub results: Option<usize>,
    pub t: Family,
    pub u: Family,
    /// What `op<...>` lists, in order.
    pub attrs: &'static [Attr],
}

const fn sig(params: &'static [Slot], result: Slot, t: Family, u: Family) -> Signature {
    let results = Some(!matches!(result, Slot::Nothing) as usize);
    Signature { params, variadic: false, result, results, t, u, attrs: &[] }
}

impl Signature {
    const fn attrs(self, attrs: &'static [Attr]) -> Signature {
        Signature { attrs, ..self }
    }

    const fn variadic(self) -> Signature {
        Signature { variadic: true, ..self }
    }

    const fn results(self, results: Option<usize>) -> Signature {
        Signature { results, ..self }
    }

    /// The slot of an operand, if the operation can have that many.
    pub fn param(&self, index: usize) -> Option<Slot> {
        self.params.get(index).or(self.params.last().filter(|_| self.variadic)).copied()
    }
}

const PURE: u8 = 0;
const COMMUTES: u8 = 1;
/// On vectors, it works lane by lane.
const LANES: u8 = 2;
const READS: u8 = 4;
const WRITES: u8 = 8;
const ENDS_BLOCK: u8 = 16;
/// Rules cannot name it: it is gone before they run, or Rust handles it.
const INTERNAL: u8 = 32;

macro_rules! operations {
    ($($(#[$doc:meta])* $variant:ident $name:literal $signature:expr, $traits:expr;)*) => {
        named_enum! {
            /// A generic operation. One that LLVM has means what it means there.
            pub enum Op { $($(#[$doc])* $variant $name),* }
        }

        const SIGNATURES: &[Signature] = {
            use signatures::*;
            &[$($signature),*]
        };
        const TRAITS: &[u8] = &[$($traits),*];
    };
}

mod signatures {
    pub use super::Family::{Any, Float, Int};
    pub use super::Slot::{Address, Bool, I32, I64, Nothing, Symbol, Symbols, T, U};
    use super::{Attr, Signature, sig};

    pub const FREE: Signature = sig(&[T], U, Any, Any).variadic().results(None);
    pub const ACTION: Signature = sig(&[], Nothing, Any, Any);
    pub const INT1: Signature = sig(&[T], T, Int, Any);
    pub const INT2: Signature = sig(&[T, T], T, Int, Any);
    pub const INT3: Signature = sig(&[T, T, T], T, Int, Any);
    pub const INT_TEST: Signature = sig(&[T, T], Bool, Int, Any);
    pub const INT_CAST: Signature = sig(&[T], U, Int, Int);
    pub const FLOAT1: Signature = sig(&[T], T, Float, Any);
    pub const FLOAT2: Signature = sig(&[T, T], T, Float, Any);
    pub const FLOAT3: Signature = sig(&[T, T, T], T, Float, Any);
    pub const TO_INT: Signature = sig(&[T], U, Float, Int);
    pub const TO_FLOAT: Signature = sig(&[T], U, Int, Float);
    pub const COORDINATE: Signature = sig(&[I32], I32, Any, Any);
    pub const HALVES: Signature = sig(&[I64, I64, I64, I64], I64, Any, Any).results(Some(2));

    pub const ACCESS: &[Attr] = &[Attr::Ordering, Attr::Scope, Attr::Space, Attr::Align];
    pub const UPDATE: &[Attr] = &[Attr::Rmw, Attr::Ordering, Attr::Scope, Attr::Space, Attr::Align];
    pub const TRANSFER: &[Attr] =
        &[Attr::Ordering, Attr::Space, Attr::Align, Attr::SourceSpace, Attr::SourceAlign];
}

operations! {
    /// A constant: 64 bits, sign-extended if the type is wider. Like `undef` and `symbol`, it
    /// belongs to no block.
    Const "const" FREE, INTERNAL;
    Undef "undef" FREE, INTERNAL;
    /// The address of a variable or a function, or a label.
    Symbol "symbol" FREE, INTERNAL;
    /// A parameter of a block.
    Param "param" FREE, INTERNAL;
    /// A further result of the operation before it.
    Extra "extra" FREE, INTERNAL;
    /// A value that has been replaced by another.
    Alias "alias" FREE, INTERNAL;
    /// Several values that stand for one: the pieces of a type that fits no register, or a list.
    Parts "parts" FREE, INTERNAL;

    Add "add" INT2, LANES | COMMUTES;
    Sub "sub" INT2, LANES;
    Mul "mul" INT2, LANES | COMMUTES;
    /// The high half of the product.
    Umulh "umulh" INT2, LANES | COMMUTES;
    Smulh "smulh" INT2, LANES | COMMUTES;
    Udiv "udiv" INT2, LANES;
    Sdiv "sdiv" INT2, LANES;
    Urem "urem" INT2, LANES;
    Srem "srem" INT2, LANES;
    And "and" INT2, LANES | COMMUTES;
    Or "or" INT2, LANES | COMMUTES;
    Xor "xor" INT2, LANES | COMMUTES;
    Not "not" INT1, LANES;
    Shl "shl" INT2, LANES;
    Lshr "lshr" INT2, LANES;
    Ashr "ashr" INT2, LANES;
    Fshl "fshl" INT3, LANES;
    Fshr "fshr" INT3, LANES;
    Smin "smin" INT2, LANES | COMMUTES;
    Smax "smax" INT2, LANES | COMMUTES;
    Umin "umin" INT2, LANES | COMMUTES;
    Umax "umax" INT2, LANES | COMMUTES;
    Abs "abs" INT1, LANES;
    Ctpop "ctpop" INT1, LANES;
    /// Defined for 0, like `cttz`.
    Ctlz "ctlz" INT1, LANES;
    Cttz "cttz" INT1, LANES;
    Bswap "bswap" INT1, LANES;
    Bitreverse "bitreverse" INT1, LANES;
    SaddSat "sadd_sat" INT2, LANES | COMMUTES;
    UaddSat "uadd_sat" INT2, LANES | COMMUTES;
    SsubSat "ssub_sat" INT2, LANES;
    UsubSat "usub_sat" INT2, LANES;
    SshlSat "sshl_sat" INT2, LANES;
    UshlSat "ushl_sat" INT2, LANES;
    /// Whether the operation overflows.
    SaddOverflow "sadd_overflow" INT_TEST, LANES | COMMUTES;
    UaddOverflow "uadd_overflow" INT_TEST, LANES | COMMUTES;
    SsubOverflow "ssub_overflow" INT_TEST, LANES;
    UsubOverflow "usub_overflow" INT_TEST, LANES;
    SmulOverflow "smul_overflow" INT_TEST, LANES | COMMUTES;
    UmulOverflow "umul_overflow" INT_TEST, LANES | COMMUTES;
    Scmp "scmp" sig(&[T, T], U, Int, Int), LANES;
    Ucmp "ucmp" sig(&[T, T], U, Int, Int), LANES;
    /// The first operand, which is poison if it is above the second, read as unsigned.
    AtMost "at_most" INT2, PURE;
    /// `(a_low, a_high, b_low, b_high)` to the two halves of the sum.
    Add128 "add128" HALVES, PURE;
    Sub128 "sub128" HALVES, PURE;

    Fadd "fadd" FLOAT2, LANES | COMMUTES;
    Fsub "fsub" FLOAT2, LANES;
    Fmul "fmul" FLOAT2, LANES | COMMUTES;
    Fdiv "fdiv" FLOAT2, LANES;
    Frem "frem" FLOAT2, LANES;
    Fma "fma" FLOAT3, LANES | COMMUTES;
    Fmuladd "fmuladd" FLOAT3, LANES | COMMUTES;
    Fneg "fneg" FLOAT1, LANES;
    Fabs "fabs" FLOAT1, LANES;
    Copysign "copysign" FLOAT2, LANES;
    Canonicalize "canonicalize" FLOAT1, LANES;
    Minnum "minnum" FLOAT2, LANES | COMMUTES;
    Maxnum "maxnum" FLOAT2, LANES | COMMUTES;
    Minimum "minimum" FLOAT2, LANES | COMMUTES;
    Maximum "maximum" FLOAT2, LANES | COMMUTES;
    Minimumnum "minimumnum" FLOAT2, LANES | COMMUTES;
    Maximumnum "maximumnum" FLOAT2, LANES | COMMUTES;
    Floor "floor" FLOAT1, LANES;
    Ceil "ceil" FLOAT1, LANES;
    Ftrunc "ftrunc" FLOAT1, LANES;
    Rint "rint" FLOAT1, LANES;
    Round "round" FLOAT1, LANES;
    Sqrt "sqrt" FLOAT1, LANES;
    /// The hardware's estimate; the second operand says whether it flushes subnormals.
    ApproxSqrt "approx_sqrt" sig(&[T, Bool], T, Float, Any), PURE;
    Sin "sin" FLOAT1, LANES;
    Cos "cos" FLOAT1, LANES;
    Tan "tan" FLOAT1, LANES;
    Asin "asin" FLOAT1, LANES;
    Acos "acos" FLOAT1, LANES;
    Atan "atan" FLOAT1, LANES;
    Atan2 "atan2" FLOAT2, LANES;
    Sinh "sinh" FLOAT1, LANES;
    Cosh "cosh" FLOAT1, LANES;
    Tanh "tanh" FLOAT1, LANES;
    Exp "exp" FLOAT1, LANES;
    Exp2 "exp2" FLOAT1, LANES;
    Exp10 "exp10" FLOAT1, LANES;
    Log "log" FLOAT1, LANES;
    Log2 "flog2" FLOAT1, LANES;
    Log10 "log10" FLOAT1, LANES;
    Pow "pow" FLOAT2, LANES;
    Powi "powi" sig(&[T, I32], T, Float, Any), LANES;
    Ldexp "ldexp" sig(&[T, I32], T, Float, Any), LANES;
    /// The two results of `frexp`.
    Mantissa "mantissa" FLOAT1, LANES;
    Exponent "exponent" sig(&[T], I32, Float, Any), LANES;
    IsFpclass "is_fpclass" sig(&[T, I32], Bool, Float, Any), LANES;

    Icmp "icmp" INT_TEST.attrs(&[Attr::IntCmp]), LANES;
    Fcmp "fcmp" sig(&[T, T], Bool, Float, Any).attrs(&[Attr::FloatCmp]), LANES;
    /// Compares both lanes of a packed pair.
    FcmpPair "fcmp_pair" sig(&[T, T], U, Float, Int).attrs(&[Attr::FloatCmp]).results(Some(2)), PURE;
    Select "select" sig(&[Bool, T, T], T, Any, Any), LANES;

    Trunc "trunc" INT_CAST, LANES;
    Zext "zext" INT_CAST, LANES;
    Sext "sext" INT_CAST, LANES;
    /// An extension whose new bits may be anything.
    Anyext "anyext" INT_CAST, LANES;
    Fptrunc "fptrunc" sig(&[T], U, Float, Float), LANES;
    Fpext "fpext" sig(&[T], U, Float, Float), LANES;
    Fptosi "fptosi" TO_INT, LANES;
    Fptoui "fptoui" TO_INT, LANES;
    FptosiSat "fptosi_sat" TO_INT, LANES;
    FptouiSat "fptoui_sat" TO_INT, LANES;
    Sitofp "sitofp" TO_FLOAT, LANES;
    Uitofp "uitofp" TO_FLOAT, LANES;
    Bitcast "bitcast" sig(&[T], U, Any, Any), PURE;
    /// The same value, in a register of its own.
    Copy "copy" sig(&[T], T, Any, Any), LANES;
    Freeze "freeze" sig(&[T], T, Any, Any), LANES;
    /// The upper half of an integer.
    High "high" INT_CAST, PURE;
    /// The value with this lower and this upper half.
    Join "join" sig(&[T, T], U, Int, Any), PURE;
    /// The two halves of a value.
    Split "split" sig(&[T], U, Any, Int).results(Some(2)), PURE;

    /// A vector from its lanes.
    Build "build" sig(&[T], U, Any, Any).variadic(), PURE;
    Extract "extract" sig(&[T, I32], U, Any, Any), PURE;
    Insert "insert" sig(&[T, U, I32], T, Any, Any), PURE;

    /// Along the axis with this number, which is a constant.
    ThreadIndex "thread_index" COORDINATE, PURE;
    BlockSize "block_size" COORDINATE, PURE;
    BlockIndex "block_index" COORDINATE, PURE;
    GridSize "grid_size" COORDINATE, PURE;

    /// An addition that stays within the object that its first operand points to.
    PtrAdd "ptradd" INT2, LANES | INTERNAL;
    ToGeneric "to_generic" INT_CAST.attrs(&[Attr::Space]), LANES;
    FromGeneric "from_generic" INT_CAST.attrs(&[Attr::Space]), LANES;
    /// Whether a generic address points into a space.
    InSpace "in_space" sig(&[I64], Bool, Any, Any).attrs(&[Attr::Space]), PURE;
    /// The number that stands for the texture, sampler or surface that a symbol names.
    HandleOf "handle_of" sig(&[T], I64, Int, Any).attrs(&[Attr::Handle]), PURE;
    /// With several results, it reads consecutive elements.
    Load "load" sig(&[Address], U, Any, Any).attrs(ACCESS).results(None), READS;
    Store "store" sig(&[Address, T], Nothing, Any, Any).attrs(ACCESS).variadic(), WRITES;
    AtomicRmw "atomicrmw" sig(&[Address, T], T, Any, Any).attrs(UPDATE), READS | WRITES;
    /// An `atomicrmw` without a result, which no later fence can acquire from.
    AtomicReduce "atomic_reduce" sig(&[Address, T], Nothing, Any, Any).attrs(UPDATE), READS | WRITES;
    /// `(address, expected, new)` to the old value.
    CmpXchg "cmpxchg" sig(&[Address, T, T], T, Any, Any).attrs(ACCESS), READS | WRITES;
    Fence "fence" ACTION.attrs(&[Attr::Ordering, Attr::Scope]), READS | WRITES;
    /// `(to, from, length)`; for `memset` the second is the byte.
    Memcpy "memcpy" FREE.attrs(TRANSFER), READS | WRITES | INTERNAL;
    Memmove "memmove" FREE.attrs(TRANSFER), READS | WRITES | INTERNAL;
    Memset "memset" FREE.attrs(TRANSFER), WRITES | INTERNAL;
    /// Takes a number of bytes from the stack and gives their local address.
    Alloca "alloca" INT1.attrs(&[Attr::Align]), WRITES;
    /// A stack slot is alive only from a start until an end, if it has a start at all.
    LifetimeStart "lifetime_start" FREE, WRITES | INTERNAL;
    LifetimeEnd "lifetime_end" FREE, WRITES | INTERNAL;
    StackSave "stacksave" sig(&[], U, Any, Int), READS | WRITES;
    StackRestore "stackrestore" sig(&[T], Nothing, Int, Any), READS | WRITES;

    /// The address of the variadic arguments.
    VarArgs "varargs" FREE, INTERNAL;
    /// A call whose arguments and results are still values.
    Invoke "invoke" FREE, READS | WRITES | INTERNAL;
    /// Opens the scope that declares a call's parameters.
    BeginCall "begin_call" FREE, WRITES | INTERNAL;
    /// `(results, callee, arguments, prototype)`, the values being in `.param` variables.
    Call "call" sig(&[Symbols, Address, Symbols, Symbols], Nothing, Any, Any), READS | WRITES;
    EndCall "end_call" FREE, WRITES | INTERNAL;
    InlineAsm "inline_asm" FREE, READS | WRITES | INTERNAL;
    /// Its description gives its effects.
    Intrinsic "intrinsic" FREE.attrs(&[Attr::Space]), READS | WRITES | INTERNAL;
    Trap "trap" ACTION, WRITES;
    DebugTrap "debugtrap" ACTION, WRITES;

    Jump "jump" sig(&[Symbol], Nothing, Any, Any), ENDS_BLOCK;
    /// To a pattern, a jump that is taken if the condition holds.
    Branch "branch" sig(&[Bool, Symbol], Nothing, Any, Any), ENDS_BLOCK;
    /// `(value, cases...)`. The first edge is the default.
    Switch "switch" FREE, ENDS_BLOCK | INTERNAL;
    /// Takes the edge with the given number; to a pattern, the symbol names their list.
    JumpTable "jump_table" sig(&[I32, Symbol], Nothing, Any, Any), ENDS_BLOCK;
    Return "return" ACTION, ENDS_BLOCK;
    Unreachable "unreachable" ACTION, ENDS_BLOCK;
}

impl Op {
    #[inline]
    fn is(self, traits: u8) -> bool {
        TRAITS[self as usize] & traits != 0
    }

    pub fn signature(self) -> &'static Signature {
        &SIGNATURES[self as usize]
    }

    /// Whether the first two operands can be exchanged.
    #[inline]
    pub fn is_commutative(self) -> bool {
        self.is(COMMUTES)
    }

    #[inline]
    pub fn is_lanewise(self) -> bool {
        self.is(LANES)
    }

    #[inline]
    pub fn is_terminator(self) -> bool {
        self.is(ENDS_BLOCK)
    }

    pub fn is_internal(self) -> bool {
        self.is(INTERNAL)
    }

    #[inline]
    pub fn effects(self) -> Effects {
        let effect = |traits, effect| if self.is(traits) { effect } else { Effects::NONE };
        effect(READS, Effects::READS)
            | effect(WRITES, Effects::WRITES)
            | effect(ENDS_BLOCK, Effects::JUMPS)
    }
}
