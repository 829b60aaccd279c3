//! Rewrites generic addresses into the spaces that they are known to point into.

use ptx_isel_tables::{Attr, Flag, Op, Ordering, Space, Type};

use super::addresses;
use super::analysis::Fact;
use crate::context::Context;
use crate::ir::{Block, Build, Function, Rewrite, Span, Value, Values, rewrite};
use crate::{IntrinsicId, Result};

pub fn narrow(cx: Context<'_>, func: &mut Function, facts: Vec<Fact>) {
    let _ = rewrite(&mut Narrower { cx, func, facts });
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
