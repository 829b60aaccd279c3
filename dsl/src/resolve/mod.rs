//! Reports every name that nothing declares.
//!
//! Evaluation would find only the first in each declaration, and none in a branch that no row
//! takes or in a `def` that nothing uses. On the way it notes what each name means.

mod expr;
mod meaning;
mod unknown;

use std::rc::Rc;

use ptx_isel_tables::{Flag, Op};

pub use self::meaning::Meaning;
use self::unknown::Role;
use crate::diagnostic::Diagnostic;
use crate::elaborate::{Declarations, missing_operand};
use crate::source::Span;
use crate::syntax::{
    Arg, Clause, Expr, ExprKind, Family, Field, Head, Ident, Inst, Item, Rule, Table, Tail,
};

pub fn check(declarations: &Declarations<'_>, items: &[Item]) -> Vec<Diagnostic> {
    Resolver::run(declarations, items).errors
}

/// Each name in `items`. Of two meanings for one place, the later is the more exact.
pub fn meanings(declarations: &Declarations<'_>, items: &[Item]) -> Vec<(Span, Meaning)> {
    Resolver::run(declarations, items).meanings
}

struct Variable<'a> {
    name: Rc<str>,
    declared: Span,
    /// The table that it is a row of, where its declaration says so.
    table: Option<&'a Table>,
}

struct Resolver<'a> {
    declarations: &'a Declarations<'a>,
    /// Innermost last.
    scope: Vec<Variable<'a>>,
    errors: Vec<Diagnostic>,
    meanings: Vec<(Span, Meaning)>,
    /// Those of the instruction whose `match` is being read.
    matched_operands: &'a [Field],
}

impl<'a> Resolver<'a> {
    fn run(declarations: &'a Declarations<'a>, items: &'a [Item]) -> Self {
        let mut resolver = Resolver {
            declarations,
            scope: Vec::new(),
            errors: Vec::new(),
            meanings: Vec::new(),
            matched_operands: &[],
        };
        for item in items {
            resolver.scoped(|resolver| resolver.item(item));
        }
        resolver
    }

    fn scoped(&mut self, work: impl FnOnce(&mut Self)) {
        let outer = self.scope.len();
        work(self);
        self.scope.truncate(outer);
    }

    fn bind(&mut self, name: &Rc<str>, span: Span, table: Option<&'a Table>) {
        let operand = self.matched_operands.iter().find(|field| field.name.text == *name);
        let declared = operand.map_or(span, |field| field.name.span);
        self.meanings.push((span, Meaning::Declared(declared)));
        self.scope.push(Variable { name: name.clone(), declared, table });
    }

    fn bind_all(&mut self, names: &[Ident]) {
        names.iter().for_each(|name| self.bind(&name.text, name.span, None));
    }

