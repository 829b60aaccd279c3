//! The first pass: finds where each top-level item starts, and skips what is inside it.

use ptx_isel_runtime::ir::GlobalId;
use ptx_isel_runtime::{Error, Result};
use rustc_hash::FxHashMap;

use super::lexer::{Lexer, Name};
use crate::translate::Text;
use crate::translate::metadata::NodeId;

/// An item's first byte, and that of whatever follows it.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    pub start: u32,
    pub end: u32,
}

/// Maps names to `T`. Numbers below a limit, which keeps the memory linear, index a vector.
pub struct NameMap<'a, T> {
    dense: Vec<Option<T>>,
    limit: usize,
    sparse: FxHashMap<Name<'a>, Option<T>>,
}

impl<'a, T: Copy> NameMap<'a, T> {
    /// A map for the names in so many bytes of text.
    pub fn new(bytes: usize) -> Self {
        NameMap { dense: Vec::new(), limit: bytes / 8, sparse: FxHashMap::default() }
    }

    pub fn reset(&mut self, bytes: usize) {
        self.limit = bytes / 8;
        self.dense.clear();
        self.sparse.clear();
        // Clearing takes time in proportion to the capacity, so that must follow the text.
        self.sparse.shrink_to(self.limit);
    }

    /// What a number stands for, if the vector has it.
    #[inline(always)]
    pub fn get_dense(&self, number: u32) -> Option<T> {
        *self.dense.get(number as usize)?
    }

    #[inline(always)]
    pub fn get(&self, name: &Name<'a>) -> Option<T> {
        match *name {
            Name::Number(number) if (number as usize) < self.limit => self.get_dense(number),
            _ => *self.sparse.get(name)?,
        }
    }

    #[inline(always)]
    pub fn entry(&mut self, name: &Name<'a>) -> &mut Option<T> {
        match *name {
            Name::Number(number) if (number as usize) < self.dense.len() => {
                &mut self.dense[number as usize]
            }
            _ => self.distant_entry(name),
        }
    }

    #[inline(never)]
    fn distant_entry(&mut self, name: &Name<'a>) -> &mut Option<T> {
        const SPARE: usize = 64;
        match *name {
            Name::Number(number) if (number as usize) < self.limit => {
                self.dense.resize(self.limit.min(number as usize + SPARE), None);
                &mut self.dense[number as usize]
            }
            _ => self.sparse.entry(name.clone()).or_default(),
        }
    }

    pub fn values(&self) -> impl Iterator<Item = T> {
        self.dense.iter().chain(self.sparse.values()).flatten().copied()
    }

    fn define(&mut self, sigil: char, name: &Name<'a>, value: T, offset: u32) -> Result<()> {
        match self.entry(name).replace(value) {
            None => Ok(()),
            Some(_) => Err(Error::new(format!("`{sigil}{name}` is defined twice")).at(offset)),
        }
    }
}

