//! State spaces, and the objects in them.
//!
//! No two spaces share an address, and only global memory has the same addresses as the generic
//! space, so an address that is used in the wrong space points at nothing.

use crate::Result;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Space {
    Global,
    Shared,
    Local,
    Const,
    Param,
}

/// How many addresses each space but the global one has.
const WINDOW_SIZE: u64 = 1 << 28;
/// The distance between objects, so that an overrun finds no neighbour.
const GAP: u64 = 64;

impl Space {
    pub fn from_name(name: &str) -> Option<Space> {
        Some(match name {
            "global" => Space::Global,
            "shared" | "shared::cta" => Space::Shared,
            "local" => Space::Local,
            "const" => Space::Const,
            "param" | "param::entry" | "param::func" => Space::Param,
            _ => return None,
        })
    }

    fn addresses(self) -> std::ops::Range<u64> {
        match self {
            Space::Global => 0x7F12_8765_4000..0x8000_0000_0000,
            _ => self as u64 * WINDOW_SIZE..(self as u64 + 1) * WINDOW_SIZE,
        }
    }

    /// What `cvta` adds to an address.
    pub fn window(self) -> u64 {
        (self as u64) << 40
    }

    /// The space that a generic address points into.
    pub fn of_generic(address: u64) -> Space {
        [Space::Shared, Space::Local, Space::Const, Space::Param]
            .into_iter()
            .find(|space| space.addresses().contains(&address.wrapping_sub(space.window())))
            .unwrap_or(Space::Global)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layout {
    pub size: usize,
    pub align: u64,
}

/// Bits that depend on `seed` in no useful way.
pub fn junk(seed: u64) -> u128 {
    let mixed = (u128::from(seed) + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15_F39C_C060_5CED_C835);
    mixed ^ mixed >> 67
}

pub fn from_bytes(bytes: &[u8]) -> u128 {
    bytes.iter().rev().fold(0, |value, &byte| value << 8 | u128::from(byte))
}

/// The live objects of one space, by rising address. No address is used twice.
#[derive(Clone)]
pub struct Arena {
    space: Space,
    objects: Vec<(u64, Vec<u8>)>,
    pub top: u64,
}

impl Arena {
    pub fn new(space: Space) -> Arena {
        Arena { space, objects: Vec::new(), top: space.addresses().start }
    }

    /// Places `bytes` at an odd multiple of `align`.
    pub fn place(&mut self, bytes: Vec<u8>, align: u64) -> Result<u64> {
        let address = (self.top + GAP).next_multiple_of(2 * align) + align;
        self.top = address + bytes.len() as u64 + 1;
        if !self.space.addresses().contains(&self.top) {
            return Err(format!("{:?} memory is used up", self.space));
        }
        self.objects.push((address, bytes));
        Ok(address)
    }

    pub fn place_junk(&mut self, Layout { size, align }: Layout) -> Result<u64> {
        if size as u64 > WINDOW_SIZE {
            return Err(format!("{size} bytes do not fit in {:?} memory", self.space));
        }
        self.place((self.top..).take(size).map(|at| junk(at) as u8).collect(), align)
    }

    /// Frees what was placed since `top` had this value.
    pub fn release(&mut self, top: u64) {
        self.objects.truncate(self.objects.partition_point(|(start, _)| *start < top));
    }

    pub fn bytes(&mut self, address: u64, size: usize) -> Result<&mut [u8]> {
        let after = self.objects.partition_point(|(start, _)| *start <= address);
        let within = self.objects[..after].last_mut().and_then(|(start, bytes)| {
            bytes.get_mut((address - *start) as usize..)?.get_mut(..size)
        });
        within.ok_or_else(|| {
            format!("no object in {:?} memory holds {size} bytes at {address:#x}", self.space)
        })
    }
}

/// Every space but the local one, which belongs to a thread.
pub struct Memory {
    pub global: Arena,
    pub constant: Arena,
    /// That of the block that is running.
    pub shared: Arena,
    /// The kernel's parameters. Those of a function are on its stack.
    pub parameters: Arena,
    /// Where each of the module's variables is.
    pub addresses: Vec<u64>,
}

impl Memory {
    pub fn new() -> Memory {
        let [global, constant, shared, parameters] =
            [Space::Global, Space::Const, Space::Shared, Space::Param].map(Arena::new);
        Memory { global, constant, shared, parameters, addresses: Vec::new() }
    }

    pub fn arena(&mut self, space: Space) -> Result<&mut Arena> {
        match space {
            Space::Global => Ok(&mut self.global),
            Space::Const => Ok(&mut self.constant),
            Space::Shared => Ok(&mut self.shared),
            Space::Param => Ok(&mut self.parameters),
            Space::Local => Err("only a thread has local memory".into()),
        }
    }
}
