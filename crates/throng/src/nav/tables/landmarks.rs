//! Landmarks: each cell's distance from a few far-flung cells, which bounds the cost between any two.
//!
//! The bound needs only that neighbours' entries differ by no more than the move between them. So
//! it survives anything that gets dearer, and what gets cheaper is mended by lowering entries.

use bytemuck::cast;
use glam::IVec2;
use wide::{i16x8, u16x8};

use super::landmark_scale::{Mark, Scale};
use crate::collections::{Bits, Pages, Ring, Window, grow, round};
use crate::geometry::{Area, Cost, TileId};
use crate::nav::cell_graph::CellGraph;
use crate::work::Work;

pub(super) const COUNT: usize = 16;

/// A cell's entries: half a cache line, and two vector registers.
pub(super) type Marks = [Mark; COUNT];

/// So that no cell's entries straddle two cache lines.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
struct Aligned(Marks);

/// The least and the most that each landmark's entry is, over a goal's cells.
#[derive(Clone, Copy, Debug)]
pub(crate) struct GoalBounds {
    least: Marks,
    most: Marks,
    unit: Cost,
    epoch: u64,
}

#[derive(Clone, Debug)]
pub(crate) struct Landmarks {
    ring: Ring,
    marks: Vec<Aligned>,
    scale: Scale,
    /// The highest mark for each landmark that cannot be used just now, and zero for the rest.
    pub(super) unready: Marks,
    /// Rises whenever a landmark that was in use is about to be replaced.
    epoch: u64,
    /// Cells whose neighbours' entries may be too high: those in hand, and those to follow.
    to_mend: [Pages<TileId>; 2],
    is_queued: Bits,
    /// Ground that has been loaded, whose cells have yet to be queued.
    pub(super) loaded: Vec<Area>,
    /// Set while some cells that need mending have yet to be queued.
    pub(super) is_on_hold: bool,
}

impl Landmarks {
    /// `epoch` must be higher than any that the view's last landmarks had.
    pub(super) fn new(window: Window, epoch: u64) -> Self {
        let ring = Ring::new(window);
        Self {
            ring,
            marks: Vec::with_capacity(ring.len()),
            scale: Scale::default(),
            unready: [Mark::MAX; COUNT],
            epoch,
            to_mend: Default::default(),
            is_queued: Bits::clear(window),
            loaded: Vec::new(),
            is_on_hold: false,
        }
    }

    pub(super) fn grow(&mut self, cells: usize, work: &mut Work) {
        grow(&mut self.marks, cells, work);
    }

    /// Takes up a window of the same capacity, in which cells have moved `by` so much.
    pub(super) fn follow(&mut self, window: Window, by: IVec2) {
        self.ring = Ring::new(window);
        self.is_queued.follow(window);
        if by != IVec2::ZERO {
            self.to_mend.iter_mut().for_each(|cells| cells.change_each(|cell| cell.moved(by)));
            self.loaded.iter_mut().for_each(|area| *area = area.moved(by));
        }
    }

    /// Makes a cell that has opened as far as can be from every landmark. Its slot may have been another's.
    #[inline]
    pub(super) fn forget(&mut self, cell: IVec2) {
        self.is_queued.set(cell, false);
        self.marks
            .get_mut(self.ring.slot_inside(cell))
            .into_iter()
            .for_each(|it| it.0.fill(Mark::MAX));
    }

    /// Has upkeep look at every move that gains in an area can have changed.
    pub(super) fn note_gains(&mut self, cells: Area) {
        if self.unready.contains(&0) {
            self.loaded.push(cells.grown(1, 1));
        }
    }

    /// Whether any landmark can be used.
    #[inline]
    pub fn are_usable(&self) -> bool {
        !self.is_on_hold && !self.need_mending() && self.unready.contains(&0)
    }

    #[inline]
    pub(super) fn need_mending(&self) -> bool {
        self.to_mend.iter().any(|cells| !cells.is_empty()) || !self.loaded.is_empty()
    }

    /// The bounds of a goal that has these cells.
    #[inline]
    pub fn goal_bounds(&self, cells: impl IntoIterator<Item = IVec2>) -> GoalBounds {
        let (mut least, mut most) = (self.unready.map(|mark| !mark), self.unready);
        for cell in cells {
            let marks = self.of(TileId::new(cell));
            least = std::array::from_fn(|i| least[i].min(marks[i]));
            most = std::array::from_fn(|i| most[i].max(marks[i]));
        }
        GoalBounds { least, most, unit: self.scale.unit, epoch: self.epoch }
    }

    /// Whether the landmarks that these bounds were taken from are still in place.
    #[inline]
    pub fn still_hold(&self, goal_bounds: &GoalBounds) -> bool {
        goal_bounds.epoch == self.epoch
    }

    /// The least that any route from a cell to a goal can cost, counting half of the cell's own toll.
    #[inline(always)]
    pub fn bound(&self, cell: TileId, GoalBounds { least, most, unit, .. }: &GoalBounds) -> Cost {
        // The compiler cannot be relied on to find these instructions.
        let [marks, least, most] = [*self.of(cell), *least, *most].map(cast::<_, [u16x8; 2]>);
        let gap = |i: usize| marks[i].saturating_sub(most[i]) | least[i].saturating_sub(marks[i]);
        // Baseline x86-64 has only a signed maximum.
        let signed = |i| cast::<_, i16x8>(gap(i)) ^ i16x8::splat(i16::MIN);
        Cost::from((signed(0).max(signed(1)).reduce_max() ^ i16::MIN) as Mark) * unit
    }

