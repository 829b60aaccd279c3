//! Compiles a module: chooses the PTX version and the texture mode, and shares the functions out
//! among threads.

use std::cmp::Reverse;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use ptx_isel_tables::{Handle, Mode, Sm, Target};
use rustc_hash::FxHashMap;

use crate::context::{Context, Unit};
use crate::error::Remedy;
use crate::ir::{Bodies, Driver, Module};
use crate::isa::{Learnt, Rules};
use crate::lower::{self, Body, Definition};
use crate::pipeline::{self, Code};
use crate::print::{self, Chunk, Names};
use crate::{Error, ErrorKind, InstructionSet, Options, Result, Trace, Workspace};

/// Starting a thread costs about as much as compiling this much text.
const BYTES_PER_THREAD: usize = 64 << 10;
/// A function with less text than this keeps no other thread waiting for long.
const SMALL_FUNCTION: usize = 16 << 10;
/// The buffers for more text than this are too large to leave idle.
const MAX_BYTES_TO_KEEP_BUFFERS: usize = 1 << 20;

#[derive(Debug, Default)]
pub struct Output {
    /// The PTX, in pieces to be written one after another.
    pub ptx: Vec<Vec<u8>>,
    /// What [`Options::print_after`] asked for.
    pub dumps: String,
    pub trace: Trace,
}

pub fn compile(
    mut module: Module<'_>,
    bodies: &dyn Bodies,
    isa: &InstructionSet<'_>,
    sm: Sm,
    options: &Options,
    workspace: &Workspace,
) -> Result<Output> {
    let mut target = isa.target(sm, options)?;
    let definitions = lower::definitions(&mut module)?;
    let variables = &lower::order_variables(&mut module);
    let (module, names) = (&module, &Names::new(&module));
    let has_libraries = module.globals.iter().any(|global| global.is_linked);
    let handles = || module.ids().filter_map(|id| module.variable(id)?.role.handle());
    let has_handles = handles().next().is_some();
    if module.driver == Driver::OpenCl || handles().any(|kind| kind == Handle::Sampler) {
        target.modes = target.modes.with(Mode::SeparateSamplers, true);
    }
    loop {
        let unit =
            Unit { module, isa, options, target, names, variables, has_libraries, has_handles };
        let result = compile_needed(&unit, bodies, &definitions, workspace)
            .and_then(|(chunks, is_needed)| print::module(&unit, bodies, chunks, &is_needed));
        match result.as_ref().err().and_then(Error::remedy) {
            Some(Remedy::Version(ptx)) if options.ptx.is_none() && ptx > target.ptx => {
                target.ptx = ptx
            }
            Some(Remedy::Mode(mode)) if !target.modes.has(mode) => {
                target.modes = target.modes.with(mode, true)
            }
            _ => return result,
        }
    }
}

/// Compiles the module's own functions, and then those of libraries that turn out to be needed.
/// Also says, for each global, whether it is.
fn compile_needed(
    unit: &Unit<'_>,
    bodies: &dyn Bodies,
    definitions: &[Definition],
    workspace: &Workspace,
) -> Result<(Vec<Chunk>, Vec<bool>)> {
    let module = unit.module;
    let mut is_needed = vec![false; module.globals.len()];
    let mut pending: Vec<_> = module.ids().filter(|&id| !module.global(id).is_linked).collect();
    let mut waiting: FxHashMap<_, _> =
        definitions.iter().map(|definition| (definition.id, *definition)).collect();
    let mut chunks = Vec::new();
    while !pending.is_empty() {
        let mut round = Vec::new();
        while let Some(id) = pending.pop() {
            if !std::mem::replace(&mut is_needed[id.index()], true) {
                round.extend(waiting.remove(&id));
                pending.extend(module.references(id));
            }
        }
        round.sort_unstable_by_key(|definition| definition.id);
        let compiled = compile_all(unit, bodies, &round, workspace)?;
        pending.extend(
            compiled.iter().flat_map(|chunk| &chunk.globals).filter(|id| !is_needed[id.index()]),
        );
        chunks.extend(compiled);
    }
    Ok((chunks, is_needed))
}

