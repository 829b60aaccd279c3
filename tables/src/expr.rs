//! The expressions that remain of conditions and immediates once a family is expanded.
//!
//! The language is total: every expression has a value, a 128-bit integer, on every input.

use crate::{Attr, Flag, List, Ref, Setting, Tables, Type, Word};

/// The way from a pattern's root to one of its values: a byte for each step, which is one more
/// than the number of the operand taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Path(u32);

word_newtype!(Path);

impl Path {
    pub const ROOT: Path = Path(0);
    pub const MAX_DEPTH: usize = 4;
    pub const MAX_OPERANDS: usize = 255;

    /// The path to an operand of this one, unless that is past the limits.
    pub fn child(self, operand: usize) -> Option<Path> {
        let depth = self.steps().count();
        (depth < Path::MAX_DEPTH && operand < Path::MAX_OPERANDS)
            .then(|| Path(self.0 | (operand as u32 + 1) << (8 * depth)))
    }

    #[inline(always)]
    pub fn steps(self) -> impl Iterator<Item = usize> {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            let step = (rest & 0xFF).checked_sub(1)?;
            rest >>= 8;
            Some(step as usize)
        })
    }
}

/// A question about a matched value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Query {
    /// Its operation.
    Op,
    /// The [`Class`](crate::Class) of its type.
    Class,
    Type,
    ArgCount,
    ResultCount,
    /// A constant, sign-extended.
    Signed,
    /// A constant, zero-extended.
    Unsigned,
    /// Whether it has one use, in its own block.
    Once,
    /// A mask of the bits that are certainly 0.
    KnownZeros,
    /// A bound on an integer, read as unsigned.
    Largest,
    Attr(Attr),
    Flag(Flag),
}

impl Query {
    const SIMPLE: [Query; 10] = [
        Query::Op,
        Query::Class,
        Query::Type,
        Query::ArgCount,
        Query::ResultCount,
        Query::Signed,
        Query::Unsigned,
        Query::Once,
        Query::KnownZeros,
        Query::Largest,
    ];
    const FIRST_ATTR: u32 = 32;
    const FIRST_FLAG: u32 = 64;
}

impl Word for Query {
    fn to_word(self) -> u32 {
        match self {
            Query::Attr(attr) => Query::FIRST_ATTR + attr as u32,
            Query::Flag(flag) => Query::FIRST_FLAG + flag as u32,
            simple => Query::SIMPLE.iter().take_while(|&&other| other != simple).count() as u32,
        }
    }

    #[inline(always)]
    fn from_word(word: u32) -> Query {
        match word {
            ..Query::FIRST_ATTR => Query::SIMPLE[word as usize],
            Query::FIRST_FLAG.. => Query::Flag(Flag::from_word(word - Query::FIRST_FLAG)),
            _ => Query::Attr(Attr::from_word(word - Query::FIRST_ATTR)),
        }
    }
}

named_enum! {
    pub enum UnaryOp {
        Not "!", Negate "-", Complement "~",
        IsPow2 "is_pow2", Log2 "log2", NextPow2 "next_pow2",
        CountOnes "count_ones", TrailingZeros "trailing_zeros",
        Bits "bits", IntType "int", IsInt "is_int", IsFloat "is_float",
    }
}

impl UnaryOp {
    pub fn apply(self, a: i128) -> i128 {
        let ty = Type::from_word(a as u32);
        match self {
            UnaryOp::Not => (a == 0).into(),
            UnaryOp::Negate => a.wrapping_neg(),
            UnaryOp::Complement => !a,
            UnaryOp::IsPow2 => (a > 0 && a & (a - 1) == 0).into(),
            UnaryOp::Log2 => a.checked_ilog2().unwrap_or(0).into(),
            UnaryOp::NextPow2 => (a.max(1) as u128).next_power_of_two() as i128,
            UnaryOp::CountOnes => a.count_ones().into(),
            UnaryOp::TrailingZeros => a.trailing_zeros().into(),
            UnaryOp::Bits => ty.bits().into(),
            UnaryOp::IntType => {
                Type::int(a.clamp(1, Type::MAX_INT_BITS.into()) as u32).to_word().into()
            }
            UnaryOp::IsInt => ty.is_int().into(),
            UnaryOp::IsFloat => ty.is_float().into(),
        }
    }
}

