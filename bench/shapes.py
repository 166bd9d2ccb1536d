"""The benchmark's shapes. Each stands on y = 0 and fits a unit cube centred on the y axis."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Vector = Sequence[float]


@dataclass(frozen=True)
class Shape:
    """An indexed triangle list; a vertex is position (3), normal (3), tangent (4), uv (2)."""

    vertices: Floats
    triangles: NDArray[np.int64]


def normalized(vectors: Floats) -> Floats:
    unit: Floats = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
    return unit


def grid_mesh(points: Floats, normals: Floats, tangents: Floats, repeat: Vector) -> Shape:
    """Triangulate a grid whose columns run right and rows run up, seen from the front."""
    rows, columns, _ = points.shape
    u, v = np.meshgrid(np.linspace(0, repeat[0], columns), np.linspace(repeat[1], 0, rows))
    parts = [points, normals, tangents]
    vertices = np.dstack(
        [*(np.broadcast_to(p, points.shape) for p in parts), np.ones_like(u), u, v]
    )
    vertices = vertices.reshape(-1, 12)
    corner = np.arange(rows * columns).reshape(rows, columns)[:-1, :-1].reshape(-1, 1)
    triangles = (corner + np.array([0, 1, columns + 1, 0, columns + 1, columns])).reshape(-1, 3)
    a, b, c = (vertices[triangles[:, k], :3] for k in range(3))
    has_area = np.linalg.norm(np.cross(b - a, c - a), axis=1) > 1e-12
    return Shape(vertices, triangles[has_area])


def panel(centre: Vector, right: Vector, up: Vector, cells: int, repeat: Vector) -> Shape:
    steps = np.linspace(-0.5, 0.5, cells + 1)
    across, upward = np.array(right, dtype=float), np.array(up, dtype=float)
    points = np.array(centre) + steps[None, :, None] * across + steps[:, None, None] * upward
    return grid_mesh(points, np.cross(across, upward), across, repeat)


def floor(cells: int, repeat: float) -> Shape:
    return panel((0, 0, 0), (1, 0, 0), (0, 0, -1), cells, (repeat, repeat))


def box(cells: int = 1, repeat: Vector = (1, 1)) -> Shape:
    sides = [(1, 0, 0), (0, 0, -1), (-1, 0, 0), (0, 0, 1)]
    axes = [(right, (0, 1, 0)) for right in sides]
    axes += [((1, 0, 0), (0, 0, -1)), ((1, 0, 0), (0, 0, 1))]
    faces = [
        panel((np.cross(right, up) / 2 + (0, 0.5, 0)).tolist(), right, up, cells, repeat)
        for right, up in axes
    ]
    stride = len(faces[0].vertices)
    return Shape(
        np.concatenate([face.vertices for face in faces]),
        np.concatenate([face.triangles + k * stride for k, face in enumerate(faces)]),
    )


def lathe(radii: Vector, heights: Vector, sides: int) -> Shape:
    """Spin a profile, given from bottom to top, around the y axis."""
    radius, height = np.array(radii)[:, None, None], np.array(heights)[:, None, None]
    angle = np.linspace(0, 2 * math.pi, sides + 1)
    outward = np.stack([np.sin(angle), 0 * angle, np.cos(angle)], axis=-1)
    up = np.array([0.0, 1.0, 0.0])
    normals = np.gradient(height, axis=0) * outward - np.gradient(radius, axis=0) * up
    points = radius * outward + height * up
    return grid_mesh(points, normalized(normals), np.cross(up, outward), (2, 2))


def ball(sides: int, rings: int) -> Shape:
    angle = np.linspace(0, math.pi, rings + 1)
    return lathe((np.sin(angle) / 2).tolist(), ((1 - np.cos(angle)) / 2).tolist(), sides)


def column(sides: int, rings: int, waist: float) -> Shape:
    """A capped cylinder that narrows by `waist` half way up."""
    height = np.linspace(0, 1, rings)
    radius = 0.5 - waist * np.sin(height * math.pi) / 2
    return lathe([*radius, 0.0], [*height, 1.0], sides)
