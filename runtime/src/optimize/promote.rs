//! Promotes stack slots to registers.
//!
//! A slot whose address never escapes, and which is accessed only at fixed offsets, is split into
//! fields. Each field becomes SSA values, with block parameters on its iterated dominance frontier.

use ptx_isel_tables::{Attr, Attrs, Op, Ordering, Type};
use rustc_hash::FxHashMap;

use crate::Result;
use crate::ir::{
    Block, Build, Dominators, Function, Local, Predecessors, Rewrite, Span, Symbol, Value, Values,
    rewrite,
};

/// A slot may hold the address of another, which escapes only until the first is promoted.
const MAX_ROUNDS: usize = 4;

/// Each field may need an argument on each edge, which is quadratic. A function that needs more
/// than these allow keeps its slots in memory.
const FREE_ARGUMENTS: usize = 1 << 18;
const ARGUMENTS_PER_VALUE: usize = 16;

/// A byte within a slot.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    slot: u32,
    offset: i64,
}

#[derive(Clone, Copy)]
struct Field {
    place: Place,
    ty: Type,
}

impl Field {
    fn end(self) -> i64 {
        self.place.offset.saturating_add(self.ty.bytes().into())
    }
}

pub fn promote_stack_slots(func: &mut Function) {
    for _ in 0..MAX_ROUNDS {
        if !func.locals.iter().any(|local| matches!(local, Local::Stack(_))) {
            return;
        }
        let slots = Slots::find(func);
        if slots.fields.is_empty() {
            return;
        }
        let holds_addresses = slots.holds_addresses;
        rename(func, slots);
        if !holds_addresses {
            return;
        }
    }
}

struct Slots {
    /// For each value, the place that it is the address of.
    places: Vec<Option<Place>>,
    /// For each local, whether it must stay in memory.
    stays: Vec<bool>,
    /// Those of the slots that can be promoted, in order.
    fields: Vec<Field>,
    holds_addresses: bool,
}

impl Slots {
    fn find(func: &Function) -> Slots {
        let mut stays: Vec<_> =
            func.locals.iter().map(|local| !matches!(local, Local::Stack(_))).collect();
        // A debugger looks for a variable where it was declared.
        func.described_locals().for_each(|local| stays[local as usize] = true);
        let mut slots = Slots {
            places: vec![None; func.value_count()],
            stays,
            fields: Vec::new(),
            holds_addresses: false,
        };
        let mut fills = Vec::new();
        for &block in &func.order {
            for &value in func.code(block) {
                for (position, &arg) in func.args(value).iter().enumerate() {
                    if let Some(place) = slots.place(func, arg) {
                        slots.note_use(func, value, position, place, &mut fills);
                    }
                }
            }
            for &arg in func.edges(block).iter().flat_map(|edge| func.list(edge.args)) {
                if let Some(place) = slots.place(func, arg) {
                    slots.stays[place.slot as usize] = true;
                }
            }
        }
        slots.fields.sort_by_key(|field| field.place);
        slots.fields.dedup_by(|a, b| a.place == b.place && a.ty.bits() == b.ty.bits());
        for [a, b] in slots.fields.array_windows() {
            slots.stays[a.place.slot as usize] |=
                a.place.slot == b.place.slot && a.end() > b.place.offset;
        }
        // A fill must cover each field wholly or not at all.
        for (start, end) in fills {
            for bound in [start, end] {
                let before = slots.fields
                    [..slots.fields.partition_point(|field| field.place < bound)]
                    .last();
                slots.stays[start.slot as usize] |= before.is_some_and(|field| {
                    field.place.slot == start.slot && field.end() > bound.offset
                });
            }
        }
        let Slots { fields, stays, .. } = &mut slots;
        fields.retain(|field| !stays[field.place.slot as usize]);
        slots
    }

    fn place(&self, func: &Function, value: Value) -> Option<Place> {
        match func[value].symbol() {
            Some(Symbol::Local(slot)) => Some(Place { slot, offset: 0 }),
            _ => *self.places.get(value.index())?,
        }
    }

