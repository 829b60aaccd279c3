//! Hands the tables to the readers and the runtime.

use std::borrow::Cow;
use std::sync::Arc;

use ptx_isel_builder::source::Source;
use ptx_isel_runtime::ir::{self, Bodies};
use ptx_isel_runtime::{self as runtime, InstructionSet, Output, Workspace};

use crate::extension::{MAX_EXTENSIONS, instruction_set};
use crate::library::{Library, Reading};
use crate::{Error, ErrorKind, Extension, Input, Mode, Options, Ptx, ReadOptions, Target, Version};

/// A target with options, extensions and libraries. It compiles any number of modules, and threads
/// can share it. It keeps its buffers, so all but its first compilation are quicker.
///
/// ```
/// use ptx_isel::{Compiler, Mode, Modes, Options};
///
/// let modes = Modes::default().with(Mode::Contract, true);
/// let compiler =
///     Compiler::new("sm_90a".parse()?).with_options(Options { modes, ..Options::default() });
/// let ptx = compiler.compile(
///     "define float @square_plus(float %x, float %y) {
///         %square = fmul float %x, %x
///         %sum = fadd float %square, %y
///         ret float %sum
///     }",
/// )?;
/// assert!(ptx.to_string().contains("fma.rn.f32"));
/// # Ok::<(), ptx_isel::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Compiler {
    target: Target,
    options: Options,
    reading: ReadOptions,
    extensions: Vec<Extension>,
    libraries: Vec<Arc<Library>>,
    workspace: Arc<Workspace>,
}

impl Compiler {
    /// An optimising compiler with the built-in description of PTX.
    pub fn new(target: Target) -> Compiler {
        let (options, reading, extensions, libraries, workspace) = Default::default();
        Compiler { target, options, reading, extensions, libraries, workspace }
    }

    /// Changes the target, and keeps all else.
    #[must_use]
    pub fn with_target(self, target: Target) -> Compiler {
        Compiler { target, ..self }
    }

    /// Replaces the options.
    #[must_use]
    pub fn with_options(self, options: Options) -> Compiler {
        Compiler { options, ..self }
    }

    /// Sets how LLVM IR is read.
    #[must_use]
    pub fn with_read_options(self, reading: ReadOptions) -> Compiler {
        Compiler { reading, ..self }
    }

    /// Adds instructions, rules or targets. The rules of the newest extension are tried first.
    #[must_use]
    pub fn with_extension(mut self, extension: &Extension) -> Compiler {
        self.extensions.push(extension.clone());
        self.workspace = Arc::default();
        self.libraries.iter_mut().for_each(|library| *library = Arc::new(library.unread()));
        self
    }

    /// Links LLVM text or bitcode, such as libdevice, into each module that is compiled. Only what
    /// is used is taken from it, and becomes internal. `name` is for errors.
    ///
    /// The library is read when it is first needed, and not again.
    ///
    /// ```
    /// use ptx_isel::Compiler;
    ///
    /// let library = "define i32 @answer() { ret i32 42 }";
    /// let compiler = Compiler::new("sm_80".parse()?).with_library("answers", library.as_bytes());
    /// let ptx = compiler.compile(
    ///     "declare i32 @answer()
    ///     define i32 @ask() { %it = call i32 @answer()  ret i32 %it }",
    /// )?;
    /// assert!(ptx.to_string().contains("42"));
    /// # Ok::<(), ptx_isel::Error>(())
    /// ```
    #[must_use]
    pub fn with_library(
        mut self,
        name: impl Into<String>,
        library: impl Into<Cow<'static, [u8]>>,
    ) -> Compiler {
        self.libraries.push(Arc::new(Library::new(name.into(), library.into())));
        self
    }

    /// The targets that it can compile for, each with its first PTX version.
    pub fn targets(&self) -> Vec<(Target, Version)> {
        let processors = instruction_set(&self.extensions).processors();
        processors.into_iter().map(|processor| (Target(processor.sm), processor.since)).collect()
    }

    /// The PTX versions that it can write.
    pub fn versions(&self) -> Vec<Version> {
        instruction_set(&self.extensions).versions()
    }

    /// Compiles LLVM text, bitcode or a built [`Module`](crate::build::Module).
    ///
    /// [`Report`](crate::Report) shows an error in LLVM text with its line.
    pub fn compile<'a>(&self, input: impl Into<Input<'a>>) -> Result<Ptx, Error> {
        self.compile_input(input.into())
    }

    fn compile_input(&self, input: Input<'_>) -> Result<Ptx, Error> {
        if self.extensions.len() > MAX_EXTENSIONS {
            let message = format!("a compiler can have {MAX_EXTENSIONS} extensions at most");
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        let isa = &instruction_set(&self.extensions);
        let output = match input {
            Input::Llvm(input) => self.compile_llvm(input, isa),
            Input::Built(module) => self.compile_built(Source { module, isa }),
        };
        output.map(Ptx).map_err(|error| Error::located(error, |offset| input.locate(offset)))
    }

    fn compile_llvm(&self, input: &[u8], isa: &InstructionSet<'_>) -> runtime::Result<Output> {
        if !self.options.run_passes.is_empty() {
            return runtime::replay(input, isa, self.target.0, &self.options);
        }
        let (module, bodies) = ptx_isel_llvm::read(input, isa, &self.read_options())
            .map_err(|error| error.of_kind(ErrorKind::Invalid))?;
        let libraries = self.libraries_for(&module)?;
        let (module, bodies) = link(module, &*bodies, &libraries)?;
        runtime::compile(module, &bodies, isa, self.target.0, &self.options, &self.workspace)
    }

    fn compile_built(&self, source: Source<'_>) -> runtime::Result<Output> {
        let mut module = source.declarations()?;
        module.reflect_flush = self.options.modes.has(Mode::FlushF32).then_some(1);
        let libraries = match source.wants_libraries() {
            true => self.libraries_for(&module)?,
            false => Vec::new(),
        };
        let (module, bodies) = link(module, &source, &libraries)?;
        source.check_linked(&module)?;
        runtime::compile(module, &bodies, source.isa, self.target.0, &self.options, &self.workspace)
    }

    fn read_options(&self) -> ReadOptions {
        let mut reading = self.reading.clone();
        reading.reflect.insert(0, ("__CUDA_ARCH".into(), i64::from(self.target.number()) * 10));
        reading
    }

    /// A library follows the module in its pointers and in what it reflects, and its own triple
    /// does not count.
    fn libraries_for(&self, module: &ir::Module<'_>) -> runtime::Result<Vec<Arc<Reading>>> {
        let mut reading = self.read_options();
        reading.reflect.splice(..0, module.reflect_flush.map(|flush| ("__CUDA_FTZ".into(), flush)));
        (reading.triple, reading.short_pointers) = (Some("nvptx64".into()), module.pointers.short);
        self.libraries.iter().map(|library| library.read(&self.extensions, &reading)).collect()
    }
}

fn link<'a>(
    mut module: ir::Module<'a>,
    bodies: &'a dyn Bodies,
    libraries: &'a [Arc<Reading>],
) -> runtime::Result<(ir::Module<'a>, runtime::Linked<'a>)> {
    let libraries = libraries.iter().map(|library| library.for_linking()).collect();
    let bodies = runtime::link(&mut module, bodies, libraries)
        .map_err(|error| error.of_kind(ErrorKind::Library))?;
    Ok((module, bodies))
}
