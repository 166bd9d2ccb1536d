#!/usr/bin/env python3
"""Fail if the files of the GPU scene, or those of the passes, import one another in a cycle.

A file imports the files that its `use` trees and inline paths name. A name taken through a
re-export imports the re-exporting file, which in turn imports the defining one. A `mod` line is no
import. A file that adds inherent methods to another file's type counts as imported by that file.
Arguments, if any, are the folders of renderer/src to check.
"""

import graphlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path

SOURCE = Path(__file__).resolve().parent.parent / "renderer/src"
FOLDERS = ("gpu_scene", "passes")
COMMENT_OR_LITERAL = re.compile(
    r"""//[^\n]*|/\*.*?\*/|\br(#*)".*?"\1|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])'""", re.DOTALL
)
ITEM = re.compile(
    r"\bpub\s*\([^)]*\)"
    r"|\buse\s+(?P<tree>[^;<]+);"
    r"|\bmod\s+(?P<inline>\w+)\s*\{"
    r"|^impl(?:<[^{]*?>)?\s+(?=(?P<type>\w+(?:::\w+)*)(?:<[^{]*>)?\s*\{)"
    r"|(?P<path>\w+(?:::\w+)+)"
    r"|(?P<brace>[{}])",
    re.MULTILINE,
)

Module = tuple[str, ...]


def leaves(tree: str) -> Iterator[tuple[str, Module]]:
    """Each name that a `use` tree binds, with its path."""
    prefixes: list[Module] = [()]
    for text, mark in re.findall(r"([^{},]*)([{},]|$)", tree):
        spelled, *alias = re.split(r"\s+as\s+", text.strip())
        path = prefixes[-1] + tuple(re.findall(r"\w+|\*", spelled))
        if mark == "{":
            prefixes.append(path)
        elif spelled:
            path = path[:-1] if path[-1] == "self" else path
            yield (alias or path)[-1], path
        if mark == "}":
            prefixes.pop()


def absolute(path: Module, scope: Module, names: dict[str, Module]) -> Module:
    """The path from the crate's root. One into another crate comes out as an item of `scope`."""
    if path[0] == "crate":
        return path[1:]
    result = names.get(path[0], scope)
    for part in path[path[0] in names :]:
        result = result[:-1] if part == "super" else result if part == "self" else (*result, part)
    return result


def references(module: Module, text: str) -> Iterator[tuple[Module, bool]]:
    """Each path in a file, and whether it is the type of an inherent `impl`."""
    names: dict[str, Module] = {}
    scopes = [module]
    for item in ITEM.finditer(COMMENT_OR_LITERAL.sub(" ", text)):
        if item["tree"]:
            for name, path in leaves(item["tree"]):
                names[name] = absolute(path, scopes[-1], names)
                yield names[name], False
        elif spelled := item["path"] or item["type"]:
            yield absolute(tuple(spelled.split("::")), scopes[-1], names), bool(item["type"])
        elif item["inline"]:
            scopes.append((*scopes[-1], item["inline"]))
        elif item["brace"] == "{":
            scopes.append(scopes[-1])
        elif item["brace"]:
            scopes.pop()


def imports(folders: list[str]) -> dict[Path, set[Path]]:
    files: dict[Module, Path] = {}
    for file in sorted(file for name in folders for file in (SOURCE / name).rglob("*.rs")):
        parts = file.relative_to(SOURCE).with_suffix("").parts
        files[parts[:-1] if parts[-1] == "mod" else parts] = file
    graph: dict[Path, set[Path]] = {file: set() for file in files.values()}
    for module, file in files.items():
        for path, is_impl in references(module, file.read_text()):
            holders = (files[path[:end]] for end in range(len(path), 0, -1) if path[:end] in files)
            if (other := next(holders, file)) != file:
                graph[file].add(other)
                if is_impl:
                    graph[other].add(file)
    return graph


def main() -> None:
    graph = imports(sys.argv[1:] or list(FOLDERS))
    if not graph:
        sys.exit("there are no Rust files in those folders")
    try:
        graphlib.TopologicalSorter({file: sorted(graph[file]) for file in graph}).prepare()
    except graphlib.CycleError as error:
        cycle = (str(file.relative_to(SOURCE)) for file in reversed(error.args[1]))
        sys.exit("import cycle: " + " -> ".join(cycle))


if __name__ == "__main__":
    main()
