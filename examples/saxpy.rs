//! `y = a * x + y`

pub mod common;

use common::{Result, arguments, check, upload};
use ptx_device::{Device, Grid, Machine};
use ptx_isel::Compiler;
use ptx_isel::build::{Axis, F32, Module, Space, U32};

pub fn module() -> Module {
    let mut module = Module::new();
    module.kernel("saxpy", |k| {
        let n = k.param(U32);
        let a = k.param(F32);
        let x = k.param(F32.ptr(Space::Global));
        let y = k.param(F32.ptr(Space::Global));
        let i = k.global_index(Axis::X);
        k.if_then(i.lt(n), || y.at(i).store(a.mul_add(x.at(i).load(), y.at(i).load())));
    });
    module
}

pub fn run(device: &mut dyn Device) -> Result {
    let (n, a) = (1000u32, 2.5f32);
    let x: Vec<_> = (0..n).map(|i| i as f32).collect();
    let y: Vec<_> = (0..n).map(|i| 1.0 / (1 + i) as f32).collect();
    let (x_address, y_address) = (upload(device, &x)?, upload(device, &y)?);
    let grid = Grid::linear(x.len().div_ceil(128), 128);
    device.launch("saxpy", grid, &arguments![n, a, x_address, y_address])?;
    let expected: Vec<_> = x.iter().zip(y).map(|(&x, y)| a.mul_add(x, y)).collect();
    check(device, y_address, &expected, 0.0)
}

fn main() -> Result {
    let ptx = Compiler::new("sm_70".parse()?).compile(&module())?.to_string();
    print!("{ptx}");
    run(&mut *Machine::chosen()?.load(&ptx)?)?;
    eprintln!("The results are right.");
    Ok(())
}
