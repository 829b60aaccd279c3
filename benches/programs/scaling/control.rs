//! Functions whose control flow grows.

use ptx_benchmarks::Text;

use crate::Axis;

pub const AXES: &[Axis] = &[
    ("diamonds with phis", 3_000, diamonds),
    ("blocks in a chain", 12_000, chain),
    ("branches to one exit", 5_000, early_exits),
    ("branches to one header", 5_000, back_edges),
    ("constant branches", 5_000, constant_branches),
    ("long-lived values", 3_000, long_lived),
    ("loops in a row", 3_000, loops_in_a_row),
    ("nested loops", 2_000, nested_loops),
    ("nested branches", 4_000, nested_branches),
    ("phis in a block", 6_000, phis),
    ("rotating phis", 8_000, rotating_phis),
    ("dense switch cases", 6_000, |out, n| switch(out, n, 1)),
    ("switch cases that share", 20_000, shared_cases),
    ("sparse switch cases", 4_000, |out, n| switch(out, n, 1009)),
];

const HEAD: &str = "define i32 @f(ptr %p, i32 %v0, i32 %x) {\nb0:";

fn diamonds(out: &mut Text, n: usize) {
    writeln!(out, "{HEAD}");
    for (i, next) in (0..n).zip(1..) {
        writeln!(
            out,
            "  %c{i} = icmp slt i32 %v{i}, %x
  br i1 %c{i}, label %then{i}, label %else{i}
then{i}:
  %a{i} = add i32 %v{i}, {next}
  br label %b{next}
else{i}:
  %m{i} = mul i32 %v{i}, %x
  br label %b{next}
b{next}:
  %v{next} = phi i32 [%a{i}, %then{i}], [%m{i}, %else{i}]"
        );
    }
    writeln!(out, "  ret i32 %v{n}\n}}");
}

fn chain(out: &mut Text, n: usize) {
    writeln!(out, "{HEAD}");
    for (i, next) in (0..n).zip(1..) {
        writeln!(out, "  br label %b{next}\nb{next}:\n  %v{next} = phi i32 [%v{i}, %b{i}]");
    }
    writeln!(out, "  ret i32 %v{n}\n}}");
}

/// Each branch is decided only once the one before it is.
fn constant_branches(out: &mut Text, n: usize) {
    writeln!(out, "{HEAD}\n  %c0 = icmp eq i32 1, 1");
    for (i, next) in (0..n).zip(1..) {
        writeln!(
            out,
            "  br i1 %c{i}, label %b{next}, label %else{i}
else{i}:
  %d{i} = load volatile i1, ptr %p
  br label %b{next}
b{next}:
  %c{next} = phi i1 [true, %b{i}], [%d{i}, %else{i}]"
        );
    }
    writeln!(out, "  ret i32 0\n}}");
}

/// Blocks `b1` to `bn`, each of which may leave for `target` with a value of its own.
fn side_exits(out: &mut Text, n: usize, target: &str) {
    for (i, next) in (1..=n).zip(2..) {
        writeln!(
            out,
            "b{i}:
  %v{next} = mul i32 %v{i}, %x
  %c{i} = icmp eq i32 %v{next}, {i}
  br i1 %c{i}, label %{target}, label %b{next}"
        );
    }
    writeln!(out, "b{}:\n  ret i32 0", n + 1);
}

fn side_exit_values(out: &mut Text, n: usize) {
    (1..=n).for_each(|i| write!(out, ", [%v{}, %b{i}]", i + 1));
}

fn early_exits(out: &mut Text, n: usize) {
    writeln!(out, "{HEAD}\n  %v1 = add i32 %v0, 1\n  %c = icmp eq i32 %x, 0");
    writeln!(out, "  br i1 %c, label %exit, label %b1");
    side_exits(out, n, "exit");
    write!(out, "exit:\n  %r = phi i32 [0, %b0]");
    side_exit_values(out, n);
    writeln!(out, "\n  ret i32 %r\n}}");
}

fn back_edges(out: &mut Text, n: usize) {
    write!(out, "{HEAD}\n  br label %header\nheader:\n  %v1 = phi i32 [%v0, %b0]");
    side_exit_values(out, n);
    writeln!(out, "\n  br label %b1");
    side_exits(out, n, "header");
    writeln!(out, "}}");
}

/// Each branch makes a value that lives through all the later ones.
fn long_lived(out: &mut Text, n: usize) {
    writeln!(out, "{HEAD}");
    for (i, next) in (0..n).zip(1..) {
        writeln!(
            out,
            "  %a{i} = load volatile i32, ptr %p
  %c{i} = icmp slt i32 %a{i}, %x
  br i1 %c{i}, label %then{i}, label %b{next}
then{i}:
  %m{i} = load volatile i32, ptr %p
  br label %b{next}
b{next}:
  %kept{i} = phi i32 [%a{i}, %b{i}], [%m{i}, %then{i}]"
        );
    }
    (0..n).for_each(|i| writeln!(out, "  store volatile i32 %kept{i}, ptr %p"));
    writeln!(out, "  ret i32 0\n}}");
}

