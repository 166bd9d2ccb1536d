//! Which stages come in which views.

use lavis::{
    Stage, Stages, Time, View, ViewKind,
    glam::{Vec2, Vec3},
    scene::{Material, Scene, shapes},
    settings::Refraction,
};
use lavis_tests::{Studio, at, darkroom, orthographic, place};

use crate::{SIZE, draw};

#[test]
fn each_view_says_its_kind_and_draw_with_gets_only_the_released_stages() {
    let mut scene = Scene::new();
    place(&mut scene, shapes::plane(Vec2::splat(9.0)), Material::unlit(Vec3::ONE), at(0.0, -1.0, 0.0));
    let (mut studio, mut settings) = (Studio::new(scene, SIZE), darkroom());
    (settings.water.level, settings.water.refraction) = (Some(0.0), Refraction::View);
    let (camera, mut met) = (orthographic(Vec3::new(0.0, 3.0, 4.0), Vec3::ZERO, 4.0), Vec::new());
    let drawn = studio.frame(Time::default(), |frame, target| {
        let view = View::new(camera, target);
        frame
            .draw_with(&view, &settings, |_, it| met.push((it.inputs.kind, it.is_reflection, it.stage)))
            .map(drop)
    });
    drawn.unwrap();
    let expected = [
        (ViewKind::Reflection, true, Stage::Solid),
        (ViewKind::Reflection, true, Stage::SeeThrough),
        (ViewKind::Refraction, false, Stage::Solid),
        (ViewKind::Refraction, false, Stage::SeeThrough),
        (ViewKind::Camera, false, Stage::Solid),
        (ViewKind::Camera, false, Stage::SeeThrough),
        (ViewKind::Camera, false, Stage::Lens),
    ];
    assert_eq!(met, expected);

    let mut kinds = Vec::new();
    draw!(studio, camera, &settings, Stages::default().before_lighting(|_, inputs| kinds.push(inputs.kind)))
        .unwrap();
    assert_eq!(kinds, [ViewKind::Reflection, ViewKind::Refraction, ViewKind::Camera]);
}
