//! One chunk's portals, with the cost and the course of the best way between each pair.

use super::course::{Course, downhill};
use super::distances::{Distances, LANES};
use super::patch::Patch;
use super::square::{Place, SIDE};
use crate::geometry::Step;
use crate::work::Work;

/// What a chunk may take for each of its cells. One with too many portals goes without its courses,
/// and then without its costs, which searches work out instead.
pub(super) const BYTES_PER_CELL: usize = 8;

#[derive(Clone, Debug)]
pub(crate) struct PortalChunk {
    pub portals: Box<[Place]>,
    /// These two have an entry for each [`pair`], or none at all.
    costs: Box<[f32]>,
    courses: Box<[Course]>,
}

impl PortalChunk {
    pub fn measure(patch: &Patch, portals: Vec<Place>, work: &mut Work) -> Self {
        let pairs = portals.len() * portals.len().saturating_sub(1) / 2;
        let room = BYTES_PER_CELL * (SIDE * SIDE) as usize - size_of::<Self>();
        let pairs_kept =
            |bytes| if size_of_val(&*portals) + pairs * bytes <= room { pairs } else { 0 };
        let mut costs = vec![f32::INFINITY; pairs_kept(size_of::<f32>())];
        let mut courses = vec![Course::UNKNOWN; pairs_kept(size_of::<f32>() + size_of::<Course>())];
        work.charge(10);
        // The last portal has been measured from all the others.
        let sources = if costs.is_empty() { &[] } else { &portals[..portals.len() - 1] };
        for (batch, sources) in sources.chunks(LANES).enumerate() {
            let distances = Distances::from_each(patch, sources, work);
            for (lane, from) in (batch * LANES..).take(sources.len()).enumerate() {
                for (to, &place) in portals.iter().enumerate().skip(from + 1) {
                    let cost = distances.in_lane(place.index(), lane);
                    costs[pair(from, to)] = cost;
                    if let Some(course) =
                        courses.get_mut(pair(from, to)).filter(|_| cost.is_finite())
                    {
                        *course =
                            Course::of(downhill(patch, place, |at| distances.in_lane(at, lane)));
                        work.charge(2);
                    }
                }
            }
        }
        Self { portals: portals.into(), costs: costs.into(), courses: courses.into() }
    }

    /// The other portals and the cost to each, if this place is one, and the costs are kept.
    #[inline]
    pub fn costs_from(&self, place: Place) -> Option<impl Iterator<Item = (Place, f32)>> {
        let from =
            self.number_of(place).filter(|_| !self.costs.is_empty() || self.portals.len() == 1)?;
        let others = self.portals.iter().enumerate().filter(move |&(to, _)| to != from);
        Some(others.map(move |(to, &place)| (place, self.costs[pair(from, to)])))
    }

    /// The course between two portals, if it is kept: the one that it starts from, and its steps.
    pub fn course(&self, ends: [Place; 2]) -> Option<(Place, impl Iterator<Item = Step> + use<>)> {
        let [a, b] = [self.number_of(ends[0])?, self.number_of(ends[1])?];
        Some((self.portals[a.max(b)], self.courses.get(pair(a, b))?.steps()?))
    }

    #[inline]
    fn number_of(&self, place: Place) -> Option<usize> {
        self.portals.iter().position(|&portal| portal == place)
    }
}

/// The index of two different portals, in either order.
#[inline]
fn pair(a: usize, b: usize) -> usize {
    a.max(b) * a.max(b).saturating_sub(1) / 2 + a.min(b)
}
