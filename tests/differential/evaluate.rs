//! What a program computes. `None` means that LLVM does not say.

use std::ops::Range;

use num_bigint::{BigInt, Sign};
use num_traits::{ToPrimitive, Zero};

use crate::operations::{Lane, Operation, signed, to_host, wrapped};
use crate::program::*;

pub fn run(program: &Program, input: &State) -> Option<State> {
    let mut evaluator = Evaluator { program, state: input.clone() };
    evaluator.block(&program.main.body)?;
    Some(evaluator.state)
}

struct Evaluator<'a> {
    program: &'a Program,
    state: State,
}

impl Evaluator<'_> {
    fn block(&mut self, block: &[Statement]) -> Option<()> {
        block.iter().try_for_each(|statement| self.statement(statement))
    }

    fn statement(&mut self, statement: &Statement) -> Option<()> {
        match statement {
            Statement::Assign(variable, value) => {
                self.state.variables[*variable] = self.value(value)?;
            }
            Statement::Store(place, operands) => {
                let (values, ty) = (self.values(operands)?, operands[2].ty);
                let (_, mut bytes) = packed(&values[2], ty)?.to_bytes_le();
                bytes.resize(ty.bits() / 8, 0);
                self.state.memory[covered(*place, ty, &values, operands[1].ty)?]
                    .copy_from_slice(&bytes);
            }
            Statement::Switch(subject, cases, arms) => {
                let subject = self.value(subject)?;
                let arm = cases.iter().position(|case| *case == subject[0]);
                self.block(&arms[arm.unwrap_or(cases.len())])?;
            }
            Statement::Loop(body, condition, most) => {
                for _ in 0..*most {
                    self.block(body)?;
                    if self.value(condition)?[0].is_zero() {
                        break;
                    }
                }
            }
        }
        Some(())
    }

    fn values(&self, expressions: &[Expression]) -> Option<Vec<Value>> {
        expressions.iter().map(|expression| self.value(expression)).collect()
    }

    fn value(&self, Expression { ty, kind, operands }: &Expression) -> Option<Value> {
        let values = self.values(operands)?;
        let apply = |operation: &Operation, lane: &[BigInt]| {
            operation.meaning(&Lane { operands: lane, from: operands[0].ty.scalar, to: ty.scalar })
        };
        Some(match kind {
            Kind::Variable(variable) => self.state.variables[*variable].clone(),
            Kind::Constant(value) => value.clone(),
            Kind::Lanewise(operation) => {
                let lane = |index: usize| {
                    // The condition of a `select` may be one for all lanes.
                    let lane: Vec<_> = values.iter().map(|v| v[index % v.len()].clone()).collect();
                    apply(operation.get(), &lane).or_else(|| {
                        operation.set(operation.get().weakened()?);
                        apply(operation.get(), &lane)
                    })
                };
                (0..ty.lanes()).map(lane).collect::<Option<_>>()?
            }
            Kind::Reduce(operation) => {
                let (first, mut rest) = (values[0][0].clone(), values[0][1..].iter());
                vec![rest.try_fold(first, |all, lane| apply(operation, &[all, lane.clone()]))?]
            }
            Kind::Bitcast => unpacked(packed(&values[0], operands[0].ty)?, *ty),
            Kind::Extract => vec![values[0].get(values[1][0].to_usize()?)?.clone()],
            Kind::Insert => {
                let mut vector = values[0].clone();
                *vector.get_mut(values[2][0].to_usize()?)? = values[1][0].clone();
                vector
            }
            Kind::Shuffle(mask) => {
                let both = values.concat();
                mask.iter().map(|&lane| both[lane].clone()).collect()
            }
            Kind::Load(place) => {
                let bytes = &self.state.memory[covered(*place, *ty, &values, operands[1].ty)?];
                unpacked(BigInt::from_bytes_le(Sign::Plus, bytes), *ty)
            }
            Kind::Call(callee) => {
                let state = State { variables: values, memory: Vec::new() };
                let mut evaluator = Evaluator { program: self.program, state };
                evaluator.block(&self.program.callees[*callee].body)?;
                evaluator.state.variables.swap_remove(0)
            }
        })
    }
}

/// The bytes of memory that an access of the type `ty` covers.
fn covered(place: Place, ty: Type, operands: &[Value], index: Type) -> Option<Range<usize>> {
    let area = operands[0][0].to_usize()?;
    let area = if area & 1 == 1 { 1 } else { area & 2 } * AREA_SIZE;
    let start = (signed(&operands[1][0], index.bits()) + place.offset).to_usize()?;
    let end = start.saturating_add(ty.bits() / 8);
    (start.is_multiple_of(place.align) && end <= AREA_SIZE).then(|| area + start..area + end)
}

pub fn is_nan(lane: &BigInt, ty: Type) -> bool {
    ty.is_float() && to_host(lane, ty.scalar).is_nan()
}

fn packed(value: &Value, ty: Type) -> Option<BigInt> {
    let is_specified = !value.iter().any(|lane| is_nan(lane, ty));
    let join = |all, lane| all << ty.scalar.bits() | lane;
    is_specified.then(|| value.iter().rev().fold(BigInt::ZERO, join))
}

fn unpacked(bits: BigInt, ty: Type) -> Value {
    let width = ty.scalar.bits();
    (0..ty.lanes()).map(|lane| wrapped(&bits >> (lane * width), width)).collect()
}
