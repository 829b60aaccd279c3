//! What an instruction gives: what its `computes` clauses say, or else the operation that it
//! matches.

use ptx_isel_dsl::model::{Form, Meaning, Model, Rule, RuleRoot, Source, Step};
use ptx_isel_dsl::term::{Leaf, Term};
use ptx_isel_semantics::Bits;
use ptx_isel_tables::{Effects, Path, Query};
use rustc_hash::FxHashMap;

use super::Gap;
use super::case::Case;
use super::formula::Unknown;
use super::operation::Value;
use super::scope::Scope;

/// The same in an extension as in its base, which number their forms differently.
type FormName = (String, String);

fn name(form: &Form) -> FormName {
    (form.name.text.to_string(), form.row.to_string())
}

#[derive(Clone, Copy)]
enum Account<'d> {
    Computes(&'d Meaning),
    Matches(&'d Rule),
}

/// Results, and when they are the ones.
type Answer<'g> = (Unknown<'g>, Vec<Value<'g>>);

pub struct Instructions<'d> {
    /// For each form, best first.
    accounts: FxHashMap<FormName, Vec<(&'d Model, Account<'d>)>>,
    /// A `match` clause is what is being proved, so it is no evidence.
    pub ignores_matches: std::cell::Cell<bool>,
}

impl<'d> Instructions<'d> {
    pub fn new(models: &[&'d Model]) -> Instructions<'d> {
        let mut accounts = FxHashMap::<_, Vec<_>>::default();
        for &model in models {
            let mut add = |form: usize, account| {
                accounts.entry(name(&model.forms[form])).or_default().push((model, account))
            };
            model.meanings.iter().for_each(|meaning| add(meaning.form, Account::Computes(meaning)));
            for rule in &model.rules {
                if let (true, RuleRoot::Op(op), [Step::Inst { form, .. }]) =
                    (rule.is_clause, rule.root, &rule.steps[..])
                    && op.effects() == Effects::NONE
                {
                    add(*form, Account::Matches(rule));
                }
            }
        }
        Instructions { accounts, ignores_matches: false.into() }
    }

    /// The results are poison for operands that nothing accounts for.
    pub fn run<'g>(
        &self,
        outer: &Scope<'_, 'g>,
        form: &Form,
        args: &[Value<'g>],
    ) -> Result<Vec<Value<'g>>, Gap> {
        if form.effects != Effects::NONE {
            return Err(Gap::Effects);
        }
        let mut answers = Vec::new();
        for &(model, account) in self.accounts.get(&name(form)).into_iter().flatten() {
            if answers.iter().any(|(when, _): &Answer<'g>| when.is_surely(1)) {
                break;
            }
            match account {
                Account::Computes(meaning) => {
                    answers.extend(computed(outer, model, meaning, args)?)
                }
                Account::Matches(_) if self.ignores_matches.get() => {}
                Account::Matches(rule) => {
                    let cases = Case::all(model, rule).unwrap_or_default();
                    answers
                        .extend(cases.iter().filter_map(|case| matched(outer, case, rule, args)));
                }
            }
        }
        let Some((_, last)) = answers.last() else {
            let name = &form.name.text;
            return Err(Gap::NoMeaning(format!("nothing says what `{name}` computes here")));
        };
        let unknown = last.iter().map(|value| Value { poison: value.poison.like(-1), ..*value });
        Ok(answers.iter().rfold(unknown.collect(), |rest: Vec<_>, (when, results)| {
            let choose = |(a, b): (&Value<'g>, Value<'g>)| Value {
                bits: when.select(&a.bits, &b.bits),
                poison: when.select(&a.poison, &b.poison),
                ..b
            };
            results.iter().zip(rest).map(choose).collect()
        }))
    }
}

fn computed<'g>(
    outer: &Scope<'_, 'g>,
    model: &Model,
    meaning: &Meaning,
    args: &[Value<'g>],
) -> Result<Option<Answer<'g>>, Gap> {
    let case = &Case::of_operands(model, args.iter().map(|arg| arg.ty));
    let values = case.types.iter().map(|&(path, _)| path).zip(args.iter().copied()).collect();
    let scope = Scope { case, values, is_open: false, ..*outer };
    let when = scope.holds(&meaning.condition)?;
    let results = (!when.is_surely(0)).then(|| scope.right(&meaning.steps, &meaning.results));
    Ok(results.transpose()?.map(|results| (when, results)))
}

/// Reads a `match` clause backwards: given operands that it could have emitted, the instruction
/// gives what the clause's pattern does.
fn matched<'g>(
    outer: &Scope<'_, 'g>,
    case: &Case<'_>,
    rule: &Rule,
    args: &[Value<'g>],
) -> Option<Answer<'g>> {
    let [Step::Inst { args: emitted, .. }] = &rule.steps[..] else { return None };
    let mut values = FxHashMap::<Path, _>::default();
    for (emitted, &given) in emitted.iter().zip(args) {
        if let Source::Matched { path, .. }
        | Source::Const(Term::Leaf(Leaf::Query(Query::Signed | Query::Unsigned, path))) =
            emitted.source
        {
            (case.type_at(path)? == given.ty).then(|| values.insert(path, given))?;
        }
    }
    let mut scope = Scope { case, values, is_open: false, ..*outer };
    let results = scope.left(rule).ok()?;
    let emitted = scope.args(emitted, &[]).ok()?;
    let same = emitted.iter().zip(args).map(|(emitted, given)| emitted.bits.equals(&given.bits));
    let when = same.fold(scope.applies(rule).ok()?, |all, same| all.and(&same));
    (!when.is_surely(0)).then_some((when, results))
}
