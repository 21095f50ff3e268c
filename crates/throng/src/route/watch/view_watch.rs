//! The watch over one view: filing routes, and matching edits against them.

use std::collections::VecDeque;
use std::sync::Arc;
use std::task::{Poll, ready};

use super::entries::{Piece, ShortcutArea};
use super::spatial_index::{Cursor, SpatialIndex};
use super::subject::{Alert, Concern, Subjects, WatchId};
use crate::map::{AgentClass, Change, Edit, Revision};
use crate::nav::{Grid, View};
use crate::work::Work;

/// A route that was found more edits ago than this is not matched against each of them.
const EDITS_WORTH_READING: usize = 256;

/// The reading of one edit. One that is `None` stands for edits that were missed.
#[derive(Clone, Copy, Debug)]
struct EditScan {
    edit: Option<Edit>,
    has_read_pieces: bool,
    cursor: Cursor,
}

#[derive(Debug)]
pub(super) struct ViewWatch {
    pub class: Arc<AgentClass>,
    /// How many subjects it has.
    pub count: usize,
    unfiled: VecDeque<WatchId>,
    /// The next leg, and piece of it, of the first unfiled route.
    filing: (usize, u32),
    pieces: SpatialIndex<Piece>,
    shortcut_areas: SpatialIndex<ShortcutArea>,
    seen: Revision,
    scan: Option<EditScan>,
    has_filed: bool,
}

impl ViewWatch {
    pub fn new(class: Arc<AgentClass>) -> Self {
        Self {
            class,
            count: 0,
            unfiled: VecDeque::new(),
            filing: (0, 0),
            pieces: SpatialIndex::new(),
            shortcut_areas: SpatialIndex::new(),
            seen: Revision::default(),
            scan: None,
            has_filed: false,
        }
    }

    pub fn enqueue<K>(&mut self, id: WatchId, subjects: &Subjects<K>) {
        // With no edits and no spare time, nothing else would ever shorten the list.
        if self.unfiled.len() == self.unfiled.capacity() {
            self.unfiled.retain(|&id| subjects.contains_key(id));
            self.unfiled.reserve(self.unfiled.len());
            self.filing = (0, 0);
        }
        self.unfiled.push_back(id);
        self.count += 1;
    }

    pub fn upkeep<K: Copy>(
        &mut self,
        subjects: &mut Subjects<K>,
        grid: &Grid,
        is_spare: bool,
        work: &mut Work,
        alerts: &mut Vec<Alert<K>>,
    ) {
        // A grid that has replaced ours may lack the view. Followers find that out by themselves.
        let Some(view) = grid.ready_view(&self.class) else { return };
        if !self.has_filed {
            self.seen = view.edit_log.edits();
        }
        while !work.is_spent() {
            if let Some(scan) = self.scan.take().or_else(|| self.next_scan(view)) {
                self.scan = Some(scan);
                if self.read(subjects, view, work, alerts).is_ready() {
                    self.scan = None;
                }
                continue;
            }
            let Some(&id) = self.unfiled.front() else { return };
            match subjects.get(id) {
                Some(subject) if is_spare || subject.seen != view.edit_log.edits() => {
                    if self.file_next(subjects, id, view, work, alerts).is_pending() {
                        continue;
                    }
                }
                None => work.charge_eighths(1),
                _ => return,
            }
            self.unfiled.pop_front();
            self.filing = (0, 0);
        }
    }

    fn next_scan(&mut self, view: &View) -> Option<EditScan> {
        let edit = match view.edit_log.since(self.seen) {
            Some(mut edits) => Some(edits.next()?),
            None => None,
        };
        self.seen = if edit.is_some() { self.seen.next() } else { view.edit_log.edits() };
        Some(EditScan { edit, has_read_pieces: false, cursor: Cursor::default() })
    }

    fn read<K: Copy>(
        &mut self,
        subjects: &mut Subjects<K>,
        view: &View,
        work: &mut Work,
        alerts: &mut Vec<Alert<K>>,
    ) -> Poll<()> {
        let Some(EditScan { edit, has_read_pieces, cursor }) = &mut self.scan else {
            return Poll::Ready(());
        };
        let (edit, cells) = (*edit, edit.map(|edit| edit.cells));
        let change = edit.map(|edit| edit.change);
        if !*has_read_pieces && matches!(change, None | Some(Change::Closed | Change::Dearer)) {
            ready!(self.pieces.scan(cells, cursor, work, |piece, work| {
                piece.take_up(subjects, view, edit, work, alerts)
            }));
            (*has_read_pieces, *cursor) = (true, Cursor::default());
        }
        let cells = match change {
            // No later edit may come to clear out what was filed on ground that has gone.
            Some(Change::Closed) if cells.is_some_and(|it| it.count() > 1) => {
                let is_alive =
                    |area: &ShortcutArea, _: &mut Work| subjects.contains_key(area.subject);
                return self.shortcut_areas.scan(cells, cursor, work, is_alive);
            }
            Some(Change::Closed | Change::Dearer | Change::Marked) => return Poll::Ready(()),
            Some(Change::Cheaper) => cells,
            Some(Change::Shortcut) | None => None,
        };
        let distance = view.topology.distance(view.cheapest());
        self.shortcut_areas.scan(cells, cursor, work, |area, work| {
            let is_hit = area.minds(edit) && cells.is_none_or(|cells| area.meets(distance, cells));
            if is_hit && let Some(subject) = subjects.get_mut(area.subject) {
                subject.alert(Concern::Shortcut, work, alerts);
            }
            !is_hit && subjects.contains_key(area.subject)
        })
    }

    /// Files one piece of a subject's route, or lastly its shortcut area.
    fn file_next<K: Copy>(
        &mut self,
        subjects: &mut Subjects<K>,
        id: WatchId,
        view: &View,
        work: &mut Work,
        alerts: &mut Vec<Alert<K>>,
    ) -> Poll<()> {
        self.has_filed = true;
        let (subject, (leg, part)) = (&subjects[id], self.filing);
        if let Some((piece, is_last)) = Piece::of(subject, leg, part) {
            self.filing = if is_last { (leg + 1, 0) } else { (leg, part + 1) };
            if subject.route.as_ref().is_some_and(|route| route.checked != view.edit_log.closings())
            {
                piece.take_up(subjects, view, None, work, alerts);
            }
            let is_alive = |piece: &Piece| subjects.contains_key(piece.subject);
            self.pieces.insert(piece.bounds(view), piece, is_alive, work);
            return Poll::Pending;
        }
        let (area, distance) =
            (ShortcutArea::of(subject, view, work), view.topology.distance(view.cheapest()));
        let missed =
            view.edit_log.since(subject.seen).filter(|edits| edits.len() <= EDITS_WORTH_READING);
        let may_gain = missed.is_none_or(|mut edits| {
            work.charge_eighths(edits.len() as u32);
            edits.any(|edit @ Edit { cells, change, .. }| match change {
                _ if !area.minds(Some(edit)) => false,
                Change::Closed | Change::Marked => false,
                // Ground that got dearer during the search makes other ways better by comparison.
                Change::Dearer => subject.route.is_some() && area.meets(distance, cells),
                Change::Cheaper => area.meets(distance, cells),
                Change::Shortcut => true,
            })
        });
        match may_gain {
            true => subjects[id].alert(Concern::Shortcut, work, alerts),
            false => {
                let is_alive = |area: &ShortcutArea| subjects.contains_key(area.subject);
                self.shortcut_areas.insert(area.bounds(view), area, is_alive, work);
            }
        }
        Poll::Ready(())
    }
}
