//! Uses of every form, for `ptxas` to judge.
//!
//! `modifiers` chooses the constants of a use, `operands` its registers, literals and symbols,
//! and `bounds` the targets to try it on. `kernel` wraps it in PTX, and `report` turns the
//! verdicts into diagnostics. Running `ptxas` is left to the caller.

mod bounds;
mod kernel;
mod modifiers;
mod operands;
mod report;

use std::path::Path;
use std::rc::Rc;

use ptx_isel_tables::Target;
use rustc_hash::{FxHashMap, FxHashSet};

use self::bounds::Bounds;
pub use self::kernel::Kernel;
use self::operands::Use;
pub use self::report::Report;
use crate::Description;
use crate::model::{Conditions, Form};
use crate::term::Term;

/// How many combinations of modifiers an instruction's forms share, if each is to try all of its
/// own.
const COMBINATIONS_PER_INSTRUCTION: usize = 8192;

/// One use of a form on one target.
pub struct Trial {
    pub target: Target,
    /// A description does not say what a symbol names, so there may be several guesses. One of
    /// them must assemble.
    pub kernels: Vec<Kernel>,
    /// Whether the description allows the use here. If not, this is one step below where it does.
    is_allowed: bool,
    form: usize,
    requires: String,
}

/// What `ptxas` says against a trial's first kernel, unless it accepts one of them.
pub type Verdict = Result<(), String>;

/// All that there is to try.
#[derive(Default)]
pub struct Plan {
    pub trials: Vec<Trial>,
    forms: usize,
    /// How many forms need a target that `ptxas` does not know.
    unjudged: usize,
    /// How many others have a use whose lowest targets it does not all know.
    partly_judged: usize,
    /// The forms for which no valid modifiers were found.
    unusable: Vec<usize>,
}

struct Planner<'a> {
    description: &'a Description,
    is_known: &'a dyn Fn(Target) -> bool,
    bounds: FxHashMap<Term, Rc<Bounds>>,
    plan: Plan,
}

impl Description {
    /// Every pair of a processor and a PTX version that knows it.
    pub fn targets(&self) -> Vec<Target> {
        self.model.targets.all(&Term::TRUE)
    }

    /// Plans trials of this description's own instructions, or of those in one of its files, on
    /// the targets that the assembler knows.
    pub fn plan_trials(&self, file: Option<&Path>, is_known: &dyn Fn(Target) -> bool) -> Plan {
        let mut planner = Planner {
            description: self,
            is_known,
            bounds: Default::default(),
            plan: Plan::default(),
        };
        for inst in self.insts() {
            if file.is_none_or(|file| self.sources.file(inst.name.span).path == file) {
                let is_member = |form: &&Rc<Form>| form.name.span == inst.name.span;
                let forms: Vec<_> = self.model.forms.iter().filter(is_member).collect();
                let few = COMBINATIONS_PER_INSTRUCTION / forms.len().max(1);
                forms.iter().for_each(|form| planner.form(form, few));
            }
        }
        planner.plan
    }
}

impl Planner<'_> {
    fn form(&mut self, form: &Form, few: usize) {
        let model = &self.description.model;
        let combinations = modifiers::combinations(form, few);
        self.plan.forms += 1;
        if combinations.is_empty() {
            self.plan.unusable.push(form.index);
        }
        let (mut seen_conditions, mut seen_spaces) = (FxHashSet::default(), FxHashSet::default());
        let (earlier_trials, mut is_complete) = (self.plan.trials.len(), true);
        for constants in &combinations {
            let mut conditions = Conditions::default();
            conditions.inherit(&form.conditions, &|leaf| constants.get(leaf));
            let condition = conditions.all();
            let bounds = self.bounds(&condition);
            is_complete &= bounds.is_complete;
            let requires = self.description.requires(&conditions);
            let mut add = |one: &Use<'_>, targets: &[Target], is_allowed| {
                self.plan.trials.extend(targets.iter().map(|&target| Trial {
                    target,
                    kernels: one.kernels(target),
                    is_allowed,
                    form: form.index,
                    requires: requires.clone(),
                }));
            };

            let plain = Use::plain(model, form, constants);
            add(&plain, &bounds.lowest, true);
            if seen_conditions.insert(condition) {
                add(&plain, &bounds.highest, true);
                add(&plain, &bounds.below, false);
            }
            // What an operand can be depends on no modifier but its space.
            if !bounds.lowest.is_empty() && seen_spaces.insert(plain.spaces()) {
                plain.variations().iter().for_each(|other| add(other, &bounds.lowest[..1], true));
            }
        }
        match (is_complete, self.plan.trials.len() > earlier_trials) {
            (true, _) => {}
            (false, true) => self.plan.partly_judged += 1,
            (false, false) => self.plan.unjudged += 1,
        }
    }

    fn bounds(&mut self, condition: &Term) -> Rc<Bounds> {
        let new = || Rc::new(Bounds::of(&self.description.model.targets, condition, self.is_known));
        self.bounds.entry(condition.clone()).or_insert_with(new).clone()
    }
}
