//! Throng or its baseline, behind one way of editing a map and timing a query.

use std::num::NonZeroU64;
use std::task::Poll;
use std::time::Instant;

use anyhow::Result;
use serde_json::{Value, json};
use throng::glam::{IVec2, UVec2};
use throng::{Grid, Method, PathError, Request, RouteFinder, Terrain, Topology, Work};

use crate::baseline::Baseline;
use crate::files::Query;
use crate::paths::micros;

#[derive(clap::Args)]
pub struct Choice {
    /// Which search answers
    #[arg(long, value_enum, default_value_t = Search::Auto)]
    search: Search,
    /// Goes without the jump table and the landmarks
    #[arg(long)]
    no_tables: bool,
    /// Pauses each request after this many work units
    #[arg(long, value_name = "WORK")]
    slice: Option<NonZeroU64>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Search {
    /// What a game gets by default
    Auto,
    /// Plain A*
    Astar,
    /// Jump-point search, even where it does not pay
    Jump,
    /// The wall-hugging search
    WallHug,
    /// The `pathfinding` crate, as a baseline
    Pathfinding,
}

pub enum Solver {
    Throng(Box<Ours>),
    Baseline(Baseline),
}

pub struct Ours {
    grid: Grid,
    finder: RouteFinder,
    settings: Request,
    slice: Work,
}

impl Solver {
    /// The map starts all open.
    pub fn new(size: UVec2, choice: &Choice, radius: f32) -> Result<Self> {
        let method = match choice.search {
            Search::Auto => Method::AUTO,
            Search::Astar => Method::A_STAR,
            Search::Jump => Method::JUMP,
            Search::WallHug => Method::WALL_HUG,
            Search::Pathfinding => return Ok(Self::Baseline(Baseline::open(size))),
        };
        let mut grid = Grid::new(size.x, size.y, Topology::default())?;
        if choice.no_tables {
            grid.set_table_limit(0);
        }
        Ok(Self::Throng(Box::new(Ours {
            grid,
            finder: RouteFinder::default(),
            settings: Request::default().with_radius(radius).with_method(method),
            slice: choice.slice.map_or(Work::unlimited(), |units| Work::units(units.get())),
        })))
    }

    pub fn set(&mut self, tile: IVec2, terrain: Terrain) -> Result<()> {
        match self {
            Self::Throng(ours) => ours.grid.set(tile, terrain)?,
            Self::Baseline(baseline) => baseline.set(tile, terrain),
        }
        Ok(())
    }

    pub fn finish_upkeep(&mut self) {
        if let Self::Throng(ours) = self {
            // Asking for the agent's view makes it, so that upkeep covers it.
            _ = ours.grid.outlook(ours.settings.profile(), ours.settings.radius());
            ours.grid.upkeep(&mut Work::unlimited());
        }
    }

    pub fn answer(&mut self, query: Query) -> Value {
        match self {
            Self::Throng(ours) => ours.answer(query),
            Self::Baseline(baseline) => answer_by_baseline(baseline, query),
        }
    }
}

impl Ours {
    fn answer(&mut self, query: Query) -> Value {
        let Self { grid, finder, settings, slice } = self;
        let [start, goal] = [query.start, query.goal].map(|tile| grid.topology().centre(tile));
        let request = settings.clone().with_start(start).with_goal(goal);

        let began = Instant::now();
        finder.start(request);
        while !finder.resume_search(grid, &mut slice.clone()) {}
        let searched = Instant::now();
        let outcome = loop {
            if let Poll::Ready(outcome) = finder.resume(grid, &mut slice.clone()) {
                break outcome;
            }
        };
        let smoothing = searched.elapsed();

        let mut line = match outcome {
            Ok(route) => json!({
                "outcome": "found",
                "cost": route.cost(),
                "tiles": route.tiles().map(|tile| tile.to_array()).collect::<Vec<_>>(),
                "waypoints": route.waypoints().iter().map(|point| point.to_array()).collect::<Vec<_>>(),
            }),
            Err(PathError::Unreachable) => json!({ "outcome": "unreachable" }),
            Err(_) => json!({ "outcome": "blocked" }),
        };
        line["expanded"] = finder.expanded().into();
        line["search_us"] = micros(searched - began).into();
        line["smooth_us"] = micros(smoothing).into();
        line
    }
}

fn answer_by_baseline(baseline: &Baseline, query: Query) -> Value {
    let began = Instant::now();
    let cost = (baseline.is_open(query.start) && baseline.is_open(query.goal))
        .then(|| baseline.search(query));
    let searching = began.elapsed();
    let mut line = match cost {
        Some(Some(cost)) => json!({ "outcome": "found", "cost": cost }),
        Some(None) => json!({ "outcome": "unreachable" }),
        None => json!({ "outcome": "blocked" }),
    };
    line["search_us"] = micros(searching).into();
    line
}
