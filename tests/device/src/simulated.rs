//! The simulator as a device.

use ptx_simulator::Device as Simulator;

use crate::{Device, Grid, Result};

impl Device for Simulator<'_> {
    fn allocate(&mut self, bytes: &[u8], align: u64) -> Result<u64> {
        Simulator::allocate(self, bytes.to_vec(), align)
    }

    fn read(&mut self, address: u64, size: usize) -> Result<Vec<u8>> {
        Ok(self.bytes(address, size)?.to_vec())
    }

    fn read_variable(&mut self, name: &str, size: usize) -> Result<Vec<u8>> {
        self.read(address_of(self, name)?, size)
    }

    fn write_variable(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        self.bytes(address_of(self, name)?, bytes.len())?.copy_from_slice(bytes);
        Ok(())
    }

    fn launch(&mut self, kernel: &str, grid: Grid, arguments: &[Vec<u8>]) -> Result<()> {
        Simulator::launch(self, kernel, grid, arguments)
    }
}

fn address_of(simulator: &Simulator<'_>, name: &str) -> Result<u64> {
    let found = simulator.variables().into_iter().find(|(other, _)| *other == name);
    Ok(found.ok_or(format!("there is no variable `{name}`"))?.1)
}
