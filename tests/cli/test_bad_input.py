"""Bad input gives exit status 2 and one message naming the cause. It writes and loses nothing."""

import shutil

import numpy as np
import pytest
from conftest import contents
from PIL import Image

CASE = {"mesh": {"sites": [200, 64]}, "time": {"steps": 100}}
PORES = {"mesh": {"image": "pores.png"}, "time": {"steps": 100}}


def write_pores(path, seed=0):
    Image.fromarray(np.random.default_rng(seed).random((64, 200)) > 0.1).save(path)


def assert_refused(starflux, case, *options, words, folder=None, keys=None, **how):
    arguments = starflux.case_arguments(case, keys)
    before = contents(starflux.home), set(starflux.home.rglob("*"))
    result = starflux("run", *arguments, "-o", folder or "new/results", *options, status=2, **how)
    assert all(word in result.error for word in words), result.error
    assert "ranks" in how or result.stderr == result.error + "\n"
    assert (contents(starflux.home), set(starflux.home.rglob("*"))) == before


BAD_KEYS = {
    "unknown key": ({"physics.densty": 0.2}, "densty", "density"),
    "unknown model": ({"physics.model": "fhp4"}, "fhp4", "fhp3"),
    "unknown solver": ({"solver": "lattice"}, "lattice-gas"),
    "bad formula": ({"initial.u": "0.1 * sin(x"}, "initial.u"),
    "unknown name": ({"initial.u": "speed"}, "initial.u", "speed"),
    "not a number": ({"initial.u": "0.01 * sqrt(40 - y)"}, "initial.u"),
    "density above 1": ({"physics.density": 1.5}, "physics.density", "1.5"),
    "density of 0": ({"physics.density": 0}, "physics.density"),
    "density field": ({"initial.density": "y / 50"}, "initial.density", "0..1"),
    "too fast": ({"initial.v": 0.9}, "initial.v", "0.9"),
    "too strong": ({"physics.force": [0.5, 0]}, "physics.force", "the most is"),
    "odd rows": ({"mesh.sites": [200, 63]}, "mesh.sites", "64"),
    "no rows": ({"mesh.sites": [200, 0]}, "mesh.sites"),
    "too large": ({"mesh.sites": [2**24, 2**24]}, "memory"),
    "one wall": ({"boundaries.xmin": "wall"}, "xmin", "xmax"),
    "wall with values": ({"boundaries.y": {"type": "wall", "u": 0.1}}, "boundaries.y.u"),
    "fast inflow": ({"boundaries.x": {"type": "inflow", "u": 2}}, "boundaries.x.u"),
    "negative steps": ({"time.steps": -1}, "time.steps"),
    "half a step": ({"time.end": 10.5}, "time.end"),
    "exact is not a number": ({"exact.u": "sqrt(40 - y)"}, "exact.u"),
    "a file for a formula": ({"mesh.solid": "pores.png"}, "mesh.solid", "not a file"),
    "missing image": ({"mesh.image": "absent.png"}, "absent.png"),
}


@pytest.mark.parametrize("name", BAD_KEYS)
def test_bad_keys(starflux, name):
    keys, *words = BAD_KEYS[name]
    assert_refused(starflux, CASE, keys=keys, words=words)
    assert words[0] in starflux("check", *starflux.case_arguments(CASE, keys), status=2).error


@pytest.mark.parametrize("name", ["unknown key", "density field", "too large"])
def test_bad_keys_on_several_ranks(starflux, name):
    keys, *words = BAD_KEYS[name]
    assert_refused(starflux, CASE, keys=keys, words=words, ranks=3)


@pytest.mark.parametrize("key", ["constants.speed", "constants.Sped", "Speed"])
def test_a_misspelt_constant(starflux, key):
    case = CASE | {"constants": {"Speed": 0.1}, "initial": {"u": "Speed"}}
    assert_refused(starflux, case, keys={key: 0.2}, words=["did you mean", "Speed'?"])


@pytest.mark.parametrize("keys", [{"initial.u": "0.01*N"}, {"mesh.sites": ["64*n", 64]}])
def test_a_new_constant_that_is_used(starflux, keys):
    arguments = starflux.case_arguments(CASE, {"constants.n": 2} | keys)
    assert "valid" in starflux("check", *arguments).stdout


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("solver: lattice-gas\nmesh:\n  stes: [8, 8]\n", ["bad.yaml:3", "stes", "sites"]),
        ("solver: lattice-gas\nseed: 1\nseed: 2\n", ["bad.yaml:3", "seed"]),
        ("solver: lattice-gas\nmesh: {sites: [8, 8\n", ["bad.yaml"]),
        ("solver: lattice-gas\nmesh: {sites: [8, 8]}\n", ["time"]),
        ("solver:\u00a0lattice-gas\nmesh:\n", ["bad.yaml:1", "no-break space"]),
        ("", ["bad.yaml"]),
        (None, ["bad.yaml", "No such file"]),
    ],
)
def test_bad_files(starflux, text, words):
    if text is not None:
        (starflux.home / "bad.yaml").write_text(text)
    assert_refused(starflux, "bad.yaml", words=words)


def nest(levels, item):
    """Each level repeats the one before nine times."""
    lines = [f"l{i}: &l{i} " + item(f"*l{i - 1}") for i in range(1, levels)]
    return "solver: les\nl0: &l0 {a: 1}\n" + "\n".join(lines)


def nine_keys(alias):
    return "{" + ", ".join(f"k{i}: {alias}" for i in range(9)) + "}"


