//! Whatever the builder accepts, at any type, passes the verifier and `ptxas`.

use std::sync::atomic::Ordering::SeqCst;

use libtest_mimic::Trial;
use ptx_isel::ErrorKind;
use ptx_isel::build::*;

use crate::support;

type Operation = for<'f> fn(&'f Builder, Value<'f>) -> Value<'f>;

const OPERATIONS: [Operation; 18] = [
    |_, x| x,
    |_, x| x * x - 3,
    |_, x| x / (x % 5),
    |_, x| !x ^ x,
    |_, x| -x.abs(),
    |_, x| x >> x << 1,
    |_, x| x.le(x).select(x, x),
    |_, x| x.min(2).saturating_add(x).mul_high(x).leading_zeros(),
    |_, x| x.mul_add(x, 0.1).sqrt().round(),
    |_, x| x.with_lane(0, x.lane(0)),
    |f, x| f.var(x).get(),
    |f, x| (f.dynamic_shared(x.ty(), 16).at(1).store(x), f.shared(x.ty()).load()).1,
    |f, x| place(f, x).atomic_add(x),
    |f, x| place(f, x).atomic(Atomic::Swap, x, SeqCst, Scope::System),
    |f, x| place(f, x).atomic(Atomic::Max, x, SeqCst, Scope::Block),
    |f, x| place(f, x).compare_exchange(x, x, SeqCst, Scope::Device),
    |f, x| place(f, x).atomic_load(SeqCst, Scope::Device),
    |f, x| (place(f, x).atomic_store(x, SeqCst, Scope::Device), x).1,
];

fn place<'f>(f: &'f Builder, value: Value<'f>) -> Value<'f> {
    f.param(value.ty().ptr(Space::Global))
}

pub fn trials() -> Vec<Trial> {
    let ptxas = support::find_ptxas();
    let is_missing = ptxas.is_none();
    let assemble = move || Ok(support::assemble(&ptxas.ok_or("no ptxas")?, &all_that_compiles())?);
    let mut trials = trials![every_type_is_verified];
    trials.push(Trial::test("assemble::every_type", assemble).with_ignored_flag(is_missing));
    trials
}

fn every_type_is_verified() {
    assert!(all_that_compiles().matches(".func").count() > 400);
}

fn all_that_compiles() -> String {
    let scalars = [BOOL, I8, U16, I32, U64, I128, F16, BF16, F32, F64];
    let vectors = [BOOL.vector(3), U8.vector(4), I16.vector(3), F16.vector(2), F64.vector(1)];
    let pointers =
        [Space::Generic, Space::Shared, Space::Cluster, Space::Tensor].map(|it| U8.ptr(it));
    let types = [&scalars[..], &vectors, &[F32.vector(4), BF16.vector(3)], &pointers].concat();

    let (compiler, mut all, mut names) =
        (ptx_isel::Compiler::new("sm_90".parse().unwrap()), Module::new(), 0..);
    let mut add = |ty: Type, operation: &dyn for<'f> Fn(&'f Builder, Value<'f>) -> Value<'f>| {
        let (mut alone, name) = (Module::new(), format!("f{}", names.next().unwrap()));
        let define =
            |module: &mut Module| module.function(&name, |f| f.ret(operation(f, f.param(ty))));
        define(&mut alone);
        match compiler.compile(&alone) {
            Ok(_) => drop(define(&mut all)),
            Err(error) => assert_eq!(error.kind(), ErrorKind::Invalid, "{ty}: {error}"),
        }
    };
    for &ty in &types {
        OPERATIONS.iter().for_each(|operation| add(ty, operation));
        for &to in &types {
            add(ty, &|_, x| x.cast(to));
            add(ty, &|_, x| x.bitcast(to));
        }
    }
    let storable = types.iter().filter(|ty| ty.pointee().is_none());
    all.kernel("parameters", |k| {
        storable.for_each(|&ty| k.param(ty.ptr(Space::Global)).store(k.param(ty)))
    });
    compiler.compile(&all).unwrap().to_string()
}
