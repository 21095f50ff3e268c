//! What a search knows of each tile, in stamped pages that it takes as it reaches them.

use glam::{IVec2, ivec2};

use crate::Work;
use crate::grid::{Cost, Step, TileId};

const SIDE: usize = 32;
const AREA: usize = SIDE * SIDE;

/// Mostly the page faults of fresh memory.
const NEW_PAGE_UNITS: u32 = 100;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Node {
    pub g: Cost,
    /// The parent's tile, the step that led here, and the closed flag. A start is its own parent.
    link: u32,
    generation: u32,
}

impl Node {
    const CLOSED: u32 = 1 << 31;

    #[inline]
    pub fn parent(self) -> TileId {
        TileId::from_bits(self.link)
    }

    #[inline]
    pub fn arrival(self) -> Step {
        Step::from_index(self.link >> TileId::BITS)
    }

    #[inline]
    pub fn is_closed(self) -> bool {
        self.link & Self::CLOSED != 0
    }

    /// Records a way here, unless the node is closed or has one as cheap.
    #[inline(always)]
    fn improve(&mut self, generation: u32, g: Cost, parent: TileId, step: Step) -> bool {
        let is_better = (self.generation != generation) | ((g < self.g) & !self.is_closed());
        if is_better {
            *self =
                Self { g, link: parent.bits() | (step.index() as u32) << TileId::BITS, generation };
        }
        is_better
    }
}

/// The nodes round one tile, reached without looking their page up.
pub(super) struct Neighbourhood<'a> {
    page: &'a mut [Node; AREA],
    tile: TileId,
    generation: u32,
}

impl Neighbourhood<'_> {
    #[inline(always)]
    pub fn is_cheaper(&self, step: Step, g: Cost) -> bool {
        let node = &self.page[self.slot_after(step)];
        (node.generation != self.generation) | (g < node.g)
    }

    #[inline(always)]
    pub fn improve(&mut self, step: Step, g: Cost) -> bool {
        self.page[self.slot_after(step)].improve(self.generation, g, self.tile, step)
    }

    #[inline(always)]
    fn slot_after(&self, step: Step) -> usize {
        let offset = step.offset().y * SIDE as i32 + step.offset().x;
        slot(self.tile).wrapping_add_signed(offset as isize) % AREA
    }
}

/// Which page holds a square of the map, if `generation` is this search's.
#[derive(Clone, Copy, Debug, Default)]
struct Lease {
    generation: u32,
    page: u32,
}

/// Starting a search clears nothing: it raises the generation, which frees every page and
/// outdates every node. Memory follows the largest search so far, not the size of the map.
#[derive(Clone, Debug, Default)]
pub(super) struct Nodes {
    leases: Vec<Lease>,
    leases_across: usize,
    pages: Vec<Box<[Node; AREA]>>,
    /// The first tile of each page in use.
    origins: Vec<IVec2>,
    generation: u32,
    pages_to_pay_for: u32,
}

#[inline]
fn slot(tile: TileId) -> usize {
    tile.y() % SIDE * SIDE + tile.x() % SIDE
}

impl Nodes {
    pub fn begin(&mut self, size: IVec2, work: &mut Work) {
        if self.generation == u32::MAX {
            *self = Self::default();
        }
        self.generation += 1;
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
        (lease.generation == self.generation)
            .then(|| self.pages[lease.page as usize][slot(tile)])
            .filter(|node| node.generation == self.generation)
    }

    /// Offers `tile` a way from `parent`. Returns whether it took it.
    #[inline]
    pub fn improve(&mut self, tile: TileId, g: Cost, parent: TileId, step: Step) -> bool {
        let generation = self.generation;
        self.page(tile)[slot(tile)].improve(generation, g, parent, step)
    }

    /// The neighbours of `tile`, if they all share its page, as most do.
    #[inline(always)]
    pub fn neighbourhood(&mut self, tile: TileId) -> Option<Neighbourhood<'_>> {
        let is_inland = |coordinate: usize| (coordinate + 1) % SIDE > 1;
        (is_inland(tile.x()) & is_inland(tile.y())).then(|| Neighbourhood {
            generation: self.generation,
            page: self.page(tile),
            tile,
        })
    }

    /// Closes a tile and returns its node, if it was open.
    #[inline]
    pub fn close(&mut self, tile: TileId) -> Option<Node> {
        let generation = self.generation;
        let node = &mut self.page(tile)[slot(tile)];
        (node.generation == generation && !node.is_closed()).then(|| {
            node.link |= Node::CLOSED;
            *node
        })
    }

    /// Makes a tile unseen again. It must be nobody's parent.
    pub fn forget(&mut self, tile: TileId) {
        self.page(tile)[slot(tile)].generation = 0;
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
            let seen =
                page.iter().enumerate().filter(|(_, node)| node.generation == self.generation);
            seen.map(move |(slot, &node)| {
                (TileId::new(origin + ivec2((slot % SIDE) as i32, (slot / SIDE) as i32)), node)
            })
        })
    }

    #[inline]
    fn lease_index(&self, tile: TileId) -> usize {
        tile.y() / SIDE * self.leases_across + tile.x() / SIDE
    }

    #[inline]
    fn page(&mut self, tile: TileId) -> &mut [Node; AREA] {
        let lease = self.leases[self.lease_index(tile)];
        let page =
            if lease.generation == self.generation { lease.page } else { self.take_page(tile) };
        &mut self.pages[page as usize]
    }

    #[cold]
    fn take_page(&mut self, tile: TileId) -> u32 {
        let page = self.origins.len() as u32;
        if self.origins.len() == self.pages.len() {
            self.pages.push(Box::new([Node::default(); AREA]));
            self.pages_to_pay_for += 1;
        }
        self.origins.push(tile.tile() / SIDE as i32 * SIDE as i32);
        let index = self.lease_index(tile);
        self.leases[index] = Lease { generation: self.generation, page };
        page
    }
}
