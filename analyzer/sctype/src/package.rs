//! Checks each package with its own declarations, and then narrows the result to the named paths.
//!
//! The checker is never told what was named, so a file has the same findings in every run.

use std::collections::{BTreeMap, HashMap, HashSet};

use rayon::prelude::*;
use sctype_declare::{Declarations, Files, given_config, type_file_contract};
use sctype_findings::{Finding, Level, Outcome, Place, Rule};
use sctype_ir::Program;
use sctype_report::{Setting, Settings, Triage};
use sctype_syntax::{FileId, Package, Role, SourceFile, Sources};

use crate::{Error, Options, filter, merge, suppression};

/// One or more packages, ready for the checker.
pub(crate) struct Prepared {
    pub view: Sources,
    pub files: Files,
    pub declarations: Declarations,
}

/// The outcome of the whole run, after suppressions and levels.
pub(crate) fn check_all(options: &Options, sources: &mut Sources) -> Result<(Outcome, Triage), Error> {
    let (mut parts, mut annotations) = (Vec::new(), 0);
    for group in groups(options, sources)? {
        let whole = Prepared::new(options, sources, &group)?;
        annotations += whole.declarations.count;
        parts.extend(if group.len() == 1 { vec![whole] } else { whole.split(options, sources)? });
    }
    parts.retain(|part| part.view.packages.iter().any(|package| is_reported(package, sources)));

    let (outcomes, suppressed): (Vec<_>, Vec<_>) =
        parts.par_iter().map(|it| it.check(options, sources)).unzip();
    let mut settings = Settings::default();
    settings.filters.extend(options.filter_paths.iter().map(|it| Setting::new(it, filter::OPTION)));
    parts.iter().for_each(|part| part.describe(options, &mut settings));
    let triage = Triage { suppressed: suppressed.iter().sum(), settings, ..Triage::default() };
    Ok((Outcome { annotations, ..merge::outcomes(outcomes, sources) }, triage))
}

/// The packages that share an sctype.toml, or have none, if one of them is reported on.
pub(crate) fn groups(options: &Options, sources: &Sources) -> Result<Vec<Vec<Package>>, Error> {
    let given = given_config(&options.working_dir, &options.types).map_err(Error::Types)?;
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for package in &sources.packages {
        groups.entry(given.as_ref().or(package.config.as_ref())).or_default().push(package.clone());
    }
    Ok(groups.into_values().filter(|group| group.iter().any(|it| is_reported(it, sources))).collect())
}

fn is_reported(package: &Package, sources: &Sources) -> bool {
    package.files.iter().any(|&id| sources.file(id).role.is_reported())
}

impl Prepared {
    /// Also takes what `[paths]` filters out of `sources`.
    pub fn new(options: &Options, sources: &mut Sources, packages: &[Package]) -> Result<Self, Error> {
        let mut view = sources.view(packages);
        let files = Files::find(&options.working_dir, &options.types, &view).map_err(Error::Types)?;
        let declarations = files.read(&view);
        let own = packages.iter().flat_map(|package| package.files.iter().copied());
        let filtered: Vec<_> = own.filter(|&id| !declarations.paths.keeps(&view.file(id).path)).collect();
        filtered.iter().for_each(|id| view.files[id.0 as usize].role = Role::Support);
        filter::set_aside(sources, &filtered, files.config_name().unwrap_or_default())?;
        Ok(Self { view, files, declarations })
    }

