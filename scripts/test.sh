#!/usr/bin/env bash
# Runs the tests, and then each benchmark and each example once.
source "$(dirname "$0")/setup.sh"
install_missing "${packages[@]}" xvfb xauth

cargo test --workspace --locked
cargo test --workspace --locked --bench '*'

# The first command built these.
examples=${CARGO_TARGET_DIR:-target}/debug/examples
"$examples/headless" "$examples/headless.png"
"$examples/own_vertex_shader" "$examples/own_vertex_shader.png"
window=()
[[ $OSTYPE != linux* ]] || window=(env -u WAYLAND_DISPLAY xvfb-run --auto-servernum)
${window[@]+"${window[@]}"} "$examples/own_renderer" 2
echo "All passed."
