//! Picture formats, stand-ins and sizes.

use image::{ImageFormat, Rgba, RgbaImage};
use lavis::import::{self, Model};
use lavis::scene::{Slot, Texture, TextureFormat};
use serde_json::json;

use crate::builder::{Gltf, assert_warned, material};
use crate::specimens::{ORANGE, encoded, ktx, orange};

fn paint(model: &Model) -> &Texture {
    model.scene.texture(material(model).maps[&Slot::BaseColor].texture).unwrap()
}

#[test]
fn each_format_is_told_from_its_bytes() {
    let formats = [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::WebP, ImageFormat::Tga];
    for (case, picture) in formats.map(orange).into_iter().chain([ktx(true), ktx(false)]).enumerate() {
        let model = Gltf::triangle().painted(&picture).load();
        assert_eq!(model.warnings, [""; 0]);
        assert_eq!((paint(&model).size(), paint(&model).format()), ([8, 8], TextureFormat::Rgba8));
        let mut bytes = paint(&model).levels().unwrap()[0].iter().zip(ORANGE.iter().cycle());
        assert!(bytes.all(|(found, expected)| found.abs_diff(*expected) <= 2), "case {case}");
    }
}

#[test]
fn basis_stays_compressed_where_the_device_allows() {
    let file = Gltf::triangle().painted(&ktx(true));
    let model = file.load_with(|options| options.bc7 = true);
    assert_eq!((paint(&model).format(), paint(&model).levels().unwrap().len()), (TextureFormat::Bc7, 2));
    let model = file.load_with(|options| (options.bc7, options.max_texture_side) = (true, 4));
    assert_eq!((paint(&model).format(), paint(&model).size()), (TextureFormat::Bc7, [4, 4]));
}

#[test]
fn a_picture_too_large_for_the_device_is_averaged_down() {
    let stripes = RgbaImage::from_fn(16, 2, |x, _| Rgba([x as u8 % 2 * 200; 4]));
    let file = Gltf::triangle().painted(&encoded(stripes, ImageFormat::Png));
    let model = file.load_with(|options| options.max_texture_side = 8);
    assert_warned(&model, "paint: it is 16×2, and was scaled down");
    assert_eq!(paint(&model).levels().unwrap(), [[100; 8 * 2 * 4]]);
}

#[test]
fn a_broken_or_missing_picture_is_named_and_left_out() {
    let broken = Gltf::triangle().painted(&orange(ImageFormat::Png)[..50]);
    let missing = broken.clone().with("images", json!([{"uri": "paint.png"}]));
    for file in [broken, missing] {
        let model = file.load();
        assert_warned(&model, "images[0]: paint");
        assert!(material(&model).maps.is_empty());
    }
}

#[test]
fn a_broken_alternative_falls_back_to_the_textures_own_picture() {
    let mut file = Gltf::triangle().painted(b"RIFF....WEBP").painted(&orange(ImageFormat::Png));
    file.json["textures"][1]["extensions"] = json!({"EXT_texture_webp": {"source": 0}});
    let model = file.load();
    assert_warned(&model, "images[0]");
    assert_eq!(paint(&model).size(), [8, 8]);
}

#[test]
fn a_shared_picture_becomes_one_texture() {
    let file = Gltf::triangle().painted(&orange(ImageFormat::Png));
    let images = json!([file.json["images"][0], file.json["images"][0]]);
    let file = file.with("images", images).with("textures", json!([{"source": 0}, {"source": 1}]));
    let model = file.wearing(json!({"normalTexture": {"index": 0}, "occlusionTexture": {"index": 1}})).load();
    let maps = &material(&model).maps;
    assert_eq!(maps[&Slot::Normal].texture, maps[&Slot::Occlusion].texture);
}

#[test]
fn every_kind_of_png_and_jpeg_is_orange_on_the_left_and_blue_on_the_right() {
    let files: Vec<_> = crate::files::inputs().join("pictures").read_dir().unwrap().flatten().collect();
    assert!(files.len() > 15);
    let is_wrong = |file: &std::fs::DirEntry| {
        let Ok(texture) = import::load_picture(file.path(), &Default::default()) else { return true };
        let pixels = texture.levels().unwrap()[0].as_chunks::<4>().0;
        let differs = |x: usize, color: [u8; 4]| (0..4).any(|i| pixels[8 * 32 + x][i].abs_diff(color[i]) > 4);
        differs(4, ORANGE) || differs(28, [16, 64, 200, 255])
    };
    let wrong: Vec<_> = files.into_iter().filter(is_wrong).collect();
    assert!(wrong.is_empty(), "{wrong:?}");
}
