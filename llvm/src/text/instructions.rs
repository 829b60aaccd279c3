//! The syntax of instructions other than calls.

use ptx_isel_runtime::Result;
use ptx_isel_runtime::ir::Block;
use ptx_isel_tables::{Op, Ordering, Rmw, Scope, Space};
use smallvec::SmallVec;

use super::body::Reader;
use super::constants::{binary_operator, cast_operator};
use crate::translate::body::{Access, Operand, scope};
use crate::translate::show;
use crate::translate::types::Ty;

impl Reader<'_, '_> {
    /// Everything between an instruction's name and its metadata.
    #[inline]
    pub(super) fn instruction(&mut self, offset: u32) -> Result<Operand> {
        let (before, opcode) = (self.parser.lexer, self.parser.lexer.keyword());
        self.parser.lexer.advance(opcode.len());
        self.builder().begin_instruction(offset, opcode == b"phi")?;
        let done = |()| Operand::VOID;
        match opcode {
            _ if let Some(op) = binary_operator(opcode) => {
                let (flags, (a, b)) = (self.parser.flags(), self.two_of_a_type()?);
                self.builder().binary(op, flags, a, b)
            }
            b"br" => self.branch().map(done),
            b"phi" => self.phi(),
            b"load" => self.load(),
            b"store" => self.store().map(done),
            b"getelementptr" => self.element_pointer(),
            b"icmp" => {
                let (cmp, (a, b)) = (self.parser.int_predicate()?, self.two_of_a_type()?);
                self.builder().icmp(cmp, a, b)
            }
            b"select" => {
                let (flags, operands) = (self.parser.flags(), self.operands()?);
                self.builder().select(flags, operands)
            }
            b"call" => self.call(),
            b"tail" | b"musttail" | b"notail" => {
                self.parser.lexer.expect_keyword("call")?;
                self.call()
            }
            _ if let Some(cast) = cast_operator(opcode) => {
                let (flags, value) = (self.parser.flags(), self.typed_value()?);
                self.parser.lexer.expect_keyword("to")?;
                let to = self.parser.ty()?;
                self.builder().cast(cast, flags, value, to)
            }
            _ => self.rare_instruction(opcode)?.ok_or_else(|| match before.peek() {
                b'}' => before.expected("a terminator such as `ret` or `br`"),
                _ if before.is_at_label() => before.expected("a terminator such as `ret` or `br`"),
                _ => before.expected("an instruction"),
            }),
        }
    }

    fn rare_instruction(&mut self, opcode: &[u8]) -> Result<Option<Operand>> {
        let done = |()| Operand::VOID;
        let result = match opcode {
            b"fneg" => {
                let (flags, value) = (self.parser.flags(), self.typed_value()?);
                self.builder().unary(Op::Fneg, flags, value)
            }
            b"fcmp" => {
                let (flags, cmp) = (self.parser.flags(), self.parser.float_predicate()?);
                let (a, b) = self.two_of_a_type()?;
                self.builder().fcmp(cmp, flags, a, b)
            }
            b"freeze" => self.typed_value().map(|value| self.builder().freeze(value)),
            b"extractvalue" => {
                let (aggregate, indices) = (self.typed_value()?, self.indices()?);
                self.builder().extract_value(aggregate, &indices)
            }
            b"insertvalue" => {
                let ([aggregate, member], indices) = (self.operands()?, self.indices()?);
                self.builder().insert_value(aggregate, member, &indices)
            }
            b"extractelement" => {
                let [vector, index] = self.operands()?;
                self.builder().extract_element(vector, index)
            }
            b"insertelement" => {
                self.operands().and_then(|args| self.builder().insert_element(args))
            }
            b"shufflevector" => {
                let [a, b] = self.operands()?;
                self.parser.lexer.expect(b',')?;
                let mask = self.parser.typed_constant()?;
                self.builder().shuffle(a, b, &mask)
            }
            b"alloca" => self.alloca(),
            b"atomicrmw" => self.atomic_rmw(),
            b"cmpxchg" => self.compare_exchange(),
            b"fence" => {
                let (ordering, scope) = self.atomicity()?;
                self.builder().fence(ordering, scope).map(done)
            }
            b"va_arg" => {
                let list = self.typed_value()?;
                self.parser.lexer.expect(b',')?;
                let ty = self.parser.ty()?;
                self.builder().va_arg(list, ty)
            }
            b"ret" => {
                let ty = self.parser.ty()?;
                let result = if ty == Ty::Void { Operand::VOID } else { self.value(ty)? };
                self.builder().ret(result).map(done)
            }
            b"switch" => self.switch().map(done),
            b"unreachable" => self.builder().unreachable().map(done),
            b"invoke" => self.invoke(),
            b"landingpad" => self.landing_pad(),
            // Only a landing pad leads here, and nothing leads to one.
            b"resume" => self.typed_value().and_then(|_| self.builder().unreachable()).map(done),
            b"indirectbr" | b"callbr" | b"catchswitch" | b"catchpad" | b"catchret"
            | b"cleanuppad" | b"cleanupret" => bail!("PTX cannot express `{}`", show(opcode)),
            _ => return Ok(None),
        };
        result.map(Some)
    }

