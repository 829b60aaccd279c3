//! The cases of a rule: one for each choice of its open types and its attributes.

use ptx_isel_dsl::model::{Arg, Model, Rule, RuleRoot, Source, Step, Test};
use ptx_isel_dsl::term::{Leaf, Term};
use ptx_isel_tables::{Attr, Attrs, Flag, Mode, Op, Path, Query, Setting, Type, Word};

use super::Gap;
use super::operation::fits;

/// The widths that stand for all: those of registers, odd ones between them, and wide ones.
const WIDTHS: [u32; 12] = [1, 3, 8, 12, 16, 24, 32, 48, 64, 65, 128, 256];
/// The widest is left out for a rule that has cases in which no value is wider than this.
const NARROW: u32 = 64;

/// The flags and the modes that let a result differ from the exact one. They are taken to be off.
const LOOSE_FLAGS: [Flag; 4] = [Flag::Arcp, Flag::Contract, Flag::Afn, Flag::Reassoc];
const LOOSE_MODES: [Mode; 6] = [
    Mode::FlushF32,
    Mode::Contract,
    Mode::ApproxDiv,
    Mode::FullDiv,
    Mode::ApproxSqrt,
    Mode::ApproxLog2,
];

fn is_loose(leaf: Leaf) -> bool {
    match leaf {
        Leaf::Query(Query::Flag(flag), _) => LOOSE_FLAGS.contains(&flag),
        Leaf::Setting(Setting::Mode, mode) => LOOSE_MODES.contains(&Mode::from_word(mode)),
        _ => false,
    }
}

fn sees_flags(rule: &Rule) -> bool {
    let asks = |term: &Term| {
        term.leaves().iter().any(|leaf| matches!(leaf, Leaf::Query(Query::Flag(_), _)))
    };
    let any_asks = |args: &[Arg]| {
        args.iter().any(|arg| matches!(&arg.source, Source::Const(term) if asks(term)))
    };
    asks(&rule.conditions.all())
        || any_asks(&rule.results)
        || rule.steps.iter().any(|step| match step {
            Step::Op { operation, args, .. } => operation.inherits || any_asks(args),
            Step::Inst { args, .. } => any_asks(args),
        })
}

/// What is fixed about the code that a rule matches.
#[derive(Clone)]
pub struct Case<'d> {
    pub model: &'d Model,
    pub tests: &'d [Test],
    pub root: Option<Op>,
    pub types: Vec<(Path, Type)>,
    pub choices: Vec<(Leaf, i128)>,
    /// The rule inherits the root's flags, or asks about them.
    pub sees_flags: bool,
}

impl<'d> Case<'d> {
    /// A root that is no operation, with operands of these types.
    pub fn of_operands(model: &'d Model, types: impl Iterator<Item = Type>) -> Case<'d> {
        let types = (0..).map_while(|index| Path::ROOT.child(index)).zip(types).collect();
        Case { model, tests: &[], root: None, types, choices: Vec::new(), sees_flags: false }
    }

    /// The cases in which a rule for the operation `root` may apply, narrowest first.
    pub fn all(model: &'d Model, rule: &'d Rule) -> Result<Vec<Case<'d>>, Gap> {
        let RuleRoot::Op(root) = rule.root else { return Err(Gap::Definition) };
        let tests = &rule.pattern.tests;
        let nothing = Case::of_operands(model, std::iter::empty());
        let blank = Case { tests, root: Some(root), sees_flags: sees_flags(rule), ..nothing };
        let condition = blank.without_predicates(&rule.conditions.all());
        if tests.iter().any(|test| is_loose(Leaf::Query(test.query, test.path))) {
            return Err(Gap::Approximate);
        }
        let mut cases = blank.expand(rule, &condition, &WIDTHS);
        // The condition may name a width of its own.
        if cases.is_empty() {
            let mut widths = WIDTHS.to_vec();
            condition.walk(&mut |part| {
                widths.extend(part.known().filter(|n| (2..=1024).contains(n)).map(|n| n as u32));
            });
            widths.extend(widths.clone().iter().flat_map(|&width| [width + 1, 2 * width]));
            widths.sort_unstable();
            widths.dedup();
            cases = blank.expand(rule, &condition, &widths);
        }
        let widest = |case: &Case<'_>| case.types.iter().map(|(_, ty)| ty.bits()).max();
        if cases.iter().any(|case| widest(case) <= Some(NARROW)) {
            cases.retain(|case| widest(case) <= Some(2 * NARROW));
        }
        cases.sort_by_key(|case| case.types.iter().map(|(_, ty)| ty.bits()).sum::<u32>());
        match cases.is_empty() {
            false => Ok(cases),
            true if condition.leaves().into_iter().any(is_loose) => Err(Gap::Approximate),
            true => Err(Gap::NoCase),
        }
    }

