//! Nothing but `wgmma` touches an accumulator in flight, however the module is compiled.

use ptx_isel::{Compiler, Options};

/// A loop that may be skipped, with an optional product. `ACC` is the accumulator's type.
const KERNEL: &str = r#"
define ptx_kernel void @kernel(ptr addrspace(1) %out, i64 %a, i32 %n) !dbg !10 {
entry:
    #dbg_value(i32 %n, !11, !DIExpression(), !30)
  %start = load ACC, ptr addrspace(1) %out, !dbg !30
  %ready = call ACC @ptx.wgmma.fence(ACC %start)
  %any = icmp sgt i32 %n, 0
  br i1 %any, label %loop, label %exit
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %sum = phi ACC [ %ready, %entry ], [ %joined, %latch ]
  FIRST
    #dbg_value(ACC %first, !12, !DIExpression(), !30)
  %is_short = icmp eq i32 %i, 7
  br i1 %is_short, label %latch, label %further
further:
  SECOND
  br label %latch
latch:
  %joined = phi ACC [ %first, %loop ], [ %second, %further ]
  call void @llvm.nvvm.wgmma.commit_group.sync.aligned()
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  %last = phi ACC [ %ready, %entry ], [ %joined, %latch ]
  %done = call ACC @ptx.wgmma.wait_group(ACC %last, i32 0)
  store ACC %done, ptr addrspace(1) %out
  ret void
}
declare ACC @ptx.wgmma.fence(ACC)
declare ACC @ptx.wgmma.wait_group(ACC, i32)
declare ACC @ptx.wgmma.mma_async.m64n8k16.f32.f16(ACC, i64, i64, i1, i32, i32, i32, i32)
declare ACC @ptx.wgmma.mma_async.m64n8k16.f16.f16(ACC, i64, i64, i1, i32, i32, i32, i32)
!10 = distinct !DISubprogram(name: "kernel", file: !1, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!11 = !DILocalVariable(name: "n", arg: 3, scope: !10, type: !4)
!12 = !DILocalVariable(name: "sum", scope: !10, type: !5)
!30 = !DILocation(line: 2, scope: !10)
"#;

fn intrinsic(element: &str, to: &str, from: &str) -> String {
    format!(
        "%{to} = call ACC @ptx.wgmma.mma_async.m64n8k16.{element}.f16(ACC %{from}, i64 %a, i64 %a, \
         i1 true, i32 1, i32 1, i32 0, i32 0)"
    )
}

/// As Triton and CUTLASS write it.
fn assembly(to: &str, from: &str) -> String {
    let fields = [0, 1, 2, 3].map(|at| format!("%{to}{at} = extractvalue ACC %{from}, {at}\n"));
    let inputs = [0, 1, 2, 3].map(|at| format!("float %{to}{at}"));
    format!(
        "{}%{to} = call ACC asm sideeffect \"wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 \
         {{$0, $1, $2, $3}}, $8, $8, 1, 1, 1, 0, 0;\", \"=f,=f,=f,=f,0,1,2,3,l\"({}, i64 %a)",
        fields.concat(),
        inputs.join(", ")
    )
}

fn registers(line: &str) -> impl Iterator<Item = &str> {
    line.split([' ', ',', ';', '{', '}']).filter(|word| word.starts_with('%'))
}

fn check(accumulator: &str, product: impl Fn(&str, &str) -> String) {
    let kernel = KERNEL
        .replace("FIRST", &product("first", "sum"))
        .replace("SECOND", &product("second", "first"))
        .replace("ACC", accumulator);
    for (optimize, kind) in
        [true, false].into_iter().flat_map(|on| [(on, "NoDebug"), (on, "FullDebug")])
    {
        let module = [&kernel, &*include_str!("debug_info/unit.ll").replace("FullDebug", kind)];
        let options = Options { optimize, ..Options::default() };
        let compiler = Compiler::new("sm_90a".parse().unwrap()).with_options(options);
        let ptx = compiler.compile(&module.concat()).unwrap().to_string();
        let in_flight = (ptx.lines().skip_while(|line| !line.contains("wgmma.fence")))
            .take_while(|line| !line.contains("wgmma.wait_group"));
        let (products, others): (Vec<_>, Vec<_>) =
            in_flight.partition(|line| line.contains("wgmma.mma_async"));
        let lists: Vec<_> = products.iter().map(|line| line.split('}').next().unwrap()).collect();
        assert!(lists.len() == 2 && lists[0] == lists[1], "{ptx}");
        let held: Vec<_> = registers(lists[0]).collect();
        assert!(!held.is_empty(), "{ptx}");
        for line in others {
            assert!(!registers(line).any(|register| held.contains(&register)), "{line} in\n{ptx}");
        }
    }
}

#[test]
fn floats_stay_in_place() {
    check("<4 x float>", |to, from| intrinsic("f32", to, from));
}

#[test]
fn halves_stay_in_place() {
    check("{ <2 x half>, <2 x half> }", |to, from| intrinsic("f16", to, from));
}

#[test]
fn operands_of_inline_assembly_stay_in_place() {
    check("{ float, float, float, float }", assembly);
}
