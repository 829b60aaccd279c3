//! Turns parameters, results and calls into loads and stores on `.param` variables.

use ptx_isel_tables::{Attr, Attrs, Flag, Flags, Handle, Op, Space, Type};

use super::by_value::{Usage, usages};
use super::frame;
use crate::context::Context;
use crate::ir::{
    Block, Build, CallSite, Extension, Frame, Function, GlobalKind, Inst, Layout, Local, Origin,
    Param, Rewrite, Shape, Slot, Span, Symbol, Value, Values, rewrite,
};
use crate::{Error, Result};

/// A `.param` variable cannot be indexed, so a copy into one is as long as the variable.
const MAX_PARAM_BYTES: u64 = 1 << 16;

pub fn abi(cx: Context<'_>, func: &mut Function) -> Result<()> {
    let own = frame(cx.unit, &cx.decl.signature, cx.is_kernel());
    check_sizes(&own)?;
    let entry = func.order[0];
    let mut leaves = func.params(entry);
    let mut by_value = Vec::new();
    for param in &cx.decl.signature.params {
        let own = leaves.split_off(..param.leaves.len()).unwrap_or_default();
        by_value.extend(own.first().filter(|_| param.by_value.is_some()));
    }
    let usages = usages(func, &by_value);
    rewrite(&mut Abi { cx, func, own, entry, usages })?;
    func.trace_variables();
    Ok(())
}

fn check_sizes(frame: &Frame) -> Result<()> {
    match frame.params.iter().chain(&frame.result).all(|slot| slot.layout().size <= MAX_PARAM_BYTES)
    {
        true => Ok(()),
        false => Err(Error::new(format!("a parameter can have {MAX_PARAM_BYTES} bytes at most"))),
    }
}

struct Abi<'a> {
    cx: Context<'a>,
    func: &'a mut Function,
    own: Frame,
    entry: Block,
    /// Of the `byval` parameters, in order.
    usages: Vec<Usage>,
}

/// Where a parameter or a result lies.
#[derive(Clone, Copy)]
struct Place {
    address: Value,
    access: Attrs,
}

impl Rewrite for Abi<'_> {
    fn function(&mut self) -> &mut Function {
        self.func
    }

    fn enter(&mut self, block: Block) {
        if block != self.entry {
            return;
        }
        let offset = self.cx.unit.module.global(self.cx.id).offset;
        self.func.origin = Origin { offset, location: self.func.location };
        if self.cx.unit.has_handles {
            self.take_global_handles();
        }
        let mut leaves = std::mem::take(&mut self.func[block].params).range();
        let mut usages = std::mem::take(&mut self.usages).into_iter();
        for (index, param) in self.cx.decl.signature.params.iter().enumerate() {
            let place = self.slot(Local::Param(index as u32), self.own.params[index]);
            let values = match param.by_value {
                Some(layout) => {
                    let usage = usages.next().unwrap_or(Usage::Any);
                    smallvec::smallvec![self.receive_by_value(param, layout, place, usage)]
                }
                None if let Slot::Handle(role) = self.own.params[index]
                    && let Some(kind) = role.handle() =>
                {
                    smallvec::smallvec![self.handle_of(place.address, kind)]
                }
                None => self.read(param, place),
            };
            if self.cx.is_kernel() && param.no_alias && param.read_only && param.by_value.is_none()
            {
                self.func.read_only.extend(&values);
            }
            for (&value, leaf) in values.iter().zip(&mut leaves) {
                self.func.replace(self.func.pool[leaf], value);
            }
        }
    }

    fn instruction(&mut self, value: Value) -> Result<()> {
        match self.func[value].op {
            Op::Invoke => self.call(value)?,
            Op::VarArgs if self.cx.decl.signature.variadic => {
                let last = self.own.params.len() - 1;
                let place = self.slot(Local::Param(last as u32), self.own.params[last]);
                let buffer = self.func.load(Type::I64, place.address, place.access);
                self.func.replace(value, buffer);
            }
            Op::VarArgs => return Err(Error::new("`va_start` in a function that is not variadic")),
            _ => self.func.schedule(value),
        }
        Ok(())
    }

    fn terminator(&mut self, value: Value, edges: Span) -> Result<()> {
        if self.func[value].op == Op::Return {
            if let (Some(result), Some(slot)) = (&self.cx.decl.signature.result, self.own.result) {
                let (place, leaves) =
                    (self.slot(Local::Result, slot), Values::from(self.func.args(value)));
                self.write(result, Some(slot), place, &leaves);
            }
            self.func.set_args(value, &[]);
        }
        self.func.keep_terminator(value, edges);
        Ok(())
    }
}

