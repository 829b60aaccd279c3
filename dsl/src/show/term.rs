//! Conditions and numbers that are left for the compiler, in the notation of the language.

use ptx_isel_tables::{BinaryOp, Mode, Setting, Sm, UnaryOp, Word};

use crate::model::Model;
use crate::term::{Leaf, Term};

/// `special` is asked first about the term and about each part of it.
pub fn spell(model: &Model, term: &Term, special: &dyn Fn(&Term) -> Option<String>) -> String {
    if let Some(text) = special(term) {
        return text;
    }
    let whole = |part: &Term| spell(model, part, special);
    let part = |part: &Term| match part {
        Term::Binary(..) | Term::If(..) => format!("({})", whole(part)),
        _ => whole(part),
    };
    match term {
        Term::Int(number) => number.to_string(),
        Term::Leaf(Leaf::Predicate(index)) => {
            model.targets.predicates[*index as usize].name.to_string()
        }
        Term::Leaf(Leaf::Setting(Setting::Includes, sm)) => Sm::from_word(*sm).to_string(),
        Term::Leaf(Leaf::Setting(Setting::Mode, mode)) => {
            format!("mode.{}", Mode::from_word(*mode).name())
        }
        Term::Leaf(Leaf::Setting(setting, _)) => setting.name().to_owned(),
        Term::Leaf(_) => "the matched code".to_owned(),
        Term::Unary(op @ (UnaryOp::Not | UnaryOp::Negate | UnaryOp::Complement), a) => {
            format!("{}{}", op.name(), part(a))
        }
        Term::Unary(op, a) => format!("{}({})", op.name(), whole(a)),
        Term::Binary(BinaryOp::Or, a, b) => format!("{} || {}", whole(a), whole(b)),
        Term::Binary(op, a, b) => match (&**a, b.known()) {
            (Term::Leaf(Leaf::Setting(Setting::Ptx, _)), Some(version)) => {
                format!("ptx {} {}.{}", op.name(), version / 10, version % 10)
            }
            _ => format!("{} {} {}", part(a), op.name(), part(b)),
        },
        Term::If(test, a, b) => {
            format!("if {} {{ {} }} else {{ {} }}", whole(test), whole(a), whole(b))
        }
        Term::Map(index, values) => format!("{values:?}[{}]", whole(index)),
    }
}
