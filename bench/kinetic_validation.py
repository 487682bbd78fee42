"""Validates the kinetic models navier-stokes, mhd and maxwell, with their boundaries.

It prints each measured figure beside its bounds, and fails if one is outside them.
tests/cli/test_kinetic_flows.py runs the studies that have a short form.
"""

import json
import math
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness import ROOT, Summary, run
from options import studies_parser

Case = dict[str, Any]

LEAN = {"output.paraview": False, "output.pictures": False, "checkpoint": False}
SAMPLES = ROOT / "meshes" / "samples"
PERIODIC = {"all": "periodic"}
BENT = {
    2: ["x + 0.06*sin(pi*x)*sin(2*pi*y) + 0.1*y*y", "y + 0.08*sin(2*pi*x)"],
    3: ["x + 0.1*y*y*z", "y + 0.08*sin(pi*x)*(1 + z)", "z + 0.1*x*y*y"],
}


@dataclass
class Figure:
    name: str
    value: float
    least: float = -math.inf
    most: float = math.inf

    @property
    def holds(self) -> bool:
        return self.least <= self.value <= self.most

    def __str__(self) -> str:
        verdict = "ok" if self.holds else "FAILED"
        return f"{self.name:60} {self.value:12.6g}  [{self.least:.5g}, {self.most:.5g}] {verdict}"


def near(name: str, value: float, reference: float, share: float) -> Figure:
    return Figure(name, value, reference * (1 - share), reference * (1 + share))


@dataclass
class Lab:
    folder: Path
    short: bool

    def run_file(self, path: Path, sets: Case | None = None) -> Summary:
        workers = ["--workers=1"] if self.short else []
        return run(path, self.folder / "results", *workers, sets=LEAN | (sets or {}))

    def run(self, mesh: Case, physics: Case, boundaries: Case, time: Case, **more: Case) -> Summary:
        case = {"mesh": mesh, "physics": physics, "boundaries": boundaries, "time": time}
        path = self.folder / "case.yaml"
        path.write_text(json.dumps({"solver": "kinetic"} | case | more, indent=1))
        return self.run_file(path)

    def read(self, name: str, file: str = "series.nc") -> Any:
        """A variable of the last run, with time first."""
        import xarray

        return xarray.load_dataset(self.folder / "results" / file)[name].to_numpy()


def box(macrocells: list[int], subcells: int | list[int], degree: int = 3, **more: object) -> Case:
    return {"box": {"macrocells": macrocells} | more, "subcells": subcells, "degree": degree}


def fluid(viscosity: float, sound_speed: float, **more: object) -> Case:
    model = "mhd" if "resistivity" in more else "navier-stokes"
    return {"model": model, "viscosity": viscosity, "sound_speed": sound_speed} | more


def l2(summary: Summary, field: str) -> float:
    return float(summary["errors"][field]["l2"])


def taylor_green(lab: Lab) -> Iterator[Figure]:
    """In 3D, the Beltrami flow of Arnold, Beltrami and Childress."""
    plane = {"u": "sin(x)*cos(y)", "v": "-cos(x)*sin(y)", "p": "(cos(2*x) + cos(2*y))/4"}
    space = {"u": "sin(z) + cos(y)", "v": "sin(x) + cos(z)", "w": "sin(y) + cos(x)"}
    space["p"] = "-(sin(z)*cos(y) + sin(x)*cos(z) + sin(y)*cos(x))"
    for d, initial, k2, subcells in (2, plane, 2, 8), (3, space, 1, 4):
        mesh = box([1] * d, subcells, 4, size="2*pi")
        lab.run(mesh, fluid(0.1, 20), PERIODIC, {"end": 1, "step": 0.002}, initial=initial)
        energy = lab.read("kinetic_energy")
        viscosity = math.log(energy[0] / energy[-1]) / (2 * k2)
        yield near(f"viscosity from the decay, {d}D", viscosity, 0.1, 0.01)


