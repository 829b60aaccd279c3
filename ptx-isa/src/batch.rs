//! Gets a verdict on each trial from few runs of `ptxas`, on all cores.

use std::collections::BTreeMap;
use std::io::{self, IsTerminal};
use std::num::NonZero;
use std::sync::{Mutex, mpsc};
use std::thread;

use ptx_isel_dsl::{Trial, Verdict};

use crate::ptxas::Ptxas;

/// Enough kernels to hide the cost of starting `ptxas`.
const BATCH_SIZE: usize = 250;

/// A trial, and which of its kernels is next.
#[derive(Clone, Copy)]
struct Attempt {
    trial: usize,
    kernel: usize,
}

pub fn judge(ptxas: &Ptxas, trials: &[Trial]) -> Result<Vec<Verdict>, String> {
    let mut by_header = BTreeMap::<_, Vec<_>>::new();
    for (trial, Trial { target, kernels, .. }) in trials.iter().enumerate() {
        let header = (target.sm, target.ptx, kernels[0].has_samplers);
        by_header.entry(header).or_default().push(Attempt { trial, kernel: 0 });
    }
    let batches = Mutex::new(by_header.values().flat_map(|all| all.chunks(BATCH_SIZE)));
    let next_batch = || batches.lock().ok()?.next();

    thread::scope(|scope| {
        let (sender, receiver) = mpsc::channel();
        for _ in 0..thread::available_parallelism().map_or(1, NonZero::get) {
            let sender = sender.clone();
            scope.spawn(move || {
                while let Some(batch) = next_batch()
                    && sender.send((batch.len(), refusals(ptxas, trials, batch))).is_ok()
                {
                }
            });
        }
        drop(sender);

        let (mut verdicts, mut done) = (vec![Ok(()); trials.len()], 0);
        for (count, refused) in receiver {
            refused?.into_iter().for_each(|(trial, reason)| verdicts[trial] = Err(reason));
            show_progress(done, done + count, trials.len());
            done += count;
        }
        Ok(verdicts)
    })
}

/// The trials of a batch that `ptxas` refuses, and why. An error can hide others, so a kernel
/// passes only as part of a module that assembles.
fn refusals(
    ptxas: &Ptxas,
    trials: &[Trial],
    batch: &[Attempt],
) -> Result<Vec<(usize, String)>, String> {
    let target = trials[batch[0].trial].target;
    let (mut reasons, mut refused) = (BTreeMap::new(), Vec::new());
    let kernel_of = |at: &Attempt| &trials[at.trial].kernels[at.kernel];
    let mut pending = vec![batch.to_vec()];
    while let Some(mut batch) = pending.pop() {
        let kernels: Vec<_> = batch.iter().map(kernel_of).collect();
        let Err(mut refusal) = ptxas.assemble(target, &kernels)? else { continue };
        if refusal.located.is_empty() {
            if batch.len() > 1 {
                pending.extend([batch.split_off(batch.len() / 2), batch]);
                continue;
            }
            refusal.located.insert(0, refusal.reason);
        }
        let mut guesses = Vec::new();
        for (place, reason) in refusal.located.into_iter().rev() {
            let Attempt { trial, kernel } = batch.remove(place);
            let first_reason = reasons.entry(trial).or_insert(reason);
            if kernel + 1 < trials[trial].kernels.len() {
                guesses.push(Attempt { trial, kernel: kernel + 1 });
            } else {
                refused.push((trial, first_reason.clone()));
            }
        }
        let (with_samplers, without) =
            guesses.into_iter().partition(|at| kernel_of(at).has_samplers);
        pending.extend([with_samplers, without, batch].into_iter().filter(|rest| !rest.is_empty()));
    }
    Ok(refused)
}

/// A terminal gets one line that changes, and a log a line for each tenth of a long run.
fn show_progress(before: usize, done: usize, total: usize) {
    if io::stderr().is_terminal() {
        let line = format!("assembled {done} of {total}");
        let text = if done < total { &line } else { "" };
        eprint!("\r{text:0$}\r", line.len());
    } else if total > 10 * BATCH_SIZE && before * 10 / total < done * 10 / total {
        eprintln!("assembled {done} of {total}");
    }
}
