//! Rooms: the ground between walls and doors, with ids that outlast edits.
//!
//! An edit that parts two tiles starts a flood from each, and they take turns until they meet or one
//! runs out. So a split takes time for its smaller part only, and the larger keeps its id.

use std::collections::{BTreeMap, VecDeque};
use std::num::NonZeroU32;

use glam::IVec2;

use super::grid::Grid;
use crate::collections::{DisjointSets, TileMap};
use crate::geometry::{Area, Step, Steps};
use crate::map::{Profile, Revision};

/// Names a room for as long as it exists, and is never used for another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub struct RoomId(NonZeroU32);

/// What an edit has done to the rooms. One that only grows or shrinks is not reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RoomChange {
    /// Ground that joins no other room has appeared.
    Added(RoomId),
    /// A room's last tile has gone.
    Removed(RoomId),
    /// A part of a room has been cut off.
    Split {
        /// The room, which goes on as the rest.
        from: RoomId,
        /// The part.
        new: RoomId,
    },
    /// Two rooms have become one.
    Merged {
        /// The smaller, which is no more.
        gone: RoomId,
        /// The larger.
        into: RoomId,
    },
}

#[derive(Clone, Copy, Debug, Default)]
struct Spot {
    room: Option<RoomId>,
    /// The sides across which it has more of its room.
    joined: Steps,
}

#[derive(Clone, Copy, Debug)]
struct Room {
    count: u32,
    /// Holds all of its tiles, and perhaps some that it has lost.
    bounds: Area,
}

/// The rooms of a grid. A room is open ground that is joined edge to edge, with no door, wall or
/// fence between. A door bounds it whether it is open or shut, and is in no room. Links join none.
///
/// ```
/// use throng::{Grid, Rooms, Terrain, Topology, glam::ivec2};
///
/// let (mut grid, mut rooms) = (Grid::new(5, 1, Topology::FOUR_WAY)?, Rooms::default());
/// grid.set(ivec2(2, 0), Terrain::door(1.0))?;
/// rooms.update(&grid);
/// let hall = rooms.room_of(ivec2(0, 0)).unwrap();
/// assert_eq!(rooms.tiles(hall).count(), 2);
/// assert_eq!(rooms.doors(&grid, hall), [[ivec2(1, 0), ivec2(2, 0)]]);
/// # Ok::<(), throng::GridError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Rooms {
    /// By permanent number.
    spots: TileMap<Spot>,
    rooms: BTreeMap<RoomId, Room>,
    made: u32,
    seen: Revision,
}

impl Rooms {
    /// Whether it has taken in every edit of a grid.
    pub fn is_current(&self, grid: &Grid) -> bool {
        self.seen == grid.view().edit_log.edits()
    }

    /// Takes in the edits since the last call, and returns what they did, in order.
    ///
    /// The first call reads every tile. So does one for another grid, or after over 4,096 edits.
    pub fn update(&mut self, grid: &Grid) -> Vec<RoomChange> {
        let log = &grid.view().edit_log;
        let areas = match log.since(std::mem::replace(&mut self.seen, log.edits())) {
            Some(edits) => {
                Vec::from_iter(edits.map(|it| it.cells.grown(1, 1).moved(grid.origin())))
            }
            None => {
                let old = self.rooms.values().map(|it| it.bounds).fold(Area::EMPTY, Area::joined);
                vec![old, grid.bounds().moved(grid.origin())]
            }
        };
        let (mut changes, mut parted, mut gained) =
            (Vec::new(), BTreeMap::<_, Vec<_>>::new(), Vec::new());
        for tile in areas.into_iter().filter(|it| !it.is_empty()).flat_map(Area::tiles) {
            let (old, new) = (self.spots.get(tile), grid.room_sides(tile));
            match (old.room, new) {
                (Some(room), None) => changes.extend(self.take_out(tile, room)),
                (None, None) => {}
                (room, Some(joined)) => {
                    self.spots.get_mut(tile).joined = joined;
                    if let Some(room) = room.filter(|_| old.joined & !joined != Steps::NONE) {
                        parted.entry(room).or_default().push(tile);
                    }
                    if room.is_none() || joined & !old.joined != Steps::NONE {
                        gained.push(tile);
                    }
                }
            }
        }
        parted.into_iter().for_each(|(room, seeds)| self.split(room, seeds, &mut changes));
        gained.iter().for_each(|&tile| self.fill(tile, &mut changes));
        gained.into_iter().for_each(|tile| self.merge_round(tile, &mut changes));
        changes
    }

