//! Reads the statements of a function.

use std::collections::HashMap;

use super::Parser;
use crate::program::{Instruction, Operand};
use crate::types::Type;
use crate::{Result, instructions};

impl<'a> Parser<'a> {
    pub(super) fn body(&mut self) -> Result<Vec<Instruction<'a>>> {
        let mut body = Vec::new();
        self.block(&mut body)?;
        Ok(body)
    }

    fn block(&mut self, body: &mut Vec<Instruction<'a>>) -> Result<()> {
        let first = body.len();
        self.scopes.push(HashMap::new());
        loop {
            match self.tokens.take()? {
                "}" => break,
                "{" => self.block(body)?,
                ".loc" => self.tokens.skip_line(),
                ".pragma" => self.tokens.skip_through(";")?,
                ".reg" => self.registers()?,
                "@" => {
                    let (guard, mnemonic) = (self.operand()?, self.tokens.take()?);
                    body.push(self.instruction(Some(guard), mnemonic)?);
                }
                space if space.starts_with('.') => {
                    self.function_variable(space)?;
                    self.tokens.expect(";")?;
                }
                name if self.tokens.eat(":") => {
                    let meaning = self.labelled(body.len())?;
                    self.declare(name, meaning)?;
                }
                mnemonic => body.push(self.instruction(None, mnemonic)?),
            }
        }
        let scope = self.scopes.pop().unwrap_or_default();
        for instruction in &mut body[first..] {
            resolve_labels(&mut instruction.operands, &scope);
        }
        Ok(())
    }

    fn labelled(&mut self, position: usize) -> Result<Operand<'a>> {
        if self.tokens.eat(".branchtargets") {
            self.operands(";").map(Operand::List)
        } else if self.tokens.eat(".callprototype") {
            // Each call is checked against the function that it reaches.
            self.tokens.skip_through(";").map(|()| Operand::Sink)
        } else {
            Ok(Operand::Label(position))
        }
    }

    fn registers(&mut self) -> Result<()> {
        let ty = self.tokens.take()?.strip_prefix('.').and_then(Type::from_name);
        let width = ty.ok_or("a register needs a type")?.bits;
        let names = self.separated(";", |parser| {
            let name = parser.tokens.take()?;
            if !parser.tokens.eat("<") {
                return Ok(vec![name.to_owned()]);
            }
            let count = parser.tokens.count()?;
            parser.tokens.expect(">")?;
            Ok((0..count).map(|number| format!("{name}{number}")).collect())
        })?;
        for name in names.iter().flatten() {
            self.declare(name, Operand::Register(self.function.register_widths.len()))?;
            self.function.register_widths.push(width);
        }
        Ok(())
    }

    fn instruction(
        &mut self,
        guard: Option<Operand<'a>>,
        mnemonic: &'a str,
    ) -> Result<Instruction<'a>> {
        let mut words = mnemonic.split('.');
        let (line, opcode) = (self.tokens.line, words.next().unwrap_or_default());
        let types = words.clone().filter_map(Type::from_name).collect();
        let modifiers: Vec<_> = words.filter(|word| Type::from_name(word).is_none()).collect();
        let (handler, operands) = (instructions::handler(opcode, &modifiers), self.operands(";")?);
        Ok(Instruction { line, guard, opcode, handler, modifiers, types, operands })
    }
}

fn resolve_labels<'a>(operands: &mut [Operand<'a>], scope: &HashMap<String, Operand<'a>>) {
    for operand in operands {
        match operand {
            Operand::List(members) => resolve_labels(members, scope),
            Operand::Forward(name) => {
                if let Some(label @ Operand::Label(_)) = scope.get(*name) {
                    *operand = label.clone();
                }
            }
            _ => {}
        }
    }
}
