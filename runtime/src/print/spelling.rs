//! A form's template with its modifiers filled in, which leaves only text and operands.
//!
//! A module uses few forms, each with few modifiers, so each spelling is worked out once.

use std::cell::RefCell;

use ptx_isel_tables::layout::Piece;
use ptx_isel_tables::{List, Target};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::text::put;
use crate::ir::Span;
use crate::isa::{FormId, Layer, Rules};
use crate::machine::Operand;

/// How many spellings of one form are remembered.
const MAX_VARIANTS: usize = 32;

/// Some text, and the operand after it.
#[derive(Clone, Copy)]
pub struct Segment {
    pub text: [u8; 16],
    pub len: u8,
    pub operand: Option<u16>,
}

#[derive(Default)]
struct Variants {
    /// The operands that the template has asked about.
    asked: SmallVec<[u8; 8]>,
    /// By the values of those, a byte each.
    known: SmallVec<[(u64, Span); 2]>,
}

impl Variants {
    #[inline(always)]
    fn key(&self, operands: &[Operand]) -> Option<u64> {
        self.asked.iter().try_fold(0u64, |key, &at| {
            let value = match operands[usize::from(at)] {
                Operand::Imm { bits, .. } => bits,
                Operand::List { len, .. } => len.into(),
                _ => 0,
            };
            Some(key.checked_mul(1 << u8::BITS)? | u64::from(u8::try_from(value).ok()?))
        })
    }
}

#[derive(Default)]
pub struct Spellings {
    target: Option<Target>,
    forms: FxHashMap<FormId, Variants>,
    pub segments: Vec<Segment>,
    /// The segments after these belong to spellings that are not remembered.
    kept: usize,
}

impl Spellings {
    /// Comes before each function.
    pub fn prepare(&mut self, target: Target) {
        if self.target.replace(target) != Some(target) {
            self.forms.clear();
            self.kept = 0;
        }
        self.segments.truncate(self.kept);
    }

    /// Where in `segments` the spelling of an instruction is.
    #[inline(always)]
    pub fn find(&mut self, rules: &Rules<'_>, form: FormId, operands: &[Operand]) -> Span {
        let known = self.forms.get(&form).and_then(|variants| {
            let key = variants.key(operands)?;
            variants.known.iter().find(|known| known.0 == key)
        });
        match known {
            Some(&(_, span)) => span,
            None => self.spell(rules, form, operands),
        }
    }

    #[inline(never)]
    fn spell(&mut self, rules: &Rules<'_>, id: FormId, operands: &[Operand]) -> Span {
        let ((layer, form), start) = (rules.form(id), self.segments.len());
        let variants = self.forms.entry(id).or_default();
        let (count, asked) = (variants.asked.len(), RefCell::new(&mut variants.asked));
        let value = |at: usize| {
            let mut asked = asked.borrow_mut();
            if !asked.contains(&(at as u8)) {
                asked.push(at as u8);
            }
            operands[at].number()
        };
        let mut speller =
            Speller { rules, layer, value: &value, text: Vec::new(), out: &mut self.segments };
        speller.pieces(form.template);
        speller.end(None);

        let span = Span::new(start..self.segments.len());
        if variants.asked.len() != count {
            variants.known.clear();
        }
        if let Some(key) = variants.key(operands).filter(|_| variants.known.len() < MAX_VARIANTS) {
            variants.known.push((key, span));
            self.kept = self.segments.len();
        }
        span
    }
}

struct Speller<'a> {
    rules: &'a Rules<'a>,
    layer: &'a Layer<'a>,
    value: &'a dyn Fn(usize) -> i128,
    /// Since the last operand.
    text: Vec<u8>,
    out: &'a mut Vec<Segment>,
}

impl Speller<'_> {
    fn pieces(&mut self, pieces: List<Piece>) {
        let Speller { rules, layer, value, .. } = *self;
        let (tables, eval) = (layer.tables, |expr| rules.eval_printed(layer, expr, value) as i64);
        for piece in tables.iter(pieces) {
            match piece {
                Piece::Text { text } => put!(&mut self.text, tables.bytes(text)),
                Piece::Operands { first, count } => {
                    for at in first..first + count {
                        put!(&mut self.text, if at > first { ", " } else { "" });
                        self.end(Some(at as u16));
                    }
                }
                Piece::Choice { index, texts } => {
                    let text = tables.iter(texts).nth(eval(index) as usize);
                    put!(&mut self.text, text.map_or(&[][..], |text| tables.bytes(text)));
                }
                Piece::Number { value } => put!(&mut self.text, eval(value)),
                Piece::If { test, then } if eval(test) != 0 => self.pieces(then),
                Piece::If { .. } => {}
            }
        }
    }

    /// Turns the text so far into segments, the last of which has the operand.
    fn end(&mut self, operand: Option<u16>) {
        let (whole, rest) = self.text.as_chunks();
        self.out.extend(whole.iter().map(|&text| Segment { text, len: 16, operand: None }));
        if !rest.is_empty() || operand.is_some() {
            let mut text = [0; _];
            text[..rest.len()].copy_from_slice(rest);
            self.out.push(Segment { text, len: rest.len() as u8, operand });
        }
        self.text.clear();
    }
}
