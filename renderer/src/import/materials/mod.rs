//! Materials. Each extension is a few lines that read its fields into a [`Draft`].

mod layers;
pub(super) mod mtoon;

use glam::{Affine2, Vec3, Vec4};
use rustc_hash::FxHashMap;

use super::error::Result;
use super::file::document::{Attributes, Document};
use super::file::fields::{ANY, Fields, POSITIVE, UNIT};
use super::images;
use crate::scene::animation::pointers;
use crate::scene::{Alpha, Map, Material, Shading, Slot, TextureId};

/// A material whose pictures are not decoded yet.
#[derive(Default)]
pub(super) struct Draft {
    material: Material,
    maps: Vec<Reference>,
    is_mtoon: bool,
}

struct Reference {
    slot: Slot,
    texture: usize,
    uv_set: usize,
    transform: Affine2,
}

/// What a material asks of the meshes that use it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Needs {
    /// Which of the file's sets of texture coordinates become the mesh's two.
    pub uv_sets: [usize; 2],
    /// Whether tangents follow the second set, if it reads them at all.
    pub tangents: Option<bool>,
    pub keep_order: bool,
    /// MToon ignores vertex colors.
    pub colors: bool,
}

/// The attributes that rendering reads. Damage in any other is only a warning.
#[derive(Clone, Copy, Default)]
pub(super) struct Reads {
    pub uvs: [bool; 2],
    pub normals: bool,
    pub joints: bool,
}

/// The map that a material keeps under this key.
pub(super) fn slot_of(key: &str) -> Option<Slot> {
    Some(match key {
        "baseColorTexture" | "diffuseTexture" => Slot::BaseColor,
        "metallicRoughnessTexture" => Slot::MetallicRoughness,
        "specularGlossinessTexture" => Slot::SpecularGlossiness,
        "normalTexture" => Slot::Normal,
        "occlusionTexture" => Slot::Occlusion,
        "emissiveTexture" => Slot::Emissive,
        _ => {
            layers::MAPS
                .iter()
                .map(|&(slot, .., name)| (slot, name))
                .chain(mtoon::MAPS)
                .find(|it| it.1 == key)?
                .0
        }
    })
}

/// A map's offset, rotation and scale.
pub(super) fn map_transform(info: &Fields) -> [f32; 5] {
    let json = info.extension("KHR_texture_transform");
    let ([x, y], [width, height]) =
        (json.numbers("offset", [0.0; 2], ANY), json.numbers("scale", [1.0; 2], ANY));
    [x, y, json.number("rotation", 0.0, ANY), width, height]
}

/// Color and strength.
pub(super) fn emission(material: &Fields) -> Vec4 {
    let legacy = material.extension("VRMC_materials_hdr_emissiveMultiplier").number(
        "emissiveMultiplier",
        1.0,
        POSITIVE,
    );
    let strength =
        material.extension("KHR_materials_emissive_strength").number("emissiveStrength", legacy, POSITIVE);
    Vec3::from(material.numbers("emissiveFactor", [0.0; 3], POSITIVE)).extend(strength)
}

impl Draft {
    pub fn read(json: &Fields) -> Self {
        let mut draft = Self::default();
        draft.surface(json);
        let (glossy, unlit) = ["KHR_materials_pbrSpecularGlossiness", "KHR_materials_unlit"]
            .map(|name| json.extension(name))
            .into();
        if glossy.exists() && !unlit.exists() {
            draft.specular_glossiness(&glossy);
        } else {
            draft.metallic_roughness(&json.child("pbrMetallicRoughness"));
        }
        let mtoon = json.extension("VRMC_materials_mtoon");
        if mtoon.exists() {
            draft.mtoon(&mtoon);
        } else if unlit.exists() {
            draft.material.shading = Shading::Unlit;
            draft.material.emissive = Vec3::ZERO;
            draft.maps.retain(|map| map.slot == Slot::BaseColor);
        } else {
            draft.layers(json);
        }
        let uv_sets = draft.uv_sets();
        if draft.maps.iter().any(|map| !uv_sets.contains(&map.uv_set)) {
            json.warn("texCoord", "names more than two sets; the maps on the others read the first");
        }
        draft
    }

