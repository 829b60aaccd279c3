//! The syntax of a function body: its blocks and its local names.

use ptx_isel_runtime::ir::{Block, Bodies, BodyReader, Function, GlobalId};
use ptx_isel_runtime::{Error, Result};

use super::globals::Header;
use super::index::NameMap;
use super::lexer::Name;
use super::{Parser, Source};
use crate::translate::body::{Attachment, Builder, Operand, State};
use crate::translate::types::Ty;

/// What a local name stands for.
#[derive(Clone, Copy)]
enum Local {
    Value(Operand),
    Block(Block),
}

#[derive(Clone, Copy)]
struct Binding {
    local: Local,
    /// Until the name is defined, the offset of its first use; then 0.
    awaited_at: u32,
}

pub struct Reader<'m, 'a> {
    pub(super) source: &'m Source<'a>,
    pub(super) parser: Parser<'m, 'a>,
    /// While a body is read, the function that it is read into.
    func: Function,
    state: State,
    locals: NameMap<'a, Binding>,
    /// How many names have been used but not defined.
    awaited: usize,
    /// The number that the next unnamed value or block gets.
    next_number: u32,
}

impl BodyReader for Reader<'_, '_> {
    fn read(&mut self, function: GlobalId, into: &mut Function) -> Result<()> {
        let located = |error: Error| error.at(self.source.context.entity(function).offset);
        let Some(header) = &self.source.headers[function.index()] else {
            return Err(located(Error::new("expected a function that has a body")));
        };
        std::mem::swap(&mut self.func, into);
        let result = self.function(function, header);
        std::mem::swap(&mut self.func, into);
        result.map_err(|error| error.at(self.source.context.entity(function).offset))
    }
}

impl<'m, 'a> Reader<'m, 'a> {
    pub fn new(source: &'m Source<'a>) -> Self {
        let parser = Parser::new(&source.index, source.types.clone(), source.named_types.clone());
        let (func, state, locals) = (Function::default(), State::default(), NameMap::new(0));
        Reader { source, parser, func, state, locals, awaited: 0, next_number: 0 }
    }

    #[inline]
    pub(super) fn builder(&mut self) -> Builder<'_, 'a> {
        Builder {
            func: &mut self.func,
            types: &mut self.parser.types,
            state: &mut self.state,
            context: &self.source.context,
            metadata: &self.source.index,
        }
    }

    fn function(&mut self, id: GlobalId, header: &Header<'a>) -> Result<()> {
        self.locals.reset(self.source.size(id));
        (self.awaited, self.next_number) = (0, 0);
        let params = self.builder().begin_function(id, header.subprogram)?;
        for (name, param) in header.params.iter().zip(params) {
            self.define_value(name.clone(), param)?;
        }

        self.parser.lexer = self.parser.lexer.at(header.body);
        self.parser.lexer.expect(b'{')?;
        let mut entry = Some(self.builder().entry_block());
        loop {
            let offset = self.parser.lexer.offset();
            self.label(entry.take()).map_err(|error| error.at(offset))?;
            while self.builder().is_in_block() {
                self.statement()?;
            }
            self.skip_use_list_orders()?;
            if self.parser.lexer.eat(b'}') {
                break;
            }
        }
        self.parser.expect_end(self.source.index.globals[id.index()])?;
        self.check_all_defined()?;
        self.builder().end_function()
    }

    fn skip_use_list_orders(&mut self) -> Result<()> {
        while self.parser.lexer.eat_keyword("uselistorder") {
            while !self.parser.lexer.eat(b',') {
                self.parser.lexer.skip_piece()?;
            }
            self.parser.lexer.skip_group()?;
        }
        Ok(())
    }

    fn statement(&mut self) -> Result<()> {
        let lexer = &mut self.parser.lexer;
        let offset = lexer.offset();
        let name = match lexer.peek() {
            b'%' => {
                let name = lexer.name()?;
                lexer.expect(b'=')?;
                Some(name)
            }
            b'#' if lexer.word_at(1).starts_with(b"dbg_") => {
                return self.debug_record().map_err(|error| error.at(offset));
            }
            _ => None,
        };
        self.named_instruction(name, offset).map_err(|error| error.at(offset))
    }

    #[inline]
    fn named_instruction(&mut self, name: Option<Name<'a>>, offset: u32) -> Result<()> {
        let result = self.instruction(offset)?;
        while self.parser.lexer.eat(b',') {
            let Some((kind, node)) = self.parser.attachment()? else {
                return Err(self.parser.lexer.expected("metadata"));
            };
            if let Some(attachment) = Attachment::from_name(kind) {
                self.builder().attach(attachment, node)?;
            }
        }
        match name {
            None if result.ty == Ty::Void => Ok(()),
            Some(name) if result.ty == Ty::Void => bail!("this has no result to call `%{name}`"),
            name => self.define_value(name, result),
        }
    }
}

