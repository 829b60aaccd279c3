//! Explains an instruction or an intrinsic as its family expands.

pub mod catalog;
mod form;
mod rule;
mod term;

use std::fmt::{self, Write as _};

use ptx_isel_tables::Effects;
use ptx_isel_tables::layout::stems;

use self::catalog::{Instruction, Requirement, Selection, row_text};
pub use self::form::FormText;
use crate::Description;
use crate::diagnostic::{counted, nearest};
use crate::eval::Env;
use crate::model::{Conditions, Intrinsic, Param};
use crate::syntax::{Inst, Item};

/// A name that a description does not declare.
#[derive(Debug)]
pub struct UnknownName {
    pub name: String,
    pub nearest: Option<String>,
}

impl fmt::Display for UnknownName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "no instruction or intrinsic is called `{}`", self.name)?;
        self.nearest.iter().try_for_each(|near| write!(f, "; did you mean `{near}`?"))
    }
}

impl std::error::Error for UnknownName {}

/// Appends one line for each value, and labels the first.
fn field(page: &mut String, label: &str, values: impl IntoIterator<Item = String>) {
    for (at, value) in values.into_iter().filter(|value| !value.is_empty()).enumerate() {
        let _ = writeln!(page, "  {:<10} {value}", if at == 0 { label } else { "" });
    }
}

fn join(items: impl IntoIterator<Item = String>, separator: &str) -> String {
    items.into_iter().collect::<Vec<_>>().join(separator)
}

fn effects(effects: Effects) -> Vec<&'static str> {
    let named = Effects::NAMED.iter().filter(|(_, one)| effects.has(*one) || effects == *one);
    named.map(|(name, _)| *name).collect()
}

fn signature(intrinsic: &Intrinsic) -> String {
    let param = |&Param { ty, count, constant }: &Param| {
        let one = format!("{}{ty}", if constant { "const " } else { "" });
        if count > 4 { format!("[{one}; {count}]") } else { vec![one; count as usize].join(", ") }
    };
    let [params, results] =
        [&intrinsic.params, &intrinsic.results].map(|list| join(list.iter().map(param), ", "));
    match intrinsic.results.iter().map(|result| result.count).sum() {
        0u32 => format!("{}({params})", intrinsic.name),
        1 => format!("{}({params}) -> {results}", intrinsic.name),
        _ => format!("{}({params}) -> ({results})", intrinsic.name),
    }
}

/// `text`, followed by the row of its family if it has one.
pub fn in_row(text: &str, row: &Env) -> String {
    format!("{text} {row}").trim_end().to_owned()
}

impl Description {
    /// Describes each form of an instruction, or each overload of an intrinsic. An extension
    /// knows only those that it declares itself.
    pub fn show(&self, name: &str) -> Result<String, UnknownName> {
        let mut page = String::new();
        for stem in stems(name.as_bytes()).map(|stem| &name[..stem.len()]) {
            let catalog = self.catalog(Selection { name: Some(stem), ..Selection::default() });
            catalog.instructions.iter().for_each(|inst| show_inst(inst, &mut page));
            catalog.intrinsics.iter().for_each(|intrinsic| show_intrinsic(intrinsic, &mut page));
        }
        if page.is_empty() {
            let intrinsics = self.model.intrinsics.iter().map(|intrinsic| &intrinsic.name);
            let names = self.insts().map(|inst| &inst.name.text).chain(intrinsics);
            return Err(UnknownName { name: name.into(), nearest: nearest(name, names) });
        }
        Ok(page.trim_start().to_owned())
    }

    pub(crate) fn insts(&self) -> impl Iterator<Item = &Inst> {
        self.items.iter().filter_map(|item| match item {
            Item::Inst(inst) => Some(inst),
            _ => None,
        })
    }

    /// What is needed whatever the modifiers are.
    pub(crate) fn requires(&self, conditions: &Conditions) -> String {
        let name = |index: u32| self.model.targets.predicates[index as usize].name.to_string();
        join(catalog::always(conditions).into_iter().map(name), ", ")
    }
}

fn title(page: &mut String, name: &str, row: &[(String, String)]) {
    let with = if row.is_empty() { "" } else { " with " };
    let _ = writeln!(page, "\n{name}{with}{}", row_text(row));
}

fn lowest(requirement: &Requirement) -> Option<String> {
    requirement.availability.lowest().map(|(sm, ptx)| format!("{sm} with PTX {ptx}"))
}

fn show_inst(inst: &Instruction, page: &mut String) {
    let _ = writeln!(page, "inst {} has {}", inst.name, counted(inst.forms.len(), "form"));
    field(page, "source", [inst.source.clone()]);
    field(page, "doc", inst.doc.clone());
    for form in &inst.forms {
        title(page, &inst.name, &form.row);
        field(page, "operands", [form.operands()]);
        field(page, "asm", [form.asm.clone()]);
        field(page, "where", form.filters.clone());
        field(page, "effects", [form.effects.join(", ")]);
        field(page, "requires", form.requires());
        field(page, "lowest", lowest(&form.requirement));
        field(page, "intrinsic", form.intrinsics.clone());
        field(page, "pattern", form.patterns.iter().map(|(text, at)| format!("{text}  ({at})")));
    }
}

fn show_intrinsic(intrinsic: &catalog::Intrinsic, page: &mut String) {
    let _ = writeln!(page, "\nintrinsic {}", intrinsic.signature);
    field(page, "effects", [intrinsic.effects.join(", ")]);
    for rule in &intrinsic.rules {
        let owner = rule.instruction.as_ref().map(|name| format!("inst {name}"));
        title(page, owner.as_deref().unwrap_or(rule.kind), &rule.row);
        field(page, "source", [rule.source.clone()]);
        field(page, "doc", rule.doc.clone());
        field(page, "if", rule.conditions.clone());
        field(page, "gives", rule.right.clone());
        field(page, "requires", [rule.requirement.predicates.join(", ")]);
        field(page, "lowest", lowest(&rule.requirement));
    }
}
