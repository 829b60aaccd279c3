//! A function's body: flat arenas that are reused from one function to the next.

use std::ops::{Index, IndexMut, Range};

use ptx_isel_tables::{Effects, Op, Type, Word};

use super::debug::FunctionInfo;
use super::{CallSite, Frame, Inst, Layout, Origin, Symbol, Value, Values};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Block(pub u32);

impl Block {
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A run of entries in an arena.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub start: u32,
    pub len: u32,
}

impl Span {
    #[inline]
    pub fn new(range: Range<usize>) -> Span {
        Span { start: range.start as u32, len: range.len() as u32 }
    }

    #[inline]
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.start as usize + self.len as usize
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct BlockData {
    /// In [`Function::pool`].
    pub params: Span,
    /// In [`Function::code`]. The last instruction is the terminator.
    pub code: Span,
    /// In [`Function::edges`]: for a branch the taken edge first, for a switch the default.
    pub edges: Span,
    /// It heads a loop that `ptxas` must not unroll.
    pub no_unroll: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub target: Block,
    /// In [`Function::pool`]: a value for each parameter of the target. Edges share no spans.
    pub args: Span,
}

/// A name that only one function knows.
#[derive(Clone, Debug)]
pub enum Local {
    /// A variable in local memory.
    Stack(Layout),
    /// One of the function's own parameters.
    Param(u32),
    /// The function's own result.
    Result,
    /// A parameter of the call in progress.
    CallParam(u32),
    CallResult,
    /// The prototype of an indirect call: an index into the function's frames.
    Prototype(u32),
    JumpTable,
}

/// The text of an [`Op::InlineAsm`], whose operands are its results and then its arguments.
#[derive(Clone, Debug)]
pub struct InlineAsm {
    /// In LLVM's syntax: `$0`, `${1:r}`, `$$`.
    pub template: Vec<u8>,
    /// In LLVM's syntax: `=r,=l,r,1,n,~{memory}`.
    pub constraints: Vec<u8>,
    pub effects: Effects,
}

/// A place in the program's source, for line tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location {
    /// An index into [`Module::files`](super::Module).
    pub file: u32,
    pub line: u32,
    pub column: u32,
    /// An index into [`FunctionInfo::scopes`].
    pub scope: u32,
}

/// Passes leave instructions where they are in `insts`. They write a new `code`, and turn what
/// they replace into an alias.
#[derive(Clone, Debug, Default)]
pub struct Function {
    insts: Vec<Inst>,
    /// Operands, block parameters and edge arguments.
    pub pool: Vec<Value>,
    /// The instructions of all blocks, each block's together.
    pub code: Vec<Value>,
    pub blocks: Vec<BlockData>,
    pub edges: Vec<Edge>,
    /// The blocks, the entry first. The entry's parameters are the leaves of the function's.
    pub order: Vec<Block>,
    pub locals: Vec<Local>,
    pub calls: Vec<CallSite>,
    /// The calls, once they are lowered.
    pub(crate) frames: Vec<Frame>,
    pub asms: Vec<InlineAsm>,
    pub locations: Vec<Location>,
    /// Where the function itself begins, as in [`Origin::location`].
    pub location: u32,
    pub debug: FunctionInfo,
    /// The origin that new instructions get.
    pub origin: Origin,
    /// It has branches that depend on the target, and what they rule out may not compile.
    pub has_static_branches: bool,
    /// Some stack slots stand for variables that belong in registers even without optimisation.
    pub has_variables: bool,
    /// The pointers through which nothing is written while the kernel runs.
    pub(crate) read_only: Vec<Value>,
}

impl Index<Value> for Function {
    type Output = Inst;

    #[inline]
    fn index(&self, value: Value) -> &Inst {
        &self.insts[value.index()]
    }
}

impl IndexMut<Value> for Function {
    #[inline]
    fn index_mut(&mut self, value: Value) -> &mut Inst {
        &mut self.insts[value.index()]
    }
}

impl Index<Block> for Function {
    type Output = BlockData;

    #[inline]
    fn index(&self, block: Block) -> &BlockData {
        &self.blocks[block.index()]
    }
}

impl IndexMut<Block> for Function {
    #[inline]
    fn index_mut(&mut self, block: Block) -> &mut BlockData {
        &mut self.blocks[block.index()]
    }
}

