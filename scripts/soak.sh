#!/usr/bin/env bash
# Draws 10,000 frames of lights, objects and sizes coming and going, under the Vulkan validation
# layers. It fails if memory grows or the layers say anything.
source "$(dirname "$0")/setup.sh"
install_missing "${packages[@]}" vulkan-validationlayers

log=$(mktemp)
trap 'rm -f "$log"' EXIT
# Loaded from outside wgpu, the layers print their messages in place of sending them to a logger.
MANYLIGHT_SOAK_FRAMES=${1:-10000} WGPU_VALIDATION=0 WGPU_DEBUG=0 \
    VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation VK_LOADER_DEBUG=layer \
    cargo test --workspace --locked --test end_to_end soak -- --nocapture 2>&1 | tee "$log" | grep -v 'LAYER:'
grep -q 'Insert.* layer.*VK_LAYER_KHRONOS_validation' "$log" || { echo "The layers did not load." && exit 1; }
! grep -E 'Validation (Error|Warning)|VUID' "$log" || exit 1
echo "Memory stayed flat, and the validation layers were silent."
