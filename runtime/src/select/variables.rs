//! What holds each of the source's variables, for debug information.

use ptx_isel_tables::{Op, Type};

use super::Selector;
use crate::ir::debug::Place;
use crate::ir::{Span, Value};
use crate::machine::Operand;

impl Selector<'_> {
    /// Lists the places as operands of no instruction, so that renaming registers reaches them.
    pub(super) fn find_variables(&mut self) {
        let start = self.machine.operands.len();
        for index in 0..self.func.debug.variables.len() {
            let operand = match self.func.debug.variables[index].place {
                Place::Memory { base, .. } => self.holder(base, self.func[base].ty),
                Place::Value(value, ty) => self.holder(value, ty),
                Place::Unknown => None,
            };
            self.machine.operands.push(operand.unwrap_or(Operand::Implicit));
        }
        self.machine.variables = Span::new(start..self.machine.operands.len());
    }

    /// What the code has anyway, with a value of type `ty` in its low bits.
    fn holder(&mut self, value: Value, ty: Type) -> Option<Operand> {
        let value = self.func.resolve(value);
        let inst = self.func[value];
        let fits = inst.ty == ty || inst.ty.is_int() && ty.is_int() && inst.ty.bits() > ty.bits();
        let exists = matches!(inst.op, Op::Const | Op::Symbol) || self.registers.is_read(value);
        (fits && exists).then(|| self.operand(value))
    }
}
