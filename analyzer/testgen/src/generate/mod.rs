//! Writes projects that are well typed by construction.
//!
//! Each protocol is a fixed, correct base contract from `contracts/`, and generated heirs that compute
//! with its two units at random.

mod expression;
mod fault;
mod protocol;
mod shape;
mod statement;
mod writer;

use fastrand::Rng;
pub use fault::Fault;
use protocol::{COMMON, PROTOCOLS};
pub use shape::Shape;
use writer::Writer;

use crate::{File, Project};

const LINES_IN_A_PROTOCOL: usize = 200;

/// The same options always give the same bytes.
///
/// ```
/// use sctype_testgen::{Fault, Generator};
///
/// let project = Generator::new(7).lines(1_000).fault(Fault::DroppedScale).generate();
/// assert_eq!(project.faults().len(), 1);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Generator {
    seed: u64,
    lines: usize,
    depth: u32,
    shape: Shape,
    fault: Option<Fault>,
}

impl Generator {
    /// Expressions grow exponentially with their depth.
    pub const MAX_DEPTH: u32 = 8;

    pub fn new(seed: u64) -> Self {
        Self { seed, lines: 400, depth: 2, shape: Shape::default(), fault: None }
    }

    /// About how many lines the project has.
    pub fn lines(self, lines: usize) -> Self {
        Self { lines, ..self }
    }

    /// How deep expressions and branches nest, up to [`Self::MAX_DEPTH`].
    pub fn depth(self, depth: u32) -> Self {
        assert!(depth <= Self::MAX_DEPTH, "a depth of {depth} is over the limit");
        Self { depth, ..self }
    }

    pub fn shape(self, shape: Shape) -> Self {
        Self { shape, ..self }
    }

    /// Plants this fault once. [`Project::faults`] says where.
    pub fn fault(self, fault: Fault) -> Self {
        Self { fault: Some(fault), ..self }
    }

    pub fn generate(&self) -> Project {
        let mut rng = Rng::with_seed(self.seed);
        let count =
            if self.shape == Shape::Mixed { self.lines.div_ceil(LINES_IN_A_PROTOCOL).max(1) } else { 1 };
        let lines_each = self.lines.saturating_sub(COMMON.lines().count()) / count;
        let faulty = rng.usize(..count);

        let mut files = vec![File::new("Common", COMMON.to_owned())];
        for number in 0..count {
            let protocol = &PROTOCOLS[rng.usize(..PROTOCOLS.len())];
            let (name, template) = (format!("{}{number}", protocol.name), format!("{}Base", protocol.name));
            let base = format!("{name}Base");
            files.push(File::new(&base, protocol.base.replace(&template, &base)));

            let mut writer = Writer::new(&mut rng, protocol, self.depth);
            COMMON.lines().take_while(|line| !line.is_empty()).for_each(|line| writer.line(line));
            writer.line(&format!("import \"./{base}.sol\";"));
            let lines = lines_each.saturating_sub(protocol.base.lines().count());
            writer.heirs(self.shape, &base, lines, self.fault.filter(|_| number == faulty));
            files.push(File::new(&name, writer.text));
        }
        Project { files }
    }
}
