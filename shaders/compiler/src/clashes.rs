//! Keeps the names in a user's material apart from Lavis's own.
//!
//! The user's file is compiled into several of Lavis's shaders, whose private names change from release to release.
//! Where both declare one name, a macro renames the user's, so that a material that built once keeps building.
//! Lavis's private macros end before the user's file begins.

use std::collections::BTreeMap;

/// Promised functions, which a user may overload and still call.
const OVERLOADABLE: [&str; 12] = [
    "half_height_at",
    "largest",
    "luminance",
    "normalize_or",
    "position_at",
    "ray_at",
    "simplex",
    "spread_at",
    "square",
    "square_at",
    "storable",
    "toward_eye",
];

const PROMISED_MACROS: [&str; 4] = ["has_map", "material", "read_map", "saturate"];

/// An `#undef` line for each private macro in one of Lavis's files.
pub fn undefines(file: &str) -> String {
    let names = file.lines().filter_map(|line| tokens(line.trim_start().strip_prefix("#define")?).next());
    names.filter(|name| !PROMISED_MACROS.contains(name)).map(|name| format!("#undef {name}\n")).collect()
}

/// The `#define` lines to put before the user's file. Both shaders are preprocessed; the first lacks that file.
pub fn renames(lavis_alone: &str, with_user: &str) -> String {
    let (own, all) = (global_names(lavis_alone), global_names(with_user));
    let clashes =
        own.iter().filter(|(name, count)| all.get(*name) > Some(count) && !OVERLOADABLE.contains(name));
    clashes.map(|(name, _)| format!("#define {name} {name}_of_user\n")).collect()
}

/// How often each name is declared at global scope.
fn global_names(source: &str) -> BTreeMap<&str, usize> {
    let tokens: Vec<_> =
        source.lines().filter(|line| !line.trim_start().starts_with('#')).flat_map(tokens).collect();
    let mut names = BTreeMap::new();
    add_declarations(&tokens, &mut names);
    names
}

fn add_declarations<'s>(tokens: &[&'s str], names: &mut BTreeMap<&'s str, usize>) {
    let (mut at, mut is_in_initializer, mut is_block) = (0, false, false);
    while let Some(&token) = tokens.get(at) {
        match token {
            "(" | "[" | "{" => {
                let end = at + group_length(&tokens[at..]);
                // The members of a block with no instance name are global.
                if token == "{" && is_block && tokens.get(end) == Some(&";") {
                    add_declarations(&tokens[at + 1..end], names);
                }
                at = end - 1;
            }
            "uniform" | "buffer" => is_block = true,
            "=" => is_in_initializer = true,
            "," => is_in_initializer = false,
            ";" => (is_in_initializer, is_block) = (false, false),
            _ if !is_in_initializer && at > 0 && is_word(token) => {
                let follows_type = is_word(tokens[at - 1]) || matches!(tokens[at - 1], "," | "]" | "}");
                let is_type = tokens[at - 1] == "}" && tokens.get(at + 1) != Some(&";");
                if follows_type
                    && !is_type
                    && matches!(tokens.get(at + 1), Some(&("(" | "[" | "{" | "=" | "," | ";")))
                {
                    // `const float[2] name` has a type before its bracket, and a name after.
                    let end = at + 1 + group_length(&tokens[at + 1..]);
                    if tokens[at + 1] != "[" || !tokens.get(end).is_some_and(|next| is_word(next)) {
                        *names.entry(token).or_default() += 1;
                    }
                }
            }
            _ => {}
        }
        at += 1;
    }
}

/// Up to and including the bracket that closes the first token.
fn group_length(tokens: &[&str]) -> usize {
    let mut depth = 0;
    let closes = |token: &&str| {
        depth += i32::from(matches!(*token, "(" | "[" | "{")) - i32::from(matches!(*token, ")" | "]" | "}"));
        depth <= 0
    };
    tokens.iter().position(closes).map_or(tokens.len(), |last| last + 1)
}

fn is_word(token: &str) -> bool {
    token.starts_with(|letter: char| letter.is_ascii_alphabetic() || letter == '_')
        && !matches!(token, "layout" | "in")
}

fn tokens(line: &str) -> impl Iterator<Item = &str> {
    let is_letter = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let pieces = line.as_bytes().chunk_by(move |a, b| is_letter(a) && is_letter(b));
    pieces.filter_map(|piece| str::from_utf8(piece).ok()).filter(|piece| !piece.trim().is_empty())
}

#[cfg(test)]
mod tests {
    use super::renames;

    #[test]
    fn only_global_names_that_both_declare_are_renamed() {
        let lavis = "layout(set = 2, binding = 2) uniform texture2D waves;
            layout(set = 2, binding = 1) uniform Water { vec3 color; } water;
            layout(push_constant) uniform Push { float height; };
            layout(local_size_x = 64) in;
            const float RIPPLES = 0.035, CREST = max(height, 1.0);
            const float[2] STEPS = float[2](0.0, 1.0);
            struct Point { vec3 local; };
            float square(float x) { float inner = x; return x * x; }";
        let user = "vec3 waves(vec2 at) { float water = 1.0; return vec3(water); }
            const float CREST = max(1.0, 2.0), color = 1.0, local = 2.0, inner = 3.0;
            const float[2] WIDTHS = float[2](0.0, 1.0);
            struct Point { float RIPPLES; };
            float height;
            vec3 square(vec3 v) { return v * v; }";
        let expected =
            ["CREST", "Point", "height", "waves"].map(|name| format!("#define {name} {name}_of_user\n"));
        assert_eq!(renames(lavis, &format!("{lavis}\n{user}")), expected.concat());
    }
}
