//! Works out a function's parameters, and which intrinsic each way of calling it means.

use std::fmt::Write;
use std::rc::Rc;

use ptx_isel_tables::builder::{NONE, Passed};
use ptx_isel_tables::layout::{Accepts, ArgType};
use rustc_hash::FxHashSet;

use super::names::Names;
use super::slot::{self, Slot};
use super::{Arity, Function, Generator, Group, Kind, Param, Variant};
use crate::eval::Count;
use crate::model::{Model, Source, Spelling, Step};
use crate::term::Term;

/// One member of a family.
struct Row<'a> {
    spelling: &'a Spelling,
    /// Slots, each with the number of its value there.
    fixed: Vec<(usize, u32)>,
    /// Slots in the intrinsic's order, each with the number of its shape there.
    passed: Vec<(usize, u32)>,
    /// A hash of all that a caller says to get this member. It is a sum, so that a slot can be
    /// taken out again.
    key: u64,
}

#[derive(Default)]
struct Family<'a> {
    slots: Vec<Slot>,
    rows: Vec<Row<'a>>,
}

impl Generator<'_> {
    pub(super) fn function(&mut self, group: &Group<'_>) -> Function {
        let name = self.function_names.snake(&group.name);
        let mut family = Family::new(self.model, group);
        let kept = family.drop_implied_slots();
        let Family { slots, mut rows } = family;
        let mut seen = FxHashSet::default();
        rows.retain(|row| seen.insert(row.key));

        // For each slot that is kept, its place among the parameters and among the selectors.
        let mut places = vec![(NONE, usize::MAX, Vec::new()); slots.len()];
        let (mut params, mut selectors, mut notes) = (Vec::new(), Vec::new(), String::new());
        let mut uses = vec![0; slots.len()];
        for row in &rows {
            row.fixed.iter().chain(&row.passed).for_each(|&(slot, _)| uses[slot] += 1);
        }
        let mut names = Names::reserving("builder");
        for (position, &index) in (0..).zip(&kept) {
            let slot = &slots[index];
            let (kind, numbers) = self.kind(&name, slot);
            let is_type = slot.name.starts_with(|c: char| c.is_ascii_uppercase());
            let name = names.snake(&format!("{}{}", slot.name, if is_type { "_type" } else { "" }));
            let is_optional = uses[index] < rows.len();
            if let Some(choices) = slot.describe() {
                let without = match kind {
                    _ if !is_optional => "",
                    Kind::List => "; empty where there is none",
                    _ => "; `None` where there is none",
                };
                let _ = writeln!(notes, "- `{name}`: {choices}{without}");
            }
            places[index] = (position, selectors.len(), numbers);
            selectors.extend((!slot.values.is_empty()).then_some(position));
            params.push(Param { name, kind, is_optional });
        }

        let like = kept.iter().position(|&index| Some(&*slots[index].name) == group.like);
        let is_open = |row: &Row<'_>| {
            let mut results = self.model.intrinsics[row.spelling.intrinsic].results.iter();
            results.any(|result| result.ty == ArgType::Any)
        };
        if like.is_none() && rows.iter().any(is_open) {
            params.push(Param { name: names.snake("ty"), kind: Kind::Type, is_optional: false });
        }

        let variant = |row: &Row<'_>| {
            let mut fixed = vec![NONE; selectors.len()];
            for &(slot, value) in &row.fixed {
                let (_, selector, numbers) = &places[slot];
                fixed[*selector] = numbers[value as usize];
            }
            let pass = |&(slot, shape): &(usize, u32)| Passed {
                param: places[slot].0,
                count: slots[slot].shapes[shape as usize].len(),
            };
            let Spelling { intrinsic, results, .. } = row.spelling;
            let (passed, results) =
                (row.passed.iter().map(pass), results.iter().map(|it| it.len()));
            Variant {
                intrinsic: *intrinsic,
                fixed,
                passed: passed.collect(),
                results: results.collect(),
            }
        };
        let variants = rows.iter().map(variant).collect();
        let (doc, like) = (self.doc(group, &notes), like.map(|position| position as u32));
        Function { name, doc, params, results: arities(&rows), selectors, like, variants }
    }

    fn doc(&self, group: &Group<'_>, notes: &str) -> String {
        const MOST_SHOWN: usize = 3;
        let name = |member: &(&Spelling, _)| &*self.model.intrinsics[member.0.intrinsic].name;
        let mut seen = FxHashSet::default();
        let names: Vec<_> = group.members.iter().map(name).filter(|it| seen.insert(*it)).collect();
        let mut shown: Vec<_> = names.iter().take(MOST_SHOWN).map(|it| format!("`{it}`")).collect();
        shown.extend(
            (names.len() > MOST_SHOWN).then(|| format!("{} more", names.len() - MOST_SHOWN)),
        );
        let comment = self.sources.doc_comment(group.declaration).join("\n");
        let (calls, file) = (slot::list(shown, " or "), self.sources.file(group.declaration));
        let origin = format!("Calls {calls}, from `{}`.", file.path.display());
        match comment.is_empty() {
            true => format!("{origin}\n\n{notes}"),
            false => format!("{comment}\n\n{notes}\n{origin}"),
        }
    }
}

