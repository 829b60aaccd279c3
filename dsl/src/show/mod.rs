//! Explains an instruction or an intrinsic as its family expands.

mod form;

use std::fmt::{self, Write as _};

use ptx_isel_tables::Effects;

pub use self::form::FormText;
use crate::Description;
use crate::diagnostic::{counted, nearest};
use crate::eval::Env;
use crate::model::{Conditions, Form, Intrinsic, Need, Param, Rule, RuleRoot, Step};
use crate::source::Span;
use crate::syntax::{Clause, Inst, Item};
use crate::term::Term;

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

fn effects(effects: Effects) -> String {
    let named = Effects::NAMED.iter().filter(|(_, one)| effects.has(*one) || effects == *one);
    join(named.map(|(name, _)| name.to_string()), ", ")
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
        if let Some(inst) = self.insts().find(|inst| *inst.name.text == *name) {
            self.show_inst(inst, &mut page);
        }
        for (index, intrinsic) in self.model.intrinsics.iter().enumerate() {
            if *intrinsic.name == *name {
                self.show_intrinsic(index, &mut page);
            }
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

    fn doc(&self, declaration: Span) -> impl Iterator<Item = String> {
        self.sources.doc_comment(declaration).into_iter().map(str::to_owned)
    }

    fn show_inst(&self, inst: &Inst, page: &mut String) {
        let is_member = |form: &&Form| form.name.span == inst.name.span;
        let forms: Vec<_> = self.model.forms.iter().map(|form| &**form).filter(is_member).collect();
        let _ = writeln!(page, "inst {} has {}", inst.name.text, counted(forms.len(), "form"));
        field(page, "source", [self.sources.origin(inst.name.span)]);
        field(page, "doc", self.doc(inst.name.span));

        let mut users = vec![Vec::new(); self.model.forms.len()];
        for rule in &self.model.rules {
            for step in &rule.steps {
                if let Step::Inst { form, .. } = step {
                    users[*form].push(rule);
                }
            }
        }
        for form in forms {
            self.show_form(inst, form, &users[form.index], page);
        }
    }

    fn show_form(&self, inst: &Inst, form: &Form, users: &[&Rule], page: &mut String) {
        let text = FormText::new(&self.model, form, &[]);
        let _ = writeln!(page, "\n{}", in_row(&inst.name.text, &form.row));
        field(page, "operands", [text.operands()]);
        field(page, "asm", [text.asm()]);
        let filters = inst.family.filters.iter().map(|filter| filter.span);
        let is_open = |span: &Span| form.conditions.checks.iter().any(|check| check.span == *span);
        field(page, "where", filters.filter(is_open).map(|span| self.sources.quote(span)));
        field(page, "effects", [effects(form.effects)]);
        let requires = [self.requires(&form.conditions)];
        field(page, "requires", requires.into_iter().chain(self.requires_if(form, &text)));
        field(page, "lowest", self.lowest(&form.conditions));

        let (mut intrinsics, mut patterns) = (Vec::new(), Vec::new());
        for rule in users {
            let (list, line) = match rule.root {
                RuleRoot::Intrinsic(at) => (&mut intrinsics, signature(&self.model.intrinsics[at])),
                _ => (&mut patterns, self.cite(rule.span)),
            };
            if !list.contains(&line) {
                list.push(line);
            }
        }
        field(page, "intrinsic", intrinsics);
        field(page, "pattern", patterns);
    }

    fn show_intrinsic(&self, index: usize, page: &mut String) {
        let intrinsic = &self.model.intrinsics[index];
        let _ = writeln!(page, "\nintrinsic {}", signature(intrinsic));
        field(page, "effects", [effects(intrinsic.effects)]);
        let has_clause = |inst: &&Inst, span| {
            let is_it =
                |clause: &_| matches!(clause, Clause::Intrinsic { name, .. } if name.span == span);
            inst.clauses.iter().any(is_it)
        };
        for rule in self.model.rules.iter().filter(|rule| rule.root == RuleRoot::Intrinsic(index)) {
            let owner = self.insts().find(|inst| has_clause(inst, rule.span));
            let title = owner.map_or("rule".into(), |inst| format!("inst {}", inst.name.text));
            let _ = writeln!(page, "\n{}", in_row(&title, &rule.row));
            field(page, "source", [self.sources.origin(rule.span)]);
            field(page, "doc", self.doc(owner.map_or(rule.span, |inst| inst.name.span)));
            field(page, "gives", rule.steps.iter().map(|step| self.step(step)));
            field(page, "requires", [self.requires(&rule.conditions)]);
            field(page, "lowest", self.lowest(&rule.conditions));
        }
    }

    fn step(&self, step: &Step) -> String {
        match step {
            Step::Op { operation, .. } => operation.op.name().to_owned(),
            Step::Inst { form, args, .. } => {
                FormText::new(&self.model, &self.model.forms[*form], args).asm()
            }
        }
    }

    fn cite(&self, span: Span) -> String {
        format!("{}  ({})", self.sources.quote(span), self.sources.origin(span))
    }

    fn predicate_name(&self, predicate: u32) -> String {
        self.model.targets.predicates[predicate as usize].name.to_string()
    }

    /// What is needed whatever the modifiers are.
    pub(crate) fn requires(&self, conditions: &Conditions) -> String {
        let always = conditions.needs.iter().filter(|need| need.when.is_true());
        join(always.map(|need| self.predicate_name(need.predicate)), ", ")
    }

    /// What only some modifiers need: a line for each condition that can hold.
    fn requires_if(&self, form: &Form, text: &FormText<'_>) -> Vec<String> {
        let needs = &form.conditions.needs;
        let is_extra = |&&Need { predicate, ref when }: &&Need| {
            !needs.contains(&Need { predicate, when: Term::TRUE }) && text.can_hold(when)
        };
        let mut lines: Vec<(&Term, Vec<String>)> = Vec::new();
        for need in needs.iter().filter(is_extra) {
            let name = self.predicate_name(need.predicate);
            match lines.iter_mut().find(|(when, _)| **when == need.when) {
                Some((_, names)) => names.push(name),
                None => lines.push((&need.when, vec![name])),
            }
        }
        let line = |(when, names)| format!("{} if {}", join(names, ", "), text.term(when));
        lines.into_iter().map(line).collect()
    }

    fn lowest(&self, conditions: &Conditions) -> Option<String> {
        let target = self.model.targets.lowest(&conditions.target())?;
        Some(format!("{} with PTX {}", target.sm, target.ptx))
    }
}
