//! The syntax of variables, aliases and the headers of functions.

use ptx_isel_runtime::ir::{Linkage, Role};
use ptx_isel_runtime::{Error, Result};
use ptx_isel_tables::Space;

use super::Parser;
use super::attributes::Groups;
use super::index::Extent;
use super::lexer::Name;
use crate::translate::Text;
use crate::translate::attributes::{Attributes, Prototype};
use crate::translate::metadata::NodeId;
use crate::translate::module::{Data, Definition, Entity};
use crate::translate::types::Ty;

/// What a body needs from its function's header.
pub struct Header<'a> {
    /// The name of each parameter that has one.
    pub params: Vec<Option<Name<'a>>>,
    pub subprogram: Option<NodeId>,
    /// The offset of the `{`.
    pub body: u32,
}

/// The keywords before a global's type.
struct Qualifiers {
    linkage: Linkage,
    is_declaration: bool,
    is_thread_local: bool,
    space: Space,
}

impl<'a> Parser<'_, 'a> {
    pub fn global(
        &mut self,
        extent: Extent,
        groups: &Groups<'a>,
    ) -> Result<(Entity<'a>, Option<Header<'a>>)> {
        self.lexer = self.lexer.at(extent.start);
        let (entity, header) = match self.lexer.peek() {
            b'@' => (self.variable_or_alias(groups)?, None),
            _ => self.function(extent, groups)?,
        };
        if header.is_none() {
            self.expect_end(extent)?;
        }
        Ok((entity, header))
    }

    fn global_name(&mut self) -> Result<Text<'a>> {
        if self.lexer.peek() != b'@' {
            return Err(self.lexer.expected("the name of the function"));
        }
        Ok(match self.lexer.name()? {
            Name::Text(name) => name,
            Name::Number(_) => Text::default(),
        })
    }

    fn qualifiers(&mut self) -> Result<Qualifiers> {
        let (linkage, space) = (Linkage::Visible, Space::Generic);
        let mut found =
            Qualifiers { linkage, is_declaration: false, is_thread_local: false, space };
        loop {
            let word = self.lexer.keyword();
            match word {
                b"private" | b"internal" => found.linkage = Linkage::Internal,
                b"weak" | b"weak_odr" | b"linkonce" | b"linkonce_odr" => {
                    found.linkage = Linkage::Weak
                }
                b"common" => found.linkage = Linkage::Common,
                b"available_externally" => found.linkage = Linkage::Extern,
                b"external" | b"extern_weak" => found.is_declaration = true,
                b"thread_local" => found.is_thread_local = true,
                b"appending"
                | b"dso_local"
                | b"dso_preemptable"
                | b"default"
                | b"hidden"
                | b"protected"
                | b"dllimport"
                | b"dllexport"
                | b"unnamed_addr"
                | b"local_unnamed_addr"
                | b"externally_initialized" => {}
                b"addrspace" => {
                    found.space = self.address_space()?;
                    continue;
                }
                _ => return Ok(found),
            }
            self.lexer.advance(word.len());
            if self.lexer.peek() == b'(' {
                self.lexer.skip_group()?;
            }
        }
    }

    fn variable_or_alias(&mut self, groups: &Groups<'a>) -> Result<Entity<'a>> {
        let (offset, name) = (self.lexer.offset(), self.global_name()?);
        self.lexer.expect(b'=')?;
        let Qualifiers { linkage, is_declaration, is_thread_local, mut space } =
            self.qualifiers()?;
        let is_kind = |word: &[u8]| matches!(word, b"global" | b"constant" | b"alias" | b"ifunc");
        let kind = self.lexer.eat_known(|word| is_kind(word).then_some(word));
        let mut definition = match kind {
            None => return Err(self.lexer.expected("`global`, `constant` or `alias`")),
            Some(b"ifunc") => return Err(Error::new("PTX has no indirect functions").at(offset)),
            Some(b"alias") => {
                self.ty()?;
                self.lexer.expect(b',')?;
                let aliasee = match self.lexer.keyword() {
                    b"bitcast" | b"addrspacecast" | b"getelementptr" => self.untyped_pointer()?,
                    _ => self.typed_constant()?,
                };
                if let Ty::Pointer { space: own, .. } = aliasee.ty {
                    space = own;
                }
                Definition::Alias(aliasee)
            }
            Some(kind) => {
                let (ty, is_constant) = (self.ty()?, kind == b"constant");
                let initializer = if is_declaration { None } else { Some(self.constant(ty)?) };
                let role = Role::Data;
                Definition::Variable(Data {
                    ty,
                    align: None,
                    is_constant,
                    is_thread_local,
                    role,
                    initializer,
                    descriptions: Vec::new(),
                })
            }
        };
        while self.lexer.eat(b',') {
            if let Definition::Variable(data) = &mut definition
                && self.lexer.eat_keyword("align")
            {
                data.align = Some(self.alignment()?);
            } else if let Some((kind, node)) = self.attachment()? {
                if let (Definition::Variable(data), b"dbg") = (&mut definition, kind) {
                    data.descriptions.push(node);
                }
            } else if !self.placement()? {
                return Err(self.lexer.expected("`align`, `section`, `comdat` or metadata"));
            }
        }
        self.function_attributes(groups, &mut Attributes::default(), None)?;
        Ok(Entity { name, offset, linkage, space, definition })
    }

    /// Skips one clause that tells a linker or a run-time system about a global.
    fn placement(&mut self) -> Result<bool> {
        let word = self.lexer.keyword();
        let mut after = self.lexer;
        after.advance(word.len());
        match word {
            b"section" | b"partition" | b"code_model" | b"gc" => drop(after.raw_string()?),
            b"comdat" | b"prefalign" if after.peek() == b'(' => after.skip_group()?,
            b"comdat" | b"no_sanitize_address" | b"no_sanitize_hwaddress" => {}
            b"sanitize_address_dyninit" | b"sanitize_memtag" => {}
            b"personality" | b"prefix" | b"prologue" => {
                self.lexer = after;
                return self.typed_constant().map(|_| true);
            }
            _ => return Ok(false),
        }
        self.lexer = after;
        Ok(true)
    }

    /// Takes `!kind !node` if it comes next.
    #[inline]
    pub fn attachment(&mut self) -> Result<Option<(&'a [u8], NodeId)>> {
        if self.lexer.peek() != b'!' {
            return Ok(None);
        }
        let kind = self.lexer.word_at(1);
        self.lexer.advance(1 + kind.len());
        Ok(Some((kind, self.index.reference(&mut self.lexer)?)))
    }

    fn function(
        &mut self,
        extent: Extent,
        groups: &Groups<'a>,
    ) -> Result<(Entity<'a>, Option<Header<'a>>)> {
        let has_body = !self.lexer.eat_keyword("declare") && self.lexer.eat_keyword("define");
        while self.attachment()?.is_some() {}
        let linkage = self.qualifiers()?.linkage;
        let is_kernel = self.calling_convention()?;
        let result = self.result()?;
        let (offset, name) = (self.lexer.offset(), self.global_name()?);

        let (params, attributes, settings) = Default::default();
        let mut prototype =
            Prototype { result, params, variadic: false, is_kernel, attributes, settings };
        let mut names = Vec::new();
        self.lexer.expect(b'(')?;
        while self.lexer.next_item(prototype.params.is_empty(), b')')? {
            if self.lexer.eat_keyword("...") {
                prototype.variadic = true;
                self.lexer.expect(b')')?;
                break;
            }
            prototype.params.push(self.formal()?);
            let name = if self.lexer.peek() == b'%' { Some(self.lexer.name()?) } else { None };
            names.extend(has_body.then_some(name));
        }

        let (space, mut subprogram) = (self.qualifiers()?.space, None);
        loop {
            self.function_attributes(
                groups,
                &mut prototype.attributes,
                Some(&mut prototype.settings),
            )?;
            if self.lexer.offset() == extent.end {
                break;
            } else if let Some((kind, node)) = self.attachment()? {
                subprogram = subprogram.or((kind == b"dbg").then_some(node));
            } else if !self.placement()? {
                break;
            }
        }
        if has_body && self.lexer.peek() != b'{' {
            return Err(self.lexer.expected("an attribute or `{`"));
        }
        let header =
            has_body.then(|| Header { params: names, subprogram, body: self.lexer.offset() });
        let definition = Definition::Function { prototype, has_body };
        Ok((Entity { name, offset, linkage, space, definition }, header))
    }
}
