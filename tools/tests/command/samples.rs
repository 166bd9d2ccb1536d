use crate::support::Folder;

/// Tiny, because every sample is drawn.
const ALL: &str = "samples --all --size 48x27 --set shadows.size=64 --device 0";

fn read(folder: &Folder, name: &str) -> String {
    std::fs::read_to_string(folder.path(name)).unwrap()
}

#[test]
#[ignore = "slow"]
fn a_sample_fails_against_its_reference_without_its_effects() {
    let folder = Folder::new();
    folder.succeed(&format!("{ALL} -o first"));
    folder.succeed(&format!("{ALL} -o second --references first/device-0"));
    assert!(read(&folder, "second/junit.xml").contains("failures=\"0\""));
    let run =
        folder.lavis(&format!("{ALL} -o=third --references first/device-0 --only none")).output().unwrap();
    assert_eq!(run.status.code(), Some(1));
    let page = read(&folder, "third/index.html");
    assert!(page.contains("town: wrong picture") && page.contains("device-0/town-error.png"), "{page}");
    folder.refuse(&format!("{ALL} -o first --references first/device-0"), "overwrite the references");
}

#[test]
fn a_failure_is_reported_as_text_with_the_command_that_repeats_it() {
    let folder = Folder::new();
    for (options, verdict) in [("--time-limit 0", "out of time"), ("--settings <b>.json", "refused")] {
        let run = folder.lavis(&format!("{ALL} -o report {options}")).output().unwrap();
        assert_eq!(run.status.code(), Some(1));
        assert!(
            read(&folder, "report/junit.xml")
                .contains(&format!("<failure message=\"{verdict}\">lavis samples town"))
        );
    }
    let page = read(&folder, "report/index.html");
    assert!(page.contains("--settings '&lt;b&gt;.json'") && !page.contains("<b>"), "{page}");
}
