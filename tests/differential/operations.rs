//! The operations that work lane by lane: how LLVM writes each, and which generic operation it is.

use num_bigint::BigInt;
use ptx_isel_exact::Exact;
use ptx_isel_tables::{Attr, Attrs, Flag, Op, Type};

use self::Form::*;
use crate::program::Scalar;

/// How an operation is written, and so which operands it takes.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// An instruction or an intrinsic with so many operands of the result's type.
    Instruction(usize),
    Intrinsic(usize),
    /// An intrinsic whose second argument could allow poison.
    Total,
    Compare,
    /// The flag of a `with.overflow` intrinsic.
    Overflow,
    Cast,
    /// An intrinsic that is named after both its result and its operands.
    Converting,
    Select,
    /// Replaces a NaN, whose bits are unspecified, by zero.
    Settle,
}

pub struct Operation {
    /// A second word is a flag or a comparison.
    pub name: &'static str,
    pub form: Form,
    op: Op,
}

/// One lane of each operand.
pub struct Lane<'a> {
    pub operands: &'a [BigInt],
    pub from: Scalar,
    pub to: Scalar,
}

fn type_of(scalar: Scalar) -> Type {
    match scalar {
        Scalar::Integer(bits) => Type::int(bits as u32),
        Scalar::Half => Type::F16,
        Scalar::Brain => Type::BF16,
        Scalar::Single => Type::F32,
        Scalar::Double => Type::F64,
    }
}

pub fn to_host(bits: &BigInt, scalar: Scalar) -> f64 {
    let ty = type_of(scalar);
    ptx_isel_exact::to_host(&Exact::new(ty.bits(), bits), ty).expect("it is a float")
}

pub fn from_host(number: f64, scalar: Scalar) -> BigInt {
    ptx_isel_exact::from_host(number, type_of(scalar)).expect("it is a float").unsigned()
}

pub fn power_of_two(exponent: usize) -> BigInt {
    BigInt::from(1) << exponent
}

pub fn wrapped(number: BigInt, bits: usize) -> BigInt {
    Exact::new(bits as u32, &number).unsigned()
}

pub fn signed(number: &BigInt, bits: usize) -> BigInt {
    Exact::new(bits as u32, number).signed()
}

const fn op(name: &'static str, form: Form, op: Op) -> Operation {
    Operation { name, form, op }
}

const BINARY: Form = Instruction(2);

pub static ON_INTEGERS: &[Operation] = &[
    op("add", BINARY, Op::Add),
    op("sub", BINARY, Op::Sub),
    op("mul", BINARY, Op::Mul),
    op("and", BINARY, Op::And),
    op("or", BINARY, Op::Or),
    op("xor", BINARY, Op::Xor),
    op("shl", BINARY, Op::Shl),
    op("lshr", BINARY, Op::Lshr),
    op("ashr", BINARY, Op::Ashr),
    op("udiv", BINARY, Op::Udiv),
    op("urem", BINARY, Op::Urem),
    op("sdiv", BINARY, Op::Sdiv),
    op("srem", BINARY, Op::Srem),
    op("add nuw", BINARY, Op::Add),
    op("add nsw", BINARY, Op::Add),
    op("sub nuw", BINARY, Op::Sub),
    op("sub nsw", BINARY, Op::Sub),
    op("mul nuw", BINARY, Op::Mul),
    op("mul nsw", BINARY, Op::Mul),
    op("shl nuw", BINARY, Op::Shl),
    op("shl nsw", BINARY, Op::Shl),
    op("or disjoint", BINARY, Op::Or),
    op("sdiv exact", BINARY, Op::Sdiv),
    op("freeze", Instruction(1), Op::Freeze),
    op("umin", Intrinsic(2), Op::Umin),
    op("umax", Intrinsic(2), Op::Umax),
    op("smin", Intrinsic(2), Op::Smin),
    op("smax", Intrinsic(2), Op::Smax),
    op("uadd.sat", Intrinsic(2), Op::UaddSat),
    op("usub.sat", Intrinsic(2), Op::UsubSat),
    op("ushl.sat", Intrinsic(2), Op::UshlSat),
    op("sadd.sat", Intrinsic(2), Op::SaddSat),
    op("ssub.sat", Intrinsic(2), Op::SsubSat),
    op("sshl.sat", Intrinsic(2), Op::SshlSat),
    op("fshl", Intrinsic(3), Op::Fshl),
    op("fshr", Intrinsic(3), Op::Fshr),
    op("ctpop", Intrinsic(1), Op::Ctpop),
    op("bitreverse", Intrinsic(1), Op::Bitreverse),
    op("bswap", Intrinsic(1), Op::Bswap),
    op("ctlz", Total, Op::Ctlz),
    op("cttz", Total, Op::Cttz),
    op("abs", Total, Op::Abs),
];

pub static ON_FLOATS: &[Operation] = &[
    op("fadd", BINARY, Op::Fadd),
    op("fsub", BINARY, Op::Fsub),
    op("fmul", BINARY, Op::Fmul),
    op("fdiv", BINARY, Op::Fdiv),
    op("frem", BINARY, Op::Frem),
    op("fneg", Instruction(1), Op::Fneg),
    op("fabs", Intrinsic(1), Op::Fabs),
    op("sqrt", Intrinsic(1), Op::Sqrt),
    op("floor", Intrinsic(1), Op::Floor),
    op("ceil", Intrinsic(1), Op::Ceil),
    op("trunc", Intrinsic(1), Op::Ftrunc),
    op("round", Intrinsic(1), Op::Round),
    op("roundeven", Intrinsic(1), Op::Rint),
    op("copysign", Intrinsic(2), Op::Copysign),
    op("minimum", Intrinsic(2), Op::Minimum),
    op("maximum", Intrinsic(2), Op::Maximum),
    op("minimumnum", Intrinsic(2), Op::Minimumnum),
    op("maximumnum", Intrinsic(2), Op::Maximumnum),
    op("fma", Intrinsic(3), Op::Fma),
];

