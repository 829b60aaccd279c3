//! The names in an expression.

use ptx_isel_tables::{BinaryOp, Flag};

use super::{Meaning, Resolver, Role};
use crate::diagnostic::Diagnostic;
use crate::eval::{column, flag, mode};
use crate::syntax::{Call, Expr, ExprKind, Ident, Infix, Item, Part, Statement, Table};

impl<'a> Resolver<'a> {
    pub(super) fn exprs<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>, role: Role) {
        exprs.into_iter().for_each(|expr| self.expr(expr, role));
    }

    pub(super) fn expr(&mut self, expr: &Expr, role: Role) {
        match &expr.kind {
            ExprKind::Int(_) | ExprKind::Decimal(_) => {}
            ExprKind::Name(name) => self.name(name, expr.span, role),
            ExprKind::Template(parts) => self.parts(parts, role),
            ExprKind::Call(call) => self.call(call, role),
            ExprKind::Member(object, member) => self.member(object, member, role),
            ExprKind::Unary(_, a) | ExprKind::Marked(_, a) => self.expr(a, role),
            ExprKind::Binary(Infix::In | Infix::Op(BinaryOp::Eq | BinaryOp::Ne), a, b) => {
                self.expr(a, role);
                self.row_of(self.table_of(a), b, Role::Any);
            }
            ExprKind::Binary(_, a, b) | ExprKind::Guarded { predicate: a, inst: b, .. } => {
                self.exprs([&**a, b], role);
            }
            ExprKind::Index(a, number) | ExprKind::Repeat(a, number) => {
                self.expr(a, role);
                self.expr(number, Role::Any);
            }
            ExprKind::List(items) => self.exprs(items, role),
            ExprKind::If(test, then, otherwise) => {
                self.expr(test, Role::Any);
                self.exprs([&**then].into_iter().chain(otherwise.as_deref()), role);
            }
            ExprKind::Block(statements, value) => self.scoped(|this| {
                statements.iter().for_each(|statement| this.statement(statement, role));
                this.exprs(value.as_deref(), role);
            }),
        }
    }

    fn statement(&mut self, statement: &Statement, role: Role) {
        match statement {
            Statement::Do(expr) => self.expr(expr, role),
            Statement::Let { names, ty, value } => {
                self.exprs(ty, Role::Type);
                self.expr(value, role);
                self.bind_all(names.all());
            }
        }
    }

    fn parts(&mut self, parts: &[Part], role: Role) {
        for part in parts {
            match part {
                Part::Text(_) => {}
                Part::Splice { value, .. } => match value.as_name() {
                    // Nobody splices a row's name in order to print it: a variable was meant.
                    Some(name)
                        if self.variable(name).is_none()
                            && self.declarations.item(name).is_none() =>
                    {
                        self.unknown(name, value.span, role);
                    }
                    _ => self.expr(value, role),
                },
                Part::Optional { condition, parts } => {
                    self.exprs(condition, role);
                    self.parts(parts, role);
                }
            }
        }
    }

    fn call(&mut self, call: &Call, role: Role) {
        self.callee(&call.callee, false);
        for item in &call.angles {
            let is_flag = |name: &str| name == "inherit" || Flag::from_name(name).is_some();
            if !item.as_name().is_some_and(|name| is_flag(name)) {
                self.expr(item, Role::Any);
            }
        }
        for arg in &call.args {
            match &*call.callee.text {
                "has" => self.errors.extend(flag(&arg.value).err()),
                _ => self.expr(&arg.value, if role == Role::Variable { role } else { Role::Any }),
            }
        }
        if let Some(Item::Inst(inst)) = self.declarations.item(&call.callee.text) {
            self.note_operands(inst, &call.args);
        }
    }

    fn member(&mut self, object: &Expr, member: &Ident, role: Role) {
        let name = object.as_name().map_or("", |name| name);
        if name == "mode" && self.variable(name).is_none() {
            self.errors.extend(mode(member).err());
        } else if let Some(table) = self.table_of(object) {
            let columns = table.columns.iter().map(|column| &column.text);
            match column(&table.name.text, columns, member) {
                Ok(at) => {
                    self.meanings.push((member.span, Meaning::Declared(table.columns[at].span)))
                }
                Err(error) => self.errors.push(error),
            }
            self.expr(object, role);
        } else {
            self.expr(object, role);
            match self.table(name) {
                Some(table) => self.note_row(table, &member.text, member.span),
                None => self.meanings.push((member.span, Meaning::Column)),
            }
        }
    }

    /// The table that a variable is a row of.
    fn table_of(&self, expr: &Expr) -> Option<&'a Table> {
        self.variable(expr.as_name()?)?.table
    }

    /// An expression that a row of `table` is set to or compared with. Comparing it with another
    /// table's row would be allowed, and always false.
    pub(super) fn row_of(&mut self, table: Option<&Table>, expr: &Expr, role: Role) {
        match (table, &expr.kind) {
            (Some(_), ExprKind::List(items)) => {
                items.iter().for_each(|item| self.row_of(table, item, role));
            }
            (Some(table), ExprKind::Name(name))
                if self.variable(name).is_none() && self.declarations.item(name).is_none() =>
            {
                self.note_row(table, name, expr.span);
                let rows = table.row_names().map(|row| &row.text);
                if !rows.clone().any(|row| row == name) {
                    self.errors.push(Diagnostic::no_row(expr.span, &table.name.text, name, rows));
                }
            }
            _ => self.expr(expr, role),
        }
    }
}
