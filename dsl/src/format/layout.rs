//! How each construct is laid out.

use super::page::Doc::{self, *};
use super::page::group;
use crate::syntax::{Node, Token, binding_power};

/// Rows of a table that are no wider than this can share a line.
const SHORT_ROW: usize = 30;
/// A block with more statements than this has a line for each.
const SHORT_BLOCK: usize = 2;

/// `nodes` end with the end of the file.
pub fn file<'a>(nodes: &[Node<'a>]) -> Doc<'a> {
    let Some((end, items)) = nodes.split_last() else { return Join(Vec::new()) };
    let lines = items.iter().flat_map(|item| [gap(item, Hard), node(item)]);
    Join(lines.chain([last_comments(end)]).collect())
}

/// A node with its comments.
pub fn node<'a>(node: &Node<'a>) -> Doc<'a> {
    Join(vec![above(node), bare(node), after(node)])
}

fn comments<'a>(lines: &[&'a str]) -> Doc<'a> {
    Join(lines.iter().map(|line| if line.is_empty() { Blank } else { Comment(line) }).collect())
}

fn above<'a>(node: &Node<'a>) -> Doc<'a> {
    comments(node.above.strip_prefix(&[""]).unwrap_or(&node.above))
}

fn after<'a>(node: &Node<'a>) -> Doc<'a> {
    node.after.map_or(Join(Vec::new()), Remark)
}

/// Those before a closing bracket.
fn last_comments<'a>(close: &Node<'a>) -> Doc<'a> {
    comments(close.above.strip_suffix(&[""]).unwrap_or(&close.above))
}

/// An empty line where the author left one.
fn gap<'a>(next: &Node<'a>, otherwise: Doc<'a>) -> Doc<'a> {
    if next.above.first() == Some(&"") { Blank } else { otherwise }
}

/// A node without the comments around it, which must not break its groups.
fn bare<'a>(node: &Node<'a>) -> Doc<'a> {
    use Token as T;
    let parts = &node.children[..];
    let (Some(token), [first, rest @ ..]) = (node.token, parts) else { return Text(node.text) };
    let ended = |doc| Join(vec![doc, Text(";")]);
    match token {
        T::include => ended(words(parts)),
        T::versions => ended(listing(first, rest)),
        T::target => {
            let (names, since) = rest.split_at(rest.len() - 2);
            ended(Join(vec![listing(first, names), continued(words(since))]))
        }
        T::predicate | T::def | T::local => definition(token, parts),
        T::table | T::operand | T::inst => declaration(token, parts),
        T::rule | T::alternative => rule(parts),
        T::row => row(parts),
        T::family | T::filter | T::with | T::requires => listing(first, rest),
        T::effects => {
            let (names, tail) = split(rest, |part| part.is(T::condition));
            Join(vec![listing(first, names), tail_parts(tail)])
        }
        T::intrinsic => {
            let name = Hanging { body: Box::new(self::node(&rest[0])), hugs: true };
            let (params, tail) = split(&rest[1..], |part| !part.is(T::args));
            Join(vec![self::node(first), name, parameters(params), tail_parts(tail)])
        }
        T::call_head => Join(vec![self::node(first), parameters(rest)]),
        T::matches => Join(vec![words(&parts[..2]), tail_parts(&parts[2..])]),
        T::computes => Join(vec![self::node(first), hanging(&rest[0]), tail_parts(&rest[1..])]),
        T::template => filled(parts, "", Text(""), true),
        T::expr | T::sum => operators(parts),
        T::choice => group(branches(parts)),
        T::block => block(parts),
        T::params | T::cells | T::tuple | T::fields | T::args | T::list => brackets(token, parts),
        T::angles | T::index => {
            let inner = &rest[..rest.len() - 1];
            let items = separated(inner, ",", Text(""), |item| Join(vec![Space, item]));
            Join(vec![self::node(first), items, self::node(&rest[inner.len()])])
        }
        T::repeat => Join(vec![Text(";"), Space, words(parts)]),
        _ => words(parts),
    }
}

/// The parts before the first that `begins`, and the rest.
fn split<'n, 'a>(
    parts: &'n [Node<'a>],
    begins: impl Fn(&Node<'a>) -> bool,
) -> (&'n [Node<'a>], &'n [Node<'a>]) {
    parts.split_at(parts.iter().position(begins).unwrap_or(parts.len()))
}

/// Parts on one line, with spaces where they belong.
fn words<'a>(parts: &[Node<'a>]) -> Doc<'a> {
    use Token::*;
    let is_attached = |before: &Node<'_>, part: &Node<'_>| match (before.token, part.token) {
        (Some(_), Some(params | fields | args | angles)) => true,
        (_, Some(member | index | repeat)) | (Some(negated), _) => true,
        (Some(prefix), _) => !before.text.ends_with(char::is_alphabetic),
        _ => part.text == ":" || before.text == "@",
    };
    let mut docs = Vec::new();
    for (at, part) in parts.iter().enumerate() {
        docs.extend((at > 0 && !is_attached(&parts[at - 1], part)).then_some(Space));
        docs.push(node(part));
    }
    Join(docs)
}

