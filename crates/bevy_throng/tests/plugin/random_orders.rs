//! Random play with every profile, size and kind of goal, judged by the plain oracle.

use std::collections::HashMap;

use bevy::prelude::*;
use bevy_throng::*;
use rand::prelude::*;

use crate::game::*;
use crate::oracle::{self, Aim, Material, Oracle, OracleAgent, Species};

struct Soldier {
    entity: Entity,
    species: Species,
    radius: f32,
    orders: Option<Orders>,
    endings_owed: usize,
    route: Option<Route>,
}

struct Orders {
    /// `None` for a list, whose legs are searched ahead of their time.
    targets: Option<Vec<Target>>,
    range: f32,
    needs_sight: bool,
    has_zone: bool,
    cuts_corners: bool,
    given: u32,
}

struct Campaign {
    game: Game,
    rng: StdRng,
    oracle: Oracle,
    zone: (Entity, HashMap<IVec2, f32>),
    soldiers: Vec<Soldier>,
    quarries: Vec<Entity>,
    frame: u32,
    /// The frame of the latest edit, and the latest that began with nothing in the queue.
    edited: u32,
    quiet: u32,
    routes_judged: u32,
}

fn centre(tile: IVec2) -> Vec2 {
    tile.as_vec2() + 0.5
}

impl Campaign {
    fn new(seed: u64) -> Self {
        let mut game = Game::new(&field(26, 22));
        game.set_budget(Budget::work([150, 1500, 100_000][seed as usize % 3]));
        game.set_frame_time(0.1);
        let zone = (game.spawn(Zone::default()), HashMap::new());
        let (rng, oracle) =
            (StdRng::seed_from_u64(seed), Oracle { size: ivec2(26, 22), ..default() });
        let (soldiers, quarries) = default();
        let mut campaign = Self {
            game,
            rng,
            oracle,
            zone,
            soldiers,
            quarries,
            frame: 0,
            edited: 0,
            quiet: 0,
            routes_judged: 0,
        };
        (0..40 + 20 * (seed % 5)).for_each(|_| campaign.edit());
        (0..10).for_each(|_| campaign.recruit());
        campaign
    }

    fn set(&mut self, tile: IVec2, material: Material) {
        self.oracle.tiles.insert(tile, material);
        self.game.set(tile, material.terrain().into());
        self.edited = self.frame;
    }

    fn despawn(&mut self, entity: Entity) {
        self.oracle.buildings.remove(&entity.to_bits());
        self.oracle.passages.remove(&entity.to_bits());
        self.quarries.retain(|&quarry| quarry != entity);
        self.game.world_mut().try_despawn(entity).ok();
        self.edited = self.frame;
    }

    fn edit(&mut self) {
        let Self { game, rng, oracle, zone, quarries, .. } = self;
        self.edited = self.frame;
        let tile = oracle.any_tile(rng);
        match rng.random_range(0..24) {
            0..2 => {
                let building = oracle.any_building(rng);
                let footprint = Footprint::new(building.size.x as u32, building.size.y as u32);
                let footprint = if building.replaces { footprint.replacing() } else { footprint };
                let place = at(building.min.as_vec2() + building.size.as_vec2() / 2.0);
                let entity =
                    game.spawn((footprint, place, Terrain::from(building.material.terrain())));
                oracle.buildings.insert(entity.to_bits(), building);
            }
            2 => {
                let passage = oracle.any_passage(rng);
                let [from, to] = passage.ends.map(centre);
                let link = if passage.is_two_way { Link::two_way } else { Link::one_way }(from, to)
                    .with_cost(passage.cost);
                let link = if passage.is_ladder {
                    link.with_kind(oracle::LADDER).played_by_game()
                } else {
                    link
                };
                oracle.passages.insert(game.spawn(link).to_bits(), passage);
            }
            3..6 => {
                let fixtures = oracle
                    .buildings
                    .keys()
                    .chain(oracle.passages.keys())
                    .copied()
                    .map(Entity::from_bits);
                if let Some(entity) = fixtures.chain(quarries.iter().copied()).choose(rng) {
                    self.despawn(entity);
                }
            }
            6 => quarries.push(game.spawn(at(centre(tile) + 0.2))),
            7 => quarries.iter().for_each(|&quarry| {
                _ = game.entity(quarry).insert(at(centre(oracle.any_tile(rng)) - 0.2))
            }),
            8..11 => {
                let extra = *[f32::INFINITY, 3.0].choose(rng).unwrap();
                let mut entity = game.entity(zone.0);
                let mut marks = entity.get_mut::<Zone>().unwrap();
                marks.set_extra_cost(tile, extra).unwrap_or_else(|_| marks.forbid(tile));
                zone.1.insert(tile, extra);
            }
            11..15 => self.set(tile, Material::Grass),
            _ => {
                let material = Material::any(rng);
                self.set(tile, material);
            }
        }
    }

