//! The tree that the formatter works on: every token, with the comments around it.
//!
//! Commas and semicolons are left out, because the structure implies them.

use pest::Parser as _;

use super::{Grammar, Pair, Token};

#[derive(Default)]
pub struct Node<'a> {
    /// `None` for a keyword or a mark that has no rule in the grammar.
    pub token: Option<Token>,
    /// Empty unless it is a leaf.
    pub text: &'a str,
    /// Where it begins in the file.
    pub start: usize,
    pub children: Vec<Node<'a>>,
    /// The comments on lines of their own before it. An empty line is an empty string. A comment
    /// belongs to the outermost node that it touches.
    pub above: Vec<&'a str>,
    /// The comment at the end of its last line.
    pub after: Option<&'a str>,
    pub has_semicolon: bool,
}

impl Node<'_> {
    pub fn is(&self, token: Token) -> bool {
        self.token == Some(token)
    }

    pub fn comments(&self) -> impl Iterator<Item = &str> {
        self.above.iter().copied().filter(|line| !line.is_empty()).chain(self.after)
    }
}

/// The items of a file, and an empty leaf for its end. `None` if there is a syntax error.
pub fn parse_concrete(text: &str) -> Option<Vec<Node<'_>>> {
    let mut reader = Reader { text, at: 0, item_start: 0 };
    let mut items = Vec::new();
    loop {
        let pair = Grammar::parse(Token::item, &text[reader.item_start..]).ok()?.next()?;
        let (is_end, len) = (pair.as_rule() == Token::EOI, pair.as_span().end());
        reader.node(pair, &mut items);
        if is_end {
            return Some(items);
        }
        reader.item_start += len;
    }
}

struct Reader<'a> {
    text: &'a str,
    /// The end of the last token.
    at: usize,
    /// What pest's positions count from.
    item_start: usize,
}

impl<'a> Reader<'a> {
    fn node(&mut self, pair: Pair<'a>, siblings: &mut Vec<Node<'a>>) {
        let (token, span) = (pair.as_rule(), pair.as_span());
        let (start, end) = (self.item_start + span.start(), self.item_start + span.end());
        self.plain_tokens(start, siblings);
        if token == Token::semicolon {
            return siblings.last_mut().into_iter().for_each(|last| last.has_semicolon = true);
        }
        let mut node = Node { token: Some(token), ..self.begin(siblings) };
        let mut children = pair.into_inner().peekable();
        let is_atomic =
            matches!(token, Token::string | Token::dotted | Token::member | Token::unknown);
        if is_atomic || children.peek().is_none() {
            (node.text, self.at) = (span.as_str(), end);
        } else {
            children.for_each(|child| self.node(child, &mut node.children));
            self.plain_tokens(end, &mut node.children);
        }
        siblings.push(node);
    }

    /// Reads the tokens before `limit`, which pest has matched without reporting them.
    fn plain_tokens(&mut self, limit: usize, siblings: &mut Vec<Node<'a>>) {
        while self.next_token() < limit {
            let node = self.begin(siblings);
            let rest = &self.text[self.at..limit];
            let len = match rest.find(|c: char| !c.is_ascii_alphabetic()) {
                Some(0) if rest.starts_with("->") => 2,
                word => word.unwrap_or(rest.len()).max(1),
            };
            self.at += len;
            siblings.push(Node { text: &rest[..len], ..node });
        }
    }

    fn next_token(&self) -> usize {
        let mut rest = &self.text[self.at..];
        loop {
            rest = rest.trim_start_matches(is_filler);
            if !rest.starts_with("//") {
                return self.text.len() - rest.len();
            }
            rest = &rest[rest.find('\n').unwrap_or(rest.len())..];
        }
    }

    /// Moves on to the next token, and shares out the comments on the way.
    fn begin(&mut self, siblings: &mut [Node<'a>]) -> Node<'a> {
        let start = self.next_token();
        let lines: Vec<_> = self.text[self.at..start].split('\n').collect();
        let mut above = Vec::new();
        for (index, line) in lines.iter().enumerate() {
            let comment = line.trim_start_matches(is_filler).trim_end();
            let is_empty_line = line.trim().is_empty() && index > 0 && index + 1 < lines.len();
            match siblings.last_mut() {
                Some(last) if index == 0 && !comment.is_empty() => last.after = Some(comment),
                _ if !comment.is_empty() => above.push(comment),
                _ if is_empty_line && above.last() != Some(&"") => above.push(""),
                _ => {}
            }
        }
        self.at = start;
        Node { start, above, ..Node::default() }
    }
}

fn is_filler(c: char) -> bool {
    matches!(c, ' ' | '\t'..='\r' | ',' | ';')
}
