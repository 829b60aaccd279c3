//! Builds the tree of an expression or a template.

use ptx_isel_tables::{BinaryOp, UnaryOp};

use super::ast::*;
use super::{Children, Lowering, Pair, Token};
use crate::diagnostic::Diagnostic;
use crate::source::Span;

/// Every pass over the tree recurses, so its depth is bounded.
const MAX_DEPTH: usize = 256;
/// What a pair of brackets counts for, against one for each operand and operator.
const BRACKET_DEPTH: usize = 3;

/// An operator and how tightly it binds. The order is Rust's, with `in` among the comparisons.
fn operator(text: &str) -> (Infix, u8) {
    use BinaryOp::*;
    match (text, BinaryOp::from_name(text)) {
        (_, Some(op)) => {
            let power = match op {
                Or => 1,
                And => 2,
                Eq | Ne | Lt | Le | Gt | Ge => 3,
                BitOr => 7,
                BitXor => 8,
                BitAnd => 9,
                Shl | Shr => 10,
                Add | Sub => 11,
                Mul | Div | Rem => 12,
            };
            (Infix::Op(op), power)
        }
        ("in", _) => (Infix::In, 3),
        ("++", _) => (Infix::Concat, 4),
        ("step", _) => (Infix::Step, 5),
        _ => (Infix::Range { inclusive: text == "..=" }, 6),
    }
}

/// How tightly an infix operator binds.
pub fn binding_power(text: &str) -> u8 {
    operator(text).1
}

impl Lowering {
    pub(super) fn rest(&mut self, parts: &mut Children<'_>) -> Vec<Expr> {
        std::iter::from_fn(|| parts.next().map(|pair| self.expr(pair))).collect()
    }

    pub(super) fn expr(&mut self, pair: Pair<'_>) -> Expr {
        let (span, token, text) = (self.span(&pair), pair.as_rule(), pair.as_str());
        let kind = match token {
            Token::name => ExprKind::Name(text.into()),
            Token::decimal => ExprKind::Decimal(text.parse().unwrap_or_default()),
            Token::integer => ExprKind::Int(integer(text).unwrap_or_else(|| {
                self.error
                    .get_or_insert(Diagnostic::new(span, format!("`{text}` is not a number")));
                0
            })),
            Token::block => self.block(pair),
            Token::template | Token::string | Token::dotted => {
                ExprKind::Template(self.parts(&mut Children::of(pair)))
            }
            _ => {
                let parts = &mut Children::of(pair);
                match token {
                    Token::expr | Token::sum | Token::choice => {
                        let levels = BRACKET_DEPTH
                            + if token == Token::choice { 0 } else { parts.reversed.len() };
                        let lowered = self.deeper(levels, span, |this| match token {
                            Token::choice => Expr { kind: this.compound(token, parts), span },
                            _ => this.binary(parts, 0),
                        });
                        return lowered.unwrap_or(Expr { kind: ExprKind::Int(0), span });
                    }
                    Token::tuple if parts.reversed.len() == 1 => self.expr(parts.required()).kind,
                    _ => self.compound(token, parts),
                }
            }
        };
        Expr { kind, span }
    }

    /// Lowers something `levels` further down the tree, unless that is too deep.
    fn deeper<T>(
        &mut self,
        levels: usize,
        span: Span,
        lower: impl FnOnce(&mut Self) -> T,
    ) -> Option<T> {
        if self.depth + levels > MAX_DEPTH {
            let start = Span { end: span.start, ..span };
            self.error.get_or_insert(Diagnostic::new(
                start,
                "this expression is too long or too deeply nested",
            ));
            return None;
        }
        self.depth += levels;
        let lowered = lower(self);
        self.depth -= levels;
        Some(lowered)
    }

    fn boxed(&mut self, pair: Pair<'_>) -> Box<Expr> {
        Box::new(self.expr(pair))
    }

    fn compound(&mut self, token: Token, parts: &mut Children<'_>) -> ExprKind {
        match token {
            Token::reference => {
                let callee = self.name(&parts.required());
                let angles = parts.optional(Token::angles).map(|a| self.rest(&mut Children::of(a)));
                match self.args(parts, Token::args) {
                    Some(args) => {
                        ExprKind::Call(Call { callee, angles: angles.unwrap_or_default(), args })
                    }
                    None => ExprKind::Name(callee.text),
                }
            }
            Token::choice => ExprKind::If(
                self.boxed(parts.required()),
                self.boxed(parts.required()),
                parts.next().map(|otherwise| self.boxed(otherwise)),
            ),
            Token::guarded => ExprKind::Guarded {
                negated: parts.optional(Token::negated).is_some(),
                predicate: self.boxed(parts.required()),
                inst: self.boxed(parts.required()),
            },
            _ => {
                let mut items = self.each(parts, Token::expr, Self::expr);
                match parts.optional(Token::repeat) {
                    Some(repeat) => {
                        let count = self.boxed(Children::of(repeat).required());
                        ExprKind::Repeat(Box::new(items.remove(0)), count)
                    }
                    None => ExprKind::List(items),
                }
            }
        }
    }

