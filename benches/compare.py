#!/usr/bin/env python3
"""Times Manylight, with every light shadowed, beside Bevy on the same adapter. Prints a Markdown table.

Each scene is a glTF file with the named animation. docs/performance.md says how to build both programs.
"""
import argparse
import json
import math
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

WIDTH, HEIGHT, MARGIN = 640, 360, 56


@dataclass
class Row:
    lights: int
    manylight_ms: float
    bevy_ms: float


def report(*command: object) -> dict[str, Any]:
    return json.loads(subprocess.run(list(map(str, command)), stdout=subprocess.PIPE, check=True).stdout)


def plot(rows: list[Row]) -> str:
    """An SVG of frame time against the number of lights, which doubles at each step."""
    low, high = (math.log2(pick(row.lights for row in rows)) for pick in (min, max))
    top = 20 * math.ceil(max(max(row.manylight_ms, row.bevy_ms) for row in rows) / 20)

    def x(lights: int) -> float:
        return round(MARGIN + (math.log2(lights) - low) / (high - low or 1) * (WIDTH - 2 * MARGIN), 1)

    def y(ms: float) -> float:
        return round(HEIGHT - MARGIN - ms / top * (HEIGHT - 1.5 * MARGIN), 1)

    def label(at_x: float, at_y: float, text: object, anchor: str = "middle", color: str = "#444") -> str:
        return f'<text x="{at_x}" y="{at_y}" text-anchor="{anchor}" fill="{color}">{text}</text>'

    parts = ['<rect width="100%" height="100%" fill="white"/>', label(WIDTH / 2, HEIGHT - 14, "Lights")]
    for ms in range(0, top + 1, 20):
        parts += [f'<path d="M{MARGIN} {y(ms)}H{WIDTH - MARGIN}" stroke="#ddd"/>', label(MARGIN - 6, y(ms) + 4, f"{ms} ms", "end")]
    parts += [label(x(row.lights), HEIGHT - MARGIN + 20, row.lights) for row in rows]
    for name, color, times in [
        ("Bevy, no shadows", "#666", [row.bevy_ms for row in rows]),
        ("Manylight, every light shadowed", "#d45500", [row.manylight_ms for row in rows]),
    ]:
        points = "L".join(f"{x(row.lights)} {y(ms)}" for row, ms in zip(rows, times))
        parts.append(f'<path d="M{points}" fill="none" stroke="{color}" stroke-width="2.5"/>')
        parts.append(label(WIDTH - MARGIN, y(times[-1]) - 10, name, "end", color))
    head = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" font-family="sans-serif" font-size="13">'
    return "\n".join([head, *parts, "</svg>\n"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manylight")
    parser.add_argument("bevy_peer")
    parser.add_argument("scenes", nargs="+", type=Path)
    parser.add_argument("--animation", default="storm")
    parser.add_argument("--size", default="1920x1080")
    parser.add_argument("--msaa", default="1")
    parser.add_argument("--frames", type=int, default=600, help="Bevy caches nothing, and draws a tenth as many")
    parser.add_argument("--plot", type=Path, help="an SVG file for frame time against the number of lights")
    args = parser.parse_args()

    rows = []
    print("| Scene | Manylight | 99th percentile | CPU | Bevy, no shadows | Ratio |\n|---|---|---|---|---|---|")
    for scene in args.scenes:
        workload = [scene, "--animation", args.animation, "--size", args.size, "--msaa", args.msaa]
        ours = report(args.manylight, "bench", *workload, "--frames", args.frames, "--json")
        bevy = report(args.bevy_peer, *workload, "--frames", max(args.frames // 10, 8), "--no-shadows")
        if ours["adapter"] != bevy["adapter"] or ours["lights_without_shadow"]:
            raise SystemExit(f"{scene}: the adapters differ, or a light went without its shadow")
        times = [ours["frame_ms"], ours["frame_p99_ms"], ours["cpu_ms"], bevy["frame_ms"]]
        print(f"| {scene.stem} |", *(f"{ms:.1f} |" for ms in times), f"{times[0] / times[3]:.2f} |", flush=True)
        rows.append(Row(len(ours["lights"]), ours["frame_ms"], bevy["frame_ms"]))
    if args.plot:
        args.plot.write_text(plot(sorted(rows, key=lambda row: row.lights)))


if __name__ == "__main__":
    main()
