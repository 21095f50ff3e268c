//! Any text must be read or refused, and alike however its lines end.

#![no_main]

#[expect(dead_code, reason = "only the parsers are fuzzed")]
#[path = "../../crates/throng_bench/src/files.rs"]
mod files;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let clean = text.replace('\u{feff}', "");
    assert_eq!(read(&clean), read(&format!("\u{feff}{}", clean.replace('\n', " \r\n\t\r\n"))));
});

/// A summary of what each reader makes of it.
fn read(text: &str) -> impl PartialEq + std::fmt::Debug + use<> {
    let whole = |map: files::MapFile| {
        assert_eq!(map.letters.len(), map.size.element_product() as usize);
        (map.size, map.letters)
    };
    (
        files::parse_map(text).ok().map(whole),
        files::parse_patches(text).ok().map(|it| Vec::from_iter(it.into_iter().map(whole))),
        files::parse_queries(text, throng::glam::uvec2(7, 3))
            .ok()
            .map(|it| Vec::from_iter(it.iter().map(|it| it.goal))),
        files::parse_map_name(text).ok(),
        files::parse_script(text).ok().map(|it| (it.size, it.patches, it.commands.len())),
    )
}
