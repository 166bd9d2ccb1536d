//! Materials and their extensions.

use lavis::glam::{Vec2, Vec3, Vec4};
use lavis::scene::{Alpha, Filter, Layers, Sampling, Shading, Slot, Wrap};
use serde_json::json;

use crate::builder::{Gltf, assert_warned, material};
use crate::specimens;

#[test]
fn every_layer_arrives() {
    let model = specimens::layered().load();
    let found = material(&model);
    let mut layers = Layers::default();
    (layers.ior, layers.specular, layers.specular_color) = (1.25, 0.5, Vec3::new(2., 1., 0.));
    (layers.clearcoat, layers.clearcoat_normal_scale) = (0.75, 3.0);
    (layers.sheen_color, layers.sheen_roughness) = (Vec3::Y, 0.125);
    (layers.transmission, layers.thickness, layers.attenuation_distance, layers.dispersion) =
        (0.375, 6., 7., 8.);
    (layers.iridescence, layers.iridescence_thickness) = (0.625, [100., 900.]);
    (layers.anisotropy, layers.anisotropy_rotation) = (0.875, -1.0);
    assert_eq!(found.layers, layers);
    assert_eq!((found.alpha, found.double_sided), (Alpha::Mask(0.25), true));
    assert_eq!((found.emissive, found.normal_scale), (Vec3::new(4., 2., 0.), 2.0));
    assert!(found.maps.keys().eq(&[Slot::Normal, Slot::Emissive, Slot::ClearcoatNormal]));
    assert!(model.warnings.is_empty());
}

#[test]
fn a_map_is_scaled_then_turned_then_moved() {
    let model = specimens::layered().load();
    let map = material(&model).maps[&Slot::Emissive];
    assert!(
        map.second_uv && map.transform.transform_point2(Vec2::ONE).abs_diff_eq(Vec2::new(3.5, -2.0), 1e-5)
    );
    let wrap = [Wrap::Repeat, Wrap::Mirror];
    assert_eq!(
        map.sampling,
        Sampling { magnify: Filter::Nearest, minify: Filter::Linear, mipmap: None, wrap }
    );
}

#[test]
fn unlit_and_specular_glossiness_replace_metallic_roughness() {
    let with = |extensions| {
        let json =
            json!({"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1]}, "extensions": extensions});
        material(&Gltf::triangle().wearing(json).load()).clone()
    };
    let unlit = with(json!({"KHR_materials_unlit": {}}));
    assert_eq!((unlit.shading, unlit.base_color), (Shading::Unlit, Vec4::new(1., 0., 0., 1.)));
    let glossy = with(json!({"KHR_materials_pbrSpecularGlossiness": {"glossinessFactor": 0.25}}));
    assert_eq!(
        (glossy.base_color, glossy.specular_glossiness),
        (Vec4::ONE, Some(Vec4::new(1., 1., 1., 0.25)))
    );
}

#[test]
fn wrong_factors_are_clamped_or_named() {
    let factors = json!({"baseColorFactor": [2, -1, 0.5], "metallicFactor": "none"});
    let model = Gltf::triangle().wearing(json!({"pbrMetallicRoughness": factors})).load();
    assert_eq!(material(&model).base_color, Vec4::new(1., 0., 0.5, 1.));
    assert_warned(&model, "materials[0].pbrMetallicRoughness.metallicFactor is not a number");
}

#[test]
fn a_variant_swaps_the_materials_that_it_maps() {
    let variants = json!({"KHR_materials_variants": {"variants": [{"name": "Day"}, {"name": "Night"}]}});
    let file = Gltf::triangle().wearing(json!({"name": "dark"})).wearing(json!({"name": "usual"}));
    let mut file = file.with("extensions", variants);
    file.primitive()["extensions"]["KHR_materials_variants"] =
        json!({"mappings": [{"material": 0, "variants": [1]}]});
    for (choice, name) in
        [(None, "usual"), (Some("Day"), "usual"), (Some("Night"), "dark"), (Some("1"), "dark")]
    {
        assert_eq!(material(&file.load_with(|options| options.variant = choice.map(Into::into))).name, name);
    }
}

#[test]
fn a_map_that_lacks_its_coordinates_or_its_texture_is_named() {
    let png = specimens::encoded(image::RgbaImage::new(1, 1), image::ImageFormat::Png);
    let with_map = |map| Gltf::triangle().painted(&png).with("materials", json!([{"emissiveTexture": map}]));
    assert_warned(
        &with_map(json!({"index": 0, "texCoord": 1})).load(),
        "primitives[0]: it has no TEXCOORD_1",
    );
    with_map(json!({"index": 7})).assert_refused("materials[0]: textures[7]");
}
