//! Built programs compute what the same Rust does, with and without optimisation.

use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release, SeqCst};
use std::thread;

use libtest_mimic::Trial;
use ptx_device::Grid;
use ptx_isel::build::*;
use ptx_isel::{Compiler, Options, ptx};

use crate::{compiler, support};

pub fn trials() -> Vec<Trial> {
    let mut trials = trials![variables_are_registers, a_compiler_is_shared_by_threads];
    for (name, build, expected) in PROGRAMS {
        let compiled = move || [true, false].map(|optimize| compile(build, optimize));
        trials.push(Trial::test(format!("simulate::{name}"), move || {
            compiled().iter().for_each(|ptx| assert_eq!(run(ptx, expected.len()), expected));
            Ok(())
        }));
        let ptxas = support::find_ptxas();
        let is_missing = ptxas.is_none();
        let assemble = Trial::test(format!("assemble::{name}"), move || {
            let ptxas = ptxas.ok_or("no ptxas")?;
            Ok(compiled().iter().try_for_each(|ptx| support::assemble(&ptxas, ptx))?)
        });
        trials.push(assemble.with_ignored_flag(is_missing));
    }
    trials
}

/// Adds the kernel `test`, which [`kernel`] does.
type Program = fn(&mut Module);

const PROGRAMS: [(&str, Program, &[i64]); 8] = [
    ("signs", signs, &[-3, 0x7FFF_FFFC, -1, -4, 0x7FFF_FFFC, 1, 0, -7, 2, 7, 17, 128, 6, -7]),
    ("casts", casts, &[249, -7, 0xFFFF_FFF9, 0, -128, 255, -7, 1, 0xC0E0_0000, 0x2E66, -7]),
    ("loops", loops, &[18, 2, 2, 0, 16, 33, 3]),
    ("raw_blocks", raw_blocks, &[110, 5]),
    ("calls", calls, &[13, -3, 7, 1]),
    ("memory", memory, &[30, 5, 7, -7, 9, 21, 7, 1]),
    ("atomics", atomics, &[0, -7, 5, 5, 2, -7, -7, 4]),
    ("threads", threads, &[28, 0, -6, 0xFF, 8]),
];

/// `body` gets -7, which the compiler cannot know, and a way to output a number from thread 0.
fn kernel(
    module: &mut Module,
    body: impl for<'f> FnOnce(&'f Builder, Value<'f>, &dyn Fn(Value<'f>)),
) {
    module.kernel("test", |k| {
        k.required_threads([8, 1, 1]);
        let out = k.var(k.param(I64.ptr(Space::Generic)));
        body(k, k.param(I32), &|value| {
            k.if_then(k.thread_index(Axis::X).eq(0), || out.get().store(value.cast(I64)));
            out.set(out.get().at(1));
        });
    });
}

fn compile(build: Program, optimize: bool) -> String {
    let mut module = Module::new();
    build(&mut module);
    let compiler = compiler().with_options(Options { optimize, ..Options::default() });
    compiler.compile(&module).unwrap().to_string()
}

fn run(ptx: &str, outputs: usize) -> Vec<i64> {
    let mut device = ptx_device::Machine::chosen().unwrap().load(ptx).unwrap();
    let out = device.allocate(&vec![0xEE; 8 * outputs], 8).unwrap();
    let arguments = [out.to_le_bytes().into(), (-7i32).to_le_bytes().into()];
    device
        .launch("test", Grid::linear(1, 8), &arguments)
        .unwrap_or_else(|it| panic!("{it}\n{ptx}"));
    let bytes = device.read(out, 8 * outputs).unwrap();
    bytes.as_chunks().0.iter().map(|&bytes| i64::from_le_bytes(bytes)).collect()
}

fn signs(module: &mut Module) {
    kernel(module, |_, x, out| {
        let u = x.cast(U32);
        [x / 2, u / 2, x % 2, x >> 1, u >> 1, x.lt(0), u.lt(0), x.min(2), u.min(2)]
            .into_iter()
            .for_each(out);
        [-x, 10 - x, 1 << x.abs().cast(U8), x.lt(0).select(6, 0), -(x.cast(F32).abs())]
            .into_iter()
            .for_each(out);
    });
}

