//! Text with places where it may break, and the choice of those that do.
//!
//! As in Oppen's and Wadler's printers, a group is on one line if it fits there. Otherwise all of
//! its own breaks are taken, and each group inside it is decided in the same way.

const WIDTH: usize = 100;
const INDENT: usize = 4;

pub enum Doc<'a> {
    Text(&'a str),
    Space,
    /// A break that is a space when it is not taken.
    Line,
    /// A break that is nothing when it is not taken.
    Soft,
    /// A break that is always taken.
    Hard,
    /// The same, with an empty line.
    Blank,
    /// A space, or a break if the line so far is indented further than this.
    Outdent,
    /// Text that appears only if its group is broken.
    IfBroken(&'a str),
    /// A comment on a line of its own.
    Comment(&'a str),
    /// A comment at the end of the line.
    Remark(&'a str),
    Join(Vec<Doc<'a>>),
    Indent(Vec<Doc<'a>>),
    Group {
        parts: Vec<Doc<'a>>,
        must_break: bool,
    },
    /// A group, and a body that is indented if that is broken.
    Headed {
        head: Box<Doc<'a>>,
        body: Box<Doc<'a>>,
    },
    /// What follows `=`: on this line, or else on the next. If it fits on neither and it `hugs`,
    /// it begins on this one.
    Hanging {
        body: Box<Doc<'a>>,
        hugs: bool,
    },
}

pub fn group(parts: Vec<Doc<'_>>) -> Doc<'_> {
    Doc::Group { must_break: parts.iter().any(Doc::must_break), parts }
}

impl Doc<'_> {
    fn must_break(&self) -> bool {
        match self {
            Doc::Hard | Doc::Blank | Doc::Comment(_) | Doc::Remark(_) => true,
            Doc::Join(parts) | Doc::Indent(parts) => parts.iter().any(Doc::must_break),
            Doc::Group { must_break, .. } => *must_break,
            Doc::Headed { head, body } => head.must_break() || body.must_break(),
            Doc::Hanging { body, .. } => body.must_break(),
            _ => false,
        }
    }

    /// Whether it can be one line of at most `width` columns.
    pub fn is_within(&self, width: usize) -> bool {
        fits(self, &[], width)
    }

    pub fn print(&self) -> String {
        let mut page = Page::default();
        let mut work = vec![Task { doc: self, indent: 0, is_broken: true }];
        while let Some(task) = work.pop() {
            page.perform(task, &mut work);
        }
        page.text.extend((!page.text.is_empty()).then_some('\n'));
        page.text
    }
}

#[derive(Clone, Copy)]
struct Task<'d> {
    doc: &'d Doc<'d>,
    indent: usize,
    is_broken: bool,
}

/// Whether `doc` on one line, and what follows it up to the next place to break, fit in `room`.
fn fits(doc: &Doc<'_>, following: &[Task<'_>], room: usize) -> bool {
    /// `Err` with the answer as soon as that is known.
    fn take(doc: &Doc<'_>, can_break: bool, room: &mut usize) -> Result<(), bool> {
        let width = match doc {
            Doc::Line | Doc::Soft | Doc::Hanging { .. } if can_break => return Err(true),
            Doc::Hard | Doc::Blank | Doc::Comment(_) | Doc::Remark(_) => return Err(can_break),
            Doc::Text(text) => text.chars().count(),
            Doc::IfBroken(text) if can_break => text.len(),
            Doc::IfBroken(_) | Doc::Soft => 0,
            Doc::Space | Doc::Line | Doc::Outdent => 1,
            Doc::Join(parts) | Doc::Indent(parts) | Doc::Group { parts, .. } => {
                return parts.iter().try_for_each(|part| take(part, can_break, room));
            }
            Doc::Headed { head, body } => {
                return [head, body].iter().try_for_each(|part| take(part, can_break, room));
            }
            Doc::Hanging { body, .. } => take(body, can_break, room).map(|()| 1)?,
        };
        *room = room.checked_sub(width).ok_or(false)?;
        Ok(())
    }
    let mut room = room;
    let following = following.iter().rev().map(|task| (task.doc, task.is_broken));
    let mut all = [(doc, false)].into_iter().chain(following);
    all.try_for_each(|(doc, can_break)| take(doc, can_break, &mut room)).err().unwrap_or(true)
}

/// Space is written only once text follows it, so none trails and none is doubled.
#[derive(Default)]
struct Page {
    text: String,
    column: usize,
    /// Of the line being written.
    indent: usize,
    owed_lines: usize,
    owes_space: bool,
}

impl Page {
    fn perform<'d>(&mut self, task: Task<'d>, work: &mut Vec<Task<'d>>) {
        let Task { doc, indent, is_broken } = task;
        let all = |parts: &'d [Doc<'d>], indent, is_broken| {
            parts.iter().rev().map(move |doc| Task { doc, indent, is_broken })
        };
        let room = WIDTH.saturating_sub(self.column + usize::from(self.owes_space));
        match doc {
            Doc::Text(text) => self.write(text),
            Doc::IfBroken(text) if is_broken => self.write(text),
            Doc::Line | Doc::Soft if is_broken || self.owed_lines > 0 => self.end_line(1, indent),
            Doc::Outdent if self.indent > indent => self.end_line(1, indent),
            Doc::IfBroken(_) | Doc::Soft => {}
            Doc::Space | Doc::Line | Doc::Outdent => self.owes_space = self.owed_lines == 0,
            Doc::Hard => self.end_line(1, indent),
            Doc::Blank => self.end_line(2, indent),
            Doc::Comment(text) | Doc::Remark(text) => {
                match doc {
                    Doc::Comment(_) => self.end_line(1, indent),
                    _ => self.owes_space = true,
                }
                self.write(text);
                self.end_line(1, indent);
            }
            Doc::Join(parts) => work.extend(all(parts, indent, is_broken)),
            Doc::Indent(parts) => work.extend(all(parts, indent + INDENT, is_broken)),
            Doc::Group { parts, must_break } => {
                let is_broken = *must_break || is_broken && !fits(doc, work, room);
                work.extend(all(parts, indent, is_broken));
            }
            Doc::Headed { head, body } => {
                work.push(Task { doc: body, ..task });
                if is_broken && !fits(head, work, room) {
                    work.last_mut().into_iter().for_each(|body| body.indent += INDENT);
                }
                work.push(Task { doc: head, ..task });
            }
            Doc::Hanging { body, hugs } => {
                let next = indent + INDENT;
                let stays = !is_broken
                    || fits(doc, work, room)
                    || *hugs && !fits(body, work, WIDTH.saturating_sub(next));
                if stays && self.owed_lines == 0 {
                    self.owes_space = true;
                    work.push(Task { doc: body, ..task });
                } else {
                    self.end_line(1, next);
                    work.push(Task { doc: body, indent: next, ..task });
                }
            }
        }
    }

    fn end_line(&mut self, lines: usize, indent: usize) {
        self.owed_lines = self.owed_lines.max(lines);
        (self.column, self.indent, self.owes_space) = (indent, indent, false);
    }

    fn write(&mut self, text: &str) {
        if self.owed_lines > 0 && !self.text.is_empty() {
            self.text.extend(std::iter::repeat_n('\n', self.owed_lines));
            self.text.extend(std::iter::repeat_n(' ', self.indent));
        } else if self.owes_space {
            self.text.push(' ');
            self.column += 1;
        }
        (self.owed_lines, self.owes_space) = (0, false);
        self.text.push_str(text);
        self.column += text.chars().count();
    }
}