    fn recruit(&mut self) {
        let Self { game, rng, oracle, .. } = self;
        let (species, radius) =
            (*Species::ALL.choose(rng).unwrap(), *[0.2, 0.3, 0.5, 0.9, 1.3].choose(rng).unwrap());
        let agent = Agent::default().with_radius(radius).with_profile(species.profile());
        let entity = game.spawn((
            agent.with_reach(rng.random_range(0.0..3.0)),
            at(centre(oracle.any_tile(rng))),
        ));
        self.soldiers.push(Soldier {
            entity,
            species,
            radius,
            orders: None,
            endings_owed: 0,
            route: None,
        });
    }

    fn command(&mut self) {
        let Self { game, rng, oracle, soldiers, .. } = self;
        let number = rng.random_range(0..soldiers.len());
        let (entity, soldier) = (soldiers[number].entity, &mut soldiers[number]);
        let had_order = game.entity(entity).contains::<Destination>();
        match rng.random_range(0..12) {
            0 => {
                game.entity(entity).remove::<Destination>();
                soldier.endings_owed -= usize::from(had_order);
            }
            1 => {
                game.entity(soldiers.swap_remove(number).entity).despawn();
                self.recruit();
            }
            kind => {
                let entities = oracle
                    .buildings
                    .keys()
                    .map(|&key| Entity::from_bits(key))
                    .chain(self.quarries.iter().copied());
                let mut any_target = || match entities.clone().choose(rng).filter(|_| rng.random())
                {
                    Some(entity) => Target::Entity(entity),
                    None => Target::Point(centre(oracle.any_tile(rng)) + vec2(0.3, -0.1)),
                };
                let targets: Vec<_> =
                    (0..if kind < 5 { 3 } else { 1 }).map(|_| any_target()).collect();
                let mut order = match kind {
                    2 => targets
                        .iter()
                        .map(|&target| Destination::any_of([target]))
                        .reduce(Destination::then)
                        .unwrap(),
                    _ => Destination::any_of(targets.clone()),
                };
                let range = *[0.0, 0.0, 1.6, 4.2].choose(rng).unwrap();
                let mut maybe = |setting: &dyn Fn(Destination) -> Destination| {
                    rng.random_bool(0.2).then(|| order = setting(order.clone())).is_some()
                };
                maybe(&Destination::or_nearest);
                maybe(&Destination::keep_trying);
                maybe(&Destination::tile_by_tile);
                soldier.orders = Some(Orders {
                    targets: (kind != 2).then_some(targets),
                    range,
                    needs_sight: maybe(&Destination::in_sight),
                    has_zone: maybe(&|order| order.with_zone(self.zone.0)),
                    cuts_corners: maybe(&Destination::cutting_corners),
                    given: self.frame,
                });
                game.entity(entity).insert(order.within(range));
                soldier.endings_owed += usize::from(!had_order);
            }
        }
    }

    /// Does what a game would: knocks down the walls that agents wait at, and plays their crossings.
    fn oblige(&mut self) {
        for entity in self.soldiers.iter().map(|soldier| soldier.entity).collect::<Vec<_>>() {
            match self.game.get::<Journey>(entity).wall() {
                _ if self.rng.random_bool(0.8) => {}
                Some(Wall { entity: Some(building), .. }) => self.despawn(building),
                Some(wall) => self.set(wall.tile, Material::Grass),
                None => _ = self.game.entity(entity).remove::<Crossing>(),
            }
        }
    }

    fn run_frame(&mut self, case: &str) {
        self.oblige();
        if self.game.queue().depth() == 0 {
            self.quiet = self.frame;
        }
        let before: Vec<_> =
            self.soldiers.iter().map(|soldier| self.game.position(soldier.entity)).collect();
        self.game.update();
        for (number, before) in before.into_iter().enumerate() {
            let soldier = &self.soldiers[number];
            let (now, case) = (
                self.game.position(soldier.entity),
                format!("{case}, frame {}, soldier {number}", self.frame),
            );
            // A cut corner passes through the very point where four tiles meet.
            let is_out = |point: Vec2, slack: f32| {
                let tiles =
                    [-slack, slack].into_iter().flat_map(|x| [vec2(x, -slack), vec2(x, slack)]);
                tiles.into_iter().any(|by| {
                    self.oracle.seen(soldier.species, (point + by).floor().as_ivec2()).is_open()
                })
            };
            // The far end of a link may be built on while the game plays the crossing.
            let has_crossed = now.distance(before) > 2.0
                && self.game.get::<AgentVelocity>(soldier.entity).length() < 17.0;
            assert!(
                !is_out(before, 0.0) || is_out(now, 0.02) || has_crossed,
                "{case}: from {before} into a wall at {now}"
            );

            let route = self.game.get::<Journey>(soldier.entity).route().cloned();
            if let Some(route) =
                route.as_ref().filter(|&route| Some(route) != soldier.route.as_ref())
            {
                self.routes_judged += u32::from(self.judge(soldier, route, &case).is_some());
            }
            self.soldiers[number].route = route;
        }
        self.frame += 1;
    }

