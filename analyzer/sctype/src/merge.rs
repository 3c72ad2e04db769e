//! Joins the outcomes of several packages, whose files are numbered alike.

use std::collections::BTreeSet;
use std::mem;

use sctype_findings::{Effect, Outcome, Typing};
use sctype_syntax::{FileId, Sources, ast::ContractKind};

/// Two packages may read one sctype.toml or deploy one file, so repeats are dropped.
pub(crate) fn outcomes(parts: Vec<Outcome>, sources: &Sources) -> Outcome {
    let (mut all, mut typings, mut reasonings) = (Outcome::default(), Vec::new(), Vec::new());
    for part in parts {
        let Outcome {
            mut findings,
            assumptions,
            skipped,
            coverage,
            declarations,
            typing,
            reasoning,
            contracts: _,
            functions: _,
            annotations: _,
        } = part;
        let known: BTreeSet<_> = all.findings.iter().map(|it| (&it.place, it.rule)).collect();
        findings.retain(|it| !known.contains(&(&it.place, it.rule)));
        all.findings.extend(findings);
        all.assumptions.extend(assumptions);
        all.skipped.extend(skipped);
        all.coverage.extend(coverage);
        all.declarations.extend(declarations);
        typings.push(typing);
        reasonings.push(reasoning);
    }
    all.findings.sort_by(|a, b| a.place.cmp(&b.place));
    for labels in [&mut all.assumptions, &mut all.skipped] {
        labels.sort();
        labels.dedup();
    }
    all.declarations = Effect::merged(all.declarations);
    all.coverage.sort_by_key(|coverage| coverage.file);
    all.coverage.dedup_by_key(|coverage| coverage.file);
    for unit in all.coverage.iter().map(|coverage| &sources.file(coverage.file).ast) {
        all.contracts += unit.contracts.iter().filter(|it| it.kind != ContractKind::Interface).count();
        let items = unit.contracts.iter().map(|contract| &contract.items).chain([&unit.items]);
        all.functions += items.flat_map(|items| &items.functions).filter(|it| it.body.is_some()).count();
    }
    Outcome { typing: Typing::merged(typings, |_| true), reasoning: reasonings.into_iter().collect(), ..all }
}

pub(crate) fn keep_types(typing: &mut Typing, keeps: impl Fn(FileId) -> bool) {
    *typing = Typing::merged(vec![mem::take(typing)], keeps);
}
