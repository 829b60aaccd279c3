//! Calls device functions. A host can only launch kernels, so each gets one that calls it.

use ptx_simulator::{Parameter, Signature};

use crate::{Device, Grid, Result};

/// What a result's buffer holds until it is written.
const JUNK: u8 = 0xA7;
const BUFFER_ALIGN: u64 = 8;

/// A kernel that takes the address of each argument of a function, then one for its result.
pub struct Caller {
    signature: Signature,
    kernel: String,
}

impl Caller {
    pub fn new(signature: Signature) -> Caller {
        Caller { kernel: format!("call${}", signature.name), signature }
    }

    /// The kernel, to be appended to the function's module.
    pub fn ptx(&self) -> String {
        let Signature { name, parameters, result, .. } = &self.signature;
        let (mut addresses, mut variables) = (Vec::new(), Vec::new());
        // Nothing may come between the call and its accesses to `.param` variables.
        let [mut prologue, mut loads, mut passes, mut receives, mut stores] =
            <[String; 5]>::default();
        let mut registers = 0;
        for (index, &Parameter { size, align, unit }) in parameters.iter().chain(result).enumerate()
        {
            let (address, variable, bits) = (format!("%a{index}"), format!("$v{index}"), 8 * unit);
            prologue += &match unit {
                1 => format!(".param .align {align} .b8 {variable}[{size}];\n"),
                _ => format!(".param .b{bits} {variable};\n"),
            };
            prologue += &format!("ld.param.b64 {address}, [$a{index}];\n");
            for offset in (0..size).step_by(unit) {
                let (memory, part) =
                    (format!("[{address}+{offset}]"), format!("[{variable}+{offset}]"));
                let register = format!("%v{registers}");
                registers += 1;
                if index < parameters.len() {
                    loads += &format!("ld.global.b{bits} {register}, {memory};\n");
                    passes += &format!("st.param.b{bits} {part}, {register};\n");
                } else {
                    receives += &format!("ld.param.b{bits} {register}, {part};\n");
                    stores += &format!("st.global.b{bits} {memory}, {register};\n");
                }
            }
            addresses.push(format!(".param .b64 $a{index}"));
            variables.push(variable);
        }
        let (arguments, results) = variables.split_at(parameters.len());
        let results: String = results.iter().map(|result| format!("({result}), ")).collect();
        format!(
            ".visible .entry {}({}) {{\n.reg .b64 %a<{}>;\n.reg .b64 %v<{}>;\n\
             {prologue}{loads}{passes}call.uni {results}{name}, ({});\n{receives}{stores}ret;\n}}\n",
            self.kernel,
            addresses.join(", "),
            addresses.len().max(1),
            registers.max(1),
            arguments.join(", "),
        )
    }

    /// Runs the function on one thread, and gives the bytes of its result.
    pub fn call(&self, device: &mut dyn Device, arguments: &[Vec<u8>]) -> Result<Vec<u8>> {
        self.signature.check(false, arguments)?;
        let result = self.signature.result.map(|result| vec![JUNK; result.size]);
        let buffers = arguments.iter().chain(&result);
        let addresses = buffers.map(|bytes| device.allocate(bytes, BUFFER_ALIGN));
        let addresses = addresses.collect::<Result<Vec<_>>>()?;
        let pointers: Vec<_> =
            addresses.iter().map(|address| address.to_le_bytes().into()).collect();
        device.launch(&self.kernel, Grid::linear(1, 1), &pointers)?;
        result.map_or(Ok(Vec::new()), |junk| device.read(addresses[arguments.len()], junk.len()))
    }
}
