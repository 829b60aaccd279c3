//! A module: its names, its variables and its finished functions.

use std::borrow::Cow;
use std::sync::Arc;
use std::{fmt, mem, panic};

use ptx_isel_runtime::ir::{
    self, FunctionDecl, GlobalId, GlobalKind, Initializer, Kernel, Layout, Linkage, Role, Signature,
};
use ptx_isel_runtime::{Error, ErrorKind, Result, is_valid_name};
use rustc_hash::FxHashMap;

use crate::builder::Builder;
use crate::call::IntrinsicCall;
use crate::operand::Number;
use crate::types::{Array, Space, Type};

/// More than any GPU has, and small enough that sizes add up without overflow.
pub(crate) const MAX_VARIABLE_BYTES: u64 = 1 << 48;

/// Kernels, device functions and variables, to be compiled together for any number of targets.
///
/// No method returns an error. The module keeps the first misuse, and compiling it reports that
/// with the line of the call at fault.
///
/// ```
/// # use ptx_isel::build::*;
/// let mut module = Module::new();
/// let launches = module.global("launches", U32);
/// let square = module.function("square", |f| {
///     let x = f.param(F32);
///     f.ret(x * x);
/// });
/// module.kernel("square_all", |k| {
///     let number = k.param(F32.ptr(Space::Global)).at(k.global_index(Axis::X));
///     number.store(k.call(&square, number.load()));
///     k.address_of(&launches).atomic_add(1);
/// });
/// # ptx_isel::Compiler::new("sm_80".parse()?).compile(&module)?;
/// # Ok::<(), ptx_isel::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Module {
    pub(crate) ir: ir::Module<'static>,
    /// One for each of the IR's globals.
    pub(crate) items: Vec<Item>,
    names: FxHashMap<Box<str>, GlobalId>,
    /// What the offsets in the IR stand for.
    pub(crate) callers: Vec<&'static panic::Location<'static>>,
    /// Whether it has an operation that only a library may be able to compute.
    pub(crate) has_library_math: bool,
    pub(crate) error: Option<Error>,
}

#[derive(Clone)]
pub(crate) struct Item {
    pub declaration: Arc<Declaration>,
    pub body: Option<Body>,
}

#[derive(Clone)]
pub(crate) struct Body {
    pub func: ir::Function,
    /// What its `Op::Intrinsic`s refer to, until an instruction set is known.
    pub intrinsics: Vec<IntrinsicCall>,
}

/// What a handle knows. A module recognises its own by their addresses.
#[derive(Debug)]
pub(crate) struct Declaration {
    pub id: GlobalId,
    pub params: Vec<Type>,
    /// For a variable, the type of its address.
    pub result: Type,
}

/// A device function of a [`Module`], for [`Builder::call`].
#[derive(Clone, Debug)]
pub struct Function(pub(crate) Option<Arc<Declaration>>);

/// A variable of a [`Module`], for [`Builder::address_of`].
#[derive(Clone, Debug)]
pub struct Global(pub(crate) Option<Arc<Declaration>>);

impl Module {
    /// An empty module.
    pub fn new() -> Module {
        Module::default()
    }

    /// Adds a kernel, which the host launches by its name. `body` runs at once.
    #[track_caller]
    pub fn kernel(&mut self, name: &str, body: impl FnOnce(&Builder)) {
        self.define(name, Some(Kernel::default()), body);
    }

    /// Adds a device function. Its type is what `body` gives to [`Builder::param`] and
    /// [`Builder::ret`], and must agree with any earlier [`Module::declare`].
    #[track_caller]
    pub fn function(&mut self, name: &str, body: impl FnOnce(&Builder)) -> Function {
        Function(self.define(name, None, body))
    }

    /// Declares a device function that is defined later, by a library, or by the driver's linker.
    /// A function that calls itself is declared first.
    #[track_caller]
    pub fn declare(&mut self, name: &str, params: &[Type], result: Option<Type>) -> Function {
        Function(self.attempt(|module, offset| {
            params.iter().chain(&result).try_for_each(|ty| ty.checked().map(drop))?;
            let result = result.unwrap_or(Type::NOTHING);
            module.declare_function(name, params.to_vec(), result, None, offset)
        }))
    }

    /// Adds a variable in global memory that starts as zeros. The host can find it by its name.
    #[track_caller]
    pub fn global(&mut self, name: &str, array: impl Into<Array>) -> Global {
        self.variable(name, Space::Global, array.into(), Vec::new())
    }

    /// Adds an array in global memory that starts with these values.
    #[track_caller]
    pub fn global_with<T: Number>(&mut self, name: &str, values: &[T]) -> Global {
        self.variable(name, Space::Global, T::TYPE.array(values.len()), bytes_of(values))
    }

    /// Adds an array in constant memory, which only the host can change.
    #[track_caller]
    pub fn constant<T: Number>(&mut self, name: &str, values: &[T]) -> Global {
        self.variable(name, Space::Const, T::TYPE.array(values.len()), bytes_of(values))
    }

    #[track_caller]
    fn variable(&mut self, name: &str, space: Space, array: Array, bytes: Vec<u8>) -> Global {
        Global(self.attempt(|module, offset| {
            let (layout, pointer) = (array.layout(MAX_VARIABLE_BYTES)?, array.element.ptr(space));
            let initializer = Initializer { bytes, relocations: Vec::new() };
            module.claim(name)?;
            let kind = variable(space, layout, Some(initializer));
            Ok(module.add(name, Linkage::Visible, kind, Vec::new(), pointer.checked()?, offset))
        }))
    }

