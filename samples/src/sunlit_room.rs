//! Global illumination: a furnished room whose light all comes in by two windows, under a sun that moves.
//! Add `--quality reference` to path trace it.

use lavis::{
    Result,
    glam::{Affine3A, Quat, Vec2, Vec3},
    scene::{
        Camera, Light, Material, MeshData,
        animation::{Binding, Channel, Clip, Interpolation, Node, Property, Target},
        shapes,
    },
    settings::{EnvironmentSource, Exposure, Quality, Tonemap},
};

use crate::{
    Made,
    kit::{Model, at, place, random, scaled, srgb, tilted, turned},
};

const PLASTER: u32 = 0xe9e2d6;
const TRIM: u32 = 0xf2efe8;
const WALNUT: u32 = 0x6b4429;
/// Where the windows' middles lie along the left wall, and how wide they are.
const WINDOWS: [f32; 2] = [-1.15, 0.95];
const WINDOW_WIDTH: f32 = 1.4;

/// The room's things, by their finish.
#[derive(Default)]
struct Room {
    matte: Model,
    satin: Model,
    glazed: Model,
    brass: Model,
    silver: Model,
    glass: Model,
    glowing: Model,
}

pub fn make() -> Result<Made> {
    let camera = Camera::looking_at(Vec3::new(1.75, 1.35, 2.75), Vec3::new(-0.75, 1.08, -1.5)).with_fov(0.82);
    let (mut made, mut room) = (Made { camera, ..Made::default() }, Room::default());
    room.shell();
    WINDOWS.into_iter().for_each(|z| room.window(at(-2.9, 0.0, z)));
    room.sofa(at(0.55, 0.0, -1.9));
    room.table(at(0.25, 0.02, -0.35));
    room.shelves(at(-1.75, 0.0, -2.32));
    room.plant(at(-2.3, 0.0, -0.1));
    room.lamp(at(2.1, 0.0, -2.05));

    let finish = |metallic, roughness| Material::pbr(Vec3::ONE, metallic, roughness);
    let finishes = [
        (room.matte, finish(0.0, 0.9)),
        (room.satin, finish(0.0, 0.38)),
        (room.glazed, finish(0.0, 0.12)),
        (room.brass, finish(1.0, 0.16)),
        (room.silver, finish(1.0, 0.0)),
        (room.glass, finish(0.0, 0.0).with(|it| (it.layers.transmission, it.double_sided) = (1.0, true))),
        (room.glowing, finish(0.0, 0.9).with(|it| it.emissive = srgb(0xffc488) * 1.6)),
    ];
    for (model, material) in finishes {
        place(&mut made.scene, model.0, material, Affine3A::IDENTITY)?;
    }
    moving_sun(&mut made)?;

    let settings = &mut made.settings;
    settings.set_quality(Quality::High);
    settings.env.source = EnvironmentSource::Uniform([1.7, 2.2, 3.0]);
    (settings.exposure, settings.tonemap, settings.refine) = (Exposure::Fixed(1.5), Tonemap::Neutral, false);
    Ok(made)
}

/// It swings along the windows and back in 24 seconds.
fn moving_sun(made: &mut Made) -> Result<()> {
    let sun = made.scene.add_light(Light::directional(Vec3::X, srgb(0xfff0dc), 9.0))?;
    let aim = |bearing: f32, height: f32| {
        (Quat::from_rotation_y(-bearing.to_radians()) * Quat::from_rotation_x(-height.to_radians()))
            .to_array()
    };
    let keys =
        [aim(66.0, 25.0), aim(92.0, 38.0), aim(118.0, 27.0), aim(92.0, 38.0), aim(66.0, 25.0)].concat();
    let times = vec![0.0, 6.0, 12.0, 18.0, 24.0];
    made.rig.nodes.push(Node::new(None, Vec3::ZERO));
    made.rig.bindings.push(Binding::new(0, Target::Light(sun)));
    made.rig.clips.push(Clip::new(
        "day",
        vec![Channel::new(0, Property::Rotation, Interpolation::Linear, times, keys)?],
    ));
    Ok(())
}

/// A box with soft edges: a superellipsoid.
fn cushion(size: [f32; 3], softness: f32) -> MeshData {
    let mut shape = shapes::sphere(1.0);
    let power = |v: Vec3, exponent: f32| v.signum() * v.abs().powf(exponent);
    shape.normals = shape.positions.iter().map(|it| power(*it, 2.0 - softness).normalize()).collect();
    shape.positions.iter_mut().for_each(|it| *it = power(*it, softness) / 2.0);
    shape.transformed(&Affine3A::from_scale(size.into()))
}

