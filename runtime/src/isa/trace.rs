//! A record of the rules that fire, and of which made each instruction.
//!
//! Every pass hands an instruction's origin on to what replaces it. While tracing, what a rule
//! emits has the number of that firing in place of an offset, so no pass need know about traces.

use std::cell::RefCell;
use std::ops::Range;

use ptx_isel_tables::Query;
use ptx_isel_tables::layout::{Phase, Tree};

use super::why_not::{Fate, Question, Verdict};
use super::{Match, Rules, Subject};
use crate::ir::{Function, Origin, Value};
use crate::{Error, Options, Result};

/// From here on, an origin's offset numbers a firing.
const FIRST_FIRING: u32 = 1 << 31;
/// The most firings that explain one instruction. A long sum may have been through thousands.
const MAX_CAUSES: usize = 16;

/// What [`Options`] asked to know about the rules, function by function.
#[derive(Debug, Default)]
pub struct Trace {
    /// For [`Options::trace_rules`].
    pub firings: Vec<Firing>,
    /// For [`Options::explain`], in the order of the text.
    pub explanations: Vec<Explanation>,
    /// For [`Options::why_not`].
    pub verdicts: Vec<Verdict>,
}

/// One use of a rule.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Firing {
    /// Whether the rule improved, expanded or selected the operation.
    pub phase: Phase,
    /// Whether it is an alternative of a kind of operand, such as an addressing mode.
    pub is_operand: bool,
    /// Where the description has the rule, as `file:line`.
    pub rule: String,
    /// What it fired on, such as `` `add(i32, i32) -> i32` ``.
    pub operation: String,
    /// The byte offset in the input of the instruction that the operation came from. A linked
    /// library's functions have none.
    pub offset: Option<u32>,
}

/// Where one instruction of the PTX came from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Explanation {
    /// Its bytes in the PTX, with the end of the line.
    pub text: Range<usize>,
    /// The offsets of the input's instructions: any that rules folded in, and last its own.
    pub offsets: Vec<u32>,
    /// The rules that led to it, in the order in which they fired. Inline assembly has none.
    pub firings: Vec<Firing>,
    /// Whether earlier firings have been left out.
    pub is_cut_short: bool,
}

impl Trace {
    /// Takes over the trace of a function whose text begins at `position`.
    pub(crate) fn append(&mut self, other: &mut Trace, position: usize) {
        other.shift(position);
        self.firings.append(&mut other.firings);
        self.explanations.append(&mut other.explanations);
        self.verdicts.append(&mut other.verdicts);
    }

    fn shift(&mut self, by: usize) {
        for Explanation { text, .. } in &mut self.explanations {
            *text = text.start + by..text.end + by;
        }
    }
}

/// Traces one function at a time.
pub struct Tracer {
    pub(super) question: Option<Question>,
    is_linked: bool,
    pub(super) trace: RefCell<Trace>,
    /// For each firing, the origins of what it matched, the root's first.
    causes: RefCell<Vec<Vec<u32>>>,
}

