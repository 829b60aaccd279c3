//! The syntax tree.

use std::rc::Rc;

use ptx_isel_tables::{BinaryOp, UnaryOp};

use crate::source::Span;

#[derive(Clone, Debug)]
pub struct Ident {
    pub text: Rc<str>,
    pub span: Span,
}

#[derive(Debug)]
pub enum Item {
    /// Loading replaces it with the file's items, unless that cannot be read.
    Include(Ident),
    Versions(Vec<Expr>),
    Target {
        names: Vec<Ident>,
        since: Expr,
    },
    Predicate {
        name: Ident,
        test: Expr,
        is_strict: bool,
    },
    Def(Def),
    Table(Table),
    Operand(OperandKind),
    Inst(Inst),
    Rule(Box<Rule>),
    /// A declaration that did not parse. Knowing its name prevents errors at its uses.
    Broken {
        name: Ident,
        /// For a table, every word that may be the name of a row.
        rows: Vec<Rc<str>>,
    },
}

impl Item {
    pub fn name(&self) -> Option<&Ident> {
        match self {
            Item::Predicate { name, .. }
            | Item::Def(Def { name, .. })
            | Item::Table(Table { name, .. })
            | Item::Operand(OperandKind { name, .. })
            | Item::Inst(Inst { name, .. })
            | Item::Broken { name, .. } => Some(name),
            _ => None,
        }
    }
}

#[derive(Debug)]
pub struct Def {
    pub name: Ident,
    /// `None` for a constant, which is used without brackets.
    pub params: Option<Vec<Ident>>,
    pub body: Expr,
}

#[derive(Debug)]
pub struct Table {
    pub name: Ident,
    pub columns: Vec<Ident>,
    pub rows: Vec<Row>,
}

impl Table {
    pub fn row_names(&self) -> impl Iterator<Item = &Ident> + Clone {
        self.rows.iter().flat_map(|row| &row.entries).map(|(name, _)| name)
    }
}

/// One line of a table, which may declare several rows that differ only in name and spelling.
#[derive(Debug)]
pub struct Row {
    pub span: Span,
    pub entries: Vec<(Ident, Option<Expr>)>,
    pub cells: Vec<Expr>,
    pub requires: Vec<Expr>,
}

#[derive(Debug)]
pub struct OperandKind {
    pub name: Ident,
    pub params: Vec<Ident>,
    pub ty: Expr,
    pub alternatives: Vec<Alternative>,
}

#[derive(Debug)]
pub struct Alternative {
    pub pattern: Expr,
    pub condition: Option<Expr>,
    pub text: Expr,
}

#[derive(Debug)]
pub struct Inst {
    pub name: Ident,
    pub inputs: Vec<Field>,
    pub outputs: Vec<Field>,
    pub family: Family,
    pub clauses: Vec<Clause>,
}

#[derive(Debug)]
pub struct Field {
    pub name: Ident,
    pub shape: Expr,
    pub default: Option<Expr>,
}

/// The `for` and the `where` of a declaration.
#[derive(Debug)]
pub struct Family {
    pub bindings: Vec<Binding>,
    pub filters: Vec<Expr>,
}

#[derive(Debug)]
pub struct Binding {
    pub names: Names,
    /// The table whose rows the values name.
    pub table: Option<Ident>,
    pub values: Expr,
}

#[derive(Debug)]
pub enum Names {
    One(Ident),
    Tuple(Vec<Ident>),
}

impl Names {
    pub fn all(&self) -> &[Ident] {
        match self {
            Names::One(name) => std::slice::from_ref(name),
            Names::Tuple(names) => names,
        }
    }
}

#[derive(Debug)]
pub enum Clause {
    Asm(Expr),
    Intrinsic { name: Expr, args: Option<Vec<Arg>>, with: Vec<Arg>, tail: Tail },
    Match { pattern: Expr, with: Vec<Arg>, tail: Tail },
    Computes { result: Expr, condition: Option<Expr> },
    Effects { names: Vec<Ident>, condition: Option<Expr> },
    Requires { predicates: Vec<Expr>, condition: Option<Expr> },
    Unknown(Ident),
}

/// What may follow a pattern.
#[derive(Debug)]
pub struct Tail {
    pub condition: Option<Expr>,
    pub requires: Vec<Expr>,
    pub priority: Option<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RuleKind {
    Pattern,
    Combine,
    Expand,
    Upgrade,
}

#[derive(Debug)]
pub struct Rule {
    pub kind: RuleKind,
    /// Of the left side.
    pub span: Span,
    pub head: Head,
    pub returns: Option<Expr>,
    pub family: Family,
    pub tail: Tail,
    pub result: Expr,
}

#[derive(Debug)]
pub enum Head {
    Pattern(Expr),
    Intrinsic { name: Expr, args: Vec<Arg> },
}

#[derive(Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

impl Expr {
    pub fn as_name(&self) -> Option<&Rc<str>> {
        match &self.kind {
            ExprKind::Name(name) => Some(name),
            _ => None,
        }
    }

