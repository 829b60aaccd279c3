//! The left side of a rule: turns a tree into tests, and gives its variables their types.

mod attributes;
mod types;

use std::rc::Rc;

use ptx_isel_tables::layout::Accepts;
use ptx_isel_tables::{Effects, Family, Op, Path, Query, Slot, Type};

use self::types::Group;
use super::fit::{check_arity, does_not_fit, float_bits};
use crate::diagnostic::{Diagnostic, Result, counted};
use crate::eval::{Count, Cx, Env, Ty, Value, mismatch};
use crate::model::{Arg, Conditions, Form, Operand, Pattern, Place, Source, Test};
use crate::source::Span;
use crate::syntax::{self, Call, Expr, ExprKind, Ident, Marker};
use crate::term::{Leaf, Term};

/// What a pattern matches.
pub struct Matched {
    /// `None` if the pattern is a lone variable.
    pub op: Option<Op>,
    pub pattern: Pattern,
    pub conditions: Conditions,
    /// The type of each result of the root.
    pub results: Vec<Term>,
    /// What is known of the types that are not fixed.
    pub families: Vec<(Term, Family)>,
    /// The variables that are values of the program.
    pub variables: Vec<Ident>,
}

/// What surrounds a pattern.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    /// In a `match` clause, the form whose operands are the variables.
    pub form: Option<&'a Form>,
    pub returns: Option<&'a Expr>,
    /// Whether the rest of the rule uses a name.
    pub uses: &'a dyn Fn(&str) -> bool,
}

/// In place of a type, a capital letter that has no value yet stands for whichever type is there.
pub fn new_type_variable<'e>(ty: &'e Expr, env: &Env) -> Option<&'e Rc<str>> {
    ty.as_type_variable().filter(|name| env.get(name).is_none())
}

/// What a name stands for, once the types are known.
enum Binder {
    Values { paths: Vec<Path>, is_list: bool, group: usize, constant: bool },
    TypeOf(usize),
    Attr(Value),
}

struct Walker<'a, 'cx> {
    cx: &'a mut Cx<'cx>,
    env: &'a mut Env,
    context: Context<'a>,
    pattern: Pattern,
    conditions: Conditions,
    groups: Vec<Group>,
    /// Each matched value, and its group.
    places: Vec<(Path, usize)>,
    binders: Vec<(Ident, Binder)>,
    literals: Vec<(Path, usize, Value, Span)>,
    /// Groups whose types must be equal.
    equal: Vec<(usize, usize, Span)>,
    /// The group of a vector or a pair, and that of its lanes or halves.
    wholes: Vec<(usize, usize, Span)>,
}

impl Cx<'_> {
    /// Binds the pattern's variables in `env`.
    pub(super) fn pattern(
        &mut self,
        expr: &Expr,
        context: Context<'_>,
        env: &mut Env,
    ) -> Result<Matched> {
        let mut walker = Walker {
            cx: self,
            env,
            context,
            pattern: Pattern::default(),
            conditions: Conditions::default(),
            groups: Vec::new(),
            places: Vec::new(),
            binders: Vec::new(),
            literals: Vec::new(),
            equal: Vec::new(),
            wholes: Vec::new(),
        };
        let root = walker.new_group(Path::ROOT, Family::Any);
        walker.places.push((Path::ROOT, root));
        let op = walker.walk(expr, Path::ROOT, root)?;
        let results = walker.results(op, root, expr.span)?;
        walker.finish(op, results)
    }

    /// The operation that a pattern begins with.
    pub(super) fn root_op(&self, pattern: &Expr, env: &Env) -> Option<Op> {
        let ExprKind::Call(call) = &pattern.kind else { return None };
        Op::from_name(&self.callee(&call.callee, env)).filter(|op| !op.is_internal())
    }
}

