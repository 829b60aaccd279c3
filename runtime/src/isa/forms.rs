//! Lists rules and the forms of instructions, which the tables hold only inside their trees.

use ptx_isel_tables::layout::{self, Form, Node, Rule, Step};
use ptx_isel_tables::{Ref, Word};
use rustc_hash::FxHashSet;

use super::matcher::{FormId, Layer, Rules};

impl Rules<'_> {
    /// Every form that some rule emits, those of newer layers first.
    pub fn all_forms(&self) -> Vec<FormId> {
        self.layers.iter().rev().flat_map(|layer| layer.forms_in(layer.roots())).collect()
    }

    /// What each operand of a form must be, and whether it is an output.
    pub fn slots(&self, form: FormId) -> impl Iterator<Item = (layout::Operand, bool)> {
        let (layer, form) = self.form(form);
        let each = |(list, is_output)| {
            let repeat = move |spec: layout::Operand| {
                std::iter::repeat_n((spec, is_output), spec.count as usize)
            };
            layer.tables.iter(list).flat_map(repeat)
        };
        [(form.inputs, false), (form.outputs, true)].into_iter().flat_map(each)
    }
}

impl Layer<'_> {
    /// The trees of every operation and intrinsic.
    pub(super) fn roots(&self) -> impl Iterator<Item = Ref<Node>> {
        let (tables, header) = (self.tables, self.tables.header());
        let intrinsics = tables.iter(header.intrinsics).flat_map(move |bucket| tables.iter(bucket));
        let trees = intrinsics.map(move |at| tables.get(at)).flat_map(|it| [it.select, it.expand]);
        tables.iter(header.trees).chain(trees).flatten()
    }

    /// The forms that the rules of some trees emit.
    pub fn forms_in(&self, trees: impl IntoIterator<Item = Ref<Node>>) -> Vec<FormId> {
        let mut seen = FxHashSet::default();
        let forms = self.rules_in(trees).into_iter().flat_map(|rule| self.forms_of(rule));
        forms.filter(|form| seen.insert(form.to_word())).map(|form| self.form_id(form)).collect()
    }

    pub(super) fn forms_of(&self, rule: Ref<Rule>) -> impl Iterator<Item = Ref<Form>> {
        self.tables.iter(self.tables.get(rule).steps).filter_map(|step| match step {
            Step::Inst { form, .. } => Some(form),
            Step::Op { .. } => None,
        })
    }

    pub(super) fn rules_in(&self, trees: impl IntoIterator<Item = Ref<Node>>) -> Vec<Ref<Rule>> {
        let (tables, mut pending) = (self.tables, Vec::from_iter(trees));
        pending.reverse();
        let (mut seen, mut rules) = (FxHashSet::default(), Vec::new());
        while let Some(node) = pending.pop() {
            match tables.get(node) {
                _ if !seen.insert(node.to_word()) => {}
                Node::Switch { cases, otherwise, .. } => pending
                    .extend(tables.iter(cases).map(|case| case.next).chain([otherwise]).flatten()),
                Node::ByClass { next, .. } => pending.extend(tables.iter(next).flatten()),
                Node::Try { rule, otherwise } => {
                    rules.push(rule);
                    pending.extend(otherwise);
                }
                Node::Accept { rule } => rules.push(rule),
            }
        }
        rules
    }
}
