//! Every implementation of one of the project's interfaces takes and gives the same scales, and its
//! callers rely on those.

use sctype_ir::Program;
use sctype_syntax::ast::Name;

use super::*;

impl Collector<'_, '_> {
    /// For an entry function, before its body has changed its parameters.
    pub(super) fn implement_parameters(&mut self, id: FunctionId) {
        for declared in self.interfaces_of(id) {
            for (position, parameter) in self.program[id].ast.parameters.iter().enumerate() {
                let value = self.frame.values[position].clone();
                self.share(declared, position, &Use { value, span: parameter.span });
            }
        }
    }

    pub(super) fn implement_results(&mut self, id: FunctionId, results: &[Use]) {
        for declared in self.interfaces_of(id) {
            for (position, result) in (self.program[id].parameters.len()..).zip(results) {
                self.share(declared, position, result);
            }
        }
    }

    /// For a call that may reach any implementation. Results are numbered after the parameters.
    pub(super) fn share(&mut self, declared: FunctionId, position: usize, number: &Use) {
        let function = &self.program[declared];
        if !number.value.is_typed || !is_shared(self.program, declared) {
            return;
        }
        let key: Name = format!("{declared:?} {position}").into();
        let location = self.term(Term::Text(key));
        let family = self.out.symbols.family(Family::Object(location));
        let common = Form::of(self.out.symbols.cell(family, location, Facets::Scale).0);
        let (file, span, kind) = (self.frame.file, number.span, SiteKind::Interface(function.ast.name));
        let site = Site { file, span, function: self.frame.function, kind, operands: [None, Some(span)] };
        self.expect(Expectation::SharedInterface, &number.value.form, &common, site);
    }

    /// The bodiless functions that an entry implements.
    fn interfaces_of(&self, id: FunctionId) -> Vec<FunctionId> {
        let (program, function) = (self.program, &self.program[id]);
        let bases = self.entry.contract.into_iter().flat_map(|contract| program.linearisation(contract));
        let is_alike = |&other: &FunctionId| {
            let other = &program[other];
            other.body.is_none()
                && other.ast.name == function.ast.name
                && other.parameters == function.parameters
        };
        bases.flat_map(|base| program[base].functions.iter().copied()).filter(is_alike).collect()
    }
}

/// A public interface has a model, and one that tells its `decimals` lets each implementation choose.
fn is_shared(program: &Program, declared: FunctionId) -> bool {
    let home = program[declared].home;
    program.sources.file(home.file).role != Role::Support
        && home
            .contract
            .is_some_and(|id| program.heirs(id).count() > 1 && !program.has_member(id, "decimals".into()))
}
