"""Stone textures that tile, made from noise."""

import io
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from shapes import Array, unit

SIZE = 1024
V, U = (np.mgrid[:SIZE, :SIZE] + 0.5) / SIZE


@dataclass(frozen=True)
class Stone:
    metres: float
    """The width of one repeat."""
    color: bytes
    normals: bytes | None = None


def noise(seed: int, smoothness: float, lowest: float = 2) -> Array:
    """Noise of unit variance whose detail fades as frequency to the power of `smoothness`."""
    frequency = np.hypot(*np.meshgrid(*[np.fft.fftfreq(SIZE, 1 / SIZE)] * 2))
    white = np.fft.fft2(np.random.default_rng(seed).normal(size=(SIZE, SIZE)))
    field = np.fft.ifft2(white / np.maximum(frequency, lowest) ** smoothness).real
    return (field - field.mean()) / field.std()


def ramp(value: Array, low: float, high: float) -> Array:
    share = np.clip((value - low) / (high - low), 0, 1)
    return share * share * (3 - 2 * share)


def mix(a: ArrayLike, b: ArrayLike, share: Array) -> Array:
    return np.asarray(a) + np.subtract(b, a) * share[..., None]


def jpeg(values: Array) -> bytes:
    file = io.BytesIO()
    pixels = (np.clip(values, 0, 1) * 255).round().astype(np.uint8)
    Image.fromarray(pixels).save(file, "JPEG", quality=84, subsampling=0, optimize=True)
    return file.getvalue()


def normal_map(height: Array, metres: float) -> bytes:
    right, down = ((np.roll(height, -1, axis) - np.roll(height, 1, axis)) * SIZE / metres / 2 for axis in (1, 0))
    return jpeg(unit(np.dstack([-right, down, np.ones_like(height)])) / 2 + 0.5)


def ashlar() -> Stone:
    """Limestone blocks in staggered courses."""
    metres, courses, blocks = 4.0, 10, 5
    random = np.random.default_rng(1)
    course = (V * courses).astype(int)
    along = U * blocks + course / 2 + random.uniform(-0.15, 0.15, courses)[course]
    from_joint = metres * np.minimum(
        (0.5 - np.abs(along % 1 - 0.5)) / blocks, (0.5 - np.abs(V * courses % 1 - 0.5)) / courses
    )
    face = ramp(from_joint + 0.003 * noise(2, 1.4, 24), 0.002, 0.018)
    tint = random.uniform(size=(courses, blocks))[course, along.astype(int) % blocks]
    color = mix((0.70, 0.66, 0.59), (0.80, 0.77, 0.71), tint) * (1 + 0.035 * noise(3, 1.2, 6))[..., None]
    height = 0.008 * face + 0.0022 * noise(4, 1.9, 12)
    return Stone(metres, jpeg(mix((0.52, 0.49, 0.45), color, face)), normal_map(height, metres))


def veins(seed: int) -> Array:
    """Near 1, and darker along thin wandering lines."""
    lines = np.abs(np.sin(np.pi * (3 * U + 2 * V) + 1.3 * noise(seed, 2.0, 3)))
    return 0.9 + 0.1 * ramp(lines, 0, 0.3) + 0.02 * noise(seed + 1, 1.4, 4)


def marble() -> Stone:
    return Stone(2.0, jpeg((veins(5)[..., None] * (0.86, 0.83, 0.78))[::2, ::2]))


def paving() -> Stone:
    """Pale octagons with grey squares between them."""
    metres, tiles = 4.0, 4
    x, y = (0.5 - np.abs(axis * tiles % 1 - 0.5) for axis in (U, V))
    from_square = (x + y - 0.17) / np.sqrt(2)
    from_joint = np.where(from_square < 0, -from_square, np.minimum(from_square, np.minimum(x, y)))
    face = ramp(from_joint, 0.001, 0.009)
    tile = (V * tiles).astype(int), (U * tiles).astype(int)
    pale = mix((0.68, 0.67, 0.65), (0.77, 0.75, 0.71), np.random.default_rng(7).uniform(size=(tiles, tiles))[tile])
    grain = np.where((tile[0] + tile[1]) % 2, veins(8), veins(10).T)
    color = mix((0.56, 0.55, 0.55), pale, ramp(from_square, -0.002, 0.002)) * grain[..., None]
    height = 0.002 * face + 0.0012 * noise(12, 2.4, 5)
    return Stone(metres, jpeg(mix((0.4, 0.39, 0.37), color, face)), normal_map(height, metres))
