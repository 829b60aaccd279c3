//! Writes a program as a file test: LLVM IR, with run lines for what the evaluator gives.

use std::collections::HashMap;
use std::fmt::{self, Display};

use num_bigint::BigInt;

use crate::evaluate::{self, is_nan};
use crate::operations::{Form, Operation, signed, to_host};
use crate::program::*;

pub fn file_test(program: &Program, flags: &str) -> String {
    // This comes first because evaluating weakens operations.
    let runs: String = program.inputs.iter().map(|input| run_line(program, input)).collect();
    let mut text = format!(
        "; flags: {flags}\n{runs}%results = type {{ {} }}\n\
         @shared = internal addrspace(3) global [{AREA_SIZE} x i8] poison, align 16\n",
        list(&program.main.variables)
    );
    for (index, callee) in program.callees.iter().enumerate() {
        let (mut printer, parameters) = Printer::new(callee);
        printer.block(&callee.body);
        let (ty, result) = (callee.variables[0], &printer.variables[0]);
        text += &format!(
            "\ndefine {ty} @f{index}({parameters}) {{\n{}  ret {result}\n}}\n",
            printer.text
        );
    }
    text + &main_function(program)
}

/// It copies two areas of its buffer to the stack and to shared memory, and at the end back.
fn main_function(Program { main, is_kernel, .. }: &Program) -> String {
    let (mut printer, parameters) = Printer::new(main);
    let copy = |printer: &mut Printer, to: &str, from: &str| {
        let arguments =
            format!("ptr align 16 {to}, ptr align 16 {from}, i64 {AREA_SIZE}, i1 false");
        printer.line(format!("call void @llvm.memcpy.p0.p0.i64({arguments})"));
    };
    printer.line(format!("%stack = alloca [{AREA_SIZE} x i8], align 16"));
    printer.line("%shared = addrspacecast ptr addrspace(3) @shared to ptr");
    for (area, index) in [("%stack", 1), ("%shared", 2)] {
        printer.line(format!(
            "{area}.home = getelementptr i8, ptr %global, i64 {}",
            index * AREA_SIZE
        ));
        copy(&mut printer, area, &format!("{area}.home"));
    }
    printer.block(&main.body);
    for area in ["%stack", "%shared"] {
        copy(&mut printer, &format!("{area}.home"), area);
    }
    for (index, value) in printer.variables.clone().iter().enumerate() {
        let field = printer.define(format!("getelementptr %results, ptr %out, i64 0, i32 {index}"));
        printer.line(format!("store {value}, ptr {field}"));
    }
    let convention = if *is_kernel { "ptx_kernel " } else { "" };
    let head = format!("define {convention}void @main({parameters}, ptr %out, ptr %global)");
    format!("\n{head} {{\n{}  ret void\n}}\n", printer.text)
}

fn run_line(program: &Program, input: &State) -> String {
    let output = evaluate::run(program, input).expect("the behaviour is defined");
    let types = &program.main.variables;
    let argument = |(ty, value): (&Type, &Value)| {
        let lanes = list(value.iter().map(|lane| format!("{lane:#x}")));
        if ty.length.is_some() { format!("[{lanes}]") } else { lanes }
    };
    let result = |(&ty, value): (&Type, &Value)| {
        list(
            value
                .iter()
                .map(|lane| if is_nan(lane, ty) { "nan".into() } else { format!("{lane:#x}") }),
        )
    };
    let words = |state: &State| {
        list(
            state
                .memory
                .as_chunks()
                .0
                .iter()
                .map(|&word| format!("{:#x}", u128::from_le_bytes(word))),
        )
    };
    format!(
        "; run: main({}, &%results[_ * {}] -> [{}], &i128[{}] -> [{}])\n",
        list(types.iter().zip(&input.variables).map(argument)),
        types.iter().map(|ty| ty.lanes()).sum::<usize>(),
        list(types.iter().zip(&output.variables).map(result)),
        words(input),
        words(&output),
    )
}

fn list(items: impl IntoIterator<Item: Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

impl Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.length, self.scalar) {
            (Some(length), _) => write!(f, "<{length} x {}>", Type { length: None, ..*self }),
            (_, Scalar::Integer(bits)) => write!(f, "i{bits}"),
            (_, Scalar::Half) => write!(f, "half"),
            (_, Scalar::Brain) => write!(f, "bfloat"),
            (_, Scalar::Single) => write!(f, "float"),
            (_, Scalar::Double) => write!(f, "double"),
        }
    }
}

/// How an intrinsic's name spells a type.
fn suffix(ty: Type) -> String {
    let letters = match ty.scalar {
        Scalar::Integer(_) => "i",
        Scalar::Brain => "bf",
        _ => "f",
    };
    let lanes = ty.length.map(|length| format!("v{length}")).unwrap_or_default();
    format!("{lanes}{letters}{}", ty.scalar.bits())
}

