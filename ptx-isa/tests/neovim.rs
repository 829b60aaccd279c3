//! A real editor as the server's client. It is ignored without `nvim`.

#[macro_use]
mod harness;
mod support;

use std::fs;
use std::path::Path;
use std::process::Command;

use libtest_mimic::Arguments;

use self::harness::Run;
use self::support::folder;

const BEFORE: &str = r#"/// Adds a number to itself.
inst TWICE(value:i32)->(d:i32){asm "add.s32 $d, $value, $value /* 𝒳é */";requires hasSM8;}
"#;

const AFTER: &str = r#"/// Adds a number to itself.
inst TWICE(value: i32) -> (d: i32) {
    asm "add.s32 $d, $value, $value /* 𝒳é */";
    requires hasSM80;
}
"#;

fn main() {
    let is_missing = Command::new("nvim").arg("--version").output().is_err();
    let trials = tests![neovim_edits_an_extension].map(|trial| trial.with_ignored_flag(is_missing));
    libtest_mimic::run(&Arguments::from_args(), trials.into()).exit();
}

fn neovim_edits_an_extension() {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    let folder = folder(&[("my.isa", BEFORE)]);
    let mut nvim = Command::new("nvim");
    nvim.current_dir(&folder).args(["--headless", "--clean", "-n"]);
    nvim.envs(["XDG_CACHE_HOME", "XDG_STATE_HOME", "TMPDIR"].map(|name| (name, folder.path())));
    nvim.env("PLUGIN", package.join("../editors/neovim"));
    nvim.env("SERVER", env!("CARGO_BIN_EXE_ptx-isa"));
    nvim.env("SCRIPT", package.join("tests/support/neovim.lua"));
    nvim.args(["--cmd", "let &runtimepath .= ',' . $PLUGIN | let g:ptx_isa = $SERVER"]);
    nvim.args(["-c", "lua dofile(vim.env.SCRIPT)"]);
    let expected = [
        "marked: hasSM8\n",
        "highlight: isaDeclaration\n",
        "add.s32 d, value, value",
        "references: 3\n",
        "definition: targets.isa predicate hasSM80 = sm >= 80;\n",
    ];
    Run::of(&mut nvim).expect(0, &expected);
    assert_eq!(fs::read_to_string(folder.path().join("my.isa")).unwrap(), AFTER);
}
