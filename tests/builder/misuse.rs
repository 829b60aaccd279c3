//! Each misuse is an error at the caller's line.

use std::sync::atomic::Ordering;

use libtest_mimic::Trial;
use ptx_isel::build::*;
use ptx_isel::{Error, ErrorKind, Location, ptx};

use crate::compiler;

pub fn trials() -> Vec<Trial> {
    trials![
        wrong_types,
        wrong_memory,
        wrong_control_flow,
        wrong_owners,
        wrong_declarations,
        wrong_intrinsics,
        what_the_target_lacks,
    ]
}

/// The fault must be on the line that calls this.
#[track_caller]
fn refused_module<T>(expected: &str, build: impl FnOnce(&mut Module) -> T) -> Error {
    let mut module = Module::new();
    build(&mut module);
    let library = "define i32 @one() { ret i32 1 }".as_bytes();
    let error = compiler().with_library("library", library).compile(&module).unwrap_err();
    assert!(error.message().contains(expected), "{error}");
    let Some(Location::Caller(at)) = error.location() else { panic!("{error}") };
    assert_eq!((at.file(), at.line()), (file!(), std::panic::Location::caller().line()), "{error}");
    error
}

/// Checks lines of a message and an expression, each in a kernel that takes an `i32`, an `f32` and
/// a pointer to those.
macro_rules! refused {
    (|$k:ident, $i:ident, $x:ident, $p:ident| $($expected:literal: $body:expr;)*) => {$(
        let mut module = Module::new();
        module.kernel("test", |$k| {
            let ($i, $x, $p) = ($k.param(I32), $k.param(F32), $k.param(F32.ptr(Space::Global)));
            let _ = ($i, $x, $p, $body);
        });
        let error = compiler().compile(&module).expect_err($expected);
        assert!(error.message().contains($expected), "{error}");
        let Some(Location::Caller(at)) = error.location() else { panic!("{error}") };
        let text = include_str!("misuse.rs").lines().nth(at.line() as usize - 1).unwrap();
        assert!(at.file() == file!() && text.contains($expected), "{error}");
    )*};
}

fn wrong_types() {
    refused! { |k, i, x, p|
        "expected `i32`, found `f32`": i + x;
        "expected `i32`, found `u32`": i.lt(k.thread_index(Axis::X));
        "found the float 0.5": 0.5 * i;
        "256 does not fit `u8`": i.cast(U8) + 256;
        "-1 does not fit `u32`": i.cast(U32).max(-1);
        "found `bool`": i & true;
        "`^` does not apply to `f32`": x ^ 1;
        "`-` does not apply to `u32`": -i.cast(U32);
        "`sqrt` does not apply to `i32`": i.sqrt();
        "`+` does not apply to `*global f32`": p + p;
        "cannot be shifted by 32": i << 32;
        "cannot be shifted by a `f32`": i << x;
        "expected `bool`, found `i32`": k.if_then(i, || {});
        "expected `bool`, found `f32`": x.select(1, 2);
        "cannot be cast to `bool`": i.cast(BOOL);
        "cannot be reinterpreted as `f64`": x.bitcast(F64);
        "has no lane 2": k.vector([x, x]).lane(2);
        "a vector has 1 to 64 scalars": k.vector([p, p]);
        "a vector has 1 to 64 scalars": k.param(F32.vector(0).ptr(Space::Global));
        "found none": x + None;
        "expected `f32`, found `i32`": k.var(x).set(i);
    }
}

fn wrong_memory() {
    refused! { |k, i, x, p|
        "expected a pointer, found `i32`": i.load();
        "expected `f32`, found `i32`": p.store(i);
        "expected an integer as an index": p.at(x);
        "out of any array's bounds": p.at(i64::MAX);
        "cannot be cast to `*shared f32`": p.cast(F32.ptr(Space::Shared));
        "cannot be cast to `u32`": p.cast(U32);
        "constant memory cannot be written": k.constant(F32.ptr(Space::Const), 0).store(x);
        "the host cannot pass": k.param(F32.ptr(Space::Local));
        "a power of two": k.shared(F32.array(4).aligned(24));
        "which is the limit": k.local(F64.array(usize::MAX));
        "`Xor` does not apply": p.atomic(Atomic::Xor, x, Ordering::Relaxed, Scope::Block);
        "no atomic accesses to `bool`": k.shared(BOOL).atomic_add(true);
        "cannot be `Release`": p.atomic_load(Ordering::Release, Scope::Device);
        "cannot be `Relaxed`": k.fence(Ordering::Relaxed, Scope::Device);
    }
}

