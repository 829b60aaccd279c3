//! One instruction on one thread: its modifiers, operands and addresses.

use rustc_apfloat::Round;

use crate::Result;
use crate::memory::{Memory, Space};
use crate::program::{Function, Instruction, Operand, Program};
use crate::thread::{Group, Offers, State, Thread};
use crate::types::{Kind, Type, ones};

pub struct Step<'s, 'a> {
    pub program: &'s Program<'a>,
    pub function: &'s Function<'a>,
    pub inst: &'s Instruction<'a>,
    pub thread: &'s mut Thread<'a>,
    pub memory: &'s mut Memory,
}

/// The bits of a number in the text.
pub fn literal(operand: &Operand, ty: Type) -> Result<u128> {
    match (operand, ty.kind) {
        (&Operand::Integer(value), Kind::Predicate) => Ok((value != 0).into()),
        (&Operand::Integer(value), Kind::Bits | Kind::Unsigned | Kind::Signed) => {
            Ok(value as u128 & ones(ty.bits))
        }
        (&Operand::Float(format, bits), _) if format.sign_bit() == 1 << (ty.bits - 1) => Ok(bits),
        (&Operand::Float(from, bits), Kind::Float(to)) if ty.bits >= 32 && ty.lanes == 1 => {
            Ok(to.encode(from.decode(bits), Round::NearestTiesToEven))
        }
        (Operand::Forward(name), _) => Err(format!("`{name}` is not declared before this")),
        _ => Err(format!("{operand:?} is not a value of the type {ty:?}")),
    }
}

impl<'s, 'a> Step<'s, 'a> {
    pub fn has(&self, modifier: &str) -> bool {
        self.inst.modifiers.contains(&modifier)
    }

