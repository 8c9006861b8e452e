"""The hall itself: a vaulted nave along Z, between two aisles with galleries above them."""

from dataclasses import dataclass

import numpy as np

import textures
from glb import Glb, quaternion
from shapes import X, Y, Z, Shape, arc, arched_wall, bar, box, join, lathe, sheet

BAY, BAYS = 4.0, 6
END = BAY * BAYS / 2
"""The nave runs from -END to END."""
NAVE, AISLE, PASSAGE = 4.4, 7.6, 10.6
"""How far the arcade, the grilles and the outer wall are from the middle."""
SPRING, GALLERY, VAULT = 3.6, 6.0, 8.0
"""The heights of the arches' feet, the gallery's floor and the vault's foot."""
ROSE_HEIGHT, ROSE_RADIUS = 7.7, 3.1
BAY_MIDDLES = (np.arange(BAYS) + 0.5) * BAY - END


@dataclass(frozen=True)
class Materials:
    wall: int
    marble: int
    brick: int
    floor: int
    iron: int
    brass: int


def materials(glb: Glb) -> Materials:
    white = (1.0, 1.0, 1.0)
    return Materials(
        wall=glb.material("Limestone", white, 0.9, stone=textures.ashlar()),
        marble=glb.material("Marble", white, 0.45, stone=textures.marble()),
        brick=glb.material("Terracotta", (0.36, 0.15, 0.09), 0.8),
        floor=glb.material("Paving", white, 0.3, stone=textures.paving()),
        iron=glb.material("Dark bronze", (0.05, 0.04, 0.035), 0.5, 0.4),
        brass=glb.material("Brass", (0.75, 0.5, 0.2), 0.38, 0.7),
    )


def column() -> Shape:
    base = [(0.42, 0.3), (0.45, 0.36), (0.42, 0.43), (0.35, 0.45), (0.35, 0.45), (0.33, 0.52), (0.36, 0.57), (0.29, 0.62)]
    shaft = [(0.29, 0.62), (0.285, 1.5), (0.245, 2.8)]
    capital = [(0.245, 2.8), (0.3, 2.84), (0.25, 2.89), (0.25, 2.89), (0.28, 3.08), (0.35, 3.24), (0.45, 3.34)]
    blocks = [box((-half, low, -half), (half, high, half)) for half, low, high in [(0.48, 0, 0.3), (0.46, 3.34, 3.48), (0.52, 3.48, SPRING)]]
    return join([lathe(base + shaft + capital, 20), *blocks])


def voussoirs(radius: float, width: float, depth: float, count: int) -> tuple[Shape, Shape]:
    """An arch of wedges that alternate between two stones."""
    step = np.pi / count
    wedges = [bar(arc(radius, 1, index * step, (index + 1) * step), width, depth) for index in range(count)]
    return join(wedges[::2]), join(wedges[1::2])


def star_lattice(columns: int, rows: int, cell: float) -> Shape:
    """Eight-pointed stars that touch at their tips, centred on X and rising from Y = 0."""
    outline = arc(cell / 2, 16) * np.where(np.arange(17) % 2, 0.765, 1)[:, None]
    star = bar(outline, 0.05, 0.03)
    return join(star.moved((i - (columns - 1) / 2) * cell, (j + 0.5) * cell) for i in range(columns) for j in range(rows))


def bay(glb: Glb, made_of: Materials) -> dict[str, tuple[int, float]]:
    """The meshes of one side of one bay, facing +Z, each with its distance from the nave's middle."""
    half, pale, dark = BAY / 2, *voussoirs(1.76, 0.46, 0.8, 17)
    arcade = {
        made_of.wall: arched_wall(BAY, SPRING, GALLERY, 1.7, SPRING, 0.7),
        made_of.marble: join([pale.moved(y=SPRING), box((-half, GALLERY - 0.16, -0.4), (half, GALLERY + 0.04, 0.52))]),
        made_of.brick: dark.moved(y=SPRING),
    }
    post = lathe([(0.13, 0), (0.07, 0.14), (0.07, 0.14), (0.06, 0.95), (0.06, 0.95), (0.15, 1.15)], 8).moved(y=GALLERY)
    opening = arched_wall(0.8, GALLERY + 1.15, VAULT, 0.31, GALLERY + 1.25, 0.26)
    gallery = {
        made_of.wall: join(opening.moved(x) for x in np.linspace(-1.6, 1.6, 5)).coursed(),
        made_of.marble: join([*(post.moved(x) for x in np.linspace(-1.2, 1.2, 4)), box((-half, VAULT - 0.14, -0.2), (half, VAULT + 0.04, 0.3))]),
    }
    frame = np.vstack([(1.38, 0, 0), arc(1.38, 16, 0, np.pi) + 3.4 * Y, (-1.38, 0, 0)])
    grille = {
        made_of.wall: arched_wall(BAY, 0, VAULT, 1.35, 3.4, 0.3),
        made_of.marble: bar(frame, 0.18, 0.42),
        made_of.iron: star_lattice(4, 7, 0.68),
    }
    parts = {"Arcade": (arcade, NAVE), "Gallery": (gallery, NAVE), "Grille": (grille, AISLE)}
    return {name: (glb.mesh(name, shapes), distance) for name, (shapes, distance) in parts.items()}


