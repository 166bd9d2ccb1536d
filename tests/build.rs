//! Compiles the tests' own shaders, as a host's build script would.

fn main() {
    lavis_shader_build::Shaders::new("glsl").build();
}
