//! The things that a program declares, in DWARF's vocabulary but not yet in its encoding.

use std::borrow::Cow;

/// Names an entry. What the number means is up to the front end, and never shows in the output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EntryId(pub u32);

/// A type, a namespace, a function, a variable or the like, without any address.
#[derive(Debug, Default)]
pub struct Entry<'a> {
    pub tag: u16,
    /// What it is nested in, if not the compile unit.
    pub parent: Option<EntryId>,
    /// For a function's parameter, its position. Parameters go before their siblings.
    pub position: Option<u32>,
    /// By the numbers in [`at`].
    pub fields: Vec<(u16, Field<'a>)>,
    /// The nested entries that nothing else can refer to.
    pub children: Vec<Entry<'a>>,
    /// Other entries that are to be described whenever this is.
    pub retained: Vec<EntryId>,
}

#[derive(Debug)]
pub enum Field<'a> {
    /// A flag that is set.
    Flag,
    Unsigned(u64),
    Signed(i64),
    Text(Cow<'a, [u8]>),
    Entry(EntryId),
    /// The first of [`Entry::children`].
    FirstChild,
    /// An index into [`Module::files`](crate::ir::Module).
    File(u32),
    /// A member that is so many bytes into its object.
    Offset(u64),
    /// A base class whose offset is stored so many bytes before the object's virtual table.
    VirtualOffset(u64),
}

/// DWARF's numbers for the kinds of entry that need telling apart.
pub mod tag {
    pub const ARRAY: u16 = 0x01;
    pub const ENUMERATION: u16 = 0x04;
    pub const PARAMETER: u16 = 0x05;
    pub const BLOCK: u16 = 0x0b;
    pub const MEMBER: u16 = 0x0d;
    pub const POINTER: u16 = 0x0f;
    pub const REFERENCE: u16 = 0x10;
    pub const UNIT: u16 = 0x11;
    pub const FUNCTION_TYPE: u16 = 0x15;
    pub const MORE_PARAMETERS: u16 = 0x18;
    pub const VARIANT: u16 = 0x19;
    pub const INHERITANCE: u16 = 0x1c;
    pub const INLINED_CALL: u16 = 0x1d;
    pub const MODULE: u16 = 0x1e;
    pub const MEMBER_POINTER: u16 = 0x1f;
    pub const SUBRANGE: u16 = 0x21;
    pub const BASE_TYPE: u16 = 0x24;
    pub const ENUMERATOR: u16 = 0x28;
    pub const FRIEND: u16 = 0x2a;
    pub const FUNCTION: u16 = 0x2e;
    pub const TEMPLATE_TYPE: u16 = 0x2f;
    pub const TEMPLATE_VALUE: u16 = 0x30;
    pub const VARIANT_PART: u16 = 0x33;
    pub const VARIABLE: u16 = 0x34;
    pub const NAMESPACE: u16 = 0x39;
    pub const UNSPECIFIED_TYPE: u16 = 0x3b;
    pub const RVALUE_REFERENCE: u16 = 0x42;
    pub const TEMPLATE_PACK: u16 = 0x4107;
}

/// DWARF's numbers for attributes.
pub mod at {
    pub const LOCATION: u16 = 0x02;
    pub const NAME: u16 = 0x03;
    pub const BYTE_SIZE: u16 = 0x0b;
    pub const BIT_OFFSET: u16 = 0x0c;
    pub const BIT_SIZE: u16 = 0x0d;
    pub const LINE_TABLE: u16 = 0x10;
    pub const LOW_PC: u16 = 0x11;
    pub const HIGH_PC: u16 = 0x12;
    pub const LANGUAGE: u16 = 0x13;
    pub const DISCRIMINANT: u16 = 0x15;
    pub const DISCRIMINANT_VALUE: u16 = 0x16;
    pub const IMPORT: u16 = 0x18;
    pub const DIRECTORY: u16 = 0x1b;
    pub const CONSTANT: u16 = 0x1c;
    pub const CONTAINING_TYPE: u16 = 0x1d;
    pub const INLINE: u16 = 0x20;
    pub const LOWER_BOUND: u16 = 0x22;
    pub const PRODUCER: u16 = 0x25;
    pub const PROTOTYPED: u16 = 0x27;
    pub const UPPER_BOUND: u16 = 0x2f;
    pub const ABSTRACT_ORIGIN: u16 = 0x31;
    pub const ACCESSIBILITY: u16 = 0x32;
    pub const ADDRESS_CLASS: u16 = 0x33;
    pub const ARTIFICIAL: u16 = 0x34;
    pub const CALLING_CONVENTION: u16 = 0x36;
    pub const COUNT: u16 = 0x37;
    pub const MEMBER_LOCATION: u16 = 0x38;
    pub const FILE: u16 = 0x3a;
    pub const LINE: u16 = 0x3b;
    pub const DECLARATION: u16 = 0x3c;
    pub const ENCODING: u16 = 0x3e;
    pub const EXTERNAL: u16 = 0x3f;
    pub const FRAME_BASE: u16 = 0x40;
    pub const FRIEND: u16 = 0x41;
    pub const SPECIFICATION: u16 = 0x47;
    pub const TYPE: u16 = 0x49;
    pub const VIRTUALITY: u16 = 0x4c;
    pub const CALL_COLUMN: u16 = 0x57;
    pub const CALL_FILE: u16 = 0x58;
    pub const CALL_LINE: u16 = 0x59;
    pub const ENUM_CLASS: u16 = 0x6d;
    pub const ALIGNMENT: u16 = 0x88;
    pub const EXPORT_SYMBOLS: u16 = 0x89;
    pub const LINKAGE_NAME: u16 = 0x2007;
    pub const VECTOR: u16 = 0x2107;
    pub const TEMPLATE_NAME: u16 = 0x2110;
}
