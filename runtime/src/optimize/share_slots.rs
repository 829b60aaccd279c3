//! Lets stack slots share memory when their lifetimes never overlap.
//!
//! `ptxas` gives each variable its own bytes, and keeps a frame in registers only if it is small.

use ptx_isel_tables::{Op, Word};

use crate::ir::{Function, Local, Symbol, Value};

/// A bit for each slot that takes part. A function's further slots keep their own memory.
type Slots = u128;

/// Loops that nest more deeply than this are not worth the sweeps.
const MAX_SWEEPS: usize = 16;

pub fn share_stack_slots(func: &mut Function) {
    if func.locals.iter().filter(|local| matches!(local, Local::Stack(_))).count() < 2 {
        return;
    }
    let Some(candidates) = Candidates::find(func).filter(|it| it.locals.len() > 1) else { return };
    let Some(mut conflicts) = candidates.conflicts(func) else { return };

    let mut owners: Vec<_> = (0..func.locals.len() as u32).collect();
    let mut groups = Vec::<(usize, Slots)>::new();
    for (number, &local) in candidates.locals.iter().enumerate() {
        let is_free = |&&mut (first, members): &&mut (usize, Slots)| {
            conflicts[number] & members == 0 && conflicts[first] >> number & 1 == 0
        };
        let Some((first, members)) = groups.iter_mut().find(is_free) else {
            groups.push((number, 1 << number));
            continue;
        };
        *members |= 1 << number;
        conflicts[*first] |= conflicts[number];
        owners[local] = candidates.locals[*first] as u32;
        if let Ok([Local::Stack(shared), Local::Stack(own)]) =
            func.locals.get_disjoint_mut([candidates.locals[*first], local])
        {
            (shared.size, shared.align) = (shared.size.max(own.size), shared.align.max(own.align));
        }
    }
    for value in (0..func.value_count() as u32).map(Value) {
        if let Some(Symbol::Local(local)) = func[value].symbol() {
            func[value].data = Symbol::Local(owners[local as usize]).to_word();
        }
    }
}

/// The slots whose lifetimes are marked. Any other is alive throughout.
struct Candidates {
    locals: Vec<usize>,
    /// For each local, its bit.
    bits: Vec<Slots>,
}

/// The slot of a marker.
fn marked(func: &Function, marker: Value) -> Option<usize> {
    match func[func.resolve(func.arg(marker, 0))].symbol() {
        Some(Symbol::Local(local)) => Some(local as usize),
        _ => None,
    }
}

impl Candidates {
    /// `None` if some marker may stand for any slot.
    fn find(func: &Function) -> Option<Candidates> {
        let mut found = Candidates { locals: Vec::new(), bits: vec![0; func.locals.len()] };
        for &value in func.order.iter().flat_map(|&block| func.code(block)) {
            if func[value].op == Op::LifetimeStart {
                let local = marked(func, value)?;
                if found.bits[local] == 0 && found.locals.len() < Slots::BITS as usize {
                    found.bits[local] = 1 << found.locals.len();
                    found.locals.push(local);
                }
            }
        }
        // A debugger looks for a variable where it was declared.
        func.described_locals().all(|local| found.bits[local as usize] == 0).then_some(found)
    }

    /// For each candidate, the others that may be alive when its lifetime starts.
    fn conflicts(&self, func: &Function) -> Option<Vec<Slots>> {
        let (mut conflicts, mut on_entry) =
            (vec![0; self.locals.len()], vec![0; func.blocks.len()]);
        let positions = func.positions();
        for _ in 0..MAX_SWEEPS {
            let mut is_settled = true;
            for &block in &func.order {
                let mut alive: Slots = on_entry[block.index()];
                for &value in func.code(block) {
                    let bit = || marked(func, value).map_or(0, |local| self.bits[local]);
                    match func[value].op {
                        Op::LifetimeStart if bit() != 0 => {
                            conflicts[bit().trailing_zeros() as usize] |= alive;
                            alive |= bit();
                        }
                        Op::LifetimeEnd => alive &= !bit(),
                        _ => {}
                    }
                }
                for target in func.edges(block).iter().map(|edge| edge.target.index()) {
                    let is_back = positions[target] <= positions[block.index()];
                    is_settled &= !is_back || alive & !on_entry[target] == 0;
                    on_entry[target] |= alive;
                }
            }
            if is_settled {
                return Some(conflicts);
            }
        }
        None
    }
}
