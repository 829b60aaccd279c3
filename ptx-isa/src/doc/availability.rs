//! The table of which processors have something, and in which PTX versions.

use ptx_isel_dsl::catalog::{Availability, Catalog};
use ptx_isel_tables::{Sm, Version};

use super::html::{Html, each, html};

/// A row for each label, and a column for each processor.
pub fn table(catalog: &Catalog, rows: &[(Html, &Availability)]) -> Html {
    let head = each(&catalog.processors, |(sm, _)| html!("<th><span>{}</span></th>", sm));
    let rows = each(rows, |(label, availability)| {
        let cells = each(&catalog.processors, |&(sm, _)| cell(catalog, availability, sm));
        html!("<tr><th>{}</th>{}</tr>\n", label, cells)
    });
    html!(
        r#"<div class="wide"><table class="targets"><thead><tr><td></td>{}</tr></thead>
<tbody>{}</tbody></table></div>
<p class="note">A cell has the first PTX version for that processor. An orange one also has the last.</p>
"#,
        head,
        rows
    )
}

fn cell(catalog: &Catalog, availability: &Availability, sm: Sm) -> Html {
    let Some((_, versions)) = availability.0.iter().find(|(other, _)| *other == sm) else {
        return html!("<td></td>");
    };
    let follows =
        |a: &Version, b: &Version| catalog.versions.windows(2).any(|pair| pair == [*a, *b]);
    let runs = versions.chunk_by(follows).map(|run| match run[run.len() - 1] {
        last if Some(&last) == catalog.versions.last() => run[0].to_string(),
        last if last == run[0] => format!("{last} only"),
        last => format!("{} to {last}", run[0]),
    });
    let text = runs.collect::<Vec<_>>().join(", ");
    let class = if text.contains(' ') { "until" } else { "since" };
    html!(r#"<td class="{}" title="{}">{}</td>"#, class, sm, text)
}
