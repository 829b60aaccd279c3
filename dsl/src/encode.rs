//! Writes a checked model as tables.

use ptx_isel_tables::layout::{self, Header, Phase, Tree, bucket};
use ptx_isel_tables::{BinaryOp, Expr, List, Op, Ref, Str, Type, Writer};
use rustc_hash::FxHashMap;

use crate::check::{RankedRules, Variant};
use crate::interface::Interface;
use crate::model::{Arg, Intrinsic, Model, Operand, Param, Piece, RuleRoot, Source, Step};
use crate::source::{Sources, Span};
use crate::term::{Leaf, Term};
use crate::tree::{self, Candidate};

pub fn encode(
    model: &Model,
    ranked: &RankedRules,
    sources: &Sources,
    interface: &Interface,
) -> Vec<u8> {
    let mut encoder = Encoder {
        model,
        ranked,
        sources,
        writer: Writer::default(),
        forms: vec![None; model.forms.len()],
        kinds: FxHashMap::default(),
        quotes: FxHashMap::default(),
        origins: FxHashMap::default(),
    };
    let header = encoder.header(interface);
    encoder.writer.finish(header)
}

struct Encoder<'a> {
    model: &'a Model,
    ranked: &'a RankedRules,
    sources: &'a Sources,
    writer: Writer,
    forms: Vec<Option<Ref<layout::Form>>>,
    kinds: FxHashMap<usize, Tree>,
    quotes: FxHashMap<Span, Str>,
    origins: FxHashMap<Span, Str>,
}

