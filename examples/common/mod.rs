//! What the examples share: moving numbers to and from a device.
//!
//! `ptx_device` runs PTX in a simulator, or through cudarc on the GPU that `$PTX_GPU` names.

#![allow(dead_code, reason = "each example uses its own part of this")]

use ptx_device::Device;

pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Gives the address on the device.
pub fn upload(device: &mut dyn Device, numbers: &[f32]) -> Result<u64> {
    let bytes: Vec<_> = numbers.iter().flat_map(|number| number.to_le_bytes()).collect();
    Ok(device.allocate(&bytes, 256)?)
}

/// Checks that the device has these numbers at an address, give or take `tolerance`.
pub fn check(device: &mut dyn Device, address: u64, expected: &[f32], tolerance: f32) -> Result {
    let bytes = device.read(address, size_of_val(expected))?;
    for (index, (&found, expected)) in bytes.as_chunks().0.iter().zip(expected).enumerate() {
        let found = f32::from_le_bytes(found);
        let is_close = found == *expected || (found - expected).abs() <= tolerance;
        if !(is_close || found.is_nan() && expected.is_nan()) {
            return Err(format!("element {index} is {found}, not {expected}").into());
        }
    }
    Ok(())
}

/// The bytes of each argument of a launch.
macro_rules! arguments {
    ($($argument:expr),*) => { [$($argument.to_le_bytes().to_vec()),*] };
}

pub(crate) use arguments;
