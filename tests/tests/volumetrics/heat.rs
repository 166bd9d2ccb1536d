//! Heat haze, seen on a wall whose color tells each point's place.

use lavis::{
    Time,
    glam::{Affine3A, Vec2, Vec3},
    scene::{Camera, Heat, Material, Scene, shapes},
};
use lavis_tests::{Picture, Studio, at, darkroom, place};

const SIDE: u32 = 64;

/// Red and green rise by 1 for every 10 units along X and Y. It is 10 from the eye, and the heat half as far.
fn stage(bend: f32) -> (Scene, Camera) {
    let (mut scene, mut wall) = (Scene::new(), shapes::cuboid(Vec3::new(10.0, 10.0, 0.001)));
    wall.colors =
        wall.positions.iter().map(|at| (at.truncate() / 10.0 + 0.5).extend(0.0).extend(1.0)).collect();
    place(&mut scene, wall, Material::unlit(Vec3::ONE), Affine3A::IDENTITY);
    let mut heat = Heat::new(Vec3::Z * 5.0, Vec3::ONE);
    heat.bend = bend;
    scene.add_heat(heat).unwrap();
    (scene, Camera::looking_at(Vec3::Z * 10.0, Vec3::ZERO).with_fov(0.6))
}

/// With the haze off and on.
fn pair(studio: &mut Studio, camera: Camera, time: Time) -> [Picture; 2] {
    let mut settings = darkroom();
    [false, true].map(|enabled| {
        settings.heat_haze.enabled = enabled;
        studio.step(camera, &settings, time)
    })
}

#[test]
fn heat_bends_rays_by_its_angle_within_its_outline_at_any_resolution() {
    let strays = [SIDE, 2 * SIDE].map(|side| {
        let (scene, camera) = stage(0.06);
        let mut studio = Studio::new(scene, [side; 2]);
        let [still, hot] = pair(&mut studio, camera, Time::default());
        let outline = 24f32.sqrt().recip() / 0.3f32.tan();
        let mut inner = Vec::new();
        for (x, y) in (0..side).flat_map(|x| (0..side).map(move |y| (x, y))) {
            let outward =
                ((Vec2::new(x as f32, y as f32) + 0.5) / side as f32 * 2.0 - 1.0).length() / outline;
            let stray = 10.0 * hot.rgb(x, y).distance(still.rgb(x, y));
            assert!(outward < 1.0 || stray == 0.0);
            inner.extend((outward < 0.4).then_some(stray));
        }
        let [_, later] = pair(&mut studio, camera, Time::of_frame(3, 24.0));
        assert!(later.differences(&hot, 0.01) > inner.len() / 2, "the ripples do not rise");
        inner.iter().sum::<f32>() / inner.len() as f32
    });
    // The angle times the 5 units that are left.
    assert!((0.5..1.2).contains(&(strays[0] / (0.06 * 5.0))), "{strays:?}");
    assert!((strays[0] / strays[1] - 1.0).abs() < 0.1, "{strays:?}");
}

#[test]
fn what_stands_before_the_heat_is_neither_moved_nor_smeared() {
    let (mut scene, camera) = stage(0.2);
    place(&mut scene, shapes::cuboid(Vec3::new(0.3, 4.0, 0.1)), Material::unlit(Vec3::Z), at(0.0, 0.0, 7.0));
    let [still, hot] = pair(&mut Studio::new(scene, [SIDE; 2]), camera, Time::default());
    assert!(hot.differences(&still, 0.01) > 300 && still.count(|pixel| pixel.z > 0.5) > 300);
    assert!(still.pixels.iter().zip(&hot.pixels).all(|(still, hot)| still.z == hot.z));
}

#[test]
fn what_is_blended_ripples_behind_the_heat_and_not_before_it() {
    let moved = [1.0, 8.0].map(|z| {
        let (mut scene, camera) = stage(0.2);
        let film = Material::unlit(Vec3::Z)
            .with(|it| (it.alpha, it.base_color.w) = (lavis::scene::Alpha::Blend, 0.5));
        place(&mut scene, shapes::cuboid(Vec3::new(0.1 * (10.0 - z), 9.0, 0.01)), film, at(0.0, 0.0, z));
        let [still, hot] = pair(&mut Studio::new(scene, [SIDE; 2]), camera, Time::default());
        still.pixels.iter().zip(&hot.pixels).filter(|(still, hot)| (still.z - hot.z).abs() > 0.1).count()
    });
    assert!(moved[0] > 50 && moved[1] == 0, "{moved:?}");
}

#[test]
fn a_volume_can_be_moved_away_and_removed() {
    let (mut scene, camera) = stage(0.0);
    let mut heat = Heat::new(Vec3::Z * 5.0, Vec3::ONE);
    heat.bend = 0.06;
    let id = scene.add_heat(heat).unwrap();
    let mut studio = Studio::new(scene, [SIDE; 2]);
    let bent = |studio: &mut Studio| {
        let [still, hot] = pair(studio, camera, Time::default());
        hot.differences(&still, 0.005)
    };
    assert!(bent(&mut studio) > 100);
    studio.scene().replace_heat(id, Heat::new(Vec3::X * 50.0, Vec3::ONE)).unwrap();
    assert_eq!(bent(&mut studio), 0);
    studio.scene().replace_heat(id, heat).unwrap();
    studio.scene().remove_heat(id).unwrap();
    assert!(bent(&mut studio) == 0 && studio.scene().remove_heat(id).is_err());
}