    /// Checks that a route is the best, unless something changed during its search.
    fn judge(&self, soldier: &Soldier, route: &Route, case: &str) -> Option<()> {
        // Among others, it may be going round somebody.
        (!**self.game.world().resource::<UseAvoidance>()).then_some(())?;
        let orders =
            soldier.orders.as_ref().filter(|orders| orders.given.max(self.edited) <= self.quiet)?;
        let Orders { range, needs_sight, has_zone, cuts_corners, .. } = *orders;
        let aim = |target: &Target| {
            let (min, max, range) = match *target {
                Target::Entity(entity) => match self.oracle.buildings.get(&entity.to_bits()) {
                    Some(building) => {
                        (building.min.as_vec2(), (building.min + building.size).as_vec2(), range)
                    }
                    None => self
                        .quarries
                        .contains(&entity)
                        .then(|| self.game.position(entity))
                        .map(|at| (at, at, range.max(0.5)))?,
                },
                Target::Point(point) => (point, point, range),
                _ => unreachable!(),
            };
            Some(Aim { min, max, range, needs_sight })
        };
        let aims: Vec<_> = orders.targets.as_ref()?.iter().filter_map(aim).collect();
        let zone = has_zone.then_some(&self.zone.1);
        let mover = OracleAgent {
            oracle: &self.oracle,
            species: soldier.species,
            radius: soldier.radius,
            zone,
            cuts_corners,
        };
        let tiles: Vec<_> = route.tiles().collect();
        // A quarry on ground that the soldier cannot enter may be reached from any point of a tile.
        let from_bank = |target: &Target| {
            let aim = aim(target)?;
            let is_quarry = matches!(target, Target::Entity(_)) && aim.min == aim.max;
            let is_afloat = is_quarry && !mover.ground(mover.cell_for(aim.min)).is_open();
            let range = aim.range + std::f32::consts::FRAC_1_SQRT_2;
            Some(if is_afloat { Aim { range, needs_sight: false, ..aim } } else { aim })
        };
        let is_goal_in_doorway = |&&end: &&IVec2| {
            !mover.ground(end).is_open() && aims.iter().any(|it| mover.cell_for(it.min) == end)
        };
        let widest = Vec::from_iter(orders.targets.as_ref()?.iter().filter_map(from_bank));
        let ([least, _], [_, most]) = (mover.best(tiles[0], &widest), mover.best(tiles[0], &aims));
        assert!((mover.cost_of(&tiles) - route.cost()).abs() < 1e-3, "{case}");
        if route.is_partial() {
            assert_eq!(most, None, "{case}");
        } else if let Some(end) = tiles[1..].last().filter(is_goal_in_doorway) {
            assert!((mover.costs_from(tiles[0])[end] - route.cost()).abs() < 1e-3, "{case}");
        } else if tiles.len() > 1 {
            let bounds = least.expect(case) - 1e-3..most.unwrap_or(f64::MAX) + 1e-3;
            assert!(bounds.contains(&route.cost()), "{case}: {} is not {bounds:?}", route.cost());
        }
        Some(())
    }
}

#[test]
fn in_random_play_routes_are_the_best_nobody_enters_a_wall_and_every_order_ends() {
    let seeds = std::env::var("THRONG_SEEDS").map_or(9, |seeds| seeds.parse().unwrap());
    let mut routes_judged = 0;
    for (seed, avoids) in (0..seeds).flat_map(|seed| [(seed, false), (seed, true)]) {
        let (mut campaign, case) = (Campaign::new(seed), format!("seed {seed}, avoids: {avoids}"));
        campaign.game.insert_resource(UseAvoidance(avoids));
        for frame in 0..600 {
            // Edits come in bursts, so that searches both meet them and do not.
            if frame % 50 < 15 {
                campaign.edit();
            }
            if campaign.rng.random_bool(0.3) {
                campaign.command();
            }
            campaign.run_frame(&case);
        }
        (0..900).for_each(|_| campaign.run_frame(&case));

        let game = &mut campaign.game;
        assert_eq!(game.queue().depth(), 0, "{case}");
        for soldier in &campaign.soldiers {
            let is_waiting = game.state(soldier.entity) == AgentState::AwaitingOpening;
            let (state, at) = (game.state(soldier.entity), game.position(soldier.entity));
            assert_eq!(
                game.endings(soldier.entity).len() + usize::from(is_waiting),
                soldier.endings_owed,
                "{case}: {state:?} at {at}"
            );
        }
        routes_judged += campaign.routes_judged;
    }
    assert!(u64::from(routes_judged) > 40 * seeds, "{routes_judged}");
}
