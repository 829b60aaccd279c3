//! Spells `wmma` as ordinary instructions, so that the simulator can check a kernel's tiling.
//!
//! The layout of a fragment is opaque, so any will do. An input's is its address and its stride,
//! and is read at the product. Each lane holds half a row of the sums.

use std::fmt::Write;

const HEAD: &str = "{
    .reg .b16 %h; .reg .f32 %x, %y; .reg .b32 %row, %col, %at, %to, %t; .reg .b64 %wide, %base;
    mov.u32 %t, %laneid; shr.u32 %row, %t, 1; and.b32 %col, %t, 1; shl.b32 %col, %col, 3;";

/// Knows only row-major 16 by 16 fragments, of `f16` in shared memory with sums in `f32`.
pub fn emulate(ptx: &str) -> String {
    let line = |line: &str| match line.trim().strip_prefix("wmma.") {
        Some(rest) => format!("{HEAD}\n{}}}\n", instruction(rest)),
        None => format!("{line}\n"),
    };
    ptx.lines().map(line).collect()
}

fn instruction(text: &str) -> String {
    let words: Vec<_> = text.split([' ', ',', '{', '}', ';']).filter(|it| !it.is_empty()).collect();
    let mut out = String::new();
    match (words[0], &words[1..]) {
        (
            "load.a.sync.row.m16n16k16.shared.f16" | "load.b.sync.row.m16n16k16.shared.f16",
            [first, second, .., address, stride],
        ) => {
            let _ = write!(out, "{} cvt.u32.u64 {first}, %base;", base(address));
            let _ = writeln!(out, "mov.b32 {second}, {stride};");
        }
        ("mma.sync.row.row.m16n16k16.f32.f32", operands) => {
            let [d, a, b, c] = operands.as_chunks::<8>().0 else { panic!("{text}") };
            let load = |to: &str, [address, stride, ..]: &[&str; 8], row: &str, column: &str| {
                format!(
                    "mad.lo.s32 %at, {row}, {stride}, {column}; mad.lo.s32 %at, %at, 2, {address};
                    ld.shared.b16 %h, [%at]; cvt.f32.f16 {to}, %h;\n"
                )
            };
            for (j, (d, c)) in d.iter().zip(c).enumerate() {
                let _ = writeln!(out, "mov.b32 {d}, {c}; add.s32 %to, %col, {j};");
                for k in (0..16).map(|k| k.to_string()) {
                    out += &(load("%x", a, "%row", &k) + &load("%y", b, &k, "%to"));
                    let _ = writeln!(out, "fma.rn.f32 {d}, %x, %y, {d};");
                }
            }
        }
        ("store.d.sync.row.m16n16k16.global.f32", [address, sums @ .., stride]) => {
            let _ = write!(out, "{} mad.lo.s32 %at, %row, {stride}, %col;", base(address));
            out += "mul.wide.u32 %wide, %at, 4; add.s64 %base, %base, %wide;\n";
            for (j, sum) in sums.iter().enumerate() {
                let _ = writeln!(out, "st.global.b32 [%base+{}], {sum};", 4 * j);
            }
        }
        _ => panic!("`wmma.{text}` is not emulated"),
    }
    out
}

/// Puts an address in `%base`, and traps unless it has the 32 bytes of alignment that `wmma` needs.
fn base(address: &str) -> String {
    let address = address.trim_matches(['[', ']']);
    let (base, offset) = address.split_once('+').unwrap_or((address, "0"));
    let is_short = base.starts_with("%r") && !base.starts_with("%rd");
    let widen = if is_short { "cvt.u64.u32" } else { "mov.b64" };
    format!(
        "{widen} %base, {base}; add.s64 %base, %base, {offset};
        .reg .pred %odd; and.b64 %wide, %base, 31; setp.ne.b64 %odd, %wide, 0; @%odd trap;\n"
    )
}