    /// The builder holds the module meanwhile, so that it has no lifetime for values to carry.
    #[track_caller]
    fn define(
        &mut self,
        name: &str,
        kernel: Option<Kernel>,
        body: impl FnOnce(&Builder),
    ) -> Option<Arc<Declaration>> {
        let known = self.names.get(name).filter(|&&id| self.ir.function(id).is_some());
        let declared = known.map(|id| self.items[id.index()].declaration.result);
        let offset = self.note_caller();
        let builder = Builder::new(mem::take(self), kernel, declared);
        body(&builder);
        let mut state = builder.into_state();
        let finished = state.module.error.is_none().then(|| state.finish(offset));
        *self = state.module;
        let defined = finished?.and_then(|(params, result, body)| {
            let declaration = self.declare_function(name, params, result, state.kernel, offset)?;
            let index = declaration.id.index();
            ensure!(self.items[index].body.is_none(), "`{name}` is already defined");
            (self.ir.globals[index].linkage, self.ir.globals[index].offset) =
                (Linkage::Visible, offset);
            self.items[index].body = Some(body);
            Ok(declaration)
        });
        self.keep_error(defined, offset)
    }

    fn declare_function(
        &mut self,
        name: &str,
        params: Vec<Type>,
        result: Type,
        kernel: Option<Kernel>,
        offset: u32,
    ) -> Result<Arc<Declaration>> {
        if let Some(&id) = self.names.get(name)
            && kernel.is_none()
            && self.ir.function(id).is_some_and(|known| known.kernel.is_none())
        {
            let known = &self.items[id.index()].declaration;
            ensure!(
                (&known.params, known.result) == (&params, result),
                "`{name}` was declared as `{:?} -> {}`, not as `{params:?} -> {result}`",
                known.params,
                known.result
            );
            return Ok(known.clone());
        }
        self.claim(name)?;
        let decl =
            FunctionDecl { signature: signature(&params, result), kernel, ..Default::default() };
        Ok(self.add(name, Linkage::Extern, GlobalKind::Function(decl), params, result, offset))
    }

    /// Gives a name to the item that is added next. Those that begin with `$` are the builder's.
    fn claim(&mut self, name: &str) -> Result<()> {
        ensure!(
            is_valid_name(name.as_bytes()) && !name.starts_with('$'),
            "`{}` cannot be a name in PTX; use ASCII letters, digits and `_`",
            name.escape_debug()
        );
        let known = self.names.insert(name.into(), GlobalId(self.items.len() as u32));
        ensure!(known.is_none(), "`{name}` is already defined");
        Ok(())
    }

    pub(crate) fn add(
        &mut self,
        name: &str,
        linkage: Linkage,
        kind: GlobalKind,
        params: Vec<Type>,
        result: Type,
        offset: u32,
    ) -> Arc<Declaration> {
        let id = GlobalId(self.items.len() as u32);
        let (name, declaration) =
            (Cow::Owned(name.into()), Arc::new(Declaration { id, params, result }));
        self.ir.globals.push(ir::Global { name, linkage, kind, is_linked: false, offset });
        self.items.push(Item { declaration: declaration.clone(), body: None });
        declaration
    }

    /// Checks that a handle is this module's.
    pub(crate) fn own<'h>(&self, handle: &'h Option<Arc<Declaration>>) -> Result<&'h Declaration> {
        let is_own = |handle: &&Arc<Declaration>| {
            let item = self.items.get(handle.id.index());
            item.is_some_and(|item| Arc::ptr_eq(&item.declaration, handle))
        };
        match handle.as_ref().filter(is_own) {
            Some(declaration) => Ok(declaration),
            None => bail!("this function or variable belongs to another module"),
        }
    }

    /// The offset that stands for the caller.
    #[track_caller]
    pub(crate) fn note_caller(&mut self) -> u32 {
        self.callers.push(panic::Location::caller());
        self.callers.len() as u32 - 1
    }

    #[track_caller]
    fn attempt<T>(&mut self, work: impl FnOnce(&mut Module, u32) -> Result<T>) -> Option<T> {
        let offset = self.note_caller();
        let result = self.error.is_none().then(|| work(self, offset))?;
        self.keep_error(result, offset)
    }

    pub(crate) fn keep_error<T>(&mut self, result: Result<T>, offset: u32) -> Option<T> {
        result.map_err(|error| self.error = Some(error.of_kind(ErrorKind::Invalid).at(offset))).ok()
    }
}

impl fmt::Debug for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = self.ir.globals.iter().map(|global| String::from_utf8_lossy(&global.name));
        f.debug_tuple("Module").field(&names.collect::<Vec<_>>()).finish()
    }
}

pub(crate) fn signature(params: &[Type], result: Type) -> Signature {
    Signature {
        params: params.iter().map(|ty| ty.param()).collect(),
        result: (result != Type::NOTHING).then(|| result.param()),
        ..Signature::default()
    }
}

pub(crate) fn variable(
    space: Space,
    layout: Layout,
    initializer: Option<Initializer>,
) -> GlobalKind {
    let (space, role) = (space.ir(), Role::Data);
    GlobalKind::Variable(ir::Variable { space, layout, role, is_constant: false, initializer })
}

fn bytes_of<T: Number>(values: &[T]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(size_of_val(values));
    values.iter().for_each(|value| value.append_to(&mut bytes));
    bytes
}
