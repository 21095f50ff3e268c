//! How a move treats the agents that hold tiles.

/// How one order or query treats the other agents that [hold tiles](crate::TileHolding).
///
/// ```
/// use throng::Units;
///
/// let everyone_blocks = Units::BLOCKING;
/// let usual_tactics = Units::passing_team(1).with_zones_of_control();
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub struct Units {
    pub(crate) friends: Option<u8>,
    pub(crate) has_zones_of_control: bool,
}

#[cfg(feature = "serde")]
crate::save_as_v1!("Units": Units { friends: Option<u8>, has_zones_of_control: bool });

impl Units {
    /// All of them are foes, whose tiles are walls.
    pub const BLOCKING: Self = Self { friends: None, has_zones_of_control: false };

    /// Those of this team are friends, who can be passed but not stopped on. The rest are foes.
    pub const fn passing_team(team: u8) -> Self {
        Self { friends: Some(team), ..Self::BLOCKING }
    }

    /// A move also ends on entering any tile that is one step from a foe.
    pub const fn with_zones_of_control(self) -> Self {
        Self { has_zones_of_control: true, ..self }
    }
}
