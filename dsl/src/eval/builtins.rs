//! Built-in names, and calls: of built-in functions, of `def`s, and of kinds of operand.

use std::rc::Rc;

use ptx_isel_tables::{Attr, Flag, Mode, Op, Path, Query, Setting, Sm, Space, Type, UnaryOp, Word};

use super::{Cx, Env, Shape, Ty, Value, bounded, items, mismatch, number, required_row_in};
use crate::diagnostic::{Diagnostic, Result, counted};
use crate::model::{Arg, Source};
use crate::source::Span;
use crate::syntax::{Call, Def, Expr, Ident, Item};
use crate::term::{Leaf, Term};

const FUNCTIONS: [&str; 14] = [
    "bytes",
    "element",
    "handle_kind",
    "is_const",
    "is_loaded",
    "is_symbol",
    "known_zeros",
    "lanes",
    "largest",
    "len",
    "ptr",
    "type",
    "unsigned",
    "has",
];

pub fn builtin_functions() -> impl Iterator<Item = &'static str> {
    FUNCTIONS.into_iter().chain(UnaryOp::NAMES.iter().copied())
}

pub fn builtin_value(name: &str) -> Option<Value> {
    let setting = |setting, argument| Term::Leaf(Leaf::Setting(setting, argument));
    Some(match name {
        "true" => Value::Bool(Term::TRUE),
        "false" => Value::Bool(Term::FALSE),
        "ptx" => Value::Version(setting(Setting::Ptx, 0)),
        "sm" => Value::Int(setting(Setting::Sm, 0)),
        _ => match Type::from_name(name) {
            Some(ty) => ty.into(),
            None => Value::Bool(setting(Setting::Includes, Sm::from_name(name)?.to_word())),
        },
    })
}

/// The argument of `has`.
pub fn flag(expr: &Expr) -> Result<Flag> {
    let name =
        expr.as_name().ok_or_else(|| Diagnostic::new(expr.span, "expected the name of a flag"))?;
    Flag::from_name(name)
        .ok_or_else(|| Diagnostic::unknown(expr.span, "unknown flag", name, Flag::NAMES))
}

/// What follows `mode.`.
pub fn mode(Ident { text, span }: &Ident) -> Result<Mode> {
    Mode::from_name(text)
        .ok_or_else(|| Diagnostic::unknown(*span, "unknown mode", text, Mode::NAMES))
}

