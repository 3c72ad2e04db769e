//! Puts the verdicts into words, in the names of the source.

mod case;
mod conflict;
mod effect;
mod example;
mod expectations;
mod formula;
mod lints;
mod meaning;
mod names;
mod origin;
mod phrase;
mod proposal;
mod scale;
mod scene;
mod spellings;
mod statement;
mod testimony;
mod witness;

use sctype_findings::{Confidence, Finding, Label, Level, Place, Repair, Rule};
use sctype_ir::Program;
use sctype_lexicon::Lexicon;
use sctype_syntax::{FileId, ast::Span};

use self::case::Case;
pub use self::{scene::Scenes, spellings::spellings};
use crate::{
    constraints::*,
    triage::{Conflict, Costs, Subject, Verdict},
};

#[derive(Clone, Copy)]
pub struct Explainer<'a, 's> {
    pub program: &'a Program<'s>,
    pub lexicon: &'a Lexicon,
    pub constraints: &'a Constraints,
}

impl Explainer<'_, '_> {
    /// A verdict that is not to be reported is worded as a warning.
    pub fn verdict(&self, verdict: &Verdict, scenes: &Scenes) -> Finding {
        let (mut finding, conflict) = match &verdict.subject {
            Subject::Lint(index) => (self.lint(&self.constraints.lints[*index]), String::new()),
            Subject::Conflict(conflict) => {
                let case = Case::new(self, scenes, conflict, verdict.signs.slip());
                let mut finding = case.finding();
                finding.related.extend(self.repeats(conflict));
                finding.notes.extend(self.heir(conflict));
                (finding, case.signature())
            }
        };
        let (costs, level) = (Costs::measured(), verdict.level.unwrap_or(Level::Warning));
        let condition = verdict.assumption.as_ref().filter(|_| level == Level::Warning);
        finding.notes.extend(
            condition.and_then(|it| self.assumption(it)).map(|it| format!("the code is right if {it}")),
        );
        let signs = verdict.signs.iter().map(|(sign, amount)| sctype_findings::Sign {
            key: sign.key(),
            text: sign.text(),
            amount,
            weight: costs.weight(sign),
        });
        Finding {
            level,
            confidence: match level {
                Level::Error => Confidence::High,
                Level::Warning if verdict.margin >= costs.warning.midpoint(costs.error) => Confidence::Medium,
                Level::Warning => Confidence::Low,
            },
            margin: (verdict.margin * 10.0).round() as i32,
            evidence: verdict.evidence,
            conflict: if conflict.is_empty() { verdict.signs.slip().key().to_owned() } else { conflict },
            signs: signs.collect(),
            ..finding
        }
    }

    /// The other lines of the function that have the faulty formula, and so need the same edit.
    fn repeats(&self, conflict: &Conflict) -> Vec<Label> {
        let sites = &self.constraints.sites;
        let (own, site) = (self.constraints.get(conflict.constraint), &sites[conflict.site]);
        let source = self.program.sources.file(site.file);
        let mut lines = vec![source.position(site.span.start).0];
        let of_entry = self.constraints.of_entry(own.entry).iter().take_while(|_| own.multiplies());
        let same = of_entry.filter(|it| {
            it.basis == Basis::Code
                && it.right == own.right
                && sites[it.site].function == site.function
                && sites[it.site].kind.is_operation()
        });
        let is_new = |it: &&Constraint| {
            let line = source.position(sites[it.site].span.start).0;
            !lines.contains(&line) && {
                lines.push(line);
                true
            }
        };
        same.filter(is_new).map(|it| self.label(it.site, "the same formula is used here")).collect()
    }

    /// Names the contract that a conflict arises in, if that is one of several that inherit the function.
    fn heir(&self, conflict: &Conflict) -> Option<String> {
        let visit = &self.constraints.visits[self.constraints.get(conflict.constraint).visit? as usize];
        let Term::Instance(heir) = self.constraints.terms[visit.this] else { return None };
        let (program, function) = (self.program, &self.program[visit.function]);
        let base = function.home.contract.filter(|&it| it != heir && program.derives_from(heir, it))?;
        program.heirs(base).find(|&other| !program.derives_from(heir, other) && other != heir)?;
        Some(format!("this arises in `{}`, which inherits `{}`", program[heir].ast.name, function.ast.name))
    }

    /// The edits that may repair a finding, the likeliest first.
    pub fn proposals(&self, verdict: &Verdict, scenes: &Scenes) -> Vec<Repair> {
        match &verdict.subject {
            Subject::Lint(index) => Vec::from_iter(self.power_for_digits(&self.constraints.lints[*index])),
            Subject::Conflict(conflict) => {
                Case::new(self, scenes, conflict, verdict.signs.slip()).proposals()
            }
        }
    }

    fn finding(&self, rule: Rule, site: &Site, message: String) -> Finding {
        let function = site.function.map(|id| &self.program[id]);
        let source = self.program.sources.file(site.file);
        let (contract, _) = source.ast.enclosing(site.span);
        let (variable, statement) =
            statement::head(&source.text, function.map(|function| function.ast), site.span);
        Finding {
            contract: contract.map(|contract| contract.name.to_string()).unwrap_or_default(),
            function: function.map(|function| function.ast.name.to_string()).unwrap_or_default(),
            variable,
            statement,
            ..Finding::without_statement(rule, Place::Source(site.file, site.span), message)
        }
    }

    fn operands(&self, site: &Site, messages: [String; 2]) -> Vec<Label> {
        let labelled = site.operands.into_iter().zip(messages).filter(|operand| !operand.1.is_empty());
        labelled
            .filter_map(|(span, message)| Some(Label { place: Place::Source(site.file, span?), message }))
            .collect()
    }

    fn label(&self, site: SiteId, message: impl Into<String>) -> Label {
        self.constraints.sites[site].label(message)
    }

    /// Source text on one line, shortened to fit in a sentence.
    pub fn text(&self, file: FileId, span: Span) -> String {
        statement::shortened(&statement::one_line(&self.program.sources.file(file).text, span))
    }
}
