//! `ptx-isa list`: what a target has.

use std::ffi::OsString;
use std::path::PathBuf;

use ptx_isel_dsl::catalog::{Availability, Catalog, Selection};
use ptx_isel_tables::{Sm, Version};

use crate::Outcome;
use crate::layers::Layers;

#[derive(clap::Args)]
pub struct Options {
    /// As for `check`; only what this file declares is listed
    file: Option<PathBuf>,
    /// The processor, as for ptx-llc [default: any]
    #[arg(long, value_name = "SM", value_parser = processor)]
    mcpu: Option<Sm>,
    /// The PTX version, as for ptx-llc [default: any]
    #[arg(long, value_name = "+ptxNN", value_parser = version, value_delimiter = ',')]
    mattr: Vec<Version>,
    /// Lists each form, with the modifiers that the target has
    #[arg(long, conflicts_with = "intrinsics")]
    forms: bool,
    /// Lists intrinsics instead
    #[arg(long)]
    intrinsics: bool,
}

/// llc's flags may have one dash, which clap would read as many short flags.
pub fn with_two_dashes(arg: OsString) -> OsString {
    match arg.to_str() {
        Some(text) if matches!(text.split('=').next(), Some("-mcpu" | "-mattr")) => {
            format!("-{text}").into()
        }
        _ => arg,
    }
}

fn processor(name: &str) -> Result<Sm, &'static str> {
    Sm::from_name(name).ok_or("expected a name such as `sm_80`")
}

fn version(name: &str) -> Result<Version, &'static str> {
    let digits = name.trim_start_matches('+').strip_prefix("ptx");
    digits
        .and_then(|digits| digits.parse().ok())
        .map(Version)
        .ok_or("expected `+ptx80` or the like")
}

pub fn run(options: &Options) -> Outcome {
    let layers = Layers::of(options.file.as_deref());
    let (sm, ptx) = (options.mcpu, options.mattr.iter().copied().max());
    let catalog =
        layers.compile_top()?.catalog(Selection { name: None, file: layers.part(), sm, ptx });
    check_target(&catalog, sm, ptx).map_err(|message| format!("error: {message}\n"))?;

    let lowest = |all: &mut dyn Iterator<Item = &Availability>| match all
        .filter_map(Availability::lowest)
        .min()
    {
        Some((_, ptx)) if sm.is_some() => format!("PTX {ptx}"),
        Some((sm, ptx)) => format!("{sm} PTX {ptx}"),
        None => String::new(),
    };
    let mut rows = Vec::new();
    if options.intrinsics {
        for intrinsic in &catalog.intrinsics {
            let mut all = intrinsic.rules.iter().map(|rule| &rule.requirement.availability);
            rows.push(vec![lowest(&mut all), intrinsic.signature.clone()]);
        }
        rows.sort_by(|a, b| a[1].cmp(&b[1]));
        return Ok(columns(&rows));
    }
    for inst in &catalog.instructions {
        let mut all = inst.forms.iter().map(|form| &form.requirement.availability);
        if options.forms {
            let row = |(one, asm): (_, &String)| {
                vec![inst.name.clone(), lowest(&mut [one].into_iter()), asm.clone()]
            };
            rows.extend(all.zip(inst.forms.iter().map(|form| &form.asm)).map(row));
        } else {
            let forms = format!(
                "{} form{}",
                inst.forms.len(),
                if inst.forms.len() == 1 { "" } else { "s" }
            );
            rows.push(vec![inst.name.clone(), lowest(&mut all), forms, summary(&inst.doc)]);
        }
    }
    Ok(columns(&rows))
}

fn check_target(catalog: &Catalog, sm: Option<Sm>, ptx: Option<Version>) -> Result<(), String> {
    let since = sm.map(|sm| (sm, catalog.processors.iter().find(|known| known.0 == sm)));
    match (since, ptx) {
        (Some((sm, None)), _) => {
            let known: Vec<_> =
                catalog.processors.iter().map(|known| known.0.to_string()).collect();
            Err(format!("unknown processor `{sm}`; there are {}", known.join(", ")))
        }
        (_, Some(ptx)) if !catalog.versions.contains(&ptx) => {
            Err(format!("unknown PTX version {ptx}"))
        }
        (Some((sm, Some((_, since)))), Some(ptx)) if ptx < *since => {
            Err(format!("PTX {ptx} does not know {sm}, which came with {since}"))
        }
        _ => Ok(()),
    }
}

/// The first sentence of a doc comment.
pub fn summary(doc: &[String]) -> String {
    doc.join(" ").split_inclusive(". ").next().unwrap_or_default().trim_end().into()
}

fn columns(rows: &[Vec<String>]) -> String {
    let width = |column: usize| rows.iter().map(|row| row[column].len()).max().unwrap_or(0);
    let widths: Vec<_> = (0..rows.first().map_or(0, Vec::len)).map(width).collect();
    let line = |row: &Vec<String>| {
        let cells: Vec<_> =
            row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}")).collect();
        format!("{}\n", cells.join("  ").trim_end())
    };
    rows.iter().map(line).collect()
}
