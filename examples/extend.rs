//! Adds an instruction and a rule to the built-in description.

use ptx_isel::Compiler;
use ptx_isel::build::{Module, U32};

mod my {
    ptx_isel::include_isa!("my.isa");
}

pub fn main() -> Result<(), ptx_isel::Error> {
    let mut module = Module::new();
    module.function("scale", |f| {
        let x = f.param(U32);
        f.ret(my::small_mad(f, x, 1000, x * 3));
    });
    let compiler = Compiler::new("sm_80".parse()?).with_extension(&my::EXTENSION);
    let ptx = compiler.compile(&module)?.to_string();
    assert!(ptx.contains("mad24.lo.u32") && !ptx.contains("mul"));
    print!("{ptx}");
    Ok(())
}
