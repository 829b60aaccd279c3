//! Chooses values for a form's modifiers and immediates that its `where` allows.

use std::collections::BTreeMap;

use ptx_isel_tables::Type;
use ptx_isel_tables::layout::Accepts;

use crate::eval::{Domain, Shape, Value};
use crate::model::Form;
use crate::term::{Leaf, Term};

/// A range with more numbers than this is tried at its ends.
const SHORT_RANGE: i128 = 16;
/// How many values one search may try.
const MAX_STEPS: usize = 100_000;

/// The value of each modifier and immediate, by its place among the operands.
#[derive(Clone, Default)]
pub struct Constants(BTreeMap<u32, i128>);

impl Constants {
    pub fn at(&self, index: u32) -> Option<i128> {
        self.0.get(&index).copied()
    }

    pub fn get(&self, leaf: Leaf) -> Option<Term> {
        let Leaf::Operand(index) = leaf else { return None };
        self.at(index).map(Term::Int)
    }
}

/// The constants worth trying for an operand. A float is given by its bits.
pub fn values(shape: &Shape) -> Vec<i128> {
    if let Some(values) = shape.finite_values() {
        let number = |value: &Value| match value {
            Value::Row(_, number) | Value::Int(number) | Value::Bool(number) => number.known(),
            _ => None,
        };
        return values.iter().filter_map(number).collect();
    }
    match (&shape.domain, shape.ty.register().unwrap_or(Type::I32)) {
        (Domain::Within(set), _) if let Value::Range(start, end, step) = **set => {
            let last = (end - 1 - start).div_euclid(step);
            let places = if last < SHORT_RANGE { (0..=last).collect() } else { vec![0, 1, last] };
            places.into_iter().map(|place| start + place * step).collect()
        }
        (_, ty) if ty.is_int() => {
            let most = i128::from(ty.mask() >> 1);
            vec![1, 0, -1, most, -most - 1]
        }
        (_, Type::F32) => vec![1.5f32.to_bits().into()],
        (_, Type::F64) => vec![1.5f64.to_bits().into()],
        _ => vec![1],
    }
}

/// An operand to choose a value for.
#[derive(Clone)]
struct Variable {
    index: u32,
    values: Vec<i128>,
}

/// Every valid combination if there are at most `few`. Otherwise, enough of them to use each value
/// and to bring each `requires` into force.
pub fn combinations(form: &Form, few: usize) -> Vec<Constants> {
    let mut variables = Vec::new();
    for operand in form.inputs.iter().filter(|input| input.shape.accepts == Accepts::Immediate) {
        let places = operand.first..operand.first + operand.shape.len();
        variables.extend(places.map(|index| Variable { index, values: values(&operand.shape) }));
    }
    let checks = form.conditions.checks.iter().map(|check| check.test.clone());
    let valid = checks.fold(Term::TRUE, Term::and);
    let (all, is_complete) = search(&mut variables, &valid, few + 1);
    if is_complete {
        return all;
    }

    let mut goals = Vec::new();
    for Variable { index, values } in &variables {
        let is = |&value| Term::Leaf(Leaf::Operand(*index)).equals(Term::Int(value));
        goals.extend(values.iter().map(is));
    }
    goals.extend(form.conditions.needs.iter().map(|need| need.when.clone()));
    let mut chosen: Vec<_> = all.into_iter().take(1).collect();
    for goal in goals {
        if !chosen.iter().any(|old| goal.substitute(&|leaf| old.get(leaf)).is_true()) {
            chosen.extend(search(&mut variables, &goal.and(valid.clone()), 1).0);
        }
    }
    chosen
}

/// Up to `most` combinations that meet `test`, and whether there are certainly no others.
fn search(variables: &mut [Variable], test: &Term, most: usize) -> (Vec<Constants>, bool) {
    // Settling the tested operands first keeps a dead end from being met again and again.
    let tested = test.leaves();
    variables.sort_by_key(|variable| {
        tested.iter().position(|&leaf| leaf == Leaf::Operand(variable.index)).unwrap_or(usize::MAX)
    });
    let mut search = Search { current: Constants::default(), found: Vec::new(), most, steps: 0 };
    let is_complete = search.extend(variables, test);
    (search.found, is_complete)
}

struct Search {
    current: Constants,
    found: Vec<Constants>,
    most: usize,
    steps: usize,
}

impl Search {
    /// Gives false to stop early.
    fn extend(&mut self, variables: &[Variable], test: &Term) -> bool {
        let [Variable { index, values }, rest @ ..] = variables else {
            self.found.push(self.current.clone());
            return self.found.len() < self.most;
        };
        values.iter().all(|&value| {
            self.steps += 1;
            self.current.0.insert(*index, value);
            let test = test
                .substitute(&|leaf| (leaf == Leaf::Operand(*index)).then_some(Term::Int(value)));
            self.steps < MAX_STEPS && (test.is_false() || self.extend(rest, &test))
        })
    }
}
