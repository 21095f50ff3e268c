//! What a search knows of each tile, in stamped pages that it takes as it reaches them.

use crate::geometry::{Area, Cost, Step, TileId};
use crate::work::Work;

/// The side of a big page. Memory comes in slabs that hold one of those, or many small ones.
const SIDE: usize = 32;
const AREA: usize = SIDE * SIDE;

/// The slots from a tile's first neighbour to the tile itself.
const REACH: usize = SIDE + 1;

/// Enough for most searches, so that a game's first orders do not wait for fresh memory.
const FIRST_SLABS: usize = 8;

/// The tiles to spare on each side, once the map has outgrown a search's table of pages.
const SPARE: i32 = 64;

/// Mostly the page faults of fresh memory.
const NEW_SLAB_UNITS: u32 = 100;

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

/// Small pages suit a search that leaps, and big ones a search that goes from tile to tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum PageSize {
    Small = 3,
    Big = SIDE.ilog2() as isize,
}

/// Where a tile's node is kept.
#[derive(Clone, Copy, Debug)]
pub(super) struct Address {
    slab: usize,
    slot: usize,
}

/// Starting a search clears nothing: it takes a new stamp, which frees every page and outdates
/// every node. Memory follows the largest search so far, not the size of the map.
#[derive(Clone, Debug)]
pub(super) struct Nodes {
    /// For each square of the map, the stamp of the search that has a page for it, and above that
    /// the page's first node. Plain words can start as zeroes without being touched.
    page_table: Vec<u64>,
    /// The tiles that the table is for, its width, and where the lowest [`TileId`] would be in it.
    covered: Area,
    page_table_across: usize,
    page_table_start: usize,
    page_size: PageSize,
    slabs: Vec<Box<[Node; AREA]>>,
    nodes_in_use: usize,
    stamp: Stamp,
    slabs_to_pay_for: u32,
}

impl Default for Nodes {
    fn default() -> Self {
        Self {
            page_table: Vec::new(),
            covered: Area::EMPTY,
            page_table_across: 0,
            page_table_start: 0,
            page_size: PageSize::Big,
            slabs: vec![Box::new([Node::UNSEEN; AREA]); FIRST_SLABS],
            nodes_in_use: 0,
            stamp: Stamp::MAX,
            slabs_to_pay_for: 0,
        }
    }
}

impl Nodes {
    pub fn begin(&mut self, bounds: Area, page_size: PageSize) {
        if self.stamp < 4 {
            *self = Self::default();
        }
        self.stamp -= 2;
        self.nodes_in_use = 0;
        self.page_size = page_size;
        self.lay_out(bounds);
    }

    /// Makes room for ground that has been loaded since the search began.
    #[inline]
    pub fn cover(&mut self, bounds: Area, work: &mut Work) {
        if !self.covered.holds(bounds) {
            let entry = |tile| self.page_table[self.page_index(tile)];
            let pages = Vec::from_iter(self.pages_in(self.covered).map(|tile| (tile, entry(tile))));
            self.page_table = Vec::new();
            self.lay_out(self.covered.joined(bounds.grown(SPARE, SPARE)).within(TileId::RANGE));
            for (tile, entry) in pages {
                let index = self.page_index(tile);
                self.page_table[index] = entry;
            }
            work.charge_eighths((self.covered.count() >> (2 * self.page_size as u32 + 2)) as u32);
        }
    }

    /// False only if none of these tiles has been reached.
    pub fn may_have_any(&self, tiles: Area) -> bool {
        self.pages_in(tiles).next().is_some()
    }

    fn lay_out(&mut self, tiles: Area) {
        let pages = |size: PageSize| {
            let Area { min, max } = tiles.moved(-TileId::RANGE.min);
            Area { min: min >> size as i32, max: max >> size as i32 }
        };
        let (own, most) = (pages(self.page_size), pages(PageSize::Small).count() as usize);
        (self.covered, self.page_table_across) = (tiles, own.size().x as usize);
        let before = own.min.y as usize * self.page_table_across + own.min.x as usize;
        self.page_table_start = before.wrapping_neg();
        if self.page_table.len() < most {
            self.page_table = vec![0; most];
        }
    }

    #[inline]
    pub fn get(&self, tile: TileId) -> Option<Node> {
        self.covered.contains(tile.tile()).then_some(())?;
        let entry = self.page_table[self.page_index(tile)];
        let Address { slab, slot } = self.address_in(tile, (entry >> 32) as usize);
        (entry as Stamp == self.stamp)
            .then(|| self.slabs[slab][slot])
            .filter(|node| node.stamp <= self.stamp)
    }

    pub fn is_closed(&self, tile: TileId) -> bool {
        self.get(tile).is_some_and(Node::is_closed)
    }

    #[inline(always)]
    pub fn address(&mut self, tile: TileId) -> Address {
        let entry = self.page_table[self.page_index(tile)];
        let page = if entry as Stamp == self.stamp {
            (entry >> 32) as usize
        } else {
            self.take_page(tile)
        };
        self.address_in(tile, page)
    }

    #[inline(always)]
    fn address_in(&self, tile: TileId, page: usize) -> Address {
        let bits = self.page_size as u32;
        let mask = (1 << bits) - 1;
        let index = page + ((tile.y() & mask) << bits | tile.x() & mask);
        Address { slab: index / AREA, slot: index % AREA }
    }

