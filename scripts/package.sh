#!/usr/bin/env bash
# Packages both crates for each Bevy, into the folder that is given.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
out=$(mkdir -p "$1" && cd "$1" && pwd)
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
export CARGO_TARGET_DIR=$stage/target

(cd "$root" && cargo package --quiet --no-verify -p throng -p bevy_throng)

# A package holds only what is in its own folder, so the twin manifests get a copy of the source.
cp "$root/README.md" "$stage"
for crate in throng bevy_throng; do
  twin=$stage/bevy_0_20/$crate
  mkdir -p "$twin"
  cp -RL "$root/crates/$crate/"{src,LICENSE-MIT,LICENSE-APACHE} "$twin"
  sed -e "s|\.\./\.\./crates/$crate/||" -e '/^\[\[test\]\]/,/^$/d' "$root/bevy_0_20/$crate/Cargo.toml" >"$twin/Cargo.toml"
done
cp "$root/bevy_0_20/"Cargo.{toml,lock} "$stage/bevy_0_20"
(cd "$stage/bevy_0_20" && cargo package --quiet --no-verify --workspace)

cp "$CARGO_TARGET_DIR"/package/*.crate "$out"
