//! Merges neighbouring loads, and neighbouring stores, into vector accesses.
//!
//! Accesses off one base gather in a run until something comes between that they cannot be moved
//! past. Loads then move up to the first of their vector, and stores down to the last.

use ptx_isel_tables::{Attr, Effects, Flag, Op, Ordering, Space, Type};
use smallvec::SmallVec;

use crate::context::Context;
use crate::ir::{Build, Function, Inst, Local, Rewrite, Symbol, Value, Values, rewrite};
use crate::{Result, optimize};

/// These bound the work for each instruction.
const MAX_RUNS: usize = 8;
const MAX_RUN_LENGTH: usize = 64;
/// The alignment that a stack slot is raised to, if that allows a vector.
const STACK_ALIGN: u32 = 16;

#[derive(Clone, Copy)]
struct Access {
    value: Value,
    /// Its place in the function's code.
    position: usize,
    base: Value,
    offset: i64,
    ty: Type,
}

impl Access {
    fn end(&self) -> i64 {
        self.offset.saturating_add(self.ty.bytes().into())
    }
}

/// What becomes of an access.
#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Stays,
    Merged,
    /// The vector with this number takes its place.
    Becomes(u32),
}

pub fn vectorize(cx: Context<'_>, func: &mut Function) {
    let mut planner = Planner { cx, func, runs: Vec::new(), vectors: Vec::new() };
    for index in 0..planner.func.order.len() {
        for position in planner.func[planner.func.order[index]].code.range() {
            planner.visit(position);
        }
    }
    let vectors = planner.vectors;
    if vectors.is_empty() {
        return;
    }
    let mut fates = vec![Fate::Stays; func.value_count()];
    for (number, members) in (0..).zip(&vectors) {
        members.iter().for_each(|member| fates[member.value.index()] = Fate::Merged);
        let by_position = members.iter().map(|member| (member.position, member.value));
        let home = if func[members[0].value].op == Op::Load {
            by_position.min()
        } else {
            by_position.max()
        };
        home.into_iter().for_each(|(_, home)| fates[home.index()] = Fate::Becomes(number));
    }
    let _ = rewrite(&mut Merger { func, vectors, fates });
}

struct Planner<'a> {
    cx: Context<'a>,
    func: &'a mut Function,
    /// Each holds accesses of one kind, width and base. The oldest is first.
    runs: Vec<SmallVec<[Access; 8]>>,
    /// The members of each, in order of address.
    vectors: Vec<Vec<Access>>,
}

