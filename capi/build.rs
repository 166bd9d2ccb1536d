//! Compiles the GLSL, and gives the shared library the name that it is installed under.

fn main() {
    lavis_shader_build::Shaders::new("glsl").build();
    match std::env::var("CARGO_CFG_TARGET_OS").as_deref() {
        Ok("windows") => {}
        Ok("macos") => println!("cargo::rustc-cdylib-link-arg=-Wl,-install_name,@rpath/liblavis.0.dylib"),
        // Worker threads outlive the renderers, so `dlclose` must not take their code away.
        _ => println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,liblavis.so.0,-z,nodelete"),
    }
}
