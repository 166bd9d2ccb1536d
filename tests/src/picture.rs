use lavis::glam::{Vec3, Vec4};
use lavis_platform::Pixels;

/// A picture with straight alpha, top row first.
#[derive(Clone, PartialEq)]
pub struct Picture {
    /// Width and height.
    pub size: [u32; 2],
    /// Row after row.
    pub pixels: Vec<Vec4>,
}

impl Picture {
    /// From a headless target's bytes.
    pub fn decode(size: [u32; 2], kind: Pixels, bytes: &[u8]) -> Self {
        let pixels = match kind {
            Pixels::Srgb8 => {
                bytes.as_chunks().0.iter().map(|pixel| Vec4::from(pixel.map(f32::from)) / 255.0).collect()
            }
            _ => bytemuck::pod_collect_to_vec(bytes),
        };
        Self { size, pixels }
    }

    /// One pixel's color and alpha.
    pub fn rgba(&self, x: u32, y: u32) -> Vec4 {
        self.pixels[(y * self.size[0] + x) as usize]
    }

    /// One pixel's color.
    pub fn rgb(&self, x: u32, y: u32) -> Vec3 {
        self.rgba(x, y).truncate()
    }

    /// The color in the middle.
    pub fn center(&self) -> Vec3 {
        self.rgb(self.size[0] / 2, self.size[1] / 2)
    }

    /// The mean color.
    pub fn mean(&self) -> Vec3 {
        self.pixels.iter().map(|pixel| pixel.truncate()).sum::<Vec3>() / self.pixels.len() as f32
    }

    /// How many pixels pass a test.
    pub fn count(&self, passes: impl Fn(Vec4) -> bool) -> usize {
        self.pixels.iter().filter(|pixel| passes(**pixel)).count()
    }

    /// How many pixels differ from another picture's by more than `tolerance` in some channel.
    pub fn differences(&self, other: &Self, tolerance: f32) -> usize {
        assert_eq!(self.size, other.size);
        self.pixels.iter().zip(&other.pixels).filter(|(a, b)| !a.abs_diff_eq(**b, tolerance)).count()
    }

    /// NVIDIA's mean FLIP error against another picture. Both must be in sRGB.
    pub fn flip(&self, other: &Self) -> f32 {
        let image = |picture: &Self| {
            let bytes = picture
                .pixels
                .iter()
                .flat_map(|pixel| (pixel.truncate() * 255.0).round().as_u8vec3().to_array());
            nv_flip::FlipImageRgb8::with_data(picture.size[0], picture.size[1], &bytes.collect::<Vec<_>>())
        };
        let errors = nv_flip::flip(image(other), image(self), nv_flip::DEFAULT_PIXELS_PER_DEGREE).to_vec();
        errors.iter().sum::<f32>() / errors.len() as f32
    }

    /// Writes it to `target/pictures/NAME.png`, to be looked at, with a gamma of 2.2 if it is linear.
    pub fn save(&self, name: &str, is_linear: bool) {
        let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../target/pictures");
        std::fs::create_dir_all(&folder).unwrap();
        let gamma = if is_linear { 2.2 } else { 1.0 };
        let encode = |x, y| {
            (self.rgb(x, y).powf(1.0 / gamma).extend(self.rgba(x, y).w) * 255.0)
                .round()
                .to_array()
                .map(|v| v as u8)
        };
        let image = image::RgbaImage::from_fn(self.size[0], self.size[1], |x, y| encode(x, y).into());
        image.save(folder.join(format!("{name}.png"))).unwrap();
    }
}
