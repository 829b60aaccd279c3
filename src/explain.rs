//! Shows what the rules did, beside the lines of the input that they did it to.

use std::cell::OnceCell;
use std::fmt;

use ptx_isel_builder::source;
use ptx_isel_llvm::is_bitcode;
use ptx_isel_runtime::Explanation;

use crate::{Firing, Input, Ptx, Verdict};

/// How many bytes of a long line of IR a comment quotes.
const MAX_QUOTED: usize = 160;
/// Where the comments after instructions begin, counting from the tab.
const COLUMN: usize = 44;

impl Ptx {
    /// What [`Options::trace_rules`](crate::Options) asked for: each function's rules, in the order
    /// in which they fired. [`TraceReport`] shows them.
    pub fn trace(&self) -> &[Firing] {
        &self.0.trace.firings
    }

    /// What [`Options::why_not`](crate::Options) asked for. [`TraceReport`] shows them.
    pub fn verdicts(&self) -> &[Verdict] {
        &self.0.trace.verdicts
    }

    /// Adds what [`Options::explain`](crate::Options) asked for as comments: the lines of `input`
    /// above the instructions that they became, and after each instruction the rules that made it.
    /// For a built module, they name the lines of Rust.
    #[must_use]
    pub fn explained<'a>(mut self, name: &str, input: impl Into<Input<'a>>) -> Ptx {
        let explanations = std::mem::take(&mut self.0.trace.explanations);
        if explanations.is_empty() {
            return self;
        }
        let (input, plain) = (Listing::new(name, input.into()), self.0.ptx.concat());
        let (mut out, mut copied, mut quoted) = (Vec::new(), 0, None);
        for explanation @ Explanation { text, offsets, .. } in &explanations {
            out.extend(&plain[copied..text.start]);
            if quoted.replace(offsets) != Some(offsets) {
                for &offset in offsets {
                    out.push(b'\t');
                    comment(&mut out, &input.quote(offset, &explanation.firings));
                }
            }
            if explanation.firings.is_empty() {
                out.extend(&plain[text.clone()]);
            } else {
                out.extend(plain[text.clone()].trim_ascii_end());
                out.resize(out.len() + COLUMN.saturating_sub(text.len()) + 2, b' ');
                comment(&mut out, rules(explanation).as_bytes());
            }
            copied = text.end;
        }
        out.extend(&plain[copied..]);
        self.0.ptx = vec![out];
        self
    }
}

fn rules(explanation: &Explanation) -> String {
    let cite = |Firing { phase, is_operand, rule, .. }: &Firing| {
        format!("{} {rule}", if *is_operand { "operand" } else { phase.name() })
    };
    let omitted = explanation.is_cut_short.then(|| "...".into());
    omitted.into_iter().chain(explanation.firings.iter().map(cite)).collect::<Vec<_>>().join(", ")
}

/// Escapes whatever would end the comment or one that inline assembly has opened, and all that is
/// not ASCII, which `ptxas` refuses even here.
fn comment(out: &mut Vec<u8>, text: &[u8]) {
    out.extend(b"// ");
    for &byte in text {
        match byte {
            b'\t' => out.push(b' '),
            b' '..=b'~' if byte != b'/' || !out.ends_with(b"*") => out.push(byte),
            _ => out.extend(format!("\\{byte:02X}").bytes()),
        }
    }
    out.push(b'\n');
}

struct Listing<'a> {
    name: &'a str,
    input: Input<'a>,
    /// Empty for a built module.
    bytes: &'a [u8],
    line_ends: OnceCell<Vec<u32>>,
}

impl<'a> Listing<'a> {
    fn new(name: &'a str, input: Input<'a>) -> Self {
        let bytes = if let Input::Llvm(bytes) = input { bytes } else { &[] };
        Listing { name, input, bytes, line_ends: OnceCell::new() }
    }

    /// `in.ll:12`. For bitcode the number is a byte offset.
    fn place(&self, offset: Option<u32>) -> String {
        let line_ends = || {
            let ends = (0..).zip(self.bytes).filter(|(_, byte)| **byte == b'\n');
            ends.map(|(offset, _)| offset).collect()
        };
        match offset {
            None => "<library>".into(),
            Some(offset) if let Input::Built(module) = self.input => source::caller(module, offset)
                .map_or(String::new(), |caller| format!("{}:{}", caller.file(), caller.line())),
            Some(offset) if is_bitcode(self.bytes) => format!("{}:{offset}", self.name),
            Some(offset) => {
                let line =
                    self.line_ends.get_or_init(line_ends).partition_point(|&end| end < offset);
                format!("{}:{}", self.name, line + 1)
            }
        }
    }

    /// A place and the instruction there. Bitcode has no text, so the first rule's view must do.
    fn quote(&self, offset: u32, firings: &[Firing]) -> Vec<u8> {
        let rest = self.bytes.get(offset as usize..).unwrap_or_default();
        let (text, is_long) = if is_bitcode(self.bytes) {
            let first = firings.iter().find(|firing| firing.offset == Some(offset));
            (first.map_or("", |firing| firing.operation.trim_matches('`')).as_bytes(), false)
        } else {
            let len =
                rest.iter().take(MAX_QUOTED + 1).take_while(|byte| !b"\r\n".contains(byte)).count();
            (rest[..len.min(MAX_QUOTED)].trim_ascii_end(), len > MAX_QUOTED)
        };
        let place = self.place(Some(offset)) + if text.is_empty() { "" } else { ": " };
        [place.as_bytes(), text, if is_long { b"..." } else { b"" }].concat()
    }
}

/// Displays as one line for each [`Firing`], such as `in.ll:12: combine my.isa:7`, and then one for
/// each [`Verdict`]. For bitcode the number is a byte offset.
#[derive(Clone, Copy, Debug)]
pub struct TraceReport<'a> {
    /// What the input was compiled to.
    pub ptx: &'a Ptx,
    /// What to call the input.
    pub name: &'a str,
    /// The input that was compiled.
    pub input: Input<'a>,
}

impl fmt::Display for TraceReport<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let input = Listing::new(self.name, self.input);
        for Firing { phase, rule, offset, .. } in self.ptx.trace() {
            writeln!(f, "{}: {} {rule}", input.place(*offset), phase.name())?;
        }
        let mut verdicts = self.ptx.verdicts().iter();
        verdicts.try_for_each(|verdict| writeln!(f, "{}: {verdict}", input.place(verdict.offset)))
    }
}
