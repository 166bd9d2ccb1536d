//! Finding the Vulkan loader.

use std::path::{Path, PathBuf};

use crate::{Error, Result};

/// Where the SDK's system-wide install, Homebrew and MacPorts put libraries. macOS searches none of them.
const MACOS_FOLDERS: [&str; 3] = ["/usr/local/lib", "/opt/homebrew/lib", "/opt/local/lib"];
/// MoltenVK works without a loader, but then has no layers, so it comes last.
const MACOS_NAMES: [&str; 2] = ["libvulkan.1.dylib", "libMoltenVK.dylib"];

/// Loads the system's Vulkan library, for a host that creates its own instance.
///
/// On macOS it also looks in the application's bundle, in `VULKAN_SDK`, and where the SDK, Homebrew and MacPorts
/// install it, none of which `ash::Entry::load` does.
pub fn load_vulkan() -> Result<ash::Entry> {
    // SAFETY: this loads the system's own Vulkan library.
    unsafe { ash::Entry::load() }.or_else(|error| {
        let paths = match cfg!(target_os = "macos") {
            true => macos_paths(std::env::var_os("VULKAN_SDK").as_deref().map(Path::new)),
            false => Vec::new(),
        };
        load_first(&paths).ok_or_else(|| Error::NoDriver(error.to_string()))
    })
}

fn macos_paths(sdk: Option<&Path>) -> Vec<PathBuf> {
    // A relative one would load code from the working directory.
    let sdk = sdk.filter(|sdk| sdk.is_absolute()).map(|sdk| sdk.join("lib"));
    let bundle = PathBuf::from("@executable_path/../Frameworks");
    let folders: Vec<_> = [bundle].into_iter().chain(sdk).chain(MACOS_FOLDERS.map(PathBuf::from)).collect();
    MACOS_NAMES.iter().flat_map(|name| folders.iter().map(move |folder| folder.join(name))).collect()
}

fn load_first(paths: &[PathBuf]) -> Option<ash::Entry> {
    // SAFETY: each path is a place where the system's Vulkan library is installed.
    paths.iter().find_map(|path| unsafe { ash::Entry::load_from(path) }.ok())
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn macos_tries_the_chosen_sdk_before_the_system_and_any_loader_before_moltenvk() {
        let paths = macos_paths(Some(Path::new("/sdk/macOS")));
        let place = |path| paths.iter().position(|known| known == Path::new(path)).unwrap();
        let order = [
            "/sdk/macOS/lib/libvulkan.1.dylib",
            "/usr/local/lib/libvulkan.1.dylib",
            "/opt/homebrew/lib/libvulkan.1.dylib",
            "/sdk/macOS/lib/libMoltenVK.dylib",
        ];
        assert!(order.map(place).is_sorted());
        assert_eq!(macos_paths(Some(Path::new(""))), macos_paths(None));
    }

    #[test]
    fn the_search_goes_on_past_paths_that_do_not_load() {
        let mut paths = macos_paths(None);
        assert!(load_first(&paths).is_none());
        paths.push("libvulkan.so.1".into());
        assert!(load_first(&paths).is_some());
    }
}
