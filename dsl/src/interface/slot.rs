//! A variable or an operand of a declaration, as all the members of its family have it.

use std::rc::Rc;

use ptx_isel_tables::Type;
use ptx_isel_tables::layout::{Accepts, ArgType};

use super::names::Names;
use super::{Enum, Generator, Kind};
use crate::eval::{Count, Domain, Shape, Table, Value};
use crate::syntax::Item;
use crate::term::Term;

/// The most choices that documentation lists.
const MAX_LISTED: usize = 12;

pub struct Slot {
    pub name: Rc<str>,
    pub is_variable: bool,
    /// An intrinsic's name spells it.
    pub is_spelt: bool,
    /// The values that members fix it at.
    pub values: Vec<Value>,
    /// Its shapes in the members that take it as an argument.
    pub shapes: Vec<Shape>,
}

impl Slot {
    /// The number of a value, if it is one that a caller could choose.
    pub fn fix(&mut self, value: &Value) -> Option<u32> {
        let is_same = |known: &Value| match (known, value) {
            (Value::Int(a), Value::Int(b)) | (Value::Bool(a), Value::Bool(b)) => a == b,
            (Value::Row(a, i), Value::Row(b, j)) if Rc::ptr_eq(a, b) => i == j,
            (Value::Type(a), Value::Type(b)) => a == b,
            (Value::Text(a), Value::Text(b)) => a == b,
            _ => known.name().is_some_and(|name| Some(name) == value.name()),
        };
        match value {
            Value::Int(_) | Value::Bool(_) | Value::Row(..) => {}
            Value::Name(_) | Value::Type(_) | Value::Text(_) => {}
            _ => return None,
        }
        let position = self.values.iter().position(is_same).unwrap_or_else(|| {
            self.values.push(value.clone());
            self.values.len() - 1
        });
        Some(position as u32)
    }

    /// The number of a shape. A caller can tell two apart if their numbers differ.
    pub fn pass(&mut self, shape: &Shape) -> u32 {
        let ty = shape.ty.in_signature();
        let is_same = |known: &Shape| known.len() == shape.len() && known.ty.in_signature() == ty;
        self.shapes.iter().position(is_same).unwrap_or_else(|| {
            self.shapes.push(shape.clone());
            self.shapes.len() - 1
        }) as u32
    }

    /// Whether it takes values of the program, rather than a choice.
    pub fn is_operand(&self) -> bool {
        !self.shapes.iter().all(|shape| is_flag(shape) || modifier(shape).is_some())
    }

    /// Whether callers expect other arguments to imply it, as they do a type, a state space or
    /// a piece of a name.
    pub fn is_implicit(&self) -> bool {
        self.values.len() <= 1
            || self.values.iter().all(|value| match value {
                Value::Row(table, _) => table.name.eq_ignore_ascii_case("space"),
                other => matches!(other, Value::Type(_) | Value::Bool(_) | Value::Text(_)),
            })
    }

    pub fn is_flag(&self) -> bool {
        self.shapes.iter().all(is_flag) && self.values.iter().all(|it| matches!(it, Value::Bool(_)))
    }

    /// The table that all its choices are rows of.
    fn table(&self) -> Option<&Rc<Table>> {
        if let Some(shape) = self.shapes.first() {
            return modifier(shape);
        }
        let Value::Row(first, _) = self.values.first()? else { return None };
        let is_row = |it: &Value| matches!(it, Value::Row(table, _) if table.name == first.name);
        let is_named = !first.name.is_empty() && first.rows.iter().all(|row| !row.name.is_empty());
        (is_named && self.values.iter().all(is_row)).then_some(first)
    }

    /// What it can be, for documentation; nothing if its Rust type says it all.
    pub fn describe(&self) -> Option<String> {
        let choices = match self.table() {
            _ if self.is_operand() => self.shapes.iter().map(describe_shape).collect(),
            Some(table) if table.rows.len() == self.values.len() => return None,
            _ if self.is_flag() || !self.shapes.is_empty() => return None,
            _ => self.values.iter().map(|value| format!("`{}`", label(value))).collect(),
        };
        Some(list(choices, " or "))
    }
}

