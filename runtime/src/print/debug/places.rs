//! Where a debugger finds each variable, now that the code is final.

use ptx_isel_tables::Space;

use super::bytes::Bytes;
use crate::context::Unit;
use crate::ir::debug::{EntryId, GlobalPlace, Place};
use crate::ir::{Linkage, Local, Role, Symbol};
use crate::machine::{Machine, Operand, Reg, RegClass};
use crate::print::function::{Body, literal_value};

const OP_ADDRESS: u8 = 0x03;
const OP_LOAD: u8 = 0x06;
const OP_UNSIGNED: u8 = 0x10;
const OP_DUPLICATE: u8 = 0x12;
const OP_MINUS: u8 = 0x1c;
const OP_PLUS: u8 = 0x22;
const OP_PLUS_UNSIGNED: u8 = 0x23;
const OP_REGISTER: u8 = 0x90;
const OP_REGISTER_PLUS: u8 = 0x92;
const OP_FRAME_ADDRESS: u8 = 0x9c;

/// CUDA's address class for a variable that is held in a register.
const REGISTER_CLASS: u8 = 2;

pub struct Variable {
    pub(super) entry: EntryId,
    pub(super) scope: u32,
    pub(super) home: Option<Home>,
}

pub(super) enum Home {
    /// An address class and a DWARF expression.
    At(u8, Bytes),
    Integer(i64),
    /// The bytes of any other constant.
    Bits(Bytes),
}

fn address_class(space: Space) -> Option<u8> {
    match space {
        Space::Const => Some(4),
        Space::Global => Some(5),
        Space::Local => Some(6),
        Space::Param => Some(7),
        Space::Shared => Some(8),
        Space::Generic => Some(12),
        _ => None,
    }
}

/// What `ptxas` makes the addresses of stack slots relative to.
pub(super) fn frame_base() -> Bytes {
    let mut expression = Bytes::default();
    expression.byte(OP_FRAME_ADDRESS);
    expression
}

/// From the address of an object to that of a member.
pub(super) fn member(offset: u64) -> Bytes {
    let mut expression = Bytes::default();
    expression.byte(OP_PLUS_UNSIGNED);
    expression.unsigned(offset);
    expression
}

/// From the address of an object to that of a virtual base.
pub(super) fn virtual_base(offset: u64) -> Bytes {
    let mut expression = Bytes::default();
    expression.extend(&[OP_DUPLICATE, OP_LOAD, OP_UNSIGNED]);
    expression.unsigned(offset);
    expression.extend(&[OP_MINUS, OP_LOAD, OP_PLUS]);
    expression
}

pub(super) fn global(unit: &Unit<'_>, place: GlobalPlace) -> Option<Home> {
    match place {
        GlobalPlace::Constant(number) => Some(Home::Integer(number)),
        GlobalPlace::Variable(id) => {
            let variable = unit.module.variable(id)?;
            let has_address = matches!(variable.role, Role::Data | Role::Managed)
                && variable.space != Space::Local
                && unit.module.global(id).linkage != Linkage::Extern;
            in_symbol(unit.names.of(id), variable.space, 0).filter(|_| has_address)
        }
    }
}

fn in_symbol(name: &[u8], space: Space, offset: u64) -> Option<Home> {
    let mut expression = Bytes::default();
    expression.byte(OP_ADDRESS);
    expression.address(name);
    if offset > 0 {
        expression.append(member(offset));
    }
    Some(Home::At(address_class(space)?, expression))
}

/// The variables of a function whose instructions have all been printed.
pub(in crate::print) fn variables(body: &Body<'_>, machine: &Machine) -> Vec<Variable> {
    let variables = &body.func.debug.variables;
    if variables.is_empty() {
        return Vec::new();
    }
    let finder = Finder { body, writes: count_writes(machine) };
    let operands = &machine.operands[machine.variables.range()];
    let variables = variables.iter().zip(operands).map(|(variable, &operand)| Variable {
        entry: variable.entry,
        scope: variable.scope,
        home: finder.home(variable.place, operand),
    });
    variables.collect()
}

/// For each register, how many instructions write it.
fn count_writes(machine: &Machine) -> Vec<u8> {
    let mut writes = vec![0u8; machine.register_count as usize];
    let insts = machine.blocks.iter().flat_map(|block| &machine.insts[block.insts.range()]);
    for operand in insts.flat_map(|inst| machine.operands(inst)) {
        if let Operand::Def(reg) | Operand::Update(reg) = operand {
            writes[reg.number as usize] = writes[reg.number as usize].saturating_add(1);
        }
    }
    writes
}

struct Finder<'a> {
    body: &'a Body<'a>,
    writes: Vec<u8>,
}

impl Finder<'_> {
    fn home(&self, place: Place, operand: Operand) -> Option<Home> {
        let mut bytes = Bytes::default();
        match (place, operand) {
            (Place::Memory { space, offset, .. }, Operand::Symbol(Symbol::Local(index))) => {
                let name = self.body.declared_name(index)?;
                let own_space = match self.body.func.locals[index as usize] {
                    Local::Stack(_) => Space::Local,
                    // `ptxas` gives the address 0 for a device function's parameter.
                    Local::Param(_) if self.body.cx.is_kernel() => Space::Param,
                    _ => return None,
                };
                in_symbol(&name, space, offset.try_into().ok()?).filter(|_| space == own_space)
            }
            (Place::Memory { space, offset, .. }, Operand::Use(reg)) => {
                bytes.byte(OP_REGISTER_PLUS);
                bytes.unsigned(self.register(reg)?);
                bytes.signed(offset);
                Some(Home::At(address_class(space)?, bytes))
            }
            (Place::Value(..), Operand::Use(reg)) => {
                bytes.byte(OP_REGISTER);
                bytes.unsigned(self.register(reg)?);
                Some(Home::At(REGISTER_CLASS, bytes))
            }
            (Place::Value(_, ty), Operand::Imm { bits, .. }) if ty.is_int() => {
                Some(Home::Integer(literal_value(bits & ty.mask(), ty)))
            }
            (Place::Value(_, ty), Operand::Imm { bits, .. }) if ty.bits() % 8 == 0 => {
                bytes.extend(bits.to_le_bytes().get(..ty.bits() as usize / 8)?);
                Some(Home::Bits(bytes))
            }
            _ => None,
        }
    }

    /// The number of a register that only ever holds one value. It is the bytes of its name.
    fn register(&self, reg: Reg) -> Option<u64> {
        let is_steady = self.writes[reg.number as usize] == 1 && reg.class != RegClass::Pred;
        let name = self.body.register_name(reg).filter(|name| is_steady && name.len() <= 8)?;
        Some(name.iter().fold(0, |number, &byte| number << 8 | u64::from(byte)))
    }
}
