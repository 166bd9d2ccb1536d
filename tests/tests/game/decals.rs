use lavis::{
    glam::{Affine3A, Vec2, Vec3},
    scene::{Decal, Light, Material, Scene, Slot, Texture},
};
use lavis_tests::{Studio, assert_close, at, darkroom, edit_instance, front, matte, place, square};

use crate::SIZE;

#[test]
fn a_decal_is_lit_as_a_surface_of_its_material_would_be() {
    let paint = Material::pbr(Vec3::new(0.8, 0.2, 0.1), 0.0, 0.5);
    let shoot = |wall: Material, has_decal: bool| {
        let mut scene = Scene::new();
        place(&mut scene, square(4.0), wall, Affine3A::IDENTITY);
        scene.add_light(Light::point(Vec3::new(0.5, 0.0, 1.5), Vec3::ONE, 4.0)).unwrap();
        let material = scene.add_material(paint.clone()).unwrap();
        if has_decal {
            scene.add_decal(Decal::on_surface(material, Vec3::ZERO, Vec3::Z, Vec2::splat(2.0))).unwrap();
        }
        Studio::new(scene, SIZE).shoot(front(), &darkroom())
    };
    // The second wall has layers, and is shaded forward.
    for wall in
        [Material::pbr(Vec3::Z, 1.0, 0.9), Material::pbr(Vec3::Z, 0.0, 0.9).with(|it| it.layers.ior = 1.5001)]
    {
        let (painted, bare, all_paint) =
            (shoot(wall.clone(), true), shoot(wall, false), shoot(paint.clone(), false));
        assert_eq!(painted.differences(&bare, 0.01), 32 * 32);
        [[18, 18], [40, 32], [46, 45]]
            .into_iter()
            .for_each(|[x, y]| assert_close(painted.rgb(x, y), all_paint.rgb(x, y), 0.02));
    }
}

#[test]
fn decals_are_upright_lie_in_order_keep_to_their_receivers_and_glow() {
    let mut scene = Scene::new();
    let wall = place(&mut scene, square(4.0), Material::unlit(Vec3::ZERO), Affine3A::IDENTITY);
    let passer = place(&mut scene, square(0.25), Material::unlit(Vec3::ZERO), at(-0.25, 0.75, 0.1));
    edit_instance(&mut scene, passer, |it| it.layers = 2);
    let corner = scene.add_texture(Texture::from_fn("top left", [16; 2], |x, y| {
        [255, 255, 255, 255 * u8::from(x < 8 && y < 8)]
    }));
    let materials = [
        Material::unlit(Vec3::X),
        Material::unlit(Vec3::Y).with_map(Slot::BaseColor, corner),
        matte(Vec3::ZERO).with(|it| it.emissive = Vec3::Z * 3.0),
    ];
    let [red, green, glow] = materials.map(|material| scene.add_material(material).unwrap());
    let decal = |material, x, side| Decal::on_surface(material, Vec3::X * x, Vec3::Z, Vec2::splat(side));
    let (mut over, mut carried, mut edge_on) =
        (decal(green, 0.0, 2.0), decal(glow, 1.5, 0.5), decal(red, -1.5, 0.5));
    (over.tint.w, over.layers, carried.on_instance) = (0.5, 1, Some(wall));
    edge_on.transform *= Affine3A::from_rotation_y(std::f32::consts::FRAC_PI_2);
    // A freed slot must not bring a later decal under an earlier one.
    let gone = scene.add_decal(edge_on).unwrap();
    scene.add_decal(decal(red, 0.0, 2.0)).unwrap();
    scene.remove_decal(gone).unwrap();
    [over, carried, edge_on].into_iter().for_each(|decal| _ = scene.add_decal(decal).unwrap());
    assert!(scene.remove_material(green).is_err() && scene.replace_decal(gone, over).is_err());
    scene.set_transform(wall, at(0.0, -1.0 / 4.0, 0.0)).unwrap();

    let picture = Studio::new(scene, SIZE).shoot(front(), &darkroom());
    assert_close(picture.rgb(22, 26), Vec3::new(0.5, 0.5, 0.0), 0.02);
    [[42, 22], [22, 42], [28, 20]]
        .into_iter()
        .for_each(|[x, y]| assert_close(picture.rgb(x, y), Vec3::X, 0.02));
    assert_close(picture.rgb(56, 38), Vec3::Z * 3.0, 0.02);
    assert_eq!((picture.rgb(56, 29), picture.rgb(8, 32)), (Vec3::ZERO, Vec3::ZERO));
}
