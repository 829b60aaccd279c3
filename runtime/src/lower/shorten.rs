//! Computes the addresses of shared-memory accesses in 32 bits, even where pointers have 64.
//!
//! Only the low bits of such an address count. So an index needs no extension, and a constant can
//! be taken out of it whether or not it may wrap. Other users keep the 64-bit address.

use ptx_isel_tables::{Op, Space, Type};

use crate::Result;
use crate::ir::{Build, Function, Inst, Module, Rewrite, Symbol, Value, rewrite};

/// How many operations of an index are redone in 32 bits.
const MAX_DEPTH: u32 = 4;

pub fn shorten_shared_addresses(module: &Module<'_>, func: &mut Function) {
    let mut is_wanted = Vec::new();
    for &access in func.code.iter().filter(|&&value| has_long_address(func, value)) {
        is_wanted.resize(func.value_count(), false);
        let mut address = func.arg(access, 0);
        while func[address].op == Op::PtrAdd
            && !std::mem::replace(&mut is_wanted[address.index()], true)
        {
            address = func.arg(address, 0);
        }
    }
    if !is_wanted.is_empty() {
        let short = vec![None; is_wanted.len()];
        let _ = rewrite(&mut Shortener { module, func, is_wanted, short });
    }
}

#[inline]
fn has_long_address(func: &Function, value: Value) -> bool {
    matches!(func[value].op, Op::Load | Op::Store | Op::AtomicRmw | Op::CmpXchg)
        && func[value].attrs.space() == Space::Shared
        && func[func.arg(value, 0)].ty == Type::I64
}

struct Shortener<'a> {
    module: &'a Module<'a>,
    func: &'a mut Function,
    is_wanted: Vec<bool>,
    /// The low half of each wanted address, computed beside it.
    short: Vec<Option<Value>>,
}

impl Shortener<'_> {
    fn low_half(&mut self, value: Value, depth: u32) -> Value {
        let inst = self.func[value];
        let is_small = |&operand: &Value| self.func[operand].bits().is_some_and(|bits| bits < 32);
        match (inst.op, self.func.args(value)) {
            _ if let Some(short) = self.short[value.index()] => short,
            _ if let Some(symbol @ Symbol::Global(id)) = inst.symbol()
                && self.module.variable(id).is_some_and(|it| it.space == Space::Shared) =>
            {
                self.func.symbol(symbol, Type::I32)
            }
            (Op::Sext | Op::Zext, &[narrow]) => self.func.resize(narrow, Type::I32, inst.op),
            (Op::Add | Op::Or | Op::Shl | Op::Mul, &[a, b])
                if depth > 0
                    && (inst.op != Op::Shl || is_small(&b))
                    && (inst.op != Op::Mul || self.func[b].op == Op::Const) =>
            {
                let halves = [a, b].map(|operand| self.low_half(operand, depth - 1));
                // Of the promises about 64 bits, only that the operands share none holds for 32.
                let short = if inst.op == Op::Or { inst } else { Inst::new(inst.op, inst.ty) };
                self.func.emit(short.typed(Type::I32), &halves)
            }
            _ => self
                .func
                .slice_constant(value, 0, Type::I32)
                .unwrap_or_else(|| self.func.cast(Op::Trunc, value, Type::I32)),
        }
    }
}

impl Rewrite for Shortener<'_> {
    fn function(&mut self) -> &mut Function {
        self.func
    }

    fn instruction(&mut self, value: Value) -> Result<()> {
        if self.is_wanted[value.index()] {
            let [base, offset] =
                [0, 1].map(|index| self.low_half(self.func.arg(value, index), MAX_DEPTH));
            self.short[value.index()] = Some(self.func.binary(Op::PtrAdd, base, offset));
        } else if has_long_address(self.func, value) {
            self.func.args_mut(value)[0] = self.low_half(self.func.arg(value, 0), 0);
        }
        self.func.schedule(value);
        Ok(())
    }
}
