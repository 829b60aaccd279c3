//! Address-space inference: an access that names its state space is cheaper than a generic one.
//!
//! An analysis finds the generic addresses that always point into one space. The rewrite then
//! moves each conversion to generic down past additions, selections and block parameters, until
//! it meets an access, which absorbs it.

use ptx_isel_tables::layout::ArgType;
use ptx_isel_tables::{Attr, Flag, Op, Ordering, Space, Type};

use smallvec::SmallVec;

use crate::context::Context;
use crate::ir::{Block, Build, Driver, Function, Rewrite, Span, Symbol, Value, Values, rewrite};
use crate::{IntrinsicId, Result};

/// What is known about a value, were it used as an address.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Fact {
    /// `None` while nothing has reached it, and for `undef`.
    space: Option<Space>,
    /// It points to memory that does not change while the kernel runs.
    is_read_only: bool,
    /// A generic access uses it, or something computed from it. Any other value may be a mere
    /// integer, or an address that is specific already.
    is_address: bool,
}

impl Fact {
    const UNKNOWN: Fact =
        Fact { space: Some(Space::Generic), is_read_only: false, is_address: false };
    const UNREACHED: Fact = Fact { space: None, is_read_only: true, is_address: false };
}

#[derive(Clone, Copy)]
enum Flow {
    /// It points into the same object.
    Offset,
    /// It points into the same object, and says itself in which space.
    Converted,
    /// It is loaded from there.
    Loaded,
}

pub fn infer_spaces(cx: Context<'_>, func: &mut Function) {
    // In a device function, every specific address comes from a conversion or from a symbol.
    let is_relevant = |&value: &Value| {
        matches!(func[value].op, Op::ToGeneric | Op::LifetimeStart | Op::LifetimeEnd)
            || func[value].op == Op::Load && func[value].attrs.space() == Space::Global
    };
    if !cx.is_kernel() && !func.code.iter().any(is_relevant) {
        return;
    }
    let mut analysis =
        Analysis { cx, func, facts: vec![Fact::UNKNOWN; func.value_count()], flows: Vec::new() };
    analysis.collect();
    let facts = analysis.solve();
    let _ = rewrite(&mut Narrower { cx, func, facts });
}

/// The operands of an access that are addresses, with the attribute that names the space of each.
#[inline(always)]
fn addresses(cx: Context<'_>, func: &Function, value: Value) -> SmallVec<[(usize, Attr); 2]> {
    let both = [(0, Attr::Space), (1, Attr::SourceSpace)];
    match func[value].op {
        Op::Load | Op::Store | Op::AtomicRmw | Op::CmpXchg | Op::Memset => {
            SmallVec::from_buf_and_len(both, 1)
        }
        Op::Memcpy | Op::Memmove => SmallVec::from_buf(both),
        Op::Intrinsic => overloaded_pointer(cx, IntrinsicId(func[value].data))
            .map(|at| (at, Attr::Space))
            .into_iter()
            .collect(),
        _ => SmallVec::new(),
    }
}

/// The one argument of an intrinsic that can point into several spaces, if no result follows it.
fn overloaded_pointer(cx: Context<'_>, id: IntrinsicId) -> Option<usize> {
    let (tables, intrinsic) = cx.unit.isa.intrinsic(id);
    if intrinsic.spaces == 0
        || tables.iter(intrinsic.results).any(|result| result.ty == ArgType::AnyPointer)
    {
        return None;
    }
    let types =
        tables.iter(intrinsic.params).flat_map(|p| std::iter::repeat_n(p.ty, p.count as usize));
    let mut pointers = types.enumerate().filter(|(_, ty)| *ty == ArgType::AnyPointer);
    pointers.next().filter(|_| pointers.next().is_none()).map(|(at, _)| at)
}

struct Analysis<'a> {
    cx: Context<'a>,
    func: &'a Function,
    facts: Vec<Fact>,
    flows: Vec<(Value, Value, Flow)>,
}

