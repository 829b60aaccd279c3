//! A parsed module, with its names resolved.

use std::collections::HashMap;

use crate::float::Format;
use crate::instructions::Handler;
use crate::memory::{Layout, Space};
use crate::types::Type;

#[derive(Default)]
pub struct Program<'a> {
    pub functions: Vec<Function<'a>>,
    pub variables: Vec<Variable<'a>>,
    pub names: HashMap<&'a str, Operand<'a>>,
}

/// Function pointers count from here, where there is no memory.
const CODE: u64 = 0x5_0000_0000;

impl Program<'_> {
    pub fn function_address(index: usize) -> u64 {
        CODE + index as u64
    }

    pub fn function_at(&self, address: u64) -> Option<usize> {
        Some(address.checked_sub(CODE)? as usize).filter(|&index| index < self.functions.len())
    }
}

#[derive(Default)]
pub struct Function<'a> {
    pub name: &'a str,
    pub is_kernel: bool,
    /// The function that this one is another name for.
    pub alias_of: Option<usize>,
    /// The variables that each call makes anew: the results, the parameters, then the others.
    pub slots: Vec<Variable<'a>>,
    pub results: std::ops::Range<usize>,
    pub parameters: std::ops::Range<usize>,
    pub register_widths: Vec<u32>,
    pub body: Option<Vec<Instruction<'a>>>,
}

pub struct Variable<'a> {
    pub name: &'a str,
    pub space: Space,
    pub layout: Layout,
    pub element: Type,
    pub is_extern: bool,
    pub initializer: Vec<Operand<'a>>,
}

pub struct Instruction<'a> {
    pub line: usize,
    pub guard: Option<Operand<'a>>,
    pub opcode: &'a str,
    pub handler: Handler,
    /// What follows the opcode, apart from the types.
    pub modifiers: Vec<&'a str>,
    pub types: Vec<Type>,
    pub operands: Vec<Operand<'a>>,
}

#[derive(Clone, Debug)]
pub enum Operand<'a> {
    Register(usize),
    Special(&'a str),
    Integer(i128),
    Float(Format, u128),
    /// An index into the program's variables.
    Variable(usize),
    /// An index into the function's slots.
    Slot(usize),
    Function(usize),
    /// An index into the function's body.
    Label(usize),
    /// A label that has not been seen yet.
    Forward(&'a str),
    /// `_`
    Sink,
    /// `!p`
    Not(Box<Operand<'a>>),
    /// `a+4`
    Offset(Box<Operand<'a>>, i64),
    /// `[a]`
    Memory(Box<Operand<'a>>),
    /// `generic(a)`
    Generic(Box<Operand<'a>>),
    /// `0xFF00(a)`
    Masked(u64, Box<Operand<'a>>),
    /// `{a, b}`, `(a, b)` or `a|b`
    List(Vec<Operand<'a>>),
}

impl<'a> Operand<'a> {
    /// The members of a list, or else the operand alone.
    pub fn members(&self) -> &[Operand<'a>] {
        if let Operand::List(members) = self { members } else { std::slice::from_ref(self) }
    }
}
