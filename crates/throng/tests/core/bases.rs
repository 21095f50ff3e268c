//! Ten minutes of hauling in generated bases, with mixed sizes, and edits while they are crowded.

use rand::prelude::*;
use throng::glam::{IVec2, ivec2};
use throng::*;

use crate::stage::*;

const PLOTS: IVec2 = ivec2(4, 3);
const PLOT: i32 = 11;

struct Base {
    stage: Stage,
    /// The corner and the size of each room, and of the end of each dead end.
    places: Vec<(IVec2, IVec2)>,
    /// A tile of each corridor that is there only to make a loop.
    spare: Vec<IVec2>,
}

/// Each plot has a room, or just a junction. Corridors join them all, and a few more make loops.
fn generate(seed: u64) -> Base {
    let variant = [Variant::Plain, Variant::TwentyHertz, Variant::Hexes][seed as usize % 3];
    let mut stage = Stage::new(variant, PLOTS * PLOT + 1, |_| Terrain::WALL);
    let mut rng = StdRng::seed_from_u64(seed);
    let (mut places, mut spare) = (Vec::new(), Vec::new());
    let middle = |plot: IVec2| plot * PLOT + PLOT / 2 + 1;
    let mut joined = vec![IVec2::ZERO];
    let mut pairs = Vec::from_iter(
        tiles(IVec2::ZERO, PLOTS).flat_map(|it| IVec2::AXES.map(|way| [it, it + way])),
    );
    pairs.retain(|it| it[1].cmplt(PLOTS).all());
    pairs.shuffle(&mut rng);
    let mut corridors = Vec::new();
    while let Some(next) =
        pairs.iter().position(|it| joined.contains(&it[0]) != joined.contains(&it[1]))
    {
        joined.extend(pairs[next]);
        corridors.push(pairs.remove(next));
    }
    for &[from, to] in &pairs[..3] {
        spare.push((middle(from) + middle(to)) / 2);
        corridors.push([from, to]);
    }
    let mut dig = |min, size| tiles(min, size).for_each(|it| stage.set(it, Terrain::OPEN));
    for (number, [from, to]) in corridors.into_iter().enumerate() {
        let width = if number % 4 == 3 && number < 11 { 2 } else { 1 };
        dig(middle(from), (middle(to) - middle(from) + 1).max(IVec2::splat(width)));
    }
    for plot in tiles(IVec2::ZERO, PLOTS) {
        let size = match rng.random_range(0..8) {
            0 if plot.y == 0 => {
                dig(middle(plot).with_y(1), ivec2(1, PLOT / 2));
                places.push((middle(plot).with_y(1), IVec2::ONE));
                continue;
            }
            0 | 1 => continue,
            2 => IVec2::splat(3),
            3 | 4 => IVec2::splat(PLOT - 1),
            _ => ivec2(rng.random_range(5..PLOT), rng.random_range(5..PLOT)),
        };
        dig(middle(plot) - size / 2, size);
        places.extend(vec![(middle(plot) - size / 2, size); size.element_product() as usize / 9]);
    }
    stage.rng = rng;
    Base { stage, places, spare }
}

pub fn play(seed: u64, haulers: usize) -> (f32, f32, f32, f32, usize) {
    let Base { mut stage, places, spare } = generate(seed);
    let anywhere = |stage: &mut Stage| {
        let &(min, size) = places.choose(&mut stage.rng).unwrap();
        stage.any_point(min, size)
    };
    for _ in 0..haulers {
        let radius = *[0.2, 0.3, 0.3, 0.3, 0.4, 0.45].choose(&mut stage.rng).unwrap();
        let (speed, point) = (stage.rng.random_range(3.0..5.0), anywhere(&mut stage));
        stage.add_with(point, AgentSettings { radius, speed, ..AgentSettings::default() });
    }
    // Each loop is walled up for a third of every minute, whoever is in it.
    let hauling = stage.haul(600.0, |stage, _, _| {
        for (number, &tile) in spare.iter().enumerate() {
            stage.set(tile, wall_if((stage.now / 20.0) as usize % 3 == number));
        }
        Stop { keeps_trying: true, or_nearest: false, ..Stop::point(anywhere(stage)) }.into()
    });
    (
        hauling.rate(60.0, 120.0),
        hauling.rate(540.0, 600.0),
        hauling.longest,
        hauling.jitter,
        stage.stuck,
    )
}

#[test]
fn nobody_starves_and_the_flow_keeps_up() {
    let seen = Vec::from_iter((0..6).map(|seed| play(seed, 60)));
    // A platoon can take half a minute, so one minute in one base varies by a quarter.
    let [second, last] = [0, 1].map(|it| seen.iter().map(|one| [one.0, one.1][it]).sum::<f32>());
    assert!(last >= 0.9 * second, "{seen:.2?}");
    assert!(seen.iter().all(|it| it.1 >= 0.6 * it.0 && it.2 < 180.0), "{seen:.2?}");
}
