//! One row of a rule, with its variables and `def`s put in.
//!
//! It is written from what the compiler gets, so it changes when that does and not otherwise. The
//! numbers of rows are never shown, as adding a row would change them.

use std::collections::BTreeSet;

use ptx_isel_tables::{Class, Op, Path, Query, Type, Word};

use super::term::spell;
use super::{FormText, join, signature};
use crate::eval::{Domain, Table};
use crate::model::{Arg, Model, Operation, Rule, RuleRoot, Source, Step};
use crate::term::{Leaf, Term};

pub struct RuleText<'a> {
    pub model: &'a Model,
    pub rule: &'a Rule,
}

impl RuleText<'_> {
    pub fn left(&self) -> String {
        match self.rule.root {
            RuleRoot::Intrinsic(index) => signature(&self.model.intrinsics[index]),
            RuleRoot::Kind(kind) => {
                format!("{}: {}", self.model.kinds[kind], self.pattern(Path::ROOT))
            }
            RuleRoot::Op(_) => self.pattern(Path::ROOT),
        }
    }

    /// What the code and the target must meet, each once.
    pub fn conditions(&self) -> Vec<String> {
        let conditions = &self.rule.conditions;
        let needs = conditions.needs.iter().filter(|need| !need.when.is_true()).map(|need| {
            let name = &self.model.targets.predicates[need.predicate as usize].name;
            format!("{name} || !({})", self.test(&need.when))
        });
        let all = conditions.checks.iter().map(|check| self.test(&check.test)).chain(needs);
        BTreeSet::from_iter(all).into_iter().collect()
    }

    /// Each step, and then the results unless they are the last step's.
    pub fn right(&self) -> Vec<String> {
        let Rule { steps, results, .. } = self.rule;
        let (mut lines, mut next) = (Vec::new(), 0);
        for (position, step) in steps.iter().enumerate() {
            let temps = next..next + self.model.result_count(step) as u32;
            next = temps.end;
            let made = temps.clone().map(Source::Temp);
            if position + 1 == steps.len() && made.eq(results.iter().map(|it| it.source.clone())) {
                lines.push(self.step(step));
                return lines;
            }
            lines.push(match temps.len() {
                0 => self.step(step),
                _ => format!(
                    "{} = {}",
                    join(temps.map(|at| format!("t{at}")), ", "),
                    self.step(step)
                ),
            });
        }
        lines.push(join(results.iter().map(|result| self.arg(result)), ", "));
        lines
    }

    fn step(&self, step: &Step) -> String {
        match step {
            Step::Op { operation: Operation { op, attrs, flags, inherits }, ty, args } => {
                let attrs = attrs.iter().map(|(attr, value)| {
                    self.choice(value, &|at| attr.values().get(at).map(|name| name.to_string()))
                });
                let flags =
                    flags.iter().map(|flag| flag.name()).chain(inherits.then_some("inherit"));
                let angles = in_angles(attrs.chain(flags.map(String::from)));
                let args = join(args.iter().map(|arg| self.arg(arg)), ", ");
                format!("{}{angles}({args}) -> {}", op.name(), self.ty(ty))
            }
            Step::Inst { form, args, guard } => {
                let form = &self.model.forms[*form];
                // What the text already shows needs no repeating.
                let given =
                    form.inputs.iter().filter(|it| it.shape.len() > 0).filter_map(|input| {
                        let own = &args[input.first as usize..][..input.shape.len() as usize];
                        let text = match (&input.shape.domain, &own[0].source, own) {
                            (Domain::Rows(_), Source::Const(Term::Int(_)), _) => return None,
                            (Domain::Rows(table), Source::Const(row), _) => self.row(table, row),
                            (.., [first, _, _, _, .., last]) => {
                                format!("{}, ..., {}", self.arg(first), self.arg(last))
                            }
                            _ => join(own.iter().map(|arg| self.arg(arg)), ", "),
                        };
                        (text != *input.name.text).then(|| format!("{}: {text}", input.name.text))
                    });
                let given = Some(join(given, ", ")).filter(|given| !given.is_empty());
                let guard = guard.as_ref().map_or(String::new(), |(predicate, negated)| {
                    format!("@{}{} ", if *negated { "!" } else { "" }, self.arg(predicate))
                });
                let asm = FormText::new(self.model, form, args).asm();
                format!("{guard}{asm}{}", given.map_or(String::new(), |it| format!(" with {it}")))
            }
        }
    }

    fn arg(&self, arg: &Arg) -> String {
        match &arg.source {
            Source::Matched { path, .. } => self.name(*path),
            Source::Temp(number) => format!("t{number}"),
            Source::Const(term) => self.number(term),
        }
    }

    /// A matched value's variable, or else the way to it, such as `$1.0`.
    fn name(&self, path: Path) -> String {
        let place = self.rule.pattern.places.iter().find(|place| place.path == path);
        match place.and_then(|place| place.name.as_deref()) {
            Some(name) => name.into(),
            None if path == Path::ROOT => "root".into(),
            None => format!("${}", join(path.steps().map(|step| step.to_string()), ".")),
        }
    }

    fn pattern(&self, path: Path) -> String {
        let pattern = &self.rule.pattern;
        let tests = || pattern.tests.iter().filter(move |test| test.path == path);
        let answer = |query| tests().find(|test| test.query == query).map(|test| test.answers[0]);
        let op = match self.rule.root {
            RuleRoot::Op(op) if path == Path::ROOT => Some(op),
            _ => answer(Query::Op).map(|op| Op::from_word(op as u32)),
        };
        let place = pattern.places.iter().find(|place| place.path == path);
        let ty = place.and_then(|place| place.ty.known_type()).filter(|&ty| ty != Type::VOID);
        let typed = |text: String, sign| ty.map_or(text.clone(), |ty| format!("{text}{sign} {ty}"));
        let op = match (op, answer(Query::Signed)) {
            (_, Some(number)) => return number.to_string(),
            (None, _) => return typed(self.name(path), ":"),
            (Some(Op::Const), _) => return typed(format!("const {}", self.name(path)), ":"),
            (Some(Op::Undef), _) => return "undef".into(),
            (Some(op), _) => op,
        };
        let angles = tests().filter_map(|test| match test.query {
            Query::Flag(flag) => Some(flag.name().into()),
            Query::Attr(attr) => {
                let name = |&at: &i32| {
                    attr.values().get(at as usize).map_or(at.to_string(), |it| it.to_string())
                };
                Some(format!("{} = {}", attr.name(), join(test.answers.iter().map(name), "|")))
            }
            _ => None,
        });
        let children = (0..).map_while(|operand| path.child(operand));
        let args = children.take_while(|&child| pattern.places.iter().any(|it| it.path == child));
        let args = join(args.map(|child| self.pattern(child)), ", ");
        typed(format!("{}{}({args})", op.name(), in_angles(angles)), " ->")
    }

    /// If a term depends on one attribute alone: that, and the term's value for each of its own.
    fn cases(&self, term: &Term) -> Option<(String, Vec<(&'static str, i128)>)> {
        let [leaf @ Leaf::Query(Query::Attr(attr), _)] = term.leaves()[..] else { return None };
        let case = |(at, &name)| Some((name, term.substitute(&|_| Some(Term::Int(at))).known()?));
        let cases: Option<Vec<_>> = (0..).zip(attr.values()).map(case).collect();
        Some((self.leaf(leaf)?, cases.filter(|cases| !cases.is_empty())?))
    }

    fn row(&self, table: &Table, row: &Term) -> String {
        self.choice(row, &|at| table.rows.get(at).map(|row| row.name.to_string()))
    }

    /// A term that numbers one of some names.
    fn choice(&self, term: &Term, name: &dyn Fn(usize) -> Option<String>) -> String {
        let named = |number: i128| name(usize::try_from(number).ok()?);
        match (term, self.cases(term)) {
            (&Term::Int(number), _) => named(number).unwrap_or(number.to_string()),
            (_, Some((attr, cases))) => {
                let cases: Vec<_> =
                    cases.iter().filter_map(|it| Some((it.0, named(it.1)?))).collect();
                if cases.iter().all(|(from, to)| from == to) {
                    return attr;
                }
                let cases = cases.iter().map(|(from, to)| format!("{from}: {to}"));
                format!("{attr} as {{{}}}", join(cases, ", "))
            }
            (Term::If(test, a, b), _) => {
                let [a, b] = [a, b].map(|branch| self.choice(branch, name));
                format!("if {} {{ {a} }} else {{ {b} }}", self.test(test))
            }
            _ => self.number(term),
        }
    }

    fn ty(&self, ty: &Term) -> String {
        ty.known_type().map_or_else(|| self.number(ty), |ty| ty.to_string())
    }

    fn test(&self, term: &Term) -> String {
        spell(self.model, term, &|part| self.truth(part).or_else(|| self.special(part)))
    }

    fn number(&self, term: &Term) -> String {
        spell(self.model, term, &|part| self.special(part))
    }

    fn truth(&self, term: &Term) -> Option<String> {
        let (attr, cases) = self.cases(term).filter(|_| !matches!(term, Term::Leaf(_)))?;
        let holds = cases.iter().filter(|case| case.1 == 1).map(|case| case.0.to_owned());
        // A value that the table has no row for gives -1, and another condition rules it out.
        let is_test = cases.iter().all(|case| matches!(case.1, -1..=1));
        is_test.then(|| format!("{attr} in [{}]", join(holds, ", ")))
    }

    /// A leaf, or a comparison of one with a number that stands for a name.
    fn special(&self, term: &Term) -> Option<String> {
        let Term::Binary(op, a, b) = term else {
            return if let Term::Leaf(leaf) = term { self.leaf(*leaf) } else { None };
        };
        let (&Term::Leaf(leaf @ Leaf::Query(query, _)), &Term::Int(word)) = (&**a, &**b) else {
            return None;
        };
        let name = match query {
            Query::Op => Op::from_word(word as u32).name().to_owned(),
            Query::Class => Class::from_word(word as u32).name().to_owned(),
            Query::Type => Type::from_word(word as u32).to_string(),
            _ => return None,
        };
        Some(format!("{} {} {name}", self.leaf(leaf)?, op.name()))
    }

    fn leaf(&self, leaf: Leaf) -> Option<String> {
        let (query, path) = match leaf {
            Leaf::Same(a, b) => return Some(format!("same({}, {})", self.name(a), self.name(b))),
            Leaf::Query(query, path) => (query, path),
            _ => return None,
        };
        let function = match query {
            Query::Signed => return Some(self.name(path)),
            Query::Attr(attr) if path == Path::ROOT => return Some(attr.name().into()),
            Query::Flag(flag) => return Some(format!("has({}, {})", self.name(path), flag.name())),
            Query::Attr(attr) => attr.name(),
            Query::Op => "op",
            Query::Class => "class",
            Query::Type => "type",
            Query::ArgCount => "operands",
            Query::ResultCount => "results",
            Query::Unsigned => "unsigned",
            Query::Once => "once",
            Query::KnownZeros => "known_zeros",
            Query::Largest => "largest",
        };
        Some(format!("{function}({})", self.name(path)))
    }
}

fn in_angles(items: impl Iterator<Item = String>) -> String {
    Some(join(items, ", "))
        .filter(|text| !text.is_empty())
        .map_or(String::new(), |text| format!("<{text}>"))
}