impl Analysis<'_> {
    fn collect(&mut self) {
        let func = self.func;
        // The host has only global memory to point a kernel's parameters to.
        let gets_global_pointers =
            self.cx.is_kernel() && self.cx.unit.module.driver == Driver::Cuda;
        for &param in func.order.iter().flat_map(|&block| func.params(block)) {
            self.facts[param.index()] = Fact::UNREACHED;
        }
        for &block in &func.order {
            for &value in func.code(block) {
                self.instruction(value, gets_global_pointers);
            }
            for edge in func.edges(block) {
                for (&arg, &param) in func.list(edge.args).iter().zip(func.params(edge.target)) {
                    self.flow(arg, param, Flow::Offset);
                }
            }
        }
        func.read_only.iter().for_each(|pointer| self.facts[pointer.index()].is_read_only = true);
    }

    fn instruction(&mut self, value: Value, gets_global_pointers: bool) {
        let (func, inst) = (self.func, &self.func[value]);
        for &(position, attr) in addresses(self.cx, func, value).as_slice() {
            let address = func.arg(value, position);
            self.seed(address);
            self.facts[address.index()].is_address |=
                inst.attrs.get::<Space>(attr) == Space::Generic;
        }
        let fact = &mut self.facts[value.index()];
        match (inst.op, func.args(value)) {
            _ if !matches!(inst.ty, Type::I32 | Type::I64) => {}
            (Op::PtrAdd, sources @ &[_, _]) | (Op::Select, sources @ &[_, _, _]) => {
                *fact = Fact::UNREACHED;
                let sources = if inst.op == Op::Select { &sources[1..] } else { &sources[..1] };
                sources.iter().for_each(|&source| self.flow(source, value, Flow::Offset));
            }
            (Op::ToGeneric | Op::FromGeneric, &[source]) => {
                let space =
                    if inst.op == Op::ToGeneric { inst.attrs.space() } else { Space::Generic };
                *fact = Fact { space: Some(space), ..Fact::UNREACHED };
                self.facts[source.index()].is_address |= inst.op == Op::FromGeneric;
                self.flow(source, value, Flow::Converted);
            }
            (Op::Load, &[address]) if gets_global_pointers && inst.ty == Type::I64 => match inst
                .attrs
                .space()
            {
                Space::Param if !is_call_result(func, address) => fact.space = Some(Space::Global),
                Space::Generic => {
                    fact.space = None;
                    self.flow(address, value, Flow::Loaded);
                }
                _ => {}
            },
            _ => {}
        }
    }

    fn flow(&mut self, from: Value, to: Value, flow: Flow) {
        if matches!(self.func[to].ty, Type::I32 | Type::I64) {
            self.seed(from);
            self.flows.push((from, to, flow));
        }
    }

    /// Gives their facts to the values that no block holds.
    fn seed(&mut self, value: Value) {
        let fact = &mut self.facts[value.index()];
        match (self.func[value].op, self.func[value].symbol()) {
            (Op::Undef, _) => *fact = Fact::UNREACHED,
            (_, Some(Symbol::Global(id))) => {
                fact.is_read_only =
                    self.cx.unit.module.variable(id).is_some_and(|variable| variable.is_constant);
            }
            _ => {}
        }
    }

    /// The flows are in program order, so only loops make a second sweep find something.
    fn solve(self) -> Vec<Fact> {
        let Analysis { mut facts, flows, .. } = self;
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &(from, to, flow) in &flows {
                let (source, old) = (facts[from.index()], facts[to.index()]);
                let (space, is_read_only) = match flow {
                    Flow::Offset => (source.space, source.is_read_only),
                    Flow::Converted => (None, source.is_read_only),
                    Flow::Loaded if source.space == Some(Space::Param) => {
                        (Some(Space::Global), false)
                    }
                    Flow::Loaded => (source.space.and(Some(Space::Generic)), false),
                };
                let space = match (old.space, space) {
                    (Some(a), Some(b)) if a != b => Some(Space::Generic),
                    (a, b) => a.or(b),
                };
                facts[to.index()] =
                    Fact { space, is_read_only: old.is_read_only && is_read_only, ..old };
                changed |= facts[to.index()] != old;
            }
            for &(from, to, _) in
                flows.iter().rev().filter(|flow| !matches!(flow.2, Flow::Converted))
            {
                if facts[to.index()].is_address && !facts[from.index()].is_address {
                    (facts[from.index()].is_address, changed) = (true, true);
                }
            }
        }
        facts
    }
}

/// A callee may return a pointer into any space.
fn is_call_result(func: &Function, address: Value) -> bool {
    let base = if func[address].op == Op::PtrAdd { func.arg(address, 0) } else { address };
    matches!(func[base].symbol(), Some(Symbol::Local(local)) if matches!(func.locals[local as usize], crate::ir::Local::CallResult))
}

struct Narrower<'a> {
    cx: Context<'a>,
    func: &'a mut Function,
    facts: Vec<Fact>,
}

