//! Nonsense through every public entry, mixed with sense, while a bystander walks another map.

use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bevy_throng::*;
use rand::prelude::*;

use crate::game::*;

const SIDE: u32 = 14;

struct Vandal {
    rng: StdRng,
    map: Entity,
    /// Agents, buildings, links, zones and tilemaps, some of them despawned.
    things: Vec<Entity>,
}

impl Vandal {
    /// Mostly a number up to `most`.
    fn number(&mut self, most: f32) -> f32 {
        let odd = [
            f32::NAN,
            f32::INFINITY,
            f32::NEG_INFINITY,
            0.0,
            -0.0,
            -1.0,
            1e-30,
            1e9,
            -3e38,
            f32::MAX,
        ];
        if self.rng.random_bool(0.07) {
            *odd.choose(&mut self.rng).unwrap()
        } else {
            self.rng.random_range(0.0..most)
        }
    }

    fn count(&mut self, most: u32) -> u32 {
        self.number(most as f32 + 1.0) as u32
    }

    fn point(&mut self) -> Vec2 {
        vec2(self.number(SIDE as f32), self.number(SIDE as f32))
    }

    fn thing(&mut self) -> Entity {
        self.things.choose(&mut self.rng).copied().unwrap_or(self.map)
    }

    fn terrain(&mut self) -> Terrain {
        let kinds = [
            Terrain::cost,
            Terrain::preference,
            Terrain::breakable,
            Terrain::door,
            |_| Terrain::WALL,
            |_| Terrain::OPEN,
        ];
        let terrain = kinds.choose(&mut self.rng).unwrap()(self.number(4.0));
        if self.rng.random() {
            terrain.with_kind(TerrainKind(self.count(2) as u8))
        } else {
            terrain
        }
    }

    fn agent(&mut self) -> Agent {
        let agent = Agent::default().with_speed(self.number(12.0)).with_radius(self.number(1.1));
        match self.rng.random_range(0..8) {
            0 => agent
                .with_acceleration(self.number(9.0))
                .with_turn_rate(self.number(9.0))
                .with_facing(Dir2::X),
            1 => agent.with_weight(self.number(3.0)).with_layers(self.count(3)),
            2 => agent.with_reach(self.number(3.0)),
            3 => agent.with_profile(
                Profile::default()
                    .seeing(TerrainKind(self.count(1) as u8), Terrain::cost(self.count(1) as f32)),
            ),
            _ => agent,
        }
    }

    fn order(&mut self) -> Destination {
        let order = match self.rng.random_range(0..5) {
            0 => Destination::entity(self.thing()),
            1 => Destination::any_of(Vec::from_iter(
                (0..self.count(3).min(2000)).map(|_| self.point()),
            )),
            _ => Destination::point(self.point()),
        };
        match self.rng.random_range(0..14) {
            0 => order.within(self.number(4.0)).in_sight(),
            1 => order.or_nearest(),
            2 => order.keep_trying(),
            3 => order.then(self.order()).looped(),
            4 => order.with_zone(self.thing()),
            5 => order.cutting_corners(),
            6 => order.with_speed_limit(self.number(4.0)),
            7 => order.with_method(Method::WALL_HUG.with_heuristic_weight(1.0 + self.number(2.0))),
            _ => order,
        }
    }

    fn nav_map(&mut self) -> NavMap {
        let topology = *[Topology::EIGHT_WAY, Topology::FOUR_WAY, Topology::HEX]
            .choose(&mut self.rng)
            .unwrap();
        let [width, height] =
            [(); 2].map(|()| if self.rng.random_bool(0.8) { SIDE } else { self.count(2) });
        let side = if self.rng.random_bool(0.9) { 1.0 } else { self.number(2.0) };
        match Grid::new(width, height, topology) {
            #[cfg(feature = "tilemap")]
            _ if self.rng.random_bool(0.3) => NavMap::default(),
            Ok(grid) => NavMap::from_grid(grid, Vec2::splat(side)),
            Err(_) => self.nav_map(),
        }
    }

    #[cfg(feature = "tilemap")]
    fn spawn_tilemap(&mut self, game: &mut Game) -> Entity {
        use bevy_ecs_tilemap::prelude::*;
        let kind = *crate::shapes::KINDS.choose(&mut self.rng).unwrap();
        let pitch = if self.rng.random_bool(0.9) { 1.0 } else { self.number(2.0) };
        let sizes = (
            TilemapSize::new(self.count(SIDE), SIDE),
            TilemapGridSize::new(pitch, 1.0),
            TilemapTileSize::new(1.0, 1.0),
        );
        let map = game.spawn((sizes, kind, at(self.point() / 4.0), OnMap(self.map)));
        for _ in 0..9 {
            game.spawn((
                TilePos::new(self.count(SIDE), self.count(SIDE)),
                TilemapId(map),
                self.terrain(),
                ChildOf(map),
            ));
        }
        map
    }