impl Encoder<'_> {
    fn header(&mut self, interface: &Interface) -> Header {
        let targets = &self.model.targets;
        let predicates = self.list(&targets.predicates, |this, predicate| layout::Predicate {
            name: this.writer.str(&predicate.name),
            test: this.expr(&predicate.test),
        });
        let mut trees = vec![None; Op::ALL.len() * Phase::ALL.len()];
        for &op in Op::ALL {
            for &phase in Phase::ALL {
                trees[phase.tree_index(op)] = self.tree(phase, RuleRoot::Op(op));
            }
        }
        let mut buckets = vec![Vec::new(); self.model.intrinsics.len() / 2 + 1];
        let mut intrinsics = Vec::with_capacity(self.model.intrinsics.len());
        for (index, intrinsic) in self.model.intrinsics.iter().enumerate() {
            intrinsics.push(self.intrinsic(index, intrinsic));
            let at = bucket(intrinsic.name.as_bytes(), buckets.len());
            buckets[at].push(intrinsics[index]);
        }
        Header {
            processors: self.writer.list(&targets.processors),
            versions: self.writer.list(&targets.versions),
            predicates,
            trees: self.writer.list(&trees),
            intrinsics: self.list(&buckets, |this, bucket| this.writer.list(bucket)),
            functions: interface.encode(&intrinsics, &mut self.writer),
        }
    }

    fn list<T, U: ptx_isel_tables::Record>(
        &mut self,
        items: &[T],
        encode: impl Fn(&mut Self, &T) -> U,
    ) -> List<U> {
        let mut encoded = Vec::with_capacity(items.len());
        for item in items {
            encoded.push(encode(self, item));
        }
        self.writer.list(&encoded)
    }

    fn intrinsic(&mut self, index: usize, intrinsic: &Intrinsic) -> Ref<layout::Intrinsic> {
        let param = |_: &mut Self, &Param { ty, count, constant }: &Param| layout::Param {
            ty,
            count,
            constant,
        };
        let entry = layout::Intrinsic {
            name: self.writer.str(&intrinsic.name),
            params: self.list(&intrinsic.params, param),
            results: self.list(&intrinsic.results, param),
            effects: intrinsic.effects,
            spaces: intrinsic.spaces,
            select: self.tree(Phase::Select, RuleRoot::Intrinsic(index)),
            expand: self.tree(Phase::Expand, RuleRoot::Intrinsic(index)),
        };
        self.writer.add(entry)
    }

    fn tree(&mut self, phase: Phase, root: RuleRoot) -> Tree {
        let variants =
            self.ranked.get(&(if phase == Phase::Legal { Phase::Select } else { phase }, root))?;
        let mut candidates = Vec::new();
        for variant in variants {
            let rule = &self.model.rules[variant.rule];
            if phase != Phase::Legal || !rule.pattern.is_nested {
                let is_unconditional = rule.conditions.is_empty();
                candidates.push(Candidate {
                    tests: &variant.tests,
                    rule: self.rule(variant, phase),
                    is_unconditional,
                });
            }
        }
        tree::build(&candidates, &mut self.writer)
    }

    fn rule(&mut self, variant: &Variant, phase: Phase) -> Ref<layout::Rule> {
        let rule = &self.model.rules[variant.rule];
        let checks = self.list(&rule.conditions.checks, |this, check| layout::Check {
            test: this.expr(&variant.term(&check.test)),
            text: *this
                .quotes
                .entry(check.span)
                .or_insert_with(|| this.writer.str(&this.sources.quote(check.span))),
        });
        let needs = self.list(&rule.conditions.needs, |this, need| layout::Need {
            predicate: need.predicate,
            when: (!need.when.is_true()).then(|| this.expr(&variant.term(&need.when))),
        });
        // Legality asks only whether some rule applies. Leaving the rest out lets the writer
        // merge the branches that differ in nothing else.
        let (steps, results, tests, origin) = match phase {
            Phase::Legal => (&[][..], &[][..], &[][..], self.writer.str("")),
            _ => (&rule.steps[..], &rule.results[..], &variant.tests[..], self.origin(rule.span)),
        };
        let is_in_order = (0..).zip(results).all(|(at, result)| result.source == Source::Temp(at));
        let is_direct = is_in_order
            && matches!(steps, [only] if self.model.result_count(only) == results.len());
        let entry = layout::Rule {
            checks,
            needs,
            steps: self.list(steps, |this, step| this.step(step, variant)),
            results: (!is_direct).then(|| self.args(results, variant)),
            origin,
            tests: self.list(tests, |this, test| layout::Test {
                query: test.query,
                path: test.path,
                answers: this.list(&test.answers, |_, &answer| answer as u32),
            }),
        };
        self.writer.add(entry)
    }

    fn origin(&mut self, span: Span) -> Str {
        *self.origins.entry(span).or_insert_with(|| self.writer.str(&self.sources.origin(span)))
    }

    fn step(&mut self, step: &Step, variant: &Variant) -> layout::Step {
        match step {
            Step::Inst { form, args, guard } => layout::Step::Inst {
                form: self.form(*form),
                args: self.args(args, variant),
                guard: guard.as_ref().map(|(predicate, negated)| {
                    let predicate = self.arg(predicate, variant);
                    let guard =
                        layout::Guard { predicate: self.writer.add(predicate), negated: *negated };
                    self.writer.add(guard)
                }),
            },
            Step::Op { operation, ty, args } => {
                let operation = layout::Operation {
                    op: operation.op,
                    ty: self.expr(&variant.term(ty)),
                    attrs: self.list(&operation.attrs, |this, (attr, value)| layout::AttrValue {
                        attr: *attr,
                        value: this.expr(&variant.term(value)),
                    }),
                    flags: operation.flags,
                    inherits: operation.inherits,
                };
                layout::Step::Op {
                    operation: self.writer.add(operation),
                    args: self.args(args, variant),
                }
            }
        }
    }

    /// Runs of consecutive values, which matrix instructions are full of, take one entry.
    fn args(&mut self, args: &[Arg], variant: &Variant) -> List<layout::Arg> {
        use layout::Arg::{Operands, Temps};
        let mut encoded = Vec::new();
        for arg in args {
            match (encoded.last_mut(), self.arg(arg, variant)) {
                (Some(Operands { first, count }), Operands { first: next, .. })
                | (Some(Temps { first, count }), Temps { first: next, .. })
                    if *first + *count == next =>
                {
                    *count += 1;
                }
                (_, next) => encoded.push(next),
            }
        }
        self.writer.list(&encoded)
    }

    fn arg(&mut self, arg: &Arg, variant: &Variant) -> layout::Arg {
        match &arg.source {
            Source::Matched { path, .. } => {
                let path = variant.path(*path);
                let mut steps = path.steps();
                match (steps.next(), steps.next()) {
                    (Some(operand), None) => {
                        layout::Arg::Operands { first: operand as u32, count: 1 }
                    }
                    _ => layout::Arg::Matched { path },
                }
            }
            Source::Temp(first) => layout::Arg::Temps { first: *first, count: 1 },
            Source::Const(Term::Int(value))
                if let (Ok(value), Some(ty)) = (i32::try_from(*value), arg.ty.known_type()) =>
            {
                layout::Arg::Known { value: value as u32, ty }
            }
            Source::Const(value) => layout::Arg::Const {
                value: self.expr(&variant.term(value)),
                ty: self.expr(&variant.term(&arg.ty)),
            },
        }
    }

    fn form(&mut self, index: usize) -> Ref<layout::Form> {
        if let Some(known) = self.forms[index] {
            return known;
        }
        let form = &self.model.forms[index];
        let entry = layout::Form {
            template: self.pieces(&form.template),
            inputs: self.operands(&form.inputs),
            outputs: self.operands(&form.outputs),
            effects: form.effects,
            unguardable: (!form.unguardable.is_false()).then(|| self.expr(&form.unguardable)),
            name: self.writer.str(&form.name.text),
        };
        *self.forms[index].insert(self.writer.add(entry))
    }

    fn operands(&mut self, operands: &[Operand]) -> List<layout::Operand> {
        let mut encoded: Vec<layout::Operand> = Vec::new();
        for shape in operands.iter().map(|operand| &operand.shape).filter(|shape| shape.len() > 0) {
            let (accepts, ty) = (shape.accepts, shape.ty.register().unwrap_or(Type::I64));
            let kind = shape.kind.and_then(|kind| self.kind(kind));
            match encoded.last_mut() {
                Some(last) if (last.accepts, last.ty, last.kind) == (accepts, ty, kind) => {
                    last.count += shape.len()
                }
                _ => encoded.push(layout::Operand { accepts, ty, count: shape.len(), kind }),
            }
        }
        self.writer.list(&encoded)
    }

    fn kind(&mut self, kind: usize) -> Tree {
        if !self.kinds.contains_key(&kind) {
            let tree = self.tree(Phase::Select, RuleRoot::Kind(kind));
            self.kinds.insert(kind, tree);
        }
        self.kinds[&kind]
    }

    fn pieces(&mut self, pieces: &[Piece]) -> List<layout::Piece> {
        self.list(pieces, |this, piece| match piece {
            Piece::Text(text) => layout::Piece::Text { text: this.writer.str(text) },
            &Piece::Operands { first, count } => layout::Piece::Operands { first, count },
            Piece::Choice(index, texts) => layout::Piece::Choice {
                index: this.expr(index),
                texts: this.list(texts, |this, text| this.writer.str(text)),
            },
            Piece::Number(value) => layout::Piece::Number { value: this.expr(value) },
            Piece::If(test, then) => {
                layout::Piece::If { test: this.expr(test), then: this.pieces(then) }
            }
        })
    }

    fn expr(&mut self, term: &Term) -> Ref<Expr> {
        let expr = match term {
            &Term::Int(number) => match i64::try_from(number) {
                Ok(number) => Expr::Int { low: number as u32, high: (number >> 32) as u32 },
                Err(_) => {
                    let (a, b) = (self.expr(&Term::Int(number >> 32)), self.expr(&Term::Int(32)));
                    let a = self.writer.add(Expr::Binary { op: BinaryOp::Shl, a, b });
                    Expr::Binary {
                        op: BinaryOp::BitOr,
                        a,
                        b: self.expr(&Term::Int(number & 0xFFFF_FFFF)),
                    }
                }
            },
            &Term::Leaf(leaf) => match leaf {
                Leaf::Query(query, path) => Expr::Query { query, path },
                Leaf::Same(a, b) => Expr::Same { a, b },
                Leaf::Operand(index) => Expr::Operand { index },
                Leaf::Predicate(index) => Expr::Predicate { index },
                Leaf::Setting(setting, argument) => Expr::Setting { setting, argument },
            },
            Term::Unary(op, a) => Expr::Unary { op: *op, a: self.expr(a) },
            Term::Binary(op, a, b) => Expr::Binary { op: *op, a: self.expr(a), b: self.expr(b) },
            Term::If(test, then, otherwise) => Expr::If {
                test: self.expr(test),
                then: self.expr(then),
                otherwise: self.expr(otherwise),
            },
            Term::Map(index, values) => Expr::Map {
                index: self.expr(index),
                values: self.list(values, |_, &value| value as u32),
            },
        };
        self.writer.add(expr)
    }
}
