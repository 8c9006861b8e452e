#!/usr/bin/env bash
# Runs the demo. With no display, it renders a picture instead.
source "$(dirname "$0")/setup.sh"
install_missing "${packages[@]}"

if [[ $OSTYPE != linux* || -n ${DISPLAY:-}${WAYLAND_DISPLAY:-} ]]; then
    cargo run --release --locked
else
    cargo run --release --locked -- render --out demo.png
    echo "There is no display, so the demo was rendered to $PWD/demo.png"
fi
