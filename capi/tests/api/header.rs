//! `lavis.h`: generating it, and checking the one that is committed. `LAVIS_WRITE_HEADER=1` rewrites that.

use std::{env, fs, path::Path, process::Command};

const CRATE: &str = env!("CARGO_MANIFEST_DIR");
const HEADER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/include/lavis.h");

/// Fields hold flags as numbers, so nothing refers to these enums.
const FLAG_BITS: [&str; 6] = ["Capability", "Instance", "Light", "Material", "Mesh", "View"];

fn generate() -> String {
    let mut config = cbindgen::Config::from_file(Path::new(CRATE).join("cbindgen.toml")).unwrap();
    config.export.include = FLAG_BITS.map(|name| format!("Lavis{name}FlagBits")).into();
    let (mut text, root) = (Vec::new(), Path::new(CRATE).join("src/lib.rs"));
    cbindgen::Builder::new().with_config(config).with_src(root).generate().unwrap().write(&mut text);
    like_vulkan(&String::from_utf8(text).unwrap())
}

/// What cbindgen has no option for.
fn like_vulkan(header: &str) -> String {
    let (mut lines, mut open_enum) = (Vec::new(), None);
    for line in header.lines() {
        if let Some(handle) = line.strip_prefix("typedef uint64_t ") {
            lines.push(format!("VK_DEFINE_NON_DISPATCHABLE_HANDLE({})", handle.trim_end_matches(';')));
            continue;
        }
        if let Some(name) = line.strip_prefix("typedef enum ").and_then(|rest| rest.strip_suffix(" {")) {
            open_enum = Some(heck::AsShoutySnakeCase(name));
        } else if let Some(name) = open_enum.take_if(|_| line.starts_with('}')) {
            lines.push(format!("    {name}_MAX_ENUM = 0x7FFFFFFF"));
        }
        // Outside a definition, the typedefs serve.
        let mut line = line.replace("user_data", "userData").replace("command_buffer", "commandBuffer");
        if !line.ends_with('{') {
            line = line.replace("enum Lavis", "Lavis").replace("struct Lavis", "Lavis");
        }
        lines.push(line.replace("LAVIS_RESULT_", "LAVIS_").replace("_FLAG_BITS_", "_"));
    }
    rewrap(&lines.join("\n")).replace("@VERSION@", &env!("CARGO_PKG_VERSION").replace('.', ", ")) + "\n"
}

/// Puts each parameter of a long declaration on a line of its own, as Vulkan's header does.
fn rewrap(header: &str) -> String {
    let (mut lines, mut rest) = (Vec::new(), header.lines());
    while let Some(line) = rest.next() {
        match line.rsplit_once('(').filter(|_| line.ends_with(',') && !line.trim_start().starts_with("//")) {
            Some((head, first)) => {
                let indent = " ".repeat(4 + line.len() - line.trim_start().len());
                lines.push(format!("{head}(\n{indent}{first}"));
                for parameter in rest.by_ref() {
                    lines.push(format!("{indent}{}", parameter.trim_start()));
                    if parameter.ends_with(';') {
                        break;
                    }
                }
            }
            None => lines.push(line.into()),
        }
    }
    lines.join("\n")
}

#[test]
fn the_header_is_the_one_that_the_code_generates() {
    let generated = generate();
    if env::var_os("LAVIS_WRITE_HEADER").is_some() {
        fs::write(HEADER, &generated).unwrap();
    }
    let committed = fs::read_to_string(HEADER).unwrap().replace("\r\n", "\n");
    assert!(committed == generated, "lavis.h is out of date: run `LAVIS_WRITE_HEADER=1 tools/test header::`");
}

#[test]
fn each_function_states_its_ownership_and_threads() {
    let header = generate();
    let functions: Vec<_> =
        header.split("\n\n").filter(|item| item.contains("\nLavisResult lavis")).collect();
    assert!(functions.len() > 90, "only {} functions", functions.len());
    for function in functions {
        assert!(function.contains("// Ownership: ") && function.contains("// Threads: "), "{function}");
    }
}

#[test]
fn it_compiles_without_a_warning_as_c99_and_as_cpp11() {
    let header = tempfile::NamedTempFile::new().unwrap();
    fs::write(&header, generate()).unwrap();
    for (compiler, language, standard) in [("cc", "-xc", "-std=c99"), ("c++", "-xc++", "-std=c++11")] {
        let strict = ["-pedantic", "-Wall", "-Wextra", "-Werror", "-fsyntax-only"];
        let ran = Command::new(compiler)
            .args([language, standard])
            .args(strict)
            .arg(header.path())
            .output()
            .unwrap();
        assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
    }
}
