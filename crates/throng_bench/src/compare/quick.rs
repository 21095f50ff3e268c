//! What agents gain and lose by the quick search, on ground where jumps do badly.

use anyhow::{Result, ensure};

use super::maps::{Canvas, Map, generate};
use super::speed::Run;
use super::table::{Table, figure};
use crate::baseline::Steps;
use crate::solver::{Choice, Search};

pub fn measure(queries: usize) -> Result<Table> {
    let (hills, wilds): (fn(&mut Canvas), fn(&mut Canvas)) = (Canvas::hills, Canvas::wilds);
    let kinds = [
        ("patches of eight costs", hills, 512, Steps::Eight),
        ("the same, 1024 × 1024", hills, 1024, Steps::Eight),
        ("swamps and roads", wilds, 512, Steps::Eight),
        ("the same, four-way", wilds, 512, Steps::Four),
        ("the same, on hexes", wilds, 512, Steps::Six),
        ("rooms with breakable walls", Canvas::fortress, 512, Steps::Eight),
    ];
    let row = |(name, draw, side, steps): (&str, _, _, _)| {
        let map = Map { name: name.to_owned(), scenario: generate(side, draw, queries)? };
        let run = |search| Run::with(&map, &Choice::of(search, true).with_steps(steps));
        let [peer, best, quick] =
            [run(Search::Pathfinding)?, run(Search::Auto)?, run(Search::Quick)?];
        let pairs =
            quick.answers.iter().zip(&peer.answers).map(|(a, b)| (a.cost.ok(), b.cost.ok()));
        ensure!(
            pairs.clone().all(|(a, b)| a.is_some() == b.is_some()),
            "{name}: a route is missed"
        );
        let ratios =
            Vec::from_iter(pairs.filter_map(|(a, b)| Some(a? / b.filter(|&it| it > 0.0)?)));
        let mean = ratios.iter().sum::<f64>() / ratios.len() as f64;
        let [best, quick] = [best, quick].map(|run| run.search_micros());
        let times = [best, peer.search_micros() / best, quick, peer.search_micros() / quick];
        let costs = [mean, ratios.into_iter().fold(1.0, f64::max)].map(|it| format!("{it:.3}"));
        Ok([map.name].into_iter().chain(times.map(figure)).chain(costs).collect())
    };
    Ok(Table {
        title: "Mixed ground",
        heads: &[
            "Map",
            "`BEST`, µs",
            "Times as fast",
            "`QUICK`, µs",
            "Times as fast",
            "Its cost over the best",
            "At worst",
        ],
        rows: kinds.into_iter().map(row).collect::<Result<_>>()?,
    })
}