impl Generator<'_> {
    /// A slot's kind, and the number that stands for each of its values.
    pub(super) fn kind(&mut self, function: &str, slot: &Slot) -> (Kind, Vec<u32>) {
        let number = |value: &Value| match value {
            Value::Int(term) | Value::Bool(term) | Value::Row(_, term) => {
                u32::try_from(term.known()?).ok().filter(|&number| number < u32::MAX)
            }
            _ => None,
        };
        let numbers: Option<Vec<_>> = slot.values.iter().map(number).collect();
        let is_number = |value: &Value| matches!(value, Value::Int(_));
        let own_name = || format!("{function}_{}", slot.name);
        let own_doc = || format!("The choices for `{}` in [`{function}`].", slot.name);
        match (numbers, slot.table()) {
            _ if slot.is_operand() => {
                let is_list = |shape: &Shape| matches!(shape.count, Count::List(_));
                let has_lists = slot.shapes.iter().any(is_list);
                (if has_lists { Kind::List } else { Kind::Operand }, Vec::new())
            }
            (Some(numbers), _) if slot.is_flag() => (Kind::Flag, numbers),
            (Some(numbers), Some(table)) if table.name.is_empty() => {
                (Kind::Enum(self.add_enum(&own_name(), own_doc(), rows(table))), numbers)
            }
            (Some(numbers), Some(table)) => (Kind::Enum(self.table_enum(table)), numbers),
            (Some(numbers), _) if slot.values.iter().all(is_number) => (Kind::Number, numbers),
            _ => {
                let each = slot.values.iter().map(label).map(|it| (quoted(&it), it));
                let index = self.add_enum(&own_name(), own_doc(), each.collect());
                (Kind::Enum(index), (0..slot.values.len() as u32).collect())
            }
        }
    }

    fn table_enum(&mut self, table: &Table) -> usize {
        if let Some(&index) = self.enums.get(&table.name) {
            return index;
        }
        let name = self.items.iter().filter_map(Item::name).find(|name| name.text == table.name);
        let doc = match name.map(|name| self.sources.doc_comment(name.span)) {
            Some(lines) if !lines.is_empty() => lines.join("\n"),
            _ => format!("The modifiers of the table `{}`.", table.name),
        };
        let index = self.add_enum(&table.name, doc, rows(table));
        self.enums.insert(table.name.clone(), index);
        index
    }

    /// `choices` has the documentation and the name of each.
    fn add_enum(&mut self, name: &str, doc: String, choices: Vec<(String, String)>) -> usize {
        let mut names = Names::default();
        let variants = choices.into_iter().map(|(doc, name)| (names.camel(&name), doc)).collect();
        self.interface.enums.push(Enum { name: self.type_names.camel(name), doc, variants });
        self.interface.enums.len() - 1
    }
}

/// The value of an immediate operand that is fixed at a number.
pub fn immediate(shape: &Shape, number: i128) -> Value {
    match modifier(shape) {
        Some(table) => Value::Row(table.clone(), Term::Int(number)),
        None if is_flag(shape) => Value::Bool(Term::Int((number != 0).into())),
        None => Value::int(number),
    }
}

/// The first few items, and how many more there are.
pub fn list(mut items: Vec<String>, before_last: &str) -> String {
    if items.len() > MAX_LISTED {
        let more = format!("{} more", items.len() - MAX_LISTED + 1);
        items.truncate(MAX_LISTED - 1);
        items.push(more);
    }
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { items.join(", ") + before_last + &last }
}

fn modifier(shape: &Shape) -> Option<&Rc<Table>> {
    match &shape.domain {
        Domain::Rows(table) if shape.count == Count::One => Some(table),
        _ => None,
    }
}

fn is_flag(shape: &Shape) -> bool {
    (shape.accepts, shape.count) == (Accepts::Immediate, Count::One)
        && shape.ty.register() == Some(Type::I1)
}

fn rows(table: &Table) -> Vec<(String, String)> {
    table.rows.iter().map(|row| (quoted(&row.spelling), row.name.to_string())).collect()
}

fn label(value: &Value) -> String {
    value.to_string().replace(['"', '`'], "")
}

fn quoted(text: &str) -> String {
    if text.is_empty() { "No modifier.".into() } else { format!("`{text}`") }
}

fn describe_shape(shape: &Shape) -> String {
    let constant = if shape.accepts == Accepts::Immediate { "a constant " } else { "" };
    match (shape.ty.in_signature(), shape.count) {
        (ArgType::Any, Count::One) => "any type".into(),
        (ty, Count::List(len)) => format!("{constant}`[{ty}; {len}]`"),
        (ty, _) => format!("{constant}`{ty}`"),
    }
}
