//! Every type of tilemap, against bevy_ecs_tilemap's own conversions.

use bevy::prelude::*;
use bevy_ecs_tilemap::helpers::hex_grid::neighbors::HexNeighbors;
use bevy_ecs_tilemap::prelude::*;
use bevy_throng::*;
use rand::prelude::*;

use crate::game::*;

pub const PITCH: TilemapGridSize = TilemapGridSize::new(20.0, 12.0);
pub const TILE_SIZE: TilemapTileSize = TilemapTileSize::new(24.0, 30.0);

pub const KINDS: [TilemapType; 9] = [
    TilemapType::Square,
    TilemapType::Isometric(IsoCoordSystem::Diamond),
    TilemapType::Isometric(IsoCoordSystem::Staggered),
    TilemapType::Hexagon(HexCoordSystem::Row),
    TilemapType::Hexagon(HexCoordSystem::Column),
    TilemapType::Hexagon(HexCoordSystem::RowEven),
    TilemapType::Hexagon(HexCoordSystem::RowOdd),
    TilemapType::Hexagon(HexCoordSystem::ColumnEven),
    TilemapType::Hexagon(HexCoordSystem::ColumnOdd),
];

pub const ANCHORS: [TilemapAnchor; 11] = {
    use TilemapAnchor::*;
    let custom = Custom(vec2(0.2, -0.7));
    [
        None,
        Center,
        BottomLeft,
        BottomCenter,
        BottomRight,
        CenterLeft,
        CenterRight,
        TopLeft,
        TopCenter,
        TopRight,
        custom,
    ]
};

impl Game {
    /// Spawns a tilemap, with a tile for each letter that is not open ground.
    pub fn tilemap(&mut self, kind: TilemapType, drawing: &str, rest: impl Bundle) -> Entity {
        let size = TilemapSize::from(size_of(drawing));
        let map = self.spawn((size, PITCH, TILE_SIZE, kind, Transform::default()));
        for (tile, _, terrain) in tiles(drawing).filter(|tile| tile.2 != Terrain::OPEN) {
            self.spawn((TilePos::from(tile.as_uvec2()), TilemapId(map), terrain, ChildOf(map)));
        }
        self.entity(map).insert(rest).id()
    }

    /// A tile's centre, in the space of its tilemap's parent.
    pub fn centre(&self, map: Entity, x: u32, y: u32) -> Vec2 {
        let anchor = self.world().get(map).copied().unwrap_or_default();
        let own = TilePos::new(x, y).center_in_world(
            self.get(map),
            self.get(map),
            self.get(map),
            self.get(map),
            &anchor,
        );
        self.get::<Transform>(map).transform_point(own.extend(0.0)).xy()
    }
}

fn turned(angle: f32, scale: Vec3) -> Transform {
    Transform::from_xyz(300.0, -70.0, 2.0)
        .with_rotation(Quat::from_rotation_z(angle))
        .with_scale(scale)
}

#[test]
fn points_and_tiles_convert_as_the_tilemap_does() {
    let mut rng = StdRng::seed_from_u64(3);
    for (kind, anchor) in KINDS.into_iter().flat_map(|kind| ANCHORS.map(|anchor| (kind, anchor))) {
        let mut game = Game::without_map(default());
        let size = TilemapSize::new(rng.random_range(1..30), rng.random_range(1..30));
        let pitch = TilemapGridSize::new(rng.random_range(4.0..64.0), rng.random_range(4.0..64.0));
        let scale = vec3(rng.random_range(0.5..2.0), -rng.random_range(0.5..2.0), 1.0);
        let place = turned(rng.random_range(0.0..6.3), scale);
        let id = game.spawn((size, pitch, TILE_SIZE, kind, anchor, place, NavMap::default()));
        game.update();
        let map = game.get::<NavMap>(id);
        let mut misses = 0;
        for _ in 0..200 {
            let at = TilePos::new(rng.random_range(0..size.x), rng.random_range(0..size.y));
            let ours = map.tile_to_world(map.tile_of(id, at).unwrap()).unwrap();
            assert!(ours.abs_diff_eq(game.centre(id, at.x, at.y), 0.02), "{kind:?}, {anchor:?}");

            let stray =
                Vec2::from(pitch) * vec2(rng.random_range(-3.0..3.0), rng.random_range(-3.0..3.0));
            let point = at.center_in_world(&size, &pitch, &TILE_SIZE, &kind, &anchor) + stray;
            let theirs = TilePos::from_world_pos(&point, &size, &pitch, &TILE_SIZE, &kind, &anchor);
            let ours = map.world_to_tile(place.transform_point(point.extend(0.0)).xy());
            misses += usize::from(
                ours.and_then(|it| map.positions_of(it).next()) != theirs.map(|it| (id, it)),
            );
        }
        // Rounding may decide a point on a border.
        assert!(misses <= 1, "{misses}: {kind:?}, {anchor:?}");
    }
}

