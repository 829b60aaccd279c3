//! Instructions on the right side of a rule: choosing the form and filling its operands.

use std::rc::Rc;

use ptx_isel_tables::layout::{Accepts, Phase};
use ptx_isel_tables::{Op, Query, Type};

use super::fit::does_not_fit;
use super::sequence::type_name;
use crate::diagnostic::{Diagnostic, Result};
use crate::eval::{
    Count, Cx, Domain, Emission, Env, Given, Pending, Value, equal, items, mismatch, row_in,
};
use crate::model::{Arg, Form, Operand, Source, Step};
use crate::source::Span;
use crate::syntax::{Call, Ident, Item};
use crate::term::{Leaf, Term};

/// For each input of a form, what a call gives it.
type Assignment<'a> = Vec<Option<&'a Given>>;

fn assign<'a>(form: &Form, args: &'a [Given]) -> Result<Assignment<'a>> {
    let mut assigned = vec![None; form.inputs.len()];
    let mut in_order =
        (0..form.inputs.len()).filter(|&at| form.inputs[at].shape.count != Count::Absent);
    for arg in args {
        let names = form.inputs.iter().map(|input| &input.name.text);
        let at = match &arg.name {
            Some(name) => names.clone().position(|other| *other == name.text).ok_or_else(|| {
                Diagnostic::unknown(
                    name.span,
                    &format!("`{}` has no operand", form.name.text),
                    &name.text,
                    names,
                )
            })?,
            None => in_order.next().ok_or_else(|| {
                Diagnostic::new(arg.span, format!("`{}` has no more operands", form.name.text))
            })?,
        };
        if assigned[at].replace(arg).is_some() {
            return Err(Diagnostic::new(
                arg.span,
                format!("`{}` is given twice", form.inputs[at].name.text),
            ));
        }
    }
    Ok(assigned)
}

fn result_type(form: &Form) -> Option<Term> {
    form.results().find(|result| result.shape.len() > 0)?.shape.ty.register().map(Term::from)
}

