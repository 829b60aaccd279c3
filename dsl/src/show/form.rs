//! A form's operands and text, in the notation of the PTX manual.

use ptx_isel_tables::Target;
use ptx_isel_tables::layout::Accepts;

use super::join;
use super::term::spell;
use crate::eval::{Count, Domain, Ty, Value};
use crate::model::{Arg, Conditions, Form, Model, Operand, Piece, Source};
use crate::term::{Leaf, Term};

pub struct FormText<'a> {
    model: &'a Model,
    form: &'a Form,
    /// What a rule gives the form, if it is shown as part of one. Constants fix modifiers.
    args: &'a [Arg],
    /// If it is shown as a line of PTX: the target, and the text of each operand.
    spelt: Option<(Target, &'a [String])>,
    /// The modifiers that need one of these predicates are left out.
    unmet: &'a [u32],
}

impl<'a> FormText<'a> {
    pub fn new(model: &'a Model, form: &'a Form, args: &'a [Arg]) -> Self {
        FormText { model, form, args, spelt: None, unmet: &[] }
    }

    /// Makes [`Self::asm`] a line of PTX, provided that the arguments fix every modifier.
    pub fn spelt(self, target: Target, operands: &'a [String]) -> Self {
        FormText { spelt: Some((target, operands)), ..self }
    }

    pub fn without(self, unmet: &'a [u32]) -> Self {
        FormText { unmet, ..self }
    }

    /// The name and the type of each that is present.
    pub fn operands(&self, operands: &[Operand]) -> Vec<(String, String)> {
        let present = operands.iter().filter(|operand| operand.shape.len() > 0);
        present.map(|operand| (operand.name.text.to_string(), self.declaration(operand))).collect()
    }

    /// What the target must have for some value of each modifier.
    pub fn target(&self) -> Term {
        let conditions = &self.form.conditions;
        let of_modifier = |input: &Operand| {
            let leaf = Leaf::Operand(input.first);
            let needs: Vec<_> =
                conditions.needs.iter().filter(|it| it.when.leaves() == [leaf]).collect();
            let of_value = |number: i128| {
                let applies = |when: &Term| when.substitute(&|_| Some(Term::Int(number))).is_true();
                let own = needs.iter().filter(|need| applies(&need.when));
                own.map(|need| Term::Leaf(Leaf::Predicate(need.predicate)))
                    .fold(Term::TRUE, Term::and)
            };
            let values = needs.first().and_then(|_| self.values(&Term::Leaf(leaf)))?;
            Some(values.into_iter().map(of_value).fold(Term::FALSE, Term::or))
        };
        self.form.inputs.iter().filter_map(of_modifier).fold(conditions.target(), Term::and)
    }

    pub fn asm(&self) -> String {
        self.pieces(&self.form.template)
    }

    fn declaration(&self, Operand { shape, default, .. }: &Operand) -> String {
        let ty = match (&shape.ty, shape.kind) {
            (_, Some(kind)) => self.model.kinds[kind].to_string(),
            (Ty::Pointer { width: Some(width), .. }, _) => {
                format!("{} as {width}", shape.ty.in_signature())
            }
            (ty, _) => ty.in_signature().to_string(),
        };
        let element = match (&shape.domain, shape.accepts) {
            (Domain::Rows(table), _) => table.name.to_string(),
            (Domain::Within(set), Accepts::Immediate) => format!("imm {ty} in {set}"),
            (Domain::Within(set), _) => format!("{ty} in {set}"),
            (_, Accepts::Value | Accepts::Address) => ty,
            (_, Accepts::Symbols) => format!("[{ty}]"),
            (_, accepts) => format!("{} {ty}", accepts.name()),
        };
        let default = default.as_ref().map_or(String::new(), |value| format!(" = {value}"));
        match shape.count {
            Count::List(len) => format!("[{element}; {len}]{default}"),
            _ => format!("{element}{default}"),
        }
    }

