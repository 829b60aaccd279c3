//! Runs the description's templates backwards, from a line of PTX to a form and its operands.
//!
//! Matching the text finds the operands that are printed, and what each optional part and each
//! choice must have come to. The modifiers are then the first values that give all of those.

use std::cell::Cell;

use ptx_isel_tables::layout::{self, Accepts, Piece};
use ptx_isel_tables::{Expr, Ref, Type};

use super::operand::{Names, split_operand};
use crate::isa::{FormId, Layer, Rules};
use crate::machine::verify::fits;
use crate::machine::{Opcode, Operand};

/// More than any table of modifiers has rows.
const MODIFIER_VALUES: i128 = 64;

pub struct Matcher<'r> {
    rules: &'r Rules<'r>,
    forms: Vec<FormId>,
}

/// An operand, with those that it nests.
#[derive(Clone)]
struct Parsed {
    operand: Operand,
    nested: Vec<Operand>,
}

#[derive(Clone, Copy)]
enum Outcome {
    Equals(i128),
    NotZero,
}

/// One way to read the text so far.
#[derive(Clone)]
struct Reading<'t> {
    rest: &'t str,
    /// The pieces that are still to match, the next one last.
    pieces: Vec<Piece>,
    operands: Vec<Option<Parsed>>,
    outcomes: Vec<(Ref<Expr>, Outcome)>,
}

impl<'r> Matcher<'r> {
    pub fn new(rules: &'r Rules<'r>) -> Self {
        Matcher { rules, forms: rules.all_forms() }
    }

