//! `c = a * b` on tensor cores, for row-major matrices of `f16` with sums in `f32`.
//!
//! A block of four warps computes a tile of 64 by 64, through shared memory, and each warp holds
//! 2 by 2 fragments of it. The rows and columns of `c` must be multiples of 64 in number, and the
//! columns of `a` a multiple of 16. No matrix may have 2^32 elements.

pub mod common;

use common::{Result, arguments, check, upload};
use ptx_device::{Device, Grid, Machine};
use ptx_isel::Compiler;
use ptx_isel::build::{Axis, Builder, F16, F32, Module, Space, U32, Value, Var};
use ptx_isel::ptx::{self, BitProduct, Element, Layout::Row, Round, WmmaMatrix};

const TILE: u32 = 64;
/// A fragment's rows and columns, and the depth of one product.
const STEP: u32 = 16;
const THREADS: u32 = 128;
/// The elements of each input that a thread copies at a step: 16 bytes.
const CHUNK: u32 = TILE * STEP / THREADS;

pub fn module() -> Module {
    let mut module = Module::new();
    module.kernel("matmul", |k| {
        k.required_threads([THREADS, 1, 1]);
        let [a, b, c] = [F16, F16, F32].map(|element| k.param(element.ptr(Space::Global)));
        let (columns, depth) = (k.param(U32), k.param(U32));
        let tile = F16.array((TILE * STEP) as usize).aligned(32);
        let (a_tile, b_tile) = (k.shared(tile), k.shared(tile));

        let (top, left) = (k.block_index(Axis::Y) * TILE, k.block_index(Axis::X) * TILE);
        let thread = k.thread_index(Axis::X);
        let (warp, first) = (thread / 32, thread * CHUNK);
        let rows = [0, STEP].map(|row| warp / 2 * (2 * STEP) + row);
        let cols = [0, STEP].map(|col| warp % 2 * (2 * STEP) + col);
        let sums = rows.map(|_| cols.map(|_| [(); 8].map(|()| k.var(0.0f32))));

        k.for_range(0, depth, STEP, |done| {
            copy(a_tile.at(first), a.at((top + first / STEP) * depth + done + first % STEP));
            copy(b_tile.at(first), b.at((done + first / TILE) * columns + left + first % TILE));
            k.sync_threads();
            let a_parts = rows.map(|row| load(k, WmmaMatrix::Left, a_tile.at(row * STEP), STEP));
            let b_parts = cols.map(|col| load(k, WmmaMatrix::Right, b_tile.at(col), TILE));
            for (a_part, sums) in a_parts.iter().zip(sums) {
                for (b_part, sum) in b_parts.iter().zip(sums) {
                    accumulate(k, a_part, b_part, sum);
                }
            }
            k.sync_threads();
        });

        for (row, sums) in rows.into_iter().zip(sums) {
            for (col, sum) in cols.into_iter().zip(sums) {
                let (corner, sum) = (c.at((top + row) * columns + left + col), sum.map(Var::get));
                ptx::wmma_store(k, STEP, STEP, STEP, Element::F32, Row, corner, &sum, columns);
            }
        }
    });
    module
}

fn copy<'f>(to: Value<'f>, from: Value<'f>) {
    let chunk = U32.vector(4);
    to.cast(chunk.ptr(Space::Shared)).store(from.cast(chunk.ptr(Space::Global)).load());
}

fn load<'f>(k: &'f Builder, matrix: WmmaMatrix, corner: Value<'f>, stride: u32) -> Vec<Value<'f>> {
    ptx::wmma_load(k, STEP, STEP, STEP, matrix, Element::F16, Row, corner, stride)
}

/// `sum += a * b`
fn accumulate<'f>(k: &'f Builder, a: &[Value<'f>], b: &[Value<'f>], sum: [Var<'f>; 8]) {
    use Element::{F16, F32};
    let (op, round, c) = (BitProduct::None, Round::None, sum.map(Var::get));
    let d = ptx::wmma_mma(k, STEP, STEP, STEP, F16, F32, F32, op, Row, Row, round, false, a, b, &c);
    sum.into_iter().zip(d).for_each(|(sum, value)| sum.set(value));
}

pub fn run(device: &mut dyn Device) -> Result {
    /// Some numbers with their bits as `f16`. Their products add up exactly.
    const NUMBERS: [(f32, u16); 5] =
        [(-2.0, 0xC000), (-0.5, 0xB800), (0.0, 0), (1.0, 0x3C00), (3.0, 0x4200)];
    let (rows, columns, depth) = (128, 192, 48);
    let mut random = 1u32;
    let mut matrix = |len| -> Result<(Vec<f32>, u64)> {
        let mut pick = |_| {
            random = random.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            NUMBERS[(random >> 16) as usize % NUMBERS.len()]
        };
        let (numbers, bits): (_, Vec<u16>) = (0..len).map(&mut pick).unzip();
        let bytes: Vec<_> = bits.into_iter().flat_map(u16::to_le_bytes).collect();
        Ok((numbers, device.allocate(&bytes, 256)?))
    };
    let ((a, a_address), (b, b_address)) = (matrix(rows * depth)?, matrix(depth * columns)?);
    let c_address = upload(device, &vec![f32::NAN; rows * columns])?;

    let blocks = [columns / TILE as usize, rows / TILE as usize, 1];
    let grid = Grid { blocks, threads: [THREADS as usize, 1, 1] };
    let arguments = arguments![a_address, b_address, c_address, columns as u32, depth as u32];
    device.launch("matmul", grid, &arguments)?;
    let element = |at: usize| -> f32 {
        (0..depth).map(|k| a[at / columns * depth + k] * b[k * columns + at % columns]).sum()
    };
    check(device, c_address, &(0..rows * columns).map(element).collect::<Vec<_>>(), 0.0)
}

fn main() -> Result {
    let ptx = Compiler::new("sm_70".parse()?).compile(&module())?.to_string();
    print!("{ptx}");
    match Machine::chosen()? {
        Machine::Simulator => {
            eprintln!("The simulator has no tensor cores. Set PTX_GPU=0 to run this.")
        }
        gpu => run(&mut *gpu.load(&ptx)?).map(|()| eprintln!("The product is right."))?,
    }
    Ok(())
}