def poiseuille(lab: Lab) -> Iterator[Figure]:
    profile, time = "4*y*(1 - y)", {"end": 12, "step": 0.004}
    for d in 2, 3:
        physics = fluid(0.1, 10, force=[0.8, 0, 0][:d])
        ends = {"all": "periodic", "y": {"type": "wall", "measure_force": True}}
        summary = lab.run(box([1] * d, [1, 4, 1][:d]), physics, ends, time, exact={"u": profile})
        yield Figure(f"Poiseuille with a force, {d}D: l2 of u", l2(summary, "u"), most=0.01)
        yield near("  force on the walls", summary["diagnostics"]["force_x"], 0.8, 0.01)
    for d in (2,) if lab.short else (2, 3):
        inflow = {"type": "inflow", "u": f"{profile} * sin(pi/2 * min(t/2, 1))^2"}
        ends = {"all": "periodic", "y": "wall", "xmin": inflow, "xmax": "outflow"}
        if d == 2:
            del ends["all"]
        exact = {"u": profile, "p": "0.8*(2 - x)"}
        mesh = box([1] * d, [6, 4, 1][:d], size=[2, 1, 1][:d])
        summary = lab.run(mesh, fluid(0.1, 20), ends, time | {"step": 0.002}, exact=exact)
        yield Figure(f"Poiseuille with an inflow, {d}D: l2 of u", l2(summary, "u"), most=0.01)
        yield Figure("  l2 of p", l2(summary, "p"), most=0.01)


def couette(lab: Lab) -> Iterator[Figure]:
    rate = "(4/(x^2 + y^2) - 1)/3"
    mesh = {"file": str(SAMPLES / "annulus.msh"), "subcells": 2, "degree": 3}
    walls = {"inner wall": {"type": "wall", "u": "-y", "v": "x"}, "7": "wall"}
    exact = {"u": f"-y*{rate}", "v": f"x*{rate}"}
    summary = lab.run(mesh, fluid(0.2, 10), walls, {"end": 8, "step": 0.004}, exact=exact)
    yield Figure("Couette between circles: l2 of u", l2(summary, "u"), most=0.01)
    mass = lab.read("mass")
    yield Figure("  largest change of mass", abs(mass / mass[0] - 1).max(), most=1e-3)
    yield Figure("  its drift over the last 500 steps", abs(mass[-1] / mass[-11] - 1), most=1e-8)


def stability(lab: Lab) -> Iterator[Figure]:
    """A sudden start on curved meshes. The last quarter of a run must not exceed the first."""
    inflow = {"type": "inflow", "u": 0.5}
    lid = {"type": "wall", "u": 0.5}
    stirred = {"u": "0.5 + 0.05*noise", "v": "0.05*noise"}
    field = {"by": 0.3}
    ns, mhd = fluid(0.02, 10), fluid(0.02, 10, resistivity=0.02)
    charged = dict.fromkeys(("ex", "ey", "ez", "hx", "hy", "hz"), "noise")
    wall = {"type": "wall"} | field
    setups: dict[str, tuple[Case, Case, Case]] = {
        "navier-stokes, closed": (ns, {"ymax": lid}, stirred),
        "navier-stokes, open": (ns, {"xmin": inflow, "xmax": "outflow"}, stirred),
        "mhd, closed": (mhd, {"ymax": lid | field, "all": wall}, stirred | field),
        "mhd, open": (
            mhd,
            {"xmin": inflow | field, "xmax": "outflow", "all": wall},
            stirred | field | {"u": "0.8 + 0.05*noise"},  # above the energy at which it settles
        ),
        "maxwell, closed": ({"model": "maxwell"}, {}, charged),
        "maxwell, open": ({"model": "maxwell"}, {"xmin": "inflow", "xmax": "outflow"}, charged),
    }
    for name, (physics, boundaries, initial) in setups.items():
        for d in (2,) if lab.short else (2, 3):
            mesh = box([2] * d, 4 - d, 5 - d, map=BENT[d])
            growth = 0.0
            for cfl in (1, 50) if lab.short else (1, 10, 50):
                time = {"steps": 2000 if lab.short else 10000, "cfl": cfl}
                lab.run(mesh, physics, boundaries, time, initial=initial)
                energy = lab.read("kinetic_energy" if physics is ns else "energy")
                quarter = len(energy) // 4
                growth = max(growth, energy[-quarter:].max() / energy[:quarter].max())
            yield Figure(f"{name}, {d}D: late over early energy", growth, most=1)