    fn note_use(
        &mut self,
        func: &Function,
        user: Value,
        position: usize,
        place: Place,
        fills: &mut Vec<(Place, Place)>,
    ) {
        let inst = &func[user];
        let moved = |by: Value| {
            Some(Place { offset: place.offset.checked_add(func.signed(by)?)?, ..place })
        };
        match (inst.op, position, func.args(user)) {
            (Op::ToGeneric | Op::FromGeneric, ..) => self.places[user.index()] = Some(place),
            (Op::LifetimeStart | Op::LifetimeEnd, ..) => {}
            (Op::PtrAdd, 0, &[_, by]) if let Some(place) = moved(by) => {
                self.places[user.index()] = Some(place)
            }
            (Op::Load | Op::Store, 0, args) if inst.attrs.ordering() == Ordering::Weak => {
                self.fields.push(Field {
                    place,
                    ty: args.get(1).map_or(inst.ty, |&stored| func[stored].ty),
                });
            }
            (Op::Memcpy | Op::Memset, 0, &[_, from, length])
                if let Some(end) = moved(length).filter(|end| end.offset >= place.offset)
                    && inst.attrs.ordering() == Ordering::Weak
                    && (inst.op == Op::Memcpy || func[from].bits() == Some(0)) =>
            {
                fills.push((place, end));
            }
            (op, ..) => {
                self.holds_addresses |= op == Op::Store;
                self.stays[place.slot as usize] = true;
            }
        }
    }

    fn marks_promoted(&self, func: &Function, value: Value) -> bool {
        matches!(func[value].op, Op::LifetimeStart | Op::LifetimeEnd)
            && self.place(func, func.arg(value, 0)).is_some_and(|it| !self.stays[it.slot as usize])
    }

    /// The fields that an instruction accesses, if it accesses a slot that is being promoted.
    fn accessed(&self, func: &Function, value: Value) -> Option<std::ops::Range<usize>> {
        if !matches!(func[value].op, Op::Load | Op::Store | Op::Memcpy | Op::Memset) {
            return None;
        }
        let start = self
            .place(func, func.arg(value, 0))
            .filter(|place| !self.stays[place.slot as usize])?;
        let length = func.args(value).get(2).and_then(|&length| func.signed(length)).unwrap_or(1);
        let [first, end] = [start, Place { offset: start.offset.saturating_add(length), ..start }]
            .map(|bound| self.fields.partition_point(|field| field.place < bound));
        Some(first..end)
    }
}

/// Where a field is written, and how far its values travel.
#[derive(Clone, Default)]
struct Flow {
    writers: Vec<Block>,
    /// Whether some block reads it before writing it.
    crosses_edges: bool,
    /// Whether such a block can be reached without passing the first writer.
    outlives_first_writer: bool,
}

fn find_flows(func: &Function, slots: &Slots, dominators: &Dominators) -> Vec<Flow> {
    let mut flows = vec![Flow::default(); slots.fields.len()];
    for &block in &func.order {
        for &value in func.code(block) {
            for flow in &mut flows[slots.accessed(func, value).unwrap_or_default()] {
                match func[value].op {
                    _ if flow.writers.last() == Some(&block) => {}
                    Op::Load => {
                        flow.crosses_edges = true;
                        flow.outlives_first_writer |=
                            flow.writers.first().is_none_or(|&it| !dominators.dominates(it, block));
                    }
                    _ => flow.writers.push(block),
                }
            }
        }
    }
    flows
}

/// For each block, the fields that it needs a parameter for, unless there are too many.
fn place_params(
    func: &Function,
    slots: &Slots,
    predecessors: &Predecessors,
    dominators: &Dominators,
) -> Option<FxHashMap<Block, Vec<usize>>> {
    let frontiers = dominators.frontiers(func, predecessors)?;
    let mut room = FREE_ARGUMENTS + ARGUMENTS_PER_VALUE * func.value_count();
    let mut params = FxHashMap::<Block, Vec<usize>>::default();
    let flows = find_flows(func, slots, dominators).into_iter().enumerate();
    for (field, flow) in flows.filter(|(_, flow)| flow.crosses_edges) {
        let scope = flow.writers.first().copied().filter(|_| !flow.outlives_first_writer);
        let is_needed = |join| scope.is_none_or(|it| it != join && dominators.dominates(it, join));
        let mut pending = flow.writers;
        while let Some(block) = pending.pop() {
            for &join in frontiers[block.index()].iter().filter(|&&join| is_needed(join)) {
                let fields = params.entry(join).or_default();
                if fields.last() != Some(&field) {
                    room = room.checked_sub(predecessors.of(join).len())?;
                    fields.push(field);
                    pending.push(join);
                }
            }
        }
    }
    Some(params)
}

