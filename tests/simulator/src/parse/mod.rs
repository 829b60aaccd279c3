//! Reads a module's declarations.

mod body;
mod operand;
mod tokens;

use std::collections::HashMap;

use self::tokens::Tokens;
use crate::Result;
use crate::memory::{Layout, Space};
use crate::program::{Function, Operand, Program, Variable};
use crate::types::Type;

struct Parser<'a> {
    tokens: Tokens<'a>,
    program: Program<'a>,
    /// The function that is being read, and the names of its open blocks.
    function: Function<'a>,
    scopes: Vec<HashMap<String, Operand<'a>>>,
}

pub fn parse(text: &str) -> Result<Program<'_>> {
    let (program, function) = Default::default();
    let mut parser = Parser { tokens: Tokens::new(text), program, function, scopes: Vec::new() };
    while !parser.tokens.peek().is_empty() {
        parser.item().map_err(|error| format!("line {}: {error}", parser.tokens.line))?;
    }
    Ok(parser.program)
}

impl<'a> Parser<'a> {
    fn item(&mut self) -> Result<()> {
        let is_extern = self.tokens.eat(".extern");
        match self.tokens.take()? {
            ".version" | ".target" | ".address_size" | ".file" => self.tokens.skip_line(),
            ".visible" | ".weak" | ".common" => {}
            ".section" => self.tokens.skip_through("}")?,
            ".pragma" => self.tokens.skip_through(";")?,
            ".alias" => self.alias()?,
            kind @ (".func" | ".entry") => self.function(kind == ".entry")?,
            space => {
                let variable = Variable { is_extern, ..self.variable(space)? };
                self.module_variable(variable)?;
            }
        }
        Ok(())
    }

    fn alias(&mut self) -> Result<()> {
        let [Operand::Function(alias), Operand::Function(target)] = self.operands(";")?[..] else {
            return Err("an alias needs two functions".into());
        };
        self.program.functions[alias].alias_of = Some(target);
        Ok(())
    }

    /// What follows a state space, up to the initialiser.
    fn variable(&mut self, space: &str) -> Result<Variable<'a>> {
        let space = space
            .strip_prefix('.')
            .and_then(Space::from_name)
            .ok_or_else(|| format!("`{space}` is not understood"))?;
        let (mut align, mut element, mut is_pointer) = (None, None, false);
        while let Some(word) = self.tokens.peek().strip_prefix('.') {
            self.tokens.take()?;
            match word {
                // After `.ptr`, these describe what is pointed at.
                "align" if is_pointer => drop(self.tokens.count()?),
                _ if is_pointer && Space::from_name(word).is_some() => {}
                "ptr" => is_pointer = true,
                "align" => align = Some(self.tokens.count()?),
                "attribute" => self.tokens.skip_through(")")?,
                _ => element = Some(Type::from_name(word).ok_or(format!("unknown type `{word}`"))?),
            }
        }
        let (name, element) = (self.tokens.take()?, element.ok_or("a variable needs a type")?);
        let mut size = element.bytes();
        while self.tokens.eat("[") {
            size *= if self.tokens.peek() == "]" { 0 } else { self.tokens.count()? };
            self.tokens.expect("]")?;
        }
        let layout = Layout { size, align: align.unwrap_or(element.bytes()) as u64 };
        Ok(Variable { name, space, layout, element, is_extern: false, initializer: Vec::new() })
    }

    fn module_variable(&mut self, mut variable: Variable<'a>) -> Result<()> {
        if self.tokens.eat("=") {
            variable.initializer = self.operand()?.members().to_vec();
        }
        let variables = &mut self.program.variables;
        match self.program.names.get(variable.name) {
            Some(&Operand::Variable(ahead)) if variables[ahead].is_extern => {
                variables[ahead] = variable;
            }
            Some(_) => return Err(format!("`{}` is defined twice", variable.name)),
            None => {
                self.program.names.insert(variable.name, Operand::Variable(variables.len()));
                variables.push(variable);
            }
        }
        self.tokens.expect(";")
    }

    fn function(&mut self, is_kernel: bool) -> Result<()> {
        self.scopes = vec![HashMap::new()];
        self.function.is_kernel = is_kernel;
        self.function.results = self.parameters()?;
        let name = self.tokens.take()?;
        self.function.name = name;
        self.function.parameters = self.parameters()?;
        // Directives for tuning mean nothing here.
        while !["{", ";"].contains(&self.tokens.peek()) {
            self.tokens.take()?;
        }
        let functions = &mut self.program.functions;
        let declared = self.program.names.entry(name).or_insert_with(|| {
            functions.push(Function::default());
            Operand::Function(functions.len() - 1)
        });
        let index = match *declared {
            Operand::Function(index) if functions[index].body.is_none() => index,
            _ => return Err(format!("`{name}` is defined twice")),
        };
        if self.tokens.take()? == "{" {
            self.function.body = Some(self.body()?);
        }
        self.program.functions[index] = std::mem::take(&mut self.function);
        self.scopes.clear();
        Ok(())
    }

    fn parameters(&mut self) -> Result<std::ops::Range<usize>> {
        let first = self.function.slots.len();
        if self.tokens.eat("(") {
            self.separated(")", |parser| {
                let space = parser.tokens.take()?;
                parser.function_variable(space)
            })?;
        }
        Ok(first..self.function.slots.len())
    }

    fn function_variable(&mut self, space: &str) -> Result<()> {
        let variable = self.variable(space)?;
        let (name, is_slot) =
            (variable.name, matches!(variable.space, Space::Local | Space::Param));
        let list = if is_slot { &mut self.function.slots } else { &mut self.program.variables };
        let index = list.len();
        list.push(variable);
        self.declare(name, if is_slot { Operand::Slot(index) } else { Operand::Variable(index) })
    }

    fn declare(&mut self, name: &str, meaning: Operand<'a>) -> Result<()> {
        match self.scopes.last_mut().and_then(|scope| scope.insert(name.into(), meaning)) {
            Some(_) => Err(format!("`{name}` is declared twice")),
            None => Ok(()),
        }
    }

    /// Items with commas between them, through `end`.
    fn separated<T>(&mut self, end: &str, item: impl Fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.tokens.eat(end) {
            if !items.is_empty() {
                self.tokens.expect(",")?;
            }
            items.push(item(self)?);
        }
        Ok(items)
    }
}