    /// The bytes in use, and allocated.
    pub fn memory(&self) -> [usize; 2] {
        [self.nodes_in_use, self.slabs.len() * AREA].map(|nodes| nodes * size_of::<Node>())
    }

    /// Records a way to `tile`, unless it is closed or has one as cheap.
    #[inline(always)]
    pub fn improve(&mut self, tile: TileId, g: Cost, parent: TileId, arrival: Arrival) -> bool {
        let Address { slab, slot } = self.address(tile);
        let node = &mut self.slabs[slab][slot];
        let is_better = node.is_improved_by(self.stamp, g);
        if is_better {
            *node = Node::new(self.stamp, g, parent, arrival);
        }
        is_better
    }

    /// Closes a node and returns it, if it was open.
    #[inline(always)]
    pub fn close(&mut self, Address { slab, slot }: Address) -> Option<Node> {
        let node = &mut self.slabs[slab][slot];
        // Reading it whole just after writing a part would stall the processor.
        let closed = Node { stamp: self.stamp - 1, ..*node };
        (node.stamp == self.stamp).then(|| {
            node.stamp = closed.stamp;
            closed
        })
    }

    /// Makes a node's parent the last tile where its way turned, so that a trace can skip the rest.
    #[inline(always)]
    pub fn straighten(&mut self, Address { slab, slot }: Address) {
        let node = self.slabs[slab][slot];
        let parent = self.address(node.parent());
        let parent = self.slabs[parent.slab][parent.slot];
        let is_straight =
            parent.arrival().0 == node.arrival().0 && node.arrival().way() == Way::Step;
        self.slabs[slab][slot].link = if is_straight { parent.link } else { node.link };
    }

    /// Brings a node's neighbours into the cache. The result means nothing.
    #[inline(always)]
    pub fn read_round(&mut self, tile: TileId) -> u32 {
        let Address { slab, slot } = self.address(tile);
        let slab = &self.slabs[slab];
        let row = |slot: usize| slab[(slot + 1) % AREA].link ^ slab[(slot + AREA - 1) % AREA].link;
        row(slot) ^ row(slot + SIDE) ^ row(slot + AREA - SIDE)
    }

    /// Frees its memory as far as `work` allows, and returns whether that is done. It is of no
    /// further use.
    pub fn shrink(&mut self, work: &mut Work) -> bool {
        while !work.is_spent() && self.slabs.pop().is_some() {
            work.charge(NEW_SLAB_UNITS / 2);
        }
        self.slabs.is_empty()
    }

    /// Makes a node unseen again. It must be nobody's parent.
    pub fn forget(&mut self, Address { slab, slot }: Address) {
        self.slabs[slab][slot] = Node::UNSEEN;
    }

    /// A node's neighbours, if they all share its page, as most do.
    #[inline(always)]
    pub fn neighbourhood(&mut self, Address { slab, slot }: Address) -> Option<Neighbourhood<'_>> {
        let nodes = self.slabs[slab].get_mut(slot.wrapping_sub(REACH)..)?.first_chunk_mut()?;
        ((slot + 1) % SIDE > 1 && self.page_size == PageSize::Big)
            .then_some(Neighbourhood { nodes, stamp: self.stamp })
    }

    /// Charges for the memory that has been added since the last call.
    #[inline]
    pub fn pay(&mut self, work: &mut Work) {
        if self.slabs_to_pay_for > 0 {
            work.charge(std::mem::take(&mut self.slabs_to_pay_for) * NEW_SLAB_UNITS);
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (TileId, Node)> {
        let tiles = self.pages_in(self.covered).flat_map(|first| {
            Area::of(first.tile()).grown(0, (1 << self.page_size as i32) - 1).tiles()
        });
        tiles.map(TileId::new).filter_map(|tile| Some((tile, self.get(tile)?)))
    }

    /// The lowest tile of each page that is in use, and has any of these.
    fn pages_in(&self, tiles: Area) -> impl Iterator<Item = TileId> {
        let (Area { min, max }, bits) = (tiles.within(self.covered), self.page_size as i32);
        let is_any = min.cmple(max).all();
        let pages = Area { min: min >> bits, max: max >> bits }.tiles().take_while(move |_| is_any);
        let firsts = pages.map(move |page| TileId::new(page << bits));
        firsts.filter(|&first| self.page_table[self.page_index(first)] as Stamp == self.stamp)
    }

    #[inline(always)]
    fn page_index(&self, tile: TileId) -> usize {
        let bits = self.page_size as u32;
        let index = (tile.y() >> bits) * self.page_table_across + (tile.x() >> bits);
        index.wrapping_add(self.page_table_start)
    }

    /// Returns the index of the page's first node.
    #[inline]
    fn take_page(&mut self, tile: TileId) -> usize {
        let first = self.nodes_in_use;
        if first == self.slabs.len() * AREA {
            self.add_slab();
        }
        self.nodes_in_use += 1 << (2 * self.page_size as u32);
        let index = self.page_index(tile);
        self.page_table[index] = (first as u64) << 32 | u64::from(self.stamp);
        first
    }

    #[cold]
    fn add_slab(&mut self) {
        self.slabs.push(Box::new([Node::UNSEEN; AREA]));
        self.slabs_to_pay_for += 1;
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