fn casts(module: &mut Module) {
    kernel(module, |k, x, out| {
        let float = x.cast(F32);
        [x.cast(U8), x.cast(I8), x.cast(U32), float.cast(U32), (float * 100).cast(I8)]
            .into_iter()
            .for_each(out);
        [(float * -100).cast(U8), float.cast(F16).cast(BF16), x.ne(0).cast(F64)]
            .into_iter()
            .for_each(out);
        let wide = (x.cast(I128) << 70) >> 70;
        [float.bitcast(U32), k.constant(F16, 0.1).bitcast(U16), wide].into_iter().for_each(out);
    });
}

fn loops(module: &mut Module) {
    kernel(module, |k, x, out| {
        let count = |start, end, stride: i32| {
            let count = k.var(0);
            k.for_range(start, end, stride, |_| count.set(count.get() + 1));
            count.get()
        };
        out(count(x, 4 - x, 1));
        // The next index would wrap around.
        out(count(x.cast(U8), k.constant(U8, 255), 5));
        out(count(k.constant(I8, -128), x.cast(I8) * -18, 127));
        out(count(x, x, 3));

        let (n, steps) = (k.var(-x), k.var(0));
        k.while_loop(
            || n.get().ne(1),
            || {
                let is_odd = (n.get() & 1).ne(0);
                k.if_else(is_odd, || n.set(3 * n.get() + 1), || n.set(n.get() / 2));
                steps.set(steps.get() + 1);
            },
        );
        out(steps.get());

        let (sum, rounds) = (k.var(0), k.var(0));
        k.repeat(|| {
            k.for_range(0, 100, 1, |i| {
                k.if_then(i.eq(4), || k.continue_loop());
                k.if_then(i.eq(6), || k.break_loop());
                sum.set(sum.get() + i);
            });
            rounds.set(rounds.get() + 1);
            k.if_then(rounds.get().eq(3), || k.break_loop());
        });
        [sum.get(), rounds.get()].into_iter().for_each(out);
    });
}

fn raw_blocks(module: &mut Module) {
    kernel(module, |k, x, out| {
        let [head, small, large, impossible, next, done] = [(); 6].map(|()| k.block());
        let (i, sum) = (k.var(x + 7), k.var(x + 7));
        k.jump(head);
        k.enter(next);
        i.set(i.get() + 1);
        k.branch(i.get().lt(5), head, done);
        k.enter(head);
        k.switch(i.get(), &[(3, large), (-1, impossible)], small);
        k.enter(impossible);
        k.trap();
        for (block, more) in [(small, 2), (large, 102)] {
            k.enter(block);
            sum.set(sum.get() + more);
            k.jump(next);
        }
        k.enter(done);
        [sum.get(), i.get()].into_iter().for_each(out);
    });
}

fn calls(module: &mut Module) {
    let fibonacci = module.declare("fibonacci", &[U32], Some(U32));
    module.function("fibonacci", |f| {
        let n = f.param(U32);
        let earlier = |by: u32| f.call(&fibonacci, n - by);
        f.if_else(n.lt(2), || f.ret(n), || f.ret(earlier(1) + earlier(2)));
    });
    let narrow = module.function("narrow", |f| f.ret(f.param(I8) / f.param(U8).cast(I8)));
    let negate = module.function("negate", |f| {
        let number = f.param(I32.ptr(Space::Local));
        f.if_then(f.param(BOOL), || f.ret(()));
        number.store(-number.load());
    });
    let is_lower = module.function("is_lower", |f| {
        let pair = f.param(F32.vector(2));
        f.ret(pair.lane(0).lt(pair.lane(1)));
    });
    kernel(module, |k, x, out| {
        out(k.call(&fibonacci, x.abs().cast(U32)));
        out(k.call(&narrow, (x.cast(I8), 2)));
        let number = k.local(I32);
        number.store(x);
        k.call(&negate, (number, true));
        k.call(&negate, (number, false));
        out(number.load());
        out(k.call(&is_lower, k.vector((x.cast(F32), 0.5))));
    });
}