    #[inline(always)]
    fn of(&self, cell: TileId) -> &Marks {
        // A paused search can hold a cell that has been unloaded.
        &round(&self.marks, self.ring.along_to(cell)).unwrap_or_else(|| &self.marks[0]).0
    }

    #[inline(always)]
    pub(super) fn at_mut(&mut self, index: usize) -> &mut Marks {
        &mut self.marks[index].0
    }

    /// Takes up new or cheaper moves at a cell. Most change no other entry, and so cost no upkeep.
    pub(super) fn note_gain(&mut self, graph: &CellGraph, cell: IVec2) {
        // The last cell in its slot may have been unloaded while it was queued.
        self.is_queued.set(cell, false);
        if !self.unready.contains(&0) || !graph.passable.get(cell) {
            return;
        }
        // Its own entries first, since they may be from before it was a wall.
        let (id, mut scale) = (TileId::new(cell), self.scale);
        let mut highest = [Mark::MAX; COUNT];
        let mut least = [0; COUNT];
        scale.for_each_move(graph, id, |to, length| {
            let theirs = self.of(to);
            highest = std::array::from_fn(|i| highest[i].min(theirs[i].saturating_add(length)));
            least = std::array::from_fn(|i| least[i].max(theirs[i].saturating_sub(length)));
        });
        let own = self.at_mut(self.ring.slot_of(id));
        (0..COUNT).for_each(|i| own[i] = own[i].max(least[i]).min(highest[i]));
        // An opening also allows diagonal steps between the cells beside it.
        let beside = graph
            .topology
            .sides()
            .map(|step| cell + step.offset())
            .filter(|&cell| graph.is_open(cell));
        beside.chain([cell]).for_each(|cell| self.lower_neighbours(graph, TileId::new(cell)));
    }

    /// Stops using a landmark that is about to be overwritten, or all if the scale changes.
    pub(super) fn retire(&mut self, landmark: usize, scale: Scale) {
        let before = self.unready;
        if self.scale.unit != scale.unit {
            (self.scale, self.unready) = (scale, [Mark::MAX; COUNT]);
        }
        self.unready[landmark] = Mark::MAX;
        self.epoch += u64::from(self.unready != before);
    }

    /// Has upkeep look at every move that a gain at this cell can have changed.
    pub(super) fn queue_round(&mut self, graph: &CellGraph, cell: IVec2) {
        let near = Area::of(cell).grown(1, 1).tiles().filter(|&cell| graph.passable.get(cell));
        let linked = graph.hops.at(TileId::new(cell)).flat_map(|hop| [hop.from, hop.to]);
        near.map(TileId::new).chain(linked).for_each(|cell| self.queue(cell));
    }

    fn queue(&mut self, cell: TileId) {
        if !self.is_queued.get(cell.tile()) {
            self.is_queued.set(cell.tile(), true);
            self.to_mend[1].push(cell);
        }
    }

    pub(super) fn mend(&mut self, graph: &CellGraph, work: &mut Work) {
        while self.need_mending() && !work.is_spent() {
            if let Some(area) = self.loaded.last_mut() {
                let row = area.take_row().unwrap_or(Area::EMPTY).within(graph.cells.bounds());
                self.loaded.pop_if(|area| area.is_empty());
                self.queue_row(graph, row, work);
                continue;
            }
            let Some(cell) = self.to_mend[0].pop() else {
                self.to_mend.swap(0, 1);
                continue;
            };
            self.is_queued.set(cell.tile(), false);
            if graph.passable.get(cell.tile()) {
                self.lower_neighbours(graph, cell);
            }
            work.charge(2);
        }
    }

    /// Queues the cells that could lower another's entries, which those that are new cannot yet.
    fn queue_row(&mut self, graph: &CellGraph, row: Area, work: &mut Work) {
        work.charge_eighths(1 + row.count() as u32);
        for cell in row.tiles().filter(|&cell| graph.passable.get(cell)) {
            if graph.hops.is_end(cell) {
                self.queue_round(graph, cell);
            } else if *self.of(TileId::new(cell)) != [Mark::MAX; COUNT] {
                self.queue(TileId::new(cell));
            }
        }
    }

    fn lower_neighbours(&mut self, graph: &CellGraph, cell: TileId) {
        let [own, unready] = [*self.of(cell), self.unready].map(cast::<_, [u16x8; 2]>);
        let mut scale = self.scale;
        scale.for_each_move(graph, cell, |to, length| {
            let theirs: [u16x8; 2] = cast(*self.of(to));
            let most = |i: usize| (own[i] | unready[i]).saturating_add(u16x8::splat(length));
            let excess = [0, 1].map(|i| theirs[i].saturating_sub(most(i)));
            if excess[0] | excess[1] != u16x8::ZERO {
                let lowered: Marks = cast([theirs[0] - excess[0], theirs[1] - excess[1]]);
                *self.at_mut(self.ring.slot_of(to)) = lowered;
                self.queue(to);
            }
        });
    }
}
