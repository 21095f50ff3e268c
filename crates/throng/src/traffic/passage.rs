//! The passages that somebody is heading for, and which of them cannot be used at the same time.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::{Index, IndexMut};

use glam::Vec2;
use slotmap::{SlotMap, new_key_type};

use super::gap::Gap;
use super::survey::Stretch;

/// Two gaps this near each other are the same one, as agents of two sizes find it.
const SAME_PLACE: f32 = 0.75;

/// A passage that nobody has been near for this many seconds has no past to count against it.
const UNUSED: f64 = 2.5;

/// Gaps are filed in squares this many tiles across.
const BIN: f32 = 4.0;

/// Radii are rounded up to this many parts of a tile, so that agents of much the same size share a passage.
const RADIUS_PARTS: f32 = 20.0;

/// The share of a wide passage's width that those who go abreast can fill.
const ABREAST: f32 = 0.8;

/// A wide passage is shared with those who come the other way, while they are under this share of one file.
const SPARSE: f32 = 0.3;

new_key_type! {
    pub(super) struct PassageId;
}

/// A passage that agents are heading for, for a debug overlay. It is in world space.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PassageView {
    /// The key of its map.
    pub map: u64,
    /// Points along its middle, in the direction that those agents go.
    pub line: Vec<Vec2>,
    /// Whether it is their turn.
    pub is_open: bool,
    /// How many seconds the last of them can expect to wait.
    pub wait: f32,
}

/// One way through some gaps, for agents of one size on the same layers.
#[derive(Debug)]
pub(super) struct Passage {
    pub gaps: Vec<Gap>,
    /// How far along it each gap is.
    offsets: Vec<f32>,
    pub has_entry: bool,
    pub is_dead_end: bool,
    pub radius: f32,
    pub layers: u32,
    pub rivals: Vec<Rival>,
    pub usage: Usage,
    /// When one who held it, or one of its rivals, last got any further.
    pub moved_at: f64,
    wanted_at: f64,
    /// When it is next looked over for idle agents, and since when one has stood in its dead end.
    pub inspect_at: f64,
    pub occupied_since: Option<f64>,
    /// The goal of those who have arrived in it, and so fill it.
    pub filled_by: Option<u32>,
    /// How many of its claims are near it, as opposed to booked.
    pub near: u32,
    key: u64,
    claims: u32,
}

/// A passage that goes the other way through some of the same gaps.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rival {
    pub id: PassageId,
    /// How far along the other passage the two part, and the same along this one.
    pub parts_at: [f32; 2],
    /// Whether there is room for both after all, if each keeps to half.
    pub is_shared: bool,
}

/// Who is at a passage on this step.
#[derive(Clone, Copy, Debug)]
pub(super) struct Usage {
    /// How far along it the hindmost who holds it is.
    pub hindmost: f32,
    pub holders: u32,
    /// Whether any of those is getting nowhere.
    pub is_jammed: bool,
    /// Since when its queue has waited, if any who are first in that want this passage.
    pub waited_since: f64,
    /// Whether anybody is near it, and whether anybody is near one of its rivals.
    pub is_wanted: bool,
    pub is_opposed: bool,
}

impl Usage {
    pub const NONE: Self = Self {
        hindmost: f32::INFINITY,
        holders: 0,
        is_jammed: false,
        waited_since: f64::INFINITY,
        is_wanted: false,
        is_opposed: false,
    };

    pub fn is_held(self) -> bool {
        self.hindmost < f32::INFINITY
    }
}

impl Passage {
    pub fn length(&self) -> f32 {
        self.offsets[self.offsets.len() - 1]
    }

    pub fn is_narrow(&self) -> bool {
        self.gaps[0].is_narrow
    }

    /// How many can go through it abreast.
    pub fn files(&self) -> f32 {
        match self.is_narrow() {
            true => 1.0,
            false => (ABREAST * self.gaps[0].width / (2.0 * self.radius)).max(1.0),
        }
    }

    /// How many bodies apart they go in. Those who nearly fill it cannot stagger as they merge.
    pub fn headway(&self) -> f32 {
        let fill = 2.0 * self.radius / self.gaps[0].width;
        (1.0 + (fill - 0.6).max(0.0) / 3.0) / self.files()
    }

