//! A small game to drive: a drawn map with tiles one unit across, and a log of events.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::prelude::*;
use bevy::tasks::{ComputeTaskPool, TaskPoolBuilder};
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use bevy_throng::*;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ended {
    There,
    Near,
    Failed(PathError),
}

#[derive(Resource, Default)]
struct Log(Vec<(Entity, Ended)>);

/// A disabling component of the game's own.
#[derive(Component)]
pub struct Hidden;

/// The two ways to disable an entity.
pub const DISABLERS: [fn(&mut Game, Entity); 2] = [
    |game, entity| _ = game.entity(entity).insert(Disabled),
    |game, entity| _ = game.entity(entity).insert(Hidden),
];

/// The plugin runs while this is absent, once a test has called [`Game::stop_plugin`].
#[derive(Resource)]
pub struct Stopped;

/// Rows are parted by `/`. `#` is solid, a digit is that cost, `p` is a preference of 5, and `W`
/// has a toll of 20.
pub fn tiles(drawing: &str) -> impl Iterator<Item = (IVec2, char, Terrain)> {
    (0..).zip(drawing.split('/')).flat_map(|(y, row)| {
        (0..).zip(row.chars()).map(move |(x, letter)| {
            let terrain = match letter {
                '#' => Terrain::WALL,
                'W' => Terrain::breakable(20.0),
                'p' => Terrain::preference(5.0),
                _ => Terrain::cost(letter.to_digit(10).unwrap_or(1) as f32),
            };
            (ivec2(x, y), letter, terrain)
        })
    })
}

pub fn size_of(drawing: &str) -> UVec2 {
    tiles(drawing).last().unwrap().0.as_uvec2() + 1
}

pub fn nav_map(drawing: &str) -> NavMap {
    let size = size_of(drawing);
    let mut grid = Grid::new(size.x, size.y, Topology::EIGHT_WAY).unwrap();
    tiles(drawing).for_each(|(tile, _, terrain)| grid.set(tile, terrain).unwrap());
    NavMap::from_grid(grid, Vec2::ONE)
}

pub fn field(width: usize, height: usize) -> String {
    vec![".".repeat(width); height].join("/")
}

pub fn at(point: Vec2) -> Transform {
    Transform::from_translation(point.extend(0.0))
}

pub fn length(trail: &[Vec2]) -> f32 {
    trail.windows(2).map(|pair| pair[0].distance(pair[1])).sum()
}

#[derive(Deref, DerefMut)]
pub struct Game {
    #[deref]
    pub app: App,
    pub map: Entity,
    pub start: Vec2,
    pub goal: Vec2,
}

impl Game {
    pub fn without_map(plugin: PathfindingPlugin) -> Self {
        let mut game = Self::from_app(App::new(), plugin);
        // Bevy's first frame takes no time.
        game.update();
        game
    }

    /// Adds the plugin to an app that may have entities already, and runs no frame.
    pub fn from_app(mut app: App, plugin: PathfindingPlugin) -> Self {
        // More threads than some machines have, so that work is shared out on all of them.
        ComputeTaskPool::get_or_init(|| TaskPoolBuilder::new().num_threads(3).build());
        app.register_disabling_component::<Hidden>();
        app.add_plugins((TimePlugin, plugin.with_budget(Budget::work(100_000))))
            .init_resource::<Log>()
            .add_observer(|event: On<Arrived>, mut log: ResMut<Log>| {
                log.0.push((
                    event.entity,
                    if event.is_partial { Ended::Near } else { Ended::There },
                ));
            })
            .add_observer(|event: On<OrderFailed>, mut log: ResMut<Log>| {
                log.0.push((event.entity, Ended::Failed(event.reason)));
            });
        let mut game = Self { app, map: Entity::PLACEHOLDER, start: Vec2::ZERO, goal: Vec2::ZERO };
        game.set_frame_time(1.0 / 60.0);
        game
    }

    pub fn new(drawing: &str) -> Self {
        Self::without_map(default()).with_map(drawing)
    }

    /// For a test that compares agents who start on one point.
    pub fn of_ghosts(drawing: &str) -> Self {
        Self::without_map(PathfindingPlugin::default().without_avoidance()).with_map(drawing)
    }

    pub fn with_map(mut self, drawing: &str) -> Self {
        let find = |wanted| {
            tiles(drawing)
                .find(|tile| tile.1 == wanted)
                .map_or(Vec2::NAN, |tile| tile.0.as_vec2() + 0.5)
        };
        (self.start, self.goal) = (find('S'), find('G'));
        self.map = self.spawn(nav_map(drawing));
        self
    }

