#!/usr/bin/env python3
"""No shader may spill or use scratch on AMD or Intel, nor need over 128 VGPRs on AMD.

Each row is a shader's worst variant on each device. DRIVERS names the folder of setup.sh, and
LAVIS the command.
"""

from __future__ import annotations

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

LAVIS = os.environ.get("LAVIS") or "target/debug/lavis"
HERE = Path(__file__).resolve().parent
DRIVERS = Path(os.environ.get("DRIVERS") or "target/drivers")
AMD, INTEL = "navi21", "tgl"
SAMPLES = (
    "town",
    "night-town",
    "shadows",
    "outlines",
    "characters",
    "hatching",
    "watercolor",
    "material-lab",
    "indirect-light",
    "pbr",
)
MOST_VGPRS = 128
SECONDS = 300


class Failure(Exception):
    """A sample that gave no statistics."""


@dataclass(frozen=True)
class Cost:
    """One compiled variant of a shader. Only AMD reports VGPRs and waves."""

    sample: str
    instructions: int
    width: int
    spills: int
    scratch: int
    vgprs: int = 0
    waves: int = 0

    def faults(self) -> list[str]:
        counts = {"spills": self.spills, "bytes of scratch": self.scratch}
        counts["VGPRs"] = self.vgprs if self.vgprs > MOST_VGPRS else 0
        return [f"{count} {what}" for what, count in counts.items() if count]

    def badness(self) -> tuple[int, ...]:
        failing = bool(self.faults())
        return (failing, self.scratch, self.spills, self.vgprs, -self.width, self.instructions)


def read_cost(device: str, sample: str, record: Mapping[str, str]) -> Cost:
    def total(*names: str) -> int:
        return sum(int(record[name]) for name in names)

    if device == INTEL:
        spills, scratch = total("Spill Count"), total("Scratch Memory Size")
        return Cost(sample, total("Instruction Count"), total("width"), spills, scratch)
    spills, scratch = total("Spilled SGPRs", "Spilled VGPRs"), total("Scratch size")
    vgprs, waves = total("VGPRs"), total("Subgroups per SIMD")
    return Cost(sample, total("Instructions"), total("width"), spills, scratch, vgprs, waves)


def records(device: str, sample: str) -> list[dict[str, str]]:
    """What the layer says of each stage of each pipeline that the sample makes."""
    with tempfile.TemporaryDirectory() as folder:
        command = [str(HERE / "on"), device, LAVIS, "samples", sample, "--size", "1920x1080"]
        try:
            done = subprocess.run(
                [*command, "-o", f"{folder}/blank.png"],
                env={**os.environ, "MODES": "stats"},
                capture_output=True,
                text=True,
                timeout=SECONDS,
                check=False,
            )
        except subprocess.TimeoutExpired:
            raise Failure(f"{sample} on {device}: no answer in {SECONDS} s") from None
    lines = done.stderr.splitlines()
    rows = [line.split("\t")[1:] for line in lines if line.startswith("STAT\t")]
    if done.returncode != 0 or not rows:
        said = " ".join(line for line in lines if not line.startswith("STAT\t"))[-200:]
        cause = f"exit {done.returncode}" if done.returncode else "no statistics"
        raise Failure(f"{sample} on {device}: {cause}: {said}")
    return [dict(field.split(":", 1) for field in row) for row in rows]


def variants(device: str, sample: str) -> Iterator[tuple[str, Cost]]:
    """Intel compiles a fragment shader at several widths, and gives each the spills of all."""
    widest: dict[tuple[str, str, str], Cost] = {}
    for record in sorted(records(device, sample), key=lambda record: int(record["width"])):
        shader = f"{record['name']}.{record['stage'].split()[-1][:4]}"
        widest[shader, record["pipeline"], record["constants"]] = read_cost(device, sample, record)
    return ((shader, cost) for (shader, _, _), cost in widest.items())


def worst_variants(device: str) -> dict[str, Cost]:
    worst: dict[str, Cost] = {}
    for sample in SAMPLES:
        for shader, cost in variants(device, sample):
            worst[shader] = max(cost, worst.get(shader, cost), key=Cost.badness)
    return worst


def print_table(shaders: list[str], amd: Mapping[str, Cost], intel: Mapping[str, Cost]) -> None:
    amd_columns = ("instructions", "vgprs", "waves", "spills", "scratch")
    intel_columns = ("instructions", "width", "spills", "scratch")
    longest = max(map(len, shaders))

    def cells(cost: Cost | None, columns: tuple[str, ...]) -> str:
        return "  ".join(f"{getattr(cost, name, '-'):>{len(name)}}" for name in columns)

    amd_heading, intel_heading = "  ".join(amd_columns), "  ".join(intel_columns)
    print(f"{'':{longest}} | {AMD:{len(amd_heading)}} | {INTEL}")
    print(f"{'shader':{longest}} | {amd_heading} | {intel_heading}")
    for shader in shaders:
        left, right = cells(amd.get(shader), amd_columns), cells(intel.get(shader), intel_columns)
        print(f"{shader:{longest}} | {left} | {right}")


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    if not shutil.which(LAVIS):
        sys.exit(f"{LAVIS} is not built")
    if not (DRIVERS / "done/all").exists():
        setup = subprocess.run([HERE / "setup.sh", DRIVERS], check=False)
        if setup.returncode != 0:
            sys.exit(f"setup.sh could not fill {DRIVERS}")
    try:
        amd, intel = worst_variants(AMD), worst_variants(INTEL)
    except Failure as failure:
        sys.exit(str(failure))
    either = intel | amd
    shaders = sorted(either, key=lambda shader: (-either[shader].instructions, shader))
    print_table(shaders, amd, intel)
    failed = set()
    for shader in shaders:
        for device, worst in ((AMD, amd), (INTEL, intel)):
            if (cost := worst.get(shader)) and cost.faults():
                print(f"{shader} on {device}, in {cost.sample}: {', '.join(cost.faults())}")
                failed.add(shader)
    print(f"{len(shaders) - len(failed)} passed, {len(failed)} failed")
    sys.exit(1 if failed else 0)


if __name__ == "__main__":
    main()
