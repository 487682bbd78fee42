"""Steady LES cases whose sources make a chosen flow exact."""

from collections import defaultdict

SYMBOLS = "z", "sin(x)", "cos(x)", "sin(y)", "cos(y)"


class Polynomial:
    """In the SYMBOLS, which derivatives never lead out of. Maps exponents to coefficients."""

    def __init__(self, terms):
        sums = defaultdict(float)
        for powers, coefficient in terms:
            sums[tuple(powers)] += coefficient
        self.terms = [(powers, c) for powers, c in sums.items() if abs(c) > 1e-14]

    def __add__(self, other):
        return Polynomial(self.terms + lifted(other).terms)

    def __mul__(self, other):
        pairs = ((a, b) for a in self.terms for b in lifted(other).terms)
        return Polynomial((map(sum, zip(p, q)), c * d) for (p, c), (q, d) in pairs)

    def __sub__(self, other):
        return self + other * -1

    def __rsub__(self, other):
        return self * -1 + other

    __radd__, __rmul__ = __add__, __mul__

    def d(self, axis):
        total = lifted(0)
        for index, inner in CHAIN_RULE[axis]:
            total += inner * Polynomial(
                ([n - (i == index) for i, n in enumerate(powers)], c * powers[index])
                for powers, c in self.terms
            )
        return total

    def __str__(self):
        products = (
            [f"{c:+.12g}", *(s if n == 1 else f"{s}^{n}" for s, n in zip(SYMBOLS, powers) if n)]
            for powers, c in self.terms
        )
        return f"(0{''.join('*'.join(factors) for factors in products)})"


def lifted(value):
    return value if isinstance(value, Polynomial) else Polynomial([((0,) * 5, value)])


Z, SIN_X, COS_X, SIN_Y, COS_Y = (Polynomial([([i == n for i in range(5)], 1)]) for n in range(5))
CHAIN_RULE = {
    "x": [(1, COS_X), (2, -1 * SIN_X)],
    "y": [(3, COS_Y), (4, -1 * SIN_Y)],
    "z": [(0, 1)],
}
TOP = 3
HILL = 0.25 * (1 + COS_X) * (1 + COS_Y)  # slopes of up to 0.5


def manufactured(cells, ground=HILL, viscosity=0.05, slip=False, heat=None, sides=False, first=1):
    """`heat` is the key of the ground's thermal condition; `first` thins the lowest level."""
    ground = lifted(ground)
    # The two stream functions vanish on the ground and the top, so no flow crosses either.
    bubble = (Z - ground) * (TOP - Z) * 0.2
    if slip and viscosity:  # free of shear on flat ground
        bubble *= 0.1 * (TOP * TOP + TOP * Z - Z * Z)
    a = bubble * (SIN_X if sides else 1 + 0.5 * SIN_Y)
    b = bubble * (SIN_Y if sides else 0.7 * COS_X)
    velocity = {"u": a.d("z"), "v": b.d("z"), "w": 0 - a.d("x") - b.d("y")}
    pressure = 0.1 * Z * SIN_X * COS_Y
    warmth = 0.1 * Z * Z + 0.1 * (1 + Z) * SIN_X + 0.2 * SIN_Y if heat else lifted(0)

    def source(field, rest):
        advection = (f"{speed}*{field.d(axis)}" for axis, speed in zip("xyz", velocity.values()))
        laplacian = sum(field.d(axis).d(axis) for axis in "xyz")
        return "+".join([*advection, str(rest - viscosity * laplacian)])

    def wall(*components):
        if slip:
            return {"type": "slip"}
        return {"type": "wall"} | {name: exact[name] for name in components}

    exact = {name: str(field) for name, field in velocity.items()}
    sources = {
        name: source(field, pressure.d(axis) - warmth * (axis == "z"))
        for axis, (name, field) in zip("xyz", velocity.items())
    }
    boundaries = {"zmin": wall(*"uvw" if ground.terms else "uv"), "zmax": wall(*"uv")}
    if sides:
        boundaries |= {"x": wall(*"vw"), "y": wall(*"uw")}
    if heat:
        exact["theta"] = f"300+{warmth}"
        sources["theta"] = source(warmth, lifted(0))
        for name, boundary in boundaries.items():
            boundary["theta"] = exact["theta"]
            if name == "zmin" and heat == "heat_flux":
                flux = sum(ground.d(axis) * warmth.d(axis) for axis in "xy") - warmth.d("z")
                area = f"sqrt(1+{ground.d('x')}^2+{ground.d('y')}^2)"
                del boundary["theta"]
                boundary["heat_flux"] = f"{viscosity * flux}/{area}"
    # The top counts from the lowest column's centre, which lies a little above the hill's foot.
    half = "pi/n/2" if sides else "pi/n"
    lowest = str(ground).replace("(x)", f"(pi-{half})").replace("(y)", f"(pi-{half})")
    mesh = {
        "cells": [cells] * 3,
        "size": ["pi" if sides else "2*pi"] * 2,
        "top": f"{TOP}-{lowest}",
    }
    if ground.terms:
        mesh["terrain"] = str(ground)
    if first < 1:
        mesh["first_cell"] = first * TOP / cells
    return {
        "solver": "les",
        "constants": {"n": cells},
        "tolerance": 1e-7,
        "mesh": mesh,
        "physics": {
            "viscosity": viscosity,
            "prandtl": 1,
            "gravity": 300,
            "subgrid": "none",
            "source": sources,
        },
        "boundaries": boundaries,
        "initial": exact,
        "exact": exact if heat else exact | {"p": str(pressure)},
        "time": {"end": 1},
        "output": {"fields": False, "pictures": False},
        "checkpoint": False,
    }