/// Gives the chunks in order, or the error of the first function that has one.
fn compile_all(
    unit: &Unit<'_>,
    bodies: &dyn Bodies,
    definitions: &[Definition],
    workspace: &Workspace,
) -> Result<Vec<Chunk>> {
    let size = |definition: &Definition| match definition.body {
        Body::Of(function) => bodies.size(function),
        Body::Startup(_) => 0,
    };
    let bytes = definitions.iter().map(size).sum::<usize>();
    let useful = (bytes / BYTES_PER_THREAD).min(definitions.len());
    let threads = match unit.options.threads {
        _ if useful <= 1 => 1,
        0 => thread::available_parallelism().map_or(1, usize::from).min(useful),
        threads => threads.min(useful),
    };

    let mut queue: Vec<_> = definitions.iter().enumerate().collect();
    if threads > 1 {
        // Large functions go first, so that no thread is left alone with one at the end. Small
        // ones keep their order, since neighbours are alike.
        queue.sort_by_cached_key(|(_, definition)| Reverse(size(definition) / SMALL_FUNCTION));
    }
    let (next, first_failure) = (AtomicUsize::new(0), AtomicUsize::new(usize::MAX));
    let results: Vec<_> = definitions.iter().map(|_| OnceLock::new()).collect();
    // Says whether the queue is empty. A pass that fails may leave its buffers in any state.
    let work_until_failure = || {
        let mut bench = workspace.take(unit.target);
        let rules = bench.learnt.take().map(|learnt| Rules::resume(unit.isa, learnt));
        let mut worker = Worker { unit, reader: bodies.reader(), code: &mut bench.code, rules };
        while let Some(&(index, definition)) = queue.get(next.fetch_add(1, Ordering::Relaxed)) {
            // The functions before a failure are still compiled, as one of them may fail too.
            if index < first_failure.load(Ordering::Relaxed)
                && results[index].get_or_init(|| worker.compile(definition)).is_err()
            {
                first_failure.fetch_min(index, Ordering::Relaxed);
                return false;
            }
        }
        bench.learnt = worker.into_learnt();
        if bytes <= MAX_BYTES_TO_KEEP_BUFFERS {
            workspace.give_back(unit.target, bench);
        }
        true
    };
    let work = || while !work_until_failure() {};
    thread::scope(|scope| {
        // If the system has no more threads to give, the others do the work.
        (1..threads).for_each(|_| drop(thread::Builder::new().spawn_scoped(scope, work)));
        work();
    });
    results.into_iter().map_while(OnceLock::into_inner).collect()
}

struct Worker<'a> {
    unit: &'a Unit<'a>,
    reader: Box<dyn crate::ir::BodyReader + 'a>,
    code: &'a mut Code,
    /// For the modes of the last function, which the next most likely shares.
    rules: Option<Rules<'a>>,
}

impl Worker<'_> {
    fn into_learnt(self) -> Option<Learnt> {
        self.rules.map(Rules::suspend)
    }

    fn compile(&mut self, definition: &Definition) -> Result<Chunk> {
        let (unit, id) = (self.unit, definition.id);
        let offset = unit.module.global(id).offset;
        let decl = unit
            .module
            .function(id)
            .ok_or_else(|| Error::new("only a function has a body").at(offset))?;
        let func = &mut self.code.func;
        func.clear();
        match definition.body {
            Body::Of(function) => self
                .reader
                .read(function, func)
                .map_err(|error| error.of_kind(ErrorKind::Invalid))?,
            Body::Startup(startup) => startup.build(func),
        }

        let modes = unit.target.modes;
        let modes = decl.flush_f32.map_or(modes, |flush| modes.with(Mode::FlushF32, flush));
        let target = Target { modes, ..unit.target };
        self.rules.take_if(|rules| rules.target != target);
        let rules = self.rules.get_or_insert_with(|| Rules::new(unit.isa, target));
        rules.begin_trace(unit.options, func, unit.module.global(id).is_linked)?;
        let cx =
            Context { unit, id, decl, rules, optimize: unit.options.optimize && !decl.no_optimize };
        let mut chunk = Chunk::new(id);
        pipeline::compile(cx, &mut *self.reader, self.code, &mut chunk).map_err(
            |error| match unit.module.global(id) {
                global if global.is_linked => error.in_linked_function(&global.name),
                _ => rules.untrace(error).at(offset),
            },
        )?;
        if let Some(tracer) = &rules.tracer {
            chunk.trace = tracer.finish(unit.options);
        }
        Ok(chunk)
    }
}