    fn variable(&self, name: &str) -> Option<&Variable<'a>> {
        self.scope.iter().rfind(|variable| *variable.name == *name)
    }

    fn table(&self, name: &str) -> Option<&'a Table> {
        match self.declarations.item(name) {
            Some(Item::Table(table)) if self.variable(name).is_none() => Some(table),
            _ => None,
        }
    }

    fn item(&mut self, item: &'a Item) {
        match item {
            Item::Predicate { test, .. } => self.expr(test, Role::Predicate),
            Item::Def(def) => {
                self.bind_all(def.params.as_deref().unwrap_or_default());
                self.expr(&def.body, Role::Any);
            }
            Item::Table(table) => {
                for row in &table.rows {
                    let spellings = row.entries.iter().flat_map(|(_, spelling)| spelling);
                    self.exprs(spellings.chain(&row.cells), Role::Any);
                    self.exprs(&row.requires, Role::Predicate);
                }
            }
            Item::Operand(kind) => {
                self.scoped(|this| {
                    this.bind_all(&kind.params);
                    this.expr(&kind.ty, Role::Type);
                });
                for alternative in &kind.alternatives {
                    self.scoped(|this| {
                        this.pattern(&alternative.pattern, true);
                        this.exprs(&alternative.condition, Role::Variable);
                        this.expr(&alternative.text, Role::Variable);
                    });
                }
            }
            Item::Inst(inst) => self.inst(inst),
            Item::Rule(rule) => self.rule(rule),
            _ => {}
        }
    }

    fn bindings(&mut self, family: &Family) {
        for binding in &family.bindings {
            self.expr(&binding.values, Role::Any);
            if let Some(table) = &binding.table {
                self.name(&table.text, table.span, Role::Table);
            }
            let table =
                binding.table.as_ref().map(|table| &table.text).or(binding.values.as_name());
            match binding.names.all() {
                [one] => {
                    let table = table.and_then(|name| self.table(name));
                    self.note_rows(table, &binding.values);
                    self.bind(&one.text, one.span, table);
                }
                several => self.bind_all(several),
            }
        }
    }

    fn inst(&mut self, inst: &'a Inst) {
        self.bindings(&inst.family);
        // A `match` sees only the operands that its pattern binds.
        for clause in &inst.clauses {
            if let Clause::Match { pattern, with, tail } = clause {
                self.scoped(|this| {
                    this.matched_operands = &inst.inputs;
                    this.pattern(pattern, true);
                    this.matched_operands = &[];
                    this.tail(with, tail);
                    this.note_operands(inst, with);
                });
            }
        }
        for field in inst.inputs.iter().chain(&inst.outputs) {
            self.expr(&field.shape, Role::Type);
            let table = field.shape.as_name().and_then(|name| self.table(name));
            field.default.iter().for_each(|default| self.row_of(table, default, Role::Any));
            self.bind(&field.name.text, field.name.span, table);
        }
        self.exprs(&inst.family.filters, Role::Any);
        for clause in &inst.clauses {
            match clause {
                Clause::Asm(text) => self.asm(inst, text),
                Clause::Intrinsic { name, args, with, tail } => self.scoped(|this| {
                    this.expr(name, Role::Any);
                    this.params(args.as_deref().unwrap_or_default());
                    this.tail(with, tail);
                    this.note_operands(inst, with);
                }),
                Clause::Computes { result, condition } => {
                    self.exprs([result].into_iter().chain(condition), Role::Variable)
                }
                Clause::Effects { condition, .. } => self.exprs(condition, Role::Any),
                Clause::Requires { predicates, condition } => {
                    self.exprs(predicates, Role::Predicate);
                    self.exprs(condition, Role::Any);
                }
                _ => {}
            }
        }
    }

    fn asm(&mut self, inst: &Inst, text: &Expr) {
        let before = self.errors.len();
        self.expr(text, Role::Operand);
        // A misspelt operand is missing too, but that is one mistake.
        let is_only =
            inst.clauses.iter().filter(|other| matches!(other, Clause::Asm(_))).count() == 1;
        if self.errors.len() == before && is_only {
            let names = inst.inputs.iter().chain(&inst.outputs).map(|field| &field.name);
            let missing = names.filter(|name| !text.mentions(&|used| *used == *name.text));
            self.errors.extend(missing.filter_map(|name| missing_operand(name, text.span)));
        }
    }

    fn rule(&mut self, rule: &Rule) {
        self.bindings(&rule.family);
        self.exprs(&rule.family.filters, Role::Any);
        match &rule.head {
            Head::Pattern(pattern) => self.pattern(pattern, true),
            Head::Intrinsic { name, args } => {
                self.expr(name, Role::Any);
                self.params(args);
            }
        }
        rule.returns.iter().for_each(|returns| self.annotation(returns));
        self.tail(&[], &rule.tail);
        self.expr(&rule.result, Role::Variable);
    }

    fn tail(&mut self, with: &[Arg], tail: &Tail) {
        self.exprs(with.iter().map(|arg| &arg.value).chain(&tail.condition), Role::Variable);
        self.exprs(&tail.requires, Role::Predicate);
        self.exprs(&tail.priority, Role::Any);
    }

    /// An intrinsic's parameters.
    fn params(&mut self, params: &[Arg]) {
        for Arg { name, value, .. } in params {
            let Some(name) = name else {
                self.expr(value, Role::Operand);
                continue;
            };
            if let (Some(space), ExprKind::Call(call)) = (value.pointer_space(), &value.kind) {
                let known = self.variable(space).map(|variable| variable.declared);
                self.bind(space, known.unwrap_or(call.args[0].value.span), None);
            }
            self.expr(value, Role::Type);
            self.bind(&name.text, name.span, None);
        }
    }

    fn annotation(&mut self, ty: &Expr) {
        match ty.as_type_variable() {
            Some(name) if self.variable(name).is_none() => self.bind(name, ty.span, None),
            _ => self.expr(ty, Role::Type),
        }
    }

    /// Binds the new names in a pattern.
    fn pattern(&mut self, pattern: &Expr, is_root: bool) {
        match &pattern.kind {
            ExprKind::Name(name) if self.variable(name).is_none() => {
                self.bind(name, pattern.span, None)
            }
            ExprKind::Marked(_, inner) => self.pattern(inner, false),
            ExprKind::Call(call)
                if is_root || self.declarations.item(&call.callee.text).is_none() =>
            {
                self.callee(&call.callee, true);
                let op = Op::from_name(&call.callee.text);
                let takes_type = op.is_some_and(|op| op.signature().attrs.is_empty());
                for item in &call.angles {
                    match item.as_name() {
                        Some(name) if Flag::from_name(name).is_some() => {}
                        _ if takes_type => self.annotation(item),
                        Some(_) => self.pattern(item, false),
                        None => self.expr(item, Role::Any),
                    }
                }
                for Arg { name, value, .. } in &call.args {
                    match name {
                        Some(name) => {
                            self.annotation(value);
                            self.bind(&name.text, name.span, None);
                        }
                        None => self.pattern(value, false),
                    }
                }
            }
            _ => self.expr(pattern, Role::Any),
        }
    }
}