fn constant(ty: Type, lanes: &[BigInt]) -> Operand {
    let lane = |lane: &BigInt| constant(Type { length: None, ..ty }, std::slice::from_ref(lane));
    let text = match ty.scalar {
        _ if ty.length.is_some() => format!("<{}>", list(lanes.iter().map(lane))),
        Scalar::Integer(bits) => signed(&lanes[0], bits).to_string(),
        Scalar::Half => format!("0xH{:04X}", lanes[0]),
        Scalar::Brain => format!("0xR{:04X}", lanes[0]),
        scalar => format!("0x{:016X}", to_host(&lanes[0], scalar).to_bits()),
    };
    Operand { ty, text }
}

/// It is displayed with its type.
#[derive(Clone, PartialEq)]
struct Operand {
    ty: Type,
    text: String,
}

impl Display for Operand {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", self.ty, self.text)
    }
}

#[derive(Default)]
struct Printer {
    text: String,
    /// The value that each variable has here.
    variables: Vec<Operand>,
    label: String,
    names: usize,
    /// The name of each instruction in this block, so that values get several uses.
    computed: HashMap<String, String>,
}

impl Printer {
    /// Also gives the list of parameters.
    fn new(function: &Function) -> (Printer, String) {
        let parameter = |(index, &ty)| Operand { ty, text: format!("%p{index}") };
        let variables: Vec<_> = function.variables.iter().enumerate().map(parameter).collect();
        let parameters = list(&variables);
        let mut printer = Printer { variables, ..Printer::default() };
        printer.open("%entry");
        (printer, parameters)
    }

    fn name(&mut self) -> String {
        self.names += 1;
        format!("%v{}", self.names)
    }

    fn line(&mut self, line: impl Display) {
        self.text += &format!("  {line}\n");
    }

    fn define(&mut self, instruction: String) -> String {
        if let Some(name) = self.computed.get(&instruction) {
            return name.clone();
        }
        let name = self.name();
        self.line(format!("{name} = {instruction}"));
        if !instruction.starts_with("load") {
            self.computed.insert(instruction, name.clone());
        }
        name
    }

    fn open(&mut self, label: &str) {
        self.text += &format!("{}:\n", &label[1..]);
        self.label = label.into();
        self.computed.clear();
    }

    fn block(&mut self, block: &[Statement]) {
        for statement in block {
            match statement {
                Statement::Assign(variable, value) => self.variables[*variable] = self.value(value),
                Statement::Store(place, operands) => {
                    let operands = operands.each_ref().map(|operand| self.value(operand));
                    let address = self.address(*place, &operands);
                    self.line(format!("store {}, {address}", operands[2]));
                }
                Statement::Switch(subject, cases, arms) => self.switch(subject, cases, arms),
                Statement::Loop(body, condition, most) => self.repeat(body, condition, *most),
            }
        }
    }

    fn switch(&mut self, subject: &Expression, cases: &[BigInt], arms: &[Vec<Statement>]) {
        let (subject, join) = (self.value(subject), self.name());
        // An empty arm gets no block, which makes a critical edge.
        let label = |arm: &Vec<_>| if arm.is_empty() { join.clone() } else { self.name() };
        let labels: Vec<_> = arms.iter().map(label).collect();
        if subject.ty == Type::integer(1) {
            self.line(format!("br {subject}, label {}, label {}", labels[0], labels[1]));
        } else {
            let case = |(case, label): (&BigInt, _)| {
                format!("{}, label {label} ", constant(subject.ty, std::slice::from_ref(case)))
            };
            let table: String = cases.iter().zip(&labels).map(case).collect();
            self.line(format!("switch {subject}, label {} [ {table}]", labels[cases.len()]));
        }
        let (before, mut ends) = ((self.variables.clone(), self.label.clone()), Vec::new());
        for (arm, label) in arms.iter().zip(&labels) {
            (self.variables, self.label) = before.clone();
            if !arm.is_empty() {
                self.open(label);
                self.block(arm);
                self.line(format!("br label {join}"));
            }
            ends.push((self.variables.clone(), self.label.clone()));
        }
        self.open(&join);
        for (index, old) in before.0.iter().enumerate() {
            if ends.iter().any(|(values, _)| values[index] != *old) {
                let ways =
                    ends.iter().map(|(values, from)| format!("[ {}, {from} ]", values[index].text));
                self.variables[index].text = self.define(format!("phi {} {}", old.ty, list(ways)));
            }
        }
    }

