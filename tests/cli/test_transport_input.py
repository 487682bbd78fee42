"""Bad meshes and mesh keys give exit status 2 and one message naming the cause."""

import shutil

import pytest
from conftest import ROOT
from test_bad_input import assert_refused

SAMPLES = ROOT / "meshes" / "samples"
CUBE = [(x, y, z) for z in (0, 1) for x, y in ((0, 0), (1, 0), (1, 1), (0, 1))]
BOX = {"box": {"macrocells": [4, 2]}}
INFLOW = {"type": "inflow", "f": 1}


def case(mesh, dimension=2, **boundaries):
    return {
        "solver": "transport",
        "mesh": mesh,
        "physics": {"velocity": [1, 0.5, 0.25][:dimension]},
        "boundaries": {"all": INFLOW, **boundaries},
        "time": {"step": 0.1, "steps": 2},
    }


def sample(name, dimension=2, **boundaries):
    return case({"file": str(SAMPLES / name)}, dimension, **boundaries)


def one_element(gmsh_type, nodes):
    """MSH 2.2 with the corners of the unit cube, and element 41 on some of them."""
    points = [f"{n} {x} {y} {z}" for n, (x, y, z) in enumerate(CUBE, 1)]
    lines = ["$MeshFormat", "2.2 0 8", "$EndMeshFormat", "$Nodes", "8", *points, "$EndNodes"]
    lines += ["$Elements", "1", f"41 {gmsh_type} 0 {nodes}", "$EndElements", ""]
    return "\n".join(lines).encode()


def first_half(name):
    data = (SAMPLES / name).read_bytes()
    return data[: len(data) // 2]


ADVICE = ("Recombine", "Mesh.SubdivisionAlgorithm = 2")
BAD_FILES = {
    "triangle": (one_element(2, "1 2 3"), "element 41 is a triangle", *ADVICE),
    "tetrahedron": (one_element(4, "1 2 4 5"), "element 41 is a tetrahedron", *ADVICE),
    "prism": (one_element(6, "1 2 4 5 6 8"), "element 41 is a prism", *ADVICE),
    "inverted": (one_element(5, "1 2 3 4 5 6 8 7"), "element 41", "inverted"),
    "missing node": (one_element(3, "1 2 3 9"), "element 41", "node 9"),
    "truncated text": (first_half("pipe.msh"), "line ", "truncated"),
    "truncated binary": (first_half("channel-binary.msh"), "byte ", "truncated"),
    "geometry": ((SAMPLES / "pipe.geo").read_bytes(), "not a Gmsh mesh"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_bad_file(starflux, name):
    data, *words = BAD_FILES[name]
    (starflux.home / "bad.msh").write_bytes(data)
    assert_refused(starflux, case({"file": "bad.msh"}), words=["mesh.file", "bad.msh", *words])


BAD_CASES = {
    "boundary": (sample("pipe.msh", 3, inlt=INFLOW), {}, "boundaries.inlt", "inlet (1), outlet"),
    "region": (sample("inclusion.msh"), {"mesh.regions.shell.degree": 3}, "shell", "core (1)"),
    "no pairs": (sample("annulus.msh", x="periodic"), {}, "boundaries.x", "Periodic Curve"),
    "third axis": (case(BOX, z=INFLOW), {}, "boundaries.z", "ymax"),
    "one periodic end": (case(BOX, xmin="periodic"), {}, "xmin", "xmax"),
    "macrocells": (case(BOX), {"mesh.box.macrocells": [4]}, "macrocells", "wrong length"),
    "subcells": (case(BOX), {"mesh.subcells": [1, 2, 3]}, "mesh.subcells", "wrong length"),
    "map": (case(BOX), {"mesh.box.map": ["x", "y", "z"]}, "mesh.box.map", "wrong length"),
    "velocity": (case(BOX, 3), {}, "physics.velocity"),
    "degree": (case(BOX), {"mesh.degree": 8}, "mesh.degree", "<= 7"),
    "folded": (case(BOX), {"mesh.box.map": ["(x - 0.4)^2", "y"]}, "mesh.box.map", "inverted"),
    "tapered": (case(BOX, x="periodic"), {"mesh.box.map": ["x*(1 + y)", "y"]}, "translates"),
    "too large": (case(BOX, 3), {"mesh.box.macrocells": [10**4] * 3}, "macrocells", "memory"),
}


@pytest.mark.parametrize("name", BAD_CASES)
def test_bad_case(starflux, name):
    bad, keys, *words = BAD_CASES[name]
    assert_refused(starflux, bad, keys=keys, words=words)


def test_two_ranks_give_one_message(starflux):
    (starflux.home / "bad.msh").write_bytes(BAD_FILES["tetrahedron"][0])
    assert_refused(starflux, case({"file": "bad.msh"}), words=["tetrahedron"], ranks=2)
    assert_refused(starflux, BAD_CASES["boundary"][0], words=["inlt"], ranks=2)


def test_a_restart_takes_a_moved_mesh_but_not_another(starflux):
    shutil.copy(SAMPLES / "annulus.msh", starflux.home / "first.msh")
    folder = starflux.run(case({"file": "first.msh"})).folder
    text = (starflux.home / "first.msh").read_bytes()
    (starflux.home / "moved.msh").write_bytes(text.replace(b"\n", b"\r\n"))
    (starflux.home / "other.msh").write_bytes(text.replace(b"\n2 0 0\n", b"\n2.01 0 0\n"))
    longer = {"time.steps": 4}
    other = case({"file": "other.msh"})
    assert_refused(starflux, other, "--restart", keys=longer, folder=folder, words=["checkpoint"])
    moved = starflux.run(case({"file": "moved.msh"}), "--restart", keys=longer, folder=folder)
    assert moved.summary["steps"] == 4
