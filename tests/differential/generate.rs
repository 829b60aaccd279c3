//! Makes a random program whose behaviour is defined.

use std::cell::Cell;

use num_bigint::BigInt;

use crate::operations::{self, Form, Operation, named, wrapped};
use crate::program::*;
use crate::random::Random;

const INPUTS: usize = 4;
const EXPRESSION_DEPTH: usize = 3;
const MOST_ACCESSED_BYTES: usize = 64;

pub fn program(seed: u64) -> Program {
    let mut generator =
        Generator { random: Random(seed), callees: vec![], variables: vec![], has_memory: false };
    for _ in 0..generator.random.below(3) {
        let callee = generator.function(4, 3);
        generator.callees.push(callee);
    }
    generator.has_memory = true;
    let main = generator.function(10, 10);
    let Generator { mut random, callees, .. } = generator;
    let mut input = || State {
        variables: main.variables.iter().map(|&ty| random.value(ty)).collect(),
        memory: (0..3 * AREA_SIZE).map(|_| random.below(256) as u8).collect(),
    };
    let inputs = (0..INPUTS).map(|_| input()).collect();
    Program { callees, main, is_kernel: random.one_in(2), inputs }
}

struct Generator {
    random: Random,
    callees: Vec<Function>,
    variables: Vec<Type>,
    has_memory: bool,
}

fn node(ty: Type, kind: Kind, operands: impl Into<Vec<Expression>>) -> Expression {
    Expression { ty, kind, operands: operands.into() }
}

fn apply(operation: &'static Operation, ty: Type, operands: Vec<Expression>) -> Expression {
    node(ty, Kind::Lanewise(Cell::new(operation)), operands)
}

pub fn splat(ty: Type, number: impl Into<BigInt>) -> Expression {
    node(ty, Kind::Constant(vec![wrapped(number.into(), ty.scalar.bits()); ty.lanes()]), [])
}

/// An operation with a constant, worked out at once if `left` is one too.
fn limited(name: &str, left: Expression, right: i64) -> Expression {
    let (ty, operation) = (left.ty, named(name));
    let Kind::Constant(lanes) = &left.kind else {
        return apply(operation, ty, vec![left, splat(ty, right)]);
    };
    let lane = |lane: &BigInt| {
        let operands = &[lane.clone(), wrapped(right.into(), ty.scalar.bits())];
        operation.meaning(&operations::Lane { operands, from: ty.scalar, to: ty.scalar }).unwrap()
    };
    node(ty, Kind::Constant(lanes.iter().map(lane).collect()), [])
}

/// The same value, but never a NaN, so that its bits may be looked at.
fn settled(value: Expression) -> Expression {
    if value.ty.is_float() { apply(named("settle"), value.ty, vec![value]) } else { value }
}

fn is_storable(ty: Type) -> bool {
    ty.scalar.bits().is_multiple_of(8) && ty.bits() <= 8 * MOST_ACCESSED_BYTES
}

/// Run lines can only spell the vectors whose lanes are laid out as an array's are.
fn is_passable(ty: Type) -> bool {
    ty.length.is_none() || is_storable(ty) && ty.scalar.bits().is_power_of_two()
}

impl Generator {
    fn function(&mut self, variables: usize, statements: usize) -> Function {
        self.variables.clear();
        while self.variables.len() < variables {
            let ty = self.some_type();
            self.variables.extend(Some(ty).filter(|&ty| is_passable(ty)));
        }
        let mut body = self.statements(statements, 2);
        body.push(Statement::Assign(0, self.expression(self.variables[0], EXPRESSION_DEPTH)));
        Function { variables: self.variables.clone(), body }
    }

    /// Often that of a variable, so that values flow.
    fn some_type(&mut self) -> Type {
        match self.variables.is_empty() || self.random.one_in(2) {
            true => self.random.any_type(),
            false => *self.random.pick(&self.variables),
        }
    }

