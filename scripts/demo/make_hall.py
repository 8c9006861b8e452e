#!/usr/bin/env python3
"""Writes the built-in demo, assets/hall.glb. It needs numpy and Pillow."""

from pathlib import Path

import numpy as np

import building
import lamps
from glb import Glb
from shapes import Array


def flight() -> Array:
    """A loop from the back of the nave, up past the orrery and down again, clear of the columns."""
    angle, ebb = lamps.CYCLE + 0.35, (1 - np.cos(lamps.CYCLE)) / 2
    return lamps.path(3.0 * np.sin(angle), 2.7 + 3.4 * ebb**2, 7.2 + 3.6 * np.cos(angle))


def main() -> None:
    glb = Glb("nocturne", lamps.TIMES)
    glb.camera("Nave", flight(), (0, 3.3, -1.5), 1.0)
    glb.camera("Aisle", (-6.6, 1.7, 4.2), (0, 2.6, -1.5), 0.95)
    glb.camera("Gallery", (2.6, 7.0, 7.5), (-1, 1.6, -2.5), 0.95)
    made_of = building.materials(glb)
    building.build(glb, made_of)
    lamps.build(glb, made_of)
    glb.json["extras"] = {"manylight": {"ev100": 1.6, "ambient": [[0.25, 0.35, 0.8], [0.45, 0.35, 0.7]]}}
    path = Path(__file__).resolve().parents[2] / "assets" / "hall.glb"
    path.write_bytes(glb.to_bytes())
    print(f"{path}: {path.stat().st_size} bytes, {len(glb.lights)} lamps")


if __name__ == "__main__":
    main()
