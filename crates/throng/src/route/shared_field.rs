//! What several requests have in common, so that the work is done once.

use std::collections::BTreeMap;

use super::path::{Origin, Route};
use super::smoothing::{Smoother, Vertex};
use crate::collections::Pages;
use crate::geometry::{Area, Clearance};
use crate::map::Edit;
use crate::nav::Grid;
use crate::search::{FlowField, Goal};
use crate::work::Work;

/// More edits than this in one tick are taken to have touched every field.
const MOST_EDITS_READ: usize = 256;

#[derive(Debug)]
pub(crate) enum Shared {
    /// For requests with one goal.
    Goal(Box<SharedField>),
    /// The routes that were searched for members of a group.
    Group(Vec<Route>),
}

/// The ways to one goal, both tile by tile and smoothed.
#[derive(Debug, Default)]
pub(crate) struct SharedField {
    pub field: FlowField,
    /// The view as the field began.
    pub(super) origin: Option<Origin>,
    pub(super) tails: Tails,
}

impl SharedField {
    /// Catches up with the grid's edits, if all lie clear of what it has read. It is then as good as new.
    pub fn outlasts_edits(&mut self, grid: &Grid, goal: &Goal) -> Option<()> {
        let origin = self.origin.as_mut().filter(|it| it.tile == grid.origin())?;
        let view = grid.ready_view(&origin.class)?;
        let mut edits =
            view.edit_log.since(origin.edits).filter(|it| it.len() <= MOST_EDITS_READ)?;
        // A link may lead from anywhere to what it has read.
        let is_near = |Edit { cells, .. }| {
            self.field.may_have_read(cells)
                || goal.may_depend_on(view, cells)
                || view.hops.has_end_in(cells)
        };
        let is_clear = !goal.may_depend_on(view, Area::EMPTY) && !edits.any(is_near);
        is_clear.then(|| origin.edits = view.edit_log.edits())
    }
}

/// The smoothed ends of routes to one goal, as a tree. Routes that meet at a turn go the same way
/// from there, so a new one need only be smoothed as far as the first turn that is known.
#[derive(Debug, Default)]
pub(super) struct Tails {
    vertices: Pages<(Vertex, Option<Tail>)>,
    by_turn: BTreeMap<(u64, [i32; 2]), Tail>,
}

/// A vertex, and all those from there to the goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Tail(u32);

impl Tails {
    /// About 2 MB. Those nearest the goal, which most routes share, are in by then.
    const MOST_KNOTS: usize = 1 << 16;

    pub fn at_turn(&self, vertex: Vertex, clearance: Clearance, work: &mut Work) -> Option<Tail> {
        work.charge(1);
        self.by_turn.get(&key(vertex, clearance)).copied()
    }

    fn split(&self, Tail(index): Tail) -> (Vertex, Option<Tail>) {
        self.vertices[index as usize]
    }

    /// Puts a vertex before a tail, unless there is no more room.
    fn prepend(
        &mut self,
        vertex: Vertex,
        rest: Option<Tail>,
        clearance: Clearance,
    ) -> Option<Tail> {
        let tail =
            (self.vertices.len() < Self::MOST_KNOTS).then(|| Tail(self.vertices.len() as u32))?;
        self.vertices.push((Vertex { is_turn: false, ..vertex }, rest));
        if vertex.is_turn {
            self.by_turn.entry(key(vertex, clearance)).or_insert(tail);
        }
        Some(tail)
    }
}

fn key(vertex: Vertex, clearance: Clearance) -> (u64, [i32; 2]) {
    (clearance.planned().to_bits(), vertex.point.to_array())
}

/// How far a route has got with taking a tail that is smoothed already, and with leaving its own.
#[derive(Clone, Copy, Debug, Default)]
pub(super) enum Splice {
    #[default]
    Seeking,
    /// Its vertices are fed until two in a row stay. This has the one before the last that was fed.
    Feeding {
        last: Tail,
        before: Option<Tail>,
    },
    /// So many vertices are its own, and lead to a known tail. `next` is still to be appended.
    Appending {
        next: Option<Tail>,
        own: usize,
        known: Tail,
    },
    /// So many are still to be put before that tail.
    Recording {
        own: usize,
        known: Option<Tail>,
    },
    Done,
}

impl Splice {
    /// Takes one step, once every turn has been dealt with and the string is taut.
    pub fn next(
        self,
        string: &mut Smoother,
        tails: &mut Tails,
        clearance: Clearance,
        work: &mut Work,
    ) -> Self {
        match self {
            Self::Seeking => Self::Recording { own: string.len(), known: None },
            Self::Feeding { last, before } => {
                let has_stayed = |&before: &Tail| {
                    string.len() > 1
                        && string.point(string.len() - 2) == tails.split(before).0.point
                };
                match (before.filter(has_stayed), tails.split(last).1) {
                    (Some(known), next) => Self::Appending { next, own: string.len() - 2, known },
                    (None, None) => Self::Recording { own: string.len() - 1, known: Some(last) },
                    (None, Some(next)) => {
                        string.feed(tails.split(next).0);
                        Self::Feeding { last: next, before: Some(last) }
                    }
                }
            }
            Self::Appending { next: Some(next), own, known } => {
                let (vertex, next) = tails.split(next);
                string.append(vertex);
                Self::Appending { next, own, known }
            }
            Self::Appending { next: None, own, known } => {
                Self::Recording { own, known: Some(known) }
            }
            Self::Recording { own, known } => {
                work.charge(1);
                // A wall or a link pins the string, and a tail holds neither.
                let vertex = own.checked_sub(1).and_then(|index| string.free_vertex(index));
                match vertex.and_then(|vertex| tails.prepend(vertex, known, clearance)) {
                    Some(longer) => Self::Recording { own: own - 1, known: Some(longer) },
                    None => Self::Done,
                }
            }
            Self::Done => Self::Done,
        }
    }
}
