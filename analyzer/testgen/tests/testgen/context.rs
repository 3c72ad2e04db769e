//! A finding depends on what the code means, and not on its copies, names or neighbours.
//!
//! A generated project has evidence to spare, so each law is also tried on the frugal ones in `programs/`.

use std::{fs, path::Path};

use sctype_testgen::{Fault, File, Project, Rewrite};

use crate::laws::{Law, at_planted_places, exactly, fault, faulty, for_all};
use crate::run::{Report, reports};

const WRITTEN: [(&str, Fault); 3] = [
    ("two_tokens", Fault::MixedUnits),
    ("spread", Fault::DroppedScale),
    ("outside_quote", Fault::DroppedScale),
];

#[test]
fn each_written_program_gives_its_finding() {
    for (name, fault) in WRITTEN {
        assert_eq!(exactly(&written(name), Some(fault)), Ok(()), "{name}");
    }
}

#[test]
fn a_second_version_keeps_the_finding_in_both_copies() {
    everywhere(|project, fault| at_planted_places(&project.with_second_version(), &[fault; 2]));
}

#[test]
fn the_same_slip_in_two_functions_gives_two_findings() {
    everywhere(|project, fault| at_planted_places(&project.with_slip_repeated(), &[fault; 2]));
}

#[test]
fn naming_one_file_gives_it_the_same_findings() {
    everywhere(|project, _| {
        // Outside any project, a named file stands alone.
        let mut project = project.clone();
        project.files.push(File { name: "foundry.toml".to_owned(), text: String::new() });
        let (project, whole) = (&project, reports(&project, &[]));
        project.files.iter().filter(|file| file.name.ends_with(".sol")).try_for_each(|file| {
            same(&whole, &reports(project, &[&file.name]), |name| name == file.name)
                .map_err(|failure| format!("naming {}: {failure}", file.name))
        })
    });
}

#[test]
fn the_names_of_functions_do_not_matter() {
    everywhere(|project, _| {
        let before = reports(project, &[]);
        // Each seed puts the names in another order.
        let renamed = |seed| Rewrite::RenameFunctions.apply(project, seed);
        (0..2).try_for_each(|seed| same(&before, &reports(&renamed(seed), &[]), |_| true))
    });
}

#[test]
fn an_unrelated_package_changes_no_finding() {
    everywhere(|project, _| {
        let (alone, declared) = (reports(project, &[]), project.with_unrelated_package());
        // Without its settings, only the lack of imports marks the folder as another package.
        let mut bare = declared.clone();
        bare.files.retain(|file| file.name.ends_with(".sol"));
        [("with", declared), ("without", bare)].iter().try_for_each(|(has, both)| {
            same(&alone, &reports(both, &[]), |name| !name.starts_with(Project::UNRELATED))
                .map_err(|failure| format!("{has} settings: {failure}"))
        })
    });
}

fn everywhere(law: impl Fn(&Project, Fault) -> Law) {
    let broken = |&(name, fault)| Some(format!("{name}: {}\n", law(&written(name), fault).err()?));
    let failures: String = WRITTEN.iter().filter_map(broken).collect();
    assert!(failures.is_empty(), "{failures}");
    for_all(faulty, |project, seed| law(project, fault(seed)));
}

fn written(name: &str) -> Project {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let own = fs::read_dir(root.join("tests/programs").join(name)).unwrap().map(|it| it.unwrap().path());
    let files = own.chain([root.join("contracts/Common.sol")]).map(|path| File {
        name: path.file_name().unwrap().to_str().unwrap().to_owned(),
        text: fs::read_to_string(path).unwrap(),
    });
    Project { files: files.collect() }
}

fn same(before: &[Report], after: &[Report], is_compared: impl Fn(&str) -> bool) -> Law {
    let [before, after] = [before, after].map(|reports| {
        let compared = reports.iter().filter(|it| is_compared(&it.file));
        Vec::from_iter(compared.map(|it| (&it.file, it.line, it.rule, it.level)))
    });
    if before == after { Ok(()) } else { Err(format!("{before:?} became {after:?}")) }
}
