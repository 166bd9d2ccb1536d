//! `lavis devices`.

use std::{collections::BTreeMap, io::Write};

use lavis::{
    ash::vk,
    gpu::{Adapter, Capabilities, Device, DeviceOptions, Instance},
};

use crate::exit::Printer;

pub fn run() -> anyhow::Result<()> {
    let instance = Instance::new(&Default::default())?;
    let default = instance.choose_adapters(None).ok().map(|usable| usable[0].index);
    let mut options = DeviceOptions::default();
    options.describes_pipelines = true;
    for adapter in instance.adapters()? {
        let Adapter { index, name, driver, properties, missing, .. } = &adapter;
        let version = properties.api_version;
        let (major, minor) = (vk::api_version_major(version), vk::api_version_minor(version));
        let note = match missing.join(", ") {
            _ if default == Some(*index) => "; the default".into(),
            missing if missing.is_empty() => missing,
            missing => format!("; lacks {missing}"),
        };
        writeln!(Printer, "{index}: {name}\n   {}, Vulkan {major}.{minor}, {driver}{note}", adapter.kind())?;
        if missing.is_empty() {
            // One driver that fails to open must not hide the devices after it.
            match Device::new(instance.clone(), adapter, &options) {
                Ok(device) => {
                    for (name, support) in device.capabilities().iter() {
                        writeln!(Printer, "   {name:24}{support}")?;
                    }
                }
                Err(error) => writeln!(Printer, "   cannot be opened: {error}")?,
            }
        }
    }
    Ok(())
}

/// The `capabilities` key of a JSON report: each optional path's state, by its name.
pub fn capabilities_by_name(capabilities: Capabilities) -> BTreeMap<String, String> {
    capabilities.iter().map(|(name, support)| (name.into(), support.to_string())).collect()
}
