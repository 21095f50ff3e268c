//! Seeded boards with every rule of a tactics game, and those rules written out apart from the crate.

use std::collections::{BTreeMap, BTreeSet};

use rand::prelude::*;
use throng::glam::{IVec2, ivec2};
use throng::*;

use crate::stage::tiles;

pub type Key = [i32; 2];

pub const TOPOLOGIES: [Topology; 4] =
    [Topology::FOUR_WAY, Topology::EIGHT_WAY, Topology::CHEBYSHEV, Topology::HEX];

const OFFSETS: [Key; 8] = [[1, 0], [0, 1], [-1, 0], [0, -1], [1, -1], [-1, 1], [1, 1], [-1, -1]];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Edge {
    Wall,
    Fence,
    Door,
    OpenDoor,
    /// It leads only out of this tile.
    OneWay(IVec2),
}

const TOLL: f32 = 2.5;

pub struct Board {
    pub grid: Grid,
    pub size: IVec2,
    pub rng: StdRng,
    /// `None` is a wall.
    pub costs: BTreeMap<Key, Option<f32>>,
    pub edges: BTreeMap<[Key; 2], Edge>,
    /// How often a tile is a wall, is rough, and has a side.
    shares: [f64; 3],
    pub kinds: &'static [Edge],
}

/// What one move must mind.
#[derive(Default)]
pub struct Rules {
    pub foes: BTreeSet<Key>,
    pub friends: BTreeSet<Key>,
    pub ends: BTreeSet<Key>,
    pub cuts_corners: bool,
}

impl Board {
    pub fn new(seed: u64, size: IVec2) -> Self {
        let (mut rng, topology) = (StdRng::seed_from_u64(seed), TOPOLOGIES[seed as usize % 4]);
        let topology = if seed / 4 % 2 == 1 { topology.paying_on_entry() } else { topology };
        let shares = [[0.0, 0.12], [0.0, 0.3], [0.03, 0.4]].map(|it| *it.choose(&mut rng).unwrap());
        let kinds = &[
            Edge::Wall,
            Edge::Wall,
            Edge::Fence,
            Edge::OpenDoor,
            Edge::OneWay(IVec2::ZERO),
            Edge::Door,
        ];
        let grid = Grid::new(size.x as u32, size.y as u32, topology).unwrap();
        let mut board =
            Self { grid, size, rng, costs: BTreeMap::new(), edges: BTreeMap::new(), shares, kinds };
        tiles(IVec2::ZERO, size).for_each(|tile| board.redraw(tile));
        board
    }

    /// Gives a tile new ground, and one of its sides a new edge or none.
    pub fn redraw(&mut self, tile: IVec2) {
        let [is_wall, is_rough, has_side] = self.shares.map(|it| self.rng.random_bool(it));
        let cost = if is_rough { *[0.5, 2.0, 3.0].choose(&mut self.rng).unwrap() } else { 1.0 };
        self.grid.set(tile, if is_wall { Terrain::WALL } else { Terrain::cost(cost) }).unwrap();
        self.costs.insert(tile.into(), (!is_wall).then_some(cost));
        let sides = if self.grid.topology().is_hex() { 6 } else { 4 };
        let other = tile + IVec2::from(OFFSETS[self.rng.random_range(0..sides)]);
        let edge = self.kinds.choose(&mut self.rng).copied().filter(|_| has_side);
        self.set_edge(tile, other, edge);
    }

    pub fn set_edge(&mut self, a: IVec2, b: IVec2, edge: Option<Edge>) {
        let Some(edge) = edge else {
            self.edges.remove(&key(a, b));
            return self.grid.remove_side(a, b);
        };
        let side = match edge {
            Edge::Wall => Side::new(a, b, Terrain::WALL),
            Edge::Fence => Side::new(a, b, Terrain::GAP),
            Edge::Door => Side::new(a, b, Terrain::door(TOLL)),
            Edge::OpenDoor => Side::new(a, b, Terrain::open_door(TOLL)),
            Edge::OneWay(_) => Side::new(a, b, Terrain::OPEN).one_way(),
        };
        self.edges.insert(key(a, b), if side.is_one_way() { Edge::OneWay(a) } else { edge });
        self.grid.set_side(side).unwrap();
    }

