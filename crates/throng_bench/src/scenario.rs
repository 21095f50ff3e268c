//! A map and its queries, with the flags that say what the map's letters mean.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use throng::glam::{IVec2, UVec2, Vec2, ivec2};
use throng::{RouteRequest, Terrain};

use crate::files::{self, Query};

#[derive(clap::Args)]
pub struct Source {
    /// A .map file: `.`, `G` and `S` are open, and other letters are solid
    map: PathBuf,
    /// A .scen file of queries on that map
    scenario: PathBuf,
    /// Makes a letter open at a cost, such as S=3. Can be repeated
    #[arg(long = "cost", value_name = "LETTER=COST", value_parser = parse_cost)]
    costs: Vec<(u8, Terrain)>,
    /// Makes a letter a breakable wall with a toll, such as T=20. Can be repeated
    #[arg(long = "toll", value_name = "LETTER=TOLL", value_parser = parse_toll)]
    tolls: Vec<(u8, Terrain)>,
    /// The agents' radius in tiles
    #[arg(long, default_value_t = RouteRequest::DEFAULT_RADIUS, value_parser = parse_radius)]
    pub radius: f32,
}

pub struct Scenario {
    pub size: UVec2,
    pub queries: Vec<Query>,
    pub terrain: Vec<Terrain>,
}

/// What each letter of a map means.
pub struct Legend([Terrain; 256]);

impl Legend {
    pub fn new(flags: &[(u8, Terrain)]) -> Self {
        let mut legend = [Terrain::WALL; 256];
        for &(letter, terrain) in b".GS".map(|letter| (letter, Terrain::OPEN)).iter().chain(flags) {
            legend[usize::from(letter)] = terrain;
        }
        Self(legend)
    }

    pub fn of(&self, letter: u8) -> Terrain {
        self.0[usize::from(letter)]
    }
}

impl Source {
    pub fn load(&self) -> Result<Scenario> {
        Scenario::read(
            &self.map,
            &self.scenario,
            &Legend::new(&[&self.costs[..], &self.tolls].concat()),
        )
    }
}

impl Scenario {
    pub fn read(map: &Path, queries: &Path, legend: &Legend) -> Result<Self> {
        let map = files::read(map, files::parse_map)?;
        Ok(Self {
            size: map.size,
            queries: files::read(queries, |text| files::parse_queries(text, map.size))?,
            terrain: map.letters.iter().map(|&letter| legend.of(letter)).collect(),
        })
    }

    /// Every tile, in the file's coordinates.
    pub fn tiles(&self) -> impl Iterator<Item = (IVec2, Terrain)> {
        let width = self.size.x as i32;
        (0..)
            .zip(&self.terrain)
            .map(move |(index, &terrain)| (ivec2(index % width, index / width), terrain))
    }
}

fn parse_cost(flag: &str) -> Result<(u8, Terrain)> {
    parse_letter(flag, Terrain::cost)
}

fn parse_toll(flag: &str) -> Result<(u8, Terrain)> {
    parse_letter(flag, Terrain::breakable)
}

fn parse_letter(flag: &str, terrain_of: fn(f32) -> Terrain) -> Result<(u8, Terrain)> {
    let parts = flag.rsplit_once('=').filter(|(letter, _)| letter.len() == 1);
    let (letter, number) = parts.context("expected a letter, `=` and a number, such as S=3")?;
    let terrain = terrain_of(number.parse()?);
    terrain.validate()?;
    Ok((letter.as_bytes()[0], terrain))
}

fn parse_radius(flag: &str) -> Result<f32> {
    let radius = flag.parse()?;
    RouteRequest::new(Vec2::ZERO, Vec2::ZERO).with_radius(radius).validate()?;
    Ok(radius)
}
