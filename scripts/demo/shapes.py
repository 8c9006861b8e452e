"""Triangle meshes, in metres with Y up."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]
X, Y, Z = np.eye(3)


@dataclass(frozen=True)
class Shape:
    positions: Array
    normals: Array
    uvs: Array
    """In metres along the surface."""
    triangles: NDArray[np.int64]

    def moved(self, x: float = 0, y: float = 0, z: float = 0) -> "Shape":
        return replace(self, positions=self.positions + (x, y, z))

    def turned(self, axis: Array, angle: float) -> "Shape":
        def turn(vectors: Array) -> Array:
            along = np.outer(vectors @ axis, axis)
            return along + (vectors - along) * np.cos(angle) + np.cross(axis, vectors) * np.sin(angle)

        return replace(self, positions=turn(self.positions), normals=turn(self.normals))

    def coursed(self) -> "Shape":
        """Projects the texture along the nearest axis, so that masonry lines up between shapes."""
        axis = np.abs(self.normals).argmax(axis=1)
        x, y, z = self.positions.T
        uvs = np.column_stack([np.where(axis == 0, z, x), np.where(axis == 1, z, -y)])
        return replace(self, uvs=uvs)


def join(shapes: Iterable[Shape]) -> Shape:
    parts = list(shapes)
    starts = np.cumsum([0] + [len(part.positions) for part in parts])
    return Shape(
        np.vstack([part.positions for part in parts]),
        np.vstack([part.normals for part in parts]),
        np.vstack([part.uvs for part in parts]),
        np.vstack([part.triangles + start for part, start in zip(parts, starts)]),
    )


def unit(vectors: Array) -> Array:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


def sheet(rows: ArrayLike) -> Shape:
    """A smooth surface through a grid. From its front, rows run rightwards and are stacked upwards."""
    grid = np.asarray(rows, dtype=float)
    height, width, _ = grid.shape
    across, up = np.gradient(grid, axis=1), np.gradient(grid, axis=0)
    if np.allclose(grid[:, 0], grid[:, -1]):
        across[:, 0] = across[:, -1] = grid[:, 1] - grid[:, -2]
    u, v = (
        np.linalg.norm(np.diff(grid, axis=axis, prepend=grid.take([0], axis)), axis=2).cumsum(axis)
        for axis in (1, 0)
    )
    corner = np.arange(height * width).reshape(height, width)[:-1, :-1].reshape(-1, 1)
    return Shape(
        grid.reshape(-1, 3),
        unit(np.cross(across, up)).reshape(-1, 3),
        np.dstack([u, -v]).reshape(-1, 2),
        (corner + [0, 1, width + 1, 0, width + 1, width]).reshape(-1, 3),
    )


def box(low: ArrayLike, high: ArrayLike) -> Shape:
    middle, half = np.add(low, high) / 2, np.abs(np.subtract(high, low)) / 2
    faces = [(X, Y), (-X, Y), (Z, Y), (-Z, Y), (X, Z), (X, -Z)]
    return join(
        sheet([[middle + (np.cross(right, up) + i * right + j * up) * half for i in (-1, 1)] for j in (-1, 1)])
        for right, up in faces
    ).coursed()


def lathe(profile: Sequence[tuple[float, float]], sides: int) -> Shape:
    """Spins (radius, height) points about Y. A repeated point makes a crease."""
    angles = np.linspace(0, 2 * np.pi, sides + 1)
    ring = np.outer(np.sin(angles), X) + np.outer(np.cos(angles), Z)
    creases = [index for index in range(1, len(profile)) if profile[index] == profile[index - 1]]
    return join(
        sheet([max(radius, 1e-3) * ring + height * Y for radius, height in profile[start:end]])
        for start, end in zip([0, *creases], [*creases, len(profile)])
    )


def ball(radius: float, rings: int = 6) -> Shape:
    angles = np.linspace(0, np.pi, rings + 1)
    return lathe([(radius * np.sin(angle), -radius * np.cos(angle)) for angle in angles], 2 * rings)


def arc(radius: float, steps: int, start: float = 0, end: float = 2 * np.pi) -> Array:
    """Points in the XY plane, anticlockwise from +X."""
    angles = np.linspace(start, end, steps + 1)
    return radius * (np.outer(np.cos(angles), X) + np.outer(np.sin(angles), Y))


def bar(path: ArrayLike, width: float, depth: float) -> Shape:
    """A bar of rectangular section, open at its ends, along a path in the XY plane."""
    points = np.asarray(path, dtype=float)
    steps = unit(np.diff(points, axis=0))
    first, last = (steps[-1], steps[0]) if np.allclose(points[0], points[-1]) else (steps[0], steps[-1])
    bisector = np.vstack([first, steps]) + np.vstack([steps, last])
    side = np.cross(Z, bisector) * width / (bisector**2).sum(axis=1, keepdims=True)
    front = Z * depth / 2
    edges = [points - side + front, points + side + front, points + side - front, points - side - front]
    return join(sheet([edges[index - 1], edges[index]]) for index in range(4))


def arched_wall(width: float, bottom: float, top: float, radius: float, spring: float, depth: float) -> Shape:
    """A wall in the XY plane with a round-headed opening, whose curve starts at height `spring`."""
    curve = arc(radius, 16, np.pi, 0) + spring * Y
    front = Z * depth / 2
    face = sheet([curve + front, curve * X + top * Y + front]).coursed()
    piers = [box((side * radius, bottom, -depth / 2), (side * width / 2, top, depth / 2)) for side in (-1, 1)]
    return join([face, face.turned(Y, np.pi), sheet([curve - front, curve + front]), *piers])
