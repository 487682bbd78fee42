"""Small cases that go on until they are stopped. Only the standard library is needed."""

from conftest import CASES
from transport_cases import box

from live import ENDLESS

TUNNEL = {
    "mesh": {"sites": [400, 200], "solid": "(x - 100)^2 + (y - Ly/2)^2 < 30^2"},
    "boundaries": {"xmin": {"type": "inflow", "u": 0.2}, "xmax": "outflow", "y": "slip"},
    "initial": {"u": 0.2},
    "time": ENDLESS,
}
SMALL_BOX = {"box": {"macrocells": [2, 2], "size": ["2*pi", "2*pi"]}, "subcells": 2, "degree": 2}
BOX_OF_WAVES = {
    "solver": "maxwell",
    "mesh": {"box": box(2, 2), "degree": 3},
    "boundaries": {"all": "conductor"},
    "initial": {"ex": "sin(pi*y)"},
    "time": ENDLESS,
}

# Each solver's case, and the keys that change it.
MOVING = {
    "lattice-gas": (TUNNEL, {"output.average": True}),
    "les": (
        CASES / "hill.yaml",
        {"mesh.cells": [16, 8, 8], "time": ENDLESS, "output": {"average": True}},
    ),
    "two-fluid": (CASES / "helium-bubble.yaml", {"mesh.cells": [80, 20], "time": ENDLESS}),
    "transport": (
        CASES / "rotation.yaml",
        {"mesh.subcells": 2, "mesh.degree": 2, "time": ENDLESS | {"step": 0.01}},
    ),
    "kinetic": (
        CASES / "magnetic-vortex.yaml",
        {"mesh": SMALL_BOX, "time": ENDLESS | {"step": 5e-4}},
    ),
    "vlasov": (CASES / "landau.yaml", {"time": ENDLESS | {"step": 0.01}}),
    "maxwell": (BOX_OF_WAVES, {}),
}

# These three stay as they start, so a frame can be held against a formula.
CUBIC = "y^3 - 2*y*z + z^2"
STEADY_CUBE = {
    "solver": "transport",
    "mesh": {"box": box(2, 2, 2), "subcells": 2, "degree": 3},
    "physics": {"velocity": [1, 0, 0]},
    "boundaries": {"all": {"type": "inflow", "f": CUBIC}},
    "initial": {"f": CUBIC},
    "time": ENDLESS,
}
STILL_GAS = {
    "solver": "two-fluid",
    "mesh": {"cells": [3000, 12], "size": [3, 1]},
    "physics": {"liquid": {"gamma": 1.4}, "gas": {"gamma": 1.4}},
    "boundaries": {"all": "wall"},
    "initial": {"phi": 1, "p": 1, "rho": "2 + sin(2*x) + y"},
    "time": ENDLESS,
}
STILL_AIR = {
    "solver": "les",
    "mesh": {
        "cells": [24, 8, 16],
        "size": [2400, 800],
        "top": 600,
        "first_cell": 15,
        "terrain": {"height": "100 * sin(pi*x/Lx)^2 * (1 + sin(pi*y/Ly)^2)"},
    },
    "physics": {"gravity": 0},
    "initial": {"theta": "300 + z/100 + x/1000 + y/500"},
    "time": ENDLESS | {"step": 1e-6},
}
