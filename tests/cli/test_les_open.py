"""Inflows and outflows of the LES."""

import pytest

np = pytest.importorskip("numpy")

SERIAL = "--device", "cpu", "--tiles", 1, "--workers", 1
QUIET = {"pictures": False, "paraview": False}
INVISCID = {"viscosity": 0, "subgrid": "none"}
LOG_LAW = "0.5/0.4 * ln(1 + h/0.05)"
# The inflow, the outflow, the normal component and its sign.
WAYS = [
    ("xmin", "xmax", "u", 1),
    ("xmax", "xmin", "u", -1),
    ("ymin", "ymax", "v", 1),
    ("ymax", "ymin", "v", -1),
]


def case(cells, size, boundaries, time, **sections):
    mesh = {"cells": cells, "size": size}
    base = {"solver": "les", "mesh": mesh, "boundaries": boundaries, "time": time, "output": QUIET}
    return base | sections


def largest_error(result):
    return max(norms["max"] for norms in result.summary["errors"].values())


def last(result, name):
    field = result.fields[name]
    return (field.isel(time=-1) if "time" in field.dims else field).values


@pytest.mark.parametrize(("inflow", "outflow", "normal", "sign"), WAYS)
def test_uniform_flow_passes_unchanged(starflux, inflow, outflow, normal, sign):
    wind = {"u": 0.5, "v": 0.5, "theta": 301} | {normal: 2 * sign}
    sides = {inflow: {"type": "inflow", **wind}, outflow: "outflow"}
    flow = case([12, 10, 4], [12, 10, 4], sides, {"end": 10}, initial=wind, exact=wind | {"w": 0})
    assert largest_error(starflux.run(flow, *SERIAL)) < 1e-12


def test_oblique_flow_crosses_four_open_sides(starflux):
    wind = {"u": 2, "v": -1}
    inflow = {"type": "inflow", **wind}
    sides = {"xmin": inflow, "ymax": inflow, "xmax": "outflow", "ymin": "outflow"}
    flow = case([12, 10, 4], [12, 10, 4], sides, {"end": 10}, initial=wind, exact=wind)
    assert largest_error(starflux.run(flow, *SERIAL)) < 1e-12


def test_an_inflow_takes_a_compass_direction(starflux):
    wind = {"u": "sqrt(3)", "v": -1}
    sides = {"xmin": {"type": "inflow", "speed": 2, "direction": 300}, "xmax": "outflow"}
    flow = case([12, 10, 4], [12, 10, 4], sides, {"end": 10}, initial=wind, exact=wind)
    assert largest_error(starflux.run(flow, *SERIAL)) < 1e-12
    error = starflux.run(flow, keys={"boundaries.xmin.direction": 90}, status=2).error
    assert "boundaries.xmin.direction" in error and "leaves through the inflow" in error


def test_poiseuille_flow_passes_unchanged(starflux):
    """The scheme's own parabola lies a quarter of the square of a cell above the true one."""
    wind = {"u": "4 * (z*(1 - z) + 1/16^2/4)"}
    sides = {"xmin": {"type": "inflow", **wind}, "xmax": "outflow", "z": "wall"}
    physics = {"viscosity": 0.05, "subgrid": "none"}
    exact = wind | {"w": 0}
    flow = case([24, 1, 16], [3, 1, 1], sides, {"end": 20}, physics=physics, exact=exact)
    assert largest_error(starflux.run(flow | {"initial": wind}, *SERIAL)) < 1e-9


def test_a_vortex_leaves(starflux):
    swirl = "0.5 * exp(0.5 - ((x - 8)^2 + (y - 8)^2) / 2)"
    initial = {"u": f"1 - (y - 8) * {swirl}", "v": f"(x - 8) * {swirl}"}
    sides = {"xmin": {"type": "inflow", "u": 1}, "xmax": "outflow"}
    flow = case([96, 96, 1], [16, 16, 1], sides, {"end": 18}, physics=INVISCID, initial=initial)
    result = starflux.run(flow, *SERIAL)
    energy = np.sum((last(result, "u") - 1) ** 2 + last(result, "v") ** 2) / 6**2
    assert energy < 0.002 * (0.25 * np.e * np.pi)


