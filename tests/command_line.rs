//! `ptx-llc` as a program: its flags, its files and its exit status.

mod support;

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Output, Stdio};

const KERNEL: &str = "; A comment.\ndefine ptx_kernel void @clear(ptr %out) {\n  store i32 0, ptr %out\n  ret void\n}\n";
const BROKEN: &str = "define void @f() {\n  frobnicate\n}\n";

fn run(folder: &Path, args: &str) -> Output {
    support::ptx_llc().current_dir(folder).args(args.split_whitespace()).output().unwrap()
}

fn folder_with(name: &str, text: impl AsRef<[u8]>) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(name), text).unwrap();
    folder
}

fn compiled(text: &str, args: &str) -> String {
    let output = run(folder_with("in.ll", text).path(), &format!("in.ll -o - {args}"));
    assert!(output.status.success(), "{args}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn takes_one_dash_or_two_and_a_space_or_an_equals_sign() {
    let reference = compiled(KERNEL, "-mcpu=sm_80 -mattr=+ptx78");
    assert!(reference.starts_with(".version 7.8\n.target sm_80\n"));
    assert_eq!(compiled(KERNEL, "--mcpu sm_80 --mattr=+ptx78"), reference);
    assert_eq!(compiled(KERNEL, "-mcpu sm_80 -mattr +ptx70,+ptx78 -O=2 -j 1"), reference);
}

#[test]
fn takes_the_command_lines_of_real_toolchains() {
    let reference = compiled(KERNEL, "-mcpu=sm_80");
    for args in [
        "-march=nvptx64 -mcpu=sm_80 -O0 -fp-contract=fast --nvvm-reflect-add=__CUDA_FTZ=1",
        "-mtriple=nvptx64-nvidia-cuda -mcpu=sm_80 -mattr=+ptx70 -nvptx-fma-level=1 -filetype=asm",
        "-mcpu=sm_80 -nvptx-short-ptr -nvptx-mad-wide-opt -nvptx-prec-divf32=1",
        "-mcpu=sm_80 -verify-machineinstrs -nvptx-sched4reg",
    ] {
        assert_eq!(compiled(KERNEL, args), reference, "{args}");
    }
}

#[test]
fn reads_standard_input_and_writes_standard_output() {
    let mut child =
        support::ptx_llc().stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(KERNEL.as_bytes()).unwrap();
    assert_eq!(child.wait_with_output().unwrap().stdout, compiled(KERNEL, "").as_bytes());
}

#[test]
fn names_the_output_as_llc_does() {
    for (input, output) in [("in.ll", "in.s"), ("in.o", "in.o.s")] {
        let folder = folder_with(input, KERNEL);
        assert!(run(folder.path(), input).status.success());
        assert_eq!(fs::read_to_string(folder.path().join(output)).unwrap(), compiled(KERNEL, ""));
    }
}

#[test]
fn bad_input_leaves_no_file_and_keeps_an_old_one() {
    let folder = folder_with("in.ll", BROKEN);
    let output = run(folder.path(), "in.ll -o out.ptx");
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).starts_with("in.ll:2:3: error: "));
    assert!(!folder.path().join("out.ptx").exists());

    fs::write(folder.path().join("out.ptx"), "old").unwrap();
    assert_eq!(run(folder.path(), "in.ll -o out.ptx").status.code(), Some(1));
    assert_eq!(fs::read_to_string(folder.path().join("out.ptx")).unwrap(), "old");
}