/// On this line if it fits, or else indented on the next.
fn continued(doc: Doc<'_>) -> Doc<'_> {
    Indent(vec![group(vec![Line, doc])])
}

fn tail_parts<'a>(parts: &[Node<'a>]) -> Doc<'a> {
    Join(parts.iter().flat_map(|part| [continued(without_remark(part)), after(part)]).collect())
}

fn without_remark<'a>(node: &Node<'a>) -> Doc<'a> {
    Join(vec![above(node), bare(node)])
}

/// Items with a mark after each. `place` puts every item but the first.
fn separated<'a>(
    items: &[Node<'a>],
    mark: &'a str,
    last_mark: Doc<'a>,
    place: impl Fn(Doc<'a>) -> Doc<'a>,
) -> Doc<'a> {
    let marks = items.iter().skip(1).map(|_| Text(mark)).chain([last_mark]);
    let mut docs = Vec::new();
    for (item, mark) in items.iter().zip(marks) {
        let doc = without_remark(item);
        docs.extend([if docs.is_empty() { doc } else { place(doc) }, mark, after(item)]);
    }
    Join(docs)
}

/// As many items on each line as fit.
fn filled<'a>(items: &[Node<'a>], mark: &'a str, last_mark: Doc<'a>, hangs: bool) -> Doc<'a> {
    let place = |item| if hangs { continued(item) } else { group(vec![Line, item]) };
    separated(items, mark, last_mark, place)
}

/// `requires a, b`
fn listing<'a>(keyword: &Node<'a>, items: &[Node<'a>]) -> Doc<'a> {
    Join(vec![node(keyword), Space, filled(items, ",", Text(""), true)])
}

/// The lines of `inner` and the closing bracket, for the group of the opening one.
fn enclosed<'a>(inner: Vec<Doc<'a>>, close: &Node<'a>, edge: fn() -> Doc<'a>) -> Doc<'a> {
    if inner.is_empty() && close.above.iter().all(|line| line.is_empty()) {
        return bare(close);
    }
    let comments = match inner.is_empty() {
        true => above(close),
        false => last_comments(close),
    };
    Join(vec![Indent(vec![edge(), Join(inner), comments]), edge(), bare(close)])
}

fn brackets<'a>(token: Token, parts: &[Node<'a>]) -> Doc<'a> {
    let [open, items @ .., close] = parts else { return words(parts) };
    let inner = match (token, items) {
        (_, []) => None,
        (_, [_, count]) if count.is(Token::repeat) => Some(words(items)),
        (Token::args, _) => Some(separated(items, ",", IfBroken(","), |x| Join(vec![Line, x]))),
        (Token::fields | Token::list, _) => Some(filled(items, ",", IfBroken(","), false)),
        _ => Some(filled(items, ",", Text(""), false)),
    };
    group(vec![node(open), enclosed(inner.into_iter().collect(), close, || Soft)])
}

/// An intrinsic's, if it has any. They are laid out as an instruction's operands are.
fn parameters<'a>(lists: &[Node<'a>]) -> Doc<'a> {
    let each = |list| [above(list), brackets(Token::fields, &list.children), after(list)];
    Join(lists.iter().flat_map(each).collect())
}

/// Things that each end in a semicolon, with `between` them.
fn statements<'n, 'a: 'n>(
    all: impl Iterator<Item = &'n [Node<'a>]>,
    between: fn() -> Doc<'a>,
) -> Vec<Doc<'a>> {
    let mut docs = Vec::new();
    for parts in all {
        if !docs.is_empty() {
            docs.push(gap(&parts[0], between()));
        }
        let is_ended = parts.last().is_some_and(|last| last.has_semicolon);
        docs.push(filled(parts, "", Text(if is_ended { ";" } else { "" }), true));
    }
    docs
}

fn block<'a>(parts: &[Node<'a>]) -> Doc<'a> {
    let [open, inner @ .., close] = parts else { return words(parts) };
    let between = if inner.len() > SHORT_BLOCK { || Hard } else { || Line };
    group(vec![node(open), enclosed(statements(inner.chunks(1), between), close, || Line)])
}

/// `if a { b }`, and each `else` with what follows it.
fn branches<'a>(parts: &[Node<'a>]) -> Vec<Doc<'a>> {
    let (first, rest) = split(parts, |part| part.text == "else");
    let mut docs = vec![words(first)];
    match rest {
        [keyword, next] if next.is(Token::choice) => {
            docs.extend([Line, node(keyword), Space, above(next)]);
            docs.extend(branches(&next.children));
        }
        [] => {}
        _ => docs.extend([Line, words(rest)]),
    }
    docs
}