    fn operand(&self, index: u32) -> Option<&'a Operand> {
        let mut operands = self.form.inputs.iter().chain(&self.form.outputs);
        operands
            .find(|operand| (operand.first..operand.first + operand.shape.len()).contains(&index))
    }

    fn name(&self, index: u32) -> String {
        if let Some((_, operands)) = self.spelt {
            return operands[index as usize].clone();
        }
        self.operand(index).map_or(String::new(), |operand| match operand.shape.count {
            Count::List(_) => format!("{}{}", operand.name.text, index - operand.first),
            _ => operand.name.text.to_string(),
        })
    }

    fn fixed(&self, term: &Term) -> Term {
        term.substitute(&|leaf| match leaf {
            Leaf::Operand(index) => match &self.args.get(index as usize)?.source {
                Source::Const(number @ Term::Int(_)) => Some(number.clone()),
                _ => None,
            },
            _ => Some(self.model.targets.settle(&Term::Leaf(leaf), self.spelt?.0, true)),
        })
    }

    /// If a term depends on one modifier alone: that modifier, and the term's value for each of
    /// its values, or for each that `where` allows.
    fn cases(&self, term: &Term, only_allowed: bool) -> Option<(u32, Vec<(Value, i128)>)> {
        let [leaf @ Leaf::Operand(index)] = term.leaves()[..] else { return None };
        let mut cases = Vec::new();
        for value in self.operand(index)?.shape.finite_values()? {
            let (Value::Row(_, number) | Value::Int(number) | Value::Bool(number)) = &value else {
                return None;
            };
            let given =
                |term: &Term| term.substitute(&|other| (other == leaf).then(|| number.clone()));
            let Conditions { checks, needs } = &self.form.conditions;
            let is_excluded = || {
                checks.iter().any(|check| given(&self.fixed(&check.test)).is_false())
                    || needs
                        .iter()
                        .any(|it| self.unmet.contains(&it.predicate) && given(&it.when).is_true())
            };
            if !only_allowed || !is_excluded() {
                let result = given(term).known()?;
                cases.push((value, result));
            }
        }
        Some((index, cases))
    }

    /// The values that a term can have, unless they cannot be listed.
    fn values(&self, term: &Term) -> Option<Vec<i128>> {
        let term = self.fixed(term);
        let listed = || Some(self.cases(&term, true)?.1.iter().map(|case| case.1).collect());
        term.known().map(|known| vec![known]).or_else(listed)
    }

    pub fn can_hold(&self, test: &Term) -> bool {
        self.values(test).is_none_or(|values| values.iter().any(|&value| value != 0))
    }

    fn pieces(&self, pieces: &[Piece]) -> String {
        pieces.iter().map(|piece| self.piece(piece)).collect()
    }

    fn piece(&self, piece: &Piece) -> String {
        match piece {
            Piece::Text(text) => text.clone(),
            &Piece::Operands { first, count: count @ 5.. } if self.spelt.is_none() => {
                format!("{}, ..., {}", self.name(first), self.name(first + count - 1))
            }
            &Piece::Operands { first, count } => {
                join((first..first + count).map(|index| self.name(index)), ", ")
            }
            Piece::Number(term) => self.term(&self.fixed(term)),
            Piece::If(test, _) if !self.can_hold(test) => String::new(),
            Piece::If(test, inner) if !self.can_hold(&test.clone().negated()) => self.pieces(inner),
            Piece::If(_, inner) => format!("{{{}}}", self.pieces(inner)),
            Piece::Choice(index, texts) => {
                let possible = self.values(index);
                let mut choices = Vec::new();
                for (at, text) in (0..).zip(texts.iter()) {
                    if possible.as_ref().is_none_or(|all| all.contains(&at))
                        && !choices.contains(text)
                    {
                        choices.push(text.clone());
                    }
                }
                let spelt = join(choices.iter().filter(|text| !text.is_empty()).cloned(), "|");
                match choices.len() {
                    0 | 1 => spelt,
                    _ if choices.iter().any(String::is_empty) => format!("{{{spelt}}}"),
                    _ => format!("({spelt})"),
                }
            }
        }
    }

    /// A condition or a number, in terms of the form's operands.
    pub fn term(&self, term: &Term) -> String {
        self.spell(term, true)
    }

    /// One of the form's own conditions, which it would be no use to take for granted.
    pub fn limit(&self, term: &Term) -> String {
        self.spell(term, false)
    }

    fn spell(&self, term: &Term, only_allowed: bool) -> String {
        spell(self.model, term, &|part| match part {
            Term::Leaf(Leaf::Operand(index)) => Some(self.name(*index)),
            _ => {
                let (index, cases) = self.cases(part, only_allowed)?;
                let holds = cases.iter().filter(|case| case.1 == 1).map(|case| case.0.to_string());
                let is_test = cases.iter().all(|case| matches!(case.1, 0 | 1));
                is_test.then(|| format!("{} in [{}]", self.name(index), join(holds, ", ")))
            }
        })
    }
}