fn loops_in_a_row(out: &mut Text, n: usize) {
    writeln!(out, "{HEAD}");
    for (i, next) in (0..n).zip(1..) {
        writeln!(
            out,
            "  br label %loop{i}
loop{i}:
  %i{i} = phi i32 [0, %b{i}], [%j{i}, %loop{i}]
  %s{i} = phi i32 [%v{i}, %b{i}], [%v{next}, %loop{i}]
  %v{next} = xor i32 %s{i}, %i{i}
  %j{i} = add nuw i32 %i{i}, 1
  %c{i} = icmp ult i32 %j{i}, %x
  br i1 %c{i}, label %loop{i}, label %b{next}
b{next}:"
        );
    }
    writeln!(out, "  ret i32 %v{n}\n}}");
}

/// Every level carries a counter, a sum and a pointer.
fn nested_loops(out: &mut Text, n: usize) {
    writeln!(out, "{HEAD}\n  %p0 = getelementptr i32, ptr %p, i64 1");
    for (outer, i) in (0..n).zip(1..) {
        writeln!(
            out,
            "  br label %b{i}
b{i}:
  %i{i} = phi i32 [0, %b{outer}], [%j{i}, %latch{i}]
  %v{i} = phi i32 [%v{outer}, %b{outer}], [%sum, %latch{i}]
  %p{i} = phi ptr [%p{outer}, %b{outer}], [%q{i}, %latch{i}]"
        );
    }
    writeln!(out, "  %a = load i32, ptr %p{n}\n  %sum = add i32 %v{n}, %a\n  br label %latch{n}");
    for (outer, i) in (0..n).map(|outer| (outer, outer + 1)).rev() {
        writeln!(
            out,
            "latch{i}:
  %j{i} = add nuw i32 %i{i}, 1
  %q{i} = getelementptr i32, ptr %p{i}, i64 1
  %c{i} = icmp ult i32 %j{i}, %x
  br i1 %c{i}, label %b{i}, label %latch{outer}"
        );
    }
    writeln!(out, "latch0:\n  ret i32 %sum\n}}");
}

fn nested_branches(out: &mut Text, n: usize) {
    writeln!(out, "{HEAD}");
    for (i, next) in (0..n).zip(1..) {
        writeln!(
            out,
            "  %v{next} = mul i32 %v{i}, %x
  %c{i} = icmp ugt i32 %v{next}, {i}
  br i1 %c{i}, label %b{next}, label %join{i}
b{next}:"
        );
    }
    writeln!(out, "  br label %join{n}\njoin{n}:\n  %r{n} = load i32, ptr %p");
    for (i, next) in (0..n).map(|i| (i, i + 1)).rev() {
        writeln!(out, "  br label %join{i}\njoin{i}:");
        writeln!(out, "  %r{i} = phi i32 [%v{next}, %b{i}], [%r{next}, %join{next}]");
    }
    writeln!(out, "  ret i32 %r0\n}}");
}

const REPEAT: &str = "  %c = load volatile i1, ptr %p\n  br i1 %c, label %loop, label %exit\nexit:";

fn phis(out: &mut Text, n: usize) {
    writeln!(out, "{HEAD}\n  br label %loop\nloop:");
    (0..n).for_each(|i| writeln!(out, "  %s{i} = phi i32 [%v0, %b0], [%t{i}, %loop]"));
    (0..n).for_each(|i| writeln!(out, "  %t{i} = add i32 %s{i}, %x"));
    writeln!(out, "{REPEAT}");
    (0..n).for_each(|i| writeln!(out, "  store volatile i32 %t{i}, ptr %p"));
    writeln!(out, "  ret i32 0\n}}");
}

/// The copies of the back edge form one cycle.
fn rotating_phis(out: &mut Text, n: usize) {
    writeln!(out, "{HEAD}\n  br label %loop\nloop:");
    (0..n).for_each(|i| writeln!(out, "  %s{i} = phi i32 [{i}, %b0], [%s{}, %loop]", (i + 1) % n));
    writeln!(out, "{REPEAT}\n  ret i32 %s0\n}}");
}

fn switch(out: &mut Text, n: usize, stride: usize) {
    writeln!(out, "{HEAD}\n  switch i32 %x, label %exit [");
    (0..n).for_each(|i| writeln!(out, "    i32 {}, label %case{i}", i * stride));
    writeln!(out, "  ]");
    (0..n).for_each(|i| writeln!(out, "case{i}:\n  %a{i} = xor i32 %v0, {i}\n  br label %exit"));
    write!(out, "exit:\n  %r = phi i32 [0, %b0]");
    (0..n).for_each(|i| write!(out, ", [%a{i}, %case{i}]"));
    writeln!(out, "\n  ret i32 %r\n}}");
}

/// Every case leads straight to one block, whose phi has an entry for each.
fn shared_cases(out: &mut Text, n: usize) {
    writeln!(out, "{HEAD}\n  switch i32 %x, label %other [");
    (0..n).for_each(|i| writeln!(out, "    i32 {}, label %exit", 2 * i));
    write!(out, "  ]\nother:\n  br label %exit\nexit:\n  %r = phi i32 [0, %other]");
    (0..n).for_each(|_| write!(out, ", [%v0, %b0]"));
    writeln!(out, "\n  ret i32 %r\n}}");
}
