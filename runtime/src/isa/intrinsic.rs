//! Finding an intrinsic by its name and types, and calling it.

use ptx_isel_tables::layout::{ArgType, Intrinsic, Param, bucket, stems};
use ptx_isel_tables::{Attr, List, Op, Ref, Space, Tables, Type, Word};
use smallvec::SmallVec;

use super::InstructionSet;
use crate::ir::{Build, Inst, Value, Values};
use crate::{Error, Result};

/// One overload of an intrinsic: its layer, and its place there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct IntrinsicId(pub(crate) u32);

impl IntrinsicId {
    const LAYER_SHIFT: u32 = 26;

    fn new(layer: usize, entry: Ref<Intrinsic>) -> IntrinsicId {
        IntrinsicId((layer as u32) << Self::LAYER_SHIFT | entry.to_word())
    }

    pub(crate) fn layer(self) -> usize {
        (self.0 >> Self::LAYER_SHIFT) as usize
    }
}

/// An intrinsic that fits the types of a call.
#[derive(Clone, Copy, Debug)]
pub struct Overload {
    id: IntrinsicId,
    /// Where its pointer points, if it takes several kinds.
    space: Space,
}

impl<'a> InstructionSet<'a> {
    #[inline]
    pub(crate) fn intrinsic(&self, id: IntrinsicId) -> (Tables<'a>, Intrinsic) {
        let tables = self.layers[id.layer()];
        (tables, tables.get(Ref::from_word(id.0 & ((1 << IntrinsicId::LAYER_SHIFT) - 1))))
    }

    pub(crate) fn intrinsic_name(&self, id: IntrinsicId) -> &'a str {
        let (tables, intrinsic) = self.intrinsic(id);
        tables.str(intrinsic.name)
    }

    /// Whether a function of this name is an intrinsic, whatever its types.
    pub fn has_intrinsic(&self, name: &[u8]) -> bool {
        stems(name).any(|stem| self.overloads(stem).next().is_some())
    }

    /// Finds the intrinsic that a call means. `name` may end in LLVM's type suffixes, but the
    /// types decide. Results are listed leaf by leaf.
    pub fn resolve(&self, name: &[u8], args: &[ArgType], results: &[ArgType]) -> Result<Overload> {
        for id in stems(name).flat_map(|stem| self.overloads(stem)) {
            let (tables, intrinsic) = self.intrinsic(id);
            let mut space = None;
            if fits(tables, intrinsic.params, args, &mut space)
                && fits(tables, intrinsic.results, results, &mut space)
                && space.is_none_or(|space| intrinsic.spaces >> space as u32 & 1 != 0)
            {
                return Ok(Overload { id, space: space.unwrap_or(Space::Generic) });
            }
        }
        Err(self.mismatch(name, args, results))
    }

    /// Shows the overloads that have most in common with a call that fits none.
    #[cold]
    fn mismatch(&self, name: &[u8], args: &[ArgType], results: &[ArgType]) -> Error {
        const MOST_SHOWN: usize = 4;
        let signature = |id| {
            let (tables, intrinsic) = self.intrinsic(id);
            [intrinsic.params, intrinsic.results].map(|list| formals(tables, list).collect())
        };
        let mut declared: Vec<[Vec<_>; 2]> =
            stems(name).flat_map(|stem| self.overloads(stem)).map(signature).collect();
        let name = String::from_utf8_lossy(name);
        if declared.is_empty() {
            return Error::new(format!("unknown intrinsic `{name}`"));
        }
        declared.sort_by_cached_key(|[params, gives]| {
            distance(params, args) + distance(gives, results)
        });
        let mut shown: Vec<_> = declared
            .iter()
            .take(MOST_SHOWN)
            .map(|[params, gives]| describe(params, gives))
            .collect();
        if declared.len() > MOST_SHOWN {
            shown.push(format!("in {} more ways", declared.len() - MOST_SHOWN));
        }
        Error::new(format!("`{name}` has no form with the types {}", describe(args, results)))
            .with_help(format!("it is declared as {}", shown.join(" or ")))
    }

    /// Emits a call that [`InstructionSet::resolve`] has accepted.
    pub fn call(
        &self,
        b: &mut impl Build,
        callee: Overload,
        args: &[Value],
        results: &[Type],
    ) -> Values {
        let (tables, intrinsic) = self.intrinsic(callee.id);
        let inst =
            Inst::new(Op::Intrinsic, Type::VOID).data(callee.id.0).attr(Attr::Space, callee.space);
        let is_held_whole = |ty: Type| !ty.is_vector() && !matches!(ty, Type::I8 | Type::I128);
        if results.iter().all(|&ty| is_held_whole(ty))
            && args.iter().all(|&it| is_held_whole(b.ty(it)))
        {
            return b.emit_many(inst, args, results);
        }
        let mut operands = Values::new();
        let mut params = formals(tables, intrinsic.params);
        for &arg in args {
            let ty = b.ty(arg);
            match held_as(&mut params, ty) {
                (held, 1) if held == ty => operands.push(arg),
                (held, _) if !ty.is_vector() => operands.push(b.cast(Op::Bitcast, arg, held)),
                (held, lanes) => operands.extend((0..lanes).map(|lane| {
                    let lane = b.extract(arg, lane);
                    b.cast(Op::Bitcast, lane, held)
                })),
            }
        }

        let mut declared = formals(tables, intrinsic.results);
        let shapes: SmallVec<[_; 8]> =
            results.iter().map(|&ty| held_as(&mut declared, ty)).collect();
        let repeated = |&(ty, count): &(Type, u32)| std::iter::repeat_n(ty, count as usize);
        let types: SmallVec<[_; 8]> = shapes.iter().flat_map(repeated).collect();
        let values = b.emit_many(inst, &operands, &types);
        let mut rest = &values[..];
        let regroup = |(&ty, &(held, count)): (&Type, &(Type, u32))| {
            let group = rest.split_off(..count as usize).unwrap_or_default();
            if held == ty || !ty.is_vector() {
                return b.cast(Op::Bitcast, group[0], ty);
            }
            let lanes: Values =
                group.iter().map(|&lane| b.cast(Op::Bitcast, lane, ty.element())).collect();
            b.emit(Inst::new(Op::Build, ty), &lanes)
        };
        results.iter().zip(&shapes).map(regroup).collect()
    }

    /// The same intrinsic in an older layer, whose rules apply where this one's do not.
    pub(crate) fn older_intrinsic(&self, id: IntrinsicId) -> Option<IntrinsicId> {
        let (tables, intrinsic) = self.intrinsic(id);
        self.overloads(tables.bytes(intrinsic.name)).find(|&other| {
            let (older, candidate) = self.intrinsic(other);
            other.layer() < id.layer()
                && formals(tables, intrinsic.params).eq(formals(older, candidate.params))
                && formals(tables, intrinsic.results).eq(formals(older, candidate.results))
        })
    }

    fn overloads(&self, name: &[u8]) -> impl Iterator<Item = IntrinsicId> {
        self.layers.iter().enumerate().rev().flat_map(move |(layer, &tables)| {
            let index = tables.header().intrinsics;
            let entries = tables.iter(tables.item(index, bucket(name, tables.len(index))));
            entries
                .filter(move |&entry| tables.bytes(tables.get(entry).name) == name)
                .map(move |entry| IntrinsicId::new(layer, entry))
        })
    }
}

