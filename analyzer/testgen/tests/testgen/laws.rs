//! Tries a law on generated projects. `SEEDS=100..2000` tries others than the usual few.

use std::{collections::BTreeSet, env, ops::Range};

use clap::ValueEnum;
use sctype_testgen::{Fault, Generator, Planted, Project, shrink};

use crate::run::{Report, reports};

/// Why a law does not hold, if it does not.
pub type Law = Result<(), String>;

pub fn generator(seed: u64) -> Generator {
    Generator::new(seed).depth(1 + (seed % 3) as u32)
}

pub fn fault(seed: u64) -> Fault {
    Fault::value_variants()[seed as usize % Fault::value_variants().len()]
}

pub fn faulty(seed: u64) -> Project {
    generator(seed).fault(fault(seed)).generate()
}

fn seeds() -> Range<u64> {
    let Ok(range) = env::var("SEEDS") else { return 0..16 };
    let (first, end) = range.split_once("..").expect("SEEDS is a range, such as 0..1000");
    first.parse().unwrap()..end.parse().unwrap()
}

/// Shows every seed that fails, and the first of them shrunk.
pub fn for_all(generate: impl Fn(u64) -> Project, law: impl Fn(&Project, u64) -> Law) {
    let failures: Vec<_> =
        seeds().filter_map(|seed| Some((seed, law(&generate(seed), seed).err()?))).collect();
    let Some(&(seed, _)) = failures.first() else { return };
    let small = shrink(generate(seed), |project| law(project, seed).is_err());
    let generated = small.files.iter().filter(|file| file.text.contains("function hook"));
    let texts: String = generated.map(|file| format!("// {}\n{}", file.name, file.text)).collect();
    let list: String = failures.iter().map(|(seed, failure)| format!("seed {seed}: {failure}\n")).collect();
    panic!("{list}\nseed {seed}, shrunk: {}\n{texts}", law(&small, seed).unwrap_err());
}

/// There is one finding, of the fault's rule and at a planted place, or none without a fault.
pub fn exactly(project: &Project, fault: Option<Fault>) -> Law {
    at_planted_places(project, fault.as_slice())
}

/// Each fault gives one finding at a planted place of its own, and nothing else gives any.
pub fn at_planted_places(project: &Project, faults: &[Fault]) -> Law {
    let (found, planted) = (reports(project, &[]), project.faults());
    let place = |(report, fault): (&Report, &Fault)| {
        let is_there = |it: &Planted| it.file == report.file && it.lines.contains(&report.line);
        planted.iter().position(is_there).filter(|_| report.rule == fault.rule())
    };
    let places: BTreeSet<_> = found.iter().zip(faults).filter_map(place).collect();
    if found.len() == faults.len() && places.len() == faults.len() {
        return Ok(());
    }
    let found = Vec::from_iter(found.iter().map(|it| (it.rule, &it.file, it.line, &it.message)));
    Err(format!("planted {faults:?} at {planted:?}, found {found:?}"))
}
