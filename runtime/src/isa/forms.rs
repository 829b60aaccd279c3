//! Lists the forms of instructions, which the tables hold only inside their rules.

use ptx_isel_tables::layout::{self, Node, Step};
use ptx_isel_tables::{Ref, Word};
use rustc_hash::FxHashSet;

use super::matcher::{FormId, Layer, Rules};

impl Rules<'_> {
    /// Every form that some rule emits, those of newer layers first.
    pub fn all_forms(&self) -> Vec<FormId> {
        let of_layer = |layer: &Layer<'_>| {
            let (tables, header) = (layer.tables, layer.tables.header());
            let intrinsics = tables.iter(header.intrinsics).flat_map(|bucket| tables.iter(bucket));
            let trees = intrinsics.map(|intrinsic| tables.get(intrinsic).select);
            layer.forms_in(tables.iter(header.trees).chain(trees).flatten())
        };
        self.layers.iter().rev().flat_map(of_layer).collect()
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
    /// The forms that the rules of some trees emit.
    pub fn forms_in(&self, trees: impl IntoIterator<Item = Ref<Node>>) -> Vec<FormId> {
        let (tables, mut pending) = (self.tables, Vec::from_iter(trees));
        pending.reverse();
        let (mut seen, mut forms) = (FxHashSet::default(), Vec::new());
        while let Some(node) = pending.pop() {
            let mut rule = None;
            match tables.get(node) {
                _ if !seen.insert((node.to_word(), true)) => {}
                Node::Switch { cases, otherwise, .. } => pending
                    .extend(tables.iter(cases).map(|case| case.next).chain([otherwise]).flatten()),
                Node::ByClass { next, .. } => pending.extend(tables.iter(next).flatten()),
                Node::Try { rule: tried, otherwise } => {
                    rule = Some(tried);
                    pending.extend(otherwise);
                }
                Node::Accept { rule: accepted } => rule = Some(accepted),
            }
            for step in rule.into_iter().flat_map(|rule| tables.iter(tables.get(rule).steps)) {
                if let Step::Inst { form, .. } = step
                    && seen.insert((form.to_word(), false))
                {
                    forms.push(self.form_id(form));
                }
            }
        }
        forms
    }
}
