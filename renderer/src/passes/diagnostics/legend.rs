//! The legend of a debug view: its colors and their meanings, drawn in the picture's lower left corner.

use glam::{UVec2, UVec4};
use lavis_shaders::legend::Bindings;

use crate::{
    graph::{Blend, Graph, Image, Load},
    passes::common::rect,
    settings::Show,
};

/// The speed that the view of velocity shows at full strength, in pixels a frame, as its legend says.
pub const FULL_SPEED: f32 = 16.0;
/// From cold to hot, in sRGB.
const HEAT: [u32; 8] = [0x1c1c28, 0x2b50c8, 0x1fa8c8, 0x35c455, 0xe8dc30, 0xf59420, 0xe5302c, 0xffffff];
const COUNTS: &[&str] = &["0", "1", "2", "3-4", "5-8", "9-16", "17-32", "33+"];

/// Each glyph has five rows of three texels, a row to an octal digit.
const GLYPHS: &str = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ+-";
#[rustfmt::skip]
const ROWS: [u16; GLYPHS.len()] = [
    0o75557, 0o26227, 0o61247, 0o61216, 0o55711, 0o74616, 0o34757, 0o71222, 0o75757, 0o75716,
    0o25755, 0o65656, 0o34443, 0o65556, 0o74647, 0o74644, 0o34553, 0o55755, 0o72227, 0o11152, 0o55655, 0o44447, 0o57755,
    0o65555, 0o25552, 0o65644, 0o25573, 0o65655, 0o34216, 0o72222, 0o55557, 0o55552, 0o55775, 0o55255, 0o55222, 0o71247,
    0o02720, 0o00700,
];
const ADVANCE: usize = 4;
const LINE_HEIGHT: usize = 7;
const MARGIN: usize = 3;
/// A legend is enlarged once for each this many rows of the picture.
const ROWS_FOR_A_TEXEL: u32 = 300;

pub struct Legend {
    title: &'static str,
    labels: &'static [&'static str],
    colors: [u32; 8],
}

impl Legend {
    pub fn of(show: Show) -> Option<Self> {
        let (title, labels, colors): (_, &[_], _) = match show {
            Show::Overdraw => ("SURFACES", COUNTS, HEAT),
            Show::Lights => ("LAMPS", COUNTS, HEAT),
            Show::Lod => (
                "LOD",
                &["0 FULL", "1", "2", "3", "4", "5", "6", "7+"],
                [0xe5302c, 0xf59420, 0xe8dc30, 0x35c455, 0x1fa8c8, 0x2b50c8, 0x9a4fd8, 0xffffff],
            ),
            Show::Cascades => (
                "CASCADE",
                &["0", "1", "2", "3", "NONE"],
                [0xe5504c, 0x45c465, 0x4b70e8, 0xe8dc30, 0x909090, 0, 0, 0],
            ),
            Show::Velocity => (
                "PIXELS A FRAME",
                &["0", "16 RIGHT", "16 LEFT", "16 DOWN", "16 UP"],
                [0x808080, 0xff8080, 0x008080, 0x80ff80, 0x800080, 0, 0, 0],
            ),
            _ => return None,
        };
        Some(Self { title, labels, colors })
    }

    /// Its colors, as `swatches.glsl` takes them.
    pub fn swatches(&self) -> [UVec4; 2] {
        bytemuck::cast(self.colors.map(packed))
    }

    /// Draws nothing if it would span more than half of the picture's width or height.
    pub fn draw(&self, graph: &mut Graph, picture: Image) {
        let ((width, texels), size) = (self.texels(), picture.size());
        let scale = size[1].div_ceil(ROWS_FOR_A_TEXEL);
        let extent = [width as u32 * scale, (texels.len() / width) as u32 * scale];
        if 2 * extent[0] > size[0] || 2 * extent[1] > size[1] {
            return;
        }
        let corner = [0, size[1] - extent[1]];
        let bindings = Bindings {
            corner: UVec2::from(corner).as_ivec2(),
            width: width as i32,
            scale: scale as i32,
            texels: graph.data("legend", &texels),
        };
        let area = rect(corner, extent);
        graph.raster("legend", bindings).color(picture, Load::Keep(Blend::Replace)).area(area).fullscreen();
    }

    /// Its width, and its texels row by row.
    fn texels(&self) -> (usize, Vec<u32>) {
        let columns = self.labels.iter().map(|label| label.len() + 2).fold(self.title.len(), usize::max);
        let width = columns * ADVANCE + 2 * MARGIN;
        let mut texels = vec![packed(0); width * ((1 + self.labels.len()) * LINE_HEIGHT + 2 * MARGIN - 2)];
        let mut stamp = |left: usize, line: usize, rows: u16, color: u32| {
            for bit in (0..15).filter(|bit| rows >> (14 - bit) & 1 != 0) {
                texels[(MARGIN + line * LINE_HEIGHT + bit / 3) * width + MARGIN + left + bit % 3] =
                    packed(color);
            }
        };
        for (line, text) in [self.title].iter().chain(self.labels).enumerate() {
            let indent = if line == 0 { 0 } else { 2 };
            for (column, glyph) in
                text.chars().enumerate().filter_map(|(column, it)| Some((column, GLYPHS.find(it)?)))
            {
                stamp((indent + column) * ADVANCE, line, ROWS[glyph], 0xffffff);
            }
            (0..indent).for_each(|half| stamp(3 * half, line, 0o77777, self.colors[line - 1]));
        }
        (width, texels)
    }
}

/// From the way that colors are written to `unpackUnorm4x8`'s order.
fn packed(color: u32) -> u32 {
    (color << 8 | 0xff).swap_bytes()
}
