//! LLVM's types, and NVPTX's data layout.

use std::sync::Arc;

use ptx_isel_runtime::Result;
use ptx_isel_runtime::ir::{Layout, Pointers};
use ptx_isel_tables::{Space, Type};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::limits::{MAX_LEAVES, MAX_NESTING, MAX_TYPE_BYTES};

/// An LLVM type. Pointers forget what they point to, and structures their names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ty {
    Void,
    /// An integer, a float, or a vector of them.
    Value(Type),
    /// A pointer, or a vector of pointers if `lanes` is not 0.
    Pointer {
        space: Space,
        lanes: u16,
    },
    Aggregate(u32),
    Function(u32),
    Label,
    Metadata,
    /// A structure without a body, or an aggregate that contains one.
    Opaque,
}

impl Ty {
    pub const BOOL: Ty = Ty::Value(Type::I1);

    pub const fn pointer(space: Space) -> Ty {
        Ty::Pointer { space, lanes: 0 }
    }

    /// The number of lanes; 0 for anything but a vector.
    pub fn lanes(self) -> u32 {
        match self {
            Ty::Value(ty) => ty.lanes(),
            Ty::Pointer { lanes, .. } => lanes.into(),
            _ => 0,
        }
    }

    /// The same element in another shape: a scalar if `lanes` is 0.
    pub fn with_lanes(self, lanes: u32) -> Ty {
        match self {
            Ty::Value(ty) => Ty::Value(ty.vector(lanes)),
            Ty::Pointer { space, .. } => Ty::Pointer { space, lanes: lanes as u16 },
            _ => self,
        }
    }

    /// Whether it is an integer or a vector of integers.
    pub fn has_ints(self) -> bool {
        matches!(self, Ty::Value(ty) if ty.element().is_int())
    }

    pub fn has_floats(self) -> bool {
        matches!(self, Ty::Value(ty) if ty.element().is_float())
    }

    /// Whether it is one value in the IR.
    pub fn is_leaf(self) -> bool {
        matches!(self, Ty::Value(_) | Ty::Pointer { .. })
    }
}

/// The state space of an LLVM address space.
pub fn address_space(number: u64) -> Space {
    match number {
        1 => Space::Global,
        3 => Space::Shared,
        4 => Space::Const,
        5 => Space::Local,
        6 => Space::Tensor,
        7 => Space::Cluster,
        101 => Space::Param,
        _ => Space::Generic,
    }
}

/// A field of a structure or an element of an array.
#[derive(Clone, Copy, Debug)]
pub struct Member {
    pub ty: Ty,
    pub offset: u64,
    /// How many of the aggregate's leaves come before its own.
    pub first_leaf: u64,
}

#[derive(Clone, Debug)]
pub enum Members {
    Array { element: Ty, length: u64 },
    Struct { fields: Arc<[Member]>, packed: bool },
}

#[derive(Clone, Debug)]
struct Aggregate {
    members: Members,
    layout: Layout,
    leaves: u64,
    depth: u32,
}

/// What a call must know of a function type: its arguments carry their own types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FunctionType {
    pub result: Ty,
    pub params: usize,
    pub variadic: bool,
}

/// The leaves of a type, with their offsets.
pub type Leaves = SmallVec<[(u32, Ty); 8]>;

/// Interns types. Function bodies may spell new ones, so each thread extends its own copy.
#[derive(Clone, Debug, Default)]
pub struct Types {
    pub pointers: Pointers,
    aggregates: Vec<Aggregate>,
    functions: Vec<FunctionType>,
    array_ids: FxHashMap<(Ty, u64), Ty>,
    /// The ordinary structures, then the packed ones.
    struct_ids: [FxHashMap<Arc<[Ty]>, Ty>; 2],
    function_ids: FxHashMap<FunctionType, Ty>,
}

/// Making types.
impl Types {
    pub fn new(pointers: Pointers) -> Types {
        Types { pointers, ..Types::default() }
    }

    pub fn int(bits: u64) -> Result<Ty> {
        let most = Type::MAX_INT_BITS;
        ensure!((1..=most.into()).contains(&bits), "expected an integer of 1 to {most} bits");
        Ok(Ty::Value(Type::int(bits as u32)))
    }

    pub fn vector(element: Ty, lanes: u64) -> Result<Ty> {
        let most = Type::MAX_LANES;
        ensure!((1..=most.into()).contains(&lanes), "expected a vector of 1 to {most} elements");
        let is_scalar = element.is_leaf() && element.lanes() == 0;
        ensure!(is_scalar, "expected a vector of integers, floats or pointers");
        Ok(element.with_lanes(lanes as u32))
    }

    pub fn array(&mut self, element: Ty, length: u64) -> Result<Ty> {
        if element == Ty::Opaque {
            return Ok(Ty::Opaque);
        }
        if let Some(&known) = self.array_ids.get(&(element, length)) {
            return Ok(known);
        }
        let Layout { size, align } = self.layout(element)?;
        let ty = self.add(Aggregate {
            members: Members::Array { element, length },
            layout: Layout { size: size.saturating_mul(length), align },
            leaves: self.leaf_count(element).saturating_mul(length),
            depth: self.depth(element) + 1,
        })?;
        self.array_ids.insert((element, length), ty);
        Ok(ty)
    }

