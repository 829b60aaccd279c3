//! What a host must know to call a function.

use crate::Result;
use crate::program::{Function, Variable};

#[derive(Clone, Debug)]
pub struct Signature {
    pub name: String,
    pub is_kernel: bool,
    pub parameters: Vec<Parameter>,
    pub result: Option<Parameter>,
}

/// A `.param` variable, measured in bytes.
#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub size: usize,
    pub align: u64,
    /// The size of its type, which is 1 for an array of bytes.
    pub unit: usize,
}

impl Signature {
    pub(crate) fn of(name: &str, function: &Function) -> Signature {
        let Function { is_kernel, slots, parameters, results, .. } = function;
        let parameter = |Variable { layout, element, .. }: &Variable| Parameter {
            size: layout.size,
            align: layout.align,
            unit: element.bytes(),
        };
        Signature {
            name: name.into(),
            is_kernel: *is_kernel,
            parameters: slots[parameters.clone()].iter().map(parameter).collect(),
            result: slots[results.clone()].first().map(parameter),
        }
    }

    /// Checks that a launch, or else a call, suits the function.
    pub fn check(&self, is_launch: bool, arguments: &[Vec<u8>]) -> Result<()> {
        let Signature { name, is_kernel, parameters, .. } = self;
        let wanted: Vec<_> = parameters.iter().map(|parameter| parameter.size).collect();
        let given: Vec<_> = arguments.iter().map(Vec::len).collect();
        if *is_kernel != is_launch {
            Err(format!("`{name}` is {}a kernel", if is_launch { "not " } else { "" }))
        } else if wanted != given {
            Err(format!("the parameters of `{name}` have {wanted:?} bytes, not {given:?}"))
        } else {
            Ok(())
        }
    }
}
