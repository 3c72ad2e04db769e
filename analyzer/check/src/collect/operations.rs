//! Lists the operations that coverage counts, beyond the sums and comparisons.

use sctype_syntax::ast::Visibility;

use super::*;

impl Collector<'_, '_> {
    /// What a public function returns counts even where nothing constrains it, since its callers rely on it.
    pub(super) fn count_results(&mut self, results: &[Use]) {
        if self.frame.function.is_some_and(|id| self.program[id].ast.visibility >= Visibility::Public) {
            let numbers = results.iter().filter(|result| result.value.is_typed && result.span.end > 0);
            self.out.operations.extend(numbers.map(|result| (self.frame.file, result.span)));
        }
    }

    /// Stores, arguments, transfers and results.
    pub(super) fn count_operations(&mut self) {
        let Constraints { list, sites, operations, .. } = &mut self.out;
        let all = list.iter().filter(|it| it.is_operation(sites)).map(|it| &sites[it.site]);
        let others = all.filter(|site| !matches!(site.kind, SiteKind::Operator(_)));
        operations.extend(others.map(|site| (site.file, site.span)));
    }
}