    /// The room that a tile is in.
    pub fn room_of(&self, tile: IVec2) -> Option<RoomId> {
        self.spots.get(tile).room
    }

    /// Every room, the oldest first. The open air is one too.
    pub fn all(&self) -> impl Iterator<Item = RoomId> {
        self.rooms.keys().copied()
    }

    /// How many tiles a room has.
    pub fn size(&self, room: RoomId) -> u32 {
        self.rooms.get(&room).map_or(0, |it| it.count)
    }

    /// A room's tiles, row by row.
    pub fn tiles(&self, room: RoomId) -> impl Iterator<Item = IVec2> {
        let tiles = self.rooms.get(&room).into_iter().flat_map(|it| it.bounds.tiles());
        tiles.filter(move |&tile| self.room_of(tile) == Some(room))
    }

    /// Each way out of a room by a door: its own tile, and the next, which is the door or lies beyond it.
    pub fn doors(&self, grid: &Grid, room: RoomId) -> Vec<[IVec2; 2]> {
        let is_door = |&[from, to]: &[IVec2; 2]| match grid.side(from, to).map(|it| it.terrain()) {
            Some(side) if side.is_door() => true,
            Some(side) if side.crossing_cost().is_none() => false,
            _ => grid.is_door(to),
        };
        self.edges(grid, room).filter(is_door).collect()
    }

    /// Whether a room is nowhere open to the edge of the map.
    pub fn is_enclosed(&self, grid: &Grid, room: RoomId) -> bool {
        let is_shut = |[from, to]: [IVec2; 2]| grid.is_loaded(to) || grid.side(from, to).is_some();
        self.rooms.contains_key(&room) && self.edges(grid, room).all(is_shut)
    }

    fn edges(&self, grid: &Grid, room: RoomId) -> impl Iterator<Item = [IVec2; 2]> {
        let sides = grid.topology().sides();
        self.tiles(room).flat_map(move |tile| {
            (sides & !self.spots.get(tile).joined).map(move |step| [tile, tile + step.offset()])
        })
    }

    fn beside(&self, tile: IVec2) -> impl Iterator<Item = IVec2> + use<> {
        self.spots.get(tile).joined.map(move |step| tile + step.offset())
    }

    fn new_id(&mut self) -> RoomId {
        self.made += 1;
        RoomId(NonZeroU32::MIN.saturating_add(self.made - 1))
    }

    fn put_in(&mut self, tile: IVec2, id: RoomId) {
        self.spots.get_mut(tile).room = Some(id);
        let room = self.rooms.entry(id).or_insert(Room { count: 0, bounds: Area::EMPTY });
        *room = Room { count: room.count + 1, bounds: room.bounds.joined(Area::of(tile)) };
    }

    fn take_out(&mut self, tile: IVec2, id: RoomId) -> Option<RoomChange> {
        *self.spots.get_mut(tile) = Spot::default();
        let room = self.rooms.get_mut(&id)?;
        room.count -= 1;
        (room.count == 0).then(|| self.rooms.remove(&id)).map(|_| RoomChange::Removed(id))
    }

