//! Walks decision trees: the one matcher behind combining, expansion, legality and selection.

use std::cell::Cell;
use std::ops::ControlFlow;

use ptx_isel_tables::layout::{Form, Need, Node, Phase, Rule, Tree};
use ptx_isel_tables::{Expr, List, Op, Path, Query, Ref, Tables, Target, Type, Word};

use super::shape::Memory;
use super::trace::Tracer;
use super::{InstructionSet, IntrinsicId};
use crate::ir::{Function, Value};

/// An instruction set on one target, whose predicates are then just bits.
pub struct Rules<'a> {
    pub isa: &'a InstructionSet<'a>,
    pub target: Target,
    pub(super) layers: Vec<Layer<'a>>,
    pub(super) memory: Memory,
    /// The rules that have fired, if anyone wants to know.
    pub tracer: Option<Box<Tracer>>,
}

/// What [`Rules`] have worked out, without their borrow of the instruction set.
pub struct Learnt {
    target: Target,
    predicates: Vec<Vec<bool>>,
    memory: Memory,
}

pub struct Layer<'a> {
    pub tables: Tables<'a>,
    pub index: u32,
    trees: List<Tree>,
    pub predicates: Vec<bool>,
}

/// The instruction that rules are tried on.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub func: &'a Function,
    pub root: Value,
    /// For each value, 1 if it has one use, in its own block. Empty before selection.
    pub uses: &'a [u8],
}

/// A rule that applies.
#[derive(Clone, Copy)]
pub struct Match<'a> {
    pub layer: &'a Layer<'a>,
    pub rule: Ref<Rule>,
}

/// One form of an instruction: its layer, and its place there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FormId(u32);

const LAYER_SHIFT: u32 = 26;

