//! Says why no pattern applies, and which flag would change that.

use std::ops::ControlFlow;

use ptx_isel_tables::layout::Phase;
use ptx_isel_tables::{Mode, Op, Target};

use super::why_not::{Fate, Obstacle};
use super::{IntrinsicId, Rules, Subject};
use crate::error::Remedy;
use crate::{Error, link};

impl Rules<'_> {
    #[cold]
    pub fn explain_failure(&self, subject: Subject<'_>) -> Error {
        let inst = &subject.func[subject.root];
        let name = self.describe(subject);
        self.give_verdicts(subject, Fate::Failed, None);
        let (unmet, failed) = self.near_misses(subject);
        if let Some(function) = link::library_name(inst.op, inst.ty) {
            return Error::new(format!("PTX has no exact instruction for {name}, and no library defines `{function}`"))
                .with_help("pass --link with NVIDIA's libdevice, usually $CUDA_HOME/nvvm/libdevice/libdevice.10.bc")
                .at(inst.origin.offset);
        }
        let error = match (self.nearest_target(subject), unmet, failed) {
            (Some(target), Some(unmet), _) => self.unmet(&name, &unmet, target),
            (None, Some(_), _) if let Some(error) = self.wrong_texture_mode(&name, subject) => {
                error
            }
            _ if let Some(position) = self.misplaced_variable(subject) => {
                Error::new(format!("argument {position} of {name} must be a constant"))
            }
            (_, Some(unmet), _) => {
                Error::new(format!("{name} needs {unmet}, which no target meets"))
            }
            (_, _, Some(check)) if inst.op == Op::Intrinsic => {
                Error::new(format!("{name} cannot take these arguments"))
                    .with_help(format!("they must satisfy `{check}`"))
            }
            _ => Error::new(format!("PTX has no instruction for {name}")),
        };
        error.at(inst.origin.offset)
    }

    /// The error for an instruction that only the other texture mode has.
    fn wrong_texture_mode(&self, name: &str, subject: Subject<'_>) -> Option<Error> {
        let mode = Mode::SeparateSamplers;
        let is_separate = self.target.modes.has(mode);
        let modes = self.target.modes.with(mode, !is_separate);
        let other = Rules::new(self.isa, Target { modes, ..self.target });
        if !other.has_rule(subject) && other.nearest_target(subject).is_none() {
            return None;
        }
        Some(match is_separate {
            false => {
                Error::new(format!("{name} needs separate samplers")).solved_by(Remedy::Mode(mode))
            }
            true => Error::new(format!(
                "{name} takes no sampler, but this module's textures need one"
            ))
            .with_help(
                "PTX has one texture mode for a whole module, and samplers are separate if it \
                     is for OpenCL, declares a sampler or uses one anywhere",
            ),
        })
    }

    fn has_rule(&self, subject: Subject<'_>) -> bool {
        [Phase::Select, Phase::Expand].iter().any(|&phase| self.find(phase, subject).is_some())
    }

    fn unmet(&self, name: &str, unmet: &str, target: Target) -> Error {
        let Target { sm, ptx, .. } = self.target;
        let error =
            Error::new(format!("{name} needs {unmet}, which {sm} with PTX {ptx} does not meet"));
        let (cpu, version) =
            (format!("-mcpu={}", target.sm), format!("-mattr=+ptx{}", target.ptx.0));
        match (target.sm == sm, target.ptx == ptx) {
            (true, _) if target.ptx > ptx => {
                error.with_help(format!("pass {version}")).solved_by(Remedy::Version(target.ptx))
            }
            (true, _) => error
                .with_help(format!("it has been removed; the last version with it is {version}")),
            (false, true) => error.with_help(format!("pass {cpu}")),
            (false, false) => error.with_help(format!("pass {cpu} {version}")),
        }
    }

    /// `` `llvm.nvvm.activemask` ``, or `` `sin` on f64 ``.
    pub fn describe(&self, subject: Subject<'_>) -> String {
        let (func, inst) = (subject.func, &subject.func[subject.root]);
        if inst.op == Op::Intrinsic {
            return format!("`{}`", self.isa.intrinsic_name(IntrinsicId(inst.data)));
        }
        let attrs = inst.op.signature().attrs.iter();
        let attrs: Vec<_> = attrs
            .filter_map(|&attr| attr.values().get(inst.attrs.get::<u32>(attr) as usize).copied())
            .collect();
        let attrs =
            if attrs.is_empty() { String::new() } else { format!("<{}>", attrs.join(", ")) };
        let types: Vec<_> =
            func.args(subject.root).iter().map(|&arg| func[arg].ty.to_string()).collect();
        format!("`{}{attrs}({}) -> {}`", inst.op.name(), types.join(", "), inst.ty)
    }

    /// Of the rules with the right shape: the fewest predicates that one lacks, and a condition
    /// that one fails.
    fn near_misses(&self, subject: Subject<'_>) -> (Option<String>, Option<&str>) {
        let (mut unmet, mut failed) = (Vec::<Vec<&str>>::new(), None);
        for phase in [Phase::Select, Phase::Expand] {
            self.trees(phase, subject, |layer, tree| {
                layer.walk(tree, subject, |rule, _| {
                    match self.obstacle(layer, rule, subject) {
                        Some(Obstacle::Condition(check)) => {
                            failed = failed.or(Some(layer.tables.str(check.text)))
                        }
                        Some(Obstacle::Target(predicates)) => unmet.push(predicates),
                        _ => {}
                    }
                    ControlFlow::<()>::Continue(())
                })
            });
        }
        let fewest = unmet.into_iter().min_by_key(Vec::len);
        (fewest.map(|names| names.join(" and ")), failed)
    }

    /// The target on which some rule applies that takes the smallest change of flags.
    fn nearest_target(&self, subject: Subject<'_>) -> Option<Target> {
        let own = self.target;
        let (mut processors, mut versions) = (self.isa.processors(), self.isa.versions());
        processors
            .sort_by_key(|other| (other.sm < own.sm, other.sm.number().abs_diff(own.sm.number())));
        versions.sort_by_key(|other| (*other < own.ptx, other.0.abs_diff(own.ptx.0)));
        let mut targets = processors.iter().flat_map(|processor| {
            let known = versions.iter().filter(|&&ptx| ptx >= processor.since);
            known.map(|&ptx| Target { sm: processor.sm, ptx, ..own })
        });
        targets.find(|&target| target != own && Rules::new(self.isa, target).has_rule(subject))
    }

    /// The number, from 1, of an intrinsic's argument that should be a constant.
    fn misplaced_variable(&self, subject: Subject<'_>) -> Option<usize> {
        let (func, inst) = (subject.func, &subject.func[subject.root]);
        let (tables, intrinsic) =
            self.isa.intrinsic((inst.op == Op::Intrinsic).then_some(IntrinsicId(inst.data))?);
        let constant = tables
            .iter(intrinsic.params)
            .flat_map(|p| std::iter::repeat_n(p.constant, p.count as usize));
        let mut args = func.args(subject.root).iter().zip(constant);
        Some(1 + args.position(|(&arg, constant)| constant && func[arg].op != Op::Const)?)
    }
}
