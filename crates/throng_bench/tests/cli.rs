//! The benchmark's commands, run as a user runs them.

use std::process::Command;

use serde_json::{Value, json};

const MAP: &str = "type octile\nheight 3\nwidth 7\nmap\n..@..@.\n..S..@.\n.....@.\n";
const QUERIES: &str = "version 1\n0 m 7 3 0 0 4 0 0\n0 m 7 3 0 0 6 0 0\n0 m 7 3 0 0 2 0 0\n";

const PATCHES: &str = "type patch\npatches 2\npatch 0\nheight 3\nwidth 1\nmap\n@\n@\n@\npatch 1\nheight 1\nwidth 1\nmap\n.\n";
const SCRIPT: &str = "version 2\nheight 3\nwidth 5\ncost 1 octile\npatch a.map\ncommands\nQ 0 0 0 4 0 4\nP 0 0 2 0\nQ 0 0 0 4 0 0\nP 0 1 2 1\nQ 0 0 0 4 0 4.83\n";

/// The lines printed, or the error.
fn bench(map: &str, queries: &str, arguments: &str) -> Result<Vec<Value>, String> {
    let folder = tempfile::tempdir().unwrap();
    let files = [("a.map", map), ("a.scen", queries)].map(|(name, text)| {
        std::fs::write(folder.path().join(name), text).unwrap();
        folder.path().join(name)
    });
    let output = Command::new(env!("CARGO_BIN_EXE_throng-bench"))
        .args(arguments.split(' '))
        .args(files.into_iter().skip(usize::from(arguments.starts_with("changing"))))
        .output()
        .unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    match output.status.success() {
        true => Ok(text(output.stdout)
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()),
        false => Err(text(output.stderr)),
    }
}

fn column(lines: &[Value], field: &str) -> Vec<Value> {
    lines.iter().map(|line| line[field].clone()).collect()
}

#[test]
fn throng_and_the_baseline_answer_alike() {
    for (flags, cost) in [
        ("", 4.828),
        (" --cost S=9", 5.657),
        (" --toll S=1", 5.828),
        (" --toll S=20", 6.828),
        (" --cost S=0.5 --slice 1", 4.328),
        (" --steps 4", 6.0),
        (" --steps 4 --toll S=1", 7.0),
        (" --steps 6", 5.0),
        (" --steps 6 --toll S=20", 6.0),
    ] {
        for search in ["auto", "jump --no-tables", "astar", "pathfinding"] {
            let lines = bench(MAP, QUERIES, &format!("paths --search {search}{flags}")).unwrap();
            assert_eq!(column(&lines, "outcome"), ["found", "unreachable", "blocked"]);
            assert!((lines[0]["cost"].as_f64().unwrap() - cost).abs() < 1e-3, "{search}{flags}");
        }
    }
}

