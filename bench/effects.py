#!/usr/bin/env python3
"""Measure what each effect costs, and print the table of docs/performance.md.

Give it a release build: `cargo build --release && bench/effects.py target/release/lavis`.
A cost is the sum of the effect's passes, each timed between full barriers.
"""

import argparse
import json
import re
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

FRAMES = 3
# The town, with no effect and no reflection view.
BARE = "--only none --aa none --set reflections.planes=0"

# Milliseconds, by "view: pass".
Passes = dict[str, float]


@dataclass(frozen=True)
class Run:
    """One command, and each effect that it shows with a pattern for that effect's passes."""

    options: str
    effects: dict[str, str]
    sample: str | None = None


def ink(label: str, setting: str) -> Run:
    return Run(f"{BARE} --with outline --set {setting}", {label: "main: (clear ink|ink .*|wire.*)"})


RUNS = (
    Run(
        f"{BARE} --aa fxaa --set reflections.planes=1 --set reflections.resolution=0.5",
        {
            "G-buffer, plain materials": "main: G-buffer",
            "Deferred lighting, toon, no shadows": "main: light",
            "Tone mapping and FXAA": "main: (tone map|FXAA)",
            "Water surface, `screen` refraction": "main: (water|copy for refraction)",
            "Planar reflection, half resolution": "main/reflection.*",
        },
    ),
    Run(
        f"{BARE} --set reflections.planes=1 --set reflections.resolution=1"
        " --set water.refraction=view",
        {
            "Planar reflection, full resolution": "main/reflection.*",
            "Water's refraction as a view": "main/refraction.*",
        },
    ),
    Run(
        f"{BARE} --style pbr --aa taa --turn 1 --with shadows,ao,gi,ssr --set shadows.cache=false",
        {
            "Sun's shadow maps, not cached": "main/sun.*",
            "SSAO (`ao`)": "main: (.* )?occlusion",
            "Traced diffuse light (`gi`)": "main/diffuse: .*",
            "Traced reflections (`ssr`)": "main/specular: .*",
            "Upsampling both": "main: upsample light",
            "TAA": "main: TAA",
        },
    ),
    Run(
        f"{BARE} --turn 1 --with shadows,fog,bloom,glow,lens-flare,dof,motion-blur"
        " --set dof.f_stop=0.05 --set dof.focus=25",
        {
            "Fog with light shafts": "main: (.* )?fog",
            "Bloom": "main: bloom.*",
            "Glow": "main: glow.*",
            "Lens flare": "main: flare.*",
            "Depth of field, `gather`": "main: (focus|DoF .*)",
            "Motion blur, `gather`, camera turning": "main: motion.*",
        },
    ),
    Run(
        f"{BARE} --with fog,outline --set fog.beams=false",
        {"Fog without light shafts": "main: fog", "Outlines, `edges`": "main: ink .*"},
    ),
    ink("Outlines, `edges`, kernel `sobel5`", "outline.kernel=sobel5"),
    ink("Outlines, `edges`, 16 pixels wide", "outline.width=16"),
    Run(
        f"{BARE} --with outline --aa taa --turn 1",
        {"Outlines, `edges`, under TAA": "main: (ink .*|.* ink)"},
    ),
    ink("Outlines, `edges`, with the brush", "brush.enabled=true"),
    Run(f"{BARE} --style hatch", {"Hatching": "main: hatch"}),
    Run(f"{BARE} --style hatch --set hatch.pattern=dots", {"Halftone": "main: hatch"}),
    Run(f"{BARE} --style wash", {"Watercolor": "main: wash"}),
    ink("Outlines, `hull`", "outline.method=hull"),
    ink("Outlines, `wire`", "outline.method=wire"),
    *(
        Run(f"{BARE} --material {name}", {f"G-buffer, procedural `{name}`": "main: G-buffer"})
        for name in ("wood", "marble", "rusted-metal", "brick")
    ),
    Run(
        BARE,
        {
            "Layered materials": "main: layered materials",
            "Glass": "main: ((.* )?glass|peel|.* tail)",
        },
        sample="pbr",
    ),
    Run(
        f"{BARE} --with heat-haze",
        {
            "Heat haze": "main: (copy for )?heat haze",
            "Particles: simulating and lighting": "[^/]*: (step|light) particles",
            "Particles: sorting and drawing": "main: (?!step|light)(.*particles|.* digits)",
        },
        sample="particles",
    ),
)


class Meter:
    """Runs the command, and remembers the driver and the time of each run's plain copy."""

    def __init__(self, lavis: str, size: str, scratch: Path) -> None:
        self.lavis, self.size, self.scratch = lavis, size, scratch
        self.copies: list[float] = []
        self.driver = ""

    def run(self, *arguments: object) -> None:
        command = [self.lavis, *map(str, arguments), "--size", self.size]
        if subprocess.run(command, stdout=subprocess.DEVNULL, check=False).returncode != 0:
            sys.exit(f"failed: {' '.join(command)}")

    def town(self, options: list[str]) -> tuple[Passes, float]:
        path = self.scratch / "bench.json"
        self.run("bench", "--isolate", "--frames", FRAMES, "--warmup", 0, *options, "--json", path)
        report = json.loads(path.read_text(encoding="utf-8"))
        self.copies.append(report["copy_ms"])
        self.driver = "{name} ({kind}), {driver}".format(**report["device"])
        passes = {f"{it['view']}: {it['name']}": it["gpu_ms"]["median"] for it in report["passes"]}
        return passes, report["copy_ms"]

    def sample(self, name: str, options: list[str]) -> tuple[Passes, float]:
        """`lavis bench` takes no sample, so this reads the one frame on the sample's page."""
        path = self.scratch / "frame.html"
        self.run("samples", name, *options, "-o", path)
        data = path.read_text(encoding="utf-8").split('type="application/json">')[1]
        passes: Passes = {}
        for it in json.loads(data.split("</script>")[0])["passes"]:
            label = f"{it['view']}: {it['name']}"
            passes[label] = passes.get(label, 0) + it["gpu_ms"]
        return passes, statistics.median(self.copies)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lavis")
    parser.add_argument("--size", default="1280x720")
    arguments = parser.parse_args()
    print("| Effect | Scene | Passes | ms | Copies |\n| --- | --- | --- | ---: | ---: |")
    missing = []
    with tempfile.TemporaryDirectory() as scratch:
        meter = Meter(arguments.lavis, arguments.size, Path(scratch))
        for run in RUNS:
            options = run.options.split()
            passes, copy = meter.sample(run.sample, options) if run.sample else meter.town(options)
            for effect, pattern in run.effects.items():
                own = {label: ms for label, ms in passes.items() if re.fullmatch(pattern, label)}
                if not own:
                    missing.append(effect)
                    continue
                # A view of its own goes by its name, and not by those of its many passes.
                names = dict.fromkeys(
                    f"view `{view.split('/')[1]}`" if "/" in view else f"`{name}`"
                    for view, name in (label.split(": ") for label in own)
                )
                total = sum(own.values())
                cells = (effect, run.sample or "town", ", ".join(names))
                print(f"| {' | '.join(cells)} | {total:.1f} | {total / copy:.1f} |", flush=True)
    low, high = min(meter.copies), max(meter.copies)
    print(f"\nAt {arguments.size} on {meter.driver}. A copy took {low:.1f} to {high:.1f} ms.")
    sys.exit(f"no pass was found for: {'; '.join(missing)}" if missing else None)


if __name__ == "__main__":
    main()
