//! Laws that hold on every generated project.

use clap::ValueEnum;
use sctype_testgen::{Fault, Generator, Project, Rewrite, Shape, shrink};

use crate::laws::{Law, exactly, fault, faulty, for_all, generator};
use crate::run::analyze;

#[test]
fn a_well_typed_project_gives_no_finding() {
    for_all(|seed| generator(seed).generate(), |project, _| exactly(project, None));
}

#[test]
fn every_shape_is_well_typed() {
    let shapes = Shape::value_variants().iter().filter(|&&shape| shape != Shape::Findings);
    let shape = |seed| *shapes.clone().cycle().nth(seed as usize).unwrap();
    for_all(
        |seed| generator(seed).shape(shape(seed)).lines(200).generate(),
        |project, _| exactly(project, None),
    );
}

#[test]
fn a_planted_fault_gives_one_finding_at_its_place() {
    for_all(faulty, |project, seed| exactly(project, Some(fault(seed))));
}

#[test]
fn the_order_of_files_does_not_matter() {
    for_all(faulty, |project, seed| says_the_same(project, Rewrite::ReorderFiles, seed));
}

#[test]
fn the_order_of_functions_does_not_matter() {
    for_all(faulty, |project, seed| says_the_same(project, Rewrite::ReorderFunctions, seed));
}

#[test]
fn layout_does_not_matter() {
    for_all(faulty, |project, seed| says_the_same(project, Rewrite::Reformat, seed));
}

#[test]
fn extracting_locals_keeps_the_finding() {
    for_all(faulty, |project, seed| exactly(&Rewrite::ExtractLocals.apply(project, seed), Some(fault(seed))));
}

#[test]
fn extracting_helpers_keeps_the_finding() {
    for_all(faulty, |project, seed| {
        exactly(&Rewrite::ExtractHelpers.apply(project, seed), Some(fault(seed)))
    });
}

#[test]
fn the_thread_count_does_not_matter() {
    for_all(faulty, |project, _| {
        let [one, many] = [1, 4].map(|threads| analyze(project, threads).report().json());
        if one == many { Ok(()) } else { Err(format!("{one}\nbecame\n{many}")) }
    });
}

#[test]
fn each_rewrite_changes_the_text() {
    use Rewrite::*;
    let project = generator(0).generate();
    for rewrite in [ReorderFiles, ReorderFunctions, Reformat, ExtractLocals, ExtractHelpers, RenameFunctions]
    {
        let rewritten = rewrite.apply(&project, 0);
        assert!(project.files.iter().any(|file| !rewritten.files.contains(file)), "{rewrite:?}");
    }
}

#[test]
fn shrinking_keeps_the_fault_and_little_else() {
    let project = Generator::new(1).lines(600).fault(Fault::DroppedScale).generate();
    let small = shrink(project, |project| project.parse().problems.is_empty());
    let functions = small.files.iter().map(|file| file.text.matches("function step").count());
    assert_eq!((small.files.len(), functions.sum(), small.faults().len()), (3, 1, 1));
    assert_eq!(exactly(&small, Some(Fault::DroppedScale)), Ok(()));
}

/// Compares all that does not name a place: findings, assumptions and counts.
fn says_the_same(project: &Project, rewrite: Rewrite, seed: u64) -> Law {
    let [before, after] = [project, &rewrite.apply(project, seed)].map(|project| {
        let outcome = analyze(project, 1).outcome;
        let findings = outcome
            .findings
            .iter()
            .map(|it| format!("{} in {}.{}: {}", it.rule.name(), it.contract, it.function, it.message));
        let assumptions = outcome.assumptions.iter().map(|it| format!("assumes {}", it.message));
        // Quotations of the source follow its layout, but names do not.
        let bare = |text: String| {
            let is_name = |part: &str| part.chars().all(|it| it.is_alphanumeric() || it == '_');
            let kept = text.split('`').enumerate().filter(|&(index, part)| index % 2 == 0 || is_name(part));
            kept.map(|(_, part)| part).collect::<String>()
        };
        let mut said: Vec<_> = findings.chain(assumptions).map(bare).collect();
        said.sort();
        let counts =
            outcome.coverage.iter().fold((0, 0), |sum, it| (sum.0 + it.checked, sum.1 + it.operations));
        (said, counts)
    });
    if before == after { Ok(()) } else { Err(format!("{before:?} became {after:?}")) }
}