    #[inline]
    fn two_of_a_type(&mut self) -> Result<(Operand, Operand)> {
        let first = self.typed_value()?;
        self.parser.lexer.expect(b',')?;
        Ok((first, self.value(first.ty)?))
    }

    #[inline]
    fn operands<const N: usize>(&mut self) -> Result<[Operand; N]> {
        let mut operands = [self.typed_value()?; N];
        for operand in &mut operands[1..] {
            self.parser.lexer.expect(b',')?;
            *operand = self.typed_value()?;
        }
        Ok(operands)
    }

    fn indices(&mut self) -> Result<SmallVec<[u64; 4]>> {
        let mut indices = SmallVec::new();
        while self.parser.lexer.eat_operand_comma() {
            indices.push(self.parser.lexer.number()?);
        }
        Ok(indices)
    }
}

/// Control flow.
impl Reader<'_, '_> {
    fn target(&mut self) -> Result<Block> {
        self.parser.lexer.expect_keyword("label")?;
        self.block()
    }

    fn next_target(&mut self) -> Result<Block> {
        self.parser.lexer.expect(b',')?;
        self.target()
    }

    fn branch(&mut self) -> Result<()> {
        if self.parser.lexer.peek() == b'l' {
            let target = self.target()?;
            return self.builder().jump(target);
        }
        let (test, then, otherwise) =
            (self.typed_value()?, self.next_target()?, self.next_target()?);
        self.builder().branch(test, then, otherwise)
    }

    fn switch(&mut self) -> Result<()> {
        let (value, default, mut cases) = (self.typed_value()?, self.next_target()?, Vec::new());
        self.parser.lexer.expect(b'[')?;
        while !self.parser.lexer.eat(b']') {
            cases.push((self.parser.typed_constant()?, self.next_target()?));
        }
        self.builder().switch(value, default, &cases)
    }

    fn phi(&mut self) -> Result<Operand> {
        self.parser.flags();
        let ty = self.parser.ty()?;
        let result = self.builder().phi(ty)?;
        let mut has_entry = self.parser.lexer.peek() == b'[';
        while has_entry {
            self.parser.lexer.expect(b'[')?;
            let value = self.value(ty)?;
            self.parser.lexer.expect(b',')?;
            let source = self.block()?;
            self.parser.lexer.expect(b']')?;
            self.builder().phi_entry(value, source)?;
            has_entry = self.parser.lexer.eat_operand_comma();
        }
        Ok(result)
    }

    fn invoke(&mut self) -> Result<Operand> {
        let result = self.call()?;
        self.parser.lexer.expect_keyword("to")?;
        let normal = self.target()?;
        self.parser.lexer.expect_keyword("unwind")?;
        let handler = self.target()?;
        self.builder().after_invoke(normal, handler).map(|()| result)
    }

