"""A case for every solver and model, on a mesh of any size and shape."""

import itertools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

Case = dict[str, Any]


def is_prime(number: int) -> bool:
    return number > 1 and all(number % factor for factor in range(2, math.isqrt(number) + 1))


def next_prime(number: int) -> int:
    return next(filter(is_prime, itertools.count(number)))


def next_odd(number: int) -> int:
    return number | 1


@dataclass(frozen=True)
class Shape:
    """How a mesh departs from the round one, whose sides are powers of two."""

    plane: tuple[float, ...] = (1, 1)  # what multiplies its sides; none if it has no such form
    volume: tuple[float, ...] = (1, 1, 1)
    snap: Callable[[int], int] = int  # moves a count of cells or macrocells to one of its kind
    subcells: int = 8
    macrocells_only: bool = False


ROUND = Shape()
TENFOLD = Shape((4, 2.5), (2.5, 2, 2))
ODD_SHAPES = {
    "odd": Shape((0.9, 1.1), (0.9, 1.1, 1), next_odd, subcells=9),
    "prime": Shape(snap=next_prime, subcells=7),
    "long-x": Shape((64, 1 / 64), (64, 1 / 8, 1 / 8)),
    "long-y": Shape((1 / 64, 64), (1 / 8, 64, 1 / 8)),
    "long-z": Shape((), (1 / 8, 1 / 8, 64)),
    "flat": Shape((), (4, 4, 1 / 16)),
    "undivided": Shape(subcells=1, macrocells_only=True),
    "one-macrocell": Shape(subcells=2**16, macrocells_only=True),
}


