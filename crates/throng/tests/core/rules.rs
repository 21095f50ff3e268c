//! Drawn scenes of walls that break, big agents, zones and targets, and the limits on each.

use throng::glam::{IVec2, UVec2, Vec2, ivec2, uvec2, vec2};
use throng::*;

use crate::maps::*;

fn walls(route: &Route) -> Vec<IVec2> {
    route.walls().iter().map(|wall| wall.tile).collect()
}

#[test]
fn a_diagonal_wall_costs_what_a_straight_one_does() {
    for drawing in ["..W../..W../S.W.G/..W../..W..", "W..../.W.../S.W.G/...W./....W"] {
        for topology in [Topology::EIGHT_WAY, Topology::FOUR_WAY] {
            for method in EXACT.into_iter().chain([Method::WALL_HUG]) {
                let scene = TestMap::with_topology(drawing, topology);
                let route = scene.find(scene.request().with_method(method)).unwrap();
                assert_eq!((route.cost(), walls(&route)), (24.0, vec![ivec2(2, 2)]));
            }
        }
    }
}

#[test]
fn a_wall_is_broken_only_if_that_beats_going_round() {
    let mut scene = TestMap::new("S.W.G/..W../.....");
    let cost = |scene: &TestMap, profile| {
        scene.find(scene.request().with_profile(profile)).unwrap().cost()
    };
    assert_near(cost(&scene, Profile::default()), 6.828);
    assert_near(cost(&scene, Profile::default().with_toll_factor(0.1)), 6.0);
    scene.set(ivec2(2, 0), Terrain::breakable(1.0));
    assert_near(cost(&scene, Profile::default()), 5.0);
    assert_near(cost(&scene, Profile::default().going_round_walls()), 6.828);
    scene.set(ivec2(2, 0), Terrain::door(1.0));
    assert_near(cost(&scene, Profile::default().going_round_walls()), 5.0);
}

#[test]
fn a_big_agent_passes_each_gap_as_wide_as_itself_and_no_narrower() {
    let scene = TestMap::new("....#..../.S..#..G./........./....#..../........./.........");
    let gap = |radius| {
        let route = scene.find(scene.request().with_radius(radius))?;
        Ok(route.tiles().find(|tile| tile.x == 4).unwrap().y)
    };
    assert_eq!([0.3, 0.9, 1.1].map(gap), [Ok(2), Ok(4), Err(PathError::Unreachable)]);

    for (gap, width) in (1..=8).flat_map(|gap| (1..=8).map(move |width| (gap, width))) {
        let mut grid = open_grid(30, 30);
        (0..30)
            .filter(|y| !(3..3 + gap).contains(y))
            .for_each(|y| grid.set(ivec2(15, y), Terrain::WALL).unwrap());
        let request = RouteRequest::between_tiles(ivec2(0, 29), ivec2(29, 29))
            .with_radius(width as f32 / 2.0);
        assert_eq!(Pathfinder::default().find(&grid, request).is_ok(), width <= gap);
    }
}

#[test]
fn an_agent_too_wide_for_where_it_stands_is_told_so_and_does_not_tunnel() {
    let scene = TestMap::new("#####/..S../#####/...../...G.");
    assert_eq!(scene.find(scene.request().with_radius(0.9).for_agent()), Err(PathError::NoRoom));
}

#[test]
fn an_agent_may_leave_a_forbidden_zone_but_not_come_back() {
    let scene = TestMap::new("S.....G");
    let find = |tiles: &[i32]| {
        let zone = Zone::forbidding(tiles.iter().map(|&x| ivec2(x, 0)));
        scene.find(scene.request().with_zone(zone)).map(|route| route.cost())
    };
    assert_eq!(
        [find(&[0, 1]), find(&[0, 3]), find(&[6])],
        [Ok(6.0), Err(PathError::Unreachable), Err(PathError::GoalBlocked)]
    );
    let only_the_start = Zone::allowing_only([ivec2(0, 0), ivec2(1, 0)]);
    assert_eq!(
        scene.find(scene.request().with_zone(only_the_start).or_nearest()).unwrap().cost(),
        1.0
    );
}

#[test]
fn smoothing_keeps_out_of_zones() {
    let scene = TestMap::new("S........./........../.........G");
    let mut danger = Zone::default();
    danger.set_extra_cost(ivec2(4, 1), 9.0).unwrap();
    for zone in [danger, Zone::forbidding([ivec2(4, 1)])] {
        let route = scene.find(scene.request().with_zone(zone)).unwrap();
        let mut points = route
            .waypoints()
            .windows(2)
            .flat_map(|leg| (0..99).map(|i| leg[0].lerp(leg[1], i as f32 / 99.0)));
        assert!(points.all(|point| (point - vec2(4.5, 1.5)).abs().max_element() > 0.49));
    }
}

#[test]
fn an_archer_shoots_across_a_river_but_not_through_a_wall() {
    let mut scene = TestMap::new("S.#G/....");
    let shot =
        RouteRequest::new(vec2(0.5, 0.5), Target::point(vec2(3.5, 0.5)).within(3.0).in_sight());
    assert!(scene.find(shot.clone()).unwrap().cost() > 1.0);
    scene.set(ivec2(2, 0), Terrain::GAP);
    assert_eq!(scene.find(shot).unwrap().waypoints(), [vec2(0.5, 0.5)]);
}

