//! Translates a function body, with one method for each LLVM instruction.

mod arithmetic;
mod call;
mod constants;
mod control;
mod debug;
mod fixed_point;
mod intrinsic_table;
mod intrinsics;
mod lanes;
mod masked;
mod memory;
mod vectors;

use ptx_isel_runtime::Result;
use ptx_isel_runtime::ir::{Build, Function, GlobalId, Inst, Origin, Span, Value, Values};
use ptx_isel_tables::{Flag, Op, Type};

pub use call::{Argument, Call, Callee};
pub use debug::{DebugRecord, RecordKind};
pub use intrinsic_table::is_intrinsic;
pub use memory::{Access, scope};

use super::attributes::{Formal, positioned_alignment};
use super::metadata::{Metadata, NodeId};
use super::module::Context;
use super::types::{Ty, Types};
use crate::limits::MAX_VALUES;

/// An LLVM value.
#[derive(Clone, Copy, Debug)]
pub struct Operand {
    pub ty: Ty,
    /// For an aggregate, this is an index into `State::aggregates` instead.
    value: Value,
}

impl Operand {
    /// The result of an instruction that has none.
    pub const VOID: Operand = Operand { ty: Ty::Void, value: Value(u32::MAX) };
}

/// The leaves of an aggregate value, as spans of `State::leaves`.
#[derive(Clone, Copy)]
enum Aggregate {
    Flat(Span),
    /// Another aggregate with some leaves replaced. It is flattened when it is read, so a chain
    /// of `insertvalue` costs one copy.
    Edited {
        base: usize,
        first_leaf: usize,
        leaves: Span,
    },
}

/// The metadata on an instruction that changes its translation.
#[derive(Clone, Copy, Debug)]
pub enum Attachment {
    Location,
    Invariant,
    Loop,
    CallAlign,
}

impl Attachment {
    pub fn from_name(name: &[u8]) -> Option<Attachment> {
        match name {
            b"dbg" => Some(Attachment::Location),
            b"invariant.load" => Some(Attachment::Invariant),
            b"llvm.loop" => Some(Attachment::Loop),
            b"callalign" => Some(Attachment::CallAlign),
            _ => None,
        }
    }
}

/// One thread's buffers and caches, which outlive each function.
pub struct State {
    result: Ty,
    variadic: bool,
    /// The first value that the current instruction has made.
    first_value: u32,
    aggregates: Vec<Aggregate>,
    leaves: Vec<Value>,
    flow: control::Flow,
    debug: debug::State,
    intrinsics: intrinsics::Cache,
}

impl Default for State {
    fn default() -> State {
        let (aggregates, leaves, flow, debug, intrinsics) = Default::default();
        let (result, variadic, first_value) = (Ty::Void, false, 0);
        State { result, variadic, first_value, aggregates, leaves, flow, debug, intrinsics }
    }
}

/// A view of all that translating needs. It is cheap enough to make for each use.
pub struct Builder<'b, 'a> {
    pub func: &'b mut Function,
    pub types: &'b mut Types,
    pub state: &'b mut State,
    pub context: &'b Context<'a>,
    pub metadata: &'b dyn Metadata<'a>,
}

/// The course of a function.
impl Builder<'_, '_> {
    /// Starts a function in its entry block, and gives its parameters.
    pub fn begin_function(
        &mut self,
        id: GlobalId,
        subprogram: Option<NodeId>,
    ) -> Result<Vec<Operand>> {
        let Some(prototype) = self.context.prototype(id) else { bail!("expected a function") };
        let state = &mut *self.state;
        (state.result, state.variadic) = (prototype.result.ty, prototype.variadic);
        state.aggregates.clear();
        state.leaves.clear();
        state.flow.clear();
        self.begin_debug_info(subprogram)?;
        self.func.origin =
            Origin { offset: self.context.entity(id).offset, location: self.func.location };

        let entry = self.new_block();
        self.begin_block(entry);
        let params = prototype.params.iter().map(|param| self.placeholder(param.ty));
        let params = params.collect::<Result<Vec<_>>>()?;
        let leaves = self.flatten(params.iter().copied());
        self.func[entry].params = self.func.new_list(&leaves);
        let bounded = |(param, formal): (_, &Formal)| self.bounded(param, formal.attributes);
        Ok(params.into_iter().zip(&prototype.params).map(bounded).collect())
    }

