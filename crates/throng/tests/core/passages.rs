//! Who waits for whom at a passage, in scenes that are small enough to say exactly.

use throng::glam::{IVec2, ivec2};
use throng::*;

use crate::flow::rooms;
use crate::stage::*;

impl Stage {
    fn walk(&mut self, [from, to]: [IVec2; 2], settings: AgentSettings) {
        let agent = self.add_with(self.centre(from), settings);
        self.order(agent, Order::point(self.centre(to)));
    }

    /// Plays until all have arrived, and returns the seconds for which each has queued.
    fn waits(&mut self) -> Vec<f32> {
        let mut waits = vec![0.0; self.agents.len()];
        while self.everyone().any(|it| self.status(it) != Status::Arrived) {
            self.step();
            assert!(self.now < 60.0 && self.stuck == 0);
            for agent in self.everyone().filter(|&it| self.status(it) == Status::Queuing) {
                waits[agent] += self.tick;
            }
        }
        assert_eq!(self.sim.passages().count(), 0);
        waits
    }

    fn has_queue(&mut self) -> bool {
        self.waits().iter().any(|&it| it > 0.0)
    }
}

fn of_radius(radius: f32) -> AgentSettings {
    AgentSettings { radius, ..AgentSettings::default() }
}

/// Has two walkers meet in a passage between two rooms.
fn meet(mut stage: Stage, length: i32, [a, b]: [AgentSettings; 2]) -> Stage {
    let [west, east] = [ivec2(7, 6), ivec2(20 + length, 6)];
    stage.walk([west, east], a);
    stage.walk([east, west], b);
    stage
}

#[test]
fn two_take_turns_only_where_they_could_not_pass_each_other() {
    let cases = [
        (1, [0.3, 0.3], true),
        (2, [0.3, 0.3], false),
        (2, [0.2, 0.45], false),
        (2, [0.3, 0.9], true),
        (2, [0.6, 0.6], true),
        (3, [0.6, 0.6], false),
        (3, [0.6, 1.0], true),
        (3, [0.9, 0.9], true),
    ];
    for (width, radii, must_queue) in cases {
        for variant in [Variant::Plain, Variant::Mirrored, Variant::Turned] {
            let mut stage = meet(rooms(variant, 8, width), 8, radii.map(of_radius));
            assert_eq!(stage.has_queue(), must_queue, "{width}, {radii:?}, {variant:?}");
        }
    }
}

#[test]
fn those_on_different_layers_do_not_take_turns() {
    for (layers, must_queue) in [([1, 1], true), ([1, 2], false)] {
        let settings = layers.map(|layers| AgentSettings { layers, ..AgentSettings::default() });
        assert_eq!(meet(rooms(Variant::Plain, 6, 1), 6, settings).has_queue(), must_queue);
    }
}

#[test]
fn one_waits_for_as_long_as_the_other_takes_to_come_through() {
    let waits = [4, 12, 20].map(|length| {
        let mut stage = meet(rooms(Variant::Plain, length, 1), length, Default::default());
        stage.waits().iter().sum::<f32>()
    });
    // Eight more tiles take two seconds.
    assert!(waits.windows(2).all(|it| (it[1] - it[0] - 2.0).abs() < 0.1), "{waits:?}");
}

#[test]
fn one_goes_in_as_soon_as_the_other_has_turned_off_its_way() {
    let drawing =
        "....####.#######..../....####.#######..../....####.#######..../....####.#######....
        /....####.#######..../....####.#######..../....####.#######..../....####.#######....
        /..................../....############....";
    let waits = [ivec2(8, 0), ivec2(19, 8)].map(|goal| {
        let mut stage = Stage::drawn(Variant::Plain, drawing);
        stage.walk([ivec2(2, 8), goal], stage.settings());
        stage.walk([ivec2(18, 8), ivec2(0, 8)], stage.settings());
        stage.waits()
    });
    assert!(waits[0][1] > 0.0 && waits[0][1] < 0.5 * waits[1][1], "{waits:?}");
}

#[test]
fn a_wide_corridor_is_used_both_ways_but_never_by_two_crowds() {
    let oncoming = [2, 30].map(|count| {
        let mut stage = rooms(Variant::Plain, 12, 2);
        for tile in tiles(ivec2(4, 4), ivec2(5, 6)).take(count) {
            let ends = [tile, tile.with_x(39 - tile.x)];
            stage.walk(ends, stage.settings());
            stage.walk([ends[1], ends[0]], stage.settings());
        }
        // The most that are in it at once, going the way that fewer do.
        let mut most = 0;
        while stage.now < 9.0 {
            stage.step();
            let is_inside = |&it: &usize| (14..26).contains(&stage.tile_of(it).x);
            let [east, west] =
                [0, 1].map(|way| stage.everyone().skip(way).step_by(2).filter(is_inside).count());
            most = most.max(east.min(west));
        }
        most
    });
    // One full file would be twenty.
    assert!(oncoming[0] == 2 && (4..=8).contains(&oncoming[1]), "{oncoming:?}");
}

#[test]
fn a_crowd_goes_through_a_wide_door_abreast() {
    let seconds = [1, 2, 3].map(|width| {
        let mut stage = rooms(Variant::Plain, 1, width);
        for tile in tiles(ivec2(4, 1), ivec2(8, 10)) {
            stage.walk([tile, tile + ivec2(16, 0)], stage.settings());
        }
        let has_crossed = |it: &Stage| it.everyone().all(|agent| it.tile_of(agent).x > 14);
        while stage.now < 60.0 && !has_crossed(&stage) {
            stage.step();
        }
        stage.now
    });
    assert!(seconds[1] < 0.6 * seconds[0] && seconds[2] < 0.45 * seconds[0], "{seconds:?}");
}

#[test]
fn one_who_has_made_way_goes_back_though_the_next_door_is_busy() {
    let mut stage =
        Stage::new(Variant::Plain, ivec2(12, 4), |it| wall_if(it.x == 5 && it.y % 3 != 0));
    let idler = stage.add(stage.centre(ivec2(5, 0)));
    stage.send(stage.centre(ivec2(2, 0)), stage.centre(ivec2(11, 0)));
    let hauler = stage.add(stage.centre(ivec2(4, 3)));
    stage.order(hauler, list_of([6, 4].map(|x| Stop::point(stage.centre(ivec2(x, 3)))), true));
    stage.run(8.0);
    assert_eq!((stage.status(1), stage.tile_of(idler)), (Status::Arrived, ivec2(5, 0)));
}
