//! The entries of a compiled description, from the header down.

use crate::{
    Attr, Effects, Expr, Flags, List, Op, Path, Query, Ref, Sm, Space, Str, Type, Version, Word,
};

record! {
    pub struct Header {
        processors: List<Processor>,
        versions: List<Version>,
        predicates: List<Predicate>,
        /// Indexed by [`Op`], then by [`Phase`].
        trees: List<Tree>,
        /// A hash table, indexed by [`bucket`].
        intrinsics: List<List<Ref<Intrinsic>>>,
        /// What the builder's functions choose among.
        functions: List<crate::builder::Function>,
    }
}

record! {
    pub struct Processor {
        sm: Sm,
        /// The first PTX version that knows it.
        since: Version,
    }
}

record! {
    pub struct Predicate {
        name: Str,
        test: Ref<Expr>,
    }
}

named_enum! {
    /// A set of rules that are matched together.
    pub enum Phase {
        /// Rewrites that make code better.
        Combine "combine",
        /// The patterns that look at one operation only, and so prove that it can be selected.
        Legal "legal",
        /// Rewrites of operations that are not legal.
        Expand "expand",
        /// The patterns that choose instructions.
        Select "pattern",
    }
}

impl Phase {
    /// Where an operation's tree is in [`Header::trees`].
    #[doc(hidden)]
    #[inline]
    pub fn tree_index(self, op: Op) -> usize {
        op as usize * Phase::ALL.len() + self as usize
    }
}

/// A decision tree; `None` when no rule is left.
pub type Tree = Option<Ref<Node>>;

record! {
    pub enum Node {
        /// Asks one question on behalf of every rule below.
        0 => Switch { query: Query, path: Path, cases: List<Case>, otherwise: Tree },
        /// The shape of this rule matches; it applies if its conditions hold.
        1 => Try { rule: Ref<Rule>, otherwise: Tree },
        /// A switch on a type's [`Class`](crate::Class), which nearly every tree begins with.
        2 => ByClass { path: Path, next: List<Tree> },
        /// This rule applies.
        3 => Accept { rule: Ref<Rule> },
    }
}

record! {
    pub struct Case {
        /// Sign-extended.
        answer: u32,
        next: Tree,
    }
}

record! {
    pub struct Rule {
        checks: List<Check>,
        needs: List<Need>,
        steps: List<Step>,
        /// What replaces each result of the root; `None` if the temporaries do, in order.
        results: Option<List<Arg>>,
        /// `file:line`
        origin: Str,
        /// Its shape, from the root down. The tree has asked all this; it is kept for explanations.
        tests: List<Test>,
    }
}

record! {
    pub struct Test {
        query: Query,
        path: Path,
        /// It passes on any of these, which are sign-extended.
        answers: List<u32>,
    }
}

record! {
    /// A condition on the matched code.
    pub struct Check {
        test: Ref<Expr>,
        /// How the description words it.
        text: Str,
    }
}

record! {
    /// A condition on the target.
    pub struct Need {
        predicate: u32,
        /// For a need that only some modifiers have.
        when: Option<Ref<Expr>>,
    }
}

record! {
    /// One thing that a rule emits. Its results become the next temporaries.
    pub enum Step {
        0 => Inst { form: Ref<Form>, args: List<Arg>, guard: Option<Ref<Guard>> },
        1 => Op { operation: Ref<Operation>, args: List<Arg> },
    }
}

record! {
    pub struct Guard {
        predicate: Ref<Arg>,
        negated: bool,
    }
}

record! {
    pub struct Operation {
        op: Op,
        ty: Ref<Expr>,
        attrs: List<AttrValue>,
        flags: Flags,
        /// Whether it also takes the flags of the root.
        inherits: bool,
    }
}

record! {
    pub struct AttrValue {
        attr: Attr,
        value: Ref<Expr>,
    }
}

record! {
    pub enum Arg {
        0 => Matched { path: Path },
        /// Consecutive operands of the root.
        1 => Operands { first: u32, count: u32 },
        2 => Temps { first: u32, count: u32 },
        3 => Const { value: Ref<Expr>, ty: Ref<Expr> },
        /// A constant that needs no evaluating, as most modifiers are. It is sign-extended.
        4 => Known { value: u32, ty: Type },
    }
}

