//! What a search knows of each tile, in stamped pages that it takes as it reaches them.

use glam::{IVec2, ivec2};

use crate::Work;
use crate::grid::{Cost, Step, TileId};

const SIDE: usize = 32;
const AREA: usize = SIDE * SIDE;

/// The slots from a tile's first neighbour to the tile itself.
const REACH: usize = SIDE + 1;

/// Mostly the page faults of fresh memory.
const NEW_PAGE_UNITS: u32 = 100;

/// Marks a node as open in one search. One less marks it as closed, and each search takes a lower
/// pair than the last. So closed < open < unseen, and one comparison of stamp and G together says
/// whether a new way to a tile is worth recording.
type Stamp = u32;

/// How a route comes to a tile.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Way {
    #[default]
    Step,
    /// By a step into a breakable wall.
    Wall,
    Link,
}

/// A [`Step`], and above it a [`Way`].
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Arrival(u8);

impl Arrival {
    pub const BY_LINK: Self = Self::new(Step::from_index(0), Way::Link);

    #[inline(always)]
    pub const fn new(step: Step, way: Way) -> Self {
        Self(step.index() as u8 | (way as u8) << 3)
    }

    #[inline]
    pub fn step(self) -> Step {
        Step::from_index(self.0.into())
    }

    #[inline]
    pub fn way(self) -> Way {
        [Way::Step, Way::Wall, Way::Link, Way::Link][usize::from(self.0 >> 3 & 3)]
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    pub g: Cost,
    /// The parent's tile, and above it the [`Arrival`]. A start is its own parent.
    link: u32,
    stamp: Stamp,
}

impl Node {
    const UNSEEN: Self = Self { g: 0, link: 0, stamp: Stamp::MAX };

    #[inline(always)]
    fn new(stamp: Stamp, g: Cost, parent: TileId, arrival: Arrival) -> Self {
        Self { g, link: parent.bits() | u32::from(arrival.0) << TileId::BITS, stamp }
    }

    #[inline]
    pub fn parent(self) -> TileId {
        TileId::from_bits(self.link)
    }

    #[inline]
    pub(super) fn arrival(self) -> Arrival {
        Arrival((self.link >> TileId::BITS) as u8)
    }

    #[inline]
    pub fn is_closed(self) -> bool {
        self.stamp.is_multiple_of(2)
    }

    #[inline(always)]
    fn is_improved_by(&self, stamp: Stamp, g: Cost) -> bool {
        let key = |stamp, g| u128::from(stamp) << 64 | u128::from(g);
        key(stamp, g) < key(self.stamp, self.g)
    }
}

/// Which page holds a square of the map, if `stamp` is this search's.
#[derive(Clone, Copy, Debug, Default)]
struct Lease {
    stamp: Stamp,
    page: u32,
}

/// Where a tile's node is kept.
#[derive(Clone, Copy, Debug)]
pub(super) struct Address {
    page: usize,
    slot: usize,
}

/// Starting a search clears nothing: it takes a new stamp, which frees every page and outdates
/// every node. Memory follows the largest search so far, not the size of the map.
#[derive(Clone, Debug, Default)]
pub(super) struct Nodes {
    leases: Vec<Lease>,
    leases_across: usize,
    pages: Vec<Box<[Node; AREA]>>,
    /// The first tile of each page in use.
    origins: Vec<IVec2>,
    stamp: Stamp,
    pages_to_pay_for: u32,
}

#[inline]
fn slot(tile: TileId) -> usize {
    tile.y() % SIDE * SIDE + tile.x() % SIDE
}

impl Nodes {
    pub fn begin(&mut self, size: IVec2, work: &mut Work) {
        if self.stamp < 2 {
            *self = Self { stamp: Stamp::MAX, ..Self::default() };
        }
        self.stamp -= 2;
        self.origins.clear();
        self.leases_across = (size.x as usize).div_ceil(SIDE);
        let count = self.leases_across * (size.y as usize).div_ceil(SIDE);
        if self.leases.len() < count {
            work.charge_crumbs((count - self.leases.len()) as u32);
            self.leases.resize(count, Lease::default());
        }
    }

    #[inline]
    pub fn get(&self, tile: TileId) -> Option<Node> {
        let lease = self.leases[self.lease_index(tile)];
        (lease.stamp == self.stamp)
            .then(|| self.pages[lease.page as usize][slot(tile)])
            .filter(|node| node.stamp <= self.stamp)
    }