impl Planner<'_> {
    #[inline]
    fn visit(&mut self, position: usize) {
        let value = self.func.code[position];
        if self.func[value].op.effects() == Effects::NONE {
            return;
        }
        let (effects, access) =
            (self.cx.effects(self.func, value), self.plain_access(value, position));
        let mut index = 0;
        while let Some(run) = self.runs.get(index) {
            if self.is_barrier(run, value, effects, access) {
                self.close(index)
            } else {
                index += 1
            }
        }
        let Some(access) = access.filter(|access| access.ty.bits() <= 64) else { return };
        let (func, inst) = (&*self.func, &self.func[value]);
        let kind = |inst: &Inst| (inst.op, inst.flags, inst.attrs.space());
        let fits = |first: &Access| {
            kind(&func[first.value]) == kind(inst)
                && first.ty.bits() == access.ty.bits()
                && func.same(first.base, access.base)
        };
        let index = self.runs.iter().position(|run| fits(&run[0])).unwrap_or_else(|| {
            self.runs.push(SmallVec::new());
            self.runs.len() - 1
        });
        self.runs[index].push(access);
        if self.runs[index].len() == MAX_RUN_LENGTH {
            self.close(index);
        } else if self.runs.len() > MAX_RUNS {
            self.close(0);
        }
    }

    fn plain_access(&self, value: Value, position: usize) -> Option<Access> {
        let inst = &self.func[value];
        let ty = match (inst.op, self.func.args(value)) {
            (Op::Load, _) if self.func.result_count(value) == 1 => inst.ty,
            (Op::Store, &[_, stored]) => self.func[stored].ty,
            _ => return None,
        };
        let (base, offset) = self.func.base_and_offset(self.func.arg(value, 0));
        (inst.attrs.ordering() == Ordering::Weak).then_some(Access {
            value,
            position,
            base,
            offset,
            ty,
        })
    }

    /// Whether the members of a run, and any that join it later, cannot be moved past `value`.
    fn is_barrier(
        &self,
        run: &[Access],
        value: Value,
        effects: Effects,
        access: Option<Access>,
    ) -> bool {
        let (own, other) = (&self.func[run[0].value], &self.func[value]);
        if effects.has(Effects::JUMPS | Effects::CONVERGENT)
            || matches!(other.op, Op::Call | Op::BeginCall | Op::EndCall)
        {
            return true;
        }
        let conflicting =
            if own.op == Op::Load { Effects::WRITES } else { Effects::READS | Effects::WRITES };
        if !effects.has(conflicting) {
            return false;
        }
        // Anything but a plain access may be what makes a later load safe, as a trap does.
        if !matches!(other.op, Op::Load | Op::Store) || other.attrs.ordering() != Ordering::Weak {
            return true;
        }
        if own.flags.has(Flag::Invariant)
            || other.flags.has(Flag::Invariant)
            || are_apart(own.attrs.space(), other.attrs.space())
        {
            return false;
        }
        match access {
            // Only the stores so far move past it. With loads, those still to come would.
            Some(access)
                if own.op == Op::Store
                    && own.attrs.space() == other.attrs.space()
                    && self.func.same(access.base, run[0].base) =>
            {
                run.iter()
                    .any(|member| member.offset < access.end() && access.offset < member.end())
            }
            _ => true,
        }
    }

    fn close(&mut self, index: usize) {
        let mut run = self.runs.remove(index);
        run.sort_by_key(|access| access.offset);
        let mut rest = &run[..];
        while rest.len() > 1 {
            let adjacent =
                1 + rest.array_windows().take_while(|[a, b]| a.end() == b.offset).count();
            let count = [8, 4, 2]
                .into_iter()
                .find(|&count| count <= adjacent && self.can_merge(rest[0], count));
            self.vectors.extend(count.map(|count| rest[..count].to_vec()));
            rest = &rest[count.unwrap_or(1)..];
        }
    }

    fn can_merge(&mut self, first: Access, count: usize) -> bool {
        let (inst, bytes) = (self.func[first.value], first.ty.bytes() * count as u32);
        let aligned = inst.attr(Attr::Align, bytes);
        let slot = match self.func[first.base].symbol() {
            Some(Symbol::Local(slot))
                if bytes <= STACK_ALIGN && first.offset % i64::from(bytes) == 0 =>
            {
                Some(slot as usize)
            }
            _ => None,
        };
        let slot = slot.filter(|&slot| matches!(self.func.locals[slot], Local::Stack(_)));
        if inst.attrs.align() < bytes && slot.is_none()
            || !optimize::is_legal_access(self.cx, self.func, aligned, first.ty, count)
        {
            return false;
        }
        if let Some(Local::Stack(layout)) = slot.map(|slot| &mut self.func.locals[slot]) {
            layout.align = layout.align.max(bytes);
        }
        self.func[first.value] = aligned;
        true
    }
}

/// Whether no address in one space is an address in the other.
fn are_apart(a: Space, b: Space) -> bool {
    let is_separate = |space| matches!(space, Space::Global | Space::Shared | Space::Local);
    a != b && is_separate(a) && is_separate(b)
}

struct Merger<'a> {
    func: &'a mut Function,
    vectors: Vec<Vec<Access>>,
    fates: Vec<Fate>,
}

impl Rewrite for Merger<'_> {
    fn function(&mut self) -> &mut Function {
        self.func
    }

    fn instruction(&mut self, value: Value) -> Result<()> {
        let members = match self.fates[value.index()] {
            Fate::Becomes(number) => &self.vectors[number as usize],
            Fate::Merged => return Ok(()),
            Fate::Stays => {
                self.func.schedule(value);
                return Ok(());
            }
        };
        let (func, first) = (&mut *self.func, members[0]);
        let (inst, base) = (func[first.value], func.resolve(first.base));
        let address = if first.offset == 0 {
            base
        } else {
            func.binary_int(Op::Add, base, first.offset.into())
        };
        // Lanes of other types with the same width are the same bits.
        if inst.op == Op::Load {
            let lanes = func.emit_many(inst, &[address], &[first.ty; 8][..members.len()]);
            for (member, lane) in members.iter().zip(lanes) {
                let lane = func.cast(Op::Bitcast, lane, member.ty);
                func.replace(member.value, lane);
            }
        } else {
            let lane = |member: &Access| {
                func.cast(Op::Bitcast, func.resolve(func.arg(member.value, 1)), first.ty)
            };
            let args: Values = std::iter::once(address).chain(members.iter().map(lane)).collect();
            func.emit(inst, &args);
        }
        Ok(())
    }
}
