//! Walking a route.

use proptest::prelude::*;
use throng::glam::{Vec2, ivec2, vec2};
use throng::*;

use crate::game::Walker;
use crate::maps::*;
use crate::reference::*;

fn walk(grid: &Grid, route: &Route, from: Vec2, stride: f32) -> (Vec<Vec2>, Status) {
    let mut grid = grid.clone();
    Walker::join(&mut grid, route, from, 0.0).unwrap().finish(&grid, stride)
}

#[test]
fn a_route_taken_up_late_is_joined_ahead() {
    let scene = TestMap::new("S......./######../G.......");
    let route = scene.find(scene.request()).unwrap();
    let (trail, _) = walk(&scene.grid, &route, vec2(3.2, 0.6), 0.1);
    assert!(trail[1].x > 3.2);
    let (trail, status) = walk(&scene.grid, &route, vec2(4.0, 2.5), 0.1);
    assert!(trail.is_sorted_by(|a, b| a.x > b.x) && status == Status::Arrived);
}

#[test]
fn a_route_out_of_sight_cannot_be_joined() {
    let mut scene = TestMap::new("S.G/###/...");
    let route = scene.find(scene.request()).unwrap();
    assert!(Walker::join(&mut scene.grid, &route, vec2(1.5, 2.5), 0.0).is_none());
}

#[test]
fn a_start_beside_a_corner_does_not_step_back_to_its_centre() {
    let scene = TestMap::new("..../.###");
    let route = scene.find(RouteRequest::new(vec2(0.69, 0.99), vec2(3.5, 0.5))).unwrap();
    assert!(route.waypoints().is_sorted_by(|a, b| a.x <= b.x), "{:?}", route.waypoints());
}

#[test]
fn a_start_that_is_clear_of_a_corner_stays_where_it_is() {
    let start = vec2(0.76, 0.8);
    assert_eq!(
        TestMap::new("../.#").find(RouteRequest::new(start, vec2(1.5, 0.5))).unwrap().waypoints()
            [0],
        start
    );
}

#[test]
fn an_agent_pushed_past_a_corner_does_not_go_back_for_it() {
    let mut scene = TestMap::new("S...../####../####../####G.");
    let route = scene.find(scene.request()).unwrap();
    let mut walker = Walker::join(&mut scene.grid, &route, vec2(0.5, 0.5), 0.0).unwrap();
    walker.advance(&scene.grid, 3.6);
    let pushed = walker.position() + 0.6;
    walker.sim.set_position(walker.id, pushed);
    walker.advance(&scene.grid, 0.1);
    assert!(walker.position().y > pushed.y);
}

#[test]
fn a_new_wall_stops_even_the_longest_stride() {
    let mut scene = TestMap::new("S......G");
    let route = scene.find(scene.request()).unwrap();
    scene.set(ivec2(5, 0), Terrain::WALL);
    let (trail, status) = walk(&scene.grid, &route, vec2(0.5, 0.5), 1e30);
    assert_eq!((trail[1], status), (vec2(4.0, 0.5), Status::AwaitingRoute));
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_walk_takes_as_long_as_its_line_costs(scene in any_map(), stride in 0.05..3.0f32, radius in 0.0..=0.5f32) {
        if let Ok(route) = scene.find(scene.request().with_radius(radius)) {
            let (trail, status) = walk(&scene.grid, &route, scene.request().start(), stride);
            prop_assert_eq!((status, trail.last().copied()), (Status::Arrived, Some(scene.goal.as_vec2() + 0.5)));
            prop_assert!(trail.iter().all(|&point| clearance_at(&scene.grid, point) >= radius - 0.003));
            let strides = line_cost(&scene.grid, route.waypoints()) / f64::from(stride);
            prop_assert!((strides - 0.01..=strides + 1.01).contains(&((trail.len() - 1) as f64)));
        }
    }
}