#[test]
fn targets_that_are_sealed_off_fail_without_a_flood_or_settle_for_nearest() {
    let mut grid = open_grid(512, 512);
    let keep = Footprint::new(ivec2(300, 300), uvec2(9, 9), Terrain::WALL);
    grid.set_footprint(1, keep).unwrap();
    grid.upkeep(&mut Work::unlimited());
    let (mut finder, hidden) =
        (Pathfinder::default(), Target::point(vec2(304.5, 304.5)).within(3.0));
    assert_eq!(
        finder.find(&grid, RouteRequest::new(Vec2::ONE, hidden)),
        Err(PathError::Unreachable)
    );
    assert!(finder.expanded() < 20);
    let route = finder.find(&grid, RouteRequest::new(Vec2::ONE, hidden).or_nearest()).unwrap();
    assert_eq!(
        (route.is_partial(), route.tiles().last().unwrap().distance_squared(ivec2(304, 304))),
        (true, 25)
    );
}

#[test]
fn a_far_link_that_is_no_help_hardly_widens_a_search() {
    let mut grid = open_grid(300, 300);
    grid.set_link(1, Link::two_way(ivec2(0, 299), ivec2(150, 299))).unwrap();
    let mut finder = Pathfinder::default();
    finder.find(&grid, RouteRequest::between_tiles(ivec2(0, 0), ivec2(200, 0))).unwrap();
    assert!(finder.expanded() < 250);
}

#[test]
fn the_dearest_tolls_do_not_overflow() {
    let mut grid = open_grid(4096, 1);
    (1..4095).for_each(|x| grid.set(ivec2(x, 0), Terrain::breakable(65_535.0)).unwrap());
    let route = Pathfinder::default()
        .find(&grid, RouteRequest::between_tiles(ivec2(0, 0), ivec2(4095, 0)))
        .unwrap();
    assert_eq!((route.cost(), route.walls().len()), (4095.0 + 4094.0 * 65_535.0, 4094));
}

#[test]
fn edits_past_the_limits_are_refused_and_change_nothing() {
    use GridError::*;
    let (mut grid, tile) = (open_grid(4, 4), IVec2::ONE);
    let (before, link) = (grid.revision(), Link::one_way(tile, tile + 1));
    let laid = |size, terrain| Footprint::new(IVec2::MAX, size, terrain);
    assert_eq!(grid.set(tile, Terrain::breakable(-1.0)), Err(InvalidToll(-1.0)));
    assert_eq!(grid.set(tile, Terrain::door(65_536.0)), Err(InvalidToll(65_536.0)));
    assert_eq!(grid.set(tile, Terrain::OPEN.with_kind(TerrainKind(127))), Err(InvalidKind(127)));
    assert_eq!(
        grid.set_footprint(0, laid(uvec2(0, 1), Terrain::WALL)),
        Err(InvalidFootprint(0, 1))
    );
    assert!(grid.set_footprint(0, laid(UVec2::MAX, Terrain::WALL)).is_err());
    assert_eq!(grid.set_footprint(0, laid(UVec2::ONE, Terrain::cost(0.0))), Err(InvalidCost(0.0)));
    assert_eq!(grid.set_link(0, link.with_cost(-1.0)), Err(InvalidLinkCost(-1.0)));
    assert_eq!(grid.set_link(0, Link::two_way(tile, IVec2::MIN)), Err(Outside(IVec2::MIN)));
    assert_eq!(Zone::default().set_extra_cost(tile, -1.0), Err(InvalidExtraCost(-1.0)));
    assert_eq!(grid.revision(), before);

    grid.set_footprint(0, laid(UVec2::ONE, Terrain::WALL)).unwrap();
    (0..256).for_each(|key| grid.set_link(key, link).unwrap());
    assert_eq!(
        [256, 0].map(|key| grid.set_link(key, link.with_cost(2.0))),
        [Err(TooManyLinks), Ok(())]
    );
    let (mut grid, rung) = (open_grid(4096, 2), |x| Link::one_way(ivec2(x, 0), ivec2(x, 1)));
    (0..4096).for_each(|x| grid.set_link(x as u64, rung(x)).unwrap());
    assert_eq!(grid.set_link(4096, rung(0)), Err(TooManyLinks));
}

#[test]
fn requests_past_the_limits_are_refused() {
    use PathError::*;
    let scene = TestMap::new("S..G");
    let (good, target) = (|| scene.request(), Target::point(Vec2::ZERO));
    for (request, error) in [
        (good().with_goal(target.within(-1.0)), InvalidRange),
        (good().with_goal(target.within(f32::NAN)), InvalidRange),
        (good().with_goal(Target::point(Vec2::NAN).within(1.0)), InvalidPoint),
        (good().with_goal(Target::point(Vec2::MAX).within(1.0)), Unreachable),
        (good().with_goal(Goal::any_of([target; 0])), NoTarget),
        (good().with_goal(Goal::any_of(std::iter::repeat(target))), TooManyTargets),
        (good().with_profile(Profile::default().with_toll_factor(f32::NAN)), InvalidProfile),
        (
            good().with_profile(Profile::default().seeing(TerrainKind(200), Terrain::OPEN)),
            InvalidProfile,
        ),
        (vec![Zone::default(); 9].into_iter().fold(good(), RouteRequest::with_zone), TooManyZones),
    ] {
        assert_eq!(scene.find(request), Err(error));
    }
    assert_eq!(
        Pathfinder::default().move_range(&scene.grid, good(), f32::NAN).err(),
        Some(InvalidLimit)
    );
}
