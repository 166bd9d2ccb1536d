//! The contract of `docs/embedding.md`, held by a host that has only the library, under synchronization validation.
#![cfg(test)]

mod shaders {
    include!(concat!(env!("OUT_DIR"), "/shaders.rs"));
}

use std::sync::Arc;

use lavis::{
    Canvas, Error, Renderer, Result, Stage, Time, View,
    ash::vk::{Format, ImageUsageFlags as Usage},
    glam::{Affine3A, Vec3, Vec4},
    gpu::{self, Access, Adapter, Commands, Device, HostDevice, ImageDesc, InstanceOptions, MemoryLocation},
    graph::{Executor, Graph, Image, Load, Ticket},
    scene::{Camera, Custom, Instance, Material, Mesh, shapes},
    settings::Settings,
};

/// It owns the device, and lends it. Its picture is one pixel.
struct Host {
    target: Arc<gpu::Image>,
    pixel: Arc<gpu::Buffer>,
    lent: Arc<Device>,
    owner: Arc<Device>,
}

impl Host {
    fn new() -> Result<Self> {
        let mut options = InstanceOptions::default();
        options.validate = true;
        let instance = gpu::Instance::new(&options)?;
        let adapter: Adapter = instance.choose_adapters(None)?.remove(0);
        let owner = Device::new(instance.clone(), adapter, &Default::default())?;
        let handles =
            HostDevice::new(owner.raw().clone(), owner.adapter().raw, *owner.queue(), owner.queue_family());
        // SAFETY: the owner has the required features, and is dropped last.
        let lent = unsafe { Device::borrowed(instance, handles) }?;
        let desc = ImageDesc::new(Format::R32G32B32A32_SFLOAT, [1, 1]);
        let target =
            Arc::new(gpu::Image::new(&lent, "target", desc, Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC)?);
        let pixel = Arc::new(gpu::Buffer::new(&lent, "pixel", 16, MemoryLocation::GpuToCpu)?);
        Ok(Self { target, pixel, lent, owner })
    }

    fn import(&self, graph: &mut Graph) -> Image {
        graph.import_image("target", &self.target, Access::DISCARD, Access::TRANSFER_READ)
    }

    fn read_back(&self, graph: &mut Graph, target: Image) {
        let pixel = graph.import_buffer("pixel", &self.pixel, Access::DISCARD, Access::HOST_READ);
        graph.read_image("read back", target, pixel);
    }

