"""Meshes and cases that the transport solver's tests share. Only the standard library is needed."""

import itertools
import random

from conftest import ROOT

SAMPLES = ROOT / "meshes" / "samples"
QUIET = {"pictures": False, "paraview": False}
BENT = {
    2: ["x + 0.06*sin(2*pi*x)*sin(2*pi*y)", "y + 0.08*sin(2*pi*x)"],
    3: [
        "x + 0.05*sin(2*pi*y)*cos(2*pi*z)",
        "y + 0.05*sin(2*pi*x + 1)*sin(2*pi*z)",
        "z + 0.04*sin(2*pi*(x + y))",
    ],
}
# Gmsh's order of a Hex27's nodes, as places on a 3 x 3 x 3 lattice.
HEX27 = (
    "000 200 220 020 002 202 222 022 100 010 001 210 201 120 221 021 102 012 212 122 "
    "110 101 011 211 121 112 111"
)


def box(*macrocells, bent=False, **more):
    return {"macrocells": macrocells} | ({"map": BENT[len(macrocells)]} if bent else {}) | more


def patchwork(*macrocells, bent=False, scale=1):
    """Four regions, no two of which conform."""
    region = "(x > 0.5) + 2*(y > 0.5)"
    axes = len(macrocells)
    regions = {
        1: {"subcells": [3 * scale, 2 * scale, scale][:axes], "degree": [2, 3, 2][:axes]},
        2: {"subcells": scale, "degree": 3},
        3: {"subcells": 2 * scale, "degree": [1, 2, 1][:axes]},
    }
    mesh = {"box": box(*macrocells, bent=bent, region=region), "subcells": 2 * scale}
    return mesh | {"regions": regions}


def case(mesh, velocity, solution, **more):
    """`solution` is the initial state, the inflow and the exact solution."""
    return {
        "solver": "transport",
        "mesh": mesh,
        "physics": {"velocity": velocity},
        "boundaries": {"all": {"type": "inflow", "f": solution}},
        "initial": {"f": solution},
        "exact": {"f": solution},
        "time": {"step": 0.05, "steps": 4},
        "output": QUIET,
    } | more


def periodic(case):
    return case | {"boundaries": {"all": "periodic"}}


def write_tumbled_cube(path, seed, cells=3):
    """A curved cube of Hex27. With a seed, each is numbered from a random corner and handedness."""
    rng = random.Random(seed)
    side = range(2 * cells + 1)
    numbers = {point: n + 1 for n, point in enumerate(itertools.product(side, repeat=3))}
    lines = ["$MeshFormat", "2.2 0 8", "$EndMeshFormat", "$Nodes", str(len(numbers))]
    for point, number in numbers.items():
        x, y, z = (place / (2 * cells) for place in point)
        lines.append(f"{number} {x + 0.3 * y * y * z} {y + 0.2 * x * z * z} {z - 0.3 * x * x * y}")
    lines += ["$EndNodes", "$Elements", str(cells**3)]
    for element, corner in enumerate(itertools.product(range(cells), repeat=3)):
        axes = rng.sample(range(3), 3) if seed else range(3)
        flips = [seed and rng.random() < 0.5 for _ in range(3)]
        nodes = [
            numbers[tuple(2 * c + abs(2 * f - int(n[a])) for c, a, f in zip(corner, axes, flips))]
            for n in HEX27.split()
        ]
        lines.append(f"{element + 1} 12 2 {1 + element % 2} 1 " + " ".join(map(str, nodes)))
    path.write_text("\n".join([*lines, "$EndElements", ""]))
    return str(path)