    pub fn is_closed(&self, tile: TileId) -> bool {
        self.get(tile).is_some_and(Node::is_closed)
    }

    #[inline(always)]
    pub fn address(&mut self, tile: TileId) -> Address {
        let lease = self.leases[self.lease_index(tile)];
        let page = if lease.stamp == self.stamp { lease.page } else { self.take_page(tile) };
        Address { page: page as usize, slot: slot(tile) }
    }

    /// Records a way to `tile`, unless it is closed or has one as cheap.
    #[inline(always)]
    pub fn improve(&mut self, tile: TileId, g: Cost, parent: TileId, arrival: Arrival) -> bool {
        let Address { page, slot } = self.address(tile);
        let node = &mut self.pages[page][slot];
        let is_better = node.is_improved_by(self.stamp, g);
        if is_better {
            *node = Node::new(self.stamp, g, parent, arrival);
        }
        is_better
    }

    /// Closes a node and returns it, if it was open.
    #[inline(always)]
    pub fn close(&mut self, Address { page, slot }: Address) -> Option<Node> {
        let node = &mut self.pages[page][slot];
        (node.stamp == self.stamp).then(|| {
            node.stamp -= 1;
            *node
        })
    }

    /// Makes a node unseen again. It must be nobody's parent.
    pub fn forget(&mut self, Address { page, slot }: Address) {
        self.pages[page][slot] = Node::UNSEEN;
    }

    /// A node's neighbours, if they all share its page, as most do.
    #[inline(always)]
    pub fn neighbourhood(&mut self, Address { page, slot }: Address) -> Option<Neighbourhood<'_>> {
        let nodes = self.pages[page].get_mut(slot.wrapping_sub(REACH)..)?.first_chunk_mut()?;
        ((slot + 1) % SIDE > 1).then_some(Neighbourhood { nodes, stamp: self.stamp })
    }

    /// Charges for the memory that has been added since the last call.
    #[inline]
    pub fn pay(&mut self, work: &mut Work) {
        if self.pages_to_pay_for > 0 {
            work.charge(std::mem::take(&mut self.pages_to_pay_for) * NEW_PAGE_UNITS);
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (TileId, Node)> {
        self.origins.iter().zip(&self.pages).flat_map(move |(&origin, page)| {
            let seen = page.iter().enumerate().filter(|(_, node)| node.stamp <= self.stamp);
            seen.map(move |(slot, &node)| {
                (TileId::new(origin + ivec2((slot % SIDE) as i32, (slot / SIDE) as i32)), node)
            })
        })
    }

    #[inline]
    fn lease_index(&self, tile: TileId) -> usize {
        tile.y() / SIDE * self.leases_across + tile.x() / SIDE
    }

    #[cold]
    fn take_page(&mut self, tile: TileId) -> u32 {
        let page = self.origins.len() as u32;
        if self.origins.len() == self.pages.len() {
            self.pages.push(Box::new([Node::UNSEEN; AREA]));
            self.pages_to_pay_for += 1;
        }
        self.origins.push(tile.tile() / SIDE as i32 * SIDE as i32);
        let index = self.lease_index(tile);
        self.leases[index] = Lease { stamp: self.stamp, page };
        page
    }
}

/// The nodes round one tile, at fixed offsets.
pub(super) struct Neighbourhood<'a> {
    nodes: &'a mut [Node; 2 * REACH + 1],
    stamp: Stamp,
}

impl Neighbourhood<'_> {
    const SLOTS: [usize; 8] = {
        let (mut slots, mut index) = ([0; 8], 0);
        while index < 8 {
            let offset = Step::from_index(index as u32).offset();
            slots[index] = (REACH as i32 + offset.y * SIDE as i32 + offset.x) as usize;
            index += 1;
        }
        slots
    };

    #[inline(always)]
    pub fn is_improved_by(&self, step: Step, g: Cost) -> bool {
        self.nodes[Self::SLOTS[step.index()]].is_improved_by(self.stamp, g)
    }

    #[inline(always)]
    pub fn record(&mut self, step: Step, g: Cost, parent: TileId) {
        self.nodes[Self::SLOTS[step.index()]] =
            Node::new(self.stamp, g, parent, Arrival::new(step, Way::Step));
    }
}