fn wrong_control_flow() {
    refused! { |k, i, x, p|
        "has no jump, branch or return": k.enter(k.block());
        "never entered": k.jump(k.block());
        "filled already": { let b = k.block(); [0, 1].map(|_| (k.jump(b), k.enter(b))) };
        "its block has ended": (k.ret(()), p.store(x));
        "two cases for 1": { let b = k.block(); k.switch(i, &[(1, b), (1, b)], b) };
        "not inside a loop": k.break_loop();
        "must be positive": k.for_range(0, i, 0, |_| {});
        "a range of integers": k.for_range(0, x, 1, |_| {});
        "cannot return a value": k.ret(x);
        "every path": { let mut y = x; k.if_then(i.lt(0), || y = x * x); p.store(y) };
        "every path": { let mut y = k.var(x); k.if_then(i.lt(0), || y = k.var(x)); y.get() };
        "expected 1 to 1024 threads": k.required_threads([64, 64, 1]);
    }
}

#[rustfmt::skip]
fn wrong_owners() {
    Module::new().kernel("outer", |outer| {
        let (stranger, block) = (outer.param(F32), outer.block());
        refused! { |k, i, x, p|
            "value belongs to another function": x + stranger;
            "value belongs to another function": ptx::tanh(k, stranger);
            "block belongs to another function": k.jump(block);
        }
    });
    let mut other = Module::new();
    let (function, variable) = (other.declare("f", &[], None), other.global("g", U8));
    refused! { |k, i, x, p|
        "another module": k.call(&function, ());
        "another module": k.address_of(&variable);
    }
}

#[rustfmt::skip]
fn wrong_declarations() {
    refused_module("cannot be a name", |m| m.kernel("my kernel", |_| {}));
    refused_module("cannot be a name", |m| m.global("WARP_SZ", U8));
    refused_module("already defined", |m| (m.global("a", U8), m.function("a", |_| {})));
    refused_module("already defined", |m| ["a", "a"].map(|name| m.function(name, |_| {})));
    refused_module("already defined", |m| (m.declare("a", &[], None), m.kernel("a", |_| {})));
    refused_module("was declared as", |m| (m.declare("a", &[U8], None), m.function("a", |_| {})));
    refused_module("without returning", |m| m.function("a", |f| f.if_then(true, || f.ret(1))));
    refused_module("only a kernel", |m| m.function("a", |f| f.max_threads(1)));
    let void = |m: &mut Module| m.declare("void", &[], None);
    refused_module("takes 0", |m| { let g = void(m); m.function("a", |f| f.ret(f.call(&g, [1]))) });
    refused_module("no value", |m| { let g = void(m); m.kernel("a", |f| _ = !f.call(&g, ())) });
    let error = refused_module("with other types", |m| m.declare("one", &[], Some(F32)));
    assert_eq!(error.kind(), ErrorKind::Library);
}

fn wrong_intrinsics() {
    use ptx::{Element::F16, Layout::Row, Shuffle::Up, WmmaMatrix::Left};
    refused! { |k, i, x, p|
        "no form for (mask: i32, value: f64,": ptx::shfl(k, Up, 1, x.cast(F64), 1, 0, false);
        "no form with this `n`": ptx::wmma_load(k, 16, 4, 16, Left, F16, Row, p, None)[7];
        "no form for (p: f32)": ptx::wmma_load(k, 16, 16, 16, Left, F16, Row, x, None)[7];
        "does not fit `u32`": ptx::nanosleep(k, 1u64 << 32);
        "must be a constant": p.store(ptx::lop3(k, i, i, i, i).cast(F32));
        "cannot take these arguments": ptx::barrier_sync(k, true, 16, None);
        "unknown intrinsic `no.such`": k.intrinsic("no.such", (), &[]);
        "has no form with the types": k.intrinsic("llvm.nvvm.activemask", x, &[U32]);
    }
}

#[rustfmt::skip]
fn what_the_target_lacks() {
    let error = refused_module("sm_70", |m| m.function("a", |f| f.ret(ptx::elect(f, -1).0)));
    assert_eq!(error.kind(), ErrorKind::Unsupported);
    assert!(error.to_string().starts_with(file!()) && error.help().is_some(), "{error}");
    refused_module("__nv_tanf", |m| m.function("a", |f| f.ret(f.param(F32).tan())));
    refused_module("of shared memory", |m| m.kernel("a", |k| k.shared(U8.array(1 << 20)).store(1)));

    let error = compiler().with_target("sm_1".parse().unwrap()).compile(&Module::new()).unwrap_err();
    assert_eq!((error.kind(), error.location()), (ErrorKind::Target, None));
}
