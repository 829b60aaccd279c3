//! A function's block: its records, its basic blocks and the numbers of its values.

use ptx_isel_runtime::ir::{Block, BodyReader, Function, GlobalId};
use ptx_isel_runtime::{Error, Result};

use super::Source;
use super::budget::Budget;
use super::constants::Decoder;
use super::debug;
use super::layout::block;
use super::record::{Record, Records, index, lookup, unknown};
use super::stream::{Entry, Extent};
use super::values::{Slot, Values};
use crate::translate::body::{Attachment, Builder, Operand, State};
use crate::translate::constant::Constant;
use crate::translate::metadata::Position;
use crate::translate::types::{Ty, Types};

const BLOCK_COUNT: u32 = 1;
/// For optimisers and run-time systems.
const OPERAND_BUNDLE: u32 = 55;
const BLOCK_ADDRESS_USERS: u32 = 60;

/// An operand that has been decoded but not made.
#[derive(Clone, Copy)]
pub(super) struct Use {
    pub number: u32,
    /// Needed only if the value is defined later.
    pub ty: Option<Ty>,
}

/// Metadata on an instruction.
struct Attached {
    instruction: u64,
    kind: Attachment,
    metadata: u64,
}

pub struct Reader<'m, 'a> {
    pub(super) source: &'m Source<'a>,
    types: Types,
    /// While a body is read, the function that it is read into.
    func: Function,
    state: State,
    /// The number of the body, which has metadata of its own.
    pub(super) body: usize,
    records: Records,
    values: Values,
    /// The number of the next instruction's result. Operands count back from it.
    next_value: u32,
    /// How many values have been used but not defined.
    awaited: usize,
    /// Each is made when it is first mentioned.
    blocks: Vec<Option<Block>>,
    /// The last instruction's first.
    attached: Vec<Attached>,
    pub(super) last_position: Option<Position>,
    budget: Budget,
}

impl BodyReader for Reader<'_, '_> {
    fn read(&mut self, function: GlobalId, into: &mut Function) -> Result<()> {
        let Some(body) = self.source.body_numbers[function.index()] else {
            let offset = self.source.context.entity(function).offset;
            return Err(Error::new("expected a function that has a body").at(offset));
        };
        self.body = body;
        let (extent, mut records) =
            (self.source.index.body(body), std::mem::take(&mut self.records));
        std::mem::swap(&mut self.func, into);
        let result = self.function(function, extent, &mut records);
        std::mem::swap(&mut self.func, into);
        self.records = records;
        result.map_err(|error| error.at(extent.offset()))
    }
}

impl<'m, 'a> Reader<'m, 'a> {
    pub fn new(source: &'m Source<'a>) -> Self {
        Reader {
            source,
            types: source.types.clone(),
            func: Function::default(),
            state: State::default(),
            body: 0,
            records: Records::default(),
            values: Values { first: source.index.tables.values.end(), ..Values::default() },
            next_value: 0,
            awaited: 0,
            blocks: Vec::new(),
            attached: Vec::new(),
            last_position: None,
            budget: Budget::default(),
        }
    }

    #[inline]
    pub(super) fn builder(&mut self) -> Builder<'_, 'a> {
        Builder {
            func: &mut self.func,
            types: &mut self.types,
            state: &mut self.state,
            context: &self.source.context,
            metadata: &self.source.index,
        }
    }

    fn function(&mut self, id: GlobalId, extent: Extent, records: &mut Records) -> Result<()> {
        let params = self.source.context.prototype(id).map_or(0, |own| own.params.len());
        self.values.slots.clear();
        self.values.slots.resize(params, Slot::Vacant);
        (self.awaited, self.last_position, self.budget) = (0, None, Budget::new(extent.bytes()));
        let subprogram = self.decode(extent, records)?;
        self.next_value = self.values.end();
        // No record defines more than one value.
        self.values.slots.resize(self.values.slots.len() + records.len(), Slot::Vacant);

        let subprogram = subprogram.map(|number| self.node(number)).transpose()?;
        let params = self.builder().begin_function(id, subprogram)?;
        for (slot, param) in self.values.slots.iter_mut().zip(params) {
            *slot = Slot::Local(param);
        }
        self.statements(records)?;
        ensure!(self.awaited == 0, "a function uses a value that it does not define");
        self.builder().end_function()
    }

