//! The right side of a pattern, laid out flat and with its modifiers worked out.
//!
//! Reading that from the tables costs several times as much as following it, and a module uses few
//! rules, each with few attributes. So the recipe for each is made once.

use ptx_isel_tables::layout::{self, Accepts, Arg, Step};
use ptx_isel_tables::{Expr, List, Path, Query, Ref, Target, Type, Word};
use rustc_hash::FxHashMap;

use crate::ir::Span;
use crate::isa::{Match, Rules, Subject};
use crate::machine::{Opcode, Operand};

/// Past this many ingredients, the recipes are forgotten between functions.
const CAPACITY: usize = 1 << 16;

/// Where an operand comes from.
#[derive(Clone, Copy)]
pub enum Source {
    Matched(Path),
    /// An operand of the root.
    Operand(u32),
    Temp(u32),
    Literal(u64, Type),
    /// A constant that depends on more than the root's attributes and flags, and its type.
    Computed(Ref<Expr>, Ref<Expr>),
}

/// What takes an operand.
#[derive(Clone, Copy)]
pub struct Slot {
    pub accepts: Accepts,
    pub ty: Type,
}

/// A register that becomes the next temporary.
#[derive(Clone, Copy)]
pub struct Temp {
    pub ty: Type,
    /// Which result of the rule it is, if any.
    pub result: Option<u32>,
}

#[derive(Clone, Copy)]
pub enum Ingredient {
    /// The commonest input: an operand of the root.
    Argument(u32, Slot),
    /// A modifier, or a place that `Nest` fills in.
    Ready(Operand),
    Input(Source, Slot),
    Updated(Source, Temp),
    Output(Temp),
    /// The operand at this place in the instruction has operands of its own, which come next.
    Nest(u32, Source, Slot, layout::Tree),
    /// Ends an instruction.
    Finish(Opcode),
    /// Guards the next instruction to end, negated or not.
    Guard(Source, bool),
    /// The root's result with this number is not a register that the rule has written.
    Give(u32, Source),
}

#[derive(Default)]
pub struct Recipes {
    target: Option<Target>,
    /// By the rule and its layer, and the root's attributes and flags.
    known: FxHashMap<(u64, u64), Span>,
    pub ingredients: Vec<Ingredient>,
}

/// The operands that an argument stands for.
fn sources(arg: Arg, constant: impl Fn(Ref<Expr>) -> Option<i128>) -> impl Iterator<Item = Source> {
    let literal = |bits: u64, ty: Type| Source::Literal(bits & ty.mask(), ty);
    let count =
        if let Arg::Operands { count, .. } | Arg::Temps { count, .. } = arg { count } else { 1 };
    (0..count).map(move |index| match arg {
        Arg::Matched { path } => match (path.steps().next(), path.steps().nth(1)) {
            (Some(operand), None) => Source::Operand(operand as u32),
            _ => Source::Matched(path),
        },
        Arg::Operands { first, .. } => Source::Operand(first + index),
        Arg::Temps { first, .. } => Source::Temp(first + index),
        Arg::Known { value, ty } => literal(value as i32 as u64, ty),
        Arg::Const { value, ty } => match constant(value).zip(constant(ty)) {
            Some((bits, ty)) => literal(bits as u64, Type::from_word(ty as u32)),
            None => Source::Computed(value, ty),
        },
    })
}

impl Recipes {
    /// Comes before each function.
    pub fn prepare(&mut self, target: Target) {
        if self.target.replace(target) != Some(target) || self.ingredients.len() > CAPACITY {
            self.known.clear();
            self.ingredients.clear();
        }
    }

    /// Where in `ingredients` the recipe for one use of a rule is.
    #[inline(always)]
    pub fn find(&mut self, rules: &Rules<'_>, found: Match<'_>, subject: Subject<'_>) -> Span {
        let root = &subject.func[subject.root];
        let pair = |low: u32, high: u32| u64::from(low) | u64::from(high) << 32;
        let key = (
            pair(found.rule.to_word(), found.layer.index),
            pair(root.attrs.to_word(), root.flags.to_word()),
        );
        match self.known.get(&key) {
            Some(&span) => span,
            None => self.make(key, rules, found, subject),
        }
    }

    #[inline(never)]
    fn make(
        &mut self,
        key: (u64, u64),
        rules: &Rules<'_>,
        found: Match<'_>,
        subject: Subject<'_>,
    ) -> Span {
        let (tables, start) = (found.layer.tables, self.ingredients.len());
        let rule = tables.get(found.rule);
        let is_in_key =
            |query, path| path == Path::ROOT && matches!(query, Query::Attr(_) | Query::Flag(_));
        let constant = |expr| rules.eval_within(found.layer, expr, subject, is_in_key);
        let list = |args: List<Arg>| tables.iter(args).flat_map(|arg| sources(arg, constant));

        let mut temps = 0..;
        let mut temp = |ty| {
            let number = temps.next().unwrap_or_default();
            let is_it = |source| matches!(source, Source::Temp(other) if other == number);
            let position = |results| list(results).position(is_it).map(|at| at as u32);
            Temp { ty, result: rule.results.map_or(Some(number), position) }
        };
        let out = &mut self.ingredients;
        for step in tables.iter(rule.steps) {
            let Step::Inst { form: id, args, guard } = step else { continue };
            let (form, mut nested) = (tables.get(id), Vec::new());
            let each = |specs: List<layout::Operand>| {
                tables.iter(specs).flat_map(|spec| std::iter::repeat_n(spec, spec.count as usize))
            };
            for (at, (spec, source)) in (0..).zip(each(form.inputs).zip(list(args))) {
                let slot = Slot { accepts: spec.accepts, ty: spec.ty };
                out.push(match (spec.accepts, source) {
                    _ if spec.kind.is_some() || spec.accepts == Accepts::Symbols => {
                        nested.push(Ingredient::Nest(at, source, slot, spec.kind));
                        Ingredient::Ready(Operand::Implicit)
                    }
                    (Accepts::InOut, _) => Ingredient::Updated(source, temp(spec.ty)),
                    (Accepts::Immediate, Source::Literal(bits, _)) => {
                        Ingredient::Ready(Operand::Imm { bits: bits & spec.ty.mask(), ty: spec.ty })
                    }
                    (_, Source::Operand(index)) => Ingredient::Argument(index, slot),
                    _ => Ingredient::Input(source, slot),
                });
            }
            out.extend(each(form.outputs).map(|spec| Ingredient::Output(temp(spec.ty))));
            out.extend(nested);
            if let Some(layout::Guard { predicate, negated }) = guard.map(|guard| tables.get(guard))
            {
                out.extend(
                    sources(tables.get(predicate), constant)
                        .map(|it| Ingredient::Guard(it, negated)),
                );
            }
            out.push(Ingredient::Finish(Opcode::Form(found.layer.form_id(id), form.effects)));
        }
        let results = (0..).zip(rule.results.into_iter().flat_map(list));
        out.extend(results.map(|(number, source)| Ingredient::Give(number, source)));
        *self.known.entry(key).or_insert(Span::new(start..out.len()))
    }
}