    /// Precedence climbing: takes the operators that bind more tightly than `above`.
    fn binary(&mut self, parts: &mut Children<'_>, above: u8) -> Expr {
        let mut left = self.unary(parts);
        while let Some((op, power)) = parts.reversed.last().map(|next| operator(next.as_str()))
            && power > above
        {
            parts.next();
            let right = self.binary(parts, power);
            let span = left.span.to(right.span);
            left = Expr { kind: ExprKind::Binary(op, Box::new(left), Box::new(right)), span };
        }
        left
    }

    fn unary(&mut self, parts: &mut Children<'_>) -> Expr {
        if let Some(prefix) = parts.optional(Token::prefix) {
            let operand = Box::new(self.unary(parts));
            let span = self.span(&prefix).to(operand.span);
            let kind = match prefix.as_str() {
                "!" => ExprKind::Unary(UnaryOp::Not, operand),
                "-" => ExprKind::Unary(UnaryOp::Negate, operand),
                "~" => ExprKind::Unary(UnaryOp::Complement, operand),
                "reg" => ExprKind::Marked(Marker::Reg, operand),
                "imm" => ExprKind::Marked(Marker::Imm, operand),
                "inout" => ExprKind::Marked(Marker::InOut, operand),
                "once" => ExprKind::Marked(Marker::Once, operand),
                _ => ExprKind::Marked(Marker::Const, operand),
            };
            return Expr { kind, span };
        }
        let mut expr = self.expr(parts.required());
        while let Some(suffix) =
            parts.optional(Token::member).or_else(|| parts.optional(Token::index))
        {
            let span = expr.span.to(self.span(&suffix));
            let inner = Children::of(suffix).required();
            let kind = match inner.as_rule() {
                Token::name => ExprKind::Member(Box::new(expr), self.name(&inner)),
                _ => ExprKind::Index(Box::new(expr), self.boxed(inner)),
            };
            expr = Expr { kind, span };
        }
        expr
    }

    pub(super) fn args(&mut self, parts: &mut Children<'_>, token: Token) -> Option<Vec<Arg>> {
        Some(self.each(&mut Children::of(parts.optional(token)?), Token::arg, |this, arg| {
            let mut parts = Children::of(arg);
            Arg {
                constant: parts.optional(Token::constant).is_some(),
                name: parts.optional(Token::name).map(|name| this.name(&name)),
                value: this.expr(parts.required()),
            }
        }))
    }

    fn block(&mut self, pair: Pair<'_>) -> ExprKind {
        let (mut statements, mut value) = (Vec::new(), None);
        for child in pair.into_inner() {
            match child.as_rule() {
                Token::expr => value = Some(self.expr(child)),
                Token::semicolon => statements.extend(value.take().map(Statement::Do)),
                Token::local => {
                    let parts = &mut Children::of(child);
                    let names = self.bound_names(parts);
                    let mut exprs = self.rest(parts);
                    let value = exprs.remove(exprs.len() - 1);
                    statements.push(Statement::Let { names, ty: exprs.pop(), value });
                }
                _ => {}
            }
        }
        ExprKind::Block(statements, value.map(Box::new))
    }

    fn parts(&mut self, tokens: &mut Children<'_>) -> Vec<Part> {
        let mut parts = Vec::new();
        while let Some(pair) = tokens.next() {
            match pair.as_rule() {
                Token::string => parts.extend(self.parts(&mut Children::of(pair))),
                Token::escape => parts.push(Part::Text(pair.as_str()[..1].into())),
                Token::splice => {
                    let mut inner = Children::of(pair);
                    let bare = inner.optional(Token::bare).is_some();
                    parts.push(Part::Splice { value: self.expr(inner.required()), bare });
                }
                Token::group => {
                    let span = self.span(&pair);
                    let inner = &mut Children::of(pair);
                    let condition = inner.optional(Token::expr).map(|test| self.expr(test));
                    let inner = self.deeper(BRACKET_DEPTH, span, |this| this.parts(inner));
                    parts.extend(inner.map(|parts| Part::Optional { condition, parts }));
                }
                _ => parts.push(Part::Text(pair.as_str().into())),
            }
        }
        parts
    }
}

fn integer(text: &str) -> Option<i128> {
    let digits = text.replace('_', "");
    match digits.split_at_checked(2) {
        Some(("0x", hex)) => i128::from_str_radix(hex, 16).ok(),
        Some(("0b", binary)) => i128::from_str_radix(binary, 2).ok(),
        _ => digits.parse().ok(),
    }
}
