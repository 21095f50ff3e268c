#!/usr/bin/env bash
# Builds the README's program as a new project would, on each Bevy, from a git URL and from the packaged
# crates, and checks that all its agents arrive. Then checks each feature alone. It tests what is committed.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$root/target}/install

git clone --quiet "$root" "$work/throng"
mkdir -p "$work/game/src"
cd "$work/game"
sed -n '/^```rust$/,/^```$/p' "$work/throng/README.md" | sed '/^```$/q' | grep -v '^```' >src/main.rs
cat >>src/main.rs <<'END'

// This hides Bevy's plugins of that name, which need a window.
#[allow(non_snake_case)]
fn DefaultPlugins(app: &mut App) {
    let step = std::time::Duration::from_millis(20);
    app.add_plugins((MinimalPlugins, bevy::log::LogPlugin::default()))
        .insert_resource(bevy::time::TimeUpdateStrategy::ManualDuration(step))
        .add_systems(Last, |time: Res<Time>, mut exit: MessageWriter<AppExit>| {
            if time.elapsed_secs() > 30.0 {
                exit.write(AppExit::Success);
            }
        });
}
END

# Takes the version of Bevy, where bevy_throng comes from, and anything more for the manifest.
play() {
  cat >Cargo.toml <<END
[package]
name = "game"
edition = "2024"

[dependencies]
bevy = { version = "$1", default-features = false, features = ["std", "bevy_log", "bevy_sprite"] }
bevy_throng = { $2 }

[profile.dev]
debug = false

${3:-}
END
  rm -f Cargo.lock
  # Bevy 0.20 asks for a later Rust than the workspace does, but builds without it.
  [[ $1 == 0.19 ]] && flags=() || flags=(--ignore-rust-version)
  cargo run --quiet "${flags[@]}" >log 2>&1 || { cat log; exit 1; }
  echo "  $(grep -c 'is there' log) agents arrived."
  [[ $(grep -c 'is there' log) == 24 && $(grep -cx 'name = "bevy_ecs"' Cargo.lock) == 1 ]]
}

"$work/throng/scripts/package.sh" "$work/packages"
version=$(cd "$work/throng" && cargo pkgid throng | sed 's/.*[#@]//')
for bevy in 0.19 0.20; do
  [[ $bevy == 0.19 ]] && suffix= || suffix=_0_20
  echo "Bevy $bevy, from git:"
  play "$bevy" "package = \"bevy_throng$suffix\", git = \"file://$work/throng\""

  echo "Bevy $bevy, from the packages:"
  for crate in {throng,bevy_throng}$suffix; do
    tar -xzf "$work/packages/$crate-$version.crate" -C "$work/packages" --touch
    ls "$work/packages/$crate-$version/"{README.md,LICENSE-MIT,LICENSE-APACHE} >/dev/null
  done
  play "$bevy" "package = \"bevy_throng$suffix\", path = \"../packages/bevy_throng$suffix-$version\"" \
    "[patch.crates-io]
throng$suffix = { path = \"../packages/throng$suffix-$version\" }"
done

echo "Each feature alone:"
cd "$work/throng"
for features in throng/ throng/serde throng/reflect bevy_throng/{,serde,tilemap,tilemap_chunk,debug}; do
  echo "  $features"
  cargo check --quiet -p "${features%/*}" --no-default-features --features "${features#*/}"
done
if cargo tree -p bevy_throng --no-default-features --features tilemap_chunk --edges normal | grep bevy_ecs_tilemap; then
  echo "Bevy's own chunks would need bevy_ecs_tilemap." >&2
  exit 1
fi
if cargo tree -p bevy_throng --no-default-features --features serde --edges normal | grep -E 'bevy_render|wgpu v|winit'; then
  echo "A server would build a renderer." >&2
  exit 1
fi
echo "All is well."
