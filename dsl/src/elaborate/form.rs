//! Expands an `inst` into its forms.

use std::cell::OnceCell;
use std::rc::Rc;

use ptx_isel_tables::layout::Accepts;
use ptx_isel_tables::{Effects, Path, Type};

use super::family::FamilyRow;
use crate::diagnostic::{Diagnostic, Result};
use crate::eval::{Cx, Domain, Env, Shape, Value, pick, walk_text};
use crate::model::{Conditions, Form, Forms, Operand};
use crate::source::Span;
use crate::syntax::{Clause, Expr, Field, Ident, Inst};
use crate::term::{Leaf, Term};

pub const CLAUSES: [&str; 6] = ["asm", "intrinsic", "match", "computes", "effects", "requires"];

/// The rows of a base's instruction, each with its form if that has been asked for.
pub type LazyForms = Rc<[(FamilyRow, OnceCell<Option<Rc<Form>>>)]>;

/// The parts of a `where` that test operands, and those that test only the row.
fn split_filters(inst: &Inst) -> (Vec<&Expr>, Vec<&Expr>) {
    let fields = || inst.inputs.iter().chain(&inst.outputs);
    let is_operand = |name: &str| fields().any(|field| *field.name.text == *name);
    inst.family.filters.iter().partition(|filter| filter.mentions(&is_operand))
}

