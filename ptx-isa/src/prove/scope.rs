//! Works out the two sides of a rule, and its conditions, in one case.

use ptx_isel_dsl::model::{Arg, Rule, Source, Step};
use ptx_isel_dsl::term::{Leaf, Term};
use ptx_isel_semantics::Bits;
use ptx_isel_tables::{Attrs, BinaryOp, Flag, Mode, Op, Path, Query, Setting, Sm, Type, Word};
use rustc_hash::FxHashMap;

use super::case::Case;
use super::formula::{Role, Unknown};
use super::instruction::Instructions;
use super::operation::{Call, Machine, Value};
use super::{Gap, number};

pub struct Scope<'a, 'g> {
    pub machine: &'a Machine<'g>,
    pub instructions: &'a Instructions<'a>,
    pub case: &'a Case<'a>,
    pub values: FxHashMap<Path, Value<'g>>,
    /// The rule may be applied to any code, with any flags. Otherwise it only says what an
    /// instruction does with registers.
    pub is_open: bool,
}

/// What a type is to a formula.
fn held_as(ty: Type) -> Type {
    if ty == Type::CARRY { Type::I1 } else { ty }
}

impl<'g> Scope<'_, 'g> {
    /// The results of a rule's left side. Each variable without a value becomes an input.
    pub fn left(&mut self, rule: &Rule) -> Result<Vec<Value<'g>>, Gap> {
        let root = self.matched(rule, Path::ROOT)?;
        Ok(several(root))
    }

    fn matched(&mut self, rule: &Rule, path: Path) -> Result<Value<'g>, Gap> {
        if let Some(&value) = self.values.get(&path) {
            return Ok(value);
        }
        let to = self.case.type_at(path).ok_or(Gap::NoCase)?;
        let first_use = rule.conditions.checks.iter().find_map(|check| match check.test {
            Term::Leaf(Leaf::Same(first, again)) if again == path => Some(first),
            _ => None,
        });
        let value = match (self.case.op(path), first_use) {
            (_, Some(first)) => self.matched(rule, first)?,
            (Some(Op::Undef), _) => return Err(Gap::NoMeaning("it matches `undef`".into())),
            (None | Some(Op::Const), _) => self.variable(rule, path, to),
            (Some(op), _) => {
                let args = self.case.operands(path).map(|operand| self.matched(rule, operand));
                let args = args.collect::<Result<Vec<_>, _>>()?;
                let flags = Flag::ALL.iter().map(|&flag| (flag, self.flag(flag, path))).collect();
                self.machine.apply(&Call { op, attrs: self.case.attrs(path), flags, to }, &args)?
            }
        };
        self.values.insert(path, value);
        Ok(value)
    }

    fn variable(&self, rule: &Rule, path: Path, ty: Type) -> Value<'g> {
        let graph = self.machine.graph;
        let literal = Term::query(Query::Signed, path);
        let in_check = rule.conditions.checks.iter().find_map(|check| match &check.test {
            Term::Binary(BinaryOp::Eq, a, b) if **a == literal => b.known(),
            _ => None,
        });
        if let Some(number) = self.case.settle(&literal).known().or(in_check) {
            return Value::defined(ty, graph.constant(ty.bits(), number));
        }
        // A constant holds 64 bits, and is sign-extended.
        let is_cut = self.case.op(path) == Some(Op::Const) && ty.bits() > 64;
        let held = if is_cut { Type::I64 } else { ty };
        let name = rule.pattern.places.iter().find(|place| place.path == path);
        let bits = match name.and_then(|place| place.name.as_ref()).filter(|_| self.is_open) {
            Some(name) => graph.input(name, held),
            None => graph.junk(held.bits()),
        };
        Value::defined(ty, bits.resize(ty.bits(), true))
    }

    /// A flag that the pattern does not ask for only makes the left side poison more often, so it
    /// matters only at the root, where the rest of the rule can see it.
    fn flag(&self, flag: Flag, path: Path) -> Unknown<'g> {
        match self.case.settle(&Term::query(Query::Flag(flag), path)).known() {
            None if self.is_open && path == Path::ROOT && self.case.sees_flags => {
                self.machine.graph.input_as(Role::Flag, format!("has({})", flag.name()), Type::I1)
            }
            known => self.machine.graph.truth(known == Some(1)),
        }
    }

    /// Whether the rule's conditions on the code hold.
    pub fn applies(&self, rule: &Rule) -> Result<Unknown<'g>, Gap> {
        let mut checks = rule.conditions.checks.iter();
        checks
            .try_fold(self.machine.graph.truth(true), |all, it| Ok(all.and(&self.holds(&it.test)?)))
    }

    pub fn holds(&self, test: &Term) -> Result<Unknown<'g>, Gap> {
        Ok(number::truth(&self.number(&self.case.settle(test))?))
    }

    fn number(&self, term: &Term) -> Result<Unknown<'g>, Gap> {
        let known = |value| number::known(&self.machine.graph.truth(true), value);
        Ok(match term {
            Term::Int(value) => known(*value),
            Term::Leaf(leaf) => self.leaf(*leaf)?,
            Term::Unary(op, a) => number::unary(*op, &self.number(a)?).ok_or(Gap::VaryingShape)?,
            Term::Binary(op, a, b) => number::binary(*op, &self.number(a)?, &self.number(b)?),
            Term::If(test, a, b) => {
                number::choose(&self.holds(test)?, &self.number(a)?, &self.number(b)?)
            }
            Term::Map(index, values) => {
                let index = self.number(index)?;
                (0..).zip(values.iter()).fold(known(-1), |rest, (at, &value)| {
                    let is_here = number::binary(BinaryOp::Eq, &index, &known(at));
                    number::choose(&number::truth(&is_here), &known(value.into()), &rest)
                })
            }
        })
    }

    /// Answers as the compiler's matcher does.
    fn leaf(&self, leaf: Leaf) -> Result<Unknown<'g>, Gap> {
        let graph = self.machine.graph;
        let free = |name: &str, ty| number::unsigned(&graph.input(name, ty));
        let at = |path| self.values.get(&path).copied().ok_or(Gap::VaryingShape);
        let (query, path) = match leaf {
            Leaf::Query(query, path) => (query, path),
            Leaf::Same(a, b) => return Ok(number::unsigned(&at(a)?.bits.equals(&at(b)?.bits))),
            Leaf::Setting(Setting::Mode, mode) => {
                return Ok(free(&format!("mode.{}", Mode::from_word(mode).name()), Type::I1));
            }
            Leaf::Setting(Setting::Includes, sm) => {
                return Ok(free(&Sm::from_word(sm).to_string(), Type::I1));
            }
            Leaf::Setting(setting, _) => return Ok(free(setting.name(), Type::I16)),
            Leaf::Operand(_) | Leaf::Predicate(_) => return Err(Gap::VaryingShape),
        };
        Ok(match query {
            Query::Flag(flag) => number::unsigned(&self.flag(flag, path)),
            Query::Op if self.is_open => number::unsigned(&self.defining_op(at(path)?)),
            Query::Op => graph.constant(32, Op::Param as i128),
            Query::Signed => at(path).map(|it| it.bits.slice(0, it.ty.bits().min(64)))?,
            Query::Unsigned => match at(path)?.bits {
                wide if wide.width() > 64 => number::choose(
                    &wide.sign(),
                    &graph.constant(128, i128::MAX),
                    &wide.slice(0, 64),
                ),
                bits => number::unsigned(&bits),
            },
            // The analysis may know any of the bits that are 0.
            Query::KnownZeros => match at(path)? {
                Value { ty, bits, .. } if ty.is_int() && ty.bits() <= 64 => {
                    let unsure = graph.input_as(Role::Doubt, format!("zeros {path:?}"), ty);
                    number::unsigned(&bits.or(&unsure).not())
                }
                _ => graph.truth(false),
            },
            Query::Largest => match at(path)? {
                Value { ty, bits, .. } if ty.is_int() && ty.bits() <= 64 => {
                    let bound = graph.input_as(Role::Doubt, format!("bound {path:?}"), ty);
                    number::unsigned(&bound.ult(&bits).select(&bits, &bound))
                }
                _ => graph.constant(128, i128::MAX),
            },
            Query::Class
            | Query::Type
            | Query::ArgCount
            | Query::ResultCount
            | Query::Once
            | Query::Attr(_) => {
                return Err(Gap::VaryingShape);
            }
        })
    }

    /// The operation that gives a variable, which may be any.
    fn defining_op(&self, value: Value<'g>) -> Unknown<'g> {
        self.machine.graph.input_as(Role::Junk, format!("op {}", value.bits.id), Type::I8)
    }

    /// The results of a right side.
    pub fn right(&self, steps: &[Step], results: &[Arg]) -> Result<Vec<Value<'g>>, Gap> {
        let mut temps = Vec::new();
        for step in steps {
            let results = match step {
                Step::Inst { guard: Some(_), .. } => return Err(Gap::Effects),
                Step::Inst { form, args, .. } => {
                    let form = &self.case.model.forms[*form];
                    self.instructions.run(self, form, &self.args(args, &temps)?)?
                }
                Step::Op { operation, ty, args } => {
                    let (args, to) = (self.args(args, &temps)?, self.ty(ty)?);
                    let mut attrs = Attrs::default();
                    for (attr, value) in &operation.attrs {
                        let value = self.case.settle(value).known().ok_or(Gap::VaryingShape)?;
                        attrs = attrs.with(*attr, value as u32);
                    }
                    let flag = |&flag| match operation.inherits && !operation.flags.has(flag) {
                        true => (flag, self.flag(flag, Path::ROOT)),
                        false => (flag, self.machine.graph.truth(operation.flags.has(flag))),
                    };
                    // The compiler truncates where an extension would narrow.
                    let op = match operation.op {
                        Op::Zext | Op::Sext | Op::Anyext if to.bits() < args[0].ty.bits() => {
                            Op::Trunc
                        }
                        op => op,
                    };
                    let call = Call { op, attrs, flags: Flag::ALL.iter().map(flag).collect(), to };
                    several(self.machine.apply(&call, &args)?)
                }
            };
            temps.extend(results);
        }
        self.args(results, &temps)
    }

    pub fn args(&self, args: &[Arg], temps: &[Value<'g>]) -> Result<Vec<Value<'g>>, Gap> {
        let arg = |Arg { source, ty }: &Arg| {
            let ty = self.ty(ty)?;
            let value = match source {
                Source::Const(term) => {
                    let number = self.number(&self.case.settle(term))?;
                    return Ok(Value::defined(ty, number.resize(ty.bits(), true)));
                }
                Source::Temp(index) => temps[*index as usize],
                Source::Matched { path, .. } => *self.values.get(path).ok_or(Gap::VaryingShape)?,
            };
            // The types differ where a `pattern` reads an `i8` as its whole register.
            let mut bits = self.machine.in_register(value.bits, ty.bits());
            if self.is_open && matches!(source, Source::Matched { .. }) && value.ty != ty {
                // A load clears the rest of the register.
                let is_loaded = self.defining_op(value).is(Op::Load as i128);
                bits = is_loaded.select(&value.bits.resize(ty.bits(), false), &bits);
            }
            Ok(value.derived(ty, bits))
        };
        args.iter().map(arg).collect()
    }

    fn ty(&self, ty: &Term) -> Result<Type, Gap> {
        match self.case.ty(ty).map(held_as).ok_or(Gap::VaryingShape)? {
            Type::SYMBOL | Type::VOID => Err(Gap::Effects),
            ty => Ok(ty),
        }
    }
}

/// Takes apart the results that are side by side.
fn several(all: Value<'_>) -> Vec<Value<'_>> {
    let width = all.ty.bits();
    let result = |index| Value { bits: all.bits.slice(index * width, width), ..all };
    (0..all.bits.width() / width).map(result).collect()
}
