//! Reads machine code back, so that a test can run one pass on a case written by hand.
//!
//! The format is that of `--stop-after`; docs/testing.md describes it.

mod operand;
mod template;

use std::borrow::Cow;

use operand::Names;
use template::Matcher;

use super::{Guard, Machine, MachineBlock, Opcode, Operand};
use crate::ir::{Block, Global, GlobalId, GlobalKind, Linkage, Module, Origin, Span};
use crate::isa::Rules;
use crate::{Error, Result};

/// The functions of a text, and a module whose globals stand for all the names in them.
pub fn read<'t>(
    rules: &Rules<'_>,
    text: &'t str,
) -> Result<(Module<'t>, Vec<(GlobalId, Machine)>)> {
    let mut reader = Reader { matcher: Matcher::new(rules), names: Names::default() };
    let (mut functions, mut open) = (Vec::new(), None);
    let mut offset = 0;
    for line in text.trim_start_matches('\u{FEFF}').lines().map(str::trim) {
        offset = (line.as_ptr().addr() - text.as_ptr().addr()) as u32;
        let line = line.split("//").next().unwrap_or_default().trim_end();
        match (&mut open, line.strip_suffix('{')) {
            _ if line.is_empty() || line.starts_with(';') => {}
            (None, Some(name)) => {
                open = Some((reader.names.global(name.trim()), Machine::default()))
            }
            (None, None) => return Err(Error::new("expected a name and `{`").at(offset)),
            (Some((_, machine)), _) if line == "}" => {
                reader.names.finish(machine);
                if machine.blocks.is_empty() {
                    return Err(Error::new("expected a label").at(offset));
                }
                functions.extend(open.take());
            }
            (Some((_, machine)), _) => {
                reader.line(machine, line, offset).map_err(|error| error.at(offset))?
            }
        }
    }
    if open.is_some() {
        return Err(Error::new("expected `}`").at(offset));
    }
    let global = |name: &'t str| Global {
        name: Cow::Borrowed(name.as_bytes()),
        linkage: Linkage::Extern,
        kind: GlobalKind::Ignored,
        is_linked: false,
        offset: 0,
    };
    let globals = reader.names.into_globals().map(global).collect();
    Ok((Module { globals, ..Module::default() }, functions))
}

struct Reader<'r, 't> {
    matcher: Matcher<'r>,
    names: Names<'t>,
}

impl<'t> Reader<'_, 't> {
    fn line(&mut self, machine: &mut Machine, line: &'t str, offset: u32) -> Result<()> {
        if let Some(name) = line.strip_suffix(':') {
            let label: Option<Block> = self.names.untyped(name).and_then(Operand::label);
            let label = label.ok_or_else(|| Error::new("expected a label such as `$L_1`"))?;
            let insts = Span::new(machine.insts.len()..machine.insts.len());
            machine.blocks.push(MachineBlock::new(label, insts));
            return Ok(());
        }
        let Some(line) = line.strip_suffix(';') else { return Err(Error::new("expected `;`")) };
        let Some(block) = machine.blocks.last_mut() else {
            return Err(Error::new("expected a label such as `$L_0:`"));
        };
        match line {
            ".pragma \"nounroll\"" => block.no_unroll = true,
            "slow" => block.is_slow = true,
            _ => {
                block.insts.len += 1;
                return self.instruction(machine, line, offset);
            }
        }
        Ok(())
    }

    fn instruction(&mut self, machine: &mut Machine, line: &'t str, offset: u32) -> Result<()> {
        let (guard, line) = match line.strip_prefix('@').and_then(|rest| rest.split_once(' ')) {
            Some((guard, rest)) => {
                let name = guard.trim_start_matches('!');
                let predicate = self.names.untyped(name).and_then(Operand::register);
                let predicate =
                    predicate.ok_or_else(|| Error::new("expected a register after `@`"))?;
                (Some(Guard { predicate, negated: name != guard }), rest.trim_start())
            }
            None => (None, line),
        };
        let found = self.pseudo(line).or_else(|| self.matcher.instruction(line, &mut self.names));
        let (opcode, operands) =
            found.ok_or_else(|| Error::new("no instruction of the description reads like this"))?;
        machine.push(opcode, guard, &operands, Origin { offset, location: 0 });
        Ok(())
    }

    /// The lines that no template gives.
    fn pseudo(&mut self, line: &'t str) -> Option<(Opcode, Vec<Operand>)> {
        let (word, rest) = line.split_once(' ').unwrap_or((line, ""));
        let items =
            |list: &'t str| list.split([',', '=']).map(str::trim).filter(|it| !it.is_empty());
        let operands = |names: &mut Names<'t>, list| -> Option<Vec<_>> {
            items(list).map(|item| names.untyped(item)).collect()
        };
        Some(match word {
            "begin_call" => (Opcode::BeginCall(rest.parse().ok()?), Vec::new()),
            "end_call" => (Opcode::EndCall, Vec::new()),
            "copy" => {
                let mut operands = operands(&mut self.names, rest)?;
                for [to, source] in operands.as_chunks_mut().0 {
                    let reg = to.register()?;
                    *to = Operand::Def(reg);
                    if let Operand::Imm { bits, ty } = source
                        && ty.is_int()
                    {
                        (*bits, *ty) = (*bits & reg.class.ty().mask(), reg.class.ty());
                    }
                }
                (Opcode::Copies, operands)
            }
            "asm" => {
                let (number, rest) = rest.split_once(' ').unwrap_or((rest, ""));
                let operand = |item: &'t str| match item.split_once(' ') {
                    Some(("out", name)) => self.names.untyped(name)?.register().map(Operand::Def),
                    Some(("inout", name)) => {
                        self.names.untyped(name)?.register().map(Operand::Update)
                    }
                    _ => self.names.untyped(item),
                };
                (
                    Opcode::Asm(number.parse().ok()?),
                    items(rest).map(operand).collect::<Option<_>>()?,
                )
            }
            _ => {
                let (table, labels) = line.split_once(": .branchtargets ")?;
                let table = self.names.untyped(table)?;
                (Opcode::Targets, [vec![table], operands(&mut self.names, labels)?].concat())
            }
        })
    }
}