    /// Cuts off the parts of a room that some of its tiles no longer share with the rest.
    fn split(&mut self, from: RoomId, seeds: Vec<IVec2>, changes: &mut Vec<RoomChange>) {
        let (mut sets, mut owners) = (DisjointSets::default(), TileMap::<Option<u32>>::default());
        let mut open = VecDeque::from_iter(seeds.into_iter().map(|tile| (tile, sets.add())));
        open.iter().for_each(|&(tile, flood)| *owners.get_mut(tile) = Some(flood));
        // How many open tiles each flood has, at its root, and how many floods have any.
        let (mut counts, mut running, mut closed) = (vec![1; open.len()], open.len(), Vec::new());
        while running > 1
            && let Some((tile, flood)) = open.pop_front()
        {
            for next in self.beside(tile).filter(|&it| self.room_of(it) == Some(from)) {
                let (own, other) = (sets.root(flood), owners.get(next).map(|it| sets.root(it)));
                if other.is_none() {
                    *owners.get_mut(next) = Some(flood);
                    open.push_back((next, flood));
                    counts[own as usize] += 1;
                } else if let Some(other) = other.filter(|&it| it != own) {
                    sets.join(own, other);
                    counts[sets.root(own) as usize] = counts[own as usize] + counts[other as usize];
                    running -= 1;
                }
            }
            counts[sets.root(flood) as usize] -= 1;
            running -= usize::from(counts[sets.root(flood) as usize] == 0);
            closed.push((tile, flood));
        }
        // The last to run keeps the id, even if it has just run out too.
        let last = open.front().or(closed.last()).map(|it| sets.root(it.1));
        let mut parts = BTreeMap::new();
        for (tile, flood) in closed.into_iter().filter(|it| Some(sets.root(it.1)) != last) {
            let new = *parts.entry(sets.root(flood)).or_insert_with(|| self.new_id());
            self.rooms.entry(from).and_modify(|it| it.count -= 1);
            self.put_in(tile, new);
        }
        changes.extend(parts.into_values().map(|new| RoomChange::Split { from, new }));
    }

    /// Gives the new ground round a tile to a room beside it, or else to a new one.
    fn fill(&mut self, first: IVec2, changes: &mut Vec<RoomChange>) {
        if self.room_of(first).is_some() {
            return;
        }
        let (new, mut tiles, mut done, mut heir) = (self.new_id(), vec![first], 0, None);
        self.put_in(first, new);
        while let Some(&tile) = tiles.get(done) {
            for next in self.beside(tile) {
                if self.room_of(next).is_none() {
                    self.put_in(next, new);
                    tiles.push(next);
                }
                heir = heir.or(self.room_of(next).filter(|&it| it != new));
            }
            done += 1;
        }
        let Some(heir) = heir else { return changes.push(RoomChange::Added(new)) };
        self.rooms.remove(&new);
        tiles.into_iter().for_each(|tile| self.put_in(tile, heir));
    }

    fn merge_round(&mut self, tile: IVec2, changes: &mut Vec<RoomChange>) {
        for next in self.beside(tile) {
            let Some((a, b)) = self.room_of(tile).zip(self.room_of(next)).filter(|(a, b)| a != b)
            else {
                continue;
            };
            let (gone, into) = if (self.size(a), b) < (self.size(b), a) { (a, b) } else { (b, a) };
            Vec::from_iter(self.tiles(gone)).into_iter().for_each(|tile| self.put_in(tile, into));
            self.rooms.remove(&gone);
            changes.push(RoomChange::Merged { gone, into });
        }
    }
}

impl Grid {
    fn is_door(&self, tile: IVec2) -> bool {
        let (ground, footprint) = self.tiles.top(self.cell_of(tile), &Profile::default());
        let top = || {
            footprint.and_then(|key| self.footprint(key)).map(|it| it.terrain).or(self.get(tile))
        };
        ground.is_door()
            || ground.is_open() && !ground.slows() && top().is_some_and(|it| it.is_door())
    }

    /// The sides that a tile shares with more of its room, if it is in one.
    fn room_sides(&self, tile: IVec2) -> Option<Steps> {
        let is_floor = |tile| {
            self.is_open(tile)
                && (self.view().cells.get(self.cell_of(tile)).ground().slows()
                    || !self.is_door(tile))
        };
        let is_joined = |step: Step| {
            let side = || self.side(tile, tile + step.offset()).map(|it| it.terrain());
            let is_parted =
                || side().is_some_and(|it| it.is_door() || it.crossing_cost().is_none());
            self.topology().sides().contains(step)
                && is_floor(tile + step.offset())
                && (self.tiles.sides.is_empty() || !is_parted())
        };
        is_floor(tile).then(|| Steps::matching(is_joined))
    }
}
