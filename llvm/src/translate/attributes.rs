//! The attributes that matter to a back end, and the signatures that they shape.

use std::num::NonZeroU32;

use ptx_isel_runtime::Result;
use ptx_isel_runtime::ir::{Extension, FunctionDecl, Kernel, Leaf, Param, Role, Shape, Signature};

use super::types::{Ty, Types};
use super::{Text, show};
use crate::limits::MAX_ALIGN;

/// The number of the calling convention of kernels.
pub const PTX_KERNEL: u64 = 71;

/// An attribute without a value.
#[derive(Clone, Copy, Debug)]
pub enum Switch {
    ZeroExtend,
    SignExtend,
    NoAlias,
    ReadOnly,
    GridConstant,
    Convergent,
    NoReturn,
    NoOptimize,
    NoInline,
}

/// The attributes of a parameter, a result, a function or a call.
#[derive(Clone, Copy, Debug, Default)]
pub struct Attributes {
    switches: u16,
    pub align: Option<u32>,
    pub stack_align: Option<u32>,
    pub by_value: Option<Ty>,
    pub role: Option<Role>,
    /// The end of a `range` that does not wrap.
    pub below: Option<NonZeroU32>,
}

/// A function's attributes of the form `"key"="value"`.
pub type Settings<'a> = Vec<(Text<'a>, Text<'a>)>;

impl Attributes {
    pub fn set(&mut self, switch: Switch) {
        self.switches |= 1 << switch as u8;
    }

    pub fn has(self, switch: Switch) -> bool {
        self.switches >> switch as u8 & 1 != 0
    }

    /// Takes note of a `range`, unless it reaches a negative number or past 32 bits.
    pub fn set_range(&mut self, start: i64, end: i64) {
        let end = u32::try_from(end).ok().filter(|_| (0..end).contains(&start));
        self.below = end.and_then(NonZeroU32::new);
    }

    /// Takes note of a string attribute, in `settings` if it describes a function.
    pub fn set_string<'a>(&mut self, key: Text<'a>, value: Text<'a>, settings: &mut Settings<'a>) {
        if *key == *b"nvvm.grid_constant" {
            self.set(Switch::GridConstant);
        } else if key.starts_with(b"nv") || key.starts_with(b"denormal-") {
            settings.push((key, value));
        }
    }

    /// The attributes of both, with the values of `self` where both have one.
    pub fn or(self, other: Attributes) -> Attributes {
        Attributes {
            switches: self.switches | other.switches,
            align: self.align.or(other.align),
            stack_align: self.stack_align.or(other.stack_align),
            by_value: self.by_value.or(other.by_value),
            role: self.role.or(other.role),
            below: self.below.or(other.below),
        }
    }
}

pub fn alignment(bytes: u64) -> Result<u32> {
    let valid = bytes.is_power_of_two() && bytes <= MAX_ALIGN;
    ensure!(valid, "expected an alignment that is a power of two, at most {MAX_ALIGN}");
    Ok(bytes as u32)
}

/// Decodes the `align` annotation and `!callalign`: 0 for the result or the number of a
/// parameter from 1, and its alignment.
pub fn positioned_alignment(packed: u32) -> Result<(usize, u32)> {
    Ok(((packed >> 16) as usize, alignment((packed & 0xFFFF).into())?))
}

/// A parameter or a result.
#[derive(Clone, Copy, Debug)]
pub struct Formal {
    pub ty: Ty,
    pub attributes: Attributes,
}