impl<'a> Family<'a> {
    fn new(model: &Model, group: &Group<'a>) -> Family<'a> {
        let mut family = Family::default();
        for &(spelling, _) in &group.members {
            family.add(model, spelling, group.is_instruction);
        }
        let clauses = group.members.chunk_by(|a, b| a.1.span == b.1.span);
        for slot in &mut family.slots {
            let mut names = clauses.clone().map(|members| members[0].1);
            slot.is_spelt = names.any(|name| name.mentions(&|used| *used == *slot.name));
        }
        family
    }

    fn slot(&mut self, name: &Rc<str>, is_variable: bool) -> usize {
        let known = self.slots.iter().position(|slot| Rc::ptr_eq(&slot.name, name));
        let is_same = |slot: &Slot| slot.name == *name && slot.is_variable == is_variable;
        known.or_else(|| self.slots.iter().position(is_same)).unwrap_or_else(|| {
            let (name, values, shapes) = (name.clone(), Vec::new(), Vec::new());
            self.slots.push(Slot { name, is_variable, is_spelt: false, values, shapes });
            self.slots.len() - 1
        })
    }

    fn add(&mut self, model: &Model, spelling: &'a Spelling, is_instruction: bool) {
        let rule = &model.rules[spelling.rule];
        let (variables, inputs, args) = match rule.steps.last() {
            Some(Step::Inst { form, args, .. }) if is_instruction => {
                (&model.forms[*form].row, &model.forms[*form].inputs[..], &args[..])
            }
            _ => (&rule.row, &[][..], &[][..]),
        };
        let (mut fixed, mut passed) = (Vec::new(), Vec::<(usize, u32)>::new());
        for (name, value) in variables.0.iter().filter(|(name, _)| &**name != "_") {
            let slot = self.slot(name, true);
            fixed.extend(self.slots[slot].fix(value).map(|number| (slot, number)));
        }
        for input in inputs {
            let slot = self.slot(&input.name.text, false);
            if (input.shape.accepts, input.shape.count) == (Accepts::Immediate, Count::One)
                && let Source::Const(Term::Int(number)) = args[input.first as usize].source
            {
                let value = slot::immediate(&input.shape, number);
                fixed.extend(self.slots[slot].fix(&value).map(|number| (slot, number)));
            }
        }
        for (position, (name, shape)) in spelling.params.iter().enumerate() {
            let mut slot = self.slot(name, false);
            // Only `_` can be repeated.
            if passed.iter().any(|&(other, _)| other == slot) {
                slot = self.slot(&format!("unused_{position}").into(), false);
            }
            if shape.len() > 0 {
                passed.push((slot, self.slots[slot].pass(shape)));
                fixed.retain(|&(other, _)| other != slot);
            }
        }
        let mut key = hash(usize::MAX, model.intrinsics[spelling.intrinsic].spaces);
        for &(slot, number) in &fixed {
            key = key.wrapping_add(hash(slot, number));
        }
        for &(slot, number) in &passed {
            key = key.wrapping_add(hash(slot, !number));
        }
        self.rows.push(Row { spelling, fixed, passed, key });
    }

    /// Forgets the values that callers need not give, and lists the slots that are left in the
    /// order of the parameters: variables, operands, and last the variables that are flags.
    fn drop_implied_slots(&mut self) -> Vec<usize> {
        let mut candidates: Vec<_> = (0..self.slots.len()).rev().collect();
        candidates.retain(|&index| !self.slots[index].values.is_empty());
        candidates.sort_by_key(|&index| self.slots[index].is_spelt);
        let mut allowed = None;
        for index in candidates {
            let slot = &self.slots[index];
            let may_go = slot.shapes.is_empty() && (!slot.is_spelt || slot.is_implicit());
            if slot.is_operand()
                || may_go
                    && self.clashes(index)
                        <= *allowed.get_or_insert_with(|| self.clashes(usize::MAX))
            {
                self.slots[index].values.clear();
                for row in &mut self.rows {
                    row.key = row.key_without(index);
                    row.fixed.retain(|&(slot, _)| slot != index);
                }
            }
        }
        let is_kept = |slot: &Slot| !slot.values.is_empty() || !slot.shapes.is_empty();
        let mut kept: Vec<_> =
            (0..self.slots.len()).filter(|&it| is_kept(&self.slots[it])).collect();
        kept.sort_by_key(|&index| match &self.slots[index] {
            slot if !slot.is_variable => 1,
            slot if slot.is_flag() => 2,
            _ => 0,
        });
        kept
    }

    /// How many intrinsics a caller could not ask for without a slot.
    fn clashes(&self, without: usize) -> usize {
        let mut calls: Vec<_> = self
            .rows
            .iter()
            .map(|row| (row.key_without(without), row.spelling.intrinsic))
            .collect();
        calls.sort_unstable();
        calls.windows(2).filter(|pair| pair[0].0 == pair[1].0 && pair[0].1 != pair[1].1).count()
    }
}

impl Row<'_> {
    fn key_without(&self, slot: usize) -> u64 {
        let value = self.fixed.iter().find(|fixed| fixed.0 == slot);
        value.map_or(self.key, |&(slot, number)| self.key.wrapping_sub(hash(slot, number)))
    }
}

/// Not linear, or else different choices would have equal sums.
fn hash(slot: usize, number: u32) -> u64 {
    let mix = |bits: u64| (bits ^ bits >> 29).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    mix(mix(mix((slot as u64) << 32 ^ u64::from(number) ^ 1 << 63)))
}

fn arities(rows: &[Row<'_>]) -> Vec<Arity> {
    let most = rows.iter().map(|row| row.spelling.results.len()).max().unwrap_or(0);
    let arity = |index: usize| {
        let mut counts = rows.iter().map(|row| row.spelling.results.get(index));
        match () {
            _ if counts.clone().all(|count| count == Some(&Count::One)) => Arity::One,
            _ if counts.any(|count| matches!(count, Some(Count::List(_)))) => Arity::List,
            _ => Arity::Optional,
        }
    };
    (0..most).map(arity).collect()
}
