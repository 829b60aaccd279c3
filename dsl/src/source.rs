//! The text of a description: its files, and places in them.

use std::io;
use std::path::{Component, Path, PathBuf};

use crate::diagnostic::Diagnostic;
use crate::syntax::{self, Ident, Item};

/// A description's first file, and the way to read it and those that it includes.
#[derive(Clone, Copy)]
pub struct Root<'a> {
    /// As messages should show it.
    pub path: &'a Path,
    pub read: &'a dyn Fn(&Path) -> io::Result<String>,
}

/// What can be told of a description without checking it.
pub struct Outline {
    /// The root and all that it includes.
    pub files: Vec<PathBuf>,
    /// The names in its `target` declarations.
    pub processors: Vec<String>,
}

impl Root<'_> {
    /// Parses the files, passing over any errors.
    pub fn outline(self) -> Outline {
        let mut sources = Sources::default();
        let mut processors = Vec::new();
        // Few files can have an `include` or a `target ... since`.
        let parse = &mut |text: &str, file, errors: &mut Vec<Diagnostic>| {
            let matters = text.contains("include") || text.contains("since");
            if matters { syntax::parse(text, file, errors) } else { Vec::new() }
        };
        for item in sources.load_more(self, &mut Vec::new(), parse) {
            if let Item::Target { names, .. } = item {
                processors.extend(names.iter().map(|name| name.text.to_string()));
            }
        }
        Outline { files: sources.last_root_files(), processors }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub file: u32,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn to(self, other: Span) -> Span {
        Span { end: other.end, ..self }
    }

    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }
}

pub struct File {
    pub path: PathBuf,
    pub text: String,
    /// Of every line but the first.
    pub line_starts: Vec<u32>,
    /// It was saved with a byte-order mark, which `text` lacks.
    pub has_mark: bool,
}

#[derive(Default)]
pub struct Sources {
    files: Vec<File>,
    last_root: usize,
}

/// The state of one walk over includes.
struct Loader<'a> {
    root: Root<'a>,
    /// The files that are being read, outermost first.
    open: Vec<PathBuf>,
    items: Vec<Item>,
    errors: &'a mut Vec<Diagnostic>,
    parse: &'a mut Parse<'a>,
}

/// Gives the items of a text, given the number of its file.
pub type Parse<'a> = dyn FnMut(&str, u32, &mut Vec<Diagnostic>) -> Vec<Item> + 'a;

impl Sources {
    const MAX_INCLUDE_DEPTH: usize = 64;

    /// Reads and parses a root and its includes, and gives their items in order.
    pub fn load(&mut self, root: Root<'_>, errors: &mut Vec<Diagnostic>) -> Vec<Item> {
        self.last_root = self.files.len();
        self.load_more(root, errors, &mut syntax::parse)
    }

    /// The same, but passes over the files that have been read since the last [`Self::load`].
    pub fn load_more<'a>(
        &mut self,
        root: Root<'a>,
        errors: &'a mut Vec<Diagnostic>,
        parse: &'a mut Parse<'a>,
    ) -> Vec<Item> {
        let mut loader = Loader { root, open: Vec::new(), items: Vec::new(), errors, parse };
        self.include(&mut loader, normalize(root.path), None);
        loader.items
    }

    fn include(&mut self, loader: &mut Loader<'_>, path: PathBuf, at: Option<Ident>) {
        let span = at.as_ref().map(|name| name.span);
        let mut fail = |message: String| loader.errors.push(Diagnostic::maybe_at(span, message));
        if let Some(first) = loader.open.iter().position(|open| *open == path) {
            let cycle = loader.open[first..].iter().chain([&path]).map(|p| p.display().to_string());
            return fail(format!("circular include: {}", cycle.collect::<Vec<_>>().join(" -> ")));
        }
        if loader.open.len() == Self::MAX_INCLUDE_DEPTH {
            return fail(format!("includes are nested more than {} deep", Self::MAX_INCLUDE_DEPTH));
        }
        if self.files[self.last_root..].iter().any(|file| file.path == path) {
            return;
        }
        let text = match (loader.root.read)(&path) {
            Ok(text) => text,
            Err(error) => {
                fail(match error.kind() {
                    io::ErrorKind::NotFound => format!("there is no file `{}`", path.display()),
                    _ => format!("cannot read `{}`: {error}", path.display()),
                });
                return loader.items.extend(at.map(Item::Include));
            }
        };
        let (text, file) = self.store(&path, &text);
        let items = (loader.parse)(text, file, loader.errors);
        loader.open.push(path.clone());
        for item in items {
            match item {
                Item::Include(name) => {
                    let next = normalize(&path.with_file_name(&*name.text));
                    self.include(loader, next, Some(name));
                }
                item => loader.items.push(item),
            }
        }
        loader.open.pop();
    }

    /// Parses one file, without following its includes.
    pub fn add(&mut self, path: &Path, saved: &str, errors: &mut Vec<Diagnostic>) -> Vec<Item> {
        let (text, file) = self.store(path, saved);
        syntax::parse(text, file, errors)
    }

    /// Gives a new file's text as it is kept, and its number.
    fn store(&mut self, path: &Path, saved: &str) -> (&str, u32) {
        let unmarked = saved.trim_start_matches('\u{FEFF}');
        let text = unmarked.replace("\r\n", "\n").replace('\r', "\n");
        let line_starts = text.match_indices('\n').map(|(at, _)| at as u32 + 1).collect();
        let has_mark = unmarked.len() < saved.len();
        self.files.push(File { path: path.into(), text, line_starts, has_mark });
        let number = self.files.len() - 1;
        (&self.files[number].text, number as u32)
    }

    pub fn files(&self) -> &[File] {
        &self.files
    }

    pub fn file(&self, span: Span) -> &File {
        &self.files[span.file as usize]
    }

    /// The text at a span, on one line.
    pub fn quote(&self, span: Span) -> String {
        self.file(span).text[span.range()].split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// `file:line`
    pub fn origin(&self, span: Span) -> String {
        let file = self.file(span);
        let line = file.line_starts.partition_point(|&start| start <= span.start) + 1;
        format!("{}:{line}", file.path.display())
    }

    /// The `///` lines just above the line of a span.
    pub fn doc_comment(&self, span: Span) -> Vec<&str> {
        let before = &self.file(span).text[..span.start as usize];
        let above = before.rsplit('\n').skip(1);
        let mut lines: Vec<_> =
            above.map_while(|line| Some(line.trim().strip_prefix("///")?.trim())).collect();
        lines.reverse();
        lines
    }

    pub fn last_root_files(&self) -> Vec<PathBuf> {
        self.files[self.last_root..].iter().map(|file| file.path.clone()).collect()
    }
}

/// Takes `.` and `..` out of a path, so that each file has one name.
pub fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if normal.file_name().is_some() => drop(normal.pop()),
            other => normal.push(other),
        }
    }
    normal
}
