#!/usr/bin/env bash
# Checks that the last commit works for people outside the checkout: as packages, as a git install,
# and as a git dependency.
source "$(dirname "$0")/setup.sh"
install_missing "${packages[@]}" git xvfb xauth

checkout=$PWD
commit=$(git rev-parse HEAD)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
# The builds share their dependencies.
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$checkout/target/check-packages}

renders_the_demo() {
    "$1/bin/manylight" render --size 160x90 --out "$1/demo.png"
    test -s "$1/demo.png"
}

echo "The libraries for hosts stay free of the scene, the files and the window"
if cargo tree -p manylight-shadows -p manylight-lighting --prefix none | grep -E '^(hecs|gltf|egui|winit) '; then exit 1; fi
if cargo tree -p manylight-scene -p manylight-assets --prefix none | grep '^wgpu '; then exit 1; fi

echo "Installing from the packages"
rm -rf "$CARGO_TARGET_DIR/package"
cargo package --workspace --locked --exclude manylight-benches --exclude manylight-examples --exclude manylight-tests
cd "$work"
patches=()
for crate in "$CARGO_TARGET_DIR"/package/*.crate; do
    tar -xzf "$crate"
    folder=$(basename "$crate" .crate)
    [[ ${folder%-*} == manylight ]] || patches+=(--config "patch.crates-io.${folder%-*}.path='$work/$folder'")
done
cargo install --debug --path manylight-[0-9]* --root from-packages "${patches[@]}"
renders_the_demo from-packages

echo "Installing from git"
cargo install --debug --locked --git "file://$checkout" --rev "$commit" --root from-git manylight
renders_the_demo from-git

echo "Building the first example in a new crate, with the dependencies that the manual lists"
cargo new --quiet --vcs none host
sed -n '/^\[dependencies\]/,/^```/p' "$checkout/docs/crates.md" | sed '1d;$d' |
    sed "s|git = \"[^\"]*\"|git = \"file://$checkout\", rev = \"$commit\"|" >>host/Cargo.toml
cp "$checkout"/examples/examples/own_renderer/* host/src
xvfb-run --auto-servernum cargo run --manifest-path host/Cargo.toml -- 2
echo "All passed."
