//! What is on each kind of page.

use std::collections::BTreeSet;

use ptx_isel_dsl::catalog::{
    Availability, Catalog, Form, Instruction, ModifierTable, Requirement, Rule, row_text,
};

use super::html::{Html, each, html, prose};
use super::{Section, availability};
use crate::list::summary;

/// How many lines of syntax are shown before the rest is folded away.
const SYNTAX_LINES: usize = 12;

fn lowest<'a>(all: impl IntoIterator<Item = &'a Requirement>) -> String {
    let lowest = all.into_iter().filter_map(|it| it.availability.lowest()).min();
    lowest.map_or(String::new(), |(sm, ptx)| format!("{sm}, PTX {ptx}"))
}

pub fn index(catalog: &Catalog, sections: &[Section<'_>]) -> Html {
    let row = |url: &str, name: &str, about: Html, lowest: String| {
        html!(
            r#"<tr><th><a href="{}">{}</a></th><td>{}</td><td>{}</td></tr>"#,
            url,
            name,
            about,
            lowest
        )
    };
    let sections = each(sections, |section| {
        let rows = each(&section.instructions, |(inst, url)| {
            let lowest = lowest(inst.forms.iter().map(|form| &form.requirement));
            row(url, &inst.name, prose(&summary(&inst.doc)), lowest)
        });
        let (intrinsics, url) = &section.intrinsics;
        let others = each(intrinsics.first(), |_| {
            row(url, "other intrinsics", html!("Those that rules rewrite."), String::new())
        });
        html!(
            "<h2>{}</h2>\n<p>{}</p>\n<table class=\"index\">{}{}</table>\n",
            section.title,
            prose(section.comment),
            rows,
            others
        )
    });
    html!(
        r#"<h1>PTX reference</h1>
<p>{} instructions in {} forms, and {} intrinsics with their overloads. In the syntax,
<code>{{.a|.b}}</code> is optional, and <code>(a|b)</code> is a choice that must be made.</p>
{}"#,
        catalog.instructions.len(),
        catalog.instructions.iter().map(|inst| inst.forms.len()).sum::<usize>(),
        catalog.intrinsics.len(),
        sections
    )
}

pub fn form_anchor(number: usize) -> String {
    format!("form-{}", number + 1)
}

pub fn instruction(catalog: &Catalog, inst: &Instruction) -> Html {
    let mut seen = BTreeSet::new();
    let distinct = inst.forms.iter().enumerate().filter(|(_, form)| seen.insert(&form.asm));
    let distinct: Vec<_> = distinct.collect();
    let syntax = |forms: &[(usize, &Form)]| {
        let lines = each(forms, |&(at, form)| {
            html!(r##"<a href="#{}">{};</a>"##, form_anchor(at), form.asm)
        });
        html!(r#"<div class="syntax">{}</div>"#, lines)
    };
    let (shown, rest) = distinct.split_at(distinct.len().min(SYNTAX_LINES));
    let more = each(rest.first(), |_| {
        html!("<details><summary>{} more</summary>{}</details>", rest.len(), syntax(rest))
    });
    let modifiers = each(inst.tables.first(), |_| {
        html!(r#"<h2>Modifiers</h2><div class="tables">{}</div>"#, each(&inst.tables, table))
    });
    html!(
        r#"<h1>{} <small>{}</small></h1>
<p class="doc">{}</p>
<h2>Syntax</h2>
{}{}
<h2>Availability</h2>
{}{}
<h2>Forms</h2>
{}"#,
        inst.name,
        inst.source,
        prose(&inst.doc.join("\n")),
        syntax(shown),
        more,
        availability::table(catalog, &requirements(inst)),
        modifiers,
        each(inst.forms.iter().enumerate(), form)
    )
}

/// A row for each set of forms with the same requirements, then for each condition on modifiers.
fn requirements(inst: &Instruction) -> Vec<(Html, &Availability)> {
    let mut groups: Vec<(Option<&String>, &Requirement, usize, usize)> = Vec::new();
    for (number, form) in inst.forms.iter().enumerate() {
        let narrows =
            |extra: &&(_, Requirement)| extra.1.availability != form.requirement.availability;
        let extras = form.extras.iter().filter(narrows).map(|(when, extra)| (Some(when), extra));
        for (when, requirement) in [(None, &form.requirement)].into_iter().chain(extras) {
            match groups.iter_mut().find(|group| (group.0, group.1) == (when, requirement)) {
                Some((.., count)) => *count += 1,
                None => groups.push((when, requirement, number, 1)),
            }
        }
    }
    groups.sort_by_key(|group| group.0.is_some());
    let rows = groups.into_iter().map(|(when, requirement, first, count)| {
        let which = match count {
            _ if count == inst.forms.len() => html!("every form"),
            1 => html!(r##"<a href="#{}">form {}</a>"##, form_anchor(first), (first + 1)),
            _ => html!(
                r##"{} forms such as <a href="#{}">{}</a>"##,
                count,
                form_anchor(first),
                (first + 1)
            ),
        };
        let when = each(when, |when| html!(" with <code>{}</code>", when));
        let label = html!("{}{}<small>{}</small>", which, when, requirement.predicates.join(", "));
        (label, &requirement.availability)
    });
    rows.collect()
}

fn table(table: &ModifierTable) -> Html {
    let rows = each(&table.rows, |(name, spelling, requires)| {
        html!("<tr><td>{}</td><td>{}</td><td>{}</td></tr>", name, spelling, requires.join(", "))
    });
    html!(
        "<table><tr><th>{}</th><th>Spelling</th><th>Requires</th></tr>{}</table>\n",
        table.name,
        rows
    )
}

/// A term and its values, or nothing if there are none.
fn field(label: &str, values: impl IntoIterator<Item = String>) -> Html {
    let values =
        each(values.into_iter().filter(|it| !it.is_empty()), |it| html!("<dd>{}</dd>", it));
    if values.0.is_empty() { values } else { html!("<dt>{}</dt>{}", label, values) }
}

fn card(anchor: &str, title: &str, number: &str, fields: Html) -> Html {
    html!(
        r##"<section class="card" id="{}"><h3><a href="#{}">{}</a>{}</h3><dl>{}</dl></section>
"##,
        anchor,
        anchor,
        number,
        title,
        fields
    )
}

fn form((number, form): (usize, &Form)) -> Html {
    let operands = |operands: &[(String, String)]| {
        let all: Vec<_> = operands.iter().map(|(name, ty)| format!("{name}: {ty}")).collect();
        [all.join(", ")]
    };
    let fields = [
        field("with", [row_text(&form.row)]),
        field("inputs", operands(&form.inputs)),
        field("outputs", operands(&form.outputs)),
        field("where", form.filters.clone()),
        field("effects", [form.effects.join(", ")]),
        field("requires", form.requires()),
        field("lowest", [lowest([&form.requirement])]),
        field("intrinsics", form.intrinsics.clone()),
        field("patterns", form.patterns.iter().map(|(text, at)| format!("{text}  ({at})"))),
    ];
    card(&form_anchor(number), &form.asm, &(number + 1).to_string(), Html::from_iter(fields))
}

pub fn intrinsics(catalog: &Catalog, section: &Section<'_>) -> Html {
    let rule = |rule: &Rule| {
        let doc = each(rule.doc.first(), |_| {
            html!(r#"<dt></dt><dd class="doc">{}</dd>"#, prose(&rule.doc.join("\n")))
        });
        Html::from_iter([
            field("becomes", rule.right.clone()),
            doc,
            field("if", rule.conditions.clone()),
            field("requires", [rule.requirement.predicates.join(", ")]),
            field("source", [rule.source.clone()]),
        ])
    };
    let (mut rows, mut seen) = (Vec::new(), Vec::new());
    let cards = each(&section.intrinsics.0, |intrinsic| {
        for Rule { requirement: Requirement { predicates, availability }, .. } in &intrinsic.rules {
            if !seen.contains(&predicates) {
                seen.push(predicates);
                let label = if predicates.is_empty() {
                    "no requirement".into()
                } else {
                    predicates.join(", ")
                };
                rows.push((html!("{}", label), availability));
            }
        }
        let fields =
            [field("effects", [intrinsic.effects.join(", ")]), each(&intrinsic.rules, rule)];
        card(&intrinsic.name, &intrinsic.signature, "#", Html::from_iter(fields))
    });
    html!(
        r#"<h1>Other intrinsics <small>{}</small></h1>
<p>Rules rewrite these. <code>$0</code> is the first argument, and <code>t0</code> a temporary.</p>
<h2>Availability</h2>
{}<h2>Intrinsics</h2>
{}"#,
        section.title,
        availability::table(catalog, &rows),
        cards
    )
}
