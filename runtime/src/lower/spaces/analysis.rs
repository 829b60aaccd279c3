//! Finds the generic addresses that always point into one space, and the memory that is only read.

use ptx_isel_tables::{Op, Space, Type};

use super::addresses;
use crate::context::Context;
use crate::ir::{Driver, Function, Local, Symbol, Value};

/// What is known about a value, were it used as an address.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Fact {
    /// `None` while nothing has reached it, and for `undef`.
    pub space: Option<Space>,
    /// It points to memory that does not change while the kernel runs.
    pub is_read_only: bool,
    /// A generic access uses it, or something computed from it. Any other value may be a mere
    /// integer, or an address that is specific already.
    pub is_address: bool,
}

impl Fact {
    pub const UNKNOWN: Fact =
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

/// The fact about each value.
pub fn analyze(cx: Context<'_>, func: &Function) -> Vec<Fact> {
    let facts = vec![Fact::UNKNOWN; func.value_count()];
    let mut analysis = Analysis { cx, func, facts, flows: Vec::new() };
    analysis.collect();
    analysis.solve()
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
    matches!(func[base].symbol(), Some(Symbol::Local(local)) if matches!(func.locals[local as usize], Local::CallResult))
}