impl Cx<'_> {
    pub(super) fn call(&mut self, call: &Call, span: Span, env: &mut Env) -> Result<Value> {
        let name = self.callee(&call.callee, env);
        match self.item(&name) {
            Some(Item::Inst(inst)) => self.pending_inst(&inst.name, call, span, env),
            Some(Item::Def(def @ Def { params: Some(params), .. })) => {
                let mut inner = self.arguments(params, call, env)?;
                self.apply(def, call.callee.span, &mut inner)
            }
            Some(Item::Operand(kind)) => {
                let mut inner = self.arguments(&kind.params, call, env)?;
                let shape = self.within(&kind.name, span, |cx| cx.shape(&kind.ty, &mut inner))?;
                Ok(Value::Shape(Rc::new(Shape { kind: Some(self.operand_kind(kind)?), ..shape })))
            }
            Some(Item::Broken { .. }) => Err(Diagnostic::already_reported()),
            _ => match Op::from_name(&name).filter(|op| !op.is_internal()) {
                Some(op) => self.pending_op(op, call, span, env),
                None => self.builtin(&name, call, env),
            },
        }
    }

    /// What a call names: a family's variable stands for the operation of the same name.
    pub fn callee(&self, callee: &Ident, env: &Env) -> Rc<str> {
        env.get(&callee.text).and_then(Value::name).unwrap_or_else(|| callee.text.clone())
    }

    fn positional<'c>(call: &'c Call, counts: &[usize]) -> Result<Vec<&'c Expr>> {
        let plain = call.angles.is_empty() && call.args.iter().all(|arg| arg.name.is_none());
        if !plain || !counts.contains(&call.args.len()) {
            let message =
                format!("`{}` takes {}", call.callee.text, counted(counts[0], "unnamed argument"));
            return Err(Diagnostic::new(call.callee.span, message));
        }
        Ok(call.args.iter().map(|arg| &arg.value).collect())
    }

    fn arguments(&mut self, params: &[Ident], call: &Call, env: &mut Env) -> Result<Env> {
        let mut inner = Env::default().with_room(params.len());
        for (param, arg) in params.iter().zip(Self::positional(call, &[params.len()])?) {
            inner.bind(&param.text, bounded(self.eval(arg, env)?, arg.span)?);
        }
        Ok(inner)
    }

    fn builtin(&mut self, name: &str, call: &Call, env: &mut Env) -> Result<Value> {
        let op = UnaryOp::from_name(name);
        if op.is_none() && !FUNCTIONS.contains(&name) {
            let message = format!("`{name}` is not an operation, an instruction or a function");
            return Err(Diagnostic::new(call.callee.span, message));
        }
        let args = Self::positional(call, if name == "ptr" { &[1, 2] } else { &[1] })?;
        if name == "has" {
            return Ok(Value::Bool(Term::query(Query::Flag(flag(args[0])?), Path::ROOT)));
        }
        let (value, span) = (self.eval(args[0], env)?, args[0].span);
        let known_type = |cx: &mut Self| {
            let message = "this type must not depend on the program";
            cx.type_of(&value, span)?.known_type().ok_or_else(|| Diagnostic::new(span, message))
        };
        Ok(match (op, name) {
            (Some(UnaryOp::Bits), _) => {
                Value::Int(self.type_of(&value, span)?.unary(UnaryOp::Bits))
            }
            (Some(op @ (UnaryOp::IsInt | UnaryOp::IsFloat)), _) => {
                Value::Bool(self.type_of(&value, span)?.unary(op))
            }
            (Some(op @ UnaryOp::IsPow2), _) => Value::Bool(number(&value, span)?.unary(op)),
            (Some(op @ UnaryOp::IntType), _) => {
                Value::Type(Ty::Value(number(&value, span)?.unary(op)))
            }
            (Some(op), _) => Value::Int(number(&value, span)?.unary(op)),
            (_, "type") => Value::Type(Ty::Value(self.type_of(&value, span)?)),
            (_, "bytes") => Value::int(known_type(self)?.bytes().into()),
            (_, "lanes") => Value::int(known_type(self)?.lanes().max(1).into()),
            (_, "element") => known_type(self)?.element().into(),
            (_, "len") => Value::int(items(&value, span)?.len() as i128),
            (_, "ptr") => {
                let space = required_row_in(&self.attr_table(Attr::Space), &value, span)?;
                let always_wide = [Space::Generic, Space::Global].map(|s| Term::Int(s as i128));
                let width = match args.get(1) {
                    Some(width) => self.value_type(width, env)?.known_type(),
                    None if space == Term::Int(Space::Tensor as i128) => Some(Type::I32),
                    None => always_wide.contains(&space).then_some(Type::I64),
                };
                Value::Type(Ty::Pointer { space, width })
            }
            (_, _) => match value {
                Value::Program(Arg { source: Source::Matched { path, .. }, .. })
                    if name == "handle_kind" =>
                {
                    Value::Row(
                        self.attr_table(Attr::Handle),
                        Term::query(Query::Attr(Attr::Handle), path),
                    )
                }
                Value::Program(Arg { source: Source::Matched { path, .. }, .. })
                    if name.starts_with("is_") =>
                {
                    let op = match name {
                        "is_const" => Op::Const,
                        "is_loaded" => Op::Load,
                        _ => Op::Symbol,
                    };
                    Value::Bool(Term::query(Query::Op, path).equals(Term::Int(op as i128)))
                }
                Value::Program(Arg { source: Source::Matched { path, constant }, .. })
                    if constant || name != "unsigned" =>
                {
                    let query = match name {
                        "unsigned" => Query::Unsigned,
                        "largest" => Query::Largest,
                        _ => Query::KnownZeros,
                    };
                    Value::Int(Term::query(query, path))
                }
                other if name == "unsigned" => return mismatch(span, "a `const` variable", &other),
                other => return mismatch(span, "a variable of the pattern", &other),
            },
        })
    }

    /// A type, the type that a row is named after, or the type of a value of the program.
    fn type_of(&mut self, value: &Value, span: Span) -> Result<Term> {
        let named = || value.name().and_then(|name| Type::from_name(&name)).map(Term::from);
        let ty = match value {
            Value::Type(Ty::Value(ty)) => Some(ty.clone()),
            Value::Type(ty) => ty.register().map(Term::from),
            Value::Program(_) | Value::Pending(_) => self.inferred_type(value),
            _ => named(),
        };
        ty.map_or_else(|| mismatch(span, "a type, or a value whose type is known", value), Ok)
    }
}
