//! A GPU as a device, through the CUDA driver.

use std::collections::HashMap;
use std::sync::Arc;

use cudarc::driver::sys::{self, CUlimit};
use cudarc::driver::{
    CudaContext, CudaModule, CudaSlice, CudaStream, CudaView, DevicePtr, DriverError, LaunchConfig,
    PushKernelArg,
};
use cudarc::nvrtc::Ptx;

use crate::{Device, Grid, Result};

/// For each thread. The driver cannot work out what recursion and `alloca` need.
const STACK_BYTES: usize = 8 << 10;
/// What the driver aligns every allocation to.
const ALIGNMENT: u64 = 256;

#[derive(Clone)]
pub struct Gpu {
    context: Arc<CudaContext>,
    /// 90 for sm_90.
    capability: u32,
}

impl Gpu {
    pub fn open(number: usize) -> Result<Gpu> {
        // SAFETY: this runs the initialisers of the system's CUDA driver, as any use of it must.
        #[allow(unsafe_code)]
        if !unsafe { sys::is_culib_present() } {
            return Err("the CUDA driver is not installed".into());
        }
        let context = CudaContext::new(number).map_err(failed("open the GPU"))?;
        let limited = context.set_limit(CUlimit::CU_LIMIT_STACK_SIZE, STACK_BYTES);
        limited.map_err(failed("set the stack's size"))?;
        let (major, minor) = context.compute_capability().map_err(failed("identify the GPU"))?;
        Ok(Gpu { context, capability: (10 * major + minor) as u32 })
    }

    /// Whether it runs the PTX for a processor such as `sm_80`, `sm_90a` or `sm_100f`.
    pub fn runs(&self, processor: &str) -> bool {
        let name = processor.trim_start_matches("sm_");
        name.trim_end_matches(['a', 'f']).parse().is_ok_and(|number: u32| {
            match name.chars().last() {
                Some('a') => number == self.capability,
                Some('f') => number <= self.capability && number / 10 == self.capability / 10,
                _ => number <= self.capability,
            }
        })
    }

    pub(crate) fn load<'a>(&self, ptx: &'a str) -> Result<Module<'a>> {
        let declarations = ptx_simulator::Device::load(ptx)?;
        let module =
            self.context.load_module(Ptx::from_src(ptx)).map_err(failed("load the PTX"))?;
        let stream = self.context.default_stream();
        Ok(Module { declarations, module, stream, buffers: HashMap::new() })
    }
}

pub struct Module<'a> {
    /// The driver takes a kernel's arguments on trust, so they are checked against these.
    declarations: ptx_simulator::Device<'a>,
    module: Arc<CudaModule>,
    stream: Arc<CudaStream>,
    buffers: HashMap<u64, CudaSlice<u8>>,
}

impl Module<'_> {
    /// cudarc's copies are asynchronous too, so every operation ends with this.
    fn finish<T>(&self, what: &str, started: std::result::Result<T, DriverError>) -> Result<T> {
        let value = started.map_err(failed(what))?;
        self.stream.synchronize().map(|()| value).map_err(failed(what))
    }

    fn fetch(&self, memory: CudaView<'_, u8>, size: usize) -> Result<Vec<u8>> {
        let wanted = memory.try_slice(..size).ok_or("the read is out of bounds")?;
        self.finish("read memory", self.stream.clone_dtoh(&wanted))
    }
}

impl Device for Module<'_> {
    fn allocate(&mut self, bytes: &[u8], align: u64) -> Result<u64> {
        if align > ALIGNMENT {
            return Err(format!("the driver aligns to {ALIGNMENT} bytes, not {align}"));
        }
        // An empty buffer needs an address of its own too.
        let bytes = if bytes.is_empty() { &[0] } else { bytes };
        let buffer = self.finish("allocate memory", self.stream.clone_htod(bytes))?;
        let address = buffer.device_ptr(&self.stream).0;
        self.buffers.insert(address, buffer);
        Ok(address)
    }

    fn read(&mut self, address: u64, size: usize) -> Result<Vec<u8>> {
        self.fetch(self.buffers.get(&address).ok_or("no buffer starts there")?.as_view(), size)
    }

    fn read_variable(&mut self, name: &str, size: usize) -> Result<Vec<u8>> {
        let variable =
            self.finish("find a variable", self.module.get_global(name, &self.stream))?;
        self.fetch(variable.as_view(), size)
    }

    fn write_variable(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        let mut variable =
            self.finish("find a variable", self.module.get_global(name, &self.stream))?;
        let mut part = variable.try_slice_mut(..bytes.len()).ok_or("the write is out of bounds")?;
        self.finish("write a variable", self.stream.memcpy_htod(bytes, &mut part))
    }

    fn launch(&mut self, kernel: &str, grid: Grid, arguments: &[Vec<u8>]) -> Result<()> {
        self.declarations.signature(kernel)?.check(true, arguments)?;
        // Looking a function up does not make the context current by itself.
        self.stream.context().bind_to_thread().map_err(failed("use the GPU"))?;
        let function = self.module.load_function(kernel).map_err(failed("find the kernel"))?;
        let mut launch = self.stream.launch_builder(&function);
        for argument in arguments {
            // The driver gets this byte's address, and reads the whole parameter from there.
            launch.arg(argument.first().ok_or("a parameter cannot be empty")?);
        }
        let axes = |[x, y, z]: [usize; 3]| (x as u32, y as u32, z as u32);
        let (grid_dim, block_dim) = (axes(grid.blocks), axes(grid.threads));
        // SAFETY: the arguments have the kernel's number and sizes, and outlive the launch. The
        // kernel is given no host memory, and has ended before any buffer is read or freed.
        #[allow(unsafe_code)]
        let started =
            unsafe { launch.launch(LaunchConfig { grid_dim, block_dim, shared_mem_bytes: 0 }) };
        self.finish("run the kernel", started).map(drop)
    }
}

fn failed(what: &str) -> impl Fn(DriverError) -> String {
    move |error| format!("cannot {what}: {:?}", error.0)
}
