//! A window of tilemaps that moves on by a column each second, with a crowd walking in it.

use std::collections::VecDeque;
use std::time::Duration;

use anyhow::{Context, Result};
use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use bevy_throng::prelude::*;
use fastrand::Rng;

use super::maps::{Canvas, generate};
use super::memory::resident;
use super::table::Table;
use crate::crowd::{new_app, time_update};
use crate::scenario::Scenario;
use crate::time::{median, millis};

const HEADS: &[&str] = &[
    "Window",
    "Terrain",
    "Usual frame, ms",
    "Worst frame of a move, ms",
    "Worst of all, ms",
    "Frames to read a column",
    "Frames until all have routes",
    "Moves with tables ready before the next",
    "Memory after 100 and 1,000 joins, MB",
];

const CHUNK: u32 = 64;
const TOWN: u32 = 1024;
const WALKERS: usize = 200;
const FRAMES_PER_MOVE: usize = 60;
const JOINS: u32 = 1000;

pub fn measure() -> Result<Table> {
    let town = generate(TOWN, Canvas::town, 0)?;
    let cases = [(7, false), (7, true), (9, false), (9, true)];
    let rows = cases.into_iter().map(|(side, by_table)| row(&town, side, by_table));
    Ok(Table { title: "Streaming", heads: HEADS, rows: rows.collect::<Result<_>>()? })
}

fn row(town: &Scenario, side: u32, by_table: bool) -> Result<Vec<String>> {
    let mut game = Game::new(town, side, by_table);
    while !game.map()?.is_prepared() {
        game.app.update();
    }
    let (mut frames, mut worst, mut reading) = (Vec::new(), Vec::new(), Vec::new());
    let mut waits = Vec::new();
    let (moves, mut ready, mut early_memory) = (JOINS.div_ceil(side), 0, 0.0);
    for number in 1..=moves {
        game.drop_column();
        game.add_column();
        let (mut loading, mut was_ready, mut waiting) = (1, false, 1);
        for frame in 1..=FRAMES_PER_MOVE {
            game.direct_walkers();
            frames.push(time_update(&mut game.app));
            loading += u32::from(game.map()?.is_loading());
            waiting += usize::from(waiting == frame && game.is_anyone_waiting());
            was_ready |= game.map()?.is_prepared();
        }
        worst.extend(frames.iter().rev().take(FRAMES_PER_MOVE).max());
        reading.push(loading);
        waits.push(waiting);
        ready += u32::from(was_ready);
        if number == (JOINS / 10).div_ceil(side) {
            early_memory = resident()?;
        }
    }
    reading.sort_unstable();
    waits.sort_unstable();
    let figure = |time: Duration| format!("{:.2}", millis(time));
    Ok(vec![
        format!("{side} × {side}"),
        if by_table { "`TerrainTable`" } else { "Tagged" }.to_owned(),
        figure(median(frames)),
        figure(median(worst.clone())),
        figure(worst.into_iter().max().unwrap_or_default()),
        reading[reading.len() / 2].to_string(),
        waits[waits.len() / 2].to_string(),
        format!("{ready} of {moves}"),
        format!("{:.0}, {:.0}", early_memory / 1e6, resident()? / 1e6),
    ])
}

/// What it does to the world itself, such as spawning tiles, is done between the timed frames.
struct Game<'a> {
    app: App,
    town: &'a Scenario,
    side: u32,
    by_table: bool,
    map: Entity,
    /// The tilemaps and tiles of each column, and the number of the next.
    columns: VecDeque<Vec<Entity>>,
    next: u32,
    walkers: Vec<Entity>,
    rng: Rng,
}

impl<'a> Game<'a> {
    fn new(town: &'a Scenario, side: u32, by_table: bool) -> Self {
        let mut app = new_app(Some(2));
        let map = app.world_mut().spawn(NavMap::default()).id();
        let walker = |_| (Agent::default(), Transform::from_xyz(-1.0, -1.0, 0.0));
        let walkers = app.world_mut().spawn_batch((0..WALKERS).map(walker)).collect();
        let (columns, rng) = (VecDeque::new(), Rng::with_seed(1));
        let mut game = Self { app, town, side, by_table, map, columns, next: 0, walkers, rng };
        (0..side).for_each(|_| game.add_column());
        game
    }

    fn map(&self) -> Result<&NavMap> {
        self.app.world().get(self.map).context("the map is gone")
    }

    fn is_anyone_waiting(&self) -> bool {
        let state = |&it: &Entity| self.app.world().get::<AgentState>(it);
        self.walkers.iter().filter_map(state).any(|it| *it == AgentState::AwaitingRoute)
    }

    /// The town repeats without end.
    fn is_wall(&self, tile: UVec2) -> bool {
        self.town.terrain[(tile.y % TOWN * TOWN + tile.x % TOWN) as usize] != throng::Terrain::OPEN
    }

    fn add_column(&mut self) {
        let mut column = Vec::new();
        for corner in Vec::from_iter((0..self.side).map(|y| uvec2(self.next, y) * CHUNK)) {
            let size = TilemapSize::new(CHUNK, CHUNK);
            let pitch = (TilemapGridSize::new(1.0, 1.0), TilemapTileSize::new(1.0, 1.0));
            let place = Transform::from_translation(corner.as_vec2().extend(0.0));
            let shape = (size, pitch, TilemapType::Square, TilemapAnchor::BottomLeft);
            let mut tilemap = self.app.world_mut().spawn((shape, place, ChildOf(self.map)));
            if self.by_table {
                tilemap.insert(TerrainTable::new([(1, Terrain::WALL)]));
            }
            let tilemap = tilemap.id();
            column.push(tilemap);
            for position in (0..CHUNK * CHUNK).map(|i| uvec2(i % CHUNK, i / CHUNK)) {
                let is_wall = self.is_wall(corner + position);
                let mut tile = self.app.world_mut().spawn(TileBundle {
                    position: position.into(),
                    tilemap_id: TilemapId(tilemap),
                    texture_index: TileTextureIndex(is_wall.into()),
                    ..default()
                });
                if is_wall && !self.by_table {
                    tile.insert(Terrain::WALL);
                }
                column.push(tile.id());
            }
        }
        self.columns.push_back(column);
        self.next += 1;
    }

    fn drop_column(&mut self) {
        for entity in self.columns.pop_front().into_iter().flatten() {
            self.app.world_mut().despawn(entity);
        }
    }

    /// A walker that the window has left behind starts again inside it. One with no order gets a
    /// goal anywhere in it.
    fn direct_walkers(&mut self) {
        let west = ((self.next - self.side) * CHUNK) as f32;
        for walker in self.walkers.clone() {
            let own = self.app.world().entity(walker);
            let is_behind = own.get::<Transform>().is_some_and(|it| it.translation.x < west);
            if is_behind || !own.contains::<Destination>() {
                let [start, goal] = [self.open_point(), self.open_point()];
                let mut walker = self.app.world_mut().entity_mut(walker);
                walker.insert(Destination::point(goal));
                if is_behind {
                    walker.insert(Transform::from_translation(start.extend(0.0)));
                }
            }
        }
    }

    fn open_point(&mut self) -> Vec2 {
        loop {
            let x = self.rng.u32((self.next - self.side) * CHUNK..self.next * CHUNK);
            let tile = uvec2(x, self.rng.u32(..self.side * CHUNK));
            if !self.is_wall(tile) {
                return tile.as_vec2() + 0.5;
            }
        }
    }
}