    pub fn instruction<'t>(
        &self,
        line: &'t str,
        names: &mut Names<'t>,
    ) -> Option<(Opcode, Vec<Operand>)> {
        self.forms.iter().find_map(|&form| {
            let (operands, _) = self.form(form, line, names, str::is_empty)?;
            Some((Opcode::Form(form, self.rules.form(form).1.effects), operands))
        })
    }

    /// The operands of a form that `text` begins with, and the text that is left.
    fn form<'t>(
        &self,
        form: FormId,
        text: &'t str,
        names: &mut Names<'t>,
        is_end: fn(&str) -> bool,
    ) -> Option<(Vec<Operand>, &'t str)> {
        let (layer, layout::Form { template, .. }) = self.rules.form(form);
        let tables = layer.tables;
        if let Some(Piece::Text { text: start }) = tables.iter(template).next() {
            text.strip_prefix(tables.str(start))?;
        }
        let reversed = |pieces| tables.iter(pieces).collect::<Vec<_>>().into_iter().rev();
        let slots: Vec<_> = self.rules.slots(form).collect();
        let (pieces, operands) = (reversed(template).collect(), vec![None; slots.len()]);
        let mut readings = vec![Reading { rest: text, pieces, operands, outcomes: Vec::new() }];
        while let Some(mut reading) = readings.pop() {
            let rest = reading.rest;
            let Some(piece) = reading.pieces.pop() else {
                match is_end(rest).then(|| self.solve(layer, &slots, reading)).flatten() {
                    Some(operands) => return Some((operands, rest)),
                    None => continue,
                }
            };
            let with = |rest, expr, outcome| {
                let outcomes = [&reading.outcomes[..], &[(expr, outcome)]].concat();
                Reading { rest, outcomes, ..reading.clone() }
            };
            match piece {
                Piece::Text { text } => readings.extend(
                    rest.strip_prefix(tables.str(text)).map(|rest| Reading { rest, ..reading }),
                ),
                Piece::Choice { index, texts } => {
                    for (number, text) in (0..).zip(tables.iter(texts)) {
                        let rest = rest.strip_prefix(tables.str(text));
                        readings
                            .extend(rest.map(|rest| with(rest, index, Outcome::Equals(number))));
                    }
                }
                Piece::Number { value } => {
                    let after = rest.trim_start_matches(|c: char| c == '-' || c.is_ascii_digit());
                    let number = rest[..rest.len() - after.len()].parse().ok();
                    readings
                        .extend(number.map(|number| with(after, value, Outcome::Equals(number))));
                }
                Piece::If { test, then } => {
                    let mut present = with(rest, test, Outcome::NotZero);
                    present.pieces.extend(reversed(then));
                    readings.extend([with(rest, test, Outcome::Equals(0)), present]);
                }
                Piece::Operands { first, count } => {
                    let mut indices = first as usize..(first + count) as usize;
                    let rest = indices.try_fold(rest, |rest, at| {
                        let rest =
                            if at == first as usize { rest } else { rest.strip_prefix(", ")? };
                        let (parsed, rest) = self.operand(layer, slots[at], rest, names)?;
                        reading.operands[at] = Some(parsed);
                        Some(rest)
                    });
                    readings.extend(rest.map(|rest| Reading { rest, ..reading }));
                }
            }
        }
        None
    }

    fn operand<'t>(
        &self,
        layer: &Layer<'_>,
        (spec, is_output): (layout::Operand, bool),
        text: &'t str,
        names: &mut Names<'t>,
    ) -> Option<(Parsed, &'t str)> {
        if let Some(kind) = spec.kind {
            let read = |form| {
                let (nested, rest) = self.form(form, text, names, |_| true)?;
                Some((Parsed { operand: Operand::Nested { form, distance: 0 }, nested }, rest))
            };
            let readings = layer.forms_in([kind]).into_iter().filter_map(read);
            if let Some(longest) = readings.min_by_key(|(_, rest)| rest.len()) {
                return Some(longest);
            }
        }
        if spec.accepts == Accepts::Symbols {
            let (list, rest) = text.split_at(text.find(')').unwrap_or(text.len()));
            let nested = list.split_terminator(", ").map(|name| names.untyped(name));
            let nested: Vec<_> = nested.collect::<Option<_>>()?;
            let operand = Operand::List { distance: 0, len: nested.len() as u32 };
            return Some((Parsed { operand, nested }, rest));
        }
        let (word, rest) = split_operand(text);
        let operand = match names.untyped(word)? {
            Operand::Use(reg) if is_output => Operand::Def(reg),
            Operand::Use(reg) if spec.accepts == Accepts::InOut => Operand::Update(reg),
            Operand::Imm { bits, ty } => {
                // The spelling of a literal tells which of the types of its width the form is for.
                let spelling = |ty: Type| (ty.is_int(), ty.has_literal() && ty.is_float());
                let operand = Operand::Imm { bits: bits & spec.ty.mask(), ty: spec.ty };
                (spelling(ty) == spelling(spec.ty)).then_some(operand)?
            }
            other => other,
        };
        fits(spec, is_output, operand).then_some((Parsed { operand, nested: Vec::new() }, rest))
    }

    /// Gives values to the operands that were not printed, and lists them all.
    fn solve(
        &self,
        layer: &Layer<'_>,
        slots: &[(layout::Operand, bool)],
        Reading { operands, outcomes, .. }: Reading<'_>,
    ) -> Option<Vec<Operand>> {
        let known = |(parsed, (spec, _)): (&Option<Parsed>, &(layout::Operand, bool))| match (
            parsed,
            spec.accepts,
        ) {
            (Some(parsed), _) => Some(parsed.operand.number()),
            (None, Accepts::Immediate) => None,
            (None, _) => Some(0),
        };
        let mut values: Vec<_> = operands.iter().zip(slots).map(known).collect();
        self.search(layer, &outcomes, &mut values).then_some(())?;

        let (mut flat, mut all_nested) = (Vec::new(), Vec::new());
        for ((parsed, (spec, _)), value) in operands.into_iter().zip(slots).zip(values) {
            let unprinted = match spec.accepts {
                _ if spec.ty == Type::CARRY => Operand::Implicit,
                Accepts::Symbols => Operand::List { distance: 0, len: 0 },
                // Some other form spells the same text without this register.
                Accepts::Register | Accepts::InOut if parsed.is_none() => return None,
                _ => Operand::Imm { bits: value.unwrap_or(0) as u64 & spec.ty.mask(), ty: spec.ty },
            };
            let Parsed { mut operand, nested } =
                parsed.unwrap_or(Parsed { operand: unprinted, nested: Vec::new() });
            if let Operand::Nested { distance, .. } | Operand::List { distance, .. } = &mut operand
            {
                *distance = (slots.len() - flat.len() + all_nested.len()) as u32;
            }
            flat.push(operand);
            all_nested.extend(nested);
        }
        Some([flat, all_nested].concat())
    }

    /// Tries values for each unknown operand that an outcome asks about.
    fn search(
        &self,
        layer: &Layer<'_>,
        outcomes: &[(Ref<Expr>, Outcome)],
        values: &mut [Option<i128>],
    ) -> bool {
        let Some((&(expr, outcome), later)) = outcomes.split_first() else { return true };
        let unknown = Cell::new(None);
        let result = self.rules.eval_printed(layer, expr, |at| {
            values[at].unwrap_or_else(|| {
                unknown.set(unknown.get().or(Some(at)));
                0
            })
        });
        let printed = if let Outcome::Equals(number) = outcome { number } else { 0 };
        let Some(at) = unknown.get() else {
            let holds = (result == printed) == matches!(outcome, Outcome::Equals(_));
            return holds && self.search(layer, later, values);
        };
        for value in (0..MODIFIER_VALUES).chain([printed]) {
            values[at] = Some(value);
            if self.search(layer, outcomes, values) {
                return true;
            }
        }
        values[at] = None;
        false
    }
}
