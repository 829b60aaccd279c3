//! Makes a failing program as small as it can while it still fails.

use crate::evaluate;
use crate::generate::splat;
use crate::program::{Expression, Kind, Program, Statement};

/// What `failure` gives for the smallest program that it finds fault with, if it does with this.
pub fn smallest_failure<T>(
    program: &Program,
    failure: impl Fn(&Program) -> Option<T>,
) -> Option<T> {
    let (mut smallest, mut found) = (program.clone(), failure(program)?);
    let (mut change, mut has_shrunk) = (0, false);
    loop {
        let mut candidate = smallest.clone();
        if Countdown(change).program(&mut candidate) {
            let is_defined = |input| evaluate::run(&candidate, input).is_some();
            match candidate.inputs.iter().all(is_defined).then(|| failure(&candidate)).flatten() {
                Some(smaller) => (smallest, found, has_shrunk) = (candidate, smaller, true),
                None => change += 1,
            }
        } else if has_shrunk {
            (change, has_shrunk) = (0, false);
        } else {
            return Some(found);
        }
    }
}

/// Skips so many of the possible changes, and makes the next. Each method says whether it has.
struct Countdown(usize);

impl Countdown {
    /// Which of `count` changes to make, if any.
    fn choose(&mut self, count: usize) -> Option<usize> {
        let Some(left) = self.0.checked_sub(count) else { return Some(self.0) };
        self.0 = left;
        None
    }

    fn program(&mut self, program: &mut Program) -> bool {
        let count = program.inputs.len();
        if let Some(input) = self.choose(if count > 1 { count } else { 0 }) {
            program.inputs.remove(input);
            return true;
        }
        let mut functions = program.callees.iter_mut().chain([&mut program.main]);
        functions.any(|function| self.block(&mut function.body))
    }

    fn block(&mut self, block: &mut Vec<Statement>) -> bool {
        if let Some(index) = self.choose(block.len()) {
            block.remove(index);
            return true;
        }
        (0..block.len()).any(|index| {
            let (expressions, blocks): (&mut [_], &mut [_]) = match &mut block[index] {
                Statement::Assign(_, value) => (std::slice::from_mut(value), &mut []),
                Statement::Store(_, operands) => (operands, &mut []),
                Statement::Switch(subject, _, arms) => (std::slice::from_mut(subject), arms),
                Statement::Loop(body, condition, _) => {
                    (std::slice::from_mut(condition), std::slice::from_mut(body))
                }
            };
            if let Some(kept) = self.choose(blocks.len()) {
                let kept = std::mem::take(&mut blocks[kept]);
                block.splice(index..=index, kept);
                return true;
            }
            blocks.iter_mut().any(|block| self.block(block))
                || expressions.iter_mut().any(|expression| self.expression(expression))
        })
    }

    fn expression(&mut self, expression: &mut Expression) -> bool {
        if let Kind::Constant(_) = expression.kind {
            return false;
        }
        let ty = expression.ty;
        let mut simpler = vec![splat(ty, 0), splat(ty, 1)];
        simpler.extend(expression.operands.iter().filter(|operand| operand.ty == ty).cloned());
        if let Some(index) = self.choose(simpler.len()) {
            *expression = simpler.swap_remove(index);
            return true;
        }
        expression.operands.iter_mut().any(|operand| self.expression(operand))
    }
}
