//! A built module as the compiler's input.

use std::panic;

use ptx_isel_runtime::ir::debug::{Entry, EntryId};
use ptx_isel_runtime::ir::{self, Bodies, BodyReader, Build, GlobalId, Signature, Span, Values};
use ptx_isel_runtime::{Error, ErrorKind, InstructionSet, Result};
use ptx_isel_tables::Op;
use smallvec::SmallVec;

use crate::module::{Body, Module};

/// About how much LLVM text an instruction takes.
const BYTES_PER_INSTRUCTION: usize = 50;

/// A module, and the instruction set that its intrinsics are looked up in.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    /// What has been built.
    pub module: &'a Module,
    /// The compiler's.
    pub isa: &'a InstructionSet<'a>,
}

/// The call that the offset of an error or an instruction stands for.
pub fn caller(module: &Module, offset: u32) -> Option<&'static panic::Location<'static>> {
    module.callers.get(offset as usize).copied()
}

impl Source<'_> {
    /// Everything but the bodies, or the first misuse of the builder.
    pub fn declarations(&self) -> Result<ir::Module<'static>> {
        self.module.error.clone().map_or_else(|| Ok(self.module.ir.clone()), Err)
    }

    /// Whether a library might define something that the module uses.
    pub fn wants_libraries(&self) -> bool {
        self.module.has_library_math || self.undefined_functions().next().is_some()
    }

    /// Checks that the libraries' functions have the types that they were declared with.
    pub fn check_linked(&self, linked: &ir::Module<'_>) -> Result<()> {
        let types = |signature: &Signature| {
            let of = |param: &ir::Param| (param.leaves.clone(), param.shape, param.by_value);
            (Vec::from_iter(signature.params.iter().map(of)), signature.result.as_ref().map(of))
        };
        let own = &self.module.ir;
        for id in self.undefined_functions() {
            let [declared, defined] =
                [own, linked].map(|it| Some(types(&it.function(id)?.signature)));
            if declared != defined {
                let name = own.global(id).name.escape_ascii();
                let error = Error::new(format!("a library defines `{name}` with other types"));
                return Err(error.of_kind(ErrorKind::Library).at(own.global(id).offset));
            }
        }
        Ok(())
    }

    fn undefined_functions(&self) -> impl Iterator<Item = GlobalId> {
        let Module { ir, items, .. } = self.module;
        ir.ids().filter(|&id| ir.function(id).is_some() && items[id.index()].body.is_none())
    }

    fn body(&self, function: GlobalId) -> Option<&Body> {
        self.module.items.get(function.index())?.body.as_ref()
    }

    /// Replaces each intrinsic's placeholder by a call.
    fn resolve(&self, body: &Body, func: &mut ir::Function) -> Result<()> {
        func.code.clear();
        for &block in &body.func.order {
            let start = func.code.len();
            for &value in body.func.code(block) {
                let inst = func[value];
                if inst.op != Op::Intrinsic {
                    func.schedule(value);
                    continue;
                }
                let call = &body.intrinsics[inst.data as usize];
                let callee = self.isa.resolve(call.name.as_bytes(), &call.args, &call.results);
                let callee = callee.map_err(|error| error.at(inst.origin.offset))?;
                let (args, old) = (Values::from(func.args(value)), func.results(value));
                let types: SmallVec<[_; 8]> = func.results(value).map(|it| func.ty(it)).collect();
                func.origin = inst.origin;
                for (old, new) in old.zip(self.isa.call(func, callee, &args, &types)) {
                    func.replace(old, new);
                }
            }
            func[block].code = Span::new(start..func.code.len());
        }
        Ok(())
    }
}

impl Bodies for Source<'_> {
    fn reader(&self) -> Box<dyn BodyReader + '_> {
        Box::new(*self)
    }

    fn size(&self, function: GlobalId) -> usize {
        self.body(function).map_or(0, |body| BYTES_PER_INSTRUCTION * body.func.code.len())
    }

    fn describe(&self, _: EntryId) -> Result<Entry<'_>> {
        bail!("a built module has no debug information")
    }
}

impl BodyReader for Source<'_> {
    fn read(&mut self, function: GlobalId, into: &mut ir::Function) -> Result<()> {
        let Some(body) = self.body(function) else { bail!("this function has no body") };
        into.copy_from(&body.func);
        self.resolve(body, into)
    }
}
