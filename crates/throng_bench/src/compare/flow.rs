//! Trips a minute through a door, a corridor and a base, beside dodgy_2d steering along the same routes.

use std::borrow::Cow;

use anyhow::Result;
use dodgy_2d::{AvoidanceOptions, Obstacle};
use fastrand::Rng;
use throng::glam::{IVec2, Vec2, ivec2, vec2};
use throng::{
    AgentEvent, AgentSettings, Grid, Order, Pathfinder, RouteRequest, Simulation, Terrain, Topology,
};

use super::table::Table;

const HEADS: &[&str] = &["Scene", "Haulers", "Throng", "dodgy_2d", "Single file"];

const MINUTES: u32 = 3;
const TICKS: u32 = MINUTES * 60 * 60;
const SECONDS: f32 = 1.0 / 60.0;

/// A peer's agent asks for a new route this often, in ticks, and has reached a point within this many tiles.
const REPLAN: u32 = 15;
const REACHED: f32 = 0.3;

/// Rooms of one size in rows and columns, with a way one tile wide through the middle of each wall.
struct Scene {
    grid: Grid,
    rooms: Vec<IVec2>,
    room: IVec2,
    /// The trips that can pass at one time in single file.
    files: f32,
}

pub fn measure() -> Result<Table> {
    let scenes = [
        ("Two rooms and a door", Scene::new(ivec2(2, 1), ivec2(14, 12), 1)?, &[10, 20, 40, 80][..]),
        (
            "Two rooms and a corridor of 10",
            Scene::new(ivec2(2, 1), ivec2(14, 12), 10)?,
            &[12, 24, 48],
        ),
        (
            "Nine rooms and twelve doors",
            Scene::new(ivec2(3, 3), ivec2(10, 10), 1)?,
            &[40, 80, 160, 240],
        ),
    ];
    let AgentSettings { speed, radius, .. } = AgentSettings::default();
    let mut rows = Vec::new();
    for (name, scene, crowds) in scenes {
        for &haulers in crowds {
            let trips = [scene.haul(haulers), scene.haul_by_orca(haulers)].map(|it| it / MINUTES);
            let limit = (scene.files * 60.0 * speed / (2.0 * radius)).round() as u32;
            let figures = [haulers, trips[0], trips[1], limit].map(|it| it.to_string());
            rows.push([name.to_owned()].into_iter().chain(figures).collect());
        }
    }
    Ok(Table { title: "Trips a minute", heads: HEADS, rows })
}

impl Scene {
    fn new(count: IVec2, room: IVec2, wall: i32) -> Result<Self> {
        let (pitch, size) = (room + wall, count * (room + wall) - wall);
        let mut grid = Grid::new(size.x as u32, size.y as u32, Topology::default())?;
        for tile in tiles(size) {
            let within = tile % pitch;
            if within.cmpge(room).any() && !within.cmpeq(room / 2).any() {
                grid.set(tile, Terrain::WALL)?;
            }
        }
        let pairs =
            tiles(count).flat_map(|a| tiles(count).map(move |b| (a - b).abs().element_sum()));
        let doors_a_trip = pairs.sum::<i32>() as f32
            / (count.element_product() * (count.element_product() - 1)) as f32;
        let doors = 2 * count.element_product() - count.element_sum();
        Ok(Self {
            grid,
            rooms: tiles(count).map(|it| it * pitch).collect(),
            room,
            files: doors as f32 / doors_a_trip,
        })
    }

    /// Any point of any room but the one that a hauler is in, which it then counts as its own.
    fn next_goal(&self, room: &mut usize, rng: &mut Rng) -> Vec2 {
        *room = (*room + rng.usize(1..self.rooms.len())) % self.rooms.len();
        self.rooms[*room].as_vec2() + vec2(rng.f32(), rng.f32()) * (self.room - 1).as_vec2() + 0.5
    }

    fn haulers(&self, count: u32, rng: &mut Rng) -> Vec<(Vec2, usize)> {
        let hauler = |mut room| (self.next_goal(&mut room, rng), room);
        (0..count as usize).map(hauler).collect()
    }