impl Room {
    fn shell(&mut self) {
        for board in 0..30 {
            let color = [0xb9966e, 0xad8a64, 0xc2a17b, 0xb4916a][(random(board) * 4.0) as usize % 4];
            self.satin.block([0.196, 0.1, 5.9], color, at(0.2 * board as f32 - 2.9, -0.1, 0.35));
        }
        self.matte.block([6.4, 0.2, 6.2], 0x4a3423, at(0.0, -0.205, 0.35));
        self.matte.block([6.0, 0.2, 6.2], PLASTER, at(0.0, 2.9, 0.35));
        self.matte.block([6.0, 2.9, 0.2], 0x8fb3ad, at(0.0, 0.0, -2.6));
        self.matte.block([6.0, 2.9, 0.2], PLASTER, at(0.0, 0.0, 3.3));
        self.matte.block([0.2, 2.9, 5.9], PLASTER, at(2.9, 0.0, 0.35));
        self.matte.block([0.2, 0.55, 5.9], PLASTER, at(-2.9, 0.0, 0.35));
        self.matte.block([0.2, 0.25, 5.9], PLASTER, at(-2.9, 2.65, 0.35));
        let half = WINDOW_WIDTH / 2.0;
        for [from, to] in
            [[-2.6, WINDOWS[0] - half], [WINDOWS[0] + half, WINDOWS[1] - half], [WINDOWS[1] + half, 3.3]]
        {
            self.matte.block([0.2, 2.1, to - from], PLASTER, at(-2.9, 0.55, (from + to) / 2.0));
        }
        for z in [-1.7, -0.1, 1.5] {
            self.matte.block([5.6, 0.13, 0.15], 0x9a6d43, at(0.0, 2.77, z));
        }
        self.satin.block([5.6, 0.12, 0.03], TRIM, at(0.0, 0.0, -2.485));
        self.satin.block([0.03, 0.12, 5.7], TRIM, at(-2.785, 0.0, 0.35));
        self.matte.block([3.0, 0.016, 2.1], 0x8f9fae, at(0.35, 0.0, -0.5));
        self.matte.block([2.7, 0.018, 1.8], 0xb4603f, at(0.35, 0.0, -0.5));
        self.matte.block([2.5, 0.02, 1.6], 0xcfc6b8, at(0.35, 0.0, -0.5));

        let (over_sofa, upright) = (at(0.55, 1.85, -2.48), Affine3A::from_rotation_x(90f32.to_radians()));
        self.brass.add(shapes::torus(0.46, 0.022), 0xf0cb82, over_sofa * upright);
        self.silver.add(shapes::sphere(1.0), 0xf4f4f4, over_sofa * scaled(0.46, 0.46, 0.1));
    }

    /// Clear below, and stained above the transom.
    fn window(&mut self, foot: Affine3A) {
        self.satin.block([0.3, 0.04, WINDOW_WIDTH + 0.1], TRIM, foot * at(0.04, 0.54, 0.0));
        for y in [0.58, 1.35, 2.15, 2.61] {
            self.satin.block([0.05, 0.045, WINDOW_WIDTH], TRIM, foot * at(0.0, y, 0.0));
        }
        let width = WINDOW_WIDTH / 3.0;
        for bar in 0..4 {
            self.satin.block([0.06, 2.1, 0.045], TRIM, foot * at(0.0, 0.55, (bar as f32 - 1.5) * width));
        }
        for (pane, color) in [0xffb648, 0x5ab4d8, 0xf2705a].into_iter().enumerate() {
            let middle = foot * at(0.0, 2.4, (pane as f32 - 1.0) * width) * tilted(-90.0);
            self.glass.add(shapes::plane(Vec2::new(0.46, width)), color, middle);
        }
    }

