//! A description as plain data, with its families expanded: what `ptx-isa` shows, lists and dumps.

use std::cell::RefCell;
use std::path::Path;
use std::rc::Rc;

use ptx_isel_tables::{Sm, Target, Version};
use rustc_hash::FxHashMap;

use super::rule::RuleText;
use super::term::spell;
use super::{FormText, effects, signature};
use crate::Description;
use crate::eval::{Domain, Env, Table};
use crate::model::{self, Conditions, Need, RuleRoot, Step};
use crate::source::Span;
use crate::syntax::{self, Clause, Item};
use crate::term::{Leaf, Term};

/// What a description declares itself, in the order of its text.
pub struct Catalog {
    pub processors: Vec<(Sm, Version)>,
    pub versions: Vec<Version>,
    /// Each name, and what it stands for.
    pub predicates: Vec<(String, String)>,
    /// Each path, and the comment at the top of the file.
    pub files: Vec<(String, String)>,
    pub instructions: Vec<Instruction>,
    /// One for each overload.
    pub intrinsics: Vec<Intrinsic>,
    /// All but those of intrinsics.
    pub rules: Vec<Rule>,
}

pub struct Instruction {
    pub name: String,
    /// `file:line`, as everywhere here.
    pub source: String,
    pub doc: Vec<String>,
    /// The tables that its modifiers are rows of.
    pub tables: Vec<ModifierTable>,
    pub forms: Vec<Form>,
}

pub struct ModifierTable {
    pub name: String,
    /// The name, the spelling and the requirements of each row.
    pub rows: Vec<(String, String, Vec<String>)>,
}

pub struct Form {
    /// The variables of its family, and their values.
    pub row: Vec<(String, String)>,
    /// Names and types.
    pub inputs: Vec<(String, String)>,
    pub outputs: Vec<(String, String)>,
    pub asm: String,
    /// The parts of its `where` that limit its modifiers, as written.
    pub filters: Vec<String>,
    /// All limits on its operands, with variables and `def`s put in.
    pub conditions: Vec<String>,
    pub effects: Vec<&'static str>,
    pub requirement: Requirement,
    /// What only some modifiers need besides, each with the condition on them.
    pub extras: Vec<(String, Requirement)>,
    /// The signatures of the intrinsics that give it.
    pub intrinsics: Vec<String>,
    /// The left sides that give it, as written, and their sources.
    pub patterns: Vec<(String, String)>,
}

#[derive(Clone, PartialEq)]
pub struct Requirement {
    pub predicates: Vec<String>,
    pub availability: Availability,
}

/// The processors that have something, oldest first, each with the versions in which it does.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Availability(pub Rc<[(Sm, Vec<Version>)]>);

pub struct Intrinsic {
    pub name: String,
    pub signature: String,
    pub effects: Vec<&'static str>,
    pub rules: Vec<Rule>,
}

/// One row of a rule's family.
pub struct Rule {
    /// `pattern`, `combine` or `expand`.
    pub kind: &'static str,
    /// The instruction that it is an `intrinsic` clause of.
    pub instruction: Option<String>,
    pub source: String,
    pub doc: Vec<String>,
    pub row: Vec<(String, String)>,
    pub left: String,
    pub conditions: Vec<String>,
    pub priority: i128,
    pub requirement: Requirement,
    /// Its steps. `$0` is the first operand of the left side, and `t0` the first temporary.
    pub right: Vec<String>,
}

/// The part of a description to take.
#[derive(Clone, Copy, Default)]
pub struct Selection<'a> {
    /// The instruction or the intrinsic of this name.
    pub name: Option<&'a str>,
    /// What this file declares.
    pub file: Option<&'a Path>,
    /// What this processor has, and of an instruction only the modifiers that it has.
    pub sm: Option<Sm>,
    /// Likewise for a version.
    pub ptx: Option<Version>,
}

impl Availability {
    pub fn lowest(&self) -> Option<(Sm, Version)> {
        self.0.first().map(|(sm, versions)| (*sm, versions[0]))
    }
}

impl Form {
    /// `(a: i32) -> (d: i32)`
    pub fn operands(&self) -> String {
        let [inputs, outputs] = [&self.inputs, &self.outputs].map(|operands| {
            super::join(operands.iter().map(|(name, ty)| format!("{name}: {ty}")), ", ")
        });
        if outputs.is_empty() {
            format!("({inputs})")
        } else {
            format!("({inputs}) -> ({outputs})")
        }
    }

    /// What it always needs, and then a line for each condition on its modifiers.
    pub fn requires(&self) -> Vec<String> {
        let extras = self.extras.iter();
        let extras =
            extras.map(|(when, extra)| format!("{} if {when}", extra.predicates.join(", ")));
        let always = Some(self.requirement.predicates.join(", ")).filter(|all| !all.is_empty());
        always.into_iter().chain(extras).collect()
    }
}

