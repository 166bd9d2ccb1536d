//! `lavis samples --all`: each sample on each device, in a process of its own, so that a crash ends only that.

use std::{
    fs,
    io::Write,
    path::Path,
    process::Command,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};
use lavis::gpu::{Adapter, Instance, InstanceOptions};
use lavis_samples::{REFERENCES, SAMPLES, lessons::LESSONS};

use super::{
    judge::Errors,
    lesson, pages,
    process::{Run, first_to_crash, lavis},
};
use crate::{exit::Printer, files::Output, options::Typed, parse};

#[derive(clap::Args)]
#[command(next_help_heading = "Testing a driver")]
pub struct Suite {
    /// Draw every sample, or only NAME, on every device, and write index.html and junit.xml into the folder given by -o
    #[arg(long, requires = "output")]
    pub all: bool,
    /// Judge each picture against NAME.png in this folder; by default, against the built-in ones at 320x180
    #[arg(long, value_name = "FOLDER", requires = "all")]
    references: Option<std::path::PathBuf>,
    /// The mean FLIP error, beyond what Vulkan allows a driver, above which a picture is wrong; a tile may have 15 times it
    #[arg(long, value_name = "X", default_value = "0.02", requires = "all", value_parser = parse::within(0.0..=1.0))]
    tolerance: f32,
    /// How long one sample may take
    #[arg(long, value_name = "SECONDS", default_value = "120", requires = "all", value_parser = parse::within(0.0..=1e6))]
    time_limit: f32,
    /// Run without Vulkan's validation layer
    #[arg(long, requires = "all", conflicts_with = "validate")]
    no_validation: bool,
}

/// One sample on one device.
pub struct Trial {
    /// The sample's, and the path's if it is not the baseline.
    pub name: String,
    pub verdict: &'static str,
    /// What the sample, and the comparison of its picture, printed.
    pub log: String,
    /// Repeats it.
    pub command: String,
    /// Within the report's folder.
    pub pictures: Vec<String>,
    /// The frame explained, for a wrong picture. Within the report's folder.
    pub page: Option<String>,
    pub seconds: f32,
}

impl Trial {
    pub const PASS: &str = "pass";
    const WRONG: &str = "wrong picture";
    pub const NOT_JUDGED: &str = "not judged";
    pub const UNSUPPORTED: &str = "unsupported";

    pub fn has_failed(&self) -> bool {
        ![Self::PASS, Self::NOT_JUDGED, Self::UNSUPPORTED].contains(&self.verdict)
    }
}

impl Suite {
    pub fn run(
        &self,
        folder: &Path,
        only: Option<&str>,
        device: Option<&str>,
        typed: &[Typed],
    ) -> Result<()> {
        // A missing layer is told once, and not as every sample's failure.
        let mut wanted = InstanceOptions::default();
        wanted.validate = !self.no_validation;
        let instance = Instance::new(&wanted)?;
        let adapters =
            if device.is_some() { instance.choose_adapters(device)? } else { instance.adapters()? };
        let is_typed = |name| typed.iter().any(|option| option.name == name);
        let options: Vec<_> =
            typed.iter().filter(|option| option.name != "device").map(Typed::word).collect();
        let built_in = tempfile::tempdir()?;
        REFERENCES.iter().try_for_each(|(name, bytes)| fs::write(built_in.path().join(name), bytes))?;
        let references = self.references.as_deref().or((!is_typed("size")).then_some(built_in.path()));
        // The lessons have no look to change.
        let lessons = if lesson::first_unknown(typed).is_none() { LESSONS } else { &[] };
        let mut devices = Vec::new();
        for adapter in adapters {
            let own = folder.join(format!("device-{}", adapter.index));
            fs::create_dir_all(&own).with_context(|| format!("cannot create {}", own.display()))?;
            ensure!(
                references.and_then(|references| references.canonicalize().ok()) != own.canonicalize().ok(),
                "-o would overwrite the references"
            );
            let paths: &[_] = match (is_typed("bindless"), adapter.has_bindless) {
                (false, true) => &[("", Some("--bindless=false")), ("-bindless", Some("--bindless=true"))],
                _ => &[("", None)],
            };
            let scenes = paths.iter().flat_map(|path| SAMPLES.iter().map(|sample| (sample.name, *path)));
            let runs = scenes.chain(lessons.iter().map(|lesson| (lesson.name, ("", None))));
            let runs = runs.filter(|(sample, _)| only.is_none_or(|only| only == *sample));
            let trials = runs.map(|(sample, (ending, path))| {
                let options: Vec<_> = options.iter().map(String::as_str).chain(path).collect();
                let trial = self.trial(
                    (sample, format!("{sample}{ending}")),
                    &adapter,
                    folder,
                    references,
                    &options,
                )?;
                writeln!(Printer, "{}: {}: {}", adapter.name, trial.name, trial.verdict)?;
                Ok(trial)
            });
            let trials = trials.collect::<Result<Vec<_>>>()?;
            devices.push((adapter, trials));
        }
        let page = folder.join("index.html");
        Output::claim(&page)?.write_text(&pages::html(&devices, references.map(|_| self.tolerance)))?;
        Output::claim(&folder.join("junit.xml"))?.write_text(&pages::junit(&devices))?;
        let failures =
            devices.iter().flat_map(|(_, trials)| trials).filter(|trial| trial.has_failed()).count();
        ensure!(failures == 0, "{failures} failed; see {}", page.display());
        Ok(())
    }

