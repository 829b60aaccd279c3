//! Carries out the right side of a pattern.

use ptx_isel_tables::layout::{self, Accepts, Arg, Form, Phase, Step};
use ptx_isel_tables::{List, Op, Ref, Type};
use smallvec::SmallVec;

use super::{Operands, Selector};
use crate::Result;
use crate::ir::{Symbol, Value};
use crate::isa::Match;
use crate::machine::{Guard, Opcode, Operand, Reg, RegClass};

/// An argument of a step.
#[derive(Clone, Copy)]
enum Input {
    Value(Value),
    /// The result of an earlier step, or a constant that the rule computes.
    Made(Operand),
}

type Inputs = SmallVec<[Input; 8]>;

/// One use of a rule.
struct Application<'a> {
    found: Match<'a>,
    root: Value,
    results: Option<List<Arg>>,
    temps: Operands,
}

impl Selector<'_> {
    pub(super) fn emit_rule(&mut self, found: Match<'_>, root: Value) -> Result<()> {
        let origin = self.cx.rules.fire(Phase::Select, found, self.subject(root));
        let tables = found.layer.tables;
        let rule = tables.get(found.rule);
        let mut rule_use =
            Application { found, root, results: rule.results, temps: Operands::new() };
        for step in tables.iter(rule.steps) {
            let Step::Inst { form, args, guard } = step else { continue };
            let mut operands = Operands::new();
            self.func.origin = origin;
            self.fill(&mut rule_use, form, args, &mut operands)?;
            let guard = guard.map(|guard| self.guard(&rule_use, tables.get(guard))).transpose()?;
            self.machine.push(
                Opcode::Form(found.layer.form_id(form), tables.get(form).effects),
                guard,
                &operands,
                self.func.origin,
            );
        }

        // Most results have been written to their registers by now.
        let Some(wanted) = rule.results else { return Ok(()) };
        let mut results = Inputs::new();
        tables.iter(wanted).for_each(|arg| self.inputs(&rule_use, arg, &mut results));
        for (result, input) in (root.0..).map(Value).zip(results) {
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
        Ok(())
    }

    #[inline(always)]
    fn inputs(&self, rule_use: &Application<'_>, arg: Arg, out: &mut Inputs) {
        let (rules, layer, subject) =
            (self.cx.rules, rule_use.found.layer, self.subject(rule_use.root));
        match arg {
            Arg::Matched { path } => out.push(Input::Value(subject.at(path))),
            Arg::Operands { first, count } => {
                for &value in &self.func.args(rule_use.root)[first as usize..][..count as usize] {
                    out.push(Input::Value(value));
                }
            }
            Arg::Known { value, ty } => {
                out.push(Input::Made(Operand::Imm { bits: value as i32 as u64 & ty.mask(), ty }))
            }
            Arg::Temps { first, count } => {
                (first..first + count)
                    .for_each(|at| out.push(Input::Made(rule_use.temps[at as usize])));
            }
            Arg::Const { value, ty } => {
                let ty = rules.eval_type(layer, ty, subject);
                out.push(Input::Made(Operand::Imm {
                    bits: rules.eval(layer, value, subject) as u64 & ty.mask(),
                    ty,
                }));
            }
        }
    }

    fn guard(&mut self, rule_use: &Application<'_>, guard: layout::Guard) -> Result<Guard> {
        let mut inputs = Inputs::new();
        self.inputs(rule_use, rule_use.found.layer.tables.get(guard.predicate), &mut inputs);
        let source = self.source(inputs[0]);
        Ok(Guard { predicate: self.in_register(source, Type::I1)?, negated: guard.negated })
    }

    #[inline]
    fn source(&mut self, input: Input) -> Operand {
        match input {
            Input::Value(value) => self.operand(value),
            Input::Made(operand) => operand,
        }
    }

    /// Appends the operands of one instruction, and makes its results the next temporaries.
    fn fill(
        &mut self,
        rule_use: &mut Application<'_>,
        form: Ref<Form>,
        args: List<Arg>,
        out: &mut Operands,
    ) -> Result<()> {
        let tables = rule_use.found.layer.tables;
        let form = tables.get(form);
        let mut inputs = Inputs::new();
        tables.iter(args).for_each(|arg| self.inputs(rule_use, arg, &mut inputs));

        let start = out.len();
        let mut has_nested = false;
        for spec in tables.iter(form.inputs) {
            let is_nested = spec.kind.is_some() || spec.accepts == Accepts::Symbols;
            has_nested |= is_nested;
            for &input in &inputs[out.len() - start..][..spec.count as usize] {
                let operand = match spec.accepts {
                    _ if is_nested => Operand::Implicit,
                    Accepts::InOut => Operand::Update(self.updated(rule_use, spec.ty, input)),
                    Accepts::Address if self.is_function_as_data(rule_use.root, input) => {
                        let symbol = self.source(input);
                        Operand::Use(self.in_register(symbol, Type::I64)?)
                    }
                    _ => self.plain(spec, input)?,
                };
                out.push(operand);
            }
        }
        for spec in tables.iter(form.outputs) {
            for _ in 0..spec.count {
                out.push(match spec.ty {
                    Type::CARRY => {
                        rule_use.temps.push(Operand::Implicit);
                        Operand::Implicit
                    }
                    ty => Operand::Def(self.new_temp(rule_use, ty)),
                });
            }
        }
        let mut at = 0;
        for spec in tables.iter(form.inputs).filter(|_| has_nested) {
            for at in (at..at + spec.count as usize)
                .filter(|_| spec.kind.is_some() || spec.accepts == Accepts::Symbols)
            {
                self.nest(rule_use.found, start + at, spec, inputs[at], out)?;
            }
            at += spec.count as usize;
        }
        Ok(())
    }

    /// Only a move or a call can name a function.
    #[inline]
    fn is_function_as_data(&self, root: Value, input: Input) -> bool {
        matches!(input, Input::Value(value)
            if matches!(self.func[value].symbol(), Some(Symbol::Global(id))
                if self.func[root].op != Op::Call && self.cx.unit.module.variable(id).is_none()))
    }

    #[inline(always)]
    fn plain(&mut self, spec: layout::Operand, input: Input) -> Result<Operand> {
        let ty = match input {
            Input::Value(value) if spec.accepts == Accepts::Address => self.func[value].ty,
            _ => spec.ty,
        };
        // A constant that was matched as another type of the same width keeps its bits.
        let source = match self.source(input) {
            Operand::Imm { bits, .. } => Operand::Imm { bits: bits & ty.mask(), ty },
            source => source,
        };
        Ok(match (source, spec.accepts) {
            (Operand::Use(_) | Operand::Implicit, _)
            | (Operand::Imm { .. }, Accepts::Immediate)
            | (Operand::Symbol(_), Accepts::Address) => source,
            (Operand::Imm { .. }, Accepts::Value) if ty.has_literal() => source,
            _ if ty == Type::SYMBOL => source,
            _ => Operand::Use(self.in_register(source, ty)?),
        })
    }

    fn updated(&mut self, rule_use: &mut Application<'_>, ty: Type, input: Input) -> Reg {
        let reg = self.new_temp(rule_use, ty);
        match input {
            Input::Value(value) if self.func.args(rule_use.root).contains(&value) => {
                self.tie(reg, value)
            }
            _ => {
                let source = self.source(input);
                self.copy(reg, source);
            }
        }
        reg
    }

    /// A temporary that is a result of the rule goes straight to that result's register.
    #[inline]
    fn new_temp(&mut self, rule_use: &mut Application<'_>, ty: Type) -> Reg {
        let temp = rule_use.temps.len() as u32;
        let tables = rule_use.found.layer.tables;
        let result =
            rule_use.results.map_or(Some(temp), |results| position_of(temp, tables.iter(results)));
        let reg = match result {
            Some(position) => self.reg(Value(rule_use.root.0 + position)),
            None => self.machine.new_reg(RegClass::of(ty)),
        };
        rule_use.temps.push(Operand::Use(reg));
        reg
    }

    /// Fills in a list or a declared kind of operand, whose own operands go at the end.
    fn nest(
        &mut self,
        outer: Match<'_>,
        at: usize,
        spec: layout::Operand,
        input: Input,
        out: &mut Operands,
    ) -> Result<()> {
        let distance = (out.len() - at) as u32;
        let found = match (input, spec.kind) {
            (Input::Value(value), Some(kind)) => {
                self.cx.rules.find_in(outer.layer, kind, self.subject(value)).zip(Some(value))
            }
            (Input::Value(list), None) if self.func[list].op == Op::Parts => {
                let len = self.func.args(list).len();
                (0..len).for_each(|index| out.push(self.operand(self.func.arg(list, index))));
                out[at] = Operand::List { distance, len: len as u32 };
                return Ok(());
            }
            _ => None,
        };
        let tables = outer.layer.tables;
        let step = found.and_then(|(found, root)| {
            Some((found, root, tables.iter(tables.get(found.rule).steps).next()?))
        });
        out[at] = match step {
            Some((found, root, Step::Inst { form, args, .. })) => {
                self.func.origin = self.cx.rules.fire_operand(spec.kind, found, self.subject(root));
                let results = tables.get(found.rule).results;
                self.fill(
                    &mut Application { found, root, results, temps: Operands::new() },
                    form,
                    args,
                    out,
                )?;
                Operand::Nested { form: found.layer.form_id(form), distance }
            }
            _ => self.plain(spec, input)?,
        };
        Ok(())
    }
}

/// Which of a rule's results a temporary is.
fn position_of(temp: u32, results: impl Iterator<Item = Arg>) -> Option<u32> {
    let mut position = 0;
    for arg in results {
        match arg {
            Arg::Temps { first, count } if (first..first + count).contains(&temp) => {
                return Some(position + temp - first);
            }
            Arg::Temps { count, .. } | Arg::Operands { count, .. } => position += count,
            _ => position += 1,
        }
    }
    None
}
