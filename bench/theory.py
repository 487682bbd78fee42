"""Solutions in special functions, which the tests and the plots compare with."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, special


def mie(k: float, angle: float) -> float:
    """σ of a conducting unit sphere, at an angle from straight ahead in the plane of E."""
    n = np.arange(1, 20)
    j, dj = (special.spherical_jn(n, k, derivative) for derivative in (False, True))
    y, dy = (special.spherical_yn(n, k, derivative) for derivative in (False, True))
    h, dh = j + 1j * y, dj + 1j * dy
    electric, magnetic = (j + k * dj) / (h + k * dh), j / h
    cosine = np.cos(angle)
    legendre: list[Any] = [np.polynomial.Legendre(row) for row in np.eye(n.size + 1)[1:]]
    pi = np.array([p.deriv()(cosine) for p in legendre])
    tau = cosine * pi - (1 - cosine**2) * np.array([p.deriv(2)(cosine) for p in legendre])
    terms = (2 * n + 1) / (n * (n + 1)) * (electric * tau + magnetic * pi)
    return float(4 * np.pi * abs(terms.sum() / k) ** 2)


def plasma_dispersion(zeta: complex) -> complex:
    """Fried and Conte's Z."""
    return complex(1j * np.sqrt(np.pi) * special.wofz(zeta))


def landau_root(k: float) -> complex:
    """The least damped frequency of a Maxwellian plasma."""
    scale = 2**0.5 * k
    start = (1 + 3 * k**2) ** 0.5 / scale  # Bohm and Gross's undamped wave

    def dielectric(zeta: complex) -> complex:
        return 1 + (1 + zeta * plasma_dispersion(zeta)) / k**2

    zeta = optimize.newton(dielectric, start, x1=start - 0.1j, tol=1e-12)
    return complex(scale * zeta)


def landau_density(k: float, time: NDArray[np.float64]) -> NDArray[np.float64]:
    """That mode's share of a density ripple of amplitude 1: the residues at its two poles."""
    omega = landau_root(k)
    zeta = omega / (2**0.5 * k)
    z = plasma_dispersion(zeta)
    residue = -(k**2) * z / (z - 2 * zeta * (1 + zeta * z))
    return np.asarray(2 * (residue * np.exp(-1j * omega * time)).real)
