use std::process::Command;

use serde_json::Value;

use crate::{
    model::{PLAIN, write_square},
    support::Folder,
};

const TOWN: &str = "--size 64x36 --set shadows.size=64 --validate";

fn inspect(folder: &Folder, options: &str) -> Value {
    folder.succeed(&format!("inspect -o frame.json {options}"));
    folder.json("frame.json")
}

fn list(value: &Value) -> &Vec<Value> {
    value.as_array().unwrap()
}

/// Whether two transient resources alias the same memory.
fn shares_memory(frame: &Value) -> bool {
    let places: Vec<_> =
        list(&frame["resources"]).iter().map(|own| &own["place"]).filter(|own| !own.is_null()).collect();
    let meet = |a: &Value, b: &Value| a[0].as_u64() < b[1].as_u64() && b[0].as_u64() < a[1].as_u64();
    let mut pairs =
        places.iter().enumerate().flat_map(|(index, a)| places[..index].iter().map(move |b| (a, b)));
    let sharers: Vec<_> =
        pairs.by_ref().filter(|(a, b)| a["heap"] == b["heap"] && meet(&a["bytes"], &b["bytes"])).collect();
    assert!(sharers.iter().all(|(a, b)| !meet(&a["passes"], &b["passes"])));
    !sharers.is_empty()
}

#[test]
fn a_frame_gives_its_passes_barriers_and_memory() {
    let frame = inspect(&Folder::new(), TOWN);
    let find = |name| {
        list(&frame["passes"]).iter().find(|pass| pass["name"] == name && pass["view"] == "main").unwrap()
    };
    let (gbuffer, light) = (find("G-buffer"), find("light"));
    assert!(gbuffer["draw_calls"].as_u64() > Some(0) && gbuffer["gpu_ms"].as_f64() > Some(0.0));
    assert_eq!(list(&gbuffer["thumbnails"]).len(), list(&gbuffer["writes"]).len());

    let is_albedo = |own: &&Value| {
        own["resource"].as_u64().is_some_and(|index| frame["resources"][index as usize]["name"] == "surfaces")
    };
    assert_eq!(list(&light["descriptors"]).iter().find(is_albedo).unwrap()["kind"], "SAMPLED_IMAGE");
    let mut barriers =
        list(&frame["passes"]).iter().flat_map(|pass| list(&pass["barriers"])).filter(is_albedo);
    let barrier = barriers.find(|barrier| barrier["to"]["layout"] == "SHADER_READ_ONLY_OPTIMAL").unwrap();
    assert_eq!(barrier["from"]["layout"], "COLOR_ATTACHMENT_OPTIMAL");
    assert!(
        barrier["reason"].as_str().unwrap().contains("wrote into “surfaces” must be visible"),
        "{barrier}"
    );
    assert!(shares_memory(&frame));
}

#[test]
fn the_switches_change_the_plan_and_never_the_picture() {
    const SWITCHES: &str = "--no-sharing --full-barriers --no-culling --one-frame-in-flight";
    let folder = Folder::with_square();
    assert!(!shares_memory(&inspect(&folder, "square.gltf --size 64x36 --validate --no-sharing")));
    folder.succeed(&format!("render -o usual.png {TOWN} --aa fxaa"));
    folder.succeed(&format!("render -o switched.png {TOWN} --aa fxaa {SWITCHES}"));
    assert!(folder.picture("usual.png") == folder.picture("switched.png"));
}

const ODD_NAME: &str = "<b>&amp;<!--<script>.gltf";

fn odd_page(folder: &Folder) -> String {
    write_square(folder);
    std::fs::rename(folder.path("square.gltf"), folder.path(ODD_NAME)).unwrap();
    folder.succeed(&format!("inspect {ODD_NAME} -o frame.html --size 32x32 {PLAIN}"));
    folder.text("frame.html")
}

#[test]
fn a_name_stays_text_in_the_page() {
    let folder = Folder::new();
    let page = odd_page(&folder);
    assert!(page.contains(r"\u003cb>&amp;") && !page.contains("<b>") && !page.contains("<!--"));
    folder.refuse("inspect -o frame.png", "must end in .html or .json");
}

#[test]
#[ignore = "slow"]
fn a_browser_builds_the_page() {
    let folder = Folder::new();
    // As a user would: sort the passes by name, and filter them.
    const USE: &str = r##"<script>
        const rows = () => [...document.querySelectorAll("#times tbody tr")].map(row => row.cells[2].textContent);
        document.querySelectorAll("#times th")[2].click();
        const isSorted = rows().every((name, at) => !at || rows()[at - 1].localeCompare(name) <= 0);
        const filter = document.querySelector("#times input");
        filter.value = "G-BUF";
        filter.dispatchEvent(new Event("input"));
        document.body.append(`sorted: ${isSorted}, left: ${rows()};`);
    </script>"##;
    folder.write("frame.html", odd_page(&folder) + USE);
    let mut browser = Command::new("chromium");
    browser.args([
        "--headless",
        "--no-sandbox",
        "--disable-gpu",
        "--disable-background-networking",
        "--dump-dom",
    ]);
    browser
        .arg(format!("--user-data-dir={}", folder.path("profile").display()))
        .arg(folder.path("frame.html"));
    let built =
        String::from_utf8(browser.output().expect("tools/test --full installs Chromium").stdout).unwrap();
    for part in [
        "<h1>&lt;b&gt;&amp;amp;&lt;!--&lt;script&gt;.gltf</h1>",
        "<h3>G-buffer",
        "<img src=\"data:image/png",
        "class=\"block\"",
        "<div id=\"timeline\"",
        "sorted: true, left: G-buffer;",
    ] {
        assert!(built.contains(part), "the page lacks {part}");
    }
}

#[test]
fn an_animation_is_inspected_in_motion() {
    let folder = Folder::with_square();
    for (options, moves) in [("", false), ("--time 0.2", true)] {
        let frame = inspect(&folder, &format!("square.gltf {PLAIN} --size 16x9 {options}"));
        assert_eq!(list(&frame["passes"]).iter().any(|pass| pass["name"] == "bound chunks"), moves);
    }
}

#[test]
fn a_reader_of_version_1_finds_every_key_with_its_type() {
    fn keys(value: &Value, path: &str, found: &mut std::collections::BTreeSet<String>) {
        match value {
            Value::Object(members) => {
                members.iter().for_each(|(key, it)| keys(it, &format!("{path}.{key}"), found))
            }
            Value::Array(items) => items.iter().for_each(|it| keys(it, &format!("{path}[]"), found)),
            Value::Null => {}
            _ => _ = found.insert(format!("{path}: {:?}", std::mem::discriminant(value))),
        }
    }
    let saved: Value = serde_json::from_str(include_str!("../data/inspect-1.json")).unwrap();
    let today = inspect(&Folder::new(), &format!("{TOWN} --only shadows --aa none"));
    let [mut old, mut new] = Default::default();
    keys(&saved, "", &mut old);
    keys(&today, "", &mut new);
    assert_eq!(saved["version"], today["version"]);
    assert!(old.len() > 30 && old.is_subset(&new), "{:?}", old.difference(&new));
}
