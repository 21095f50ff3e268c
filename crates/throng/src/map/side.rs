//! Terrain on the edge between two tiles.

use std::collections::BTreeMap;

use glam::IVec2;

use super::ground::Ground;
use super::profile::Profile;
use super::terrain::Terrain;
use crate::collections::TileMap;
use crate::geometry::{Step, Steps, Topology, hex};

/// Terrain on the edge between two tiles: a thin wall, a fence, a door or a ledge.
///
/// | Terrain | The side is |
/// |---|---|
/// | [`Terrain::WALL`] | a wall, which stops steps and sight |
/// | [`Terrain::GAP`] | a fence or a window, which stops only steps |
/// | [`Terrain::door`], [`Terrain::open_door`], [`Terrain::breakable`] | the same as on a tile |
/// | [`Terrain::cost`] | something to climb over, which adds that cost less 1 to the step |
///
/// No diagonal step passes either end of a side.
///
/// ```
/// use throng::{Grid, Side, Terrain, Topology, glam::ivec2};
///
/// let mut grid = Grid::new(8, 8, Topology::EIGHT_WAY)?;
/// grid.set_side(Side::new(ivec2(3, 3), ivec2(4, 3), Terrain::WALL))?;
/// grid.set_side(Side::new(ivec2(3, 4), ivec2(4, 4), Terrain::OPEN).one_way())?;
/// # Ok::<(), throng::GridError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Side {
    from: IVec2,
    to: IVec2,
    terrain: Terrain,
    is_one_way: bool,
}

#[cfg(feature = "serde")]
crate::save_as_v1!("Side": Side { from: IVec2, to: IVec2, terrain: Terrain, is_one_way: bool });

impl Side {
    /// The side between two tiles that share an edge.
    pub fn new(from: IVec2, to: IVec2, terrain: impl Into<Terrain>) -> Self {
        Self { from, to, terrain: terrain.into(), is_one_way: false }
    }

    /// Can be crossed only from the first tile to the second, and only by agents one tile wide.
    pub fn one_way(self) -> Self {
        Self { is_one_way: true, ..self }
    }

    /// Its two tiles.
    pub fn tiles(&self) -> [IVec2; 2] {
        [self.from, self.to]
    }

    /// What it is made of.
    pub fn terrain(&self) -> Terrain {
        self.terrain
    }

    /// Whether it is [`one_way`](Self::one_way).
    pub fn is_one_way(&self) -> bool {
        self.is_one_way
    }

    /// What a profile meets going out of one of its tiles and going in, unless it meets nothing.
    fn seen_from(&self, tile: IVec2, profile: &Profile) -> Option<[Ground; 2]> {
        let onward = Ground::try_from(self.terrain).ok()?;
        let back = if self.is_one_way { onward.max(Ground::GAP) } else { onward };
        let ways = if tile == self.from { [onward, back] } else { [back, onward] };
        let seen = ways.map(|ground| profile.see(ground, self.terrain.kind));
        seen.iter().any(|&it| it > Ground::OPEN || !it.slows()).then_some(seen)
    }
}

/// What the sides at a tile come to, for an agent that is one tile wide.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct TileSides {
    /// The sides that a disc cannot leave by. Among squares, also each corner where any side ends.
    pub walls: Steps,
    /// The same for sight.
    pub screens: Steps,
    /// The *gates*, which are the sides that a route can cross: outwards, and inwards.
    pub exits: Steps,
    pub entries: Steps,
    /// Among hexes, the corners where any side ends, each named by the side before it.
    pub posts: Steps,
}

impl TileSides {
    /// The steps that no route can take.
    #[inline]
    pub fn barred(self) -> Steps {
        self.walls & !self.exits
    }

    /// The steps that no route can take the other way.
    #[inline]
    pub fn barred_inwards(self) -> Steps {
        (self.walls | self.exits) & !self.entries
    }

