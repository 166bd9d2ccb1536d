fn main() {
    lavis_shader_build::Shaders::new("glsl").build();
}
