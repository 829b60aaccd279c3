//! A form's operands and text, in the notation of the PTX manual.

use ptx_isel_tables::layout::Accepts;
use ptx_isel_tables::{BinaryOp, Mode, Setting, Sm, Target, UnaryOp, Word};

use super::join;
use crate::eval::{Count, Domain, Ty, Value};
use crate::model::{Arg, Form, Model, Operand, Piece, Source};
use crate::term::{Leaf, Term};

pub struct FormText<'a> {
    model: &'a Model,
    form: &'a Form,
    /// What a rule gives the form, if it is shown as part of one. Constants fix modifiers.
    args: &'a [Arg],
    /// If it is shown as a line of PTX: the target, and the text of each operand.
    spelt: Option<(Target, &'a [String])>,
}

impl<'a> FormText<'a> {
    pub fn new(model: &'a Model, form: &'a Form, args: &'a [Arg]) -> Self {
        FormText { model, form, args, spelt: None }
    }

    /// Makes [`Self::asm`] a line of PTX, provided that the arguments fix every modifier.
    pub fn spelt(self, target: Target, operands: &'a [String]) -> Self {
        FormText { spelt: Some((target, operands)), ..self }
    }

    pub fn operands(&self) -> String {
        let [inputs, outputs] = [&self.form.inputs, &self.form.outputs].map(|operands| {
            let present = operands.iter().filter(|operand| operand.shape.len() > 0);
            join(present.map(|operand| self.declaration(operand)), ", ")
        });
        if outputs.is_empty() {
            format!("({inputs})")
        } else {
            format!("({inputs}) -> ({outputs})")
        }
    }

    pub fn asm(&self) -> String {
        self.pieces(&self.form.template)
    }

    fn declaration(&self, Operand { name, shape, default, .. }: &Operand) -> String {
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
            Count::List(len) => format!("{}: [{element}; {len}]{default}", name.text),
            _ => format!("{}: {element}{default}", name.text),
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
    /// its values that `where` allows.
    fn cases(&self, term: &Term) -> Option<(u32, Vec<(Value, i128)>)> {
        let [leaf @ Leaf::Operand(index)] = term.leaves()[..] else { return None };
        let mut cases = Vec::new();
        for value in self.operand(index)?.shape.finite_values()? {
            let (Value::Row(_, number) | Value::Int(number) | Value::Bool(number)) = &value else {
                return None;
            };
            let given =
                |term: &Term| term.substitute(&|other| (other == leaf).then(|| number.clone()));
            let checks = &self.form.conditions.checks;
            if !checks.iter().any(|check| given(&self.fixed(&check.test)).is_false()) {
                let result = given(term).known()?;
                cases.push((value, result));
            }
        }
        Some((index, cases))
    }

    /// The values that a term can have, unless they cannot be listed.
    fn values(&self, term: &Term) -> Option<Vec<i128>> {
        let term = self.fixed(term);
        let listed = || Some(self.cases(&term)?.1.iter().map(|case| case.1).collect());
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
        let is_test = !matches!(term, Term::Leaf(_));
        if let Some((index, cases)) = self.cases(term).filter(|_| is_test)
            && cases.iter().all(|case| matches!(case.1, 0 | 1))
        {
            let holds = cases.iter().filter(|case| case.1 == 1).map(|case| case.0.to_string());
            return format!("{} in [{}]", self.name(index), join(holds, ", "));
        }
        let part = |part: &Term| match part {
            Term::Binary(..) | Term::If(..) => format!("({})", self.term(part)),
            _ => self.term(part),
        };
        match term {
            Term::Int(number) => number.to_string(),
            Term::Leaf(leaf) => self.leaf(*leaf),
            Term::Unary(op @ (UnaryOp::Not | UnaryOp::Negate | UnaryOp::Complement), a) => {
                format!("{}{}", op.name(), part(a))
            }
            Term::Unary(op, a) => format!("{}({})", op.name(), self.term(a)),
            Term::Binary(BinaryOp::Or, a, b) => format!("{} || {}", self.term(a), self.term(b)),
            Term::Binary(op, a, b) => format!("{} {} {}", part(a), op.name(), part(b)),
            Term::If(test, a, b) => {
                format!("if {} {{ {} }} else {{ {} }}", self.term(test), self.term(a), self.term(b))
            }
            Term::Map(index, values) => format!("{values:?}[{}]", self.term(index)),
        }
    }

    fn leaf(&self, leaf: Leaf) -> String {
        match leaf {
            Leaf::Operand(index) => self.name(index),
            Leaf::Predicate(index) => {
                self.model.targets.predicates[index as usize].name.to_string()
            }
            Leaf::Setting(Setting::Includes, sm) => Sm::from_word(sm).to_string(),
            Leaf::Setting(Setting::Mode, mode) => format!("mode.{}", Mode::from_word(mode).name()),
            Leaf::Setting(setting, _) => setting.name().to_owned(),
            Leaf::Query(..) | Leaf::Same(..) => "the matched code".to_owned(),
        }
    }
}
