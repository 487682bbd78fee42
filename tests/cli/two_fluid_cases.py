"""Cases that the two-fluid solver's tests share."""

import riemann
from riemann import WATER

AIR = {"gamma": 1.4, "p_inf": 0}
FIELDS_ONLY = {"pictures": False, "paraview": False}


def case(cells, size, initial, boundaries, time, geometry="planar", **more):
    return {
        "solver": "two-fluid",
        "mesh": {"cells": cells, "size": size, "geometry": geometry},
        "physics": {"liquid": WATER, "gas": AIR},
        "boundaries": boundaries,
        "initial": {"phi": 1} | initial,
        "time": time,
        "output": FIELDS_ONLY,
    } | more


class Tube(riemann.Tube):
    def case(self, cells, axis="x", order=2):
        def jump(left, right):
            return f"{axis} < {self.at} ? {left} : {right}"

        initial = {
            "phi": jump(int(self.left.p_inf == 0), int(self.right.p_inf == 0)),
            "rho": jump(self.left.rho, self.right.rho),
            "u" if axis == "x" else "v": jump(self.left.u, self.right.u),
            "p": jump(self.left.p, self.right.p),
        }
        shape = [cells, 1] if axis == "x" else [1, cells]
        return case(shape, [1, 1], initial, {"all": "outflow"}, {"end": self.end}, order=order)


SOD, WATER_AIR = Tube(**vars(riemann.SOD)), Tube(**vars(riemann.WATER_AIR))
