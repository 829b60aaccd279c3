//! Chooses registers, literals and symbols for a form's operands, as selection could.

use ptx_isel_tables::layout::Accepts;
use ptx_isel_tables::{Space, Target, Type, Word};

use super::kernel::{Kernel, Symbol};
use super::modifiers::{self, Constants};
use crate::eval::{Shape, Ty};
use crate::model::{Arg, Form, Model, Operand, RuleRoot, Source, Step};
use crate::show::FormText;
use crate::term::Term;

/// The most guesses at what the symbols of one use name.
const MAX_GUESSES: usize = 32;
/// The offset in an address. It suits an access of any alignment.
const OFFSET: i128 = 128;

/// What stands for one operand, or for one item of a list.
#[derive(Clone)]
enum Filler<'a> {
    Register(Type),
    Literal(Type, i128),
    /// One of these must do.
    Symbol(&'static [Symbol]),
    /// An alternative of a declared kind of operand.
    Nested(&'a Form, Vec<Filler<'a>>),
}

/// A form with all of its operands.
#[derive(Clone)]
pub struct Use<'a> {
    model: &'a Model,
    form: &'a Form,
    constants: &'a Constants,
    fillers: Vec<Filler<'a>>,
    is_guarded: bool,
}

impl<'a> Use<'a> {
    /// The use that has registers wherever it can.
    pub fn plain(model: &'a Model, form: &'a Form, constants: &'a Constants) -> Self {
        let mut plain = Use { model, form, constants, fillers: Vec::new(), is_guarded: false };
        for Operand { shape, first, .. } in form.inputs.iter().chain(&form.outputs) {
            let usual = plain.choices(shape).swap_remove(0);
            plain.fillers.extend((*first..first + shape.len()).map(|at| match constants.at(at) {
                Some(value) => Filler::Literal(shape.ty.register().unwrap_or(Type::I32), value),
                None => usual.clone(),
            }));
        }
        plain
    }

    pub fn spaces(&self) -> Vec<u32> {
        let spaces = self.form.inputs.iter().filter_map(|input| self.space(&input.shape));
        spaces.map(Space::to_word).collect()
    }

    /// Uses that differ in one operand, one with every literal at once, and one with a guard.
    pub fn variations(&self) -> Vec<Self> {
        let (mut all, mut literals) = (Vec::new(), self.clone());
        let mut literal_count = 0;
        for Operand { shape, first, .. } in &self.form.inputs {
            let places = *first as usize..(first + shape.len()) as usize;
            if places.is_empty() || shape.accepts == Accepts::Immediate {
                continue;
            }
            let choices = self.choices(shape);
            if let Some(literal @ Filler::Literal(..)) = choices.get(1) {
                literals.fillers[places.clone()].fill(literal.clone());
                literal_count += places.len();
            }
            for choice in choices.into_iter().skip(1) {
                let mut other = self.clone();
                other.fillers[places.start] = choice;
                all.push(other);
            }
        }
        all.extend((literal_count > 1).then_some(literals));
        if self.form.unguardable.substitute(&|leaf| self.constants.get(leaf)).is_false() {
            all.push(Use { is_guarded: true, ..self.clone() });
        }
        all
    }

    fn space(&self, shape: &Shape) -> Option<Space> {
        let Ty::Pointer { space, .. } = &shape.ty else { return None };
        let number = space.substitute(&|leaf| self.constants.get(leaf)).known()?;
        Space::ALL.get(usize::try_from(number).ok()?).copied()
    }