    /// Whether so few hold it that others can go the other way, if it is wide enough.
    pub fn is_sparse(&self) -> bool {
        self.usage.holders as f32 <= SPARSE * (self.length() + 2.0) / (2.0 * self.radius)
    }

    /// The number of the gap that is nearest to a point.
    pub fn gap_near(&self, point: Vec2) -> usize {
        let distance = |&it: &usize| self.gaps[it].centre.distance_squared(point).to_bits();
        (0..self.gaps.len()).min_by_key(distance).unwrap_or(0)
    }

    /// Whether two who go through these gaps meet there.
    fn meets(&self, own: &Gap, other: &Self, theirs: &Gap) -> bool {
        // Whoever goes into a dead end comes out of it again.
        let is_opposite = own.way.dot(theirs.way) < -0.1 || self.is_dead_end && other.is_dead_end;
        own.centre.distance_squared(theirs.centre) < SAME_PLACE * SAME_PLACE
            && own.is_link == theirs.is_link
            && self.layers & other.layers != 0
            && is_opposite
    }
}

#[derive(Debug, Default)]
pub(super) struct Passages {
    all: SlotMap<PassageId, Passage>,
    by_key: BTreeMap<u64, PassageId>,
    /// Those with a gap in each bin.
    bins: BTreeMap<[i32; 2], Vec<PassageId>>,
}

impl Index<PassageId> for Passages {
    type Output = Passage;

    fn index(&self, id: PassageId) -> &Passage {
        &self.all[id]
    }
}

impl IndexMut<PassageId> for Passages {
    fn index_mut(&mut self, id: PassageId) -> &mut Passage {
        &mut self.all[id]
    }
}

impl Passages {
    pub fn get_mut(&mut self, id: PassageId) -> Option<&mut Passage> {
        self.all.get_mut(id)
    }

    /// The passage of a stretch. It lasts until it has been released as often as it was claimed.
    pub fn claim(&mut self, stretch: Stretch, radius: f32, layers: u32) -> PassageId {
        let Stretch { gaps, has_entry, is_dead_end, .. } = stretch;
        let radius = (radius * RADIUS_PARTS - 1e-3).ceil().max(1.0) / RADIUS_PARTS;
        let mut hasher = DefaultHasher::new();
        (has_entry, is_dead_end, radius.to_bits(), layers).hash(&mut hasher);
        gaps.iter().for_each(|gap| gap.place().hash(&mut hasher));
        let key = hasher.finish();
        if let Some(&id) = self.by_key.get(&key) {
            self.all[id].claims += 1;
            return id;
        }
        let steps = gaps.windows(2).map(|two| match two[0].is_link && two[1].is_link {
            true => 0.0,
            false => two[0].centre.distance(two[1].centre),
        });
        let add_up = |sum: &mut f32, step| {
            *sum += step;
            Some(*sum)
        };
        let id = self.all.insert(Passage {
            offsets: [0.0].into_iter().chain(steps).scan(0.0, add_up).collect(),
            gaps,
            has_entry,
            is_dead_end,
            radius,
            layers,
            rivals: Vec::new(),
            usage: Usage::NONE,
            moved_at: 0.0,
            wanted_at: f64::NEG_INFINITY,
            inspect_at: 0.0,
            occupied_since: None,
            filled_by: None,
            near: 0,
            key,
            claims: 1,
        });
        self.by_key.insert(key, id);
        self.file(id);
        id
    }

    pub fn release(&mut self, id: PassageId) {
        self.all[id].claims -= 1;
        if self.all[id].claims > 0 {
            return;
        }
        let Some(passage) = self.all.remove(id) else { return };
        self.by_key.remove(&passage.key);
        for rival in passage.rivals.iter().filter(|it| it.id != id) {
            self.all[rival.id].rivals.retain(|it| it.id != id);
        }
        for bin in bins_near(&passage.gaps, 0.0) {
            let filed = self.bins.entry(bin).or_default();
            filed.retain(|&it| it != id);
            if filed.is_empty() {
                self.bins.remove(&bin);
            }
        }
    }