    /// The one of `choices` that the instruction names, if it names any.
    pub fn find(&self, choices: &[&'static str]) -> Option<&'static str> {
        choices.iter().copied().find(|choice| self.has(choice))
    }

    pub fn choice(&self, choices: &[&'static str]) -> Result<&'static str> {
        self.find(choices).ok_or_else(|| format!("one of {choices:?} is missing"))
    }

    pub fn type_at(&self, index: usize) -> Result<Type> {
        self.inst.types.get(index).copied().ok_or_else(|| "a type is missing".into())
    }

    pub fn ty(&self) -> Result<Type> {
        self.type_at(0)
    }

    /// The named state space; none is the generic one.
    pub fn space(&self) -> Option<Space> {
        self.inst.modifiers.iter().find_map(|name| Space::from_name(name))
    }

    pub fn operand(&self, index: usize) -> Result<&'s Operand<'a>> {
        self.inst.operands.get(index).ok_or_else(|| "an operand is missing".into())
    }

    fn check_width(&self, register: usize, ty: Type) -> Result<u32> {
        let width = self.function.register_widths[register];
        let may_be_wider = || matches!(self.inst.opcode, "ld" | "ldu" | "st" | "cvt");
        match width == ty.bits || width > ty.bits && may_be_wider() {
            true => Ok(width),
            false => Err(format!("a register has {width} bits instead of {}", ty.bits)),
        }
    }

    pub fn read(&self, operand: &Operand, ty: Type) -> Result<u128> {
        let value = match operand {
            &Operand::Register(register) => {
                self.check_width(register, ty)?;
                self.thread.frame().registers[register]
            }
            Operand::Not(predicate) => !self.read(predicate, Type::PRED)?,
            Operand::Special(name) => {
                self.thread.special_register(name).ok_or_else(|| format!("unknown `{name}`"))?
            }
            &Operand::Function(index) => Program::function_address(index).into(),
            Operand::Variable(_) | Operand::Slot(_) | Operand::Offset(..) => {
                self.address(operand)?.1.into()
            }
            _ => literal(operand, ty)?,
        };
        Ok(value & ones(ty.bits))
    }

    /// Writes a register. One that is wider than `ty` gets the value extended.
    pub fn write(&mut self, operand: &Operand, ty: Type, value: u128) -> Result<()> {
        match *operand {
            Operand::Register(register) => {
                let width = self.check_width(register, ty)?;
                self.thread.frame_mut().registers[register] =
                    ty.extend(value) as u128 & ones(width);
                Ok(())
            }
            Operand::Sink => Ok(()),
            _ => Err("a destination must be a register".into()),
        }
    }

    pub fn input(&self, index: usize, ty: Type) -> Result<u128> {
        self.read(self.operand(index)?, ty)
    }

    /// The operands that follow the destination, which must be all that there are.
    pub fn inputs<const N: usize>(&self, types: [Type; N]) -> Result<[u128; N]> {
        if self.inst.operands.len() != N + 1 {
            return Err(format!("expected {} operands", N + 1));
        }
        let mut values = [0; N];
        for (index, ty) in types.into_iter().enumerate() {
            values[index] = self.input(index + 1, ty)?;
        }
        Ok(values)
    }

    pub fn output(&mut self, ty: Type, value: u128) -> Result<()> {
        self.write(self.operand(0)?, ty, value)
    }

    /// Writes a destination of the form `d` or `d|p`.
    pub fn output_pair(&mut self, ty: Type, value: u128, predicate: bool) -> Result<()> {
        let values = [(ty, value), (Type::PRED, predicate.into())];
        let mut destinations = self.operand(0)?.members().iter().zip(values);
        destinations.try_for_each(|(operand, (ty, value))| self.write(operand, ty, value))
    }

    /// Runs an instruction whose operands all have its type, lane by lane.
    pub fn lanewise<const N: usize>(&mut self, lane: impl Fn([u128; N]) -> u128) -> Result<()> {
        let ty = self.ty()?;
        self.output(ty, ty.map(self.inputs([ty; N])?, lane))
    }

    /// An address, with the space that it was declared in if it names a variable.
    fn address(&self, operand: &Operand) -> Result<(Option<Space>, u64)> {
        Ok(match *operand {
            Operand::Variable(index) => match &self.program.variables[index] {
                variable if variable.is_extern => {
                    return Err(format!("`{}` has no definition", variable.name));
                }
                variable => (Some(variable.space), self.memory.addresses[index]),
            },
            Operand::Slot(index) => {
                (Some(self.function.slots[index].space), self.thread.frame().slots[index])
            }
            Operand::Offset(ref base, offset) => {
                let (space, address) = self.address(base)?;
                let width = match **base {
                    Operand::Register(register) => self.function.register_widths[register],
                    _ => 64,
                };
                (space, address.wrapping_add_signed(offset) & ones(width) as u64)
            }
            Operand::Register(register) => (None, self.thread.frame().registers[register] as u64),
            _ => (None, literal(operand, Type::untyped(64))? as u64),
        })
    }

    /// The space that an operand in brackets points into, and the bytes there.
    pub fn access(&mut self, index: usize, size: usize) -> Result<(Space, &mut [u8])> {
        let Operand::Memory(operand) = self.operand(index)? else {
            return Err("an address needs brackets".into());
        };
        let (declared, address) = self.address(operand)?;
        let (space, address) = match (self.space(), declared) {
            (Some(named), Some(declared)) if named != declared => {
                return Err(format!("a {declared:?} variable is accessed as {named:?} memory"));
            }
            // The parameters of functions and calls can only be reached by name.
            (_, Some(Space::Param)) if self.thread.stack.bytes(address, 0).is_ok() => {
                (Space::Local, address)
            }
            (Some(space), _) | (_, Some(space)) => (space, address),
            (None, None) => {
                let space = Space::of_generic(address);
                (space, address - space.window())
            }
        };
        if address % size as u64 != 0 {
            return Err(format!("{size} bytes at {address:#x} are misaligned"));
        }
        let is_local = space == Space::Local;
        let arena = if is_local { &mut self.thread.stack } else { self.memory.arena(space)? };
        Ok((space, arena.bytes(address, size)?))
    }

    /// Waits for `group`, to run this instruction again. That time, it gives what all offered.
    pub fn meet(&mut self, group: Group<'a>, offer: u128) -> Option<Offers> {
        if let State::Met(offers) = std::mem::replace(&mut self.thread.state, State::Running) {
            return Some(offers);
        }
        self.thread.state = State::Waiting(group, offer);
        self.thread.frame_mut().next -= 1;
        None
    }
}