named_enum! {
    pub enum BinaryOp {
        Add "+", Sub "-", Mul "*", Div "/", Rem "%", Shl "<<", Shr ">>",
        BitAnd "&", BitOr "|", BitXor "^",
        Eq "==", Ne "!=", Lt "<", Le "<=", Gt ">", Ge ">=", And "&&", Or "||",
    }
}

impl BinaryOp {
    /// Arithmetic wraps, division by 0 gives 0, and shift counts are clamped.
    #[inline]
    pub fn apply(self, a: i128, b: i128) -> i128 {
        match self {
            BinaryOp::Add => a.wrapping_add(b),
            BinaryOp::Sub => a.wrapping_sub(b),
            BinaryOp::Mul => a.wrapping_mul(b),
            BinaryOp::Div => a.checked_div(b).unwrap_or(0),
            BinaryOp::Rem => a.checked_rem(b).unwrap_or(0),
            BinaryOp::Shl => a.unbounded_shl(b.clamp(0, 128) as u32),
            BinaryOp::Shr => a.unbounded_shr(b.clamp(0, 128) as u32),
            BinaryOp::BitAnd => a & b,
            BinaryOp::BitOr => a | b,
            BinaryOp::BitXor => a ^ b,
            BinaryOp::Eq => (a == b).into(),
            BinaryOp::Ne => (a != b).into(),
            BinaryOp::Lt => (a < b).into(),
            BinaryOp::Le => (a <= b).into(),
            BinaryOp::Gt => (a > b).into(),
            BinaryOp::Ge => (a >= b).into(),
            BinaryOp::And => (a != 0 && b != 0).into(),
            BinaryOp::Or => (a != 0 || b != 0).into(),
        }
    }
}

record! {
    pub enum Expr {
        /// A sign-extended 64-bit number.
        0 => Int { low: u32, high: u32 },
        1 => Unary { op: UnaryOp, a: Ref<Expr> },
        2 => Binary { op: BinaryOp, a: Ref<Expr>, b: Ref<Expr> },
        3 => If { test: Ref<Expr>, then: Ref<Expr>, otherwise: Ref<Expr> },
        /// A look-up among sign-extended words; -1 when the index is out of range.
        4 => Map { index: Ref<Expr>, values: List<u32> },
        5 => Query { query: Query, path: Path },
        /// Whether two matched values are the same.
        6 => Same { a: Path, b: Path },
        /// An immediate or a modifier of the instruction being printed.
        7 => Operand { index: u32 },
        8 => Predicate { index: u32 },
        9 => Setting { setting: Setting, argument: u32 },
    }
}

impl Tables<'_> {
    /// Evaluates an expression, asking `leaf` for whatever depends on the program or the target.
    #[inline(always)]
    pub fn eval(self, expr: Ref<Expr>, leaf: &impl Fn(Expr) -> i128) -> i128 {
        match self.get(expr) {
            Expr::Int { low, high } => (i64::from(high) << 32 | i64::from(low)).into(),
            compound @ (Expr::Unary { .. }
            | Expr::Binary { .. }
            | Expr::If { .. }
            | Expr::Map { .. }) => self.eval_compound(compound, leaf),
            other => leaf(other),
        }
    }

    fn eval_compound(self, expr: Expr, leaf: &impl Fn(Expr) -> i128) -> i128 {
        match expr {
            Expr::Unary { op, a } => op.apply(self.eval(a, leaf)),
            Expr::Binary { op, a, b } => match (op, self.eval(a, leaf)) {
                (BinaryOp::And, 0) => 0,
                (BinaryOp::Or, a) if a != 0 => 1,
                (op, a) => op.apply(a, self.eval(b, leaf)),
            },
            Expr::If { test, then, otherwise } => {
                self.eval(if self.eval(test, leaf) != 0 { then } else { otherwise }, leaf)
            }
            Expr::Map { index, values } => match usize::try_from(self.eval(index, leaf)) {
                Ok(index) if index < self.len(values) => (self.item(values, index) as i32).into(),
                _ => -1,
            },
            other => leaf(other),
        }
    }
}
