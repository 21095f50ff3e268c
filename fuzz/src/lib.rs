//! Reads a fuzzer's bytes as maps, edits and requests: mostly sense, with some nonsense.

use throng::glam::{IVec2, Vec2, ivec2, uvec2, vec2};
use throng::*;

const NONSENSE: [f32; 10] =
    [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, -0.0, -1.0, 1e-30, 256.0, 65_535.0, 1e9, f32::MIN];

/// Once the bytes run out, it reads zeroes.
pub struct Script<'a> {
    bytes: std::slice::Iter<'a, u8>,
    /// The box that the grid starts with.
    min: IVec2,
    size: IVec2,
    /// From a tile to the one above it, or zero if there is only one floor.
    floor_offset: IVec2,
}

impl<'a> Script<'a> {
    /// A script, and the open grid that it starts with.
    pub fn begin(bytes: &'a [u8]) -> (Self, Grid) {
        let mut script = Self {
            bytes: bytes.iter(),
            min: IVec2::ZERO,
            size: IVec2::ONE,
            floor_offset: IVec2::ZERO,
        };
        // Words hold 64 tiles and chunks 32, so sides lie round those.
        let size = uvec2(script.pick([12, 1, 5, 33, 66]), script.pick([9, 1, 3, 20, 34]));
        let topology = script.pick([
            Topology::EIGHT_WAY,
            Topology::FOUR_WAY,
            Topology::HEX,
            Topology::CHEBYSHEV,
            Topology::EIGHT_WAY.paying_on_entry(),
        ]);
        script.size = size.as_ivec2();
        script.min = script.pick([IVec2::ZERO, ivec2(-7, -2)]);
        let mut grid = Grid::new(size.x, size.y, topology).unwrap();
        if script.min != IVec2::ZERO {
            grid = Grid::empty(topology);
            grid.reserve(size + 24);
            grid.load(script.min, size, |_| Some(Terrain::OPEN)).unwrap();
        }
        if script.below(4) == 1 {
            grid.set_floor_rows(script.min.y..script.min.y + script.size.y).unwrap();
            let upstairs = grid.tile_on(1, script.min);
            grid.load(upstairs, size, |_| Some(Terrain::OPEN)).unwrap();
            script.floor_offset = upstairs - script.min;
        }
        (script, grid)
    }

    pub fn is_over(&self) -> bool {
        self.bytes.len() == 0
    }

    pub fn below(&mut self, bound: u32) -> u32 {
        self.bytes.next().map_or(0, |&byte| u32::from(byte) % bound)
    }

    pub fn pick<T: Copy, const N: usize>(&mut self, choices: [T; N]) -> T {
        choices[self.below(N as u32) as usize]
    }

    /// Mostly a number from zero to `most`.
    pub fn number(&mut self, most: f32) -> f32 {
        match self.below(256) {
            byte @ ..=240 => byte as f32 / 240.0 * most,
            byte => NONSENSE[byte as usize % NONSENSE.len()],
        }
    }

    /// A point of the grid, on either floor.
    pub fn point(&mut self) -> Vec2 {
        let is_upstairs = self.floor_offset != IVec2::ZERO && self.below(2) == 1;
        self.ground_point() + self.floor_offset.as_vec2() * f32::from(is_upstairs)
    }

    pub fn floor(&mut self) -> i16 {
        self.pick([0, 0, 0, 1, 1, i16::MIN])
    }

    pub fn ground_point(&mut self) -> Vec2 {
        self.min.as_vec2() + vec2(self.number(self.size.x as f32), self.number(self.size.y as f32))
    }

    pub fn tile(&mut self) -> IVec2 {
        self.point().as_ivec2()
    }

    pub fn work(&mut self) -> Work {
        Work::units(self.pick([1, 7, 100, 3000, u64::MAX]))
    }

    fn kind(&mut self) -> TerrainKind {
        TerrainKind(self.pick([0, 1, 0, 1, 126, 127]))
    }

    fn terrain(&mut self) -> Terrain {
        match self.below(11) {
            10 => Terrain::open_door(self.number(6.0)),
            0..3 => Terrain::WALL,
            3 | 4 => Terrain::OPEN,
            5 => Terrain::cost(self.number(6.0)),
            6 => Terrain::preference(self.number(6.0)),
            7 => Terrain::breakable(self.number(24.0)),
            8 => Terrain::door(self.number(6.0)),
            _ => Terrain::GAP.with_kind(self.kind()),
        }
    }

    pub fn footprint(&mut self) -> Footprint {
        let size = (vec2(self.number(5.0), self.number(5.0)) + 1.0).as_uvec2();
        let footprint = Footprint::new(self.tile(), size, self.terrain());
        self.pick([footprint, footprint.replacing()])
    }

