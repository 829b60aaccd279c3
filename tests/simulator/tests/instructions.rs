//! The simulator against values worked out from the PTX manual, and what it must refuse.

use ptx_simulator::{Device, Grid, Result};

/// Runs `code` on `threads` threads, and gives each one's `%d`.
fn run(threads: usize, code: &str) -> Result<Vec<u64>> {
    let ptx = format!(
        ".const .align 4 .b8 table[8] = {{1, 2, 3, 4}};
        .shared .align 4 .b8 common[256];
        .func takes_word(.param .b32 x) {{ ret; }}
        .entry test(.param .u64 out) {{
            .local .align 4 .b8 own[8];
            .reg .pred %p, %q; .reg .b16 %h; .reg .b32 %r, %t; .reg .b64 %d, %a, %b;
            mov.u32 %t, %tid.x;
            {code}
            ld.param.u64 %a, [out];
            mad.wide.u32 %a, %t, 8, %a;
            st.b64 [%a], %d;
        }}"
    );
    let mut device = Device::load(&ptx)?;
    let out = device.allocate(vec![0; 8 * threads], 8)?;
    device.launch("test", Grid::linear(1, threads), &[out.to_le_bytes().to_vec()])?;
    let (words, _) = device.bytes(out, 8 * threads)?.as_chunks();
    Ok(words.iter().copied().map(u64::from_le_bytes).collect())
}

/// Gives each thread's `%r`.
fn run32(threads: usize, code: &str) -> Vec<u64> {
    run(threads, &format!("{code} cvt.u64.u32 %d, %r;")).unwrap()
}

#[test]
fn words() {
    for (code, expected) in [
        ("shl.b32 %r, 1, 32;", 0),
        ("shr.s32 %r, -8, 100;", 0xFFFF_FFFF),
        ("mul.hi.s32 %r, -2, 0x40000001;", 0xFFFF_FFFF),
        ("mul24.hi.u32 %r, 0x1FFFFFF, 0x10000;", 0xFF_FFFF),
        ("add.sat.s32 %r, 0x7FFFFFFF, 1;", 0x7FFF_FFFF),
        ("sub.cc.u32 %r, 0, 1; subc.u32 %r, 5, 1;", 3),
        ("add.s16x2 %r, 0x1FFFF, 0x10001;", 0x2_0000),
        ("rem.s32 %r, -7, 4;", 0xFFFF_FFFD),
        ("bfe.s32 %r, 0x80000000, 28, 8;", 0xFFFF_FFF8),
        ("bfi.b32 %r, 0xAB, 0x11111111, 28, 8;", 0xB111_1111),
        ("bfind.s32 %r, -2;", 0),
        ("bfind.shiftamt.u32 %r, 0;", 0xFFFF_FFFF),
        ("shf.l.wrap.b32 %r, 0xF0000000, 1, 36;", 0x1F),
        ("shf.r.clamp.b32 %r, 1, 2, 36;", 2),
        ("prmt.b32 %r, 0x33221180, 0x77665544, 0x8751;", 0xFF77_5511),
        ("prmt.b32.b4e %r, 0x33221100, 0x77665544, 1;", 0x6677_0011),
        ("lop3.b32 %r, 0xF0, 0xCC, 0xAA, 0x1A;", 0x1A),
        ("dp4a.u32.s32 %r, 0x020000FF, 0x030000FF, 1000;", 751),
        ("ld.const.s8 %r, [table+3];", 4),
        ("cvt.sat.s8.s32 %r, -200;", 0xFFFF_FF80),
        ("cvt.rni.s32.f32 %r, 2.5;", 2),
        ("cvt.rzi.u32.f32 %r, -3.0;", 0),
        ("cvt.rzi.s32.f64 %r, 0d7FF8000000000000;", 0x8000_0000),
        ("cvt.rp.f32.u32 %r, 0x1000001;", 0x4B80_0001),
        ("cvt.rn.f16x2.f32 %r, 1.0, 65520.0;", 0x3C00_7C00),
        ("add.rp.f32 %r, 1.0, 0f00000001;", 0x3F80_0001),
        ("add.rp.ftz.f32 %r, 1.0, 0f00000001;", 0x3F80_0000),
        ("sub.rm.f32 %r, 1.0, 1.0;", 0x8000_0000),
        ("mul.rz.f32 %r, 0f7F000000, 4.0;", 0x7F7F_FFFF),
        ("div.rz.f32 %r, 1.0, 3.0;", 0x3EAA_AAAA),
        ("min.f32 %r, 0f00000000, 0f80000000;", 0x8000_0000),
        ("max.f32 %r, 0f7FC00000, -1.0;", 0xBF80_0000),
        ("max.NaN.f32 %r, 0f7FC00000, -1.0;", 0x7FFF_FFFF),
        ("setp.ltu.f32 %p|%q, 0f7FC00000, 1.0; selp.b32 %r, 1, 2, %q;", 2),
    ] {
        assert_eq!(run32(1, code), [expected], "{code}");
    }
}