    fn landing_pad(&mut self) -> Result<Operand> {
        let ty = self.parser.ty()?;
        self.parser.lexer.eat_keyword("cleanup");
        while self.parser.lexer.eat_keyword("catch") || self.parser.lexer.eat_keyword("filter") {
            self.parser.typed_constant()?;
        }
        self.builder().undef(ty)
    }
}

/// Memory.
impl Reader<'_, '_> {
    fn element_pointer(&mut self) -> Result<Operand> {
        let (flags, source) = (self.parser.flags(), self.parser.ty()?);
        self.parser.lexer.expect(b',')?;
        let (base, mut indices) = (self.typed_value()?, SmallVec::<[_; 8]>::new());
        while self.parser.lexer.eat_operand_comma() {
            indices.push(self.typed_value()?);
        }
        self.builder().element_pointer(source, flags, base, &indices)
    }

    fn alloca(&mut self) -> Result<Operand> {
        self.parser.lexer.eat_keyword("inalloca");
        self.parser.lexer.eat_keyword("swifterror");
        let (ty, mut count, mut align, mut space) = (self.parser.ty()?, None, None, Space::Generic);
        while self.parser.lexer.eat_operand_comma() {
            if self.parser.lexer.eat_keyword("align") {
                align = Some(self.parser.alignment()?);
            } else if self.parser.lexer.keyword() == b"addrspace" {
                space = self.parser.address_space()?;
            } else {
                count = Some(self.typed_value()?);
            }
        }
        self.builder().alloca(ty, count, align, space)
    }

    fn load(&mut self) -> Result<Operand> {
        let (atomic, volatile) = (self.eat("atomic"), self.eat("volatile"));
        let ty = self.parser.ty()?;
        self.parser.lexer.expect(b',')?;
        let (pointer, access) = (self.typed_value()?, self.access(atomic, volatile)?);
        self.builder().load(ty, pointer, access)
    }

    fn store(&mut self) -> Result<()> {
        let (atomic, volatile) = (self.eat("atomic"), self.eat("volatile"));
        let ([value, pointer], access) = (self.operands()?, self.access(atomic, volatile)?);
        self.builder().store(value, pointer, access)
    }

    fn atomic_rmw(&mut self) -> Result<Operand> {
        let volatile = self.eat("volatile");
        let update = self.parser.lexer.enumerator("an operation such as `add`", Rmw::from_name)?;
        let (operands, access) = (self.operands()?, self.access(true, volatile)?);
        self.builder().atomic_rmw(update, operands, access)
    }

    fn compare_exchange(&mut self) -> Result<Operand> {
        self.eat("weak");
        let (volatile, operands) = (self.eat("volatile"), self.operands()?);
        let (atomic, failure) = (Some(self.atomicity()?), self.ordering()?);
        let access = Access { atomic, ..self.access(false, volatile)? };
        self.builder().compare_exchange(operands, access, failure)
    }

    #[inline]
    fn eat(&mut self, keyword: &str) -> bool {
        self.parser.lexer.eat_keyword(keyword)
    }

    /// What follows the operands of an access.
    #[inline]
    fn access(&mut self, is_atomic: bool, volatile: bool) -> Result<Access> {
        let atomic = if is_atomic { Some(self.atomicity()?) } else { None };
        let mut align = None;
        if self.parser.lexer.eat_operand_comma() {
            self.parser.lexer.expect_keyword("align")?;
            align = Some(self.parser.alignment()?);
        }
        Ok(Access { volatile, atomic, align })
    }

    fn atomicity(&mut self) -> Result<(Ordering, Scope)> {
        let mut name = Default::default();
        if self.eat("syncscope") {
            self.parser.lexer.expect(b'(')?;
            name = self.parser.lexer.string()?;
            self.parser.lexer.expect(b')')?;
        }
        Ok((self.ordering()?, scope(&name)?))
    }

    fn ordering(&mut self) -> Result<Ordering> {
        self.parser.lexer.enumerator("an ordering such as `monotonic`", |name| match name {
            "unordered" | "monotonic" => Some(Ordering::Relaxed),
            _ => Ordering::from_name(name).filter(|&ordering| ordering > Ordering::Relaxed),
        })
    }
}
