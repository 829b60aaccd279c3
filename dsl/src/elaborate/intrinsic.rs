//! Intrinsics: their names, their signatures, and the rules that implement them.

use std::rc::Rc;

use ptx_isel_tables::layout::{Accepts, ArgType, Phase};
use ptx_isel_tables::{Attr, BinaryOp, Op, Path, Query, Space};

use super::family::MAX_ROWS;
use super::pattern::{Matched, new_type_variable};
use super::rule::Draft;
use crate::diagnostic::{Diagnostic, Result};
use crate::eval::{self, Count, Cx, Domain, Env, Shape, Ty, Value};
use crate::model::{
    self, Conditions, Form, Intrinsic, Operand, Param, Pattern, Rule, RuleRoot, Source, Spelling,
    Test,
};
use crate::source::Span;
use crate::syntax::{Arg, Expr, Tail, named};
use crate::term::{Leaf, Term};

#[derive(Default)]
pub struct Signature {
    name: Rc<str>,
    params: Vec<Param>,
    results: Vec<Param>,
    named_params: Vec<(Rc<str>, Shape)>,
    result_counts: Vec<Count>,
}

/// The left side of a rule for an intrinsic, as it is put together.
#[derive(Default)]
struct Head {
    signature: Signature,
    pattern: Pattern,
    conditions: Conditions,
    results: Vec<Term>,
    count: usize,
}

fn push_param(params: &mut Vec<Param>, shape: &Shape) {
    let (ty, constant) = (shape.ty.in_signature(), shape.accepts == Accepts::Immediate);
    match params.last_mut() {
        _ if shape.len() == 0 => {}
        Some(last) if (last.ty, last.constant) == (ty, constant) => last.count += shape.len(),
        _ => params.push(Param { ty, count: shape.len(), constant }),
    }
}

fn types(params: &[Param]) -> impl Iterator<Item = ArgType> {
    params.iter().flat_map(|param| std::iter::repeat_n(param.ty, param.count as usize))
}

impl Head {
    /// Appends a parameter, and gives its value.
    fn param(&mut self, name: &Rc<str>, shape: &Shape, span: Span) -> Result<Value> {
        if self.count + shape.len() as usize > Path::MAX_OPERANDS {
            return Err(Diagnostic::new(
                span,
                format!("an intrinsic can have {} parameters at most", Path::MAX_OPERANDS),
            ));
        }
        push_param(&mut self.signature.params, shape);
        self.signature.named_params.push((name.clone(), shape.clone()));
        let constant = shape.accepts == Accepts::Immediate;
        Ok(shape.gather(|_| {
            let path = Path::ROOT.child(self.count).unwrap_or(Path::ROOT);
            self.count += 1;
            let mut test = |query, answer| {
                self.pattern.tests.push(Test { path, query, answers: vec![answer] })
            };
            if let Ty::Pointer { width: Some(width), .. } = shape.ty {
                test(Query::Class, width.class() as i32);
            }
            if constant {
                test(Query::Op, Op::Const as i32);
            }
            if let Domain::Rows(table) = &shape.domain {
                let index = Term::query(Query::Unsigned, path);
                self.conditions.check(
                    index.clone().binary(BinaryOp::Lt, Term::Int(table.rows.len() as i128)),
                    span,
                );
                return Value::Row(table.clone(), index);
            }
            let ty = shape.ty.register().map_or(Term::query(Query::Type, path), Term::from);
            Value::Program(model::Arg { source: Source::Matched { path, constant }, ty })
        }))
    }

    fn result(&mut self, shape: &Shape) {
        self.signature.result_counts.push(shape.count);
        let is_first = self.results.is_empty();
        if let (true, Ty::Pointer { width: Some(width), .. }) = (is_first, &shape.ty) {
            self.pattern.tests.push(Test {
                path: Path::ROOT,
                query: Query::Class,
                answers: vec![width.class() as i32],
            });
        }
        push_param(
            &mut self.signature.results,
            &Shape { accepts: Accepts::Value, ..shape.clone() },
        );
        let ty = shape.ty.register().map_or(Term::query(Query::Type, Path::ROOT), Term::from);
        self.results.extend(std::iter::repeat_n(ty, shape.len() as usize));
    }

    fn finish(self, name: String) -> (Matched, Signature) {
        let Head { signature, pattern, conditions, results, .. } = self;
        let matched = Matched {
            op: None,
            pattern,
            conditions,
            results,
            families: Vec::new(),
            variables: Vec::new(),
        };
        (matched, Signature { name: name.into(), ..signature })
    }
}

