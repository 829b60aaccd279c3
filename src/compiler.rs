//! Hands the built-in tables to the reader and the runtime.

use std::{fmt, io};

use ptx_isel_runtime::{InstructionSet, Library, Output};

use crate::{Error, Firing, Options, ReadOptions, Sm, Tables, Version};

/// An instruction set with options. It can compile any number of modules, on any threads.
#[derive(Clone, Debug)]
pub struct Compiler<'a> {
    isa: InstructionSet<'a>,
    options: Options,
    reading: ReadOptions,
    libraries: Vec<(&'a str, &'a [u8])>,
}

impl<'a> Compiler<'a> {
    /// A compiler with the built-in description of PTX.
    pub fn new(options: Options) -> Self {
        let isa = InstructionSet::new(ptx_isel_builtin::TABLES);
        Compiler { isa, options, reading: ReadOptions::default(), libraries: Vec::new() }
    }

    /// Adds the tables of an [`include_isa!`](crate::include_isa), whose rules are tried first.
    #[must_use]
    pub fn with_extension(self, tables: Tables<'a>) -> Self {
        Compiler { isa: self.isa.with(tables), ..self }
    }

    /// Links a module of LLVM IR, such as libdevice, into each that is compiled. Only what is used
    /// is taken from it, and becomes internal. `name` is for errors.
    #[must_use]
    pub fn with_library(mut self, name: &'a str, library: &'a [u8]) -> Self {
        self.libraries.push((name, library));
        self
    }

    /// Sets how LLVM IR is read.
    #[must_use]
    pub fn with_read_options(self, reading: ReadOptions) -> Self {
        Compiler { reading, ..self }
    }

    /// The processors that the description knows, each with its first PTX version.
    pub fn processors(&self) -> Vec<(Sm, Version)> {
        self.isa.processors().into_iter().map(|processor| (processor.sm, processor.since)).collect()
    }

    /// The PTX versions that the description knows.
    pub fn versions(&self) -> Vec<Version> {
        self.isa.versions()
    }

    /// Compiles a module of LLVM IR. [`Report`](crate::Report) shows an error in its input.
    pub fn compile(&self, input: &[u8]) -> Result<Ptx, Error> {
        if !self.options.run_passes.is_empty() {
            return ptx_isel_runtime::replay(input, &self.isa, &self.options).map(Ptx);
        }
        let mut reading = self.reading.clone();
        reading.reflect.insert(0, ("__CUDA_ARCH".into(), i64::from(self.options.sm.number()) * 10));
        let (mut module, bodies) = ptx_isel_llvm::read(input, &self.isa, &reading)?;

        // A library follows the module in what it reflects, and its own triple does not count.
        reading.reflect.splice(..0, module.reflect_flush.map(|flush| ("__CUDA_FTZ".into(), flush)));
        reading.triple = Some("nvptx64".into());
        let (mut modules, mut sources) = (Vec::new(), Vec::new());
        for &(name, library) in &self.libraries {
            let read = ptx_isel_llvm::read(library, &self.isa, &reading);
            let (module, bodies) = read.map_err(|error| error.in_library(name))?;
            modules.push((name, module));
            sources.push(bodies);
        }
        let libraries = modules.into_iter().zip(&sources).map(|((name, module), bodies)| Library {
            name,
            module,
            bodies: &**bodies,
        });
        let bodies = ptx_isel_runtime::link(&mut module, &*bodies, libraries.collect())?;
        ptx_isel_runtime::compile(module, &bodies, &self.isa, &self.options).map(Ptx)
    }
}

/// A compiled module.
#[derive(Debug)]
pub struct Ptx(Output);

impl Ptx {
    /// Writes the text, without first copying it into one piece.
    pub fn write_to(&self, mut out: impl io::Write) -> io::Result<()> {
        let mut pieces: Vec<_> = self.0.ptx.iter().map(|piece| io::IoSlice::new(piece)).collect();
        let mut rest = &mut pieces[..];
        while !rest.is_empty() {
            match out.write_vectored(rest) {
                Ok(0) => return Err(io::ErrorKind::WriteZero.into()),
                Ok(written) => io::IoSlice::advance_slices(&mut rest, written),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        out.flush()
    }

    /// What [`Options::print_after`] asked for.
    pub fn dumps(&self) -> &str {
        &self.0.dumps
    }

    /// What [`Options::trace_rules`] asked for: each function's rules, in the order in which they
    /// fired. [`TraceReport`](crate::TraceReport) shows them.
    pub fn trace(&self) -> &[Firing] {
        &self.0.trace
    }
}

impl fmt::Display for Ptx {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.ptx.iter().try_for_each(|piece| f.write_str(&String::from_utf8_lossy(piece)))
    }
}
