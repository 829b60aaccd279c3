//! What to say about the name under the cursor.

use ptx_isel_tables::Op;

use super::{Cursor, Symbols, tables};
use crate::diagnostic::counted;
use crate::model::RuleRoot;
use crate::place::Place;
use crate::review::Review;
use crate::source::Span;
use crate::syntax::{Ident, Item};

/// The most lines of a declaration, or of its expansion, that are shown.
const MAX_LINES: usize = 60;

pub struct Hover {
    /// What is being explained.
    pub place: Place,
    /// Its declaration, in the `.isa` language.
    pub source: String,
    pub doc: String,
    /// The forms of an instruction, or the names that an intrinsic's template spells.
    pub expansion: String,
}

impl Symbols {
    /// `reviews` gives this description's review and then its base's, and is consumed only as far
    /// as an expansion needs.
    pub fn hover<'r>(
        &self,
        cursor: Cursor<'_>,
        mut reviews: impl Iterator<Item = &'r Review>,
    ) -> Option<Hover> {
        let at = self.locate(cursor)?;
        let Some((span, meaning)) = self.name_at(at) else {
            return self.intrinsics_at(at, reviews.next()?);
        };
        let place = self.sources.place(span);
        let mut hover = Hover { place, source: "".into(), doc: "".into(), expansion: "".into() };
        let declared = self.declarations(span, meaning);
        let is_it = |item: &&Item| item.name().is_some_and(|name| declared == [name.span]);
        if let Some(item) = self.items.iter().find(is_it) {
            hover.source = self.declaration(item, declared[0]);
            hover.doc = self.sources.doc_comment(declared[0]).join("\n");
            if let Item::Inst(inst) = item {
                let forms =
                    reviews.find_map(|review| review.description.show(&inst.name.text).ok());
                // The first paragraph of the page repeats the doc comment.
                let forms = forms.as_ref().and_then(|page| page.split_once("\n\n"));
                hover.expansion = abridged(forms.unwrap_or_default().1.lines());
            }
        } else if declared.is_empty() {
            hover.source = signature(Op::from_name(self.text(span))?);
            hover.doc = "A generic operation.".into();
        } else {
            let lines: Vec<_> = declared.iter().map(|&span| self.part(span)).collect();
            hover.source = abridged(lines.iter().map(String::as_str));
        }
        Some(hover)
    }

    /// The lines of a declaration, judging by indentation. Those of an instruction's clauses would
    /// only repeat its forms.
    fn declaration(&self, item: &Item, name: Span) -> String {
        let mut lines = self.lines_from(name).lines();
        let first = lines.next().unwrap_or_default();
        let continues = |line: &&str| line.starts_with([' ', '\t', ')', ']', '{', '}']);
        let mut lines: Vec<_> = [first].into_iter().chain(lines.take_while(continues)).collect();
        if let (Item::Inst(_), Some(open)) = (item, lines.iter().position(|l| l.ends_with('{'))) {
            lines.truncate(open + 1);
        }
        abridged(lines.into_iter()).trim_end_matches(['{', ' ', '\n']).to_owned()
    }

    /// The declaration of a row, a column or a variable.
    fn part(&self, name: Span) -> String {
        for table in tables(&self.items) {
            let title = &table.name.text;
            let contains = |outer: Span| {
                outer.file == name.file && outer.range().contains(&name.range().start)
            };
            if let Some(row) = table.rows.iter().find(|row| contains(row.span)) {
                return format!("table {title} {{ {} }}", self.sources.quote(row.span));
            }
            if table.columns.iter().any(|column| column.span == name) {
                let columns: Vec<_> = table.columns.iter().map(|column| &*column.text).collect();
                return format!("table {title}({})", columns.join(", "));
            }
        }
        self.variable(name).unwrap_or_else(|| self.line(name).to_owned())
    }

    /// An operand with its type, or a family's variable with its values.
    fn variable(&self, name: Span) -> Option<String> {
        self.items.iter().find_map(|item| {
            let (family, inputs, outputs) = match item {
                Item::Inst(inst) => (&inst.family, &inst.inputs[..], &inst.outputs[..]),
                Item::Rule(rule) => (&rule.family, &[][..], &[][..]),
                _ => return None,
            };
            if let Some(field) = inputs.iter().chain(outputs).find(|field| field.name.span == name)
            {
                let last = field.default.as_ref().unwrap_or(&field.shape);
                return Some(self.sources.quote(name.to(last.span)));
            }
            let is_alone = |names: &[_]| matches!(names, [Ident { span, .. }] if *span == name);
            let binding = family.bindings.iter().find(|binding| is_alone(binding.names.all()))?;
            Some(format!("for {}", self.sources.quote(name.to(binding.values.span))))
        })
    }

    fn intrinsics_at(&self, at: Span, review: &Review) -> Option<Hover> {
        let description = &review.description;
        let mut found = None;
        let mut names = Vec::new();
        for rule in &description.model.rules {
            let Span { file, start, end } = rule.span;
            if let RuleRoot::Intrinsic(index) = rule.root
                && file == at.file
                && (start..end).contains(&at.start)
            {
                found = Some(rule.span);
                names.push(&*description.model.intrinsics[index].name);
            }
        }
        names.sort_unstable();
        names.dedup();
        let (doc, expansion) = match names[..] {
            [only] => (String::new(), abridged(description.show(only).ok()?.lines())),
            _ => (
                format!("Declares {}.", counted(names.len(), "intrinsic")),
                abridged(names.into_iter()),
            ),
        };
        Some(Hover {
            place: description.sources.place(found?),
            source: String::new(),
            doc,
            expansion,
        })
    }
}

fn signature(op: Op) -> String {
    let signature = op.signature();
    let attrs: Vec<_> = signature.attrs.iter().map(|attr| attr.name()).collect();
    let attrs = if attrs.is_empty() { String::new() } else { format!("<{}>", attrs.join(", ")) };
    let slot = |slot| match format!("{slot:?}") {
        variable if variable.len() == 1 => variable,
        word => word.to_lowercase(),
    };
    let params = signature.params.iter().map(slot).chain(signature.variadic.then(|| "...".into()));
    let result = match signature.results {
        Some(0) => String::new(),
        Some(1) => format!(" -> {}", slot(&signature.result)),
        _ => format!(" -> ({}, ...)", slot(&signature.result)),
    };
    format!("{}{attrs}({}){result}", op.name(), params.collect::<Vec<_>>().join(", "))
}

fn abridged<'t>(mut lines: impl Iterator<Item = &'t str>) -> String {
    let shown = lines.by_ref().take(MAX_LINES).collect::<Vec<_>>().join("\n");
    match lines.count() {
        0 => shown,
        rest => format!("{shown}\n... and {}", counted(rest, "more line")),
    }
}
