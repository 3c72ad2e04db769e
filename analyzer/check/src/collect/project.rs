//! What every part of one program is collected with.

use sctype_declare::Declarations;
use sctype_lexicon::Lexicon;

use super::*;

pub struct Project<'a, 's> {
    pub program: &'a Program<'s>,
    pub declarations: &'a Declarations,
    pub lexicon: &'a Lexicon,
    pub(super) packages: part::Packages,
    pub(super) implementations: link::Implementations,
    pub(super) weights: weights::Weights,
    /// That of the frame outside every entry.
    pub(super) no_body: Body,
}

impl<'a, 's> Project<'a, 's> {
    pub fn new(program: &'a Program<'s>, declarations: &'a Declarations, lexicon: &'a Lexicon) -> Self {
        let packages = part::Packages::new(program, declarations);
        Self {
            program,
            declarations,
            lexicon,
            implementations: link::Implementations::new(program, &packages),
            packages,
            weights: weights::Weights::new(program),
            no_body: Body::default(),
        }
    }

    /// With `keeps_all_values`, the type of every number can be shown. Also gives the functions that ran.
    pub fn collect(&self, part: &Part, keeps_all_values: bool) -> (Constraints, FxHashSet<FunctionId>) {
        let mut collector = Collector::new(self, part, keeps_all_values);
        collector.run(part);
        collector.declare_usual_decimals();
        collector.fix_declared_digits();
        collector.separate_unnamed_keys();
        collector.count_operations();
        collector.out.applied.used.extend(collector.links.followed(self.program, self.declarations));
        (collector.out, collector.agenda.visited)
    }
}
