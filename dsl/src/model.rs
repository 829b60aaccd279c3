//! A description with its families expanded: what the checks read and the encoder writes.

use std::rc::Rc;

use ptx_isel_tables::layout::{Accepts, ArgType, Phase};
use ptx_isel_tables::{Attr, Effects, Flags, Op, Path, Query, Type};

use crate::eval::{Count, Env, Shape, Value};
use crate::source::Span;
use crate::syntax::Ident;
use crate::targets::Targets;
use crate::term::{Leaf, Term};

#[derive(Default)]
pub struct Model {
    pub targets: Targets,
    pub forms: Vec<Rc<Form>>,
    /// The names of the kinds of operand that are in use.
    pub kinds: Vec<Rc<str>>,
    pub rules: Vec<Rule>,
    pub intrinsics: Vec<Intrinsic>,
    pub spellings: Vec<Spelling>,
    pub meanings: Vec<Meaning>,
    /// The left sides that gave no rule at all.
    pub dead_patterns: Vec<Span>,
}

impl Model {
    pub fn result_count(&self, step: &Step) -> usize {
        match step {
            Step::Inst { form, .. } => {
                self.forms[*form].results().map(|result| result.shape.len() as usize).sum()
            }
            Step::Op { operation, .. } => operation.op.signature().results.unwrap_or(1),
        }
    }
}

/// The members of one family.
pub type Forms = Rc<[Rc<Form>]>;

/// One member of an instruction's family.
pub struct Form {
    /// Its place in [`Model::forms`].
    pub index: usize,
    pub name: Ident,
    /// The variables of its `for`.
    pub row: Env,
    pub inputs: Vec<Operand>,
    pub outputs: Vec<Operand>,
    pub template: Vec<Piece>,
    pub conditions: Conditions,
    pub effects: Effects,
    pub unguardable: Term,
    /// A clause has an error. Rules that use it are checked, but left out of the model.
    pub is_broken: bool,
}

impl Form {
    /// The operands that give its results: those that it updates, then its outputs.
    pub fn results(&self) -> impl Iterator<Item = &Operand> {
        self.inputs
            .iter()
            .filter(|input| input.shape.accepts == Accepts::InOut)
            .chain(&self.outputs)
    }
}

pub struct Operand {
    pub name: Ident,
    /// The name and the type.
    pub span: Span,
    pub shape: Shape,
    /// Its place among the machine instruction's operands.
    pub first: u32,
    pub default: Option<Box<Value>>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Piece {
    Text(String),
    Operands { first: u32, count: u32 },
    Choice(Term, Rc<[String]>),
    Number(Term),
    If(Term, Vec<Piece>),
}

/// When a form exists or a rule applies.
#[derive(Clone, Default)]
pub struct Conditions {
    pub checks: Vec<Check>,
    pub needs: Vec<Need>,
}

#[derive(Clone)]
pub struct Check {
    pub test: Term,
    pub span: Span,
}

#[derive(Clone, PartialEq)]
pub struct Need {
    pub predicate: u32,
    pub when: Term,
}

impl Conditions {
    pub fn check(&mut self, test: Term, span: Span) {
        if !test.is_true() && !self.checks.iter().any(|check| check.test == test) {
            self.checks.push(Check { test, span });
        }
    }

    pub fn need(&mut self, predicate: u32, when: Term) {
        let need = Need { predicate, when };
        if !need.when.is_false() && !self.needs.contains(&need) {
            self.needs.push(need);
        }
    }

    /// Adds the conditions of `other`, with its leaves replaced.
    pub fn inherit(&mut self, other: &Conditions, replace: &dyn Fn(Leaf) -> Option<Term>) {
        for check in &other.checks {
            self.check(check.test.substitute(replace), check.span);
        }
        for need in &other.needs {
            self.need(need.predicate, need.when.substitute(replace));
        }
    }

    pub fn is_impossible(&self) -> bool {
        self.checks.iter().any(|check| check.test.is_false())
    }

    pub fn is_empty(&self) -> bool {
        self.checks.is_empty() && self.needs.is_empty()
    }