    fn block(&mut self, depth: usize) -> Vec<Statement> {
        let count = self.random.below(4);
        self.statements(count, depth)
    }

    fn statements(&mut self, count: usize, depth: usize) -> Vec<Statement> {
        let some = |_| match self.has_memory && self.random.one_in(10) {
            true => self.neighbours(),
            false => vec![self.statement(depth)],
        };
        (0..count).flat_map(some).collect()
    }

    fn statement(&mut self, depth: usize) -> Statement {
        let ty = self.some_type();
        match self.random.below(14) {
            0 if depth > 0 => {
                let arms = vec![self.block(depth - 1), self.block(depth - 1)];
                Statement::Switch(self.expression(Type::integer(1), 2), vec![1.into()], arms)
            }
            1 if depth > 0 && !ty.is_float() && ty.scalar.bits() > 3 => {
                let ty = Type { length: None, ..ty };
                let (first, stride) = (self.random.lane(ty.scalar), self.random.pick(&[1, 1, 3]));
                let case = |index: usize| wrapped(&first + index * stride, ty.bits());
                let cases: Vec<_> = (0..1 + self.random.below(6)).map(case).collect();
                let near = limited("and", self.expression(ty, 2), 7);
                let subject = apply(named("add"), ty, vec![near, splat(ty, first - 1)]);
                let arms = (0..=cases.len()).map(|_| self.block(0)).collect();
                Statement::Switch(subject, cases, arms)
            }
            2 | 3 if depth > 0 => {
                let condition = self.expression(Type::integer(1), 1);
                Statement::Loop(self.block(depth - 1), condition, 1 + self.random.below(4))
            }
            4..=6 if self.has_memory && is_storable(ty) => {
                let (place, [area, index]) = self.place(1);
                Statement::Store(place, [area, index, settled(self.expression(ty, 2))])
            }
            _ => {
                let variable = self.random.below(self.variables.len());
                let depth = self.random.below(EXPRESSION_DEPTH + 1);
                Statement::Assign(variable, self.expression(self.variables[variable], depth))
            }
        }
    }

    fn place(&mut self, depth: usize) -> (Place, [Expression; 2]) {
        let align = 1 << self.random.below(5);
        let place = Place { align, offset: self.random.below(32 / align) * align };
        let area = match self.random.one_in(3) {
            true => self.expression(Type::integer(8), depth),
            false => splat(Type::integer(8), self.random.below(3)),
        };
        let ty = Type::integer(*self.random.pick(&[8, 32, 32, 64]));
        let index = limited("and", self.expression(ty, depth), 32 - align as i64);
        if self.random.one_in(2) {
            return (place, [area, index]);
        }
        // High bits that a constant cancels, which must stay in the index if the sum wraps.
        let high = self.random.lane(ty.scalar) & BigInt::from(-32);
        let moved = apply(named("xor"), ty, vec![index, splat(ty, high.clone())]);
        let add = named(self.random.pick::<&str>(&["add nsw", "add nuw"]));
        let index = apply(add, ty, vec![moved, splat(ty, place.offset - high)]);
        let wide = self.converted(index, Type::integer(64)).expect("integers can be converted");
        (Place { offset: 0, ..place }, [area, wide])
    }

