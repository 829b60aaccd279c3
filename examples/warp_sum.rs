//! Sums an array. Each warp adds up its elements with shuffles, and makes one atomic update.

pub mod common;

use common::{Result, arguments, check, upload};
use ptx_device::{Device, Grid, Machine};
use ptx_isel::build::{Axis, F32, Module, Space, U32};
use ptx_isel::{Compiler, ptx};

pub fn module() -> Module {
    let mut module = Module::new();
    module.kernel("warp_sum", |k| {
        let n = k.param(U32);
        let input = k.param(F32.ptr(Space::Global));
        let total = k.param(F32.ptr(Space::Global));
        let i = k.global_index(Axis::X);
        k.if_then(i.lt(n), || {
            // The last warp may be partly idle, and the hardware may split any warp. So the lanes
            // that are here together sum among themselves, whichever they are.
            let active = ptx::activemask(k);
            let after_me = active & ptx::read_lanemask(k, ptx::LaneOrder::Gt);
            let before_me = active & ptx::read_lanemask(k, ptx::LaneOrder::Lt);
            let own_lane = ptx::read_special(k, ptx::Special::Laneid);
            let read =
                |value, lane| ptx::shfl(k, ptx::Shuffle::Idx, active, value, lane, 31, false).0;

            // The lanes form a list, in which 32 marks the end. At each round a lane adds the sum
            // that its successor holds, and takes over that lane's successor.
            let (mut sum, mut next) = (input.at(i).load(), after_me.trailing_zeros());
            for _ in 0..5 {
                let has_next = next.lt(32);
                let source = has_next.select(next, own_lane);
                sum = has_next.select(sum + read(sum, source), sum);
                next = read(next, source);
            }
            k.if_then(before_me.eq(0), || {
                total.atomic_add(sum);
            });
        });
    });
    module
}

pub fn run(device: &mut dyn Device) -> Result {
    // Small integers add up exactly in any order.
    let n = 1003u32;
    let input: Vec<_> = (0..n).map(|i| (i * 7 % 13) as f32).collect();
    let (input_address, total) = (upload(device, &input)?, upload(device, &[0.0])?);
    let grid = Grid::linear(input.len().div_ceil(128), 128);
    device.launch("warp_sum", grid, &arguments![n, input_address, total])?;
    check(device, total, &[input.iter().sum()], 0.0)
}

fn main() -> Result {
    let ptx = Compiler::new("sm_70".parse()?).compile(&module())?.to_string();
    print!("{ptx}");
    run(&mut *Machine::chosen()?.load(&ptx)?)?;
    eprintln!("The sum is right.");
    Ok(())
}
