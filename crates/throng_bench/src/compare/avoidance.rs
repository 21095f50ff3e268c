//! One step of avoidance on one thread, beside dodgy_2d's ORCA on the same positions.
//!
//! A step of ours also follows routes and moves the agents, which dodgy_2d leaves to its user. So the
//! same crowd is stepped with avoidance and without, and the difference is what avoidance costs.

use std::borrow::Cow;
use std::hint::black_box;
use std::time::{Duration, Instant};

use anyhow::Result;
use fastrand::Rng;
use throng::glam::{Vec2, vec2};
use throng::{AgentSettings, Budget, Grid, Order, Simulation, Stop, Topology};

use super::table::{Table, figure};
use crate::time::{median, millis};

const HEADS: &[&str] = &[
    "Crowd of 10,000",
    "Neighbours each",
    "dodgy_2d, ms",
    "Throng's whole step, ms",
    "Times as fast",
    "Its avoidance alone, ms",
    "Times as fast",
];

const AGENTS: u32 = 10_000;
const SECONDS: f32 = 1.0 / 60.0;
const WARM_STEPS: usize = 60;
const TIMED_STEPS: usize = 60;

/// The furthest that Throng looks, from centre to centre, at the default radius.
const RANGE: f32 = 1.8;

pub fn measure() -> Result<Table> {
    let crowds = [("Sparse", 0.5), ("Dense", 6.0), ("Packed", 14.0)];
    let rows = crowds.into_iter().map(|(name, neighbours)| row(name, neighbours));
    Ok(Table { title: "One step of avoidance", heads: HEADS, rows: rows.collect::<Result<_>>()? })
}

/// Everyone walks in a direction of their own, across an open field.
fn row(name: &str, neighbours: f32) -> Result<Vec<String>> {
    const MARGIN: f32 = 16.0;
    let (across, mut rng) = (AGENTS.isqrt(), Rng::with_seed(1));
    let pitch = RANGE * (std::f32::consts::PI / (neighbours + 0.7)).sqrt();
    let side = (pitch * across as f32 + 2.0 * MARGIN) as u32;
    let mut grid = Grid::new(side, side, Topology::default())?;
    let mut places: Vec<_> =
        (0..AGENTS).map(|i| vec2((i % across) as f32, (i / across) as f32)).collect();
    // A game's agents lie in memory in no useful order.
    rng.shuffle(&mut places);
    let [mut crowd, mut ghosts] = [(); 2].map(|()| Simulation::default());
    let (mut ids, mut bodies) = (Vec::new(), Vec::new());
    for place in places {
        let position = place * pitch + vec2(rng.f32(), rng.f32()) * (pitch - 0.6) + MARGIN;
        let aim = position + Vec2::from_angle(rng.f32() * std::f32::consts::TAU) * MARGIN;
        let order = Order::from(Stop { or_nearest: true, ..Stop::point(aim) });
        let [id, _] = [(&mut crowd, 1), (&mut ghosts, 0)].map(|(simulation, layers)| {
            let id = simulation.add(position, AgentSettings { layers, ..Default::default() });
            simulation.set_order(id, Some(order.clone()));
            id
        });
        ids.push(id);
        bodies.push(Body { position, velocity: Vec2::ZERO, aim });
    }

    let (mut orca, mut times, mut met) = (Orca::default(), [const { Vec::new() }; 3], 0);
    for step in 0..WARM_STEPS + TIMED_STEPS {
        let (theirs, count) = orca.step(&bodies, side);
        let [whole, bare] = [&mut crowd, &mut ghosts].map(|simulation| {
            simulation.plan(&mut grid, Budget::UNLIMITED, &|| Duration::ZERO);
            let began = Instant::now();
            simulation.step(&grid, SECONDS);
            began.elapsed()
        });
        if step >= WARM_STEPS {
            times.iter_mut().zip([whole, bare, theirs]).for_each(|(all, time)| all.push(time));
            met += count;
        }
        for (body, &id) in bodies.iter_mut().zip(&ids) {
            let position = crowd.position(id).unwrap_or(body.position);
            (body.position, body.velocity) = (position, (position - body.position) / SECONDS);
        }
    }
    let [whole, bare, theirs] = times.map(|times| millis(median(times)));
    let met = met as f64 / (TIMED_STEPS * bodies.len()) as f64;
    let ours = [whole, whole - bare].map(|ours| [format!("{ours:.2}"), figure(theirs / ours)]);
    Ok([&[name.to_owned(), figure(met), format!("{theirs:.2}")], ours.as_flattened()].concat())
}

struct Body {
    position: Vec2,
    velocity: Vec2,
    aim: Vec2,
}

/// dodgy_2d leaves the neighbour search to its user. This is a flat grid of bins, with every buffer kept.
#[derive(Default)]
struct Orca {
    starts: Vec<usize>,
    /// Each with the velocity that it wants, in the order of the bins.
    agents: Vec<(dodgy_2d::Agent, dodgy_2d::Vec2)>,
}

impl Orca {
    /// Returns the time taken, and the neighbours found.
    fn step(&mut self, bodies: &[Body], side: u32) -> (Duration, usize) {
        let across = (side as f32 / RANGE) as usize + 3;
        let bin = |x: f32, y: f32| ((y / RANGE) as usize + 1) * across + (x / RANGE) as usize + 1;
        let theirs = |vector: Vec2| dodgy_2d::Vec2::from(vector.to_array());
        let AgentSettings { radius, speed, .. } = AgentSettings::default();
        let agent = |body: &Body| {
            let (position, velocity) = (theirs(body.position), theirs(body.velocity));
            let agent =
                dodgy_2d::Agent { position, velocity, radius, avoidance_responsibility: 1.0 };
            (agent, theirs((body.aim - body.position).normalize_or_zero() * speed))
        };
        self.agents.resize(bodies.len(), agent(&bodies[0]));

        let began = Instant::now();
        self.starts.clear();
        self.starts.resize(across * across + 1, 0);
        bodies.iter().for_each(|body| self.starts[bin(body.position.x, body.position.y)] += 1);
        (1..self.starts.len()).for_each(|bin| self.starts[bin] += self.starts[bin - 1]);
        for body in bodies {
            let start = &mut self.starts[bin(body.position.x, body.position.y)];
            *start -= 1;
            self.agents[*start] = agent(body);
        }
        let options = dodgy_2d::AvoidanceOptions {
            obstacle_margin: 0.0,
            time_horizon: 0.5,
            obstacle_time_horizon: 0.5,
        };
        let (mut neighbours, mut met) = (Vec::new(), 0);
        for (agent, wish) in &self.agents {
            let own = bin(agent.position.x, agent.position.y);
            neighbours.clear();
            for row in [own - across, own, own + across] {
                let near = self.agents[self.starts[row - 1]..self.starts[row + 2]].iter().filter(
                    |(other, _)| {
                        other.position.distance_squared(agent.position) < RANGE * RANGE
                            && !std::ptr::eq(other, agent)
                    },
                );
                neighbours.extend(near.map(|(other, _)| Cow::Borrowed(other)));
            }
            met += neighbours.len();
            black_box(agent.compute_avoiding_velocity(
                &neighbours,
                &[],
                *wish,
                speed,
                SECONDS,
                &options,
            ));
        }
        (began.elapsed(), met)
    }
}
