//! The syntax of attributes.

use ptx_isel_runtime::{Error, Result};
use rustc_hash::FxHashMap;

use super::Parser;
use super::lexer::{Lexer, Name};
use crate::translate::attributes::{Attributes, Formal, PTX_KERNEL, Settings, Switch, alignment};

/// Each `attributes #N = { ... }`.
pub type Groups<'a> = FxHashMap<Name<'a>, (Attributes, Settings<'a>)>;

enum Keyword {
    Switch(Switch),
    Align,
    StackAlign,
    ByValue,
    Denormals,
    Range,
    /// It changes nothing here. It may have arguments in parentheses.
    Other,
}

/// The list is needed to tell an attribute from the value or the instruction that follows.
#[rustfmt::skip]
fn keyword(word: &[u8]) -> Option<Keyword> {
    Some(match word {
        b"zeroext" => Keyword::Switch(Switch::ZeroExtend),
        b"signext" => Keyword::Switch(Switch::SignExtend),
        b"noalias" => Keyword::Switch(Switch::NoAlias),
        b"readonly" | b"readnone" => Keyword::Switch(Switch::ReadOnly),
        b"convergent" => Keyword::Switch(Switch::Convergent),
        b"noreturn" => Keyword::Switch(Switch::NoReturn),
        b"noinline" => Keyword::Switch(Switch::NoInline),
        b"optnone" => Keyword::Switch(Switch::NoOptimize),
        b"align" => Keyword::Align,
        b"alignstack" => Keyword::StackAlign,
        b"byval" => Keyword::ByValue,
        b"denormal_fpenv" => Keyword::Denormals,
        b"range" => Keyword::Range,
        b"noundef" | b"nonnull" | b"captures" | b"dereferenceable" | b"allocalign"
        | b"allockind" | b"allocptr" | b"allocsize" | b"alwaysinline" | b"argmemonly" | b"builtin"
        | b"byref" | b"cold" | b"coro_elide_safe" | b"coro_only_destroy_when_complete"
        | b"dead_on_return" | b"dead_on_unwind" | b"dereferenceable_or_null"
        | b"disable_sanitizer_instrumentation" | b"elementtype" | b"flatten"
        | b"fn_ret_thunk_extern" | b"hot" | b"hybrid_patchable" | b"immarg"
        | b"inaccessiblemem_or_argmemonly" | b"inaccessiblememonly" | b"inalloca" | b"initializes"
        | b"inlinehint" | b"inreg" | b"jumptable" | b"memory" | b"minsize" | b"mustprogress"
        | b"naked" | b"nest" | b"nobuiltin" | b"nocallback" | b"nocapture" | b"nocf_check"
        | b"nocreateundeforpoison" | b"nodivergencesource" | b"noduplicate" | b"noext"
        | b"nofpclass" | b"nofree" | b"noimplicitfloat"  | b"nomerge"
        | b"nonlazybind" | b"nooutline" | b"noprofile" | b"norecurse" | b"noredzone"
        | b"nosanitize_bounds" | b"nosanitize_coverage" | b"nosync" | b"nounwind"
        | b"null_pointer_is_valid" | b"optdebug" | b"optforfuzzing" | b"optsize" | b"preallocated"
        | b"presplitcoroutine" | b"returned" | b"returns_twice" | b"safestack"
        | b"shadowcallstack" | b"skipprofile" | b"speculatable" | b"speculative_load_hardening"
        | b"sret" | b"ssp" | b"sspreq" | b"sspstrong" | b"strictfp" | b"swiftasync"
        | b"swifterror" | b"swiftself" | b"uwtable" | b"vscale_range" | b"willreturn"
        | b"writable" | b"writeonly" => Keyword::Other,
        _ if word.starts_with(b"sanitize_") => Keyword::Other,
        _ => return None,
    })
}

impl<'a> Parser<'_, 'a> {
    pub fn attribute_groups(&mut self) -> Result<Groups<'a>> {
        let mut groups = Groups::default();
        for &offset in &self.index.attribute_groups {
            self.lexer = self.lexer.at(offset);
            self.lexer.expect(b'#')?;
            let (attributes, settings) = groups.entry(self.lexer.bare_name()?).or_default();
            self.lexer.expect(b'=')?;
            self.lexer.expect(b'{')?;
            while !self.lexer.eat(b'}') {
                // The braces delimit it, so an attribute from a later LLVM can be passed over.
                if !self.attribute(attributes, settings)? {
                    self.lexer.skip_piece()?;
                }
            }
        }
        Ok(groups)
    }

    /// A type and the attributes of a parameter or an argument.
    #[inline]
    pub fn formal(&mut self) -> Result<Formal> {
        self.pointee = None;
        Ok(Formal { ty: self.ty()?, attributes: self.value_attributes()? })
    }

    /// The attributes and then the type of a result.
    pub fn result(&mut self) -> Result<Formal> {
        let attributes = self.value_attributes()?;
        self.address_space()?;
        Ok(Formal { attributes, ty: self.ty()? })
    }

    #[inline]
    fn value_attributes(&mut self) -> Result<Attributes> {
        let mut attributes = Attributes::default();
        while self.attribute(&mut attributes, &mut Settings::new())? {}
        Ok(attributes)
    }

    /// Adds those of a function or a call. Only a function wants the `settings` of its groups.
    pub fn function_attributes(
        &mut self,
        groups: &Groups<'a>,
        attributes: &mut Attributes,
        mut settings: Option<&mut Settings<'a>>,
    ) -> Result<()> {
        loop {
            if self.lexer.peek() == b'#' && self.lexer.peek_at(1).is_ascii_digit() {
                // LLVM takes a group that is not defined for an empty one.
                if let Some(group) = groups.get(&self.lexer.name()?) {
                    *attributes = attributes.or(group.0);
                    settings.iter_mut().for_each(|settings| settings.extend_from_slice(&group.1));
                }
            } else if !self
                .attribute(attributes, settings.as_deref_mut().unwrap_or(&mut Vec::new()))?
            {
                return Ok(());
            }
        }
    }

    /// Takes one attribute, if one comes next.
    #[inline]
    fn attribute(
        &mut self,
        attributes: &mut Attributes,
        settings: &mut Settings<'a>,
    ) -> Result<bool> {
        match self.lexer.peek() {
            b'a'..=b'z' => self.keyword_attribute(attributes, settings),
            b'"' if !self.lexer.is_at_label() => {
                let key = self.lexer.string()?;
                let value =
                    if self.lexer.eat(b'=') { self.lexer.string()? } else { Default::default() };
                attributes.set_string(key, value, settings);
                Ok(true)
            }
            _ => Ok(false),
        }
    }

    fn keyword_attribute(
        &mut self,
        attributes: &mut Attributes,
        settings: &mut Settings<'a>,
    ) -> Result<bool> {
        let Some(keyword) = self.lexer.eat_known(keyword) else { return Ok(false) };
        match keyword {
            Keyword::Switch(switch) => attributes.set(switch),
            Keyword::Align => attributes.align = Some(self.alignment()?),
            Keyword::StackAlign => attributes.stack_align = Some(self.alignment()?),
            Keyword::ByValue if self.lexer.eat(b'(') => {
                attributes.by_value = Some(self.ty()?);
                self.lexer.expect(b')')?;
            }
            Keyword::ByValue => {
                attributes.by_value = Some(self.pointee.ok_or_else(|| self.lexer.expected("`(`"))?);
            }
            Keyword::Denormals => self.denormal_modes(settings)?,
            Keyword::Range => {
                if let Some([start, end]) = small_range(self.lexer.at(self.lexer.offset())) {
                    attributes.set_range(start as i64, end as i64);
                }
                self.lexer.skip_group()?;
            }
            Keyword::Other if self.lexer.peek() == b'(' => self.lexer.skip_group()?,
            Keyword::Other => {}
        }
        Ok(true)
    }

    /// `(output|input, float: output|input)`, as the string attributes that it replaces.
    fn denormal_modes(&mut self, settings: &mut Settings<'a>) -> Result<()> {
        self.lexer.expect(b'(')?;
        loop {
            let mut key: &[u8] = b"denormal-fp-math";
            if self.lexer.is_at_label() {
                self.lexer.bare_name()?;
                self.lexer.expect(b':')?;
                key = b"denormal-fp-math-f32";
            }
            let flushes = self.lexer.keyword() == b"preservesign";
            let mode: &[u8] = if flushes { b"preserve-sign" } else { b"ieee" };
            settings.push((key.into(), mode.into()));
            self.lexer.bare_name()?;
            if self.lexer.eat(b'|') {
                self.lexer.bare_name()?;
            }
            if !self.lexer.next_item(false, b')')? {
                return Ok(());
            }
        }
    }

    /// What follows `align`: `N`, `(N)`, or `=N` in a group.
    #[inline]
    pub fn alignment(&mut self) -> Result<u32> {
        self.lexer.eat(b'=');
        let offset = self.lexer.offset();
        let bytes = match self.lexer.peek() {
            b'(' => self.lexer.parenthesized_number()?,
            _ => self.lexer.number()?,
        };
        alignment(bytes).map_err(|error: Error| error.at(offset))
    }

    /// Takes a calling convention if there is one, and says whether it is that of kernels.
    pub fn calling_convention(&mut self) -> Result<bool> {
        if self.lexer.rest().starts_with(b"cc") && self.lexer.peek_at(2) != b'c' {
            self.lexer.advance(2);
            return Ok(self.lexer.number()? == PTX_KERNEL);
        }
        let convention = |word: &[u8]| match word {
            b"ptx_kernel" => Some(true),
            b"ptx_device" | b"spir_func" | b"spir_kernel" | [.., b'c', b'c'] => Some(false),
            _ => None,
        };
        Ok(self.lexer.eat_known(convention).unwrap_or(false))
    }
}

/// The bounds in `(i32 0, 1024)`, if neither is negative or very large.
fn small_range(mut lexer: Lexer<'_>) -> Option<[u64; 2]> {
    lexer.eat(b'(').then_some(())?;
    lexer.eat_known(Some)?;
    let number = |lexer: &mut Lexer<'_>| {
        let (number, length) = lexer.digits_at(0)?;
        lexer.advance(length);
        Some(number)
    };
    let start = number(&mut lexer)?;
    lexer.eat(b',').then_some(())?;
    Some([start, number(&mut lexer)?])
}