    /// Completes the usage of a passage that is wanted, once all have been heard.
    pub fn sum_up(&mut self, id: PassageId, now: f64) {
        let is_opposed = self[id].rivals.iter().any(|it| self[it.id].usage.is_wanted);
        let Passage { usage, moved_at, wanted_at, .. } = &mut self[id];
        let was_unused = now - std::mem::replace(wanted_at, now) > UNUSED;
        usage.is_opposed = is_opposed;
        if was_unused || usage.is_held() && !usage.is_jammed {
            *moved_at = now;
        }
    }

    /// Whether so many can use a passage with no turns, beside those who are near its rivals.
    pub fn has_room(&self, id: PassageId, count: usize) -> bool {
        let passage = &self[id];
        let oncoming = passage.rivals.iter().map(|rival| match self[rival.id].near {
            1.. if !rival.is_shared => f32::INFINITY,
            near => near as f32,
        });
        let room = passage.files() + SPARSE * passage.length() / (2.0 * passage.radius);
        !passage.is_narrow() && count as f32 + oncoming.sum::<f32>() <= room
    }

    /// Whether anybody is about to go through a narrow gap at this place, or is doing so.
    pub fn is_wanted_at(&self, place: Vec2) -> bool {
        let mut near = self.bins.get(&bin_of(place)).into_iter().flatten().map(|&it| &self[it]);
        near.any(|it| {
            it.usage.is_wanted
                && it.is_narrow()
                && it.gaps.iter().any(|gap| gap.centre.distance(place) < SAME_PLACE)
        })
    }

    /// Finds its rivals, and files it so that later ones find it.
    fn file(&mut self, id: PassageId) {
        let new = &self.all[id];
        bins_near(&new.gaps, 0.0)
            .into_iter()
            .for_each(|it| self.bins.entry(it).or_default().push(id));
        let filed =
            bins_near(&new.gaps, SAME_PLACE).into_iter().filter_map(|bin| self.bins.get(&bin));
        let mut others = Vec::from_iter(filed.flatten().copied());
        others.sort_unstable();
        others.dedup();
        let rivals =
            Vec::from_iter(others.into_iter().filter_map(|it| rival(new, it, &self.all[it])));
        for &rival @ Rival { parts_at: [own, theirs], .. } in rivals.iter().filter(|it| it.id != id)
        {
            self.all[rival.id].rivals.push(Rival { id, parts_at: [theirs, own], ..rival });
        }
        self.all[id].rivals = rivals;
    }
}

/// What the second of two passages is to the first, if the two meet.
fn rival(a: &Passage, id: PassageId, b: &Passage) -> Option<Rival> {
    let (mut last, mut is_shared) = (None::<Vec2>, true);
    let [min, max] = [Vec2::min, Vec2::max]
        .map(|it| b.gaps.iter().map(|gap| gap.centre).fold(b.gaps[0].centre, it));
    let is_near = |gap: &Gap| {
        gap.centre.clamp(min, max).distance_squared(gap.centre) < SAME_PLACE * SAME_PLACE
    };
    for (own, &along) in a.gaps.iter().zip(&a.offsets).filter(|it| is_near(it.0)) {
        for (theirs, &other) in b.gaps.iter().zip(&b.offsets).filter(|it| a.meets(own, b, it.0)) {
            last = Some(last.unwrap_or_default().max(Vec2::new(along, other)));
            is_shared &= !(own.is_narrow && theirs.is_narrow)
                && own.width.min(theirs.width) >= 2.0 * (a.radius + b.radius) - 0.1;
        }
    }
    let parts_at = last.map(|it| if a.is_dead_end && b.is_dead_end { Vec2::MAX } else { it })?;
    Some(Rival { id, parts_at: parts_at.to_array(), is_shared })
}

fn bin_of(point: Vec2) -> [i32; 2] {
    (point / BIN).floor().as_ivec2().to_array()
}

fn bins_near(gaps: &[Gap], margin: f32) -> Vec<[i32; 2]> {
    let corners = [Vec2::ONE, Vec2::ONE.perp(), -Vec2::ONE, -Vec2::ONE.perp()];
    let corners = &corners[..if margin > 0.0 { 4 } else { 1 }];
    let bins =
        gaps.iter().flat_map(|gap| corners.iter().map(|&it| bin_of(gap.centre + it * margin)));
    let mut bins = Vec::from_iter(bins);
    bins.sort_unstable();
    bins.dedup();
    bins
}
