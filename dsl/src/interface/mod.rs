//! The Rust functions through which the builder calls a description's intrinsics.
//!
//! There is one for each instruction, and one for each stem of the names that a `pattern` or an
//! `expand` rule declares. Its parameters are the operands, and those variables of the family that
//! the operands' types do not decide. Retired intrinsics (`upgrade`) get none.

mod names;
mod slot;
mod variants;

use std::rc::Rc;

use ptx_isel_tables::builder::{self, NONE, Passed};
use ptx_isel_tables::{List, Ref, Writer, layout};
use rustc_hash::FxHashMap;

use crate::model::{Model, Spelling};
use crate::source::{Sources, Span};
use crate::syntax::{Clause, Expr, ExprKind, Head, Item, RuleKind};
use names::Names;

/// What to generate. Every name is a distinct Rust identifier.
#[derive(Default)]
pub struct Interface {
    /// In the order of their numbers in the tables.
    pub functions: Vec<Function>,
    pub enums: Vec<Enum>,
}

pub struct Function {
    pub name: String,
    /// Markdown.
    pub doc: String,
    pub params: Vec<Param>,
    pub results: Vec<Arity>,
    selectors: Vec<u32>,
    like: Option<u32>,
    variants: Vec<Variant>,
}

pub struct Param {
    pub name: String,
    pub kind: Kind,
    /// Some variants lack it.
    pub is_optional: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    Flag,
    Number,
    /// One of [`Interface::enums`].
    Enum(usize),
    Operand,
    List,
    Type,
}

/// How many values a result has, over all variants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arity {
    One,
    Optional,
    List,
}

pub struct Enum {
    pub name: String,
    pub doc: String,
    /// In the order of their numbers, each with its documentation.
    pub variants: Vec<(String, String)>,
}

struct Variant {
    intrinsic: usize,
    fixed: Vec<u32>,
    passed: Vec<Passed>,
    results: Vec<u32>,
}

/// The intrinsics that share a function.
struct Group<'a> {
    name: String,
    /// Where the doc comment is.
    declaration: Span,
    /// The operand that is declared with the same type variable as the first result.
    like: Option<&'a str>,
    is_instruction: bool,
    /// Each with the expression that spells its name.
    members: Vec<(&'a Spelling, &'a Expr)>,
}

/// What the functions of one description share.
struct Generator<'a> {
    model: &'a Model,
    items: &'a [Item],
    sources: &'a Sources,
    interface: Interface,
    function_names: Names,
    type_names: Names,
    /// By the name of their table.
    enums: FxHashMap<Rc<str>, usize>,
}

impl Interface {
    pub(crate) fn new(model: &Model, items: &[Item], sources: &Sources) -> Interface {
        let mut generator = Generator {
            model,
            items,
            sources,
            interface: Interface::default(),
            function_names: Names::default(),
            type_names: Names::reserving("B"),
            enums: FxHashMap::default(),
        };
        for group in groups(model, items) {
            let function = generator.function(&group);
            generator.interface.functions.push(function);
        }
        generator.interface
    }

    /// `intrinsics` says where each of the model's was written.
    pub(crate) fn encode(
        &self,
        intrinsics: &[Ref<layout::Intrinsic>],
        writer: &mut Writer,
    ) -> List<builder::Function> {
        let mut functions = Vec::new();
        for function in &self.functions {
            let params: Vec<_> = function.params.iter().map(|it| writer.str(&it.name)).collect();
            let encode = |variant: &Variant| builder::Variant {
                intrinsic: intrinsics[variant.intrinsic],
                fixed: writer.list(&variant.fixed),
                passed: writer.list(&variant.passed),
                results: writer.list(&variant.results),
            };
            let variants: Vec<_> = function.variants.iter().map(encode).collect();
            functions.push(builder::Function {
                name: writer.str(&function.name),
                params: writer.list(&params),
                selectors: writer.list(&function.selectors),
                like: function.like.unwrap_or(NONE),
                variants: writer.list(&variants),
            });
        }
        writer.list(&functions)
    }
}

/// Instructions come first, and so have the first choice of names.
fn groups<'a>(model: &'a Model, items: &'a [Item]) -> Vec<Group<'a>> {
    let span = |spelling: &Spelling| model.rules[spelling.rule].span;
    let runs = model.spellings.chunk_by(|a, b| span(a) == span(b));
    let declared: FxHashMap<_, _> = runs.map(|run| (span(&run[0]), run)).collect();
    let declared_at = |span| declared.get(&span).copied().unwrap_or_default();

    let (mut instructions, mut rules) = (Vec::new(), Vec::new());
    for item in items {
        match item {
            Item::Inst(inst) => {
                let mut members = Vec::new();
                for clause in &inst.clauses {
                    if let Clause::Intrinsic { name, .. } = clause {
                        members.extend(declared_at(name.span).iter().map(|it| (it, name)));
                    }
                }
                let inputs = inst.inputs.iter().map(|input| (&*input.name.text, &input.shape));
                instructions.push(Group {
                    name: inst.name.text.to_string(),
                    declaration: inst.name.span,
                    like: inst.outputs.first().and_then(|output| typed_like(&output.shape, inputs)),
                    is_instruction: true,
                    members,
                });
            }
            Item::Rule(rule) if rule.kind != RuleKind::Upgrade => {
                let Head::Intrinsic { name, args } = &rule.head else { continue };
                let args = args.iter().filter_map(|it| Some((&*it.name.as_ref()?.text, &it.value)));
                let like = rule.returns.as_ref().and_then(|result| typed_like(result, args));
                for (stem, spellings) in by_stem(model, declared_at(rule.span)) {
                    let members = spellings.into_iter().map(|it| (it, name)).collect();
                    let (name, declaration) = (stem.join("_"), rule.span);
                    rules.push(Group { name, declaration, like, is_instruction: false, members });
                }
            }
            _ => {}
        }
    }
    instructions.into_iter().chain(rules).filter(|group| !group.members.is_empty()).collect()
}

/// Sorts intrinsics by the first word of their names, and gives the words that each lot shares.
fn by_stem<'a>(model: &'a Model, all: &'a [Spelling]) -> Vec<(Vec<&'a str>, Vec<&'a Spelling>)> {
    let mut lots: Vec<(Vec<&str>, Vec<&Spelling>)> = Vec::new();
    for spelling in all {
        let name = &*model.intrinsics[spelling.intrinsic].name;
        let bare = ["llvm.nvvm.", "llvm.", "ptx."].iter().find_map(|it| name.strip_prefix(it));
        let words: Vec<_> = bare.unwrap_or(name).split('.').collect();
        match lots.iter_mut().find(|(stem, _)| stem.first() == words.first()) {
            Some((stem, members)) => {
                stem.retain(|word| words.contains(word));
                members.push(spelling);
            }
            None => lots.push((words, vec![spelling])),
        }
    }
    lots
}

fn typed_like<'a>(
    result: &Expr,
    mut inputs: impl Iterator<Item = (&'a str, &'a Expr)>,
) -> Option<&'a str> {
    fn variable(shape: &Expr) -> Option<&Rc<str>> {
        match &shape.kind {
            ExprKind::Marked(_, inner) | ExprKind::Repeat(inner, _) => variable(inner),
            _ => shape.as_type_variable(),
        }
    }
    let wanted = variable(result)?;
    inputs.find(|(_, shape)| variable(shape) == Some(wanted)).map(|(name, _)| name)
}
