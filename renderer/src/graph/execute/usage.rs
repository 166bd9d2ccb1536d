//! Checks imported images' usage flags. The graph gives its own images the flags that their passes need.

use ash::vk::{ImageLayout as Layout, ImageUsageFlags as Usage};

use crate::{
    Error, Result,
    graph::{declared::Declared, plan::Plan},
};

/// Refuses a pass that needs an image in a layout which the image's usage does not allow. Culled passes do not count.
pub(super) fn check_usage(plan: &Plan, declared: &Declared) -> Result<()> {
    for step in &plan.steps {
        let pass = &declared.passes[step.pass];
        for used in declared.shape.uses_of(step.pass) {
            let (any_of, cause) = match used.access.layout {
                // A pass that has no shader may use this layout for anything.
                Layout::GENERAL if pass.shader.is_some() => (Usage::STORAGE, "it lacks the usage STORAGE"),
                Layout::COLOR_ATTACHMENT_OPTIMAL => {
                    (Usage::COLOR_ATTACHMENT, "it lacks the usage COLOR_ATTACHMENT")
                }
                Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL => {
                    (Usage::DEPTH_STENCIL_ATTACHMENT, "it lacks the usage DEPTH_STENCIL_ATTACHMENT")
                }
                Layout::SHADER_READ_ONLY_OPTIMAL => {
                    (Usage::SAMPLED | Usage::INPUT_ATTACHMENT, "it lacks the usage SAMPLED")
                }
                Layout::TRANSFER_SRC_OPTIMAL => (Usage::TRANSFER_SRC, "it lacks the usage TRANSFER_SRC"),
                Layout::TRANSFER_DST_OPTIMAL => (Usage::TRANSFER_DST, "it lacks the usage TRANSFER_DST"),
                _ => continue,
            };
            let resource = used.resource as usize;
            if declared.bound[resource].image().is_some_and(|image| !image.usage().intersects(any_of)) {
                return Err(Error::Pass { pass: pass.name, resource: declared.names[resource], cause });
            }
        }
    }
    Ok(())
}
