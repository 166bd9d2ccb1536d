//! What the samples build their scenes with.

use lavis::{
    Result,
    glam::{Affine3A, Vec2, Vec3},
    scene::{Instance, InstanceId, Material, Mesh, MeshData, Scene, shapes},
};

/// Adds one shape with a material of its own.
pub fn place(
    scene: &mut Scene,
    shape: MeshData,
    material: Material,
    transform: Affine3A,
) -> Result<InstanceId> {
    let (mesh, material) = (scene.add_mesh(Mesh::new(shape)?), scene.add_material(material)?);
    Ok(scene.add_instance(Instance::new(mesh, material, transform))?)
}

/// Adds ground or scenery, which casts no shadow and is left out of the scene's bounds.
pub fn place_backdrop(
    scene: &mut Scene,
    shape: MeshData,
    material: Material,
    transform: Affine3A,
) -> Result<()> {
    let id = place(scene, shape, material, transform)?;
    let mut instance = *scene.instance(id)?;
    (instance.backdrop, instance.casts_shadows) = (true, false);
    Ok(scene.replace_instance(id, instance)?)
}

/// A black material that only emits light.
pub fn emissive(radiance: Vec3) -> Material {
    Material::pbr(Vec3::ZERO, 0.0, 1.0).with(|it| it.emissive = radiance)
}

/// A translation.
pub fn at(x: f32, y: f32, z: f32) -> Affine3A {
    Affine3A::from_translation(Vec3::new(x, y, z))
}

/// A rotation about Y.
pub fn turned(degrees: f32) -> Affine3A {
    Affine3A::from_rotation_y(degrees.to_radians())
}

/// A rotation about Z.
pub fn tilted(degrees: f32) -> Affine3A {
    Affine3A::from_rotation_z(degrees.to_radians())
}

/// A scaling.
pub fn scaled(x: f32, y: f32, z: f32) -> Affine3A {
    Affine3A::from_scale(Vec3::new(x, y, z))
}

/// The channels of `0xRRGGBB` from 0 to 1, still encoded.
pub fn rgb(hex: u32) -> Vec3 {
    Vec3::from([16, 8, 0].map(|shift| (hex >> shift & 0xff) as f32 / 255.0))
}

/// The linear color of `0xRRGGBB` as a paint program shows it (IEC 61966-2-1).
pub fn srgb(hex: u32) -> Vec3 {
    rgb(hex).map(|v| if v < 0.04045 { v / 12.92 } else { ((v + 0.055) / 1.055).powf(2.4) })
}

/// A hash of the seed, from 0 up to 1, so that every run builds the same scene.
pub fn random(seed: u32) -> f32 {
    let stir = |bits: u32| (bits ^ bits >> 15).wrapping_add(1).wrapping_mul(0x9e37_79b1);
    (stir(stir(stir(seed))) >> 8) as f32 / (1 << 24) as f32
}

/// The same shape with each triangle shaded flat.
pub fn faceted(shape: MeshData) -> MeshData {
    let corners = shape.indices.iter().map(|index| shape.positions[*index as usize]).collect();
    let mut flat = MeshData::new(corners, (0..shape.indices.len() as u32).collect());
    let triangles = flat.positions.as_chunks().0.iter();
    flat.normals = triangles.flat_map(|[a, b, c]| [(b - a).cross(c - a).normalize_or(Vec3::Y); 3]).collect();
    flat
}

/// A convex outline in X and Y, counter-clockwise, given a depth along Z.
pub fn prism(outline: &[[f32; 2]], depth: f32) -> MeshData {
    let count = outline.len() as u32;
    let ends = [0.5, -0.5].map(|end| outline.iter().map(move |point| Vec2::from(*point).extend(depth * end)));
    let faces = (2..count).flat_map(|i| [0, i - 1, i, count, count + i, count + i - 1]);
    let sides = (0..count)
        .map(|i| (i, (i + 1) % count))
        .flat_map(|(a, b)| [a, count + a, b, b, count + a, count + b]);
    faceted(MeshData::new(ends.into_iter().flatten().collect(), faces.chain(sides).collect()))
}

/// Shapes of many colors, joined into one mesh. Outlines treat it as one object.
#[derive(Clone, Default)]
pub struct Model(pub MeshData);

impl Model {
    /// Adds a shape in the color `0xRRGGBB`.
    pub fn add(&mut self, shape: MeshData, color: u32, transform: Affine3A) {
        let mut part = MeshData::new(shape.positions, shape.indices);
        (part.colors, part.normals) = (vec![srgb(color).extend(1.0); part.positions.len()], shape.normals);
        self.0.append(part.transformed(&transform));
    }

    /// Adds a box that stands on the origin of `transform`.
    pub fn block(&mut self, size: [f32; 3], color: u32, transform: Affine3A) {
        self.add(shapes::cuboid(size.into()), color, transform * at(0.0, size[1] / 2.0, 0.0));
    }

    /// Adds a round post that stands on the origin of `transform`.
    pub fn post(&mut self, radius: f32, height: f32, color: u32, transform: Affine3A) {
        let sides = if radius < 0.5 { 10 } else { 32 };
        self.add(shapes::cylinder(radius, height, sides), color, transform * at(0.0, height / 2.0, 0.0));
    }

    /// Adds it to a scene, cel shaded.
    pub fn place(self, scene: &mut Scene, transform: Affine3A) -> Result<InstanceId> {
        place(scene, self.0, Material::toon(Vec3::ONE), transform)
    }
}

/// A ball of radius 1 with few triangles, for what is small or comes in numbers.
pub fn ball() -> MeshData {
    const RINGS: u32 = 9;
    const SIDES: u32 = 16;
    let point = |ring: u32, side: u32| {
        let down = Vec2::from_angle(std::f32::consts::PI * ring as f32 / RINGS as f32);
        let round = Vec2::from_angle(std::f32::consts::TAU * side as f32 / SIDES as f32) * down.y;
        Vec3::new(round.x, down.x, round.y)
    };
    let grid = |rings| (0..rings).flat_map(|ring| (0..SIDES).map(move |side| (ring, side)));
    let indices = grid(RINGS).flat_map(|(ring, side)| {
        let [a, b] = [side, (side + 1) % SIDES].map(|side| ring * SIDES + side);
        [a, b, b + SIDES, a, b + SIDES, a + SIDES]
    });
    let mut ball =
        MeshData::new(grid(RINGS + 1).map(|(ring, side)| point(ring, side)).collect(), indices.collect());
    ball.normals = ball.positions.clone();
    ball
}

/// A smooth path through `points`, with `steps` from each to the next: Catmull and Rom's spline.
pub fn spline(points: &[Vec2], steps: usize) -> Vec<Vec2> {
    let last = points.len() - 1;
    let point = |index: usize| {
        let (span, t) = (index / steps, (index % steps) as f32 / steps as f32);
        let [a, b, c, d] = [0, 1, 2, 3].map(|i| points[(span + i).saturating_sub(1).min(last)]);
        b + 0.5 * t * (c - a + t * (2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a)))
    };
    (0..=last * steps).map(point).collect()
}
