//! Cel shading and outlines (ink).

use super::{Picture, choice, group};

group! {
    /// Cel shading.
    #[doc(alias("cel shading", "NPR"))]
    pub struct Toon {
        /// Pairs of N·L and a fraction of the light that applies from there upward; 0 below the first.
        #[schemars(length(min = 1, max = 8))]
        pub bands: Vec<[f32; 2]> = vec![[0.2, 0.2], [0.4, 0.4], [0.5, 1.0]],
        /// An sRGB picture of that fraction, read left to right by N·L from 0 to 1, in place of the bands.
        pub ramp: Option<Picture> = None,
        /// The width of each step, in N·L. At 0 it is one pixel.
        #[schemars(range(min = 0.0, max = 1.0))]
        pub softness: f32 = 0.0,
        /// Tints the fraction of the light that the bands hold back; black leaves the shade to ambient light.
        #[schemars(inner(range(min = 0.0, max = 1.0)))]
        pub shade_color: [f32; 3] = [0.0; 3],
        /// How far ambient light in the shade takes the surface's own hue, so that the shade is deep and not muddy.
        #[schemars(range(min = 0.0, max = 1.0))]
        pub keep_hue: f32 = 0.75,
        /// How several lights are banded.
        pub lights: Banding = Banding::Each,
        /// The strength of the rim light along silhouettes; 0 is off.
        #[schemars(range(min = 0.0, max = 4.0))]
        pub rim: f32 = 0.0,
        /// The rim's linear color.
        #[schemars(inner(range(min = 0.0, max = 1.0)))]
        pub rim_color: [f32; 3] = [1.0; 3],
        /// The N·V below which the rim shows.
        #[schemars(range(min = 0.0, max = 1.0))]
        pub rim_width: f32 = 0.35,
        /// The strength of the stepped highlight; 0 is off.
        #[schemars(range(min = 0.0, max = 4.0))]
        pub specular: f32 = 0.0,
        /// The highlight's radius, in degrees of the normal.
        #[schemars(range(min = 0.0, max = 60.0))]
        pub specular_size: f32 = 10.0,
    }
}

choice! {
    /// How several lights are banded.
    pub enum Banding {
        /// Each has bands of its own, in its own color.
        Each,
        /// They are summed, and banded once.
        Summed,
    }
}

choice! {
    /// An outline method.
    pub enum OutlineMethod {
        /// Screen-space edge detection on depth, normal and object.
        Edges,
        /// An inverted hull: back faces, pushed outward.
        #[doc(alias = "inverted hull")]
        Hull,
        /// A wireframe of the back faces.
        Wire,
    }
}

choice! {
    /// A filter that finds edges in depth.
    pub enum Kernel {
        /// Sobel, 3×3.
        Sobel3,
        /// Sobel, 5×5.
        Sobel5,
        /// Prewitt, 3×3.
        Prewitt3,
        /// Prewitt, 5×5.
        Prewitt5,
    }
}

group! {
    /// Outlines, or ink lines.
    #[doc(alias("ink", "edge detection"))]
    pub struct Outline {
        /// Whether surfaces are inked.
        pub enabled: bool = false,
        /// Whether a material that names its own method, as MToon's do, is inked even when the rest are not.
        pub own: bool = true,
        /// The outline method.
        pub method: OutlineMethod = OutlineMethod::Edges,
        /// The ink's linear color and opacity.
        #[schemars(inner(range(min = 0.0, max = 1.0)))]
        pub color: [f32; 4] = [0.0, 0.0, 0.0, 1.0],
        /// How far the ink is multiplied by the color of the surface, for `edges` and `hull`.
        #[schemars(range(min = 0.0, max = 1.0))]
        pub tint: f32 = 0.0,
        /// In pixels, for `edges` and `wire`.
        #[schemars(range(min = 0.0, max = 16.0))]
        pub width: f32 = 2.0,
        /// The width as a fraction of the picture's height, in place of `width`, so that a look holds at any size.
        #[schemars(range(min = 0.0, max = 0.03))]
        pub relative_width: Option<f32> = None,
        /// How far `edges` thin out where detail crowds, and on what is thinner than they are; 0 is not at all.
        #[schemars(range(min = 0.0, max = 1.0))]
        pub thinning: f32 = 1.0,
        /// Under TAA, lines are drawn apart at this many times the size, and stay sharp in motion. At 1 TAA blurs them.
        #[schemars(range(min = 1.0, max = 2.0))]
        pub supersample: f32 = 1.5,
        /// In world units, for `hull`; unset, it follows the view's scale.
        #[schemars(range(min = 0.0, max = 1e6))]
        pub thickness: Option<f32> = None,
        /// The distance at which `edges` and `wire` have thinned to nothing, starting from half of it.
        #[schemars(range(min = 0.0, max = 1e6))]
        pub fade: Option<f32> = None,
        /// The filter that finds edges.
        pub kernel: Kernel = Kernel::Sobel3,
        /// The step in depth that is inked, as a fraction of the distance.
        #[schemars(range(min = 0.0001, max = 1.0))]
        pub depth_threshold: f32 = 0.02,
        /// The crease that is inked, in degrees.
        #[schemars(range(min = 1.0, max = 180.0))]
        pub normal_threshold: f32 = 50.0,
        /// The fraction of the width that lines at steps in depth get; 0 is none.
        #[schemars(range(min = 0.0, max = 1.0))]
        pub depths: f32 = 1.0,
        /// The fraction of the width that lines at creases get; 0 is none.
        #[schemars(range(min = 0.0, max = 1.0))]
        pub normals: f32 = 1.0,
        /// The fraction of the width that lines between objects get; 0 is none.
        #[schemars(range(min = 0.0, max = 1.0))]
        pub objects: f32 = 1.0,
        /// The fraction that lines between different materials get, where that is more than `objects`.
        #[schemars(range(min = 0.0, max = 1.0))]
        pub materials: f32 = 0.0,
    }
}

impl Outline {
    /// In a picture of this height.
    pub(crate) fn width_in_pixels(&self, height: f32) -> f32 {
        self.relative_width.map_or(self.width, |fraction| fraction * height)
    }
}

group! {
    /// Brush strokes for outlines.
    pub struct Brush {
        /// Whether `edges` are drawn as with a brush.
        pub enabled: bool = false,
        /// How far a line narrows toward its ends.
        #[schemars(range(min = 0.0, max = 1.0))]
        pub taper: f32 = 1.0,
        /// The fraction by which a line swells and thins along its length.
        #[schemars(range(min = 0.0, max = 1.0))]
        pub pressure: f32 = 0.6,
        /// How far a line strays from its edge, in line widths.
        #[schemars(range(min = 0.0, max = 1.5))]
        pub wobble: f32 = 0.6,
        /// Whether the lines are drawn anew twelve times a second, as in animation on twos.
        pub boil: bool = false,
    }
}