impl Abi<'_> {
    fn slot(&mut self, local: Local, slot: Slot) -> Place {
        Place {
            address: self.func.local(local, Type::I64),
            access: Attrs::access(Space::Param, slot.layout().align),
        }
    }

    fn handle_of(&mut self, name: Value, kind: Handle) -> Value {
        self.func.emit(Inst::new(Op::HandleOf, Type::I64).attr(Attr::Handle, kind), &[name])
    }

    /// A texture, sampler or surface has no address, so its handle stands for one.
    fn take_global_handles(&mut self) {
        for value in (0..self.func.value_count() as u32).map(Value) {
            if let Some(symbol @ Symbol::Global(id)) = self.func[value].symbol()
                && let Some(kind) = self.cx.unit.module.variable(id).and_then(|it| it.role.handle())
            {
                let name = self.func.symbol(symbol, Type::I64);
                let handle = self.handle_of(name, kind);
                self.func.replace(value, handle);
            }
        }
    }

    fn stack(&mut self, layout: Layout) -> Place {
        let pointer = self.cx.unit.module.pointers.ty(Space::Local);
        Place {
            address: self.func.local(Local::Stack(layout), pointer),
            access: Attrs::access(Space::Local, layout.align),
        }
    }

    fn within(&mut self, place: Place, offset: u64) -> Place {
        Place {
            address: self.func.offset(place.address, offset as i64),
            access: place.access.at_offset(offset),
        }
    }

    fn read(&mut self, param: &Param, place: Place) -> Values {
        let read = |leaf: &crate::ir::Leaf| {
            let place = self.within(place, leaf.offset.into());
            self.func.load(leaf.ty, place.address, place.access)
        };
        param.leaves.iter().map(read).collect()
    }

    fn write(&mut self, param: &Param, slot: Option<Slot>, place: Place, leaves: &[Value]) {
        if let Some(layout) = param.by_value {
            let space =
                if let Shape::Pointer(space) = param.shape { space } else { Space::Generic };
            return self.copy(
                place,
                Place { address: leaves[0], access: Attrs::access(space, param.pointee_align) },
                layout.size,
            );
        }
        for (leaf, &value) in param.leaves.iter().zip(leaves) {
            let extend = if param.extension == Extension::Sign { Op::Sext } else { Op::Zext };
            let value = match slot {
                Some(Slot::Scalar(ty)) => self.func.cast(extend, value, ty),
                _ => value,
            };
            let place = self.within(place, leaf.offset.into());
            self.func.store(place.address, value, place.access);
        }
    }

    fn copy(&mut self, to: Place, from: Place, size: u64) {
        let attrs = to
            .access
            .with(Attr::SourceSpace, from.access.space())
            .with(Attr::SourceAlign, from.access.align());
        let size = self.func.constant(Type::I64, size);
        self.func.emit(
            Inst::new(Op::Memcpy, Type::VOID).attrs(attrs),
            &[to.address, from.address, size],
        );
    }

    /// The pointer that a `byval` parameter stands for.
    fn receive_by_value(
        &mut self,
        param: &Param,
        layout: Layout,
        slot: Place,
        usage: Usage,
    ) -> Value {
        let align = layout.align.max(param.pointee_align);
        let is_kernel = self.cx.is_kernel();
        let stays_in_place = match usage {
            // A debugger can find a device function's parameter only through its address.
            Usage::ReadAtFixedOffsets => is_kernel || self.cx.optimize,
            Usage::Read => is_kernel,
            Usage::Any => is_kernel && param.grid_constant && self.cx.unit.has(77, 70),
        };
        let place = if stays_in_place && (usage != Usage::Any || align <= slot.access.align()) {
            slot
        } else if !is_kernel && align <= slot.access.align() {
            // Taking the address of a device function's parameter moves it to local memory.
            let address = self.func.unary(Op::Copy, slot.address);
            let address =
                self.func.resize(address, self.cx.unit.module.pointers.ty(Space::Local), Op::Zext);
            Place { address, access: Attrs::access(Space::Local, align) }
        } else {
            // A kernel's parameters are read-only, and no parameter is aligned beyond its slot.
            let copy = self.stack(Layout { align: align.max(slot.access.align()), ..layout });
            self.copy(copy, slot, layout.size);
            copy
        };
        let generic = self.func.generic_address(place.address, place.access.space());
        match (param.shape, &param.leaves[..]) {
            (Shape::Pointer(space), [only]) => self.func.specific_address(generic, space, only.ty),
            _ => generic,
        }
    }

    fn call(&mut self, value: Value) -> Result<()> {
        let empty = CallSite { signature: Default::default(), variadic_args: Vec::new() };
        let index = self.func[value].data as usize;
        let site = std::mem::replace(&mut self.func.calls[index], empty);
        let mut args = Values::from(self.func.args(value));
        if let Some(Symbol::Global(id)) = self.func[args[0]].symbol()
            && let GlobalKind::Alias(target) = self.cx.unit.module.global(id).kind
        {
            args[0] = self.func.symbol(Symbol::Global(target), Type::I64);
        }
        let frame = self.call_frame(&site, args[0])?;
        check_sizes(&frame)?;
        let fixed: usize = site.signature.params.iter().map(|param| param.leaves.len()).sum();
        let buffer = site
            .signature
            .variadic
            .then(|| self.variadic_buffer(&site.variadic_args, &args[1 + fixed..]));
        let callee = if frame.is_indirect { self.func.unary(Op::Copy, args[0]) } else { args[0] };

        let number = self.func.frames.len() as u32;
        self.func.emit(Inst::new(Op::BeginCall, Type::VOID).data(number), &[]);
        let (mut leaves, mut slots) = (&args[1..], Values::new());
        for (position, &slot) in frame.params.iter().enumerate() {
            let place = self.slot(Local::CallParam(position as u32), slot);
            match (site.signature.params.get(position), buffer) {
                (Some(param), _) => {
                    self.write(
                        param,
                        Some(slot),
                        place,
                        leaves.split_off(..param.leaves.len()).unwrap_or_default(),
                    );
                }
                (None, buffer) => {
                    self.func.store(place.address, buffer.unwrap_or(callee), place.access)
                }
            }
            slots.push(place.address);
        }
        let result = frame.result.map(|slot| self.slot(Local::CallResult, slot));
        let prototype =
            frame.is_indirect.then(|| self.func.local(Local::Prototype(number), Type::SYMBOL));
        let [results, slots, prototype] =
            [result.map(|place| place.address).as_slice(), &slots, prototype.as_slice()]
                .map(|symbols| self.func.create(Inst::new(Op::Parts, Type::SYMBOL), symbols));
        let flags = if frame.is_indirect { Flags::NONE } else { Flag::Uniform.into() };
        self.func.emit(
            Inst::new(Op::Call, Type::VOID).flags(flags),
            &[results, callee, slots, prototype],
        );
        if let (Some(param), Some(place)) = (&site.signature.result, result) {
            let results = self.read(param, place);
            self.func.replace_results(value, &results);
        }
        self.func.emit(Inst::new(Op::EndCall, Type::VOID), &[]);
        self.func.frames.push(frame);
        Ok(())
    }

    /// A direct call must repeat the callee's declaration. One that does not fit it goes through
    /// a register, with a prototype of its own.
    fn call_frame(&self, site: &CallSite, callee: Value) -> Result<Frame> {
        let (unit, module) = (self.cx.unit, self.cx.unit.module);
        let assumed = Frame { is_indirect: true, ..frame(unit, &site.signature, false) };
        let Some(Symbol::Global(id)) = self.func[callee].symbol() else { return Ok(assumed) };

        let Some(decl) = module.function(id) else { return Ok(assumed) };
        if decl.kernel.is_some() {
            let name = module.global(id).name.escape_ascii();
            return Err(Error::new(format!(
                "`{name}` is a kernel, which can be launched but not called"
            )));
        }
        let declared = frame(unit, &decl.signature, false);
        let shape = |slot: &Slot| (matches!(slot, Slot::Scalar(_)), slot.layout().size);
        let fits = assumed.params.iter().map(shape).eq(declared.params.iter().map(shape))
            && assumed.result.as_ref().map(shape) == declared.result.as_ref().map(shape);
        // The slots take the caller's types, which may differ from the callee's in all but size.
        let merge = |(own, theirs): (&Slot, &Slot)| {
            if matches!(own, Slot::Scalar(_)) { *own } else { *theirs }
        };
        let params = assumed.params.iter().zip(&declared.params).map(merge).collect();
        let result = assumed.result.as_ref().zip(declared.result.as_ref()).map(merge);
        Ok(if fits { Frame { params, result, ..declared } } else { assumed })
    }

    /// Lays the variadic arguments out on the stack, each at its own alignment.
    fn variadic_buffer(&mut self, params: &[Param], mut leaves: &[Value]) -> Value {
        if params.is_empty() {
            return self.func.constant(Type::I64, 0);
        }
        let mut total = Layout { size: 0, align: 8 };
        let place_next = |param: &Param| {
            let Layout { size, align } = param.by_value.unwrap_or(param.layout);
            let offset = total.size.next_multiple_of(align.into());
            total = Layout { size: offset + size, align: total.align.max(align) };
            offset
        };
        let offsets: Vec<_> = params.iter().map(place_next).collect();
        let buffer = self.stack(total);
        for (param, offset) in params.iter().zip(offsets) {
            let place = self.within(buffer, offset);
            self.write(
                param,
                None,
                place,
                leaves.split_off(..param.leaves.len()).unwrap_or_default(),
            );
        }
        self.func.generic_address(buffer.address, Space::Local)
    }
}
