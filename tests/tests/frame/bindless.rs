//! One draw for many materials, where the device allows it.

use lavis::{
    Time,
    glam::Vec3,
    scene::{Alpha, Filter, Light, Material, Scene, Slot, Texture, Wrap, shapes},
};
use lavis_tests::{Studio, at, darkroom, orthographic, place};

const COUNT: u32 = 48;

fn pattern(seed: u32) -> Texture {
    Texture::from_fn("pattern", [8, 8], |x, y| {
        [x * 30, y * 30, seed * 40, (x ^ y) * 36].map(|value| value as u8)
    })
}

/// Cubes that each read their own mix of textures in their own way. One texture is both color and data.
fn shelf() -> Scene {
    let mut scene = Scene::new();
    let textures = [0, 1, 2, 3, 4].map(|seed| scene.add_texture(pattern(seed)));
    for index in 0..COUNT as usize {
        let mut material = Material::pbr(Vec3::new(1.0, 0.9, index as f32 / 50.0), 0.3, 1.0)
            .with_map(Slot::BaseColor, textures[index % 5])
            .with_map(Slot::MetallicRoughness, textures[index / 5 % 5]);
        material.alpha = if index % 4 == 0 { Alpha::Mask(0.5) } else { Alpha::Opaque };
        for map in material.maps.values_mut() {
            map.sampling.magnify = [Filter::Nearest, Filter::Linear][index % 2];
            map.sampling.wrap =
                [index % 3, index / 3 % 3].map(|wrap| [Wrap::Repeat, Wrap::Mirror, Wrap::Clamp][wrap]);
        }
        place(
            &mut scene,
            shapes::cuboid(Vec3::splat(0.8)),
            material,
            at((index % 8) as f32 - 3.5, (index / 8) as f32 - 2.5, 0.0),
        );
    }
    scene.add_light(Light::directional(Vec3::new(0.2, -0.3, -1.0), Vec3::ONE, 3.0)).unwrap();
    scene
}

#[test]
fn bindless_takes_fewer_draws_and_gives_the_same_picture_while_textures_change() {
    let camera = orthographic(Vec3::new(1.0, 1.0, 9.0), Vec3::ZERO, 7.0);
    let [(baseline, many, _), (bindless, few, is_offered)] = [false, true].map(|is_wanted| {
        let mut studio = Studio::new(shelf(), [128, 96]);
        studio.set_switches(|it| it.bindless = Some(is_wanted));
        let first = studio.step(camera, &darkroom(), Time::default());
        for seed in 5..9 {
            let texture = studio.scene().materials().next().unwrap().1.maps[&Slot::BaseColor].texture;
            studio.scene().replace_texture(texture, pattern(seed)).unwrap();
            let drawn = studio.host.draw(camera, &darkroom(), Time::default());
            drawn.unwrap();
        }
        let draws = studio.host.finish_oldest().unwrap().unwrap().draw_calls;
        ([first, studio.read()], draws, studio.device.0.adapter().has_bindless)
    });
    assert!(baseline[0].differences(&baseline[1], 0.0) > 100 && many > COUNT);
    assert_eq!([0, 1].map(|turn| bindless[turn].differences(&baseline[turn], 0.0)), [0, 0]);
    assert!(if is_offered { few < 8 } else { few == many }, "{few} draws for {many}");
}

/// Without the `NonUniform` decoration, an index that differs between pixels works on some vendors' devices only.
#[test]
fn every_image_that_the_shader_samples_is_marked_non_uniform() {
    const DECORATE: u32 = 71;
    const FIRST_SAMPLING: u32 = 87;
    const LAST_SAMPLING: u32 = 94;
    const NON_UNIFORM: u32 = 5300;
    let words: Vec<u32> =
        bytemuck::pod_collect_to_vec(lavis_shaders::gbuffer_bindless::PROGRAM.fragment.unwrap());
    let (mut rest, mut marked, mut sampled) = (&words[5..], Vec::new(), Vec::new());
    while let Some(instruction) = rest.first().and_then(|first| rest.split_off(..(first >> 16) as usize)) {
        match (instruction[0] & 0xffff, &instruction[1..]) {
            (DECORATE, [id, NON_UNIFORM]) => marked.push(id),
            (FIRST_SAMPLING..=LAST_SAMPLING, [_, _, id, ..]) => sampled.push(id),
            _ => {}
        }
    }
    assert!(!sampled.is_empty() && sampled.iter().all(|id| marked.contains(id)), "{sampled:?} of {marked:?}");
}
