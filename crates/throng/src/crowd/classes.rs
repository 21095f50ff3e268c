//! The ways of seeing walls that a crowd has, numbered so that a mover needs only a byte.

use crate::map::AgentClass;
use crate::nav::{Grid, WallProbe};

/// Each with the number of movers that have it. The default is always the first.
#[derive(Debug)]
pub(super) struct Classes(Vec<(AgentClass, u32)>);

impl Default for Classes {
    fn default() -> Self {
        Self(vec![(AgentClass::default(), 1)])
    }
}

impl Classes {
    /// Swaps one class's number for another's. It is `None` while 256 others are in use.
    pub fn exchange(&mut self, old: Option<u8>, new: Option<AgentClass>) -> Option<u8> {
        if let Some(old) = old {
            self.0[usize::from(old)].1 -= 1;
        }
        let new = new?;
        let known = self.0.iter().position(|(class, _)| *class == new);
        let place = known.or_else(|| self.0.iter().position(|&(_, count)| count == 0));
        let number = u8::try_from(place.unwrap_or(self.0.len())).ok()?;
        match self.0.get_mut(usize::from(number)) {
            Some(entry) => *entry = (new, entry.1 + 1),
            None => self.0.push((new, 1)),
        }
        Some(number)
    }

    pub fn probe<'a>(&self, number: usize, grid: &'a Grid) -> WallProbe<'a> {
        WallProbe::new(grid, &self.0[number].0)
    }

    pub fn probes<'a>(&self, grid: &'a Grid) -> Vec<WallProbe<'a>> {
        (0..self.0.len()).map(|number| self.probe(number, grid)).collect()
    }
}
