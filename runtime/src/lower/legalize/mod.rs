//! Leaves only operations that some pattern can select.
//!
//! Everything emitted goes through [`Legalizer::lower`] again, so an expansion can use any
//! operation at any type, and its result is folded and combined like the rest. The tables say
//! what is legal and give most expansions. Rust has those that concern how a value is held
//! (`parts`, `vector`, `memory`, `asm`) and those that need control flow (`atomic`, `transfer`,
//! `loops`, `switch`).

mod address;
mod apply;
mod asm;
mod atomic;
mod flow;
mod launch;
mod loops;
mod memory;
mod parts;
mod reinterpret;
mod reuse;
mod switch;
mod transfer;
mod vector;

use std::collections::BTreeMap;

use ptx_isel_tables::layout::Phase;
use ptx_isel_tables::{Effects, Op, Type};

pub use asm::{Constraint, constraints};
pub use reuse::Recent;

use crate::context::Context;
use crate::ir::{Block, Build, Function, Inst, Local, Rewrite, Span, Value, Values, rewrite};
use crate::isa::Subject;
use crate::optimize::{fold, is_legal, prune};
use crate::{Error, Result};

/// How deep rules may nest. The checker rejects the cycles that it can see; this stops the rest.
const MAX_DEPTH: u32 = 128;
/// Beyond this depth nothing is combined, so combines that undo each other still end.
const MAX_COMBINE_DEPTH: u32 = 48;
/// How many values one instruction may turn into.
const MAX_GROWTH: usize = 1 << 21;

pub fn legalize(cx: Context<'_>, func: &mut Function, recent: &mut Recent) -> Result<()> {
    let has_stack = func.locals.iter().any(|local| matches!(local, Local::Stack(_)))
        || func.code.iter().any(|&value| func[value].op == Op::Alloca);
    let paired_remainders =
        if cx.optimize { reuse::paired_remainders(func) } else { Default::default() };
    let mut legalizer = Legalizer {
        cx,
        func,
        packs_f32: false,
        may_see_stack: has_stack || !cx.is_kernel(),
        recent,
        paired_remainders,
        symbol_copies: BTreeMap::new(),
        depth: 0,
        value_limit: usize::MAX,
        error: None,
    };
    legalizer.packs_f32 =
        is_legal(cx, legalizer.func, Inst::new(Op::Fadd, Type::V2F32), &[Type::V2F32; 2], 1);
    legalizer.recent.forget();
    rewrite(&mut legalizer)?;
    legalizer.schedule_symbol_copies();
    prune(func);
    Ok(())
}

struct Legalizer<'a> {
    cx: Context<'a>,
    func: &'a mut Function,
    /// Pairs of `f32` are kept in one register, because the target can compute on them.
    packs_f32: bool,
    /// A generic address may point into this thread's stack.
    may_see_stack: bool,
    recent: &'a mut Recent,
    paired_remainders: rustc_hash::FxHashSet<Value>,
    /// By the symbol and its type.
    symbol_copies: BTreeMap<(u32, Type), Value>,
    depth: u32,
    value_limit: usize,
    /// Emitting cannot fail, so an error waits here until the instruction is done.
    error: Option<Error>,
}

impl Rewrite for Legalizer<'_> {
    fn function(&mut self) -> &mut Function {
        self.func
    }

    fn enter(&mut self, block: Block) {
        self.split_params(block);
    }

    #[inline]
    fn instruction(&mut self, value: Value) -> Result<()> {
        self.value_limit = self.func.value_count() + MAX_GROWTH;
        self.settle_atomic(value);
        let lowered = self.remainder_from_quotient(value).unwrap_or_else(|| self.lower(value));
        if lowered != value {
            let results = self.results(lowered, self.func.result_count(value));
            self.func.replace_results(value, &results);
        }
        self.error.take().map_or(Ok(()), Err)
    }

    fn terminator(&mut self, value: Value, edges: Span) -> Result<()> {
        self.value_limit = usize::MAX;
        edges.range().for_each(|edge| self.split_args(edge));
        let is_constant =
            self.func.args(value).first().is_some_and(|&test| self.func[test].op == Op::Const);
        self.func.has_static_branches |= is_constant;
        match self.func[value].op {
            Op::Switch => self.switch(value, edges),
            _ => self.func.keep_terminator(value, edges),
        }
        self.error.take().map_or(Ok(()), Err)
    }
}

impl Build for Legalizer<'_> {
    #[inline]
    fn func(&mut self) -> &mut Function {
        self.func
    }

    fn emit(&mut self, inst: Inst, args: &[Value]) -> Value {
        let value = self.func.create(inst, args);
        self.lower_nested(value)
    }

    fn emit_many(&mut self, inst: Inst, args: &[Value], results: &[Type]) -> Values {
        let value = self.func.create_many(inst, args, results);
        let lowered = self.lower_nested(value);
        self.results(lowered, results.len())
    }
}

