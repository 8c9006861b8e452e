#!/usr/bin/env python3
"""Writes the built-in demo, assets/hall.glb. It needs numpy and Pillow."""

from pathlib import Path

import building
import lamps
from glb import Glb


def main() -> None:
    glb = Glb("nocturne", lamps.TIMES)
    glb.camera("Nave", (1.3, 2.0, 10.8), (-0.3, 4.0, -4), 1.02)
    glb.camera("Aisle", (-6.2, 1.7, 7.2), (-1.5, 2.2, -3), 0.95)
    glb.camera("Gallery", (2.6, 7.0, 7.5), (-1, 1.6, -2.5), 0.95)
    made_of = building.materials(glb)
    building.build(glb, made_of)
    lamps.build(glb, made_of)
    glb.json["extras"] = {"manylight": {"ev100": 2.0, "ambient": [[0.1, 0.18, 0.36], [0.3, 0.24, 0.26]]}}
    path = Path(__file__).resolve().parents[2] / "assets" / "hall.glb"
    path.write_bytes(glb.to_bytes())
    print(f"{path}: {path.stat().st_size} bytes, {len(glb.lights)} lamps")


if __name__ == "__main__":
    main()