fn formals(tables: Tables<'_>, params: List<Param>) -> impl Iterator<Item = ArgType> {
    tables.iter(params).flat_map(|param| std::iter::repeat_n(param.ty, param.count as usize))
}

/// The type that a call has for a declared one. A program has no raw bits, only integers.
pub fn as_written(declared: Type) -> Type {
    if matches!(declared, Type::B8 | Type::B128) { Type::int(declared.bits()) } else { declared }
}

/// Takes the formals that one value of the type `ty` fills, and gives their type and number. A
/// vector may be declared as its lanes.
fn held_as(formals: &mut impl Iterator<Item = ArgType>, ty: Type) -> (Type, u32) {
    match formals.next() {
        Some(ArgType::Value(lane)) if ty.is_vector() && as_written(lane) == ty.element() => {
            let rest = formals.take(ty.lanes() as usize - 1);
            (lane, 1 + rest.filter(|&formal| formal == ArgType::Value(lane)).count() as u32)
        }
        Some(ArgType::Value(declared)) => (declared, 1),
        _ => (ty, 1),
    }
}

fn fits(
    tables: Tables<'_>,
    params: List<Param>,
    actuals: &[ArgType],
    space: &mut Option<Space>,
) -> bool {
    let mut formals = formals(tables, params).peekable();
    let all_fit = actuals.iter().all(|&actual| match (formals.peek().copied(), actual) {
        (Some(ArgType::Value(_)), ArgType::Value(ty)) => {
            let (held, count) = held_as(&mut formals, ty);
            [(ty, 1), (ty.element(), ty.lanes())].contains(&(as_written(held), count))
        }
        (Some(ArgType::AnyPointer), ArgType::Pointer(to)) => {
            formals.next();
            *space.get_or_insert(to) == to
        }
        _ => formals.next().is_some_and(|formal| formal == ArgType::Any || formal == actual),
    });
    all_fit && formals.next().is_none()
}

/// In how many places two lists differ.
fn distance(a: &[ArgType], b: &[ArgType]) -> usize {
    a.len().max(b.len()) - a.iter().zip(b).filter(|(a, b)| a == b).count()
}

fn describe(args: &[ArgType], results: &[ArgType]) -> String {
    let run = |same: &[ArgType]| match same.len() {
        count @ 5.. => format!("{count} times {}", same[0]),
        count => vec![same[0].to_string(); count].join(", "),
    };
    let list =
        |types: &[ArgType]| types.chunk_by(|a, b| a == b).map(run).collect::<Vec<_>>().join(", ");
    format!("({}) -> ({})", list(args), list(results))
}
