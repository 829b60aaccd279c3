//! The fields of each kind of node, under the names that LLVM's text gives them.

use ptx_isel_runtime::Result;

use super::table::Scope;
use crate::bitcode::record::{Record, signed};
use crate::bitcode::values::Values;
use crate::translate::metadata::{Item, Node};

const TUPLE: u32 = 3;
const DISTINCT_TUPLE: u32 = 5;
const ENUMERATOR: u32 = 14;
pub const FILE: u32 = 16;
const NAMESPACE: u32 = 24;
const EXPRESSION: u32 = 29;

/// No debug-information node has more.
pub const USUAL_FIELDS: usize = 32;

/// How a field is written.
#[derive(Clone, Copy)]
enum Field {
    Int(&'static str),
    /// A number that is there even if it is 0.
    Always(&'static str),
    /// 0 for `null`, or one more than the number of some metadata.
    Ref(&'static str),
    /// The number of some metadata.
    Required(&'static str),
    /// 0 for none, or one more than a number.
    Optional(&'static str),
    /// The sign is the lowest bit, and it complements the others.
    Rotated(&'static str),
    /// Since LLVM 21 it is metadata, which the given bit of the first field says.
    Size(&'static str, u64),
    Unused,
}

/// The kind of a node and the fields after its first, whose upper bits tell versions apart.
#[rustfmt::skip]
fn layout(record: Record<'_>) -> (&'static str, &'static [Field]) {
    use Field::*;
    let (version, length) = (record.get(0) >> 1, record.fields.len());
    match record.code {
        7 => ("DILocation", &[Int("line"), Int("column"), Required("scope"), Ref("inlinedAt")]),
        13 if version == 0 => ("DISubrange", &[Always("count"), Rotated("lowerBound")]),
        13 if version == 1 => ("DISubrange", &[Ref("count"), Rotated("lowerBound")]),
        13 => ("DISubrange", &[Ref("count"), Ref("lowerBound"), Ref("upperBound"), Ref("stride")]),
        ENUMERATOR => ("DIEnumerator", &[Unused, Ref("name")]),
        15 => ("DIBasicType", &[
            Int("tag"), Ref("name"), Size("size", 2), Int("align"), Int("encoding"), Int("flags"),
        ]),
        FILE => ("DIFile", &[Ref("filename"), Ref("directory")]),
        17 => ("DIDerivedType", &[
            Int("tag"), Ref("name"), Ref("file"), Int("line"), Ref("scope"), Ref("baseType"),
            Size("size", 2), Int("align"), Size("offset", 2), Int("flags"), Ref("extraData"),
            Optional("dwarfAddressSpace"),
        ]),
        18 => ("DICompositeType", &[
            Int("tag"), Ref("name"), Ref("file"), Int("line"), Ref("scope"), Ref("baseType"),
            Size("size", 4), Int("align"), Size("offset", 4), Int("flags"), Ref("elements"),
            Int("runtimeLang"), Ref("vtableHolder"), Ref("templateParams"), Ref("identifier"),
            Ref("discriminator"),
        ]),
        19 => ("DISubroutineType", &[Int("flags"), Ref("types"), Int("cc")]),
        20 => ("DICompileUnit", &[
            Int("language"), Ref("file"), Ref("producer"), Int("isOptimized"), Ref("flags"),
            Int("runtimeVersion"), Ref("splitDebugFilename"), Int("emissionKind"), Ref("enums"),
            Ref("retainedTypes"), Ref("subprograms"), Ref("globals"), Ref("imports"),
        ]),
        21 if version & 2 != 0 => ("DISubprogram", &[
            Ref("scope"), Ref("name"), Ref("linkageName"), Ref("file"), Int("line"), Ref("type"),
            Int("scopeLine"), Ref("containingType"), Int("spFlags"), Int("virtualIndex"),
            Int("flags"), Ref("unit"), Ref("templateParams"), Ref("declaration"),
            Ref("retainedNodes"),
        ]),
        21 if version == 1 => ("DISubprogram", &[
            Ref("scope"), Ref("name"), Ref("linkageName"), Ref("file"), Int("line"), Ref("type"),
            Int("isLocal"), Always("isDefinition"), Int("scopeLine"), Ref("containingType"),
            Int("virtuality"), Int("virtualIndex"), Int("flags"), Int("isOptimized"), Ref("unit"),
            Ref("templateParams"), Ref("declaration"), Ref("retainedNodes"),
        ]),
        21 => ("DISubprogram", &[
            Ref("scope"), Ref("name"), Ref("linkageName"), Ref("file"), Int("line"), Ref("type"),
            Int("isLocal"), Always("isDefinition"), Int("scopeLine"),
        ]),
        22 => ("DILexicalBlock", &[Ref("scope"), Ref("file"), Int("line"), Int("column")]),
        23 => ("DILexicalBlockFile", &[Ref("scope"), Ref("file"), Int("discriminator")]),
        NAMESPACE if length == 3 => ("DINamespace", &[Ref("scope"), Ref("name")]),
        NAMESPACE => ("DINamespace", &[Ref("scope"), Unused, Ref("name")]),
        25 => ("DITemplateTypeParameter", &[Ref("name"), Ref("type"), Int("defaulted")]),
        26 if length == 5 => ("DITemplateValueParameter", &[
            Int("tag"), Ref("name"), Ref("type"), Ref("value"),
        ]),
        26 => ("DITemplateValueParameter", &[
            Int("tag"), Ref("name"), Ref("type"), Int("defaulted"), Ref("value"),
        ]),
        27 if version < 2 => ("DIGlobalVariable", &[
            Ref("scope"), Ref("name"), Ref("linkageName"), Ref("file"), Int("line"), Ref("type"),
            Int("isLocal"), Always("isDefinition"), Unused, Ref("declaration"), Int("align"),
        ]),
        27 => ("DIGlobalVariable", &[
            Ref("scope"), Ref("name"), Ref("linkageName"), Ref("file"), Int("line"), Ref("type"),
            Int("isLocal"), Always("isDefinition"), Ref("declaration"), Ref("templateParams"),
            Int("align"),
        ]),
        28 => ("DILocalVariable", &[
            Ref("scope"), Ref("name"), Ref("file"), Int("line"), Ref("type"), Int("arg"),
            Int("flags"), Int("align"),
        ]),
        31 => ("DIImportedEntity", &[
            Int("tag"), Ref("scope"), Ref("entity"), Int("line"), Ref("name"), Ref("file"),
        ]),
        32 if length < 8 => ("DIModule", &[Ref("scope"), Ref("name")]),
        32 => ("DIModule", &[Ref("file"), Ref("scope"), Ref("name")]),
        37 => ("DIGlobalVariableExpression", &[Ref("var"), Ref("expr")]),
        40 => ("DILabel", &[Ref("scope"), Ref("name"), Ref("file"), Int("line")]),
        46 => ("DIArgList", &[]),
        _ => ("GenericDINode", &[]),
    }
}

pub fn decode<'a>(record: Record<'_>, scope: Scope<'_, 'a>, values: &Values) -> Result<Node<'a>> {
    let (mut node, unnamed) = (Node::default(), &b""[..]);
    let (first, rest) = (record.get(0), record.fields.get(1..).unwrap_or_default());
    if let TUPLE | DISTINCT_TUPLE = record.code {
        node.fields.reserve(record.fields.len());
        for &field in record.fields {
            node.fields.push((unnamed, scope.item(field, values)?));
        }
        return Ok(node);
    } else if record.code == EXPRESSION {
        let fields = rest.iter().map(|&field| (unnamed, Item::Int(field as i64)));
        return Ok(Node { kind: b"DIExpression", fields: fields.collect() });
    }

    let (kind, layout) = layout(record);
    node.kind = kind.as_bytes();
    node.fields.reserve(layout.len());
    for (&shape, &field) in layout.iter().zip(rest) {
        let (name, item) = match shape {
            Field::Required(name) => (name, Item::Node(scope.node(field)?)),
            Field::Always(name) => (name, Item::Int(field as i64)),
            _ if field == 0 => continue,
            Field::Unused => continue,
            Field::Size(name, is_metadata) if first & is_metadata != 0 => {
                (name, scope.item(field, values)?)
            }
            Field::Ref(name) => (name, scope.item(field, values)?),
            Field::Int(name) | Field::Size(name, _) => (name, Item::Int(field as i64)),
            Field::Optional(name) => (name, Item::Int((field - 1) as i64)),
            Field::Rotated(name) => (name, Item::Int(rotated(field))),
        };
        node.fields.push((name.as_bytes(), item));
    }
    if record.code == ENUMERATOR {
        node.fields.extend(enumerator(record).map(|(name, n)| (name.as_bytes(), Item::Int(n))));
    } else if record.code == NAMESPACE {
        node.fields.push((b"exportSymbols", Item::Int((first & 2 != 0).into())));
    }
    Ok(node)
}

fn rotated(field: u64) -> i64 {
    let magnitude = (field >> 1) as i64;
    if field & 1 == 0 { magnitude } else { !magnitude }
}

/// Since LLVM 11 the value has any width, and comes last.
fn enumerator(record: Record<'_>) -> [(&'static str, i64); 2] {
    let (is_unsigned, has_width) = (record.get(0) & 2 != 0, record.get(0) & 4 != 0);
    let value = if has_width {
        let spare = if is_unsigned { 0 } else { 64 - record.get(1).clamp(1, 64) };
        signed(record.get(3)) << spare >> spare
    } else {
        rotated(record.get(1))
    };
    [("value", value), ("isUnsigned", is_unsigned.into())]
}
