//! Random programs: structured statements over variables, which only printing turns into SSA.

use std::cell::Cell;

use num_bigint::BigInt;

use crate::operations::Operation;
pub use crate::run_lines::Scalar;

/// Memory is three areas of this many bytes: global memory, the stack and shared memory.
pub const AREA_SIZE: usize = 128;

#[derive(Clone, Copy, PartialEq)]
pub struct Type {
    pub scalar: Scalar,
    /// None for a scalar.
    pub length: Option<usize>,
}

impl Type {
    pub fn integer(bits: usize) -> Type {
        Type { scalar: Scalar::Integer(bits), length: None }
    }

    pub fn with(self, scalar: Scalar) -> Type {
        Type { scalar, ..self }
    }

    pub fn lanes(self) -> usize {
        self.length.unwrap_or(1)
    }

    pub fn bits(self) -> usize {
        self.lanes() * self.scalar.bits()
    }

    pub fn is_float(self) -> bool {
        !matches!(self.scalar, Scalar::Integer(_))
    }
}

/// The bits of each lane, as numbers that are not negative.
pub type Value = Vec<BigInt>;

#[derive(Clone)]
pub struct Expression {
    pub ty: Type,
    pub kind: Kind,
    pub operands: Vec<Expression>,
}

#[derive(Clone)]
pub enum Kind {
    Variable(usize),
    Constant(Value),
    /// The evaluator weakens an operation whose promise, such as `nsw`, turns out to be broken.
    Lanewise(Cell<&'static Operation>),
    Reduce(&'static Operation),
    Bitcast,
    Extract,
    Insert,
    Shuffle(Vec<usize>),
    Load(Place),
    Call(usize),
}

/// An address. Its two operands are an `i8` whose low bits choose the area, and a signed index.
#[derive(Clone, Copy)]
pub struct Place {
    pub align: usize,
    pub offset: usize,
}

#[derive(Clone)]
pub enum Statement {
    Assign(usize, Expression),
    /// The operands of the place, then the value.
    Store(Place, [Expression; 3]),
    /// One more arm than cases: the last is the default. On an `i1`, this is a branch.
    Switch(Expression, Vec<BigInt>, Vec<Vec<Statement>>),
    /// Runs the body again while the condition holds, up to so many times in all.
    Loop(Vec<Statement>, Expression, usize),
}

/// Every variable is a parameter. A function that is called gives its first and has no memory.
#[derive(Clone)]
pub struct Function {
    pub variables: Vec<Type>,
    pub body: Vec<Statement>,
}

/// What the main function starts or ends with.
#[derive(Clone)]
pub struct State {
    pub variables: Vec<Value>,
    pub memory: Vec<u8>,
}

#[derive(Clone)]
pub struct Program {
    pub callees: Vec<Function>,
    pub main: Function,
    pub is_kernel: bool,
    pub inputs: Vec<State>,
}
