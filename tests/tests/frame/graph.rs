//! The render graph on a real device.

use lavis::{
    Error, Result, Time,
    ash::vk::Format,
    glam::DVec3,
    graph::{Access, Graph, Image, ImageDesc, Load},
    profile::Timing,
    scene::Scene,
};
use lavis_shaders::{accumulate, bloom_downsample};
use lavis_tests::Studio;

fn run(studio: &mut Studio, declare: impl FnOnce(&mut Graph, Image)) -> Result<()> {
    studio.frame(Time::default(), |frame, target| {
        declare(frame.graph(), target);
        Ok(())
    })?;
    studio.host.finish_all()
}

/// Fills a buffer and copies it into the target: in two passes, or in one, where no barrier comes between.
#[allow(unsafe_code)]
fn fill_then_copy(graph: &mut Graph, target: Image, has_barrier: bool) {
    let scratch = graph.buffer::<[f32; 4]>("scratch", 16);
    let fill = move |recorder: &mut lavis::graph::Recorder| {
        let range = recorder.buffer(scratch)?;
        // SAFETY: the range is the buffer's own.
        unsafe { recorder.device().raw().cmd_fill_buffer(recorder.raw(), range.buffer, 0, range.range, 0) };
        Ok(())
    };
    if has_barrier {
        graph.pass("fill").buffer(scratch, Access::TRANSFER_WRITE).record(fill);
    }
    let access =
        if has_barrier { Access::TRANSFER_READ } else { Access::TRANSFER_READ | Access::TRANSFER_WRITE };
    graph.pass("copy").buffer(scratch, access).image(target, Access::TRANSFER_WRITE).record(
        move |recorder| {
            use lavis::ash::vk;
            if !has_barrier {
                fill(recorder)?;
            }
            let level =
                vk::ImageSubresourceLayers::default().aspect_mask(vk::ImageAspectFlags::COLOR).layer_count(1);
            let region = vk::BufferImageCopy::default().image_subresource(level).image_extent(vk::Extent3D {
                width: 4,
                height: 4,
                depth: 1,
            });
            let (from, to) = (recorder.buffer(scratch)?.buffer, recorder.image(target)?.raw());
            // SAFETY: the buffer holds as many texels as the image.
            unsafe {
                recorder.device().raw().cmd_copy_buffer_to_image(
                    recorder.raw(),
                    from,
                    to,
                    Access::TRANSFER_WRITE.layout,
                    &[region],
                )
            };
            Ok(())
        },
    );
}

#[test]
fn validation_objects_when_a_barrier_is_dropped() {
    let mut studio = Studio::new(Scene::new(), [4, 4]);
    run(&mut studio, |graph, target| fill_then_copy(graph, target, true)).unwrap();
    assert_eq!(studio.device.0.instance().take_validation_messages(), [""; 0]);

    // The layer objects by itself; whether the frame then runs is its choice.
    let _ = run(&mut studio, |graph, target| fill_then_copy(graph, target, false));
    let messages = studio.device.0.instance().take_validation_messages();
    assert!(
        messages.iter().any(|message| message.replace('-', "_").contains("READ_AFTER_WRITE")),
        "{messages:?}"
    );
}

#[test]
fn misuse_names_the_pass_and_the_resource_and_the_next_frame_is_sound() {
    let mut studio = Studio::new(Scene::new(), [4, 4]);
    let mix = |graph: &mut Graph, source, target| {
        graph
            .raster("mix", accumulate::Bindings { current: source, history: source, weight: 0.5 })
            .color(target, Load::Discard)
            .fullscreen();
    };
    let new = |graph: &mut Graph| graph.image("source", ImageDesc::new(Format::R8G8B8A8_UNORM, [4, 4]));
    let named = |result: Result<()>| match result {
        Err(Error::Pass { pass, resource, .. }) => (pass, resource),
        other => panic!("{other:?}"),
    };

    let mut stale = None;
    assert_eq!(
        named(run(&mut studio, |graph, target| {
            let source = *stale.insert(new(graph));
            mix(graph, source, target)
        })),
        ("mix", "source")
    );
    assert_eq!(
        named(run(&mut studio, |graph, target| mix(graph, stale.unwrap(), target))),
        ("mix", "an image")
    );
    assert_eq!(named(run(&mut studio, |graph, target| mix(graph, target, target))), ("mix", "target"));
    assert_eq!(named(run(&mut studio, |graph, target| mix(graph, target.mip(3), target))), ("mix", "target"));

    run(&mut studio, |graph, target| {
        let source = new(graph);
        graph.clear_image("clear", source, [1.0; 4]);
        mix(graph, source, target);
    })
    .unwrap();
    assert!(
        bytemuck::pod_collect_to_vec::<_, f32>(&studio.host.read().unwrap())
            .iter()
            .all(|value| *value == 1.0)
    );
}

/// The shortest of several runs, and factors far from the true ones, keep a busy machine from mattering.
#[test]
fn in_isolation_more_work_in_one_pass_is_charged_to_that_pass_alone() {
    let mut studio = Studio::new(Scene::new(), [4, 4]);
    studio.host.renderer_mut().set_timing(Timing::Isolated);
    let [light, heavy] = [128, 1024].map(|side| {
        let times = (0..6).map(|_| {
            let declared = studio.frame(Time::default(), |frame, target| {
                let graph = frame.graph();
                let mut source = graph.image("source", ImageDesc::new(Format::R8G8B8A8_UNORM, [4, 4]));
                graph.clear_image("clear", source, [1.0; 4]);
                for (name, side) in [("before", 4), ("middle", side), ("after", 4)] {
                    let next = graph.image(name, ImageDesc::new(Format::R8G8B8A8_UNORM, [side; 2]));
                    graph
                        .raster(name, bloom_downsample::Bindings { finer: source })
                        .color(next, Load::Discard)
                        .fullscreen();
                    source = next;
                }
                graph
                    .raster("last", bloom_downsample::Bindings { finer: source })
                    .color(target, Load::Discard)
                    .fullscreen();
                Ok(())
            });
            declared.unwrap();
            let passes = &studio.host.finish_oldest().unwrap().unwrap().passes;
            let time = |name| passes.iter().find(|pass| pass.name == name).unwrap().gpu_ms.unwrap();
            DVec3::new(time("before"), time("middle"), time("after"))
        });
        times.fold(DVec3::MAX, DVec3::min)
    });
    let added = heavy - light;
    assert!(added.y > 0.0 && added.x.max(added.z) < added.y / 4.0, "{light} and {heavy}");
}
