//! The syntax of constants, and the operators that instructions share with them.

use ptx_isel_runtime::{Error, Result};
use ptx_isel_tables::{Flag, Flags, FloatCmp, IntCmp, Op, Space, Type};

use super::{Parser, literals};
use crate::translate::constant::{Cast, Constant, Form, Operator};
use crate::translate::types::{Members, Ty};

#[inline]
pub fn binary_operator(word: &[u8]) -> Option<Op> {
    Some(match word {
        b"add" => Op::Add,
        b"sub" => Op::Sub,
        b"mul" => Op::Mul,
        b"udiv" => Op::Udiv,
        b"sdiv" => Op::Sdiv,
        b"urem" => Op::Urem,
        b"srem" => Op::Srem,
        b"and" => Op::And,
        b"or" => Op::Or,
        b"xor" => Op::Xor,
        b"shl" => Op::Shl,
        b"lshr" => Op::Lshr,
        b"ashr" => Op::Ashr,
        b"fadd" => Op::Fadd,
        b"fsub" => Op::Fsub,
        b"fmul" => Op::Fmul,
        b"fdiv" => Op::Fdiv,
        b"frem" => Op::Frem,
        _ => return None,
    })
}

#[inline]
pub fn cast_operator(word: &[u8]) -> Option<Cast> {
    Some(match word {
        b"trunc" => Cast::Number(Op::Trunc),
        b"zext" => Cast::Number(Op::Zext),
        b"sext" => Cast::Number(Op::Sext),
        b"fptrunc" => Cast::Number(Op::Fptrunc),
        b"fpext" => Cast::Number(Op::Fpext),
        b"fptosi" => Cast::Number(Op::Fptosi),
        b"fptoui" => Cast::Number(Op::Fptoui),
        b"sitofp" => Cast::Number(Op::Sitofp),
        b"uitofp" => Cast::Number(Op::Uitofp),
        b"bitcast" => Cast::Bits,
        b"ptrtoint" | b"ptrtoaddr" => Cast::PointerToInt,
        b"inttoptr" => Cast::IntToPointer,
        b"addrspacecast" => Cast::AddressSpace,
        _ => return None,
    })
}

#[inline]
fn flag(word: &[u8]) -> Option<Flags> {
    let flag = match word {
        // Of a `getelementptr`, only what it promises about scaling an index is kept.
        b"nsw" | b"inbounds" | b"nusw" => Flag::Nsw,
        b"nuw" => Flag::Nuw,
        b"exact" => Flag::Exact,
        b"disjoint" => Flag::Disjoint,
        b"nneg" => Flag::Nneg,
        b"nnan" => Flag::Nnan,
        b"ninf" => Flag::Ninf,
        b"nsz" => Flag::Nsz,
        b"arcp" => Flag::Arcp,
        b"contract" => Flag::Contract,
        b"afn" => Flag::Afn,
        b"reassoc" => Flag::Reassoc,
        b"fast" => return Some(Flags::FAST),
        b"samesign" => return Some(Flags::NONE),
        _ => return None,
    };
    Some(flag.into())
}

