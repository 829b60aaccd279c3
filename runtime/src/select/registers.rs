//! Which register holds each value.

use ptx_isel_tables::{Op, Type};
use rustc_hash::FxHashSet;

use super::Selector;
use crate::Result;
use crate::ir::{Function, Value};
use crate::isa::Subject;
use crate::machine::{Machine, Opcode, Operand, Reg, RegClass};

const NONE: u32 = u32::MAX;

/// A register's number and class share a word.
const CLASS_BITS: u32 = 3;

pub struct Registers {
    /// For each value, 1 if it has one use, and that in its own block.
    uses: Vec<u8>,
    /// For each value, its register once something reads it.
    packed: Vec<u32>,
    /// The values that were given the register of an instruction that updates them.
    tied: FxHashSet<Value>,
    /// Registers that turned out, after their readers were selected, to be others.
    aliases: Vec<(u32, u32)>,
}

#[inline(always)]
fn pack(reg: Reg) -> u32 {
    reg.number << CLASS_BITS | reg.class as u32
}

impl Registers {
    pub fn new(func: &Function) -> Registers {
        let count = func.value_count();
        let (mut home, mut uses) = (vec![NONE; count], vec![0u8; count]);
        for &block in &func.order {
            let mut count_uses = |home: &[u32], used: &[Value]| {
                for value in used {
                    let weight = if home[value.index()] == block.0 { 1 } else { 2 };
                    uses[value.index()] = uses[value.index()].saturating_add(weight);
                }
            };
            func.params(block).iter().for_each(|param| home[param.index()] = block.0);
            for &value in func.code(block) {
                count_uses(&home, func.args(value));
                func.results(value).for_each(|result| home[result.index()] = block.0);
            }
            func.edges(block).iter().for_each(|edge| count_uses(&home, func.list(edge.args)));
        }
        home.fill(NONE);
        Registers { uses, packed: home, tied: FxHashSet::default(), aliases: Vec::new() }
    }

    #[inline(always)]
    pub fn subject<'a>(&'a self, func: &'a Function, root: Value) -> Subject<'a> {
        Subject { func, root, uses: &self.uses }
    }

    #[inline]
    pub fn is_read(&self, value: Value) -> bool {
        self.packed[value.index()] != NONE
    }

    pub fn resolve_aliases(&self, machine: &mut Machine) {
        if self.aliases.is_empty() {
            return;
        }
        let mut actual: Vec<u32> = (0..machine.register_count).collect();
        // Definitions were selected after their uses, so going backwards follows chains.
        for &(alias, other) in self.aliases.iter().rev() {
            actual[alias as usize] = actual[other as usize];
        }
        machine.rename_registers(|number| actual[number as usize]);
    }
}

impl Selector<'_> {
    #[inline(always)]
    pub(super) fn reg(&mut self, value: Value) -> Reg {
        let packed = &mut self.registers.packed[value.index()];
        if *packed == NONE {
            let reg = self.machine.new_reg(RegClass::of(self.func[value].ty));
            *packed = pack(reg);
            return reg;
        }
        let class = (*packed as usize & ((1 << CLASS_BITS) - 1)).min(RegClass::ALL.len() - 1);
        Reg { number: *packed >> CLASS_BITS, class: RegClass::ALL[class] }
    }

    /// A value as an instruction would take it, if it took anything.
    #[inline(always)]
    pub(super) fn operand(&mut self, value: Value) -> Operand {
        let inst = &self.func[value];
        if !inst.is_floating() {
            return Operand::Use(self.reg(value));
        }
        match (inst.bits(), inst.symbol()) {
            (Some(bits), _) => Operand::Imm { bits, ty: inst.ty },
            (_, Some(symbol)) => Operand::Symbol(symbol),
            _ => Operand::Use(self.machine.new_reg(RegClass::of(inst.ty))),
        }
    }

    /// Moves a constant or the address of a symbol to a new register.
    #[inline]
    pub(super) fn in_register(&mut self, source: Operand, ty: Type) -> Result<Reg> {
        if let Operand::Use(reg) = source {
            return Ok(reg);
        }
        let reg = self.machine.new_reg(RegClass::of(ty));
        self.moves.emit(self.cx, self.func, self.machine, source, reg)?;
        Ok(reg)
    }

    pub(super) fn copy(&mut self, to: Reg, source: Operand) {
        self.machine.push(Opcode::Copies, None, &[Operand::Def(to), source], self.func.origin);
    }

    /// Puts a value in a register that is about to be overwritten. If nothing else needs the
    /// value, it is computed there in the first place, so a chain of updates has no moves.
    pub(super) fn tie(&mut self, to: Reg, value: Value) {
        let registers = &mut self.registers;
        if registers.uses.get(value.index()) == Some(&1) {
            match std::mem::replace(&mut registers.packed[value.index()], pack(to)) {
                NONE => {}
                // A block parameter, which a loop's last block has already written.
                earlier => registers.aliases.push((earlier >> CLASS_BITS, to.number)),
            }
            registers.tied.insert(value);
        } else if self.func[value].op != Op::Undef {
            let source = self.operand(value);
            self.copy(to, source);
        }
    }

    /// Makes `result` another name for a value that exists already.
    pub(super) fn rename(&mut self, result: Value, value: Value) {
        let (to, source) = (self.reg(result), self.func[value]);
        if self.registers.tied.contains(&result) || source.is_floating() {
            self.tie(to, value);
        } else {
            let other = self.reg(value);
            self.registers.aliases.push((to.number, other.number));
        }
    }
}
