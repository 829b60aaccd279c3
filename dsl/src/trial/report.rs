//! Turns the verdicts of `ptxas` into errors and warnings that point into the description.

use std::collections::{BTreeMap, BTreeSet};

use annotate_snippets::Level;

use super::{Plan, Trial, Verdict};
use crate::Description;
use crate::diagnostic::{Diagnostic, counted};
use crate::show::in_row;
use crate::source::Span;

/// How many findings are shown for one instruction. A single mistake can get a different message
/// for each form.
const MAX_FINDINGS: usize = 5;

/// The outcome of a [`Plan`].
pub struct Report {
    /// Warnings and then errors, with their source lines.
    pub findings: String,
    /// The counts of uses, forms and findings.
    pub summary: String,
    /// Whether there is no error.
    pub passed: bool,
}

/// For each instruction and each sort of message: the first such, and the trials that show it.
type Findings<'a> = BTreeMap<Span, BTreeMap<String, (String, Vec<&'a Trial>)>>;

impl Description {
    /// `verdicts` has one for each of the plan's trials.
    pub fn report(&self, plan: &Plan, verdicts: &[Verdict]) -> Report {
        let (mut errors, mut warnings) = (Findings::new(), Findings::new());
        for (trial, verdict) in plan.trials.iter().zip(verdicts) {
            let name = &self.model.forms[trial.form].name;
            let (findings, message) = match (verdict, trial.is_allowed) {
                (Err(reason), true) => {
                    (&mut errors, format!("ptxas refuses `{}`: {reason}", name.text))
                }
                (Ok(()), false) => {
                    let message =
                        format!("`{}` may be too strict for `{}`", trial.requires, name.text);
                    (&mut warnings, message)
                }
                _ => continue,
            };
            // Messages that differ only in what `ptxas` quotes have one cause.
            let sort = message.split('\'').step_by(2).collect();
            let finding = findings.entry(name.span).or_default().entry(sort);
            finding.or_insert((message, Vec::new())).1.push(trial);
        }

        let mut shown = Vec::new();
        for form in plan.unusable.iter().map(|&index| &self.model.forms[index]) {
            let message = format!("found no operands that `{}` allows", form.name.text);
            let warning = Diagnostic::new(form.name.span, message).note(form.row.to_string());
            shown.push(warning.render(&self.sources, Level::WARNING));
        }
        self.render(&warnings, &Level::WARNING, &mut shown);
        let warning_count = shown.len();
        self.render(&errors, &Level::ERROR, &mut shown);

        let mut summary = format!(
            "{} of {}, {}, {}",
            counted(plan.trials.iter().filter(|trial| trial.is_allowed).count(), "use"),
            counted(plan.forms, "form"),
            counted(shown.len() - warning_count, "error"),
            counted(warning_count, "warning"),
        );
        if plan.unjudged + plan.partly_judged > 0 {
            let (forms, others) = (counted(plan.unjudged, "form"), plan.partly_judged);
            summary +=
                &format!("\nthis ptxas cannot judge {forms}, and lacks a target for {others} more");
        }
        let findings = shown.into_iter().map(|text| text + "\n\n").collect();
        Report { findings, summary, passed: errors.is_empty() }
    }

    fn render(&self, findings: &Findings<'_>, level: &Level<'_>, shown: &mut Vec<String>) {
        for (&span, messages) in findings {
            for (message, trials) in messages.values().take(MAX_FINDINGS) {
                let mut finding = Diagnostic::new(span, message);
                // Examples from the start, the middle and the end show how far a mistake reaches.
                let places = BTreeSet::from([0, trials.len() / 2, trials.len() - 1]);
                for &place in &places {
                    finding = finding.note(self.example(trials[place]));
                }
                if trials.len() > places.len() {
                    finding = finding.note(format!("and {} more", trials.len() - places.len()));
                }
                shown.push(finding.render(&self.sources, level.clone()));
            }
        }
    }

    fn example(&self, trial: &Trial) -> String {
        let outcome = if trial.is_allowed { "refused" } else { "accepted" };
        let place = format!("{outcome} on {} with PTX {}", trial.target.sm, trial.target.ptx);
        let row = in_row("", &self.model.forms[trial.form].row);
        let row = if row.is_empty() { row } else { format!(", in the form{row}") };
        format!("{place}{row}:\n{};", trial.kernels[0].instruction)
    }
}