    pub fn edge(&self, a: IVec2, b: IVec2) -> Option<Edge> {
        self.edges.get(&key(a, b)).copied()
    }

    pub fn any_tile(&mut self) -> IVec2 {
        ivec2(self.rng.random_range(0..self.size.x), self.rng.random_range(0..self.size.y))
    }

    pub fn open_tile(&mut self) -> IVec2 {
        loop {
            let tile = self.any_tile();
            if self.cost(tile).is_some() {
                return tile;
            }
        }
    }

    pub fn cost(&self, tile: IVec2) -> Option<f32> {
        *self.costs.get(&tile.to_array())?
    }

    pub fn offsets(&self) -> impl Iterator<Item = IVec2> {
        let topology = self.grid.topology().paying_on_entry();
        let count = if topology == Topology::FOUR_WAY.paying_on_entry() {
            4
        } else if topology.is_hex() {
            6
        } else {
            8
        };
        OFFSETS[..count].iter().map(|&it| it.into())
    }

    /// Whether any side lies between two tiles, or ends at the corner between them.
    pub fn has_edge_between(&self, a: IVec2, b: IVec2) -> bool {
        let flanks = [ivec2(a.x, b.y), ivec2(b.x, a.y)];
        flanks.iter().any(|&flank| self.edge(a, flank).or(self.edge(flank, b)).is_some())
    }

    pub fn is_diagonal(&self, a: IVec2, b: IVec2) -> bool {
        a.x != b.x && a.y != b.y && !self.grid.topology().is_hex()
    }

    pub fn step(&self, rules: &Rules, a: IVec2, b: IVec2) -> Option<f64> {
        let (topology, cost) = (self.grid.topology(), |it: IVec2| {
            self.cost(it).filter(|_| !rules.foes.contains(&it.to_array()))
        });
        self.offsets().any(|it| a + it == b).then_some(())?;
        let ground =
            if topology.pays_on_entry() { cost(b)? } else { (self.cost(a)? + cost(b)?) / 2.0 };
        if self.is_diagonal(a, b) {
            let open = [ivec2(a.x, b.y), ivec2(b.x, a.y)].into_iter().filter_map(cost).count();
            let is_even = topology.paying_on_entry() == Topology::CHEBYSHEV.paying_on_entry();
            let is_allowed =
                open >= 2 - usize::from(rules.cuts_corners) && !self.has_edge_between(a, b);
            return is_allowed.then_some(
                f64::from(ground) * if is_even { 1.0 } else { std::f64::consts::SQRT_2 },
            );
        }
        let toll = match self.edge(a, b) {
            Some(Edge::Door | Edge::OpenDoor) => TOLL,
            Some(edge) if edge != Edge::OneWay(a) => return None,
            _ => 0.0,
        };
        Some(f64::from(ground + toll))
    }

    /// The cost of every tile on which a move can end.
    pub fn dijkstra(&self, rules: &Rules, start: IVec2) -> BTreeMap<Key, f64> {
        let (mut done, mut open) = (BTreeMap::new(), BTreeSet::from([(0_u64, start.to_array())]));
        while let Some((bits, tile)) = open.pop_first() {
            let (cost, from) = (f64::from_bits(bits), IVec2::from(tile));
            if done.contains_key(&tile) {
                continue;
            }
            done.insert(tile, cost);
            for to in self
                .offsets()
                .map(|it| from + it)
                .filter(|_| from == start || !rules.ends.contains(&tile))
            {
                open.extend(
                    self.step(rules, from, to).map(|more| ((cost + more).to_bits(), to.into())),
                );
            }
        }
        done.retain(|tile, _| !rules.friends.contains(tile));
        done
    }

    /// What a list of tiles costs, if the rules allow it.
    pub fn price(&self, rules: &Rules, tiles: &[IVec2]) -> Option<f64> {
        let mut passed = tiles.iter().skip(1).rev().skip(1);
        (!passed.any(|it| rules.ends.contains(&it.to_array()))).then_some(())?;
        tiles.windows(2).map(|it| self.step(rules, it[0], it[1])).sum()
    }
}

fn key(a: IVec2, b: IVec2) -> [Key; 2] {
    [a.to_array().min(b.into()), a.to_array().max(b.into())]
}