    pub fn structure(&mut self, types: &[Ty], packed: bool) -> Result<Ty> {
        if let Some(&known) = self.struct_ids[usize::from(packed)].get(types) {
            return Ok(known);
        }
        if types.contains(&Ty::Opaque) {
            return Ok(Ty::Opaque);
        }
        let (mut size, mut align, mut leaves, mut depth) = (0u64, 1, 0u64, 0);
        let mut fields = Vec::with_capacity(types.len());
        for &ty in types {
            let field = self.layout(ty)?;
            let field_align = if packed { 1 } else { field.align };
            let offset = size.next_multiple_of(field_align.into());
            fields.push(Member { ty, offset, first_leaf: leaves });
            size = (offset + field.size).min(MAX_TYPE_BYTES + 1);
            align = align.max(field_align);
            leaves = leaves.saturating_add(self.leaf_count(ty));
            depth = depth.max(self.depth(ty));
        }
        let layout = Layout { size: size.next_multiple_of(align.into()), align };
        let members = Members::Struct { fields: fields.into(), packed };
        let ty = self.add(Aggregate { members, layout, leaves, depth: depth + 1 })?;
        self.struct_ids[usize::from(packed)].insert(types.into(), ty);
        Ok(ty)
    }

    /// A token carries nothing at run time, like an empty structure.
    pub fn token(&mut self) -> Result<Ty> {
        self.structure(&[], false)
    }

    pub fn function(&mut self, function: FunctionType) -> Ty {
        *self.function_ids.entry(function).or_insert_with(|| {
            self.functions.push(function);
            Ty::Function(self.functions.len() as u32 - 1)
        })
    }

    fn add(&mut self, aggregate: Aggregate) -> Result<Ty> {
        ensure!(aggregate.depth <= MAX_NESTING, "types may nest at most {MAX_NESTING} deep");
        let fits = aggregate.layout.size <= MAX_TYPE_BYTES;
        ensure!(fits, "a type may have at most {MAX_TYPE_BYTES} bytes");
        self.aggregates.push(aggregate);
        Ok(Ty::Aggregate(self.aggregates.len() as u32 - 1))
    }
}

/// Asking about types.
impl Types {
    #[inline]
    fn aggregate(&self, ty: Ty) -> Option<&Aggregate> {
        match ty {
            Ty::Aggregate(id) => Some(&self.aggregates[id as usize]),
            _ => None,
        }
    }

    fn depth(&self, ty: Ty) -> u32 {
        self.aggregate(ty).map_or(0, |aggregate| aggregate.depth)
    }

    pub fn as_function(&self, ty: Ty) -> Option<FunctionType> {
        match ty {
            Ty::Function(id) => Some(self.functions[id as usize]),
            _ => None,
        }
    }

    /// The IR's type for a leaf; void for anything else.
    #[inline]
    pub fn lower(&self, ty: Ty) -> Type {
        match ty {
            Ty::Value(ty) => ty,
            Ty::Pointer { space, lanes } => self.pointers.ty(space).vector(lanes.into()),
            _ => Type::VOID,
        }
    }

    /// The distance between array elements, and the ABI's alignment.
    #[inline]
    pub fn layout(&self, ty: Ty) -> Result<Layout> {
        const WIDEST_SCALAR_ALIGN: u32 = 32;
        if let Some(aggregate) = self.aggregate(ty) {
            return Ok(aggregate.layout);
        }
        ensure!(ty.is_leaf(), "expected a type that has a size, found `{}`", self.describe(ty));
        let leaf = self.lower(ty);
        let natural = leaf.bytes().next_power_of_two();
        let align = if leaf.is_vector() { natural } else { natural.min(WIDEST_SCALAR_ALIGN) };
        Ok(Layout { size: ((leaf.bytes() + align - 1) & !(align - 1)).into(), align })
    }

    /// The alignment of a variable that states none.
    pub fn preferred_align(&self, ty: Ty) -> Result<u32> {
        const STRUCT_ALIGN: u32 = 8;
        match self.members(ty) {
            Some(&Members::Array { element, .. }) => self.preferred_align(element),
            Some(Members::Struct { .. }) => Ok(self.layout(ty)?.align.max(STRUCT_ALIGN)),
            None => Ok(self.layout(ty)?.align),
        }
    }

    #[inline]
    pub fn members(&self, ty: Ty) -> Option<&Members> {
        self.aggregate(ty).map(|aggregate| &aggregate.members)
    }

    /// The number of fields, array elements or lanes.
    pub fn length(&self, ty: Ty) -> u64 {
        match self.members(ty) {
            Some(Members::Array { length, .. }) => *length,
            Some(Members::Struct { fields, .. }) => fields.len() as u64,
            None => ty.lanes().into(),
        }
    }

