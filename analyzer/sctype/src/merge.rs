//! Joins the outcomes of several packages, whose files are numbered alike.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;

use sctype_findings::{Mention, Outcome, Rate, Typing};
use sctype_syntax::{FileId, Sources, ast::ContractKind};

/// Two packages may read one sctype.toml or deploy one file, so repeats are dropped.
pub(crate) fn outcomes(parts: Vec<Outcome>, sources: &Sources) -> Outcome {
    let (mut all, mut typings) = (Outcome::default(), Vec::new());
    for part in parts {
        let Outcome {
            mut findings,
            assumptions,
            skipped,
            coverage,
            typing,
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
        typings.push(typing);
    }
    all.findings.sort_by(|a, b| a.place.cmp(&b.place));
    for labels in [&mut all.assumptions, &mut all.skipped] {
        labels.sort();
        labels.dedup();
    }
    all.coverage.sort_by_key(|coverage| coverage.file);
    all.coverage.dedup_by_key(|coverage| coverage.file);
    for unit in all.coverage.iter().map(|coverage| &sources.file(coverage.file).ast) {
        all.contracts += unit.contracts.iter().filter(|it| it.kind != ContractKind::Interface).count();
        let items = unit.contracts.iter().map(|contract| &contract.items).chain([&unit.items]);
        all.functions += items.flat_map(|items| &items.functions).filter(|it| it.body.is_some()).count();
    }
    Outcome { typing: types(typings, |_| true), ..all }
}

pub(crate) fn keep_types(typing: &mut Typing, keeps: impl Fn(FileId) -> bool) {
    *typing = types(vec![mem::take(typing)], keeps);
}

/// The lists of a typing point into each other, so each index is looked up again by its place.
fn types(parts: Vec<Typing>, keeps: impl Fn(FileId) -> bool) -> Typing {
    let place = |mention: &Mention| (mention.file, mention.span);
    let unchecked = parts.iter().flat_map(|part| &part.unchecked).filter(|it| keeps(it.0)).copied();
    let unchecked = Vec::from_iter(BTreeSet::from_iter(unchecked));
    let (mut mentions, mut units, mut rates) = (Vec::new(), BTreeSet::new(), BTreeMap::<_, Vec<_>>::new());
    for part in parts {
        for Rate { from, to, mentions } in part.rates {
            rates.entry((from, to)).or_default().extend(mentions.iter().map(|&at| place(&part.mentions[at])));
        }
        for mention in part.mentions.into_iter().filter(|mention| keeps(mention.file)) {
            let blocks =
                mention.blocks.iter().filter_map(|&at| unchecked.binary_search(&part.unchecked[at]).ok());
            mentions.push(Mention { blocks: blocks.collect(), ..mention });
        }
        units.extend(part.units);
    }
    mentions.sort_by_key(place);
    mentions.dedup_by_key(|mention| place(mention));
    let rates = rates.into_iter().map(|((from, to), places)| {
        let found = places.iter().filter_map(|wanted| mentions.binary_search_by_key(wanted, place).ok());
        Rate { from, to, mentions: found.collect() }
    });
    let rates = rates.filter(|rate| !rate.mentions.is_empty()).collect();
    Typing { mentions, unchecked, units: units.into_iter().collect(), rates }
}