    /// All that an operand can be, beginning with a register if it can be one.
    fn choices(&self, shape: &Shape) -> Vec<Filler<'a>> {
        let bare = self.bare_choices(shape);
        let Some(kind) = shape.kind else { return bare };
        let (mut choices, mut texts) = (Vec::new(), Vec::new());
        let rules = self.model.rules.iter().filter(|rule| rule.root == RuleRoot::Kind(kind));
        // The last alternative is the most general.
        for step in rules.rev().flat_map(|rule| &rule.steps) {
            let Step::Inst { form, .. } = step else { continue };
            let form = &*self.model.forms[*form];
            if texts.contains(&&form.template) {
                continue;
            }
            texts.push(&form.template);
            choices.extend(bare.iter().map(|base| {
                let part = |part: &Operand| match part.shape.accepts {
                    Accepts::Immediate => Filler::Literal(Type::I64, OFFSET),
                    _ => base.clone(),
                };
                Filler::Nested(form, form.inputs.iter().map(part).collect())
            }));
        }
        if choices.is_empty() { bare } else { choices }
    }

    fn bare_choices(&self, shape: &Shape) -> Vec<Filler<'a>> {
        let (ty, space) = (shape.ty.register(), self.space(shape));
        let widths = match (ty, space) {
            _ if shape.accepts == Accepts::Symbols => return vec![Filler::Symbol(Symbol::LISTS)],
            (Some(Type::SYMBOL), _) => return vec![Filler::Symbol(Symbol::LABELS)],
            (Some(ty), _) => vec![ty],
            (None, Some(Space::Tensor)) => vec![Type::I32],
            (None, None | Some(Space::Generic | Space::Global)) => vec![Type::I64],
            (None, Some(_)) => vec![Type::I64, Type::I32],
        };
        let mut choices: Vec<_> = widths.into_iter().map(Filler::Register).collect();
        match (ty, space) {
            _ if is_handle(shape) => choices.push(Filler::Symbol(Symbol::HANDLES)),
            (_, Some(space)) if shape.accepts == Accepts::Address || shape.kind.is_some() => {
                let is_call =
                    self.form.inputs.iter().any(|input| input.shape.accepts == Accepts::Symbols);
                let symbols = if is_call { &[Symbol::Function] } else { Symbol::variables(space) };
                choices.extend((!symbols.is_empty()).then_some(Filler::Symbol(symbols)));
            }
            (Some(ty), _)
                if shape.accepts == Accepts::Value && shape.kind.is_none() && ty.has_literal() =>
            {
                choices
                    .extend(modifiers::values(shape).into_iter().map(|n| Filler::Literal(ty, n)));
            }
            _ => {}
        }
        choices
    }

    /// The kernels of which one must assemble.
    pub fn kernels(&self, target: Target) -> Vec<Kernel> {
        let mut kernels = self.guesses(target);
        let handles: Vec<_> =
            self.form.inputs.iter().filter(|input| is_handle(&input.shape)).collect();
        // Old targets take a texture and its sampler only by name, which only a rule can say.
        if handles.len() > 1 {
            let mut named = self.clone();
            for Operand { shape, first, .. } in handles {
                named.fillers[*first as usize] = self.choices(shape).swap_remove(1);
            }
            kernels.extend(named.guesses(target));
        }
        kernels
    }

    /// A kernel for each guess at what the symbols name.
    fn guesses(&self, target: Target) -> Vec<Kernel> {
        let mut kernels = Vec::new();
        for guess in 0..MAX_GUESSES {
            let mut printer =
                Printer { model: self.model, target, kernel: Kernel::new(target), guess };
            let guard = match self.is_guarded {
                true => format!("@{} ", printer.kernel.register(Type::I1)),
                false => String::new(),
            };
            let text = printer.form(self.form, &self.fillers);
            if printer.guess > 0 {
                break;
            }
            kernels.push(printer.kernel.with_instruction(guard + &text));
        }
        kernels
    }
}

/// A declared kind of 64-bit operand that is no address stands for a texture, a sampler or a
/// surface.
fn is_handle(shape: &Shape) -> bool {
    shape.kind.is_some() && shape.len() > 0 && shape.ty == Ty::Value(Type::I64.into())
}

struct Printer<'a> {
    model: &'a Model,
    target: Target,
    kernel: Kernel,
    /// Has a digit for each symbol that is still to be printed.
    guess: usize,
}

impl Printer<'_> {
    fn form(&mut self, form: &Form, fillers: &[Filler<'_>]) -> String {
        let texts: Vec<_> = fillers.iter().map(|filler| self.operand(filler)).collect();
        // A template sees a list of symbols as its length.
        let arg = |(filler, text): (&Filler<'_>, &String)| {
            let number = match filler {
                Filler::Literal(_, value) => *value,
                _ => (!text.is_empty()).into(),
            };
            Arg { source: Source::Const(Term::Int(number)), ty: Type::I64.into() }
        };
        let args: Vec<_> = fillers.iter().zip(&texts).map(arg).collect();
        FormText::new(self.model, form, &args).spelt(self.target, &texts).asm()
    }

    fn operand(&mut self, filler: &Filler<'_>) -> String {
        match *filler {
            Filler::Register(ty) => self.kernel.register(ty),
            Filler::Literal(Type::F32, bits) => format!("0f{bits:08X}"),
            Filler::Literal(Type::F64, bits) => format!("0d{bits:016X}"),
            Filler::Literal(ty, value) if ty.is_int() => value.to_string(),
            Filler::Literal(_, bits) => format!("{bits:#X}"),
            Filler::Symbol(guesses) => {
                let symbol = guesses[self.guess % guesses.len()];
                self.guess /= guesses.len();
                self.kernel.symbol(symbol)
            }
            Filler::Nested(form, ref parts) => self.form(form, parts),
        }
    }
}
