use lavis_tutorial::{Result, Viewer};

fn draw(viewer: &mut Viewer) -> Result<bool> {
    Ok(viewer.window.draw(viewer.orbit.camera(), &viewer.settings, viewer.time)?)
}

fn main() -> Result<()> {
    lavis_tutorial::run(draw)
}
