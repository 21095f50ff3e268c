//! The README's snippet is part of an example, so it compiles.

#[test]
fn every_line_of_the_readmes_snippet_is_in_the_minimal_example() {
    let mut readme = include_str!("../README.md").lines().skip_while(|&line| line != "```rust");
    readme.next().expect("the README has a snippet");
    for line in readme.take_while(|&line| line != "```") {
        let code = line.split("//").next().unwrap_or_default().trim();
        assert!(include_str!("../examples/minimal.rs").contains(code), "missing: {code}");
    }
}