impl Cx<'_> {
    pub fn pending_inst(
        &mut self,
        name: &Ident,
        call: &Call,
        span: Span,
        env: &mut Env,
    ) -> Result<Value> {
        let row = self.eval_all(&call.angles, env)?;
        let name = Ident { text: name.text.clone(), span: call.callee.span };
        self.pending(Emission::Inst { name, row }, call, span, env)
    }

    /// The forms that fit the values in angle brackets and the types of the arguments. If only
    /// one fits the former it is returned anyway, so that filling it says what is wrong.
    fn candidates(
        &mut self,
        name: &Ident,
        row: &[Value],
        pending: &Pending,
    ) -> Result<Vec<Rc<Form>>> {
        let Some(Item::Inst(inst)) = self.item(&name.text) else {
            return Err(Diagnostic::already_reported());
        };
        let in_row = |other: &Env| {
            let same = |(wanted, (_, value))| {
                equal(wanted, value, name.span).is_ok_and(|same| same.is_true())
            };
            row.len() <= other.0.len()
                && row.iter().zip(other.0.iter().map(|(n, v)| (n, v))).all(same)
        };
        let mut forms = self.forms_in(inst, &in_row)?;
        if let [first, _, ..] = &forms[..]
            && forms.iter().all(|form| assign(form, &pending.args).is_err())
        {
            assign(first, &pending.args)?;
        }
        if forms.len() > 1 {
            forms.retain(|form| {
                let fits = |(input, given): (_, Option<&Given>)| {
                    given.is_none_or(|given| self.accepts(input, &given.value))
                };
                assign(form, &pending.args)
                    .is_ok_and(|assigned| form.inputs.iter().zip(assigned).all(fits))
            });
        }
        Ok(forms)
    }

    fn accepts(&mut self, operand: &Operand, value: &Value) -> bool {
        match (value, operand.shape.count) {
            (Value::List(items), Count::List(len)) => {
                items.len() == len as usize
                    && items.first().is_none_or(|item| self.has_type_of(operand, item))
            }
            (Value::Pending(_), Count::List(_)) => true,
            (Value::List(_), _) | (_, Count::List(_)) => false,
            _ => self.has_type_of(operand, value),
        }
    }

    fn has_type_of(&mut self, operand: &Operand, value: &Value) -> bool {
        match (
            self.inferred_type(value).and_then(|ty| ty.known_type()),
            operand.shape.ty.register(),
        ) {
            (Some(given), Some(wanted)) => {
                given == wanted || value.number().is_some() && given.is_int() && wanted.is_int()
            }
            _ => true,
        }
    }

    pub(super) fn inst_type(
        &mut self,
        name: &Ident,
        row: &[Value],
        pending: &Pending,
    ) -> Option<Term> {
        let forms = self.candidates(name, row, pending).ok()?;
        let ty = result_type(forms.first()?);
        ty.clone().filter(|_| forms.iter().all(|form| result_type(form) == ty))
    }

    pub(super) fn emit_inst(
        &mut self,
        name: &Ident,
        row: &[Value],
        pending: &Pending,
        expected: Option<&Term>,
    ) -> Result<Value> {
        if *self.sequence.phase.get_or_insert(Phase::Select) != Phase::Select {
            return Err(Diagnostic::new(
                name.span,
                format!("`{}` is an instruction, not an operation", name.text),
            )
            .note("a `pattern` gives instructions; `expand` and `combine` give operations"));
        }
        let mut forms = self.candidates(name, row, pending)?;
        if forms.len() > 1 && expected.is_some() {
            forms.retain(|form| result_type(form).as_ref() == expected);
        }
        match &forms[..] {
            [form] => self.emit_form(form, &pending.args, pending.guard.as_ref(), pending.span),
            [] => Err(self.no_form(name, pending)),
            [first, second, ..] => Err(Diagnostic::new(
                pending.span,
                format!("several forms of `{}` fit here", name.text),
            )
            .note(format!("one {}, another {}", first.row, second.row))
            .help(format!("choose one with `{}<...>`, or give the variables types", name.text))),
        }
    }

    fn no_form(&mut self, name: &Ident, pending: &Pending) -> Diagnostic {
        let types: Vec<_> =
            pending.args.iter().filter_map(|arg| self.inferred_type(&arg.value)).collect();
        let names: Vec<_> = types.iter().map(type_name).collect();
        let message = format!(
            "no form of `{}` takes ({}) and gives what is needed here",
            name.text,
            names.join(", ")
        );
        does_not_fit(pending.span, message).help(
            match types.iter().all(|ty| ty.known().is_some()) {
                true => format!("`ptx-isa show {}` lists its forms", name.text),
                false => "fix the type in the pattern, as in `a: i32`, or write a family".into(),
            },
        )
    }

    /// Appends a form. The rule inherits its conditions, in terms of these arguments.
    pub(super) fn emit_form(
        &mut self,
        form: &Form,
        given: &[Given],
        guard: Option<&(Given, bool)>,
        span: Span,
    ) -> Result<Value> {
        let count = form.inputs.iter().map(|input| input.shape.len() as usize).sum();
        let mut args = Vec::with_capacity(count);
        for (input, given) in form.inputs.iter().zip(assign(form, given)?) {
            let (value, span) = match (given, &input.default) {
                _ if input.shape.len() == 0 => continue,
                (Some(given), _) => (&given.value, given.span),
                (None, Some(default)) => (&**default, input.name.span),
                (None, None) => {
                    let message = format!(
                        "nothing gives `{}` its operand `{}`",
                        form.name.text, input.name.text
                    );
                    return Err(
                        Diagnostic::new(span, message).related(input.name.span, "declared here")
                    );
                }
            };
            self.fill(input, value, span, &mut args).map_err(|error| match error.span() {
                Some(at) if at == span => error.related(input.name.span, "for this operand"),
                _ => error,
            })?;
        }
        let guard = match guard {
            Some((given, negated)) => {
                Some((self.arg(&given.value, Some(&Type::I1.into()), given.span)?, *negated))
            }
            None => None,
        };
        let immediate = |leaf| match leaf {
            Leaf::Operand(index) => match &args[index as usize].source {
                Source::Const(term) => Some(term.clone()),
                _ => None,
            },
            _ => None,
        };
        self.sequence.conditions.inherit(&form.conditions, &immediate);
        if guard.is_some() {
            self.sequence.conditions.check(form.unguardable.substitute(&immediate).negated(), span);
        }
        let is_carry = |arg: &&Arg| arg.ty == Type::CARRY.into();
        if args.iter().filter(is_carry).any(|arg| Some(&arg.source) != self.sequence.carry.as_ref())
        {
            return Err(Diagnostic::new(span, "this carry has been overwritten by a later one"));
        }

        self.sequence.effects = self.sequence.effects | form.effects;
        self.sequence.is_broken |= form.is_broken;
        self.sequence.steps.push(Step::Inst { form: form.index, args, guard });
        let mut results = Vec::new();
        for result in form.results().filter(|result| result.shape.len() > 0) {
            let ty = result.shape.ty.register().unwrap_or(Type::I64);
            results.push(result.shape.gather(|_| self.sequence.new_temp(ty.into())));
            if ty == Type::CARRY {
                self.sequence.carry = Some(Source::Temp(self.sequence.temps - 1));
            }
        }
        Ok(if results.len() > 1 {
            Value::List(results.into())
        } else {
            results.pop().unwrap_or(Value::Nothing)
        })
    }

    fn fill(
        &mut self,
        operand: &Operand,
        value: &Value,
        span: Span,
        args: &mut Vec<Arg>,
    ) -> Result<()> {
        let Count::List(len) = operand.shape.count else {
            args.push(self.element(operand, value, span)?);
            return Ok(());
        };
        let list = match value {
            Value::Pending(pending) => items(&self.emit(pending, None)?, span)?,
            value => items(value, span)?,
        };
        if list.len() != len as usize {
            let message =
                format!("`{}` is a list of {len}, not of {}", operand.name.text, list.len());
            return Err(Diagnostic::new(span, message));
        }
        for item in list.iter() {
            args.push(self.element(operand, item, span)?);
        }
        Ok(())
    }

    /// An operand such as `i32 in 0..16` takes any register, but only those constants.
    fn limit_constant(&mut self, operand: &Operand, arg: &Arg) -> Result<()> {
        let Domain::Within(set) = &operand.shape.domain else { return Ok(()) };
        let (is_constant, number) = match &arg.source {
            Source::Const(number) => (Term::TRUE, number.clone()),
            &Source::Matched { path, .. } => (
                Term::query(Query::Op, path).equals(Term::Int(Op::Const as i128)),
                Term::query(Query::Signed, path),
            ),
            Source::Temp(_) => return Ok(()),
        };
        let within = self.contains(set, &Value::Int(number), operand.span)?;
        self.sequence.conditions.check(is_constant.negated().or(within), operand.span);
        Ok(())
    }

    fn element(&mut self, operand: &Operand, value: &Value, span: Span) -> Result<Arg> {
        let shape = &operand.shape;
        let ty = shape.ty.register().map(Term::from);
        if let Domain::Rows(table) = &shape.domain {
            let (index, exists) = row_in(table, value, span)?;
            self.sequence.conditions.check(exists, span);
            return Ok(Arg { source: Source::Const(index), ty: Type::I32.into() });
        }
        // An address may have either width, whatever its space allows.
        let is_address = shape.accepts == Accepts::Address || shape.kind.is_some();
        let open = self.inferred_type(value).is_some_and(|ty| ty.known_type().is_none());
        let arg = self.arg(value, ty.as_ref().filter(|_| !(is_address && open)), span)?;
        match arg.source {
            _ if shape.accepts != Accepts::Immediate => {
                self.limit_constant(operand, &arg).map(|()| arg)
            }
            Source::Const(_) => Ok(arg),
            Source::Matched { path, constant: true } => {
                let query =
                    if ty == Some(Type::I1.into()) { Query::Unsigned } else { Query::Signed };
                Ok(Arg { source: Source::Const(Term::query(query, path)), ..arg })
            }
            _ => mismatch(span, &format!("a constant for `{}`", operand.name.text), value),
        }
    }
}
