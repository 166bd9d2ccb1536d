//! Compiles the tests' own shaders, as a host's build script would.

fn main() {
    lavis_shader_build::Shaders::new("glsl").build();
    // The C++ sample's, for its twin in Rust.
    let (sample, out) = ("../capi/samples/engine/glsl", std::env::var("OUT_DIR").unwrap() + "/c_engine");
    println!("cargo::rerun-if-changed={sample}");
    std::fs::create_dir_all(&out).unwrap();
    lavis_shader_build::Shaders::new(sample).build_into(out.as_ref()).unwrap();
}
