//! Houses and the clock tower. Each stands on its origin, with its front toward +Z.

use lavis::{
    Result,
    glam::{Affine3A, Vec3},
    scene::{Material, Scene, shapes},
};

use super::palette::*;
use crate::kit::{Model, at, ball, faceted, place, prism, random, tilted, turned};

const STOREY: f32 = 2.0;
const DEPTH: f32 = 5.0;

/// Walls, and apart from them the panes, which can be lit.
#[derive(Default)]
pub struct Building {
    pub walls: Model,
    pub panes: Model,
}

impl Building {
    pub fn place(self, scene: &mut Scene, glass: &Material, transform: Affine3A) -> Result<()> {
        self.walls.place(scene, transform)?;
        place(scene, self.panes.0, glass.clone(), transform).map(drop)
    }

    /// `sill` lies in the wall, with +Z out of it.
    pub fn window(&mut self, sill: Affine3A) {
        self.walls.block([0.82, 1.14, 0.05], WHITE, sill);
        self.panes.block([0.6, 0.92, 0.08], GLASS, sill * at(0.0, 0.11, 0.0));
    }

    pub fn door(&mut self, color: u32, step: Affine3A) {
        self.walls.add(prism(&arch(1.2, 1.8), 0.06), WHITE, step);
        self.walls.add(prism(&arch(0.94, 1.67), 0.1), color, step);
    }

    fn flower_box(&mut self, sill: Affine3A) {
        self.walls.block([0.9, 0.2, 0.26], LEAF, sill * at(0.0, -0.14, 0.12));
        self.walls.block([0.8, 0.12, 0.22], RED, sill * at(0.0, 0.06, 0.12));
    }

    fn awning(&mut self, width: f32, color: u32, wall: Affine3A) {
        let stripes = (width / 0.4) as usize | 1;
        for stripe in 0..stripes {
            let x = ((stripe as f32 + 0.5) / stripes as f32 - 0.5) * width;
            let cloth = prism(&[[0.0, 0.0], [1.1, -0.2], [1.1, 0.0], [0.0, 0.6]], width / stripes as f32);
            self.walls.add(cloth, [color, WHITE][stripe % 2], wall * at(x, 0.0, 0.0) * turned(-90.0));
        }
    }

    /// A gable and its two slopes, with the ridge along Z.
    fn roof(&mut self, [span, rise, length]: [f32; 3], [wall, tiles]: [u32; 2], eaves: Affine3A) {
        let (half, out) = (span / 2.0, span / 2.0 + 0.3);
        let low = rise * (1.0 - out / half);
        self.walls.add(prism(&[[-half, 0.0], [half, 0.0], [0.0, rise]], length), wall, eaves);
        for side in [0.0, 180.0] {
            let slope =
                prism(&[[out, low], [out, low + 0.36], [0.0, rise + 0.36], [0.0, rise]], length + 0.6);
            self.walls.add(slope, tiles, eaves * turned(side));
        }
    }
}

/// What faces the street.
#[derive(Clone, Copy, PartialEq)]
pub enum Front {
    Gable,
    Eaves,
    /// Eaves, over an awning of this color.
    Shop(u32),
}

