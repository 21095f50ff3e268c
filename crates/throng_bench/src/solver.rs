//! Throng or its baseline, behind one way of editing a map and timing a query.

use std::num::NonZeroU64;
use std::task::Poll;
use std::time::{Duration, Instant};

use anyhow::Result;
use serde_json::{Value, json};
use throng::glam::{IVec2, UVec2};
use throng::{Grid, Method, PathError, Pathfinder, Route, RouteRequest, Terrain, Topology, Work};

use crate::baseline::{Baseline, Steps};
use crate::files::Query;
use crate::scenario::Scenario;
use crate::time::micros;

#[derive(clap::Args)]
pub struct Choice {
    /// Which search answers
    #[arg(long, value_enum, default_value_t = Search::Auto)]
    search: Search,
    /// The steps from a tile. With 6, the file's coordinates are the axial indices of hexes
    #[arg(long, value_enum, default_value_t = Steps::Eight)]
    steps: Steps,
    /// Goes without the jump table, the portals and the landmarks
    #[arg(long)]
    no_tables: bool,
    /// Pauses each request after this many work units
    #[arg(long, value_name = "WORK")]
    slice: Option<NonZeroU64>,
}

impl Choice {
    pub fn of(search: Search, has_tables: bool) -> Self {
        Self { search, steps: Steps::Eight, no_tables: !has_tables, slice: None }
    }

    pub fn with_steps(self, steps: Steps) -> Self {
        Self { steps, ..self }
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Search {
    /// The fastest search that finds the best route, which a query gets by default
    Auto,
    /// What an agent gets by default: `auto` where that is quick, and otherwise the portals
    Quick,
    /// Plain A*
    Astar,
    /// Jump-point search, which is what `auto` chooses wherever it applies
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
    finder: Pathfinder,
    settings: RouteRequest,
    slice: Work,
}

pub fn topology_of(steps: Steps) -> Topology {
    match steps {
        Steps::Four => Topology::FOUR_WAY,
        Steps::Six => Topology::HEX,
        Steps::Eight => Topology::EIGHT_WAY,
    }
}

impl Solver {
    /// The map starts all open.
    pub fn new(size: UVec2, choice: &Choice, radius: f32) -> Result<Self> {
        let method = match choice.search {
            Search::Auto | Search::Jump => Method::AUTO,
            Search::Quick => Method::QUICK,
            Search::Astar => Method::A_STAR,
            Search::WallHug => Method::WALL_HUG,
            Search::Pathfinding => return Ok(Self::Baseline(Baseline::open(size, choice.steps))),
        };
        let mut grid = Grid::new(size.x, size.y, topology_of(choice.steps))?;
        if choice.no_tables {
            grid.set_table_limit(0);
        }
        Ok(Self::Throng(Box::new(Ours {
            grid,
            finder: Pathfinder::default(),
            settings: RouteRequest::default().with_radius(radius).with_method(method),
            slice: choice.slice.map_or(Work::unlimited(), |units| Work::units(units.get())),
        })))
    }

    pub fn for_map(scenario: &Scenario, choice: &Choice, radius: f32) -> Result<Self> {
        let mut solver = Self::new(scenario.size, choice, radius)?;
        scenario.tiles().try_for_each(|(tile, terrain)| solver.set(tile, terrain))?;
        Ok(solver)
    }

    pub fn set(&mut self, tile: IVec2, terrain: Terrain) -> Result<()> {
        match self {
            Self::Throng(ours) => ours.grid.set(tile, terrain)?,
            Self::Baseline(baseline) => baseline.set(tile, terrain),
        }
        Ok(())
    }

    pub fn upkeep(&mut self, mut work: Work) {
        if let Self::Throng(ours) = self {
            // Asking for the agent's view makes it, so that upkeep covers it.
            _ = ours.grid.view_for(ours.settings.profile(), ours.settings.radius());
            ours.grid.upkeep(&mut work);
        }
    }

    pub fn answer(&mut self, query: Query) -> Answer {
        match self {
            Self::Throng(ours) => ours.answer(query),
            Self::Baseline(baseline) => answer_by_baseline(baseline, query),
        }
    }
}

/// One query's outcome and timings.
pub struct Answer {
    /// The cost of the route's tiles.
    pub cost: Result<f64, PathError>,
    pub searching: Duration,
    /// What only Throng has: the route, the time to smooth it, and the tiles expanded.
    pub route: Option<Route>,
    pub smoothing: Option<(Duration, u32)>,
}

impl Answer {
    pub fn to_json(&self) -> Value {
        let mut line = match self.cost {
            Ok(cost) => json!({ "outcome": "found", "cost": cost }),
            Err(PathError::Unreachable) => json!({ "outcome": "unreachable" }),
            Err(_) => json!({ "outcome": "blocked" }),
        };
        line["search_us"] = micros(self.searching).into();
        if let Some(route) = &self.route {
            line["tiles"] = route.tiles().map(|tile| json!(tile.to_array())).collect();
            line["waypoints"] =
                route.waypoints().iter().map(|point| json!(point.to_array())).collect();
        }
        if let Some((smoothing, expanded)) = self.smoothing {
            (line["smooth_us"], line["expanded"]) = (micros(smoothing).into(), expanded.into());
        }
        line
    }
}

impl Ours {
    fn answer(&mut self, query: Query) -> Answer {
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

        Answer {
            cost: outcome.as_ref().map(Route::cost).map_err(|&error| error),
            searching: searched - began,
            route: outcome.ok(),
            smoothing: Some((smoothing, finder.expanded())),
        }
    }
}

fn answer_by_baseline(baseline: &Baseline, query: Query) -> Answer {
    let began = Instant::now();
    let cost = match baseline.is_open(query.start) && baseline.is_open(query.goal) {
        true => baseline.search(query).ok_or(PathError::Unreachable),
        false => Err(PathError::GoalBlocked),
    };
    Answer { cost, searching: began.elapsed(), route: None, smoothing: None }
}