impl Cx<'_> {
    /// The left side of `upgrade llvm.name(a: i32) -> i32`.
    pub(super) fn intrinsic_head(
        &mut self,
        name: &Expr,
        args: &[Arg],
        returns: Option<&Expr>,
        env: &mut Env,
    ) -> Result<(Matched, Signature)> {
        let name = self.known_text(name, env)?;
        let mut head = Head::default();
        self.written_params(args, None, &mut head, env)?;
        if let Some(returns) = returns {
            if let Some(name) = new_type_variable(returns, env) {
                env.bind(name, Value::Type(Ty::Value(Term::query(Query::Type, Path::ROOT))));
            }
            let value = self.eval(returns, env)?;
            let results = if let Value::List(results) = &value {
                &results[..]
            } else {
                std::slice::from_ref(&value)
            };
            for result in results {
                head.result(&eval::shape(result, returns.span)?);
            }
        }
        Ok(head.finish(name))
    }

    fn call_space(&self) -> Value {
        Value::Row(self.attr_table(Attr::Space), Term::query(Query::Attr(Attr::Space), Path::ROOT))
    }

    /// Parameters that are written out: the names of a form's operands, or `name: type`.
    fn written_params(
        &mut self,
        args: &[Arg],
        form: Option<&Form>,
        head: &mut Head,
        env: &mut Env,
    ) -> Result<()> {
        Self::distinct(args.iter().filter_map(|arg| arg.name.as_ref()))?;
        let inputs = form.map_or(&[][..], |form| &form.inputs);
        for Arg { constant, name, value } in args {
            let Some(name) = name else {
                let given = value.as_name().filter(|_| form.is_some());
                let given =
                    given.ok_or_else(|| Diagnostic::new(value.span, "expected `name: type`"))?;
                let names = inputs.iter().map(|input| &input.name.text);
                let unknown = || Diagnostic::unknown(value.span, "unknown operand", given, names);
                let input =
                    inputs.iter().find(|input| input.name.text == *given).ok_or_else(unknown)?;
                env.bind(
                    given,
                    head.param(given, &fix_space(&input.shape, inputs, env), value.span)?,
                );
                continue;
            };
            // In `p: ptr(s)`, a new name stands for the space of the pointer that is passed.
            if let Some(space) = value.pointer_space()
                && env.get(space).is_none()
                && Space::from_name(space).is_none()
            {
                env.bind(space, self.call_space());
            }
            let mut shape = self.shape(value, env)?;
            shape.accepts = if *constant { Accepts::Immediate } else { shape.accepts };
            let param = head.param(&name.text, &shape, value.span)?;
            if let Domain::Within(set) = &shape.domain {
                head.conditions.check(self.contains(set, &param, value.span)?, value.span);
            }
            env.bind(&name.text, param);
        }
        Ok(())
    }

    /// Makes a rule for each value of the modifiers that the intrinsic's name spells.
    pub(super) fn intrinsic_clause(
        &mut self,
        form: &Form,
        name: &Expr,
        args: Option<&[Arg]>,
        with: &[Arg],
        tail: &Tail,
    ) -> Result<()> {
        if self.is_excluded(tail, form) {
            return Ok(());
        }
        // Each row keeps what is left of the form's checks, so that it is dropped once one fails.
        let checks = form.conditions.checks.iter().map(|check| check.test.clone());
        let mut rows = vec![(Env::default(), checks.fold(Term::TRUE, Term::and))];
        for input in
            form.inputs.iter().filter(|input| name.mentions(&|used| *used == *input.name.text))
        {
            let values = match input.shape.finite_values() {
                _ if input.shape.len() == 0 => vec![Value::Nothing],
                Some(values) if input.shape.accepts == Accepts::Immediate => values,
                _ => {
                    let message =
                        format!("a name can spell modifiers, but not `{}`", input.name.text);
                    return Err(Diagnostic::new(name.span, message));
                }
            };
            let extend = |(row, checks): &(Env, Term), value: &Value| {
                let known = match value {
                    Value::Row(_, term) | Value::Bool(term) => Some(term.clone()),
                    other => other.number(),
                };
                let checks = checks.substitute(&|leaf| {
                    known.clone().filter(|_| leaf == Leaf::Operand(input.first))
                });
                (!checks.is_false()).then(|| {
                    let mut row = row.with_room(1);
                    row.bind(&input.name.text, value.clone());
                    (row, checks)
                })
            };
            let longer = rows.iter().flat_map(|row| values.iter().filter_map(|v| extend(row, v)));
            rows = longer.take(MAX_ROWS + 1).collect();
            if rows.len() > MAX_ROWS {
                return Err(Diagnostic::new(
                    name.span,
                    format!("this has over {MAX_ROWS} spellings"),
                ));
            }
        }
        rows.into_iter().try_for_each(|(spelt, _)| {
            let mut row = form.row.with_room(spelt.0.len());
            row.0.extend(spelt.0);
            self.intrinsic_row(form, name, args, with, tail, &row)
        })
    }

    fn intrinsic_row(
        &mut self,
        form: &Form,
        name: &Expr,
        args: Option<&[Arg]>,
        with: &[Arg],
        tail: &Tail,
        row: &Env,
    ) -> Result<()> {
        let env = &mut row.with_room(form.inputs.len());
        let text = self.known_text(name, env)?;
        let fixed = |input: &Operand| named(with, &input.name);
        // A modifier that is some pointer's space is fixed by that pointer's type.
        for input in &form.inputs {
            let is_space_of = |other: &Operand| matches!(&other.shape.ty, Ty::Pointer { space: own, .. } if own.leaves() == [Leaf::Operand(input.first)]);
            if input.shape.len() == 1
                && env.get(&input.name.text).is_none()
                && form.inputs.iter().any(is_space_of)
            {
                let space = fixed(input)
                    .map_or(Ok(self.call_space()), |arg| self.eval(&arg.value, &mut row.clone()))?;
                env.bind(&input.name.text, space);
            }
        }
        let mut head = Head::default();
        match args {
            Some(args) => self.written_params(args, Some(form), &mut head, env)?,
            None => {
                for input in form
                    .inputs
                    .iter()
                    .filter(|input| input.default.is_none() && fixed(input).is_none())
                {
                    if env.get(&input.name.text).is_none() {
                        let value = head.param(
                            &input.name.text,
                            &fix_space(&input.shape, &form.inputs, env),
                            input.name.span,
                        )?;
                        env.bind(&input.name.text, value);
                    }
                }
            }
        }
        form.results().for_each(|result| head.result(&fix_space(&result.shape, &form.inputs, env)));

        let (matched, signature) = head.finish(text);
        let draft = Draft { span: name.span, row, matched, phase: Some(Phase::Select), tail };
        if let Some(rule) = self.complete(draft, name.span, env, |cx, env| {
            cx.emit_own_form(form, with, name.span, env)
        })? {
            let root = self.declare_intrinsic(signature, &rule);
            self.model.rules.push(Rule { root, ..rule });
        }
        Ok(())
    }

    /// Finds or adds the overload that the rule just completed implements. The caller adds the
    /// rule to the model next.
    pub(super) fn declare_intrinsic(&mut self, signature: Signature, rule: &Rule) -> RuleRoot {
        let Signature { name, params, results, named_params, result_counts } = signature;
        let (all, overloads) =
            (&mut self.model.intrinsics, self.intrinsics.entry(name.clone()).or_default());
        let is_same =
            |&&at: &&usize| types(&all[at].params).eq(types(&params)) && all[at].results == results;
        let index = overloads.iter().find(is_same).copied().unwrap_or_else(|| {
            all.push(Intrinsic {
                name,
                params,
                results,
                effects: self.sequence.effects,
                spaces: 0,
            });
            overloads.push(all.len() - 1);
            all.len() - 1
        });
        self.model.spellings.push(Spelling {
            rule: self.model.rules.len(),
            intrinsic: index,
            params: named_params,
            results: result_counts,
        });
        let intrinsic = &mut all[index];
        intrinsic.effects = intrinsic.effects | self.sequence.effects;
        if intrinsic.params.iter().any(|param| param.ty == ArgType::AnyPointer) {
            for &space in Space::ALL {
                let leaf = Leaf::Query(Query::Attr(Attr::Space), Path::ROOT);
                let fix = |other| (other == leaf).then_some(Term::Int(space as i128));
                let allowed = rule
                    .conditions
                    .checks
                    .iter()
                    .all(|check| !check.test.substitute(&fix).is_false());
                intrinsic.spaces |= u32::from(allowed) << space as u32;
            }
        }
        RuleRoot::Intrinsic(index)
    }
}

/// A pointer's shape, with its space filled in if the clause fixes the modifier that gives it.
fn fix_space(shape: &Shape, inputs: &[Operand], env: &Env) -> Shape {
    let Ty::Pointer { space, width } = &shape.ty else { return shape.clone() };
    let is_given_by =
        |input: &&Operand| input.shape.len() == 1 && space.leaves() == [Leaf::Operand(input.first)];
    let name = inputs.iter().find(is_given_by).and_then(|input| env.get(&input.name.text)?.name());
    let space = name
        .and_then(|name| Space::from_name(&name))
        .map_or(space.clone(), |space| Term::Int(space as i128));
    Shape { ty: Ty::Pointer { space, width: *width }, ..shape.clone() }
}
