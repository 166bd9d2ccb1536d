//! The options that every command which draws shares.

mod look;
mod materials;

use clap::{ArgMatches, Args, parser::ValueSource};
use lavis::{
    glam::DVec3,
    graph::Switches,
    profile::{Counting, Timing},
};

use crate::parse;
pub use look::Look;
pub use materials::{Materials, read_material};

#[derive(Clone, clap::Args)]
pub struct Options {
    #[command(flatten)]
    pub shot: Shot,
    #[command(flatten)]
    pub look: Look,
    #[command(flatten)]
    pub materials: Materials,
    #[command(flatten)]
    pub machine: Machine,
    #[command(flatten)]
    pub optimizations: Optimizations,
}

/// A shared option as it was typed: its long name, and its value unless it is a flag.
pub struct Typed {
    pub name: String,
    value: Option<String>,
}

impl Typed {
    /// Those on a command line, to be handed on to another process.
    pub fn all(matches: &ArgMatches) -> Vec<Self> {
        let mut typed = Vec::new();
        for option in Options::augment_args(clap::Command::default()).get_arguments() {
            let (id, name) = (option.get_id().as_str(), option.get_long().unwrap_or_default());
            if matches.value_source(id) == Some(ValueSource::CommandLine) {
                typed.extend(matches.get_raw(id).into_iter().flatten().map(|value| Self {
                    name: name.into(),
                    value: option.get_action().takes_values().then(|| value.to_string_lossy().into()),
                }));
            }
        }
        typed
    }

    pub fn word(&self) -> String {
        format!("--{}{}", self.name, self.value.as_ref().map(|value| format!("={value}")).unwrap_or_default())
    }
}

/// What is seen, from where and when.
#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Scene and camera")]
pub struct Shot {
    /// In pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = parse::size)]
    pub size: [u32; 2],
    /// One of the file's scenes
    #[arg(long, value_name = "NAME|INDEX")]
    pub scene: Option<String>,
    /// One of the file's material variants
    #[arg(long, value_name = "NAME|INDEX")]
    pub variant: Option<String>,
    /// One of the file's cameras; by default its first, or else a view of all of the scene
    #[arg(long, value_name = "NAME|INDEX")]
    pub camera: Option<String>,
    /// Where the camera stands; Y is up
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = parse::point)]
    pub eye: Option<DVec3>,
    /// What the camera looks at
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = parse::point)]
    pub target: Option<DVec3>,
    /// The camera's vertical angle
    #[arg(long, value_name = "DEGREES", allow_negative_numbers = true, value_parser = parse::within(0.01..=179.0))]
    pub fov: Option<f32>,
    /// Play the animation up to this time; without it, `render` shows the rest pose
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true, value_parser = parse::within(-1e9..=1e9))]
    pub time: Option<f32>,
    /// The animation to play; by default the first
    #[arg(long, value_name = "NAME|INDEX")]
    pub animation: Option<String>,
    /// Give a VRM model one of its expressions, at a weight from 0 to 1; by default 1
    #[arg(long, value_name = "NAME[=WEIGHT]", value_parser = parse::weighted)]
    pub expression: Vec<(String, f32)>,
    /// Changes to the scene, and a camera, as the viewer saves them
    #[arg(long, value_name = "FILE.json")]
    pub edits: Option<std::path::PathBuf>,
    /// Whether the scene is to be edited by hand, so that all of its nodes are needed.
    #[arg(skip)]
    pub is_editable: bool,
    /// Whether the first picture matters more than that every run gives the same one.
    #[arg(skip)]
    pub is_real_time: bool,
    /// Whether the default view must hold the scene from every side, as on a turntable.
    #[arg(skip)]
    pub from_all_sides: bool,
}

impl Shot {
    pub fn needs_nodes(&self) -> bool {
        self.is_editable || self.edits.is_some()
    }
}

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Device and profiling")]
pub struct Machine {
    /// One of those that `lavis devices` lists; by default the likely fastest
    #[arg(long, value_name = "INDEX|NAME")]
    pub device: Option<String>,
    /// Run under Vulkan's validation layer, synchronization included, and exit with 3 if it objects
    #[arg(long)]
    pub validate: bool,
    /// Put full barriers round each pass, so that none is blamed for a neighbor's work
    #[arg(long)]
    pub isolate: bool,
    /// Count triangles, fragments, culling and lamps in every frame, for Tracy's plots; this adds passes
    #[arg(long)]
    pub count: bool,
    /// Start once a Tracy viewer has connected, so that loading is captured too
    #[arg(long)]
    pub wait_for_tracy: bool,
    /// Whether the driver is to be asked what it made of each pipeline.
    #[arg(skip)]
    pub describes_pipelines: bool,
}

impl Machine {
    pub fn counting(&self, wants_counts: bool) -> Counting {
        if self.count || wants_counts { Counting::All } else { Counting::Off }
    }

    pub fn timing(&self, wants_times: bool) -> Timing {
        match (self.isolate, wants_times) {
            (true, _) => Timing::Isolated,
            (false, true) => Timing::Overlapped,
            (false, false) => Timing::Off,
        }
    }
}

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Switches that change the cost and never the picture")]
pub struct Optimizations {
    /// Turn off aliasing: give each transient image and buffer memory of its own
    #[arg(long)]
    no_sharing: bool,
    /// Put a full barrier before each pass
    #[arg(long)]
    full_barriers: bool,
    /// Turn off frustum and occlusion culling
    #[arg(long)]
    no_culling: bool,
    /// Let one draw span materials, if the device can; by default only in a scene that has many
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    bindless: Option<bool>,
    /// Trace rays with VK_KHR_ray_query, if the device has it; false forces the software BVH
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    ray_query: Option<bool>,
    /// Compact long runs of draws, if the device has drawIndirectCount; by default only on a GPU
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    indirect_count: Option<bool>,
    /// How `samples --all` finds the pass that crashes a driver.
    #[arg(long = "most-passes", hide = true)]
    max_passes: Option<u64>,
    /// Wait for each frame before starting the next
    #[arg(long)]
    pub one_frame_in_flight: bool,
}

impl Optimizations {
    pub fn switches(&self) -> Switches {
        let mut switches = Switches::default();
        (switches.no_sharing, switches.full_barriers, switches.no_culling) =
            (self.no_sharing, self.full_barriers, self.no_culling);
        (switches.bindless, switches.ray_query, switches.max_passes) =
            (self.bindless, self.ray_query, self.max_passes);
        switches.indirect_count = self.indirect_count;
        switches
    }
}
