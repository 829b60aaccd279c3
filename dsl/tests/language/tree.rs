//! Patterns become one decision tree.

use ptx_isel_tables::layout::{Node, Phase, Tree};
use ptx_isel_tables::{Op, Path, Query, Tables};

use crate::compile;

/// Each way through a tree: the questions asked, and the origin of the rule that it ends at.
fn routes(
    tables: Tables<'_>,
    tree: Tree,
    asked: &[(Query, Path)],
) -> Vec<(Vec<(Query, Path)>, String)> {
    match tree.map(|node| tables.get(node)) {
        None => Vec::new(),
        Some(Node::Try { rule, otherwise }) => {
            let here = (asked.to_vec(), tables.str(tables.get(rule).origin).to_owned());
            [vec![here], routes(tables, otherwise, asked)].concat()
        }
        Some(Node::Accept { rule }) => {
            vec![(asked.to_vec(), tables.str(tables.get(rule).origin).to_owned())]
        }
        Some(Node::ByClass { path, next }) => {
            let asked = [asked, &[(Query::Class, path)]].concat();
            tables.iter(next).flat_map(|next| routes(tables, next, &asked)).collect()
        }
        Some(Node::Switch { query, path, cases, otherwise }) => {
            let asked = [asked, &[(query, path)]].concat();
            let branches = tables.iter(cases).map(|case| case.next).chain([otherwise]);
            branches.flat_map(|next| routes(tables, next, &asked)).collect()
        }
    }
}

fn routes_of(op: Op, text: &str) -> Vec<(Vec<(Query, Path)>, String)> {
    let bytes = compile(text).unwrap().tables();
    let tables = Tables::from_bytes(&bytes);
    routes(tables, tables.item(tables.header().trees, Phase::Combine.tree_index(op)), &[])
}

#[test]
fn a_hundred_patterns_share_three_questions() {
    let routes = routes_of(Op::Shl, "combine shl(a: T, n) for T in [i32, i64], n in 0..50 => a;");
    assert_eq!(routes.len(), 100);
    let count = Path::ROOT.child(1).unwrap();
    let questions = [(Query::Class, Path::ROOT), (Query::Op, count), (Query::Signed, count)];
    assert!(routes.iter().all(|route| route.0 == questions), "{routes:?}");
}

#[test]
fn no_question_is_asked_twice() {
    let text = "combine add(mul(a, 2), b) => add(a, b);
        combine add(a: i32, const b) if b > 1 priority 1 => a;
        combine add(not(a), not(b)) priority -1 => sub(a, b);
        combine add(a, _) priority -2 => a;";
    let routes = routes_of(Op::Add, text);
    for line in 1..=4 {
        assert!(routes.iter().any(|route| route.1 == format!("test.isa:{line}")));
    }
    for (asked, _) in routes {
        assert!((1..asked.len()).all(|at| !asked[..at].contains(&asked[at])), "{asked:?}");
    }
}

#[test]
fn commutative_operations_match_both_ways() {
    let last_questions = |op: Op| {
        let routes = routes_of(op, &format!("combine {}(not(a: i32), _) => a;", op.name()));
        routes.iter().map(|route| route.0.last().unwrap().1).collect::<Vec<_>>()
    };
    let [first, second] = [0, 1].map(|operand| Path::ROOT.child(operand).unwrap());
    assert_eq!(last_questions(Op::Add), [first, second]);
    assert_eq!(last_questions(Op::Sub), [first]);
}
