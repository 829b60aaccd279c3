//! A function as it is built, and the steps by which it grows.

use std::cell::{RefCell, RefMut};
use std::ops::{Deref, DerefMut};
use std::{fmt, mem, ptr};

use ptx_isel_runtime::ir::{self, Build, Inst, Kernel};
use ptx_isel_runtime::{Error, Result};
use ptx_isel_tables::{Flags, Op};

use crate::blocks::BlockState;
use crate::call::IntrinsicCall;
use crate::module::{Body, Module};
use crate::operand::{Form, Operand};
use crate::structured::Loop;
use crate::types::{Space, Type};
use crate::value::{Typed, Value};

/// Room for a small kernel, which then never waits for its lists to grow.
const TYPICAL_VALUES: usize = 32;

/// Appends code to a kernel or a device function. [`Module::kernel`] and [`Module::function`] lend
/// one to their closures.
///
/// Arithmetic and accesses to memory are methods of [`Value`]. A function returns when control
/// reaches the end of its closure.
///
/// ```
/// # use ptx_isel::build::*;
/// let mut module = Module::new();
/// module.kernel("reverse", |k| {
///     k.required_threads([256, 1, 1]);
///     let (data, copy) = (k.param(F32.ptr(Space::Global)), k.shared(F32.array(256)));
///     let i = k.thread_index(Axis::X);
///     copy.at(i).store(data.at(i).load());
///     k.sync_threads();
///     data.at(i).store(copy.at(255 - i).load());
/// });
/// # ptx_isel::Compiler::new("sm_80".parse()?).compile(&module)?;
/// # Ok::<(), ptx_isel::Error>(())
/// ```
pub struct Builder(RefCell<State>);

pub(crate) struct State {
    pub module: Module,
    pub func: ir::Function,
    pub intrinsics: Vec<IntrinsicCall>,
    pub kernel: Option<Kernel>,
    params: Vec<Typed>,
    /// Unknown until it is declared or returned.
    result: Option<Type>,
    /// Whether a block is being filled.
    pub is_open: bool,
    pub blocks: Vec<BlockState>,
    pub loops: Vec<Loop>,
    /// What floating-point operations get.
    pub float_flags: Flags,
}

/// One call of the builder's.
pub(crate) struct Step<'f> {
    builder: &'f Builder,
    state: RefMut<'f, State>,
}

