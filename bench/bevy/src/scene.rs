//! Gives a loaded scene the lights, camera and motion that Lavis draws it with.

use bevy::{
    camera::{Exposure, RenderTarget, ShadowLodOrigin, primitives::Aabb, visibility::NoCpuCulling},
    core_pipeline::prepass::{DeferredPrepass, DepthPrepass},
    light::{CascadeShadowConfigBuilder, cluster::GlobalClusterSettings},
    post_process::bloom::Bloom,
    prelude::*,
    render::{occlusion_culling::OcclusionCulling, view::NoIndirectDrawing},
    transform::helper::TransformHelper,
    world_serialization::WorldInstanceReady,
};

use crate::options::Options;

/// Scene radiance is multiplied by this before tone mapping.
const EXPOSURE: f32 = 1.0;
pub const AMBIENT: f32 = 0.15;
const SHADOW_DISTANCE: f32 = 150.0;

#[derive(Resource)]
pub struct Target(pub Handle<Image>);

#[derive(Resource)]
pub struct Viewer(Entity);

/// Bevy reads a glTF light's colour as sRGB, though the format stores it linear.
fn as_stored(color: Color) -> Color {
    let stored = color.to_srgba();
    Color::linear_rgb(stored.red, stored.green, stored.blue)
}

pub fn set_up_lights(
    _: On<WorldInstanceReady>,
    mut commands: Commands,
    options: Res<Options>,
    mut suns: Query<(Entity, &mut DirectionalLight)>,
    mut points: Query<&mut PointLight>,
    mut spots: Query<&mut SpotLight>,
    mut clusters: ResMut<GlobalClusterSettings>,
) {
    if !options.gpu_clustering {
        clusters.gpu_clustering = None;
    }
    if let Some(lists) = &mut clusters.gpu_clustering {
        // Lists that start too short light the first frames wrongly until Bevy has grown them.
        let lamps = points.count() + spots.count();
        lists.initial_z_slice_list_capacity = lists.initial_z_slice_list_capacity.max(4 * lamps);
        lists.initial_index_list_capacity = lists.initial_index_list_capacity.max(128 * lamps);
    }
    let cascades =
        CascadeShadowConfigBuilder { num_cascades: 4, maximum_distance: SHADOW_DISTANCE, ..default() }
            .build();
    let mut casters = Vec::new();
    for (entity, mut sun) in &mut suns {
        sun.color = as_stored(sun.color);
        sun.shadow_maps_enabled = options.shadows;
        casters.push(entity);
    }
    points.iter_mut().for_each(|mut light| light.color = as_stored(light.color));
    spots.iter_mut().for_each(|mut light| light.color = as_stored(light.color));
    if suns.is_empty() && points.is_empty() && spots.is_empty() {
        let sun = DirectionalLight { illuminance: 4.0, shadow_maps_enabled: options.shadows, ..default() };
        let aim = Transform::default().looking_to(Vec3::new(-0.5, -0.7, -0.5), Vec3::Y);
        casters.push(commands.spawn((sun, aim)).id());
    }
    for entity in casters {
        commands.entity(entity).insert(cascades.clone());
    }
}

/// A view along -Z that fits the sphere around the scene's bounds into 45 degrees.
fn frame_everything(boxes: impl Iterator<Item = (GlobalTransform, Aabb)>) -> impl Bundle {
    let (mut low, mut high) = (Vec3A::MAX, Vec3A::MIN);
    for (placement, bounds) in boxes {
        let affine = placement.affine();
        let centre = affine.transform_point3a(bounds.center);
        let reach = affine.matrix3.abs() * bounds.half_extents;
        (low, high) = (low.min(centre - reach), high.max(centre + reach));
    }
    let radius = low.distance(high) / 2.0;
    let lens = PerspectiveProjection { near: radius / 100.0, far: radius * 10.0, ..default() };
    let eye = Vec3::from(low.midpoint(high)) + Vec3::Z * radius / (lens.fov / 2.0).sin();
    (Camera3d::default(), Projection::Perspective(lens), Transform::from_translation(eye))
}

pub fn set_up_camera(
    _: On<WorldInstanceReady>,
    mut commands: Commands,
    options: Res<Options>,
    target: Res<Target>,
    cameras: Query<(Entity, &Camera)>,
    meshes: Query<(Entity, &Aabb), With<Mesh3d>>,
    transforms: TransformHelper,
) {
    let viewer = match cameras.iter().find(|(_, camera)| camera.is_active) {
        Some((entity, _)) => entity,
        None => {
            let boxes = meshes.iter().filter_map(|(entity, bounds)| {
                Some((transforms.compute_global_transform(entity).ok()?, *bounds))
            });
            commands.spawn(frame_everything(boxes)).id()
        }
    };
    commands.insert_resource(Viewer(viewer));
    if !options.cpu_culling {
        for (entity, _) in &meshes {
            commands.entity(entity).insert(NoCpuCulling);
        }
    }
    let exposure = Exposure { ev100: -(1.2 * EXPOSURE).log2() };
    commands
        .entity(viewer)
        .insert((RenderTarget::Image(target.0.clone().into()), Msaa::Off, exposure))
        .insert(ShadowLodOrigin)
        .insert_if(DepthPrepass, || options.deferred || options.prepass || options.occlusion)
        .insert_if(DeferredPrepass, || options.deferred)
        .insert_if(OcclusionCulling, || options.occlusion)
        .insert_if(NoIndirectDrawing, || !options.indirect)
        .insert_if(Bloom::NATURAL, || options.bloom);
}

pub fn turn_camera(options: Res<Options>, viewer: Res<Viewer>, mut poses: Query<&mut Transform>) {
    if let Ok(mut pose) = poses.get_mut(viewer.0) {
        pose.rotate_y(options.turn_degrees.to_radians());
    }
}

#[derive(Resource)]
pub struct Clip(pub Handle<AnimationClip>);

pub fn play_animation(
    _: On<WorldInstanceReady>,
    mut commands: Commands,
    clip: Option<Res<Clip>>,
    mut graphs: ResMut<Assets<AnimationGraph>>,
    mut players: Query<(Entity, &mut AnimationPlayer)>,
) {
    let Some(clip) = clip else { return };
    let (graph, node) = AnimationGraph::from_clip(clip.0.clone());
    let graph = graphs.add(graph);
    for (entity, mut player) in &mut players {
        player.play(node).repeat();
        commands.entity(entity).insert(AnimationGraphHandle(graph.clone()));
    }
}
