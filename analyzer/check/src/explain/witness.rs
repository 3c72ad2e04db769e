//! Chooses the places that show most plainly where each side's type comes from.

use sctype_findings::{Label, Place};
use sctype_slice::Definition;
use sctype_syntax::{
    Role,
    ast::{Mutability, Span},
};

use super::case::{Case, Counted};
use crate::constraints::*;

const MAX_WITNESSES: usize = 4;
const MAX_DECLARATIONS: usize = 2;

/// Why a place is worth showing, the best reason first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Worth {
    /// An operand gets its value here.
    Formula,
    /// Other code uses the same value or fills the same slot, and the two disagree.
    Sibling,
    /// A standard fixes a type here, or a factor changes it.
    Origin,
    /// Two values meet, or one is stored.
    Meeting,
    /// It only hands a value on.
    Passage,
    /// It takes part, but says little. It is shown only if nothing else is.
    Bare,
}

struct Witness {
    worth: Worth,
    /// Whether its type is neither side's, it is in another file, and in another function.
    distance: (bool, bool, bool),
    shows_needed_type: bool,
    label: Label,
}

impl Case<'_, '_> {
    /// The places to show beside the finding, which is shown `at` a site.
    pub fn witnesses(&self, at: &Site) -> Vec<Label> {
        let mut ranked: Vec<_> =
            self.assignments().chain(self.testimonies()).chain(self.precedents()).collect();
        if ranked.iter().any(|witness| witness.worth != Worth::Bare) || !self.declarations().is_empty() {
            ranked.retain(|witness| witness.worth != Worth::Bare);
        }
        ranked.sort_by_key(|witness| (witness.worth, witness.distance));
        // The best for each side comes before a second one for either.
        let other_side = ranked.iter().position(|witness| {
            witness.shows_needed_type != ranked[0].shows_needed_type && witness.worth <= Worth::Passage
        });
        if let Some(position) = other_side {
            ranked[1..=position].rotate_right(1);
        }
        let line = |place: &Place| match *place {
            Place::Source(file, span) => {
                Some((file, self.explainer.program.sources.file(file).position(span.start).0))
            }
            Place::Line { .. } => None,
        };
        let (mut lines, mut labels) = (vec![line(&at.place())], Vec::<Label>::new());
        for Witness { worth, label, .. } in ranked {
            let is_new = !lines.contains(&line(&label.place))
                && labels.iter().all(|other| other.message != label.message);
            if is_new
                && labels.len() < if worth == Worth::Passage { MAX_WITNESSES / 2 } else { MAX_WITNESSES }
            {
                lines.push(line(&label.place));
                labels.push(label);
            }
        }
        let token = self.needed_token().filter(|label| !lines.contains(&line(&label.place)));
        self.declarations().into_iter().take(MAX_DECLARATIONS).chain(labels).chain(token).collect()
    }

    fn testimonies(&self) -> impl Iterator<Item = Witness> {
        let sides = self.sides.map(|side| self.phrase(side));
        self.others().filter_map(move |(constraint, site, ty)| {
            let (worth, message) = self.testimony(constraint, ty).filter(|_| self.is_visible(site))?;
            let phrase = self.phrase(ty);
            let is_aside = !sides.contains(&phrase) && self.factor_in(constraint).is_none();
            let is_far = site.function != self.site.function && !self.constraints.rescales(constraint);
            Some(Witness {
                worth: match worth {
                    _ if self.is_plumbing(constraint) || self.is_earlier_value(constraint) => Worth::Bare,
                    // A type that is neither side's is a step on the way, and explains little alone.
                    Worth::Origin | Worth::Meeting if is_aside && is_far && self.view.is_coarse() => {
                        Worth::Passage
                    }
                    _ => worth,
                },
                distance: (is_aside, site.file != self.site.file, is_far),
                shows_needed_type: phrase == sides[0],
                label: self.explainer.label(constraint.site, message),
            })
        })
    }

    /// The faulty variable as it was before it was assigned again would seem to contradict the finding.
    fn is_earlier_value(&self, constraint: &Constraint) -> bool {
        let site = &self.constraints.sites[constraint.site];
        matches!(site.kind, SiteKind::Modelled { .. })
            && site.function == self.site.function
            && constraint.right != self.constraint().right
            && self.explainer.text(site.file, site.span) == self.text(1)
    }