#[test]
fn files_as_people_save_them_read_like_clean_ones() {
    let tiles = |map: &str, queries: &str| column(&bench(map, queries, "paths").unwrap(), "tiles");
    let changes: [fn(&str) -> String; 7] = [
        |text| text.replace('\n', "\r\n"),
        |text| text.replace('\n', " \n\n"),
        |text| text.replace(' ', "\t ").replace("version\t 1", "version 1.0"),
        |text| format!("\u{feff}{text}"),
        |text| text.trim_end().to_owned(),
        |text| text.replace("0 m 7", "0 my own map 7"),
        |text| text.replace('\n', "\r"),
    ];
    for change in changes {
        assert_eq!(tiles(&change(MAP), &change(QUERIES)), tiles(MAP, QUERIES));
        let lines = bench(&change(PATCHES), &change(SCRIPT), "changing").unwrap();
        assert_eq!(lines[4]["tiles"], json!([[0, 0], [1, 1], [2, 1], [3, 1], [4, 0]]));
    }
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    for (map, queries, arguments, cause) in [
        (
            &*MAP.replace("..S.", "..S"),
            QUERIES,
            "paths",
            "a.map: line 6: 6 tiles, but the width is 7",
        ),
        (&MAP.replace("height 3", "height 4"), QUERIES, "paths", "3 rows, but the height is 4"),
        (&MAP.replace("width 7", "width 99999"), QUERIES, "paths", "line 3: `99999` is not a size"),
        (MAP, &QUERIES.replace("6 0 0", "six 0 0"), "paths", "a.scen: line 3: `six` is not"),
        (MAP, &QUERIES.replace("7 3", "8 3"), "paths", "a map of 8 x 3, but the map is 7 x 3"),
        (MAP, MAP, "paths", "line 1: expected `version 1`"),
        (MAP, QUERIES, "paths --cost S=0", "from 1/16 to 256"),
        (MAP, QUERIES, "paths --radius 5", "from 0 to 4"),
        (MAP, QUERIES, "paths --toll S=-1", "from 0 to 65,535"),
        (
            PATCHES,
            &SCRIPT.replace("P 0 1 ", "P 0 2 "),
            "changing",
            "a.scen: line 10: there is no patch 2",
        ),
        (
            PATCHES,
            &SCRIPT.replace("P 0 0 2 0", "P 0 0 2 1"),
            "changing",
            "line 8: patch 0 does not fit",
        ),
        (
            &PATCHES.replace("height 3", "height 4"),
            SCRIPT,
            "changing",
            "patch 0: 3 rows, but the height is 4",
        ),
        (PATCHES, QUERIES, "changing", "line 1: expected `version 2`"),
        (MAP, QUERIES, "crowd --speed NaN", "speed must be finite"),
    ] {
        let error = bench(map, queries, arguments).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_crowd_prints_each_frame_and_ends_at_its_goals() {
    let lines = bench(MAP, QUERIES, "crowd --frames 200 --no-avoidance").unwrap();
    assert_eq!((lines.len(), &lines[0]["positions"]), (200, &Value::Null));
    assert_eq!(["waiting", "arrived", "failed"].map(|field| lines[199][field].clone()), [0, 1, 2]);
    assert_eq!(lines[199]["positions"], json!([[4.5, 0.5], [0.5, 0.5], [0.5, 0.5]]));
}

#[test]
fn each_query_of_a_changing_scenario_sees_the_edits_before_it() {
    for search in ["auto", "pathfinding"] {
        let lines = bench(PATCHES, SCRIPT, &format!("changing --search {search}")).unwrap();
        let outcomes = json!(["found", null, "unreachable", null, "found"]);
        assert_eq!(Value::from(column(&lines, "outcome")), outcomes);
        assert!(lines[1]["edit_us"].is_number() && lines[4]["cost"].as_f64() > Some(4.8));
    }
}

#[test]
fn under_edits_an_agent_with_no_route_keeps_trying() {
    let lines = bench(MAP, QUERIES, "crowd --frames 900 --edits 2").unwrap();
    assert_eq!(["waiting", "arrived", "failed"].map(|field| lines[899][field].clone()), [2, 1, 0]);
}

#[test]
fn compare_prints_a_row_for_each_map_of_a_folder() {
    let folder = tempfile::tempdir().unwrap();
    let compare = || {
        let mut command = Command::new(env!("CARGO_BIN_EXE_throng-bench"));
        let output =
            command.args(["compare", "--searches-only"]).arg(folder.path()).output().unwrap();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    };
    assert!(compare().contains("has no .scen file"));
    std::fs::write(folder.path().join("m"), MAP).unwrap();
    std::fs::write(folder.path().join("a.scen"), QUERIES.replace(" m ", " maps/m ")).unwrap();
    assert!(compare().contains("\n| m | "));
}

#[test]
fn agents_that_step_by_turns_take_their_goals_in_rotation() {
    let queries = "version 1\n0 m 7 3 0 0 0 2 0\n0 m 7 3 6 0 6 1 0\n0 m 7 3 9 9 1 2 0\n";
    let lines = bench(MAP, queries, "turns --steps 4 --agents 2 --turns 4").unwrap();
    let first = [[0, 1], [0, 2], [1, 2], [0, 2]];
    assert_eq!(column(&lines, "tiles"), first.map(|tile| json!([tile, [6, 1]])));
    assert!(bench(MAP, queries, "turns --agents 4").unwrap_err().contains("from 1 to 3"));
}