/// `T = f32, n = 2`
pub fn row_text(row: &[(String, String)]) -> String {
    super::join(row.iter().map(|(name, value)| format!("{name} = {value}")), ", ")
}

impl Description {
    pub fn catalog(&self, selection: Selection<'_>) -> Catalog {
        let (model, targets) = (&self.model, &self.model.targets);
        let mut builder = Builder {
            description: self,
            selection,
            users: vec![Vec::new(); model.forms.len()],
            owners: FxHashMap::default(),
            unmet: Vec::new(),
            availabilities: RefCell::default(),
        };
        let is_unmet = |at| builder.availability(&Term::Leaf(Leaf::Predicate(at))).0.is_empty();
        if selection.sm.is_some() || selection.ptx.is_some() {
            builder.unmet =
                (0..targets.predicates.len() as u32).filter(|&at| is_unmet(at)).collect();
        }
        let (mut of_intrinsics, mut rules) = (vec![Vec::new(); model.intrinsics.len()], Vec::new());
        for rule in &model.rules {
            for step in &rule.steps {
                if let Step::Inst { form, .. } = step {
                    builder.users[*form].push(rule);
                }
            }
            match rule.root {
                RuleRoot::Intrinsic(index) => of_intrinsics[index].push(rule),
                _ => rules.push(rule),
            }
        }
        for inst in self.insts() {
            for clause in &inst.clauses {
                if let Clause::Intrinsic { name, .. } = clause {
                    builder.owners.insert(name.span, inst);
                }
            }
        }

        let predicate = |item: &Item| {
            let Item::Predicate { name, .. } = item else { return None };
            let found = targets.predicates.iter().find(|predicate| predicate.name == name.text)?;
            Some((name.text.to_string(), spell(model, &found.test, &|_| None)))
        };
        let file = |file: &crate::source::File| {
            let comment = file.text.lines().map_while(|line| line.strip_prefix("// "));
            (file.path.display().to_string(), comment.collect::<Vec<_>>().join(" "))
        };
        let intrinsics = model.intrinsics.iter().zip(&of_intrinsics);
        Catalog {
            processors: targets.processors.iter().map(|it| (it.sm, it.since)).collect(),
            versions: targets.versions.clone(),
            predicates: self.items.iter().filter_map(predicate).collect(),
            files: self.sources.files().iter().map(file).collect(),
            instructions: self.insts().filter_map(|inst| builder.instruction(inst)).collect(),
            intrinsics: intrinsics.filter_map(|(it, rules)| builder.intrinsic(it, rules)).collect(),
            rules: builder.rules(if selection.name.is_none() { &rules } else { &[] }),
        }
    }
}

struct Builder<'a> {
    description: &'a Description,
    selection: Selection<'a>,
    /// For each form, the rules that give it.
    users: Vec<Vec<&'a model::Rule>>,
    /// The instruction of each `intrinsic` clause.
    owners: FxHashMap<Span, &'a syntax::Inst>,
    /// The predicates that no selected target meets.
    unmet: Vec<u32>,
    availabilities: RefCell<FxHashMap<Term, Availability>>,
}

fn row(row: &Env) -> Vec<(String, String)> {
    row.0.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect()
}