    fn surface(&mut self, json: &Fields) {
        let material = &mut self.material;
        material.name = json.text("name").into();
        material.double_sided = json.flag("doubleSided");
        material.alpha = match json.text("alphaMode").to_ascii_uppercase().as_str() {
            "MASK" => Alpha::Mask(json.number("alphaCutoff", 0.5, POSITIVE)),
            "BLEND" => Alpha::Blend,
            _ => Alpha::Opaque,
        };
        let emission = emission(json);
        material.emissive = emission.truncate() * emission.w;
        material.normal_scale = json.child("normalTexture").number("scale", 1.0, ANY);
        material.occlusion_strength = json.child("occlusionTexture").number("strength", 1.0, UNIT);
        self.map(json, "normalTexture");
        self.map(json, "occlusionTexture");
        self.map(json, "emissiveTexture");
    }

    fn metallic_roughness(&mut self, json: &Fields) {
        self.material.base_color = json.numbers("baseColorFactor", [1.0; 4], UNIT).into();
        self.material.metallic = json.number("metallicFactor", 1.0, UNIT);
        self.material.roughness = json.number("roughnessFactor", 1.0, UNIT);
        self.map(json, "baseColorTexture");
        self.map(json, "metallicRoughnessTexture");
    }

    fn specular_glossiness(&mut self, json: &Fields) {
        let specular = Vec3::from(json.numbers("specularFactor", [1.0; 3], UNIT));
        let glossiness = json.number("glossinessFactor", 1.0, UNIT);
        self.material.base_color = json.numbers("diffuseFactor", [1.0; 4], UNIT).into();
        self.material.specular_glossiness = Some(specular.extend(glossiness));
        (self.material.metallic, self.material.roughness) = (0.0, 1.0 - glossiness);
        self.map(json, "diffuseTexture");
        self.map(json, "specularGlossinessTexture");
    }

    /// Notes the texture that `owner` has under `key`, if any.
    fn map(&mut self, owner: &Fields, key: &str) {
        let info = owner.child(key);
        let Some((texture, slot)) = info.index("index").zip(slot_of(key)) else { return };
        let extension = info.extension("KHR_texture_transform");
        let uv_set = extension.index("texCoord").or(info.index("texCoord")).unwrap_or(0);
        let transform = pointers::map_transform(&map_transform(&info));
        self.maps.push(Reference { slot, texture, uv_set, transform });
    }

    pub fn textures(&self) -> impl Iterator<Item = usize> {
        self.maps.iter().map(|map| map.texture)
    }

    /// The first set of texture coordinates that a map reads and a primitive lacks.
    pub fn missing_from(&self, attributes: &Attributes) -> Option<String> {
        self.maps
            .iter()
            .filter(|map| map.slot != Slot::Matcap)
            .map(|map| format!("TEXCOORD_{}", map.uv_set))
            .find(|name| !attributes.contains_key(name))
    }

    /// The first two sets, unless its maps read later ones in their place.
    fn uv_sets(&self) -> [usize; 2] {
        let mut sets: Vec<_> = self.maps.iter().map(|map| map.uv_set).collect();
        sets.sort_unstable();
        sets.dedup();
        match sets[..] {
            [first, second, ..] => [first, second],
            [only] => [0, only.max(1)],
            [] => [0, 1],
        }
    }

    pub fn note_reads(&self, reads: &mut Reads) {
        let second = self.uv_sets()[1];
        self.maps.iter().for_each(|map| reads.uvs[usize::from(map.uv_set == second)] = true);
        reads.normals |= self.material.shading != Shading::Unlit;
    }

    pub fn needs(&self) -> Needs {
        let uv_sets = self.uv_sets();
        let in_tangent_space = [Slot::Normal, Slot::ClearcoatNormal, Slot::Anisotropy];
        let map = in_tangent_space.iter().find_map(|&slot| self.maps.iter().find(|map| map.slot == slot));
        let anisotropic = (self.material.layers.anisotropy > 0.0).then_some(false);
        let tangents = map.map(|map| map.uv_set == uv_sets[1]).or(anisotropic);
        Needs { uv_sets, tangents, keep_order: self.material.alpha == Alpha::Blend, colors: !self.is_mtoon }
    }

    /// A map whose picture is missing is left off, so its factor stands in; but it emits nothing.
    pub fn finish(self, document: &Document, textures: &FxHashMap<usize, TextureId>) -> Result<Material> {
        let (second, mut material) = (self.uv_sets()[1], self.material);
        for Reference { slot, texture, uv_set, transform } in self.maps {
            let sampling = images::sampling(document, texture)?;
            if let Some(&texture) = textures.get(&texture) {
                material.maps.insert(slot, Map { texture, sampling, second_uv: uv_set == second, transform });
            } else if slot == Slot::Emissive {
                material.emissive = Vec3::ZERO;
            }
        }
        Ok(material)
    }
}
