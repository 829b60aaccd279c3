//! The records of calls.

use ptx_isel_runtime::Result;
use ptx_isel_tables::Flags;
use smallvec::SmallVec;

use super::body::Reader;
use super::operators::fast_math;
use super::record::Record;
use super::values::Slot;
use crate::translate::attributes::Formal;
use crate::translate::body::{Argument, Call, Callee, Operand};
use crate::translate::types::Ty;

impl Reader<'_, '_> {
    pub(super) fn call(&mut self, record: &mut Record<'_>) -> Result<Operand> {
        const NAMES_ITS_TYPE: u64 = 1 << 15;
        const HAS_FLAGS: u64 = 1 << 17;
        let [list, markers] = record.array()?;
        ensure!(markers & NAMES_ITS_TYPE != 0, "{}", super::TOO_OLD);
        let flags = if markers & HAS_FLAGS != 0 { fast_math(record.field()?) } else { Flags::NONE };
        self.call_site(record, list, flags)
    }

    pub(super) fn invoke(&mut self, record: &mut Record<'_>) -> Result<Operand> {
        const NAMES_ITS_TYPE: u64 = 1 << 13;
        let [list, markers, normal, handler] = record.array()?;
        ensure!(markers & NAMES_ITS_TYPE != 0, "{}", super::TOO_OLD);
        let result = self.call_site(record, list, Flags::NONE)?;
        let (normal, handler) = (self.block(normal)?, self.block(handler)?);
        self.builder().after_invoke(normal, handler).map(|()| result)
    }

    /// The function type, the callee and the arguments.
    fn call_site(&mut self, record: &mut Record<'_>, list: u64, flags: Flags) -> Result<Operand> {
        let source = self.source;
        let tables = &source.index.tables;
        let (list, signature) =
            (tables.attributes.list(list)?, tables.types.signature(record.field()?)?);
        let callee = self.callee(record)?;

        let (mut args, mut metadata) = (SmallVec::<[_; 8]>::new(), SmallVec::<[_; 4]>::new());
        for at in 0.. {
            let operand = match signature.params.get(at) {
                Some(&ty) => match (tables.types.get(ty)?, record.field()?) {
                    (Ty::Metadata, distance) => {
                        metadata.push(self.absolute(distance).into());
                        continue;
                    }
                    (ty, distance) => self.checked_value(distance, ty)?,
                },
                None if record.fields.is_empty() => break,
                None if signature.variadic => self.typed_value(record)?,
                None => bail!("expected {at} arguments, found more"),
            };
            args.push(Argument { operand, attributes: list.param(at, signature, &tables.types)? });
        }

        let mut strings = Vec::new();
        if let (Callee::Global(id), [_, ..]) = (&callee, &metadata[..]) {
            if let Some(name) = source.context.entity(*id).name.strip_prefix(b"llvm.dbg.") {
                ensure!(signature.result == Ty::Void, "expected a debug intrinsic to give nothing");
                return self.debug_call(name, &metadata).map(|()| Operand::VOID);
            }
            for &number in &metadata {
                strings.extend(source.index.scope(self.body)?.string(number));
            }
        }
        let call = Call {
            result: Formal { ty: signature.result, attributes: list.result },
            args: &args,
            strings: &strings,
            fixed_args: signature.variadic.then_some(signature.params.len()),
            flags,
            attributes: list.function,
        };
        self.builder().call(callee, &call)
    }

    fn callee(&mut self, record: &mut Record<'_>) -> Result<Callee<'static>> {
        let used = self.typed_use(record)?;
        if let Some(Slot::Global(_, id)) = self.slot(used.number) {
            return Ok(Callee::Global(id));
        }
        match self.with_decoder(|decoder| decoder.asm(used.number.into()))? {
            Some(asm) => Ok(asm),
            None => self.operand(used).map(Callee::Pointer),
        }
    }
}
