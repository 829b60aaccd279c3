//! `ptx-isa doc`: a reference in HTML that needs no server.
//!
//! Each instruction has a page, and so has each file that defines intrinsics by rules. Only the
//! search needs a script.

mod availability;
mod html;
mod pages;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use ptx_isel_dsl::catalog::{Catalog, Instruction, Intrinsic};
use serde_json::json;

use self::html::{Html, each, html};
use crate::Outcome;
use crate::layers::Layers;
use crate::list::summary;

#[derive(clap::Args)]
pub struct Options {
    /// As for `check`; only what this file declares is described
    file: Option<PathBuf>,
    /// Where to write the pages
    #[arg(short, long, value_name = "FOLDER", default_value = "isa-doc")]
    output: PathBuf,
}

/// What one `.isa` file declares.
struct Section<'a> {
    title: String,
    comment: &'a str,
    /// Each with the name of its page.
    instructions: Vec<(&'a Instruction, String)>,
    /// Those that its rules give a meaning, and the name of their page.
    intrinsics: (Vec<&'a Intrinsic>, String),
}

pub fn run(options: &Options) -> Outcome {
    let catalog = Layers::of(options.file.as_deref()).catalog()?;
    let sections = sections(&catalog);
    let mut files = vec![
        (
            "index.html".to_owned(),
            page(&sections, "PTX reference", "", pages::index(&catalog, &sections)),
        ),
        ("style.css".into(), include_str!("style.css").into()),
        ("search.js".into(), include_str!("search.js").into()),
        ("entries.js".into(), entries(&sections)),
    ];
    for section in &sections {
        for (inst, name) in &section.instructions {
            files.push((
                name.clone(),
                page(&sections, &inst.name, name, pages::instruction(&catalog, inst)),
            ));
        }
        let (intrinsics, name) = &section.intrinsics;
        if !intrinsics.is_empty() {
            files.push((
                name.clone(),
                page(&sections, &section.title, name, pages::intrinsics(&catalog, section)),
            ));
        }
    }
    let folder = &options.output;
    fs::create_dir_all(folder)
        .and_then(|()| files.iter().try_for_each(|(name, text)| fs::write(folder.join(name), text)))
        .map_err(|error| format!("error: cannot write to `{}`: {error}\n", folder.display()))?;
    Ok(format!("ok: {}\n", folder.join("index.html").display()))
}

fn is_in(source: &str, file: &str) -> bool {
    source.rsplit_once(':').is_some_and(|(path, _)| path == file)
}

fn sections(catalog: &Catalog) -> Vec<Section<'_>> {
    // Some file systems take `ADD` and `Add` for one name.
    let mut taken = BTreeMap::new();
    let mut page_name = |kind: &str, name: &str| {
        let name = format!("{kind}.{}", name.replace(|c: char| !c.is_ascii_alphanumeric(), "_"));
        match *taken.entry(name.to_lowercase()).and_modify(|count| *count += 1).or_insert(1) {
            1 => format!("{name}.html"),
            count => format!("{name}.{count}.html"),
        }
    };
    let mut sections = Vec::new();
    let root = catalog.files.first().and_then(|(path, _)| Path::new(path).parent());
    for (path, comment) in &catalog.files {
        let short = root.and_then(|root| Path::new(path).strip_prefix(root).ok());
        let title = short.unwrap_or(Path::new(path)).with_extension("").display().to_string();
        let own = catalog.instructions.iter().filter(|inst| is_in(&inst.source, path));
        let instructions: Vec<_> = own.map(|inst| (inst, page_name("inst", &inst.name))).collect();
        let has_rule = |intrinsic: &&Intrinsic| {
            intrinsic
                .rules
                .iter()
                .any(|rule| rule.instruction.is_none() && is_in(&rule.source, path))
        };
        let intrinsics: Vec<_> = catalog.intrinsics.iter().filter(has_rule).collect();
        if !instructions.is_empty() || !intrinsics.is_empty() {
            let intrinsics = (intrinsics, page_name("intrinsics", &title));
            sections.push(Section { title, comment, instructions, intrinsics });
        }
    }
    sections
}

/// What can be searched for, as `search.js` takes it.
fn entries(sections: &[Section<'_>]) -> String {
    let mut pages = Vec::new();
    for section in sections {
        for (inst, url) in &section.instructions {
            let mut seen = BTreeSet::new();
            let mut entries = vec![json!([inst.name, ""])];
            for (number, form) in inst.forms.iter().enumerate() {
                let opcode = form.asm.split(' ').take(1);
                let intrinsics = form.intrinsics.iter().filter_map(|it| it.split('(').next());
                let new = opcode.chain(intrinsics).filter(|name| seen.insert(*name));
                entries.extend(new.map(|name| json!([name, pages::form_anchor(number)])));
            }
            let about = format!("{}: {}", inst.name, summary(&inst.doc));
            pages.push(json!({ "url": url, "about": about, "text": inst.doc.join(" "), "entries": entries }));
        }
        let (intrinsics, url) = &section.intrinsics;
        let names: BTreeSet<_> = intrinsics.iter().map(|intrinsic| &intrinsic.name).collect();
        let entries: Vec<_> = names.iter().map(|name| json!([name, name])).collect();
        let about = format!("An intrinsic that a rule of {} rewrites.", section.title);
        pages.push(json!({ "url": url, "about": about, "text": "", "entries": entries }));
    }
    format!("startSearch({});\n", json!(pages))
}

fn navigation(sections: &[Section<'_>], current: &str) -> Html {
    each(sections, |section| {
        let (intrinsics, name) = &section.intrinsics;
        let own = section.instructions.iter().map(|(inst, name)| (&*inst.name, name));
        let links: Vec<_> =
            own.chain(intrinsics.first().map(|_| ("other intrinsics", name))).collect();
        let is_open = links.iter().any(|(_, name)| *name == current);
        let links = each(links, |(text, name)| {
            let state = if name == current { "page" } else { "false" };
            html!(r#"<a href="{}" aria-current="{}">{}</a>"#, name, state, text)
        });
        let open = if is_open { "open" } else { "" };
        html!("<details {}><summary>{}</summary>{}</details>\n", open, section.title, links)
    })
}

fn page(sections: &[Section<'_>], title: &str, name: &str, content: Html) -> String {
    let page = html!(
        r#"<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{}</title>
<link rel="stylesheet" href="style.css">
<script defer src="search.js"></script>
<script defer src="entries.js"></script>
</head>
<body>
<header>
<a href="index.html">PTX reference</a>
<form role="search"><input id="query" name="q" type="search" autocomplete="off" aria-label="Search"
 placeholder="Search instructions, opcodes and intrinsics (press /)"></form>
</header>
<nav>
{}</nav>
<main>
<section id="results" aria-live="polite" hidden></section>
<article id="content">
{}</article>
</main>
</body>
</html>
"#,
        title,
        navigation(sections, name),
        content
    );
    page.0
}