    /// Decodes the whole block first, as the metadata of its instructions is at the end. Gives the
    /// number of the function's `!dbg`.
    fn decode(&mut self, extent: Extent, records: &mut Records) -> Result<Option<u64>> {
        let (index, mut subprogram) = (&self.source.index, None);
        records.clear();
        self.values.records.clear();
        self.attached.clear();
        let mut cursor = index.stream.enter(extent);
        loop {
            match cursor.next(records)? {
                Entry::End => break,
                Entry::Block(inner) if inner.id == block::CONSTANTS => {
                    self.values.read(index.stream.enter(inner), &index.tables.types)?;
                }
                Entry::Block(inner) if inner.id == block::ATTACHMENTS => {
                    subprogram = self.attachments(inner)?;
                }
                Entry::Block(_) | Entry::Record => {}
            }
        }
        self.attached.sort_by_key(|attached| std::cmp::Reverse(attached.instruction));
        Ok(subprogram)
    }

    fn attachments(&mut self, extent: Extent) -> Result<Option<u64>> {
        let (index, mut records, mut subprogram) = (&self.source.index, Records::default(), None);
        let mut cursor = index.stream.enter(extent);
        while cursor.next_record(&mut records)? {
            // The function's own record has only pairs.
            let (instruction, pairs) = records.last().fields.as_rchunks();
            for &[kind, metadata] in pairs {
                match (instruction, index.attachment(kind)) {
                    (&[instruction], Some(kind)) => {
                        self.attached.push(Attached { instruction, kind, metadata });
                    }
                    ([], Some(Attachment::Location)) => subprogram = Some(metadata),
                    _ => {}
                }
            }
            records.clear();
        }
        Ok(subprogram)
    }

    fn statements(&mut self, records: &Records) -> Result<()> {
        let count = records.iter().next().filter(|first| first.code == BLOCK_COUNT);
        let count = count.map_or(0, |count| index(count.get(0)));
        ensure!((1..records.len()).contains(&count), "expected a function to count its blocks");
        self.blocks.clear();
        self.blocks.resize(count, None);
        self.blocks[0] = Some(self.builder().entry_block());

        let (mut begun, mut instruction) = (1, 0);
        records.try_for_each(|record| {
            match record.code {
                BLOCK_COUNT | OPERAND_BUNDLE | BLOCK_ADDRESS_USERS => {}
                debug::POSITION | debug::SAME_POSITION => self.position(record)?,
                debug::FIRST_RECORD..=debug::LAST_RECORD => self.debug_record(record)?,
                _ => {
                    if !self.builder().is_in_block() {
                        let block = self.block(begun)?;
                        self.builder().begin_block(block);
                        begun += 1;
                    }
                    self.statement(record, instruction)?;
                    instruction += 1;
                }
            }
            Ok(())
        })?;
        let is_complete = begun == count as u64 && !self.builder().is_in_block();
        ensure!(is_complete, "expected {count} blocks, each with a terminator");
        Ok(())
    }

    #[inline]
    fn statement(&mut self, record: Record<'_>, number: u64) -> Result<()> {
        let result = self.instruction(record)?;
        while let Some(attached) = self.attached.pop_if(|next| next.instruction == number) {
            let node = self.node(attached.metadata)?;
            self.builder().attach(attached.kind, node)?;
        }
        if result.ty == Ty::Void {
            return Ok(());
        }
        let slot = &mut self.values.slots[(self.next_value - self.values.first) as usize];
        self.next_value += 1;
        if let Slot::Local(placeholder) = std::mem::replace(slot, Slot::Local(result)) {
            self.awaited -= 1;
            return self.builder().define(placeholder, result);
        }
        Ok(())
    }
}