impl<'a> Walker<'a, '_> {
    fn test(&mut self, path: Path, query: Query, answers: Vec<i32>) {
        self.pattern.specificity.shape += 1;
        self.pattern.tests.push(Test { path, query, answers });
    }

    fn operand(&self, name: &str) -> Option<&'a Operand> {
        self.context.form?.inputs.iter().find(|operand| *operand.name.text == *name)
    }

    fn binder(&self, name: &str) -> Option<&Binder> {
        self.binders.iter().find(|(bound, _)| *bound.text == *name).map(|(_, binder)| binder)
    }

    /// Gives the operation at `path`, if the pattern there names one.
    fn walk(&mut self, expr: &Expr, path: Path, group: usize) -> Result<Option<Op>> {
        let ident = |name: &Rc<str>| Ident { text: name.clone(), span: expr.span };
        match &expr.kind {
            ExprKind::Marked(Marker::Once, inner) if path != Path::ROOT => {
                self.conditions.check(Term::query(Query::Once, path), expr.span);
                return self.walk(inner, path, group);
            }
            ExprKind::Marked(Marker::Const, inner) => match inner.as_name() {
                Some(name) => self.variable(ident(name), vec![path], group, true)?,
                None => return Err(Diagnostic::new(inner.span, "expected a name after `const`")),
            },
            ExprKind::Name(name) if &**name == "undef" => {
                self.test(path, Query::Op, vec![Op::Undef as i32])
            }
            ExprKind::Name(name)
                if self.env.get(name).is_none() && !matches!(&**name, "true" | "false") =>
            {
                self.variable(ident(name), vec![path], group, false)?;
            }
            ExprKind::Call(call)
                if self.cx.item(&call.callee.text).is_none() || path == Path::ROOT =>
            {
                let Some(op) = self.cx.root_op(expr, self.env) else {
                    let name = self.cx.callee(&call.callee, self.env);
                    let error =
                        Diagnostic::new(call.callee.span, format!("`{name}` is not an operation"));
                    return Err(error.note("a pattern matches generic operations, such as `add`"));
                };
                self.operation(op, call, path, group)?;
                return Ok(Some(op));
            }
            _ => {
                let value = self.cx.eval(expr, self.env)?;
                self.test(path, Query::Op, vec![Op::Const as i32]);
                self.literals.push((path, group, value, expr.span));
            }
        }
        Ok(None)
    }

    fn variable(
        &mut self,
        name: Ident,
        paths: Vec<Path>,
        group: usize,
        mut constant: bool,
    ) -> Result<()> {
        let operand = self.operand(&name.text);
        if let Some(operand) = operand {
            self.set_shape(group, &operand.shape, name.span)?;
            constant |= operand.shape.accepts == Accepts::Immediate;
        } else if let Some(form) = self.context.form
            && &*name.text != "_"
            && !(self.context.uses)(&name.text)
        {
            let operands = form.inputs.iter().map(|operand| &operand.name.text);
            return Err(Diagnostic::unknown(name.span, "unknown operand", &name.text, operands));
        }
        if constant {
            paths.iter().for_each(|&path| self.test(path, Query::Op, vec![Op::Const as i32]));
        }
        match self.binder(&name.text) {
            _ if &*name.text == "_" => {}
            Some(Binder::Values { paths: first, group: other, .. }) => {
                let (same, other) = (Term::Leaf(Leaf::Same(first[0], paths[0])), *other);
                self.pattern.specificity.shape += 1;
                self.conditions.check(same, name.span);
                self.equal.push((other, group, name.span));
            }
            Some(_) => {
                return Err(Diagnostic::new(name.span, format!("`{}` is not a value", name.text)));
            }
            None => {
                let is_list =
                    operand.is_some_and(|operand| matches!(operand.shape.count, Count::List(_)));
                self.binders.push((name, Binder::Values { paths, is_list, group, constant }));
            }
        }
        Ok(())
    }

    fn operation(&mut self, op: Op, call: &Call, path: Path, result: usize) -> Result<()> {
        let (signature, span) = (op.signature(), call.callee.span);
        if path != Path::ROOT {
            if op.effects() != Effects::NONE || signature.results != Some(1) {
                let message = format!("`{}` can only be the root of a pattern", op.name());
                return Err(Diagnostic::new(span, message)
                    .note("an inner operation is moved to the root, so it must be pure and have one result"));
            }
            self.pattern.is_nested = true;
            self.test(path, Query::Op, vec![op as i32]);
        }
        if op.is_commutative() {
            self.pattern.commutative.push(path);
        }
        let family = |slot| match slot {
            Slot::T => signature.t,
            Slot::U => signature.u,
            _ => Family::Int,
        };
        self.set_slot(result, signature.result, family(signature.result), span)?;
        self.angles(op, &call.angles, path, result)?;

        let mut variables = vec![(signature.result, result)];
        let mut count = 0;
        for arg in &call.args {
            let list = arg.value.as_name().and_then(|name| self.operand(name));
            let len = list.map_or(1, |operand| operand.shape.len() as usize);
            let Some(slot) = signature.param(count) else {
                return check_arity(op, call.args.len(), span);
            };
            let too_deep = || {
                Diagnostic::new(
                    arg.value.span,
                    format!("a pattern can be {} levels deep at most", Path::MAX_DEPTH),
                )
            };
            let paths: Option<Vec<_>> =
                (count..count + len).map(|index| path.child(index)).collect();
            let paths = paths.filter(|paths| !paths.is_empty()).ok_or_else(too_deep)?;
            count += len;
            let group = match variables.iter().find(|(other, _)| *other == slot) {
                Some(&(Slot::T | Slot::U, group)) => group,
                _ => {
                    let group = self.new_group(paths[0], Family::Any);
                    self.set_slot(group, slot, family(slot), arg.value.span)?;
                    variables.push((slot, group));
                    group
                }
            };
            self.places.extend(paths.iter().map(|&path| (path, group)));
            self.argument(arg, list, paths, group)?;
        }
        check_arity(op, count, span)?;
        if signature.variadic {
            self.pattern.tests.push(Test {
                path,
                query: Query::ArgCount,
                answers: vec![count as i32],
            });
        }
        let group_of =
            |slot| variables.iter().find(|(other, _)| *other == slot).map(|found| found.1);
        match (op, group_of(Slot::T), group_of(Slot::U)) {
            (Op::Extract | Op::Insert | Op::High | Op::Split, Some(whole), Some(part))
            | (Op::Build | Op::Join, Some(part), Some(whole)) => {
                self.wholes.push((whole, part, span));
            }
            _ => {}
        }
        Ok(())
    }

    fn argument(
        &mut self,
        arg: &syntax::Arg,
        operand: Option<&Operand>,
        paths: Vec<Path>,
        group: usize,
    ) -> Result<()> {
        match (&arg.name, operand) {
            (Some(name), _) => {
                self.annotate(group, &arg.value)?;
                self.variable(name.clone(), paths, group, arg.constant)
            }
            (None, Some(operand)) => self.variable(
                Ident { span: arg.value.span, ..operand.name.clone() },
                paths,
                group,
                false,
            ),
            (None, None) => self.walk(&arg.value, paths[0], group).map(drop),
        }
    }

    /// Applies `-> T`, or the outputs of the instruction. Gives the number of results.
    fn results(&mut self, op: Option<Op>, root: usize, span: Span) -> Result<usize> {
        let mut count = None;
        if let Some(returns) = self.context.returns
            && let Count::List(len) = self.annotate(root, returns)?
        {
            count = Some(len as usize);
        }
        if let Some(form) = self.context.form {
            for output in form.results().filter(|output| output.shape.len() > 0) {
                self.set_shape(root, &output.shape, output.name.span)?;
            }
            count = Some(form.results().map(|output| output.shape.len() as usize).sum());
        }
        match (op.map_or(Some(1), |op| op.signature().results), count) {
            (Some(wanted), Some(count)) if wanted != count => Err(Diagnostic::new(
                span,
                format!("this has {}, not {count}", counted(wanted, "result")),
            )),
            (Some(wanted), _) => Ok(wanted),
            (None, count) => {
                let answers = vec![count.unwrap_or(1) as i32];
                self.pattern.tests.push(Test {
                    path: Path::ROOT,
                    query: Query::ResultCount,
                    answers,
                });
                Ok(count.unwrap_or(1))
            }
        }
    }

    fn finish(mut self, op: Option<Op>, results: usize) -> Result<Matched> {
        let types = self.settle_types()?;
        for (path, group, value, span) in std::mem::take(&mut self.literals) {
            self.literal(path, self.groups[group].exact, &value, span)?;
        }
        let place = |&(path, group): &(Path, usize)| {
            let name = self.binders.iter().find_map(|(name, binder)| match binder {
                Binder::Values { paths, .. } if paths[0] == path => Some(name.text.clone()),
                _ => None,
            });
            Place { path, ty: types[group].clone(), name }
        };
        self.pattern.places = self.places.iter().map(place).collect();
        let mut variables = Vec::new();
        for (name, binder) in self.binders {
            let value = match binder {
                Binder::Attr(value) => value,
                Binder::TypeOf(group) => Value::Type(Ty::Value(types[group].clone())),
                Binder::Values { paths, is_list, group, constant } => {
                    variables.push(name.clone());
                    let ty = &types[group];
                    let at = |&path| {
                        Value::Program(Arg {
                            source: Source::Matched { path, constant },
                            ty: ty.clone(),
                        })
                    };
                    if is_list {
                        Value::List(paths.iter().map(at).collect())
                    } else {
                        at(&paths[0])
                    }
                }
            };
            self.env.bind(&name.text, value);
        }
        Ok(Matched {
            op,
            pattern: self.pattern,
            conditions: self.conditions,
            results: vec![types[0].clone(); results],
            families: types.into_iter().zip(self.groups.iter().map(|group| group.family)).collect(),
            variables,
        })
    }

    fn literal(&mut self, path: Path, ty: Option<Type>, value: &Value, span: Span) -> Result<()> {
        let bits = match value {
            Value::Bool(Term::Int(truth)) => -truth,
            Value::Int(Term::Int(number)) => *number,
            Value::Decimal(number) => float_bits(*number, ty, span)?,
            other => return mismatch(span, "a pattern", other),
        };
        let narrow = ty.filter(|ty| ty.bits() <= 64);
        if let Some(ty) =
            narrow.filter(|ty| !(-1 << ty.bits() >> 1..1 << ty.bits()).contains(&bits))
        {
            return Err(does_not_fit(span, format!("`{ty}` cannot hold {bits}")));
        }
        let signed = narrow.map_or(bits, |ty| ty.sign_extend(bits as u64).into());
        match i32::try_from(signed) {
            Ok(small) => self.test(path, Query::Signed, vec![small]),
            Err(_) => {
                self.pattern.specificity.shape += 1;
                self.conditions
                    .check(Term::query(Query::Signed, path).equals(Term::Int(signed)), span);
            }
        }
        Ok(())
    }
}