impl Cx<'_> {
    /// The forms whose rows are wanted. Of a base's instruction, which may have a thousand and is
    /// checked elsewhere, no others are expanded.
    pub(super) fn forms_in(
        &mut self,
        inst: &Inst,
        wanted: &dyn Fn(&Env) -> bool,
    ) -> Result<Vec<Rc<Form>>> {
        if inst.name.span.file >= self.first_own_file {
            return Ok(self
                .forms(inst)?
                .iter()
                .filter(|form| wanted(&form.row))
                .cloned()
                .collect());
        }
        self.within(&inst.name, inst.name.span, |cx| {
            let (asm, (late, early)) = (cx.only_asm(inst)?, split_filters(inst));
            if !cx.inherited_insts.contains_key(&inst.name.text) {
                let rows = cx.rows(&inst.family.bindings, &early)?.into_iter();
                let rows = rows.map(|row| (row, OnceCell::new())).collect();
                cx.inherited_insts.insert(inst.name.text.clone(), rows);
            }
            let (rows, mut forms) = (cx.inherited_insts[&inst.name.text].clone(), Vec::new());
            for (row, known) in rows.iter().filter(|(row, _)| wanted(&row.env)) {
                if known.get().is_none() {
                    let form = cx.form(inst, asm, &late, row)?.map(|form| cx.add_form(form));
                    form.iter().for_each(|form| cx.meanings(inst, form));
                    known.get_or_init(|| form);
                }
                forms.extend(known.get().cloned().flatten());
            }
            Ok(forms)
        })
    }

    pub(super) fn forms(&mut self, inst: &Inst) -> Result<Forms> {
        if !self.insts.contains_key(&inst.name.text) {
            let forms = self.within(&inst.name, inst.name.span, |cx| cx.expand_inst(inst));
            let forms = self.reported(forms);
            self.insts.insert(inst.name.text.clone(), forms);
        }
        self.insts[&inst.name.text].clone().ok_or_else(Diagnostic::already_reported)
    }

    fn expand_inst(&mut self, inst: &Inst) -> Result<Forms> {
        let fields = || inst.inputs.iter().chain(&inst.outputs);
        let variables = inst.family.bindings.iter().flat_map(|binding| binding.names.all());
        Self::distinct(fields().map(|field| &field.name).chain(variables))?;
        let asm = self.only_asm(inst)?;
        let (late, early) = split_filters(inst);

        let mut forms = Vec::new();
        let mut printed = vec![false; fields().count()];
        for row in self.rows(&inst.family.bindings, &early)? {
            let Some(form) = self.form(inst, asm, &late, &row)? else { continue };
            let operands: Vec<_> = form.inputs.iter().chain(&form.outputs).collect();
            walk_text(&form.template, &mut |at| {
                printed[operands.partition_point(|operand| operand.first <= at) - 1] = true;
            });
            let form = self.add_form(form);
            self.meanings(inst, &form);
            forms.push(form);
        }
        if forms.is_empty() {
            return Err(Diagnostic::new(late[0].span, "this condition leaves no form"));
        }
        if !forms.iter().any(|form| form.is_broken) {
            let unprinted = fields().zip(printed).filter(|(_, printed)| !printed);
            let errors = unprinted.filter_map(|(field, _)| missing_operand(&field.name, asm.span));
            errors.for_each(|error| self.report(error));
        }
        Ok(forms.into())
    }

    pub(super) fn add_form(&mut self, form: Form) -> Rc<Form> {
        let form = Rc::new(Form { index: self.model.forms.len(), ..form });
        self.model.forms.push(form.clone());
        form
    }

    /// Finds the `asm` clause, and reports the clauses that should not be there.
    fn only_asm<'i>(&mut self, inst: &'i Inst) -> Result<&'i Expr> {
        let (mut asm, mut has_unknown) = (None::<&Expr>, false);
        for clause in &inst.clauses {
            match clause {
                Clause::Unknown(name) => {
                    has_unknown = true;
                    self.report(unknown_clause(name));
                }
                Clause::Asm(text) => {
                    if let Some(first) = asm.replace(text) {
                        let error =
                            Diagnostic::new(text.span, "an instruction has one `asm` string");
                        self.report(error.related(first.span, "the first is here"));
                    }
                }
                _ => {}
            }
        }
        asm.ok_or_else(|| match has_unknown {
            true => Diagnostic::already_reported(),
            false => {
                Diagnostic::new(inst.name.span, format!("`{}` has no `asm` string", inst.name.text))
            }
        })
    }

    /// One row's form, unless a condition on its operands rules it out. Reports an error in
    /// every operand and every clause, not only in the first.
    fn form(
        &mut self,
        inst: &Inst,
        asm: &Expr,
        filters: &[&Expr],
        row: &FamilyRow,
    ) -> Result<Option<Form>> {
        let mut env = row.env.with_room(inst.inputs.len() + inst.outputs.len());
        let mut errors = Vec::new();
        let mut form = Form {
            index: 0,
            name: inst.name.clone(),
            row: row.env.clone(),
            inputs: Vec::with_capacity(inst.inputs.len()),
            outputs: Vec::with_capacity(inst.outputs.len()),
            template: Vec::new(),
            conditions: Conditions::default(),
            effects: Effects::NONE,
            unguardable: Term::FALSE,
            is_broken: false,
        };
        row.needs.iter().for_each(|&predicate| form.conditions.need(predicate, Term::TRUE));

        let mut next = 0;
        for (at, field) in inst.inputs.iter().chain(&inst.outputs).enumerate() {
            let is_output = at >= inst.inputs.len();
            match self.operand(field, is_output, next, &mut form.conditions, &mut env) {
                Ok(operand) => {
                    next += operand.shape.len();
                    if is_output { &mut form.outputs } else { &mut form.inputs }.push(operand);
                }
                Err(error) => errors.push(error),
            }
        }
        let has_operands = errors.is_empty();
        if has_operands {
            for filter in filters {
                let test = self.truth(filter, &mut env);
                errors.extend(test.map(|test| form.conditions.check(test, filter.span)).err());
            }
            if form.conditions.is_impossible() {
                return Ok(None);
            }
            errors.extend(self.text(asm, &mut env).map(|text| form.template = text.to_vec()).err());
            for clause in &inst.clauses {
                errors.extend(self.clause(clause, &mut form, &mut env).err());
            }
            let has = |wanted: fn(&Clause) -> bool| inst.clauses.iter().any(wanted);
            // An instruction that matches an operation has that operation's effects.
            if !has(|clause| matches!(clause, Clause::Effects { .. })) {
                form.effects = self.matched_effects(inst, &row.env).unwrap_or(Effects::UNKNOWN);
            }
            errors.extend(self.attainable(&form.conditions, inst).err());
        }
        form.is_broken = !errors.is_empty();
        errors.into_iter().for_each(|error| self.report(error.note(row.env.to_string())));
        if has_operands { Ok(Some(form)) } else { Err(Diagnostic::already_reported()) }
    }

    fn attainable(&self, conditions: &Conditions, inst: &Inst) -> Result<()> {
        let targets = &self.model.targets;
        if conditions.needs.is_empty() || targets.is_satisfiable(&conditions.target()) {
            return Ok(());
        }
        let always = conditions.needs.iter().filter(|need| need.when.is_true());
        let names: Vec<_> =
            always.map(|need| &*targets.predicates[need.predicate as usize].name).collect();
        let requirement = |clause: &Clause| match clause {
            Clause::Requires { predicates, .. } => {
                Some(predicates.first()?.span.to(predicates.last()?.span))
            }
            _ => None,
        };
        let span = inst.clauses.iter().find_map(requirement).unwrap_or(inst.name.span);
        Err(Diagnostic::new(span, format!("no target can meet all of `{}`", names.join(", "))))
    }

    /// Declares an operand, and binds its name to what a template or a condition sees of it.
    fn operand(
        &mut self,
        field: &Field,
        is_output: bool,
        first: u32,
        conditions: &mut Conditions,
        env: &mut Env,
    ) -> Result<Operand> {
        let (shape, span) = (self.shape(&field.shape, env)?, field.shape.span);
        validate(&shape, is_output).map_err(|message| Diagnostic::new(span, message))?;
        if (first + shape.len()) as usize > Path::MAX_OPERANDS {
            let message =
                format!("an instruction can have {} operands at most", Path::MAX_OPERANDS);
            return Err(Diagnostic::new(span, message));
        }
        let value = shape.gather(|offset| {
            let term = Term::Leaf(Leaf::Operand(first + offset));
            match (&shape.domain, shape.accepts, shape.ty.register()) {
                (Domain::Rows(table), ..) => Value::Row(table.clone(), term),
                (_, Accepts::Immediate, Some(Type::I1)) => Value::Bool(term),
                (_, Accepts::Immediate, Some(ty)) if ty.is_int() => Value::Int(term),
                (_, Accepts::Symbols, _) => Value::Symbols(first),
                _ => Value::Operand(first + offset),
            }
        });
        match (&shape.domain, &value) {
            (Domain::Within(set), Value::Int(_)) => {
                conditions.check(self.contains(set, &value, span)?, span)
            }
            (_, Value::Row(table, index)) => {
                for (predicate, rows) in table.needs() {
                    conditions.need(*predicate, pick(index, rows.clone()));
                }
            }
            _ => {}
        }
        let default = field.default.as_ref().map(|default| self.eval(default, env)).transpose()?;
        env.bind(&field.name.text, value);
        Ok(Operand {
            name: field.name.clone(),
            span: field.name.span.to(span),
            shape,
            first,
            default: default.map(Box::new),
        })
    }

    fn clause(&mut self, clause: &Clause, form: &mut Form, env: &mut Env) -> Result<()> {
        match clause {
            Clause::Requires { predicates, condition } => {
                let when = self.condition(condition.as_ref(), env)?;
                for predicate in self.requirements(predicates, env)? {
                    form.conditions.need(predicate, when.clone());
                }
            }
            Clause::Effects { names, condition } => {
                let when = self.condition(condition.as_ref(), env)?;
                for name in names {
                    if &*name.text == "unguardable" {
                        form.unguardable = form.unguardable.clone().or(when.clone());
                    } else if let Some(effect) = self.reported(effect(name))
                        && !when.is_false()
                    {
                        form.effects = form.effects | effect;
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }
}

/// The error for an operand that the `asm` string does not print, unless it is implicit.
pub fn missing_operand(Ident { text, span }: &Ident, asm: Span) -> Option<Diagnostic> {
    (!text.starts_with('_')).then(|| {
        Diagnostic::new(*span, format!("the operand `{text}` is missing from the `asm` string"))
            .related(asm, "not in here")
            .help(format!("print it with `${text}`, or name it `_{text}` if it is implicit"))
    })
}

pub fn unknown_clause(name: &Ident) -> Diagnostic {
    Diagnostic::unknown(name.span, "unknown clause", &name.text, CLAUSES)
}

pub fn effect_names() -> impl Iterator<Item = &'static str> {
    Effects::NAMED.iter().map(|(name, _)| *name).chain(["unguardable"])
}

fn effect(name: &Ident) -> Result<Effects> {
    let known = Effects::NAMED.iter().find(|(known, _)| **known == *name.text);
    let names = effect_names();
    Ok(known.ok_or_else(|| Diagnostic::unknown(name.span, "unknown effect", &name.text, names))?.1)
}

fn validate(shape: &Shape, is_output: bool) -> std::result::Result<(), String> {
    let is_plain = matches!(shape.accepts, Accepts::Value | Accepts::Register | Accepts::Address);
    let is_pointer = matches!(shape.ty, crate::eval::Ty::Pointer { .. });
    match shape.ty.register() {
        _ if is_output && (!is_plain || shape.kind.is_some()) => {
            Err("a result is a register".into())
        }
        None if is_pointer && !is_output => Ok(()),
        None if is_pointer => Err("a result needs a width, as in `ptr(shared, i32)`".into()),
        None => Err("the type of an operand must be fixed".into()),
        Some(ty) if ty.fits_register() || matches!(ty, Type::CARRY | Type::SYMBOL) => Ok(()),
        Some(ty) => Err(format!("no register has the type `{ty}`")),
    }
}