impl Legalizer<'_> {
    /// Schedules an instruction, or what it turns into. Gives what stands for its result: for
    /// several, either an instruction with as many or a [`Legalizer::tuple`].
    fn lower(&mut self, value: Value) -> Value {
        if let Some(folded) = fold(self.func, value) {
            return folded;
        }
        let (op, ty) = (self.func[value].op, self.func[value].ty);
        match op {
            Op::PtrAdd => return self.pointer_add(value),
            Op::BeginCall | Op::EndCall => return self.keep(value),
            Op::InlineAsm => return self.inline_asm(value),
            Op::Memcpy | Op::Memmove | Op::Memset => return self.transfer(value),
            Op::AtomicRmw | Op::CmpXchg if let Some(lowered) = self.private_atomic(value) => {
                return lowered;
            }
            Op::ThreadIndex | Op::BlockSize
                if let Some(bounded) = self.bounded_by_launch(value) =>
            {
                return bounded;
            }
            _ => {}
        }
        let in_registers = self.is_register(ty)
            && self.func.args(value).iter().all(|&arg| self.is_register(self.func[arg].ty));
        if !in_registers && let Some(lowered) = self.restructure(value) {
            return lowered;
        }
        let rules = self.cx.rules;
        let recalled = rules.recall(Subject::new(self.func, value));
        if self.cx.optimize
            && self.depth < MAX_COMBINE_DEPTH
            && let Some(combined) = self.try_rules(recalled, Phase::Combine, value)
        {
            return combined;
        }
        if in_registers
            && rules.find_recalled(recalled, Phase::Legal, Subject::new(self.func, value)).is_some()
        {
            return self.reuse(value).unwrap_or_else(|| self.keep(value));
        }
        match self.try_rules(recalled, Phase::Expand, value).or_else(|| self.last_resort(value)) {
            Some(expanded) => expanded,
            // Selection reports it, unless it is dead or a larger pattern takes it in.
            None if in_registers => self.keep(value),
            None => self.fail(value, self.cx.rules.explain_failure(Subject::new(self.func, value))),
        }
    }

    fn lower_nested(&mut self, value: Value) -> Value {
        if self.error.is_some()
            || self.depth == MAX_DEPTH
            || self.func.value_count() > self.value_limit
        {
            let what = if self.depth == MAX_DEPTH { "never ends" } else { "is too large" };
            return self
                .fail(value, Error::new(format!("the expansion of this instruction {what}")));
        }
        self.depth += 1;
        let lowered = self.lower(value);
        self.depth -= 1;
        lowered
    }

    /// The operations that only move the parts of values about.
    fn restructure(&mut self, value: Value) -> Option<Value> {
        let inst = self.func[value];
        let is_vector = inst.ty.is_vector()
            || self.func.args(value).iter().any(|&arg| self.func[arg].ty.is_vector());
        match inst.op {
            Op::Load | Op::Store => Some(self.access(value)),
            Op::Bitcast => Some(self.bitcast(value)),
            Op::Build | Op::Extract | Op::Insert => Some(self.move_lanes(value)),
            op if op.is_lanewise() && is_vector => Some(self.split_vector(value)),
            _ => self.on_parts(value),
        }
    }

    /// For an operation that has neither a pattern nor an expansion.
    fn last_resort(&mut self, value: Value) -> Option<Value> {
        let inst = self.func[value];
        match inst.op {
            Op::Load | Op::Store => self.misfit_access(value),
            Op::AtomicRmw | Op::CmpXchg => self.emulate_atomic(value),
            Op::Extract | Op::Insert => Some(self.move_lanes(value)),
            op if op.is_lanewise() && inst.ty.is_vector() => Some(self.lane_by_lane(value)),
            Op::Udiv | Op::Urem => Some(self.long_division(value)),
            Op::Frem if inst.ty.fits_register() => Some(self.exact_remainder(value)),
            Op::Powi => Some(self.integer_power(value)),
            _ => None,
        }
    }

    /// An equal value that the block has already.
    #[inline]
    fn reuse(&mut self, value: Value) -> Option<Value> {
        let is_pure = self.cx.optimize && self.cx.effects(self.func, value) == Effects::NONE;
        is_pure.then(|| self.recent.find_or_add(self.func, value))?
    }

    #[inline]
    fn keep(&mut self, value: Value) -> Value {
        self.func.schedule(value);
        value
    }

    /// Records an error, and gives stand-ins for the results of the instruction that caused it.
    #[cold]
    fn fail(&mut self, value: Value, error: Error) -> Value {
        self.error.get_or_insert(error);
        let results: Values =
            self.func.results(value).map(|result| self.func.undef(self.func[result].ty)).collect();
        self.tuple(&results)
    }

    /// Stands for any number of results.
    fn tuple(&mut self, results: &[Value]) -> Value {
        match results {
            &[only] => only,
            _ => self.func.create(Inst::new(Op::Parts, Type::VOID), results),
        }
    }

    #[inline]
    fn results(&self, lowered: Value, count: usize) -> Values {
        match self.func[lowered].op {
            Op::Parts if count != 1 => self.func.args(lowered).into(),
            _ => (lowered.0..).take(count).map(Value).collect(),
        }
    }
}