    /// Comes before each instruction, and before its operands are made.
    #[inline]
    pub fn begin_instruction(&mut self, offset: u32, is_phi: bool) -> Result<()> {
        self.func.origin = Origin { offset, location: 0 };
        self.state.first_value = self.func.value_count() as u32;
        self.state.flow.note_instruction(is_phi)?;
        self.check_size()
    }

    #[inline]
    fn check_size(&self) -> Result<()> {
        let size =
            self.func.value_count().max(self.func.pool.len() / 4).max(self.state.leaves.len());
        ensure!(size <= MAX_VALUES, "a function may have at most {MAX_VALUES} values");
        Ok(())
    }

    /// Applies metadata to the instruction just translated.
    pub fn attach(&mut self, attachment: Attachment, node: NodeId) -> Result<()> {
        let values = (self.state.first_value..self.func.value_count() as u32).map(Value);
        match attachment {
            Attachment::Location => self.attach_location_node(node)?,
            Attachment::Invariant => {
                for value in values {
                    let inst = &mut self.func[value];
                    if inst.op == Op::Load {
                        inst.flags = inst.flags | Flag::Invariant;
                    }
                }
            }
            Attachment::Loop => self.attach_loop(node)?,
            Attachment::CallAlign => {
                if let Some(call) = values.rev().find(|&value| self.func[value].op == Op::Invoke) {
                    self.attach_call_align(self.func[call].data as usize, node)?;
                }
            }
        }
        Ok(())
    }

    fn attach_call_align(&mut self, call: usize, node: NodeId) -> Result<()> {
        let signature = &mut self.func.calls[call].signature;
        for packed in self.metadata.node(node)?.items().filter_map(|item| item.u32()) {
            let (position, align) = positioned_alignment(packed)?;
            let param = match position.checked_sub(1) {
                Some(index) => signature.params.get_mut(index),
                None => signature.result.as_mut(),
            };
            if let Some(param) = param {
                param.stack_align = Some(align);
            }
        }
        Ok(())
    }
}

/// Values and their leaves.
impl Builder<'_, '_> {
    /// A value that no instruction defines: a parameter, or one that is used before its definition.
    #[inline]
    pub fn placeholder(&mut self, ty: Ty) -> Result<Operand> {
        self.make_leaves(ty, |func, leaf, _| func.new_param(leaf))
    }

    /// Gives a placeholder its definition.
    pub fn define(&mut self, placeholder: Operand, definition: Operand) -> Result<()> {
        let (used, defined) = (placeholder.ty, definition.ty);
        let describe = |ty| self.types.describe(ty);
        ensure!(
            used == defined,
            "this defines a `{}`, but an earlier use expects `{}`",
            describe(defined),
            describe(used)
        );
        for (old, new) in self.leaves(placeholder).into_iter().zip(self.leaves(definition)) {
            self.func.replace(old, self.func.resolve(new));
        }
        Ok(())
    }

    pub fn undef(&mut self, ty: Ty) -> Result<Operand> {
        self.make_leaves(ty, |func, leaf, _| func.undef(leaf))
    }

    /// Makes a value leaf by leaf, from the type and the offset of each.
    #[inline]
    fn make_leaves(
        &mut self,
        ty: Ty,
        mut make: impl FnMut(&mut Function, Type, u32) -> Value,
    ) -> Result<Operand> {
        if ty.is_leaf() {
            return Ok(Operand { ty, value: make(self.func, self.types.lower(ty), 0) });
        }
        self.types.check_value(ty)?;
        self.check_size()?;
        let leaves = self.types.leaves(ty)?.into_iter();
        let values: Values =
            leaves.map(|(at, ty)| make(self.func, self.types.lower(ty), at)).collect();
        Ok(self.gather(ty, &values))
    }

    /// The value of any type that has these leaves.
    fn gather(&mut self, ty: Ty, leaves: &[Value]) -> Operand {
        match ty {
            Ty::Void => Operand::VOID,
            Ty::Aggregate(_) => {
                let leaves = self.keep(leaves);
                self.new_aggregate(ty, Aggregate::Flat(leaves))
            }
            _ => Operand { ty, value: leaves[0] },
        }
    }