@dataclass(frozen=True)
class Model:
    solver: str
    name: str
    dimension: int
    make: Callable[[Sequence[int], Shape], Case]
    power: int  # of two: the usual count of cells or subcells on one core
    cell_rate: float  # roughly, per second on one core; it only sets the first count of steps
    traffic: float  # bytes that a step reads and writes per unknown, if nothing stays in a cache
    points: int = 1  # per cell, at which a formula is evaluated

    @property
    def title(self) -> str:
        return f"{self.solver}/{self.name}"

    def stretch(self, shape: Shape) -> tuple[float, ...]:
        if shape.macrocells_only and self.points == 1:
            return ()
        return shape.plane if self.dimension == 2 else shape.volume

    def sides(self, cells: float, shape: Shape) -> list[int]:
        """A count that is no power of two stretches all sides alike."""
        power = int(math.log2(cells))
        rest = (cells / 2**power) ** (1 / self.dimension)
        powers = [(power + axis) // self.dimension for axis in reversed(range(self.dimension))]
        pairs = zip(powers, self.stretch(shape), strict=True)
        return [max(2, round(2**power * rest * factor)) for power, factor in pairs]

    def case(self, cells: float, shape: Shape) -> Case:
        return {"solver": self.solver, **self.make(self.sides(cells, shape), shape)}


def lattice_gas(name: str, model: str, channels: int, **extra: object) -> Model:
    def make(sides: Sequence[int], shape: Shape) -> Case:
        columns, rows = map(shape.snap, sides)
        solid = "(mod(x, 128) - 64)^2 + (mod(y, 128) - 64)^2 < 32^2"
        return {
            "mesh": {"sites": [columns, rows], "solid": solid},
            "physics": {"model": model},
            "boundaries": {"y": "wall"},  # a periodic y would refuse an odd count of rows
            "initial": {"u": "0.1*sin(pi*y/Ly)"},
            **extra,
        }

    return Model("lattice-gas", name, 2, make, 24, 1e10, (2 * channels + 1) / 8)


def les(name: str, cell_rate: float, hill: bool = False, **extra: Any) -> Model:
    def make(sides: Sequence[int], shape: Shape) -> Case:
        cells = [shape.snap(side) for side in sides]
        mesh: Case = {"cells": cells, "size": [20 * count for count in cells]}
        if hill:
            height = min(mesh["size"]) / 8
            mesh["terrain"] = {"height": f"{height} * (sin(pi*x/Lx) * sin(pi*y/Ly))^2"}
        ground = {"zmin": {"type": "rough", "z0": 0.1, "heat_flux": 0.1}}
        return {
            "mesh": mesh,
            "initial": {"u": "5 + 0.1*noise", "theta": "300 + z/Lz + 0.1*noise"},
            **extra,
            "boundaries": ground | extra.get("boundaries", {}),
        }

    return Model("les", name, 3, make, 20, cell_rate, 335 if "precision" in extra else 670)


def two_fluid(name: str, order: int, geometry: str) -> Model:
    def make(sides: Sequence[int], shape: Shape) -> Case:
        cells = [shape.snap(side) for side in sides]
        drop = "(x/Lx - 0.5)^2 + (y/Ly)^2 < 0.1"
        return {
            "order": order,
            "mesh": {"cells": cells, "size": [1e-4 * n for n in cells], "geometry": geometry},
            "physics": {"liquid": {"gamma": 4.4, "p_inf": 6e8}},
            "boundaries": {"all": "outflow", "ymin": "symmetry"},
            "initial": {
                "phi": f"{drop} ? 0 : 1",
                "rho": f"{drop} ? 1000 : 1.2",
                "p": "1e5 * (1.5 + cos(pi*x/Lx))",
            },
        }

    return Model("two-fluid", name, 2, make, 20, 8e7, 64)


def macrocells(sides: Sequence[int], shape: Shape, curved: bool) -> Case:
    """A box of subcells of side 1."""
    subcells = [min(side, shape.subcells) for side in sides]
    counts = [shape.snap(round(side / n)) for side, n in zip(sides, subcells, strict=True)]
    box: Case = {"macrocells": counts, "size": list(sides)}
    if curved:
        box["map"] = [f"{a} + 0.3*sin({b}/8)" for a, b in zip("xyz", "yzx", strict=True)]
    return {"box": box, "subcells": subcells}


def dg(
    title: str,
    dimension: int,
    components: int,
    rate: float,
    traffic: float,
    curved: bool = False,
    **keys: object,
) -> Model:
    """At degree 2, with about 2^23 unknowns as the usual size. `rate` counts unknowns."""
    solver, name = title.split("/")
    nodes = 3**dimension

    def make(sides: Sequence[int], shape: Shape) -> Case:
        return {"mesh": macrocells(sides, shape, curved), **keys}

    power = round(23 - math.log2(nodes * components) - 2 * curved)
    points = nodes * (components if name == "vlasov" else 1)
    return Model(solver, name, dimension, make, power, rate / (nodes * components), traffic, points)


def transport(name: str, dimension: int, curved: bool = False) -> Model:
    keys: Case = {
        "physics": {"velocity": [0.6, 0.64, 0.48][:dimension]},
        "boundaries": {"all": {"type": "inflow", "f": 1}},
        "initial": {"f": "1 + x*y/(Lx*Ly)"},
    }
    rate, traffic = (1.3e8, 256) if curved else (9e8, 16)
    return dg(f"transport/{name}", dimension, 1, rate, traffic, curved, **keys)


def kinetic(name: str, dimension: int, components: int, sweeps: int, physics: Case) -> Model:
    initial = {
        "maxwell": WAVE,
        "vlasov": {"f": "(1 + 0.01*cos(2*pi*x/Lx)) * exp(-(vx^2 + vy^2)/2) / (2*pi)"},
    }.get(physics["model"], {"u": "0.1*sin(2*pi*y/Ly)", "v": "0.1*sin(2*pi*x/Lx)"})
    keys: Case = {"physics": physics, "initial": initial}
    if physics["model"] == "vlasov":
        keys["boundaries"] = {"all": "periodic"}
    return dg(f"kinetic/{name}", dimension, components, 6e8 / sweeps, 16 * sweeps, **keys)


WAVE = {"ez": "sin(pi*x/Lx) * sin(pi*y/Ly)"}
FLUID = {"viscosity": 0.01, "sound_speed": 1}
VELOCITIES = {"velocities": {"count": [8, 8], "limit": [4, 4]}, "acceleration": [0.01, 0.01]}
TUNNEL = {"xmin": {"type": "inflow", "u": 0.1}, "xmax": "outflow", "y": "slip"}
OPEN_SIDES = {"xmin": {"type": "inflow", "u": 5}, "xmax": "outflow", "y": "slip"}
MODELS = [
    lattice_gas("hpp", "hpp", 4),
    lattice_gas("fhp1", "fhp1", 6),
    lattice_gas("fhp2", "fhp2", 7),
    lattice_gas("fhp3", "fhp3", 7),
    lattice_gas("tunnel", "fhp3", 7, boundaries=TUNNEL),
    les("flat", 2e7),
    les("single", 3e7, precision="single"),
    les("hill", 1e7, hill=True),
    les("open", 1e7, boundaries=OPEN_SIDES),
    transport("2d", 2),
    transport("3d", 3),
    transport("curved", 3, curved=True),
    kinetic("d2q9", 2, 9, 1, {"model": "navier-stokes", **FLUID}),
    kinetic("d3q19", 3, 19, 1, {"model": "navier-stokes", **FLUID}),
    kinetic("mhd", 2, 17, 1, {"model": "mhd", "resistivity": 0.01, **FLUID}),
    kinetic("euler-2d", 2, 16, 2, {"model": "euler"}),
    kinetic("euler-3d", 3, 30, 2, {"model": "euler"}),
    kinetic("maxwell", 3, 36, 2, {"model": "maxwell"}),
    kinetic("vlasov", 2, 64, 2, {"model": "vlasov", **VELOCITIES}),
    dg("maxwell/2d", 2, 6, 7e7, 120, initial=WAVE),
    dg("maxwell/3d", 3, 6, 6e7, 120, initial=WAVE),
    dg("maxwell/curved", 3, 6, 4e7, 207, curved=True, initial=WAVE),
    two_fluid("order-1", 1, "planar"),
    two_fluid("order-2", 2, "planar"),
    two_fluid("axisymmetric", 2, "axisymmetric"),
]
