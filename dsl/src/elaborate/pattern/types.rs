//! Infers the types of a pattern's values, and adds the tests that they call for.

use ptx_isel_tables::{Class, Family, Path, Query, Slot, Type};

use super::{Binder, Walker};
use crate::diagnostic::{Diagnostic, Result};
use crate::elaborate::fit::{check_family, does_not_fit, fixed_type};
use crate::eval::{Count, Shape, Ty};
use crate::model::Test;
use crate::source::Span;
use crate::syntax::{Expr, Ident};
use crate::term::Term;

/// Values that have one type.
pub(super) struct Group {
    /// The first of them.
    path: Path,
    pub family: Family,
    pub exact: Option<Type>,
    /// What last narrowed its type down.
    reason: Option<Span>,
    /// The operation's signature fixes the type, so there is nothing to test.
    is_implied: bool,
}

impl Group {
    fn explain(&self, error: Diagnostic) -> Diagnostic {
        match self.reason.filter(|&reason| Some(reason) != error.span()) {
            Some(reason) => error.related(reason, "because of this"),
            None => error,
        }
    }
}

impl Walker<'_, '_> {
    pub(super) fn new_group(&mut self, path: Path, family: Family) -> usize {
        self.groups.push(Group { path, family, exact: None, reason: None, is_implied: false });
        self.groups.len() - 1
    }

    fn set_type(&mut self, group: usize, ty: Type, span: Span) -> Result<()> {
        let group = &mut self.groups[group];
        check_family(ty, group.family, span).map_err(|error| group.explain(error))?;
        match group.exact {
            None => (group.exact, group.reason) = (Some(ty), Some(span)),
            Some(other) if other != ty => {
                return Err(
                    group.explain(does_not_fit(span, format!("expected `{other}`, found `{ty}`")))
                );
            }
            Some(_) => {}
        }
        Ok(())
    }

    pub(super) fn set_slot(
        &mut self,
        group: usize,
        slot: Slot,
        family: Family,
        span: Span,
    ) -> Result<()> {
        if let Some(ty) = fixed_type(slot) {
            self.set_type(group, ty, span)?;
            self.groups[group].is_implied = true;
            return Ok(());
        }
        let group = &mut self.groups[group];
        group.is_implied |= slot == Slot::Address;
        match (group.exact, group.family, family) {
            (Some(ty), ..) => check_family(ty, family, span).map_err(|error| group.explain(error)),
            (_, Family::Int, Family::Float) | (_, Family::Float, Family::Int) => Err(group
                .explain(does_not_fit(span, "this is used as an integer and as a float".into()))),
            (_, Family::Any, _) => {
                (group.family, group.reason) = (family, Some(span));
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// Handles the `T` of `x: T`. A new name that is one capital letter stands for any type.
    pub(super) fn annotate(&mut self, group: usize, ty: &Expr) -> Result<Count> {
        if let Some(name) = super::new_type_variable(ty, self.env) {
            match self.binder(name) {
                Some(&Binder::TypeOf(other)) => self.equal.push((other, group, ty.span)),
                _ => self
                    .binders
                    .push((Ident { text: name.clone(), span: ty.span }, Binder::TypeOf(group))),
            }
            return Ok(Count::One);
        }
        let shape = self.cx.shape(ty, self.env)?;
        self.set_shape(group, &shape, ty.span)?;
        Ok(shape.count)
    }

    pub(super) fn set_shape(&mut self, group: usize, shape: &Shape, span: Span) -> Result<()> {
        match (shape.ty.register(), &shape.ty) {
            (Some(ty), _) => self.set_type(group, ty, span),
            (None, Ty::Pointer { .. }) => self.set_slot(group, Slot::Address, Family::Int, span),
            (None, _) => Ok(()),
        }
    }

    /// Adds the tests on types, and gives the type of each group.
    pub(super) fn settle_types(&mut self) -> Result<Vec<Term>> {
        for (whole, part, span) in self.wholes.clone() {
            if let Some(ty) = self.groups[whole].exact {
                let half = Type::int(ty.bits() / 2);
                self.set_type(part, if ty.is_vector() { ty.element() } else { half }, span)?;
                self.groups[part].is_implied = true;
            }
        }
        for (a, b, span) in self.equal.clone() {
            if let Some(ty) = self.groups[a].exact.or(self.groups[b].exact) {
                self.set_type(a, ty, span).and_then(|()| self.set_type(b, ty, span))?;
            }
        }
        let type_of =
            |group: &Group| group.exact.map_or(Term::query(Query::Type, group.path), Term::from);
        let mut types: Vec<_> = self.groups.iter().map(type_of).collect();
        for &(a, b, span) in &self.equal {
            self.conditions.check(types[a].clone().equals(types[b].clone()), span);
            types[b] = types[a].clone();
        }
        for group in self.groups.iter().filter(|group| !group.is_implied) {
            use Class::*;
            let path = group.path;
            let classes = match (group.exact, group.family) {
                (Some(ty), _) => {
                    self.pattern.specificity.types += 1;
                    if !ty.fits_register() {
                        let answers = vec![ptx_isel_tables::Word::to_word(ty) as i32];
                        self.pattern.tests.push(Test { path, query: Query::Type, answers });
                    }
                    &[ty.class()][..]
                }
                (None, Family::Int) => &[I1, I8, I16, I32, I64, OtherInt],
                (None, Family::Float) => &[F16, BF16, F32, F64, OtherFloat],
                (None, Family::Any) => continue,
            };
            let answers = classes.iter().map(|&class| class as i32).collect();
            self.pattern.tests.push(Test { path, query: Query::Class, answers });
        }
        Ok(types)
    }
}
