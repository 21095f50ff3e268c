//! Walks a straight line tile by tile.

use glam::{DVec2, IVec2};

use super::hex;

/// The part of a line that lies in one tile, as fractions of the whole line.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    pub tile: IVec2,
    pub enter: f64,
    pub leave: f64,
}

/// The spans of a line, in order. A line through a corner has an empty span in one side tile.
#[derive(Clone, Debug)]
pub(crate) struct Line {
    from: DVec2,
    delta: DVec2,
    tile: IVec2,
    heading: IVec2,
    /// The fraction at which the line next crosses a border, on each axis.
    crossing: DVec2,
    /// The fraction between two borders, on each axis.
    pitch: DVec2,
    done: f64,
    /// Among hexes, heading, crossing and pitch are not used.
    pub(crate) is_hex: bool,
}

impl Line {
    #[inline]
    pub(super) fn across_squares(from: DVec2, to: DVec2) -> Self {
        let delta = to - from;
        let axis = |from: f64, delta: f64| {
            // `floor` is a library call on baseline x86-64.
            let tile = (from as i32).saturating_sub(i32::from(from < f64::from(from as i32)));
            let (within, pitch) = (from - f64::from(tile), delta.abs().recip());
            match delta {
                _ if pitch.is_infinite() => (tile, 0, pitch, pitch),
                0.0.. => (tile, 1, (1.0 - within) * pitch, pitch),
                _ => (tile, -1, within * pitch, pitch),
            }
        };
        let (x, y) = (axis(from.x, delta.x), axis(from.y, delta.y));
        Self {
            from,
            delta,
            tile: IVec2::new(x.0, y.0),
            heading: IVec2::new(x.1, y.1),
            crossing: DVec2::new(x.2, y.2),
            pitch: DVec2::new(x.3, y.3),
            done: 0.0,
            is_hex: false,
        }
    }

    #[inline]
    pub(super) fn across_hexes(from: DVec2, to: DVec2) -> Self {
        let (heading, crossing, pitch) = Default::default();
        let (delta, tile) = (to - from, hex::tile_at(from));
        Self { from, delta, tile, heading, crossing, pitch, done: 0.0, is_hex: true }
    }

    #[inline]
    pub fn point(&self, fraction: f64) -> DVec2 {
        self.from + self.delta * fraction
    }

    #[inline]
    pub fn length(&self) -> f64 {
        self.delta.length()
    }
}

impl Iterator for Line {
    type Item = Span;

    #[inline]
    fn next(&mut self) -> Option<Span> {
        if self.done >= 1.0 {
            return None;
        }
        let (tile, enter) = (self.tile, self.done);
        if self.is_hex {
            let (leave, step) = hex::exit(tile, self.from, self.delta);
            (self.done, self.tile) = (leave.max(enter), tile.wrapping_add(step));
        } else if self.crossing.x < self.crossing.y {
            self.done = self.crossing.x;
            self.crossing.x += self.pitch.x;
            self.tile.x = self.tile.x.wrapping_add(self.heading.x);
        } else {
            self.done = self.crossing.y;
            self.crossing.y += self.pitch.y;
            self.tile.y = self.tile.y.wrapping_add(self.heading.y);
        }
        Some(Span { tile, enter, leave: if self.done < 1.0 { self.done } else { 1.0 } })
    }
}