def hill(preconditioner, precision="double"):
    inflow = {"type": "inflow", "turbulence": 0.1}
    sides = {
        "xmin": inflow | {"u": f"(1 + t/50) * {LOG_LAW}", "v": -2},
        "ymax": inflow | {"u": LOG_LAW, "v": -2, "theta": "300 + z/100"},
        "xmax": "outflow",
        "ymin": "outflow",
        "zmin": {"type": "rough", "z0": 0.05},
    }
    flow = case([22, 18, 8], [440, 360, 200], sides, {"steps": 24}, precision=precision)
    flow["mesh"] |= {"first_cell": 10, "terrain": "20 * sin(x/90) * cos(y/70) + x/20"}
    initial = {"u": LOG_LAW, "v": -2, "theta": "300 + z/100"}
    tolerance = 1e-11 if precision == "double" else 1e-6
    return flow | {"initial": initial, "preconditioner": preconditioner, "tolerance": tolerance}


@pytest.fixture(scope="module")
def serial(module_starflux):
    return module_starflux.run(hill("multigrid"), *SERIAL)


def assert_same_flow(result, serial, tolerance=1e-7):
    for name in "u", "v", "w", "theta":
        assert np.abs(last(result, name) - last(serial, name)).max() < tolerance


@pytest.mark.parametrize("preconditioner", ["fft", "multigrid", "jacobi"])
def test_mass_is_conserved_over_terrain(starflux, serial, preconditioner):
    result = starflux.run(hill(preconditioner), *SERIAL)
    assert result.series["divergence"].max() < 1e-11
    assert_same_flow(result, serial)


def test_single_precision_agrees(starflux, serial):
    assert_same_flow(starflux.run(hill("fft", "single"), *SERIAL), serial, 5e-3)


@pytest.mark.parametrize(("ranks", "tiles"), [(None, 9), (3, 3), (4, 8)])
def test_layouts_agree(starflux, serial, ranks, tiles):
    result = starflux.run(hill("multigrid"), "--tiles", tiles, "--workers", 1, ranks=ranks)
    assert_same_flow(result, serial)


def test_a_restart_is_bit_identical(starflux, serial):
    first = starflux.run(hill("multigrid"), *SERIAL, keys={"time.steps": 11})
    second = starflux.run(hill("multigrid"), *SERIAL, "--restart", folder=first.folder)
    assert second.state_hash == serial.state_hash


def test_turbulence_survives_downstream(starflux):
    """Without shear nothing feeds it. It is measured across two planes, 2 and 12 cells in."""
    inflow = {"type": "inflow", "u": 10, "turbulence": 0.1, "eddy_size": 30}
    sides = {"xmin": inflow, "xmax": "outflow"}
    flow = case([24, 48, 48], [240, 480, 480], sides, {"end": 30}, initial={"u": 10})
    result = starflux.run(flow, *SERIAL)
    for name in "u", "v", "w":
        for plane in slice(0, 4), slice(10, 14):
            assert last(result, name)[..., plane].std() / 10 == pytest.approx(0.1, rel=0.2)


def test_a_scalar_is_flushed_out(starflux):
    sides = {"xmin": {"type": "inflow", "u": 2}, "xmax": "outflow"}
    physics = {"scalars": {"smoke": {"initial": 1}}}
    flow = case([12, 4, 4], [12, 4, 4], sides, {"end": 20}, initial={"u": 2}, physics=physics)
    smoke = last(starflux.run(flow, *SERIAL), "smoke")
    assert 0 <= smoke.min() <= smoke.max() < 1e-6


def with_table(starflux, text, **inflow):
    path = starflux.new_path("profile-{}.csv")
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    sides = {"xmax": {"type": "inflow", "table": path.name, **inflow}, "xmin": "outflow"}
    return case([6, 1, 8], [60, 10, 80], sides, {"steps": 5}, physics=INVISCID)


