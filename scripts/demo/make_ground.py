"""Writes assets/ground.jpg, the classic rig's ground, from the hall's paving."""

from pathlib import Path

from textures import paving

if __name__ == "__main__":
    (Path(__file__).resolve().parents[2] / "assets" / "ground.jpg").write_bytes(paving().color)
