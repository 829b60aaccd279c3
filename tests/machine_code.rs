//! Machine code that is printed and read back goes through the remaining passes unchanged.

mod support;

use std::io::Write;
use std::process::Stdio;

fn ptx_llc(args: &[&str], input: &[u8]) -> String {
    let mut command = support::ptx_llc();
    command.args(args).args(["-mcpu=sm_90a", "-mattr=+ptx80", "-o", "-"]);
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn printed_code_reads_back() {
    for input in [
        include_str!("files/run/atomics.ll"),
        include_str!("files/run/calls.ll"),
        include_str!("files/run/carry_chains.ll"),
        include_str!("files/run/switches.ll"),
        include_str!("files/select/inline_asm.ll"),
        include_str!("files/select/predication.ll"),
        include_str!("files/select/wgmma_chain.ll"),
    ] {
        let selected = ptx_llc(&["--stop-after=select"], input.as_bytes());
        let rest = "--run-pass=coalesce,copies,branches,layout,if-convert,returns";
        let finished = ptx_llc(&["--stop-after=returns"], input.as_bytes());
        assert_ne!(selected, "");
        assert_eq!(ptx_llc(&[rest], selected.as_bytes()), finished);
    }
}