    fn sofa(&mut self, foot: Affine3A) {
        const LINEN: u32 = 0xe4ddd0;
        self.matte.add(cushion([2.2, 0.24, 0.92], 0.15), LINEN, foot * at(0.0, 0.25, 0.0));
        self.matte.add(cushion([2.2, 0.62, 0.2], 0.2), LINEN, foot * at(0.0, 0.52, -0.38));
        let leaning = Affine3A::from_rotation_x(-0.25);
        for side in [-1.0, 1.0] {
            self.matte.add(cushion([0.22, 0.52, 0.94], 0.25), LINEN, foot * at(side * 1.05, 0.39, 0.0));
            self.matte.add(cushion([0.94, 0.18, 0.78], 0.3), LINEN, foot * at(side * 0.47, 0.44, 0.1));
            self.matte.add(
                cushion([0.92, 0.48, 0.2], 0.35),
                LINEN,
                foot * at(side * 0.47, 0.73, -0.22) * leaning,
            );
            let (color, pillow) = (if side < 0.0 { 0xd9992b } else { 0x27506b }, at(side * 0.68, 0.7, 0.0));
            self.matte.add(
                cushion([0.44, 0.42, 0.15], 0.55),
                color,
                foot * pillow * turned(-side * 24.0) * leaning,
            );
            for z in [-0.38, 0.38] {
                self.satin.post(0.03, 0.14, WALNUT, foot * at(side * 1.0, 0.0, z));
            }
        }
    }

    fn table(&mut self, foot: Affine3A) {
        self.satin.post(0.55, 0.04, WALNUT, foot * at(0.0, 0.38, 0.0));
        for leg in 0..3 {
            self.brass.post(
                0.016,
                0.39,
                0xf0cb82,
                foot * turned(120.0 * leg as f32) * at(0.46, 0.0, 0.0) * tilted(12.0),
            );
        }
        self.glazed.add(shapes::sphere(0.1), 0x1f4f8f, foot * at(-0.15, 0.515, -0.12));
        self.glazed.add(shapes::cylinder(0.03, 0.14, 24), 0x1f4f8f, foot * at(-0.15, 0.66, -0.12));
        self.matte.block([0.3, 0.03, 0.22], 0xf0e8d8, foot * at(0.18, 0.42, 0.14) * turned(20.0));
        self.matte.block([0.25, 0.025, 0.18], 0xc8563c, foot * at(0.18, 0.45, 0.14) * turned(38.0));
        self.matte.add(cushion([0.6, 0.36, 0.6], 0.6), 0xd9992b, foot * at(-1.05, 0.18, 0.65));
    }

    fn shelves(&mut self, foot: Affine3A) {
        const COVERS: [u32; 6] = [0xc8563c, 0x27506b, 0xe6d9bd, 0xd9992b, 0x3e6b4f, 0x7a3b45];
        for side in [-0.62, 0.62] {
            self.satin.block([0.04, 2.1, 0.34], TRIM, foot * at(side, 0.0, 0.0));
        }
        for shelf in 0..6 {
            let board = foot * at(0.0, 0.07 + 0.4 * shelf as f32, 0.0);
            self.satin.block([1.2, 0.03, 0.33], TRIM, board);
            let (first, count) = (if shelf % 2 == 0 { -0.56 } else { -0.1 }, if shelf < 5 { 13 } else { 0 });
            for book in 0..count {
                let roll = |salt: u32| random(100 * salt + 16 * shelf + book);
                let size = [0.046, 0.22 + 0.09 * roll(1), 0.18 + 0.05 * roll(2)];
                let cover = COVERS[(roll(3) * 6.0) as usize % 6];
                self.matte.block(size, cover, board * at(first + 0.052 * book as f32, 0.03, 0.02));
            }
            let (pot, color) =
                (board * at(if shelf % 2 == 0 { 0.38 } else { -0.38 }, 0.13, 0.02), COVERS[shelf as usize]);
            self.glazed.add(cushion([0.17, 0.2, 0.17], 0.8), color, pot);
        }
    }

    fn plant(&mut self, foot: Affine3A) {
        self.matte.add(shapes::cylinder(0.19, 0.38, 32), 0xb8643c, foot * at(0.0, 0.19, 0.0));
        self.satin.post(0.014, 1.45, WALNUT, foot);
        for leaf in 0..26 {
            let stalk = foot * at(0.0, 0.62 + 0.033 * leaf as f32, 0.0) * turned(137.5 * leaf as f32);
            let blade = tilted(5.0 + 1.8 * leaf as f32 + 15.0 * random(leaf))
                * at(0.21, 0.0, 0.0)
                * scaled(0.2, 0.008, 0.085);
            self.satin.add(shapes::sphere(1.0), [0x3f7a3a, 0x54913f][leaf as usize % 2], stalk * blade);
        }
    }

    fn lamp(&mut self, foot: Affine3A) {
        self.brass.add(shapes::cylinder(0.16, 0.025, 32), 0xf0cb82, foot * at(0.0, 0.0125, 0.0));
        self.brass.post(0.012, 1.4, 0xf0cb82, foot);
        self.glowing.add(shapes::sphere(0.2), 0xffffff, foot * at(0.0, 1.55, 0.0));
    }
}
