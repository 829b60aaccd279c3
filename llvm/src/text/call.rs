//! The syntax of calls.

use ptx_isel_runtime::{Error, Result};
use ptx_isel_tables::Space;
use smallvec::SmallVec;

use super::body::Reader;
use super::lexer::Name;
use crate::translate::attributes::{Attributes, Formal};
use crate::translate::body::{Argument, Call, Callee, Operand};
use crate::translate::metadata::Item;
use crate::translate::types::Ty;

impl<'a> Reader<'_, 'a> {
    /// What follows `call` or `invoke`.
    pub(super) fn call(&mut self) -> Result<Operand> {
        let flags = self.parser.flags();
        self.parser.calling_convention()?;
        let mut result = self.parser.result()?;
        let function = self.parser.types.as_function(result.ty);
        result.ty = function.map_or(result.ty, |function| function.result);
        let callee = self.callee()?;
        if let Some(kind) = self.record_kind(&callee) {
            self.debug_call(kind)?;
            self.parser.function_attributes(
                &self.source.groups,
                &mut Attributes::default(),
                None,
            )?;
            return Ok(Operand::VOID);
        }

        let (mut args, mut strings, mut count) = (SmallVec::<[_; 8]>::new(), Vec::new(), 0);
        self.parser.lexer.expect(b'(')?;
        while self.parser.lexer.next_item(count == 0, b')')? {
            count += 1;
            let Formal { ty, attributes } = self.parser.formal()?;
            if ty != Ty::Metadata {
                args.push(Argument { operand: self.value(ty)?, attributes });
            } else if let Item::String(string) =
                self.source.index.operand(&mut self.parser.lexer)?
            {
                strings.push(string);
            }
        }
        if let Some(function) = function.filter(|function| !function.variadic) {
            ensure!(
                count == function.params,
                "expected {} arguments, found {count}",
                function.params
            );
        }

        let mut attributes = Attributes::default();
        self.parser.function_attributes(&self.source.groups, &mut attributes, None)?;
        // Operand bundles are for optimisers and for run-time systems.
        if self.parser.lexer.peek() == b'[' {
            self.parser.lexer.skip_group()?;
        }
        let fixed_args =
            function.filter(|function| function.variadic).map(|function| function.params);
        let call = Call { result, args: &args, strings: &strings, fixed_args, flags, attributes };
        self.builder().call(callee, &call)
    }

    fn callee(&mut self) -> Result<Callee<'a>> {
        let lexer = &mut self.parser.lexer;
        let offset = lexer.offset();
        if lexer.peek() == b'@' {
            let name = lexer.name()?;
            return match (self.source.index.global_ids.get(&name), name) {
                (Some(id), _) => Ok(Callee::Global(id)),
                (_, Name::Text(name)) if name.starts_with(b"llvm.") => Ok(Callee::Undeclared(name)),
                (_, name) => Err(Error::new(format!("`@{name}` is not declared")).at(offset)),
            };
        }
        if lexer.peek() == b'%' {
            let known = self.peek_type().filter(|ty| matches!(ty, Ty::Pointer { lanes: 0, .. }));
            return self.value(known.unwrap_or(Ty::pointer(Space::Generic))).map(Callee::Pointer);
        }
        if !lexer.eat_keyword("asm") {
            let constant = self.parser.untyped_pointer()?;
            return self.builder().constant(&constant).map(Callee::Pointer);
        }
        let has_side_effects = lexer.eat_keyword("sideeffect");
        for keyword in ["alignstack", "inteldialect", "unwind"] {
            lexer.eat_keyword(keyword);
        }
        let template = lexer.string()?;
        lexer.expect(b',')?;
        Ok(Callee::Asm { template, constraints: lexer.string()?, has_side_effects })
    }
}
