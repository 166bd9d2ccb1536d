use std::f32::consts::TAU;

use image::{GrayImage, ImageBuffer, Luma, Rgb, RgbImage, RgbaImage};

use crate::support::Folder;

/// The mean step in red from column `a` to column `b`.
fn step(picture: &RgbaImage, a: u32, b: u32) -> f32 {
    let steps = (0..picture.height()).map(|y| picture[(a, y)][0].abs_diff(picture[(b, y)][0]));
    steps.map(f32::from).sum::<f32>() / picture.height() as f32
}

#[test]
fn a_tile_has_no_seam_and_keeps_its_detail() {
    let folder = Folder::new();
    let photo = |x, y| 40.0 + 0.5 * (x + y) as f32 + 15.0 * (x as f32 * 0.37).sin() * (y as f32 * 0.29).cos();
    folder.save("photo.jpg", GrayImage::from_fn(200, 150, |x, y| Luma([photo(x, y) as u8])));
    assert!(step(&folder.picture("photo.jpg"), 199, 0) > 80.0);
    folder.succeed("texture seamless photo.jpg -o tile.png --size 128x96");
    let tile = folder.picture("tile.png");
    assert_eq!(tile.dimensions(), (128, 96));
    for tile in [image::imageops::rotate90(&tile), tile] {
        let last = tile.width() - 1;
        let inner = (last / 2..last).map(|x| step(&tile, x, x + 1)).fold(0.0, f32::max);
        assert!(inner > 2.0 && step(&tile, last, 0) <= inner * 1.1, "{} and {inner}", step(&tile, last, 0));
    }
}

#[test]
fn a_tile_keeps_the_photos_own_pixels_and_may_be_a_long_strip() {
    let folder = Folder::new();
    folder.save("photo.png", GrayImage::from_fn(41, 41, |x, y| Luma([((x * 97 + y * y * 31) % 256) as u8])));
    folder.succeed("texture seamless photo.png -o tile.png");
    let (photo, tile) = (folder.picture("photo.png"), folder.picture("tile.png"));
    assert_eq!(tile.dimensions(), (32, 32));
    assert!(tile.enumerate_pixels().all(|(x, y, pixel)| x.min(y) < 9 || *pixel == photo[(x, y)]));
    folder.succeed("texture seamless photo.png -o strip.png --size 16384x1");
    assert_eq!(folder.picture("strip.png").dimensions(), (16384, 1));
}

#[test]
fn a_known_slope_gives_its_normal_in_both_conventions() {
    let folder = Folder::new();
    // With white 100 pixels high it rises by 1 to the right and by 0.5 downward: (-1, 0.5, 1) / 1.5.
    let height = |x, y| Luma([((x as f32 + y as f32 / 2.0) / 100.0 * 65535.0) as u16]);
    folder.save("slope.png", ImageBuffer::<Luma<u16>, _>::from_fn(32, 32, height));
    for (green, expected) in [("up", [-2.0, 1.0, 2.0]), ("down", [-2.0, -1.0, 2.0])] {
        folder.succeed(&format!("texture normal slope.png -o normal.png --height 100 --green {green}"));
        let map = image::open(folder.path("normal.png")).unwrap();
        assert_eq!(map.color(), image::ColorType::Rgb16);
        for (stored, thirds) in map.to_rgb32f()[(16, 16)].0.into_iter().zip(expected) {
            assert!((stored * 2.0 - 1.0 - thirds / 3.0).abs() < 0.002, "{green}: {stored}");
        }
    }
}

#[test]
fn maps_wrap_at_the_borders() {
    let folder = Folder::new();
    let waves =
        |x: u32, y: u32| Luma([[0, 90, 250, 130][x as usize % 4] / 2 + [120, 0, 60, 10][y as usize % 4]]);
    folder.save("waves.tga", GrayImage::from_fn(8, 8, waves));
    folder.succeed("texture normal waves.tga -o normal.tga");
    folder.succeed("texture dudv normal.tga -o dudv.png");
    for map in [folder.picture("normal.tga"), folder.picture("dudv.png")] {
        assert_ne!(map[(0, 0)], map[(1, 1)]);
        assert!(map.enumerate_pixels().all(|(x, y, pixel)| *pixel == map[((x + 4) % 8, (y + 4) % 8)]));
    }
}

#[test]
fn a_dudv_map_is_the_derivative() {
    let folder = Folder::new();
    let wave = |place: u32| (127.5 + 100.0 * (place as f32 * TAU / 32.0).sin()).round() as u8;
    folder.save("normal.png", RgbImage::from_fn(32, 32, |x, y| Rgb([wave(x), wave(y), 255])));
    folder.succeed("texture dudv normal.png -o dudv.png --scale 4 --green down");
    for (x, y, pixel) in folder.picture("dudv.png").enumerate_pixels() {
        for (place, stored) in [(x, pixel[0]), (y, pixel[1])] {
            let expected = 127.5 + 4.0 * 100.0 * TAU / 32.0 * (place as f32 * TAU / 32.0).cos();
            assert!((f32::from(stored) - expected).abs() < 3.0, "{stored} and {expected}");
        }
    }
}

#[test]
fn one_pixel_is_enough_and_bad_files_are_refused() {
    let folder = Folder::new();
    folder.save("dot.png", GrayImage::new(1, 1));
    folder.write("text.png", "not a picture");
    for tool in ["seamless", "normal", "dudv"] {
        folder.succeed(&format!("texture {tool} dot.png -o OUT.JPG"));
        folder.refuse(&format!("texture {tool} text.png -o new.png"), "cannot read text.png");
    }
    folder.refuse("texture normal dot.png -o new.gif", "must end in .png");
    folder.refuse("texture normal dot.png -o nowhere/new.png", "no folder nowhere");
}

#[test]
fn the_results_load_as_the_waters_maps() {
    let folder = Folder::with_square();
    let ripples = |x, y| 30_000.0 + 25_000.0 * (x as f32 * 0.3).sin() * (y as f32 * 0.2).cos();
    folder.save("photo.png", ImageBuffer::from_fn(90, 70, |x, y| Luma([ripples(x, y) as u16])));
    folder.succeed("texture seamless photo.png -o tile.png --size 48x40");
    folder.succeed("texture normal tile.png -o normal.png");
    folder.succeed("texture dudv normal.png -o dudv.png");
    let render = |maps: &str| {
        let plain = crate::model::PLAIN;
        let shot = "--size 64x64 --eye 0,0.5,5 --target 0,-1,0 --fov 40 --water -1 --set water.scale=1";
        folder.succeed(&format!("render square.gltf -o out.png {plain} {shot} {maps}"));
        folder.picture("out.png")
    };
    let with_normals = render("--set water.normal_map=normal.png");
    for other in [render(""), render("--set water.normal_map=normal.png --set water.dudv_map=dudv.png")] {
        assert!(other.pixels().zip(with_normals.pixels()).filter(|(a, b)| a != b).count() > 50);
    }
    folder.refuse("render square.gltf -o lost.png --water 0 --set water.dudv_map=gone.png", "gone.png");
}
