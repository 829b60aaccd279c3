//! `ptx-isa check`: errors and warnings, for people or for programs.

use std::io::{self, Write};
use std::mem::ManuallyDrop;
use std::path::PathBuf;

use ptx_isel_dsl::{Finding, Place, Position, Review, Severity};
use serde_json::{Value, json};

use crate::Outcome;
use crate::layers::{Layers, read_file};

#[derive(clap::Args)]
pub struct Options {
    /// An extension, a built-in file, or a description with targets of its own
    /// [default: the built-in description]
    file: Option<PathBuf>,
    /// `json` prints one object a line, on standard output
    #[arg(long, value_enum, default_value = "human", value_name = "FORMAT")]
    message_format: MessageFormat,
    /// Exits with 1 if there are warnings
    #[arg(long)]
    deny_warnings: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum MessageFormat {
    Human,
    Json,
}

pub fn run(options: &Options) -> Outcome {
    let review = Layers::of(options.file.as_deref()).with_roots(&read_file, Review::of);
    // The process is about to end, and freeing the model would take a tenth of its time.
    let findings = &ManuallyDrop::new(review).findings;
    let is_fatal = |one: &Finding| one.severity == Severity::Error || options.deny_warnings;
    let passed = !findings.iter().any(is_fatal);
    match options.message_format {
        MessageFormat::Human => {
            let text: String = findings.iter().map(|one| format!("{}\n\n", one.rendered)).collect();
            if !passed {
                return Err(text);
            }
            eprint!("{text}");
            Ok("ok\n".into())
        }
        MessageFormat::Json => {
            let lines: String = findings.iter().map(|one| format!("{}\n", finding(one))).collect();
            if passed {
                return Ok(lines);
            }
            // The status is 1 whether or not anyone is still reading.
            let _ = io::stdout().write_all(lines.as_bytes());
            Err(String::new())
        }
    }
}

fn finding(finding: &Finding) -> Value {
    let related = |(at, label): &(Place, String)| json!({ "place": place(at), "label": label });
    json!({
        "severity": if finding.severity == Severity::Error { "error" } else { "warning" },
        "message": finding.message,
        "place": finding.place.as_ref().map(place),
        "related": finding.related.iter().map(related).collect::<Value>(),
        "notes": finding.notes,
        "help": finding.help,
        "rendered": finding.rendered,
    })
}

fn place(Place { path, start, end }: &Place) -> Value {
    let position = |at: &Position| json!({ "line": at.line + 1, "column": at.column + 1 });
    json!({ "file": path.to_string_lossy(), "start": position(start), "end": position(end) })
}