/// Reading.
impl Function {
    pub fn value_count(&self) -> usize {
        self.insts.len()
    }

    #[inline]
    pub fn args(&self, value: Value) -> &[Value] {
        self.list(self[value].args)
    }

    #[inline]
    pub fn arg(&self, value: Value, index: usize) -> Value {
        self.args(value)[index]
    }

    #[inline]
    pub fn list(&self, span: Span) -> &[Value] {
        &self.pool[span.range()]
    }

    #[inline]
    pub fn params(&self, block: Block) -> &[Value] {
        self.list(self[block].params)
    }

    #[inline]
    pub fn code(&self, block: Block) -> &[Value] {
        &self.code[self[block].code.range()]
    }

    #[inline]
    pub fn edges(&self, block: Block) -> &[Edge] {
        &self.edges[self[block].edges.range()]
    }

    #[inline]
    pub fn terminator(&self, block: Block) -> Value {
        self.code[self[block].code.range().end - 1]
    }

    #[inline]
    pub fn result_count(&self, value: Value) -> usize {
        if self[value].ty == Type::VOID {
            return 0;
        }
        1 + self.insts[value.index() + 1..].iter().take_while(|inst| inst.op == Op::Extra).count()
    }

    #[inline]
    pub fn results(&self, value: Value) -> impl ExactSizeIterator<Item = Value> + use<> {
        (value.0..value.0 + self.result_count(value) as u32).map(Value)
    }

    /// What `value` has been replaced by, or itself.
    #[inline]
    pub fn resolve(&self, mut value: Value) -> Value {
        while self[value].op == Op::Alias {
            value = Value(self[value].data);
        }
        value
    }

    /// The value of an integer constant, sign-extended.
    #[inline]
    pub fn signed(&self, value: Value) -> Option<i64> {
        Some(self[value].ty.sign_extend(self[value].bits()?))
    }

    /// Takes a legalised address apart into a value and a constant that is added to it.
    #[inline]
    pub(crate) fn base_and_offset(&self, address: Value) -> (Value, i64) {
        match (self[address].op, self.args(address)) {
            (Op::Add, &[base, offset]) if let Some(offset) = self.signed(offset) => (base, offset),
            _ => (address, 0),
        }
    }

    /// Whether two values are certainly equal.
    #[inline]
    pub fn same(&self, a: Value, b: Value) -> bool {
        let (x, y) = (&self[a], &self[b]);
        a == b || x.is_floating() && (x.op, x.ty, x.attrs, x.data) == (y.op, y.ty, y.attrs, y.data)
    }
}

/// Making values.
impl Function {
    /// Makes room for about this many more values.
    pub fn reserve(&mut self, values: usize) {
        self.insts.reserve(values);
        self.pool.reserve(2 * values);
        self.code.reserve(values);
    }

    /// Makes an empty function a copy of one that has no debug information, in its own memory.
    pub fn copy_from(&mut self, other: &Function) {
        self.insts.clone_from(&other.insts);
        self.pool.clone_from(&other.pool);
        self.code.clone_from(&other.code);
        self.blocks.clone_from(&other.blocks);
        self.edges.clone_from(&other.edges);
        self.order.clone_from(&other.order);
        self.locals.clone_from(&other.locals);
        self.calls.clone_from(&other.calls);
        self.asms.clone_from(&other.asms);
        self.has_static_branches = other.has_static_branches;
        self.has_variables = other.has_variables;
    }

    /// Empties the function but keeps its memory.
    pub fn clear(&mut self) {
        self.insts.clear();
        self.pool.clear();
        self.code.clear();
        self.blocks.clear();
        self.edges.clear();
        self.order.clear();
        self.locals.clear();
        self.calls.clear();
        self.frames.clear();
        self.asms.clear();
        self.read_only.clear();
        self.locations.clear();
        self.debug.clear();
        (self.location, self.origin, self.has_static_branches, self.has_variables) =
            Default::default();
    }

    /// Drops the debug information. The caller resets the origins that refer to it.
    pub(crate) fn forget_locations(&mut self) {
        self.locations.clear();
        self.debug.clear();
        self.location = 0;
    }

    #[inline]
    pub fn new_list(&mut self, values: &[Value]) -> Span {
        let start = self.pool.len();
        self.pool.extend(values.iter().copied());
        Span::new(start..self.pool.len())
    }

