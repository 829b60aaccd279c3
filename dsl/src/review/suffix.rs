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

pub fn contradiction(form: &Form, description: &Description) -> Option<Diagnostic> {
    let first = data(form).find(|operand| !is_pointer(operand))?;
    let word = wrong_suffix(form, 0)?;
    // `where` may rule some values of a modifier out, so all must be wrong.
    let rows = |piece: &Piece| if let Piece::Choice(_, texts) = piece { texts.len() } else { 0 };
    (1..form.template.iter().map(rows).max()?)
        .try_for_each(|row| wrong_suffix(form, row).map(drop))?;

    let inst = description.insts().find(|inst| inst.name.span == form.name.span)?;
    let asm = inst.clauses.iter().find_map(|clause| match clause {
        Clause::Asm(text) => Some(text.span),
        _ => None,
    })?;
    let message = format!("the suffix `.{word}` fits none of the operands");
    let label = format!("this has the type `{}`", first.shape.ty.in_signature());
    Some(Diagnostic::new(asm, message).related(first.span, label).note(form.row.to_string()))
}

/// The first that fits no operand, when each modifier is the given row of its table.
fn wrong_suffix(form: &Form, row: usize) -> Option<String> {
    let accesses = brackets(&form.template);
    // The suffix of a copy from memory to memory speaks of no register.
    if accesses > 1 {
        return None;
    }
    let mnemonic = mnemonic(&form.template, row);
    let words = || mnemonic.split('.').skip(1);
    let is_conversion = words().filter_map(Suffix::named).count() > 1;
    let allows_wider = accesses > 0 || is_conversion || words().any(is_matrix_shape);
    let fits = |suffix: &Suffix, operand: &Operand| match operand.shape.ty.register() {
        // Untyped bits may be those of an object in memory, such as a barrier.
        _ if is_pointer(operand) && accesses > 0 => suffix.letter == 'b',
        None => suffix.letter != 'f' && suffix.bits >= 32,
        Some(ty) => {
            let is_fragment = matches!(operand.shape.count, Count::List(_));
            suffix.fits(ty, operand.shape.len(), allows_wider || is_fragment)
        }
    };
    let is_wrong = |suffix: Suffix| !data(form).any(|operand| fits(&suffix, operand));
    words().find(|word| Suffix::named(word).is_some_and(is_wrong)).map(Into::into)
}

fn data(form: &Form) -> impl Iterator<Item = &Operand> {
    form.inputs.iter().chain(&form.outputs).filter(|operand| is_data(operand))
}

fn is_pointer(operand: &Operand) -> bool {
    matches!(operand.shape.ty, Ty::Pointer { .. })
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
    let Some((m, rest)) = word.strip_prefix('m').and_then(|rest| rest.split_once('n')) else {
        return false;
    };
    rest.split('k').chain([m]).all(|size| size.parse::<u32>().is_ok())
}

/// The text before the first space, without its optional parts.
fn mnemonic(template: &[Piece], row: usize) -> String {
    let mut mnemonic = String::new();
    for piece in template {
        let text = match piece {
            Piece::Text(text) => text,
            Piece::Choice(_, texts) => texts.get(row).or(texts.last()).map_or("", |text| text),
            Piece::Number(_) | Piece::Operands { .. } => "?",
            Piece::If(..) => "",
        };
        match text.split_once(char::is_whitespace) {
            Some((last, _)) => return mnemonic + last,
            None => mnemonic += text,
        }
    }
    mnemonic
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
