use crate::support::Folder;

#[test]
fn the_settings_page_is_current() {
    let page = include_str!("../../../docs/settings.md").replace("\r\n", "\n");
    assert!(page == Folder::new().succeed("settings"), "run `cargo run -- settings > docs/settings.md`");
}
