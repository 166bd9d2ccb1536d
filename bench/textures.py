"""The benchmark's random numbers, and the tiled maps that are made of them."""

from __future__ import annotations

import colorsys
import random
import struct
import zlib
from collections.abc import Sequence

import numpy as np
from shapes import Floats, Vector, normalized

TEXTURE_SIZE = 256


class Rng:
    """Random numbers built only on random(), the one call whose sequence Python guarantees."""

    def __init__(self, seed: int) -> None:
        self._next = random.Random(seed).random

    def between(self, low: float, high: float) -> float:
        return low + (high - low) * self._next()

    def pick(self, choices: Sequence[int]) -> int:
        return choices[int(self._next() * len(choices))]

    def color(self, saturation: float, value: float) -> Vector:
        return colorsys.hsv_to_rgb(self._next(), saturation, value)


def png(pixels: Floats) -> bytes:
    """Encode RGB values in 0..1 as an 8-bit PNG."""

    def chunk(kind: bytes, data: bytes) -> bytes:
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    height, width, _ = pixels.shape
    rows = np.rint(pixels.clip(0, 1) * 255).astype(np.uint8).reshape(height, -1)
    unfiltered = np.pad(rows, ((0, 0), (1, 0))).tobytes()
    return (
        b"\x89PNG\r\n\x1a\n"
        + chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0))
        + chunk(b"IDAT", zlib.compress(unfiltered, 9))
        + chunk(b"IEND", b"")
    )


def tile_maps(columns: int, rows: int, gap: float, face: float, rng: Rng) -> list[bytes]:
    """Base color, normal and metal-rough maps of glossy sunken tiles in a rough frame."""
    steps = (np.arange(TEXTURE_SIZE) + 0.5) / TEXTURE_SIZE
    u, v = np.meshgrid(steps * columns, steps * rows)
    to_edge = 0.5 - np.maximum(np.abs(u % 1 - 0.5), np.abs(v % 1 - 0.5))
    inside = ((to_edge - gap) / 0.04).clip(0, 1)
    shades = np.array([[rng.between(0.7, 1) for _ in range(columns)] for _ in range(rows)])
    grey = 0.85 + inside * (face * shades[v.astype(int), u.astype(int)] - 0.85)
    down, right = np.gradient(-2 * inside)
    one = np.ones_like(grey)
    normal = normalized(np.dstack([-right, down, one]))
    return [
        png(np.dstack([grey, grey, grey])),
        png(normal / 2 + 0.5),
        png(np.dstack([one, 0.9 - 0.55 * inside, inside])),
    ]
