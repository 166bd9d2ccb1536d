//! A stand-in for a scene that needs the same pipelines and next to no memory.

use glam::{Affine3A, Vec3, Vec4};
use rustc_hash::FxHashSet;

use super::{
    Alpha, Decal, Highlight, Instance, Light, Material, Mesh, MeshData, Scene, SceneError, Texture,
    TextureFormat, Topology,
};

/// Enough lights for the same paths through the light loop.
const MAX_LIGHTS_OF_A_KIND: usize = 8;

impl Scene {
    /// One triangle at the origin for each kind of draw, its prefabs' too, and more until there are `min_instances`
    /// if the scene has as many. Textures have a few texels, and pictures keep their names.
    pub(crate) fn in_miniature(&self, min_instances: u32) -> Result<Self, SceneError> {
        let mut small = Self {
            textures: self.textures.clone(),
            materials: self.materials.clone(),
            emitters: self.emitters.clone(),
            heat: self.heat.clone(),
            pictures: self.pictures.clone(),
            ..Self::default()
        };
        for (id, texture) in self.textures.iter() {
            let format =
                if texture.format == TextureFormat::Bc7 { TextureFormat::Rgba8 } else { texture.format };
            let own = match format {
                // Half of it is clear, so that a mask gets coverage mips, as a real one does.
                TextureFormat::Rgba8 => Texture::from_fn("miniature", [2, 2], |x, _| [255 * x as u8; 4]),
                _ => Texture::new("miniature", [1, 1], format, vec![vec![0; 8]])?,
            };
            *small.textures.get_mut(id)? = Texture { sun: texture.sun, lut: texture.lut, ..own };
        }
        let (mut kinds, mut last) = (FxHashSet::default(), None);
        for instance in
            self.instances().map(|(_, it)| *it).chain(self.prefabs.iter().flat_map(|(_, it)| it.instances()))
        {
            let Mesh { topology, deforms, has_normals, is_flat, .. } = self.meshes[instance.mesh];
            let flags = [
                deforms,
                has_normals,
                is_flat,
                instance.casts_shadows,
                instance.inked,
                instance.is_layered(),
            ];
            if kinds.insert((instance.material, topology, instance.facing, flags)) {
                let mut mesh = triangle(topology)?;
                (mesh.deforms, mesh.has_normals, mesh.is_flat) = (deforms, has_normals, is_flat);
                let own = Instance {
                    mesh: small.add_mesh(mesh),
                    transform: Affine3A::IDENTITY,
                    visible: true,
                    ..instance
                };
                last = Some(small.add_instance(own).map(|_| own)?);
            }
        }
        if let Some(last) = last.filter(|_| self.instances.slot_count() >= min_instances) {
            (small.instances.slot_count()..min_instances)
                .try_for_each(|_| small.add_instance(last).map(drop))?;
        }
        let mut counts = rustc_hash::FxHashMap::default();
        for light in
            self.lights().map(|(_, it)| *it).chain(self.prefabs.iter().flat_map(|(_, it)| it.lights()))
        {
            let kind = (
                std::mem::discriminant(&light.kind),
                light.visible,
                light.casts_shadows,
                light.layers == u32::MAX,
            );
            if *counts.entry(kind).and_modify(|count| *count += 1).or_insert(1) <= MAX_LIGHTS_OF_A_KIND {
                small.add_light(Light { position: Vec3::Z, ..light })?;
            }
        }
        for material in self.decals().map(|(_, decal)| decal.material).collect::<FxHashSet<_>>() {
            small.add_decal(Decal::new(material, Affine3A::IDENTITY))?;
        }
        Ok(small)
    }

    /// Adds one of each thing that a game is likely to add later, and that needs passes of its own.
    pub(crate) fn add_likely_things(&mut self, instance_count: u32) -> Result<(), SceneError> {
        let mesh = self.add_mesh(triangle(Topology::Triangles)?.deformable());
        let plain = Material::pbr(Vec3::ONE, 1.0, 0.3).with(|it| it.emissive = Vec3::ONE);
        let blended = plain.clone().with(|it| (it.alpha, it.base_color) = (Alpha::Blend, Vec4::splat(0.5)));
        let glass = plain.clone().with(|it| it.layers.transmission = 1.0);
        let sheen = plain.clone().with(|it| it.layers.sheen_color = Vec3::ONE);
        for material in [plain, blended, glass, sheen, Material::toon(Vec3::ONE)] {
            let material = self.add_material(material)?;
            self.add_decal(Decal::new(material, Affine3A::IDENTITY))?;
            for _ in 0..instance_count.div_ceil(5) {
                let id = self.add_instance(Instance::new(mesh, material, Affine3A::IDENTITY))?;
                self.set_highlight(id, Some(Highlight::new(Vec3::ONE)))?;
            }
        }
        (0..MAX_LIGHTS_OF_A_KIND)
            .try_for_each(|_| self.add_light(Light::point(Vec3::Z, Vec3::ONE, 1.0)).map(drop))
    }
}

/// It faces +Z.
fn triangle(topology: Topology) -> Result<Mesh, SceneError> {
    let mut data = MeshData::new(vec![Vec3::ZERO, Vec3::X, Vec3::Y], vec![0, 1, 2, 0, 1, 2]);
    (data.topology, data.normals, data.keep_order) = (topology, vec![Vec3::Z; 3], true);
    Mesh::new(data)
}
