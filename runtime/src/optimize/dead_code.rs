//! Removes the instructions and block parameters that no effect depends on.

use ptx_isel_tables::{Effects, Op, Ordering};

use crate::IntrinsicId;
use crate::context::Context;
use crate::ir::{Function, Predecessors, Span, Value};

impl Context<'_> {
    #[inline]
    pub fn effects(&self, func: &Function, value: Value) -> Effects {
        let inst = &func[value];
        match inst.op {
            Op::Intrinsic => self.unit.isa.intrinsic(IntrinsicId(inst.data)).1.effects,
            Op::InlineAsm => func.asms[inst.data as usize].effects,
            // Volatile and atomic loads can be observed, so they count as writes.
            Op::Load if inst.attrs.ordering() != Ordering::Weak => Effects::READS | Effects::WRITES,
            op => op.effects(),
        }
    }
}

pub fn remove_dead_code(cx: Context<'_>, func: &mut Function) {
    let is_live = mark(cx, func);
    for position in 0..func.order.len() {
        let block = func.order[position];
        for edge in func[block].edges.range() {
            let (params, args) = (func[func.edges[edge].target].params, func.edges[edge].args);
            let mut kept = args.start as usize;
            for (param, arg) in params.range().zip(args.range()) {
                if is_live[func.pool[param].index()] {
                    func.pool[kept] = func.pool[arg];
                    kept += 1;
                }
            }
            func.edges[edge].args = Span::new(args.start as usize..kept);
        }
    }
    for &block in &func.order {
        let data = &mut func.blocks[block.index()];
        data.params = retain(&mut func.pool, data.params, &is_live);
        data.code = retain(&mut func.code, data.code, &is_live);
    }
}

fn retain(values: &mut [Value], span: Span, is_live: &[bool]) -> Span {
    let mut kept = span.start as usize;
    for index in span.range() {
        values[kept] = values[index];
        kept += usize::from(is_live[values[index].index()]);
    }
    Span::new(span.start as usize..kept)
}

fn mark(cx: Context<'_>, func: &mut Function) -> Vec<bool> {
    let predecessors = Predecessors::new(func);
    let mut pending = Vec::new();
    // A parameter learns where it stands, so that its arguments can be found.
    let mut places = Vec::new();
    for position in 0..func.order.len() {
        let block = func.order[position];
        for (index, slot) in func[block].params.range().enumerate() {
            let param = func.pool[slot];
            func[param].data = places.len() as u32;
            places.push((block, index));
        }
        pending.extend(
            func.code(block).iter().filter(|&&value| !cx.effects(func, value).is_removable()),
        );
    }

    let mut is_live = vec![false; func.value_count()];
    pending.iter().for_each(|value: &Value| is_live[value.index()] = true);
    while let Some(value) = pending.pop() {
        let mut reach = |used: Value| {
            if !std::mem::replace(&mut is_live[used.index()], true) {
                pending.push(used);
            }
        };
        match func[value].op {
            Op::Extra => reach(Value(func[value].data)),
            Op::Param => {
                let (block, index) = places[func[value].data as usize];
                for &(_, edge) in predecessors.of(block) {
                    reach(func.list(func.edges[edge as usize].args)[index]);
                }
            }
            _ => func.args(value).iter().copied().for_each(reach),
        }
    }
    is_live
}