    /// One capital letter, which in a pattern can stand for any type.
    pub fn as_type_variable(&self) -> Option<&Rc<str>> {
        self.as_name().filter(|name| matches!(name.as_bytes(), [b'A'..=b'Z']))
    }

    /// The `s` of `ptr(s)`.
    pub fn pointer_space(&self) -> Option<&Rc<str>> {
        match &self.kind {
            ExprKind::Call(call) if &*call.callee.text == "ptr" => {
                call.args.first()?.value.as_name()
            }
            _ => None,
        }
    }

    /// Whether any name in it is one that `wanted` accepts.
    pub fn mentions(&self, wanted: &dyn Fn(&str) -> bool) -> bool {
        let within = |expr: &Expr| expr.mentions(wanted);
        match &self.kind {
            ExprKind::Int(_) | ExprKind::Decimal(_) => false,
            ExprKind::Name(name) => wanted(name),
            ExprKind::Template(parts) => parts.iter().any(|part| part.mentions(wanted)),
            ExprKind::Call(call) => {
                wanted(&call.callee.text)
                    || call.angles.iter().any(within)
                    || call.args.iter().any(|arg| within(&arg.value))
            }
            ExprKind::Member(a, _) | ExprKind::Unary(_, a) | ExprKind::Marked(_, a) => within(a),
            ExprKind::Index(a, b)
            | ExprKind::Binary(_, a, b)
            | ExprKind::Repeat(a, b)
            | ExprKind::Guarded { predicate: a, inst: b, .. } => within(a) || within(b),
            ExprKind::List(items) => items.iter().any(within),
            ExprKind::If(a, b, c) => within(a) || within(b) || c.as_deref().is_some_and(within),
            ExprKind::Block(statements, value) => {
                value.as_deref().is_some_and(within)
                    || statements.iter().any(|statement| match statement {
                        Statement::Let { ty, value, .. } => ty.iter().chain([value]).any(within),
                        Statement::Do(value) => within(value),
                    })
            }
        }
    }
}

#[derive(Debug)]
pub enum ExprKind {
    Int(i128),
    Decimal(f64),
    Name(Rc<str>),
    Template(Vec<Part>),
    Call(Call),
    Member(Box<Expr>, Ident),
    Index(Box<Expr>, Box<Expr>),
    Unary(UnaryOp, Box<Expr>),
    Marked(Marker, Box<Expr>),
    Binary(Infix, Box<Expr>, Box<Expr>),
    /// A list or a tuple.
    List(Vec<Expr>),
    Repeat(Box<Expr>, Box<Expr>),
    If(Box<Expr>, Box<Expr>, Option<Box<Expr>>),
    Block(Vec<Statement>, Option<Box<Expr>>),
    Guarded {
        predicate: Box<Expr>,
        negated: bool,
        inst: Box<Expr>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Marker {
    Reg,
    Imm,
    InOut,
    Once,
    Const,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Infix {
    Op(BinaryOp),
    In,
    Concat,
    Range { inclusive: bool },
    Step,
}

#[derive(Debug)]
pub struct Call {
    pub callee: Ident,
    pub angles: Vec<Expr>,
    pub args: Vec<Arg>,
}

/// `value`, or `name: value`. In a pattern the latter gives a variable its type.
#[derive(Debug)]
pub struct Arg {
    pub constant: bool,
    pub name: Option<Ident>,
    pub value: Expr,
}

/// The argument that is given for `name`.
pub fn named<'a>(args: &'a [Arg], name: &Ident) -> Option<&'a Arg> {
    args.iter().find(|arg| arg.name.as_ref().is_some_and(|given| given.text == name.text))
}

#[derive(Debug)]
pub enum Statement {
    Let { names: Names, ty: Option<Expr>, value: Expr },
    Do(Expr),
}

#[derive(Debug)]
pub enum Part {
    Text(Rc<str>),
    /// `$x`, or `$*x` for a list without its braces.
    Splice {
        value: Expr,
        bare: bool,
    },
    /// `{...}` or `{condition? ...}`
    Optional {
        condition: Option<Expr>,
        parts: Vec<Part>,
    },
}

impl Part {
    fn mentions(&self, wanted: &dyn Fn(&str) -> bool) -> bool {
        match self {
            Part::Text(_) => false,
            Part::Splice { value, .. } => value.mentions(wanted),
            Part::Optional { condition, parts } => {
                condition.iter().any(|test| test.mentions(wanted))
                    || parts.iter().any(|part| part.mentions(wanted))
            }
        }
    }
}
