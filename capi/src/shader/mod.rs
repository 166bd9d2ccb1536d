//! Shaders that the engine gives at run time.
//!
//! The graph tells programs apart by their addresses, so each is kept for good, and the same code is stored once.

mod bindings;
mod reflect;
mod vertex_layout;

use std::{
    collections::BTreeMap,
    ffi::{c_char, c_void},
    sync::Mutex,
};

pub use bindings::*;
use lavis::shaders::MaterialCode;
use reflect::{Reflected, ShaderStage, reflect};
pub(crate) use vertex_layout::vertex_layout;

use crate::{arguments::*, handles::*, result::*};

static SHADERS: Registry<&'static Reflected> = Registry::new("shader");
pub(crate) static MATERIAL_SHADERS: Registry<&'static MaterialCode> = Registry::new("material shader");

/// One module of SPIR-V, whose entry point is `main`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct LavisSpirv {
    /// In bytes.
    pub size: usize,
    /// Null if there is no such stage.
    pub code: *const c_void,
}

/// A compute shader; or a fragment shader, a vertex shader or both.
#[repr(C)]
pub struct LavisShaderInfo {
    /// The size of this struct.
    pub struct_size: u32,
    /// For messages and debuggers.
    pub name: *const c_char,
    /// Without it, the fragment shader covers its attachments.
    pub vertex: LavisSpirv,
    /// Without it, only depth is drawn.
    pub fragment: LavisSpirv,
    /// Not with the other two.
    pub compute: LavisSpirv,
}
growable!(LavisShaderInfo..compute);

/// Makes what `key` describes, unless that was done before.
fn stored<K: Ord, T>(
    store: &Mutex<BTreeMap<K, &'static T>>,
    key: K,
    make: impl FnOnce() -> Result<T>,
) -> Result<&'static T> {
    let mut store = lock(store);
    if let Some(known) = store.get(&key) {
        return Ok(known);
    }
    let made = &*Box::leak(Box::new(make()?));
    store.insert(key, made);
    Ok(made)
}

/// Reads a pass's descriptors and constants from its SPIR-V, which must be valid, as for `vkCreateShaderModule`. One
/// that includes Lavis's GLSL must come from this release's `lavis-glslc`. It serves any device.
///
/// Ownership: it copies the data. The caller ends it with `lavisDestroyShader`.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisCreateShader(
    info: *const LavisShaderInfo,
    shader: *mut LavisShader,
) -> LavisResult {
    type Key = (&'static str, Vec<(ShaderStage, Vec<u8>)>);
    static STORE: Mutex<BTreeMap<Key, &Reflected>> = Mutex::new(BTreeMap::new());
    guard(|| {
        let (info, handle) = (read(info, "info")?, out(shader, "shader")?);
        let (name, mut modules) = (interned(text(info.name, "name")?), Vec::new());
        let stages = [ShaderStage::Vertex, ShaderStage::Fragment, ShaderStage::Compute];
        for (stage, spirv) in stages.into_iter().zip([info.vertex, info.fragment, info.compute]) {
            if !spirv.code.is_null() || spirv.size > 0 {
                modules.push((stage, bytes(spirv.code, spirv.size, "code")?));
            }
        }
        let is_whole = if info.compute.code.is_null() { !modules.is_empty() } else { modules.len() == 1 };
        require(is_whole, "give `compute` alone, or one or both of `vertex` and `fragment`")?;
        let key = (name, modules.iter().map(|(stage, code)| (*stage, code.to_vec())).collect());
        handle.put(SHADERS.add(stored(&STORE, key, || reflect(name, &modules, false))?))
    })
}

/// Destroys a shader's handle. Frames that use the shader need not have finished.
///
/// Ownership: its code is kept until the process ends, once however often it is created. Its pipelines go with each
/// renderer.
/// Threads: any.
#[unsafe(no_mangle)]
pub extern "C" fn lavisDestroyShader(shader: LavisShader) -> LavisResult {
    guard(|| SHADERS.remove(shader))
}

/// The inverse of `lavis-shader-build`'s `standalone.rs`.
fn material_code(name: &'static str, mut file: &[u8]) -> Result<MaterialCode> {
    fn line<'f>(file: &mut &'f [u8]) -> Option<&'f str> {
        let line = file.split_off(..=file.iter().position(|byte| *byte == b'\n')?)?;
        str::from_utf8(line).ok().map(str::trim_end)
    }
    let malformed =
        || LavisResult::ErrorMalformedFile.because(format_args!("\"{name}\" is not a whole material"));
    let version =
        line(&mut file).and_then(|line| line.strip_prefix("lavis material ")).ok_or_else(malformed)?;
    if version != env!("CARGO_PKG_VERSION") {
        let cause = format!("\"{name}\" is for Lavis {version}; compile it with this release's lavis-glslc");
        return Err(LavisResult::ErrorUnsupported.because(cause));
    }
    let mut programs = Vec::new();
    while let (replaced, size) =
        line(&mut file).and_then(|line| line.split_once(' ')).ok_or_else(malformed)?
        && replaced != "end"
    {
        let code = size.parse().ok().and_then(|size: usize| file.split_off(..size)).ok_or_else(malformed)?;
        let stage = if replaced == "skinning" { ShaderStage::Compute } else { ShaderStage::Fragment };
        programs.push(reflect(interned(replaced), &[(stage, code)], true)?.program);
    }
    Ok(MaterialCode { name, programs: programs.leak() })
}

/// Takes a material that this release's `lavis-glslc` compiled from a vertex function, a surface function or both.
/// Like any shader it is trusted. It serves any device.
///
/// Ownership: it copies the data. The caller ends it with `lavisDestroyMaterialShader`.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lavisCreateMaterialShader(
    name: *const c_char,
    size: usize,
    data: *const c_void,
    shader: *mut LavisMaterialShader,
) -> LavisResult {
    static STORE: Mutex<BTreeMap<(&str, Vec<u8>), &MaterialCode>> = Mutex::new(BTreeMap::new());
    guard(|| {
        let (name, handle) = (interned(text(name, "name")?), out(shader, "shader")?);
        let file = bytes(data, size, "data")?;
        handle.put(MATERIAL_SHADERS.add(stored(&STORE, (name, file.to_vec()), || material_code(name, file))?))
    })
}

/// Destroys a material shader's handle. Materials that have the shader keep it.
///
/// Ownership: as for `lavisDestroyShader`.
/// Threads: any.
#[unsafe(no_mangle)]
pub extern "C" fn lavisDestroyMaterialShader(shader: LavisMaterialShader) -> LavisResult {
    guard(|| MATERIAL_SHADERS.remove(shader))
}
