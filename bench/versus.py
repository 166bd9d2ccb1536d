#!/usr/bin/env python3
"""Time Lavis and Bevy in turn on the same scenes and driver, and print Bevy's cost over ours.

Both draw four 2048 cascades to 150 m, no shadows from lamps, bloom and no anti-aliasing, while the
scene's animation plays or, if it has none, the camera turns. For each figure Bevy is given the best
of its ways to draw the scene. Lavis also draws with its shadow maps redrawn in every frame, and
with no shortcuts, to compare the pictures.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
from pathlib import Path

FIGURES = ("frame_ms", "cpu_ms", "first_frame_ms", "peak_rss_mib")
STILL_GOALS = (3.0, 20.0, 2.0, 2.0)
GOALS = {"parade": (3.0, 10.0, 2.0, 2.5), "canyon": (6.0, 20.0, 1.2, 2.0)}
MAX_FLIP = 0.03
RUN = ("--frames", "12", "--warmup", "2")
TURN = ("--turn", "0.5")
# Frames with no shortcuts can take a minute, so these come to the same view in one step.
LAST_VIEW = ("--frames", "1", "--warmup", "0", "--turn", "7")
LAST_POSE = ("--frames", "1", "--warmup", "0", "--time", str(13 / 60))
LAVIS_LOOK = (
    *("--only", "shadows,bloom", "--aa", "none", "--exposure", "1"),
    *("--env", "0.15,0.15,0.15", "--background", "0.25,0.4,0.65"),
    *("--set", "shadows.cascades=4", "--set", "shadows.size=2048"),
    *("--set", "shadows.distance=150", "--set", "shadows.lamps=0"),
)
BEVY_WAYS = (
    ("--mode", "deferred"),
    ("--mode", "forward", "--prepass", "on"),
    ("--mode", "forward", "--occlusion", "on"),
    ("--mode", "forward", "--indirect", "off"),
)
BEVY_NAMES = {"frame_ms": "mean_ms", "cpu_ms": "engine_cpu_ms", "first_frame_ms": "first_frame_ms"}

Figures = dict[str, float]


def run(*command: object) -> tuple[bytes, float]:
    """A program's output, and its peak memory in MiB as the kernel counts it."""
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{command[0]} ended with {os.waitstatus_to_exitcode(status)}")
    return output, usage.ru_maxrss / 1024


def is_animated(scene: Path) -> bool:
    with scene.open("rb") as file:
        length = int.from_bytes(file.read(20)[12:16], "little")
        return b'"animations"' in file.read(length)


class Contest:
    """One scene. Its pictures and reports are left beside it."""

    def __init__(self, arguments: argparse.Namespace, scene: Path) -> None:
        self.lavis, self.bevy, self.scene = arguments.lavis, arguments.bevy, scene
        self.shot = (scene, *RUN, "--size", arguments.size)
        self.is_animated = is_animated(scene)

    def picture(self, kind: str) -> Path:
        return self.scene.with_name(f"{self.scene.stem}-{kind}.png")

    def time_lavis(self, kind: str, *options: str) -> Figures:
        picture = self.picture(kind)
        report = picture.with_suffix(".json")
        motion = ("--time", "0") if self.is_animated else TURN
        options = (*motion, *LAVIS_LOOK, *options)
        _, memory = run(self.lavis, "bench", *self.shot, *options, "--json", report, "-o", picture)
        figures = json.loads(report.read_text())
        times = {name: figures[name]["mean"] for name in ("frame_ms", "cpu_ms")}
        return times | {"first_frame_ms": figures["first_frame_ms"], "peak_rss_mib": memory}

    def time_bevy(self) -> Figures:
        motion = ("--animate", "on") if self.is_animated else TURN
        command = (self.bevy, *self.shot, *motion, "--out", self.picture("bevy"))
        runs = [run(*command, *way) for way in BEVY_WAYS]
        times = {
            ours: min(json.loads(output)[name] for output, _ in runs)
            for ours, name in BEVY_NAMES.items()
        }
        return times | {"peak_rss_mib": min(memory for _, memory in runs)}

    def show(self, name: str, pairs: list[tuple[float, float]]) -> float:
        ours, theirs = (statistics.median(side) for side in zip(*pairs, strict=True))
        ratio = statistics.median(bevy / lavis for lavis, bevy in pairs)
        print(
            f"{self.scene.stem:12}{name:18}lavis {ours:9.2f}  bevy {theirs:9.2f}  {ratio:6.2f}x",
            flush=True,
        )
        return ratio

    def is_won(self, round_count: int) -> bool:
        # This run also warms the caches, for which Bevy has its best of four.
        uncached = ("uncached", "--set", "shadows.cache=false")
        rounds = [
            (self.time_lavis(*uncached), self.time_lavis("lavis"), self.time_bevy())
            for _ in range(round_count)
        ]
        met = [
            self.show(name, [(ours[name], bevy[name]) for _, ours, bevy in rounds]) >= goal
            for name, goal in zip(FIGURES, GOALS.get(self.scene.stem, STILL_GOALS), strict=True)
        ]
        met.append(
            self.show(
                "uncached frame_ms",
                [(ours["frame_ms"], bevy["frame_ms"]) for ours, _, bevy in rounds],
            )
            > 1
        )
        last_frame = LAST_POSE if self.is_animated else LAST_VIEW
        self.time_lavis("exact", *last_frame, "--set", "shortcuts=false")
        compare = [
            self.lavis,
            "compare",
            self.picture("exact"),
            self.picture("lavis"),
            f"--tolerance={MAX_FLIP}",
        ]
        return subprocess.run(compare, check=False).returncode == 0 and all(met)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lavis", type=Path)
    parser.add_argument("bevy", type=Path, help="the program built from bench/bevy")
    parser.add_argument("scenes", type=Path, nargs="+", help="only Lavis plays fair.glb")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--size", default="1280x720")
    arguments = parser.parse_args()
    lost = []
    for scene in arguments.scenes:
        contest = Contest(arguments, scene)
        if scene.stem == "fair":
            for name, figure in contest.time_lavis("lavis").items():
                print(f"{scene.stem:12}{name:18}lavis {figure:9.2f}", flush=True)
        elif not contest.is_won(arguments.rounds):
            lost.append(scene.stem)
    sys.exit(f"short of a goal: {', '.join(lost)}" if lost else None)


if __name__ == "__main__":
    main()
