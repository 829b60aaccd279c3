//! The syntax of LLVM IR as text.

mod attributes;
mod body;
mod call;
mod constants;
mod debug;
mod enumerators;
mod globals;
mod index;
mod instructions;
mod lexer;
mod literals;
mod metadata;
mod scan;
mod skip;
mod types;

use ptx_isel_runtime::ir::debug::{Entry, EntryId};
use ptx_isel_runtime::ir::{Bodies, BodyReader, GlobalId, Module, Pointers};
use ptx_isel_runtime::{Error, InstructionSet, Result};

use self::attributes::Groups;
use self::globals::Header;
use self::index::{Extent, Index};
use self::lexer::Lexer;
use crate::ReadOptions;
use crate::limits::MAX_NESTING;
use crate::translate::module::{self, Context};
use crate::translate::types::{Ty, Types};

/// Parses what both globals and bodies are made of: types, constants and attributes.
struct Parser<'m, 'a> {
    lexer: Lexer<'a>,
    index: &'m Index<'a>,
    types: Types,
    /// By their numbers in the index; `None` until they are resolved.
    named_types: Vec<Option<Ty>>,
    /// The unresolved named types that the type being parsed holds other than through a pointer.
    unresolved: Vec<usize>,
    /// What the last typed pointer pointed to, for a `byval` that names no type.
    pointee: Option<Ty>,
    depth: u32,
}

impl<'m, 'a> Parser<'m, 'a> {
    fn new(index: &'m Index<'a>, types: Types, named_types: Vec<Option<Ty>>) -> Self {
        let (lexer, unresolved) = (index.text, Vec::new());
        Parser { lexer, index, types, named_types, unresolved, pointee: None, depth: 0 }
    }

    /// Runs a step that may recur, within the limit on nesting.
    #[inline(never)]
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let offset = self.lexer.offset();
        if self.depth >= MAX_NESTING {
            let message = format!("types and constants may nest at most {MAX_NESTING} deep");
            return Err(Error::new(message).at(offset));
        }
        self.depth += 1;
        let result = parse(self);
        self.depth -= 1;
        result.map_err(|error| error.at(offset))
    }

    fn expect_end(&self, item: Extent) -> Result<()> {
        if self.lexer.offset() == item.end {
            return Ok(());
        }
        Err(self.lexer.expected("the next function, global, type, attributes or metadata"))
    }
}

/// A module whose bodies are yet to be read.
pub struct Source<'a> {
    index: Index<'a>,
    types: Types,
    named_types: Vec<Option<Ty>>,
    groups: Groups<'a>,
    /// For each global that has a body.
    headers: Vec<Option<Header<'a>>>,
    context: Context<'a>,
}

pub fn read<'a>(
    input: &'a [u8],
    isa: &InstructionSet<'a>,
    options: &ReadOptions,
) -> Result<(Module<'a>, Source<'a>)> {
    let mut index = Index::new(input)?;
    let driver = module::driver(index.triple.as_ref().map(|(text, at)| (&**text, *at)), options)?;
    let inline_asm = std::mem::take(&mut index.inline_asm);

    let types = Types::new(Pointers { short: options.short_pointers });
    let mut parser = Parser::new(&index, types, vec![None; index.types.len()]);
    parser.resolve_named_types()?;
    let groups = parser.attribute_groups()?;
    let globals = index.globals.iter().map(|&extent| parser.global(extent, &groups));
    let (entities, headers) = globals.collect::<Result<(Vec<_>, Vec<_>)>>()?;
    let Parser { types, named_types, .. } = parser;

    let (module, context) = module::translate(entities, &types, &index, isa, options)?;
    let source = Source { index, types, named_types, groups, headers, context };
    Ok((Module { driver, inline_asm, ..module }, source))
}

impl Bodies for Source<'_> {
    fn reader(&self) -> Box<dyn BodyReader + '_> {
        Box::new(body::Reader::new(self))
    }

    fn size(&self, function: GlobalId) -> usize {
        let Extent { start, end } = self.index.globals[function.index()];
        (end - start) as usize
    }

    fn describe(&self, entry: EntryId) -> Result<Entry<'_>> {
        self.context.describe(entry, &self.index)
    }
}