impl Narrower<'_> {
    /// The space that a generic address should be rewritten into.
    fn new_space(&self, value: Value) -> Option<Space> {
        let fact = self.facts.get(value.index()).filter(|fact| fact.is_address)?;
        fact.space.filter(|&space| space != Space::Generic && self.func[value].ty == Type::I64)
    }

    fn specific(&mut self, address: Value, space: Space) -> Value {
        let (inst, pointer) = (self.func[address], self.cx.unit.module.pointers.ty(space));
        match inst.op {
            Op::ToGeneric if inst.attrs.space() == space => self.func.arg(address, 0),
            Op::Undef => self.func.undef(pointer),
            _ => self.func.specific_address(address, space, pointer),
        }
    }

    /// Makes the users of `old` see a conversion from `specific`.
    fn supersede(&mut self, old: Value, specific: Value, space: Space) {
        let generic = self.func.generic_address(specific, space);
        self.facts.resize(self.func.value_count(), Fact::UNKNOWN);
        self.facts[generic.index()] = self.facts[old.index()];
        self.func.replace(old, generic);
    }

    /// Unoptimised code has hundreds of stack slots. An unoptimising `ptxas` would keep the generic
    /// address of each in a register from the entry on.
    fn convert_at_use(&mut self, user: Value) {
        for index in 0..self.func.args(user).len() {
            let arg = self.func.arg(user, index);
            if let (Op::ToGeneric, &[source]) = (self.func[arg].op, self.func.args(arg))
                && self.func[source].op == Op::Symbol
            {
                self.func.args_mut(user)[index] = self.func.emit(self.func[arg], &[source]);
            }
        }
    }

    fn narrow_access(&mut self, value: Value, position: usize, attr: Attr) {
        let (inst, address) = (self.func[value], self.func.arg(value, position));
        let space = self.func[address].attrs.space();
        let is_allowed = || match inst.op {
            Op::Intrinsic => {
                self.cx.unit.isa.intrinsic(IntrinsicId(inst.data)).1.spaces >> space as u32 & 1 != 0
            }
            // Only a generic access to the stack can say that it is volatile.
            _ if space == Space::Local && inst.attrs.ordering() == Ordering::Volatile => false,
            Op::Load => true,
            _ => attr == Attr::SourceSpace || !matches!(space, Space::Const | Space::Param),
        };
        if self.func[address].op == Op::ToGeneric
            && inst.attrs.get::<Space>(attr) == Space::Generic
            && is_allowed()
        {
            self.func.args_mut(value)[position] = self.func.arg(address, 0);
            self.func[value].attrs = inst.attrs.with(attr, space);
        }
        let is_read_only = self.facts.get(address.index()).is_some_and(|fact| fact.is_read_only);
        if is_read_only
            && inst.op == Op::Load
            && inst.attrs.ordering() == Ordering::Weak
            && self.cx.optimize
        {
            self.func[value].flags = inst.flags | Flag::Invariant;
        }
    }
}

impl Rewrite for Narrower<'_> {
    fn function(&mut self) -> &mut Function {
        self.func
    }

    fn enter(&mut self, block: Block) {
        for slot in self.func[block].params.range() {
            let param = self.func.pool[slot];
            if let Some(space) = self.new_space(param).filter(|_| self.func[param].op == Op::Param)
            {
                let narrowed = self.func.new_param(self.cx.unit.module.pointers.ty(space));
                // The attribute tells the edges that are still to come what to pass.
                self.func[narrowed].attrs = self.func[narrowed].attrs.with(Attr::Space, space);
                self.func.pool[slot] = narrowed;
                self.supersede(param, narrowed, space);
            }
        }
    }

    fn instruction(&mut self, value: Value) -> Result<()> {
        for &(position, attr) in addresses(self.cx, self.func, value).as_slice() {
            self.narrow_access(value, position, attr);
        }
        let inst = self.func[value];
        if matches!(inst.op, Op::LifetimeStart | Op::LifetimeEnd) {
            return Ok(());
        }
        if !self.cx.optimize && inst.op != Op::FromGeneric {
            self.convert_at_use(value);
        }
        if !matches!(inst.op, Op::PtrAdd | Op::Select | Op::Load | Op::FromGeneric) {
            self.func.schedule(value);
            return Ok(());
        }
        match (inst.op, self.new_space(value)) {
            (Op::PtrAdd | Op::Select | Op::Load, Some(space)) => {
                let (mut args, pointer) =
                    (Values::from(self.func.args(value)), self.cx.unit.module.pointers.ty(space));
                match inst.op {
                    Op::PtrAdd => {
                        (args[0], args[1]) = (
                            self.specific(args[0], space),
                            self.func.resize(args[1], pointer, Op::Sext),
                        )
                    }
                    Op::Select => {
                        (args[1], args[2]) =
                            (self.specific(args[1], space), self.specific(args[2], space))
                    }
                    _ => {}
                }
                let new = self.func.emit(inst.typed(pointer), &args);
                let new = if inst.op == Op::Load { self.specific(new, space) } else { new };
                self.supersede(value, new, space);
            }
            (Op::FromGeneric, _) => match self.func.arg(value, 0) {
                source
                    if self.func[source].op == Op::ToGeneric
                        && self.func[source].attrs == inst.attrs =>
                {
                    self.func.replace(value, self.func.arg(source, 0));
                }
                _ => self.func.schedule(value),
            },
            _ => self.func.schedule(value),
        }
        Ok(())
    }

    fn terminator(&mut self, value: Value, edges: Span) -> Result<()> {
        for edge in edges.range() {
            let edge = self.func.edges[edge];
            for (param, arg) in self.func[edge.target].params.range().zip(edge.args.range()) {
                let param = self.func.pool[param];
                let narrowed =
                    Some(self.func[param].attrs.space()).filter(|&space| space != Space::Generic);
                if let Some(space) = narrowed.or(self.new_space(param)) {
                    self.func.pool[arg] = self.specific(self.func.pool[arg], space);
                }
            }
        }
        self.func.keep_terminator(value, edges);
        Ok(())
    }
}
