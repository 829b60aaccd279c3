//! Builds the tree of a declaration.

use super::ast::*;
use super::{Children, Lowering, Pair, Token};

impl Lowering {
    pub(super) fn item(&mut self, pair: Pair<'_>) -> Item {
        let token = pair.as_rule();
        let parts = &mut Children::of(pair);
        match token {
            Token::include => {
                let path = parts.required();
                let text = path.as_str().trim_matches('"').into();
                Item::Include(Ident { text, span: self.span(&path) })
            }
            Token::versions => Item::Versions(self.rest(parts)),
            Token::target => Item::Target {
                names: parts.all(Token::name).iter().map(|name| self.name(name)).collect(),
                since: self.expr(parts.required()),
            },
            Token::predicate => Item::Predicate {
                name: self.name(&parts.required()),
                test: self.expr(parts.required()),
                is_strict: !parts.all(Token::strict).is_empty(),
            },
            Token::def => Item::Def(Def {
                name: self.name(&parts.required()),
                params: self.params(parts),
                body: self.expr(parts.required()),
            }),
            Token::table => Item::Table(Table {
                name: self.name(&parts.required()),
                columns: self.params(parts).unwrap_or_default(),
                rows: self.each(parts, Token::row, Self::row),
            }),
            Token::operand => Item::Operand(OperandKind {
                name: self.name(&parts.required()),
                params: self.params(parts).unwrap_or_default(),
                ty: self.expr(parts.required()),
                alternatives: self.each(parts, Token::alternative, Self::alternative),
            }),
            Token::inst => Item::Inst(Inst {
                name: self.name(&parts.required()),
                inputs: self.fields(parts),
                outputs: self.fields(parts),
                family: self.family(parts),
                clauses: std::iter::from_fn(|| self.clause(parts)).collect(),
            }),
            _ => Item::Rule(Box::new(self.rule(parts))),
        }
    }

    /// Lowers the tokens of one kind that come next.
    pub(super) fn each<T>(
        &mut self,
        parts: &mut Children<'_>,
        token: Token,
        lower: impl Fn(&mut Self, Pair<'_>) -> T,
    ) -> Vec<T> {
        parts.all(token).into_iter().map(|pair| lower(self, pair)).collect()
    }

    /// The expressions in an optional part such as `requires a, b`.
    fn listed(&mut self, parts: &mut Children<'_>, token: Token) -> Vec<Expr> {
        parts.optional(token).map(|pair| self.rest(&mut Children::of(pair))).unwrap_or_default()
    }

    fn params(&mut self, parts: &mut Children<'_>) -> Option<Vec<Ident>> {
        parts.optional(Token::params).map(|params| self.names(params))
    }

    pub(super) fn bound_names(&mut self, parts: &mut Children<'_>) -> Names {
        self.params(parts).map_or_else(|| Names::One(self.name(&parts.required())), Names::Tuple)
    }

    fn row(&mut self, pair: Pair<'_>) -> Row {
        let span = self.span(&pair);
        let parts = &mut Children::of(pair);
        let entries = self.each(parts, Token::entry, |this, entry| {
            let mut parts = Children::of(entry);
            (this.name(&parts.required()), parts.next().map(|spelling| this.expr(spelling)))
        });
        let cells = self.listed(parts, Token::cells);
        Row { span, entries, cells, requires: self.listed(parts, Token::requires) }
    }

    fn alternative(&mut self, pair: Pair<'_>) -> Alternative {
        let parts = &mut Children::of(pair);
        Alternative {
            pattern: self.expr(parts.required()),
            condition: self.listed(parts, Token::condition).pop(),
            text: self.expr(parts.required()),
        }
    }

    fn fields(&mut self, parts: &mut Children<'_>) -> Vec<Field> {
        let Some(fields) = parts.optional(Token::fields) else { return Vec::new() };
        self.each(&mut Children::of(fields), Token::field, |this, field| {
            let mut parts = Children::of(field);
            Field {
                name: this.name(&parts.required()),
                shape: this.expr(parts.required()),
                default: parts.next().map(|default| this.expr(default)),
            }
        })
    }

    fn family(&mut self, parts: &mut Children<'_>) -> Family {
        let bindings = parts.optional(Token::family).map(|family| {
            self.each(&mut Children::of(family), Token::binding, |this, binding| {
                let parts = &mut Children::of(binding);
                Binding {
                    names: this.bound_names(parts),
                    table: parts.optional(Token::name).map(|table| this.name(&table)),
                    values: this.expr(parts.required()),
                }
            })
        });
        Family {
            bindings: bindings.unwrap_or_default(),
            filters: self.listed(parts, Token::filter),
        }
    }

    fn clause(&mut self, clauses: &mut Children<'_>) -> Option<Clause> {
        let pair = clauses.next()?;
        let token = pair.as_rule();
        let parts = &mut Children::of(pair);
        Some(match token {
            Token::asm => Clause::Asm(self.expr(parts.required())),
            Token::intrinsic => Clause::Intrinsic {
                name: self.expr(parts.required()),
                args: self.args(parts, Token::args),
                with: self.args(parts, Token::with).unwrap_or_default(),
                tail: self.tail(parts),
            },
            Token::matches => Clause::Match {
                pattern: self.expr(parts.required()),
                with: self.args(parts, Token::with).unwrap_or_default(),
                tail: self.tail(parts),
            },
            Token::computes => Clause::Computes {
                result: self.expr(parts.required()),
                condition: self.listed(parts, Token::condition).pop(),
            },
            Token::effects => Clause::Effects {
                names: self.each(parts, Token::name, |this, name| this.name(&name)),
                condition: self.listed(parts, Token::condition).pop(),
            },
            Token::requires => Clause::Requires {
                predicates: self.rest(parts),
                condition: self.listed(clauses, Token::condition).pop(),
            },
            _ => Clause::Unknown(self.name(&parts.required())),
        })
    }

    fn tail(&mut self, parts: &mut Children<'_>) -> Tail {
        Tail {
            condition: self.listed(parts, Token::condition).pop(),
            requires: self.listed(parts, Token::requires),
            priority: self.listed(parts, Token::priority).pop(),
        }
    }

    fn rule(&mut self, parts: &mut Children<'_>) -> Rule {
        let kind = match parts.required().as_str() {
            "pattern" => RuleKind::Pattern,
            "combine" => RuleKind::Combine,
            "expand" => RuleKind::Expand,
            _ => RuleKind::Upgrade,
        };
        let head = parts.required();
        let span = self.span(&head);
        let head = if head.as_rule() == Token::call_head {
            let parts = &mut Children::of(head);
            let name = self.expr(parts.required());
            Head::Intrinsic { name, args: self.args(parts, Token::args).unwrap_or_default() }
        } else {
            Head::Pattern(self.expr(head))
        };
        Rule {
            kind,
            span,
            head,
            returns: self.listed(parts, Token::returns).pop(),
            family: self.family(parts),
            tail: self.tail(parts),
            result: self.expr(parts.required()),
        }
    }
}
