//! Basic blocks, and the jumps between them.

use ptx_isel_runtime::ir::{self, Inst};
use ptx_isel_runtime::{Error, Result};
use ptx_isel_tables::{Op, Type as IrType};

use crate::builder::{Builder, State, Step};
use crate::operand::Operand;
use crate::types::{BOOL, Type};
use crate::value::Value;

/// A basic block, for control flow that has no structure. It is filled once, from
/// [`Builder::enter`] to the jump, branch or return that ends it. [`Var`](crate::public::Var)s
/// carry values between blocks.
///
/// ```
/// # use ptx_isel::build::*;
/// # let mut module = Module::new();
/// # module.kernel("example", |k| {
/// let (n, again, done) = (k.var(k.param(U32)), k.block(), k.block());
/// k.jump(again);
/// k.enter(again);
/// n.set(n.get() / 10);
/// k.branch(n.get().ge(10), again, done);
/// k.enter(done);
/// # });
/// # ptx_isel::Compiler::new("sm_80".parse()?).compile(&module)?;
/// # Ok::<(), ptx_isel::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Block<'f> {
    builder: &'f Builder,
    id: ir::Block,
}

#[derive(Clone, Copy)]
pub(crate) struct BlockState {
    /// Stands for the line that made it.
    offset: u32,
    is_entered: bool,
}

/// Raw blocks. They mix freely with the structured forms.
impl Builder {
    /// A new, empty block. It must be entered if anything jumps to it.
    #[track_caller]
    pub fn block(&self) -> Block<'_> {
        let id = self.step(|step| Ok(step.new_block()));
        Block { builder: self, id: id.unwrap_or(ir::Block(0)) }
    }

    /// Starts to fill a block. The one before must have ended.
    #[track_caller]
    pub fn enter(&self, block: Block<'_>) {
        self.step(|step| {
            let block = step.block(block)?;
            ensure!(!step.is_open, "the block before this one has no jump, branch or return");
            ensure!(!step.blocks[block.index()].is_entered, "this block has been filled already");
            step.open(block);
            Ok(())
        });
    }

    /// Ends the block with a jump.
    #[track_caller]
    pub fn jump(&self, to: Block<'_>) {
        self.emit(|step| step.block(to).map(|to| step.jump(to)));
    }

    /// Ends the block with a choice of two others.
    #[track_caller]
    pub fn branch<'f>(
        &'f self,
        condition: impl Into<Operand<'f>>,
        then: Block<'_>,
        otherwise: Block<'_>,
    ) {
        let condition = condition.into();
        self.emit(|step| step.branch(condition, step.block(then)?, step.block(otherwise)?));
    }

    /// Ends the block with a choice by an integer of up to 64 bits.
    #[track_caller]
    pub fn switch(&self, value: Value<'_>, cases: &[(i64, Block<'_>)], default: Block<'_>) {
        self.emit(|step| {
            let value = step.own(value)?;
            let is_narrow = value.ty.is_int() && value.ty.size() <= 8;
            ensure!(is_narrow, "expected an integer of up to 64 bits, found `{}`", value.ty);
            let mut numbers: Vec<_> = cases.iter().map(|case| case.0).collect();
            numbers.sort_unstable();
            if let Some([twice, _]) = numbers.array_windows().find(|[a, b]| a == b) {
                bail!("there are two cases for {twice}");
            }
            let (mut args, mut targets) = (vec![value.id], vec![(step.block(default)?, &[][..])]);
            for &(number, target) in cases {
                args.push(step.operand_as(number.into(), value.ty)?.id);
                targets.push((step.block(target)?, &[]));
            }
            step.terminate(Op::Switch, &args, &targets);
            Ok(())
        });
    }

    /// Ends the block by aborting the kernel, which the host sees as an error.
    #[track_caller]
    pub fn trap(&self) {
        self.emit(|step| {
            step.emit(Inst::new(Op::Trap, IrType::VOID), &[], Type::NOTHING);
            step.terminate(Op::Unreachable, &[], &[]);
            Ok(())
        });
    }
}

impl Step<'_> {
    fn block(&self, block: Block<'_>) -> Result<ir::Block> {
        self.check_owner(block.builder, "block").map(|()| block.id)
    }

    pub fn branch(
        &mut self,
        test: Operand<'_>,
        then: ir::Block,
        otherwise: ir::Block,
    ) -> Result<()> {
        let test = self.operand_as(test, BOOL)?;
        self.terminate(Op::Branch, &[test.id], &[(then, &[]), (otherwise, &[])]);
        Ok(())
    }
}

impl State {
    pub fn new_block(&mut self) -> ir::Block {
        self.blocks.push(BlockState { offset: self.func.origin.offset, is_entered: false });
        self.func.new_block()
    }

    pub fn open(&mut self, block: ir::Block) {
        (self.blocks[block.index()].is_entered, self.is_open) = (true, true);
        self.func.open(block);
    }

    pub fn terminate(&mut self, op: Op, args: &[ir::Value], to: &[(ir::Block, &[ir::Value])]) {
        self.func.terminate(op, args, to);
        self.is_open = false;
    }

    /// Ends the open block, if there is one.
    pub fn jump(&mut self, to: ir::Block) {
        if self.is_open {
            self.terminate(Op::Jump, &[], &[(to, &[])]);
        }
    }

    pub fn check_blocks(&self) -> Result<()> {
        let mut targets = self.func.edges.iter().map(|edge| self.blocks[edge.target.index()]);
        targets.find(|block| !block.is_entered).map_or(Ok(()), |block| {
            Err(Error::new("this block is jumped to, but never entered").at(block.offset))
        })
    }
}