    /// Loads and stores of neighbours, which invite the compiler to merge and so to move them.
    fn neighbours(&mut self) -> Vec<Statement> {
        let variable = self.random.below(self.variables.len());
        let (ty, (first, operands)) = (self.variables[variable], self.place(0));
        let alike: Vec<_> =
            (0..self.variables.len()).filter(|&v| self.variables[v] == ty).collect();
        let (mut statements, mut is_store) = (Vec::new(), self.random.one_in(2));
        let count = if is_storable(ty) { 8 * MOST_ACCESSED_BYTES / ty.bits() } else { 0 };
        for index in 0..count.min(6) {
            let index = if self.random.one_in(5) { self.random.below(index + 1) } else { index };
            let distance = index * ty.bits() / 8;
            let align = 1 << (first.align | distance).trailing_zeros();
            let (place, [area, index]) =
                (Place { align, offset: first.offset + distance }, operands.clone());
            let variable = *self.random.pick(&alike);
            is_store ^= self.random.one_in(5);
            statements.push(if is_store {
                Statement::Store(place, [area, index, settled(self.expression(ty, 1))])
            } else {
                let add = if ty.is_float() { &operations::ON_FLOATS[0] } else { named("add") };
                let old = node(ty, Kind::Variable(variable), []);
                Statement::Assign(
                    variable,
                    apply(add, ty, vec![old, node(ty, Kind::Load(place), [area, index])]),
                )
            });
            if self.random.one_in(6) {
                statements.push(self.statement(0));
            }
        }
        statements
    }

    fn expression(&mut self, ty: Type, depth: usize) -> Expression {
        if depth == 0 || self.random.one_in(8) {
            return self.leaf(ty);
        }
        loop {
            if let Some(expression) = self.inner(ty, depth - 1) {
                return expression;
            }
        }
    }

    /// A constant, or a variable that is converted if need be.
    fn leaf(&mut self, ty: Type) -> Expression {
        let variables = self.variables.clone();
        let first = self.random.below(variables.len());
        let find = |fits: &dyn Fn(Type) -> bool| {
            let mut indices = (first..variables.len()).chain(0..first);
            let index = indices.find(|&index| fits(variables[index]))?;
            Some(node(variables[index], Kind::Variable(index), []))
        };
        let variable =
            find(&|other| other == ty).or_else(|| find(&|other| other.length == ty.length));
        let variable = variable.filter(|_| !self.random.one_in(4));
        match variable.and_then(|variable| self.converted(variable, ty)) {
            Some(value) => value,
            None => node(ty, Kind::Constant(self.random.value(ty)), []),
        }
    }

    fn converted(&mut self, value: Expression, ty: Type) -> Option<Expression> {
        let is_wider = ty.bits() > value.ty.bits();
        let names: &[_] = match (value.ty.is_float(), ty.is_float()) {
            _ if value.ty == ty => return Some(value),
            (false, false) if is_wider => &["zext nneg", "zext", "sext", "sext"],
            (false, false) => &["trunc", "trunc nuw", "trunc nsw"],
            (false, true) => &["uitofp", "sitofp"],
            (true, false) => &["fptoui", "fptosi"],
            (true, true) if ty.bits() == value.ty.bits() => return None,
            (true, true) if is_wider => &["fpext"],
            (true, true) => &["fptrunc"],
        };
        Some(apply(named(self.random.pick::<&str>(names)), ty, vec![value]))
    }

