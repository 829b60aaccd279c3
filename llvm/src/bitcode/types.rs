//! The table of types.

use ptx_isel_runtime::{Error, Result};
use ptx_isel_tables::Type;
use smallvec::SmallVec;

use super::record::{Record, Records, index, lookup};
use crate::limits::MAX_NESTING;
use crate::translate::types::{FunctionType, Ty, Types, address_space};

const COUNT: u32 = 1;
const VOID: u32 = 2;
const FLOAT: u32 = 3;
const DOUBLE: u32 = 4;
const LABEL: u32 = 5;
const OPAQUE: u32 = 6;
const INTEGER: u32 = 7;
const TYPED_POINTER: u32 = 8;
const HALF: u32 = 10;
const ARRAY: u32 = 11;
const VECTOR: u32 = 12;
const X86_FP80: u32 = 13;
const FP128: u32 = 14;
const PPC_FP128: u32 = 15;
const METADATA: u32 = 16;
const X86_MMX: u32 = 17;
const STRUCT: u32 = 18;
const NAME: u32 = 19;
const NAMED_STRUCT: u32 = 20;
const FUNCTION: u32 = 21;
const TOKEN: u32 = 22;
const BFLOAT: u32 = 23;
const X86_AMX: u32 = 24;
const POINTER: u32 = 25;
const TARGET: u32 = 26;

pub struct TypeTable {
    /// One for each type.
    records: Records,
    types: Vec<Ty>,
}

/// A function type.
#[derive(Clone, Copy)]
pub struct Signature<'t> {
    pub result: Ty,
    /// The numbers of their types.
    pub params: &'t [u64],
    pub variadic: bool,
}

impl TypeTable {
    pub fn new(mut records: Records, types: &mut Types) -> Result<TypeTable> {
        records.headers.retain(|header| !matches!(header.code, COUNT | NAME));
        let mut resolver = Resolver { records: &records, types, known: vec![None; records.len()] };
        let types = (0..records.len() as u64).map(|number| resolver.ty(number, 0));
        Ok(TypeTable { types: types.collect::<Result<_>>()?, records })
    }

    #[inline]
    pub fn get(&self, number: u64) -> Result<Ty> {
        lookup(&self.types, number, "type").copied()
    }

    /// What a typed pointer points to.
    pub fn pointee(&self, number: u64) -> Result<Ty> {
        self.get(self.record(number, TYPED_POINTER, "a typed pointer")?.field()?)
    }

    #[inline]
    pub fn signature(&self, number: u64) -> Result<Signature<'_>> {
        let mut record = self.record(number, FUNCTION, "a function")?;
        let [variadic, result] = record.array()?;
        Ok(Signature { result: self.get(result)?, params: record.fields, variadic: variadic != 0 })
    }

    #[inline]
    fn record(&self, number: u64, code: u32, expected: &str) -> Result<Record<'_>> {
        let record = self.get(number).map(|_| self.records.get(index(number)))?;
        ensure!(record.code == code, "expected the type {number} to be that of {expected}");
        Ok(record)
    }
}

/// With typed pointers, a type may hold a structure that comes later in the table.
struct Resolver<'r> {
    records: &'r Records,
    types: &'r mut Types,
    known: Vec<Option<Ty>>,
}

impl Resolver<'_> {
    fn ty(&mut self, number: u64, depth: u32) -> Result<Ty> {
        if let Some(known) = *lookup(&self.known, number, "type")? {
            return Ok(known);
        }
        ensure!(depth <= MAX_NESTING, "types may nest at most {MAX_NESTING} deep");
        let record = self.records.get(index(number));
        let ty = self.decode(record, depth + 1).map_err(|error| error.at(record.offset()))?;
        self.known[index(number)] = Some(ty);
        Ok(ty)
    }

    fn decode(&mut self, mut record: Record<'_>, depth: u32) -> Result<Ty> {
        let foreign = |name| Err(Error::new(format!("NVPTX has no `{name}` type")));
        Ok(match record.code {
            VOID => Ty::Void,
            LABEL => Ty::Label,
            METADATA => Ty::Metadata,
            OPAQUE => Ty::Opaque,
            TOKEN => self.types.token()?,
            INTEGER => Types::int(record.field()?)?,
            HALF => Ty::Value(Type::F16),
            BFLOAT => Ty::Value(Type::BF16),
            FLOAT => Ty::Value(Type::F32),
            DOUBLE => Ty::Value(Type::F64),
            FP128 => Ty::Value(Type::F128),
            POINTER => Ty::pointer(address_space(record.field()?)),
            TYPED_POINTER => Ty::pointer(address_space(record.get(1))),
            ARRAY => {
                let (length, element) = (record.field()?, self.ty(record.field()?, depth)?);
                self.types.array(element, length)?
            }
            VECTOR => {
                let (lanes, element) = (record.field()?, self.ty(record.field()?, depth)?);
                ensure!(record.get(0) == 0, "NVPTX has no scalable vectors");
                Types::vector(element, lanes)?
            }
            STRUCT | NAMED_STRUCT => {
                let packed = record.field()? != 0;
                let fields = record.fields.iter().map(|&field| self.ty(field, depth));
                let fields = fields.collect::<Result<SmallVec<[_; 16]>>>()?;
                self.types.structure(&fields, packed)?
            }
            FUNCTION => {
                let (variadic, result) = (record.field()? != 0, self.ty(record.field()?, depth)?);
                self.types.function(FunctionType { result, params: record.fields.len(), variadic })
            }
            X86_FP80 => return foreign("x86_fp80"),
            PPC_FP128 => return foreign("ppc_fp128"),
            X86_MMX => return foreign("x86_mmx"),
            X86_AMX => return foreign("x86_amx"),
            TARGET => return foreign("target"),
            code => bail!("a type has the unknown code {code}"),
        })
    }
}
