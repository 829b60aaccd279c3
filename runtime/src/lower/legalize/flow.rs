//! Branches and loops for the expansions that need them, on values of any type.

use ptx_isel_tables::{Op, Type};

use super::Legalizer;
use crate::ir::{Block, Value, Values};

impl Legalizer<'_> {
    /// A new block, and the values that it is passed.
    pub(super) fn block_with(&mut self, types: impl IntoIterator<Item = Type>) -> (Block, Values) {
        let (block, mut params) = (self.func.new_block(), Values::new());
        let values = types.into_iter().map(|ty| self.new_params(ty, &mut params)).collect();
        self.func[block].params = self.func.new_list(&params);
        (block, values)
    }

    fn block_like(&mut self, values: &[Value]) -> (Block, Values) {
        let types: Vec<_> = values.iter().map(|&value| self.func[value].ty).collect();
        self.block_with(types)
    }

    fn flattened(&mut self, values: &[Value]) -> Values {
        let mut registers = Values::new();
        values.iter().for_each(|&value| self.registers(value, &mut registers));
        registers
    }

    pub(super) fn jump(&mut self, target: Block, args: &[Value]) {
        let args = self.flattened(args);
        self.func.terminate(Op::Jump, &[], &[(target, &args)]);
    }

    pub(super) fn branch(
        &mut self,
        test: Value,
        then: (Block, &[Value]),
        otherwise: (Block, &[Value]),
    ) {
        self.func.has_static_branches |= self.func[test].op == Op::Const;
        let (first, second) = (self.flattened(then.1), self.flattened(otherwise.1));
        self.func.terminate(Op::Branch, &[test], &[(then.0, &first), (otherwise.0, &second)]);
    }

    /// `if test { then } else { otherwise }`
    pub(super) fn if_else(
        &mut self,
        test: Value,
        then: impl FnOnce(&mut Self) -> Values,
        otherwise: impl FnOnce(&mut Self) -> Values,
    ) -> Values {
        let (first, second) = (self.func.new_block(), self.func.new_block());
        self.branch(test, (first, &[]), (second, &[]));
        self.func.open(first);
        let values = then(self);
        let (join, results) = self.block_like(&values);
        self.jump(join, &values);
        self.func.open(second);
        let values = otherwise(self);
        self.jump(join, &values);
        self.func.open(join);
        results
    }

    /// Runs `body` at least once. It gives whether to go on, and the next state, which is the
    /// result if not.
    pub(super) fn repeat(
        &mut self,
        state: &[Value],
        body: impl FnOnce(&mut Self, &[Value]) -> (Value, Values),
    ) -> Values {
        let (header, current) = self.block_like(state);
        self.jump(header, state);
        self.func.open(header);
        let (again, next) = body(self, &current);
        let exit = self.func.new_block();
        self.branch(again, (header, &next), (exit, &[]));
        self.func.open(exit);
        next
    }

    /// Like [`Legalizer::repeat`], but only if `test` holds.
    pub(super) fn repeat_if(
        &mut self,
        test: Value,
        state: &[Value],
        body: impl FnOnce(&mut Self, &[Value]) -> (Value, Values),
    ) -> Values {
        self.if_else(test, |this| this.repeat(state, body), |_| state.into())
    }
}
