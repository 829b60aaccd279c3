//! The values of the expression language.

use std::cell::RefCell;
use std::fmt;
use std::rc::Rc;

use ptx_isel_tables::layout::{Accepts, ArgType};
use ptx_isel_tables::{Query, Space, Type, Word};

use super::Table;
use crate::model::{Arg, Operation, Piece, Source};
use crate::source::Span;
use crate::syntax::Ident;
use crate::term::Term;

#[derive(Clone)]
pub enum Value {
    /// What an `if` without an `else` gives: no operand, no text, no result.
    Nothing,
    Int(Term),
    Bool(Term),
    Decimal(f64),
    /// The target's PTX version.
    Version(Term),
    Text(Rc<[Piece]>),
    /// The name of a row or an operation, before anything says of which table.
    Name(Rc<str>),
    Row(Rc<Table>, Term),
    Table(Rc<Table>),
    List(Rc<[Value]>),
    /// From the first number to before the second, in steps of the third.
    Range(i128, i128, i128),
    Type(Ty),
    Shape(Rc<Shape>),
    /// In a template, a register or a literal of the instruction.
    Operand(u32),
    /// In a template, a list whose length is not known.
    Symbols(u32),
    /// In a rule, a value of the program.
    Program(Arg),
    /// In a rule, something to emit. That waits for its first use, which may give it its type.
    Pending(Rc<Pending>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Ty {
    Value(Term),
    /// An address in a space. Without a width, it has whichever the options give.
    Pointer {
        space: Term,
        width: Option<Type>,
    },
    Any,
}

impl Ty {
    /// The type of the register, if that is fixed.
    pub fn register(&self) -> Option<Type> {
        match self {
            Ty::Value(ty) => ty.known_type(),
            Ty::Pointer { width, .. } => *width,
            Ty::Any => None,
        }
    }

    pub fn in_signature(&self) -> ArgType {
        match self {
            Ty::Value(ty) => ty.known_type().map_or(ArgType::Any, ArgType::Value),
            Ty::Pointer { space: Term::Int(space), .. } => {
                ArgType::Pointer(Space::from_word(*space as u32))
            }
            Ty::Pointer { .. } => ArgType::AnyPointer,
            Ty::Any => ArgType::Any,
        }
    }
}

/// What follows the colon in an operand list.
#[derive(Clone)]
pub struct Shape {
    pub accepts: Accepts,
    pub ty: Ty,
    pub count: Count,
    pub domain: Domain,
    /// The declared kind of operand, such as `Addr`.
    pub kind: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Count {
    Absent,
    One,
    List(u32),
}

impl Count {
    pub fn len(self) -> u32 {
        match self {
            Count::Absent => 0,
            Count::One => 1,
            Count::List(len) => len,
        }
    }
}

#[derive(Clone)]
pub enum Domain {
    Any,
    /// It is a modifier.
    Rows(Rc<Table>),
    /// The list or the range that a constant lies in.
    Within(Rc<Value>),
}

impl Shape {
    pub fn of(ty: Ty) -> Shape {
        let accepts =
            if matches!(ty, Ty::Pointer { .. }) { Accepts::Address } else { Accepts::Value };
        Shape { accepts, ty, count: Count::One, domain: Domain::Any, kind: None }
    }

    /// How many of a machine instruction's operands it takes.
    pub fn len(&self) -> u32 {
        self.count.len()
    }

    /// The values of a modifier or an immediate, if they can be listed.
    pub fn finite_values(&self) -> Option<Vec<Value>> {
        match &self.domain {
            Domain::Rows(table) => Some(Table::values(table).collect()),
            Domain::Within(set) if let Value::List(items) = &**set => Some(items.to_vec()),
            _ if self.ty.register() == Some(Type::I1) => {
                Some([Term::FALSE, Term::TRUE].map(Value::Bool).into())
            }
            _ => None,
        }
    }

    /// The value that an operand of this shape has, given those of its elements.
    pub fn gather(&self, mut element: impl FnMut(u32) -> Value) -> Value {
        match self.count {
            Count::Absent => Value::Nothing,
            Count::One => element(0),
            Count::List(len) => Value::List((0..len).map(element).collect()),
        }
    }
}

#[derive(Clone)]
pub struct Pending {
    pub span: Span,
    pub what: Emission,
    pub args: Vec<Given>,
    pub guard: Option<(Given, bool)>,
    /// The longest chain of steps that emitting it may set off.
    pub depth: usize,
    /// Its results, once it has been emitted.
    pub emitted: RefCell<Option<Value>>,
}

#[derive(Clone)]
pub enum Emission {
    Op {
        operation: Operation,
        ty: Option<Term>,
    },
    /// `row` holds the values in angle brackets, which narrow the family down.
    Inst {
        name: Ident,
        row: Vec<Value>,
    },
}

/// An argument, evaluated.
#[derive(Clone)]
pub struct Given {
    pub name: Option<Ident>,
    pub value: Value,
    pub span: Span,
}

impl From<Type> for Value {
    fn from(ty: Type) -> Value {
        Value::Type(Ty::Value(ty.into()))
    }
}

impl Value {
    pub fn int(number: i128) -> Value {
        Value::Int(Term::Int(number))
    }

    /// The name under which it can be compared with rows.
    pub fn name(&self) -> Option<Rc<str>> {
        match self {
            Value::Name(name) => Some(name.clone()),
            Value::Row(table, Term::Int(index)) => Some(table.rows[*index as usize].name.clone()),
            Value::Type(Ty::Value(ty)) => ty.known_type().map(|ty| ty.to_string().into()),
            _ => None,
        }
    }

    /// The value as a number; a constant of the program is sign-extended.
    pub fn number(&self) -> Option<Term> {
        match self {
            Value::Int(term) => Some(term.clone()),
            Value::Program(Arg { source: Source::Matched { path, constant: true }, .. }) => {
                Some(Term::query(Query::Signed, *path))
            }
            Value::Program(Arg { source: Source::Const(term), .. }) => Some(term.clone()),
            _ => None,
        }
    }

    /// What sort of thing it is, for messages.
    pub fn sort(&self) -> &'static str {
        match self {
            Value::Nothing => "nothing",
            Value::Int(_) => "an integer",
            Value::Bool(_) => "a truth value",
            Value::Decimal(_) => "a decimal number",
            Value::Version(_) => "a PTX version",
            Value::Text(_) => "a string",
            Value::Name(_) | Value::Row(..) => "the name of a row",
            Value::Table(_) => "a table",
            Value::List(_) | Value::Symbols(_) => "a list",
            Value::Range(..) => "a range",
            Value::Type(_) => "a type",
            Value::Shape(_) => "a kind of operand",
            Value::Operand(_) => "a register",
            Value::Program(_) | Value::Pending(_) => "a value of the program",
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list =
            |items: &[Value]| items.iter().map(Value::to_string).collect::<Vec<_>>().join(", ");
        match (self, self.name()) {
            (Value::Row(table, Term::Int(index)), Some(name)) if name.is_empty() => {
                write!(f, "({})", list(&table.rows[*index as usize].cells))
            }
            (_, Some(name)) => f.write_str(&name),
            (Value::Int(Term::Int(number)), _) => number.fmt(f),
            (Value::Bool(Term::Int(truth)), _) => (*truth != 0).fmt(f),
            (Value::Decimal(number), _) => write!(f, "{number:?}"),
            (Value::List(items), _) => write!(f, "[{}]", list(items)),
            (Value::Range(start, end, 1), _) => write!(f, "{start}..={}", end.saturating_sub(1)),
            (Value::Range(start, end, step), _) => {
                write!(f, "{start}..={} step {step}", end.saturating_sub(1))
            }
            (Value::Table(table), _) => f.write_str(&table.name),
            (Value::Type(ty), _) => ty.in_signature().fmt(f),
            (Value::Text(pieces), _) => match &pieces[..] {
                [] => f.write_str("\"\""),
                [Piece::Text(text)] => write!(f, "{text:?}"),
                _ => f.write_str(self.sort()),
            },
            _ => f.write_str(self.sort()),
        }
    }
}

/// The variables in scope, innermost last.
#[derive(Clone, Default)]
pub struct Env(pub Vec<(Rc<str>, Value)>);

impl Env {
    pub fn get(&self, name: &str) -> Option<&Value> {
        let mut rest = &self.0[..];
        while let [before @ .., (key, value)] = rest {
            if **key == *name {
                return Some(value);
            }
            rest = before;
        }
        None
    }

    /// A copy that can take `room` more variables without growing.
    pub fn with_room(&self, room: usize) -> Env {
        let mut variables = Vec::with_capacity(self.0.len() + room);
        variables.extend_from_slice(&self.0);
        Env(variables)
    }

    pub fn bind(&mut self, name: &Rc<str>, value: Value) {
        self.0.push((name.clone(), value));
    }
}

/// `with n = 24, D = f16`, or nothing.
impl fmt::Display for Env {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, (name, value)) in self.0.iter().enumerate() {
            write!(f, "{}{name} = {value}", if index == 0 { "with " } else { ", " })?;
        }
        Ok(())
    }
}
