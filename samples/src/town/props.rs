//! The boat, the mill, the lamps and the monument. Each stands on its origin.

use lavis::{
    Result,
    glam::{Affine3A, Vec3},
    scene::{Material, MeshData, Scene, shapes},
};

use super::{houses::Building, palette::*};
use crate::kit::{Model, at, ball, faceted, place, prism, scaled, tilted, turned};

/// How far above a lamp's foot its flame is.
pub const FLAME_HEIGHT: f32 = 2.7;

pub fn lamp() -> Building {
    let mut lamp = Building::default();
    lamp.walls.post(0.13, 0.5, IRON, Affine3A::IDENTITY);
    lamp.walls.post(0.055, FLAME_HEIGHT - 0.2, IRON, Affine3A::IDENTITY);
    lamp.walls.add(shapes::cone(0.36, 0.3, 10), IRON, at(0.0, FLAME_HEIGHT + 0.33, 0.0));
    lamp.panes.add(ball(), WHITE, at(0.0, FLAME_HEIGHT, 0.0) * scaled(0.24, 0.28, 0.24));
    lamp
}

/// A rowing boat with its bow toward +X, and the waterline at its origin.
pub fn boat(paint: u32) -> Model {
    let mut boat = Model::default();
    boat.add(strake(-0.3, 0.3), paint, Affine3A::IDENTITY);
    boat.add(strake(0.3, 0.5), WHITE, Affine3A::IDENTITY);
    boat.add(strake(0.5, 0.58), WOOD, Affine3A::IDENTITY);
    boat
}

pub fn sailing_boat() -> Model {
    let mut boat = boat(SLATE);
    boat.post(0.055, 5.3, BARK, at(0.45, 0.0, 0.0));
    boat.post(0.045, 2.5, BARK, at(0.45, 1.1, 0.0) * tilted(88.0));
    boat.add(prism(&[[-1.95, 1.28], [0.35, 1.2], [0.35, 5.0], [-0.9, 3.5]], 0.03), RED, Affine3A::IDENTITY);
    boat.add(prism(&[[0.6, 1.1], [2.1, 0.95], [0.56, 4.5]], 0.03), WHITE, Affine3A::IDENTITY);
    boat.add(prism(&[[-0.35, 5.25], [0.45, 5.08], [0.45, 5.38]], 0.03), OCHRE, Affine3A::IDENTITY);
    boat
}

/// The slice of a hull between two heights, decked over.
fn strake(low: f32, high: f32) -> MeshData {
    const PLAN: [[f32; 2]; 6] =
        [[-1.8, 0.5], [-0.9, 0.72], [0.1, 0.75], [1.0, 0.56], [1.6, 0.28], [2.0, 0.02]];
    let outline: Vec<_> = PLAN.iter().map(|[x, z]| [*x, -z]).chain(PLAN.into_iter().rev()).collect();
    let mut hull = prism(&outline, 1.0);
    for point in &mut hull.positions {
        let y = if point.z > 0.0 { high } else { low };
        let sheer = 0.07 * point.x * point.x * y.max(0.0) / 0.5;
        *point = Vec3::new(point.x * (0.86 + 0.3 * y), y + sheer, -point.y * (0.8 + 0.4 * y));
    }
    faceted(hull)
}

pub fn windmill() -> Building {
    let (mut mill, mut body) = (Building::default(), shapes::cylinder(2.0, 6.5, 32));
    body.positions
        .iter_mut()
        .filter(|point| point.y > 0.0)
        .for_each(|point| *point *= Vec3::new(0.7, 1.0, 0.7));
    mill.walls.add(body, WHITE, at(0.0, 3.25, 0.0));
    mill.walls.add(shapes::cone(1.8, 2.1, 32), TILE, at(0.0, 7.5, 0.0));
    mill.door(SLATE, at(0.0, 0.4, 1.95));
    mill.window(at(0.0, 3.0, 1.73));
    let hub = at(0.0, 6.7, 2.05);
    mill.walls.add(ball(), BARK, hub * scaled(0.3, 0.3, 0.6));
    for arm in [25.0, 115.0, 205.0, 295.0].map(|angle| hub * tilted(angle)) {
        mill.walls.block([0.14, 4.5, 0.14], BARK, arm);
        mill.walls.block([1.0, 3.3, 0.04], CREAM, arm * at(0.55, 1.1, 0.0));
        (0..4).for_each(|bar| {
            mill.walls.block([1.05, 0.07, 0.08], WOOD, arm * at(0.55, 1.1 + bar as f32 * 1.08, 0.0))
        });
    }
    mill
}

/// A globe of polished brass within its rings: the town's one physically based object.
pub fn place_monument(scene: &mut Scene, foot: Affine3A) -> Result<()> {
    let mut plinth = Model::default();
    plinth.post(1.1, 0.25, PALE_STONE, Affine3A::IDENTITY);
    plinth.post(0.55, 1.1, PALE_STONE, Affine3A::IDENTITY);
    plinth.place(scene, foot)?;
    let mut globe = shapes::sphere(0.85);
    globe.append(shapes::torus(1.25, 0.08).transformed(&(turned(20.0) * tilted(24.0))));
    globe.append(shapes::cone(0.4, 0.8, 24).transformed(&at(0.0, -0.8, 0.0)));
    place(scene, globe, Material::pbr(Vec3::new(1.0, 0.72, 0.3), 1.0, 0.22), foot * at(0.0, 2.3, 0.0))
        .map(drop)
}
