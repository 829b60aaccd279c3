//! Registers, literals, labels and other names, as the printer spells them.

use ptx_isel_tables::Type;
use rustc_hash::FxHashMap;

use crate::ir::{Block, GlobalId, Symbol};
use crate::machine::{Machine, Operand, Reg, RegClass};
use crate::print::LOCAL_PREFIX;

/// Tables are indexed by a label's number.
const MAX_LABEL: u32 = 1 << 24;

#[derive(Default)]
pub struct Names<'t> {
    globals: FxHashMap<&'t str, GlobalId>,
    /// Those of the open function.
    registers: FxHashMap<&'t str, u32>,
    label_count: usize,
}

/// Splits off the operand that a text begins with.
pub fn split_operand(text: &str) -> (&str, &str) {
    let is_part = |(at, c): (usize, char)| {
        c.is_ascii_alphanumeric() || "_$".contains(c) || at == 0 && "%-".contains(c)
    };
    text.split_at(text.char_indices().take_while(|&it| is_part(it)).count())
}

impl<'t> Names<'t> {
    pub fn global(&mut self, name: &'t str) -> GlobalId {
        let next = GlobalId(self.globals.len() as u32);
        *self.globals.entry(name).or_insert(next)
    }

    pub fn into_globals(self) -> impl Iterator<Item = &'t str> {
        let mut globals: Vec<_> = self.globals.into_iter().collect();
        globals.sort_by_key(|&(_, id)| id);
        globals.into_iter().map(|(name, _)| name)
    }

    /// Ends a function.
    pub fn finish(&mut self, machine: &mut Machine) {
        machine.register_count = std::mem::take(&mut self.registers).len() as u32;
        machine.label_count = std::mem::take(&mut self.label_count);
    }

    /// An operand whose type only its own spelling gives. A register is taken to be read.
    pub fn untyped(&mut self, text: &'t str) -> Option<Operand> {
        let literal =
            |digits, ty| Some(Operand::Imm { bits: u64::from_str_radix(digits, 16).ok()?, ty });
        match text.split_at_checked(2) {
            _ if text.is_empty() || !split_operand(text).1.is_empty() => None,
            _ if text == "_" => Some(Operand::Implicit),
            Some(("0f", digits)) => literal(digits, Type::F32),
            Some(("0d", digits)) => literal(digits, Type::F64),
            Some(("0x", digits)) if digits.len() <= 4 => literal(digits, Type::F16),
            Some(("0x", digits)) if digits.len() <= 8 => literal(digits, Type::V2F16),
            Some(("0x", digits)) => literal(digits, Type::V2F32),
            _ if text.starts_with(|c: char| c == '-' || c.is_ascii_digit()) => {
                Some(Operand::Imm { bits: text.parse::<i64>().ok()? as u64, ty: Type::I64 })
            }
            _ if text.starts_with('%') => self.register(text).map(Operand::Use),
            _ => Some(Operand::Symbol(self.symbol(text)?)),
        }
    }

    fn register(&mut self, name: &'t str) -> Option<Reg> {
        let prefix = name.trim_end_matches(|c: char| c.is_ascii_digit());
        let class = RegClass::ALL.into_iter().find(|class| class.prefix() == prefix)?;
        let next = self.registers.len() as u32;
        Some(Reg { number: *self.registers.entry(name).or_insert(next), class })
    }

    fn symbol(&mut self, name: &'t str) -> Option<Symbol> {
        match name.strip_prefix(LOCAL_PREFIX).and_then(|number| number.parse().ok()) {
            Some(MAX_LABEL..) => None,
            Some(number) => {
                self.label_count = self.label_count.max(number as usize + 1);
                Some(Symbol::Label(Block(number)))
            }
            None => Some(Symbol::Global(self.global(name))),
        }
    }
}
