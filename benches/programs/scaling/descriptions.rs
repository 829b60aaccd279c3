//! Extensions that grow.

use ptx_benchmarks::Text;

use crate::Axis;

pub const AXES: &[Axis] = &[
    ("rules for intrinsics", 1_000, intrinsics),
    ("rules on one operation", 2_000, one_operation),
    ("rules with conditions", 250, conditions),
    ("rules of many shapes", 1_000, shapes),
    ("rules in one family", 4_000, family),
];

fn intrinsics(out: &mut Text, n: usize) {
    for i in 0..n {
        writeln!(
            out,
            "/// Adds {i}.
inst ADD_{i}(a: i32) -> (d: i32) {{
    asm \"add.s32 $d, $a, {i}\";
    intrinsic scaling.add{i};
    effects none;
}}
"
        );
    }
}

fn one_operation(out: &mut Text, n: usize) {
    for i in 1..=n {
        writeln!(out, "combine udiv(a: i32, {}) => udiv(lshr(a, 1), {i});", 2 * i);
    }
}

fn conditions(out: &mut Text, n: usize) {
    for i in 1..=n {
        let test = format!("c > {} && c < {}", 4 * i, 4 * i + 3);
        writeln!(out, "combine sdiv(a: i32, const c) if {test} => sub(0, sdiv(a, -c));");
    }
}

/// The digits of a rule's number choose the operations under its root.
fn shapes(out: &mut Text, n: usize) {
    const OPERATIONS: [&str; 8] = ["sub", "shl", "lshr", "ashr", "udiv", "sdiv", "urem", "srem"];
    for i in 0..n {
        let [p, q, r, s, t] = [0, 3, 6, 9, 12].map(|shift| OPERATIONS[i >> shift & 7]);
        let (left, right) = (format!("{p}({q}(a, b), {r}(c, d))"), format!("{s}({t}(e, f), g)"));
        writeln!(
            out,
            "combine sub({left}, {right}) -> i32 => add(sub({left}, 0), sub(0, {right}));"
        );
    }
}

fn family(out: &mut Text, n: usize) {
    let rows = format!("i in 0..{}, j in 1..=100", n.div_ceil(100));
    writeln!(out, "combine udiv(a: i32, 200 * i + 2 * j) for {rows}");
    writeln!(out, "    => udiv(lshr(a, 1), 100 * i + j);");
}
