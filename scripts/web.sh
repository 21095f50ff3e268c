#!/usr/bin/env bash
# Builds the crowd demo for the browser into target/web, or with `test`, runs the wasm tests in Node.
# It needs the wasm32-unknown-unknown target, and the wasm-bindgen-cli that Cargo.lock names. The demo also
# needs Binaryen's wasm-opt.
set -euo pipefail
cd "$(dirname "$0")/.."

version=$(cargo pkgid wasm-bindgen | sed 's/.*@//')
if [[ $(wasm-bindgen --version 2>/dev/null) != "wasm-bindgen $version" ]]; then
  echo "First run: cargo install wasm-bindgen-cli --version $version" >&2
  exit 1
fi

target=wasm32-unknown-unknown
flags=(--package throng_examples --target "$target" --profile web)
if [[ ${1:-} == test ]]; then
  export CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUNNER=wasm-bindgen-test-runner
  exec cargo test "${flags[@]}" --test web
fi

if ! command -v wasm-opt >/dev/null; then
  echo "First install Binaryen, for wasm-opt." >&2
  exit 1
fi
cargo build "${flags[@]}" --example crowd
mkdir -p target/web/assets
wasm-bindgen --target web --no-typescript --remove-name-section --out-dir target/web \
  "${CARGO_TARGET_DIR:-target}/$target/web/examples/crowd.wasm"
wasm-opt -Oz --strip-debug --strip-producers target/web/crowd_bg.wasm -o target/web/crowd_bg.wasm
cp assets/*.png target/web/assets
cp examples/crowd/index.html target/web
echo "Built. To see it: python3 -m http.server --directory target/web"