/// Local names.
impl<'a> Reader<'_, 'a> {
    /// Gives a definition its number if it has no name.
    #[inline(always)]
    fn number(&mut self, name: Option<Name<'a>>) -> Result<Name<'a>> {
        let name = name.unwrap_or(Name::Number(self.next_number));
        if let Name::Number(number) = name {
            let next = self.next_number;
            ensure!(number >= next, "expected the number `%{next}` or higher, found `%{number}`");
            self.next_number = number.saturating_add(1);
        }
        Ok(name)
    }

    /// Defines a name, and gives what it has stood for so far if it was awaited.
    #[inline(always)]
    fn bind(&mut self, name: &Name<'a>, local: Local) -> Result<Option<Local>> {
        let Some(earlier) = self.locals.entry(name).replace(Binding { local, awaited_at: 0 })
        else {
            return Ok(None);
        };
        ensure!(earlier.awaited_at != 0, "`%{name}` is defined twice");
        self.awaited -= 1;
        Ok(Some(earlier.local))
    }

    #[inline(always)]
    fn define_value(&mut self, name: Option<Name<'a>>, value: Operand) -> Result<()> {
        let name = self.number(name)?;
        match self.bind(&name, Local::Value(value))? {
            None => Ok(()),
            Some(Local::Value(placeholder)) => self.builder().define(placeholder, value),
            Some(Local::Block(_)) => {
                bail!("`%{name}` is a value, but an earlier use expects a block")
            }
        }
    }

    /// Takes a block's label, if it has one, and begins the block unless it is the `entry`.
    fn label(&mut self, entry: Option<Block>) -> Result<()> {
        let mut after = self.parser.lexer;
        let could_be_label = after.peek() != b'%';
        let name =
            could_be_label.then(|| after.bare_name().ok()).flatten().filter(|_| after.eat(b':'));
        if name.is_some() {
            self.parser.lexer = after;
        }
        let name = self.number(name)?;
        let block = match (entry, self.locals.get(&name).map(|binding| binding.local)) {
            (Some(block), _) | (_, Some(Local::Block(block))) => block,
            _ => self.builder().new_block(),
        };
        let earlier = self.bind(&name, Local::Block(block))?;
        let was_value = matches!(earlier, Some(Local::Value(_)));
        ensure!(!was_value, "`%{name}` is a block, but an earlier use expects a value");
        if entry.is_none() {
            self.builder().begin_block(block);
        }
        Ok(())
    }

    #[cold]
    fn wait_for(&mut self, name: &Name<'a>, local: Local, offset: u32) {
        *self.locals.entry(name) = Some(Binding { local, awaited_at: offset });
        self.awaited += 1;
    }

    fn check_all_defined(&self) -> Result<()> {
        if self.awaited == 0 {
            return Ok(());
        }
        let uses = self.locals.values().map(|binding| binding.awaited_at);
        let offset = uses.filter(|&offset| offset != 0).min().unwrap_or_default();
        let name = self.parser.lexer.at(offset).name()?;
        Err(Error::new(format!("`%{name}` is not defined in this function")).at(offset))
    }

    #[inline]
    pub(super) fn typed_value(&mut self) -> Result<Operand> {
        let ty = self.parser.ty()?;
        self.value(ty)
    }

    /// Numbered values that are already defined and small integers take a short cut.
    pub(super) fn value(&mut self, ty: Ty) -> Result<Operand> {
        let mut after = self.parser.lexer;
        if after.peek() == b'%' {
            if let Some(number) = after.eat_numeric_name(1)
                && let Some(Binding { local: Local::Value(value), .. }) =
                    self.locals.get_dense(number)
                && value.ty == ty
            {
                self.parser.lexer = after;
                return Ok(value);
            }
        } else if let Some(bits) = self.parser.small_integer(ty) {
            return Ok(self.builder().scalar(ty, bits));
        }
        self.any_value(ty)
    }

    #[inline(never)]
    fn any_value(&mut self, ty: Ty) -> Result<Operand> {
        let offset = self.parser.lexer.offset();
        if self.parser.lexer.peek() != b'%' {
            let constant = self.parser.constant(ty)?;
            return self.builder().constant(&constant).map_err(|error| error.at(offset));
        }
        let name = self.parser.lexer.name()?;
        match self.locals.get(&name).map(|binding| binding.local) {
            Some(Local::Value(value)) if value.ty == ty => Ok(value),
            Some(other) => Err(self.misused(&name, other, ty).at(offset)),
            None => {
                let placeholder = self.builder().placeholder(ty)?;
                self.wait_for(&name, Local::Value(placeholder), offset);
                Ok(placeholder)
            }
        }
    }

    /// The type of the local value that comes next, if that is known already.
    pub(super) fn peek_type(&self) -> Option<Ty> {
        let mut lexer = self.parser.lexer;
        match self.locals.get(&lexer.name().ok()?)?.local {
            Local::Value(value) => Some(value.ty),
            Local::Block(_) => None,
        }
    }

    /// `%name`, as a block.
    pub(super) fn block(&mut self) -> Result<Block> {
        let offset = self.parser.lexer.offset();
        if self.parser.lexer.peek() != b'%' {
            return Err(self.parser.lexer.expected("the name of a block"));
        }
        let name = self.parser.lexer.name()?;
        match self.locals.get(&name).map(|binding| binding.local) {
            Some(Local::Block(block)) => Ok(block),
            Some(other) => Err(self.misused(&name, other, Ty::Label).at(offset)),
            None => {
                let block = self.builder().new_block();
                self.wait_for(&name, Local::Block(block), offset);
                Ok(block)
            }
        }
    }

    #[cold]
    fn misused(&self, name: &Name<'_>, local: Local, expected: Ty) -> Error {
        let found = match local {
            Local::Value(value) => value.ty,
            Local::Block(_) => Ty::Label,
        };
        let [expected, found] = [expected, found].map(|ty| self.parser.types.describe(ty));
        Error::new(format!("expected `{expected}`, but `%{name}` has the type `{found}`"))
    }
}
