//! Runs `ptx-isa fmt`, and `ptx-isa check` for its warnings and its JSON.

mod support;

use std::fs;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use self::support::folder;

const TARGETS: &str = "ptx 7.0;\ntarget sm_70, sm_80 since 7.0;\n";
const UNTIDY: &str = "\u{FEFF}def a=1; // é\r\n\tdef b\r\n=2;";
const TIDY: &str = "def a = 1; // é\ndef b = 2;\n";

/// The exit status, the output and the messages.
fn run(folder: &TempDir, args: &[&str]) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ptx-isa"));
    let output = command.args(args).current_dir(folder).output().unwrap();
    let [out, errors] = [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    (output.status.code().unwrap(), out, errors)
}

fn read(folder: &TempDir, name: &str) -> String {
    fs::read_to_string(folder.path().join(name)).unwrap()
}

#[test]
fn fmt_rewrites_what_check_reports() {
    let root = "include \"a.isa\";\n";
    let folder = folder(&[("isa/ptx/ptx.isa", root), ("isa/ptx/a.isa", UNTIDY)]);
    let message = "error: isa/ptx/a.isa:1 is not formatted; run `ptx-isa fmt`\n";
    assert_eq!(run(&folder, &["fmt", "--check"]), (1, "".into(), message.into()));
    assert_eq!(read(&folder, "isa/ptx/a.isa"), UNTIDY);
    assert_eq!(run(&folder, &["fmt"]), (0, "".into(), "".into()));
    assert_eq!(read(&folder, "isa/ptx/a.isa"), TIDY);
    assert_eq!(run(&folder, &["fmt", "--check"]).0, 0);
}

#[test]
fn fmt_leaves_what_it_cannot_format_and_goes_on() {
    let folder = folder(&[("broken.isa", "def a=;"), ("locked.isa", UNTIDY), ("good.isa", UNTIDY)]);
    fs::write(folder.path().join("latin1.isa"), b"// \xE9").unwrap();
    let locked = folder.path().join("locked.isa");
    let mut permissions = locked.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(locked, permissions).unwrap();

    let files = ["fmt", "broken.isa", "absent.isa", "latin1.isa", "locked.isa", "good.isa"];
    let (status, _, errors) = run(&folder, &files);
    assert_eq!(status, 1);
    for part in ["broken.isa:1:7", "read `absent.isa`", "read `latin1.isa`", "write `locked.isa`"] {
        assert!(errors.contains(part), "{errors}");
    }
    let texts = ["broken.isa", "locked.isa", "good.isa"].map(|name| read(&folder, name));
    assert_eq!(texts, ["def a=;", UNTIDY, TIDY]);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 4);
    assert!(run(&folder, &["fmt"]).2.contains("name the files"));
}

#[cfg(unix)]
#[test]
fn fmt_keeps_links_and_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = folder(&[("real.isa", UNTIDY)]);
    let [real, link] = ["real.isa", "link.isa"].map(|name| folder.path().join(name));
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&real, &link).unwrap();
    assert_eq!(run(&folder, &["fmt", "link.isa"]).0, 0);
    assert_eq!(read(&folder, "real.isa"), TIDY);
    assert!(link.is_symlink());
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn warnings_fail_a_check_only_on_request() {
    let folder = folder(&[("isa/ptx/ptx.isa", &format!("{TARGETS}predicate idle = sm < 80;"))]);
    let (status, output, warnings) = run(&folder, &["check"]);
    assert!(status == 0 && output.starts_with("ok"));
    assert!(warnings.starts_with("warning: the predicate `idle` is never used\n --> isa/ptx/"));
    assert_eq!(run(&folder, &["check", "--deny-warnings"]), (1, "".into(), warnings));
}

#[test]
fn check_prints_json_for_programs() {
    let text = "def é = 1;\ndef a = \"é\"; def a = 2;\n";
    let folder = folder(&[("isa/ptx/ptx.isa", TARGETS), ("my.isa", text)]);
    assert_eq!(run(&folder, &["check", "--message-format=json"]), (0, "".into(), "".into()));

    let (status, output, errors) = run(&folder, &["check", "my.isa", "--message-format=json"]);
    assert_eq!((status, &*errors), (1, ""));
    let all: Vec<Value> = output.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let place = |column: u32| {
        let [start, end] =
            [column, column + 1].map(|column| json!({ "line": 2, "column": column }));
        json!({ "file": "my.isa", "start": start, "end": end })
    };
    assert_eq!(all.len(), 2);
    assert_eq!(all[1]["severity"], "error");
    assert_eq!(all[1]["message"], "`a` is declared twice");
    assert_eq!(all[1]["place"], place(18));
    assert_eq!(all[1]["related"], json!([{ "place": place(5), "label": "first declared here" }]));
    assert!(all[1]["rendered"].as_str().unwrap().contains("--> my.isa:2:18"));
}
