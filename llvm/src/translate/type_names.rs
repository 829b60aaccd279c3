//! Types in messages.

use ptx_isel_runtime::Result;
use ptx_isel_tables::Type;

use super::types::{Members, Ty, Types, address_space};

impl Types {
    #[inline]
    pub fn expect(&self, found: Ty, expected: Ty) -> Result<()> {
        let describe = |ty| self.describe(ty);
        ensure!(
            found == expected,
            "expected `{}`, found `{}`",
            describe(expected),
            describe(found)
        );
        Ok(())
    }

    /// The type in LLVM's syntax, with long and deep aggregates cut short.
    #[cold]
    pub fn describe(&self, ty: Ty) -> String {
        self.describe_to_depth(ty, 3)
    }

    fn describe_to_depth(&self, ty: Ty, depth: u32) -> String {
        const MOST_FIELDS: usize = 6;
        let inner = |ty| self.describe_to_depth(ty, depth - 1);
        match self.members(ty) {
            Some(_) if depth == 0 => return "...".into(),
            Some(&Members::Array { element, length }) => {
                return format!("[{length} x {}]", inner(element));
            }
            Some(Members::Struct { fields, packed }) => {
                let shown: Vec<_> = fields.iter().take(MOST_FIELDS).map(|f| inner(f.ty)).collect();
                let rest = if fields.len() > MOST_FIELDS { ", ..." } else { "" };
                let (open, close) = if *packed { ("<{", "}>") } else { ("{", "}") };
                return format!("{open} {}{rest} {close}", shown.join(", "));
            }
            None => {}
        }
        match ty {
            _ if ty.lanes() > 0 => {
                format!("<{} x {}>", ty.lanes(), self.describe(ty.with_lanes(0)))
            }
            Ty::Value(Type::F16) => "half".into(),
            Ty::Value(Type::BF16) => "bfloat".into(),
            Ty::Value(Type::F32) => "float".into(),
            Ty::Value(Type::F64) => "double".into(),
            Ty::Value(Type::F128) => "fp128".into(),
            Ty::Value(int) => int.to_string(),
            Ty::Pointer { space, .. } => match (0..).find(|&n| address_space(n) == space) {
                Some(number @ 1..) => format!("ptr addrspace({number})"),
                _ => "ptr".into(),
            },
            Ty::Void => "void".into(),
            Ty::Label => "label".into(),
            Ty::Metadata => "metadata".into(),
            Ty::Function(_) => "function".into(),
            Ty::Aggregate(_) | Ty::Opaque => "opaque".into(),
        }
    }
}
