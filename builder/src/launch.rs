//! A thread's place in the launch, and the bounds that a kernel sets on that.

use ptx_isel_runtime::Result;
use ptx_isel_runtime::ir::Kernel;

use crate::builder::Builder;
use crate::types::U32;
use crate::value::{Typed, Value};

const MAX_THREADS: u32 = 1024;
const MAX_THREADS_ALONG_Z: u32 = 64;
const MAX_BLOCKS_PER_SM: u32 = 32;
const MAX_REGISTERS: u32 = 255;
const MAX_CLUSTER_BLOCKS: u32 = 16;

/// A dimension of a block or of the grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Axis {
    /// The first, along which a warp's threads lie.
    X,
    /// The second.
    Y,
    /// The third.
    Z,
}

macro_rules! coordinates {
    ($($(#[$doc:meta])* $name:ident $register:literal;)*) => {$(
        $(#[$doc])*
        #[track_caller]
        #[must_use]
        pub fn $name(&self, axis: Axis) -> Value<'_> {
            let name = match axis {
                Axis::X => concat!("llvm.nvvm.read.ptx.sreg.", $register, ".x"),
                Axis::Y => concat!("llvm.nvvm.read.ptx.sreg.", $register, ".y"),
                Axis::Z => concat!("llvm.nvvm.read.ptx.sreg.", $register, ".z"),
            };
            self.value(|step| Ok(Typed { id: step.intrinsic(name.into(), &[], &[U32])[0], ty: U32 }))
        }
    )*};
}

/// Threads. Each coordinate is a `u32`.
impl Builder {
    coordinates! {
        /// The thread's position in its block: CUDA's `threadIdx`.
        thread_index "tid";
        /// The number of threads in a block: CUDA's `blockDim`.
        block_size "ntid";
        /// The block's position in the grid: CUDA's `blockIdx`.
        block_index "ctaid";
        /// The number of blocks in the grid: CUDA's `gridDim`.
        grid_size "nctaid";
    }

    /// The thread's position in the grid: `block_index * block_size + thread_index`.
    #[track_caller]
    #[must_use]
    pub fn global_index(&self, axis: Axis) -> Value<'_> {
        self.block_index(axis) * self.block_size(axis) + self.thread_index(axis)
    }

    /// Waits for all threads of the block, and sees what they wrote: CUDA's `__syncthreads`.
    #[track_caller]
    pub fn sync_threads(&self) {
        self.emit(|step| {
            let barrier = step.operand(0.into())?;
            Ok(step.intrinsic("llvm.nvvm.barrier.cta.sync.aligned.all".into(), &[barrier], &[]))
        });
    }
}

/// A kernel's launch bounds.
impl Builder {
    /// Promises that a block has at most this many threads.
    #[track_caller]
    pub fn max_threads(&self, threads: u32) {
        self.bound(|kernel| {
            kernel.max_threads = vec![within(threads, MAX_THREADS, "threads")?];
            Ok(())
        });
    }

    /// Requires blocks of exactly this size, which makes [`Builder::block_size`] a constant.
    #[track_caller]
    pub fn required_threads(&self, size: [u32; 3]) {
        self.bound(|kernel| {
            within(product(size), MAX_THREADS, "threads")?;
            within(size[2], MAX_THREADS_ALONG_Z, "threads along z")?;
            kernel.required_threads = size.into();
            Ok(())
        });
    }

    /// Asks for so few registers that this many blocks fit one multiprocessor. It needs a bound on
    /// the threads too.
    #[track_caller]
    pub fn min_blocks_per_sm(&self, blocks: u32) {
        self.bound(|kernel| {
            kernel.min_blocks_per_sm = Some(within(blocks, MAX_BLOCKS_PER_SM, "blocks")?);
            Ok(())
        });
    }

    /// Limits the registers of each thread.
    #[track_caller]
    pub fn max_registers(&self, registers: u32) {
        self.bound(|kernel| {
            kernel.max_registers = Some(within(registers, MAX_REGISTERS, "registers")?);
            Ok(())
        });
    }

    /// Requires clusters of exactly this many blocks. Targets before `sm_90` ignore it.
    #[track_caller]
    pub fn cluster_size(&self, size: [u32; 3]) {
        self.bound(|kernel| {
            within(product(size), MAX_CLUSTER_BLOCKS, "blocks")?;
            kernel.cluster_size = size.into();
            Ok(())
        });
    }

    #[track_caller]
    fn bound(&self, set: impl FnOnce(&mut Kernel) -> Result<()>) {
        self.step(|step| match &mut step.kernel {
            Some(kernel) => set(kernel),
            None => bail!("only a kernel has launch bounds"),
        });
    }
}

fn product(size: [u32; 3]) -> u32 {
    size.into_iter().fold(1, u32::saturating_mul)
}

fn within(count: u32, most: u32, what: &str) -> Result<u32> {
    ensure!((1..=most).contains(&count), "expected 1 to {most} {what}, found {count}");
    Ok(count)
}
