//! What is left of an expression that depends on the program or on the target.

use std::rc::Rc;

use ptx_isel_tables::{BinaryOp, Path, Query, Setting, Type, UnaryOp, Word};

/// The constructors fold whatever they can, so a term without leaves is an `Int`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Term {
    Int(i128),
    Leaf(Leaf),
    Unary(UnaryOp, Rc<Term>),
    Binary(BinaryOp, Rc<Term>, Rc<Term>),
    If(Rc<Term>, Rc<Term>, Rc<Term>),
    /// A look-up; -1 if the index is out of range.
    Map(Rc<Term>, Rc<[i32]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Leaf {
    Query(Query, Path),
    Same(Path, Path),
    /// An immediate or a modifier of the form that the term belongs to.
    Operand(u32),
    Predicate(u32),
    Setting(Setting, u32),
}

impl Leaf {
    pub fn is_about_target(self) -> bool {
        matches!(self, Leaf::Predicate(_) | Leaf::Setting(..))
    }
}

impl From<Type> for Term {
    fn from(ty: Type) -> Term {
        Term::Int(ty.to_word().into())
    }
}

impl Term {
    pub const FALSE: Term = Term::Int(0);
    pub const TRUE: Term = Term::Int(1);

    pub fn query(query: Query, path: Path) -> Term {
        Term::Leaf(Leaf::Query(query, path))
    }

    pub fn known(&self) -> Option<i128> {
        match self {
            Term::Int(value) => Some(*value),
            _ => None,
        }
    }

    pub fn known_type(&self) -> Option<Type> {
        self.known().map(|word| Type::from_word(word as u32))
    }

    pub fn is_false(&self) -> bool {
        matches!(self, Term::Int(0))
    }

    pub fn is_true(&self) -> bool {
        matches!(self, Term::Int(value) if *value != 0)
    }

    pub fn unary(self, op: UnaryOp) -> Term {
        match (op, self) {
            (_, Term::Int(a)) => Term::Int(op.apply(a)),
            (UnaryOp::Bits, Term::Unary(UnaryOp::IntType, bits)) => (*bits).clone(),
            (_, a) => Term::Unary(op, Rc::new(a)),
        }
    }

    /// `&&` and `||` are given only truth values.
    pub fn binary(self, op: BinaryOp, other: Term) -> Term {
        match (op, self, other) {
            (_, Term::Int(a), Term::Int(b)) => Term::Int(op.apply(a, b)),
            (BinaryOp::And, Term::Int(known), rest) | (BinaryOp::And, rest, Term::Int(known)) => {
                if known == 0 {
                    Term::FALSE
                } else {
                    rest
                }
            }
            (BinaryOp::Or, Term::Int(known), rest) | (BinaryOp::Or, rest, Term::Int(known)) => {
                if known == 0 {
                    rest
                } else {
                    Term::TRUE
                }
            }
            (BinaryOp::Eq, a, b) if a == b => Term::TRUE,
            (_, a, b) => Term::Binary(op, Rc::new(a), Rc::new(b)),
        }
    }

    pub fn and(self, other: Term) -> Term {
        self.binary(BinaryOp::And, other)
    }

    pub fn or(self, other: Term) -> Term {
        self.binary(BinaryOp::Or, other)
    }

    pub fn equals(self, other: Term) -> Term {
        self.binary(BinaryOp::Eq, other)
    }

    pub fn negated(self) -> Term {
        self.unary(UnaryOp::Not)
    }

    pub fn choose(self, then: Term, otherwise: Term) -> Term {
        match self.known() {
            Some(0) => otherwise,
            Some(_) => then,
            None if then == otherwise => then,
            None => Term::If(Rc::new(self), Rc::new(then), Rc::new(otherwise)),
        }
    }

    pub fn map(self, values: Rc<[i32]>) -> Term {
        let at = |index: i128| usize::try_from(index).ok().and_then(|at| values.get(at).copied());
        match self {
            Term::Int(index) => Term::Int(at(index).unwrap_or(-1).into()),
            Term::Map(index, first) => {
                Term::Map(index, first.iter().map(|&i| at(i.into()).unwrap_or(-1)).collect())
            }
            index => Term::Map(Rc::new(index), values),
        }
    }

    /// Replaces the leaves for which `replace` has an answer, and folds.
    pub fn substitute(&self, replace: &dyn Fn(Leaf) -> Option<Term>) -> Term {
        self.changed(replace).unwrap_or_else(|| self.clone())
    }

    /// `None` if no leaf is replaced, so that such parts are not built again.
    fn changed(&self, replace: &dyn Fn(Leaf) -> Option<Term>) -> Option<Term> {
        let or_old = |new: Option<Term>, old: &Term| new.unwrap_or_else(|| old.clone());
        Some(match self {
            Term::Int(_) => return None,
            Term::Leaf(leaf) => replace(*leaf)?,
            Term::Unary(op, a) => a.changed(replace)?.unary(*op),
            Term::Map(index, values) => index.changed(replace)?.map(values.clone()),
            Term::Binary(op, a, b) => match (op, a.changed(replace)) {
                (BinaryOp::And, Some(Term::Int(0))) => Term::FALSE,
                (_, Some(a)) => a.binary(*op, b.substitute(replace)),
                (_, None) => {
                    let b = b.changed(replace)?;
                    Term::clone(a).binary(*op, b)
                }
            },
            Term::If(test, a, b) => match [test, a, b].map(|part| part.changed(replace)) {
                [None, None, None] => return None,
                [new_test, new_a, new_b] => {
                    or_old(new_test, test).choose(or_old(new_a, a), or_old(new_b, b))
                }
            },
        })
    }

    /// Visits the term and all its parts.
    pub fn walk(&self, visit: &mut dyn FnMut(&Term)) {
        visit(self);
        match self {
            Term::Int(_) | Term::Leaf(_) => {}
            Term::Unary(_, a) | Term::Map(a, _) => a.walk(visit),
            Term::Binary(_, a, b) => [a, b].iter().for_each(|part| part.walk(visit)),
            Term::If(test, a, b) => [test, a, b].iter().for_each(|part| part.walk(visit)),
        }
    }

    /// Each leaf once, in order of appearance.
    pub fn leaves(&self) -> Vec<Leaf> {
        let mut leaves = Vec::new();
        self.walk(&mut |part| match part {
            Term::Leaf(leaf) if !leaves.contains(leaf) => leaves.push(*leaf),
            _ => {}
        });
        leaves
    }
}