    fn expand(&self, rule: &Rule, condition: &Term, widths: &[u32]) -> Vec<Case<'d>> {
        let places = &rule.pattern.places;
        let mut open = Vec::new();
        for place in places.iter() {
            let attrs = self.op(place.path).map_or(&[][..], |op| op.signature().attrs);
            let attrs = attrs.iter().map(|&attr| Leaf::Query(Query::Attr(attr), place.path));
            for leaf in place.ty.leaves().into_iter().chain(attrs) {
                if !open.contains(&leaf) {
                    open.push(leaf);
                }
            }
        }
        let mut cases = vec![self.clone()];
        for leaf in open {
            let values = self.values(leaf, widths);
            let with = |case: &Case<'d>, value: i128| {
                let mut case = case.clone();
                case.choices.push((leaf, value));
                case.types =
                    places.iter().filter_map(|it| Some((it.path, case.ty(&it.ty)?))).collect();
                Some(case).filter(|case| case.is_well_typed() && !case.settle(condition).is_false())
            };
            cases = cases
                .iter()
                .flat_map(|case| values.iter().filter_map(|&v| with(case, v)))
                .collect();
        }
        for case in &mut cases {
            case.types = places.iter().filter_map(|it| Some((it.path, case.ty(&it.ty)?))).collect();
        }
        cases.retain(|case| !case.settle(condition).is_false());
        cases
    }

    fn values(&self, leaf: Leaf, widths: &[u32]) -> Vec<i128> {
        if let Leaf::Query(query @ Query::Attr(attr), path) = leaf {
            let all = 0..attr.values().len() as i32;
            return all.filter(|&value| self.passes(query, path, value)).map(i128::from).collect();
        }
        let others = Type::REGISTERS.into_iter().chain([Type::F128]).filter(|ty| !ty.is_int());
        let types = widths.iter().map(|&width| Type::int(width)).chain(others);
        types.map(|ty| ty.to_word().into()).collect()
    }

    /// As far as its types are chosen. A cast to the same type is gone before rules run.
    fn is_well_typed(&self) -> bool {
        self.types.iter().all(|&(path, ty)| {
            let args: Option<Vec<_>> = self.operands(path).map(|arg| self.type_at(arg)).collect();
            let is_cast = |op| {
                matches!(
                    op,
                    Op::Trunc
                        | Op::Zext
                        | Op::Sext
                        | Op::Anyext
                        | Op::Bitcast
                        | Op::Fptrunc
                        | Op::Fpext
                )
            };
            self.passes(Query::Class, path, ty.class() as i32)
                && self.passes(Query::Type, path, ty.to_word() as i32)
                && self
                    .op(path)
                    .zip(args)
                    .is_none_or(|(op, args)| fits(op, &args, ty) && !(is_cast(op) && args[0] == ty))
        })
    }

    fn passes(&self, query: Query, path: Path, answer: i32) -> bool {
        let mut tests = self.tests.iter().filter(|test| (test.query, test.path) == (query, path));
        tests.all(|test| test.answers.contains(&answer))
    }

    /// The answer that the pattern insists on.
    pub fn tested(&self, query: Query, path: Path) -> Option<i32> {
        let test = self.tests.iter().find(|test| (test.query, test.path) == (query, path))?;
        test.answers.first().copied().filter(|_| test.answers.len() == 1)
    }

    /// `None` for a variable that is not `const`.
    pub fn op(&self, path: Path) -> Option<Op> {
        let inner = || self.tested(Query::Op, path).map(|op| Op::from_word(op as u32));
        if path == Path::ROOT { self.root } else { inner() }
    }

    pub fn operands(&self, path: Path) -> impl Iterator<Item = Path> + use<> {
        let op = self.op(path).filter(|op| !op.is_internal());
        let fixed = op.map_or(0, |op| op.signature().params.len());
        let count = self.tested(Query::ArgCount, path).map_or(fixed, |count| count as usize);
        (0..count).filter_map(move |index| path.child(index))
    }

    pub fn attrs(&self, path: Path) -> Attrs {
        self.choices.iter().fold(Attrs::default(), |attrs, &(leaf, value)| match leaf {
            Leaf::Query(Query::Attr(attr), at) if at == path => attrs.with(attr, value as u32),
            _ => attrs,
        })
    }

    pub fn type_at(&self, path: Path) -> Option<Type> {
        self.types.iter().find(|(other, _)| *other == path).map(|&(_, ty)| ty)
    }

    pub fn ty(&self, ty: &Term) -> Option<Type> {
        self.settle(ty).known_type()
    }

    fn without_predicates(&self, term: &Term) -> Term {
        term.substitute(&|leaf| match leaf {
            Leaf::Predicate(index) => {
                Some(self.without_predicates(&self.model.targets.predicates[index as usize].test))
            }
            _ => None,
        })
    }

    /// Folds in all that is fixed.
    pub fn settle(&self, term: &Term) -> Term {
        self.without_predicates(term).substitute(&|leaf| {
            let chosen = self.choices.iter().find(|(other, _)| *other == leaf);
            Some(match (leaf, chosen) {
                (_, Some(&(_, value))) => Term::Int(value),
                _ if is_loose(leaf) => Term::FALSE,
                (Leaf::Query(Query::Type, path), _) => self.type_at(path)?.into(),
                (Leaf::Query(Query::Once, _), _) => Term::TRUE,
                (Leaf::Query(Query::Op, path), _) => Term::Int(self.op(path)? as i128),
                (Leaf::Query(query, path), _) => Term::Int(self.tested(query, path)?.into()),
                _ => return None,
            })
        })
    }

    /// What was chosen, such as `slt, i24`.
    pub fn label(&self) -> String {
        let name = |&(leaf, value): &(Leaf, i128)| match leaf {
            Leaf::Query(Query::Attr(attr), _) => Attr::values(attr)[value as usize].to_owned(),
            _ => Type::from_word(value as u32).to_string(),
        };
        let is_open = |(leaf, _): &&(Leaf, i128)| match *leaf {
            Leaf::Query(query, path) => self.tested(query, path).is_none(),
            _ => true,
        };
        self.choices.iter().filter(is_open).map(name).collect::<Vec<_>>().join(", ")
    }
}