    /// Makes an edit, which the grid may refuse.
    pub fn edit(&mut self, grid: &mut Grid) {
        let key = self.below(12).into();
        match self.below(15) {
            0..3 => _ = grid.set(self.tile(), self.terrain()),
            3..6 => {
                let (from, terrain) = (self.tile(), self.terrain());
                let step = self.pick([IVec2::X, IVec2::Y, IVec2::ONE, ivec2(1, -1), ivec2(2, 1)]);
                let line = (0..self.below(40) as i32).map(|i| from.saturating_add(step * i));
                line.for_each(|tile| _ = grid.set(tile, terrain));
            }
            6 => _ = grid.set_footprint(key, self.footprint()),
            7 => {
                let link = self.pick([Link::one_way, Link::two_way])(self.tile(), self.tile());
                let link = link.with_cost(self.number(12.0));
                let kind = self.kind();
                _ = grid.set_link(key, self.pick([link, link.with_kind(kind)]));
            }
            8 => grid.remove_footprint(key),
            9 => grid.remove_link(key),
            10 | 11 => self.stream(grid),
            _ => self.fence(grid),
        }
    }

    /// Lays or removes a row of sides.
    fn fence(&mut self, grid: &mut Grid) {
        let (from, terrain, how) = (self.tile(), self.terrain(), self.below(5));
        let across = self.pick([IVec2::X, IVec2::Y, IVec2::NEG_X, ivec2(1, -1)]);
        for tile in (0..=self.below(8) as i32).map(|i| from.saturating_add(across.perp() * i)) {
            let other = tile.saturating_add(across);
            match how {
                0 => grid.remove_side(tile, other),
                1 => _ = grid.set_side(Side::new(tile, other, terrain).one_way()),
                _ => _ = grid.set_side(Side::new(tile, other, terrain)),
            }
        }
    }

    /// Loads or unloads some tiles of a rectangle.
    fn stream(&mut self, grid: &mut Grid) {
        let min = self.tile().saturating_sub(IVec2::splat(self.pick([0, 6, 70])));
        let size = uvec2(self.pick([1, 5, 20, 80, 0]), self.pick([1, 5, 20, 80, u32::MAX]));
        let (terrain, every) = (self.terrain(), self.pick([1, 3, 7]));
        let is_picked = |tile: IVec2| (tile.x + 2 * tile.y) % every == 0;
        // The origin stays at zero, where points are made.
        let is_near = min.chebyshev_distance(IVec2::ZERO) < 200;
        match self.below(4) {
            0 => grid.unload(min, size, is_picked),
            1 if is_near => _ = grid.load(min, size, |tile| is_picked(tile).then_some(terrain)),
            _ if is_near => {
                _ = grid
                    .load(min, size, |it| Some(if is_picked(it) { Terrain::OPEN } else { terrain }))
            }
            _ => {}
        }
    }

    pub fn profile(&mut self) -> Profile {
        let plain = Profile::default();
        match self.below(8) {
            1 => plain.going_round_walls(),
            2 => plain.with_toll_factor(self.pick([0.0, 0.25, 256.0, f32::NAN])),
            3 => plain.seeing(self.kind(), Terrain::cost(0.5)),
            _ => plain,
        }
    }

    pub fn radius(&mut self) -> f32 {
        self.pick([0.3, 0.3, 0.0, 0.5, 0.51, 1.0, 1.4, 4.0, 0.3, 0.1, f32::NAN])
    }

    /// A goal that the search chooses for itself.
    pub fn choice(&mut self, topology: Topology) -> Goal {
        match self.below(3) {
            0 => Goal::anywhere_within(self.number(12.0), self.below(256).into()),
            threats => {
                let threats = Vec::from_iter((0..threats).map(|_| self.target(topology)));
                Goal::away_from(threats, self.number(12.0))
            }
        }
    }

    pub fn target(&mut self, topology: Topology) -> Target {
        let target = match self.below(3) {
            0 => Target::building(self.footprint(), topology),
            _ => Target::point(self.point()),
        };
        let target = target.within(self.number(5.0));
        self.pick([target, target.in_sight()])
    }

    pub fn request(&mut self, topology: Topology) -> RouteRequest {
        let goal = match self.below(4) {
            1 => Goal::any_of(Vec::from_iter((0..self.below(11)).map(|_| self.target(topology)))),
            _ => self.point().into(),
        };
        let request = RouteRequest::new(self.point(), goal);
        let request = request.with_radius(self.radius()).with_profile(self.profile());
        (0..self.below(3)).fold(request, |request, _| match self.below(5) {
            0 => request.or_nearest(),
            1 => request.tile_by_tile(),
            2 => request.cutting_corners(),
            3 => request.for_agent(),
            _ => {
                let mut zone = Zone::forbidding([(); 4].map(|()| self.tile()));
                _ = zone.set_extra_cost(self.tile(), self.number(9.0));
                match self.below(6) {
                    1 => zone.block(self.tile()),
                    2 => zone.end_moves_on(self.tile()),
                    3 => zone.forbid_stopping_on(self.tile()),
                    _ => {}
                }
                request.with_zone(zone)
            }
        })
    }
}
