//! Searches change ticks for new ones, as fast as memory can deliver them.

use std::ops::Range;

use bevy::ecs::change_detection::Tick;
use bevy::ecs::system::SystemChangeTick;

/// Ticks are tested a span at a time, and a span that may have news a block at a time.
const SPAN: usize = 16_384;
const BLOCK: usize = 256;

/// Enough to keep every vector unit busy.
const LANES: usize = 32;

/// The change ticks since a system last ran.
#[derive(Clone, Copy)]
pub(super) struct Since {
    last_run: Tick,
    this_run: Tick,
}

impl Since {
    pub fn of(run: &SystemChangeTick) -> Self {
        Self { last_run: run.last_run(), this_run: run.this_run() }
    }

    #[inline]
    pub fn includes(self, tick: Tick) -> bool {
        tick.is_newer_than(self.last_run, self.this_run)
    }

    /// The blocks of rows in which any of a table's columns has a new tick, in order.
    pub fn blocks(self, columns: &[&[Tick]]) -> impl Iterator<Item = Range<usize>> {
        let may_have_news = move |rows: &Range<usize>| {
            columns.iter().any(|ticks| self.may_include(&ticks[rows.clone()]))
        };
        let has_news = move |rows: &Range<usize>| {
            let test = |any, &tick| any | self.includes(tick);
            columns.iter().any(|ticks| ticks[rows.clone()].iter().fold(false, test))
        };
        let spans = pieces(0..columns.first().map_or(0, |it| it.len()), SPAN).filter(may_have_news);
        spans.flat_map(|span| pieces(span, BLOCK)).filter(may_have_news).filter(has_news)
    }

    /// A later tick makes a difference negative, which takes two instructions to collect. So does
    /// one that is older by half of all ticks, which the exact test then weeds out.
    fn may_include(self, ticks: &[Tick]) -> bool {
        let (last, (whole, rest)) = (self.last_run.get(), ticks.as_chunks::<LANES>());
        let mut lanes = [0; LANES];
        for ticks in whole {
            for (lane, tick) in lanes.iter_mut().zip(ticks) {
                *lane |= last.wrapping_sub(tick.get());
            }
        }
        let rest = rest.iter().fold(0, |signs, tick| signs | last.wrapping_sub(tick.get()));
        // After that long a pause, a new tick could look like an old one.
        let pause = self.this_run.get().wrapping_sub(last);
        lanes.into_iter().fold(rest | pause, |signs, lane| signs | lane) >> 31 != 0
    }
}

fn pieces(rows: Range<usize>, length: usize) -> impl Iterator<Item = Range<usize>> {
    rows.clone().step_by(length).map(move |start| start..rows.end.min(start + length))
}
