//! How deep the calls below each function nest, as far as the source names them.

use petgraph::{algo::tarjan_scc, graph::DiGraph};
use sctype_ir::{Callee, FunctionId, Instruction, Program};

/// A function that calls nothing has the height 1. Those that call each other share one height.
pub struct Heights(Vec<usize>);

impl Heights {
    pub fn new(program: &Program) -> Self {
        let mut graph = DiGraph::<(), ()>::with_capacity(program.functions.len(), 0);
        let nodes: Vec<_> = program.functions.iter().map(|_| graph.add_node(())).collect();
        for (function, &caller) in program.functions.iter().zip(&nodes) {
            let Some(body) = &function.body else { continue };
            body.walk(&mut |instruction| {
                if let Instruction::Call(call) = instruction
                    && let Callee::Static(id) | Callee::Virtual(id) | Callee::Super(id) = call.callee
                {
                    graph.add_edge(caller, nodes[id.0 as usize], ());
                }
            });
        }
        let mut heights = vec![0; nodes.len()];
        // Callees come out first.
        for cycle in tarjan_scc(&graph) {
            let callees = cycle.iter().flat_map(|&caller| graph.neighbors(caller));
            let below = callees.map(|callee| heights[callee.index()]).max().unwrap_or(0);
            cycle.iter().for_each(|function| heights[function.index()] = below + 1);
        }
        Self(heights)
    }

    pub fn of(&self, function: FunctionId) -> usize {
        self.0[function.0 as usize]
    }
}
