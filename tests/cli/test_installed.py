"""What `cmake --install` and CPack make of the build folder, away from it."""

import json
import os
import re
import shutil
import subprocess

import pytest
from conftest import CASES, PROGRAM, ROOT

BUILD = PROGRAM.parent
pytestmark = pytest.mark.skipif(
    not (BUILD / "cmake_install.cmake").exists(), reason="the program is in no build folder"
)


def output(*words, **how):
    return subprocess.run(words, check=True, capture_output=True, text=True, **how).stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """Moved after the installation."""
    home = tmp_path_factory.mktemp("installed")
    output("cmake", "--install", BUILD, "--prefix", home / "first")
    return (home / "first").rename(home / "moved é")


def check_stands_alone(prefix, folder):
    program = prefix / "bin" / "starflux"
    binaries = [program, *prefix.glob("lib/starflux/*")]
    searched = output("readelf", "--dynamic", *binaries) + output("ldd", program)
    assert not any(str(path) in searched for path in (BUILD, ROOT))
    assert not re.search(r"starpu-[\d.]+-(cpu|cuda)-", searched)  # the cache of build-starpu
    output(program, "examples", "pipe", cwd=folder)
    output(program, "run", "pipe.yaml", "-o", "out", "--set=time.steps=2", cwd=folder)
    assert json.loads((folder / "out" / "summary.json").read_text())["status"] == "finished"
    shipped = list((prefix / "share" / "starflux" / "cases").iterdir())
    assert len(shipped) == len(list(CASES.iterdir())) and not any(p.is_symlink() for p in shipped)


def test_an_installation_runs_a_shipped_case(prefix, tmp_path):
    check_stands_alone(prefix, tmp_path)


@pytest.mark.skipif(not shutil.which("dpkg-shlibdeps"), reason="this is not Debian")
def test_the_debian_package_runs_a_shipped_case(tmp_path):
    output("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", tmp_path)
    (package,) = tmp_path.glob("starflux_*.deb")
    depends = output("dpkg-deb", "--field", package, "Depends")
    assert all(name in depends for name in ("openmpi-bin", "libpnetcdf", "libmuparser"))
    output("dpkg-deb", "--extract", package, tmp_path / "root")
    check_stands_alone(tmp_path / "root" / "usr", tmp_path)


def test_the_installed_schema_is_the_programs(prefix, starflux):
    assert (prefix / "share/starflux/case.schema.json").read_text() == starflux("schema").stdout


def test_the_manual_page_has_all_of_the_help(prefix, starflux):
    command = ["groff", "-man", "-ww", "-Tascii", "-P-cbou", "-rLL=200n", "-rHY=0"]
    page = subprocess.run([*command, prefix / "share/man/man1/starflux.1"], capture_output=True)
    assert page.returncode == 0 and page.stderr == b""
    text = " ".join(page.stdout.decode().split())
    lines = (starflux("--help").stdout + starflux("study", "--help").stdout).splitlines()
    rows = [" ".join(line.split()) for line in lines if line.startswith("  ")]
    assert len(rows) > 40 and [row for row in rows if row not in text] == []


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("ch", ["check"]),
        ("-q ex", ["examples"]),
        ("examples po", ["poiseuille", "porous"]),
        ("run ", ["$(touch x) a.yaml", "folder"]),
        ("run --set time.steps = 3 ", ["$(touch x) a.yaml", "folder"]),
        ("run a.yaml ", []),
        ("run a.yaml --w", ["--workers", "--wall-limit"]),
        ("run a.yaml -o ", ["folder"]),
        ("run --device c", ["cpu", "cuda"]),
        ("run --device = a", ["auto", "all"]),
        ("run --set time.st", ["time.steps=", "time.step="]),
        ("run --set time.steps =", []),
        ("study s", ["schedulers", "strong"]),
        ("study weak f", ["folder"]),
        ("study collect ", ["folder"]),
        ("study strong a.yaml --ra", ["--ranks"]),
        ("study schedulers a.yaml --sched eager,lw", ["eager,lws"]),
    ],
)
def test_completion(prefix, tmp_path, line, expected):
    """The words are split as Bash splits them."""
    (tmp_path / "folder").mkdir()
    for name in "$(touch x) a.yaml", "notes.txt":
        (tmp_path / name).touch()
    script = (
        '. "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _starflux;'
        'for word in "${COMPREPLY[@]}"; do echo "$word"; done'
    )
    completion = prefix / "share/bash-completion/completions/starflux"
    words = prefix / "bin" / "starflux", *line.split(" ")
    assert output("bash", "-c", script, completion, *words, cwd=tmp_path).splitlines() == expected
    assert len(os.listdir(tmp_path)) == 3
