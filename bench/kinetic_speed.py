"""Measures the kinetic solver beside the transport solver, per unknown and sweep."""

import tempfile
from pathlib import Path

from harness import bytes_per_unknown, fastest
from options import layout_options, layout_parser

SWIRL = {"u": "0.1*sin(2*pi*y)", "v": "0.1*sin(2*pi*x)"}
FLUID = {"viscosity": 1e-3, "sound_speed": 1}
VELOCITIES = {"count": [16, 8], "limit": 5}
# The physics, the dimension, and the sweeps in a step.
MODELS: dict[str, tuple[dict[str, object], int, int]] = {
    "D2Q9": ({"model": "navier-stokes", **FLUID}, 2, 1),
    "D3Q19": ({"model": "navier-stokes", **FLUID}, 3, 1),
    "MHD in 2D": ({"model": "mhd", "resistivity": 1e-3, **FLUID}, 2, 1),
    "Euler in 2D": ({"model": "euler"}, 2, 2),
    "Euler in 3D": ({"model": "euler"}, 3, 2),
    "Maxwell in 3D": ({"model": "maxwell"}, 3, 2),
    "Vlasov": ({"model": "vlasov", "poisson": True, "velocities": VELOCITIES}, 2, 2),
}
INITIAL: dict[object, dict[str, str]] = {
    "maxwell": {"ez": "sin(2*pi*x)"},
    "vlasov": {"f": "(1 + 0.01*cos(2*pi*x))*exp(-(vx^2 + vy^2)/2)/(2*pi)"},
}


def report(name: str, scale: int, folder: Path, options: list[str]) -> None:
    physics, dimension, sweeps = MODELS[name]
    is_vlasov = physics["model"] == "vlasov"

    def mesh(factor: int) -> dict[str, object]:
        macrocells = factor * (3 if dimension == 3 else 8 if is_vlasov else 16)
        return {"box": {"macrocells": [macrocells] * dimension}, "subcells": 8}

    time = {"steps": 50 // sweeps}
    initial = INITIAL.get(physics["model"], SWIRL)
    case = {"solver": "kinetic", "physics": physics, "initial": initial, "time": time}
    if is_vlasov:  # Poisson's equation needs that
        case["boundaries"] = {"x": "periodic"}
    small, walled = (
        fastest(case | {"mesh": mesh(k)}, folder, *options) for k in (scale, 2 * scale)
    )
    case |= {"mesh": mesh(2 * scale), "boundaries": {"all": "periodic"}}
    periodic = fastest(case, folder, *options)
    carried = {"solver": "transport", "mesh": mesh(2 * scale), "time": {"steps": 60}}
    carried |= {"physics": {"velocity": [0.6, 0.64, 0.48][:dimension]}, "initial": {"f": 1}}
    transport = fastest(carried, folder, *options)["updates_per_second"]
    rate = sweeps * walled["updates_per_second"]
    growth = bytes_per_unknown(small, walled)
    print(
        f"{name:14}{rate / 1e6:8.0f}{rate / transport:14.0%}"
        f"{periodic['step_seconds'] / walled['step_seconds']:10.2f}{growth:8.1f}"
    )


def main() -> None:
    parser = layout_parser(__doc__)
    parser.add_argument("--scale", type=int, default=1, help="of the meshes' sides; 2 for a GPU")
    arguments = parser.parse_args()
    options = layout_options(arguments)
    print(f"{'':14}{'M/s':>8}{'of transport':>14}{'periodic':>10}{'bytes':>8}")
    print(f"{'target':14}{'':8}{'60%':>14}{1.5:10}{32:8}")
    with tempfile.TemporaryDirectory() as folder:
        for name in MODELS:
            report(name, arguments.scale, Path(folder), options)


if __name__ == "__main__":
    main()