/// Breaks before the operators that bind most loosely, and only then before others.
fn operators<'a>(parts: &[Node<'a>]) -> Doc<'a> {
    let power = |part: &Node<'_>| {
        (part.is(Token::infix) || part.is(Token::sum_op)).then(|| binding_power(part.text))
    };
    let Some(loosest) = parts.iter().filter_map(power).min() else { return words(parts) };
    let operand = |parts: &[Node<'a>]| match parts {
        [operator, right @ ..] if power(operator).is_some() => match operator.text {
            ".." | "..=" => Join(vec![node(operator), operators(right)]),
            _ => continued(Join(vec![node(operator), Space, operators(right)])),
        },
        left => operators(left),
    };
    Join(parts.chunk_by(|_, next| power(next) != Some(loosest)).map(operand).collect())
}

/// The value after `=` or `computes`.
fn hanging<'a>(value: &Node<'a>) -> Doc<'a> {
    let only = match &value.children[..] {
        [only] if value.is(Token::expr) => only,
        _ => value,
    };
    if only.is(Token::block) {
        return Join(vec![Space, node(value)]);
    }
    let hugs = only.is(Token::reference) || only.is(Token::list) || only.is(Token::tuple);
    Join(vec![Hanging { body: Box::new(without_remark(value)), hugs }, after(value)])
}

/// `def`, `predicate` and `let`.
fn definition<'a>(token: Token, parts: &[Node<'a>]) -> Doc<'a> {
    let at = split(parts, |part| part.is(Token::equals)).0.len() + 1;
    let mut docs = vec![words(&parts[..at]), hanging(&parts[at]), tail_parts(&parts[at + 1..])];
    docs.extend((token != Token::local && !parts[at].is(Token::block)).then_some(Text(";")));
    Join(docs)
}

/// What is declared, and then its `for`, `where` and the like: on one line, or on a line each.
fn heading<'a>(parts: &[Node<'a>]) -> Vec<Doc<'a>> {
    use Token::{condition, family, filter, priority, requires, returns};
    let is_tail = [family, filter, condition, requires, priority];
    let (head, tail) = split(parts, |part| is_tail.iter().any(|&token| part.is(token)));
    let (head, results) = split(head, |part| part.text == "->" || part.is(returns));
    let mut docs = vec![words(head)];
    docs.extend((!results.is_empty()).then(|| continued(words(results))));
    docs.push(Indent(tail.iter().flat_map(|part| [Line, node(part)]).collect()));
    docs
}

/// `table`, `operand` and `inst`.
fn declaration<'a>(token: Token, parts: &[Node<'a>]) -> Doc<'a> {
    let (head, [open, inner @ .., close]) = split(parts, |part| part.is(Token::open)) else {
        return words(parts);
    };
    let mut head = heading(head);
    head.extend([Outdent, without_remark(open)]);
    let body = match token {
        Token::table => enclosed(rows(inner), close, || Line),
        Token::operand => enclosed(statements(inner.chunks(1), || Hard), close, || Line),
        _ => {
            let clauses = inner.split_inclusive(|part| part.has_semicolon);
            enclosed(statements(clauses, || Hard), close, || Hard)
        }
    };
    Join(vec![group(head), group(vec![after(open), body])])
}

fn rule<'a>(parts: &[Node<'a>]) -> Doc<'a> {
    let (head, [arrow, result]) = split(parts, |part| part.is(Token::arrow)) else {
        return words(parts);
    };
    let mut head = heading(head);
    let arrow = [Line, node(arrow), Space];
    if result.is(Token::block) {
        head = vec![group(head), Indent(arrow.into())];
        return Headed { head: Box::new(group(head)), body: Box::new(node(result)) };
    }
    let result = arrow.into_iter().chain([node(result)]).collect();
    group(vec![group(head), Indent(result), Text(";")])
}

fn rows<'a>(rows: &[Node<'a>]) -> Vec<Doc<'a>> {
    let is_short = |row: &Node<'a>| {
        // Cells are counted with their brackets.
        let is_simple = |part: &Node<'_>| {
            part.is(Token::entry) || part.is(Token::cells) && part.children.len() == 3
        };
        row.children.iter().all(is_simple) && node(row).is_within(SHORT_ROW)
    };
    let mut docs = Vec::new();
    for line in rows.chunk_by(|a, b| is_short(a) && is_short(b) && b.above.is_empty()) {
        if !docs.is_empty() {
            docs.push(gap(&line[0], Line));
        }
        docs.push(filled(line, "", Text(""), false));
    }
    docs
}

fn row<'a>(parts: &[Node<'a>]) -> Doc<'a> {
    let (entries, rest) = split(parts, |part| !part.is(Token::entry));
    let doc = match entries {
        [] => Join(vec![node(&rest[0]), tail_parts(&rest[1..])]),
        _ => Join(vec![filled(entries, ",", Text(""), true), tail_parts(rest)]),
    };
    Join(vec![doc, Text(";")])
}
