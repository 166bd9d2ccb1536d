#!/usr/bin/env python3
"""Remake the manual's pictures with the `lavis` command. tools/docs-pictures runs this."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from PIL import Image, ImageChops

PICTURES = Path(__file__).resolve().parent.parent / "docs" / "pictures"
JPEG_QUALITY = 85


@dataclass(frozen=True)
class Recipe:
    """Renders of one sample, side by side. Each panel adds its own options to the common ones."""

    sample: str
    size: tuple[int, int]
    common: str = ""
    panels: tuple[str, ...] = ("",)
    columns: int | None = None


def off_and_on(sample: str, size: tuple[int, int], effect: str, common: str = "") -> Recipe:
    return Recipe(sample, size, common, (f"--without {effect}", f"--with {effect}"))


SMALL, MEDIUM = (448, 252), (800, 450)
RECIPES = {
    "animation": Recipe("animation", (960, 540)),
    "bloom": Recipe(
        "glow-and-bloom",
        SMALL,
        "--without glow",
        ("--without bloom", "--set bloom.strength=0.4", "--set bloom.mode=dream"),
    ),
    "characters": Recipe("characters", (960, 540)),
    "custom-material": Recipe("custom-material", MEDIUM),
    "depth-of-field": off_and_on("depth-of-field", SMALL, "dof"),
    "fog": off_and_on("fog", (640, 360), "fog"),
    "game": Recipe("game", (960, 540)),
    "glow": off_and_on("glow-and-bloom", SMALL, "glow", "--without bloom"),
    "heat-haze": off_and_on(
        "night-town",
        (440, 330),
        "heat-haze",
        "--eye -1.1,1.3,37.5 --target -2.1,2,31.9 --fov 22 --set heat_haze.strength=2",
    ),
    "lens-flare": off_and_on(
        "glow-and-bloom",
        SMALL,
        "lens-flare",
        "--without glow --set lens_flare.threshold=1.5 --set lens_flare.ghosts=0.6",
    ),
    "many-lights": Recipe("many-lights", MEDIUM),
    "material-lab": Recipe("material-lab", (1120, 630), "--material rusted-metal"),
    "materials": Recipe(
        "material-lab",
        (320, 320),
        "--fov 28",
        tuple(f"--material {name}" for name in ("wood", "marble", "rusted-metal", "brick")),
    ),
    "mirror": Recipe("mirror", MEDIUM),
    "motion-blur": off_and_on("motion-blur", SMALL, "motion-blur"),
    "outlines": Recipe("outlines", (960, 500)),
    "particles": Recipe("particles", (880, 495)),
    "pbr": Recipe("pbr", (960, 400), "--fov 20"),
    "reference": Recipe(
        "indirect-light",
        (320, 180),
        panels=("--quality high", "--quality reference --set reference.samples=256"),
    ),
    "shadows": Recipe("shadows", MEDIUM),
    # The turntable gives the camera a speed.
    "speed-blur": off_and_on(
        "motion-blur",
        SMALL,
        "speed-blur",
        "--without motion-blur --range 1 --turntable=60 --set speed_blur.full_speed=1",
    ),
    "styles": Recipe(
        "town",
        (880, 495),
        panels=("--style pbr --without outline", "--style toon", "--style hatch", "--style wash"),
        columns=2,
    ),
    "sunlit-room": Recipe(
        "sunlit-room",
        (400, 225),
        panels=("--quality high", "--quality reference --set reference.samples=80"),
    ),
    "toon": Recipe("toon", (960, 340), "--fov 17"),
    "water": Recipe("water", (600, 380), panels=("", "--style toon")),
}

# Few enough passes that their names can be read.
INSPECT_OPTIONS = "--quality low --set reflections.planes=0"
# The page is many screens long. This moves its costs, its times and its graph onto one screen.
ARRANGE_PAGE = """<script>
const chapter = id => {
  const parts = [document.getElementById(id)];
  while (!parts.at(-1).nextElementSibling.matches("h2")) parts.push(parts.at(-1).nextElementSibling);
  return parts;
};
const [left, right] = [["Largest costs", "Times"], ["Graph"]].map(ids => html("div", {}, ids.map(chapter)));
document.body.replaceChildren(left, right);
for (const chart of document.querySelectorAll(".wide > svg")) {
  chart.setAttribute("viewBox", `0 0 ${chart.getAttribute("width")} ${chart.getAttribute("height")}`);
  chart.style = "width: 100%; height: auto";
}
document.body.style = "display: grid; grid-template-columns: 950px 570px; gap: 0 2em; max-width: none; margin: 0";
document.documentElement.style.colorScheme = "light";
</script>"""
CHROMIUM_OPTIONS = (
    *("--headless", "--disable-gpu", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync", "--no-first-run"),
    *("--hide-scrollbars", "--window-size=1600,1600"),
)


def run(*command: object) -> None:
    words = list(map(str, command))
    done = subprocess.run(words, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{' '.join(words)} ended with {done.returncode}:\n{done.stderr}")


def render(lavis: str, recipe: Recipe, scale: float, scratch: Path) -> Image.Image:
    width, height = (max(1, round(side * scale)) for side in recipe.size)
    columns = recipe.columns or len(recipe.panels)
    picture = Image.new("RGB", (width * columns, height * (len(recipe.panels) // columns)))
    for index, panel in enumerate(recipe.panels):
        options = f"--size {width}x{height} {recipe.common} {panel}".split()
        name = f"{index}-#.png" if "--range" in options else f"{index}-still.png"
        run(lavis, "samples", recipe.sample, *options, "-o", scratch / name)
        [written] = scratch.glob(f"{index}-*.png")
        with Image.open(written) as part:
            picture.paste(part, (index % columns * width, index // columns * height))
    return picture


def screenshot_inspect(lavis: str, scale: float, scratch: Path) -> Image.Image:
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        sys.exit("the picture of `lavis inspect` needs chromium on PATH")
    page, shot = scratch / "frame.html", scratch / "frame.png"
    size = f"{round(1280 * scale)}x{round(720 * scale)}"
    run(lavis, "inspect", "--size", size, *INSPECT_OPTIONS.split(), "-o", page)
    page.write_text(page.read_text(encoding="utf-8") + ARRANGE_PAGE, encoding="utf-8")
    # Chromium refuses to run as root with its sandbox on.
    sandbox = ["--no-sandbox"] if os.geteuid() == 0 else []
    files = (f"--user-data-dir={scratch / 'profile'}", f"--screenshot={shot}", page.as_uri())
    run(chromium, *CHROMIUM_OPTIONS, *sandbox, *files)
    with Image.open(shot) as opened:
        picture = opened.convert("RGB")
    drawn = ImageChops.invert(picture).getbbox()
    if not drawn:
        sys.exit("the page of `lavis inspect` is blank")
    _, top, _, bottom = drawn
    return picture.crop((0, max(0, top - 16), picture.width, min(picture.height, bottom + 16)))


def main() -> None:
    known = sorted([*RECIPES, "inspect"])
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lavis")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of {', '.join(known)}")
    parser.add_argument("--out", type=Path, default=PICTURES, help="another folder to write to")
    parser.add_argument("--scale", type=float, default=1.0, help="below 1, to try a recipe quickly")
    arguments = parser.parse_intermixed_args()

    names = [Path(name).stem for name in arguments.names] or known
    files = {path.name for path in PICTURES.iterdir()} | {f"{name}.jpg" for name in names}
    if unknown := sorted(files - {f"{name}.jpg" for name in known}):
        sys.exit(f"no recipe in {Path(__file__).name} for {', '.join(unknown)}")

    arguments.out.mkdir(parents=True, exist_ok=True)
    for name in names:
        with tempfile.TemporaryDirectory() as folder:
            if name == "inspect":
                picture = screenshot_inspect(arguments.lavis, arguments.scale, Path(folder))
            else:
                picture = render(arguments.lavis, RECIPES[name], arguments.scale, Path(folder))
        path = arguments.out / f"{name}.jpg"
        picture.save(path, quality=JPEG_QUALITY, optimize=True)
        print(f"{path.name}: {picture.width}x{picture.height}", flush=True)


if __name__ == "__main__":
    main()
