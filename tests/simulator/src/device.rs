//! What a host sees: a loaded module, memory and launches.

use crate::memory::{Arena, Memory, Space};
use crate::program::{Operand, Program};
use crate::thread::{Grid, Thread};
use crate::types::Type;
use crate::{Result, Signature, parse, schedule, step};

/// A module and its memory, which lasts from launch to launch.
pub struct Device<'a> {
    program: Program<'a>,
    memory: Memory,
}

impl<'a> Device<'a> {
    pub fn load(ptx: &'a str) -> Result<Device<'a>> {
        let mut device = Device { program: parse::parse(ptx)?, memory: Memory::new() };
        for variable in &device.program.variables {
            let (arena, layout) = (device.memory.arena(variable.space)?, variable.layout);
            let address = match variable.space {
                Space::Shared => arena.place_junk(layout),
                _ => arena.place(vec![0; layout.size], layout.align),
            };
            device.memory.addresses.push(address?);
        }
        for (index, variable) in device.program.variables.iter().enumerate() {
            let size = variable.element.bytes();
            let addresses = (device.memory.addresses[index]..).step_by(size);
            for (element, address) in variable.initializer.iter().zip(addresses) {
                let value = device.constant(element, variable.element)?.to_le_bytes();
                let arena = device.memory.arena(variable.space)?;
                arena.bytes(address, size)?.copy_from_slice(&value[..size]);
            }
        }
        Ok(device)
    }

    fn constant(&self, operand: &Operand, ty: Type) -> Result<u128> {
        Ok(match operand {
            &Operand::Function(index) => Program::function_address(index).into(),
            &Operand::Variable(index) => self.memory.addresses[index].into(),
            Operand::Generic(variable) => match **variable {
                Operand::Variable(index) => self.generic_address(index).into(),
                _ => return Err("`generic` needs a variable that is declared before it".into()),
            },
            Operand::Offset(base, offset) => {
                self.constant(base, ty)?.wrapping_add_signed((*offset).into())
            }
            Operand::Masked(mask, whole) => {
                let whole = self.constant(whole, Type::untyped(64))?;
                (whole & u128::from(*mask)) >> mask.trailing_zeros()
            }
            _ => step::literal(operand, ty)?,
        })
    }

    fn generic_address(&self, variable: usize) -> u64 {
        self.program.variables[variable].space.window() + self.memory.addresses[variable]
    }

    /// The name and the generic address of each of the module's variables.
    pub fn variables(&self) -> Vec<(&'a str, u64)> {
        let variables = self.program.variables.iter().enumerate();
        variables.map(|(index, variable)| (variable.name, self.generic_address(index))).collect()
    }

    /// Puts `bytes` in global memory, aligned to `align` and no more.
    pub fn allocate(&mut self, bytes: Vec<u8>, align: u64) -> Result<u64> {
        self.memory.global.place(bytes, align)
    }

    /// The bytes at a generic address.
    pub fn bytes(&mut self, address: u64, size: usize) -> Result<&mut [u8]> {
        let space = Space::of_generic(address);
        self.memory.arena(space)?.bytes(address - space.window(), size)
    }

    fn find(&self, name: &str) -> Result<usize> {
        match self.program.names.get(name) {
            Some(&Operand::Function(at)) => Ok(self.program.functions[at].alias_of.unwrap_or(at)),
            _ => Err(format!("there is no function `{name}`")),
        }
    }

    pub fn signature(&self, name: &str) -> Result<Signature> {
        Ok(Signature::of(name, &self.program.functions[self.find(name)?]))
    }

    /// Runs a kernel, one block after another. Each argument is the bytes of a parameter.
    pub fn launch(&mut self, name: &str, grid: Grid, arguments: &[Vec<u8>]) -> Result<()> {
        let index = self.find(name)?;
        let kernel = &self.program.functions[index];
        self.signature(name)?.check(true, arguments)?;
        self.memory.parameters = Arena::new(Space::Param);
        let place = |(bytes, slot): (&Vec<u8>, usize)| {
            self.memory.parameters.place(bytes.clone(), kernel.slots[slot].layout.align)
        };
        let addresses = arguments.iter().zip(kernel.parameters.clone()).map(place);
        let addresses = addresses.collect::<Result<Vec<_>>>()?;
        for block in 0..grid.blocks.iter().product() {
            let start = |position| {
                let mut thread = Thread::new(grid, block, position);
                thread.enter(&self.program, index, Vec::new())?;
                thread.frame_mut().slots[kernel.parameters.clone()].copy_from_slice(&addresses);
                Ok(thread)
            };
            let threads = (0..grid.threads.iter().product()).map(start);
            run(&self.program, &mut self.memory, &mut threads.collect::<Result<Vec<_>>>()?)?;
        }
        Ok(())
    }

    /// Runs a device function on one thread, and gives the bytes of its result.
    pub fn call(&mut self, name: &str, arguments: &[Vec<u8>]) -> Result<Vec<u8>> {
        let index = self.find(name)?;
        let function = &self.program.functions[index];
        self.signature(name)?.check(false, arguments)?;
        let mut thread = Thread::new(Grid::linear(1, 1), 0, 0);
        let layout = function.slots[function.results.clone()].first().map(|slot| slot.layout);
        let result = layout.map(|layout| thread.stack.place_junk(layout)).transpose()?;
        thread.enter(&self.program, index, result.into_iter().collect())?;
        for (bytes, slot) in arguments.iter().zip(function.parameters.clone()) {
            thread.stack.bytes(thread.frame().slots[slot], bytes.len())?.copy_from_slice(bytes);
        }
        run(&self.program, &mut self.memory, std::slice::from_mut(&mut thread))?;
        match result.zip(layout) {
            Some((address, layout)) => Ok(thread.stack.bytes(address, layout.size)?.to_vec()),
            None => Ok(Vec::new()),
        }
    }
}

/// Runs a block, and leaves nothing in shared memory for the next.
fn run<'a>(program: &Program<'a>, memory: &mut Memory, block: &mut [Thread<'a>]) -> Result<()> {
    let unwritten = memory.shared.clone();
    let outcome = schedule::run(program, memory, block);
    memory.shared = unwritten;
    outcome
}