#[test]
fn one_step_leads_to_just_the_hexes_that_the_tilemap_calls_neighbours() {
    for kind in KINDS {
        let TilemapType::Hexagon(system) = kind else { continue };
        let mut game = Game::without_map(default());
        let id = game.tilemap(kind, &field(5, 4), NavMap::default());
        game.update();
        let map = game.get::<NavMap>(id);
        for at in (0..20).map(|i| TilePos::new(i % 5, i / 5)) {
            let from = Topology::HEX.centre(map.tile_of(id, at).unwrap());
            let request = throng::RouteRequest::new(from, from);
            let range = throng::Pathfinder::default()
                .move_range(map.grid().unwrap(), request, 1.0)
                .unwrap();
            let ours = range
                .tiles()
                .filter(|&(_, cost)| cost > 0.0)
                .flat_map(|(it, _)| map.positions_of(it));
            let theirs = HexNeighbors::get_neighboring_positions(&at, game.get(id), &system);
            let [mut ours, mut theirs] =
                [Vec::from_iter(ours.map(|it| it.1)), theirs.iter().copied().collect()];
            ours.sort();
            theirs.sort();
            assert_eq!(ours, theirs, "{kind:?} at {at:?}");
        }
    }
}

#[test]
fn agents_cross_any_tilemap_under_any_anchor_and_transform() {
    let (root, own, cart) = (
        turned(0.4, vec3(2.0, -0.5, 1.0)),
        turned(2.0, Vec3::splat(1.5)),
        turned(-1.0, vec3(3.0, 1.0, 2.0)),
    );
    for (kind, anchor) in KINDS.into_iter().flat_map(|kind| ANCHORS.map(|anchor| (kind, anchor))) {
        let mut game = Game::without_map(default());
        let (parent, carrier) = (game.spawn(root), game.spawn(cart));
        game.map = game.tilemap(
            kind,
            "..#../..#../...../...../.....",
            (NavMap::default(), anchor, own, ChildOf(parent)),
        );
        let [start, goal] =
            [0, 4].map(|x| root.transform_point(game.centre(game.map, x, 0).extend(0.0)).xy());
        let start = cart.compute_affine().inverse().transform_point3(start.extend(0.0)).with_z(5.0);
        let agent =
            game.spawn((Agent::default(), Transform::from_translation(start), ChildOf(carrier)));
        game.order(agent, goal);

        let trail = Vec::from_iter(
            game.walk(agent).iter().map(|it| cart.transform_point(it.extend(5.0)).xy()),
        );
        let map = game.get::<NavMap>(game.map);
        assert!(trail.iter().all(|&point| game.grid().is_open(map.world_to_tile(point).unwrap())));
        assert!(trail.last().unwrap().abs_diff_eq(goal, 0.01), "{kind:?}, {anchor:?}");
        assert_eq!(
            (game.get::<Transform>(agent).translation.z, game.queue().totals().submitted),
            (5.0, 1)
        );
    }
}

#[test]
fn on_any_tilemap_opposing_crowds_clear_a_gate_and_a_wall_can_be_broken() {
    for kind in KINDS {
        let mut game = Game::without_map(default());
        let map = game.tilemap(kind, &rooms(17, 11, &[4, 5]), NavMap::default());
        let mut agents = Vec::new();
        for (x, y) in (0..12).map(|i| (1 + i % 3, 3 + i / 3)) {
            let [west, east] = [x, x + 12].map(|x| game.centre(map, x, y));
            agents.extend(
                [(west, east), (east, west)].map(|(from, to)| game.send_from(from, default(), to)),
            );
        }
        for _ in 0..30 * 60 {
            game.update();
            let nav = game.get::<NavMap>(map);
            let is_open = |at| nav.grid().unwrap().is_open(nav.world_to_tile(at).unwrap());
            assert!(game.positions(&agents).into_iter().all(is_open), "{kind:?}");
        }
        game.assert_all_arrived(&agents);

        game.entity(map).despawn();
        let map = game.tilemap(kind, "..W../..W../..W..", NavMap::default());
        let sapper = game.send_from(
            game.centre(map, 0, 1),
            Agent::default().without_avoidance(),
            game.centre(map, 4, 1),
        );
        game.run_until(sapper, AgentState::AtWall);
        let wall = game.get::<Journey>(sapper).wall().unwrap();
        let &TilePos { x, y } = game.get(wall.entity.unwrap());
        assert!(wall.position.abs_diff_eq(game.centre(map, x, y), 0.01));
        game.entity(wall.entity.unwrap()).despawn();
        game.run_until(sapper, AgentState::Arrived);
    }
}

#[test]
fn on_any_tilemap_a_group_and_attackers_find_places_of_their_own() {
    for kind in KINDS {
        let mut game = Game::without_map(default());
        let map = game.tilemap(kind, &field(24, 20), NavMap::default());
        let homes = Vec::from_iter((0..9).map(|i| game.centre(map, 2 + i % 3, 8 + i / 3)));
        let agents = Vec::from_iter(homes.iter().map(|&home| game.agent_at(home)));
        let [site, rally] = [18, 10].map(|x| game.centre(map, x, 9));
        let keep = game.spawn((Footprint::new(3, 3), at(site)));
        game.update();
        game.world_mut().commands().queue(GroupOrder::new(agents.clone(), rally));
        game.world_mut().flush();
        game.run_frames(600);
        game.assert_all_arrived(&agents);
        let shift = game.position(agents[0]) - homes[0];
        assert!(
            homes
                .iter()
                .zip(game.positions(&agents))
                .all(|(home, now)| now.abs_diff_eq(home + shift, 4.0)),
            "{kind:?}"
        );

        agents.iter().for_each(|&agent| _ = game.entity(agent).insert(Destination::entity(keep)));
        game.run_frames(900);
        assert_eq!(game.log().iter().filter(|it| it.1 == Ended::There).count(), 18, "{kind:?}");
    }
}