#[test]
fn replaces_an_old_output_and_leaves_nothing_else() {
    let folder = folder_with("in.ll", KERNEL);
    fs::write(folder.path().join("out.ptx"), "old ".repeat(1000)).unwrap();
    assert!(run(folder.path(), "in.ll -o out.ptx").status.success());
    assert_eq!(fs::read_to_string(folder.path().join("out.ptx")).unwrap(), compiled(KERNEL, ""));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[test]
fn bad_usage_has_status_2_and_says_what_to_do() {
    let folder = folder_with("in.ll", KERNEL);
    for (args, advice) in [
        ("in.ll -mcup=sm_80", "did you mean `-mcpu`?"),
        ("in.ll -mcpu=sm80", "did you mean `sm_80`?"),
        ("in.ll -mattr=+ptx8.0", "did you mean `+ptx80`?"),
        ("in.ll -mtriple=nvptx-nvidia-cuda", "32-bit"),
        ("in.ll -print-after=selection", "expected one of read, "),
        ("in.ll -o", "needs a value"),
        ("in.ll -o ./in.ll", "would overwrite the input"),
    ] {
        let output = run(folder.path(), args);
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(2), "{args}");
        assert!(message.contains(advice), "{args}: {message}");
    }
    assert_eq!(fs::read_to_string(folder.path().join("in.ll")).unwrap(), KERNEL);
}

#[test]
fn describes_itself() {
    let printed = |args| String::from_utf8(run(Path::new("."), args).stdout).unwrap();
    assert!(printed("--version").contains("LLVM version 22."));
    assert!(printed("-mcpu=help").contains("sm_90a"));
    // The manual lists every flag that the program does.
    let manual = include_str!("../docs/ptx-llc.md");
    let help = printed("--help");
    let flags: Vec<_> =
        help.lines().filter_map(|line| line.strip_prefix("  -")?.split(' ').next()).collect();
    assert!(flags.len() > 20);
    for flag in flags {
        assert!(manual.contains(&format!("-{flag}")), "docs/ptx-llc.md lacks -{flag}");
    }
}

#[test]
fn a_file_gives_the_same_ptx_however_it_was_saved() {
    let saved = format!("\u{FEFF}; Größe\r\n{}", KERNEL.replace('\n', "\r\n").replace("  ", "\t"));
    assert_eq!(compiled(&saved, ""), compiled(KERNEL, ""));
    assert_eq!(compiled(&saved.replace('\n', ""), ""), compiled(KERNEL, ""));
}

#[test]
fn slots_stay_in_memory_when_loops_nest_too_deeply_to_promote_them() {
    let nested = |depth: usize| {
        let block = |n: usize| {
            let (next, back) = (n + 1, n / 2);
            format!("b{n}:\nstore i32 {n}, ptr %slot\nbr i1 %on, label %b{next}, label %b{back}\n")
        };
        let blocks: String = (0..depth).map(block).collect();
        let body = format!("br label %b0\n{blocks}b{depth}:\n%r = load i32, ptr %slot");
        compiled(
            &format!("define i32 @f(i1 %on) {{\n%slot = alloca i32\n{body}\nret i32 %r }}"),
            "",
        )
    };
    assert!(!nested(100).contains("st.local"));
    assert!(nested(2000).contains("st.local"));
}

#[test]
fn the_output_does_not_depend_on_the_number_of_threads() {
    let function = |n: usize| {
        let callee = n.saturating_sub(1);
        format!(
            "define i32 @f{n}(i32 %x) {{\n  %y = udiv i32 %x, {}\n  %z = call i32 @f{callee}(i32 %y)\n  ret i32 %z\n}}\n",
            n + 3
        )
    };
    let module: String = (0..4000).map(function).collect();
    assert_eq!(compiled(&module, "-j 4"), compiled(&module, "-j 1"));
}

#[test]
fn the_first_mistake_is_reported_although_threads_take_large_functions_first() {
    let function = |n: usize| {
        let stores = "  store volatile i32 0, ptr %p\n".repeat(50 * n);
        let end = if n.is_multiple_of(7) { format!("mistake{n}") } else { "ret void".into() };
        format!("define void @f{n}(ptr %p) {{\n{stores}  {end}\n}}\n")
    };
    let folder = folder_with("in.ll", (1..30).map(function).collect::<String>());
    for threads in [1, 2, 4] {
        let errors = run(folder.path(), &format!("in.ll -j {threads}")).stderr;
        let errors = String::from_utf8_lossy(&errors);
        assert!(errors.contains("mistake7"), "{errors}");
    }
}