impl Formal {
    pub fn lower(self, types: &Types) -> Result<Param> {
        let Formal { ty, attributes } = self;
        let shape = match ty {
            Ty::Pointer { space, lanes: 0 } => Shape::Pointer(space),
            Ty::Aggregate(_) => Shape::Aggregate,
            _ => Shape::Value,
        };
        let is_pointer = matches!(shape, Shape::Pointer(_));
        ensure!(is_pointer || attributes.by_value.is_none(), "expected a pointer for `byval`");
        let leaves = types.leaves(ty)?;
        let leaves = leaves.iter().map(|&(offset, ty)| Leaf { offset, ty: types.lower(ty) });
        Ok(Param {
            extension: match () {
                _ if attributes.has(Switch::SignExtend) => Extension::Sign,
                _ if attributes.has(Switch::ZeroExtend) => Extension::Zero,
                _ => Extension::None,
            },
            by_value: attributes.by_value.map(|ty| types.layout(ty)).transpose()?,
            pointee_align: attributes.align.unwrap_or(1),
            stack_align: attributes.stack_align,
            no_alias: attributes.has(Switch::NoAlias),
            read_only: attributes.has(Switch::ReadOnly),
            grid_constant: attributes.has(Switch::GridConstant),
            role: attributes.role.unwrap_or_default(),
            ..Param::new(shape, types.layout(ty)?, leaves.collect())
        })
    }

    /// Like [`Formal::lower`], but a result may be `void`.
    pub fn lower_result(self, types: &Types) -> Result<Option<Param>> {
        (self.ty != Ty::Void).then(|| self.lower(types)).transpose()
    }
}

/// A function's type and attributes.
#[derive(Clone, Debug)]
pub struct Prototype<'a> {
    pub result: Formal,
    pub params: Vec<Formal>,
    pub variadic: bool,
    pub is_kernel: bool,
    pub attributes: Attributes,
    pub settings: Settings<'a>,
}

impl Prototype<'_> {
    pub fn leaf_count(&self, types: &Types) -> u64 {
        let formals = self.params.iter().chain([&self.result]);
        formals.map(|formal| types.leaf_count(formal.ty)).fold(0, u64::saturating_add)
    }

    /// `bounds` are those that annotations give; attributes override them.
    pub fn lower(&self, types: &Types, mut bounds: Kernel) -> Result<FunctionDecl> {
        let (mut flush_f32, mut flush_all, mut old_flush) = (None, None, None);
        for (key, value) in &self.settings {
            let flushes = value.split(|&byte| byte == b',').next() == Some(b"preserve-sign");
            match &**key {
                b"denormal-fp-math-f32" => flush_f32 = Some(flushes),
                b"denormal-fp-math" => flush_all = Some(flushes),
                b"nvptx-f32ftz" => old_flush = Some(**value == *b"true"),
                b"nvvm.maxntid" => bounds.max_threads = numbers(key, value, 3)?,
                b"nvvm.reqntid" => bounds.required_threads = numbers(key, value, 3)?,
                b"nvvm.cluster_dim" => bounds.cluster_size = numbers(key, value, 3)?,
                b"nvvm.minctasm" => bounds.min_blocks_per_sm = numbers(key, value, 1)?.pop(),
                b"nvvm.maxnreg" => bounds.max_registers = numbers(key, value, 1)?.pop(),
                b"nvvm.maxclusterrank" => bounds.max_cluster_rank = numbers(key, value, 1)?.pop(),
                b"nvvm.blocksareclusters" => bounds.blocks_are_clusters = true,
                _ => {}
            }
        }
        let signature = Signature {
            params: self.params.iter().map(|param| param.lower(types)).collect::<Result<_>>()?,
            result: self.result.lower_result(types)?,
            variadic: self.variadic,
            no_return: self.attributes.has(Switch::NoReturn),
        };
        Ok(FunctionDecl {
            signature,
            kernel: self.is_kernel.then_some(bounds),
            flush_f32: flush_f32.or(old_flush).or(flush_all),
            no_optimize: self.attributes.has(Switch::NoOptimize),
            no_inline: self.attributes.has(Switch::NoInline),
        })
    }
}

fn numbers(key: &[u8], list: &[u8], most: usize) -> Result<Vec<u32>> {
    let parsed = String::from_utf8_lossy(list).split(',').map(|n| n.trim().parse().ok()).collect();
    let expected = if most == 1 { "a number" } else { "one to three numbers" };
    match Option::<Vec<u32>>::filter(parsed, |numbers| numbers.len() <= most) {
        Some(numbers) => Ok(numbers),
        None => bail!("expected {expected} for `{}`, found `{}`", show(key), show(list)),
    }
}
