//! The IR as text, for `--print-after`.

use std::fmt::{self, Write};

use ptx_isel_tables::Op;

use super::{Block, Function, Local, Module, Symbol, Value};
use crate::{InstructionSet, IntrinsicId};

impl Function {
    /// Values and blocks are numbered in order, so a dump shows nothing of a function's history.
    pub fn dump(&self, module: &Module<'_>, isa: &InstructionSet<'_>) -> String {
        let mut dump = Dump {
            func: self,
            module,
            isa,
            numbers: vec![None; self.value_count()],
            labels: vec![0; self.blocks.len()],
        };
        let mut next = 0..;
        for (position, &block) in self.order.iter().enumerate() {
            dump.labels[block.index()] = position;
            let results = self.code(block).iter().flat_map(|&value| self.results(value));
            for value in self.params(block).iter().copied().chain(results) {
                dump.numbers[value.index()] = next.next();
            }
        }
        dump.to_string()
    }
}

struct Dump<'a> {
    func: &'a Function,
    module: &'a Module<'a>,
    isa: &'a InstructionSet<'a>,
    numbers: Vec<Option<u32>>,
    labels: Vec<usize>,
}

impl fmt::Display for Dump<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for &block in &self.func.order {
            let params = self.definitions(self.func.params(block).iter().copied());
            let pragma = if self.func[block].no_unroll { " no_unroll" } else { "" };
            writeln!(f, "{}{pragma}:", self.label(block, params))?;
            for &value in self.func.code(block) {
                write!(f, "    ")?;
                self.instruction(f, value)?;
                if self.func[value].op.is_terminator() {
                    for edge in self.func.edges(block) {
                        let args = self.operands(self.func.list(edge.args));
                        write!(f, " {}", self.label(edge.target, args))?;
                    }
                }
                writeln!(f)?;
            }
        }
        Ok(())
    }
}

impl Dump<'_> {
    fn instruction(&self, f: &mut impl Write, value: Value) -> fmt::Result {
        let inst = &self.func[value];
        if self.func.result_count(value) > 0 {
            write!(f, "{} = ", self.definitions(self.func.results(value)))?;
        }
        match inst.op {
            Op::Intrinsic => f.write_str(self.isa.intrinsic_name(IntrinsicId(inst.data)))?,
            Op::InlineAsm => {
                let asm = &self.func.asms[inst.data as usize];
                let (template, constraints) = (&asm.template, &asm.constraints);
                write!(
                    f,
                    "asm \"{}\" \"{}\"",
                    template.escape_ascii(),
                    constraints.escape_ascii()
                )?;
            }
            op => f.write_str(op.name())?,
        }
        let attrs = inst.op.signature().attrs.iter().filter_map(|&attr| {
            let number: u32 = inst.attrs.get(attr);
            match attr.values().get(number as usize) {
                _ if inst.op == Op::Intrinsic && number == 0 => None,
                Some(name) => Some(name.to_string()),
                None => Some(number.to_string()),
            }
        });
        let details: Vec<_> =
            attrs.chain(inst.flags.iter().map(|flag| flag.name().into())).collect();
        if !details.is_empty() {
            write!(f, "<{}>", details.join(", "))?;
        }
        match self.func.args(value) {
            [] => Ok(()),
            args => write!(f, "({})", self.operands(args)),
        }
    }

    fn label(&self, block: Block, list: String) -> String {
        let number = self.labels[block.index()];
        if list.is_empty() { format!("b{number}") } else { format!("b{number}({list})") }
    }

    fn definitions(&self, values: impl Iterator<Item = Value>) -> String {
        let typed = values.map(|value| format!("{}: {}", self.operand(value), self.func[value].ty));
        typed.collect::<Vec<_>>().join(", ")
    }

    fn operands(&self, values: &[Value]) -> String {
        values.iter().map(|&value| self.operand(value)).collect::<Vec<_>>().join(", ")
    }

    fn operand(&self, value: Value) -> String {
        let value = self.func.resolve(value);
        let inst = &self.func[value];
        match (inst.bits(), inst.symbol(), self.numbers[value.index()]) {
            (Some(bits), ..) if inst.ty.is_int() => inst.ty.sign_extend(bits).to_string(),
            (Some(bits), ..) => format!("{bits:#x}"),
            (_, Some(symbol), _) => self.symbol(symbol),
            (.., Some(number)) => format!("v{number}"),
            _ if inst.op == Op::Parts => format!("[{}]", self.operands(self.func.args(value))),
            _ => inst.op.name().into(),
        }
    }

    fn symbol(&self, symbol: Symbol) -> String {
        match symbol {
            Symbol::Global(id) => format!("@{}", self.module.global(id).name.escape_ascii()),
            Symbol::Label(block) => self.label(block, String::new()),
            Symbol::Local(index) => match self.func.locals[index as usize] {
                Local::Stack(_) => format!("$stack{index}"),
                Local::Param(number) => format!("$param{number}"),
                Local::Result => "$result".into(),
                Local::CallParam(number) => format!("$call_param{number}"),
                Local::CallResult => "$call_result".into(),
                Local::Prototype(number) => format!("$prototype{number}"),
                Local::JumpTable => format!("$table{index}"),
            },
        }
    }
}
