#!/usr/bin/env python3
"""Compare the Rust and C APIs and the command line with tests/api.txt; --write adds what is new.

It reads the pages of `cargo doc --workspace --no-deps`, lavis.h, and the help of the command that
LAVIS names.

The file only grows, because a line that goes or changes is a program that stops working. When a
recorded struct gains a field, an enum a variant or a flag a value, its line stays as it is, and the
new member gets a line of its own under it:

    #[non_exhaustive] pub enum Style { Pbr, Toon, }
        Watercolor
"""

import difflib
import html
import os
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SNAPSHOT = ROOT / "tests/api.txt"
C_HEADER = ROOT / "capi/include/lavis.h"
CRATES = ("lavis", "lavis_platform", "lavis_shader_build")
LAVIS = os.environ.get("LAVIS", str(ROOT / "target/debug/lavis"))
HEADER = re.compile(r'<(h3|h4) class="code-header">(.*?)</\1>', re.DOTALL)
DECLARATION = re.compile(r'<pre class="rust item-decl">(.*?)</pre>', re.DOTALL)
REEXPORT = re.compile(r"<code>(pub (?:use|extern crate) .*?)</code>", re.DOTALL)
UNPROMISED = re.compile(
    r" (Freeze|Unpin|UnsafeUnpin|RefUnwindSafe|UnwindSafe|StructuralPartialEq|!\w+) for "
    r"|^impl Bind for "
)
INDENT = "    "
TYPE = re.compile(r"((?:#\[.*?\] )*pub (struct|enum) .*?) \{(.*)\}")
VALUES = re.compile(r"(-.*\[possible values): (.*?)(\].*)")
HIDDEN = re.compile(r"/\* private fields \*/|// some variants omitted")


def text(markup: str) -> str:
    bare = re.sub(
        r"<summary.*?</summary>|<[^>]*>|ⓘ",
        "",
        markup.replace("<div", " <div").replace("</div>", " "),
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


def c_declarations(header: str) -> Iterator[str]:
    """A struct's members are numbered, so that one can only be added last."""
    code = re.sub(r'//.*|^#.*|^extern "C" \{|^\}  (?=//)', "", header, flags=re.MULTILINE)
    for declaration in re.findall(r"VK_DEFINE\w+\(\w+\)|\w[^;{]*(?:\{[^}]*\}[^;]*)?", code):
        line = "lavis.h: " + " ".join(declaration.split()).replace("( ", "(")
        head, _, body = line.partition(" { ")
        body = body.rpartition(" }")[0]
        if " enum " in head:
            yield from (head, *(INDENT + value for value in body.split(", ")))
        elif body.startswith("uint32_t structSize;"):
            members = enumerate(body.removesuffix(";").split("; "))
            yield from (head, *(f"{INDENT}{place}: {member}" for place, member in members))
        else:
            yield line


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


@dataclass(eq=False)
class Entry:
    """A line without its indentation, and the lines that are indented under it."""

    line: str
    under: list["Entry"] = field(default_factory=list)


@dataclass
class Parts:
    """A line, split into what must never change and the members that may be added to."""

    stem: str
    members: list[str] = field(default_factory=list)
    # A variant's place is its discriminant, which `as` and stored files may depend on.
    is_ordered: bool = False


def parse(lines: Iterable[str]) -> list[Entry]:
    top: list[Entry] = []
    for line in lines:
        siblings = top
        while line.startswith(INDENT):
            line, siblings = line.removeprefix(INDENT), siblings[-1].under
        siblings.append(Entry(line))
    return top


def unparse(entries: list[Entry]) -> Iterator[str]:
    for entry in entries:
        yield entry.line
        yield from (INDENT + line for line in unparse(entry.under))


def split_members(body: str) -> list[str]:
    """Splits at the commas that lie outside all brackets."""
    members, depth = [""], 0
    for token in re.findall(r"->|.", body):
        depth += (token in ("(", "[", "{", "<")) - (token in (")", "]", "}", ">"))
        if token == "," and depth == 0:
            members.append("")
        else:
            members[-1] += token
    return [member.strip() for member in members if member.strip()]


def parts(line: str) -> Parts:
    if flag := VALUES.fullmatch(line):
        return Parts(flag[1] + flag[3], split_members(flag[2]))
    if declared := TYPE.fullmatch(line):
        head, kind, body = declared.groups()
        # Other types cannot grow: users may build them whole, or match them with no wildcard.
        if "#[non_exhaustive]" in head or (kind == "struct" and HIDDEN.search(body)):
            return Parts(head + " { .. }", split_members(HIDDEN.sub("", body)), kind == "enum")
    return Parts(line)


def by_stem(entries: list[Entry]) -> dict[tuple[str, int], Entry]:
    """The number tells apart lines that read the same, such as a method of two impls."""
    seen: Counter[str] = Counter()
    found = {}
    for entry in entries:
        stem = parts(entry.line).stem
        seen[stem] += 1
        found[stem, seen[stem]] = entry
    return found


def grow_members(recorded: Entry, now: Parts, place: str) -> Iterator[str]:
    known = [*parts(recorded.line).members, *(entry.line for entry in recorded.under)]
    gone = [member for member in known if member not in now.members]
    yield from (f"{place}{member}" for member in gone)
    if now.is_ordered and not gone and now.members[: len(known)] != known:
        yield f"{place}the order of the variants; new ones go last"
    recorded.under += [Entry(member) for member in now.members if member not in known]


def grow(recorded: list[Entry], current: list[Entry], place: str = "") -> Iterator[str]:
    """Inserts what is new into `recorded`, whose lines keep their order, and yields what broke."""
    old, new = by_stem(recorded), by_stem(current)
    yield from (place + entry.line for key, entry in old.items() if key not in new)
    position = 0
    for key, entry in new.items():
        if key not in old:
            recorded.insert(position, entry)
            position += 1
            continue
        known, now = old[key], parts(entry.line)
        position = recorded.index(known) + 1
        if now.stem == entry.line:
            yield from grow(known.under, entry.under, f"{place}{known.line}: ")
        else:
            yield from grow_members(known, now, f"{place}{now.stem}: ")


def check(snapshot: Path, lines: list[str], write: bool) -> str | None:
    """Returns what is wrong, if anything. Nothing is written if a recorded line is broken."""
    recorded = snapshot.read_text().splitlines()
    entries = parse(recorded)
    broken = list(grow(entries, parse(lines)))
    grown = list(unparse(entries))
    problems = []
    if broken:
        problems += ["Released, and now gone or changed:", *(INDENT + line for line in broken)]
    if write and not broken:
        snapshot.write_text("\n".join(grown) + "\n")
    elif grown != recorded:
        problems.append("Not recorded yet; `tools/api.py --write` promises these for good:")
        problems += difflib.unified_diff(recorded, grown, "recorded", "now", lineterm="")
    return "\n".join(problems) or None


def main() -> None:
    if sys.argv[1:] not in ([], ["--write"]):
        sys.exit("usage: api.py [--write]")
    lines = [*library(), *command(), *c_declarations(C_HEADER.read_text())]
    sys.exit(check(SNAPSHOT, lines, write=len(sys.argv) > 1))


if __name__ == "__main__":
    main()