fn memory(module: &mut Module) {
    let table = module.constant("table", &[10u16, 20, 30]);
    let numbers = module.global_with("numbers", &[4.0f64, 5.0]);
    kernel(module, |k, x, out| {
        out(k.address_of(&table).at(9 + x).load());
        out(k.address_of(&numbers).at(2).at(x + 6).load_readonly());
        let array = k.local(I32.array(8).aligned(16));
        k.for_range(0, 8, 1, |i| array.at(i).store(i));
        out(array.at(-x).load());
        let quads = array.cast(I32.vector(4).ptr(Space::Local));
        let quad = (quads.at(1).load() * 3).with_lane(0, x);
        let limited = quad.gt(20).select(quad, 9);
        [quad.lane(0), limited.lane(1), limited.lane(3)].into_iter().for_each(out);
        let pointer = k.local(I32.ptr(Space::Generic).array(2)).at(x + 8);
        pointer.store(array.cast(I32.ptr(Space::Generic)));
        out(pointer.load().at(7).load());
        let flag = k.local(BOOL.array(2)).at(x + 7);
        flag.store(x.lt(0));
        out(flag.load());
    });
}

fn atomics(module: &mut Module) {
    let cells = module.global("cells", I32.array(16));
    kernel(module, |k, x, out| {
        let signed = k.address_of(&cells).at(k.thread_index(Axis::X));
        let unsigned = signed.cast(U32.ptr(Space::Global));
        out(signed.atomic(Atomic::Min, x, SeqCst, Scope::System));
        out(unsigned.atomic(Atomic::Min, 5, AcqRel, Scope::Block).cast(I32));
        out(signed.compare_exchange(4, 1, Relaxed, Scope::Device));
        out(signed.compare_exchange(5, 2, Acquire, Scope::Device));
        out(signed.atomic(Atomic::Swap, x, Release, Scope::Device));
        k.fence(SeqCst, Scope::Device);
        out(signed.atomic_load(Acquire, Scope::Device));
        let float = signed.at(8).cast(F32.ptr(Space::Global));
        float.atomic_store(x.cast(F32), Release, Scope::Device);
        out(float.atomic_add(11));
        out(float.load());
    });
}

fn threads(module: &mut Module) {
    kernel(module, |k, x, out| {
        let (thread, shared) = (k.thread_index(Axis::X), k.shared(U32.array(8)));
        shared.at(thread).store(thread);
        k.sync_threads();
        let sum = k.var(0u32);
        k.for_range(0, k.block_size(Axis::X), 1, |i| sum.set(sum.get() + shared.at(i).load()));
        [sum.get(), k.global_index(Axis::Y)].into_iter().for_each(out);
        // The result is signed, as the value is.
        out(ptx::shfl(k, ptx::Shuffle::Bfly, 0xFF, x + thread.cast(I32), 1, 31, false).0);
        out(ptx::vote(k, ptx::VoteQuestion::Ballot, 0xFF, true));
        out(k.intrinsic("llvm.nvvm.popc.i", (0xFF,), &[I32])[0]);
    });
}

fn variables_are_registers() {
    for optimize in [true, false] {
        let ptx = compile(loops, optimize);
        assert!(!ptx.contains(".local"), "{ptx}");
    }
}

fn a_compiler_is_shared_by_threads() {
    fn is_shareable<T: Send + Sync + 'static>(_: &T) {}
    let library = "define float @__nv_sinf(float %x) { %y = fmul float %x, 3.0  ret float %y }";
    let compiler: Compiler = compiler().with_library("math", library.as_bytes());
    let mut module = Module::new();
    module.function("sine", |f| f.ret(f.param(F32).sin()));
    is_shareable(&(compiler.clone(), module.clone(), compiler.compile(&module)));
    let compile = || compiler.compile(&module).unwrap().to_string();
    let (first, second) = thread::scope(|scope| (scope.spawn(compile).join().unwrap(), compile()));
    assert!(first == second && first.contains("0f40400000"), "{first}");
}