record! {
    /// One member of an instruction's family.
    ///
    /// A machine instruction holds the inputs and then the outputs, with lists flattened.
    pub struct Form {
        template: List<Piece>,
        inputs: List<Operand>,
        outputs: List<Operand>,
        effects: Effects,
        /// When `ptxas` refuses a guard.
        unguardable: Option<Ref<Expr>>,
        name: Str,
    }
}

named_enum! {
    /// What an operand can be.
    pub enum Accepts {
        /// A register, or a literal if the type has them.
        Value "value",
        Register "reg",
        /// An immediate or a modifier.
        Immediate "imm",
        /// A register that is read and written.
        InOut "inout",
        /// A register or a symbol.
        Address "ptr",
        /// A list of any length.
        Symbols "symbols",
    }
}

record! {
    pub struct Operand {
        accepts: Accepts,
        ty: Type,
        count: u32,
        /// For a declared kind of operand, the rules that choose how it is written.
        kind: Tree,
    }
}

record! {
    /// A piece of an instruction's text.
    pub enum Piece {
        0 => Text { text: Str },
        /// Consecutive operands, with commas between them.
        1 => Operands { first: u32, count: u32 },
        2 => Choice { index: Ref<Expr>, texts: List<Str> },
        3 => Number { value: Ref<Expr> },
        4 => If { test: Ref<Expr>, then: List<Piece> },
    }
}

record! {
    /// One overload of an intrinsic.
    pub struct Intrinsic {
        name: Str,
        params: List<Param>,
        results: List<Param>,
        effects: Effects,
        /// A bit for each [`Space`] that its [`ArgType::AnyPointer`] may point into.
        spaces: u32,
        select: Tree,
        expand: Tree,
    }
}

record! {
    /// Consecutive parameters or results of one type.
    pub struct Param {
        ty: ArgType,
        count: u32,
        constant: bool,
    }
}

/// A type as an intrinsic's signature has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ArgType {
    Value(Type),
    Pointer(Space),
    /// A pointer whose space becomes an attribute of the call.
    AnyPointer,
    Any,
}

impl ArgType {
    /// Words from here on are no type's: they would have too many lanes.
    const FIRST_POINTER: u32 = u32::MAX - 15;
}

impl Word for ArgType {
    fn to_word(self) -> u32 {
        match self {
            ArgType::Value(ty) => ty.to_word(),
            ArgType::Pointer(space) => ArgType::FIRST_POINTER + space as u32,
            ArgType::AnyPointer => u32::MAX - 1,
            ArgType::Any => u32::MAX,
        }
    }

    fn from_word(word: u32) -> ArgType {
        match word {
            ..ArgType::FIRST_POINTER => ArgType::Value(Type::from_word(word)),
            u32::MAX => ArgType::Any,
            _ if word == u32::MAX - 1 => ArgType::AnyPointer,
            _ => ArgType::Pointer(Space::from_word(word - ArgType::FIRST_POINTER)),
        }
    }
}

impl std::fmt::Display for ArgType {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            ArgType::Value(ty) => ty.fmt(f),
            ArgType::Pointer(space) => write!(f, "ptr({})", space.name()),
            ArgType::AnyPointer => f.write_str("ptr"),
            ArgType::Any => f.write_str("any"),
        }
    }
}

/// An intrinsic's name, and what is left of it as its type suffixes (`.p3`, `.v4f32`) are
/// taken off.
#[inline]
pub fn stems(name: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::successors(Some(name), |name| {
        let dot = name.iter().rposition(|&byte| byte == b'.')?;
        let is_type = matches!(
            name[dot + 1..],
            [b'p' | b'i' | b'f' | b'v', b'0'..=b'9', ..] | [b'b', b'f', b'1', b'6']
        );
        is_type.then_some(&name[..dot])
    })
}

/// Which of `count` buckets holds the intrinsics called `name`. The hash (FNV-1a) is spelt out
/// because the generator's host and the runtime's must agree on it.
pub fn bucket(name: &[u8], count: usize) -> usize {
    let mut hash = 0x811C_9DC5u32;
    for &byte in name {
        hash = (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
    }
    hash as usize % count
}
