//! Carries out the right side of a `combine` or an `expand`.

use ptx_isel_tables::layout::{Arg, Operation, Phase, Step};
use ptx_isel_tables::{Flags, List, Op};

use super::Legalizer;
use crate::ir::{Build, Inst, Value, Values};
use crate::isa::{Match, Recalled, Subject};

impl Legalizer<'_> {
    #[inline(always)]
    pub(super) fn try_rules(
        &mut self,
        recalled: Recalled<'_>,
        phase: Phase,
        root: Value,
    ) -> Option<Value> {
        let found = self.cx.rules.find_recalled(recalled, phase, Subject::new(self.func, root))?;
        let outer = self.func.origin;
        self.func.origin = self.cx.rules.fire(phase, found, Subject::new(self.func, root));
        let result = self.apply(found, root);
        self.func.origin = outer;
        Some(result)
    }

    fn apply(&mut self, found: Match<'_>, root: Value) -> Value {
        let tables = found.layer.tables;
        let rule = tables.get(found.rule);
        let mut temps = Values::new();
        for step in tables.iter(rule.steps) {
            let Step::Op { operation, args } = step else { continue };
            let args = self.rule_args(found, root, args, &temps);
            let inst = self.instantiate(found, root, tables.get(operation));
            match (inst.op, inst.op.signature().results) {
                // A rule for any width cannot know which of its two types is the wider.
                (Op::Zext | Op::Sext | Op::Anyext, _) => {
                    temps.push(self.resize(args[0], inst.ty, inst.op))
                }
                (_, Some(0)) => _ = self.emit(inst, &args),
                (_, Some(2)) => temps.extend(self.emit_many(inst, &args, &[inst.ty; 2])),
                _ => temps.push(self.emit(inst, &args)),
            }
        }
        let results = rule
            .results
            .map(|results| self.rule_args(found, root, results, &temps))
            .unwrap_or(temps);
        self.tuple(&results)
    }

    fn instantiate(&self, found: Match<'_>, root: Value, operation: Operation) -> Inst {
        let (rules, layer, subject) = (self.cx.rules, found.layer, Subject::new(self.func, root));
        let inherited = if operation.inherits { self.func[root].flags } else { Flags::NONE };
        let inst = Inst::new(operation.op, rules.eval_type(layer, operation.ty, subject))
            .flags(operation.flags | inherited);
        let attrs = layer.tables.iter(operation.attrs);
        attrs.fold(inst, |inst, attr| {
            inst.attr(attr.attr, rules.eval(layer, attr.value, subject) as u32)
        })
    }

    fn rule_args(
        &mut self,
        found: Match<'_>,
        root: Value,
        args: List<Arg>,
        temps: &[Value],
    ) -> Values {
        let (rules, layer) = (self.cx.rules, found.layer);
        let mut values = Values::new();
        for arg in layer.tables.iter(args) {
            let subject = Subject::new(self.func, root);
            let run = |first: u32, count: u32| first as usize..(first + count) as usize;
            match arg {
                Arg::Matched { path } => values.push(subject.at(path)),
                Arg::Operands { first, count } => {
                    values.extend(self.func.args(root)[run(first, count)].iter().copied())
                }
                Arg::Temps { first, count } => {
                    values.extend(temps[run(first, count)].iter().copied())
                }
                Arg::Known { value, ty } => {
                    values.push(self.func.constant(ty, value as i32 as u64))
                }
                Arg::Const { value, ty } => {
                    let (ty, number) =
                        (rules.eval_type(layer, ty, subject), rules.eval(layer, value, subject));
                    values.push(self.int(ty, number));
                }
            }
        }
        values
    }
}