#[test]
fn doubles_round_once() {
    for (code, expected) in [
        ("sqrt.rn.f64 %d, 2.0;", 0x3FF6_A09E_667F_3BCD),
        ("sqrt.rz.f64 %d, 2.0;", 0x3FF6_A09E_667F_3BCC),
        ("sqrt.rp.f64 %d, 4.0;", 0x4000_0000_0000_0000),
        // The product is halfway between two doubles, and the tiny addend decides.
        ("fma.rn.f64 %d, 0d3FF0000000000001, 1.5, 0d8000000000000001;", 0x3FF8_0000_0000_0001),
        ("fma.rn.f64 %d, 0d3FF0000000000001, 1.5, 0d0000000000000000;", 0x3FF8_0000_0000_0002),
    ] {
        assert_eq!(run(1, code).unwrap(), [expected], "{code}");
    }
}

#[test]
fn threads_meet() {
    assert_eq!(run32(4, "shfl.sync.up.b32 %r, %t, 1, 0, 15;"), [0, 0, 1, 2]);
    assert_eq!(run32(4, "shfl.sync.idx.b32 %r, %t, 1, 0x1E1F, 15;"), [1, 1, 3, 3]);
    assert_eq!(run32(4, "redux.sync.add.u32 %r, %t, 15;"), [6; 4]);
    assert_eq!(run32(3, "setp.ne.u32 %p, %t, 1; vote.sync.ballot.b32 %r, %p, 7;"), [5; 3]);
    assert_eq!(run32(3, "and.b32 %r, %t, 1; match.any.sync.b32 %r, %r, 7;"), [5, 2, 5]);
    assert_eq!(run32(3, "setp.ne.u32 %p, %t, 1; mov.b32 %r, 0; @%p activemask.b32 %r;"), [5, 0, 5]);
    assert_eq!(run32(64, "setp.lt.u32 %p, %t, 40; bar.red.popc.u32 %r, 0, %p;"), [40; 64]);
}

#[test]
fn a_race_shows() {
    let count = |update| {
        let code = format!("st.shared.u32 [common], 0; bar.sync 0; {update} bar.sync 0;");
        run32(64, &format!("{code} ld.shared.u32 %r, [common];"))[0]
    };
    assert_eq!(count("red.shared.add.u32 [common], 1;"), 64);
    assert!(
        count("ld.shared.u32 %r, [common]; add.u32 %r, %r, 1; st.shared.u32 [common], %r;") < 64
    );
}

#[test]
fn what_was_never_written_is_junk() {
    for code in ["", "ld.local.u32 %r, [own];", "ld.shared.u32 %r, [common];"] {
        assert_ne!(run32(1, code), [0], "{code}");
    }
}

#[test]
fn undefined_behaviour_is_an_error() {
    for (code, message) in [
        ("ld.local.u32 %r, [own+2];", "misaligned"),
        ("ld.local.u64 %d, [own];", "misaligned"),
        ("ld.local.u32 %r, [own+8];", "no object"),
        ("mov.u64 %a, own; ld.u32 %r, [%a];", "no object"),
        ("cvta.shared.u64 %a, common; ld.shared.u32 %r, [%a];", "no object"),
        ("ld.global.u32 %r, [common];", "accessed as Global"),
        (
            "stacksave.u64 %b; alloca.u64 %a, 8; stackrestore.u64 %b; st.local.u8 [%a], 0;",
            "no object",
        ),
        ("st.const.u32 [table], 0;", "read-only"),
        ("st.param.u64 [out], 0;", "read-only"),
        ("cvta.local.u64 %a, own; atom.add.u32 %r, [%a], 1;", "atomic update of Local"),
        ("add.u32 %r, %h, 1;", "16 bits instead of 32"),
        ("addc.u32 %r, 1, 1;", "carry"),
        ("cvt.s32.f32 %r, 1.0;", "is missing"),
        ("{ .param .b64 x; call takes_word, (x); }", "is passed for"),
        ("all: .branchtargets only; only: brx.idx 1, all;", "past the table"),
        ("bar.sync %t;", "deadlock"),
        ("shfl.sync.up.b32 %r, %t, 1, 0, 1;", "own mask"),
        ("frobnicate.b32 %r;", "unknown"),
        ("add.sideways.u32 %r, 1, 1;", "unknown"),
        ("trap;", "traps"),
    ] {
        let error = run(2, code).expect_err(code);
        assert!(error.contains(message), "{code}: {error}");
    }
}
