//! The report of `lavis samples --all`, for people and for CI.

use lavis::gpu::Adapter;

use super::suite::Trial;

const HEAD: &str = "<!doctype html>\n<meta charset=\"utf-8\">\n<title>Lavis samples</title>\n<style>
body { font: 15px system-ui; margin: 2em; color-scheme: light dark }
section { display: inline-block; width: 480px; max-width: 100%; margin-right: 1em; vertical-align: top }
img { max-width: 100% } pre { white-space: pre-wrap; overflow-wrap: anywhere } .failed h3 { color: #d22 }
</style>\n<h1>Lavis samples</h1>\n";

pub fn html(devices: &[(Adapter, Vec<Trial>)], tolerance: Option<f32>) -> String {
    let judged = tolerance.map_or(
        "There are no references at this size, so the pictures were not judged.".into(),
        |tolerance| {
            format!("A picture is wrong above a mean FLIP error of {tolerance} beyond what Vulkan allows a driver, or 15 times that in a tile. Below it are the reference, if it is wrong, and the error map.")
        },
    );
    let mut page = format!("{HEAD}<p>{judged}</p>\n");
    for (adapter, trials) in devices {
        let [name, driver, features] =
            [&adapter.name, &adapter.driver, &format!("{:#?}", adapter.features)].map(|text| escaped(text));
        page += &format!(
            "<h2>{name}</h2>\n<details><summary>{driver}</summary><pre>{features}</pre></details>\n"
        );
        for trial in trials {
            let class = if trial.has_failed() { "failed" } else { "fine" };
            let [name, command, log] = [&trial.name, &trial.command, &trial.log].map(|text| escaped(text));
            page += &format!("<section class=\"{class}\"><h3>{name}: {}</h3>\n", trial.verdict);
            page.extend(
                trial.pictures.iter().map(|path| format!("<img src=\"{}\" alt=\"{name}\">\n", escaped(path))),
            );
            page.extend(
                trial
                    .page
                    .iter()
                    .map(|path| format!("<a href=\"{}\">Each pass's output</a>\n", escaped(path))),
            );
            page += &format!("<pre>$ {command}\n{log}</pre></section>\n");
        }
    }
    page
}

/// Each of a lesson's passes, with what it wrote as a `data:` URI.
pub fn passes(lesson: &str, passes: &[(String, String)]) -> String {
    let section = |(name, uri): &(String, String)| {
        format!("<section><h3>{0}</h3><img src=\"{uri}\" alt=\"{0}\"></section>\n", escaped(name))
    };
    format!(
        "{HEAD}<h2>{}: each pass's output</h2>\n{}",
        escaped(lesson),
        passes.iter().map(section).collect::<String>()
    )
}

pub fn junit(devices: &[(Adapter, Vec<Trial>)]) -> String {
    let mut page = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n");
    for (adapter, trials) in devices {
        let device = escaped(&format!("{} ({})", adapter.name, adapter.driver));
        let failures = trials.iter().filter(|trial| trial.has_failed()).count();
        page +=
            &format!("<testsuite name=\"{device}\" tests=\"{}\" failures=\"{failures}\">\n", trials.len());
        for trial in trials {
            let [name, command, log] = [&trial.name, &trial.command, &trial.log].map(|text| escaped(text));
            let outcome = match trial.verdict {
                Trial::PASS => String::new(),
                Trial::NOT_JUDGED => "<system-out>The picture was not judged.</system-out>".into(),
                Trial::UNSUPPORTED => format!("<skipped message=\"{log}\"/>"),
                verdict => format!("<failure message=\"{verdict}\">{command}\n{log}</failure>"),
            };
            let seconds = trial.seconds;
            page += &format!(
                "<testcase classname=\"{device}\" name=\"{name}\" time=\"{seconds:.2}\">{outcome}</testcase>\n"
            );
        }
        page += "</testsuite>\n";
    }
    page + "</testsuites>\n"
}

/// Safe in the text and in the quoted attributes of HTML and of XML, which forbids control characters.
fn escaped(text: &str) -> String {
    let text = crate::exit::printable(text);
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
