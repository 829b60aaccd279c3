//! Carries out the right side of a pattern, by following its recipe.
//!
//! An instruction's operands go straight to the end of the machine's list, so whatever needs an
//! instruction of its own before it waits until they are complete.

use ptx_isel_tables::layout::{Accepts, Phase, Tree};
use ptx_isel_tables::{Op, Type};

use super::Selector;
use super::recipe::{Ingredient, Recipes, Slot, Source, Temp};
use crate::Result;
use crate::ir::{Span, Symbol, Value};
use crate::isa::Match;
use crate::machine::{Guard, MachineInst, Opcode, Operand, Reg, RegClass};

/// An argument of a step.
#[derive(Clone, Copy)]
enum Input {
    Value(Value),
    /// The result of an earlier step, or a constant that the rule computes.
    Made(Operand),
}

/// What has to happen before the instruction whose operands are being listed.
#[derive(Clone, Copy)]
enum Preparation {
    /// The constant or the symbol at this place goes to a register of this type.
    Move(usize, Type),
    /// A register that is updated gets its first value.
    Fill(Reg, Input),
}

/// What one thread keeps from function to function.
#[derive(Default)]
pub struct Emitter {
    pub recipes: Recipes,
    temps: Vec<Operand>,
    preparations: Vec<Preparation>,
}

