//! A toon town beside water that mirrors it.

mod bridge;
mod houses;
mod land;
pub mod palette;
pub mod props;
mod trees;

use lavis::{
    Result,
    glam::{Affine3A, Vec3},
    scene::{Camera, Light, Material, Scene},
};

use crate::{
    Made,
    kit::{at, scaled, srgb, turned},
};
use houses::{Front, clock_tower, house};
use land::{QUAY, TERRACE};
use palette::*;
use trees::{bush, cypress, lilies, reeds, tree};

/// Where the street lamps stand.
pub const LAMPS: [[f32; 3]; 5] =
    [[-19.5, QUAY, 2.3], [-13.0, QUAY, 2.3], [-6.5, QUAY, 2.3], [2.2, QUAY, 2.3], [14.6, 1.5, 1.4]];

pub fn make() -> Result<Made> {
    let mut made = Made { camera: camera(), ..Made::default() };
    build(&mut made.scene, &Material::toon(Vec3::ONE))?;
    props::sailing_boat()
        .place(&mut made.scene, at(15.4, 0.0, 25.5) * turned(165.0) * scaled(0.62, 0.62, 0.62))?;
    made.scene.add_light(Light::directional(Vec3::new(0.62, -0.52, -0.58), srgb(SUNLIGHT), 2.6))?;

    let settings = &mut made.settings;
    settings.toon.bands = vec![[0.05, 0.55], [0.35, 1.0]];
    settings.toon.shade_color = [0.14, 0.08, 0.16];
    (settings.outline.enabled, settings.outline.width, settings.outline.tint) = (true, 1.6, 0.35);
    settings.outline.color = srgb(INK).extend(0.8).into();
    let water = &mut settings.water;
    (water.level, water.scale, water.toon) = (Some(0.0), Some(1.0), true);
    (water.color, water.tint) = (srgb(LAKE).into(), srgb(SHALLOWS).into());
    (water.reflectance, water.distortion, water.waves, water.foam) = (0.3, 0.2, 0.22, 0.55);
    Ok(made)
}

/// The view from the lake.
pub fn camera() -> Camera {
    Camera::looking_at(Vec3::new(13.0, 5.5, 52.0), Vec3::new(0.5, 3.6, 0.0)).with_fov(33f32.to_radians())
}

/// Adds all that stands still, round water at height 0. Windows and lamps are glazed with `glass`.
pub fn build(scene: &mut Scene, glass: &Material) -> Result<()> {
    land::place_land(scene)?;
    bridge::bridge(QUAY).place(scene, at(8.0, 0.0, -0.5))?;
    props::place_monument(scene, at(-0.9, QUAY, 1.3))?;
    props::boat(RED).place(scene, at(-8.0, 0.0, 7.5) * turned(-25.0) * scaled(0.8, 0.8, 0.8))?;

    let buildings = [
        (house(4.0, 2, [SKY_BLUE, TILE], Front::Gable), at(-18.6, QUAY, -3.2) * turned(4.0)),
        (house(4.8, 2, [CREAM, BRICK], Front::Shop(RED)), at(-14.0, QUAY, -3.6)),
        (house(3.6, 3, [CORAL, SLATE], Front::Gable), at(-9.7, QUAY, -2.9)),
        (house(4.4, 2, [OCHRE, TILE], Front::Gable), at(-5.5, QUAY, -3.3) * turned(-3.0)),
        (house(4.6, 2, [ROSE, SLATE], Front::Shop(VERDIGRIS)), at(0.2, QUAY, -5.0) * turned(-6.0)),
        (house(4.4, 3, [ROSE, TILE], Front::Eaves), at(-17.5, TERRACE, -10.5) * turned(8.0)),
        (house(4.0, 3, [MINT, BRICK], Front::Gable), at(-12.8, TERRACE, -11.0)),
        (house(4.6, 2, [CREAM, TILE], Front::Eaves), at(-3.0, TERRACE, -11.5)),
        (clock_tower(), at(-7.8, QUAY + 0.6, -9.5)),
        (props::windmill(), at(19.0, 1.8, -4.5) * turned(-12.0)),
    ];
    let lamps = LAMPS.map(|foot| (props::lamp(), Affine3A::from_translation(foot.into())));
    for (building, spot) in buildings.into_iter().chain(lamps) {
        building.place(scene, glass, spot)?;
    }

    let plants = [
        (tree(6.0, BLOSSOM, 1), at(22.3, 1.0, 0.3)),
        (tree(7.0, LEAF, 2), at(13.2, 1.0, -7.0)),
        (tree(7.5, LIME, 3), at(2.4, QUAY, -11.0)),
        (tree(6.5, BLOSSOM, 4), at(-22.6, QUAY - 0.4, -0.5)),
        (tree(8.0, LEAF, 5), at(-24.0, 5.0, -10.0)),
        (tree(7.0, LIME, 6), at(-30.0, 4.0, -8.0)),
        (cypress(9.0), at(-21.5, 5.0, -14.0)),
        (cypress(6.5), at(23.0, 1.3, -6.0)),
        (cypress(5.0), at(24.4, 0.8, -4.5)),
        (bush(0.9, LEAF), at(17.0, 1.5, 1.6)),
        (bush(1.3, CYPRESS), at(-26.0, 1.2, -3.6)),
        (bush(1.0, LIME), at(-31.0, 0.8, -3.8)),
        (reeds(13), at(-2.9, 0.2, 31.3)),
        (lilies(9), at(2.6, 0.0, 33.4) * scaled(0.8, 0.8, 0.8)),
    ];
    plants.into_iter().try_for_each(|(plant, spot)| plant.place(scene, spot).map(drop))
}
