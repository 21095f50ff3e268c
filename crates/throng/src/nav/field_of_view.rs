//! What can be seen from a tile.
//!
//! Light leaves the tile's centre in cones, and each edge that it crosses narrows them. A ray always
//! crosses into a tile whose centre is further off, so tiles are lit in that order. The arithmetic
//! is exact, which is what makes sight the same both ways.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use glam::{IVec2, ivec2};

use super::grid::Grid;
use crate::geometry::{Step, Steps, Topology};
use crate::map::Ground;

/// The directions from the first, anticlockwise, to the second. They are less than half a turn apart.
type Cone = [IVec2; 2];

impl Grid {
    /// The furthest that a [field of view](Self::field_of_view) reaches, in tiles.
    pub const MAX_SIGHT: f32 = 128.0;

    /// The tiles that can be seen from one, whose centres are within `radius` of its own. They
    /// come row by row, and include that tile and the walls that are seen.
    ///
    /// Two tiles that are not walls see each other if the line between their centres is clear. It
    /// may touch corners on one hand, but not on both. So if one sees the other, it is also seen by it.
    /// A wall is seen if any of its face is, or if it is the corner of two that are.
    ///
    /// A [`Terrain::GAP`](crate::Terrain::GAP) hides nothing, and nothing is seen from inside a wall. A radius
    /// is cut down to [`MAX_SIGHT`](Self::MAX_SIGHT).
    ///
    /// ```
    /// use throng::{Grid, Terrain, Topology, glam::ivec2};
    ///
    /// let mut grid = Grid::new(9, 1, Topology::EIGHT_WAY)?;
    /// grid.set(ivec2(2, 0), Terrain::WALL)?;
    /// assert_eq!(grid.field_of_view(ivec2(0, 0), 8.0), [ivec2(0, 0), ivec2(1, 0), ivec2(2, 0)]);
    /// # Ok::<(), throng::GridError>(())
    /// ```
    pub fn field_of_view(&self, from: IVec2, radius: f32) -> Vec<IVec2> {
        let (eye, topology) = (self.cell_of(from), self.topology());
        if !self.is_clear(eye) || radius.is_nan() || radius < 0.0 {
            return Vec::new();
        }
        let furthest = (radius.min(Self::MAX_SIGHT) + 1e-3).powi(2) as i64;
        let key = |gap: IVec2| (topology.distance_squared(gap), gap.y, gap.x);
        let mut lit = BTreeMap::from([(key(IVec2::ZERO), Vec::<Cone>::new())]);
        let (mut seen, mut floor) = (BTreeSet::new(), Vec::new());
        while let Some(((distance, y, x), mut cones)) = lit.pop_first() {
            let gap = ivec2(x, y);
            if !self.is_clear(eye + gap) {
                seen.extend(self.tiles.is_loaded(eye + gap).then_some((y, x)));
                continue;
            }
            merge(&mut cones);
            if distance == 0
                || cones.iter().any(|&[a, b]| a.perp_dot(gap) >= 0 && gap.perp_dot(b) >= 0)
            {
                seen.insert((y, x));
                floor.push(gap);
            }
            for step in topology.sides() & !self.view().cells.sides_at(eye + gap).screens {
                let (next, edge) = (key(gap + step.offset()), edge_of(gap, step, topology));
                if (distance + 1..=furthest).contains(&next.0) {
                    let narrowed = cones.iter().filter_map(|&cone| overlap(cone, edge));
                    let through = narrowed.chain((distance == 0).then_some(edge));
                    through.for_each(|cone| lit.entry(next).or_default().push(cone));
                }
            }
        }
        for gap in floor.into_iter().filter(|_| !topology.is_hex()) {
            for way in
                (!Steps::STRAIGHT).map(Step::offset).filter(|way| (*way * gap).min_element() >= 0)
            {
                let is_wall =
                    |it: IVec2| self.tiles.is_loaded(eye + it) && !self.is_clear(eye + it);
                let is_seen_wall = |it: IVec2| is_wall(it) && seen.contains(&(it.y, it.x));
                let (corner, flanks) =
                    (gap + way, [way.with_x(0), way.with_y(0)].map(|it| gap + it));
                if flanks.into_iter().all(is_seen_wall)
                    && is_wall(corner)
                    && key(corner).0 <= furthest
                {
                    seen.insert((corner.y, corner.x));
                }
            }
        }
        seen.into_iter().map(|(y, x)| from + ivec2(x, y)).collect()
    }

    /// The open tiles from which a target can be hit: those in its [field of view](Self::field_of_view),
    /// and are so many steps from it on empty ground. A diagonal is one step. They come row by row.
    ///
    /// With four-way steps, `1.0..=1.0` is a sword and `2.0..=3.0` a bow. A target in a wall is hit from nowhere.
    pub fn tiles_to_hit(&self, target: IVec2, range: RangeInclusive<f32>) -> Vec<IVec2> {
        let steps =
            if self.topology().has_diagonals() { Topology::CHEBYSHEV } else { self.topology() };
        // A diagonal step is longer than a tile.
        let mut tiles = self.field_of_view(target, 1.5 * range.end());
        let range = range.start() - 1e-3..=range.end() + 1e-3;
        let distance = |tile| steps.distance_between(tile, target) as f32;
        tiles.retain(|&tile| self.is_open(tile) && range.contains(&distance(tile)));
        tiles
    }

    fn is_clear(&self, cell: IVec2) -> bool {
        let ground = self.view().cells.get(cell).ground();
        ground.is_open() || ground == Ground::GAP
    }
}

/// The directions to the ends of one edge of a tile. Hexes are sheared, which keeps lines straight.
fn edge_of(tile: IVec2, step: Step, topology: Topology) -> Cone {
    let way = step.offset();
    if !topology.is_hex() {
        return [2 * tile + way - way.perp(), 2 * tile + way + way.perp()];
    }
    let [before, after] = [ivec2(way.x + way.y, -way.x), ivec2(-way.y, way.x + way.y)];
    [3 * tile + way + before, 3 * tile + way + after]
}

/// What two cones that lie in one half of the plane have in common, if that has any width.
fn overlap([a, b]: Cone, [c, d]: Cone) -> Option<Cone> {
    let (first, last) =
        (if a.perp_dot(c) > 0 { c } else { a }, if b.perp_dot(d) > 0 { b } else { d });
    (first.perp_dot(last) > 0).then_some([first, last])
}

/// Joins the cones that reach one tile, wherever they touch.
fn merge(cones: &mut Vec<Cone>) {
    cones.sort_unstable_by(|a, b| 0.cmp(&a[0].perp_dot(b[0])));
    cones.dedup_by(|next, last| {
        let touches = last[1].perp_dot(next[0]) == 0;
        last[1] = if touches { next[1] } else { last[1] };
        touches
    });
}
