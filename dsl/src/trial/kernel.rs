//! The PTX around a use: its declarations, its kernel and its module.

use std::fmt::Write as _;

use ptx_isel_tables::{Mode, Space, Target, Type};

/// The type and the name of each class of register.
const REGISTERS: [(&str, &str); 6] =
    [("pred", "%p"), ("b8", "%rb"), ("b16", "%rs"), ("b32", "%r"), ("b64", "%rd"), ("b128", "%rq")];

/// What every module declares, on one line.
const GLOBALS: &str = ".global .align 128 .b8 in_global[256]; \
    .const .align 128 .b8 in_const[256]; .global .texref texture; .global .surfref surface; \
    .func (.param .align 128 .b8 y[256]) function(.param .align 128 .b8 x[256]) { ret; }";

/// Something with a name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Symbol {
    Global,
    Const,
    Shared,
    Local,
    KernelParam,
    CallParam,
    Texture,
    Sampler,
    Surface,
    Function,
    Prototype,
    Label,
    JumpTable,
    /// An empty list.
    Nothing,
}

impl Symbol {
    pub const LABELS: &[Symbol] = &[Symbol::Label, Symbol::JumpTable];
    pub const HANDLES: &[Symbol] = &[Symbol::Texture, Symbol::Sampler, Symbol::Surface];
    pub const LISTS: &[Symbol] = &[Symbol::CallParam, Symbol::Prototype, Symbol::Nothing];

    /// The variables whose names can stand for an address in `space`.
    pub fn variables(space: Space) -> &'static [Symbol] {
        match space {
            Space::Generic => &[Symbol::Global, Symbol::Shared],
            Space::Global => &[Symbol::Global],
            Space::Shared | Space::Cluster => &[Symbol::Shared],
            Space::Const => &[Symbol::Const],
            Space::Local => &[Symbol::Local],
            Space::Param => &[Symbol::KernelParam, Symbol::CallParam],
            Space::Tensor => &[],
        }
    }

    /// Its name, and what a kernel's body must declare for it.
    fn text(self) -> (&'static str, &'static str) {
        match self {
            Symbol::Global => ("in_global", ""),
            Symbol::Const => ("in_const", ""),
            Symbol::Shared => ("in_shared", ".shared .align 128 .b8 in_shared[256];"),
            Symbol::Local => ("in_local", ".local .align 128 .b8 in_local[256];"),
            Symbol::KernelParam => ("parameter", ""),
            Symbol::CallParam => ("argument", ".param .align 128 .b8 argument[256];"),
            Symbol::Texture => ("texture", ""),
            Symbol::Sampler => ("sampler", ""),
            Symbol::Surface => ("surface", ""),
            Symbol::Function => ("function", ""),
            Symbol::Prototype => (
                "prototype",
                "prototype: .callprototype (.param .align 128 .b8 _[256]) _ \
                 (.param .align 128 .b8 _[256]);",
            ),
            Symbol::Label => ("end", ""),
            Symbol::JumpTable => ("table", "table: .branchtargets end;"),
            Symbol::Nothing => ("", ""),
        }
    }
}

/// One instruction, and what it refers to. Each has a kernel to itself, because `ptxas` refuses
/// some pairs of instructions in one.
#[derive(Clone, Default)]
pub struct Kernel {
    /// Whether its module must keep samplers apart from textures.
    pub has_samplers: bool,
    pub(super) instruction: String,
    registers: [u32; REGISTERS.len()],
    symbols: Vec<Symbol>,
}

impl Kernel {
    /// The line of a [module](Self::module) that its first kernel is on, counting from 1.
    pub const FIRST_LINE: usize = 5;

    /// A module with one line for each kernel, so that an error's line tells whose it is. They must
    /// agree on `has_samplers`.
    pub fn module(target: Target, kernels: &[&Kernel]) -> String {
        let Target { sm, ptx, .. } = target;
        let has_samplers = kernels.iter().any(|kernel| kernel.has_samplers);
        let option = if has_samplers { ", texmode_independent" } else { "" };
        let sampler = if has_samplers { " .global .samplerref sampler;" } else { "" };
        let mut text =
            format!(".version {ptx}\n.target {sm}{option}\n.address_size 64\n{GLOBALS}{sampler}\n");
        for (number, kernel) in kernels.iter().enumerate() {
            let has_parameter = kernel.symbols.contains(&Symbol::KernelParam);
            let parameter = if has_parameter { ".param .align 64 .b8 parameter[256]" } else { "" };
            let _ = write!(text, ".entry kernel{number}({parameter}) {{ ");
            for ((ty, name), count) in REGISTERS.iter().zip(kernel.registers) {
                if count > 0 {
                    let _ = write!(text, ".reg .{ty} {name}<{}>; ", count + 1);
                }
            }
            text.extend(kernel.symbols.iter().map(|symbol| symbol.text().1));
            let _ = writeln!(text, " {}; end: ret; }}", kernel.instruction.replace('\n', " "));
        }
        text
    }

    pub(super) fn new(target: Target) -> Kernel {
        Kernel { has_samplers: target.modes.has(Mode::SeparateSamplers), ..Kernel::default() }
    }

    pub(super) fn with_instruction(self, instruction: String) -> Kernel {
        Kernel { instruction, ..self }
    }

    /// The name of a new register.
    pub(super) fn register(&mut self, ty: Type) -> String {
        let class = match ty.bits() {
            ..=1 => 0,
            _ if ty == Type::B8 => 1,
            bits => bits.max(16).ilog2() as usize - 2,
        };
        self.registers[class] += 1;
        format!("{}{}", REGISTERS[class].1, self.registers[class])
    }

    pub(super) fn symbol(&mut self, symbol: Symbol) -> String {
        if !self.symbols.contains(&symbol) {
            self.symbols.push(symbol);
        }
        self.has_samplers |= symbol == Symbol::Sampler;
        symbol.text().0.to_owned()
    }
}
