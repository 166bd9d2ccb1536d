use crate::support::Folder;

const ALL: &str = "samples town --all --size 48x27 --set shadows.size=64 --device 0";

#[test]
fn every_sample_matches_its_reference() {
    let folder = Folder::new();
    folder.succeed("samples --all --device 0 -o report");
    assert!(folder.text("report/junit.xml").contains("failures=\"0\""));
    folder.refuse(
        "samples --all --device 0 -o report --references report/device-0",
        "overwrite the references",
    );
}

#[test]
#[ignore = "slow"]
fn swiftshader_draws_the_same_pictures() {
    let (folder, driver) = (Folder::new(), "/usr/lib/chromium/vk_swiftshader_icd.json");
    let mut all = folder.lavis("samples --all -o report --time-limit 600");
    let run = all.env("VK_DRIVER_FILES", driver).env("NODEVICE_SELECT", "1").output().unwrap();
    assert!(
        run.status.success(),
        "{}{}",
        String::from_utf8_lossy(&run.stdout),
        String::from_utf8_lossy(&run.stderr)
    );
    let report = folder.text("report/junit.xml");
    let is_explained = report.matches("<skipped").count() == report.matches("the lesson needs").count();
    assert!(report.contains("SwiftShader") && is_explained, "{report}");
}

#[test]
#[ignore = "slow"]
fn a_sample_fails_against_its_reference_without_its_effects() {
    let folder = Folder::new();
    for (sample, effects) in [
        ("town", "outline"),
        ("shadows", "shadows"),
        ("indirect-light", "gi"),
        ("fog", "fog"),
        ("outlines", "outline"),
        ("glow-and-bloom", "glow,bloom"),
        ("depth-of-field", "dof"),
        ("motion-blur", "motion-blur"),
    ] {
        let mut trial =
            folder.lavis(&format!("samples {sample} --all --device 0 -o=report --without {effects}"));
        assert_eq!(trial.output().unwrap().status.code(), Some(1), "{sample} passes without {effects}");
        let page = folder.text("report/index.html");
        assert!(
            page.contains(&format!("{sample}: wrong picture"))
                && page.contains(&format!("{sample}-error.png")),
            "{page}"
        );
        assert!(folder.text(&format!("report/device-0/{sample}.html")).contains("G-buffer"));
    }
}

#[test]
fn a_failure_is_reported_as_text_with_the_command_that_repeats_it() {
    let folder = Folder::new();
    for (options, verdict) in [("--time-limit 0", "out of time"), ("--settings <b>.json", "refused")] {
        let run = folder.lavis(&format!("{ALL} -o report {options}")).output().unwrap();
        assert_eq!(run.status.code(), Some(1));
        assert!(
            folder
                .text("report/junit.xml")
                .contains(&format!("<failure message=\"{verdict}\">lavis samples town"))
        );
    }
    let page = folder.text("report/index.html");
    assert!(page.contains("'--settings=&lt;b&gt;.json'") && !page.contains("<b>"), "{page}");
}

#[test]
fn a_wrong_picture_comes_with_its_reference_and_a_command_that_fails_again() {
    let folder = Folder::new();
    let triangle = "samples triangle --all --device 0 --size 16x9 --no-validation";
    assert!(folder.succeed(&format!("{triangle} -o first")).contains("triangle: not judged"));
    assert!(
        folder
            .succeed(&format!("{triangle} -o second --references first/device-0"))
            .contains("triangle: pass")
    );
    let white = image::RgbaImage::from_pixel(16, 9, image::Rgba([255; 4]));
    folder.save("triangle.png", white.clone());
    let fails = |arguments: &str| folder.lavis(arguments).output().unwrap().status.code() == Some(1);
    assert!(fails(&format!("{triangle} -o report --references .")));
    assert!(folder.picture("report/device-0/triangle-reference.png") == white);
    let junit = folder.text("report/junit.xml");
    assert!(fails(junit.split_once("wrong picture\">lavis ").unwrap().1.lines().next().unwrap()));
    assert!(folder.text("again/junit.xml").contains("wrong picture"));
    assert!(folder.text("report/device-0/triangle.html").contains("data:image/png"));
}

#[test]
fn every_sample_has_a_reference() {
    let folder = Folder::new();
    for name in folder.succeed("samples").lines().filter_map(|line| line.split(' ').next()) {
        let file = format!("{name}.png");
        assert!(lavis_samples::REFERENCES.iter().any(|(known, _)| *known == file), "{file} is missing");
    }
}

#[test]
fn an_option_or_a_command_that_would_be_ignored_is_wrong_usage() {
    let folder = Folder::new();
    for (arguments, cause) in [
        ("samples triangle -o out.png --style=toon", "takes no --style"),
        ("samples triangle -o #.png --range 1-2", "takes no --range"),
        ("samples toon -o out.html --range 1-2", "takes no --range"),
        ("samples --all -o report --range 1-2", "takes no --range"),
        ("samples --all -o report --set nokey=1", "nokey"),
        ("rendr", "neither a file nor one of view, render"),
    ] {
        folder.refuse_usage(arguments, cause);
    }
}