impl<'a> Parser<'_, 'a> {
    #[inline]
    pub fn flags(&mut self) -> Flags {
        let mut flags = Flags::NONE;
        // Most types are told from a flag without reading the whole word.
        while self.lexer.peek_at(1).is_ascii_lowercase()
            && let Some(flag) = self.lexer.eat_known(flag)
        {
            flags = flags | flag;
        }
        flags
    }

    pub fn int_predicate(&mut self) -> Result<IntCmp> {
        self.flags();
        self.lexer.enumerator("a predicate such as `eq` or `slt`", IntCmp::from_name)
    }

    pub fn float_predicate(&mut self) -> Result<FloatCmp> {
        self.lexer.enumerator("a predicate such as `oeq` or `ult`", |name| match name {
            "false" => Some(FloatCmp::Never),
            "true" => Some(FloatCmp::Always),
            _ => FloatCmp::from_name(name),
        })
    }

    pub fn typed_constant(&mut self) -> Result<Constant<'a>> {
        let ty = self.ty()?;
        self.constant(ty)
    }

    #[inline]
    pub fn constant(&mut self, ty: Ty) -> Result<Constant<'a>> {
        let form = match self.small_integer(ty) {
            Some(bits) => Form::Bits(bits),
            None => self.nested(|parser| parser.form(ty))?,
        };
        Ok(Constant { ty, form })
    }

    /// Takes a decimal that fits an `i64`, if `ty` is an integer.
    #[inline(always)]
    pub fn small_integer(&mut self, ty: Ty) -> Option<u64> {
        let sign = usize::from(self.lexer.peek() == b'-');
        let (number, digits) = self.lexer.digits_at(sign)?;
        let number = i64::try_from(number).ok()?;
        if !matches!(ty, Ty::Value(int) if int.is_int()) || self.lexer.is_word_at(sign + digits) {
            return None;
        }
        self.lexer.advance(sign + digits);
        Some(if sign == 0 { number } else { -number } as u64)
    }

    /// A constant whose place in the text implies no type: a callee, or an aliasee.
    pub fn untyped_pointer(&mut self) -> Result<Constant<'a>> {
        let generic = Ty::pointer(Space::Generic);
        match self.lexer.eat_known(cast_operator) {
            Some(cast) => self.cast_expression(cast),
            None => self.constant(generic),
        }
    }

    fn form(&mut self, ty: Ty) -> Result<Form<'a>> {
        let is_pointer = matches!(ty, Ty::Pointer { lanes: 0, .. });
        let word = self.lexer.keyword();
        let form = match word {
            b"zeroinitializer" => Form::Zero,
            b"undef" | b"poison" => Form::Undef,
            b"null" if is_pointer => Form::Zero,
            b"none" if self.types.leaf_count(ty) == 0 => Form::Zero,
            b"true" | b"false" if ty == Ty::BOOL => Form::Bits((word == b"true").into()),
            _ => return self.long_form(ty, word, is_pointer),
        };
        self.lexer.advance(word.len());
        Ok(form)
    }

    fn long_form(&mut self, ty: Ty, word: &[u8], is_pointer: bool) -> Result<Form<'a>> {
        match (self.lexer.peek(), self.lexer.peek_at(1)) {
            (b'@', _) if is_pointer => self.index.global_id(&mut self.lexer).map(Form::Global),
            (b'[' | b'{' | b'<', _) => self.list(ty),
            (b'c', b'"') => {
                self.lexer.advance(1);
                let string = self.lexer.string()?;
                let found = self.types.array(Ty::Value(Type::I8), string.len() as u64)?;
                self.types.expect(found, ty).map(|()| Form::String(string))
            }
            (b'0'..=b'9' | b'-' | b'+', _) | (b'u' | b's' | b'f', b'0') => self.literal(ty),
            _ if word == b"splat" && ty.lanes() > 0 => {
                self.lexer.advance(word.len());
                self.lexer.expect(b'(')?;
                let element = self.constant_of(ty.with_lanes(0))?;
                self.lexer.expect(b')').map(|()| Form::Splat(element.into()))
            }
            _ if matches!(word, b"dso_local_equivalent" | b"no_cfi") => {
                self.lexer.advance(word.len());
                Ok(self.constant(ty)?.form)
            }
            _ if word == b"blockaddress" => bail!("PTX cannot take the address of a block"),
            _ => self.expression(ty),
        }
    }

    fn mismatch(&self, ty: Ty) -> Error {
        self.lexer.expected(&format!("a value of the type `{}`", self.types.describe(ty)))
    }

    fn literal(&mut self, ty: Ty) -> Result<Form<'a>> {
        let rest = self.lexer.rest();
        let is_part = |byte: &&u8| byte.is_ascii_alphanumeric() || b"+-.".contains(byte);
        let mut length = rest.iter().take_while(is_part).count();
        if rest[..length].ends_with(b"nan") && self.lexer.peek_at(length) == b'(' {
            length += 1 + self.lexer.word_at(length + 1).len() + 1;
        }
        let text = rest.get(..length).and_then(|text| std::str::from_utf8(text).ok());
        let form = text.and_then(|text| match ty {
            Ty::Value(ty) if ty.is_int() => literals::integer(text, ty),
            Ty::Value(ty) if ty.is_float() => literals::float(text, ty),
            _ => None,
        });
        let form = form.ok_or_else(|| self.mismatch(ty))?;
        self.lexer.advance(length);
        Ok(form)
    }

    /// A constant that repeats the type which it must have.
    fn constant_of(&mut self, expected: Ty) -> Result<Constant<'a>> {
        let (offset, ty) = (self.lexer.offset(), self.ty()?);
        self.types.expect(ty, expected).map_err(|error| error.at(offset))?;
        self.constant(ty)
    }

    fn list(&mut self, ty: Ty) -> Result<Form<'a>> {
        let (open, close): (&[u8], &[u8]) = match self.types.members(ty) {
            Some(Members::Array { .. }) => (b"[", b"]"),
            Some(Members::Struct { packed: false, .. }) => (b"{", b"}"),
            Some(Members::Struct { packed: true, .. }) => (b"<{", b"}>"),
            None if ty.lanes() > 0 => (b"<", b">"),
            None => return Err(self.mismatch(ty)),
        };
        open.iter().try_for_each(|&bracket| self.lexer.expect(bracket))?;
        let length = self.types.length(ty);
        let mut members = Vec::with_capacity(length.min(Type::MAX_LANES.into()) as usize);
        for index in 0..length {
            if index > 0 && !self.lexer.eat(b',') {
                return Err(self.lexer.expected(&format!("`,`, as the type has {length} members")));
            }
            let member =
                if ty.is_leaf() { ty.with_lanes(0) } else { self.types.member(ty, index)?.ty };
            members.push(self.constant_of(member)?);
        }
        close.iter().try_for_each(|&bracket| self.lexer.expect(bracket))?;
        Ok(Form::List(members))
    }

    fn cast_expression(&mut self, cast: Cast) -> Result<Constant<'a>> {
        self.lexer.expect(b'(')?;
        let operand = self.typed_constant()?;
        self.lexer.expect_keyword("to")?;
        let ty = self.ty()?;
        self.lexer.expect(b')')?;
        Ok(Constant { ty, form: Form::Expression(Operator::Cast(cast), vec![operand]) })
    }

    fn expression(&mut self, ty: Ty) -> Result<Form<'a>> {
        if let Some(cast) = self.lexer.eat_known(cast_operator) {
            let constant = self.cast_expression(cast)?;
            return self.types.expect(constant.ty, ty).map(|()| constant.form);
        }
        let (before, word) = (self.lexer, self.lexer.keyword());
        self.lexer.advance(word.len());
        let flags = self.flags();
        let mut operator = match word {
            b"getelementptr" => Operator::ElementPointer(Ty::Void),
            b"icmp" => Operator::Icmp(self.int_predicate()?),
            b"fcmp" => Operator::Fcmp(self.float_predicate()?),
            b"fneg" => Operator::Fneg,
            b"select" => Operator::Select,
            b"extractelement" => Operator::ExtractElement,
            b"insertelement" => Operator::InsertElement,
            b"shufflevector" => Operator::Shuffle,
            _ if let Some(op) = binary_operator(word) => Operator::Binary(op, flags),
            _ => {
                self.lexer = before;
                return Err(self.mismatch(ty));
            }
        };
        if self.lexer.eat_keyword("inrange") {
            self.lexer.skip_group()?;
        }
        self.lexer.expect(b'(')?;
        if let Operator::ElementPointer(source) = &mut operator {
            *source = self.ty()?;
            self.lexer.expect(b',')?;
        }
        let mut operands = Vec::new();
        while self.lexer.next_item(operands.is_empty(), b')')? {
            self.lexer.eat_keyword("inrange");
            operands.push(self.typed_constant()?);
        }
        Ok(Form::Expression(operator, operands))
    }
}
