//! Remembers how far an instruction's shape alone takes each decision tree.
//!
//! A shape is an operation with its types and attributes, and the operations and types of its first
//! operands. A module has few, and most settle which rule applies. The others say where in the
//! tree the questions about constants and deeper operands begin.

use std::cell::{Cell, OnceCell};

use ptx_isel_tables::layout::{Node, Phase, Rule};
use ptx_isel_tables::{Op, Path, Query, Ref, Word};

use super::matcher::{Layer, Match, Rules, Subject};

/// How many operands a shape describes.
const OPERANDS: usize = 3;
/// It stands for this many operands or results, or more.
const MANY: usize = 15;
/// A small module repeats too few shapes for remembering them to pay.
const LOOKUPS_BEFORE_REMEMBERING: u32 = 1500;
/// The memory is a cache: a collision only costs time.
const SLOTS: usize = 1 << 11;

#[derive(Clone, Copy, Default)]
struct Shape([u64; 4]);

#[derive(Clone, Copy, Default)]
enum Progress {
    #[default]
    Untried,
    /// No rule applies.
    Never,
    Settled {
        layer: u16,
        rule: Ref<Rule>,
    },
    /// No newer layer has a rule, and the oldest goes on from here.
    Open(Ref<Node>),
    /// The shape is no help.
    Unknown,
}

#[derive(Default)]
#[repr(align(64))]
struct Slot {
    shape: Cell<Shape>,
    progress: [Cell<Progress>; Phase::ALL.len()],
}

#[derive(Default)]
pub struct Memory {
    lookups: Cell<u32>,
    slots: OnceCell<Box<[Slot]>>,
}

/// What is remembered about one instruction. It is valid until the next is recalled.
#[derive(Clone, Copy)]
pub struct Recalled<'a>(Option<&'a Slot>);

impl Memory {
    #[cold]
    fn warm_up(&self) {
        self.lookups.set(self.lookups.get() + 1);
        if self.lookups.get() == LOOKUPS_BEFORE_REMEMBERING {
            self.slots.get_or_init(|| std::iter::repeat_with(Slot::default).take(SLOTS).collect());
        }
    }
}

impl Shape {
    #[inline(always)]
    fn slot(self) -> usize {
        let [a, b, c, d] = self.0;
        let mixed = a.wrapping_mul(0x9E37_79B9_7F4A_7C15)
            ^ b.wrapping_mul(0xC2B2_AE3D_27D4_EB4F)
            ^ c.wrapping_mul(0x1656_67B1_9E37_79F9)
            ^ d.wrapping_mul(0xD6E8_FEB8_6659_FD93);
        (mixed >> (u64::BITS - SLOTS.ilog2())) as usize
    }

    /// Comparing word by word keeps a new shape in registers.
    #[inline(always)]
    fn differs(self, other: Shape) -> bool {
        let ([a, b, c, d], [e, f, g, h]) = (self.0, other.0);
        a != e || b != f || c != g || d != h
    }

    #[inline(always)]
    fn of(Subject { func, root, uses }: Subject<'_>) -> Shape {
        let (inst, args) = (&func[root], func.args(root));
        let operand = |index: usize| {
            let Some(&arg) = args.get(index) else { return (0, 0) };
            let is_once = uses.get(arg.index()) == Some(&1);
            (
                func[arg].ty.to_word(),
                ((func[arg].op as u32) << 1 | u32::from(is_once)) << (9 * index),
            )
        };
        let [a, b, c]: [_; OPERANDS] = [operand(0), operand(1), operand(2)];
        let counts = args.len().min(MANY) << 4 | func.result_count(root).min(MANY);
        let head = inst.op as u32 | (counts as u32) << 8 | inst.flags.to_word() << 16;
        let intrinsic = if inst.op == Op::Intrinsic { inst.data } else { 0 };
        let pair = |low: u32, high: u32| u64::from(low) | u64::from(high) << 32;
        Shape([
            pair(head, inst.ty.to_word()),
            pair(inst.attrs.to_word(), intrinsic),
            pair(a.0, b.0),
            pair(c.0, a.1 | b.1 | c.1),
        ])
    }

