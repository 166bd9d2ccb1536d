//! GLSL's `const uint` lines as Rust constants.

/// The constants of a line such as `const uint NAME = 1u << 4;`. A value that is more than integer arithmetic, as a call
/// is, has no constant.
pub fn of_line(line: &str) -> Vec<String> {
    let Some((list, _)) = line.strip_prefix("const uint ").and_then(|rest| rest.split_once(';')) else {
        return Vec::new();
    };
    let constant = |declarator: &str| {
        let (name, value) = declarator.trim().split_once(" = ")?;
        let value = name.chars().all(is_in_word).then(|| expression(value))??;
        Some(format!("#[doc = \"As in GLSL.\"] #[allow(dead_code)] pub const {name}: u32 = {value};\n"))
    };
    list.split(',').filter_map(constant).collect()
}

fn is_in_word(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

fn expression(glsl: &str) -> Option<String> {
    let mut rust = String::new();
    for piece in glsl.split_inclusive(|letter| !is_in_word(letter)) {
        let (word, sign) = piece.split_at(piece.trim_end_matches(|letter| !is_in_word(letter)).len());
        rust += &operand(word);
        match sign {
            "~" => rust.push('!'),
            "(" if !word.is_empty() => return None,
            _ if " ()+-*/%&|^<>".contains(sign) => rust += sign,
            _ => return None,
        }
    }
    Some(rust)
}

fn operand(word: &str) -> String {
    if !word.starts_with(|letter: char| letter.is_ascii_digit()) {
        return word.to_owned();
    }
    let number = word.trim_end_matches(['u', 'U']).to_ascii_lowercase();
    match number.strip_prefix('0') {
        Some(octal) if octal.starts_with(|letter: char| letter.is_ascii_digit()) => format!("0o{octal}"),
        _ => number,
    }
}
