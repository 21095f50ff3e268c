//! Nonsense through every public entry, mixed with sense, while a bystander walks another map.

use std::ops::Range;

use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bevy_throng::*;
use rand::prelude::*;

use crate::game::*;

const SIDE: u32 = 14;

struct Vandal {
    rng: StdRng,
    map: Entity,
    /// The parent of some buildings.
    cart: Entity,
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

    fn floor(&mut self) -> i16 {
        *[0, 0, 0, 0, 0, 0, 1, 1, 1, -1, i16::MAX].choose(&mut self.rng).unwrap()
    }

    fn terrain(&mut self) -> Terrain {
        let kinds = [
            Terrain::cost,
            Terrain::preference,
            Terrain::breakable,
            Terrain::door,
            Terrain::open_door,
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
        let order = match self.rng.random_range(0..8) {
            0 => Destination::entity(self.thing()),
            1 => Destination::any_of(Vec::from_iter(
                (0..self.count(3).min(2000)).map(|_| self.point()),
            )),
            2 => {
                let threats = [Target::Entity(self.thing()), self.point().into()];
                Destination::flee(threats, self.number(9.0))
            }
            3 => Destination::wander(self.number(9.0), self.rng.random()),
            _ => Destination::point(self.point()).on_floor(self.floor()),
        };
        match self.rng.random_range(0..18) {
            8 => order.optional().then(self.order()),
            9 => order.among(Units::passing_team(1).with_zones_of_control()),
            0 => order.within(self.number(4.0)).in_sight(),
            1 => order.or_nearest(),
            2 => order.keep_trying(),
            3 => order.then(self.order()).looped(),
            4 => order.with_zone(self.thing()),
            5 => order.cutting_corners(),
            6 => order.with_speed_limit(5.0 + self.number(4.0)),
            7 => order.with_method(Method::WALL_HUG.with_heuristic_weight(1.0 + self.number(2.0))),
            _ => order,
        }
    }

    fn request(&mut self) -> RouteRequest {
        let request = RouteRequest::new(self.point(), self.order()).for_agent(&self.agent());
        let request = request.from_floor(self.floor());
        if self.rng.random_bool(0.3) { request.pricing_every_target() } else { request }
    }

    fn group(&mut self, members: [Entity; 6]) -> GroupOrder {
        let places = Formation::Places([self.point() - 7.0, self.point() - 7.0].into());
        let shapes = [Formation::Line, Formation::Column, Formation::Box, places];
        let group = GroupOrder::new(members, self.point()).on_floor(self.floor());
        match self.rng.random_range(0..8) {
            0 => group.marching(),
            1 => group.facing(Dir2::Y).queued(),
            2 => group.with_zone(self.thing()).queued(),
            3..6 => group.marching_in(shapes.choose(&mut self.rng).unwrap().clone()),
            _ => group,
        }
    }

    fn side(&mut self) -> Side {
        let (from, step) = (self.point(), vec2(self.count(1) as f32, 0.0));
        let to = from + if step.x == 0.0 { Vec2::Y } else { step };
        if self.rng.random_bool(0.2) { Side::one_way(from, to) } else { Side::between(from, to) }
    }

    fn holding(&mut self) -> HoldTile {
        let holding = HoldTile::default().on_team(self.rng.random_range(0..2));
        if self.rng.random_bool(0.3) { holding.by_turns() } else { holding }
    }

    fn nav_map(&mut self) -> NavMap {
        let board = Topology::CHEBYSHEV.paying_on_entry();
        let topology = *[Topology::EIGHT_WAY, Topology::FOUR_WAY, Topology::HEX, board]
            .choose(&mut self.rng)
            .unwrap();
        let [width, height] =
            [(); 2].map(|()| if self.rng.random_bool(0.8) { SIDE } else { self.count(2) });
        let side = if self.rng.random_bool(0.9) { 1.0 } else { self.number(2.0) };
        match Grid::new(width, height, topology) {
            #[cfg(feature = "tilemap")]
            _ if self.rng.random_bool(0.3) => NavMap::default().with_floor_rows(-8..24),
            Ok(mut grid) => {
                if self.rng.random() && grid.set_floor_rows(0..SIDE as i32).is_ok() {
                    let corner = grid.tile_on(1, IVec2::ZERO);
                    _ = grid.load(corner, UVec2::splat(SIDE), |_| Some(throng::Terrain::OPEN));
                }
                NavMap::from_grid(grid, Vec2::splat(side))
            }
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
        let thing = match self.rng.random_range(0..16) {
            0 | 1 => game.spawn((
                Footprint::new(self.count(3), self.count(3)),
                self.terrain(),
                place,
                on_map,
            )),
            2 => game.spawn((
                Link::two_way(self.point(), self.point()).with_cost(self.number(5.0)),
                ToFloor(self.floor()),
                on_map,
            )),
            3 => game.spawn(Zone::forbidding([(); 20].map(|()| self.point().as_ivec2()))),
            4 => game.spawn((self.request(), on_map)),
            6 | 7 => game.spawn((self.side(), self.terrain(), on_map)),
            8 => game.spawn((self.agent(), self.holding(), self.order(), place, on_map)),
            #[cfg(feature = "tilemap")]
            5 => self.spawn_tilemap(game),
            _ => game.spawn((self.agent(), self.order(), place, on_map)),
        };
        game.entity(thing).insert(Floor(self.floor()));
        self.things.push(thing);
        if self.things.len() > 40 {
            _ = game.world_mut().try_despawn(self.things.remove(0));
        }
    }

    fn ask(&mut self, game: &mut Game) {
        let ([from, to], agent, id) = ([self.point(), self.point()], self.agent(), self.map);
        let (request, limit, floor) = (self.request(), self.number(9.0), self.floor());
        let thing = self.thing();
        let (hut, within) = (Footprint::new(self.count(3), self.count(3)), self.count(9));
        let ask = move |mut paths: Pathfinder| {
            let (_, range) = (
                paths.find_on(id, request.clone()),
                paths.move_range_on(id, request.clone(), limit),
            );
            let drawn = [from, from + Vec2::X, to].map(|it| it.as_ivec2());
            let _ = (paths.route_through_on(id, request.clone(), drawn), paths.time_left(thing));
            let map = paths.map(id).unwrap();
            let on_floor = map.floor(floor);
            let _ = (on_floor.field_of_view(from, limit), on_floor.tiles_to_hit(to, 1.0..=limit));
            let _ = (on_floor.can_reach(from, to), on_floor.random_reachable(from, within, 1));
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
        match self.rng.random_range(0..250) {
            0 => _ = game.entity(map).insert(self.nav_map()),
            1 => {
                _ = game
                    .entity(map)
                    .insert(at(self.point() / 9.0).with_scale(Vec3::splat(0.5 + self.number(1.0))))
            }
            2..8 => _ = game.entity(map).insert(Transform::IDENTITY),
            8..50 => self.spawn(game),
            50..70 => self.ask(game),
            // On a tilemap, an edit of the grid is not meant to last.
            70..100 if game.get::<NavMap>(map).clone().grid().is_none() => {}
            70..100 => {
                let (tile, terrain) = (self.point().as_ivec2(), self.terrain());
                _ = game
                    .entity(map)
                    .get_mut::<NavMap>()
                    .unwrap()
                    .grid_mut()
                    .map(|it| it.set(tile, terrain));
            }
            225..230 => game.world_mut().commands().queue(TakeTurn),
            230 => _ = game.entity(map).insert(Rooms::default()),
            100..104 | 231..235 => {
                let members = [(); 6].map(|()| self.thing());
                let group = self.group(members);
                // A crawler's pace would stay with the orders after the deeds have stopped.
                let crawls =
                    |&it: &Entity| game.world().get::<Agent>(it).is_some_and(|it| it.speed < 3.0);
                let group = if members.iter().any(crawls) { group } else { group.at_one_speed() };
                group.apply(game.world_mut()).unwrap();
            }
            200 => DISABLERS.choose(&mut self.rng).unwrap()(game, map),
            201..206 => game.enable(map),
            206..209 => _ = game.entity(self.cart).insert(at(self.point() / 9.0)),
            _ if thing == map || game.world().get_entity(thing).is_err() => {}
            104..110 => game.entity(thing).despawn(),
            110..120 => _ = game.entity(thing).insert(at(self.point())),
            120..123 => DISABLERS.choose(&mut self.rng).unwrap()(game, thing),
            123..126 => _ = game.entity(thing).insert(AgentPaused),
            126..130 => _ = game.entity(thing).insert(HoldGround),
            130..133 => _ = game.entity(thing).insert(MovedByGame),
            133..150 => {
                game.enable(thing);
                game.entity(thing).remove::<(AgentPaused, HoldGround, MovedByGame)>();
            }
            150..160 if is_agent => _ = game.entity(thing).insert(self.agent()),
            160..165 => _ = game.entity(thing).remove::<Destination>(),
            209..215 if game.entity(thing).contains::<Footprint>() => {
                game.entity(thing).insert(ChildOf(self.cart));
            }
            235..239 => _ = game.entity(thing).insert(Floor(self.floor())),
            239..243 if is_agent => _ = game.entity(thing).insert(self.holding()),
            215..225 => self.strip(&mut game.entity(thing)),
            _ => _ = game.entity(thing).insert(self.order()),
        }
    }

    fn strip(&mut self, thing: &mut EntityWorldMut) {
        match self.rng.random_range(0..10) {
            0 => thing.remove::<Agent>(),
            6 => thing.remove::<(Floor, ToFloor)>(),
            7 => thing.remove::<HoldTile>(),
            1 => thing.remove::<Journey>(),
            2 => thing.remove::<AgentVelocity>(),
            3 => thing.remove::<Transform>(),
            4 => thing.remove::<Terrain>(),
            5 => thing.remove::<(Footprint, Link, Side, Zone, RouteRequest)>(),
            _ => thing.remove::<ChildOf>(),
        };
    }
}

/// What holds after every frame, whatever was done before it.
fn assert_sound(
    In((seed, map)): In<(u64, Entity)>,
    paths: Pathfinder,
    queue: Res<PathRequestQueue>,
    agents: Query<(Entity, &AgentState, &AgentVelocity, Has<Destination>), With<Agent>>,
) {
    let RequestTotals { submitted, routed, failed, cancelled, .. } = queue.totals();
    assert_eq!(submitted, routed + failed + cancelled + queue.depth() as u64, "seed {seed}");
    for (agent, state, velocity, has_order) in agents {
        use AgentState::{AtWall, AwaitingOpening, AwaitingRoute, Queuing, Rerouting, Walking};
        let is_busy = matches!(
            state,
            AtWall | AwaitingOpening | AwaitingRoute | Queuing | Rerouting | Walking
        );
        assert!(has_order || !is_busy, "seed {seed}: {agent} is {state:?} with no order");
        assert!(velocity.is_finite(), "seed {seed}: {agent} moves at {velocity:?}");
        let holder = paths.held_tile(agent).map(|tile| paths.holder_on(map, tile));
        assert!(holder.is_none_or(|it| it == Some(agent)), "seed {seed}: {agent} shares a tile");
    }
}

/// Returns the game as the deeds left it, and where the bystander was on each frame.
fn play(seed: u64, frames: u32, deeds_a_frame: u32) -> (Game, Vandal, Vec<Vec2>) {
    let mut game = Game::new("S..#..../.#.#.#../.#...#.G");
    game.set_budget(Budget::UNLIMITED);
    game.set_frame_time(0.03);
    let patrol = Destination::point(game.goal).then(game.start.into()).looped();
    let (bystander, home) = (game.dispatch(default(), patrol), game.map);
    game.entity(bystander).insert(OnMap(home));
    let (rng, cart) = (StdRng::seed_from_u64(seed), game.spawn(Transform::IDENTITY));
    let mut vandal = Vandal { rng, map: home, cart, things: Vec::new() };
    let map = vandal.nav_map();
    vandal.map = game.spawn(map);
    let mut frame = || {
        (0..deeds_a_frame).for_each(|_| vandal.meddle(&mut game));
        game.update();
        game.world_mut().run_system_cached_with(assert_sound, (seed, vandal.map)).unwrap();
        game.position(bystander)
    };
    let trail = (0..frames).map(|_| frame()).collect();
    (game, vandal, trail)
}

fn assert_bystander_undisturbed(seeds: Range<u64>, frames: u32) {
    let (.., calm) = play(0, frames, 0);
    let check = |seed| {
        let (game, _, trail) = play(seed, frames, 4);
        assert!(trail == calm, "seed {seed}");
        assert!(game.queue().totals().routed > 30, "too little made sense, with seed {seed}");
    };
    let failed =
        Vec::from_iter(seeds.filter(|&it| std::panic::catch_unwind(|| check(it)).is_err()));
    assert!(failed.is_empty(), "seeds {failed:?}");
}

/// A new game with the same inputs, but for orders, and the id there of each entity.
fn fresh_copy(game: &Game) -> (Game, EntityHashMap<Entity>) {
    fn copy<T: Component + Clone>(from: EntityRef, to: &mut EntityWorldMut) {
        match from.get::<T>() {
            Some(value) => to.insert(value.clone()),
            None => to.remove::<T>(),
        };
    }

    let mut fresh = Game::without_map(default());
    fresh.set_budget(Budget::UNLIMITED);
    fresh.set_frame_time(0.03);
    let mut old = Vec::from_iter(game.world().iter_entities());
    old.sort_by_key(|it| it.id().index_u32());
    let ids = EntityHashMap::from_iter(old.iter().map(|it| (it.id(), fresh.spawn(()))));
    for from in old {
        let to = &mut fresh.entity(ids[&from.id()]);
        let inputs = [
            copy::<NavMap>,
            copy::<Agent>,
            copy::<Footprint>,
            copy::<Link>,
            copy::<Side>,
            copy::<Floor>,
            copy::<ToFloor>,
            copy::<Terrain>,
            copy::<Transform>,
        ];
        inputs.iter().for_each(|copy| copy(from, to));
        from.get::<OnMap>().map(|it| to.insert(OnMap(ids[&it.0])));
        from.get::<ChildOf>().map(|it| to.insert(ChildOf(ids[&it.0])));
        #[cfg(feature = "tilemap")]
        {
            use bevy_ecs_tilemap::prelude::*;
            let inputs = [
                copy::<TilemapSize>,
                copy::<TilemapGridSize>,
                copy::<TilemapTileSize>,
                copy::<TilemapType>,
                copy::<TilePos>,
            ];
            inputs.iter().for_each(|copy| copy(from, to));
            from.get::<TilemapId>().map(|it| to.insert(TilemapId(ids[&it.0])));
        }
    }
    fresh.update();
    (fresh, ids)
}

/// The terrain and the links of a map, if it can be used.
fn contents(game: &Game, map: Entity) -> Option<(Vec<Terrain>, Vec<[[i32; 2]; 2]>)> {
    let map = game.get::<NavMap>(map);
    let (view, grid) = (map.view_for(&Agent::default())?, map.grid()?);
    let points = block(grid.min_tile(), grid.size().as_ivec2().min(IVec2::splat(64)))
        .filter_map(|it| map.tile_to_world(it.floor().as_ivec2()));
    let mut ways =
        Vec::from_iter(grid.links().flat_map(|(_, it)| it.ways()).map(|ends| ends.map(Into::into)));
    ways.sort();
    Some((points.map(|it| view.terrain_at(it)).collect(), ways))
}

/// Undoes what would rightly keep an order waiting or crawling, and what is rightly remembered:
/// where a link was pinned, the terrain that bad terrain did not replace, and which tilemap came
/// first if they do not all fit.
fn relent(game: &mut Game) {
    let all = Vec::from_iter(game.world().iter_entities().map(|it| it.id()));
    let mut scratch = Grid::new(1, 1, default()).unwrap();
    for entity in all {
        game.enable(entity);
        let mut thing = game.entity(entity);
        thing.remove::<(AgentPaused, MovedByGame)>();
        if let Some(mut agent) = thing.get_mut::<Agent>() {
            (agent.speed, agent.acceleration, agent.turn_rate) = (8.0, 30.0, 30.0);
        }
        if let Some(mut link) = thing.get_mut::<Link>() {
            link.set_changed();
        }
        if let Some(mut side) = thing.get_mut::<Side>() {
            side.set_changed();
        }
        if let Some(mut holding) = thing.get_mut::<HoldTile>() {
            *holding = HoldTile::default();
        }
        if thing.get::<Terrain>().is_some_and(|&it| scratch.set(IVec2::ZERO, it).is_err()) {
            thing.insert(Terrain::WALL);
        }
        #[cfg(feature = "tilemap")]
        {
            use bevy_ecs_tilemap::prelude::*;
            let parts = thing.get_components::<(&TilemapSize, &TilemapGridSize, &Transform)>();
            let reach = parts.map_or(0.0, |(size, pitch, place)| {
                place.translation.abs().max_element() + size.x as f32 * pitch.x.abs().max(1.0)
            });
            if reach > Grid::MAX_SIDE as f32 {
                thing.remove::<OnMap>().remove::<TilemapSize>();
            }
        }
    }
    // A patrol never ends.
    game.add_observer(|passed: On<ReachedStop>, mut commands: Commands| {
        commands.entity(passed.entity).try_remove::<Destination>();
    });
}

/// Plays some deeds, and then lets the world settle.
fn settled(seed: u64) -> (Game, Vandal, Vec<Entity>) {
    let (mut game, mut vandal, _) = play(seed, 150, 4);
    relent(&mut game);
    vandal.things.retain(|&it| game.world().get_entity(it).is_ok());
    let (stuck, mut silent) = (game.record::<Stuck>(), vandal.things.clone());
    game.run_frames(5);
    game.holds_within(40.0, |game| {
        use AgentState::{AtWall, AwaitingMap, AwaitingOpening, Stuck};
        let is_waiting = |it| {
            matches!(game.world().get(it), Some(AtWall | AwaitingMap | AwaitingOpening | Stuck))
        };
        let stuck = stuck();
        silent.retain(|&it| {
            game.has_order(it) && !is_waiting(it) && stuck.iter().all(|stuck| stuck.entity != it)
        });
        silent.is_empty()
    });
    (game, vandal, silent)
}

#[test]
fn nonsense_causes_no_panic_and_disturbs_no_bystander() {
    assert_bystander_undisturbed(0..10, 500);
}

#[test]
fn the_greatest_speed_and_the_widest_tile_put_nobody_at_infinity() {
    let mut game = Game::new("S.#.G/.....");
    let goal = game.goal;
    let holder = game.dispatch(Agent::default().with_speed(f32::MAX), goal);
    game.entity(holder).insert(HoldTile::default());
    let free = game.dispatch(Agent::default().with_speed(f32::MAX), goal);
    game.run_frames(200);
    assert!(game.position(free).is_finite() && game.position(holder).is_finite());

    let grid = Grid::new(9, 9, default()).unwrap();
    let map = game.spawn(NavMap::from_grid(grid, vec2(f32::MAX, 1.0)));
    let agent = game.spawn((Agent::default(), OnMap(map), Destination::point(vec2(1e38, 5.0))));
    game.run_frames(2);
    assert_eq!(game.state(agent), AgentState::Failed(PathError::InvalidMap));
}

#[test]
#[ignore = "takes minutes"]
fn nor_do_ten_million_deeds() {
    assert_bystander_undisturbed(100..2600, 1000);
}

#[test]
fn once_the_deeds_stop_every_order_ends_or_says_what_it_waits_for() {
    assert_none_is_silent(0..30);
}

#[test]
#[ignore = "takes minutes"]
fn and_so_in_many_more_games() {
    assert_none_is_silent(30..600);
}

fn assert_none_is_silent(seeds: Range<u64>) {
    let silent = Vec::from_iter(seeds.flat_map(|seed| {
        let (game, _, silent) = settled(seed);
        silent.into_iter().map(move |it| (seed, it, game.world().get::<AgentState>(it).copied()))
    }));
    assert!(silent.is_empty(), "{silent:?}");
}

#[test]
fn once_the_deeds_stop_the_map_is_that_of_a_fresh_copy() {
    for seed in 0..60 {
        let (mut game, vandal, _) = play(seed, 150, 4);
        relent(&mut game);
        game.update();
        let (fresh, ids) = fresh_copy(&game);
        assert!(contents(&game, vandal.map) == contents(&fresh, ids[&vandal.map]), "seed {seed}");
    }
}

#[test]
fn once_the_deeds_stop_new_orders_end_as_in_a_fresh_copy() {
    for seed in 0..30 {
        let (mut game, mut vandal, _) = settled(seed);
        // Who gives way to whom rightly depends on the past.
        game.insert_resource(UseAvoidance(false));
        vandal
            .things
            .iter()
            .for_each(|&it| _ = game.entity(it).remove::<(Destination, HoldTile)>());
        game.run_frames(100);
        let (mut fresh, ids) = fresh_copy(&game);
        fresh.insert_resource(UseAvoidance(false));

        let (agents, before) = (vandal.things.clone(), game.log().len());
        for &agent in &agents {
            let goal = vandal.point();
            game.order(agent, goal);
            fresh.order(ids[&agent], goal);
        }
        [&mut game, &mut fresh].into_iter().for_each(|it| it.run_frames(700));
        // One whose ground was unloaded waits for it, whereas one that was put there walks in.
        let map = game.get::<NavMap>(vandal.map);
        let has_lost_ground = |&it: &Entity| {
            game.world().get(it) == Some(&AgentState::AwaitingMap)
                && map.grid().is_some()
                && map.world_to_tile(game.position(it)).is_none()
        };
        for agent in agents.into_iter().filter(|it| !has_lost_ground(it)) {
            let outcome = |game: &Game, agent, since: usize| {
                let endings = game.log()[since..].iter().filter(|it| it.0 == agent);
                let endings = Vec::from_iter(endings.map(|it| it.1));
                let place = (endings == [Ended::There]).then(|| game.position(agent));
                (endings, place.unwrap_or_default())
            };
            let (old, new) = (outcome(&game, agent, before), outcome(&fresh, ids[&agent], 0));
            assert!(
                old.0 == new.0 && old.1.abs_diff_eq(new.1, 0.01),
                "seed {seed}, {agent}: {old:?}, not {new:?}"
            );
        }
    }
}
