//! Compiles the command's own shaders.

fn main() {
    lavis_shader_build::Shaders::new("glsl").build();
}