impl Selector<'_> {
    #[inline]
    pub(super) fn emit_rule(&mut self, found: Match<'_>, root: Value) -> Result<()> {
        let origin = self.cx.rules.fire(Phase::Select, found, self.subject(root));
        self.func.origin = origin;
        self.emitter.temps.clear();
        let (mut start, mut guard) = (self.machine.operands.len(), None);
        for at in self.recipe(found, root).range() {
            match self.emitter.recipes.ingredients[at] {
                Ingredient::Finish(opcode) => {
                    let operands = Span::new(start..self.machine.operands.len());
                    if !self.emitter.preparations.is_empty() {
                        self.prepare(root)?;
                    }
                    let guard = guard.take().map(|guard| self.guard(guard)).transpose()?;
                    let own = std::mem::replace(&mut self.func.origin, origin);
                    self.machine.insts.push(MachineInst { opcode, guard, operands, origin: own });
                    start = self.machine.operands.len();
                }
                Ingredient::Guard(source, negated) => {
                    guard = Some((self.input(found, root, source), negated))
                }
                Ingredient::Give(number, source) => {
                    self.give(Value(root.0 + number), self.input(found, root, source))
                }
                Ingredient::Nest(place, source, slot, kind) => {
                    let at = start + place as usize;
                    self.machine.operands[at] = self.nest(found, root, at, (source, slot, kind));
                }
                _ => self.add_operand(found, root, at),
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn recipe(&mut self, found: Match<'_>, root: Value) -> Span {
        let subject = self.registers.subject(self.func, root);
        self.emitter.recipes.find(self.cx.rules, found, subject)
    }

    /// Appends the operand that an ingredient stands for.
    #[inline(always)]
    fn add_operand(&mut self, found: Match<'_>, root: Value, ingredient: usize) {
        let at = self.machine.operands.len();
        let operand = match self.emitter.recipes.ingredients[ingredient] {
            Ingredient::Argument(index, slot) => match self.func.arg(root, index as usize) {
                value if !self.func[value].is_floating() => Operand::Use(self.reg(value)),
                value => self.plain(root, at, slot, Input::Value(value)),
            },
            Ingredient::Ready(operand) => operand,
            Ingredient::Input(source, slot) => {
                self.plain(root, at, slot, self.input(found, root, source))
            }
            Ingredient::Updated(source, temp) => {
                let (input, reg) = (self.input(found, root, source), self.new_temp(root, temp));
                self.emitter.preparations.push(Preparation::Fill(reg, input));
                Operand::Update(reg)
            }
            Ingredient::Output(Temp { ty: Type::CARRY, .. }) => {
                self.emitter.temps.push(Operand::Implicit);
                Operand::Implicit
            }
            Ingredient::Output(temp) => Operand::Def(self.new_temp(root, temp)),
            _ => return,
        };
        self.machine.operands.push(operand);
    }

    /// Most results have been written to their registers by now.
    fn give(&mut self, result: Value, input: Input) {
        match input {
            Input::Value(value) => self.rename(result, value),
            Input::Made(source) => {
                let to = self.reg(result);
                if source != Operand::Use(to) {
                    self.copy(to, source);
                }
            }
        }
    }

    #[inline]
    fn input(&self, found: Match<'_>, root: Value, source: Source) -> Input {
        let (rules, subject) = (self.cx.rules, self.subject(root));
        match source {
            Source::Matched(path) => Input::Value(subject.at(path)),
            Source::Operand(index) => Input::Value(self.func.arg(root, index as usize)),
            Source::Temp(index) => Input::Made(self.emitter.temps[index as usize]),
            Source::Literal(bits, ty) => Input::Made(Operand::Imm { bits, ty }),
            Source::Computed(value, ty) => {
                let ty = rules.eval_type(found.layer, ty, subject);
                let bits = rules.eval(found.layer, value, subject) as u64 & ty.mask();
                Input::Made(Operand::Imm { bits, ty })
            }
        }
    }

    fn guard(&mut self, (predicate, negated): (Input, bool)) -> Result<Guard> {
        let source = self.source(predicate);
        Ok(Guard { predicate: self.in_register(source, Type::I1)?, negated })
    }

    #[inline(always)]
    fn source(&mut self, input: Input) -> Operand {
        match input {
            Input::Value(value) => self.operand(value),
            Input::Made(operand) => operand,
        }
    }

    /// The operand for the place `at`.
    fn plain(
        &mut self,
        root: Value,
        at: usize,
        Slot { accepts, ty }: Slot,
        input: Input,
    ) -> Operand {
        let source = self.source(input);
        let ty = match input {
            Input::Value(value) if accepts == Accepts::Address => self.func[value].ty,
            _ => ty,
        };
        let (source, is_taken) = match source {
            // A constant that was matched as another type of the same width keeps its bits.
            Operand::Imm { bits, .. } => (
                Operand::Imm { bits: bits & ty.mask(), ty },
                accepts == Accepts::Immediate || accepts == Accepts::Value && ty.has_literal(),
            ),
            Operand::Symbol(symbol) if accepts == Accepts::Address => {
                (source, self.can_name(root, symbol))
            }
            Operand::Symbol(_) => (source, ty == Type::SYMBOL),
            _ => return source,
        };
        if !is_taken {
            self.emitter.preparations.push(Preparation::Move(at, ty));
        }
        source
    }

    /// Only a move or a call can name a function.
    fn can_name(&self, root: Value, symbol: Symbol) -> bool {
        let Symbol::Global(id) = symbol else { return true };
        self.func[root].op == Op::Call || self.cx.unit.module.variable(id).is_some()
    }

    fn prepare(&mut self, root: Value) -> Result<()> {
        let mut preparations = std::mem::take(&mut self.emitter.preparations);
        for preparation in preparations.drain(..) {
            match preparation {
                Preparation::Move(at, ty) => {
                    self.machine.operands[at] =
                        Operand::Use(self.in_register(self.machine.operands[at], ty)?)
                }
                Preparation::Fill(reg, Input::Value(value))
                    if self.func.args(root).contains(&value) =>
                {
                    self.tie(reg, value)
                }
                Preparation::Fill(reg, input) => {
                    let source = self.source(input);
                    self.copy(reg, source);
                }
            }
        }
        self.emitter.preparations = preparations;
        Ok(())
    }

    /// A temporary that is a result of the rule goes straight to that result's register.
    #[inline(always)]
    fn new_temp(&mut self, root: Value, temp: Temp) -> Reg {
        let reg = match temp.result {
            Some(number) => self.reg(Value(root.0 + number)),
            None => self.machine.new_reg(RegClass::of(temp.ty)),
        };
        self.emitter.temps.push(Operand::Use(reg));
        reg
    }

    /// A list or a declared kind of operand, whose own operands go at the end.
    #[inline(never)]
    fn nest(
        &mut self,
        outer: Match<'_>,
        root: Value,
        at: usize,
        (source, slot, kind): (Source, Slot, Tree),
    ) -> Operand {
        let (rules, distance) = (self.cx.rules, (self.machine.operands.len() - at) as u32);
        match (self.input(outer, root, source), kind) {
            (Input::Value(value), Some(tree))
                if let Some(found) = rules.find_in(outer.layer, tree, self.subject(value)) =>
            {
                self.func.origin = rules.fire_operand(kind, found, self.subject(value));
                for at in self.recipe(found, value).range() {
                    match self.emitter.recipes.ingredients[at] {
                        Ingredient::Finish(Opcode::Form(form, _)) => {
                            return Operand::Nested { form, distance };
                        }
                        _ => self.add_operand(found, value, at),
                    }
                }
                Operand::Implicit
            }
            (Input::Value(list), None) if self.func[list].op == Op::Parts => {
                let len = self.func.args(list).len();
                for index in 0..len {
                    let operand = self.operand(self.func.arg(list, index));
                    self.machine.operands.push(operand);
                }
                Operand::List { distance, len: len as u32 }
            }
            (input, _) => self.plain(root, at, slot, input),
        }
    }
}