    /// One for each package that is reported on. A file that several read may name things in any of
    /// them, so its problems are those of the joint reading.
    pub fn split(&self, options: &Options, sources: &Sources) -> Result<Vec<Self>, Error> {
        let reported: Vec<_> = self.view.packages.iter().filter(|it| is_reported(it, sources)).collect();
        let prepare = |package: &&Package| {
            let view = sources.view(std::slice::from_ref(package));
            let files = Files::find(&options.working_dir, &options.types, &view)?.sharing_config();
            Ok(Self { declarations: files.read(&view), files, view })
        };
        let mut parts: Vec<_> =
            reported.par_iter().map(prepare).collect::<Result<_, _>>().map_err(Error::Types)?;

        let mut seen: HashSet<_> = self.files.config_name().into_iter().collect();
        let names = parts.iter().flat_map(|part| part.files.names());
        let shared: HashSet<_> = names.filter(|name| !seen.insert(name)).map(str::to_owned).collect();
        let is_shared = |it: &Finding| matches!(&it.place, Place::Line { file, .. } if shared.contains(file));
        for part in &mut parts {
            part.declarations.problems.retain(|problem| !is_shared(problem));
            part.declarations
                .problems
                .extend(self.declarations.problems.iter().filter(|it| is_shared(it)).cloned());
        }
        Ok(parts)
    }

    /// Also counts the findings that are suppressed.
    fn check(&self, options: &Options, sources: &Sources) -> (Outcome, usize) {
        let redeclare = |edited: &Sources| Some(self.files.read(edited));
        let mut outcome = sctype_check::check_in_detail(
            &Program::build(&self.view),
            &self.declarations,
            &options.detail,
            (!options.skips_repairs).then_some(&redeclare),
        );
        self.narrow(&mut outcome, sources);
        let suppressed = suppression::apply(sources, &mut outcome);
        let levels: HashMap<_, _> = self.levels(options).map(|(rule, level, _)| (rule, level)).collect();
        outcome.findings.retain_mut(|finding| {
            let level = levels.get(&finding.rule).copied().unwrap_or(Some(finding.level));
            level.inspect(|&level| finding.level = level).is_some()
        });
        (outcome, suppressed)
    }

    fn narrow(&self, outcome: &mut Outcome, sources: &Sources) {
        let is_shown =
            |id: FileId| self.view.file(id).role != Role::Support && sources.file(id).role.is_reported();
        // Project code that is another package's, or beyond the named paths.
        let is_hidden = |id: FileId| !is_shown(id) && sources.file(id).role != Role::Support;
        let is_beyond = |contract: &str| {
            let declares = |file: &SourceFile| file.ast.contracts.iter().any(|it| it.name == contract);
            let homes = (0..).map(FileId).zip(&self.view.files).filter(|(_, file)| declares(file));
            homes.clone().any(|(id, _)| is_hidden(id)) && !homes.into_iter().any(|(id, _)| is_shown(id))
        };
        let keeps = |place: &Place| match place {
            Place::Source(id, _) => is_shown(*id),
            Place::Line { file, .. } => !type_file_contract(file).is_some_and(is_beyond),
        };
        outcome.findings.retain(|finding| keeps(&finding.place));
        outcome.reasoning.dismissed.retain(|finding| keeps(&finding.place));
        outcome.assumptions.retain(|label| keeps(&label.place));
        outcome.declarations.retain(|effect| keeps(&effect.place));
        outcome.coverage.retain(|coverage| is_shown(coverage.file));
        // `skipped` stays whole: a failure may have cost more than the place that it is told at.
        merge::keep_types(&mut outcome.typing, |id| !is_hidden(id));
    }

    /// With the source of each. The last for a rule wins.
    fn levels<'a>(&'a self, options: &'a Options) -> impl Iterator<Item = (Rule, Option<Level>, &'a str)> {
        let config = self.files.config_name().unwrap_or_default();
        let own = self.declarations.levels.iter().map(move |&(rule, level)| (rule, level, config));
        own.chain(options.levels.iter().map(|&(rule, level)| (rule, level, "--level")))
    }

    fn describe(&self, options: &Options, settings: &mut Settings) {
        settings.files.extend(self.files.names().map(str::to_owned));
        let levels: HashMap<_, _> = self.levels(options).map(|it| (it.0, it)).collect();
        let off = levels.into_values().filter(|(_, level, _)| level.is_none());
        settings.rules_off.extend(off.map(|(rule, _, source)| Setting::new(rule.name(), source)));
        let config = self.files.config_name().unwrap_or_default();
        settings.filters.extend(self.declarations.paths.described().map(|it| Setting::new(&it, config)));
    }
}
