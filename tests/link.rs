//! `--link`: what is taken from libraries, what it computes, and how it fails.

mod run_lines;
mod support;

use std::{env, fs};

use libtest_mimic::{Arguments, Trial};

fn main() {
    macro_rules! trials {
        ($($test:ident),* $(,)?) => {
            vec![$(Trial::test(stringify!($test), || {
                $test();
                Ok(())
            })),*]
        };
    }
    let mut trials = trials![
        prints_only_what_is_used_and_makes_it_internal,
        prefers_the_input_and_then_the_first_library,
        keeps_internal_names_apart,
        calls_what_cannot_be_inlined,
        promotes_the_slots_of_inlined_functions,
        follows_initialisers,
        reflects_in_libraries,
        computes_math_intrinsics_with_a_library,
        asks_for_libdevice_without_one,
        names_a_broken_library,
        names_a_linked_function_that_fails,
    ];
    let libdevice = env::var_os("LIBDEVICE");
    let is_missing = libdevice.is_none();
    let trial = Trial::test("links_libdevice", move || {
        links_libdevice(&fs::read(libdevice.ok_or("$LIBDEVICE is not set")?)?);
        Ok(())
    });
    trials.push(trial.with_ignored_flag(is_missing));
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

/// The PTX or the complaint for `input`, linked with libraries named `lib0`, `lib1` and so on.
fn compile(input: &str, libraries: &[impl AsRef<[u8]>], flags: &str) -> Result<String, String> {
    let (folder, mut command) = (tempfile::tempdir().unwrap(), support::ptx_llc());
    command.current_dir(&folder).args(["in.ll", "-o", "-", "-mcpu=sm_80"]);
    fs::write(folder.path().join("in.ll"), input).unwrap();
    for (index, library) in libraries.iter().enumerate() {
        let name = format!("lib{index}");
        fs::write(folder.path().join(&name), library).unwrap();
        command.args(["--link", &name]);
    }
    let output = command.args(flags.split_whitespace()).output().unwrap();
    match output.status.code() {
        Some(0) => Ok(String::from_utf8(output.stdout).unwrap()),
        Some(1) => Err(String::from_utf8(output.stderr).unwrap()),
        _ => panic!("{}: {}", output.status, String::from_utf8_lossy(&output.stderr)),
    }
}

/// Checks the run lines of `input` with and without optimisation, and gives the optimised PTX.
#[track_caller]
fn run(input: &str, libraries: &[impl AsRef<[u8]>], flags: &str) -> String {
    // Signatures are looked up at the start of a line.
    let input = input.lines().map(str::trim_start).collect::<Vec<_>>().join("\n");
    assert!(run_lines::find(&input).next().is_some());
    let mut ptx = String::new();
    for level in ["-O0", "-O2"] {
        ptx = compile(&input, libraries, &format!("{level} {flags}")).unwrap();
        let failures = run_lines::check(&ptx_device::Machine::Simulator, &input, &ptx);
        assert!(failures.is_empty(), "{level} {flags}:\n{}", failures.join("\n"));
    }
    ptx
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no `{part}` in:\n{text}");
}

#[track_caller]
fn assert_lacks(text: &str, part: &str) {
    assert!(!text.contains(part), "`{part}` in:\n{text}");
}

/// A module whose `f` gives what the library's `answer` does, with a run line that expects `value`.
fn asking_for(value: i32) -> String {
    format!(
        "; run: f() == {value}
        declare i32 @answer()
        define i32 @f() {{ %r = call i32 @answer() ret i32 %r }}\n"
    )
}

fn prints_only_what_is_used_and_makes_it_internal() {
    let library = "
        @counter = addrspace(1) global i32 42
        @unused_variable = addrspace(1) global i32 1
        declare i32 @unused_declaration()
        define i32 @unused_function() { %r = call i32 @unused_declaration() ret i32 %r }
        define ptx_kernel void @unused_kernel() { ret void }
        define i32 @outlined() noinline { %r = load i32, ptr addrspace(1) @counter ret i32 %r }
        define i32 @answer() { %r = call i32 @outlined() ret i32 %r }";
    let ptx = run(&asking_for(42), &[library], "");
    assert_lacks(&ptx, "unused");
    assert_lacks(&ptx, "answer");
    for name in ["counter", "outlined"] {
        assert_has(&ptx, name);
        for line in ptx.lines().filter(|line| line.contains(name)) {
            [".visible", ".weak", ".extern"].iter().for_each(|linkage| assert_lacks(line, linkage));
        }
    }
}

fn prefers_the_input_and_then_the_first_library() {
    let digit = |value: i32| format!("define i32 @digit() {{ ret i32 {value} }}\n");
    let answer = "define i32 @answer() { %r = call i32 @digit() ret i32 %r }\n";
    let (one, two) = (digit(1), digit(2) + answer);
    run(&asking_for(1), &[&one, &two], "");
    run(&asking_for(2), &[&two, &one], "");
    run(&(asking_for(3) + &digit(3)), &[&one, &two], "");
}

fn keeps_internal_names_apart() {
    let private = |value: i32| {
        format!(
            "@value = internal global i32 {value}
            define internal i32 @get() noinline {{ %r = load i32, ptr @value ret i32 %r }}\n"
        )
    };
    let adding = |name: &str, next: &str| {
        format!(
            "declare i32 @{next}()
            define i32 @{name}() {{
              %own = call i32 @get()
              %rest = call i32 @{next}()
              %sum = add i32 %own, %rest
              ret i32 %sum
            }}\n"
        )
    };
    // The last library's `get` is public, but the others' own `get` hides it.
    let last = "define i32 @get() noinline { ret i32 4000 }
        define i32 @third() { %r = call i32 @get() ret i32 %r }";
    let libraries = [
        private(20) + &adding("first", "second"),
        private(300) + &adding("second", "third"),
        last.to_owned(),
    ];
    run(&format!("; run: f() == 4321\n{}{}", private(1), adding("f", "first")), &libraries, "");
}

fn calls_what_cannot_be_inlined() {
    let library = "
        define i32 @triangle(i32 %n) {
          %done = icmp eq i32 %n, 0
          br i1 %done, label %zero, label %more
        zero:
          ret i32 0
        more:
          %rest = call i32 @previous(i32 %n)
          %sum = add i32 %rest, %n
          ret i32 %sum
        }
        define i32 @previous(i32 %n) {
          %m = sub i32 %n, 1
          %r = call i32 @triangle(i32 %m)
          ret i32 %r
        }
        define i32 @twice(i32 %n) noinline { %r = shl i32 %n, 1 ret i32 %r }";
    let input = "
        ; run: f(0) == 0
        ; run: f(5) == 30
        declare i32 @triangle(i32)
        declare i32 @twice(i32)
        define i32 @f(i32 %n) {
          %t = call i32 @triangle(i32 %n)
          %r = call i32 @twice(i32 %t)
          ret i32 %r
        }";
    assert_has(&run(input, &[library], ""), "twice");
}

fn promotes_the_slots_of_inlined_functions() {
    let library = "
        define void @square(i32 %n, ptr %out) { %r = mul i32 %n, %n store i32 %r, ptr %out ret void }
        define i32 @answer() {
          %slot = alloca i32
          call void @square(i32 7, ptr %slot)
          %r = load i32, ptr %slot
          ret i32 %r
        }";
    assert_lacks(&run(&asking_for(49), &[library], ""), ".local");
}

fn follows_initialisers() {
    let library = "
        @unused = global i32 0
        @numbers = internal global [2 x i32] [i32 5, i32 6]
        @table = constant { ptr, ptr } { ptr getelementptr (i32, ptr @numbers, i64 1), ptr @scale }
        declare i32 @scale(i32)
        define i32 @answer() {
          %entry = load { ptr, ptr }, ptr @table
          %number = extractvalue { ptr, ptr } %entry, 0
          %function = extractvalue { ptr, ptr } %entry, 1
          %n = load i32, ptr %number
          %r = call i32 %function(i32 %n)
          ret i32 %r
        }";
    let scale = "define i32 @scale(i32 %n) { %r = mul i32 %n, 7 ret i32 %r }";
    assert_lacks(&run(&asking_for(42), &[library, scale], ""), "unused");
}

const FLUSH: &str = "!llvm.module.flags = !{!0}\n!0 = !{i32 4, !\"nvvm-reflect-ftz\", i32 1}\n";

fn reflects_in_libraries() {
    let library = r#"
        @arch = private constant [12 x i8] c"__CUDA_ARCH\00"
        @ftz = private constant [11 x i8] c"__CUDA_FTZ\00"
        @mine = private constant [5 x i8] c"MINE\00"
        declare i32 @__nvvm_reflect(ptr)
        declare i32 @for_old_processors()
        define i32 @answer() {
          %arch = call i32 @__nvvm_reflect(ptr @arch)
          %is_old = icmp ult i32 %arch, 700
          br i1 %is_old, label %old, label %new
        old:
          %o = call i32 @for_old_processors()
          ret i32 %o
        new:
          %ftz = call i32 @__nvvm_reflect(ptr @ftz)
          %mine = call i32 @__nvvm_reflect(ptr @mine)
          %both = add i32 %ftz, %mine
          %sum = add i32 %arch, %both
          ret i32 %sum
        }"#;
    for (metadata, flags, value) in [
        ("", "", 800),
        (FLUSH, "", 801),
        (FLUSH, "--nvvm-reflect-add=__CUDA_FTZ=0", 800),
        ("", "--nvvm-reflect-add=MINE=20 --nvvm-reflect-add=__CUDA_ARCH=900", 920),
    ] {
        let ptx = run(&(asking_for(value) + metadata), &[library], flags);
        ["for_old_processors", "reflect", ".global"]
            .iter()
            .for_each(|gone| assert_lacks(&ptx, gone));
    }
}

const MATH: &str = "
    ; run: sines([1, 2]) == [101, 102]
    ; run: power(5, 3) == 2
    define <2 x half> @sines(<2 x half> %x) {
      %r = call <2 x half> @llvm.sin.v2f16(<2 x half> %x)
      ret <2 x half> %r
    }
    define double @power(double %x, double %y) {
      %r = call double @llvm.pow.f64(double %x, double %y)
      ret double %r
    }";

fn computes_math_intrinsics_with_a_library() {
    let library = "
        define float @__nv_sinf(float %x) { %r = fadd float %x, 100.0 ret float %r }
        define double @__nv_pow(double %x, double %y) noinline {
          %r = fsub double %x, %y
          ret double %r
        }";
    run(MATH, &[library], "");
    let own = "\ndefine float @__nv_sinf(float %x) { %r = fadd float %x, 200.0 ret float %r }";
    run(&(MATH.replace("[101, 102]", "[201, 202]") + own), &[library], "");
}

fn asks_for_libdevice_without_one() {
    for libraries in [
        &[][..],
        &["define void @unrelated() { ret void }"],
        &["declare float @__nv_sinf(float)"],
        &["@__nv_sinf = global i32 1"],
        &["define double @__nv_sinf(double %x) { ret double %x }"],
    ] {
        let error = compile(MATH, libraries, "").unwrap_err();
        ["in.ll:5:", "--link", "libdevice.10.bc"].iter().for_each(|part| assert_has(&error, part));
    }
}

fn names_a_broken_library() {
    let fine = "define void @unrelated() { ret void }".as_bytes();
    for broken in [
        &b"frobnicate"[..],
        b"define i32 @answer() { frobnicate }",
        b"BC\xC0\xDE\x35\x14",
        b"@answer = global i32 1",
    ] {
        let error = compile(&asking_for(0), &[fine, broken], "").unwrap_err();
        assert_has(&error, "lib1");
        assert_lacks(&error, "lib0");
    }
    assert_has(&compile(&asking_for(0), &[fine], "--link absent.bc").unwrap_err(), "absent.bc");
}

fn names_a_linked_function_that_fails() {
    let input = "declare i32 @mask()\ndefine i32 @f() { %r = call i32 @mask() ret i32 %r }";
    let library =
        "define i32 @mask() noinline { %r = call i32 @llvm.nvvm.activemask() ret i32 %r }";
    let error = compile(input, &[library], "-mcpu=sm_30 -mattr=+ptx61").unwrap_err();
    assert_has(&error, "in.ll: error: in the linked function `mask`: ");
    assert_has(&error, "hasPTX62");
}

/// libdevice is not correctly rounded, so results are rounded to a few digits before the comparison.
fn links_libdevice(libdevice: &[u8]) {
    let input = "
        ; run: sine(0.5) == 47943
        ; run: sine(0x1p100) == -87218
        define i32 @sine(float %x) {
          %y = call float @llvm.sin.f32(float %x)
          %scaled = fmul float %y, 1.0e5
          %r = call i32 @__nv_float2int_rn(float %scaled)
          ret i32 %r
        }
        ; run: power(2, 0.5) == 1414213562373
        define i64 @power(double %x, double %y) {
          %z = call double @llvm.pow.f64(double %x, double %y)
          %scaled = fmul double %z, 1.0e12
          %r = fptosi double %scaled to i64
          ret i64 %r
        }
        ; run: split(48, &i32[0] -> [6]) == 0.75
        define double @split(double %x, ptr %exponent) {
          %r = call double @__nv_frexp(double %x, ptr %exponent)
          ret double %r
        }
        define float @ceiling(float %x) { %r = call float @__nv_ceilf(float %x) ret float %r }
        declare i32 @__nv_float2int_rn(float)
        declare double @__nv_frexp(double, ptr)
        declare float @__nv_ceilf(float)\n";
    run(&format!("{input}{FLUSH}; run: ceiling(0x1p-140) == 0"), &[libdevice], "");
    let ptx = run(&format!("{input}; run: ceiling(0x1p-140) == 1"), &[libdevice], "");
    assert_lacks(&ptx, "__nv_");
    if let Some(ptxas) = support::find_ptxas() {
        support::assemble(&ptxas, &ptx).unwrap();
    }
}
