//! What must hold for a rule to be right in one case: wherever it applies and its left side is
//! defined, its right side is defined and gives a result that the left side allows.

use ptx_isel_dsl::model::{Intrinsic, Model, Param, Rule, RuleRoot};
use ptx_isel_exact::{Exact, to_host};
use ptx_isel_semantics::{Bits, Float};
use ptx_isel_tables::layout::ArgType;
use ptx_isel_tables::{Effects, Flag, Op, Path, Query, Type};
use rustc_hash::FxHashMap;

use super::Gap;
use super::case::Case;
use super::formula::{Formula, Graph, Id, Role, Unknown, Values};
use super::instruction::Instructions;
use super::operation::{Machine, Value};
use super::scope::Scope;

pub struct Claim {
    /// Which of the rule's cases it is; empty if there is only one.
    pub label: String,
    pub formula: Formula,
    /// The input for a `const` variable, if the pattern has just one.
    pub constant: Option<Id>,
    pub applies: Id,
    /// That, and the left side is defined.
    pub matters: Id,
    /// That, and the right side is wrong.
    pub fails: Id,
    /// For each result: its type, the left side, the right side, and whether that is poison.
    results: Vec<(Type, [Id; 3])>,
}

/// All the descriptions in use, and what they say of instructions.
pub struct Claims<'d> {
    pub models: &'d [&'d Model],
    pub instructions: Instructions<'d>,
}

impl Claims<'_> {
    pub fn of(&self, model: &Model, rule: &Rule) -> Result<Vec<Claim>, Gap> {
        self.instructions.ignores_matches.set(rule.is_clause);
        match rule.root {
            RuleRoot::Op(op) if op.effects() == Effects::NONE => {
                let claim =
                    |case| self.about_operation(case, rule).map_err(|gap| gap.at(&case.label()));
                Case::all(model, rule)?.iter().map(claim).collect()
            }
            RuleRoot::Intrinsic(index) if model.intrinsics[index].effects == Effects::NONE => {
                self.about_intrinsic(model, rule, &model.intrinsics[index]).map(|claim| vec![claim])
            }
            _ => Err(Gap::Effects),
        }
    }

    fn scope<'a, 'g>(&'a self, machine: &'a Machine<'g>, case: &'a Case<'a>) -> Scope<'a, 'g> {
        let (instructions, values) = (&self.instructions, FxHashMap::default());
        Scope { machine, instructions, case, values, is_open: true }
    }

    fn about_operation(&self, case: &Case<'_>, rule: &Rule) -> Result<Claim, Gap> {
        let graph = Graph::default();
        let machine = Machine::new(&graph);
        let mut scope = self.scope(&machine, case);
        let left = scope.left(rule)?;
        machine.is_left.set(false);
        let applies = scope.applies(rule)?;
        Ok(Claim::new(&scope, applies, &left, &scope.right(&rule.steps, &rule.results)?))
    }

    /// An intrinsic means what its rules say, so a rule can only be compared with another.
    fn about_intrinsic(&self, model: &Model, rule: &Rule, own: &Intrinsic) -> Result<Claim, Gap> {
        let params = value_types(&own.params).ok_or(Gap::Definition)?;
        let is_same = |other: &Intrinsic| {
            other.name == own.name
                && other.results == own.results
                && value_types(&other.params).as_ref() == Some(&params)
        };
        let mut gap = Gap::Definition;
        for &other_model in self.models {
            let Some(index) = other_model.intrinsics.iter().position(is_same) else { continue };
            let is_other = |other: &&Rule| {
                other.root == RuleRoot::Intrinsic(index) && !std::ptr::eq(*other, rule)
            };
            for other in other_model.rules.iter().filter(is_other) {
                match self.agreement(&params, (other_model, other), (model, rule)) {
                    Err(Gap::NoCase) => {}
                    Err(other) => gap = other,
                    claim => return claim,
                }
            }
        }
        Err(gap)
    }

    fn agreement(
        &self,
        params: &[Type],
        (first_model, first): (&Model, &Rule),
        (second_model, second): (&Model, &Rule),
    ) -> Result<Claim, Gap> {
        let graph = Graph::default();
        let machine = Machine::new(&graph);
        let case = |model| Case::of_operands(model, params.iter().copied());
        let cases = [case(first_model), case(second_model)];
        let [left, right] = cases.each_ref().map(|case| {
            let argument = |(number, &(path, ty)): (u32, &(Path, Type))| {
                (path, Value::defined(ty, graph.input(&format!("argument {number}"), ty)))
            };
            Scope {
                values: (1..).zip(&case.types).map(argument).collect(),
                ..self.scope(&machine, case)
            }
        });
        let applies = left.applies(first)?.and(&right.applies(second)?);
        if applies.is_surely(0) {
            return Err(Gap::NoCase);
        }
        let expected = left.right(&first.steps, &first.results)?;
        machine.is_left.set(false);
        Ok(Claim::new(&right, applies, &expected, &right.right(&second.steps, &second.results)?))
    }
}