impl Builder<'_> {
    fn is_in_file(&self, span: Span) -> bool {
        self.selection.file.is_none_or(|file| self.description.sources.file(span).path == file)
    }

    fn has_name(&self, name: &str) -> bool {
        self.selection.name.is_none_or(|wanted| wanted == name)
    }

    fn doc(&self, declaration: Span) -> Vec<String> {
        self.description.sources.doc_comment(declaration).into_iter().map(Into::into).collect()
    }

    fn availability(&self, condition: &Term) -> Availability {
        let compute = || {
            let Selection { sm, ptx, .. } = self.selection;
            let mut all = self.description.model.targets.all(condition);
            all.retain(|it| sm.is_none_or(|sm| sm == it.sm) && ptx.is_none_or(|ptx| ptx == it.ptx));
            let versions = |same: &[Target]| (same[0].sm, same.iter().map(|it| it.ptx).collect());
            Availability(all.chunk_by(|a, b| a.sm == b.sm).map(versions).collect())
        };
        self.availabilities.borrow_mut().entry(condition.clone()).or_insert_with(compute).clone()
    }

    fn predicate(&self, index: u32) -> String {
        self.description.model.targets.predicates[index as usize].name.to_string()
    }

    /// `None` if no selected target meets it.
    fn requirement(&self, predicates: &[u32], target: &Term) -> Option<Requirement> {
        let availability = Some(self.availability(target)).filter(|it| !it.0.is_empty())?;
        let predicates = predicates.iter().map(|&index| self.predicate(index)).collect();
        Some(Requirement { predicates, availability })
    }

    fn instruction(&self, inst: &syntax::Inst) -> Option<Instruction> {
        let span = inst.name.span;
        if !self.has_name(&inst.name.text) || !self.is_in_file(span) {
            return None;
        }
        let members = || self.description.model.forms.iter().filter(|form| form.name.span == span);
        let mut tables = Vec::<ModifierTable>::new();
        for input in members().flat_map(|form| &form.inputs) {
            if let Domain::Rows(table) = &input.shape.domain
                && tables.iter().all(|known| *known.name != *table.name)
            {
                tables.push(self.table(table));
            }
        }
        let forms: Vec<_> = members().filter_map(|form| self.form(inst, form)).collect();
        (!forms.is_empty()).then(|| Instruction {
            name: inst.name.text.to_string(),
            source: self.description.sources.origin(span),
            doc: self.doc(span),
            tables,
            forms,
        })
    }

    fn table(&self, table: &Table) -> ModifierTable {
        let rows = table.rows.iter().map(|row| {
            let needs = row.needs.iter().map(|&index| self.predicate(index)).collect();
            (row.name.to_string(), row.spelling.clone(), needs)
        });
        ModifierTable { name: table.name.to_string(), rows: rows.collect() }
    }

    fn form(&self, inst: &syntax::Inst, form: &model::Form) -> Option<Form> {
        let Description { model, sources, .. } = self.description;
        let text = FormText::new(model, form, &[]).without(&self.unmet);
        let (target, always) = (text.target(), always(&form.conditions));
        let requirement = self.requirement(&always, &target)?;

        let mut extras: Vec<(&Term, Vec<u32>)> = Vec::new();
        for Need { predicate, when } in &form.conditions.needs {
            match extras.iter_mut().find(|(known, _)| *known == when) {
                _ if always.contains(predicate) || !text.can_hold(when) => {}
                Some((_, predicates)) => predicates.push(*predicate),
                None => extras.push((when, vec![*predicate])),
            }
        }
        let extra = |(when, predicates): (&Term, Vec<u32>)| {
            let all = predicates.iter().map(|&index| Term::Leaf(Leaf::Predicate(index)));
            Some((
                text.term(when),
                self.requirement(&predicates, &all.fold(target.clone(), Term::and))?,
            ))
        };

        let (mut intrinsics, mut patterns) = (Vec::new(), Vec::new());
        for rule in &self.users[form.index] {
            match rule.root {
                RuleRoot::Intrinsic(index) => intrinsics.push(index),
                _ => patterns.push(rule.span),
            }
        }
        intrinsics.sort_unstable();
        intrinsics.dedup();
        patterns.dedup();
        let checks = &form.conditions.checks;
        let is_open = |span: &Span| checks.iter().any(|check| check.span == *span);
        let filters = inst.family.filters.iter().map(|filter| filter.span).filter(is_open);
        Some(Form {
            row: row(&form.row),
            inputs: text.operands(&form.inputs),
            outputs: text.operands(&form.outputs),
            asm: text.asm(),
            filters: filters.map(|span| sources.quote(span)).collect(),
            conditions: checks.iter().map(|check| text.limit(&check.test)).collect(),
            effects: effects(form.effects),
            requirement,
            extras: extras.into_iter().filter_map(extra).collect(),
            intrinsics: intrinsics.iter().map(|&at| signature(&model.intrinsics[at])).collect(),
            patterns: patterns.iter().map(|&at| (sources.quote(at), sources.origin(at))).collect(),
        })
    }

    fn intrinsic(&self, intrinsic: &model::Intrinsic, rules: &[&model::Rule]) -> Option<Intrinsic> {
        let rules = self.rules(if self.has_name(&intrinsic.name) { rules } else { &[] });
        (!rules.is_empty()).then(|| Intrinsic {
            name: intrinsic.name.to_string(),
            signature: signature(intrinsic),
            effects: effects(intrinsic.effects),
            rules,
        })
    }

    fn rules(&self, rules: &[&model::Rule]) -> Vec<Rule> {
        let selected = rules.iter().filter(|rule| self.is_in_file(rule.span));
        selected.filter_map(|rule| self.rule(rule)).collect()
    }

    fn rule(&self, rule: &model::Rule) -> Option<Rule> {
        let text = RuleText { model: &self.description.model, rule };
        let owner = self.owners.get(&rule.span).map(|inst| &inst.name);
        Some(Rule {
            requirement: self.requirement(&always(&rule.conditions), &rule.conditions.target())?,
            kind: rule.phase.name(),
            instruction: owner.map(|name| name.text.to_string()),
            source: self.description.sources.origin(rule.span),
            doc: self.doc(owner.map_or(rule.span, |name| name.span)),
            row: row(&rule.row),
            left: text.left(),
            conditions: text.conditions(),
            priority: rule.priority,
            right: text.right(),
        })
    }
}

/// The predicates that are needed whatever the modifiers are.
pub(super) fn always(conditions: &Conditions) -> Vec<u32> {
    conditions.needs.iter().filter(|need| need.when.is_true()).map(|need| need.predicate).collect()
}
