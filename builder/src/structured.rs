//! Conditionals and loops. Their closures run once, at once, to build the code inside.

use ptx_isel_runtime::ir::{self, Build};
use ptx_isel_tables::{IntCmp, Op};

use crate::builder::Builder;
use crate::operand::Operand;
use crate::types::Class;
use crate::value::{Typed, Value};

/// Where `continue` and `break` go.
#[derive(Clone, Copy)]
pub(crate) struct Loop {
    next: ir::Block,
    exit: ir::Block,
}

/// Structured control flow. Each closure runs once, to build the code inside it.
impl Builder {
    /// `if condition { then }`
    #[track_caller]
    pub fn if_then<'f>(&'f self, condition: impl Into<Operand<'f>>, then: impl FnOnce()) {
        let after = self.enter_if(condition.into());
        then();
        self.go_on(after, after);
    }

    /// `if condition { then } else { otherwise }`
    #[track_caller]
    pub fn if_else<'f>(
        &'f self,
        condition: impl Into<Operand<'f>>,
        then: impl FnOnce(),
        otherwise: impl FnOnce(),
    ) {
        let second = self.enter_if(condition.into());
        let after = self.step(|step| Ok(step.new_block()));
        then();
        self.go_on(after, second);
        otherwise();
        self.go_on(after, after);
    }

    /// `loop { body }`
    #[track_caller]
    pub fn repeat(&self, body: impl FnOnce()) {
        let current = self.enter_loop();
        body();
        self.leave_loop(current);
    }

    /// `while condition { body }`
    #[track_caller]
    pub fn while_loop<'f>(&'f self, condition: impl FnOnce() -> Value<'f>, body: impl FnOnce()) {
        let current = self.enter_loop();
        let condition = condition();
        if let Some(current) = current {
            self.emit(|step| {
                let inside = step.new_block();
                step.branch(condition.into(), inside, current.exit).map(|()| step.open(inside))
            });
        }
        body();
        self.leave_loop(current);
    }

    /// `for index in (start..end).step_by(stride) { body(index) }`, on integers of one type.
    /// `stride` must be positive. As in Rust, the index never wraps around.
    #[track_caller]
    pub fn for_range<'f>(
        &'f self,
        start: impl Into<Operand<'f>>,
        end: impl Into<Operand<'f>>,
        stride: impl Into<Operand<'f>>,
        body: impl FnOnce(Value<'f>),
    ) {
        let range = self.enter_range([start.into(), end.into(), stride.into()]);
        body(self.wrap(range.map(|range| range.index)));
        if let Some(range) = range {
            self.leave_range(range);
        }
    }

    /// `break`, from the innermost loop. This ends the block.
    #[track_caller]
    pub fn break_loop(&self) {
        self.jump_in_loop(|current| current.exit);
    }

    /// `continue`, in the innermost loop. This ends the block.
    #[track_caller]
    pub fn continue_loop(&self) {
        self.jump_in_loop(|current| current.next);
    }

    /// Gives the block for when the condition fails.
    #[track_caller]
    fn enter_if(&self, condition: Operand<'_>) -> Option<ir::Block> {
        self.emit(|step| {
            let (then, otherwise) = (step.new_block(), step.new_block());
            step.branch(condition, then, otherwise)?;
            step.open(then);
            Ok(otherwise)
        })
    }

    /// Lets the open block fall to one block, and opens another.
    #[track_caller]
    fn go_on(&self, target: Option<ir::Block>, next: Option<ir::Block>) {
        let Some((target, next)) = target.zip(next) else { return };
        self.step(|step| {
            step.jump(target);
            step.open(next);
            Ok(())
        });
    }

    #[track_caller]
    fn enter_loop(&self) -> Option<Loop> {
        self.emit(|step| {
            let current = Loop { next: step.new_block(), exit: step.new_block() };
            step.jump(current.next);
            step.open(current.next);
            step.loops.push(current);
            Ok(current)
        })
    }

    #[track_caller]
    fn leave_loop(&self, current: Option<Loop>) {
        self.step(|step| Ok(step.loops.pop()));
        self.go_on(current.map(|it| it.next), current.map(|it| it.exit));
    }

    #[track_caller]
    fn jump_in_loop(&self, target: fn(Loop) -> ir::Block) {
        self.emit(|step| {
            let Some(&current) = step.loops.last() else { bail!("this is not inside a loop") };
            step.jump(target(current));
            Ok(())
        });
    }

    #[track_caller]
    fn enter_range(&self, bounds: [Operand<'_>; 3]) -> Option<Range> {
        self.emit(|step| {
            let [start, end, stride] = step.alike(bounds)?;
            let (ty, [_, known_end, known_stride]) = (start.ty, bounds.map(Operand::integer));
            ensure!(ty.is_int(), "expected a range of integers, found one of `{ty}`");
            ensure!(known_stride.is_none_or(|it| it > 0), "the stride must be positive");
            let furthest =
                known_end.zip(known_stride).and_then(|(end, by)| end.checked_add(by - 1));
            let may_wrap = known_stride != Some(1) && !furthest.is_some_and(|it| ty.holds(it));
            let less = if ty.class() == Class::Signed { IntCmp::Slt } else { IntCmp::Ult };

            let [head, inside, next, exit] = [(); 4].map(|()| step.new_block());
            let index = Typed { id: step.func.new_param(ty.ir()), ty };
            step.func[head].params = step.func.new_list(&[index.id]);
            step.terminate(Op::Jump, &[], &[(head, &[start.id])]);
            step.open(head);
            let has_more = step.func.icmp(less, index.id, end.id);
            step.terminate(Op::Branch, &[has_more], &[(inside, &[]), (exit, &[])]);
            step.open(inside);
            let targets = Loop { next, exit };
            step.loops.push(targets);
            Ok(Range { head, targets, index, end: end.id, stride: stride.id, may_wrap })
        })
    }

    #[track_caller]
    fn leave_range(&self, range: Range) {
        let Range { head, targets: Loop { next, exit }, index, end, mut stride, may_wrap } = range;
        self.step(|step| {
            step.loops.pop();
            step.jump(next);
            step.open(next);
            if may_wrap {
                let left = step.func.binary(Op::Sub, end, index.id);
                stride = step.func.binary(Op::Umin, left, stride);
            }
            let following = step.func.binary(Op::Add, index.id, stride);
            step.terminate(Op::Jump, &[], &[(head, &[following])]);
            step.open(exit);
            Ok(())
        });
    }
}

/// A `for_range` whose body is being built.
#[derive(Clone, Copy)]
struct Range {
    head: ir::Block,
    targets: Loop,
    index: Typed,
    end: ir::Value,
    stride: ir::Value,
    /// Whether the last index plus the stride might not fit the type.
    may_wrap: bool,
}