    /// Whether all instructions of a subject's shape give the same answer.
    fn settles(subject: Subject<'_>, query: Query, path: Path) -> bool {
        let mut steps = path.steps();
        match (steps.next(), steps.next(), query) {
            (None, _, Query::ArgCount) => subject.func.args(subject.root).len() < MANY,
            (None, _, Query::ResultCount) => subject.func.result_count(subject.root) < MANY,
            (None, _, Query::Op | Query::Class | Query::Type | Query::Attr(_) | Query::Flag(_)) => {
                true
            }
            (Some(..OPERANDS), None, Query::Op | Query::Class | Query::Type | Query::Once) => true,
            _ => false,
        }
    }
}

impl Rules<'_> {
    /// The best rule of the newest layer that has one.
    #[inline(always)]
    pub fn find(&self, phase: Phase, subject: Subject<'_>) -> Option<Match<'_>> {
        self.find_recalled(self.recall(subject), phase, subject)
    }

    /// One look-up serves all phases.
    #[inline(always)]
    pub fn recall(&self, subject: Subject<'_>) -> Recalled<'_> {
        let Some(slots) = self.memory.slots.get() else {
            self.memory.warm_up();
            return Recalled(None);
        };
        let shape = Shape::of(subject);
        let slot = &slots[shape.slot()];
        if shape.differs(slot.shape.get()) {
            slot.shape.set(shape);
            slot.progress.iter().for_each(|progress| progress.set(Progress::Untried));
        }
        Recalled(Some(slot))
    }

    #[inline(always)]
    pub fn find_recalled(
        &self,
        recalled: Recalled<'_>,
        phase: Phase,
        subject: Subject<'_>,
    ) -> Option<Match<'_>> {
        let Some(slot) = recalled.0 else { return self.search(phase, subject) };
        let progress = &slot.progress[phase as usize];
        if let Progress::Untried = progress.get() {
            progress.set(self.learn(phase, subject));
        }
        match progress.get() {
            Progress::Never => None,
            Progress::Settled { layer, rule } => {
                Some(Match { layer: &self.layers[layer as usize], rule })
            }
            Progress::Open(node) => self.find_in(&self.layers[0], node, subject),
            Progress::Untried | Progress::Unknown => self.search(phase, subject),
        }
    }

    #[inline(never)]
    fn learn(&self, phase: Phase, subject: Subject<'_>) -> Progress {
        let progress = self.trees(phase, subject, |layer, tree| self.advance(layer, tree, subject));
        progress.unwrap_or(Progress::Never)
    }

    /// Walks a tree for as long as the shape has the answers. `None` if no rule is left.
    fn advance(
        &self,
        layer: &Layer<'_>,
        mut node: Ref<Node>,
        subject: Subject<'_>,
    ) -> Option<Progress> {
        loop {
            let settled = |rule| Some(Progress::Settled { layer: layer.index as u16, rule });
            node = match layer.tables.get(node) {
                Node::Accept { rule } => return settled(rule),
                Node::Try { rule, otherwise } => match self.holds_for_shape(layer, rule, subject) {
                    Some(true) => return settled(rule),
                    Some(false) => otherwise?,
                    None => break,
                },
                Node::ByClass { path, .. } if !Shape::settles(subject, Query::Class, path) => break,
                Node::Switch { query, path, .. } if !Shape::settles(subject, query, path) => break,
                question => layer.follow(question, subject)?,
            };
        }
        Some(if layer.index == 0 { Progress::Open(node) } else { Progress::Unknown })
    }

    /// Whether a rule's conditions hold, if the shape decides that.
    fn holds_for_shape(
        &self,
        layer: &Layer<'_>,
        rule: Ref<Rule>,
        subject: Subject<'_>,
    ) -> Option<bool> {
        let (tables, Rule { checks, needs, .. }) = (layer.tables, layer.tables.get(rule));
        let settles = |query, path| Shape::settles(subject, query, path);
        let truth = |expr| Some(self.eval_within(layer, expr, subject, settles)? != 0);
        let unmet = tables.iter(needs).filter(|need| !layer.predicates[need.predicate as usize]);
        let needs = unmet.map(|need| need.when.map_or(Some(false), |when| Some(!truth(when)?)));
        let mut is_settled = true;
        for holds in needs.chain(tables.iter(checks).map(|check| truth(check.test))) {
            match holds {
                Some(false) => return Some(false),
                holds => is_settled &= holds.is_some(),
            }
        }
        is_settled.then_some(true)
    }
}