def long_steps(lab: Lab) -> Iterator[Figure]:
    """Steps at which a lattice keeps a share of its last moments."""
    mesh, lid = box([2, 2], 2, map=BENT[2]), {"ymax": {"type": "wall", "u": 0.5}}
    noise = {"u": "0.5 + 0.5*noise", "v": "0.5*noise"}

    def energy(physics: Case, cfl: float, initial: Case, ends: Case = lid) -> float:
        totals = lab.run(mesh, physics, ends, {"steps": 3000, "cfl": cfl}, initial=initial)
        return float(totals["diagnostics"]["energy" if "bx" in initial else "kinetic_energy"])

    ns, mhd = fluid(0.02, 10), fluid(0.02, 10, resistivity=0.02)
    settled = energy(ns, 2, {})
    for cfl in 10, 50:
        name = f"cavity after strong noise at CFL {cfl}: energy"
        yield near(name, energy(ns, cfl, noise), settled, 0.02)
    yield near("  for mhd", energy(mhd, 50, noise | {"bx": "0.5*noise"}), settled, 0.02)
    yield Figure("  at CFL 500 between still walls", energy(ns, 500, noise, {}), most=1e-4)

    x, y, decay = "(x - t)", "(y - t/2)", "exp(-0.02*t)"
    vortex = {"u": f"1 + sin{x}*cos{y}*{decay}", "v": f"0.5 - cos{x}*sin{y}*{decay}"}
    vortex["p"] = f"(cos(2*{x}) + cos(2*{y}))/4*{decay}^2"
    mesh, physics = box([1, 1], 16, 6, size="2*pi"), fluid(0.01, 30)
    coarse, fine = (
        l2(lab.run(mesh, physics, PERIODIC, time, initial=vortex, exact=vortex), "v")
        for time in ({"end": 1, "cfl": 8}, {"end": 1, "cfl": 4})
    )
    yield Figure("drifting vortex: order in time from CFL 8 to 4", math.log2(coarse / fine), 1.9)
    mass = lab.read("mass")
    yield Figure("  largest change of mass", abs(mass / mass[0] - 1).max(), most=1e-12)
    physics = fluid(0.1, 10, force=[0.8, 0])
    pushed = lab.run(box([1, 1], 4), physics, PERIODIC, {"end": 1, "cfl": 30})["diagnostics"]
    yield near("momentum that a force adds at CFL 30", pushed["momentum_x"], 0.8, 1e-10)


def cylinder(lab: Lab) -> Iterator[Figure]:
    sets = {"mesh.subcells": 1, "time.step": 0.002} if lab.short else {}
    forces = lab.run_file(ROOT / "cases" / "cylinder.yaml", sets)["diagnostics"]
    yield near("cylinder at Re = 20: drag coefficient", 500 * forces["force_x"], 5.5795, 0.02)
    yield Figure("  lift coefficient", 500 * forces["force_y"])