    /// Makes an instruction without putting it in a block.
    #[inline]
    pub fn create(&mut self, inst: Inst, args: &[Value]) -> Value {
        let args = self.new_list(args);
        self.insts.push(Inst { args, origin: self.origin, ..inst });
        Value(self.insts.len() as u32 - 1)
    }

    /// Gives the instruction just made another result.
    #[inline]
    pub fn add_result(&mut self, inst: Value, ty: Type) -> Value {
        self.create(Inst::new(Op::Extra, ty).data(inst.0), &[])
    }

    /// A constant from its bits, which are sign-extended if the type has more than 64.
    #[inline]
    pub fn constant(&mut self, ty: Type, bits: u64) -> Value {
        self.create(Inst::constant(ty, bits), &[])
    }

    pub fn undef(&mut self, ty: Type) -> Value {
        self.create(Inst::new(Op::Undef, ty), &[])
    }

    /// The address of a symbol in its own state space.
    pub fn symbol(&mut self, symbol: Symbol, ty: Type) -> Value {
        self.create(Inst::new(Op::Symbol, ty).data(symbol.to_word()), &[])
    }

    pub fn local(&mut self, local: Local, ty: Type) -> Value {
        self.locals.push(local);
        self.symbol(Symbol::Local(self.locals.len() as u32 - 1), ty)
    }

    /// Makes every use of `old` a use of `new`, once [`Function::resolve_args`] reaches it.
    #[inline]
    pub fn replace(&mut self, old: Value, new: Value) {
        if old != new {
            (self[old].op, self[old].data) = (Op::Alias, new.0);
        }
    }

    #[inline]
    pub fn args_mut(&mut self, value: Value) -> &mut [Value] {
        let args = self[value].args;
        &mut self.pool[args.range()]
    }

    pub fn set_args(&mut self, value: Value, args: &[Value]) {
        self[value].args = self.new_list(args);
    }

    #[inline]
    pub fn resolve_args(&mut self, value: Value) {
        self.resolve_list(self[value].args);
    }

    #[inline]
    pub fn resolve_list(&mut self, span: Span) {
        for slot in span.range() {
            let old = self.pool[slot];
            if self[old].op == Op::Alias {
                let new = self.resolve(old);
                // Shortening the chain keeps a long run of replacements linear.
                (self.pool[slot], self[old].data) = (new, new.0);
            }
        }
    }
}

/// Filling blocks, one at a time.
impl Function {
    pub fn new_block(&mut self) -> Block {
        self.blocks.push(BlockData::default());
        Block(self.blocks.len() as u32 - 1)
    }

    /// Makes a value to be listed in [`BlockData::params`].
    pub fn new_param(&mut self, ty: Type) -> Value {
        self.create(Inst::new(Op::Param, ty), &[])
    }

    /// A block and its parameters.
    pub fn new_block_with(&mut self, types: &[Type]) -> (Block, Values) {
        let (block, params) =
            (self.new_block(), types.iter().map(|&ty| self.new_param(ty)).collect::<Values>());
        self[block].params = self.new_list(&params);
        (block, params)
    }

    /// Starts to fill a block. The one before must be finished.
    #[inline]
    pub fn open(&mut self, block: Block) {
        self[block].code.start = self.code.len() as u32;
        self.order.push(block);
    }

    /// Where the open block begins in [`Function::code`].
    #[inline]
    pub(crate) fn open_block_start(&self) -> u32 {
        self[self.order[self.order.len() - 1]].code.start
    }

    /// Appends an instruction to the open block.
    #[inline]
    pub fn schedule(&mut self, value: Value) {
        self.code.push(value);
    }

    /// Finishes the open block, whose terminator has been appended.
    #[inline]
    pub fn close(&mut self, edges: Span) {
        let (block, end) = (self.order[self.order.len() - 1], self.code.len() as u32);
        let data = &mut self[block];
        (data.code.len, data.edges) = (end - data.code.start, edges);
    }

    /// Appends a terminator and finishes the open block.
    pub fn terminate(&mut self, op: Op, args: &[Value], targets: &[(Block, &[Value])]) {
        let first = self.edges.len();
        for &(target, args) in targets {
            let args = self.new_list(args);
            self.edges.push(Edge { target, args });
        }
        let terminator = self.create(Inst::new(op, Type::VOID), args);
        self.schedule(terminator);
        self.close(Span::new(first..self.edges.len()));
    }
}
