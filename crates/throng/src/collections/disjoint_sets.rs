//! Disjoint sets: which pieces of the map have been found to join.

use super::pages::Pages;

#[derive(Clone, Copy, Debug, Default)]
struct Member {
    parent: u32,
    rank: u8,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct DisjointSets {
    members: Pages<Member>,
}

impl DisjointSets {
    pub fn len(&self) -> u32 {
        self.members.len() as u32
    }

    pub fn clear(&mut self) {
        self.members.clear();
    }

    pub fn add(&mut self) -> u32 {
        let id = self.len();
        self.members.push(Member { parent: id, rank: 0 });
        id
    }

    #[inline]
    pub fn root(&self, mut id: u32) -> u32 {
        loop {
            let parent = self.members[id as usize].parent;
            if parent == id {
                return id;
            }
            id = parent;
        }
    }

    pub fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.root(a) as usize, self.root(b) as usize);
        if a != b {
            let (rank_a, rank_b) = (self.members[a].rank, self.members[b].rank);
            let (root, child) = if rank_a >= rank_b { (a, b) } else { (b, a) };
            self.members[child].parent = root as u32;
            self.members[root].rank += u8::from(rank_a == rank_b);
        }
    }

    /// Points a member straight at its root, so that reading it takes one hop.
    pub fn flatten(&mut self, id: u32) {
        self.members[id as usize].parent = self.root(id);
    }
}