def orszag_tang(lab: Lab) -> Iterator[Figure]:
    lab.run_file(ROOT.parent / "shared" / "cases" / "orszag-tang.yaml")
    current = lab.read("peak_current")
    yield near("Orszag-Tang: peak current at t = 0.5", current[len(current) // 2], 18.27, 0.03)
    yield near("  at t = 1", current[-1], 46.70, 0.03)


# Between insulating walls at y = -1 and 1, at a Hartmann number of 5.
HARTMANN: Case = {"u": "(cosh(5) - cosh(5*y))/sinh(5)", "bx": "sinh(5*y)/sinh(5) - y"}


def run_hartmann(lab: Lab, d: int, time: Case, initial: Case) -> Summary:
    walls = {"all": "periodic", "y": {"type": "wall", "by": 1}}
    mesh = box([1] * d, [1, 8, 1][:d], origin=-1, size=2)
    physics = fluid(0.2, 15, resistivity=0.2, force=[1, 0, 0][:d])
    return lab.run(mesh, physics, walls, time, initial=initial | {"by": 1}, exact=HARTMANN)


def hartmann(lab: Lab) -> Iterator[Figure]:
    for d in (2,) if lab.short else (2, 3):
        summary = run_hartmann(lab, d, {"end": 12, "step": 0.003}, {})
        for field in HARTMANN:
            yield Figure(f"Hartmann, {d}D: l2 of {field}", l2(summary, field), most=0.01)


def hartmann_channel(lab: Lab) -> Iterator[Figure]:
    """The same flow, driven through an inflow."""
    exact = HARTMANN | {"by": 1}
    ends: Case = {"xmin": {"type": "inflow"} | exact, "y": {"type": "wall", "by": 1}}
    ends["xmax"] = {"type": "outflow", "p": f"-({exact['bx']})^2/2"}
    mesh, physics = box([1, 1], [6, 8], origin=-1, size=2), fluid(0.2, 30, resistivity=0.2)
    summary = lab.run(mesh, physics, ends, {"end": 12, "step": 0.002}, initial=exact, exact=exact)
    for field in "u", "bx":
        yield Figure(f"Hartmann with an inflow: l2 of {field}", l2(summary, field), most=0.01)


def alfven(lab: Lab) -> Iterator[Figure]:
    """A circularly polarised wave along the cube's diagonal, for a quarter of a period."""
    phase, size = "(x + y + z - 3*t)", "0.2*exp(-3*0.05*t)"
    wave = [f"{size}*cos({phase} + {axis}*2*pi/3)" for axis in range(3)]
    exact = dict(zip("uvw", wave, strict=True))
    exact |= {f"b{axis}": f"1 - {part}" for axis, part in zip("xyz", wave, strict=True)}
    summary = lab.run(
        box([1, 1, 1], 4, 4, size="2*pi"),
        fluid(0.05, 15, resistivity=0.05),
        PERIODIC,
        {"end": "pi/6", "step": 0.002},
        initial=exact,
        exact=exact,
    )
    yield Figure("Alfven wave, 3D: l2 of u", l2(summary, "u"), most=0.01)


MAXWELL = {"model": "maxwell"}


def oblique_wave() -> Case:
    wave = "sin(2*pi*(x + y - sqrt(2)*t))"
    return {"ez": wave, "hx": f"{wave}/sqrt(2)", "hy": f"-{wave}/sqrt(2)"}


def plane_wave(lab: Lab) -> Iterator[Figure]:
    def error(subcells: int, degree: int, time: Case) -> float:
        wave = oblique_wave()
        mesh = box([1, 1], subcells, degree)
        return l2(lab.run(mesh, MAXWELL, PERIODIC, time, initial=wave, exact=wave), "ez")

    for degree in 2, 3:
        coarse, fine = (error(n, degree, {"end": 0.1, "step": 1e-4}) for n in (6, 12))
        yield Figure(
            f"plane wave: order in space, degree {degree}", math.log2(coarse / fine), degree
        )
    for order, step, least in (2, 0.005, 1.9), (4, 0.025, 3.5), (6, 0.05, 5):
        coarse, fine = (
            error(6, 7, {"end": 0.2, "step": h, "order": order}) for h in (step, step / 2)
        )
        yield Figure(f"  order in time, scheme {order}", math.log2(coarse / fine), least)


def cavity_mode() -> Case:
    return {
        "ez": "sin(pi*x)*sin(pi*y)*cos(sqrt(2)*pi*t)",
        "hx": "-sin(pi*x)*cos(pi*y)*sin(sqrt(2)*pi*t)/sqrt(2)",
        "hy": "cos(pi*x)*sin(pi*y)*sin(sqrt(2)*pi*t)/sqrt(2)",
    }


def cavity(lab: Lab) -> Iterator[Figure]:
    """After 2.25 periods E passes through zero, so what is left of it gives the phase."""
    mode, end = cavity_mode(), 2.25 * math.sqrt(2)
    for d in 2, 3:
        shifts = []
        for step in 0.002, 0.001:
            mesh = box([1] * d, [3, 3, 1][:d], 4)
            lab.run(mesh, MAXWELL, {"all": "conductor"}, {"end": end, "step": step}, initial=mode)
            ez, weight = lab.read("ez", "fields.nc"), lab.read("weight", "fields.nc")
            left = (weight * ez[0] * ez[-1]).sum() / (weight * ez[0] ** 2).sum()
            shifts.append(-math.asin(left) / (4.5 * math.pi))
        energy = lab.read("energy")
        yield Figure(
            f"cavity, {d}D: error of the frequency at a step of 0.001", shifts[1], -0.01, 0.01
        )
        yield Figure("  its order in time", math.log2(shifts[0] / shifts[1]), 0.9)
        yield Figure("  largest gain of energy", energy[1:].max() / energy[0] - 1, most=0)
        yield Figure("  energy left", energy[-1] / energy[0], 0.98)


def slanted_conductors(lab: Lab) -> Iterator[Figure]:
    """Fields whose E meets walls that lie along no velocity."""
    mode = {"hz": "cos(pi*(0.8*x + 0.6*y))*cos(pi*(0.8*y - 0.6*x))*cos(sqrt(2)*pi*t)"}
    mesh, walls = box([1, 1], 3, 4, map=["0.8*x - 0.6*y", "0.6*x + 0.8*y"]), {"all": "conductor"}
    time = {"end": math.sqrt(2), "step": 0.001}
    summary = lab.run(mesh, MAXWELL, walls, time, initial=mode, exact=mode)
    yield Figure("turned cavity: l2 of hz after a period", l2(summary, "hz"), most=0.01)
    static = {"ex": "x/(x^2 + y^2)", "ey": "y/(x^2 + y^2)"}
    mesh = {"file": str(SAMPLES / "annulus.msh"), "subcells": 2, "degree": 3}
    summary = lab.run(mesh, MAXWELL, walls, {"end": 10, "step": 0.01}, initial=static, exact=static)
    yield Figure("charged coaxial line: l2 of ex at t = 10", l2(summary, "ex"), most=0.01)


def open_ends(lab: Lab) -> Iterator[Figure]:
    pulse, time = "exp(-100*(x - 0.5 - t)^2)", {"end": 1.2, "step": 0.002}
    for d in 2, 3:
        mesh = box([1] * d, [12, 1, 1][:d])
        ends: Case = {"all": "periodic", "x": "outflow"}
        lab.run(mesh, MAXWELL, ends, time, initial={"ey": pulse, "hz": pulse})
        energy = lab.read("energy")
        yield Figure(f"outflow, {d}D: energy left by a pulse", energy[-1] / energy[0], most=1e-4)
        wave = dict.fromkeys(("ey", "hz"), "sin(2*pi*max(t - x, 0))^3")
        ends = {"all": "periodic", "xmin": {"type": "inflow"} | wave, "xmax": "outflow"}
        summary = lab.run(mesh, MAXWELL, ends, time, exact=wave)
        yield Figure(f"inflow, {d}D: l2 of ey", l2(summary, "ey"), most=0.01)
    wave = oblique_wave()
    ends = {"all": {"type": "inflow"} | wave}
    summary = lab.run(box([2, 2], 4, map=BENT[2]), MAXWELL, ends, time, initial=wave, exact=wave)
    yield Figure("inflow on all sides of a curved mesh: l2 of ez", l2(summary, "ez"), most=0.01)


def tiny_cells(lab: Lab) -> Iterator[Figure]:
    """The middle row and column of macrocells are a thousand times thinner than the others."""
    squeeze = [f"({a} - 0.999*min(max({a} - 2, 0), 1))/4.001" for a in "xy"]
    mesh, mode = box([5, 5], 1, 4, size=5, map=squeeze), cavity_mode()
    time = {"end": 5 * math.sqrt(2), "step": 0.002}
    summary = lab.run(mesh, MAXWELL, {"all": "conductor"}, time, initial=mode, exact=mode)
    energy = lab.read("energy")
    yield Figure("tiny cells: largest gain of energy", energy[1:].max() / energy[0] - 1, most=0)
    yield Figure("  l2 of ez after five periods", l2(summary, "ez"), most=0.05)
    lab.run(mesh, MAXWELL, {"all": "conductor"}, {"steps": 5000, "step": 0.02}, initial=mode)
    energy = lab.read("energy")
    yield Figure("  the gain at CFL 1 in the large cells", energy[1:].max() / energy[0] - 1, most=0)


Study = Callable[[Lab], Iterator[Figure]]
SHORT_STUDIES: list[Study] = [
    taylor_green,
    poiseuille,
    couette,
    stability,
    long_steps,
    cylinder,
    hartmann,
    hartmann_channel,
    alfven,
    plane_wave,
    cavity,
    slanted_conductors,
    open_ends,
    tiny_cells,
]
STUDIES = {study.__name__: study for study in [*SHORT_STUDIES, orszag_tang]}


def main() -> int:
    parser = studies_parser(__doc__, STUDIES)
    parser.add_argument("--short", action="store_true", help="as in the tests")
    arguments = parser.parse_args()
    holds = True
    with tempfile.TemporaryDirectory() as folder:
        for name in arguments.studies:
            for figure in STUDIES[name](Lab(Path(folder), arguments.short)):
                print(figure, flush=True)
                holds &= figure.holds
    return 0 if holds else 1


if __name__ == "__main__":
    sys.exit(main())