    /// The steps that cannot be taken both ways.
    #[inline]
    pub fn parted(self) -> Steps {
        self.barred() | self.barred_inwards()
    }

    /// The gates that must be opened or broken first.
    #[inline]
    pub fn shut(self) -> Steps {
        self.walls & self.exits
    }
}

/// The sides that the game has set, by permanent tile numbers.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sides {
    all: BTreeMap<[[i32; 2]; 2], Side>,
    /// Which of each tile's sides are among them.
    set: TileMap<Steps>,
}

impl Sides {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn all(&self) -> impl Iterator<Item = Side> {
        self.all.values().copied()
    }

    pub fn get(&self, tiles: [IVec2; 2]) -> Option<Side> {
        self.all.get(&key_of(tiles)).copied()
    }

    /// The tiles must share an edge.
    pub fn put(&mut self, [a, b]: [IVec2; 2], side: Option<Side>) {
        match side {
            Some(side) => self.all.insert(key_of([a, b]), side),
            None => self.all.remove(&key_of([a, b])),
        };
        for [from, to] in [[a, b], [b, a]] {
            let (set, step) = (self.set.get_mut(from), Steps::only(Step::towards(to - from)));
            *set = if side.is_some() { *set | step } else { *set & !step };
        }
    }

    /// The sides of a tile that a profile meets, each with its ground outwards and inwards.
    pub fn of(&self, tile: IVec2, profile: &Profile) -> impl Iterator<Item = (Step, [Ground; 2])> {
        self.set.get(tile).filter_map(move |step| {
            Some((step, self.get([tile, tile + step.offset()])?.seen_from(tile, profile)?))
        })
    }

    pub fn at(&self, tile: IVec2, profile: &Profile, topology: Topology) -> TileSides {
        let (mut sides, mut posts) = (TileSides::default(), Steps::NONE);
        let hides = |ground: Ground| !ground.is_open() && ground != Ground::GAP;
        let only_if = |step, is_so| if is_so { Steps::only(step) } else { Steps::NONE };
        for (step, [out, back]) in self.of(tile, profile) {
            posts = posts | Steps::only(step);
            sides.walls = sides.walls | only_if(step, !out.is_open());
            sides.screens = sides.screens | only_if(step, hides(out) || hides(back));
            sides.exits = sides.exits | only_if(step, out.is_passable());
            sides.entries = sides.entries | only_if(step, back.is_passable());
        }
        if topology.is_hex() {
            for (side, next) in hex::SIDES.into_iter().zip(hex::SIDES.into_iter().cycle().skip(1)) {
                let mut beyond = self.of(tile + side.offset(), profile);
                let is_post = posts.contains(side)
                    || posts.contains(next)
                    || beyond.any(|it| side.offset() + it.0.offset() == next.offset());
                sides.posts = sides.posts | only_if(side, is_post);
            }
            // A cell with no walls is taken to be clear. These two are no steps of a hex.
            sides.walls =
                sides.walls | if sides.posts == Steps::NONE { Steps::NONE } else { !Steps::HEX };
            return sides;
        }
        sides.walls = sides.walls | posts.with_flanks() & !Steps::STRAIGHT;
        sides.screens = sides.screens.with_flanks();
        // The other two sides that meet at a corner belong to the tile across it.
        for corner in !Steps::STRAIGHT {
            for (step, ways) in self.of(tile + corner.offset(), profile) {
                let is_at_corner = step.offset().dot(corner.offset()) < 0;
                sides.walls = sides.walls | only_if(corner, is_at_corner);
                sides.screens =
                    sides.screens | only_if(corner, is_at_corner && ways.into_iter().any(hides));
            }
        }
        sides
    }
}

fn key_of(tiles: [IVec2; 2]) -> [[i32; 2]; 2] {
    let [a, b] = tiles.map(|tile| tile.to_array());
    [a.min(b), a.max(b)]
}