pub struct Index<'a> {
    /// At the start of the text.
    pub text: Lexer<'a>,
    pub globals: Vec<Extent>,
    pub global_ids: NameMap<'a, GlobalId>,
    pub types: Vec<Extent>,
    pub type_numbers: NameMap<'a, usize>,
    /// The offsets of the `#` in each `attributes #N`.
    pub attribute_groups: Vec<u32>,
    /// A node is known by the offset of its `!`.
    pub nodes: NameMap<'a, NodeId>,
    pub named_nodes: Vec<(Text<'a>, NodeId)>,
    pub files: Vec<NodeId>,
    pub triple: Option<(Text<'a>, u32)>,
    pub inline_asm: Vec<u8>,
}

impl<'a> Index<'a> {
    pub fn new(input: &'a [u8]) -> Result<Self> {
        let mut lexer = Lexer::new(input);
        let mut index = Index {
            text: lexer,
            globals: Vec::new(),
            global_ids: NameMap::new(input.len()),
            types: Vec::new(),
            type_numbers: NameMap::new(input.len()),
            attribute_groups: Vec::new(),
            nodes: NameMap::new(input.len()),
            named_nodes: Vec::new(),
            files: Vec::new(),
            triple: None,
            inline_asm: Vec::new(),
        };
        while !lexer.is_at_end() {
            index.item(&mut lexer)?;
        }
        Ok(index)
    }

    fn item(&mut self, lexer: &mut Lexer<'a>) -> Result<()> {
        let (start, sigil) = (lexer.offset(), lexer.peek());
        if !matches!(sigil, b'@' | b'%' | b'!' | b'$' | b'^') {
            return self.keyword_item(lexer);
        }
        let name = lexer.name()?;
        lexer.expect(b'=')?;
        match sigil {
            b'@' => self.global(lexer, &name, start),
            b'!' => self.metadata(lexer, name, start),
            b'%' => {
                self.type_numbers.define('%', &name, self.types.len(), start)?;
                self.types.push(Extent { start, end: skip_item(lexer)? });
                Ok(())
            }
            // Comdats and summaries are for linkers that PTX does not have.
            _ => skip_item(lexer).map(drop),
        }
    }

    fn keyword_item(&mut self, lexer: &mut Lexer<'a>) -> Result<()> {
        let start = lexer.offset();
        let Some(keyword) = lexer.eat_known(|word| starts_item(word).then_some(word)) else {
            return Err(lexer.expected("a function, a global, a type, attributes or metadata"));
        };
        match keyword {
            b"define" | b"declare" => {
                while lexer.peek() != b'@' {
                    lexer.skip_piece().map_err(|_| lexer.expected("the name of the function"))?;
                }
                let name = lexer.name()?;
                return self.global(lexer, &name, start);
            }
            b"attributes" => self.attribute_groups.push(lexer.offset()),
            b"target" if lexer.eat_keyword("triple") => {
                lexer.expect(b'=')?;
                let offset = lexer.offset();
                self.triple = Some((lexer.string()?, offset));
                return Ok(());
            }
            b"module" => {
                lexer.expect_keyword("asm")?;
                self.inline_asm.extend_from_slice(&lexer.string()?);
                self.inline_asm.push(b'\n');
                return Ok(());
            }
            b"target" | b"source_filename" => {
                if keyword == b"target" {
                    lexer.expect_keyword("datalayout")?;
                }
                lexer.expect(b'=')?;
                return lexer.raw_string().map(drop);
            }
            _ => {}
        }
        skip_item(lexer).map(drop)
    }

    fn global(&mut self, lexer: &mut Lexer<'a>, name: &Name<'a>, start: u32) -> Result<()> {
        self.global_ids.define('@', name, GlobalId(self.globals.len() as u32), start)?;
        self.globals.push(Extent { start, end: skip_item(lexer)? });
        Ok(())
    }

    fn metadata(&mut self, lexer: &mut Lexer<'a>, name: Name<'a>, start: u32) -> Result<()> {
        lexer.eat_keyword("distinct");
        let id = NodeId(lexer.offset());
        lexer.expect(b'!')?;
        let kind = lexer.word_at(0);
        if kind == b"DIFile" {
            self.files.push(id);
        }
        lexer.advance(kind.len());
        lexer.skip_group()?;
        match name {
            Name::Number(_) => self.nodes.define('!', &name, id, start)?,
            Name::Text(name) => self.named_nodes.push((name, id)),
        }
        Ok(())
    }
}

fn starts_item(keyword: &[u8]) -> bool {
    matches!(
        keyword,
        b"define"
            | b"declare"
            | b"attributes"
            | b"target"
            | b"source_filename"
            | b"module"
            | b"uselistorder"
            | b"uselistorder_bb"
            | b"deplibs"
    )
}

/// Moves to the next item, and gives its offset.
fn skip_item(lexer: &mut Lexer<'_>) -> Result<u32> {
    while !lexer.is_at_end() {
        let mut after = *lexer;
        if matches!(lexer.peek(), b'@' | b'%' | b'!' | b'$' | b'^') && after.name().is_ok() {
            if after.peek() == b'=' {
                break;
            }
            *lexer = after;
        } else if starts_item(lexer.keyword()) {
            break;
        } else {
            lexer.skip_piece()?;
        }
    }
    Ok(lexer.offset())
}
