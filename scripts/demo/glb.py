"""A small GLB writer."""

import json
import struct
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from shapes import Array, Shape
from textures import Stone

Color = tuple[float, float, float]


def quaternion(axis: Array, angles: ArrayLike) -> Array:
    half = np.asarray(angles)[..., None] / 2
    return np.concatenate([np.sin(half) * axis, np.cos(half)], axis=-1)


def facing(directions: ArrayLike) -> Array:
    """The upright rotations that turn -Z to these directions."""
    x, y, z = np.asarray(directions, dtype=float).T
    yaw, pitch = np.unwrap(np.atleast_1d(np.arctan2(-x, -z))) / 2, np.arctan2(y, np.hypot(x, z)) / 2
    sin, cos = np.sin, np.cos
    parts = [cos(yaw) * sin(pitch), sin(yaw) * cos(pitch), -sin(yaw) * sin(pitch), cos(yaw) * cos(pitch)]
    return np.column_stack(parts).squeeze()


class Glb:
    def __init__(self, animation: str, times: Array) -> None:
        self.binary = bytearray()
        self.repeat_metres: dict[int, float] = {}
        self.glowing: set[int] = set()
        self.lights: list[dict[str, Any]] = []
        self.animation: dict[str, Any] = {"name": animation, "channels": [], "samplers": []}
        self.json: dict[str, Any] = {
            "asset": {"version": "2.0", "generator": "Manylight, scripts/demo"},
            "extensionsUsed": ["KHR_lights_punctual", "KHR_materials_emissive_strength"],
            "extensions": {"KHR_lights_punctual": {"lights": self.lights}},
            "scene": 0,
            "scenes": [{"nodes": []}],
            "animations": [self.animation],
        }
        self.times = self.accessor(times.astype("<f4")[:, None])

    def add(self, kind: str, item: dict[str, Any]) -> int:
        self.json.setdefault(kind, []).append(item)
        return len(self.json[kind]) - 1

    def view(self, data: bytes, **fields: Any) -> int:
        view = {"buffer": 0, "byteOffset": len(self.binary), "byteLength": len(data), **fields}
        self.binary += data + bytes(-len(data) % 4)
        return self.add("bufferViews", view)

    def accessor(self, values: NDArray[Any], **view_fields: Any) -> int:
        count, width = values.shape
        accessor = {
            "bufferView": self.view(values.tobytes(), **view_fields),
            "componentType": {"float32": 5126, "uint16": 5123}[values.dtype.name],
            "count": count,
            "type": "SCALAR" if width == 1 else f"VEC{width}",
            "min": values.min(axis=0).tolist(),
            "max": values.max(axis=0).tolist(),
        }
        return self.add("accessors", accessor)

    def texture(self, jpeg: bytes) -> dict[str, int]:
        image = self.add("images", {"bufferView": self.view(jpeg), "mimeType": "image/jpeg"})
        return {"index": self.add("textures", {"source": image})}

    def material(
        self, name: str, color: Color, roughness: float, metallic: float = 0, stone: Stone | None = None
    ) -> int:
        pbr: dict[str, Any] = {"baseColorFactor": [*color, 1], "roughnessFactor": roughness, "metallicFactor": metallic}
        material = {"name": name, "pbrMetallicRoughness": pbr}
        index = self.add("materials", material)
        if stone:
            self.repeat_metres[index] = stone.metres
            pbr["baseColorTexture"] = self.texture(stone.color)
            if stone.normals:
                material["normalTexture"] = self.texture(stone.normals)
        return index

    def glow(self, name: str, color: Color, nits: float) -> int:
        """A material that shines, and lets the light of a lamp inside it through."""
        index = self.material(name, (0, 0, 0), 1)
        strength = {"KHR_materials_emissive_strength": {"emissiveStrength": nits}}
        self.json["materials"][index] |= {"emissiveFactor": color, "extensions": strength}
        self.glowing.add(index)
        return index

    def mesh(self, name: str, parts: dict[int, Shape]) -> int:
        """`parts` gives the shape of each material."""
        primitives = []
        for material, shape in parts.items():
            columns = {"POSITION": shape.positions, "NORMAL": shape.normals}
            if material in self.repeat_metres:
                columns["TEXCOORD_0"] = shape.uvs / self.repeat_metres[material]
            attributes = {key: self.accessor(rows.astype("<f4"), target=34962) for key, rows in columns.items()}
            indices = self.accessor(shape.triangles.astype("<u2").reshape(-1, 1), target=34963)
            primitives.append({"attributes": attributes, "indices": indices, "material": material})
        return self.add("meshes", {"name": name, "primitives": primitives})

    def node(
        self,
        name: str,
        parent: int | None = None,
        translation: ArrayLike | None = None,
        rotation: ArrayLike | None = None,
        mesh: int | None = None,
    ) -> int:
        """A translation or rotation with a row for each time is animated, and rests at its first."""
        node: dict[str, Any] = {"name": name}
        index = self.add("nodes", node)
        siblings = self.json["scenes"][0]["nodes"] if parent is None else self.json["nodes"][parent].setdefault("children", [])
        siblings.append(index)
        for path, value in (("translation", translation), ("rotation", rotation)):
            if value is not None:
                keys = np.atleast_2d(np.asarray(value, dtype=float))
                node[path] = keys[0].round(7).tolist()
                if len(keys) > 1:
                    self.animate(index, path, keys)
        if mesh is not None:
            node["mesh"] = mesh
            primitives = enumerate(self.json["meshes"][mesh]["primitives"])
            if clear := [place for place, primitive in primitives if primitive["material"] in self.glowing]:
                node["extras"] = {"manylight": {"shadowless_surfaces": clear}}
        return index

    def animate(self, node: int, path: str, keys: Array) -> None:
        sampler = len(self.animation["samplers"])
        self.animation["samplers"].append({"input": self.times, "output": self.accessor(keys.astype("<f4"))})
        self.animation["channels"].append({"sampler": sampler, "target": {"node": node, "path": path}})

    def light(
        self, node: int, group: str, color: Color, candela: float, reach: float, cone: Sequence[float] = (), radius: float = 0
    ) -> None:
        light: dict[str, Any] = {"type": "point", "color": color, "intensity": candela, "range": reach}
        if cone:
            light |= {"type": "spot", "spot": {"innerConeAngle": cone[0], "outerConeAngle": cone[1]}}
        holder = self.json["nodes"][node]
        holder["extensions"] = {"KHR_lights_punctual": {"light": len(self.lights)}}
        holder.setdefault("extras", {}).setdefault("manylight", {}).update(group=group, radius=radius)
        self.lights.append(light)

    def camera(self, name: str, position: ArrayLike, target: ArrayLike, y_fov: float) -> None:
        """A position with a row for each time makes it fly."""
        node = self.node(name, None, position, facing(np.subtract(target, position)))
        lens = {"type": "perspective", "perspective": {"yfov": y_fov, "znear": 0.05}}
        self.json["nodes"][node]["camera"] = self.add("cameras", lens)

    def to_bytes(self) -> bytes:
        text = json.dumps(self.json | {"buffers": [{"byteLength": len(self.binary)}]}, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.binary), b"BIN") + self.binary
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks
