//! Runs `ptx-isa doc`. The tests that need `$CHROMIUM`, or `chromium` on the path, are ignored
//! without it.

#[macro_use]
mod harness;
mod support;

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use libtest_mimic::Arguments;
use tempfile::TempDir;

use self::harness::Run;
use self::support::folder;

/// Each piece of markup would set the page's title if it were taken for markup.
const HOSTILE: &str = r#"// A <script>document.title='broken'</script> file.
ptx 6.0, 6.4, 7.0;
target sm_70 since 6.0;
target sm_80 since 7.0;
predicate isOld = ptx < 7.0;
table Mark { plain ""; loud "<img src=x onerror=document.title='broken'>"; }

/// Evil `</code><script>document.title='broken'</script>` &amp; "' onload='x <!-- \u2028.
inst EVIL(mark: Mark, a: i32) {
    asm "evil<svg/onload=document.title='broken'>{.$mark} $a";
    intrinsic "evil.<b>";
    requires isOld;
}

/// </p><img src=x onerror=document.title='broken'>
expand my.twice(a: i32) -> i32 => add(a, a);
"#;

fn main() {
    let is_missing = chromium().arg("--version").output().is_err();
    let in_browser = tests![the_search_finds_names_opcodes_and_words, hostile_text_does_not_run];
    let mut trials = Vec::from(in_browser.map(|trial| trial.with_ignored_flag(is_missing)));
    trials.extend(tests![text_is_escaped, a_removed_instruction_has_a_last_version]);
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn chromium() -> Command {
    Command::new(env::var_os("CHROMIUM").unwrap_or("chromium".into()))
}

/// Writes the reference to the folder `isa-doc`.
fn document(args: &[&str]) -> TempDir {
    let folder = folder(&[("my.isa", HOSTILE)]);
    let mut command = Command::new(env!("CARGO_BIN_EXE_ptx-isa"));
    Run::of(command.arg("doc").args(args).current_dir(&folder)).expect(0, &["index.html"]);
    folder
}

fn page(folder: &TempDir, name: &str) -> String {
    fs::read_to_string(folder.path().join("isa-doc").join(name)).unwrap()
}

/// Opens a page from its file, runs a script in it, and gives what that returns.
fn evaluate(folder: &TempDir, name: &str, script: &str) -> String {
    let harness = format!(
        "<script>addEventListener('load', () => {{
            const input = document.querySelector('input');
            const links = () => [...document.querySelectorAll('#results:not([hidden]) a')];
            const type = (text) => {{ input.value = text; input.dispatchEvent(new Event('input')); }};
            const best = (text) => (type(text), links()[0]?.getAttribute('href'));
            document.body.textContent = ['', (() => {{ {script} }})(), ''].join('@@');
        }})</script>"
    );
    let path = folder.path().join("isa-doc/test.html");
    fs::write(&path, page(folder, name) + &harness).unwrap();
    let mut command = chromium();
    command.args(["--headless", "--disable-gpu", "--no-first-run", "--dump-dom"]);
    command.args([
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
    ]);
    command.arg(format!("--user-data-dir={}", folder.path().join("profile").display()));
    command.args(is_root(folder.path()).then_some("--no-sandbox"));
    let output = command.arg(format!("file://{}?q=activemask", path.display())).output().unwrap();
    let dom = String::from_utf8(output.stdout).unwrap();
    dom.split("@@").nth(1).unwrap_or_else(|| panic!("{}", output.stderr.escape_ascii())).into()
}

/// Chromium's sandbox does not start as root.
#[cfg(unix)]
fn is_root(own_folder: &Path) -> bool {
    std::os::unix::fs::MetadataExt::uid(&own_folder.metadata().unwrap()) == 0
}

#[cfg(not(unix))]
fn is_root(_: &Path) -> bool {
    false
}

fn the_search_finds_names_opcodes_and_words() {
    let folder = document(&[]);
    let script = "return [
        links()[0].getAttribute('href'),
        document.getElementById('content').hidden,
        best('mad'),
        best('  llvm.nvvm.match.any.sync.i64 '),
        best('shfl.sync.bfly'),
        best('swap.lo.hi'),
        best('picks one thread'),
        best('no such thing ((['),
        (type('llvm'), links().length),
        (document.dispatchEvent(new KeyboardEvent('keydown', { key: 'Escape' })), links().length),
        document.getElementById('content').hidden,
    ].join(' ')";
    let expected = "inst.ACTIVEMASK.html true inst.MAD.html inst.MATCH_ANY.html#form-2 \
        inst.SHFL.html#form-1 intrinsics.rules_upgrade.html#llvm.nvvm.swap.lo.hi.b64 \
        inst.ELECT.html  100 0 false";
    let found = evaluate(&folder, "index.html", script);
    assert_eq!(found, expected);
    for (name, anchor) in found.split(' ').filter_map(|link| link.split_once('#')) {
        assert!(page(&folder, name).contains(&format!("id=\"{anchor}\"")), "{name}#{anchor}");
    }
}

fn hostile_text_does_not_run() {
    let folder = document(&["my.isa"]);
    let script = "type('evil');
        const foreign = document.querySelectorAll('main :is(script, img, svg, b)');
        const isShown = document.getElementById('results').textContent.includes('<script>');
        return [document.title, foreign.length, links().length, isShown].join(' ')";
    assert_eq!(evaluate(&folder, "inst.EVIL.html", script), "EVIL 0 3 true");
}

fn text_is_escaped() {
    let folder = document(&["my.isa"]);
    for name in ["index.html", "inst.EVIL.html", "intrinsics.my.html"] {
        let page = page(&folder, name);
        let content = page.split_once("<main>").unwrap().1;
        for markup in ["<script", "<img", "<svg", "<b>", "<!--", "&amp;", "'broken'"] {
            assert!(!content.contains(markup), "{name} has {markup}:\n{content}");
        }
        assert!(content.contains("document.title=&#39;broken&#39;"), "{content}");
    }
}

fn a_removed_instruction_has_a_last_version() {
    let page = page(&document(&["my.isa"]), "inst.EVIL.html");
    assert!(page.contains(r#"title="sm_70">6.0 to 6.4</td><td></td></tr>"#), "{page}");
}
