use serde_json::json;

use super::*;

fn refusal(key: &str, value: &str) -> String {
    let mut settings = Settings::default();
    let error = settings.set(key, value).unwrap_err();
    assert_eq!(settings, Settings::default());
    error.to_string()
}

#[test]
fn every_parameter_has_help_and_takes_its_default() {
    let mut settings = Settings::default();
    for parameter in Settings::parameters() {
        assert!(!parameter.help.is_empty(), "{} has no help", parameter.key);
        assert_eq!(settings.get(&parameter.key).unwrap(), parameter.default);
        settings.set(&parameter.key, &parameter.default.to_string()).unwrap();
    }
    assert_eq!(settings, Settings::default());
    settings.validate().unwrap();
}

#[test]
fn every_word_and_both_ends_of_every_range_can_be_set() {
    for Parameter { key, kinds, .. } in Settings::parameters() {
        for kind in kinds {
            let values = match kind {
                Kind::Word { word, .. } => vec![word.clone()],
                Kind::Number { min, max, .. } => vec![min.to_string(), max.to_string()],
                _ => vec![],
            };
            for value in values {
                let mut settings = Settings::default();
                settings.set(key, &value).unwrap_or_else(|error| panic!("{error}: has it a range?"));
                assert_eq!(Settings::from_json(&settings.to_json()).unwrap(), settings);
            }
        }
    }
}

#[test]
fn values_are_read_as_people_type_them() {
    let mut settings = Settings::default();
    for (key, value) in [
        ("Style", "Toon"),
        ("background", ".5, 0,1"),
        ("shadows.size", "512.0"),
        ("shadows", r#"{"distance": 7}"#),
        ("toon.bands", "[[0.1,0.3]]"),
    ] {
        settings.set(key, value).unwrap();
    }
    assert_eq!(settings.style, Some(Style::Toon));
    assert_eq!(settings.background, Background::Color([0.5, 0.0, 1.0]));
    assert_eq!((settings.shadows.size, settings.shadows.distance), (512, Some(7.0)));
    assert_eq!(settings.get("toon.bands").unwrap(), json!([[0.1, 0.3]]));
}

#[test]
fn a_refusal_says_what_would_do() {
    assert_eq!(
        refusal("shadows.cascades", "9"),
        "`shadows.cascades` must be a whole number from 1 to 4, not 9"
    );
    assert!(refusal("shadows.cascades", "1.5").contains("whole number"));
    assert!(refusal("style", "ink").contains("`pbr`, `toon`, `hatch`, `wash` or `null`"));
    assert!(refusal("outline.color", "2,0,0,1").contains("from 0 to 1"));
    assert!(refusal("toon.bands", "[]").contains("1 to 8"));
    assert!(refusal("background", "1e99,0,0").contains("background"));
    assert!(refusal("background", "-1,0,0").contains("from 0"));
    assert!(refusal("env.intensity", "NaN").contains("not NaN"));
    assert!(refusal("shadow.sise", "1").ends_with("the nearest is `shadows.size`"));
    assert!(refusal("kernel", "1").ends_with("the nearest is `outline.kernel`"));
}

#[test]
fn validate_finds_what_code_has_set() {
    let mut settings = Settings::default();
    settings.shadows.cascades = 0;
    assert!(settings.validate().unwrap_err().to_string().contains("shadows.cascades"));
    settings = Settings::default();
    settings.shadows.distance = Some(f32::NAN);
    assert!(settings.validate().is_err());
}

#[test]
fn a_file_is_laid_over_the_settings() {
    let mut settings = Settings::default();
    settings.shadows.cascades = 2;
    settings
        .merge_json(
            "\u{feff}{\r\n\"version\": 1,\r\n\"shadows\": {\"size\": 64},\r\n\"outline.enabled\": true}",
        )
        .unwrap();
    assert_eq!((settings.shadows.cascades, settings.shadows.size, settings.outline.enabled), (2, 64, true));
}

#[test]
fn a_mistake_in_a_file_gives_its_line_and_changes_nothing() {
    for (text, expected) in [
        ("{\n\"style\": \"toon\",\n\"shadows\": {\n\"size\": 1\n}}", "line 4: `shadows.size` must be"),
        ("{\r\n\"tonmap\": \"aces\"}", "line 2: there is no setting `tonmap`; the nearest is `tonemap`"),
        ("{\n\"style\": \"toon\",\n}", "trailing comma at line 3"),
        ("{\"version\": 2, \"new\": 1}", "version 2, and this Lavis reads up to 1"),
        ("[]", "not a JSON object"),
    ] {
        let mut settings = Settings::default();
        let message = settings.merge_json(text).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
        assert_eq!(settings, Settings::default());
    }
}

#[test]
fn effects_are_switched_by_name() {
    let mut settings = Settings::default();
    for name in Settings::effects() {
        settings.set_effect(&name, false).unwrap();
    }
    settings.set_effect("outline", true).unwrap();
    assert!(settings.outline.enabled && !settings.shadows.enabled);
    assert!(settings.set_effect("toon", true).unwrap_err().to_string().contains("shadows"));
    settings.set_quality(Quality::Low);
    assert!(settings.outline.enabled && settings.shadows.enabled && settings.aa == Antialiasing::Fxaa);
}
