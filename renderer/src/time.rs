//! The one clock that frames know.

/// When a frame is. The renderer reads no clock to draw.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Time {
    /// Since any start that the host likes.
    pub seconds: f64,
    /// Since the frame before.
    pub step: f32,
    /// The frame's number, which seeds noise.
    pub frame: u64,
}

impl Time {
    /// Frame number `frame` of a film with `fps` frames a second.
    pub fn of_frame(frame: u64, fps: f32) -> Self {
        Self { seconds: frame as f64 / f64::from(fps), step: 1.0 / fps, frame }
    }
}
