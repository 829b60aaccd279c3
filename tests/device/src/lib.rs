//! Runs PTX in the simulator or on a GPU, through one interface. See docs/testing.md.
//!
//! ```
//! use ptx_device::{Grid, Machine};
//!
//! let ptx = "
//!     .version 6.0
//!     .target sm_50
//!     .address_size 64
//!     .visible .entry fill(.param .b64 out) {
//!         .reg .b64 %rd;
//!         ld.param.b64 %rd, [out];
//!         st.global.b8 [%rd], 42;
//!         ret;
//!     }";
//! let mut device = Machine::chosen()?.load(ptx)?;
//! let out = device.allocate(&[0], 1)?;
//! device.launch("fill", Grid::linear(1, 1), &[out.to_le_bytes().to_vec()])?;
//! assert_eq!(device.read(out, 1)?, [42]);
//! # Ok::<(), String>(())
//! ```

mod caller;
mod gpu;
pub mod nvrtc;
mod simulated;

use std::env;

pub use caller::Caller;
pub use gpu::Gpu;
pub use ptx_simulator::{Grid, Result};

/// The environment variable that opts in to a GPU. Its value is the GPU's number.
pub const GPU_VARIABLE: &str = "PTX_GPU";

/// What runs the code.
#[derive(Clone)]
pub enum Machine {
    Simulator,
    Gpu(Gpu),
}

impl Machine {
    /// The GPU that [`GPU_VARIABLE`] names, or else the simulator.
    pub fn chosen() -> Result<Machine> {
        let Some(text) = env::var_os(GPU_VARIABLE) else { return Ok(Machine::Simulator) };
        let number = text.to_str().and_then(|text| text.parse().ok());
        let number = number.ok_or(format!("{GPU_VARIABLE} must be a GPU's number, such as 0"))?;
        Gpu::open(number).map(Machine::Gpu)
    }

    pub fn load<'a>(&self, ptx: &'a str) -> Result<Box<dyn Device + 'a>> {
        Ok(match self {
            Machine::Simulator => Box::new(ptx_simulator::Device::load(ptx)?),
            Machine::Gpu(gpu) => Box::new(gpu.load(ptx)?),
        })
    }
}

/// A loaded module and its memory, which lasts from launch to launch.
pub trait Device {
    /// Puts `bytes` in global memory, and gives their address. `align` may be up to 256.
    fn allocate(&mut self, bytes: &[u8], align: u64) -> Result<u64>;

    /// The first bytes of what [`Device::allocate`] put at `address`.
    fn read(&mut self, address: u64, size: usize) -> Result<Vec<u8>>;

    /// The first bytes of one of the module's global or constant variables.
    fn read_variable(&mut self, name: &str, size: usize) -> Result<Vec<u8>>;

    fn write_variable(&mut self, name: &str, bytes: &[u8]) -> Result<()>;

    /// Runs a kernel to its end. Each argument is the bytes of a parameter.
    fn launch(&mut self, kernel: &str, grid: Grid, arguments: &[Vec<u8>]) -> Result<()>;
}
