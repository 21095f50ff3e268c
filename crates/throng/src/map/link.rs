//! Ways between tiles that are not steps.

use glam::IVec2;

use super::ground::Ground;
use super::terrain::TerrainKind;
use crate::error::GridError;

/// A way between two tiles that need not be neighbours: a teleporter, a ladder, a staircase.
///
/// A route can use it while both ends are loaded and open.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    from: IVec2,
    to: IVec2,
    pub(crate) cost: f32,
    is_two_way: bool,
    pub(crate) kind: Option<TerrainKind>,
}

#[cfg(feature = "serde")]
crate::save_as_v1!("Link": Link {
    from: IVec2,
    to: IVec2,
    cost: f32,
    is_two_way: bool,
    kind: Option<TerrainKind>,
});

impl Link {
    /// A link with a cost of 1 that leads only from `from` to `to`.
    pub fn one_way(from: IVec2, to: IVec2) -> Self {
        Self { from, to, cost: 1.0, is_two_way: false, kind: None }
    }

    /// A link with a cost of 1 that leads both ways.
    pub fn two_way(from: IVec2, to: IVec2) -> Self {
        Self { is_two_way: true, ..Self::one_way(from, to) }
    }

    /// Prices a crossing as this many tiles of ordinary ground, from 0 to 65,535.
    pub fn with_cost(self, cost: f32) -> Self {
        Self { cost, ..self }
    }

    /// Shuts the link to profiles that see this kind as solid.
    pub fn with_kind(self, kind: TerrainKind) -> Self {
        Self { kind: Some(kind), ..self }
    }

    /// Each way that it can be crossed, as the tiles of entry and exit.
    pub fn ways(&self) -> impl Iterator<Item = [IVec2; 2]> + use<> {
        [[self.from, self.to], [self.to, self.from]]
            .into_iter()
            .take(1 + usize::from(self.is_two_way))
    }

    pub(crate) fn ends(&self) -> [IVec2; 2] {
        [self.from, self.to]
    }

    pub(crate) fn validate(&self, is_on_map: impl Fn(IVec2) -> bool) -> Result<(), GridError> {
        if let Some(end) = self.ends().into_iter().find(|&end| !is_on_map(end)) {
            return Err(GridError::Outside(end));
        }
        if !Ground::TOLLS.contains(&self.cost) {
            return Err(GridError::InvalidLinkCost(self.cost));
        }
        self.kind.map_or(Ok(()), TerrainKind::validate)
    }
}