    /// What is needed of the target whatever the modifiers are.
    pub fn target(&self) -> Term {
        let always = self.needs.iter().filter(|need| need.when.is_true());
        always.fold(Term::TRUE, |all, need| all.and(Term::Leaf(Leaf::Predicate(need.predicate))))
    }

    /// All the conditions as one.
    pub fn all(&self) -> Term {
        let checks = self.checks.iter().map(|check| check.test.clone());
        let met = |n: &Need| n.when.clone().negated().or(Term::Leaf(Leaf::Predicate(n.predicate)));
        checks.chain(self.needs.iter().map(met)).fold(Term::TRUE, Term::and)
    }
}

/// Which decision tree a rule is in, within its phase.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum RuleRoot {
    Op(Op),
    /// An index into [`Model::intrinsics`].
    Intrinsic(usize),
    /// The alternatives of a kind of operand.
    Kind(usize),
}

pub struct Rule {
    /// Of the left side. The rules of one family share it.
    pub span: Span,
    pub row: Env,
    pub phase: Phase,
    pub root: RuleRoot,
    /// It comes from a clause of the instruction that it emits.
    pub is_clause: bool,
    pub pattern: Pattern,
    pub priority: i128,
    pub conditions: Conditions,
    pub steps: Vec<Step>,
    pub results: Vec<Arg>,
}

/// What a form computes where `condition` holds. Its inputs are the operands of the root, and a
/// carry is an `i1`.
pub struct Meaning {
    pub form: usize,
    pub condition: Term,
    pub steps: Vec<Step>,
    pub results: Vec<Arg>,
}

/// A value that a pattern matches.
pub struct Place {
    pub path: Path,
    pub ty: Term,
    /// The variable that stands for it.
    pub name: Option<Rc<str>>,
}

#[derive(Clone, Default)]
pub struct Pattern {
    /// The root, then the others from left to right. An intrinsic's has none.
    pub places: Rc<[Place]>,
    /// A value's operation is tested before anything that depends on it.
    pub tests: Vec<Test>,
    /// The operations whose operands may come in either order.
    pub commutative: Vec<Path>,
    /// It folds other operations into the root.
    pub is_nested: bool,
    pub specificity: Specificity,
}

/// Compared field by field; more is more specific.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Specificity {
    /// Inner operations, constants, attributes, flags and repeated variables.
    pub shape: u32,
    pub types: u32,
    pub has_condition: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Test {
    pub path: Path,
    pub query: Query,
    /// It passes on any of these.
    pub answers: Vec<i32>,
}

pub enum Step {
    Inst { form: usize, args: Vec<Arg>, guard: Option<(Arg, bool)> },
    Op { operation: Operation, ty: Term, args: Vec<Arg> },
}

#[derive(Clone)]
pub struct Operation {
    pub op: Op,
    pub attrs: Vec<(Attr, Term)>,
    pub flags: Flags,
    pub inherits: bool,
}

/// A value of the program, as a rule knows it.
#[derive(Clone, Debug, PartialEq)]
pub struct Arg {
    pub source: Source,
    pub ty: Term,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    Matched {
        path: Path,
        constant: bool,
    },
    /// A result of an earlier step.
    Temp(u32),
    Const(Term),
}

/// One overload of an intrinsic.
pub struct Intrinsic {
    pub name: Rc<str>,
    pub params: Vec<Param>,
    pub results: Vec<Param>,
    pub effects: Effects,
    /// A bit for each space that its pointer may have.
    pub spaces: u32,
}

/// The signature of an intrinsic as one of its rules writes it.
pub struct Spelling {
    /// Indices into [`Model::rules`] and [`Model::intrinsics`].
    pub rule: usize,
    pub intrinsic: usize,
    pub params: Vec<(Rc<str>, Shape)>,
    pub results: Vec<Count>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Param {
    pub ty: ArgType,
    pub count: u32,
    pub constant: bool,
}

/// The types that stand for all in the checks that try types one by one.
pub fn sample_types() -> impl Iterator<Item = Type> + Clone {
    let open = [3, 12, 24, 48, 65, 128, 200, 256].map(Type::int);
    Type::REGISTERS.into_iter().chain(open).chain([Type::F128])
}