    fn keep(&mut self, leaves: &[Value]) -> Span {
        let start = self.state.leaves.len();
        self.state.leaves.extend_from_slice(leaves);
        Span::new(start..self.state.leaves.len())
    }

    fn new_aggregate(&mut self, ty: Ty, aggregate: Aggregate) -> Operand {
        self.state.aggregates.push(aggregate);
        Operand { ty, value: Value(self.state.aggregates.len() as u32 - 1) }
    }

    #[inline]
    fn leaves(&mut self, operand: Operand) -> Values {
        self.flatten([operand])
    }

    #[inline]
    fn flatten(&mut self, operands: impl IntoIterator<Item = Operand>) -> Values {
        let mut values = Values::new();
        for operand in operands {
            if let Ty::Aggregate(_) = operand.ty {
                let span = self.flat_span(operand);
                values.extend_from_slice(&self.state.leaves[span.range()]);
            } else if operand.ty != Ty::Void {
                values.push(operand.value);
            }
        }
        values
    }

    fn flat_span(&mut self, aggregate: Operand) -> Span {
        let State { aggregates, leaves: pool, .. } = &mut *self.state;
        let (mut at, mut edits) = (aggregate.value.index(), Vec::new());
        let original = loop {
            match aggregates[at] {
                Aggregate::Flat(span) if edits.is_empty() => return span,
                Aggregate::Flat(span) => break span,
                Aggregate::Edited { base, first_leaf, leaves } => {
                    edits.push((first_leaf, leaves));
                    at = base;
                }
            }
        };
        let start = pool.len();
        pool.extend_from_within(original.range());
        for &(first_leaf, leaves) in edits.iter().rev() {
            pool.copy_within(leaves.range(), start + first_leaf);
        }
        let span = Span::new(start..pool.len());
        aggregates[aggregate.value.index()] = Aggregate::Flat(span);
        span
    }

    /// The type that `indices` reach inside an aggregate, and the number of its first leaf.
    fn locate(&self, mut ty: Ty, indices: &[u64]) -> Result<(Ty, usize)> {
        ensure!(!indices.is_empty(), "expected an index");
        let mut first_leaf = 0;
        for &index in indices {
            let member = self.types.member(ty, index)?;
            (ty, first_leaf) = (member.ty, first_leaf + member.first_leaf as usize);
        }
        Ok((ty, first_leaf))
    }

    pub fn extract_value(&mut self, aggregate: Operand, indices: &[u64]) -> Result<Operand> {
        let (ty, first_leaf) = self.locate(aggregate.ty, indices)?;
        let start = self.flat_span(aggregate).range().start + first_leaf;
        if ty.is_leaf() {
            return Ok(Operand { ty, value: self.state.leaves[start] });
        }
        let leaves = Span::new(start..start + self.types.leaf_count(ty) as usize);
        Ok(self.new_aggregate(ty, Aggregate::Flat(leaves)))
    }

    pub fn insert_value(
        &mut self,
        aggregate: Operand,
        member: Operand,
        indices: &[u64],
    ) -> Result<Operand> {
        let (ty, first_leaf) = self.locate(aggregate.ty, indices)?;
        self.types.expect(member.ty, ty)?;
        let leaves = self.leaves(member);
        let (base, leaves) = (aggregate.value.index(), self.keep(&leaves));
        Ok(self.new_aggregate(aggregate.ty, Aggregate::Edited { base, first_leaf, leaves }))
    }

    /// Emits an instruction whose result has the LLVM type `ty`.
    #[inline]
    fn emit(&mut self, inst: Inst, ty: Ty, args: &[Value]) -> Operand {
        Operand { ty, value: self.func.emit(inst.typed(self.types.lower(ty)), args) }
    }

    /// Checks that an operand is of the kind that `expected` describes.
    #[inline]
    fn require(&self, holds: bool, expected: &str, found: Ty) -> Result<()> {
        ensure!(holds, "expected {expected}, found `{}`", self.types.describe(found));
        Ok(())
    }

    #[inline]
    fn require_scalar_int(&self, ty: Ty) -> Result<()> {
        self.require(ty.has_ints() && ty.lanes() == 0, "an integer", ty)
    }
}

/// An instruction whose type is yet to be given.
#[inline]
fn inst(op: Op) -> Inst {
    Inst::new(op, Type::VOID)
}
