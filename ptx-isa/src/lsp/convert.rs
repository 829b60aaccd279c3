//! Between the protocol's types and the front end's.

use std::path::{Path, PathBuf};

use lsp_types::{
    CompletionItem, CompletionItemKind, Diagnostic, DiagnosticRelatedInformation,
    DiagnosticSeverity, DocumentSymbol, Documentation, HoverContents, Location, MarkupContent,
    MarkupKind, Position, Range, SymbolKind, TextEdit, Uri,
};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use ptx_isel_dsl::{Completion, Finding, Hover, Kind, Place, Severity, Symbol};

use crate::workspace::identity;

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

/// A document that is no file, such as `untitled:1`, gets a path where there is none.
pub fn path(uri: &Uri) -> PathBuf {
    let path = uri.as_str().strip_prefix("file://").unwrap_or(uri.as_str());
    let path = percent_decode_str(path).decode_utf8_lossy();
    // Windows has a drive before the root: `file:///c:/`.
    identity(&Path::new("/").join(path.trim_start_matches('/')))
}

pub fn uri(path: &Path) -> Option<Uri> {
    let path = path.to_str()?.trim_start_matches(r"\\?\").replace(std::path::MAIN_SEPARATOR, "/");
    format!("file:///{}", utf8_percent_encode(path.trim_start_matches('/'), ESCAPED)).parse().ok()
}

pub fn range(place: &Place) -> Range {
    let [start, end] = [place.start, place.end].map(|at| Position::new(at.line, at.utf16));
    Range { start, end }
}

pub fn diagnostic(finding: &Finding, locate: impl Fn(&Place) -> Option<Location>) -> Diagnostic {
    let notes = finding.notes.iter().map(|note| format!("\nnote: {note}"));
    let help = finding.help.iter().map(|help| format!("\nhelp: {help}"));
    let related = finding.related.iter().filter_map(|(place, label)| {
        Some(DiagnosticRelatedInformation { location: locate(place)?, message: label.clone() })
    });
    Diagnostic {
        range: finding.place.as_ref().map(range).unwrap_or_default(),
        severity: Some(match finding.severity {
            Severity::Error => DiagnosticSeverity::ERROR,
            Severity::Warning => DiagnosticSeverity::WARNING,
        }),
        source: Some("ptx-isa".into()),
        message: [finding.message.clone()].into_iter().chain(notes).chain(help).collect(),
        related_information: Some(related.collect()),
        ..Default::default()
    }
}

fn markdown(value: String) -> MarkupContent {
    MarkupContent { kind: MarkupKind::Markdown, value }
}

pub fn hover(Hover { place, source, doc, expansion }: Hover) -> lsp_types::Hover {
    let fenced = |language, text: String| match text.is_empty() {
        true => text,
        false => format!("```{language}\n{text}\n```"),
    };
    let mut sections = vec![fenced("isa", source), doc, fenced("text", expansion)];
    sections.retain(|section| !section.is_empty());
    let contents = HoverContents::Markup(markdown(sections.join("\n\n")));
    lsp_types::Hover { contents, range: Some(range(&place)) }
}

fn kinds(kind: Kind) -> (CompletionItemKind, SymbolKind) {
    use {CompletionItemKind as Item, SymbolKind as Symbol};
    match kind {
        Kind::Instruction => (Item::CLASS, Symbol::CLASS),
        Kind::Predicate => (Item::VALUE, Symbol::BOOLEAN),
        Kind::Constant => (Item::CONSTANT, Symbol::CONSTANT),
        Kind::Function => (Item::FUNCTION, Symbol::FUNCTION),
        Kind::Table => (Item::ENUM, Symbol::ENUM),
        Kind::Row => (Item::ENUM_MEMBER, Symbol::ENUM_MEMBER),
        Kind::Column => (Item::FIELD, Symbol::FIELD),
        Kind::Type => (Item::STRUCT, Symbol::STRUCT),
        Kind::Operation => (Item::OPERATOR, Symbol::OPERATOR),
        Kind::Variable => (Item::VARIABLE, Symbol::VARIABLE),
        Kind::Keyword => (Item::KEYWORD, Symbol::KEY),
    }
}

pub fn completion((rank, completion): (usize, Completion)) -> CompletionItem {
    let Completion { name, kind, detail, doc } = completion;
    CompletionItem {
        label: name,
        kind: Some(kinds(kind).0),
        detail: (!detail.is_empty()).then_some(detail),
        documentation: (!doc.is_empty()).then(|| Documentation::MarkupContent(markdown(doc))),
        sort_text: Some(format!("{rank:06}")),
        ..Default::default()
    }
}

#[expect(deprecated, reason = "the field has to be given")]
pub fn symbol(Symbol { name, kind, place }: Symbol) -> DocumentSymbol {
    DocumentSymbol {
        name,
        detail: None,
        kind: kinds(kind).1,
        tags: None,
        deprecated: None,
        range: range(&place),
        selection_range: range(&place),
        children: None,
    }
}

/// Replaces only the lines from the first that differs to the last, so that the cursor and the
/// marks elsewhere stay. Line ends are left to the editor.
pub fn edit(old: &str, new: &str) -> Option<TextEdit> {
    let old = old.replace("\r\n", "\n").replace('\r', "\n");
    let [old, new] = [&*old, new].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let start = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let (old, new) = (&old[start..], &new[start..]);
    let kept = old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| a == b).count();
    let (old, new) = (&old[..old.len() - kept], &new[..new.len() - kept]);
    let after = (start + old.len()) as u32;
    let end = match old.last() {
        Some(last) if !last.ends_with('\n') => {
            Position::new(after - 1, last.encode_utf16().count() as u32)
        }
        _ => Position::new(after, 0),
    };
    let range = Range { start: Position::new(start as u32, 0), end };
    (old != new).then(|| TextEdit { range, new_text: new.concat() })
}
