//! A second table, layered on the built-in one.

use ptx_isel::{Compiler, Error, Options, TraceReport, include_isa};

include_isa!("extension/layer.isa");

fn compile(sm: &str, layered: bool, body: &str) -> Result<String, Error> {
    let compiler = Compiler::new(sm.parse()?);
    let compiler = if layered { compiler.with_extension(&EXTENSION) } else { compiler };
    let ir = format!(
        "declare i32 @future.teleport(i32)\ndefine i32 @f(i32 %x) {{\n{body}\nret i32 %y\n}}"
    );
    Ok(compiler.compile(ir.as_bytes())?.to_string())
}

#[test]
fn adds_a_target_a_version_and_an_intrinsic() {
    let body = "%y = call i32 @future.teleport(i32 %x)";
    let ptx = compile("sm_990", true, body).unwrap();
    assert!(ptx.starts_with(".version 9.9\n.target sm_990\n"), "{ptx}");
    assert!(ptx.contains("teleport.b32 %r2, %r1;"), "{ptx}");

    let error = compile("sm_90", true, body).unwrap_err();
    assert!(error.message().contains("hasSM990"), "{error}");
    assert_eq!(error.help(), Some("pass -mcpu=sm_990 -mattr=+ptx99"));
    assert!(compile("sm_990", false, body).is_err());
}

#[test]
fn its_patterns_come_first_and_the_rest_fall_through() {
    let times = |layered, n| compile("sm_80", layered, &format!("%y = mul i32 %x, {n}")).unwrap();
    assert!(times(false, 3).contains("mul.lo.s32"));
    assert_eq!(times(true, 3).matches("add.s32").count(), 2);
    assert_eq!(times(true, 5), times(false, 5));
}

#[test]
fn an_intrinsic_falls_back_to_the_older_layer() {
    let body = "call void @llvm.nvvm.nanosleep(i32 %x)\n%y = add i32 %x, 1";
    assert!(compile("sm_990", true, body).unwrap().contains("sleep.fast.u32"));
    assert!(compile("sm_80", true, body).unwrap().contains("nanosleep.u32"));
}

#[test]
fn the_trace_says_which_rule_fired_where() {
    let ir = "define i32 @f(i32 %x) {\n  %y = mul i32 %x, 3\n  ret i32 %y\n}";
    let compile = |trace_rules| {
        let options = Options { trace_rules, ..Options::default() };
        let compiler = Compiler::new("sm_80".parse().unwrap()).with_options(options);
        compiler.with_extension(&EXTENSION).compile(ir.as_bytes()).unwrap()
    };
    let (plain, traced) = (compile(false), compile(true));
    assert_eq!(plain.trace(), []);
    assert_eq!(plain.to_string(), traced.to_string());

    let shown = TraceReport { ptx: &traced, name: "f.ll", input: ir.into() };
    let shown = shown.to_string();
    let own: Vec<_> = shown.lines().filter(|line| line.contains("layer.isa")).collect();
    assert_eq!(own, ["f.ll:2: pattern extension/layer.isa:16"]);
}

#[test]
fn a_compiler_refuses_too_many_extensions() {
    let stacked = |count| {
        let compiler = Compiler::new("sm_80".parse().unwrap());
        (0..count).fold(compiler, |compiler, _| compiler.with_extension(&EXTENSION)).compile("")
    };
    assert!(stacked(63).is_ok());
    assert!(stacked(64).unwrap_err().message().contains("63 extensions at most"));
}
