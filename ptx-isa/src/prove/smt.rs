//! A formula in SMT-LIB. Every node is a bit vector, named after its place.

use std::collections::BTreeSet;

use ptx_isel_exact::{Exact, from_host};
use ptx_isel_semantics::{Bits, Operation, Primitive};
use ptx_isel_tables::float::fraction_bits;
use ptx_isel_tables::{Op, Type};

use super::formula::{Formula, Id, Node};

/// A name for the function that a node applies, if that is hard for a solver, and its operands.
fn costly(formula: &Formula, id: Id) -> Option<(String, Vec<Id>)> {
    match formula.0[id] {
        (Node::Binary(op @ (Primitive::Mul | Primitive::Udiv | Primitive::Urem), a, b), width) => {
            Some((format!("{op:?}{width}"), vec![a, b]))
        }
        (Node::Rounded(Operation { op, from, to, .. }, ref args), _) => {
            Some((format!("{op:?}.{from}.{to}"), args.clone()))
        }
        _ => None,
    }
}

pub fn is_costly(formula: &Formula, goal: Id) -> bool {
    formula.cone(&[goal]).into_iter().any(|id| costly(formula, id).is_some())
}

/// How much the solver is told of the costly functions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    Full,
    /// They may be any functions, which is enough where both sides apply them to equal operands.
    Vague,
}

/// Asserts that the truth value `goal` holds. `Err` is an operation that SMT-LIB lacks.
pub fn script(formula: &Formula, goal: Id, detail: Detail) -> Result<String, Op> {
    let (mut text, mut functions) = (String::new(), BTreeSet::new());
    let sort = |id: Id| format!("(_ BitVec {})", formula.0[id].1);
    for (id, _) in formula.inputs() {
        text += &format!("(declare-const n{id} {})\n", sort(id));
    }
    text += "(assert\n";
    let mut depth = 1;
    for id in formula.cone(&[goal]) {
        let (node, width) = &formula.0[id];
        let term = match *node {
            Node::Input(_) => continue,
            _ if let Some((name, args)) =
                costly(formula, id).filter(|_| detail == Detail::Vague) =>
            {
                let sorts: String = args.iter().map(|&arg| sort(arg)).collect();
                functions.insert(format!("(declare-fun {name} ({sorts}) {})\n", sort(id)));
                format!("({name}{})", String::from_iter(args.iter().map(|arg| format!(" n{arg}"))))
            }
            Node::Constant(ref value) => literal(value),
            Node::Binary(primitive, a, b) => binary(primitive, a, b),
            Node::Slice { of, start } => {
                format!("((_ extract {} {start}) n{of})", start + width - 1)
            }
            Node::Extend { of, signed } => {
                let fill = if signed { "sign" } else { "zero" };
                format!("((_ {fill}_extend {}) n{of})", width - formula.0[of].1)
            }
            Node::Select(test, a, b) => format!("(ite (= n{test} #b1) n{a} n{b})"),
            Node::Rounded(operation, ref args) => rounded(operation, args).ok_or(operation.op)?,
        };
        text += &format!("(let ((n{id} {term}))\n");
        depth += 1;
    }
    Ok(format!("{}{text}(= n{goal} #b1){}\n", String::from_iter(functions), ")".repeat(depth)))
}

fn literal(value: &Exact) -> String {
    format!("(_ bv{} {})", value.unsigned(), value.width())
}

fn binary(primitive: Primitive, a: Id, b: Id) -> String {
    let name = match primitive {
        Primitive::Eq => return format!("(ite (= n{a} n{b}) #b1 #b0)"),
        Primitive::Ult => return format!("(ite (bvult n{a} n{b}) #b1 #b0)"),
        Primitive::Add => "bvadd",
        Primitive::Sub => "bvsub",
        Primitive::Mul => "bvmul",
        Primitive::Udiv => "bvudiv",
        Primitive::Urem => "bvurem",
        Primitive::And => "bvand",
        Primitive::Or => "bvor",
        Primitive::Xor => "bvxor",
        Primitive::Shl => "bvshl",
        Primitive::Lshr => "bvlshr",
        Primitive::Ashr => "bvashr",
        Primitive::Concat => "concat",
    };
    format!("({name} n{a} n{b})")
}

fn rounded(Operation { op, from, to, .. }: Operation, args: &[Id]) -> Option<String> {
    let format =
        |ty: Type| format!("{} {}", ty.bits() - 1 - fraction_bits(ty), fraction_bits(ty) + 1);
    let function = match op {
        Op::Fadd => "fp.add RNE",
        Op::Fsub => "fp.sub RNE",
        Op::Fmul => "fp.mul RNE",
        Op::Fdiv => "fp.div RNE",
        Op::Fma => "fp.fma RNE",
        Op::Sqrt => "fp.sqrt RNE",
        Op::Floor => "fp.roundToIntegral RTN",
        Op::Ceil => "fp.roundToIntegral RTP",
        Op::Ftrunc => "fp.roundToIntegral RTZ",
        Op::Rint => "fp.roundToIntegral RNE",
        Op::Round => "fp.roundToIntegral RNA",
        Op::Fptrunc | Op::Fpext | Op::Sitofp => &format!("(_ to_fp {}) RNE", format(to)),
        Op::Uitofp => &format!("(_ to_fp_unsigned {}) RNE", format(to)),
        _ => return None,
    };
    let operand = |id: &Id| match from.is_float() {
        true => format!(" ((_ to_fp {}) n{id})", format(from)),
        false => format!(" n{id}"),
    };
    let (args, nan) = (args.iter().map(operand).collect::<String>(), from_host(f64::NAN, to)?);
    Some(format!(
        "(let ((x ({function}{args}))) (ite (fp.isNaN x) {} (fp.to_ieee_bv x)))",
        literal(&nan)
    ))
}