fn value_types(params: &[Param]) -> Option<Vec<Type>> {
    let each = params.iter().flat_map(|param| std::iter::repeat_n(param.ty, param.count as usize));
    each.map(|ty| if let ArgType::Value(ty) = ty { Some(ty) } else { None }).collect()
}

/// Whether the left side allows what the right side gives in one lane.
fn allows<'g>(scope: &Scope<'_, 'g>, left: Value<'g>, right: Value<'g>) -> Unknown<'g> {
    let (machine, case) = (scope.machine, scope.case);
    let mut source = Path::ROOT;
    while case.op(source) == Some(Op::Anyext)
        && let Some(operand) = source.child(0)
    {
        source = operand;
    }
    let fixed = case.type_at(source).unwrap_or(left.ty).element().bits();
    let mut allowed = left.bits.slice(0, fixed).equals(&right.bits.slice(0, fixed));
    if left.ty.is_float() {
        let [a, b] = [left, right].map(|side| Float::new(&side.bits, side.ty));
        let is_next = a.rank().sub(&b.rank()).abs().is(1);
        let freedoms = [
            (machine.has_open_nan.get(), a.is_nan().and(&b.is_nan())),
            (machine.has_open_digit.get(), is_next.and(&a.is_nan().or(&b.is_nan()).not())),
            (
                case.tested(Query::Flag(Flag::Nsz), Path::ROOT).is_some(),
                a.is_zero().and(&b.is_zero()),
            ),
        ];
        for (_, excuse) in freedoms.iter().filter(|(is_granted, _)| *is_granted) {
            allowed = allowed.or(excuse);
        }
    }
    allowed.and(&right.poison.not()).or(&left.poison)
}

impl Claim {
    fn new<'g>(
        scope: &Scope<'_, 'g>,
        applies: Unknown<'g>,
        left: &[Value<'g>],
        right: &[Value<'g>],
    ) -> Claim {
        let graph = scope.machine.graph;
        let (mut is_defined, mut is_wrong) = (graph.truth(false), graph.truth(false));
        let mut results = Vec::new();
        for (a, b) in left.iter().zip(right) {
            let lanes =
                (0..a.ty.lanes().max(1)).map(|lane| allows(scope, a.lane(lane), b.lane(lane)));
            let is_allowed = lanes.fold(graph.truth(true), |all, lane| all.and(&lane));
            is_defined = is_defined.or(&a.poison.is(-1).not());
            is_wrong = is_wrong.or(&is_allowed.not());
            results.push((a.ty, [a.bits.id, b.bits.id, b.poison.id]));
        }
        let applies = applies.and(&scope.machine.facts.get());
        let (matters, fails) = (applies.and(&is_defined).id, applies.and(&is_wrong).id);
        let formula = graph.finish();
        let constants =
            scope.values.iter().filter(|(path, _)| scope.case.op(**path) == Some(Op::Const));
        let cone = formula.cone(&Vec::from_iter(constants.map(|(_, value)| value.bits.id)));
        let inputs: Vec<_> = formula.inputs().filter(|(id, _)| cone.contains(id)).collect();
        let constant = if let [(only, _)] = inputs[..] { Some(only) } else { None };
        let (label, applies) = (scope.case.label(), applies.id);
        Claim { label, formula, constant, applies, matters, fails, results }
    }

    /// Describes how it fails for these inputs, if it does.
    pub fn counterexample(&self, mut values: Values) -> Option<Vec<String>> {
        self.formula.evaluate(&Vec::from_iter(0..values.len()), &mut values);
        let value = |id: Id| values[id].as_ref().expect("every input has a value");
        if value(self.fails).is_zero() {
            return None;
        }
        let mut notes = Vec::new();
        for (id, input) in self.formula.inputs() {
            if input.role == Role::Named || input.role == Role::Flag && !value(id).is_zero() {
                notes.push(format!("{}: {} = {}", input.name, input.ty, show(value(id), input.ty)));
            }
        }
        let side = |show: &dyn Fn(Type, [Id; 3]) -> String| {
            self.results.iter().map(|&(ty, ids)| show(ty, ids)).collect::<Vec<_>>().join(", ")
        };
        let left = side(&|ty, [left, ..]| show(value(left), ty));
        let right = side(&|ty, [_, right, poison]| match value(poison).is_zero() {
            true => show(value(right), ty),
            false => "an undefined result".into(),
        });
        notes.extend([format!("expected {left}"), format!("the right side gives {right}")]);
        Some(notes)
    }
}

fn show(value: &Exact, ty: Type) -> String {
    let (bits, number) = (value.unsigned(), value.signed());
    match to_host(value, ty) {
        Some(number) => format!("{number:?} ({bits:#X})"),
        None if ty == Type::I1 => (!value.is_zero()).to_string(),
        None if !ty.is_int() => format!("{bits:#X}"),
        None if number == bits && bits < 10.into() => number.to_string(),
        None => format!("{number} ({bits:#X})"),
    }
}
