//! From text to a syntax tree.

mod ast;
mod concrete;
mod errors;
mod expr;
mod item;

use pest::Parser as _;

pub use ast::*;
pub use concrete::{Node, parse_concrete};
pub use errors::{ITEM_KEYWORDS, first_word, is_word};
pub use expr::binding_power;
use grammar::Grammar;
pub use grammar::Rule as Token;

use crate::diagnostic::Diagnostic;
use crate::source::Span;

mod grammar {
    #[derive(pest_derive::Parser)]
    #[grammar = "syntax/grammar.pest"]
    pub struct Grammar;
}

type Pair<'a> = pest::iterators::Pair<'a, Token>;

/// Turns pest's tokens for one item into the tree.
struct Lowering {
    file: u32,
    /// Where the text that pest was given begins in the file.
    offset: usize,
    /// An upper bound on how deep the tree is at the token being lowered.
    depth: usize,
    /// The first in this item.
    error: Option<Diagnostic>,
}

/// Parses a file. After an error it goes on at the next clause, row or statement if it can, and
/// otherwise at the next line that begins an item.
pub fn parse(text: &str, file: u32, errors: &mut Vec<Diagnostic>) -> Vec<Item> {
    parse_from(text, 0, file, errors)
}

/// Parses the rest of a file, from where an item begins.
pub fn parse_from(text: &str, offset: usize, file: u32, errors: &mut Vec<Diagnostic>) -> Vec<Item> {
    let mut lowering = Lowering { file, offset, depth: 0, error: None };
    let mut items = Vec::new();
    loop {
        let rest = &text[lowering.offset..];
        let (len, item) = match Grammar::parse(Token::item, rest).map(|mut pairs| pairs.next()) {
            Ok(Some(pair)) if pair.as_rule() != Token::EOI => {
                (pair.as_span().end(), Some(lowering.item(pair)))
            }
            Ok(_) => return items,
            Err(error) => (lowering.recover(rest, &error, errors), None),
        };
        let item = item.filter(|_| lowering.error.is_none());
        items.extend(item.or_else(|| lowering.salvage(&rest[..len])));
        errors.extend(lowering.error.take());
        lowering.offset += len;
    }
}

impl Lowering {
    fn range(&self, start: usize, end: usize) -> Span {
        let (start, end) = ((self.offset + start) as u32, (self.offset + end) as u32);
        Span { file: self.file, start, end }
    }

    /// pest counts the space and the comments before an absent optional part; this does not.
    fn span(&self, pair: &Pair<'_>) -> Span {
        let (span, token) = (pair.as_span(), pair.as_rule());
        let is_open = matches!(
            token,
            Token::expr | Token::sum | Token::choice | Token::template | Token::row
        );
        let len = match span.as_str() {
            text if is_open && text.ends_with(char::is_whitespace) => errors::code_end(text),
            text => text.len(),
        };
        self.range(span.start(), span.start() + len)
    }

    fn name(&self, pair: &Pair<'_>) -> Ident {
        Ident { text: pair.as_str().into(), span: self.span(pair) }
    }

    fn names(&self, pair: Pair<'_>) -> Vec<Ident> {
        let mut children = Children::of(pair);
        children.all(Token::name).iter().map(|name| self.name(name)).collect()
    }
}

/// The tokens inside one, without punctuation, to be taken in order.
struct Children<'a> {
    reversed: Vec<Pair<'a>>,
}

impl<'a> Children<'a> {
    fn of(pair: Pair<'a>) -> Self {
        use Token::*;
        let children = pair.into_inner();
        let mut reversed = Vec::with_capacity(children.len());
        for child in children.rev() {
            match child.as_rule() {
                semicolon | colon | equals | arrow | open | close | end_paren | end_list
                | end_quote => {}
                _ => reversed.push(child),
            }
        }
        Children { reversed }
    }

    fn next(&mut self) -> Option<Pair<'a>> {
        self.reversed.pop()
    }

    fn required(&mut self) -> Pair<'a> {
        self.next().expect("the grammar requires this token")
    }

    fn optional(&mut self, token: Token) -> Option<Pair<'a>> {
        self.reversed.pop_if(|pair| pair.as_rule() == token)
    }

    fn all(&mut self, token: Token) -> Vec<Pair<'a>> {
        std::iter::from_fn(|| self.optional(token)).collect()
    }
}
