//! Small graphs on a device, under the validation layer.

use std::sync::Arc;

use ash::vk::{Format, FormatFeatureFlags, ImageUsageFlags as Usage};

use crate::{
    Error, Result,
    gpu::{self, Commands, Device, Instance, InstanceOptions},
    graph::{Access, Executor, Graph, Image, ImageDesc},
};

fn open_device() -> Arc<Device> {
    let instance = Instance::new(&InstanceOptions { validate: true, ..Default::default() }).unwrap();
    let adapter = instance.choose_adapters(None).unwrap().remove(0);
    Device::new(instance, adapter, &Default::default()).unwrap()
}

/// Runs a frame that imports one new image.
fn run(
    device: &Arc<Device>,
    format: Format,
    usage: Usage,
    declare: impl FnOnce(&mut Graph, Image),
) -> Result<()> {
    let image = Arc::new(gpu::Image::new(device, "imported", ImageDesc::new(format, [4, 4]), usage)?);
    let (mut executor, mut commands) = (Executor::new(device), Commands::new(device, "frame")?);
    let mut graph = executor.begin_frame();
    let imported = graph.import_image("imported", &image, Access::NONE, Access::NONE);
    declare(&mut graph, imported);
    // SAFETY: the frame is submitted once, and waited for before it is finished.
    unsafe {
        let ticket = graph.record(commands.begin()?)?;
        commands.submit(None, None)?;
        commands.wait()?;
        executor.finish(ticket)?;
    }
    assert_eq!(device.instance().take_validation_messages(), Vec::<String>::new());
    Ok(())
}

#[test]
fn an_imported_image_needs_the_usage_of_the_passes_that_run() {
    let (device, format) = (open_device(), Format::R8G8B8A8_UNORM);
    let refusal =
        run(&device, format, Usage::SAMPLED, |graph, image| graph.clear_image("clear", image, [0.0; 4]));
    assert!(matches!(
        refusal,
        Err(Error::Pass { pass: "clear", resource: "imported", cause: "it lacks the usage TRANSFER_DST" })
    ));
    run(&device, format, Usage::TRANSFER_DST, |graph, image| {
        graph.clear_image("clear", image, [0.0; 4]);
        let unused = graph.image_like("unused", image);
        graph.copy_image("culled", image, unused);
    })
    .unwrap();
}

#[test]
fn an_image_with_depth_and_stencil_is_not_cleared_as_color() {
    let device = open_device();
    let is_supported =
        |format: &Format| device.format_features(*format).contains(FormatFeatureFlags::TRANSFER_DST);
    let format =
        [Format::D32_SFLOAT_S8_UINT, Format::D24_UNORM_S8_UINT].into_iter().find(is_supported).unwrap();
    let usage = Usage::TRANSFER_DST | Usage::DEPTH_STENCIL_ATTACHMENT;
    run(&device, format, usage, |graph, image| graph.clear_image("clear", image, [0.5; 4])).unwrap();
}