impl Builder {
    /// Adds a parameter, after those that there are. A kernel's pointers are global or generic.
    #[track_caller]
    pub fn param(&self, ty: Type) -> Value<'_> {
        self.wrap(self.step(|step| {
            let space = ty.checked()?.pointee().map_or(Space::Global, |(_, space)| space);
            let host_has_it = matches!(space, Space::Global | Space::Generic);
            ensure!(host_has_it || step.kernel.is_none(), "the host cannot pass a `{ty}`");
            let param = Typed { id: step.func.new_param(ty.ir()), ty };
            step.params.push(param);
            Ok(param)
        }))
    }

    /// A number as a value of some type. For a vector, it is in every lane.
    #[track_caller]
    pub fn constant<'f>(&'f self, ty: Type, number: impl Into<Operand<'f>>) -> Value<'f> {
        let number = number.into();
        self.value(|step| step.operand_as(number, ty))
    }

    /// Returns from the function, with a result or with `()`. This ends the block.
    #[track_caller]
    pub fn ret<'f>(&'f self, result: impl Into<Operand<'f>>) {
        let result = result.into();
        self.emit(|step| {
            let ty = *step.result.get_or_insert(result.own_type());
            let result = match (result.0, ty) {
                (Form::Absent, Type::NOTHING) => None,
                (_, Type::NOTHING) if result.own_type() != ty => {
                    bail!("this function has no result, so it cannot return a value")
                }
                _ => Some(step.operand_as(result, ty)?.id),
            };
            step.terminate(Op::Return, result.as_slice(), &[]);
            Ok(())
        });
    }

    /// Lets the floating-point operations in `body` be approximated, fused and reordered, and
    /// assume that there are no NaNs or infinities.
    pub fn fast_math<T>(&self, body: impl FnOnce() -> T) -> T {
        let before = mem::replace(&mut self.0.borrow_mut().float_flags, Flags::FAST);
        let result = body();
        self.0.borrow_mut().float_flags = before;
        result
    }

    /// `result` is that of an earlier declaration.
    pub(crate) fn new(module: Module, kernel: Option<Kernel>, result: Option<Type>) -> Builder {
        let mut state = State {
            module,
            func: ir::Function::default(),
            intrinsics: Vec::new(),
            result: if kernel.is_some() { Some(Type::NOTHING) } else { result },
            kernel,
            params: Vec::new(),
            is_open: false,
            blocks: Vec::new(),
            loops: Vec::new(),
            float_flags: Flags::NONE,
        };
        state.func.reserve(TYPICAL_VALUES);
        state.module.callers.reserve(TYPICAL_VALUES);
        let entry = state.new_block();
        state.open(entry);
        Builder(RefCell::new(state))
    }

    pub(crate) fn into_state(self) -> State {
        self.0.into_inner()
    }

    /// Does some work on behalf of the caller, unless there has been an error. `work` must run
    /// none of the user's code, since the state is borrowed.
    #[track_caller]
    pub(crate) fn step<T>(&self, work: impl FnOnce(&mut Step<'_>) -> Result<T>) -> Option<T> {
        let mut step = self.begin()?;
        let (offset, result) = (step.func.origin.offset, work(&mut step));
        step.module.keep_error(result, offset)
    }

    #[track_caller]
    fn begin(&self) -> Option<Step<'_>> {
        let mut state = Some(self.0.borrow_mut()).filter(|state| state.module.error.is_none())?;
        state.func.origin.offset = state.module.note_caller();
        Some(Step { builder: self, state })
    }

    /// A step that appends to the open block.
    #[track_caller]
    pub(crate) fn emit<T>(&self, work: impl FnOnce(&mut Step<'_>) -> Result<T>) -> Option<T> {
        self.step(|step| {
            ensure!(step.is_open, "nothing can reach this code, since its block has ended");
            work(step)
        })
    }

    #[track_caller]
    pub(crate) fn value(&self, work: impl FnOnce(&mut Step<'_>) -> Result<Typed>) -> Value<'_> {
        self.wrap(self.emit(work))
    }

    pub(crate) fn wrap(&self, typed: Option<Typed>) -> Value<'_> {
        Value { builder: self, typed: typed.unwrap_or(Typed::NOTHING) }
    }
}

impl fmt::Debug for Builder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Builder").finish_non_exhaustive()
    }
}

impl State {
    pub fn emit(&mut self, inst: Inst, args: &[ir::Value], ty: Type) -> Typed {
        Typed { id: self.func.emit(inst, args), ty }
    }

    /// Gives the types of the parameters and of the result, and the body. `offset` stands for the
    /// line that defines the function.
    pub fn finish(&mut self, offset: u32) -> Result<(Vec<Type>, Type, Body)> {
        self.func.origin.offset = offset;
        self.check_blocks()?;
        let result = self.result.unwrap_or(Type::NOTHING);
        if self.is_open && result == Type::NOTHING {
            self.terminate(Op::Return, &[], &[]);
        } else if self.is_open {
            self.terminate(Op::Unreachable, &[], &[]);
            let last = self.func.order[self.func.order.len() - 1];
            self.func.sort_blocks();
            if self.func.order.contains(&last) {
                let message = format!("this function can end without returning a `{result}`");
                return Err(Error::new(message));
            }
        }
        let (entry, params) = (self.func.order[0], self.params.iter());
        self.func[entry].params =
            self.func.new_list(&ir::Values::from_iter(params.map(|it| it.id)));
        let body =
            Body { func: mem::take(&mut self.func), intrinsics: mem::take(&mut self.intrinsics) };
        Ok((self.params.iter().map(|param| param.ty).collect(), result, body))
    }
}

impl Step<'_> {
    pub fn check_owner(&self, owner: &Builder, what: &str) -> Result<()> {
        ensure!(ptr::eq(owner, self.builder), "this {what} belongs to another function");
        Ok(())
    }
}

impl Deref for Step<'_> {
    type Target = State;

    fn deref(&self) -> &State {
        &self.state
    }
}

impl DerefMut for Step<'_> {
    fn deref_mut(&mut self) -> &mut State {
        &mut self.state
    }
}
