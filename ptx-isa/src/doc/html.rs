//! Markup in which text can only be text.

use std::fmt::{self, Write};

/// Made only by [`html!`], which escapes each argument that is not markup already.
#[derive(Clone, Default)]
pub struct Html(pub String);

pub trait ToHtml {
    fn to_html(&self) -> String;
}

impl ToHtml for Html {
    fn to_html(&self) -> String {
        self.0.clone()
    }
}

impl<T: fmt::Display + ?Sized> ToHtml for T {
    fn to_html(&self) -> String {
        let mut escaped = String::new();
        for c in self.to_string().chars() {
            match c {
                '&' | '<' | '>' | '"' | '\'' => _ = write!(escaped, "&#{};", u32::from(c)),
                _ => escaped.push(c),
            }
        }
        escaped
    }
}

/// As `format!`. The template goes through `concat!` so that it cannot capture a variable.
macro_rules! html {
    ($template:literal $(, $value:expr)* $(,)?) => {{
        #[allow(unused_imports, reason = "a template need not have arguments")]
        use $crate::doc::html::ToHtml as _;
        $crate::doc::html::Html(format!(concat!($template) $(, $value.to_html())*))
    }};
}
pub(super) use html;

impl FromIterator<Html> for Html {
    fn from_iter<I: IntoIterator<Item = Html>>(parts: I) -> Html {
        Html(parts.into_iter().map(|part| part.0).collect())
    }
}

pub fn each<T>(items: impl IntoIterator<Item = T>, markup: impl FnMut(T) -> Html) -> Html {
    items.into_iter().map(markup).collect()
}

/// The text of a comment, with what is between backticks as code.
pub fn prose(text: &str) -> Html {
    let part = |(at, part): (usize, &str)| match at % 2 {
        0 => html!("{}", part),
        _ => html!("<code>{}</code>", part),
    };
    each(text.split('`').enumerate(), part)
}
