//! Switches: jump tables where the cases are dense, and a binary search among the rest.

use ptx_isel_tables::{IntCmp, Op, Type};

use super::Legalizer;
use crate::ir::{Block, Build, Edge, Inst, Span, Value, Values};
use crate::optimize::is_legal;

/// A table needs this many ranges, and one in this many of its entries must be a case.
const MIN_TABLE_RANGES: usize = 4;
const MAX_TABLE_SPARSITY: i128 = 8;
/// Up to this many ranges are tested one after another.
const MAX_CHAIN: usize = 3;

/// Consecutive values that go the same way.
#[derive(Clone, Copy)]
struct Range {
    low: i128,
    high: i128,
    target: Block,
}

impl Legalizer<'_> {
    pub(super) fn switch(&mut self, value: Value, edges: Span) {
        let (selector, cases) = (self.func.arg(value, 0), self.func.args(value)[1..].to_vec());
        // Each way out is taken from several places, so one with arguments gets a block to pass them.
        let mut stubs: Vec<(Block, Edge)> = Vec::new();
        let mut stub_of = rustc_hash::FxHashMap::default();
        let targets: Vec<_> = edges
            .range()
            .map(|edge| {
                let edge = self.func.edges[edge];
                match stub_of.get(&edge.target).map(|&index: &usize| stubs[index]) {
                    _ if edge.args.len == 0 => edge.target,
                    Some((stub, other)) if self.passes_the_same(edge, other) => stub,
                    _ => {
                        stub_of.insert(edge.target, stubs.len());
                        stubs.push((self.func.new_block(), edge));
                        stubs[stubs.len() - 1].0
                    }
                }
            })
            .collect();

        match cases
            .iter()
            .map(|&case| self.func.signed(case).map(i128::from))
            .collect::<Option<Vec<_>>>()
        {
            Some(numbers) => self.search(selector, &ranges(&numbers, &targets[1..]), targets[0]),
            None => {
                for (&case, &target) in cases.iter().zip(&targets[1..]) {
                    let is_equal = self.icmp(IntCmp::Eq, selector, case);
                    self.branch_or_go_on(is_equal, target);
                }
                self.jump(targets[0], &[]);
            }
        }
        for (stub, edge) in stubs {
            self.func.open(stub);
            self.jump(edge.target, &Values::from(self.func.list(edge.args)));
        }
    }

    fn passes_the_same(&self, a: Edge, b: Edge) -> bool {
        self.func
            .list(a.args)
            .iter()
            .zip(self.func.list(b.args))
            .all(|(&a, &b)| self.func.same(a, b))
    }

    fn branch_or_go_on(&mut self, test: Value, target: Block) {
        let next = self.func.new_block();
        self.branch(test, (target, &[]), (next, &[]));
        self.func.open(next);
    }

    fn search(&mut self, selector: Value, ranges: &[Range], default: Block) {
        if ranges.len() <= MAX_CHAIN {
            for range in ranges {
                let is_within = match range.high - range.low {
                    0 => self.icmp_int(IntCmp::Eq, selector, range.low),
                    span => {
                        let index = self.binary_int(Op::Sub, selector, range.low);
                        self.icmp_int(IntCmp::Ule, index, span)
                    }
                };
                self.branch_or_go_on(is_within, range.target);
            }
            return self.jump(default, &[]);
        }
        let span = ranges[ranges.len() - 1].high - ranges[0].low;
        let cases: i128 = ranges.iter().map(|range| range.high - range.low + 1).sum();
        let is_dense = ranges.len() >= MIN_TABLE_RANGES && span < MAX_TABLE_SPARSITY * cases;
        if is_dense
            && is_legal(
                self.cx,
                self.func,
                Inst::new(Op::JumpTable, Type::VOID),
                &[Type::I32, Type::SYMBOL],
                0,
            )
        {
            return self.jump_table(selector, ranges, span, default);
        }
        let (lower, upper) = ranges.split_at(ranges.len() / 2);
        let (is_upper, upper_block) =
            (self.icmp_int(IntCmp::Sge, selector, upper[0].low), self.func.new_block());
        self.branch_or_go_on(is_upper, upper_block);
        self.search(selector, lower, default);
        self.func.open(upper_block);
        self.search(selector, upper, default);
    }

    fn jump_table(&mut self, selector: Value, ranges: &[Range], span: i128, default: Block) {
        let index = self.binary_int(Op::Sub, selector, ranges[0].low);
        let is_outside = self.icmp_int(IntCmp::Ugt, index, span);
        self.branch_or_go_on(is_outside, default);
        let mut targets = vec![(default, &[][..]); span as usize + 1];
        for range in ranges {
            targets[(range.low - ranges[0].low) as usize..=(range.high - ranges[0].low) as usize]
                .fill((range.target, &[]));
        }
        let index = self.resize(index, Type::I32, Op::Zext);
        self.func.terminate(Op::JumpTable, &[index], &targets);
    }
}

fn ranges(numbers: &[i128], targets: &[Block]) -> Vec<Range> {
    let single = |(&number, &target)| Range { low: number, high: number, target };
    let mut ranges: Vec<_> = numbers.iter().zip(targets).map(single).collect();
    ranges.sort_by_key(|range| range.low);
    ranges.dedup_by(|next, range| {
        let continues = next.target == range.target && next.low == range.high + 1;
        range.high += i128::from(continues);
        continues
    });
    ranges
}
