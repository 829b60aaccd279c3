//! The syntax of types.

use ptx_isel_runtime::{Error, Result};
use ptx_isel_tables::{Space, Type};
use smallvec::SmallVec;

use super::Parser;
use crate::translate::show;
use crate::translate::types::{FunctionType, Ty, Types, address_space};

impl Parser<'_, '_> {
    /// Resolves each `%name = type ...` after those that it contains, without recursion. A
    /// definition is parsed once to learn which those are, and again if there are any.
    pub fn resolve_named_types(&mut self) -> Result<()> {
        let mut pending: Vec<_> = (0..self.named_types.len()).rev().collect();
        let mut is_waiting = vec![false; pending.len()];
        while let Some(&number) = pending.last() {
            if self.named_types[number].is_some() {
                pending.pop();
                continue;
            }
            let extent = self.index.types[number];
            self.lexer = self.lexer.at(extent.start);
            let name = self.lexer.name()?;
            self.lexer.expect(b'=')?;
            self.lexer.expect_keyword("type")?;
            let ty = if self.lexer.eat_keyword("opaque") { Ty::Opaque } else { self.ty()? };
            self.expect_end(extent)?;
            if self.unresolved.is_empty() {
                self.named_types[number] = Some(ty);
            } else if std::mem::replace(&mut is_waiting[number], true) {
                return Err(Error::new(format!("`%{name}` contains itself")).at(extent.start));
            }
            pending.append(&mut self.unresolved);
        }
        Ok(())
    }

    /// The commonest types are taken without a call if what follows cannot continue them.
    #[inline(always)]
    pub fn ty(&mut self) -> Result<Ty> {
        let (ty, length) = match self.lexer.rest() {
            [b'i', b'3', b'2', ..] => (Ty::Value(Type::I32), 3),
            [b'i', b'6', b'4', ..] => (Ty::Value(Type::I64), 3),
            [b'p', b't', b'r', ..] => (Ty::pointer(Space::Generic), 3),
            [b'i', b'8', ..] => (Ty::Value(Type::I8), 2),
            [b'i', b'1', ..] => (Ty::BOOL, 2),
            [b'f', b'l', b'o', b'a', b't', ..] => (Ty::Value(Type::F32), 5),
            _ => return self.any_type(),
        };
        let [b' ', b'%' | b'0'..=b'9' | b'-' | b'[', ..] = self.lexer.rest()[length..] else {
            return self.any_type();
        };
        self.lexer.advance(length);
        Ok(ty)
    }

    fn any_type(&mut self) -> Result<Ty> {
        let unresolved = self.unresolved.len();
        let ty = match self.lexer.peek() {
            b'i' if let Some((bits, length)) = self.lexer.digits_at(1) => {
                let ty = Types::int(bits).map_err(|error| error.at(self.lexer.offset()))?;
                self.lexer.advance(1 + length);
                ty
            }
            b'p' if self.lexer.eat_keyword("ptr") => Ty::pointer(self.address_space()?),
            b'%' | b'[' | b'{' | b'<' => self.nested(Self::compound_type)?,
            _ => self.keyword_type()?,
        };
        if matches!(self.lexer.peek(), b'*' | b'(' | b'a') {
            return self.type_suffixes(ty, unresolved);
        }
        Ok(ty)
    }

    /// An optional `addrspace(N)`.
    #[inline]
    pub fn address_space(&mut self) -> Result<Space> {
        if !self.lexer.eat_keyword("addrspace") {
            return Ok(Space::Generic);
        }
        self.lexer.parenthesized_number().map(address_space)
    }

    fn keyword_type(&mut self) -> Result<Ty> {
        let word = self.lexer.keyword();
        let ty = match word {
            b"float" => Ty::Value(Type::F32),
            b"double" => Ty::Value(Type::F64),
            b"half" => Ty::Value(Type::F16),
            b"bfloat" => Ty::Value(Type::BF16),
            b"fp128" => Ty::Value(Type::F128),
            b"void" => Ty::Void,
            b"label" => Ty::Label,
            b"metadata" => Ty::Metadata,
            b"token" => self.types.token()?,
            b"x86_fp80" | b"ppc_fp128" | b"x86_mmx" | b"x86_amx" | b"target" => {
                let message = format!("NVPTX has no `{}` type", show(word));
                return Err(Error::new(message).at(self.lexer.offset()));
            }
            _ => return Err(self.lexer.expected("a type")),
        };
        self.lexer.advance(word.len());
        Ok(ty)
    }

    fn compound_type(&mut self) -> Result<Ty> {
        if self.lexer.peek() == b'%' {
            let name = self.lexer.name()?;
            let Some(number) = self.index.type_numbers.get(&name) else {
                bail!("expected a type, but `%{name}` is not defined as one");
            };
            return Ok(self.named_types[number].unwrap_or_else(|| {
                self.unresolved.push(number);
                Ty::Opaque
            }));
        }
        if self.lexer.eat(b'[') {
            let (length, element) = self.sequence(b']')?;
            return self.types.array(element, length);
        }
        let packed = self.lexer.eat(b'<');
        if !self.lexer.eat(b'{') {
            ensure!(!self.lexer.eat_keyword("vscale"), "NVPTX has no scalable vectors");
            let (lanes, element) = self.sequence(b'>')?;
            return Types::vector(element, lanes);
        }
        let mut fields = SmallVec::<[Ty; 16]>::new();
        while self.lexer.next_item(fields.is_empty(), b'}')? {
            fields.push(self.ty()?);
        }
        if packed {
            self.lexer.expect(b'>')?;
        }
        self.types.structure(&fields, packed)
    }

    /// `N x T`, and the closing bracket.
    fn sequence(&mut self, close: u8) -> Result<(u64, Ty)> {
        let length = self.lexer.number()?;
        self.lexer.expect(b'x')?;
        let element = self.ty()?;
        self.lexer.expect(close)?;
        Ok((length, element))
    }

    /// Parameter lists, and the stars of typed pointers.
    #[inline(never)]
    fn type_suffixes(&mut self, mut ty: Ty, unresolved: usize) -> Result<Ty> {
        loop {
            if self.lexer.peek() == b'(' {
                ty = self.nested(|parser| parser.function_type(ty))?;
            } else if self.lexer.peek() == b'*' || self.lexer.keyword() == b"addrspace" {
                self.pointee = Some(ty);
                ty = Ty::pointer(self.address_space()?);
                self.lexer.expect(b'*')?;
                self.unresolved.truncate(unresolved);
            } else {
                return Ok(ty);
            }
        }
    }

    fn function_type(&mut self, result: Ty) -> Result<Ty> {
        let mut function = FunctionType { result, params: 0, variadic: false };
        self.lexer.expect(b'(')?;
        while self.lexer.next_item(function.params == 0, b')')? {
            if self.lexer.eat_keyword("...") {
                function.variadic = true;
                self.lexer.expect(b')')?;
                break;
            }
            self.ty()?;
            function.params += 1;
        }
        Ok(self.types.function(function))
    }
}