def rose() -> Shape:
    """Twelve petals around a ring, with a circle between the tips of each two."""
    petal = np.vstack([(0.7, 0.18, 0), (arc(0.52, 10, np.pi / 2 + 0.26, -np.pi / 2 - 0.26) + 2.0 * X)])
    spoke = join([bar(petal, 0.09, 0.12), bar(arc(0.26, 10) + 2.72 * X, 0.07, 0.1).turned(Z, np.pi / 12), bar(arc(0.2, 8) + 2.1 * X, 0.05, 0.08)])
    hub = [bar(arc(0.33, 12) + centre, 0.05, 0.1) for centre in arc(0.36, 6)[:-1]]
    rings = [bar(arc(0.72, 24), 0.11, 0.16), bar(arc(ROSE_RADIUS, 48), 0.3, 0.6)]
    return join([*(spoke.turned(Z, index * np.pi / 6) for index in range(12)), *hub, *rings])


def end_wall(made_of: Materials) -> dict[int, Shape]:
    """Faces +Z, with three grilled doorways below the rose window."""
    sill, top, door = 4.2, VAULT + NAVE + 0.2, 2 * NAVE / 3
    doors = [arched_wall(door, 0, sill, 1.0, 2.5, 0.4).moved(x) for x in (-door, 0, door)]
    upper = arched_wall(2 * NAVE, 0, top - ROSE_HEIGHT, ROSE_RADIUS, 0, 0.4)
    lower = arched_wall(2 * NAVE, 0, ROSE_HEIGHT - sill, ROSE_RADIUS, 0, 0.4).turned(Z, np.pi)
    wings = [box((side * NAVE, 0, -0.2), (side * PASSAGE, top, 0.2)) for side in (-1, 1)]
    pale, dark = (join(ring.moved(x, 2.5) for x in (-door, 0, door)) for ring in voussoirs(1.14, 0.34, 0.5, 13))
    cornice = box((-NAVE, sill - 0.1, 0), (NAVE, sill + 0.1, 0.36))
    return {
        made_of.wall: join([*doors, join([upper, lower]).moved(y=ROSE_HEIGHT), *wings]).coursed(),
        made_of.marble: join([pale, cornice, rose().moved(y=ROSE_HEIGHT)]),
        made_of.brick: dark,
        made_of.iron: join(star_lattice(3, 5, 0.7).moved(x) for x in (-door, 0, door)),
    }


def shell(made_of: Materials) -> dict[int, Shape]:
    """The floor, the outer walls and the ceilings of the aisles."""
    back, top = -END - 3.5, VAULT + NAVE + 0.2
    walls = [box((-PASSAGE, 0, z), (PASSAGE, top, z + 0.3)) for z in (END, back)]
    for side in (-1, 1):
        walls.append(box((side * PASSAGE, 0, back), (side * (PASSAGE + 0.3), top, END)))
        walls.append(box((side * (NAVE + 0.3), GALLERY - 0.3, -END), (side * AISLE, GALLERY, END)))
        walls.append(box((side * (NAVE + 0.1), VAULT, -END), (side * PASSAGE, VAULT + 0.3, END)))
    return {made_of.wall: join(walls), made_of.floor: box((-PASSAGE, -0.3, back), (PASSAGE, 0, END))}


def build(glb: Glb, made_of: Materials) -> None:
    root = glb.node("Hall")
    glb.node("Walls and floor", root, mesh=glb.mesh("Walls and floor", shell(made_of)))
    glb.node("End wall", root, -END * Z, mesh=glb.mesh("End wall", end_wall(made_of)))
    vault = sheet([[point + z * Z for z in (-END, END)] for point in arc(NAVE - 0.1, 32, 0, np.pi)])
    glb.node("Vault", root, VAULT * Y, mesh=glb.mesh("Vault", {made_of.wall: vault}))

    pale, dark = voussoirs(NAVE - 0.3, 0.44, 0.5, 33)
    pilasters = [box((side * (NAVE - 0.46), GALLERY - VAULT, -0.3), (side * (NAVE + 0.2), 0, 0.3)) for side in (-1, 1)]
    rib = glb.mesh("Rib", {made_of.marble: join([pale, *pilasters]), made_of.brick: dark})
    pillar = glb.mesh("Column", {made_of.marble: column()})
    sides = {"Left": -1, "Right": 1}
    for number, z in enumerate(np.linspace(END, -END, BAYS + 1), 1):
        glb.node(f"Rib {number}", root, (0, VAULT, z), mesh=rib)
        for name, side in sides.items():
            glb.node(f"{name} column {number}", root, (side * NAVE, 0, z), mesh=pillar)
    for part, (mesh, distance) in bay(glb, made_of).items():
        for name, side in sides.items():
            for number, z in enumerate(BAY_MIDDLES[::-1], 1):
                inwards = quaternion(Y, -side * np.pi / 2)
                glb.node(f"{name} {part.lower()} {number}", root, (side * distance, 0, z), inwards, mesh)
