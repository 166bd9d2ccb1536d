//! Toon (cel) shading's parameters: the scene's, each material's own, and an atlas of their ramps.

use ash::vk::Format;
use glam::{Vec3, Vec4};
use lavis_shaders::{self as shaders, Bands, MAX_BANDS, RAMP_CELLS, ShadingModels, Shape};
use smallvec::smallvec;

use crate::{
    graph::{Access, Blend, Graph, Image, ImageDesc, Load},
    passes::{
        common::{Few, rect},
        frame_scene::FrameScene,
    },
    scene::{Cel, Material, Slot},
    settings::{Banding, Style, Toon},
};

/// A row of the atlas.
#[derive(Clone, Copy)]
enum Steps {
    Bands(Bands),
    /// With the id of its contents.
    Texture(Image, u64),
}

pub fn shading_models(
    graph: &mut Graph,
    scene: &FrameScene,
    style: Option<Style>,
    toon: &Toon,
) -> ShadingModels {
    let is_used = style.map_or(scene.gpu.chunks.has_toon, |style| style != Style::Pbr);
    let bands = band_steps(&toon.bands);
    let ramp_texture = toon.ramp.as_ref().filter(|_| is_used).and_then(|ramp| scene.picture(graph, ramp));
    let mut ramps: Few<_> =
        smallvec![ramp_texture.map_or(Steps::Bands(bands), |(image, id)| Steps::Texture(image, id))];
    let mut cels: Few<_> = smallvec![resolved(&Cel::default(), toon, 0)];
    let has_own = |material: &Material| {
        is_used && (material.cel != Cel::default() || material.maps.contains_key(&Slot::Ramp))
    };
    let rows = scene.rows_by_material(|material| {
        has_own(material).then(|| {
            let ramp = own_steps(graph, scene, material).map_or(0, |steps| {
                ramps.iter().position(|known| known.key() == steps.key()).unwrap_or_else(|| {
                    ramps.push(steps);
                    ramps.len() - 1
                })
            });
            cels.push(resolved(&material.cel, toon, ramp as u32));
            cels.len() as u32 - 1
        })
    });

    let has_ramps = ramp_texture.is_some() || ramps.len() > 1;
    let switches = [
        (shaders::TOON_RAMPS, has_ramps),
        (shaders::TOON_OWN_CELS, cels.len() > 1),
        (shaders::TOON_SUMMED, toon.lights == Banding::Summed),
        (shaders::TOON_RIM, cels.iter().any(|cel| cel.rim != Vec3::ZERO)),
        (shaders::TOON_SPECULAR, cels.iter().any(|cel| cel.specular > 0.0)),
    ];
    ShadingModels {
        has_pbr: style.map_or(scene.gpu.chunks.has_pbr, |style| style == Style::Pbr),
        has_toon: is_used,
        toon: graph.uniform("toon", &shaders::Toon { bands, cel: cels[0] }),
        toon_ramps: if has_ramps { atlas(graph, &ramps) } else { graph.blank(Shape::Flat) },
        cels: graph.data("cels", &cels),
        cel_rows: graph.data("cel rows", &rows),
        toon_switches: switches.into_iter().filter(|(_, is_on)| is_used && *is_on).map(|(bit, _)| bit).sum(),
    }
}

fn resolved(cel: &Cel, toon: &Toon, ramp: u32) -> shaders::Cel {
    let softness = cel.softness.unwrap_or(toon.softness);
    shaders::Cel {
        shade_color: cel.shade_color.unwrap_or(toon.shade_color.into()),
        is_shade_flat: cel.flat_shade.into(),
        rim: cel.rim.unwrap_or(Vec3::from(toon.rim_color) * toon.rim),
        rim_width: cel.rim_width.unwrap_or(toon.rim_width),
        rim_softness: cel.rim_softness.unwrap_or(softness),
        rim_glow: cel.rim_glow,
        softness,
        specular: cel.specular.unwrap_or(toon.specular),
        specular_size: cel.specular_size.unwrap_or(toon.specular_size.to_radians()).sin(),
        ramp,
        rim_power: cel.rim_power.map_or(0.0, |power| power.max(1e-5)),
        keep_hue: cel.keep_hue.unwrap_or(toon.keep_hue).clamp(0.0, 1.0),
    }
}

/// Each band as the change from the one below it.
fn band_steps(levels: &[[f32; 2]]) -> Bands {
    let count = levels.len().min(MAX_BANDS as usize);
    let mut bands = Bands { count: count as u32, ..Default::default() };
    for (step, [from, level]) in bands.steps.iter_mut().zip(levels) {
        // A band from -1 covers everything, however wide its step is drawn.
        *step = Vec4::new(if *from <= -1.0 { -10.0 } else { *from }, *level, 0.0, 0.0);
    }
    bands.steps[..count].sort_by(|a, b| a.x.total_cmp(&b.x));
    (1..count).rev().for_each(|band| bands.steps[band].y -= bands.steps[band - 1].y);
    bands
}

fn own_steps(graph: &mut Graph, scene: &FrameScene, material: &Material) -> Option<Steps> {
    match material.maps.get(&Slot::Ramp).and_then(|map| scene.gpu.textures.contents(map.texture)) {
        Some((image, version)) => {
            Some(Steps::Texture(graph.import_image("ramp", image, Access::SAMPLED, Access::SAMPLED), version))
        }
        None => material.cel.bands.as_deref().map(band_steps).map(Steps::Bands),
    }
}

impl Steps {
    fn key(&self) -> &[u8] {
        match self {
            Self::Bands(bands) => bytemuck::bytes_of(bands),
            Self::Texture(_, id) => bytemuck::bytes_of(id),
        }
    }
}

/// The ramps' integrals, made again only when a ramp changes.
fn atlas(graph: &mut Graph, ramps: &[Steps]) -> Image {
    let width = RAMP_CELLS + 1;
    let desc = ImageDesc::new(Format::R32G32B32A32_SFLOAT, [width, ramps.len() as u32]);
    let atlas = graph.kept_image("toon ramps", desc, ramps.iter().map(Steps::key).collect::<Few<_>>());
    for (y, steps) in (0..).zip(ramps).filter(|_| atlas.is_stale) {
        let (bands, ramp_texture) = match *steps {
            Steps::Bands(bands) => (bands, None),
            Steps::Texture(image, _) => (Bands::default(), Some(image)),
        };
        let is_encoded =
            |image| matches!(graph.format(image), Format::R8G8B8A8_UNORM | Format::BC7_UNORM_BLOCK);
        let bindings = shaders::toon_ramp::Bindings {
            has_texture: ramp_texture.is_some().into(),
            is_encoded: ramp_texture.is_some_and(is_encoded).into(),
            source: graph.uniform("bands", &bands),
            ramp_texture: ramp_texture.unwrap_or_else(|| graph.blank(Shape::Flat)),
        };
        graph
            .raster("toon ramp", bindings)
            .color(atlas.handle, if y == 0 { Load::Discard } else { Load::Keep(Blend::Replace) })
            .area(rect([0, y], [width, 1]))
            .fullscreen();
    }
    atlas.handle
}
