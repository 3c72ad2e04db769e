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
                let first = self.out.list.len();
                self.share(declared, position, result);
                self.out.list[first..].iter_mut().for_each(|it| it.is_result = true);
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
        let site = self.site_here(SiteKind::Interface(function.ast.name), number.span);
        self.expect(Expectation::SharedInterface, &number.value.form, &common, site);
    }

    /// The bodiless functions that an entry implements.
    fn interfaces_of(&mut self, id: FunctionId) -> Vec<FunctionId> {
        let (program, function) = (self.program, &self.program[id]);
        let Some(contract) = self.entry.contract else { return Vec::new() };
        let by_name = self.bodiless.entry(contract).or_insert_with(|| {
            let mut by_name = FxHashMap::<_, Vec<_>>::default();
            let all = program.linearisation(contract).flat_map(|base| &program[base].functions);
            all.filter(|&&it| program[it].body.is_none())
                .for_each(|&it| by_name.entry(program[it].ast.name).or_default().push(it));
            by_name
        });
        let namesakes = by_name.get(&function.ast.name).into_iter().flatten().copied();
        namesakes.filter(|&other| program[other].parameters == function.parameters).collect()
    }
}

/// A public interface has a model, and one that tells its `decimals` lets each implementation choose.
fn is_shared(program: &Program, declared: FunctionId) -> bool {
    let home = program[declared].home;
    program.sources.file(home.file).role != Role::Support
        && home.contract.is_some_and(|id| {
            program.heirs(id).nth(1).is_some() && !program.has_member(id, "decimals".into())
        })
}
