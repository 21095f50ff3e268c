//! Readers for the Moving AI `.map` and `.scen` formats.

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
    let mut lines = lines(text);
    let (mut width, mut height) = (None, None);
    loop {
        let (number, line) = lines.next().context("the file ends before its `map` line")?;
        let side = |word: &str| {
            let side = word.parse().ok().filter(|side| (1..=Grid::MAX_SIDE).contains(side));
            side.with_context(|| {
                format!("line {number}: `{word}` is not a size from 1 to {}", Grid::MAX_SIDE)
            })
        };
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["type", _] => {}
            ["width", word] => width = Some(side(word)?),
            ["height", word] => height = Some(side(word)?),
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

pub fn parse_queries(text: &str) -> Result<Vec<Query>> {
    let mut lines = lines(text);
    let (number, first) = lines.next().context("the file is empty")?;
    ensure!(
        matches!(first.split_whitespace().collect::<Vec<_>>()[..], ["version", "1" | "1.0"]),
        "line {number}: expected `version 1`, found `{first:.40}`"
    );
    lines
        .map(|(number, line)| parse_query(line).with_context(|| format!("line {number}")))
        .collect()
}

fn parse_query(line: &str) -> Result<Query> {
    let fields: Vec<_> = line.split_whitespace().collect();
    let [_, _, _, _, start_x, start_y, goal_x, goal_y, _] = fields[..] else {
        bail!(
            "{} fields, expected 9: bucket map width height start_x start_y goal_x goal_y optimum",
            fields.len()
        );
    };
    let number =
        |word: &str| word.parse().with_context(|| format!("`{word}` is not a tile's coordinate"));
    Ok(Query {
        start: ivec2(number(start_x)?, number(start_y)?),
        goal: ivec2(number(goal_x)?, number(goal_y)?),
    })
}