impl<'a> Rules<'a> {
    pub fn new(isa: &'a InstructionSet<'a>, target: Target) -> Rules<'a> {
        let layer = |(index, &tables): (u32, &Tables<'a>)| {
            let header = tables.header();
            let mut predicates = Vec::with_capacity(tables.len(header.predicates));
            for predicate in tables.iter(header.predicates) {
                let holds =
                    tables.eval(predicate.test, &|leaf| about_target(leaf, target, &predicates));
                predicates.push(holds != 0);
            }
            Layer { tables, index, trees: header.trees, predicates }
        };
        Rules {
            isa,
            target,
            layers: (0..).zip(&isa.layers).map(layer).collect(),
            memory: Memory::default(),
            tracer: None,
        }
    }

    /// Picks up where [`Rules::suspend`] left off, with the same instruction set.
    pub fn resume(isa: &'a InstructionSet<'a>, learnt: Learnt) -> Rules<'a> {
        let Learnt { target, predicates, memory } = learnt;
        let layer = |((index, &tables), predicates): ((u32, &Tables<'a>), _)| Layer {
            tables,
            index,
            trees: tables.header().trees,
            predicates,
        };
        let layers = (0..).zip(&isa.layers).zip(predicates).map(layer).collect();
        Rules { isa, target, layers, memory, tracer: None }
    }

    pub fn suspend(self) -> Learnt {
        let predicates = self.layers.into_iter().map(|layer| layer.predicates).collect();
        Learnt { target: self.target, predicates, memory: self.memory }
    }

    /// What [`Rules::find`] gives, without the help of memory.
    #[inline(never)]
    pub(super) fn search(&self, phase: Phase, subject: Subject<'_>) -> Option<Match<'_>> {
        self.trees(phase, subject, |layer, tree| self.find_in(layer, tree, subject))
    }

    pub fn find_in<'r>(
        &'r self,
        layer: &'r Layer<'r>,
        tree: Ref<Node>,
        subject: Subject<'_>,
    ) -> Option<Match<'r>> {
        layer.walk(tree, subject, |rule, is_certain| {
            match is_certain || self.holds(layer, rule, subject) {
                true => ControlFlow::Break(Match { layer, rule }),
                false => ControlFlow::Continue(()),
            }
        })
    }

    #[inline(never)]
    fn holds(&self, layer: &Layer<'_>, rule: Ref<Rule>, subject: Subject<'_>) -> bool {
        let Rule { checks, needs, .. } = layer.tables.get(rule);
        layer.tables.iter(needs).all(|need| self.is_met(layer, need, subject))
            && layer.tables.iter(checks).all(|check| self.eval(layer, check.test, subject) != 0)
    }

    /// Offers `search` the subject's tree in each layer, newest first, until it finds something.
    pub(super) fn trees<'r, T>(
        &'r self,
        phase: Phase,
        subject: Subject<'_>,
        mut search: impl FnMut(&'r Layer<'r>, Ref<Node>) -> Option<T>,
    ) -> Option<T> {
        let inst = &subject.func[subject.root];
        let mut intrinsic = (inst.op == Op::Intrinsic).then_some(IntrinsicId(inst.data));
        for layer in self.layers.iter().rev() {
            let own = intrinsic.filter(|id| id.layer() == layer.index as usize);
            let tree = match (own, phase) {
                (Some(id), Phase::Select | Phase::Legal) => self.isa.intrinsic(id).1.select,
                (Some(id), Phase::Expand) => self.isa.intrinsic(id).1.expand,
                _ => layer.tables.item(layer.trees, phase.tree_index(inst.op)),
            };
            if let Some(found) = tree.and_then(|tree| search(layer, tree)) {
                return Some(found);
            }
            if let Some(id) = own.filter(|_| layer.index > 0) {
                intrinsic = self.isa.older_intrinsic(id);
            }
        }
        None
    }

    #[inline]
    pub(super) fn is_met(&self, layer: &Layer<'_>, need: Need, subject: Subject<'_>) -> bool {
        layer.predicates[need.predicate as usize]
            || need.when.is_some_and(|when| self.eval(layer, when, subject) == 0)
    }

    #[inline]
    pub fn eval(&self, layer: &Layer<'_>, expr: Ref<Expr>, subject: Subject<'_>) -> i128 {
        layer.tables.eval(expr, &|leaf| self.leaf(layer, leaf, subject))
    }

    /// The value of an expression, unless it takes a question that `may_ask` does not allow.
    /// Evaluation stops early, so only the questions that it does ask count.
    pub fn eval_within(
        &self,
        layer: &Layer<'_>,
        expr: Ref<Expr>,
        subject: Subject<'_>,
        may_ask: impl Fn(Query, Path) -> bool,
    ) -> Option<i128> {
        let is_within = Cell::new(true);
        let value = layer.tables.eval(expr, &|leaf| {
            match leaf {
                Expr::Query { query, path } if may_ask(query, path) => {}
                Expr::Query { .. } | Expr::Same { .. } => is_within.set(false),
                _ => {}
            }
            if is_within.get() { self.leaf(layer, leaf, subject) } else { 0 }
        });
        is_within.get().then_some(value)
    }

    #[inline(always)]
    fn leaf(&self, layer: &Layer<'_>, leaf: Expr, subject: Subject<'_>) -> i128 {
        match leaf {
            Expr::Query { query, path } => subject.answer(query, subject.at(path)),
            Expr::Same { a, b } => subject.func.same(subject.at(a), subject.at(b)).into(),
            other => about_target(other, self.target, &layer.predicates),
        }
    }

    #[inline]
    pub fn eval_type(&self, layer: &Layer<'_>, expr: Ref<Expr>, subject: Subject<'_>) -> Type {
        Type::from_word(self.eval(layer, expr, subject) as u32)
    }

    /// Evaluates a part of a template, given the instruction's immediates.
    #[inline]
    pub fn eval_printed(
        &self,
        layer: &Layer<'_>,
        expr: Ref<Expr>,
        operand: impl Fn(usize) -> i128,
    ) -> i128 {
        layer.tables.eval(expr, &|leaf| match leaf {
            Expr::Operand { index } => operand(index as usize),
            other => about_target(other, self.target, &layer.predicates),
        })
    }

    #[inline]
    pub fn form(&self, id: FormId) -> (&Layer<'a>, Form) {
        let layer = &self.layers[(id.0 >> LAYER_SHIFT) as usize];
        (layer, layer.tables.get(Ref::from_word(id.0 & ((1 << LAYER_SHIFT) - 1))))
    }
}

