//! Writes the benchmark's own modules.

use std::fs;
use std::path::Path;

use ptx_benchmarks::{Result, Text};

use crate::kernels::{self, Kernel};

const PRELUDE: &str = include_str!("samples/prelude.ll");
const FLAGS: &str = "-mcpu=sm_80 -mattr=+ptx80";
const MIXED: &[Kernel] = &[kernels::stencil, kernels::reduce, kernels::hash];

/// A module's name, the kernels that it takes in turn, how many it has, and the size of the first.
const SAMPLES: &[(&str, &[Kernel], usize, usize)] = &[
    ("stencil", &[kernels::stencil], 1, 9),
    ("reduce", &[kernels::reduce], 1, 8),
    ("hash", &[kernels::hash], 1, 20),
    ("matmul", &[kernels::matmul], 1, 8),
    ("activation", &[kernels::activation], 1, 6),
    ("one_large_kernel", &[kernels::matmul], 1, 256),
    ("many_kernels", MIXED, 400, 8),
];

/// The same, with full debug information.
const DESCRIBED: &[(&str, &[Kernel], usize, usize)] =
    &[("stencil_g", &[kernels::stencil], 1, 9), ("many_kernels_g", MIXED, 200, 8)];

pub fn write(folder: &Path) -> Result<()> {
    fs::create_dir(folder)?;
    fs::copy("examples/saxpy.ll", folder.join("saxpy.ll"))?;
    fs::write(folder.join("saxpy.flags"), FLAGS)?;
    for (samples, is_described) in [(SAMPLES, false), (DESCRIBED, true)] {
        for &(name, kinds, count, size) in samples {
            let kernel = |i: usize| kinds[i % kinds.len()](&format!("{name}{i}"), size + i % 32);
            fs::write(folder.join(name).with_extension("flags"), FLAGS)?;
            Text::save(&folder.join(name).with_extension("ll"), |out| {
                writeln!(out, "{PRELUDE}");
                match is_described {
                    true => describe(out, (0..count).map(kernel)),
                    false => (0..count).for_each(|i| writeln!(out, "{}", kernel(i))),
                }
            })?;
        }
    }
    Ok(())
}

/// A library of about libdevice's size, of which the sample `activation` uses a little.
pub fn write_library(path: &Path) -> Result<()> {
    Text::save(path, |out| {
        writeln!(out, "{PRELUDE}");
        for i in 0..400 {
            writeln!(out, "{}", kernels::series(&format!("series{i}"), 10 + i % 100));
        }
    })
}

/// Gives each instruction a line, and makes each loaded `float` a variable.
fn describe(out: &mut Text, kernels: impl Iterator<Item = String>) {
    writeln!(
        out,
        r#"!llvm.dbg.cu = !{{!0}}
!llvm.module.flags = !{{!2}}
!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_14, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "kernels.cu", directory: "/src")
!2 = !{{i32 2, !"Debug Info Version", i32 3}}
!3 = !DISubroutineType(types: !{{null}})
!4 = !DIBasicType(name: "float", size: 32, encoding: DW_ATE_float)"#
    );
    let mut last = 4;
    for kernel in kernels {
        let (scope, mut nodes) = (last + 1, Vec::new());
        let mut add = |node: String| {
            last += 1;
            nodes.push(format!("!{last} = {node}"));
            last
        };
        add(format!(
            "distinct !DISubprogram(name: \"kernel{scope}\", file: !1, type: !3, \
             spFlags: DISPFlagDefinition, unit: !0)"
        ));
        for (number, line) in kernel.lines().enumerate() {
            if let Some(header) = line.strip_suffix('{') {
                writeln!(out, "{header}!dbg !{scope} {{");
            } else if !line.starts_with(' ') {
                writeln!(out, "{line}");
            } else {
                let place = add(format!("!DILocation(line: {number}, column: 5, scope: !{scope})"));
                writeln!(out, "{line}, !dbg !{place}");
                if let Some((value, _)) = line.trim().split_once(" = load float") {
                    let name = &value[1..];
                    let variable = add(format!(
                        "!DILocalVariable(name: \"{name}\", scope: !{scope}, type: !4)"
                    ));
                    let operands = format!("float {value}, !{variable}, !DIExpression(), !{place}");
                    writeln!(out, "    #dbg_value({operands})");
                }
            }
        }
        nodes.iter().for_each(|node| writeln!(out, "{node}"));
    }
}
