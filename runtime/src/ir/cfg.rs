//! The order of blocks, and who dominates whom.

use super::{Block, Function};

const UNKNOWN: u32 = u32::MAX;
/// Frontiers are quadratic in the nesting of loops. Real code has a few entries for each block.
const MAX_MEAN_FRONTIER: usize = 64;

impl Function {
    /// For each block, its index in [`Function::order`].
    pub(crate) fn positions(&self) -> Vec<u32> {
        let mut positions = vec![0; self.blocks.len()];
        for (index, block) in (0..).zip(&self.order) {
            positions[block.index()] = index;
        }
        positions
    }

    /// Puts the blocks in reverse post-order, and drops those that cannot be reached. Every
    /// value is then defined before it is used.
    ///
    /// Successors that came earlier stay earlier, so a front end's layout mostly survives.
    pub fn sort_blocks(&mut self) {
        const VISITED: u32 = u32::MAX;
        let mut position = self.positions();
        let mut stack = vec![(self.order[0], false)];
        self.order.clear();
        while let Some((block, finished)) = stack.pop() {
            if finished {
                self.order.push(block);
            } else if position[block.index()] != VISITED {
                position[block.index()] = VISITED;
                stack.push((block, true));
                let first = stack.len();
                stack.extend(self.edges(block).iter().map(|edge| (edge.target, false)));
                stack[first..].sort_unstable_by_key(|(next, _)| position[next.index()]);
            }
        }
        self.order.reverse();
    }
}

/// The predecessors of every block, once for each edge.
pub struct Predecessors {
    starts: Vec<u32>,
    /// The block that an edge leaves, and its index in [`Function::edges`].
    edges: Vec<(Block, u32)>,
}

impl Predecessors {
    pub fn new(func: &Function) -> Predecessors {
        let mut starts = vec![0u32; func.blocks.len() + 1];
        for edge in func.order.iter().flat_map(|&block| func.edges(block)) {
            starts[edge.target.index()] += 1;
        }
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let mut edges = vec![(Block(0), 0); total as usize];
        for &block in func.order.iter().rev() {
            for index in func[block].edges.range().rev() {
                let start = &mut starts[func.edges[index].target.index()];
                *start -= 1;
                edges[*start as usize] = (block, index as u32);
            }
        }
        Predecessors { starts, edges }
    }

    /// In the order of the blocks.
    pub fn of(&self, block: Block) -> &[(Block, u32)] {
        &self.edges[self.starts[block.index()] as usize..self.starts[block.index() + 1] as usize]
    }
}

/// The dominator tree of a function whose blocks are sorted, after Cooper, Harvey and Kennedy.
pub struct Dominators {
    position: Vec<u32>,
    /// By position: that of the immediate dominator.
    parent: Vec<u32>,
    /// By position: when a walk of the tree enters the block, and how many blocks it dominates.
    extent: Vec<(u32, u32)>,
}

impl Dominators {
    pub fn new(func: &Function, predecessors: &Predecessors) -> Dominators {
        let parent = vec![UNKNOWN; func.order.len()];
        let mut tree = Dominators { position: func.positions(), parent, extent: Vec::new() };
        tree.parent[0] = 0;
        loop {
            tree.refine(func, predecessors);
            tree.number();
            // A reducible graph is done in one round. Another would climb the tree from the end
            // of each loop to see that, which is quadratic when loops nest deeply.
            let is_settled = |(&block, &parent): (&Block, &u32)| {
                let parent = func.order[parent as usize];
                predecessors.of(block).iter().all(|edge| tree.dominates(parent, edge.0))
            };
            if func.order.iter().zip(&tree.parent).all(is_settled) {
                return tree;
            }
        }
    }

    /// Moves each block under the nearest common ancestor of its predecessors.
    fn refine(&mut self, func: &Function, predecessors: &Predecessors) {
        let Dominators { position, parent, .. } = self;
        for (index, &block) in func.order.iter().enumerate().skip(1) {
            let sources = predecessors.of(block).iter().rev().map(|edge| position[edge.0.index()]);
            let known = sources.filter(|&source| parent[source as usize] != UNKNOWN);
            let common = known.reduce(|mut a, mut b| {
                while a != b {
                    let deeper = if a > b { &mut a } else { &mut b };
                    *deeper = parent[*deeper as usize];
                }
                a
            });
            parent[index] = common.unwrap_or(0);
        }
    }

    fn number(&mut self) {
        let parent = &self.parent;
        let mut extent = vec![(0, 1); parent.len()];
        for index in (1..parent.len()).rev() {
            extent[parent[index] as usize].1 += extent[index].1;
        }
        let mut next_child = vec![1; parent.len()];
        for index in 1..parent.len() {
            let entered = next_child[parent[index] as usize];
            next_child[parent[index] as usize] += extent[index].1;
            (extent[index].0, next_child[index]) = (entered, entered + 1);
        }
        self.extent = extent;
    }

    /// When a walk of the tree reaches a block.
    pub fn preorder(&self, block: Block) -> u32 {
        self.extent[self.position[block.index()] as usize].0
    }

    /// For each block, the blocks where its dominance ends, unless there are too many.
    pub fn frontiers(
        &self,
        func: &Function,
        predecessors: &Predecessors,
    ) -> Option<Vec<Vec<Block>>> {
        let mut room = MAX_MEAN_FRONTIER * func.order.len();
        let mut frontiers = vec![Vec::new(); func.blocks.len()];
        for (&join, &above) in func.order.iter().zip(&self.parent) {
            for (source, _) in predecessors.of(join) {
                let mut runner = self.position[source.index()];
                while runner != above {
                    let frontier = &mut frontiers[func.order[runner as usize].index()];
                    if frontier.last() == Some(&join) {
                        break;
                    }
                    room = room.checked_sub(1)?;
                    frontier.push(join);
                    runner = self.parent[runner as usize];
                }
            }
        }
        Some(frontiers)
    }

    /// Whether `a` comes before `b` in the order of the blocks.
    pub fn precedes(&self, a: Block, b: Block) -> bool {
        self.position[a.index()] < self.position[b.index()]
    }

    /// A block dominates itself.
    pub fn dominates(&self, a: Block, b: Block) -> bool {
        let extent = |block: Block| self.extent[self.position[block.index()] as usize];
        let ((start, size), (other, _)) = (extent(a), extent(b));
        (start..start + size).contains(&other)
    }
}