    pub fn set_frame_time(&mut self, seconds: f64) {
        self.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(seconds)));
    }

    /// For tests of memory, which count only their own thread's.
    pub fn keep_to_this_thread(&mut self) {
        self.insert_resource(UseThreads(false));
        for (_, schedule) in self.world_mut().resource_mut::<Schedules>().iter_mut() {
            schedule.set_executor(SingleThreadedExecutor::new());
        }
    }

    pub fn set_budget(&mut self, budget: Budget) {
        self.insert_resource(PathBudget(budget));
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn(bundle).id()
    }

    pub fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.world_mut().entity_mut(entity)
    }

    pub fn enable(&mut self, entity: Entity) {
        self.entity(entity).remove::<(Disabled, Hidden)>();
    }

    /// Stops the plugin by a run condition, until [`Stopped`] is removed.
    pub fn stop_plugin(&mut self) {
        self.configure_sets(Update, AllPathfindingSystems.run_if(not(resource_exists::<Stopped>)));
        self.insert_resource(Stopped);
    }

    pub fn has_order(&self, agent: Entity) -> bool {
        self.world().entity(agent).contains::<Destination>()
    }

    /// Runs until something holds, for at most this much game time, and says whether it came to.
    pub fn holds_within(&mut self, seconds: f32, mut holds: impl FnMut(&mut Self) -> bool) -> bool {
        let now = |game: &Self| game.world().resource::<Time>().elapsed_secs();
        let end = now(self) + seconds;
        while now(self) < end {
            self.update();
            if holds(self) {
                return true;
            }
        }
        false
    }

    pub fn agent_at(&mut self, point: Vec2) -> Entity {
        self.spawn((Agent::default(), Transform::from_translation(point.extend(0.0))))
    }

    /// An agent at `S`, with this order.
    pub fn dispatch(&mut self, agent: Agent, order: impl Into<Destination>) -> Entity {
        self.spawn((agent, at(self.start), order.into()))
    }

    /// Starts to record an event, and returns a way to read those so far.
    pub fn record<E: EntityEvent + Clone>(&mut self) -> impl Fn() -> Vec<E> + use<E> {
        let events = Arc::new(Mutex::new(vec![]));
        let record = events.clone();
        self.add_observer(move |event: On<E>| record.lock().unwrap().push(event.event().clone()));
        move || events.lock().unwrap().clone()
    }

    /// Runs until the agent is in this state.
    #[track_caller]
    pub fn run_until(&mut self, agent: Entity, state: AgentState) {
        let is_reached = (0..5000).any(|_| {
            self.update();
            self.state(agent) == state
        });
        assert!(is_reached, "still {:?} at {}", self.state(agent), self.position(agent));
    }

    /// An agent at `S`, sent to `G`.
    pub fn send(&mut self) -> Entity {
        let agent = self.agent_at(self.start);
        self.order(agent, self.goal);
        agent
    }

    pub fn order(&mut self, agent: Entity, to: Vec2) {
        self.entity(agent).insert(Destination::point(to));
    }

    pub fn set(&mut self, tile: IVec2, terrain: Terrain) {
        let map = self.map;
        self.world_mut()
            .get_mut::<NavMap>(map)
            .unwrap()
            .grid_mut()
            .unwrap()
            .set(tile, terrain)
            .unwrap();
    }

    pub fn get<T: Component>(&self, entity: Entity) -> &T {
        self.world().get(entity).unwrap()
    }

    pub fn grid(&self) -> &Grid {
        self.get::<NavMap>(self.map).grid().unwrap()
    }

    /// The open and the solid tiles of a map, as a drawing.
    pub fn walls_of(&self, map: Entity) -> String {
        let grid = self.get::<NavMap>(map).grid().unwrap();
        let size = grid.size().as_ivec2();
        let row = |y| (0..size.x).map(move |x| if grid.is_open(ivec2(x, y)) { '.' } else { '#' });
        Vec::from_iter((0..size.y).map(|y| String::from_iter(row(y)))).join("/")
    }

    pub fn queue(&self) -> &PathRequestQueue {
        self.world().resource()
    }

    pub fn position(&self, agent: Entity) -> Vec2 {
        self.get::<Transform>(agent).translation.xy()
    }

    pub fn state(&self, agent: Entity) -> AgentState {
        *self.get(agent)
    }

    pub fn endings(&self, agent: Entity) -> Vec<Ended> {
        self.log().iter().filter(|entry| entry.0 == agent).map(|entry| entry.1).collect()
    }

    pub fn log(&self) -> &[(Entity, Ended)] {
        &self.world().resource::<Log>().0
    }

    pub fn run_frames(&mut self, frames: u32) {
        (0..frames).for_each(|_| self.update());
    }

    /// Runs until the agent's order ends, and returns its position before and after each frame.
    pub fn walk(&mut self, agent: Entity) -> Vec<Vec2> {
        let mut trail = vec![self.position(agent)];
        while self.entity(agent).contains::<Destination>() {
            assert!(trail.len() < 20_000, "the order never ended: {:?}", self.state(agent));
            self.update();
            trail.push(self.position(agent));
        }
        trail
    }

    /// The distance from a point to the nearest wall, if that is under a tile.
    pub fn clearance(&self, point: Vec2) -> f32 {
        let around = (0..9).map(|i| point.floor() + ivec2(i % 3 - 1, i / 3 - 1).as_vec2());
        let walls = around.filter(|corner| !self.grid().is_open(corner.as_ivec2()));
        walls.map(|corner| point.distance(point.clamp(corner, corner + 1.0))).fold(1.0, f32::min)
    }

    /// Walks the agent, which must arrive once, at `G`, without touching a wall.
    #[track_caller]
    pub fn walk_to_goal(&mut self, agent: Entity) -> Vec<Vec2> {
        let trail = self.walk(agent);
        assert_eq!((self.endings(agent), self.position(agent)), (vec![Ended::There], self.goal));
        assert!(trail.iter().all(|&point| self.clearance(point) > 0.297));
        trail
    }
}

