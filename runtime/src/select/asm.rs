//! The operands of inline assembly.

use smallvec::SmallVec;

use super::{Operands, Selector};
use crate::Result;
use crate::ir::Value;
use crate::lower::{Constraint, constraints};
use crate::machine::{Opcode, Operand};

impl Selector<'_> {
    pub(super) fn inline_asm(&mut self, value: Value) -> Result<()> {
        let inst = self.func[value];
        let all: SmallVec<[_; 16]> =
            constraints(&self.func.asms[inst.data as usize].constraints).collect::<Result<_>>()?;
        let (mut results, mut args) = (self.func.results(value), 0..);
        let mut operands = Operands::new();
        let mut tied = SmallVec::<[_; 16]>::new();
        for constraint in all {
            if let Constraint::Output(_) = constraint {
                operands.push(
                    results
                        .next()
                        .map_or(Operand::Implicit, |result| Operand::Def(self.reg(result))),
                );
                continue;
            }
            let arg = self.func.arg(value, args.next().unwrap_or_default());
            let source = match constraint {
                Constraint::Tied(output) => {
                    tied.push((operands.len(), output, arg));
                    Operand::Implicit
                }
                Constraint::Immediate => self.operand(arg),
                _ => {
                    let source = self.operand(arg);
                    Operand::Use(self.in_register(source, self.func[arg].ty)?)
                }
            };
            operands.push(source);
        }
        for (input, output, arg) in tied {
            if let Operand::Def(reg) | Operand::Update(reg) = operands[output] {
                self.tie(reg, arg);
                (operands[output], operands[input]) = (Operand::Update(reg), Operand::Use(reg));
            }
        }
        self.machine.push(Opcode::Asm(inst.data), None, &operands, inst.origin);
        Ok(())
    }
}
