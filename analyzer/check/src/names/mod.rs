//! Finds values that are given a name which says the opposite of their own.
//!
//! This needs no solver, so it also works where a function's inputs have no known types. Each
//! function is read on its own.

mod conversions;
mod digits;
mod pair;
mod sides;
mod spelling;
mod words;

pub use digits::missing_power;
pub use pair::{PairFiles, digit};
use rustc_hash::FxHashSet;
use sctype_findings::Rule;
use sctype_ir::{FunctionId, Program};
use sctype_syntax::{Role, ast::Span};
pub use words::words;

use self::{conversions::Converters, digits::Exponents, spelling::Spelling};
use crate::{constraints::*, solve::Solution};

/// What the whole project shows of its names.
pub struct Vocabulary {
    converters: Converters,
    exponents: Exponents,
}

impl Vocabulary {
    pub fn new(program: &Program) -> Self {
        Self { converters: Converters::new(program), exponents: Exponents::new(program) }
    }
}

/// Two names that disagree.
struct Slip {
    rule: Rule,
    span: Span,
    operands: [Option<(Span, String)>; 2],
    message: String,
    note: String,
}

/// Adds the slips of the functions that take part in no other finding, which would be the same mistake.
pub fn add_faults(
    program: &Program,
    vocabulary: &Vocabulary,
    functions: &FxHashSet<FunctionId>,
    constraints: &mut Constraints,
    solution: &Solution,
) {
    let sites = solution.conflicts.iter().flat_map(|conflict| {
        conflict.witnesses.iter().map(|witness| constraints.get(witness.0).site).chain([conflict.site])
    });
    let sites = sites.chain(constraints.faults.iter().map(|fault| fault.site));
    let reported: FxHashSet<_> = sites.filter_map(|site| constraints.sites[site].function).collect();
    let is_open = |id: &FunctionId| {
        program.sources.file(program[*id].home.file).role != Role::Support && !reported.contains(id)
    };
    let mut pair_files = PairFiles::default();
    for id in functions.iter().copied().filter(is_open) {
        let Some(spelling) = Spelling::new(program, id) else { continue };
        let sides =
            pair_files.contains(program.sources, program[id].home.file).then(|| sides::slips(&spelling));
        for slip in sides
            .into_iter()
            .flatten()
            .chain(vocabulary.converters.slips(&spelling))
            .chain(vocabulary.exponents.slips(&spelling))
        {
            let site = constraints.sites.add(Site {
                file: program[id].home.file,
                span: slip.span,
                function: Some(id),
                kind: SiteKind::Named,
                operands: slip.operands.each_ref().map(|operand| Some(operand.as_ref()?.0)),
            });
            constraints.faults.push(Fault {
                rule: slip.rule,
                site,
                message: slip.message,
                labels: slip.operands.map(|operand| operand.unwrap_or_default().1),
                related: Vec::new(),
                note: Some(slip.note),
                amount: None,
            });
        }
    }
}