pub fn house(width: f32, storeys: u32, [wall, tiles]: [u32; 2], front: Front) -> Building {
    let (mut house, height) = (Building::default(), storeys as f32 * STOREY + 0.5);
    let (eaves, facade) = (at(0.0, height, 0.0), at(0.0, 0.0, DEPTH / 2.0));
    house.walls.block([width, height, DEPTH], wall, Affine3A::IDENTITY);
    house.walls.block([width + 0.04, 0.4, DEPTH + 0.04], DARK_STONE, Affine3A::IDENTITY);
    if front == Front::Gable {
        house.roof([width, width * 0.66, DEPTH], [wall, tiles], eaves);
        house.window(facade * at(0.0, height + 0.15, 0.0));
    } else {
        house.roof([DEPTH, 2.4, width], [wall, tiles], eaves * turned(90.0));
        let dormer = eaves * at(0.0, 0.3, 1.3);
        house.walls.block([1.2, 1.3, 1.8], wall, dormer);
        house.roof([1.2, 0.5, 1.6], [wall, tiles], dormer * at(0.0, 1.3, 0.1));
        house.window(dormer * at(0.0, 0.2, 0.9));
    }
    if let Front::Shop(color) = front {
        house.awning(width - 0.4, color, facade * at(0.0, 2.0, 0.0));
    }
    let chimney = eaves * at(width * 0.27, 0.0, -0.4);
    house.walls.block([0.55, 3.2, 0.55], BRICK, chimney);
    house.walls.block([0.72, 0.18, 0.72], PALE_STONE, chimney * at(0.0, 3.2, 0.0));

    let bays = (width / 1.4) as u32;
    for storey in 0..storeys {
        let y = 0.75 + storey as f32 * STOREY;
        for bay in 0..bays {
            let x = ((bay as f32 + 0.5) / bays as f32 - 0.5) * (width - 0.3);
            if (storey, bay) == (0, wall % bays) {
                house.door(if tiles == SLATE { BRICK } else { VERDIGRIS }, facade * at(x, 0.0, 0.0));
                continue;
            }
            house.window(facade * at(x, y, 0.0));
            if storey > 0 && random(wall + storey * 7 + bay) < 0.4 {
                house.flower_box(facade * at(x, y, 0.0));
            }
        }
        for (side, out) in [(90.0, width), (-90.0, width), (180.0, DEPTH)] {
            [-1.0, 1.0].into_iter().for_each(|x| house.window(turned(side) * at(x, y, out / 2.0)));
        }
    }
    house
}

pub fn clock_tower() -> Building {
    const WIDTH: f32 = 3.2;
    const SHAFT: f32 = 10.0;
    let mut tower = Building::default();
    tower.walls.block([WIDTH, SHAFT + 2.4, WIDTH], CREAM, Affine3A::IDENTITY);
    for y in [SHAFT - 3.0, SHAFT, SHAFT + 2.4] {
        tower.walls.block([WIDTH + 0.4, 0.26, WIDTH + 0.4], STONE, at(0.0, y, 0.0));
    }
    for side in [0.0, 90.0, 180.0, 270.0] {
        let wall = turned(side) * at(0.0, 0.0, WIDTH / 2.0);
        let dial = wall * at(0.0, SHAFT - 1.35, 0.0);
        let facing_out = dial * Affine3A::from_rotation_x(90f32.to_radians());
        tower.walls.post(1.1, 0.05, SLATE, facing_out);
        tower.walls.post(0.92, 0.08, WHITE, facing_out);
        tower.walls.block([0.13, 0.78, 0.22], IRON, dial * tilted(-60.0));
        tower.walls.block([0.16, 0.55, 0.22], IRON, dial * tilted(55.0));
        for x in [-0.62, 0.62] {
            tower.panes.add(prism(&arch(0.75, 1.5), 0.06), GLASS, wall * at(x, SHAFT + 0.55, 0.0));
        }
        [2.0, 4.8].into_iter().for_each(|y| tower.window(wall * at(0.0, y, 0.0)));
    }
    tower.walls.add(
        faceted(shapes::cone(2.55, 4.2, 4)),
        VERDIGRIS,
        at(0.0, SHAFT + 4.75, 0.0) * turned(45.0),
    );
    tower.walls.add(ball(), OCHRE, at(0.0, SHAFT + 6.9, 0.0) * Affine3A::from_scale(Vec3::splat(0.25)));
    tower
}

/// The outline of an opening with a round top.
fn arch(width: f32, height: f32) -> Vec<[f32; 2]> {
    let radius = width / 2.0;
    let top = (0..=8).map(|step| (step as f32 * 22.5).to_radians().sin_cos());
    [[-radius, 0.0], [radius, 0.0]]
        .into_iter()
        .chain(top.map(|(sine, cosine)| [radius * cosine, height - radius + radius * sine]))
        .collect()
}
