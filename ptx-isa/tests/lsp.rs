//! Talks to `ptx-isa lsp` over its standard input and output.

mod support;

use std::collections::BTreeMap;
use std::fs;
use std::io::BufReader;
use std::process::{Child, ChildStdout, Command, Stdio};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};
use tempfile::TempDir;

use self::support::folder;

const ROOT: &str = "include \"targets.isa\";\ninclude \"rules/sum.isa\";\n";
const TARGETS: &str = "ptx 7.0;\ntarget sm_70, sm_80 since 7.0;\npredicate hasSM80 = sm >= 80;\n";
const SUM: &str = r#"/// Adds two numbers.
inst SUM(a: T, b: T) -> (d: T) for T in [f32, f64] {
    asm "add.$T $d, $a, $b";
    requires hasSM80;
}
"#;

/// An editor in a checkout with a tiny built-in description.
struct Editor {
    folder: TempDir,
    server: Child,
    output: BufReader<ChildStdout>,
    /// Counts requests and edits.
    serial: i32,
    /// The last that was published for each file, by its name.
    diagnostics: BTreeMap<String, Value>,
}

impl Editor {
    fn start(files: &[(&str, &str)]) -> Editor {
        let builtin = [
            ("isa/ptx/ptx.isa", ROOT),
            ("isa/ptx/targets.isa", TARGETS),
            ("isa/ptx/rules/sum.isa", SUM),
        ];
        let folder = folder(&[&builtin, files].concat());
        let mut command = Command::new(env!("CARGO_BIN_EXE_ptx-isa"));
        command.arg("lsp").current_dir(&folder).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut server = command.spawn().unwrap();
        let output = BufReader::new(server.stdout.take().unwrap());
        let mut editor = Editor { folder, server, output, serial: 0, diagnostics: BTreeMap::new() };
        let answer = editor.request("initialize", json!({ "capabilities": {} })).unwrap();
        assert_eq!(answer["capabilities"]["hoverProvider"], true);
        editor.notify("initialized", json!({}));
        editor
    }

    fn uri(&self, name: &str) -> String {
        let folder = self.folder.path().canonicalize().unwrap();
        format!("file://{}/{}", folder.display(), name.replace(' ', "%20"))
    }

