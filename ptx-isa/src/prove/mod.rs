//! `ptx-isa prove`: checks that the right side of each rule refines its left side.
//!
//! 1. `case` fixes a rule's open types and attributes in each way.
//! 2. `scope` turns its sides and conditions into a `formula`, with the help of `operation`,
//!    `instruction` and `number`, and `claim` compares the sides.
//! 3. `decide` has `z3` refute the claim's opposite, written by `smt`, or else tests it on the
//!    values that `sample` draws.

mod case;
mod claim;
mod decide;
mod formula;
mod instruction;
mod number;
mod operation;
mod sample;
mod scope;
mod smt;
mod z3;

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use ptx_isel_dsl::Description;
use ptx_isel_dsl::model::{Rule, RuleRoot};

use self::claim::{Claim, Claims};
use self::decide::Verdict;
use self::instruction::Instructions;
use crate::Outcome;
use crate::layers::Layers;

#[derive(clap::Args)]
pub struct Options {
    /// As for `check`; of the built-in description, only this file's rules are proved
    file: Option<PathBuf>,
    /// The solver
    #[arg(long, value_name = "PATH", default_value = "z3")]
    z3: PathBuf,
    /// The most work for the solver on one case of a rule, as z3's `rlimit`; 0 is no limit
    #[arg(long, value_name = "N", default_value_t = 1_000_000)]
    effort: u32,
    /// Lists the rules that were not proved, and why
    #[arg(long)]
    list: bool,
}

/// Why a rule cannot be put as a claim.
enum Gap {
    Effects,
    Definition,
    Approximate,
    NoCase,
    VaryingShape,
    NoMeaning(String),
    /// The rule is wrong.
    IllTyped(String),
}

impl Gap {
    fn at(self, label: &str) -> Gap {
        match self {
            Gap::IllTyped(what) if !label.is_empty() => {
                Gap::IllTyped(format!("for {label}, {what}"))
            }
            gap => gap,
        }
    }
}

impl fmt::Display for Gap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Gap::Effects => "it concerns memory, control or other threads",
            Gap::Definition => "it is all that says what its intrinsic means",
            Gap::Approximate => "it applies only where a result may be approximate",
            Gap::NoCase => "its condition holds for none of the types that are tried",
            Gap::VaryingShape => "a type or an attribute depends on a value",
            Gap::NoMeaning(what) | Gap::IllTyped(what) => what,
        })
    }
}

/// From best to worst. A rule counts as its worst case does.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Standing {
    #[default]
    Proved,
    Tested,
    Neither,
    Wrong,
}

/// What was found about a rule as it is written, with all its rows and cases.
#[derive(Default)]
struct Finding<'d> {
    standing: Standing,
    /// The first of the worst rows, and why it is not proved or how it fails.
    worst: Option<(&'d Rule, Vec<String>)>,
    cases: usize,
    proved: usize,
}

impl<'d> Finding<'d> {
    fn add(&mut self, rule: &'d Rule, standing: Standing, notes: Vec<String>) {
        self.cases += 1;
        self.proved += usize::from(standing == Standing::Proved);
        if standing > self.standing {
            (self.standing, self.worst) = (standing, Some((rule, notes)));
        }
    }

    fn add_verdict(&mut self, rule: &'d Rule, claim: &Claim, verdict: Verdict) {
        let at =
            if claim.label.is_empty() { String::new() } else { format!(" for {}", claim.label) };
        match verdict {
            Verdict::Proved => self.add(rule, Standing::Proved, Vec::new()),
            Verdict::Tested(reason) => self.add(rule, Standing::Tested, vec![reason + &at]),
            Verdict::Untested(reason) => {
                let note = format!("{reason}{at}, and no test meets its conditions");
                self.add(rule, Standing::Neither, vec![note]);
            }
            Verdict::Wrong(mut notes) => {
                notes.insert(0, at.trim_start().into());
                self.add(rule, Standing::Wrong, notes);
            }
        }
    }
}

pub fn run(options: &Options) -> Outcome {
    let layers = Layers::of(options.file.as_deref());
    let (description, base) = (layers.compile_top()?, layers.compile_base()?);
    let model = description.model();
    let models: Vec<_> = [&description].into_iter().chain(&base).map(Description::model).collect();
    let claims = Claims { models: &models, instructions: Instructions::new(&models) };

    let mut findings = BTreeMap::<_, Finding<'_>>::new();
    let mut stated = Vec::new();
    for rule in &model.rules {
        let is_asked = layers.part().is_none_or(|part| description.origin(rule).0 == part);
        if !is_asked || rule.is_clause && !matches!(rule.root, RuleRoot::Op(_)) {
            continue;
        }
        let (standing, gap) = match claims.of(model, rule) {
            Ok(claims) => {
                stated.push((rule, claims));
                continue;
            }
            Err(gap @ Gap::IllTyped(_)) => (Standing::Wrong, gap),
            // Without a `computes` to check it against, a `match` says what its instruction does.
            Err(_) if rule.is_clause => continue,
            Err(gap) => (Standing::Neither, gap),
        };
        findings.entry(rule.span).or_default().add(rule, standing, vec![gap.to_string()]);
    }
    let lists: Vec<_> = stated.iter().map(|(_, claims)| &claims[..]).collect();
    let verdicts = decide::all(&lists, &options.z3, options.effort)?;
    for ((rule, claims), verdicts) in stated.iter().zip(verdicts) {
        for (claim, verdict) in claims.iter().zip(verdicts) {
            findings.entry(rule.span).or_default().add_verdict(rule, claim, verdict);
        }
    }
    report(&description, &findings.into_values().collect::<Vec<_>>(), options.list)
}

fn report(description: &Description, findings: &[Finding<'_>], list: bool) -> Outcome {
    let with = |standing| findings.iter().filter(move |finding| finding.standing == standing);
    let mut text = String::new();
    for (standing, name) in [(Standing::Tested, "tested only"), (Standing::Neither, "neither")] {
        for Finding { worst, cases, proved, .. } in with(standing).filter(|_| list) {
            let Some((rule, notes)) = worst else { continue };
            let (file, line) = description.origin(rule);
            text += &format!("{}:{line}: {name}: {}", file.display(), notes.concat());
            text += &if *proved > 0 {
                format!(" ({proved} of {cases} cases proved)\n")
            } else {
                "\n".into()
            };
        }
    }
    for (rule, notes) in with(Standing::Wrong).filter_map(|finding| finding.worst.as_ref()) {
        text += &(description.blame(rule, "this rule is wrong", notes) + "\n\n");
    }
    let [proved, tested, neither, wrong] =
        [Standing::Proved, Standing::Tested, Standing::Neither, Standing::Wrong]
            .map(|it| with(it).count());
    let counts = format!("{proved} proved, {tested} tested only, {neither} neither");
    match wrong {
        0 => Ok(format!("{text}ok: {counts}\n")),
        _ => Err(format!("{text}failed: {wrong} wrong, {counts}\n")),
    }
}
