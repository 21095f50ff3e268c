//! Readers for the Moving AI `.map` and `.scen` formats, and for changing scenarios.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use throng::Grid;
use throng::glam::{IVec2, UVec2, ivec2};

/// A map's letters, row by row from the top of the file.
pub struct MapFile {
    pub size: UVec2,
    pub letters: Vec<u8>,
}

#[derive(Clone, Copy)]
pub struct Query {
    pub start: IVec2,
    pub goal: IVec2,
}

/// A changing scenario.
pub struct Script {
    pub size: UVec2,
    /// The name of the patch file.
    pub patches: String,
    /// Each with its line number.
    pub commands: Vec<(usize, Command)>,
}

#[derive(Clone, Copy)]
pub enum Command {
    Patch { number: usize, at: IVec2 },
    Query(Query),
}

pub fn read<T>(path: &Path, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
    let text = std::fs::read_to_string(path).map_err(anyhow::Error::from);
    text.and_then(|text| parse(&text)).with_context(|| path.display().to_string())
}

/// The lines that hold anything, trimmed, with their numbers.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = text
        .trim_start_matches('\u{feff}')
        .lines()
        .flat_map(|line| line.split('\r'))
        .map(str::trim);
    (1..).zip(lines).filter(|(_, line)| !line.is_empty())
}

pub fn parse_map(text: &str) -> Result<MapFile> {
    map_from(lines(text))
}

fn side(word: &str, number: usize) -> Result<u32> {
    let side = word.parse().ok().filter(|side| (1..=Grid::MAX_SIDE).contains(side));
    side.with_context(|| {
        format!("line {number}: `{word}` is not a size from 1 to {}", Grid::MAX_SIDE)
    })
}

fn map_from<'a>(mut lines: impl Iterator<Item = (usize, &'a str)>) -> Result<MapFile> {
    let (mut width, mut height) = (None, None);
    loop {
        let (number, line) = lines.next().context("the file ends before its `map` line")?;

        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["type", _] => {}
            ["width", word] => width = Some(side(word, number)?),
            ["height", word] => height = Some(side(word, number)?),
            ["map"] => break,
            _ => bail!(
                "line {number}: expected `type`, `height`, `width` or `map`, found `{line:.40}`"
            ),
        }
    }
    let size = UVec2::new(width.context("no `width` line")?, height.context("no `height` line")?);

    let mut letters = Vec::new();
    for (number, row) in lines {
        if let Some(odd) = row.chars().find(|letter| !letter.is_ascii_graphic()) {
            bail!("line {number}: {odd:?} is not a tile's letter");
        }
        ensure!(
            row.len() == size.x as usize,
            "line {number}: {} tiles, but the width is {}",
            row.len(),
            size.x
        );
        letters.extend(row.bytes());
    }
    let rows = letters.len() / size.x as usize;
    ensure!(rows == size.y as usize, "{rows} rows, but the height is {}", size.y);
    Ok(MapFile { size, letters })
}

/// Each must be for a map of this size.
pub fn parse_queries(text: &str, size: UVec2) -> Result<Vec<Query>> {
    let mut lines = lines(text);
    let (number, first) = lines.next().context("the file is empty")?;
    ensure!(
        matches!(first.split_whitespace().collect::<Vec<_>>()[..], ["version", "1" | "1.0"]),
        "line {number}: expected `version 1`, found `{first:.40}`"
    );
    lines
        .map(|(number, line)| parse_query(line, size).with_context(|| format!("line {number}")))
        .collect()
}

/// The name of the map that a scenario's first query is on.
pub fn parse_map_name(text: &str) -> Result<String> {
    let (_, line) = lines(text).nth(1).context("no query names a map")?;
    Ok(fields(line)?.0.to_owned())
}

/// The name of a query's map, which may have spaces in it, and the seven fields after that.
fn fields(line: &str) -> Result<(&str, [&str; 7])> {
    let count = line.split_whitespace().count();
    ensure!(
        count >= 9,
        "{count} fields, expected 9: bucket map width height start_x start_y goal_x goal_y optimum"
    );
    let mut name = line.trim_start_matches(|it: char| !it.is_whitespace()).trim_start();
    let mut last = [""; 7];
    for field in last.iter_mut().rev() {
        let (rest, word) = name.rsplit_once(char::is_whitespace).unwrap_or_default();
        (name, *field) = (rest.trim_end(), word);
    }
    Ok((name, last))
}

fn parse_query(line: &str, size: UVec2) -> Result<Query> {
    let (_, [width, height, start_x, start_y, goal_x, goal_y, _]) = fields(line)?;
    ensure!(
        [width, height].map(|it| it.parse().ok()) == size.to_array().map(Some),
        "the query is for a map of {width} x {height}, but the map is {} x {}",
        size.x,
        size.y
    );
    Ok(Query { start: tile(start_x, start_y)?, goal: tile(goal_x, goal_y)? })
}

fn tile(x: &str, y: &str) -> Result<IVec2> {
    let number =
        |word: &str| word.parse().with_context(|| format!("`{word}` is not a tile's coordinate"));
    Ok(ivec2(number(x)?, number(y)?))
}

pub fn parse_patches(text: &str) -> Result<Vec<MapFile>> {
    let starts_with = |line: &str, word| line.split_whitespace().next() == Some(word);
    let lines: Vec<_> = lines(text).collect();
    // What comes before the first patch only names the format and counts the patches.
    let patches = lines.split(|(_, line)| starts_with(line, "patch")).skip(1).enumerate();
    patches
        .map(|(number, lines)| {
            map_from(lines.iter().copied()).with_context(|| format!("patch {number}"))
        })
        .collect()
}

pub fn parse_script(text: &str) -> Result<Script> {
    let mut lines = lines(text);
    let (mut width, mut height, mut patches) = (None, None, None);
    loop {
        let (number, line) = lines.next().context("the file ends before its `commands` line")?;
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["version", "2" | "2.0"] | ["cost", ..] => {}
            ["width", word] => width = Some(side(word, number)?),
            ["height", word] => height = Some(side(word, number)?),
            ["patch", _, ..] => patches = Some(line["patch".len()..].trim().to_owned()),
            ["commands"] => break,
            _ => bail!(
                "line {number}: expected `version 2`, `height`, `width`, `cost`, `patch` or `commands`, found `{line:.40}`"
            ),
        }
    }
    let command = |(number, line)| {
        Ok((number, parse_command(line).with_context(|| format!("line {number}"))?))
    };
    Ok(Script {
        size: UVec2::new(width.context("no `width` line")?, height.context("no `height` line")?),
        patches: patches.context("no `patch` line")?,
        commands: lines.map(command).collect::<Result<_>>()?,
    })
}

fn parse_command(line: &str) -> Result<Command> {
    Ok(match line.split_whitespace().collect::<Vec<_>>()[..] {
        ["P", _, patch, x, y] => {
            let number =
                patch.parse().with_context(|| format!("`{patch}` is not a patch's number"))?;
            Command::Patch { number, at: tile(x, y)? }
        }
        ["Q", _, start_x, start_y, goal_x, goal_y, _] => {
            Command::Query(Query { start: tile(start_x, start_y)?, goal: tile(goal_x, goal_y)? })
        }
        _ => bail!(
            "expected `P bucket patch x y` or `Q bucket start_x start_y goal_x goal_y optimum`"
        ),
    })
}