    fn notify(&mut self, method: &str, params: Value) {
        let message = Message::from(Notification::new(method.into(), params));
        message.write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    fn receive(&mut self) -> Message {
        let message = Message::read(&mut self.output).unwrap().expect("the server has left");
        if let Message::Notification(Notification { params, .. }) = &message {
            let name = params["uri"].as_str().unwrap().replace(&self.uri(""), "");
            self.diagnostics.insert(name.replace("%20", " "), params.clone());
        }
        message
    }

    /// The result, or the error's code.
    fn request(&mut self, method: &str, params: Value) -> Result<Value, i32> {
        self.serial += 1;
        let message = Message::from(Request::new(self.serial.into(), method.into(), params));
        message.write(self.server.stdin.as_mut().unwrap()).unwrap();
        loop {
            if let Message::Response(response) = self.receive() {
                return response.response_result.map_err(|error| error.code);
            }
        }
    }

    fn open(&mut self, name: &str, text: &str) {
        self.serial += 1;
        let uri = self.uri(name);
        let document =
            json!({ "uri": uri, "languageId": "isa", "version": self.serial, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
        self.settle(name);
    }

    fn change(&mut self, name: &str, text: &str) {
        self.serial += 1;
        let document = json!({ "uri": self.uri(name), "version": self.serial });
        let params = json!({ "textDocument": document, "contentChanges": [{ "text": text }] });
        self.notify("textDocument/didChange", params);
        self.settle(name);
    }

    /// Waits for the diagnostics of the last edit. Those of other files come before any answer.
    fn settle(&mut self, name: &str) {
        while self.diagnostics.get(name).is_none_or(|last| last["version"] != self.serial) {
            self.receive();
        }
        assert_eq!(self.request("unheard/of", Value::Null), Err(-32601));
    }

    fn ask(&mut self, method: &str, name: &str, line: u32, character: u32) -> Value {
        let params = json!({
            "textDocument": { "uri": self.uri(name) },
            "position": { "line": line, "character": character },
            "context": { "includeDeclaration": true, "triggerKind": 1 },
            "options": { "tabSize": 4, "insertSpaces": true },
        });
        self.request(&format!("textDocument/{method}"), params).unwrap()
    }

    fn places(&mut self, method: &str, name: &str, line: u32, character: u32) -> Vec<String> {
        let places = self.ask(method, name, line, character);
        let brief = |place: &Value| {
            let name = place["uri"].as_str().unwrap().replace(&self.uri(""), "");
            format!("{name} {}", range(&place["range"]))
        };
        places.as_array().unwrap().iter().map(brief).collect()
    }

    fn marks(&self, name: &str) -> Vec<String> {
        let brief = |one: &Value| {
            format!(
                "{} {} {}",
                one["severity"],
                range(&one["range"]),
                one["message"].as_str().unwrap()
            )
        };
        self.diagnostics[name]["diagnostics"].as_array().unwrap().iter().map(brief).collect()
    }

    fn quit(mut self) {
        assert_eq!(self.request("shutdown", Value::Null), Ok(Value::Null));
        self.notify("exit", Value::Null);
        assert!(self.server.wait().unwrap().success());
    }
}

fn range(range: &Value) -> String {
    let [start, end] = [&range["start"], &range["end"]];
    format!("{}:{}-{}:{}", start["line"], start["character"], end["line"], end["character"])
}

const NONE: [&str; 0] = [];

#[test]
fn an_unsaved_edit_marks_and_clears_other_files() {
    let mut editor = Editor::start(&[]);
    editor.open("isa/ptx/targets.isa", TARGETS);
    assert_eq!(editor.marks("isa/ptx/targets.isa"), NONE);
    editor.change("isa/ptx/targets.isa", &TARGETS.replace("hasSM80", "hasSM81"));
    let expected = "1 3:13-3:20 unknown predicate `hasSM80`\nhelp: did you mean `hasSM81`?";
    assert_eq!(editor.marks("isa/ptx/rules/sum.isa"), [expected]);
    editor.change("isa/ptx/targets.isa", &format!("{TARGETS}predicate idle = sm < 80;"));
    assert_eq!(editor.marks("isa/ptx/rules/sum.isa"), NONE);
    assert!(editor.marks("isa/ptx/targets.isa")[0].starts_with("2 3:10-3:14 the predicate `idle`"));
    editor.quit();
}

#[test]
fn positions_count_utf16_whatever_the_line_ends() {
    let mut editor = Editor::start(&[]);
    let text = "\u{FEFF}def a = [\"𝒳é\", hasSM80];\r\ndef b = [\"𝒳é\", nonsense];\r\n";
    editor.open("not saved.isa", text);
    assert_eq!(editor.marks("not saved.isa"), ["1 1:16-1:24 unknown name `nonsense`"]);
    let expected = [
        "isa/ptx/targets.isa 2:10-2:17",
        "isa/ptx/rules/sum.isa 3:13-3:20",
        "not%20saved.isa 0:17-0:24",
    ];
    assert_eq!(editor.places("references", "not saved.isa", 0, 17), expected);
    assert_eq!(editor.places("references", "not saved.isa", 0, 16), NONE);
    assert_eq!(editor.places("definition", "not saved.isa", 99, 99), NONE);
    editor.quit();
}

#[test]
fn the_rest_of_a_file_with_syntax_errors_has_symbols() {
    let mut editor = Editor::start(&[]);
    let text = "def a = (;\ntable T { x }\ndef sum(x) = SUM(x, a);\npattern not(p) => SU";
    editor.open("my.isa", text);
    assert_eq!(editor.marks("my.isa").len(), 3);
    let symbols = editor.ask("documentSymbol", "my.isa", 0, 0);
    let names: Vec<_> = symbols.as_array().unwrap().iter().map(|one| &one["name"]).collect();
    assert_eq!(names, ["a", "T", "sum"]);
    assert_eq!(editor.places("definition", "my.isa", 2, 14), ["isa/ptx/rules/sum.isa 1:5-1:8"]);
    assert_eq!(editor.places("definition", "my.isa", 2, 20), ["my.isa 0:4-0:5"]);

    let hover = editor.ask("hover", "my.isa", 2, 14);
    let hover = hover["contents"]["value"].as_str().unwrap();
    assert!(["Adds two", "add.f32 d, a, b", "add.f64 d"].iter().all(|part| hover.contains(part)));
    let completions = editor.ask("completion", "my.isa", 3, 20);
    let sum = completions.as_array().unwrap().iter().find(|one| one["label"] == "SUM").unwrap();
    assert_eq!(sum["documentation"]["value"], "Adds two numbers.");
    assert_eq!(editor.ask("formatting", "my.isa", 0, 0), Value::Null);
    editor.quit();
}

#[test]
fn an_included_file_is_checked_as_part_of_its_root() {
    let root = "include \"parts/part.isa\";\ndef width = 32;\n";
    let part = "def twice = 2 * width;\n";
    let mut editor = Editor::start(&[("my/root.isa", root), ("my/parts/part.isa", part)]);
    editor.open("my/parts/part.isa", part);
    assert_eq!(editor.marks("my/parts/part.isa"), NONE);
    assert_eq!(editor.places("definition", "my/parts/part.isa", 0, 17), ["my/root.isa 1:4-1:9"]);
    assert_eq!(editor.places("definition", "my/root.isa", 0, 12), ["my/parts/part.isa 0:0-0:0"]);

    fs::write(editor.folder.path().join("my/root.isa"), "def width = 32;").unwrap();
    editor.notify("workspace/didChangeWatchedFiles", json!({ "changes": [] }));
    editor.change("my/parts/part.isa", part);
    assert_eq!(editor.marks("my/parts/part.isa"), ["1 0:16-0:21 unknown name `width`"]);
    editor.quit();
}

#[test]
fn formatting_replaces_only_the_lines_that_change() {
    let mut editor = Editor::start(&[]);
    for (text, expected) in [
        ("def a = 1;\r\ndef b=2;\r\ndef c = 3;\r\n", Some("1:0-2:0 def b = 2;\n")),
        ("def a = 1;\ndef b = \"𝒳\";", Some("1:0-1:13 def b = \"𝒳\";\n")),
        ("def a = 1;\n", None),
    ] {
        editor.open("my.isa", text);
        let edits = editor.ask("formatting", "my.isa", 0, 0);
        let brief = |edit: &Value| {
            format!("{} {}", range(&edit["range"]), edit["newText"].as_str().unwrap())
        };
        assert_eq!(edits.get(0).map(brief).as_deref(), expected);
    }
    editor.quit();
}

#[test]
fn bad_messages_do_not_stop_the_server_but_a_closed_pipe_does() {
    let mut editor = Editor::start(&[]);
    editor.notify("textDocument/didOpen", json!({ "textDocument": 1 }));
    assert_eq!(editor.request("textDocument/hover", json!({})), Err(-32602));
    assert_eq!(editor.ask("hover", "absent.isa", 0, 0), Value::Null);
    editor.open("my.isa", "def a = b;");
    editor.notify(
        "textDocument/didClose",
        json!({ "textDocument": { "uri": editor.uri("my.isa") } }),
    );
    editor.receive();
    assert_eq!(editor.marks("my.isa"), NONE);
    drop(editor.server.stdin.take());
    assert_eq!(editor.server.wait().unwrap().code(), Some(1));
}