fn rename(func: &mut Function, slots: Slots) {
    let predecessors = Predecessors::new(func);
    let dominators = Dominators::new(func, &predecessors);
    let Some(params) = place_params(func, &slots, &predecessors, &dominators) else { return };
    let (layout, entry) = (func.order.clone(), func.order[0]);
    func.order.sort_by_key(|&block| dominators.preorder(block));
    let versions = vec![Vec::new(); slots.fields.len()];
    let _ = rewrite(&mut Renamer { func, slots, dominators, params, versions, block: entry });
    func.order = layout;
}

/// Walks the dominator tree.
struct Renamer<'a> {
    func: &'a mut Function,
    slots: Slots,
    dominators: Dominators,
    params: FxHashMap<Block, Vec<usize>>,
    /// For each field, the values that it has been given, with the blocks that gave them.
    versions: Vec<Vec<(Block, Value)>>,
    block: Block,
}

impl Renamer<'_> {
    fn read(&mut self, field: usize) -> Value {
        let versions = &mut self.versions[field];
        while versions.pop_if(|(home, _)| !self.dominators.dominates(*home, self.block)).is_some() {
        }
        versions
            .last()
            .map_or_else(|| self.func.undef(self.slots.fields[field].ty), |version| version.1)
    }

    fn write(&mut self, field: usize, value: Value) {
        let value = self.func.cast(Op::Bitcast, value, self.slots.fields[field].ty);
        self.versions[field].push((self.block, value));
    }
}

impl Rewrite for Renamer<'_> {
    fn function(&mut self) -> &mut Function {
        self.func
    }

    fn enter(&mut self, block: Block) {
        self.block = block;
        let Some(fields) = self.params.get(&block) else { return };
        let mut params = Values::from(self.func.params(block));
        for &field in fields {
            params.push(self.func.new_param(self.slots.fields[field].ty));
            self.versions[field].push((block, params[params.len() - 1]));
        }
        self.func[block].params = self.func.new_list(&params);
    }

    fn instruction(&mut self, value: Value) -> Result<()> {
        let Some(fields) = self.slots.accessed(self.func, value) else {
            if !self.slots.marks_promoted(self.func, value) {
                self.func.schedule(value);
            }
            return Ok(());
        };
        let (inst, args) = (self.func[value], Values::from(self.func.args(value)));
        let start = self.slots.place(self.func, args[0]).map_or(0, |place| place.offset);
        for field in fields {
            let Field { place, ty } = self.slots.fields[field];
            let stored = match inst.op {
                Op::Load => {
                    let current = self.read(field);
                    let current = self.func.cast(Op::Bitcast, current, inst.ty);
                    self.func.replace(value, current);
                    break;
                }
                Op::Store => args[1],
                Op::Memset => self.func.constant(ty, 0),
                _ => {
                    let source = Attrs::access(
                        inst.attrs.get(Attr::SourceSpace),
                        inst.attrs.get(Attr::SourceAlign),
                    );
                    let address = self.func.offset(args[1], place.offset - start);
                    self.func.load(ty, address, source.at_offset((place.offset - start) as u64))
                }
            };
            self.write(field, stored);
        }
        Ok(())
    }

    fn terminator(&mut self, value: Value, edges: Span) -> Result<()> {
        for index in edges.range() {
            let edge = self.func.edges[index];
            if let Some(fields) = self.params.get(&edge.target).cloned() {
                let mut args = Values::from(self.func.list(edge.args));
                args.extend(fields.into_iter().map(|field| self.read(field)));
                self.func.edges[index].args = self.func.new_list(&args);
            }
        }
        self.func.keep_terminator(value, edges);
        Ok(())
    }
}
