//! Where a debugger finds each variable, now that the code is final.

use ptx_isel_tables::Space;

use super::bytes::{self, Bytes};
use super::sections::Die;
use crate::context::Unit;
use crate::ir::debug::{EntryId, GlobalPlace, Place, at};
use crate::ir::{Linkage, Local, Role, Symbol};
use crate::machine::{Machine, Operand, Reg, RegClass};
use crate::print::function::Body;
use crate::print::names::LocalName;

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

/// A variable in memory comes with its address class and its offset.
#[derive(Clone, Copy)]
pub(super) enum Home {
    Symbol(bytes::Symbol, u8, u64),
    BehindRegister(u64, u8, i64),
    Register(u64),
    Integer(i64),
    /// Any other constant, and how many bytes it has.
    Bits(u64, usize),
}

impl Home {
    pub fn write(self, die: &mut Die) {
        match self {
            Home::Symbol(symbol, class, offset) => locate(die, class, |out| {
                out.byte(OP_ADDRESS);
                out.symbol(symbol);
                if offset > 0 {
                    member(offset, out);
                }
            }),
            Home::BehindRegister(register, class, offset) => locate(die, class, |out| {
                out.byte(OP_REGISTER_PLUS);
                out.unsigned(register);
                out.signed(offset);
            }),
            Home::Register(register) => locate(die, REGISTER_CLASS, |out| {
                out.byte(OP_REGISTER);
                out.unsigned(register);
            }),
            Home::Integer(number) => die.signed(at::CONSTANT, number),
            Home::Bits(bits, size) => {
                die.block(at::CONSTANT, |out| out.extend(&bits.to_le_bytes()[..size]))
            }
        }
    }
}

fn locate(die: &mut Die, class: u8, expression: impl FnOnce(&mut Bytes)) {
    die.unsigned(at::ADDRESS_CLASS, class.into());
    die.block(at::LOCATION, expression);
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
pub(super) fn frame_base(out: &mut Bytes) {
    out.byte(OP_FRAME_ADDRESS);
}

/// From the address of an object to that of a member.
pub(super) fn member(offset: u64, out: &mut Bytes) {
    out.byte(OP_PLUS_UNSIGNED);
    out.unsigned(offset);
}

/// From the address of an object to that of a virtual base.
pub(super) fn virtual_base(offset: u64, out: &mut Bytes) {
    out.extend(&[OP_DUPLICATE, OP_LOAD, OP_UNSIGNED]);
    out.unsigned(offset);
    out.extend(&[OP_MINUS, OP_LOAD, OP_PLUS]);
}

pub(super) fn global(unit: &Unit<'_>, place: GlobalPlace) -> Option<Home> {
    match place {
        GlobalPlace::Constant(number) => Some(Home::Integer(number)),
        GlobalPlace::Variable(id) => {
            let variable = unit.module.variable(id)?;
            let has_address = matches!(variable.role, Role::Data | Role::Managed)
                && variable.space != Space::Local
                && unit.module.global(id).linkage != Linkage::Extern;
            let class = address_class(variable.space)?;
            has_address.then_some(Home::Symbol(bytes::Symbol::Global(id), class, 0))
        }
    }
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
        match (place, operand) {
            (Place::Memory { space, offset, .. }, Operand::Symbol(Symbol::Local(index))) => {
                let (cx, is_used) = (self.body.cx, self.body.is_used[index as usize]);
                let name = match (&self.body.func.locals[index as usize], space) {
                    (Local::Stack(_), Space::Local) if is_used => {
                        LocalName::stack(cx.unit.module, cx.id, index)
                    }
                    // `ptxas` gives the address 0 for a device function's parameter.
                    (&Local::Param(number), Space::Param) if cx.is_kernel() => {
                        LocalName::param(cx.unit.module, cx.id, number)
                    }
                    _ => return None,
                };
                let (class, offset) = (address_class(space)?, offset.try_into().ok()?);
                Some(Home::Symbol(bytes::Symbol::Local(name), class, offset))
            }
            (Place::Memory { space, offset, .. }, Operand::Use(reg)) => {
                Some(Home::BehindRegister(self.register(reg)?, address_class(space)?, offset))
            }
            (Place::Value(..), Operand::Use(reg)) => self.register(reg).map(Home::Register),
            (Place::Value(_, ty), Operand::Imm { bits, .. }) if ty.is_int() => {
                Operand::Imm { bits: bits & ty.mask(), ty }.immediate().map(Home::Integer)
            }
            (Place::Value(_, ty), Operand::Imm { bits, .. })
                if matches!(ty.bits(), 16 | 32 | 64) =>
            {
                Some(Home::Bits(bits, ty.bits() as usize / 8))
            }
            _ => None,
        }
    }

    /// The number of a register that only ever holds one value. It is the bytes of its name.
    fn register(&self, reg: Reg) -> Option<u64> {
        let is_steady = self.writes[reg.number as usize] == 1 && reg.class != RegClass::Pred;
        let name = self.body.register_name(reg).filter(|_| is_steady)?;
        (name.len() <= 8)
            .then(|| name.into_iter().fold(0, |code, byte| code << 8 | u64::from(byte)))
    }
}
