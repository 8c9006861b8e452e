# Sourced by the other scripts: moves to the checkout, and installs missing Debian or Ubuntu packages.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# On other systems, install their equivalents yourself.
install_missing() {
    command -v apt-get >/dev/null || return 0
    local package missing=() as_root=()
    for package in "$@"; do
        [[ $(dpkg-query -Wf '${Status}' "$package" 2>/dev/null) == *'ok installed' ]] || missing+=("$package")
    done
    [[ ${#missing[@]} -gt 0 ]] || return 0
    echo "Installing system packages: ${missing[*]}"
    [[ $EUID -eq 0 ]] || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${missing[@]}"
}

# A C++ compiler, the Vulkan loader, and what winit loads for X11 and Wayland.
packages=(g++ libvulkan1 libx11-6 libx11-xcb1 libxcursor1 libxi6 libxkbcommon0 libxkbcommon-x11-0 libwayland-client0)
# Mesa has the drivers for AMD and Intel, and a software one for machines with no GPU.
[[ -e /dev/nvidiactl ]] || packages+=(mesa-vulkan-drivers)
