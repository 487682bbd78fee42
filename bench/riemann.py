"""The exact Riemann solution for stiffened gases. It needs only the standard library."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import pow, sqrt

WATER = {"gamma": 4.4, "p_inf": 6e8}


@dataclass
class Side:
    rho: float
    u: float
    p: float
    gamma: float = 1.4
    p_inf: float = 0

    @property
    def c(self) -> float:
        return sqrt(self.gamma * (self.p + self.p_inf) / self.rho)

    def slowing(self, p: float) -> float:
        """The velocity that a wave to the pressure p takes from a left state."""
        g, ratio = self.gamma, (p + self.p_inf) / (self.p + self.p_inf)
        if ratio <= 1:
            return 2 * self.c / (g - 1) * (pow(ratio, (g - 1) / (2 * g)) - 1)
        return self.c * (ratio - 1) * sqrt(2 / (g * ((g + 1) * ratio + g - 1)))

    def sample(self, sign: int, p: float, u: float, speed: float) -> tuple[float, float, float]:
        """(rho, u, p) at x / t = speed; the sign is -1 left of the contact and 1 right of it."""
        g, ratio = self.gamma, (p + self.p_inf) / (self.p + self.p_inf)
        outward = sign * (speed - self.u)
        if outward > self.c * sqrt(((g + 1) * max(ratio, 1) + g - 1) / (2 * g)):
            return self.rho, self.u, self.p
        if ratio > 1:
            return self.rho * ((g + 1) * ratio + g - 1) / ((g - 1) * ratio + g + 1), u, p
        c = max((2 * self.c + (g - 1) * outward) / (g + 1), self.c * ratio ** ((g - 1) / (2 * g)))
        density = (c / self.c) ** (2 / (g - 1))
        u = self.u + sign * 2 * (c - self.c) / (g - 1)
        return self.rho * density, u, (self.p + self.p_inf) * density**g - self.p_inf


@dataclass
class Tube:
    left: Side
    right: Side
    at: float
    end: float

    def middle(self) -> tuple[float, float]:
        """The pressure and the velocity at the contact, by bisection."""
        low, high = -min(self.left.p_inf, self.right.p_inf), 1e13
        for _ in range(200):
            p = (low + high) / 2
            if self.left.slowing(p) + self.right.slowing(p) > self.left.u - self.right.u:
                high = p
            else:
                low = p
        return p, self.left.u - self.left.slowing(p)

    def exact(self, places: Iterable[float]) -> dict[str, tuple[float, ...]]:
        p, u = self.middle()
        speeds = ((x - self.at) / self.end for x in places)
        states = [
            self.left.sample(-1, p, u, s) if s < u else self.right.sample(1, p, u, s)
            for s in speeds
        ]
        return dict(zip(("rho", "u", "p"), zip(*states, strict=True), strict=True))


SOD = Tube(Side(1, 0, 1), Side(0.125, 0, 0.1), 0.5, 0.2)
WATER_AIR = Tube(Side(1000, 0, 1e9, **WATER), Side(50, 0, 1e5), 0.7, 241e-6)
