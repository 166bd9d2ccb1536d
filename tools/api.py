#!/usr/bin/env python3
"""Compare the public API and the command line with tests/api.txt, or with --write renew that file.

It reads the pages of `cargo doc --workspace --no-deps`, and the help of the command that LAVIS names.
A line that goes from the file is a program that stops working, so only additions are to be written.
"""

import difflib
import html
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SNAPSHOT = ROOT / "tests/api.txt"
CRATES = ("lavis", "lavis_platform", "lavis_shader_build")
LAVIS = os.environ.get("LAVIS", str(ROOT / "target/debug/lavis"))
HEADER = re.compile(r'<(h3|h4) class="code-header">(.*?)</\1>', re.DOTALL)
DECLARATION = re.compile(r'<pre class="rust item-decl">(.*?)</pre>', re.DOTALL)
REEXPORT = re.compile(r"<code>(pub (?:use|extern crate) .*?)</code>", re.DOTALL)
UNPROMISED = re.compile(
    r" (Freeze|Unpin|UnsafeUnpin|RefUnwindSafe|UnwindSafe|StructuralPartialEq|!\w+) for "
    r"|^impl Bind for "
)


def text(markup: str) -> str:
    bare = re.sub(
        r"<summary.*?</summary>|<[^>]*>", "", markup.replace("<div", " <div").replace("</div>", " ")
    )
    return " ".join(html.unescape(bare).split()).replace("( ", "(").replace(", )", ")")


def item(page: str) -> Iterator[str]:
    """Its declaration, its own methods, and the traits that it has."""
    page = page.split('id="blanket-implementations"')[0]
    yield from map(text, DECLARATION.findall(page))
    is_inherent = False
    for level, markup in HEADER.findall(page):
        line = text(markup)
        if level == "h3":
            is_inherent = " for " not in line
        if (level == "h4") == is_inherent and not UNPROMISED.search(line):
            yield line


def library() -> Iterator[str]:
    for crate in CRATES:
        folder = ROOT / "target/doc" / crate
        for index in sorted(folder.rglob("index.html")):
            module = "::".join([crate, *index.parent.relative_to(folder).parts])
            yield from (f"{module}: {text(line)}" for line in REEXPORT.findall(index.read_text()))
        for link in re.findall(r'href="([\w/]*\w+\.\w+\.html)"', (folder / "all.html").read_text()):
            yield "::".join([crate, *link.split("/")[:-1], link.split(".")[-2]])
            yield from (f"    {line}" for line in item((folder / link).read_text()))


def command(*words: str) -> Iterator[str]:
    shown = subprocess.run([LAVIS, *words, "-h"], capture_output=True, text=True, check=True).stdout
    yield "$ " + re.findall(r"^Usage: (.*)", shown, re.MULTILINE)[0]
    options = re.findall(
        r"^ +((?:-\w, )?--[\w-]+)(.*?)(?=^ +-|^\S|\Z)", shown, re.MULTILINE | re.DOTALL
    )
    for option, about in sorted(options):
        yield " ".join(
            [f"    {option}", *re.findall(r"\[(?:default|possible values): .*?\]", about)]
        )
    listed = re.search(r"^Commands:\n(.*?)\n\n", shown, re.MULTILINE | re.DOTALL)
    for name in re.findall(r"^  ([\w-]+)", listed[1] if listed else "", re.MULTILINE):
        if name != "help":
            yield from command(*words, name)


def main() -> None:
    lines = [*library(), *command()]
    if sys.argv[1:] == ["--write"]:
        SNAPSHOT.write_text("\n".join(lines) + "\n")
    changes = difflib.unified_diff(
        SNAPSHOT.read_text().splitlines(), lines, "released", "now", lineterm=""
    )
    sys.exit("\n".join(changes) or None)


if __name__ == "__main__":
    main()