@pytest.mark.parametrize(
    "text",
    [
        "height,u\n10,-2.5\n50,-4.5",
        '\ufeff"Height (m)","Speed (m/s)",\r\n50,4.5,\r\n10,2.5,\r\n,,\r\n',
        "# mast 3\nspeed [m/s];z\n2,5;10\n3,5;30\n4,5;50\n",
        "z;speed\n10;2,500\n50;4,500\n",
        "z,speed\n10,2.500\n50,4.500\n",
        "h\tspeed\r10\t2.5\r50\t4.5\r",
        "  z   u\n  10  -2.5\n  50  -4.5 \n",
    ],
)
def test_a_table_gives_the_profile(starflux, text):
    wind = {"u": "-min(max(2 + z/20, 2.5), 4.5)"}
    flow = with_table(starflux, text) | {"initial": wind, "exact": wind}
    assert largest_error(starflux.run(flow, *SERIAL)) < 1e-12


def test_a_restart_needs_the_same_values_in_the_table(starflux):
    flow = with_table(starflux, "height,speed\n10,2.5\n50,4.5")
    table = starflux.home / flow["boundaries"]["xmax"]["table"]
    whole = starflux.run(flow, *SERIAL)
    folder = starflux.run(flow, *SERIAL, keys={"time.steps": 2}).folder
    before = {path: path.read_bytes() for path in folder.iterdir()}

    table.write_text("height,speed\n10,2.5\n50,4.6")
    refused = starflux.run(flow, *SERIAL, "--restart", folder=folder, status=2)
    assert "boundaries.xmax.table" in refused.error and "checkpoint" in refused.error
    assert {path: path.read_bytes() for path in folder.iterdir()} == before

    table.write_text("# tidied\nspeed;z\n4.50;50\n2.50;10\n")
    assert starflux.run(flow, *SERIAL, "--restart", folder=folder).state_hash == whole.state_hash


def assert_refused(starflux, flow, words):
    result = starflux.run(flow, *SERIAL, status=2)
    assert words in result.error
    assert not result.folder.exists()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "needs a column `height`"),
        ("10,2\n20,3\n", "the first row names the columns"),
        ("height,sped\n10,2\n", "did you mean 'speed'"),
        ("height,speed\n10,2\n20,n/a\n", "line 3: 'n/a' is not a number"),
        ("height,speed\n10,2\n#DIV/0!,3\n", "line 3: '#DIV/0!' is not a number"),
        ("height;speed\n#N/A;2\n20;3\n", "line 2: '#N/A' is not a number"),
        ('height,speed\n10,2\n"1,200",9\n', "line 3: '1,200' may be a decimal or thousands"),
        ("height;speed\n10;2.5\n1,200;9\n", "line 3: '1,200' may be"),
        ("height;speed\n1.200;9\n10;2,5\n", "line 2: '1.200' may be"),
        ("height (m),speed [km/h]\n10,20\n", "'speed' is in km/h"),
        ("height,speed\n10\n", "line 2: column 2 has no value"),
        ("height,speed\n10,2\n10,3\n", "the height 10 twice"),
        ("height,speed,turbulence\n10,2,12\n", "10% is written 0.1"),
        ("height,speed\n10,2\n".encode("utf-16"), "save it as CSV"),
    ],
)
def test_a_bad_table_is_refused(starflux, text, words):
    assert_refused(starflux, with_table(starflux, text), words)


INFLOW = {"type": "inflow", "u": 1}


@pytest.mark.parametrize(
    ("sides", "words"),
    [
        ({"xmax": "wall"}, "an inflow needs an outflow"),
        ({"xmin": "wall"}, "an outflow needs an inflow"),
        ({"xmin": "inflow"}, "an inflow needs `u`"),
        ({"xmin": INFLOW | {"u": -1}}, "should be positive"),
        ({"xmin": INFLOW | {"heat_flux": 1}}, "takes `theta` instead"),
        ({"xmin": INFLOW | {"eddy_size": 1}}, "needs `turbulence`"),
        ({"xmax": {"type": "outflow", "u": 1}}, "an outflow takes no values"),
        ({"y": {"type": "wall", "turbulence": 0.1}}, "only an inflow"),
        ({"zmax": "outflow"}, "zmax cannot be open"),
    ],
)
def test_bad_sides_are_refused(starflux, sides, words):
    sides = {"xmin": INFLOW, "xmax": "outflow"} | sides
    assert_refused(starflux, case([4, 4, 4], [4, 4, 4], sides, {"steps": 1}), words)