    fn repeat(&mut self, body: &[Statement], condition: &Expression, most: usize) {
        let [head, exit, count] = [(); 3].map(|()| self.name());
        let (before, entry) = (self.variables.clone(), self.label.clone());
        self.line(format!("br label {head}"));
        self.open(&head);
        let earlier = std::mem::take(&mut self.text);
        for (index, variable) in self.variables.iter_mut().enumerate() {
            variable.text = format!("{head}.{index}");
        }
        self.block(body);
        let condition = self.value(condition);
        let next = self.define(format!("add i32 {count}, 1"));
        let has_more = self.define(format!("icmp ult i32 {next}, {most}"));
        let again = self.define(format!("and {condition}, {has_more}"));
        self.line(format!("br i1 {again}, label {head}, label {exit}"));

        // Only now are the values on the back edge known.
        let (rest, latch) = (std::mem::replace(&mut self.text, earlier), self.label.clone());
        self.line(format!("{count} = phi i32 [ 0, {entry} ], [ {next}, {latch} ]"));
        for (index, (Operand { ty, text }, last)) in
            before.iter().zip(self.variables.clone()).enumerate()
        {
            self.line(format!(
                "{head}.{index} = phi {ty} [ {text}, {entry} ], [ {}, {latch} ]",
                last.text
            ));
        }
        self.text += &rest;
        self.open(&exit);
    }

    fn address(&mut self, place: Place, operands: &[Operand]) -> String {
        let (area, index) = (&operands[0], &operands[1]);
        let base = match area.text.as_str() {
            "0" => "%global".into(),
            "1" => "%stack".into(),
            "2" => "%shared".into(),
            _ => [(2, "%shared"), (1, "%stack")].iter().fold(
                "%global".into(),
                |other, (bit, base)| {
                    let masked = self.define(format!("and {area}, {bit}"));
                    let is_set = self.define(format!("icmp ne i8 {masked}, 0"));
                    self.define(format!("select i1 {is_set}, ptr {base}, ptr {other}"))
                },
            ),
        };
        let indexed = self.define(format!("getelementptr inbounds i8, ptr {base}, {index}"));
        let address = self.define(format!("getelementptr i8, ptr {indexed}, i64 {}", place.offset));
        format!("ptr {address}, align {}", place.align)
    }

    fn value(&mut self, &Expression { ty, ref kind, ref operands }: &Expression) -> Operand {
        let operands: Vec<_> = operands.iter().map(|operand| self.value(operand)).collect();
        let all = list(&operands);
        let instruction = match kind {
            Kind::Variable(variable) => return self.variables[*variable].clone(),
            Kind::Constant(lanes) => return constant(ty, lanes),
            Kind::Lanewise(operation) => self.lanewise(operation.get(), ty, &operands),
            Kind::Reduce(Operation { name, .. }) => {
                format!("call {ty} @llvm.vector.reduce.{name}.{}({all})", suffix(operands[0].ty))
            }
            Kind::Bitcast => format!("bitcast {all} to {ty}"),
            Kind::Extract => format!("extractelement {all}"),
            Kind::Insert => format!("insertelement {all}"),
            Kind::Shuffle(mask) => {
                let mask: Value = mask.iter().map(|&lane| lane.into()).collect();
                format!("shufflevector {all}, {}", constant(ty.with(Scalar::Integer(32)), &mask))
            }
            Kind::Load(place) => format!("load {ty}, {}", self.address(*place, &operands)),
            Kind::Call(callee) => format!("call {ty} @f{callee}({all})"),
        };
        Operand { ty, text: self.define(instruction) }
    }

    fn lanewise(&mut self, operation: &Operation, ty: Type, operands: &[Operand]) -> String {
        let (name, all, first) = (operation.name, list(operands), &operands[0]);
        let (to, from) = (suffix(ty), suffix(first.ty));
        match operation.form {
            Form::Instruction(_) | Form::Compare => {
                format!(
                    "{name} {} {}",
                    first.ty,
                    list(operands.iter().map(|operand| &operand.text))
                )
            }
            Form::Intrinsic(_) => format!("call {ty} @llvm.{name}.{to}({all})"),
            Form::Total => format!("call {ty} @llvm.{name}.{to}({all}, i1 false)"),
            Form::Converting => format!("call {ty} @llvm.{name}.{to}.{from}({all})"),
            Form::Cast => format!("{name} {all} to {ty}"),
            Form::Select => format!("select {all}"),
            Form::Overflow => {
                let pair = format!("{{ {}, {ty} }}", first.ty);
                let both =
                    self.define(format!("call {pair} @llvm.{name}.with.overflow.{from}({all})"));
                format!("extractvalue {pair} {both}, 1")
            }
            Form::Settle => {
                let is_nan = self.define(format!("fcmp uno {first}, {}", first.text));
                format!(
                    "select {} {is_nan}, {ty} zeroinitializer, {first}",
                    ty.with(Scalar::Integer(1))
                )
            }
        }
    }
}