    fn trial(
        &self,
        (sample, name): (&str, String),
        adapter: &Adapter,
        folder: &Path,
        references: Option<&Path>,
        options: &[&str],
    ) -> Result<Trial> {
        let (index, start) = (adapter.index.to_string(), Instant::now());
        let pictures =
            ["", "-reference", "-error"].map(|suffix| format!("device-{index}/{name}{suffix}.png"));
        let [picture, expected, map] = pictures.each_ref().map(|picture| folder.join(picture));
        // An earlier run's must not pass for this one's.
        [&picture, &expected, &map].into_iter().filter(|path| path.exists()).try_for_each(fs::remove_file)?;

        let mut arguments = vec!["samples", sample, "--size", "320x180"];
        let is_scene = SAMPLES.iter().any(|known| known.name == sample);
        // Vulkan leaves anisotropic filtering to the driver, so no reference can hold it.
        arguments.extend(is_scene.then_some("--set=anisotropy=1"));
        arguments.extend((!self.no_validation).then_some("--validate"));
        arguments.extend(options.iter().copied().chain(["--device", &index]));
        let draw =
            |more: &[String]| self.execute(lavis()?.args(&arguments).args(more).arg("-o").arg(&picture));
        let mut log;
        let mut verdict = if adapter.missing.is_empty() {
            let run = draw(&[])?;
            log = run.log();
            if run.has_crashed() {
                let reached = if is_scene {
                    first_to_crash(&run, |max| draw(&[format!("--most-passes={max}")]))?
                } else {
                    run.passes.last().cloned()
                };
                log.extend(reached.map(|pass| format!("The last pass reached: {pass}\n")));
                // Runs that were cut short may have left one.
                picture.exists().then(|| fs::remove_file(&picture)).transpose()?;
            }
            match run.status.map(|status| status.code()) {
                None => "out of time",
                _ if run.has_crashed() => "crash",
                Some(Some(0)) if references.is_none() => Trial::NOT_JUDGED,
                Some(Some(0)) => Trial::PASS,
                Some(Some(3)) => "validation message",
                Some(_) if log.contains(lavis::Error::UNSUPPORTED) => Trial::UNSUPPORTED,
                Some(_) => "refused",
            }
        } else {
            log = format!("The device lacks {}.", adapter.missing.join(", "));
            Trial::UNSUPPORTED
        };
        if let (Trial::PASS, Some(references)) = (verdict, references) {
            let reference = references.join(format!("{sample}.png"));
            let errors = Errors::of(&reference, &picture, &map);
            log +=
                &errors.as_ref().map_or_else(|error| format!("{error:#}\n"), |errors| format!("{errors}\n"));
            if !errors.as_ref().is_ok_and(|errors| errors.are_within(self.tolerance)) {
                verdict = if errors.is_ok() { Trial::WRONG } else { "no reference" };
                reference.exists().then(|| fs::copy(reference, expected)).transpose()?;
            }
        }
        let page = format!("device-{index}/{name}.html");
        let has_page = verdict == Trial::WRONG
            && self.execute(lavis()?.args(&arguments).arg("-o").arg(folder.join(&page)))?.is_success();
        let command = if verdict == Trial::WRONG {
            // Drawing alone would not fail.
            let mut judged =
                format!("samples {sample} --all --device {index} --tolerance={}", self.tolerance);
            judged.extend(self.no_validation.then_some(" --no-validation"));
            let references =
                self.references.as_ref().map(|folder| format!("--references={}", folder.display()));
            let words: String =
                options.iter().copied().chain(references.as_deref()).map(|word| quoted(word) + " ").collect();
            format!("lavis {judged} {words}-o again")
        } else {
            format!(
                "lavis {} -o {name}.png",
                arguments.iter().map(|word| quoted(word)).collect::<Vec<_>>().join(" ")
            )
        };
        let pictures = pictures.into_iter().filter(|picture| folder.join(picture).exists()).collect();
        Ok(Trial {
            name,
            verdict,
            log,
            command,
            pictures,
            page: has_page.then_some(page),
            seconds: start.elapsed().as_secs_f32(),
        })
    }

    fn execute(&self, command: &mut Command) -> Result<Run> {
        Run::of(command, Duration::from_secs_f32(self.time_limit))
    }
}

/// As a POSIX shell must be given it.
fn quoted(word: &str) -> String {
    let is_plain =
        !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_.,=/".contains(c));
    if is_plain { word.into() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}
