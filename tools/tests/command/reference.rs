use crate::support::Folder;

#[test]
fn the_settings_page_is_current() {
    let page = include_str!("../../../docs/settings.md").replace("\r\n", "\n");
    assert!(page == Folder::new().succeed("settings"), "run `cargo run -- settings > docs/settings.md`");
}

#[test]
fn a_settings_file_of_version_1_opens_whole() {
    use serde_json::Value;
    fn holds(now: &Value, saved: &Value) -> bool {
        saved
            .as_object()
            .map_or(now == saved, |group| group.iter().all(|(key, value)| holds(&now[key], value)))
    }
    let text = include_str!("../data/settings-1.json");
    let opened = lavis::settings::Settings::from_json(text).unwrap().to_json();
    assert!(holds(&serde_json::from_str(&opened).unwrap(), &serde_json::from_str(text).unwrap()), "{opened}");
}