/// Operands.
impl Reader<'_, '_> {
    #[inline]
    pub(super) fn ty(&self, record: &mut Record<'_>) -> Result<Ty> {
        self.source.index.tables.types.get(record.field()?)
    }

    /// A later value's distance has wrapped around in 32 bits.
    #[inline]
    pub(super) fn absolute(&self, distance: u64) -> u32 {
        self.next_value.wrapping_sub(distance as u32)
    }

    #[inline]
    pub(super) fn slot(&self, number: u32) -> Option<Slot> {
        self.values.get(number).or_else(|| self.source.index.tables.values.get(number)).copied()
    }

    /// A distance, and then a type if it leads to a later value.
    #[inline(always)]
    pub(super) fn typed_use(&self, record: &mut Record<'_>) -> Result<Use> {
        let number = self.absolute(record.field()?);
        let ty = if number < self.next_value { None } else { Some(self.ty(record)?) };
        Ok(Use { number, ty })
    }

    #[inline(always)]
    pub(super) fn typed_value(&mut self, record: &mut Record<'_>) -> Result<Operand> {
        self.operand(self.typed_use(record)?)
    }

    /// A value whose type the instruction implies. The instruction checks it.
    #[inline(always)]
    pub(super) fn value(&mut self, distance: u64, ty: Ty) -> Result<Operand> {
        self.operand(Use { number: self.absolute(distance), ty: Some(ty) })
    }

    /// Like [`Reader::value`], for one that nothing else checks.
    #[inline]
    pub(super) fn checked_value(&mut self, distance: u64, ty: Ty) -> Result<Operand> {
        let value = self.value(distance, ty)?;
        self.types.expect(value.ty, ty).map(|()| value)
    }

    #[inline(always)]
    pub(super) fn operand(&mut self, used: Use) -> Result<Operand> {
        match self.values.get(used.number) {
            Some(&Slot::Local(value)) => Ok(value),
            _ => self.new_operand(used),
        }
    }

    #[inline(never)]
    fn new_operand(&mut self, Use { number, ty }: Use) -> Result<Operand> {
        match self.slot(number).ok_or_else(|| unknown("value", number.into()))? {
            Slot::Local(value) => Ok(value),
            Slot::Scalar(ty, bits) => Ok(self.builder().scalar(ty, bits)),
            Slot::Global(_, id) => self.builder().global(id),
            Slot::Encoded(..) => {
                let constant = self.constant(number.into())?;
                self.builder().constant(&constant)
            }
            Slot::Vacant => {
                let Some(ty) = ty else {
                    bail!("expected a value that comes before its use, or bitcode from LLVM 13 on");
                };
                let placeholder = self.builder().placeholder(ty)?;
                self.values.slots[(number - self.values.first) as usize] = Slot::Local(placeholder);
                self.awaited += 1;
                Ok(placeholder)
            }
        }
    }

    pub(super) fn with_decoder<T>(&mut self, decode: impl FnOnce(&mut Decoder<'_>) -> T) -> T {
        let tables = &self.source.index.tables;
        let (table, values) = (&tables.types, &[&self.values, &tables.values]);
        decode(&mut Decoder { table, types: &self.types, values, budget: &mut self.budget })
    }

    pub(super) fn constant(&mut self, number: u64) -> Result<Constant<'static>> {
        self.with_decoder(|decoder| decoder.constant(number))
    }

    #[inline]
    pub(super) fn block(&mut self, number: u64) -> Result<Block> {
        if let Some(block) = *lookup(&self.blocks, number, "block")? {
            return Ok(block);
        }
        let block = self.builder().new_block();
        self.blocks[index(number)] = Some(block);
        Ok(block)
    }
}