    pub fn member(&self, ty: Ty, index: u64) -> Result<Member> {
        match self.members(ty) {
            Some(&Members::Array { element, length }) if index < length => Ok(Member {
                ty: element,
                offset: self.layout(element)?.size * index,
                first_leaf: self.leaf_count(element).saturating_mul(index),
            }),
            Some(Members::Struct { fields, .. }) if index < fields.len() as u64 => {
                Ok(fields[index as usize])
            }
            _ => bail!("`{}` has no member {index}", self.describe(ty)),
        }
    }

    pub fn leaf_count(&self, ty: Ty) -> u64 {
        self.aggregate(ty).map_or(ty.is_leaf().into(), |aggregate| aggregate.leaves)
    }

    /// Checks that values can have this type.
    pub fn check_value(&self, ty: Ty) -> Result<()> {
        let fits = self.layout(ty)?.size <= u32::MAX.into() && self.leaf_count(ty) <= MAX_LEAVES;
        ensure!(fits, "an aggregate value may have at most {MAX_LEAVES} elements and 4 GiB");
        Ok(())
    }

    /// The scalars and vectors that make up a value; none for `void`.
    pub fn leaves(&self, ty: Ty) -> Result<Leaves> {
        let mut leaves = Leaves::new();
        if ty != Ty::Void {
            self.check_value(ty)?;
            self.collect_leaves(ty, 0, &mut leaves)?;
        }
        Ok(leaves)
    }

    fn collect_leaves(&self, ty: Ty, offset: u64, leaves: &mut Leaves) -> Result<()> {
        if ty.is_leaf() {
            leaves.push((offset as u32, ty));
        } else if self.leaf_count(ty) > 0 {
            for index in 0..self.length(ty) {
                let member = self.member(ty, index)?;
                self.collect_leaves(member.ty, offset + member.offset, leaves)?;
            }
        }
        Ok(())
    }
}

/// What one index of a `getelementptr` does.
pub enum Step {
    /// It counts elements of this type and size.
    Stride(Ty, u64),
    /// It picks a field of this structure.
    Field(Ty),
}

impl Step {
    /// `inside` is the type that the earlier indices have reached, if there are any.
    #[inline]
    pub fn new(types: &Types, source: Ty, inside: Option<Ty>) -> Result<Step> {
        let element = match inside.map(|ty| (ty, types.members(ty))) {
            None => source,
            Some((_, Some(&Members::Array { element, .. }))) => element,
            Some((ty, Some(Members::Struct { .. }))) => return Ok(Step::Field(ty)),
            Some((ty, None)) if ty.lanes() > 0 => ty.with_lanes(0),
            Some((ty, None)) => bail!("`{}` has no members to index", types.describe(ty)),
        };
        Ok(Step::Stride(element, types.layout(element)?.size))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn layout(types: &Types, ty: Ty) -> (u64, u32) {
        let layout = types.layout(ty).unwrap();
        (layout.size, layout.align)
    }

    #[test]
    fn leaves_have_nvptx_layouts() {
        let types = Types::new(Pointers { short: true });
        let int = |bits| layout(&types, Ty::Value(Type::int(bits)));
        assert_eq!([1, 24, 65, 257].map(int), [(1, 1), (4, 4), (16, 16), (64, 32)]);
        assert_eq!(layout(&types, Ty::Value(Type::F32.vector(3))), (16, 16));
        assert_eq!(layout(&types, Ty::Value(Type::I1.vector(9))), (2, 2));
        assert_eq!(layout(&types, Ty::Value(Type::I32.vector(16))), (64, 64));
        assert_eq!(layout(&types, Ty::Pointer { space: Space::Shared, lanes: 2 }), (8, 8));
    }

    #[test]
    fn aggregates_pad_unless_packed() {
        let mut types = Types::default();
        let [byte, long] = [Type::I8, Type::I64].map(Ty::Value);
        let pair = types.structure(&[long, byte], false).unwrap();
        let packed = types.structure(&[byte, pair], true).unwrap();
        let array = types.array(packed, 2).unwrap();
        assert_eq!([pair, packed, array].map(|ty| layout(&types, ty)), [(16, 8), (17, 1), (34, 1)]);
        let offsets: Vec<_> = types.leaves(array).unwrap().iter().map(|leaf| leaf.0).collect();
        assert_eq!(offsets, [0, 1, 9, 17, 18, 26]);
        assert_eq!(types.preferred_align(array), Ok(8));
    }

    #[test]
    fn huge_types_cost_nothing_or_are_refused() {
        let mut types = Types::default();
        let empty = types.token().unwrap();
        let nothing = types.array(empty, u64::MAX).unwrap();
        assert!(types.leaves(nothing).unwrap().is_empty());
        let large = types.array(Ty::BOOL, 1 << 40).unwrap();
        assert!(types.leaves(large).is_err());
        assert!(types.array(large, 1 << 40).is_err());
    }
}
