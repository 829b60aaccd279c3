//! Settles claims on all cores: by the solver where it can finish, and else by tests.

use std::io;
use std::num::NonZero;
use std::path::Path;
use std::sync::Mutex;
use std::thread;

use ptx_isel_exact::Exact;
use ptx_isel_semantics::Bits;

use super::claim::Claim;
use super::formula::{Formula, Graph, Id};
use super::smt::Detail;
use super::z3::{Answer, Z3};
use super::{sample, smt};

/// How many inputs are tried before the solver is asked, and how many if it cannot finish.
const FIRST_TESTS: usize = 20;
const FURTHER_TESTS: usize = 3000;

pub enum Verdict {
    Proved,
    /// With the reason why there is no proof.
    Tested(String),
    /// The same, and no test met the rule's conditions either.
    Untested(String),
    /// With the notes that give a counterexample.
    Wrong(Vec<String>),
}

/// A verdict on each claim of each list, up to the first in the list that is wrong.
pub fn all(lists: &[&[Claim]], z3: &Path, effort: u32) -> Result<Vec<Vec<Verdict>>, String> {
    let mut verdicts: Vec<_> = lists.iter().map(|_| Vec::new()).collect();
    let queue = Mutex::new(lists.iter().zip(&mut verdicts));
    let next = || queue.lock().ok()?.next();
    let work = || {
        let mut solver = Z3::start(z3, effort)?;
        while let Some((claims, verdicts)) = next() {
            *verdicts = in_turn(claims, &mut solver)
                .map_err(|error| format!("error: `{}` failed: {error}\n", z3.display()))?;
        }
        Ok::<_, String>(())
    };
    thread::scope(|scope| {
        let cores = thread::available_parallelism().map_or(1, NonZero::get);
        let workers: Vec<_> = (0..cores).map(|_| scope.spawn(work)).collect();
        workers.into_iter().try_for_each(|worker| worker.join().expect("no worker panics"))
    })?;
    Ok(verdicts)
}

/// Whether each way to a proof is still worth trying. A rule's claims come narrowest first, so a
/// way that has failed once would only fail again.
struct Hopes {
    by_constant: bool,
    full: bool,
    vague: bool,
}

fn in_turn(claims: &[Claim], solver: &mut Z3) -> io::Result<Vec<Verdict>> {
    let (mut verdicts, mut hopes) =
        (Vec::new(), Hopes { by_constant: true, full: true, vague: true });
    for claim in claims {
        verdicts.push(decide(claim, solver, &mut hopes)?);
        if let Some(Verdict::Wrong(_)) = verdicts.last() {
            break;
        }
    }
    Ok(verdicts)
}

fn decide(claim: &Claim, solver: &mut Z3, hopes: &mut Hopes) -> io::Result<Verdict> {
    let Claim { formula, fails, .. } = claim;
    if formula.is_surely_false(*fails) {
        return Ok(Verdict::Proved);
    }
    let wrong = |values| Verdict::Wrong(claim.counterexample(values).unwrap_or_default());
    if let Err(values) = sample::test(claim, FIRST_TESTS) {
        return Ok(wrong(values));
    }
    let is_costly = smt::is_costly(formula, *fails);
    if let Some((parts, [is_other, fails])) =
        (is_costly && hopes.by_constant).then(|| by_constant(claim)).flatten()
    {
        if refutes(solver, &parts, is_other, Detail::Full)?
            && refutes(solver, &parts, fails, Detail::Full)?
        {
            return Ok(Verdict::Proved);
        }
        // At the narrowest widths, any condition seems to allow few constants.
        hopes.by_constant = hopes.full;
    }
    let mut reason = "the solver cannot finish".to_owned();
    match smt::script(formula, *fails, Detail::Full) {
        Err(op) => reason = format!("the solver has no `{}`", op.name()),
        Ok(_) if !hopes.full => {}
        Ok(script) => match solver.solve(&script)? {
            Answer::Impossible => return Ok(Verdict::Proved),
            Answer::Possible => match claim.counterexample(solver.example(formula)?) {
                Some(notes) => return Ok(Verdict::Wrong(notes)),
                None => reason = "the solver's counterexample is not one".into(),
            },
            Answer::OutOfEffort => hopes.full = false,
        },
    }
    hopes.vague = hopes.vague && is_costly && refutes(solver, formula, *fails, Detail::Vague)?;
    if hopes.vague {
        return Ok(Verdict::Proved);
    }
    Ok(match sample::test(claim, FURTHER_TESTS) {
        Ok(0) => Verdict::Untested(reason),
        Ok(_) => Verdict::Tested(reason),
        Err(values) => wrong(values),
    })
}

fn refutes(solver: &mut Z3, formula: &Formula, goal: Id, detail: Detail) -> io::Result<bool> {
    if formula.is_surely_false(goal) {
        return Ok(true);
    }
    let Ok(script) = smt::script(formula, goal, detail) else { return Ok(false) };
    Ok(solver.solve(&script)? == Answer::Impossible)
}

/// Takes the claim apart by the value of its constant, if its condition seems to allow only powers
/// of two or only counts. Gives whether it allows another, and whether it fails for one of those.
fn by_constant(claim: &Claim) -> Option<(Formula, [Id; 2])> {
    let (graph, input) = (Graph::default(), claim.constant?);
    let constant = graph.copy(&claim.formula, input, None);
    let (one, width) = (Exact::of(constant.width(), 1), i128::from(constant.width()));
    let at = |root, value: &Exact| graph.copy(&claim.formula, root, Some((input, value)));
    let is_allowed = |value: &Exact| !at(claim.applies, value).is_surely(0);
    if [0x55, -0x55].iter().any(|&n| is_allowed(&one.like(n))) {
        return None;
    }
    let (mut is_other, mut fails) =
        (graph.copy(&claim.formula, claim.applies, None), graph.truth(false));
    let likely = (0..width)
        .flat_map(|n| [one.like(n), one.shl(&one.like(n)), one.like(-1).shl(&one.like(n))]);
    for value in likely.filter(is_allowed) {
        is_other = is_other.and(&constant.differs(&graph.exactly(&value)));
        fails = fails.or(&at(claim.fails, &value));
    }
    Some((graph.finish(), [is_other.id, fails.id]))
}
