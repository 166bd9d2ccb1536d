//! Compiles the GLSL.

fn main() {
    lavis_shader_build::Shaders::new("glsl").built_in().build();
    println!("cargo::metadata=glsl={}/glsl", env!("CARGO_MANIFEST_DIR"));
}
