//! `ptx-isa dump`: the whole description, as sorted lines or as JSON.

use std::path::PathBuf;

use ptx_isel_dsl::catalog::{Availability, Catalog, Form, Requirement, Rule};
use rustc_hash::FxHashMap;
use serde_json::{Map, Value, json};

use crate::Outcome;
use crate::layers::Layers;

#[derive(clap::Args)]
pub struct Options {
    /// As for `check`; only what this file declares is written
    file: Option<PathBuf>,
    /// Writes JSON instead of one form or rule a line
    #[arg(long)]
    json: bool,
}

pub fn run(options: &Options) -> Outcome {
    let catalog = Layers::of(options.file.as_deref()).catalog()?;
    Ok(if options.json {
        format!("{:#}\n", Json::default().catalog(&catalog))
    } else {
        lines(&catalog)
    })
}

/// A line says what the compiler does, and nothing of where or how the description says it: no
/// place, no comment and no variable of a family.
fn lines(catalog: &Catalog) -> String {
    let mut lines = Vec::new();
    lines.extend(catalog.versions.iter().map(|version| format!("ptx {version}\n")));
    lines.extend(
        catalog.processors.iter().map(|(sm, since)| format!("target {sm} since {since}\n")),
    );
    lines.extend(
        catalog.predicates.iter().map(|(name, test)| format!("predicate {name} = {test}\n")),
    );
    for inst in &catalog.instructions {
        lines.extend(inst.forms.iter().map(|form| form_line(&inst.name, form)));
    }
    for intrinsic in &catalog.intrinsics {
        lines.extend(intrinsic.rules.iter().map(|rule| rule_line(rule, &intrinsic.effects)));
    }
    lines.extend(catalog.rules.iter().map(|rule| rule_line(rule, &[])));
    lines.sort_unstable();
    lines.concat()
}

fn clause(label: &str, text: &str) -> String {
    if text.is_empty() { String::new() } else { format!(" | {label} {text}") }
}

fn sorted(items: &[String], separator: &str) -> String {
    let mut items = items.to_vec();
    items.sort_unstable();
    items.join(separator)
}

fn form_line(name: &str, form: &Form) -> String {
    let extras = form.extras.iter().map(|(when, extra)| {
        clause("requires", &format!("{} if {when}", sorted(&extra.predicates, ", ")))
    });
    let clauses = [
        clause("operands", &form.operands()),
        clause("where", &sorted(&form.conditions, "; ")),
        clause("effects", &form.effects.join(", ")),
        clause("requires", &sorted(&form.requirement.predicates, ", ")),
        sorted(&extras.collect::<Vec<_>>(), ""),
    ];
    format!("inst {name} {}{}\n", form.asm, clauses.concat())
}

fn rule_line(rule: &Rule, effects: &[&str]) -> String {
    let priority = if rule.priority == 0 { String::new() } else { rule.priority.to_string() };
    let clauses = [
        clause("if", &rule.conditions.join("; ")),
        clause("effects", &effects.join(", ")),
        clause("requires", &sorted(&rule.requirement.predicates, ", ")),
        clause("priority", &priority),
    ];
    format!("{} {} => {}{}\n", rule.kind, rule.left, rule.right.join("; "), clauses.concat())
}

/// Thousands of forms share a few dozen sets of targets, so those are listed once and numbered.
#[derive(Default)]
struct Json {
    numbers: FxHashMap<Availability, usize>,
    availabilities: Vec<Value>,
}

fn object(pairs: &[(String, String)]) -> Map<String, Value> {
    pairs.iter().map(|(name, value)| (name.clone(), json!(value))).collect()
}

fn strings<T: ToString>(items: &[T]) -> Vec<String> {
    items.iter().map(T::to_string).collect()
}

fn each<T>(items: &[T], value: impl FnMut(&T) -> Value) -> Value {
    items.iter().map(value).collect()
}

impl Json {
    fn catalog(mut self, catalog: &Catalog) -> Value {
        let instructions = each(&catalog.instructions, |inst| {
            let row = |(name, spelling, requires): &_| json!({ "name": name, "spelling": spelling, "requires": requires });
            json!({
                "name": inst.name,
                "source": inst.source,
                "doc": inst.doc.join("\n"),
                "tables": each(&inst.tables, |it| json!({ "name": it.name, "rows": each(&it.rows, row) })),
                "forms": each(&inst.forms, |form| self.form(form)),
            })
        });
        let intrinsics = each(&catalog.intrinsics, |intrinsic| {
            json!({
                "name": intrinsic.name,
                "signature": intrinsic.signature,
                "effects": intrinsic.effects,
                "rules": each(&intrinsic.rules, |rule| self.rule(rule)),
            })
        });
        let rules = each(&catalog.rules, |rule| self.rule(rule));
        let target =
            |(sm, since): &(_, _)| json!({ "name": format!("{sm}"), "since": format!("{since}") });
        json!({
            "targets": each(&catalog.processors, target),
            "versions": strings(&catalog.versions),
            "predicates": object(&catalog.predicates),
            "instructions": instructions,
            "intrinsics": intrinsics,
            "rules": rules,
            "availabilities": self.availabilities,
        })
    }

    fn form(&mut self, form: &Form) -> Value {
        let operand = |(name, ty): &(String, String)| json!({ "name": name, "type": ty });
        let pattern = |(text, source): &(String, String)| json!({ "text": text, "source": source });
        json!({
            "row": object(&form.row),
            "inputs": each(&form.inputs, operand),
            "outputs": each(&form.outputs, operand),
            "asm": form.asm,
            "conditions": form.conditions,
            "effects": form.effects,
            "requires": self.requirement(&form.requirement),
            "requires_if": each(&form.extras, |(when, extra)| {
                json!({ "condition": when, "requires": self.requirement(extra) })
            }),
            "intrinsics": form.intrinsics,
            "patterns": each(&form.patterns, pattern),
        })
    }

    fn rule(&mut self, rule: &Rule) -> Value {
        json!({
            "kind": rule.kind,
            "instruction": rule.instruction,
            "source": rule.source,
            "row": object(&rule.row),
            "left": rule.left,
            "conditions": rule.conditions,
            "priority": rule.priority.clamp(i64::MIN.into(), i64::MAX.into()) as i64,
            "requires": self.requirement(&rule.requirement),
            "right": rule.right,
        })
    }

    fn requirement(&mut self, Requirement { predicates, availability }: &Requirement) -> Value {
        let number = self.numbers.entry(availability.clone()).or_insert_with(|| {
            let targets =
                availability.0.iter().map(|(sm, versions)| (sm.to_string(), strings(versions)));
            self.availabilities.push(targets.collect());
            self.availabilities.len() - 1
        });
        let lowest = availability.lowest().map(|(sm, ptx)| [sm.to_string(), ptx.to_string()]);
        json!({ "predicates": predicates, "lowest": lowest, "availability": number })
    }
}
