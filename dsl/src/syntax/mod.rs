//! From text to a syntax tree.

mod ast;
mod errors;
mod expr;
mod item;

use pest::Parser as _;

pub use ast::*;
use grammar::{Grammar, Rule as Token};

use crate::diagnostic::Diagnostic;
use crate::source::Span;

mod grammar {
    #[derive(pest_derive::Parser)]
    #[grammar = "syntax/grammar.pest"]
    pub struct Grammar;
}

type Pair<'a> = pest::iterators::Pair<'a, Token>;

/// Turns pest's tokens for one item into the tree.
struct Lowering<'a> {
    file: u32,
    /// Where the text that pest was given begins in the file.
    offset: usize,
    errors: &'a mut Vec<Diagnostic>,
}

/// Parses a file. After an error it goes on at the next line that begins an item.
pub fn parse(text: &str, file: u32, errors: &mut Vec<Diagnostic>) -> Vec<Item> {
    let mut lowering = Lowering { file, offset: 0, errors };
    if let Some(error) = errors::nested_too_deep(text, &lowering) {
        lowering.errors.push(error);
        return Vec::new();
    }
    let mut items = Vec::new();
    loop {
        let rest = &text[lowering.offset..];
        match Grammar::parse(Token::item, rest).map(|mut pairs| pairs.next()) {
            Ok(Some(pair)) if pair.as_rule() != Token::EOI => {
                let end = pair.as_span().end();
                items.push(lowering.item(pair));
                lowering.offset += end;
            }
            Ok(_) => return items,
            Err(error) => {
                let (broken, resume) = lowering.recover(rest, &error);
                items.extend(broken.map(Item::Broken));
                lowering.offset += resume;
            }
        }
    }
}

impl Lowering<'_> {
    fn range(&self, start: usize, end: usize) -> Span {
        let (start, end) = ((self.offset + start) as u32, (self.offset + end) as u32);
        Span { file: self.file, start, end }
    }

    /// pest counts the space before an absent optional part; that is left out here.
    fn span(&self, pair: &Pair<'_>) -> Span {
        let start = pair.as_span().start();
        self.range(start, start + pair.as_str().trim_end().len())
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
        let mut reversed = Vec::new();
        for child in pair.into_inner() {
            match child.as_rule() {
                semicolon | colon | equals | arrow | open | close | end_paren | end_list
                | end_quote => {}
                _ => reversed.push(child),
            }
        }
        reversed.reverse();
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
