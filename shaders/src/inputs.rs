//! Stage inputs: the values that Lavis's includes are bound by. Each is what one stage of the frame hands on.
//!
//! An include names its value with `#pragma lavis_input`. The hidden fields are that include's resources and
//! constants. They change with the renderer, so a host passes these values on and never builds one.

use crate::{Buffer, Image, Member};

macro_rules! stage_input {
    ($(#[$meta:meta])* $name:ident { $($(#[$doc:meta])* pub $public:ident: $kind:ty,)* } { $($field:ident: $type:ty,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug)]
        pub struct $name {
            $($(#[$doc])* pub $public: $kind,)*
            $(#[doc(hidden)] pub $field: $type,)*
        }

        impl $name {
            /// The field of that name, for a shader that is reflected at run time.
            #[doc(hidden)]
            pub fn member(&self, name: &str) -> Option<Member> {
                match name {
                    $(stringify!($public) => Some(self.$public.into()),)*
                    $(stringify!($field) => Some(self.$field.into()),)*
                    _ => None,
                }
            }
        }
    };
}

stage_input! {
    /// The GPU scene's instances and materials: `scene`, for `lib/scene.glsl` and `lib/material.glsl`.
    SceneTables {} {
        instances: Buffer,
        appearances: Buffer,
        materials: Buffer,
    }
}

stage_input! {
    /// The opaque surface under each pixel: `gbuffer`, for `lib/gbuffer.glsl`.
    GBuffer {
        /// `D32_SFLOAT`, reversed: 1 is near, and 0 means no surface.
        pub depth: Image,
    } {
        surfaces: Image,
    }
}

stage_input! {
    /// Motion vectors and the last frame's camera: `velocity`, for `lib/velocity.glsl`.
    #[doc(alias = "motion vectors")]
    Velocity {} {
        reprojection: Buffer,
        object_velocity: Image,
        has_object_velocity: bool,
    }
}

stage_input! {
    /// The sun, the lamps and their clusters: `lights`, for `lib/lights.glsl`.
    Lights {} {
        sun: Buffer,
        has_sun: bool,
        lamps: Buffer,
        has_lamps: bool,
        has_aimed_lamps: bool,
        has_light_layers: bool,
        clustering: Buffer,
        clusters: Buffer,
        is_clustered: bool,
    }
}

stage_input! {
    /// The sun's cascades and the lamps' atlas: `shadows`, for `lib/shadows.glsl` and the light loop.
    #[doc(alias = "CSM")]
    ShadowMaps {
        /// Reversed depth, with a layer for each cascade; one blank texel if the sun casts no shadow.
        pub sun_maps: Image,
        /// Reversed depth, with a layer for each lamp that casts; one blank texel if none does.
        pub lamp_atlas: Image,
    } {
        lamp_shadows: Buffer,
        lamp_layers: Buffer,
        sun_mask: Image,
        lamp_masks: Image,
        sun_tints: Image,
        lamp_tints: Image,
        shadow_flags: u32,
    }
}

stage_input! {
    /// Image-based lighting: `ibl`, for `lib/ibl.glsl`.
    Ibl {} {
        environment: Buffer,
        environment_summary: Buffer,
        environment_atlas: Image,
        environment_panorama: Image,
        is_environment_uniform: bool,
        dfg_lut: Image,
    }
}

stage_input! {
    /// Indirect diffuse and specular light, traced or from IBL: `indirect`, for `lib/indirect.glsl`.
    IndirectLight {} {
        flags: u32,
        ssao_image: Image,
        diffuse_image: Image,
        specular_image: Image,
        light_volume: Image,
        light_volume_range: Buffer,
    }
}

stage_input! {
    /// Which shading models are in use, and the toon model's tables: `models`, for `lib/shade.glsl`.
    ShadingModels {} {
        has_pbr: bool,
        has_toon: bool,
        toon: Buffer,
        toon_ramps: Image,
        cels: Buffer,
        cel_rows: Buffer,
        toon_switches: u32,
    }
}

stage_input! {
    /// The fog, and the froxel volume of the light in it.
    #[doc(hidden)]
    FogVolume {} {
        medium: Buffer,
        froxels: Image,
        kind: u32,
    }
}

stage_input! {
    /// The scene as rays see it: `rays`, for `lib/trace.glsl`.
    #[doc(alias = "acceleration structure", alias = "BVH", alias = "TLAS")]
    RayScene {} {
        uses_ray_query: bool,
        tlas: Buffer,
        bvh_nodes: Buffer,
        bvh_triangles: Buffer,
        ray_instances: Buffer,
        ray_indices: Buffer,
        rigid_positions: Buffer,
        rigid_frames: Buffer,
        rigid_attributes: Buffer,
        posed_positions: Buffer,
        posed_frames: Buffer,
        posed_attributes: Buffer,
        pooled_textures: Buffer,
        pooled_texels: Buffer,
        scene_features: u32,
        scene_maps: u32,
        scene_has_alpha: bool,
        scene_has_layers: bool,
    }
}
