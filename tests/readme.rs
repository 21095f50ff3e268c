//! The README's code is that of the examples, so it compiles.

fn snippets() -> impl Iterator<Item = &'static str> {
    let starts = include_str!("../README.md").split("```rust").skip(1);
    starts.filter_map(|it| it.split("```").next()).map(str::trim)
}

#[test]
fn its_program_is_the_first_game() {
    let example = include_str!("../examples/first_game.rs").lines().skip(2);
    assert!(example.eq(snippets().next().unwrap().lines()));
}

#[test]
fn its_lines_for_a_tilemap_are_in_the_minimal_example() {
    for line in snippets().nth(1).unwrap().lines() {
        let code = line.split("//").next().unwrap_or_default().trim();
        assert!(include_str!("../examples/minimal.rs").contains(code), "missing: {code}");
    }
}