impl Rules<'_> {
    /// Starts on a function that has just been read, if the options ask for a trace.
    #[inline]
    pub fn begin_trace(
        &mut self,
        options: &Options,
        func: &Function,
        is_linked: bool,
    ) -> Result<()> {
        if !options.trace_rules && !options.explain && options.why_not.is_none() {
            return Ok(());
        }
        let mut values = (0..func.value_count() as u32).map(Value);
        if values.any(|value| func[value].origin.offset >= FIRST_FIRING) {
            return Err(Error::new("rules can be traced only in the first 2 GiB of an input"));
        }
        let question = match (self.tracer.take(), &options.why_not) {
            (Some(last), _) => last.question,
            (None, asked) => asked.as_ref().map(|asked| Question::new(self, asked)).transpose()?,
        };
        let (trace, causes) = Default::default();
        self.tracer = Some(Box::new(Tracer { question, is_linked, trace, causes }));
        Ok(())
    }

    /// Notes that a rule is about to be carried out, and gives the origin for what it emits.
    #[inline(always)]
    #[must_use]
    pub fn fire(&self, phase: Phase, found: Match<'_>, subject: Subject<'_>) -> Origin {
        match self.tracer {
            None => subject.func.origin,
            Some(_) => self.record(phase, found, subject, None),
        }
    }

    /// The same for an alternative of a kind of operand.
    #[inline(always)]
    #[must_use]
    pub fn fire_operand(&self, kind: Tree, found: Match<'_>, subject: Subject<'_>) -> Origin {
        match self.tracer {
            None => subject.func.origin,
            Some(_) => self.record(Phase::Select, found, subject, kind),
        }
    }

    #[cold]
    #[inline(never)]
    fn record(&self, phase: Phase, found: Match<'_>, subject: Subject<'_>, kind: Tree) -> Origin {
        let (func, tables) = (subject.func, found.layer.tables);
        let (Some(tracer), rule) = (&self.tracer, tables.get(found.rule)) else {
            return func.origin;
        };
        self.give_verdicts(subject, Fate::Taken(phase, found), kind);
        let mut causes = vec![func.origin.offset];
        let inner = tables.iter(rule.tests).filter(|test| test.query == Query::Op);
        for root in inner.map(|test| subject.at(test.path)).filter(|&it| !func[it].is_floating()) {
            causes.push(func[root].origin.offset);
            if phase == Phase::Select {
                self.give_verdicts(Subject { root, ..subject }, Fate::Folded(found), None);
            }
        }
        let firing = Firing {
            phase,
            is_operand: kind.is_some(),
            rule: tables.str(rule.origin).into(),
            operation: self.describe(subject),
            offset: tracer.offset(func.origin.offset),
        };
        let firings = &mut tracer.trace.borrow_mut().firings;
        firings.push(firing);
        tracer.causes.borrow_mut().push(causes);
        Origin { offset: FIRST_FIRING + firings.len() as u32 - 1, ..func.origin }
    }

    /// Points an error at the input again, and adds what was asked about the instruction there.
    #[cold]
    pub fn untrace(&self, error: Error) -> Error {
        let Some(tracer) = &self.tracer else { return error };
        let Some(offset) = error.offset().and_then(|at| tracer.offset(at)) else { return error };
        let verdicts = &tracer.trace.borrow().verdicts;
        let verdicts = verdicts.iter().filter(|verdict| verdict.offset == Some(offset));
        let help = error.help().map(String::from).into_iter();
        let help: Vec<_> = help.chain(verdicts.map(Verdict::to_string)).collect();
        let error = error.moved_to(offset);
        if help.is_empty() { error } else { error.with_help(help.join("\nhelp: ")) }
    }
}

impl Tracer {
    /// The place in the input that an origin's offset stands for.
    pub(super) fn offset(&self, origin: u32) -> Option<u32> {
        match origin.checked_sub(FIRST_FIRING) {
            Some(firing) => self.trace.borrow().firings.get(firing as usize)?.offset,
            None => (!self.is_linked).then_some(origin),
        }
    }

    /// Notes where an instruction is in the body's text, and whether a template spelt it.
    pub fn printed(&self, origin: Origin, text: Range<usize>, is_from_rule: bool) {
        let causes = self.causes.borrow();
        let (mut origins, mut numbers) = (vec![origin.offset], Vec::new());
        let (mut next, mut is_cut_short) = (0, false);
        while let Some(&origin) = origins.get(next).filter(|_| is_from_rule) {
            next += 1;
            match origin.checked_sub(FIRST_FIRING).map(|number| number as usize) {
                Some(number) if numbers.contains(&number) => {}
                Some(_) if numbers.len() == MAX_CAUSES => is_cut_short = true,
                Some(number) => {
                    numbers.push(number);
                    origins.extend(&causes[number]);
                }
                None => {}
            }
        }
        numbers.sort_unstable();
        let own = self.offset(origin.offset);
        let mut offsets: Vec<_> = origins.iter().filter_map(|&at| self.offset(at)).collect();
        offsets.sort_unstable_by_key(|&offset| (Some(offset) == own, offset));
        offsets.dedup();

        let trace = &mut *self.trace.borrow_mut();
        let firings = numbers.iter().map(|&number| trace.firings[number].clone()).collect();
        if !text.is_empty() {
            trace.explanations.push(Explanation { text, offsets, firings, is_cut_short });
        }
    }

    /// The body is printed before the declarations that go in front of it.
    pub fn body_begins(&self, position: usize) {
        self.trace.borrow_mut().shift(position);
    }

    pub fn finish(&self, options: &Options) -> Trace {
        let mut trace = self.trace.take();
        trace.firings.retain(|_| options.trace_rules);
        trace.verdicts.sort_by_key(|verdict| verdict.offset);
        trace.verdicts.dedup();
        trace
    }
}
