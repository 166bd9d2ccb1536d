//! Completes a system shaderc that was packaged without glslang and SPIRV-Tools, as on Debian 12.

use std::{env, path::Path};

/// In link order.
const ARCHIVES: [&str; 10] = [
    "shaderc_combined",
    "glslang",
    "SPIRV",
    "MachineIndependent",
    "GenericCodeGen",
    "OSDependent",
    "OGLCompiler",
    "HLSL",
    "SPIRV-Tools-opt",
    "SPIRV-Tools",
];

fn main() {
    for chosen_by_user in ["SHADERC_LIB_DIR", "VULKAN_SDK"] {
        println!("cargo::rerun-if-env-changed={chosen_by_user}");
        if env::var_os(chosen_by_user).is_some() {
            return;
        }
    }
    let Ok(folder) = pkg_config::get_variable("shaderc", "libdir") else { return };
    if ARCHIVES.iter().all(|name| Path::new(&folder).join(format!("lib{name}.a")).exists()) {
        println!("cargo::rustc-link-search=native={folder}");
        for name in ARCHIVES {
            println!("cargo::rustc-link-lib=static:-bundle={name}");
        }
        println!("cargo::rustc-link-lib=stdc++");
    }
}
