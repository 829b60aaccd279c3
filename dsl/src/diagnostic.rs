//! Errors in a description, and how they are shown.

use std::fmt;
use std::rc::Rc;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

#[cfg(feature = "editor")]
use crate::review::{Finding, Severity};
use crate::source::{Sources, Span};
use crate::syntax::Ident;

/// The most names that a message offers as choices.
const MAX_LISTED: usize = 10;

pub type Result<T> = std::result::Result<T, Diagnostic>;

#[derive(Clone, Debug)]
pub struct Diagnostic(Box<Details>);

#[derive(Clone, Debug, Default)]
struct Details {
    message: String,
    span: Option<Span>,
    related: Vec<(Span, String)>,
    notes: Vec<String>,
    help: Option<String>,
}

impl Diagnostic {
    pub fn new(span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::maybe_at(Some(span), message.into())
    }

    pub fn maybe_at(span: Option<Span>, message: String) -> Diagnostic {
        Diagnostic(Box::new(Details { message, span, ..Details::default() }))
    }

    /// Stops work that depends on a declaration whose own error has been reported.
    pub fn already_reported() -> Diagnostic {
        Diagnostic(Box::default())
    }

    pub fn is_already_reported(&self) -> bool {
        self.0.message.is_empty()
    }

    /// Keeps the place as one that is accounted for, but shows nothing.
    pub fn silenced(self) -> Diagnostic {
        Diagnostic::maybe_at(self.span(), String::new())
    }

    pub fn span(&self) -> Option<Span> {
        self.0.span
    }

    /// An unknown name. Suggests the nearest of the known ones, or all if they are few.
    pub fn unknown<S: AsRef<str>>(
        span: Span,
        what: &str,
        name: &str,
        known: impl IntoIterator<Item = S>,
    ) -> Diagnostic {
        let error = Diagnostic::new(span, format!("{what} `{name}`"));
        let known: Vec<_> = known.into_iter().collect();
        match nearest(name, &known) {
            Some(near) => error.help(format!("did you mean `{near}`?")),
            None if (1..=MAX_LISTED).contains(&known.len()) => {
                let names: Vec<_> =
                    known.iter().map(|name| format!("`{}`", name.as_ref())).collect();
                error.help(format!("here it can only be {}", either(&names)))
            }
            None => error,
        }
    }

    pub fn no_row<'r>(
        span: Span,
        table: &str,
        name: &str,
        rows: impl Iterator<Item = &'r Rc<str>>,
    ) -> Diagnostic {
        Diagnostic::unknown(span, &format!("`{table}` has no row"), name, rows)
    }

    pub fn duplicate(name: &Ident, first: &Ident) -> Diagnostic {
        Diagnostic::new(name.span, format!("`{}` is declared twice", name.text))
            .related(first.span, "first declared here")
    }

    pub fn related(mut self, span: Span, label: impl Into<String>) -> Diagnostic {
        self.0.related.push((span, label.into()));
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Diagnostic {
        self.0.help = Some(help.into());
        self
    }

    /// Adds a note, unless it is empty.
    pub fn note(mut self, note: impl Into<String>) -> Diagnostic {
        self.0.notes.extend(Some(note.into()).filter(|note| !note.is_empty()));
        self
    }

    pub fn render(&self, sources: &Sources, level: Level<'_>) -> String {
        let error = &self.0;
        let primary = error.span.map(|span| (span, AnnotationKind::Primary.span(span.range())));
        let related = error.related.iter().map(|(span, label)| {
            (*span, AnnotationKind::Context.span(span.range()).label(label.as_str()))
        });
        let marks: Vec<_> = primary.into_iter().chain(related).collect();
        let snippets = marks.chunk_by(|a, b| a.0.file == b.0.file).map(|marks| {
            let file = sources.file(marks[0].0);
            let snippet = Snippet::source(&file.text).path(file.path.display().to_string());
            snippet.annotations(marks.iter().map(|mark| mark.1.clone()))
        });
        let group = Group::with_title(level.primary_title(&error.message))
            .elements(snippets)
            .elements(error.notes.iter().map(|note| Level::NOTE.message(note)))
            .elements(error.help.iter().map(|help| Level::HELP.message(help)));
        Renderer::plain().render(&[group])
    }

    #[cfg(feature = "editor")]
    pub fn finding(&self, sources: &Sources, severity: Severity) -> Finding {
        let Details { message, span, related, notes, help } = (*self.0).clone();
        let level = if severity == Severity::Error { Level::ERROR } else { Level::WARNING };
        Finding {
            severity,
            message,
            place: span.map(|span| sources.place(span)),
            related: related.into_iter().map(|(at, label)| (sources.place(at), label)).collect(),
            notes,
            help,
            rendered: self.render(sources, level),
        }
    }
}

/// `1 result` or `2 results`
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `a, b or c`
pub fn either<S: std::borrow::Borrow<str>>(choices: &[S]) -> String {
    match choices {
        [rest @ .., last] if !rest.is_empty() => {
            format!("{} or {}", rest.join(", "), last.borrow())
        }
        _ => choices.concat(),
    }
}

/// The known name that `name` is most likely a misspelling of.
pub fn nearest<S: AsRef<str>>(name: &str, known: impl IntoIterator<Item = S>) -> Option<String> {
    // Any letter is one edit away from any other.
    let limit = (name.len() / 3).max(usize::from(name.len() > 1));
    let lower = name.to_lowercase();
    let distance = |other: &str| strsim::osa_distance(&lower, &other.to_lowercase());
    let shared = |other: &str| name.bytes().zip(other.bytes()).take_while(|(a, b)| a == b).count();
    known
        .into_iter()
        .filter(|other| other.as_ref().len().abs_diff(name.len()) <= limit)
        .filter(|other| other.as_ref() != name && distance(other.as_ref()) <= limit)
        .map(|other| other.as_ref().to_owned())
        .min_by_key(|other| (distance(other), usize::MAX - shared(other), other.clone()))
}

/// Puts errors in the order of the text, and leaves one of each.
pub fn tidy(errors: &mut Vec<Diagnostic>) {
    errors.retain(|error| !error.is_already_reported());
    errors.sort_by_key(Diagnostic::span);
    // A mistake is found again for each row of a family and each use of a `def`.
    errors.dedup_by(|Diagnostic(a), Diagnostic(b)| {
        let is_same_use =
            a.related.iter().map(|mark| mark.0).eq(b.related.iter().map(|mark| mark.0));
        a.span == b.span && (a.message == b.message || is_same_use)
    });
}

/// Every error in a description, in the order of the text.
pub struct Diagnostics {
    sources: Sources,
    errors: Vec<Diagnostic>,
}

impl Diagnostics {
    pub(crate) fn new(sources: Sources, mut errors: Vec<Diagnostic>) -> Diagnostics {
        tidy(&mut errors);
        Diagnostics { sources, errors }
    }

    /// Each error as text, with its source lines, and without the leading `error: `.
    pub fn messages(&self) -> impl ExactSizeIterator<Item = String> {
        self.errors.iter().map(|error| {
            let text = error.render(&self.sources, Level::ERROR);
            text.strip_prefix("error: ").unwrap_or(&text).to_owned()
        })
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.messages().try_for_each(|message| writeln!(f, "error: {message}\n"))
    }
}

impl fmt::Debug for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Diagnostics {}
