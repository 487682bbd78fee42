"""The JSON Schema of case files, under an independent validator."""

import json

import jsonschema
import pytest
import yaml
from conftest import CASES, ROOT, SHARED

FILES = [
    path for folder in (CASES, ROOT / "bench", SHARED / "cases") for path in folder.glob("*.yaml")
]
GAS = "solver: lattice-gas\nmesh: {sites: [64, 64]}\n"
TIMED = GAS + "time: {steps: 1}\n"
WAVE = "solver: maxwell\ntime.steps: 1\n"
BOX = WAVE + "mesh.box.macrocells: [2, 2]\n"


@pytest.fixture(scope="module")
def validator(module_starflux):
    schema = json.loads(module_starflux("schema").stdout)
    jsonschema.Draft7Validator.check_schema(schema)
    return jsonschema.Draft7Validator(schema)


def as_json(text):
    return json.loads(json.dumps(yaml.safe_load(text)))


@pytest.mark.parametrize("path", sorted(FILES), ids=lambda path: f"{path.parent.name}/{path.name}")
def test_every_case_is_valid(validator, path):
    validator.validate(as_json(path.read_text()))


@pytest.mark.parametrize("name", ["karman", "ridge", "pipe", "focusing", "aircraft", "droplet"])
def test_the_case_that_a_run_writes_is_valid(validator, starflux, name):
    keys = {"time.steps": 0, "output.fields": False, "checkpoint": False}
    small = {"karman": {"mesh.sites": [64, 64]}, "aircraft": {"mesh.degree": 1}}.get(name, {})
    result = starflux.run(CASES / f"{name}.yaml", keys=keys | small)
    validator.validate(as_json((result.folder / "case.yaml").read_text()))


@pytest.mark.parametrize(
    ("text", "valid"),
    [
        (GAS + "time.end: 3", True),
        (TIMED + "constants: {n: 4}\nphysics: {density: 1/n}\noutput:", True),
        (TIMED + "checkpoint: off\nboundaries: {x: wall, y.type: slip}", True),
        (TIMED + "boundaries.x: {type: inflow, u: 0.1}\noutput: {series.every: 2}", True),
        (BOX + "output.probes: {a: [0.5, 0.5], b: {at: [0.1, 0.1]}}\nmesh.degree: 2", True),
        ("mesh: {sites: [64, 64]}\ntime: {steps: 1}", False),
        (TIMED.replace("lattice-gas", "gas"), False),
        (GAS, False),
        (GAS + "time: {steps: 1}\ntime.end: 2", False),
        (GAS + "time: {steps: 1.5}", False),
        (TIMED + "physics: {densty: 0.3}", False),
        (TIMED + "physics: {density: 1}", False),
        (TIMED + "physics: {viscosity: 1}", False),
        (TIMED + "physics: {force: [0]}", False),
        (TIMED + "physics: 3", False),
        (TIMED + "boundaries: {zmin: wall}", False),
        (TIMED + "boundaries: {x: rough}", False),
        (TIMED + "checkpoint: 5", False),
        (WAVE, False),
        (BOX + "mesh.degree: [2, 8]", False),
        (BOX + "output: {probes: {a: {}}}", False),
    ],
)
def test_the_schema_and_the_program_agree(validator, starflux, text, valid):
    (starflux.home / "case.yaml").write_text(text)
    starflux("check", "case.yaml", status=0 if valid else 2)
    assert validator.is_valid(as_json(text)) == valid
