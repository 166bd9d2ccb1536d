"""Builds a glTF scene, and writes it as one binary file."""

from __future__ import annotations

import json
import math
import struct
from collections.abc import Sequence
from typing import Any

import numpy as np
from shapes import Floats, Shape, Vector

Json = dict[str, Any]

FIELD_OF_VIEW = math.radians(60)
FLOAT, UNSIGNED_SHORT, UNSIGNED_INT = 5126, 5123, 5125
JOINTS, LOOP_SECONDS = 12, 8.0
VERTEX_BUFFER, INDEX_BUFFER = 34962, 34963
LINEAR, LINEAR_MIPMAP_LINEAR = 9729, 9987


def rounded(values: Vector, digits: int = 4) -> list[float]:
    return [round(float(value), digits) for value in values]


def aim(yaw: float, pitch: float = 0) -> list[float]:
    """The quaternion that turns -Z left by `yaw` and up by `pitch`, both in degrees."""
    y, p = math.radians(yaw) / 2, math.radians(pitch) / 2
    sy, cy, sp, cp = math.sin(y), math.cos(y), math.sin(p), math.cos(p)
    return rounded([cy * sp, sy * cp, -sy * sp, cy * cp], 7)


class Scene:
    """A glTF scene under construction."""

    def __init__(self) -> None:
        self._lists: dict[str, list[Json]] = {}
        self._lights: list[Json] = []
        self._binary = bytearray()
        self._mesh_triangles: list[int] = []
        self._triangles = 0
        self._children: set[int] = set()
        self._animation: dict[str, list[Json]] = {"channels": [], "samplers": []}
        self._swing_times: int | None = None

    def _add(self, kind: str, item: Json) -> int:
        items = self._lists.setdefault(kind, [])
        items.append(item)
        return len(items) - 1

    def _view(self, data: bytes, **extra: int) -> int:
        view = {"buffer": 0, "byteOffset": len(self._binary), "byteLength": len(data), **extra}
        self._binary += data + bytes(-len(data) % 4)
        return self._add("bufferViews", view)

    def _attribute(self, values: Floats, **view: int) -> int:
        data = (values.round(6) + 0.0).astype("<f4")
        accessor = {
            "bufferView": self._view(data.tobytes(), **view),
            "componentType": FLOAT,
            "count": len(data),
            "type": f"VEC{data.shape[1]}",
            "min": data.min(axis=0).tolist(),
            "max": data.max(axis=0).tolist(),
        }
        return self._add("accessors", accessor)

    def _floats(self, values: Floats, kind: str) -> int:
        data = (values.round(6) + 0.0).astype("<f4")
        view = self._view(data.tobytes())
        accessor = {"bufferView": view, "componentType": FLOAT, "count": len(data), "type": kind}
        if kind == "SCALAR":
            accessor |= {"min": [float(data.min())], "max": [float(data.max())]}
        return self._add("accessors", accessor)

    def textures(self, maps: Sequence[bytes]) -> list[int]:
        self._lists["samplers"] = [{"magFilter": LINEAR, "minFilter": LINEAR_MIPMAP_LINEAR}]
        images = [
            self._add("images", {"bufferView": self._view(m), "mimeType": "image/png"})
            for m in maps
        ]
        return [self._add("textures", {"source": image, "sampler": 0}) for image in images]

    def material(
        self,
        color: Vector,
        roughness: float,
        metal: float = 0,
        maps: Sequence[int] = (),
        alpha: float = 1,
    ) -> int:
        surface: Json = {
            "baseColorFactor": [*rounded(color), alpha],
            "roughnessFactor": round(roughness, 4),
            "metallicFactor": metal,
        }
        material: Json = {"pbrMetallicRoughness": surface}
        if alpha < 1:
            material["alphaMode"] = "BLEND"
        if maps:
            base, normal, metal_rough = ({"index": index} for index in maps)
            surface |= {"baseColorTexture": base, "metallicRoughnessTexture": metal_rough}
            material["normalTexture"] = normal
        return self._add("materials", material)

    def meshes(self, shape: Shape, materials: Sequence[int]) -> list[int]:
        """One glTF mesh for each material, all sharing the shape's accessors."""
        spans = {"POSITION": (0, 3), "NORMAL": (3, 6), "TANGENT": (6, 10), "TEXCOORD_0": (10, 12)}
        if not any("normalTexture" in self._lists["materials"][m] for m in materials):
            del spans["TANGENT"], spans["TEXCOORD_0"]
        attributes = {
            name: self._attribute(shape.vertices[:, a:b], target=VERTEX_BUFFER)
            for name, (a, b) in spans.items()
        }
        width, kind = (2, UNSIGNED_SHORT) if len(shape.vertices) < 0xFFFF else (4, UNSIGNED_INT)
        triangles = shape.triangles.astype(f"<u{width}")
        indices = {
            "bufferView": self._view(triangles.tobytes(), target=INDEX_BUFFER),
            "componentType": kind,
            "count": shape.triangles.size,
            "type": "SCALAR",
        }
        primitive = {"attributes": attributes, "indices": self._add("accessors", indices)}
        self._mesh_triangles += [len(shape.triangles)] * len(materials)
        return [
            self._add("meshes", {"primitives": [primitive | {"material": m}]}) for m in materials
        ]

    def place(self, mesh: int, at: Vector, size: Vector | None = None, yaw: float = 0) -> int:
        node: Json = {"mesh": mesh, "translation": rounded(at)}
        if size is not None:
            node["scale"] = rounded(size)
        if yaw:
            node["rotation"] = aim(yaw)
        self._triangles += self._mesh_triangles[mesh]
        return self._add("nodes", node)

    def last_node(self) -> int:
        return len(self._lists["nodes"]) - 1

    def move(self, node: int, path: str, keys: Sequence[Vector]) -> None:
        """Animates a node through keys that are evenly spread over the loop."""
        times = self._floats(np.linspace(0, LOOP_SECONDS, len(keys)), "SCALAR")
        values = self._floats(np.array(keys, dtype=float), f"VEC{len(keys[0])}")
        self._channel(node, path, times, values)

    def swing(self, path: str, there: Vector) -> None:
        """Moves the last node's translation or rotation there in a second, and back in another."""
        if self._swing_times is None:
            self._swing_times = self._floats(np.array([0.0, 1.0, 2.0]), "SCALAR")
        node = self.last_node()
        here = self._lists["nodes"][node][path]
        values = self._attribute(np.array([here, there, here], dtype=float))
        self._channel(node, path, self._swing_times, values)

    def _channel(self, node: int, path: str, times: int, values: int) -> None:
        channels, samplers = self._animation["channels"], self._animation["samplers"]
        channels.append({"sampler": len(samplers), "target": {"node": node, "path": path}})
        samplers.append({"input": times, "output": values})

    def skinned(self, shape: Shape, materials: Sequence[int]) -> list[int]:
        """Meshes whose vertices follow a chain of joints that runs up their unit height."""
        along = shape.vertices[:, 1].clip(0, 0.999) * (JOINTS - 1)
        lower, fraction, zero = along.astype(int), along % 1, np.zeros(len(along))
        pairs = np.stack([lower, lower + 1, zero, zero], axis=1).astype("<u2")
        joints = {
            "bufferView": self._view(pairs.tobytes(), target=VERTEX_BUFFER),
            "componentType": UNSIGNED_SHORT,
            "count": len(pairs),
            "type": "VEC4",
        }
        weights = np.stack([1 - fraction, fraction, zero, zero], axis=1)
        meshes = self.meshes(shape, materials)
        self._lists["meshes"][meshes[0]]["primitives"][0]["attributes"] |= {
            "JOINTS_0": self._add("accessors", joints),
            "WEIGHTS_0": self._attribute(weights, target=VERTEX_BUFFER),
        }
        return meshes

    def rig(self, mesh: int, size: Vector) -> tuple[int, list[int]]:
        """Places a skinned mesh with a skeleton of its own; gives its root and its joints."""
        step, first = 1 / (JOINTS - 1), self.last_node() + 1
        joints = list(range(first, first + JOINTS))
        for joint in joints:
            node: Json = {"translation": [0, step * (joint > first), 0]}
            self._add("nodes", node | ({"children": [joint + 1]} if joint < joints[-1] else {}))
        inverse_binds = np.tile(np.eye(4).ravel(), (JOINTS, 1))
        inverse_binds[:, 13] = -step * np.arange(JOINTS)
        skin = {"joints": joints, "inverseBindMatrices": self._floats(inverse_binds, "MAT4")}
        body = self._add("nodes", {"mesh": mesh, "skin": self._add("skins", skin)})
        self._triangles += self._mesh_triangles[mesh]
        self._children |= {*joints, body}
        return self._add("nodes", {"children": [first, body], "scale": rounded(size)}), joints

    def _light(self, light: Json, node: Json) -> None:
        self._add(
            "nodes", node | {"extensions": {"KHR_lights_punctual": {"light": len(self._lights)}}}
        )
        self._lights.append(light)

    def sun(self, lux: float, yaw: float, pitch: float) -> None:
        light = {"type": "directional", "color": [1, 0.95, 0.85], "intensity": lux}
        self._light(light, {"rotation": aim(yaw, pitch)})

    def lamp(self, at: Vector, color: Vector, candela: float, reach: float) -> None:
        intensity, distance = rounded([candela, reach])
        light = {
            "type": "point",
            "color": rounded(color),
            "intensity": intensity,
            "range": distance,
        }
        self._light(light, {"translation": rounded(at)})

    def camera(self, at: Vector, yaw: float, pitch: float, far: float) -> None:
        lens = {"yfov": FIELD_OF_VIEW, "aspectRatio": 16 / 9, "znear": 0.1, "zfar": round(far)}
        camera = self._add("cameras", {"type": "perspective", "perspective": lens})
        self._add(
            "nodes", {"camera": camera, "translation": rounded(at), "rotation": aim(yaw, pitch)}
        )

    def glb(self) -> bytes:
        roots = [n for n in range(len(self._lists["nodes"])) if n not in self._children]
        if self._animation["channels"]:
            # Bevy finds an animation's targets by name.
            for number, node in enumerate(self._lists["nodes"]):
                node["name"] = f"n{number}"
            self._lists["animations"] = [self._animation]
        document = {
            "asset": {"version": "2.0", "generator": "scenes.py"},
            "extensionsUsed": ["KHR_lights_punctual"],
            "extensions": {"KHR_lights_punctual": {"lights": self._lights}},
            "scene": 0,
            "scenes": [{"nodes": roots}],
            "buffers": [{"byteLength": len(self._binary)}],
            **self._lists,
        }
        text = json.dumps(document, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        body = struct.pack("<I4s", len(text), b"JSON") + text
        body += struct.pack("<I4s", len(self._binary), b"BIN\0") + self._binary
        return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body

    def summary(self) -> str:
        counts = [f"{len(self._lists[kind])} {kind}" for kind in ("nodes", "meshes", "materials")]
        return ", ".join([*counts, f"{self._triangles} triangles", f"{len(self._lights)} lights"])
