//! The places in a frame at which a host adds passes of its own.

use crate::{
    Error,
    graph::{Buffer, Graph, Image},
    passes::{World, view::View},
};

/// A place in the frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stage {
    /// Solid surfaces and the sky are lit and inked. It comes in every view, reflections too.
    Solid,
    /// Water, glass and blended surfaces are drawn as well. It comes in every view, reflections too.
    SeeThrough,
    /// Temporal anti-aliasing and the blurs are done; bloom and tone mapping are next. It comes once.
    Lens,
}

/// The picture as it stands at a stage.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Canvas {
    /// Which stage.
    pub stage: Stage,
    /// Exposed radiance, premultiplied by the coverage in alpha. Draw into it, or set this to an image
    /// [like](Graph::image_like) it; passes that only the old one needed then do not run.
    pub lit: Image,
    /// Reversed: 1 is near.
    pub depth: Image,
    /// What a shader that includes `common/view.glsl` takes as `view`.
    pub view: Buffer,
    /// Whether the view is a mirror's.
    pub is_reflection: bool,
}

impl Stage {
    /// Lets the host add its passes, and returns the radiance to go on with.
    pub(crate) fn reach<'a>(
        self,
        graph: &mut Graph<'a>,
        world: World<'a, '_>,
        view: &View,
        lit: Image,
        depth: Image,
    ) -> Image {
        let is_reflection = view.point.clip_plane.is_some();
        let mut canvas = Canvas { stage: self, lit, depth, view: view.uniform, is_reflection };
        world.host_passes.borrow_mut()(graph, &mut canvas);
        if (canvas.lit.size(), graph.format(canvas.lit)) == (lit.size(), graph.format(lit)) {
            return canvas.lit;
        }
        graph.fail(Error::Misuse(format!("at stage {self:?}, `lit` must keep its size and format")));
        lit
    }
}