/// Runs with several agents at once.
impl Game {
    pub fn positions(&self, agents: &[Entity]) -> Vec<Vec2> {
        agents.iter().map(|&agent| self.position(agent)).collect()
    }

    pub fn send_from(&mut self, from: Vec2, agent: Agent, order: impl Into<Destination>) -> Entity {
        self.spawn((agent, at(from), order.into()))
    }

    /// The least distance between two agents, over the sum of their radii.
    pub fn closest(&self, agents: &[Entity]) -> f32 {
        let discs = Vec::from_iter(
            agents.iter().map(|&it| (self.position(it), self.get::<Agent>(it).radius)),
        );
        let pairs =
            discs.iter().enumerate().flat_map(|(i, a)| discs[..i].iter().map(move |b| (a, b)));
        pairs.map(|(a, b)| a.0.distance(b.0) / (a.1 + b.1)).fold(f32::INFINITY, f32::min)
    }

    /// Runs one frame, in which nobody may go too fast or into a wall.
    #[track_caller]
    pub fn update_checked(&mut self, agents: &[Entity]) {
        let before = self.positions(agents);
        self.update();
        let seconds = self.world().resource::<Time>().delta_secs();
        for (&agent, before) in agents.iter().zip(before) {
            let (now, Agent { speed, radius, .. }) = (self.position(agent), self.get(agent));
            assert!(
                now.distance(before) <= speed * seconds + 1e-4,
                "a jump from {before} to {now}"
            );
            assert!(self.clearance(now) > radius.min(1.0) - 0.004, "in a wall at {now}");
        }
    }

    /// Runs until no agent has an order, and returns the nearest that any two came.
    #[track_caller]
    pub fn run_crowd(&mut self, agents: &[Entity], seconds: f32) -> f32 {
        let (began, mut closest) = (self.world().resource::<Time>().elapsed_secs(), f32::INFINITY);
        while let Some(&late) =
            agents.iter().find(|&&it| self.world().entity(it).contains::<Destination>())
        {
            let now = self.world().resource::<Time>().elapsed_secs();
            assert!(
                now < began + seconds,
                "still {:?} at {}",
                self.state(late),
                self.position(late)
            );
            self.update_checked(agents);
            closest = closest.min(self.closest(agents));
        }
        closest
    }

    #[track_caller]
    pub fn assert_all_arrived(&self, agents: &[Entity]) {
        assert!(
            agents.iter().all(|&agent| self.endings(agent) == [Ended::There]),
            "{:?}",
            self.log()
        );
    }

    /// After a moment to settle, nobody may move at all.
    #[track_caller]
    pub fn assert_come_to_rest(&mut self, agents: &[Entity]) {
        (0..180).for_each(|_| self.update_checked(agents));
        let places = self.positions(agents);
        self.run_frames(30);
        assert!(places == self.positions(agents));
        assert!(agents.iter().all(|&agent| **self.get::<AgentVelocity>(agent) == Vec2::ZERO));
    }
}

/// The centres of a block of tiles, row by row.
pub fn block(min: IVec2, size: IVec2) -> impl Iterator<Item = Vec2> {
    (0..size.element_product()).map(move |i| (min + ivec2(i % size.x, i / size.x)).as_vec2() + 0.5)
}

/// Two rooms, with a wall down the middle that is open on these rows.
pub fn rooms(width: usize, height: usize, doors: &[usize]) -> String {
    let half = ".".repeat(width / 2);
    let row = |y| format!("{half}{}{half}", if doors.contains(&y) { '.' } else { '#' });
    Vec::from_iter((0..height).map(row)).join("/")
}
