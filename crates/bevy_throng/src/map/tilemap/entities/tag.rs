//! Puts a table's terrain on tiles, and leaves the game's own alone.

use bevy::prelude::*;

use crate::map::Terrain;

/// The [`Terrain`] that a table has given to a tile. If it has another, that is the game's. `None`
/// marks a tile where the game's has always stood in the way.
#[derive(Component, Reflect)]
#[reflect(Component)]
#[type_path = "bevy_throng::map::tilemap::table"]
pub(crate) struct FromTable(Option<Terrain>);

/// Gives a tile the terrain that its table wants, unless it has the game's. Returns what it will have.
pub(super) fn tag(
    commands: &mut Commands,
    tile: Entity,
    wanted: Option<Terrain>,
    now: Option<Terrain>,
    given: Option<&FromTable>,
) -> Option<Terrain> {
    let (wanted, given) = (wanted.filter(|&it| it != Terrain::OPEN), given.map(|it| it.0));
    let is_the_games = now.is_some() && now != given.flatten();
    match (wanted, given) {
        (Some(_), None) if is_the_games => _ = commands.entity(tile).try_insert(FromTable(None)),
        _ if is_the_games => {}
        (Some(_), _) if wanted == now => {}
        (Some(terrain), _) => _ = commands.entity(tile).try_insert((terrain, FromTable(wanted))),
        (None, Some(_)) => _ = commands.entity(tile).try_remove::<(Terrain, FromTable)>(),
        (None, None) => {}
    }
    if is_the_games { now } else { wanted }
}
