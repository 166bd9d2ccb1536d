//! `lavis devices`.

use std::io::Write;

use lavis::{
    ash::vk,
    gpu::{Adapter, Instance},
};

use crate::exit::Printer;

pub fn run() -> anyhow::Result<()> {
    let instance = Instance::new(&Default::default())?;
    let default = instance.choose_adapters(None).ok().map(|usable| usable[0].index);
    for adapter in instance.adapters()? {
        let Adapter { index, name, driver, properties, missing, .. } = &adapter;
        let version = properties.api_version;
        let (major, minor) = (vk::api_version_major(version), vk::api_version_minor(version));
        let note = match missing.join(", ") {
            _ if default == Some(*index) => "; the default".into(),
            missing if missing.is_empty() => missing,
            missing => format!("; lacks {missing}"),
        };
        writeln!(Printer, "{index}: {name}\n   {}, Vulkan {major}.{minor}, {driver}{note}", kind(&adapter))?;
    }
    Ok(())
}

pub fn kind(adapter: &Adapter) -> &'static str {
    match adapter.properties.device_type {
        vk::PhysicalDeviceType::DISCRETE_GPU => "discrete GPU",
        vk::PhysicalDeviceType::INTEGRATED_GPU => "integrated GPU",
        vk::PhysicalDeviceType::VIRTUAL_GPU => "virtual GPU",
        vk::PhysicalDeviceType::CPU => "software",
        _ => "other",
    }
}