pub static INTEGER_TESTS: &[Operation] = &[
    op("icmp eq", Compare, Op::Icmp),
    op("icmp ne", Compare, Op::Icmp),
    op("icmp ult", Compare, Op::Icmp),
    op("icmp ule", Compare, Op::Icmp),
    op("icmp ugt", Compare, Op::Icmp),
    op("icmp uge", Compare, Op::Icmp),
    op("icmp slt", Compare, Op::Icmp),
    op("icmp sle", Compare, Op::Icmp),
    op("icmp sgt", Compare, Op::Icmp),
    op("icmp sge", Compare, Op::Icmp),
    op("uadd", Overflow, Op::UaddOverflow),
    op("usub", Overflow, Op::UsubOverflow),
    op("umul", Overflow, Op::UmulOverflow),
    op("sadd", Overflow, Op::SaddOverflow),
    op("ssub", Overflow, Op::SsubOverflow),
    op("smul", Overflow, Op::SmulOverflow),
];

pub static FLOAT_TESTS: &[Operation] = &[
    op("fcmp oeq", Compare, Op::Fcmp),
    op("fcmp one", Compare, Op::Fcmp),
    op("fcmp olt", Compare, Op::Fcmp),
    op("fcmp ole", Compare, Op::Fcmp),
    op("fcmp ogt", Compare, Op::Fcmp),
    op("fcmp oge", Compare, Op::Fcmp),
    op("fcmp ord", Compare, Op::Fcmp),
    op("fcmp ueq", Compare, Op::Fcmp),
    op("fcmp une", Compare, Op::Fcmp),
    op("fcmp ult", Compare, Op::Fcmp),
    op("fcmp ule", Compare, Op::Fcmp),
    op("fcmp ugt", Compare, Op::Fcmp),
    op("fcmp uge", Compare, Op::Fcmp),
    op("fcmp uno", Compare, Op::Fcmp),
];

pub static OTHERS: &[Operation] = &[
    op("zext", Cast, Op::Zext),
    op("zext nneg", Cast, Op::Zext),
    op("sext", Cast, Op::Sext),
    op("trunc", Cast, Op::Trunc),
    op("trunc nuw", Cast, Op::Trunc),
    op("trunc nsw", Cast, Op::Trunc),
    op("fpext", Cast, Op::Fpext),
    op("fptrunc", Cast, Op::Fptrunc),
    op("uitofp", Cast, Op::Uitofp),
    op("sitofp", Cast, Op::Sitofp),
    op("fptoui", Cast, Op::Fptoui),
    op("fptosi", Cast, Op::Fptosi),
    op("fptoui.sat", Converting, Op::FptouiSat),
    op("fptosi.sat", Converting, Op::FptosiSat),
    op("ucmp", Converting, Op::Ucmp),
    op("scmp", Converting, Op::Scmp),
    op("select", Select, Op::Select),
    op("settle", Settle, Op::Canonicalize),
];

/// An operation on integers, or one of the others.
pub fn named(name: &str) -> &'static Operation {
    ON_INTEGERS.iter().chain(OTHERS).find(|operation| operation.name == name).unwrap()
}

impl Operation {
    /// `None` stands for poison, undefined behaviour or an unspecified result.
    pub fn meaning(&self, lane: &Lane) -> Option<BigInt> {
        let is_nan = |index: usize| to_host(&lane.operands[index], lane.from).is_nan();
        match self.op {
            _ if self.form == Settle && is_nan(0) => return Some(BigInt::ZERO),
            Op::Copysign if is_nan(1) => return None,
            _ => {}
        }
        let (from, to) = (type_of(lane.from), type_of(lane.to));
        let width = |index| if self.form == Select && index > 0 { to } else { from }.bits();
        let args: Vec<_> =
            (0..).zip(lane.operands).map(|(at, bits)| Exact::new(width(at), bits)).collect();

        let word = self.name.split_once(' ').map_or("", |(_, word)| word);
        let comparison = |attr: &Attr| {
            let index = attr.values().iter().position(|name| *name == word)?;
            Some(Attrs::default().with(*attr, index as u32))
        };
        let attrs = self.op.signature().attrs.first().and_then(comparison).unwrap_or_default();
        let operation = ptx_isel_semantics::Operation { op: self.op, attrs, from, to };
        let outcome = operation.apply(&args).expect("it has a meaning");
        let broken =
            Flag::from_name(word).and_then(|flag| operation.breaks(flag, &args, &outcome.value));
        let is_defined = outcome.undefined.iter().chain(&broken).all(Exact::is_zero);
        is_defined.then(|| outcome.value.unsigned())
    }

    /// One that gives the same wherever this is defined, and is defined for more.
    pub fn weakened(&self) -> Option<&'static Operation> {
        match self.name {
            "fptoui" | "fptosi" => Some(named(&format!("{}.sat", self.name))),
            name => name.split_once(' ').map(|(plain, _)| named(plain)),
        }
    }
}
