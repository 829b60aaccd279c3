//! NVIDIA's compiler of CUDA C++, for benchmarks to compare with. It needs no GPU.

use std::path::PathBuf;

use cudarc::nvrtc::{CompileOptions, compile_ptx_with_opts, sys};

use crate::Result;

/// Whether the system's loader finds it.
#[allow(unsafe_code)]
pub fn is_present() -> bool {
    // SAFETY: this runs the initialisers of the system's NVRTC, as any use of it must.
    unsafe { sys::is_culib_present() }
}

/// The PTX for a processor such as `sm_80`. NVRTC must be present.
pub fn compile(source: &str, processor: &str, includes: &[PathBuf]) -> Result<String> {
    let options = CompileOptions {
        options: vec![format!("-arch={}", processor.replace("sm_", "compute_"))],
        include_paths: includes.iter().map(|path| path.to_string_lossy().into()).collect(),
        ..CompileOptions::default()
    };
    compile_ptx_with_opts(source, options)
        .map(|ptx| ptx.to_src())
        .map_err(|error| error.to_string())
}
