//! Finds a type suffix, such as `.s32`, that none of an instruction's operands can have.
//!
//! Which operand a suffix speaks of depends on the instruction, so one that fits any is taken to
//! be right.

use ptx_isel_tables::Type;
use ptx_isel_tables::layout::Accepts;

use crate::Description;
use crate::diagnostic::Diagnostic;
use crate::eval::{Count, Domain, Ty};
use crate::model::{Form, Operand, Piece};
use crate::syntax::Clause;

/// Bounds the work for a mnemonic in which several modifiers spell one suffix.
const MAX_SPELLINGS: usize = 16;

pub fn contradiction(form: &Form, description: &Description) -> Option<Diagnostic> {
    let operands = || form.inputs.iter().chain(&form.outputs).filter(|operand| is_data(operand));
    let is_pointer = |operand: &&Operand| matches!(operand.shape.ty, Ty::Pointer { .. });
    let first = operands().find(|operand| !is_pointer(operand))?;
    let accesses = brackets(&form.template);
    // The suffix of a copy from memory to memory speaks of no register.
    if accesses > 1 {
        return None;
    }

    let words = words(&form.template);
    let is_type =
        |word: &&Vec<String>| word.iter().any(|spelling| Suffix::named(spelling).is_some());
    let is_conversion = words.iter().filter(is_type).count() > 1;
    let is_matrix = words.iter().flatten().any(|spelling| is_matrix_shape(spelling));
    let allows_wider = accesses > 0 || is_conversion || is_matrix;
    let fits = |suffix: &Suffix, operand: &Operand| match operand.shape.ty.register() {
        // Untyped bits may be those of an object in memory, such as a barrier.
        _ if is_pointer(&operand) && accesses > 0 => suffix.letter == 'b',
        None => suffix.letter != 'f' && suffix.bits >= 32,
        Some(ty) => {
            let is_fragment = matches!(operand.shape.count, Count::List(_));
            suffix.fits(ty, operand.shape.len(), allows_wider || is_fragment)
        }
    };
    let is_wrong = |spelling: &String| {
        Suffix::named(spelling).is_some_and(|suffix| !operands().any(|one| fits(&suffix, one)))
    };
    let word = words.iter().find(|word| word.iter().all(is_wrong))?;

    let inst = description.insts().find(|inst| inst.name.span == form.name.span)?;
    let asm = inst.clauses.iter().find_map(|clause| match clause {
        Clause::Asm(text) => Some(text.span),
        _ => None,
    })?;
    let message = format!("the suffix `.{}` fits none of the operands", word.first()?);
    let label = format!("this has the type `{}`", first.shape.ty.in_signature());
    Some(Diagnostic::new(asm, message).related(first.span, label).note(form.row.to_string()))
}

/// Whether it can be a register.
fn is_data(Operand { shape, .. }: &Operand) -> bool {
    shape.len() > 0
        && !matches!(shape.domain, Domain::Rows(_))
        && shape.accepts != Accepts::Immediate
        && !matches!(shape.ty.register(), Some(Type::CARRY | Type::SYMBOL))
}

/// How many addresses in square brackets there are.
fn brackets(template: &[Piece]) -> usize {
    let count = |piece: &Piece| match piece {
        Piece::Text(text) => text.matches('[').count(),
        _ => 0,
    };
    template.iter().map(count).sum()
}

/// `m8n8`, `m16n8k16`
fn is_matrix_shape(word: &str) -> bool {
    let letters: String = word.chars().filter(|c| !c.is_ascii_digit()).collect();
    letters.len() < word.len() && matches!(&*letters, "mn" | "mnk")
}

/// The words after the dots of the mnemonic, each with every spelling that modifiers give it.
fn words(template: &[Piece]) -> Vec<Vec<String>> {
    let mut words = vec![vec![String::new()]];
    let append = |words: &mut Vec<Vec<String>>, texts: &[&str]| {
        let starts = words.pop().unwrap_or_default();
        let all = starts.iter().flat_map(|start| texts.iter().map(move |end| start.clone() + end));
        words.push(all.take(MAX_SPELLINGS).collect());
    };
    for piece in template {
        match piece {
            Piece::Text(text) => {
                let mnemonic = text.split(char::is_whitespace).next().unwrap_or_default();
                for (at, part) in mnemonic.split('.').enumerate() {
                    words.extend((at > 0).then(|| vec![String::new()]));
                    append(&mut words, &[part]);
                }
                if mnemonic.len() < text.len() {
                    break;
                }
            }
            Piece::Choice(_, texts) if !texts.iter().any(|text| text.starts_with('.')) => {
                append(&mut words, &texts.iter().map(String::as_str).collect::<Vec<_>>());
            }
            Piece::Number(_) | Piece::Operands { .. } => append(&mut words, &["?"]),
            // What is optional begins with a dot of its own.
            Piece::Choice(..) | Piece::If(..) => {}
        }
    }
    words.split_off(1)
}

struct Suffix {
    letter: char,
    bits: u32,
}

impl Suffix {
    /// The narrower types have no registers of their own, so they tell nothing.
    fn named(word: &str) -> Option<Suffix> {
        let letter = word.chars().next().filter(|letter| "bsuf".contains(*letter))?;
        let bits = word[1..].parse().ok().filter(|bits| matches!(bits, 16 | 32 | 64 | 128))?;
        Some(Suffix { letter, bits })
    }

    /// Whether `count` registers of the type `ty` can hold it.
    fn fits(&self, ty: Type, count: u32, allows_wider: bool) -> bool {
        let widths = [ty.bits().max(16), ty.element().bits(), ty.bits() * count];
        let has_width = ty != Type::I1 && widths.contains(&self.bits);
        let has_kind = self.letter == 'b' || (self.letter == 'f') == ty.element().is_float();
        // Halves, whatever their kind, are packed into integers.
        let is_packed = self.bits == 16 && ty.is_int();
        has_width && has_kind
            || allows_wider
                && self.bits < ty.bits()
                && (is_packed || has_kind && self.letter != 'f')
    }
}
