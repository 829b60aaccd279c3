//! Atomic updates whose results are not used.

use ptx_isel_tables::layout::Phase;
use ptx_isel_tables::{Effects, Op, Type};

use super::Selector;
use crate::Result;
use crate::ir::{Inst, Value, Values};

impl Selector<'_> {
    /// A fence after an update that gives a result acquires what the update read. After one that
    /// gives none it does not, so there must be no fence, here or in a caller.
    pub(super) fn may_reduce(&mut self) -> bool {
        let (cx, func) = (self.cx, &*self.func);
        let may_fence = |&value: &Value| {
            matches!(func[value].op, Op::Fence | Op::Call | Op::InlineAsm | Op::Intrinsic)
                && cx.effects(func, value).has(Effects::WRITES)
        };
        *self.may_reduce.get_or_insert_with(|| {
            let mut code = func.order.iter().flat_map(|&block| func.code(block));
            cx.optimize && cx.is_kernel() && !code.any(may_fence)
        })
    }

    pub(super) fn reduction(&mut self, update: Value) -> Result<()> {
        let (inst, args) = (self.func[update], Values::from(self.func.args(update)));
        let reduction = Inst::new(Op::AtomicReduce, Type::VOID).attrs(inst.attrs).flags(inst.flags);
        let reduction = self.func.create(reduction, &args);
        match self.cx.rules.find(Phase::Select, self.subject(reduction)) {
            Some(found) => self.emit_rule(found, reduction),
            None => self.by_pattern(update),
        }
    }
}
