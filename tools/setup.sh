# Sourced by tools/run and tools/test: finds what a fresh Debian or Ubuntu lacks, and installs it.
# shellcheck shell=bash

BUILD_PACKAGES=(g++ pkg-config libshaderc-dev libvulkan1)
# winit loads these when it opens a window.
WINDOW_PACKAGES=(libx11-6 libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0)

has_driver() {
    [ -n "${VK_DRIVER_FILES:-}${VK_ICD_FILENAMES:-}" ] ||
        compgen -G '/usr/share/vulkan/icd.d/*.json' >/dev/null ||
        compgen -G '/etc/vulkan/icd.d/*.json' >/dev/null
}

# Installs those of the named packages that are missing, and lavapipe if there is no Vulkan driver.
install_missing() {
    if ! command -v cargo >/dev/null; then
        echo "Lavis needs Rust 1.95 or later, and there is no cargo on PATH." >&2
        exit 1
    fi
    # Elsewhere the README says what to install.
    command -v apt-get >/dev/null || return 0

    local wanted=("$@") missing=() package sudo=()
    has_driver || wanted+=(mesa-vulkan-drivers)
    for package in "${wanted[@]}"; do
        [[ $(dpkg-query -W -f '${Status}' "$package" 2>/dev/null) == *"ok installed"* ]] || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0

    echo "Installing missing packages with apt: ${missing[*]}" >&2
    [ "$(id -u)" = 0 ] || sudo=(sudo)
    "${sudo[@]}" apt-get update -qq >&2
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${missing[@]}" >&2
}
