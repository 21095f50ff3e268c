//! A whole map written plainly, with kinds, tolls, buildings, links, sizes and zones. It shares no
//! code with the crate, and both crates' random tests are judged by it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, HashMap, HashSet};

use rand::prelude::*;
use throng::glam::{IVec2, Vec2, ivec2};
use throng::{Profile, Terrain, TerrainKind};

pub const WATER: TerrainKind = TerrainKind(0);
pub const FOREST: TerrainKind = TerrainKind(1);
pub const LADDER: TerrainKind = TerrainKind(126);

/// From the easiest to the hardest.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Seen {
    Cost(f64),
    Toll(f64),
    Gap,
    Solid,
}

impl Seen {
    pub fn is_open(self) -> bool {
        matches!(self, Self::Cost(_))
    }

    fn or_harder(self, other: Self) -> Self {
        if other > self { other } else { self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Material {
    Grass,
    Road,
    Mud,
    Forest,
    Water,
    Rock,
    Palisade(u8),
    Door,
}

impl Material {
    pub fn any(rng: &mut StdRng) -> Self {
        use Material::*;
        let toll = rng.random_range(0..12);
        *[Road, Mud, Forest, Water, Water, Rock, Rock, Rock, Palisade(toll), Palisade(toll), Door]
            .choose(rng)
            .unwrap()
    }

    pub fn terrain(self) -> Terrain {
        match self {
            Self::Grass => Terrain::OPEN,
            Self::Road => Terrain::cost(0.5),
            Self::Mud => Terrain::cost(3.0),
            Self::Forest => Terrain::cost(1.5).with_kind(FOREST),
            Self::Water => Terrain::GAP.with_kind(WATER),
            Self::Rock => Terrain::WALL,
            Self::Palisade(toll) => Terrain::breakable(toll.into()),
            Self::Door => Terrain::door(2.0),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Species {
    Walker,
    Otter,
    Cavalry,
    Flier,
    Sapper,
}

impl Species {
    pub const ALL: [Self; 5] =
        [Self::Walker, Self::Otter, Self::Cavalry, Self::Flier, Self::Sapper];

    pub fn profile(self) -> Profile {
        let plain = Profile::default();
        match self {
            Self::Walker => plain,
            Self::Otter => plain.seeing(WATER, Terrain::cost(0.25)),
            Self::Cavalry => plain
                .seeing(FOREST, Terrain::cost(6.0))
                .seeing(LADDER, Terrain::WALL)
                .going_round_walls(),
            Self::Flier => plain.seeing_the_rest(Terrain::OPEN).seeing(FOREST, Terrain::WALL),
            Self::Sapper => plain.with_toll_factor(0.25),
        }
    }

    fn sees(self, material: Material) -> Seen {
        match (self, material) {
            (Self::Flier, Material::Forest) | (Self::Cavalry, Material::Palisade(_)) => Seen::Solid,
            (Self::Flier, _) | (_, Material::Grass) => Seen::Cost(1.0),
            (Self::Otter, Material::Water) => Seen::Cost(0.25),
            (Self::Cavalry, Material::Forest) => Seen::Cost(6.0),
            (Self::Sapper, Material::Palisade(toll)) => Seen::Toll(f64::from(toll) / 4.0),
            (_, Material::Road) => Seen::Cost(0.5),
            (_, Material::Mud) => Seen::Cost(3.0),
            (_, Material::Forest) => Seen::Cost(1.5),
            (_, Material::Water) => Seen::Gap,
            (_, Material::Rock) => Seen::Solid,
            (_, Material::Palisade(toll)) => Seen::Toll(toll.into()),
            (_, Material::Door) => Seen::Toll(2.0),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Building {
    pub min: IVec2,
    pub size: IVec2,
    pub material: Material,
    pub replaces: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Passage {
    pub ends: [IVec2; 2],
    pub cost: f32,
    pub is_two_way: bool,
    pub is_ladder: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Oracle {
    pub size: IVec2,
    pub tiles: HashMap<IVec2, Material>,
    pub unloaded: HashSet<IVec2>,
    pub buildings: BTreeMap<u64, Building>,
    pub passages: BTreeMap<u64, Passage>,
}

impl Oracle {
    pub fn any_tile(&self, rng: &mut StdRng) -> IVec2 {
        ivec2(rng.random_range(0..self.size.x), rng.random_range(0..self.size.y))
    }

    pub fn any_building(&self, rng: &mut StdRng) -> Building {
        let size = ivec2(rng.random_range(1..5), rng.random_range(1..5));
        Building {
            min: self.any_tile(rng) - 1,
            size,
            material: Material::any(rng),
            replaces: rng.random_bool(0.25),
        }
    }

    pub fn any_passage(&self, rng: &mut StdRng) -> Passage {
        Passage {
            ends: [self.any_tile(rng), self.any_tile(rng)],
            cost: *[0.0, 1.0, 4.5, 60.0].choose(rng).unwrap(),
            is_two_way: rng.random(),
            is_ladder: rng.random_bool(0.3),
        }
    }

    pub fn seen(&self, species: Species, tile: IVec2) -> Seen {
        let holds = |min: IVec2, size: IVec2| tile.cmpge(min).all() && tile.cmplt(min + size).all();
        if !holds(IVec2::ZERO, self.size) || self.unloaded.contains(&tile) {
            return Seen::Solid;
        }
        let own = species.sees(self.tiles.get(&tile).copied().unwrap_or(Material::Grass));
        let over = self.buildings.values().filter(|building| holds(building.min, building.size));
        match over.clone().map(|building| species.sees(building.material)).reduce(Seen::or_harder) {
            None => own,
            Some(top)
                if own == Seen::Cost(1.0) || over.clone().any(|building| building.replaces) =>
            {
                top
            }
            Some(top) => top.or_harder(own),
        }
    }

    /// Sight judged by sampling: `None` where the line passes too near a corner to be sure.
    pub fn sees(&self, from: Vec2, to: Vec2, is_ignored: impl Fn(IVec2) -> bool) -> Option<bool> {
        let is_opaque = |point: Vec2| {
            let tile = point.floor().as_ivec2();
            matches!(self.seen(Species::Walker, tile), Seen::Solid | Seen::Toll(_))
                && !is_ignored(tile)
        };
        let samples = (0..=400).map(|i| from.lerp(to, i as f32 / 400.0));
        let corners = |point: Vec2| {
            [(1, 1), (1, -1), (-1, 1), (-1, -1)]
                .map(|way| point + IVec2::from(way).as_vec2() * 0.02)
        };
        match samples.clone().any(is_opaque) {
            true => Some(false),
            false => (!samples.flat_map(corners).any(is_opaque)).then_some(true),
        }
    }
}

/// One agent's way of moving on the oracle's map. Cells are numbered as routes number them.
#[derive(Clone, Copy)]
pub struct OracleAgent<'a> {
    pub oracle: &'a Oracle,
    pub species: Species,
    pub radius: f32,
    /// Extra costs, which are infinite where it may not go.
    pub zone: Option<&'a HashMap<IVec2, f32>>,
    pub cuts_corners: bool,
}

impl OracleAgent<'_> {
    pub fn width(&self) -> i32 {
        ((2.0 * self.radius).ceil() as i32).max(1)
    }

    pub fn centre(&self, cell: IVec2) -> Vec2 {
        cell.as_vec2() + if self.width() % 2 == 0 { 1.0 } else { 0.5 }
    }

    pub fn square(&self, cell: IVec2) -> impl Iterator<Item = IVec2> + use<> {
        let width = self.width();
        (0..width * width).map(move |i| cell - (width - 1) / 2 + ivec2(i % width, i / width))
    }

    fn extra(&self, cell: IVec2) -> f64 {
        self.square(cell)
            .filter_map(|tile| self.zone?.get(&tile).copied())
            .fold(0.0, f32::max)
            .into()
    }

    pub fn ground(&self, cell: IVec2) -> Seen {
        let under = self.square(cell).map(|tile| self.oracle.seen(self.species, tile));
        match (under.reduce(Seen::or_harder).unwrap(), self.extra(cell)) {
            (_, f64::INFINITY) => Seen::Solid,
            (Seen::Cost(cost), extra) => Seen::Cost(cost + extra),
            (Seen::Toll(toll), extra) => Seen::Toll(toll + extra),
            (solid, _) => solid,
        }
    }

    /// Every move from a cell, with its cost.
    pub fn moves(&self, from: IVec2) -> Vec<(IVec2, f64)> {
        // To one who is on forbidden ground, the rest of it is not forbidden.
        if let Some(zone) = self.zone.filter(|_| self.extra(from).is_infinite()) {
            let dear =
                zone.iter().map(|(&tile, &extra)| (tile, extra)).filter(|it| it.1.is_finite());
            return OracleAgent { zone: Some(&dear.collect()), ..*self }.moves(from);
        }
        let around: Vec<_> =
            (0..9).map(|i| self.ground(from + ivec2(i % 3 - 1, i / 3 - 1))).collect();
        let at = |x: i32, y: i32| around[(y * 3 + x + 4) as usize];
        let cost = |seen| if let Seen::Cost(cost) = seen { cost } else { 1.0 };
        let mut moves = Vec::new();
        for (x, y) in (0..9).filter(|&i| i != 4).map(|i| (i % 3 - 1, i / 3 - 1)) {
            let open_sides = usize::from(at(x, 0).is_open()) + usize::from(at(0, y).is_open());
            let can_slant = at(0, 0).is_open()
                && at(x, y).is_open()
                && open_sides + usize::from(self.cuts_corners) >= 2;
            let step = f64::from(x * x + y * y).sqrt() * (cost(at(0, 0)) + cost(at(x, y))) / 2.0;
            match at(x, y) {
                _ if x * y != 0 && !can_slant => {}
                Seen::Cost(_) => moves.push((from + ivec2(x, y), step)),
                Seen::Toll(toll) => moves.push((from + ivec2(x, y), step + toll)),
                Seen::Gap | Seen::Solid => {}
            }
        }
        for link in self
            .oracle
            .passages
            .values()
            .filter(|link| !link.is_ladder || self.species != Species::Cavalry)
        {
            let [a, b] = link.ends;
            let ways = [(a, b), (b, a)].into_iter().take(1 + usize::from(link.is_two_way));
            let usable = ways.filter(|&(entry, exit)| {
                entry == from && at(0, 0).is_open() && self.ground(exit).is_open()
            });
            moves.extend(usable.map(|(_, exit)| (exit, link.cost.into())));
        }
        moves
    }

    pub fn costs_from(&self, start: IVec2) -> HashMap<IVec2, f64> {
        Self::costs_by(start, |cell| self.moves(cell))
    }

    /// The same with other moves.
    pub fn costs_by(
        start: IVec2,
        moves: impl Fn(IVec2) -> Vec<(IVec2, f64)>,
    ) -> HashMap<IVec2, f64> {
        let mut best = HashMap::new();
        // Floats that are not negative sort as their bits do.
        let mut heap = BinaryHeap::from([Reverse((0, start.to_array()))]);
        while let Some(Reverse((bits, cell))) = heap.pop() {
            let (so_far, cell) = (f64::from_bits(bits), IVec2::from(cell));
            if best.get(&cell).is_none_or(|&known| known > so_far) {
                best.insert(cell, so_far);
                let onward = moves(cell).into_iter();
                heap.extend(
                    onward.map(|(to, cost)| Reverse(((so_far + cost).to_bits(), to.to_array()))),
                );
            }
        }
        best
    }

    /// The cost of a list of cells. Panics on a move that the rules forbid.
    pub fn cost_of(&self, cells: &[IVec2]) -> f64 {
        let cost = |pair: &[IVec2]| {
            let moves = self.moves(pair[0]).into_iter().filter(|&(to, _)| to == pair[1]);
            moves.map(|(_, cost)| cost).reduce(f64::min).expect("a legal move")
        };
        cells.windows(2).map(cost).sum()
    }

    /// Whether a route may end in a cell: `None` where sampling cannot say.
    pub fn may_end(&self, cell: IVec2, aim: Aim) -> Option<bool> {
        let (centre, half) = (self.centre(cell), self.width() as f32 / 2.0);
        let nearest = centre.clamp(aim.min, aim.max);
        let (is_point, is_open) = (aim.min == aim.max, self.ground(cell).is_open());
        if is_point && is_open && self.cell_for(aim.min) == cell {
            return Some(true);
        }
        let is_on_target = (nearest - centre).abs().max_element() < half - 1e-3;
        let range = if is_point { aim.range } else { aim.range.max(half) };
        let can_stand = is_open || matches!(self.ground(cell), Seen::Toll(_)) && !is_on_target;
        if !can_stand || nearest.distance(centre) > range + 1e-3 {
            return Some(false);
        }
        let own = |tile: IVec2| {
            (tile.as_vec2() + 0.5).clamp(aim.min, aim.max).floor().as_ivec2() == tile
                && (is_point || tile.as_vec2().cmplt(aim.max).all())
        };
        match aim.needs_sight {
            true => {
                self.oracle.sees(centre, nearest.move_towards(aim.min.midpoint(aim.max), 0.25), own)
            }
            false => Some(true),
        }
    }

    /// The least and the most that the best route to any of these can cost, as sampling leaves it.
    pub fn best(&self, start: IVec2, aims: &[Aim]) -> [Option<f64>; 2] {
        let costs = self.costs_from(start);
        [true, false].map(|doubtful| {
            let ends = costs.iter().filter(|(cell, _)| {
                aims.iter().any(|&aim| self.may_end(**cell, aim).unwrap_or(doubtful))
            });
            ends.map(|(_, &cost)| cost).reduce(f64::min)
        })
    }

    /// The cell for a point: its own, or else the nearest open one that stands on its tile.
    pub fn cell_for(&self, point: Vec2) -> IVec2 {
        let own = (point - self.centre(IVec2::ZERO) + 0.5).floor().as_ivec2();
        let (tile, plain) = (point.floor().as_ivec2(), Self { zone: None, ..*self });
        let near = (0..81).map(|i| own + ivec2(i % 9 - 4, i / 9 - 4));
        let over = near.filter(|&cell| {
            self.square(cell).any(|under| under == tile) && plain.ground(cell).is_open()
        });
        let distance = |cell: IVec2| {
            (
                !self.ground(cell).is_open(),
                cell != own,
                self.centre(cell).distance_squared(point).to_bits(),
            )
        };
        over.min_by_key(|&cell| distance(cell)).unwrap_or(own)
    }
}

/// A point, where `min` is `max`, or a building.
#[derive(Clone, Copy, Debug)]
pub struct Aim {
    pub min: Vec2,
    pub max: Vec2,
    pub range: f32,
    pub needs_sight: bool,
}
