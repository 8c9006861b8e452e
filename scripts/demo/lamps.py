"""The lamps and the props that move. Every motion makes whole cycles, so the animation loops."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from building import AISLE, BAY_MIDDLES, END, GALLERY, NAVE, ROSE_HEIGHT, SPRING, Materials
from glb import Glb, facing, quaternion
from shapes import X, Y, Z, Array, Shape, arc, ball, bar, join, lathe

SECONDS = 40
TIMES = np.linspace(0, SECONDS, 161)
CYCLE = 2 * np.pi * TIMES / SECONDS

AMBER = (1.0, 0.5, 0.17)
GOLD = (1.0, 0.66, 0.34)
CORAL = (1.0, 0.22, 0.12)
TEAL = (0.1, 0.72, 0.9)
BLUE = (0.14, 0.36, 1.0)
VIOLET = (0.55, 0.2, 1.0)
PEARL = (0.8, 0.62, 1.0)


def path(x: ArrayLike, y: ArrayLike, z: ArrayLike) -> Array:
    return np.column_stack(np.broadcast_arrays(x, y, z))


def bays() -> Iterator[tuple[int, int, float, float]]:
    """Each side of each bay: a number, the side's sign, the middle's Z, and a phase of its own."""
    for index, z in enumerate(np.repeat(BAY_MIDDLES[::-1], 2)):
        yield index + 1, 2 * (index % 2) - 1, z, 2.4 * index


def cage(radius: float) -> Shape:
    """A lantern of crossed hoops, with a cap and a finial."""
    hoop = bar(arc(radius, 20), 0.006, 0.011)
    hoops = [hoop.turned(X, 0.5).turned(Y, index * np.pi / 3) for index in range(6)]
    cap = lathe([(0, 0.82 * radius), (0.55 * radius, 0.82 * radius), (0.55 * radius, 0.82 * radius), (0.2 * radius, 1.15 * radius), (0, 1.6 * radius)], 10)
    return join([*hoops, cap, lathe([(0, -1.4 * radius), (0.03, -1.05 * radius), (0, -0.8 * radius)], 6)])


def lanterns(glb: Glb, made_of: Materials) -> None:
    """One swings and turns under each arch."""
    root, drop = glb.node("Lanterns"), 1.75
    chain = glb.mesh("Chain", {made_of.iron: lathe([(0.009, 0.3 - drop), (0.009, 0.05)], 4)})
    lantern = glb.mesh("Lantern", {made_of.iron: cage(0.24), glb.glow("Flame", GOLD, 22): ball(0.075)})
    for number, side, z, phase in bays():
        swing = quaternion(Z, 0.2 * np.sin(7 * CYCLE + phase))
        hook = glb.node(f"Chain {number}", root, (side * NAVE, SPRING + 1.5, z), swing, chain)
        node = glb.node(f"Lantern {number}", hook, -drop * Y, quaternion(Y, side * 2 * CYCLE + phase), lantern)
        glb.light(node, "Lanterns", AMBER, 40, 4.6, radius=0.008)


def moonlight(glb: Glb) -> None:
    """Spots drift behind the grilles and lay their stars across the floor."""
    root = glb.node("Moonlight")
    for number, side, z, phase in bays():
        position = path(side * (AISLE + 2.6), 6.3 + 0.4 * np.cos(2 * CYCLE + phase), z + 0.7 * np.sin(2 * CYCLE + phase))
        node = glb.node(f"Moon {number}", root, position, facing((side * AISLE, 3.3, z) - position))
        glb.light(node, "Moonlight", TEAL if number % 4 < 2 else BLUE, 1500, 13.5, (0.36, 0.5))


def passages(glb: Glb) -> None:
    """Lamps wash the outer walls, so that the grilles stand out against them."""
    root = glb.node("Passage lamps")
    for number, side, z, _ in bays():
        node = glb.node(f"Passage lamp {number}", root, (side * (AISLE + 0.9), 0.5, z - 2), facing((side, 0.5, 0)))
        glb.light(node, "Passages", TEAL if number % 4 < 2 else BLUE, 75, 6, (0.7, 1.3))


def gallery(glb: Glb) -> None:
    """Lamps pace behind the small arcade, and fan its shadow over the vault."""
    root = glb.node("Gallery lamps")
    for number, side, z, phase in bays():
        position = path(side * (NAVE + 0.9), GALLERY + 0.25, z + 1.2 * np.sin(3 * CYCLE + phase))
        node = glb.node(f"Gallery lamp {number}", root, position, facing((-side, 0.7, 0)))
        glb.light(node, "Gallery", VIOLET if side < 0 else BLUE, 420, 12, (0.4, 0.8))


def wisps(glb: Glb) -> None:
    """Low lamps circle the columns, which throw long turning shadows."""
    root, ember = glb.node("Wisps"), glb.mesh("Wisp", {glb.glow("Ember", CORAL, 26): ball(0.04)})
    for index, z in enumerate(np.repeat([8, 4, -4, -8], 2)):
        side, angle = 2 * (index % 2) - 1, 4 * CYCLE + 2.1 * index + 0.6
        position = path(side * (NAVE + 1.25 * np.cos(angle)), 0.85 + 0.25 * np.sin(5 * CYCLE + index), z + 1.25 * np.sin(angle))
        glb.light(glb.node(f"Wisp {index + 1}", root, position, mesh=ember), "Wisps", CORAL, 14, 4.0)


def apse(glb: Glb) -> None:
    """Lamps wheel behind the rose window and the doorways."""
    root = glb.node("Apse lamps")
    for index in range(3):
        angle = 2 * CYCLE + index * 2 * np.pi / 3
        wheel = path(2 * np.sin(angle), ROSE_HEIGHT + 1 + 2 * np.cos(angle), -END - 0.7)
        node = glb.node(f"Rose lamp {index + 1}", root, wheel, facing(Z * -1))
        glb.light(node, "Apse", (TEAL, BLUE, TEAL)[index], 330, 8, (0.9, 1.45))
        door = path((index - 1) * 2.9 + 0.7 * np.sin(angle), 2.6, -END - 1.7)
        glb.light(glb.node(f"Door lamp {index + 1}", root, door), "Apse", CORAL if index != 1 else AMBER, 70, 8)


def orrery(glb: Glb, made_of: Materials) -> None:
    """Nested rings turn about a sun, on a stepped pedestal in the middle of the nave."""
    centre, outer = 3.3, 1.85
    steps = [(2.3, 0), (2.3, 0.15), (1.8, 0.15), (1.8, 0.3), (1.3, 0.3), (1.3, 0.45), (0.6, 0.45)]
    stem = [(0.6, 0.55), (0.34, 0.7), (0.2, 0.95), (0.22, 1.2), (0.4, 1.36), (0.4, 1.36), (0, 1.46)]
    creased = [point for point in steps for _ in range(2)][1:]
    root = glb.node("Orrery", None, -Z, mesh=glb.mesh("Pedestal", {made_of.marble: lathe(creased + stem, 40).coursed()}))

    parent = glb.node("Rings", root, centre * Y)
    sun = glb.mesh("Sun", {glb.glow("Sun", GOLD, 26): ball(0.26, 10)})
    glb.light(glb.node("Sun", parent, mesh=sun), "Orrery", GOLD, 150, 10.5, radius=0.015)
    for index, (axis, turns, start) in enumerate([(Y, 1, 0.5), (X, -2, 1.0), (Y, 2, 0.9), (X, -3, 0.7)]):
        radius = outer - 0.33 * index
        spokes = [bar([point, point * (1 - 0.14 / radius)], 0.025, 0.025) for point in arc(radius, 24)[:-1]]
        pins = [bar([axis * end * radius, axis * end * (radius + 0.22)], 0.04, 0.04) for end in (-1, 1) if index]
        ring = join([bar(arc(radius, 48), 0.05, 0.11), bar(arc(radius - 0.14, 48), 0.025, 0.05), *spokes, *pins])
        mesh = glb.mesh(f"Ring {index + 1}", {made_of.brass: ring})
        parent = glb.node(f"Ring {index + 1}", parent, None, quaternion(axis, turns * CYCLE + start), mesh)

    planet = glb.mesh("Planet", {glb.glow("Planet", PEARL, 16): ball(0.06)})
    for index in range(5):
        angle = -3 * CYCLE + index * 2 * np.pi / 5 + 0.35
        orbit = path(2.6 * np.sin(angle), centre - 0.5 + 0.9 * np.sin(angle + CYCLE), 2.6 * np.cos(angle))
        glb.light(glb.node(f"Planet {index + 1}", root, orbit, mesh=planet), "Orrery", PEARL, 10, 4.5)


def build(glb: Glb, made_of: Materials) -> None:
    orrery(glb, made_of)
    lanterns(glb, made_of)
    moonlight(glb)
    passages(glb)
    gallery(glb)
    wisps(glb)
    apse(glb)