    fn spawn(&mut self, game: &mut Game) {
        let (place, on_map) = (at(self.point()), OnMap(self.map));
        let thing = match self.rng.random_range(0..12) {
            0 | 1 => game.spawn((
                Footprint::new(self.count(3), self.count(3)),
                self.terrain(),
                place,
                on_map,
            )),
            2 => game.spawn((
                Link::two_way(self.point(), self.point()).with_cost(self.number(5.0)),
                on_map,
            )),
            3 => game.spawn(Zone::forbidding([(); 20].map(|()| self.point().as_ivec2()))),
            4 => game.spawn((
                RouteRequest::new(self.point(), self.order()).for_agent(&self.agent()),
                on_map,
            )),
            #[cfg(feature = "tilemap")]
            5 => self.spawn_tilemap(game),
            _ => game.spawn((self.agent(), self.order(), place, on_map)),
        };
        self.things.push(thing);
        if self.things.len() > 40 {
            _ = game.world_mut().try_despawn(self.things.remove(0));
        }
    }

    fn ask(&mut self, game: &mut Game) {
        let ([from, to], agent, id) = ([self.point(), self.point()], self.agent(), self.map);
        let (request, limit) =
            (RouteRequest::new(from, self.order()).for_agent(&agent), self.number(9.0));
        let (hut, within) = (Footprint::new(self.count(3), self.count(3)), self.count(9));
        let ask = move |mut paths: Pathfinder| {
            let (_, range) = (
                paths.find_on(id, request.clone()),
                paths.move_range_on(id, request.clone(), limit),
            );
            let map = paths.map(id).unwrap();
            let _ = range
                .map(|range| (range.route_to(map, to.as_ivec2()), range.cost_to(to.as_ivec2())));
            let _ = (map.can_reach(from, to), map.line_of_sight(from, to), map.snap(hut, to));
            let _ = (map.nearest_open(to, within), map.random_reachable(from, within, 1));
            let _ = (map.world_to_tile(to), map.tile_to_world(to.as_ivec2()));
            let _ = map.view_for(&agent).map(|it| {
                (
                    it.terrain_at(to),
                    it.can_reach(from, to),
                    it.would_cut(hut, from, [to], from + 2.0),
                )
            });
        };
        game.world_mut().run_system_once(ask).unwrap();
    }

    fn meddle(&mut self, game: &mut Game) {
        let (thing, map) = (self.thing(), self.map);
        let is_agent = game.world().get::<Agent>(thing).is_some();
        match self.rng.random_range(0..200) {
            0 => _ = game.entity(map).insert(self.nav_map()),
            1 => {
                _ = game
                    .entity(map)
                    .insert(at(self.point() / 9.0).with_scale(Vec3::splat(0.5 + self.number(1.0))))
            }
            2..8 => _ = game.entity(map).insert(Transform::IDENTITY),
            8..50 => self.spawn(game),
            50..70 => self.ask(game),
            70..100 => {
                let (tile, terrain) = (self.point().as_ivec2(), self.terrain());
                _ = game
                    .entity(map)
                    .get_mut::<NavMap>()
                    .unwrap()
                    .grid_mut()
                    .map(|it| it.set(tile, terrain));
            }
            100..104 => {
                let group =
                    GroupOrder::new([(); 6].map(|()| self.thing()), self.point()).at_one_speed();
                group.apply(game.world_mut()).unwrap();
            }
            _ if thing == map || game.world().get_entity(thing).is_err() => {}
            104..110 => game.entity(thing).despawn(),
            110..120 => _ = game.entity(thing).insert(at(self.point())),
            120..123 => _ = game.entity(thing).insert(Disabled),
            123..126 => _ = game.entity(thing).insert(AgentPaused),
            126..130 => _ = game.entity(thing).insert(HoldGround),
            130..133 => _ = game.entity(thing).insert(MovedByGame),
            133..150 => {
                _ = game.entity(thing).remove::<(Disabled, AgentPaused, HoldGround, MovedByGame)>()
            }
            150..160 if is_agent => _ = game.entity(thing).insert(self.agent()),
            160..165 => _ = game.entity(thing).remove::<Destination>(),
            _ => _ = game.entity(thing).insert(self.order()),
        }
    }
}

/// Returns where the bystander was on each frame.
fn play(seed: u64, frames: u32, deeds_a_frame: u32) -> Vec<Vec2> {
    let mut game = Game::new("S..#..../.#.#.#../.#...#.G");
    game.set_budget(Budget::UNLIMITED);
    game.set_frame_time(0.03);
    let patrol = Destination::point(game.goal).then(game.start.into()).looped();
    let (bystander, home) = (game.dispatch(default(), patrol), game.map);
    game.entity(bystander).insert(OnMap(home));
    let mut vandal = Vandal { rng: StdRng::seed_from_u64(seed), map: home, things: Vec::new() };
    let map = vandal.nav_map();
    vandal.map = game.spawn(map);
    let mut frame = || {
        (0..deeds_a_frame).for_each(|_| vandal.meddle(&mut game));
        game.update();
        game.position(bystander)
    };
    let trail = (0..frames).map(|_| frame()).collect();
    assert!(deeds_a_frame == 0 || game.queue().totals().routed > 40, "too little made sense");
    trail
}

#[test]
fn nonsense_causes_no_panic_and_disturbs_no_bystander() {
    let calm = play(0, 500, 0);
    (0..10).for_each(|seed| assert!(play(seed, 500, 4) == calm, "seed {seed}"));
}

#[test]
#[ignore = "takes minutes"]
fn nor_do_a_million_deeds() {
    let calm = play(0, 1000, 0);
    (100..350).for_each(|seed| assert!(play(seed, 1000, 4) == calm, "seed {seed}"));
}
