#!/usr/bin/env bash
# Builds the README's snippet as a new project would, from a git URL and from the packaged crates,
# and checks that its agent arrives. Then checks each feature alone. It tests what is committed.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$root/target}/install

git clone --quiet "$root" "$work/throng"
mkdir -p "$work/game/src"
cd "$work/game"
snippet=$(sed -n '/^```rust$/,/^```$/p' "$work/throng/README.md" | sed '/^```$/q' | grep -v '^```')
# With no window there is no TilemapPlugin, so the project has one that does nothing.
cat >src/main.rs <<END
use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;
use bevy_throng::prelude::*;

#[allow(non_snake_case)]
fn TilemapPlugin(_: &mut App) {}

fn main() {
    let mut app = App::new();
    let step = std::time::Duration::from_millis(20);
    app.add_plugins((MinimalPlugins, bevy::log::LogPlugin::default()))
        .insert_resource(bevy::time::TimeUpdateStrategy::ManualDuration(step));
    $(head -n 1 <<<"$snippet")
    app.add_systems(Startup, setup).finish();
    (0..200).for_each(|_| app.update());
}

fn setup(mut commands: Commands) {
    let sizes = (TilemapSize::new(5, 3), TilemapGridSize::new(8.0, 8.0), TilemapTileSize::new(8.0, 8.0));
    let tilemap = commands.spawn((sizes, TilemapType::Square)).id();
    let tile = commands.spawn((TilePos::new(2, 0), TilemapId(tilemap))).id();
    let (sprite, transform, target) = ((), Transform::default(), vec2(32.0, 0.0));
    $(tail -n +2 <<<"$snippet")
}
END

# Takes where bevy_throng comes from, and anything more for the manifest.
play() {
  cat >Cargo.toml <<END
[package]
name = "game"
edition = "2024"
rust-version = "1.95"

[dependencies]
bevy = { version = "0.19", default-features = false, features = ["std", "bevy_log"] }
bevy_ecs_tilemap = { version = "0.19", default-features = false }
bevy_throng = { $1 }

[profile.dev]
debug = false

${2:-}
END
  cargo run --quiet 2>&1 | tee log
  grep -q 'is there' log
}

echo "From git:"
play "git = \"file://$work/throng\""

echo "From the packages:"
(cd "$work/throng" && cargo package --quiet --no-verify -p throng -p bevy_throng)
version=$(cd "$work/throng" && cargo pkgid throng | sed 's/.*[#@]//')
for crate in throng bevy_throng; do
  mkdir "$work/$crate.package"
  tar -xzf "$CARGO_TARGET_DIR/package/$crate-$version.crate" -C "$work/$crate.package" --strip-components 1 --touch
  ls "$work/$crate.package/"{README.md,LICENSE-MIT,LICENSE-APACHE} >/dev/null
done
play "path = \"../bevy_throng.package\"" "[patch.crates-io]
throng = { path = \"../throng.package\" }"

echo "Each feature alone:"
cd "$work/throng"
for features in throng/ throng/serde throng/reflect bevy_throng/{,serde,tilemap,debug}; do
  echo "  $features"
  cargo check --quiet -p "${features%/*}" --no-default-features --features "${features#*/}"
done
if cargo tree -p bevy_throng --no-default-features --features serde --edges normal | grep -E 'bevy_render|wgpu v|winit'; then
  echo "A server would build a renderer." >&2
  exit 1
fi
echo "All is well."
