//! Projected decals. They are blended into a buffer of their own, which is then laid over the G-buffer's surfaces.

use std::ops::Range;

use ash::vk::Format;
use glam::{Affine3A, Vec3, Vec4};
use lavis_shaders::{
    FEATURE_EMISSIVE, GBuffer, NO_INSTANCE, ProjectedDecal, emit_decal, project_decal, resolve_decals,
};

use crate::{
    gpu::DescriptorSet,
    gpu_scene::rows_of,
    graph::{Blend, Buffer, Graph, Image, ImageDesc, Load, RasterPass, Variant},
    passes::{
        common::RADIANCE_FORMAT,
        frame_scene::FrameScene,
        screen_rect::ScreenRect,
        view::{View, Viewpoint},
    },
    scene::{Bounds, Decal},
};

const CUBE: Bounds = Bounds { min: Vec3::splat(-0.5), max: Vec3::splat(0.5) };

/// The decals that a view sees.
pub struct Decals<'a> {
    rows: Buffer,
    /// Neighbors of one material, and whether that emits.
    runs: Vec<(Range<u32>, &'a DescriptorSet, bool)>,
    /// The decal buffer.
    pub images: [Image; 3],
}

impl<'a> Decals<'a> {
    /// Gives the G-buffer new surfaces, unless no decal is in sight.
    pub fn project(
        graph: &mut Graph<'a>,
        scene: &FrameScene<'a>,
        view: &View,
        gbuffer: &mut GBuffer,
    ) -> Option<Self> {
        // One whose material is still on its way waits for it.
        let decals = scene
            .source
            .decals()
            .filter(|(_, decal)| scene.gpu.materials.get(decal.material.slot()).is_some());
        let mut seen: Vec<_> = decals
            .filter_map(|(id, decal)| Some((id.generation(), row_of(scene, &view.point, decal)?)))
            .collect();
        if seen.is_empty() {
            return None;
        }
        seen.sort_unstable_by_key(|(generation, _)| *generation);
        let (mut runs, mut end) = (Vec::new(), 0);
        for alike in seen.chunk_by(|a, b| a.1.material == b.1.material) {
            end += alike.len() as u32;
            let (properties, _) = scene.gpu.materials.get(alike[0].1.material)?;
            let set = scene
                .gpu
                .set_of(alike[0].1.material, scene.anisotropy)
                .map_err(|error| graph.fail(error))
                .ok()??;
            runs.push((end - alike.len() as u32..end, set, properties.features & FEATURE_EMISSIVE != 0));
        }
        let images = [
            ("decal colors", Format::R8G8B8A8_SRGB),
            ("decal normals", RADIANCE_FORMAT),
            ("decal finishes", Format::R8G8B8A8_UNORM),
        ]
        .map(|(name, format)| graph.image(name, ImageDesc::new(format, view.point.size)));
        images.into_iter().for_each(|image| graph.clear_image("clear decals", image, [0.0; 4]));
        let decals = Self { rows: graph.data_from("decals", seen.iter().map(|(_, row)| *row)), runs, images };
        let bindings = project_decal::Bindings {
            view: view.uniform,
            scene: scene.tables(),
            gbuffer: *gbuffer,
            decals: decals.rows,
        };
        let pass = graph.raster("decals", bindings);
        decals.draw(
            images.into_iter().fold(pass, |pass, image| pass.color(image, Load::Keep(Blend::Over))),
            false,
        );

        let [decal_colors, decal_normals, decal_finishes] = images;
        let bindings =
            resolve_decals::Bindings { gbuffer: *gbuffer, decal_colors, decal_normals, decal_finishes };
        gbuffer.surfaces = graph.image_like("surfaces with decals", gbuffer.surfaces);
        graph.raster("resolve decals", bindings).color(gbuffer.surfaces, Load::Discard).fullscreen();
        Some(decals)
    }

    pub fn add_emission(
        &self,
        graph: &mut Graph<'a>,
        scene: &FrameScene,
        view: &View,
        gbuffer: GBuffer,
        lit: Image,
    ) {
        if self.runs.iter().any(|(.., emits)| *emits) {
            let bindings = emit_decal::Bindings {
                view: view.uniform,
                scene: scene.tables(),
                gbuffer,
                decals: self.rows,
            };
            self.draw(graph.raster("decal emission", bindings).color(lit, Load::Keep(Blend::Add)), true);
        }
    }

    fn draw(&self, pass: RasterPass<'_, 'a>, only_emitting: bool) {
        let runs = self.runs.clone();
        pass.will_bind([Variant::default()]).record(move |recorder| {
            recorder.bind_pipeline(&Variant::default())?;
            for (rows, maps, _) in runs.into_iter().filter(|(.., emits)| *emits || !only_emitting) {
                recorder.bind_material(maps);
                recorder.draw(0..6, rows);
            }
            Ok(())
        });
    }
}

/// `None` if it is out of sight or flat, or its instance has gone.
fn row_of(scene: &FrameScene, view: &Viewpoint, decal: &Decal) -> Option<ProjectedDecal> {
    let above = decal.on_instance.map(|id| scene.source.instance(id)).transpose().ok()?;
    let transform = above.map_or(decal.transform, |instance| instance.transform * decal.transform);
    let inverse = (Affine3A::from_translation(-view.eye) * transform).inverse();
    let is_seen = decal.layers & view.layers != 0 && view.may_see(CUBE.transformed(&transform));
    let rect = (is_seen && inverse.is_finite()).then(|| ScreenRect::of_box(view, CUBE, &transform));
    rect.filter(|rect| rect.area() > 0.0).map(|rect| {
        let (cube_from_world, [low, high]) = (rows_of(&inverse), rect.corners());
        ProjectedDecal {
            cube_from_world,
            rect: Vec4::new(low.x, low.y, high.x, high.y),
            tint: decal.tint,
            facing: cube_from_world[2].truncate().normalize_or(Vec3::Z),
            min_cosine: decal.max_angle.clamp(0.0, std::f32::consts::PI).cos(),
            material: decal.material.slot(),
            layers: decal.layers,
            instance: decal.on_instance.map_or(NO_INSTANCE, |id| id.slot()),
            ..Default::default()
        }
    })
}
