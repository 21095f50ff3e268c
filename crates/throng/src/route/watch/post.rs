//! The watch over one view: filing routes, and matching edits against them.

use std::collections::VecDeque;
use std::sync::Arc;
use std::task::{Poll, ready};

use super::entries::{Hope, Piece};
use super::index::{Cursor, Index};
use super::{Alert, Concern, Handle, Subject};
use crate::grid::{Change, Edit, Grid, Mover, Revision, View};
use crate::work::Work;

/// A route that was found more edits ago than this is not matched against each of them.
const EDITS_WORTH_READING: usize = 256;

/// The reading of one edit. One that is `None` stands for edits that were missed.
#[derive(Clone, Copy, Debug)]
struct Reading {
    edit: Option<Edit>,
    has_read_pieces: bool,
    cursor: Cursor,
}

#[derive(Debug)]
pub(super) struct Post<K> {
    pub mover: Arc<Mover>,
    pub subjects: Arc<()>,
    unfiled: VecDeque<Handle<K>>,
    /// The next leg, and piece of it, of the first unfiled route.
    filing: (usize, u32),
    pieces: Index<Piece<K>>,
    hopes: Index<Hope<K>>,
    seen: Revision,
    reading: Option<Reading>,
    has_filed: bool,
}

impl<K: Copy> Post<K> {
    pub fn new(mover: Arc<Mover>) -> Self {
        Self {
            mover,
            subjects: Arc::new(()),
            unfiled: VecDeque::new(),
            filing: (0, 0),
            pieces: Index::new(),
            hopes: Index::new(),
            seen: Revision::default(),
            reading: None,
            has_filed: false,
        }
    }

    pub fn is_deserted(&self) -> bool {
        Arc::strong_count(&self.subjects) == 1
    }

    pub fn enlist(&mut self, subject: Handle<K>) {
        // With no edits and no spare time, nothing else would ever shorten the list.
        if self.unfiled.len() == self.unfiled.capacity() {
            self.unfiled.retain(|subject| subject.strong_count() > 0);
            self.unfiled.reserve(self.unfiled.len());
            self.filing = (0, 0);
        }
        self.unfiled.push_back(subject);
    }

    pub fn upkeep(
        &mut self,
        grid: &Grid,
        is_spare: bool,
        work: &mut Work,
        alerts: &mut Vec<Alert<K>>,
    ) {
        // A grid that has replaced ours may lack the view. Followers find that out by themselves.
        let Some(view) = grid.ready_view(&self.mover) else { return };
        if !self.has_filed {
            self.seen = view.journal.edits();
        }
        while !work.is_spent() {
            if let Some(reading) = self.reading.take().or_else(|| self.next_reading(view)) {
                self.reading = Some(reading);
                if self.read(view, work, alerts).is_ready() {
                    self.reading = None;
                }
                continue;
            }
            match self.unfiled.front().map(Handle::upgrade) {
                Some(Some(subject)) if is_spare || subject.seen != view.journal.edits() => {
                    if self.file_next(view, &subject, work, alerts).is_pending() {
                        continue;
                    }
                }
                Some(None) => work.charge_crumbs(1),
                _ => return,
            }
            self.unfiled.pop_front();
            self.filing = (0, 0);
        }
    }

    fn next_reading(&mut self, view: &View) -> Option<Reading> {
        let edit = match view.journal.since(self.seen) {
            Some(mut edits) => Some(edits.next()?),
            None => None,
        };
        self.seen = if edit.is_some() { self.seen.next() } else { view.journal.edits() };
        Some(Reading { edit, has_read_pieces: false, cursor: Cursor::default() })
    }

    fn read(&mut self, view: &View, work: &mut Work, alerts: &mut Vec<Alert<K>>) -> Poll<()> {
        let Some(Reading { edit, has_read_pieces, cursor }) = &mut self.reading else {
            return Poll::Ready(());
        };
        let (edit, cell) = (*edit, edit.map(|edit| edit.cell));
        let change = edit.map(|edit| edit.change);
        if !*has_read_pieces && matches!(change, None | Some(Change::Closed | Change::Dearer)) {
            ready!(self.pieces.scan(cell, cursor, work, |piece, work| {
                piece.take_up(view, edit, work, alerts)
            }));
            (*has_read_pieces, *cursor) = (true, Cursor::default());
        }
        let cell = match change {
            Some(Change::Closed | Change::Dearer | Change::Marked) => return Poll::Ready(()),
            Some(Change::Cheaper) => cell,
            Some(Change::Shortcut) | None => None,
        };
        let distance = view.topology.distance(view.cheapest());
        self.hopes.scan(cell, cursor, work, |hope, work| {
            let is_roused = cell.is_none_or(|cell| hope.holds(distance, cell));
            if is_roused && let Some(subject) = hope.subject.upgrade() {
                subject.alert(Concern::Shortcut, work, alerts);
            }
            !is_roused
        })
    }

    /// Files one piece of a subject's route, or lastly its hope.
    fn file_next(
        &mut self,
        view: &View,
        subject: &Arc<Subject<K>>,
        work: &mut Work,
        alerts: &mut Vec<Alert<K>>,
    ) -> Poll<()> {
        self.has_filed = true;
        let (leg, part) = self.filing;
        if let Some((piece, is_last)) = Piece::of(subject, leg, part) {
            self.filing = if is_last { (leg + 1, 0) } else { (leg, part + 1) };
            if subject.route.as_ref().is_some_and(|route| route.checked != view.journal.closings())
            {
                piece.take_up(view, None, work, alerts);
            }
            self.pieces.insert(
                piece.bounds(view),
                piece,
                |piece| piece.subject.strong_count() > 0,
                work,
            );
            return Poll::Pending;
        }
        let (hope, distance) =
            (Hope::of(subject, view, work), view.topology.distance(view.cheapest()));
        let missed =
            view.journal.since(subject.seen).filter(|edits| edits.len() <= EDITS_WORTH_READING);
        let may_gain = missed.is_none_or(|mut edits| {
            work.charge_crumbs(edits.len() as u32);
            edits.any(|Edit { cell, change }| match change {
                Change::Closed | Change::Marked => false,
                // Ground that got dearer during the search makes other ways better by comparison.
                Change::Dearer => subject.route.is_some() && hope.holds(distance, cell),
                Change::Cheaper => hope.holds(distance, cell),
                Change::Shortcut => true,
            })
        });
        match may_gain {
            true => subject.alert(Concern::Shortcut, work, alerts),
            false => {
                let is_alive = |hope: &Hope<K>| hope.subject.strong_count() > 0;
                self.hopes.insert(hope.bounds(view), hope, is_alive, work);
            }
        }
        Poll::Ready(())
    }
}