OVERSIZED = {
    "long": ("#" * 2**20 + "\n", "the limit is 1 MiB"),
    "wide": ("".join(f"k{i}: 1\n" for i in range(10**5)), "the limit is 2000"),
    "deep": ("a: " + "[" * 10**5, "the limit is 16 levels"),
    "alias bomb": (nest(12, nine_keys), "the limit is 2000"),
    "bomb of lists": (nest(40, lambda alias: f"[{', '.join([alias] * 9)}]"), "unknown key 'l0'"),
    "cycle": ("a: &a {b: *a}", "the limit is 16 levels"),
    "formula": ("solver: les\nseed: " + "(" * 4000 + "1" + ")" * 4000, "64"),
}


@pytest.mark.parametrize("name", OVERSIZED)
def test_oversized_case_files(starflux, name):
    text, words = OVERSIZED[name]
    (starflux.home / "huge.yaml").write_text(text)
    assert_refused(starflux, "huge.yaml", words=["huge.yaml", words])


def test_an_oversized_image(starflux):
    Image.new("1", (16385, 16384)).save(starflux.home / "pores.png")
    assert_refused(starflux, PORES, words=["pores.png", "16385 x 16384", "16384 x 16384"])


@pytest.mark.parametrize(
    ("options", "word"),
    [
        ("--tile-count 4", "--tile-count"),
        ("--tiles 0", "--tiles"),
        ("--workers many", "many"),
        ("--device tpu", "tpu"),
        ("--device cuda", "cuda"),
        ("--sched fastest", "lws"),
        ("--wall-limit -1", "--wall-limit"),
        ("--set steps", "steps"),
        ("-np 2", "'-np'"),
        ("time.steps=5", "--set KEY=VALUE"),
        ("--restart --overwrite", "exclude"),
    ],
)
def test_bad_options(starflux, options, word):
    assert_refused(starflux, CASE, *options.split(), words=[word], env={"CUDA_VISIBLE_DEVICES": ""})


@pytest.mark.parametrize("name", ["pores.png", "pores.tif"])
def test_a_truncated_image(starflux, name):
    path = starflux.home / name
    write_pores(path)
    path.write_bytes(path.read_bytes()[:500])
    assert_refused(starflux, {**PORES, "mesh": {"image": name}}, words=[name])


@pytest.mark.parametrize("folder", ["/proc/starflux/results", "file", "file/results"])
def test_an_unwritable_folder(starflux, folder):
    (starflux.home / "file").write_text("not a folder")
    assert_refused(starflux, CASE, folder=folder, words=[folder.removesuffix("/results")])


@pytest.fixture(scope="module")
def finished_once(module_starflux):
    write_pores(module_starflux.home / "pores.png")
    return module_starflux.run(PORES).folder


@pytest.fixture
def finished(starflux, finished_once):
    write_pores(starflux.home / "pores.png")
    return shutil.copytree(finished_once, starflux.home / "finished")


def test_results_are_not_overwritten_unasked(starflux, finished):
    assert_refused(starflux, PORES, folder=finished, words=["--overwrite", "--restart"])


def test_bad_input_overwrites_nothing(starflux, finished):
    keys = {"initial.density": "y / 50"}
    assert_refused(starflux, PORES, "--overwrite", keys=keys, folder=finished, words=["density"])


def test_a_finished_run_without_a_checkpoint_is_not_restarted(starflux, finished):
    (finished / "checkpoint.nc").unlink()
    assert_refused(starflux, PORES, "--restart", folder=finished, words=["no checkpoint"])


def flipped(data, index):
    return data[:index] + bytes([data[index] ^ 1]) + data[index + 1 :]


DAMAGE = {
    "empty": lambda data: b"",
    "half a header": lambda data: data[:200],
    "truncated": lambda data: data[:-3000],
    "state": lambda data: flipped(data, len(data) - 3000),
    "description": lambda data: flipped(data, data.index(b"geometry")),
    "variable": lambda data: flipped(data, data.rindex(b"history")),
    "other format": lambda data: b"\x89HDF\r\n\x1a\n" + data[8:],
}


@pytest.mark.parametrize("name", DAMAGE)
def test_a_damaged_checkpoint(starflux, finished, name):
    path = finished / "checkpoint.nc"
    path.write_bytes(DAMAGE[name](path.read_bytes()))
    how = {"ranks": 2} if name in ("state", "half a header") else {}
    words = ["checkpoint.nc", "damaged"]
    assert_refused(starflux, PORES, "--restart", folder=finished, words=words, **how)


def test_damaged_fields_at_a_restart(starflux, finished):
    (finished / "fields.nc").write_bytes(b"CDF")
    assert_refused(starflux, PORES, "--restart", folder=finished, words=["fields.nc", "move it"])
    (finished / "fields.nc").unlink()
    fields = starflux.run(PORES, "--restart", keys={"time.steps": 150}, folder=finished).fields
    assert list(fields.step) == [150] and fields.solid.any()


@pytest.mark.parametrize(
    ("keys", "word"),
    [
        ({"physics.model": "fhp2"}, "physics.model"),
        ({"seed": 9}, "seed"),
        ({"mesh.scale": 2}, "mesh.scale"),
        ({"output.block": 4}, "output.block"),
        ({"time.steps": 50}, "beyond"),
        ({"output.average.from": 10}, "output.average"),
    ],
)
def test_a_checkpoint_of_another_case(starflux, finished, keys, word):
    assert_refused(starflux, PORES, "--restart", keys=keys, folder=finished, words=[word])


def test_a_checkpoint_of_another_image(starflux, finished):
    write_pores(starflux.home / "pores.png", seed=1)
    assert_refused(starflux, PORES, "--restart", folder=finished, words=["mesh"])