    /// Records a frame of `renderer`, and does not submit it.
    fn record(
        &self,
        renderer: &mut Renderer,
        passes: fn(&mut Graph, &mut Canvas),
    ) -> Result<(Commands, Ticket)> {
        let (mut commands, mut settings) = (Commands::new(&self.lent, "frame")?, Settings::default());
        settings
            .merge_json(r#"{"aa": "none", "env": {"source": [0, 0, 0]}, "bloom": {"enabled": false}}"#)
            .unwrap();
        let mut frame = renderer.begin_frame(Time::default())?;
        let target = self.import(frame.graph());
        frame.draw_with(
            &View::new(Camera::looking_at(Vec3::Z * 3.0, Vec3::ZERO), target),
            &settings,
            passes,
        )?;
        self.read_back(frame.graph(), target);
        // SAFETY: the commands are recording, and the tests submit frames in this order or abandon them.
        let ticket = unsafe { frame.record(commands.begin()?) }?;
        Ok((commands, ticket))
    }

    /// Three frames in flight at once, and the last one's color.
    fn draw(&mut self, renderer: &mut Renderer, passes: fn(&mut Graph, &mut Canvas)) -> Result<Vec3> {
        let mut in_flight = Vec::new();
        for _ in 0..3 {
            let (mut commands, ticket) = self.record(renderer, passes)?;
            // SAFETY: the ticket keeps what the frame uses.
            unsafe { commands.submit(None, None) }?;
            in_flight.push((commands, ticket));
        }
        for (mut commands, ticket) in in_flight {
            commands.wait()?;
            // SAFETY: its fence has signalled.
            unsafe { renderer.finish(ticket) }?;
        }
        Ok(self.color())
    }

    fn color(&mut self) -> Vec3 {
        let bytes = Arc::get_mut(&mut self.pixel).and_then(gpu::Buffer::mapped).expect("no frame holds it");
        let color = Vec3::from_slice(
            &bytes.as_chunks().0.iter().map(|it| f32::from_ne_bytes(*it)).collect::<Vec<_>>(),
        );
        assert_eq!(self.owner.instance().take_validation_messages(), [""; 0]);
        color
    }

    fn cube(&self, material: Material) -> Result<Renderer> {
        let mut renderer = Renderer::new(&self.lent)?;
        let scene = renderer.scene_mut();
        let (mesh, material) =
            (scene.add_mesh(Mesh::new(shapes::cuboid(Vec3::ONE))?), scene.add_material(material)?);
        scene.add_instance(Instance::new(mesh, material, Affine3A::IDENTITY))?;
        Ok(renderer)
    }
}

#[test]
fn an_abandoned_frame_loses_no_upload_and_another_thread_may_go_on() -> Result<()> {
    let mut host = Host::new()?;
    let mut renderer = host.cube(Material::unlit(Vec3::X))?;
    let (_, ticket) = host.record(&mut renderer, |_, _| {})?;
    // SAFETY: its commands are gone.
    unsafe { renderer.abandon(ticket) }?;
    let color = std::thread::scope(|threads| threads.spawn(|| host.draw(&mut renderer, |_, _| {})).join());
    assert_eq!(color.unwrap()?, Vec3::X);
    Ok(())
}

#[test]
fn a_pass_of_its_own_takes_the_place_of_the_lighting() -> Result<()> {
    let mut host = Host::new()?;
    let mut renderer = host.cube(Material::unlit(Vec3::X))?;
    let distance = host.draw(&mut renderer, |graph, canvas| {
        if canvas.stage == Stage::Solid {
            canvas.lit = graph.image_like("distances", canvas.lit);
            let bindings = shaders::distance::Bindings { view: canvas.view, depth: canvas.depth };
            graph.raster("distance", bindings).color(canvas.lit, Load::Discard).fullscreen();
        }
    })?;
    assert!(distance.abs_diff_eq(Vec3::splat(2.5), 0.005), "{distance}");
    Ok(())
}

#[test]
fn a_material_of_its_own_is_drawn() -> Result<()> {
    let (mut host, mut custom) = (Host::new()?, Custom::new(&shaders::swapped::MATERIAL));
    custom.parameters[0].x = 0.5;
    let mut renderer = host.cube(Material::unlit(Vec3::X).with(|it| it.custom = Some(custom)))?;
    assert!(host.draw(&mut renderer, |_, _| {})?.abs_diff_eq(Vec3::Z * 0.5, 0.005));
    Ok(())
}

#[test]
fn misuse_names_the_pass_and_the_resource_and_the_next_frame_is_sound() -> Result<()> {
    let mut host = Host::new()?;
    let mut renderer = host.cube(Material::unlit(Vec3::Y))?;
    let refused = host.draw(&mut renderer, |graph, canvas| {
        let bindings = shaders::distance::Bindings {
            view: canvas.view,
            depth: graph.image_like("unwritten", canvas.depth),
        };
        graph.raster("distance", bindings).color(canvas.lit, Load::Discard).fullscreen();
    });
    assert!(
        matches!(refused, Err(Error::Pass { pass: "distance", resource: "unwritten", .. })),
        "{refused:?}"
    );
    assert_eq!(host.draw(&mut renderer, |_, _| {})?, Vec3::Y);
    Ok(())
}

#[test]
fn the_graph_works_with_no_renderer() -> Result<()> {
    let mut host = Host::new()?;
    let (mut executor, mut commands) = (Executor::new(&host.lent), Commands::new(&host.lent, "frame")?);
    let (mut graph, color) = (executor.begin_frame(), Vec4::new(0.25, 0.5, 2.0, 1.0));
    let target = host.import(&mut graph);
    graph.raster("paint", shaders::flat_color::Bindings { color }).color(target, Load::Discard).fullscreen();
    host.read_back(&mut graph, target);
    // SAFETY: the commands are recorded once, submitted, and waited for before the frame is finished.
    unsafe {
        let ticket = graph.record(commands.begin()?)?;
        commands.submit(None, None)?;
        commands.wait()?;
        executor.finish(ticket)?;
    }
    assert_eq!(host.color(), color.truncate());
    Ok(())
}

#[test]
fn a_ticket_finishes_the_frames_before_it_or_abandons_those_after_it() -> Result<()> {
    let mut host = Host::new()?;
    let mut renderer = host.cube(Material::unlit(Vec3::X))?;
    let ((_, first), (_, second)) =
        (host.record(&mut renderer, |_, _| {})?, host.record(&mut renderer, |_, _| {})?);
    // SAFETY: their commands are gone.
    unsafe {
        renderer.abandon(first)?;
        assert!(matches!(renderer.abandon(second), Err(Error::Misuse(_))));
    }
    let (mut early, mut late) =
        (host.record(&mut renderer, |_, _| {})?, host.record(&mut renderer, |_, _| {})?);
    // SAFETY: both are submitted in order, and the later one's fence covers both.
    unsafe {
        early.0.submit(None, None)?;
        late.0.submit(None, None)?;
        late.0.wait()?;
        renderer.finish(late.1)?;
    }
    assert_eq!(host.color(), Vec3::X);
    assert_eq!(host.draw(&mut renderer, |_, _| {})?, Vec3::X);
    Ok(())
}
