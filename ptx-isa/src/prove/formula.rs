//! Bit vectors that are not known: a graph of primitives over named inputs.

use std::cell::RefCell;

use ptx_isel_exact::Exact;
use ptx_isel_semantics::{Bits, Operation, Primitive};
use ptx_isel_tables::Type;
use rustc_hash::FxHashMap;

/// A node's place in its formula, which is after those of its operands.
pub type Id = usize;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Node {
    Input(Input),
    Constant(Exact),
    Binary(Primitive, Id, Id),
    Slice { of: Id, start: u32 },
    Extend { of: Id, signed: bool },
    Select(Id, Id, Id),
    Rounded(Operation, Vec<Id>),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Input {
    pub name: String,
    pub ty: Type,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    /// Something that the rule's author has named.
    Named,
    /// Bits that nothing determines.
    Junk,
    Flag,
    /// What an analysis fails to know of a value. With 0, it knows all.
    Doubt,
}

impl Node {
    fn operands(&self) -> Vec<Id> {
        match *self {
            Node::Input(_) | Node::Constant(_) => Vec::new(),
            Node::Binary(_, a, b) => vec![a, b],
            Node::Slice { of, .. } | Node::Extend { of, .. } => vec![of],
            Node::Select(test, then, otherwise) => vec![test, then, otherwise],
            Node::Rounded(_, ref args) => args.clone(),
        }
    }

    /// `None` for an input, or if an operand is not known.
    fn value<'v>(&self, width: u32, known: impl Fn(Id) -> Option<&'v Exact>) -> Option<Exact> {
        Some(match *self {
            Node::Input(_) => return None,
            Node::Constant(ref value) => value.clone(),
            Node::Binary(primitive, a, b) => known(a)?.primitive(primitive, known(b)?),
            Node::Slice { of, start } => known(of)?.slice(start, width),
            Node::Extend { of, signed } => known(of)?.extend(width, signed),
            Node::Select(test, a, b) => known(test)?.select(known(a)?, known(b)?),
            Node::Rounded(operation, ref args) => {
                let args: Option<Vec<_>> = args.iter().map(|&arg| known(arg).cloned()).collect();
                Exact::rounded(operation, &args?)?
            }
        })
    }
}

/// The values of some of a formula's nodes.
pub type Values = Vec<Option<Exact>>;

/// Each node, with its width.
#[derive(Default)]
pub struct Formula(pub Vec<(Node, u32)>);

impl Formula {
    /// The nodes that `roots` depend on, in order.
    pub fn cone(&self, roots: &[Id]) -> Vec<Id> {
        let mut is_needed = vec![false; self.0.len()];
        let mut pending = roots.to_vec();
        while let Some(id) = pending.pop() {
            if !std::mem::replace(&mut is_needed[id], true) {
                pending.extend(self.0[id].0.operands());
            }
        }
        (0..self.0.len()).filter(|&id| is_needed[id]).collect()
    }

    pub fn is_surely_false(&self, truth: Id) -> bool {
        matches!(&self.0[truth].0, Node::Constant(value) if value.is_zero())
    }

    pub fn inputs(&self) -> impl Iterator<Item = (Id, &Input)> {
        self.0.iter().enumerate().filter_map(|(id, (node, _))| match node {
            Node::Input(input) => Some((id, input)),
            _ => None,
        })
    }

    /// Works out the nodes of a cone, given the values of its inputs.
    pub fn evaluate(&self, cone: &[Id], values: &mut Values) {
        for &id in cone {
            let (node, width) = &self.0[id];
            if let Some(value) = node.value(*width, |operand| values[operand].as_ref()) {
                values[id] = Some(value);
            }
        }
    }
}

/// Builds a formula in which equal nodes are one, and what is obvious is folded. That alone proves
/// many rules, and lets the solver see that both sides of others share their costly part.
#[derive(Default)]
pub struct Graph {
    formula: RefCell<Formula>,
    ids: RefCell<FxHashMap<(Node, u32), Id>>,
}

#[derive(Clone, Copy)]
pub struct Unknown<'g> {
    graph: &'g Graph,
    pub id: Id,
}