#[inline]
fn about_target(leaf: Expr, target: Target, predicates: &[bool]) -> i128 {
    match leaf {
        Expr::Predicate { index } => predicates[index as usize].into(),
        Expr::Setting { setting, argument } => target.setting(setting, argument),
        _ => 0,
    }
}

impl Layer<'_> {
    pub fn form_id(&self, form: Ref<Form>) -> FormId {
        FormId(self.index << LAYER_SHIFT | form.to_word())
    }

    /// Offers `visit` the rules whose shape the subject has, best first, until it breaks. It
    /// is also told whether a rule is free of conditions.
    #[inline(always)]
    pub(super) fn walk<T>(
        &self,
        mut node: Ref<Node>,
        subject: Subject<'_>,
        mut visit: impl FnMut(Ref<Rule>, bool) -> ControlFlow<T>,
    ) -> Option<T> {
        loop {
            node = match self.tables.get(node) {
                Node::Accept { rule } => return visit(rule, true).break_value(),
                Node::Try { rule, otherwise } => match visit(rule, false) {
                    ControlFlow::Break(found) => return Some(found),
                    ControlFlow::Continue(()) => otherwise?,
                },
                question => self.follow(question, subject)?,
            };
        }
    }

    /// The branch that the subject's answer to a node's question takes.
    #[inline(always)]
    pub(super) fn follow(&self, question: Node, subject: Subject<'_>) -> Tree {
        match question {
            Node::ByClass { path, next } => {
                self.tables.item(next, subject.func[subject.at(path)].ty.class() as usize)
            }
            Node::Switch { query, path, cases, otherwise } => {
                let value = subject.at(path);
                let answer = match query {
                    Query::Op => subject.func[value].op as i32,
                    _ => match i32::try_from(subject.answer(query, value)) {
                        Ok(answer) => answer,
                        Err(_) => return otherwise,
                    },
                };
                let case = self.tables.iter(cases).find(|case| case.answer as i32 == answer);
                case.map_or(otherwise, |case| case.next)
            }
            Node::Accept { .. } | Node::Try { .. } => None,
        }
    }
}

impl<'a> Subject<'a> {
    #[inline]
    pub fn new(func: &'a Function, root: Value) -> Subject<'a> {
        Subject { func, root, uses: &[] }
    }

    #[inline(always)]
    pub fn at(self, path: Path) -> Value {
        path.steps().fold(self.root, |value, operand| self.func.arg(value, operand))
    }

    #[inline(always)]
    pub(super) fn answer(self, query: Query, value: Value) -> i128 {
        let (func, inst) = (self.func, &self.func[value]);
        match query {
            Query::Op => inst.op as i128,
            Query::Class => inst.ty.class() as i128,
            Query::Type => inst.ty.to_word().into(),
            Query::ArgCount => func.args(value).len() as i128,
            Query::ResultCount => func.result_count(value) as i128,
            Query::Signed => func.signed(value).unwrap_or(0).into(),
            // A negative number of more than 64 bits is at least very large.
            Query::Unsigned if inst.ty.bits() > 64 && func.signed(value) < Some(0) => i128::MAX,
            Query::Unsigned => inst.bits().unwrap_or(0).into(),
            Query::Once => (self.uses.get(value.index()) == Some(&1)).into(),
            Query::KnownZeros => func.known_zeros(value).into(),
            Query::Largest => func.largest(value).map_or(i128::MAX, i128::from),
            Query::Attr(attr) => inst.attrs.get::<u32>(attr).into(),
            Query::Flag(flag) => inst.flags.has(flag).into(),
        }
    }
}
