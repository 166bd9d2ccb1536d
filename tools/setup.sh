# Sourced by the scripts: finds what a fresh Debian or Ubuntu lacks, and installs it.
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

# Installs packages from conda-forge into a folder, unless the named file is already there.
conda_packages() {
    local prefix=$PWD/$1 file=$2
    shift 2
    [ -e "$prefix/$file" ] || micromamba create -q -y -p "$prefix" -c conda-forge "$@"
}

# Runs a command on conda-forge's lavapipe, which is bindless, and whose validation layer finds more hazards.
on_newer_driver() {
    local prefix=$PWD/target/newer-vulkan layer=libVkLayer_khronos_validation.so
    conda_packages target/newer-vulkan "lib/$layer" mesa-lavapipe vulkan-validation-layers libvulkan-loader || return
    # Without an absolute path in the manifest, Debian's layer loads under the new one's name.
    mkdir -p "$prefix/layers"
    sed "s#\"$layer\"#\"$prefix/lib/$layer\"#" "$prefix"/share/vulkan/explicit_layer.d/*validation.json \
        >"$prefix/layers/validation.json"
    local drivers=("$prefix"/share/vulkan/icd.d/lvp_icd.*.json)
    VK_DRIVER_FILES=${drivers[0]} VK_LAYER_PATH=$prefix/layers NODEVICE_SELECT=1 LD_LIBRARY_PATH=$prefix/lib "$@"
}