impl Graph {
    /// The same name and type give the same input.
    pub fn input(&self, name: &str, ty: Type) -> Unknown<'_> {
        self.input_as(Role::Named, name, ty)
    }

    pub fn input_as(&self, role: Role, name: impl ToString, ty: Type) -> Unknown<'_> {
        self.add(Node::Input(Input { name: name.to_string(), ty, role }), ty.bits())
    }

    /// Bits that may be anything, and differ from all others.
    pub fn junk(&self, width: u32) -> Unknown<'_> {
        let next = self.formula.borrow().0.len();
        self.input_as(Role::Junk, next, Type::int(width))
    }

    pub fn constant(&self, width: u32, value: i128) -> Unknown<'_> {
        self.exactly(&Exact::of(width, value))
    }

    pub fn truth(&self, holds: bool) -> Unknown<'_> {
        self.constant(1, holds.into())
    }

    /// A copy of a node of another formula, with one input replaced by a constant if any is given.
    pub fn copy(&self, formula: &Formula, root: Id, fixed: Option<(Id, &Exact)>) -> Unknown<'_> {
        let mut copies = FxHashMap::<Id, Unknown<'_>>::default();
        for id in formula.cone(&[root]) {
            let (ref node, width) = formula.0[id];
            let copy = match *node {
                _ if let Some((_, value)) = fixed.filter(|&(input, _)| input == id) => {
                    self.exactly(value)
                }
                Node::Input(_) | Node::Constant(_) => self.add(node.clone(), width),
                Node::Binary(primitive, a, b) => copies[&a].primitive(primitive, &copies[&b]),
                Node::Slice { of, start } => copies[&of].slice(start, width),
                Node::Extend { of, signed } => copies[&of].extend(width, signed),
                Node::Select(test, a, b) => copies[&test].select(&copies[&a], &copies[&b]),
                Node::Rounded(operation, ref args) => {
                    let args = args.iter().map(|arg| copies[arg].id).collect();
                    self.add(Node::Rounded(operation, args), width)
                }
            };
            copies.insert(id, copy);
        }
        copies[&root]
    }

    pub fn exactly(&self, value: &Exact) -> Unknown<'_> {
        self.add(Node::Constant(value.clone()), value.width())
    }

    pub fn finish(&self) -> Formula {
        self.formula.take()
    }

    fn add(&self, node: Node, width: u32) -> Unknown<'_> {
        let nodes = &mut self.formula.borrow_mut().0;
        let known = |id: Id| match &nodes[id].0 {
            Node::Constant(value) => Some(value),
            _ => None,
        };
        let entry = (node.value(width, known).map_or(node, Node::Constant), width);
        let id = *self.ids.borrow_mut().entry(entry).or_insert_with_key(|entry| {
            nodes.push(entry.clone());
            nodes.len() - 1
        });
        Unknown { graph: self, id }
    }
}

impl Unknown<'_> {
    fn node(&self) -> Node {
        self.graph.formula.borrow().0[self.id].0.clone()
    }

    fn at(&self, id: Id) -> Self {
        Unknown { id, ..*self }
    }

    /// Its logarithm, if it is known to be a power of two.
    fn exponent(&self) -> Option<Self> {
        let Node::Constant(known) = self.node() else { return None };
        let number = known.unsigned();
        (number.magnitude().count_ones() == 1).then(|| self.like((number.bits() - 1).into()))
    }

    /// Whether it is known to be this number.
    pub fn is_surely(&self, value: i128) -> bool {
        matches!(self.node(), Node::Constant(known) if known == known.like(value))
    }
}

impl Bits for Unknown<'_> {
    fn width(&self) -> u32 {
        self.graph.formula.borrow().0[self.id].1
    }

    fn constant(&self, width: u32, value: i128) -> Self {
        self.graph.constant(width, value)
    }

    fn primitive(&self, primitive: Primitive, other: &Self) -> Self {
        use Primitive::*;
        assert!(primitive == Concat || self.width() == other.width());
        let order = |it: &Self| (matches!(it.node(), Node::Constant(_)), it.id);
        let commutes = matches!(primitive, Add | Mul | And | Or | Xor | Eq);
        let (a, b) =
            if commutes && order(self) > order(other) { (other, self) } else { (self, other) };
        match primitive {
            Eq if a.id == b.id => a.constant(1, 1),
            Add | Sub | Or | Xor | Shl | Lshr | Ashr if b.is_surely(0) => *a,
            Mul if let Some(log) = b.exponent() => a.shl(&log),
            Udiv if let Some(log) = b.exponent() => a.lshr(&log),
            Urem if b.exponent().is_some() => a.and(&b.sub(&b.like(1))),
            And | Mul if b.is_surely(0) => *b,
            And if b.is_surely(-1) => *a,
            Or if b.is_surely(-1) => *b,
            _ => {
                let width = primitive.width(a.width(), b.width());
                self.graph.add(Node::Binary(primitive, a.id, b.id), width)
            }
        }
    }

    fn slice(&self, start: u32, width: u32) -> Self {
        let width_of = |id| self.at(id).width();
        match self.node() {
            _ if width == self.width() => *self,
            Node::Slice { of, start: first } => self.at(of).slice(first + start, width),
            Node::Extend { of, signed } if start == 0 => self.at(of).resize(width, signed),
            Node::Binary(Primitive::Concat, _, low) if start + width <= width_of(low) => {
                self.at(low).slice(start, width)
            }
            Node::Binary(Primitive::Concat, high, low) if start >= width_of(low) => {
                self.at(high).slice(start - width_of(low), width)
            }
            _ => self.graph.add(Node::Slice { of: self.id, start }, width),
        }
    }

    fn extend(&self, width: u32, signed: bool) -> Self {
        match self.node() {
            Node::Extend { of, signed: first } if signed || !first => {
                self.at(of).extend(width, first)
            }
            _ => self.graph.add(Node::Extend { of: self.id, signed }, width),
        }
    }

    fn select(&self, then: &Self, otherwise: &Self) -> Self {
        match self.node() {
            Node::Constant(test) if test.is_zero() => *otherwise,
            Node::Constant(_) => *then,
            _ if then.id == otherwise.id => *then,
            _ => self.graph.add(Node::Select(self.id, then.id, otherwise.id), then.width()),
        }
    }

    fn rounded(operation: Operation, args: &[Self]) -> Option<Self> {
        // A formula holds only what can be evaluated.
        let zeros: Vec<_> = args.iter().map(|arg| Exact::of(arg.width(), 0)).collect();
        let width = Exact::rounded(operation, &zeros)?.width();
        Some(
            args[0]
                .graph
                .add(Node::Rounded(operation, args.iter().map(|arg| arg.id).collect()), width),
        )
    }
}
