//! `ptx-llc --explain` and `--why-not`. The test that needs `ptxas` is ignored without it.

mod support;

use std::fs;
use std::path::Path;

use libtest_mimic::{Arguments, Trial};

/// One rule a line. They are an extension, so no edit of the built-in files moves them.
const RULES: &str = "\
inst MAGIC(a: i32, b: i32) -> (d: i32) { asm \"sad.u32 $d, $a, $b, 0\"; effects none; }
pattern xor(once mul(a: i32, b), 77) => MAGIC(a, b);
combine udiv(a: i32, const c) if c == 1001 => umulh(a, 5);
expand my.twice(a: i32) -> i32 => udiv(a, 1001);
pattern umulh(a: i32, 5) => MAGIC(a, a);
pattern sub<nsw>(a: T, b) for T in [i16, i32] requires hasSM90 => SUB(a, b);
pattern umulh(a: i32, const c) priority -1 => MAGIC(a, c);
pattern load<volatile, _, global>(p) -> i32 => MAGIC(1, 2);
pattern urem(a: i32, 8) => MAGIC(a, 8);
expand sdiv(a: i32, b) => udiv(a, b);
pattern my.late(a: i32) -> i32 requires hasSM90 => MAGIC(a, a);
";

fn main() {
    macro_rules! trials {
        ($($name:ident),* $(,)?) => {
            vec![$(Trial::test(stringify!($name), || { $name(); Ok(()) })),*]
        };
    }
    let mut trials = trials![
        an_instruction_names_its_line_and_every_rule_that_led_to_it,
        a_folded_line_is_quoted_too,
        explaining_changes_only_comments,
        bitcode_is_described_by_its_operations,
        an_error_keeps_its_place,
        why_not_names_the_test_that_failed,
        why_not_names_the_rule_that_came_first,
        why_not_takes_an_instruction_and_refuses_what_is_no_rule,
    ];
    let assembles = trials![hostile_text_stays_in_its_comment].remove(0);
    trials.push(assembles.with_ignored_flag(support::find_ptxas().is_none()));
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

/// Gives the exit status, the output and the errors. `body` begins on line 2, and sets `%y`.
fn run_as(name: &str, body: &str, flags: &str) -> (i32, String, String) {
    let folder = tempfile::tempdir().unwrap();
    let ir = format!(
        "define i32 @f(i32 %x, i32 %w, i64 %l, ptr addrspace(1) %p) {{\n{body}\nret i32 %y\n}}\n\
         declare i32 @my.twice(i32)\ndeclare i32 @my.late(i32)"
    );
    fs::write(folder.path().join(name), ir).unwrap();
    fs::write(folder.path().join("my.isa"), RULES).unwrap();
    let mut command = support::ptx_llc();
    command.current_dir(&folder).args([name, "--isa=my.isa", "-mcpu=sm_80", "-o=-"]);
    let output = command.args(flags.split_whitespace()).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

fn run(body: &str, flags: &str) -> (i32, String, String) {
    run_as("in.ll", body, flags)
}

/// The line with `text` and those above it, with single spaces.
fn lines_up_to(ptx: &str, text: &str, count: usize) -> Vec<String> {
    let lines: Vec<_> =
        ptx.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    let last = lines.iter().position(|line| line.contains(text)).expect(ptx);
    lines[last + 1 - count..=last].to_vec()
}

fn an_instruction_names_its_line_and_every_rule_that_led_to_it() {
    let (_, ptx, errors) = run("%y = call i32 @my.twice(i32 %x)", "--explain");
    assert_eq!(errors, "");
    let expected = [
        "// in.ll:2: %y = call i32 @my.twice(i32 %x)",
        "sad.u32 %r2, %r1, %r1, 0; // expand my.isa:4, combine my.isa:3, pattern my.isa:5",
    ];
    assert_eq!(lines_up_to(&ptx, "sad.u32", 2), expected);
    assert!(lines_up_to(&ptx, "ld.param", 2)[0].starts_with("// in.ll:1: @f("), "{ptx}");
}

fn a_folded_line_is_quoted_too() {
    let (_, ptx, _) = run("%m = mul i32 %x, %w\r\n\t%y = xor i32 %m, 77\r", "--explain");
    let expected = [
        "// in.ll:2: %m = mul i32 %x, %w",
        "// in.ll:3: %y = xor i32 %m, 77",
        "sad.u32 %r3, %r1, %r2, 0; // pattern my.isa:2",
    ];
    assert_eq!(lines_up_to(&ptx, "sad.u32", 3), expected);
}

fn compiled(path: &str, flags: &[&str]) -> String {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
    let mut command = support::ptx_llc();
    let output = command.arg(path).args(["-mcpu=sm_90", "-o=-"]).args(flags).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn explaining_changes_only_comments() {
    let code = |ptx: &str| -> Vec<String> {
        let code = ptx.lines().map(|line| line.split("//").next().unwrap().trim());
        code.filter(|line| !line.is_empty()).map(Into::into).collect()
    };
    for path in ["examples/saxpy.ll", "tests/bitcode/instructions.ll", "tests/bitcode/debug.ll"] {
        for level in ["-O0", "-O2"] {
            let explained = compiled(path, &[level, "--explain"]);
            assert_eq!(code(&explained), code(&compiled(path, &[level])), "{path}");
            let is_bare = |line: &&str| {
                ["\tmov", "\tld", "\tst", "\t@", "\tbra"].iter().any(|it| line.starts_with(it))
                    && !line.contains("pattern isa/ptx/")
            };
            let mut lines = explained.lines().zip(explained.lines().skip(1));
            assert_eq!(lines.find(|(above, line)| is_bare(line) && !above.contains(" asm ")), None);
        }
    }
}

fn bitcode_is_described_by_its_operations() {
    let ptx = compiled("tests/bitcode/instructions.22.bc", &["--explain"]);
    let is_place = |line: &str| line.contains("instructions.22.bc:");
    assert!(ptx.lines().any(|line| is_place(line) && line.contains("(i32, i32) -> i32")), "{ptx}");
}

fn hostile_text_stays_in_its_comment() {
    let long = "x".repeat(500);
    let body = format!(
        "%\"é \u{1} */ trap;\" = add i32 %x, %w ; /* \\\n\
         call void asm sideeffect \"/* opens\", \"\"()\n\
         call void asm sideeffect \"closes */\", \"\"()\n\
         %y = sub i32 %\"é \u{1} */ trap;\", %l32 ; {long}"
    );
    let name = if cfg!(unix) { "in\ntrap;\r.ll" } else { "in.ll" };
    let (status, ptx, errors) = run_as(name, &body.replace("%l32", "%w"), "--explain -O0");
    assert_eq!(status, 0, "{errors}");
    assert!(
        ptx.contains("%\"\\C3\\A9 \\01 *\\2F trap;\" = add") && ptx.contains("xxx...\n"),
        "{ptx}"
    );
    assert!(ptx.lines().all(|line| !line.split("//").next().unwrap().contains("trap")), "{ptx}");
    support::assemble(&support::find_ptxas().unwrap(), &ptx).unwrap();
}

fn an_error_keeps_its_place() {
    let body = "%a = add i32 %x, 1\n%y = call i32 @my.late(i32 %a)";
    let plain = run(body, "");
    assert!(plain.2.starts_with("in.ll:3:1: error: `my.late` needs hasSM90"), "{}", plain.2);
    assert_eq!(run(body, "--explain"), plain);
    let help = "help: my.isa:11 does not fire on `my.late`: it needs hasSM90, which sm_80 with PTX \
        7.0 does not meet\n";
    assert_eq!(run(body, "--why-not=my.isa:11").2, plain.2 + help);
}

/// What is said about a rule on the last line of `body`.
#[track_caller]
fn expect(line: u32, body: &str, flags: &str, reason: &str) {
    let (status, _, errors) = run(body, &format!("--why-not=my.isa:{line} {flags}"));
    let start = format!("in.ll:{}: my.isa:{line} ", 1 + body.lines().count());
    let is_it = |line: &str| line.starts_with(&start) && line.contains(reason);
    assert!(status == 0 && errors.lines().any(is_it), "no {reason:?} in:\n{errors}");
}

fn why_not_names_the_test_that_failed() {
    let product = "%m = mul i32 %x, %w\n";
    expect(2, &format!("{product}%y = xor i32 %m, 77"), "", "fires on `xor(i32, i32) -> i32`");
    expect(2, &format!("{product}%y = xor i32 %m, 76"), "", ": operand 2 is 76, not 77");
    expect(
        2,
        "%m = and i32 %x, %w\n%y = xor i32 %m, 77",
        "",
        ": operand 1 is `and`, not a constant or `mul`",
    );
    let reused = format!("{product}store i32 %m, ptr addrspace(1) %p\n%y = xor i32 %m, 77");
    expect(2, &reused, "", ": `once mul(a: i32, b)` has another use, or is in another block");
    expect(3, "%y = udiv i32 %x, 1000", "", ": `c == 1001` does not hold");
    expect(3, "%y = udiv i32 %x, %w", "", ": operand 2 is `load`, not a constant");
    expect(6, "%y = sub i32 %x, %w", "", ": the operation lacks the flag `nsw`");
    expect(6, "%y = sub nsw i32 %x, %w", "", ": it needs hasSM90, which sm_80 with PTX 7.0");
    let wide = "%e = zext i32 %w to i64\n%d = sub nsw i64 %l, %e store i64 %d, ptr addrspace(1) %p \
        %y = add i32 %x, 0";
    expect(6, wide, "", ": the type of the operation is i64, not i16 or i32");
    let load = "%y = load i32, ptr addrspace(1) %p";
    expect(8, load, "", ": the ordering of the operation is weak, not volatile");
}

fn why_not_names_the_rule_that_came_first() {
    expect(7, "%y = udiv i32 %x, 1001", "", ": my.isa:5 outranks it");
    expect(9, "%y = urem i32 %x, 8", "", "rewrites it first");
    expect(10, "%y = sdiv i32 %x, %w", "", "takes it, so it is not expanded");
    expect(3, "%y = udiv i32 %x, 1001", "-O0", ": optimisation is off");
}

fn why_not_takes_an_instruction_and_refuses_what_is_no_rule() {
    let body = "%y = xor i32 %x, %w";
    let (_, _, errors) = run(body, "--why-not=MAGIC");
    assert!(
        errors.contains("in.ll:2: my.isa:2 does not fire on `xor(i32, i32) -> i32`"),
        "{errors}"
    );
    let (status, _, errors) = run(body, "--why-not=my.isa:1");
    assert_eq!(status, 1);
    assert!(errors.ends_with("names no rule\nhelp: the nearest rule is at my.isa:2\n"), "{errors}");
}
