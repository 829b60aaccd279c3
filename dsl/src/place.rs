//! Places in files as other programs count them: by line and column.

use std::path::PathBuf;

use crate::source::{File, Sources, Span};

/// A stretch of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// As the description spells it.
    pub path: PathBuf,
    pub start: Position,
    /// Just past the last character.
    pub end: Position,
}

/// Everything is counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub line: u32,
    /// In characters, as messages show it.
    pub column: u32,
    /// In the UTF-16 units of the text as it was read.
    pub utf16: u32,
}

impl Sources {
    pub fn place(&self, span: Span) -> Place {
        let file = self.file(span);
        let [start, end] = [span.start, span.end].map(|offset| file.position(offset));
        Place { path: file.path.clone(), start, end }
    }
}

impl File {
    pub fn position(&self, offset: u32) -> Position {
        let line = self.line_starts.partition_point(|&start| start <= offset) as u32;
        let before = &self.text[self.line_start(line)..offset as usize];
        let utf16 = before.encode_utf16().count() as u32 + self.hidden_units(line);
        Position { line, column: before.chars().count() as u32, utf16 }
    }

    /// A position past the end of its line, or of the file, stands for that end.
    pub fn offset(&self, line: u32, utf16: u32) -> usize {
        let start = self.line_start(line);
        let mut units = self.hidden_units(line);
        let is_there = |c: char| {
            units += c.len_utf16() as u32;
            c == '\n' || units > utf16
        };
        self.text[start..].find(is_there).map_or(self.text.len(), |at| start + at)
    }

    pub fn line_start(&self, line: u32) -> usize {
        let Some(later) = line.checked_sub(1) else { return 0 };
        self.line_starts.get(later as usize).map_or(self.text.len(), |&start| start as usize)
    }

    fn hidden_units(&self, line: u32) -> u32 {
        u32::from(self.has_mark && line == 0)
    }
}