    /// None if the choice does not suit the type.
    fn inner(&mut self, ty: Type, depth: usize) -> Option<Expression> {
        let other = ty.with(self.some_type().scalar);
        let pair =
            |this: &mut Self, ty| vec![this.expression(ty, depth), this.expression(ty, depth)];
        Some(match self.random.below(20) {
            0..=7 if ty.scalar == Scalar::Integer(1) => {
                let tests = [operations::INTEGER_TESTS, operations::FLOAT_TESTS];
                apply(self.random.pick(tests[usize::from(other.is_float())]), ty, pair(self, other))
            }
            0..=10 => self.arithmetic(ty, depth)?,
            11 | 12 => {
                let value = self.expression(other, depth);
                self.converted(value, ty)?
            }
            13 => {
                let length = ty.length.filter(|_| self.random.one_in(2));
                let condition = self.expression(Type { length, ..Type::integer(1) }, depth);
                apply(named("select"), ty, [vec![condition], pair(self, ty)].concat())
            }
            14 if !ty.is_float() && !other.is_float() && ty.scalar.bits() > 1 && depth == 0 => {
                apply(named(self.random.pick::<&str>(&["ucmp", "scmp"])), ty, pair(self, other))
            }
            15 => {
                let scalar = Some(self.random.scalar_type());
                let scalar = scalar.filter(|scalar| ty.bits().is_multiple_of(scalar.bits()));
                let scalar = scalar.unwrap_or(Scalar::Integer(ty.bits()));
                let length = Some(ty.bits() / scalar.bits()).filter(|&length| length > 1);
                let from = Some(Type { scalar, length });
                let from = from.filter(|from| from.lanes() <= 16 && scalar.bits() <= 256)?;
                node(ty, Kind::Bitcast, [settled(self.expression(from, depth))])
            }
            16 | 17 => self.across_lanes(ty, depth),
            18 if self.has_memory && is_storable(ty) => {
                let (place, operands) = self.place(depth);
                node(ty, Kind::Load(place), operands)
            }
            19 => {
                let gives = |callee: &Function| callee.variables[0].length == ty.length;
                let callee = self.callees.iter().rposition(gives)?;
                let types = self.callees[callee].variables.clone();
                let arguments: Vec<_> = types.iter().map(|&ty| self.leaf(ty)).collect();
                self.converted(node(types[0], Kind::Call(callee), arguments), ty)?
            }
            _ => return None,
        })
    }

    fn arithmetic(&mut self, ty: Type, depth: usize) -> Option<Expression> {
        let all = if ty.is_float() { operations::ON_FLOATS } else { operations::ON_INTEGERS };
        // The first few are the commonest in real code, and the ones that rules combine.
        let common = if self.random.one_in(2) { all.len() / 5 + 1 } else { all.len() };
        let (operation, bits) = (self.random.pick(&all[..common]), ty.scalar.bits());
        let (Form::Instruction(count) | Form::Intrinsic(count)) = operation.form else {
            return Some(apply(operation, ty, vec![self.expression(ty, depth)]));
        };
        let mut operands: Vec<_> = (1..count).map(|_| self.expression(ty, depth)).collect();
        let last = match count > 1 && self.random.one_in(3) {
            true => node(ty, Kind::Constant(self.random.value(ty)), []),
            false => self.expression(ty, depth),
        };
        operands.push(match operation.name.split(' ').next()? {
            "bswap" if !bits.is_multiple_of(16) => return None,
            "sdiv" | "srem" if bits == 1 => return None,
            "shl" | "lshr" | "ashr" | "ushl.sat" | "sshl.sat" => limited("urem", last, bits as i64),
            "udiv" | "urem" => limited("umax", last, 1),
            "sdiv" | "srem" => limited("umin", limited("umax", last, 1), -2),
            "copysign" => settled(last),
            _ => last,
        });
        Some(apply(operation, ty, operands))
    }

    fn across_lanes(&mut self, ty: Type, depth: usize) -> Expression {
        let vector = Type { length: Some(self.random.length()), ..ty };
        let mut index =
            |vector: Type| limited("urem", self.leaf(Type::integer(32)), vector.lanes() as i64);
        let (taken, replaced) = (index(vector), index(ty));
        match (ty.length, self.random.one_in(2)) {
            (None, true) if !ty.is_float() => {
                let names = ["add", "mul", "and", "or", "xor", "umin", "umax", "smin", "smax"];
                let operation = named(self.random.pick::<&str>(&names));
                node(ty, Kind::Reduce(operation), [self.expression(vector, depth)])
            }
            (None, _) => node(ty, Kind::Extract, [self.expression(vector, depth), taken]),
            (Some(_), true) => {
                let lane = self.expression(Type { length: None, ..ty }, depth);
                node(ty, Kind::Insert, [self.expression(ty, depth), lane, replaced])
            }
            (Some(length), false) => {
                let mask = (0..length).map(|_| self.random.below(2 * vector.lanes())).collect();
                node(ty, Kind::Shuffle(mask), [(); 2].map(|()| self.expression(vector, depth)))
            }
        }
    }
}