    fn haul(&self, count: u32) -> u32 {
        let (mut grid, mut sim, mut rng) =
            (self.grid.clone(), Simulation::default(), Rng::with_seed(1));
        let add = |(place, room)| (sim.add(place, AgentSettings::default()), room);
        let mut rooms = std::collections::BTreeMap::from_iter(
            self.haulers(count, &mut rng).into_iter().map(add),
        );
        let (mut free, mut trips) = (Vec::from_iter(rooms.keys().copied()), 0);
        for _ in 0..TICKS {
            for id in free {
                let goal = self.next_goal(rooms.entry(id).or_default(), &mut rng);
                sim.set_order(id, Some(Order::point(goal)));
            }
            sim.tick(&mut grid, SECONDS, 10_000);
            let arrivals =
                sim.events().iter().filter(|it| matches!(it.1, AgentEvent::Arrived { .. }));
            free = arrivals.map(|it| it.0).collect();
            trips += free.len() as u32;
        }
        trips
    }

    fn haul_by_orca(&self, count: u32) -> u32 {
        let (mut finder, mut rng, mut trips) = (Pathfinder::default(), Rng::with_seed(1), 0);
        let AgentSettings { radius, speed, .. } = AgentSettings::default();
        let (mut agents, mut jobs) = (Vec::new(), Vec::new());
        for (place, mut room) in self.haulers(count, &mut rng) {
            let (position, velocity) = (theirs(place), dodgy_2d::Vec2::ZERO);
            agents.push(dodgy_2d::Agent {
                position,
                velocity,
                radius,
                avoidance_responsibility: 1.0,
            });
            jobs.push((self.next_goal(&mut room, &mut rng), room, Vec::<Vec2>::new()));
        }
        let options = AvoidanceOptions {
            obstacle_margin: radius,
            time_horizon: 0.5,
            obstacle_time_horizon: 0.1,
        };
        for tick in 0..TICKS {
            let before = agents.clone();
            for (number, (agent, (goal, room, way))) in agents.iter_mut().zip(&mut jobs).enumerate()
            {
                let position = Vec2::from(agent.position.to_array());
                if position.distance(*goal) < REACHED {
                    (*goal, *way, trips) = (self.next_goal(room, &mut rng), Vec::new(), trips + 1);
                }
                if way.is_empty() || (tick + number as u32).is_multiple_of(REPLAN) {
                    let route =
                        finder.find(&self.grid, RouteRequest::new(position, *goal).for_agent());
                    *way =
                        route.iter().flat_map(|it| it.waypoints().iter().rev()).copied().collect();
                }
                while way.len() > 1 && way.pop_if(|it| it.distance(position) < REACHED).is_some() {}
                let wish = (*way.last().unwrap_or(goal) - position).normalize_or_zero() * speed;
                let is_near = |&(other, it): &(usize, &dodgy_2d::Agent)| {
                    other != number && it.position.distance(agent.position) < 1.8
                };
                let near = Vec::from_iter(
                    before.iter().enumerate().filter(is_near).map(|it| Cow::Borrowed(it.1)),
                );
                let walls = self.walls_near(position);
                agent.velocity = agent.compute_avoiding_velocity(
                    &near,
                    &walls,
                    theirs(wish),
                    speed,
                    SECONDS,
                    &options,
                );
                agent.position += agent.velocity * SECONDS;
            }
        }
        trips
    }

    fn walls_near(&self, point: Vec2) -> Vec<Cow<'static, Obstacle>> {
        let near = tiles(IVec2::splat(3)).map(|it| self.grid.tile_at(point) + it - 1);
        let square = |tile: IVec2| {
            let corners = [IVec2::ZERO, IVec2::X, IVec2::ONE, IVec2::Y];
            Cow::Owned(Obstacle::Closed {
                vertices: corners.map(|it| theirs((tile + it).as_vec2())).to_vec(),
            })
        };
        near.filter(|&it| !self.grid.is_open(it)).map(square).collect()
    }
}

fn theirs(vector: Vec2) -> dodgy_2d::Vec2 {
    vector.to_array().into()
}

fn tiles(size: IVec2) -> impl Iterator<Item = IVec2> {
    (0..size.element_product()).map(move |it| ivec2(it % size.x, it / size.x))
}
