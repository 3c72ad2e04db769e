//! How much work it is to follow each function through all the calls that its source names.

use petgraph::{algo::tarjan_scc, graph::DiGraph};
use sctype_ir::{Callee, FunctionId, Instruction, Program};

/// In SSA values. A callee counts once for each call, and those that call each other share one weight.
pub struct Weights(Vec<usize>);

impl Weights {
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
        let mut weights = vec![0usize; nodes.len()];
        // Callees come out first.
        for cycle in tarjan_scc(&graph) {
            let bodies = cycle.iter().filter_map(|node| program.functions[node.index()].body.as_ref());
            let callees = cycle.iter().flat_map(|&caller| graph.neighbors(caller));
            let parts =
                bodies.map(|body| body.types.len()).chain(callees.map(|callee| weights[callee.index()]));
            let weight = parts.fold(0, usize::saturating_add);
            cycle.iter().for_each(|function| weights[function.index()] = weight);
        }
        Self(weights)
    }

    pub fn of(&self, function: FunctionId) -> usize {
        self.0[function.0 as usize]
    }
}