    /// The checks inside a helper such as `mulDiv` say nothing of this use of it.
    fn is_plumbing(&self, constraint: &Constraint) -> bool {
        let function =
            self.constraints.sites[constraint.site].function.filter(|&id| Some(id) != self.site.function);
        let function = function.map(|id| self.explainer.program[id].ast);
        function.is_some_and(|function| {
            function.mutability == Mutability::Pure && self.is_arithmetic(function.name)
        })
    }

    /// The formulas of the operands, unless one is a standard call, which speaks for itself.
    fn assignments(&self) -> impl Iterator<Item = Witness> {
        let is_call = |span: Span, side| {
            self.others().any(|(_, site, _)| {
                matches!(site.kind, SiteKind::Result { .. })
                    && site.file == self.site.file
                    && span.contains(site.span)
                    && !self.is_rescaled(side)
            })
        };
        [1, 0].into_iter().filter_map(move |side| {
            let (_, label) = self.assignment(side).filter(|found| !is_call(found.0, side))?;
            let worth = match (self.phrase(self.sides[side]), side) {
                (None, _) if !self.is_computed(side) => Worth::Passage,
                (_, 1) => Worth::Formula,
                (Some(_), _) => Worth::Origin,
                (None, _) => Worth::Meeting,
            };
            Some(Witness { worth, distance: Default::default(), shows_needed_type: side == 0, label })
        })
    }

    /// The uses that decide how the type of a slot depends on its keys.
    fn precedents(&self) -> impl Iterator<Item = Witness> {
        let families = |constraint: &Constraint| self.constraints.families(constraint).collect::<Vec<_>>();
        let own = families(self.constraint());
        let precedents = self.conflict.precedents.iter().map(|&index| self.constraints.get(index));
        precedents.filter(|constraint| self.is_visible(&self.constraints.sites[constraint.site])).map(
            move |constraint| {
                let (worth, message) = match families(constraint).iter().any(|family| own.contains(family)) {
                    true => {
                        (Worth::Meeting, "the same stored value gets its type from uses such as this one")
                    }
                    false => (Worth::Bare, "uses such as this one give a stored value its type"),
                };
                let label = self.explainer.label(constraint.site, message.to_owned());
                Witness { worth, distance: (true, true, true), shows_needed_type: false, label }
            },
        )
    }

    /// Where the function reads the token that a standard call counts in, such as the first of a path.
    fn needed_token(&self) -> Option<Label> {
        let (SiteKind::Modelled { function }, Some(scene)) = (self.site.kind, self.scene) else {
            return None;
        };
        let Counted::In(Atom::Token(token)) = self.exchange()?.needed else { return None };
        let id = scene.address(token)?;
        let is_read = matches!(scene.flow.definition(id), Definition::Result(..));
        let place = Place::Source(self.site.file, scene.flow.span(id).filter(|_| is_read)?);
        Some(Label { place, message: format!("`{function}` counts in this token") })
    }

    /// The lines of sctype.toml and the comments that take part, first those about the faulty place.
    fn declarations(&self) -> Vec<Label> {
        let own = self.constraint();
        let mut annotations: Vec<_> = (self.others())
            .filter_map(|(constraint, site, _)| {
                let id = site.kind.annotation()?;
                (constraint.site != own.site).then_some((constraint.right != own.left, id))
            })
            .collect();
        annotations.sort_by_key(|annotation| annotation.0);
        let mut labels = Vec::<Label>::new();
        for (_, id) in annotations {
            let place = self.constraints.annotation_places[id.index as usize].clone();
            // A signature declares several types, and one alone would seem to contradict the others.
            let is_signature = matches!(&place, Place::Line { text, .. } if text.contains("->"));
            let gives = self
                .constraints
                .annotation_texts
                .get(&id)
                .filter(|_| !is_signature)
                .map(|ty| format!(" as `{ty}`"));
            if labels.iter().all(|label| label.place != place) {
                labels.push(Label { place, message: format!("declared here{}", gives.unwrap_or_default()) });
            }
        }
        labels
    }

    fn is_visible(&self, site: &Site) -> bool {
        !matches!(site.kind, SiteKind::Annotation { .. })
            && site.span.end != 0
            && self.explainer.program.sources.file(site.file).role != Role::Support
    }
}
