//! Describes types, with their members and their template parameters.

use ptx_isel_runtime::Result;
use ptx_isel_runtime::ir::debug::{Entry, EntryId, Field, at, tag};

use super::entries::Describer;
use super::fields::{Draft, flag, text};
use super::list;
use crate::limits::{MAX_DESCRIBED_MEMBERS, MAX_NESTING};
use crate::translate::metadata::{Item, Node, NodeId};

const BOOLEAN: u64 = 0x02;
const SIGNED_ENCODINGS: [u64; 3] = [0x05, 0x06, 0x0d];
const PASS_BY_REFERENCE: u64 = 4;
const PASS_BY_VALUE: u64 = 5;

/// What a type comes to behind its aliases and qualifiers.
#[derive(Clone, Copy, Default)]
struct Storage {
    bits: u64,
    is_signed: bool,
    is_bool: bool,
}

impl Storage {
    /// LLVM's integer constants have no sign of their own.
    fn constant(self, item: &Item<'_>) -> Option<Field<'static>> {
        let number = item.int()?;
        Some(match self.bits {
            _ if self.is_bool => Field::Unsigned((number != 0).into()),
            _ if self.is_signed => Field::Signed(number),
            bits @ 1..64 => Field::Unsigned(number as u64 & ((1 << bits) - 1)),
            _ => Field::Unsigned(number as u64),
        })
    }
}

impl<'a> Describer<'_, 'a> {
    pub fn ty<'n>(&mut self, node: &'n Node<'a>) -> Result<Draft<'n, 'a>> {
        match node.kind {
            b"DIBasicType" => {
                let mut draft = Draft::tagged(node, tag::BASE_TYPE);
                draft.name();
                if draft.entry.tag == tag::BASE_TYPE {
                    let size = Field::Unsigned(node.number("size").div_ceil(8));
                    draft.number(at::ENCODING, "encoding").add(at::BYTE_SIZE, size);
                }
                Ok(draft)
            }
            b"DISubroutineType" => {
                let mut draft = Draft::new(node, tag::FUNCTION_TYPE);
                self.signature(draft.flag_if(at::PROTOTYPED, true), node, true)?;
                Ok(draft)
            }
            b"DIDerivedType" => self.derived(node),
            b"DICompositeType" => self.composite(node),
            _ => {
                let mut draft = Draft::new(node, tag::UNSPECIFIED_TYPE);
                draft.name();
                Ok(draft)
            }
        }
    }

    fn derived<'n>(&self, node: &'n Node<'a>) -> Result<Draft<'n, 'a>> {
        let mut draft = Draft::tagged(node, tag::UNSPECIFIED_TYPE);
        let target = if draft.entry.tag == tag::FRIEND { at::FRIEND } else { at::TYPE };
        draft.name().reference(target, "baseType").source(self.units).access();
        match draft.entry.tag {
            _ if node.has_flag(flag::STATIC_MEMBER) => {
                draft.flag_if(at::EXTERNAL, true).flag_if(at::DECLARATION, true);
                draft.add_some(at::CONSTANT, self.constant(node, "baseType", "extraData")?);
            }
            tag::INHERITANCE if node.has_flag(flag::VIRTUAL) => {
                // This offset alone is in bytes.
                draft.add(at::MEMBER_LOCATION, Field::VirtualOffset(node.number("offset")));
                draft.nonzero(at::VIRTUALITY, 1);
            }
            tag::MEMBER if node.has_flag(flag::BIT_FIELD) => self.bit_field(&mut draft)?,
            tag::MEMBER | tag::INHERITANCE => {
                draft.add(at::MEMBER_LOCATION, Field::Offset(node.number("offset") / 8));
                draft.flag(at::ARTIFICIAL, flag::ARTIFICIAL).bytes(at::ALIGNMENT, "align");
            }
            tag::MEMBER_POINTER => _ = draft.reference(at::CONTAINING_TYPE, "extraData"),
            tag::POINTER | tag::REFERENCE | tag::RVALUE_REFERENCE => {
                draft.number(at::ADDRESS_CLASS, "dwarfAddressSpace");
                if node.number("size") != 64 {
                    draft.bytes(at::BYTE_SIZE, "size");
                }
            }
            _ => _ = draft.bytes(at::ALIGNMENT, "align"),
        }
        Ok(draft)
    }

    /// DWARF 2 counts from the highest bit of a word as large as the field's type.
    fn bit_field(&self, draft: &mut Draft<'_, 'a>) -> Result<()> {
        let word = self.storage(draft.node.field("baseType"))?.bits.max(8);
        let (offset, size) = (draft.node.number("offset"), draft.node.number("size"));
        let above = (word - offset % word).wrapping_sub(size) as i64;
        draft.nonzero(at::BYTE_SIZE, word / 8).nonzero(at::BIT_SIZE, size);
        draft.add(at::BIT_OFFSET, above.try_into().map_or(Field::Signed(above), Field::Unsigned));
        draft.add(at::MEMBER_LOCATION, Field::Offset((offset - offset % word) / 8));
        Ok(())
    }

    fn composite<'n>(&mut self, node: &'n Node<'a>) -> Result<Draft<'n, 'a>> {
        let mut draft = Draft::tagged(node, tag::UNSPECIFIED_TYPE);
        draft.name().reference(at::TYPE, "baseType").source(self.units).access();
        draft.flag(at::VECTOR, flag::VECTOR).flag(at::ENUM_CLASS, flag::ENUM_CLASS);
        if node.has_flag(flag::DECLARATION) {
            draft.flag_if(at::DECLARATION, true);
        } else if draft.entry.tag != tag::ARRAY || node.has_flag(flag::VECTOR) {
            draft.add(at::BYTE_SIZE, Field::Unsigned(node.number("size").div_ceil(8)));
            draft.bytes(at::ALIGNMENT, "align").reference(at::CONTAINING_TYPE, "vtableHolder");
        }
        if node.has_flag(flag::PASS_BY_VALUE) {
            draft.nonzero(at::CALLING_CONVENTION, PASS_BY_VALUE);
        } else if node.has_flag(flag::PASS_BY_REFERENCE) {
            draft.nonzero(at::CALLING_CONVENTION, PASS_BY_REFERENCE);
        }
        self.template_parameters(&mut draft)?;
        for id in self.elements(node, "elements")? {
            let element = &self.metadata.node(id)?;
            let child = match element.kind {
                b"DIEnumerator" => enumerator(element),
                b"DISubrange" => subrange(element),
                b"DIDerivedType" if !element.has_flag(flag::STATIC_MEMBER) => {
                    self.derived(element)?.entry
                }
                _ if element.tag() == Some(tag::VARIANT_PART) => self.variant_part(element)?,
                // Definitions refer to methods and static members.
                _ => {
                    draft.entry.retained.push(EntryId(id.0));
                    continue;
                }
            };
            draft.entry.children.push(child);
        }
        Ok(draft)
    }

    /// The alternatives of one of Rust's enumerations.
    fn variant_part(&mut self, node: &Node<'a>) -> Result<Entry<'a>> {
        let (mut part, mut storage) = (Draft::new(node, tag::VARIANT_PART), None);
        if let Some(discriminant) = node.field("discriminator").node() {
            let discriminant = self.metadata.node(discriminant)?;
            storage = Some(self.storage(discriminant.field("baseType"))?);
            part.entry.children.push(self.derived(&discriminant)?.entry);
            part.add(at::DISCRIMINANT, Field::FirstChild);
        }
        for id in self.elements(node, "elements")? {
            let member = self.metadata.node(id)?;
            let mut variant = Draft::new(&member, tag::VARIANT);
            let value = storage.and_then(|storage| storage.constant(member.field("extraData")));
            variant.add_some(at::DISCRIMINANT_VALUE, value);
            variant.entry.children.push(self.derived(&member)?.entry);
            part.entry.children.push(variant.entry);
        }
        Ok(part.entry)
    }

    pub fn template_parameters(&mut self, draft: &mut Draft<'_, 'a>) -> Result<()> {
        for id in self.elements(draft.node, "templateParams")? {
            let node = self.metadata.node(id)?;
            let mut parameter = self.template_parameter(&node)?;
            if parameter.tag == tag::TEMPLATE_PACK {
                for id in self.elements(&node, "value")? {
                    parameter.children.push(self.template_parameter(&self.metadata.node(id)?)?);
                }
            }
            draft.entry.children.push(parameter);
        }
        Ok(())
    }

    fn template_parameter(&self, node: &Node<'a>) -> Result<Entry<'a>> {
        let is_type = node.kind == b"DITemplateTypeParameter";
        let mut draft =
            Draft::tagged(node, if is_type { tag::TEMPLATE_TYPE } else { tag::TEMPLATE_VALUE });
        draft.name().reference(at::TYPE, "type");
        draft.add_some(at::CONSTANT, self.constant(node, "type", "value")?);
        draft.add_some(at::TEMPLATE_NAME, text(node.field("value")));
        Ok(draft.entry)
    }

    fn elements(&mut self, node: &Node<'a>, field: &str) -> Result<Vec<NodeId>> {
        let elements = list(node, field, self.metadata)?;
        self.elements += elements.len();
        ensure!(
            self.elements <= MAX_DESCRIBED_MEMBERS,
            "debug information may give a type at most {MAX_DESCRIBED_MEMBERS} members"
        );
        Ok(elements)
    }

    /// The integer in one field, whose type is in another.
    fn constant(&self, node: &Node<'a>, ty: &str, value: &str) -> Result<Option<Field<'a>>> {
        Ok(match node.field(value) {
            value @ Item::Int(_) => self.storage(node.field(ty))?.constant(value),
            _ => None,
        })
    }

    fn storage(&self, ty: &Item<'_>) -> Result<Storage> {
        let mut next = ty.node();
        for _ in 0..MAX_NESTING {
            let Some(id) = next else { break };
            let node = self.metadata.node(id)?;
            let bits = node.number("size");
            next = node.field("baseType").node();
            if next.is_none() || bits != 0 && node.tag() != Some(tag::ENUMERATION) {
                let is_signed = SIGNED_ENCODINGS.contains(&node.number("encoding"));
                return Ok(Storage {
                    bits,
                    is_signed,
                    is_bool: node.number("encoding") == BOOLEAN,
                });
            }
        }
        Ok(Storage::default())
    }
}

fn enumerator<'a>(node: &Node<'a>) -> Entry<'a> {
    let mut draft = Draft::new(node, tag::ENUMERATOR);
    let value = match node.number("value") {
        value if node.number("isUnsigned") != 0 => Field::Unsigned(value),
        value => Field::Signed(value as i64),
    };
    draft.name().add(at::CONSTANT, value);
    draft.entry
}

/// A bound that is a variable, or a count of -1, leaves the length unknown.
fn subrange<'a>(node: &Node<'a>) -> Entry<'a> {
    let mut draft = Draft::new(node, tag::SUBRANGE);
    let count = node.field("count").int().and_then(|count| count.try_into().ok());
    draft.add_some(at::COUNT, count.map(Field::Unsigned));
    for (name, field) in [(at::LOWER_BOUND, "lowerBound"), (at::UPPER_BOUND, "upperBound")] {
        draft.add_some(name, node.field(field).int().map(Field::Signed));
    }
    draft.entry
}
