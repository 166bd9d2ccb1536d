//! The normal map and the DUDV map, given or generated, in one image.

use ash::vk::Format;
use lavis_shaders::{Shape, waves::Bindings};

use crate::{
    graph::{Access, Graph, Image, ImageDesc, Load},
    passes::frame_scene::FrameScene,
    scene::{Material, Slot},
    settings::Water,
};

const GENERATED_SIDE: u32 = 256;
const LARGEST_SIDE: u32 = 2048;

/// The waves of the material in a slot, or of the endless water. They are made again only when a map changes.
pub(super) fn waves(
    graph: &mut Graph,
    scene: &FrameScene,
    settings: &Water,
    material: Option<(u32, &Material)>,
) -> Image {
    let own = |slot| scene.gpu.textures.contents(material?.1.maps.get(&slot)?.texture);
    let own = [own(Slot::Normal), own(Slot::Dudv)];
    let owner = material.filter(|_| own.iter().any(Option::is_some)).map(|(slot, _)| slot);
    let maps = [(own[0], &settings.normal_map), (own[1], &settings.dudv_map)].map(|(own, named)| match own {
        Some((map, version)) => {
            Some((graph.import_image("water map", map, Access::SAMPLED, Access::SAMPLED), version))
        }
        None => scene.picture(graph, named.as_ref()?),
    });
    let [normal_map, dudv_map] = maps.map(|map| map.map(|(image, _)| image));
    let sides = [normal_map.map_or([GENERATED_SIDE; 2], Image::size), dudv_map.map_or([1; 2], Image::size)];
    let side = sides.into_iter().flatten().fold(1, u32::max).next_power_of_two().min(LARGEST_SIDE);
    let desc = ImageDesc::new(Format::R8G8B8A8_UNORM, [side; 2]).with_mips(side.ilog2() + 1);

    graph.in_view("waves", owner, |graph| {
        let waves = graph.kept_image("waves", desc, maps.map(|map| map.map(|(_, id)| id)));
        for level in (0..desc.mips).filter(|_| waves.is_stale) {
            let bindings = Bindings {
                side: (side >> level) as f32,
                has_normal_map: normal_map.is_some(),
                has_dudv_map: dudv_map.is_some(),
                normal_map: normal_map.unwrap_or_else(|| graph.blank(Shape::Flat)),
                dudv_map: dudv_map.unwrap_or_else(|| graph.blank(Shape::Flat)),
            };
            graph.raster("waves", bindings).color(waves.handle.mip(level), Load::Discard).fullscreen();
        }
        waves.handle
    })
}
