"""Probes, running Fourier transforms, and how they and the cross-section survive a layout."""

import numpy as np
import pytest
from maxwell_cases import case
from transport_cases import box

WIDTH, DELAY, FREQUENCIES = 0.15, 0.8, [1.0, 2.5]
WAVE = {
    "pulse": f"exp(-((t - {DELAY}) / {WIDTH})^2)",
    "direction": [0.6, 0.8],
    "polarisation": [0, 0, 1],
}
PROBES = {"inside": [0.37, 0.61], "corner": [1, 1]}


def passing_pulse(**output):
    """A plane wave crosses an empty, curved mesh."""
    mesh = {"box": box(4, 4, bent=True), "subcells": 3, "degree": 4}
    problem = case(mesh, "silver-muller", {"end": 3}, physics={"incident": WAVE})
    return problem | {"output": {"pictures": False} | output}


def scattering(**output):
    problem = passing_pulse(probes=PROBES, frequencies=FREQUENCIES, cross_section=True, **output)
    core = "max(abs(x - 0.5), abs(y - 0.5)) < 0.25"
    problem["mesh"] = {"box": box(4, 4, region=core), "subcells": 2, "degree": 3}
    problem["physics"] = {"incident": WAVE, "materials": {"1": 2, "all": 1}}
    return problem | {"time": {"steps": 300}}


def test_probes_record_a_passing_pulse_at_every_step(starflux):
    result = starflux.run(passing_pulse(probes=PROBES))
    assert np.all(np.diff(result.series["step"]) == 1)
    for name, (x, y) in PROBES.items():
        exact = np.exp(-(((result.series["time"] - 0.6 * x - 0.8 * y - DELAY) / WIDTH) ** 2))
        for field, share in {"ez": 1, "hx": 0.8, "hy": -0.6, "ex": 0}.items():
            np.testing.assert_allclose(result.series[f"{name}_{field}"], share * exact, atol=1e-3)
        assert result.diagnostics[f"{name}_peak"] == pytest.approx(1, abs=1e-3)


def transform_error(starflux, subcells):
    problem = passing_pulse(frequencies=FREQUENCIES)
    fields = starflux.run(problem, keys={"mesh.subcells": subcells}).fields
    delay, errors = DELAY + 0.6 * fields["x"] + 0.8 * fields["y"], []
    for number, f in enumerate(FREQUENCIES, 1):
        size = np.sqrt(np.pi) * WIDTH * np.exp(-((np.pi * f * WIDTH) ** 2))
        exact = np.exp(-2j * np.pi * f * delay)
        for field, share in {"ez": 1, "hy": -0.6}.items():
            found = fields[f"{field}_re_{number}"][-1] + 1j * fields[f"{field}_im_{number}"][-1]
            errors.append(float(abs(found / size - share * exact).max()))
    return max(errors)


def test_the_transforms_converge_to_those_of_the_pulse(starflux):
    coarse, fine = (transform_error(starflux, subcells) for subcells in (3, 6))
    assert fine < 1e-3
    assert coarse / fine > 2**4


def test_empty_space_has_no_cross_section(starflux):
    result = starflux.run(passing_pulse(frequencies=FREQUENCIES, cross_section=True))
    assert result.diagnostics["cross_section_2"] < 1e-8


def test_a_run_that_ends_during_the_echo_says_so(starflux):
    assert "has not settled" in starflux.run(scattering(), keys={"time.steps": 120}).stdout
    assert "has not settled" not in starflux.run(scattering(), keys={"time.steps": 900}).stdout


def block(starflux, pulse, centre=0, status=0):
    """A square of glass, which `pulse`, a formula of s, reaches at s = 0."""
    core = f"max(abs(x - {centre}), abs(y)) < 0.5"
    shape = box(6, 6, size=3, origin=[centre - 1.5, -1.5], region=core)
    wave = WAVE | {"pulse": pulse.replace("s", f"(t + {centre} - 4)"), "direction": [1, 0]}
    physics = {"incident": wave, "materials": {"1": 2, "all": 1}}
    problem = case({"box": shape, "degree": 3}, "pml", {"end": 30}, physics=physics)
    keys = {"output.frequencies": [0.2, 0.5], "output.cross_section": True}
    return starflux.run(problem, "--workers", 1, keys=keys, status=status)


def test_a_cross_section_depends_on_neither_the_place_nor_the_pulse(starflux):
    def widths(pulse, centre=0):
        diagnostics = block(starflux, pulse, centre).diagnostics
        return [diagnostics[f"cross_section_{number}"] for number in (1, 2)]

    expected = widths("exp(-4*s^2)")
    assert min(expected) > 0.1
    for centre in (4, -50):
        assert widths("exp(-4*s^2)", centre) == pytest.approx(expected, rel=1e-4)
    assert widths("s > 0 && s < 0.5 ? 1 : 0") == pytest.approx(expected, rel=0.02)


def test_a_cross_section_from_a_pulse_that_has_already_arrived_is_refused(starflux):
    error = block(starflux, "exp(-4*(s + 3)^2)", status=2).error
    assert "physics.incident.pulse" in error and "zero until t = 1" in error


def test_source_and_receiver_can_change_places(starflux):
    there = scattering(receiver=[0, 1])
    back = scattering(receiver=[-0.6, -0.8])
    for problem in (there, back):
        problem["mesh"]["box"] |= {"macrocells": [12, 12], "size": [3, 3], "origin": [-1, -1]}
        problem |= {"boundaries": {"all": {"type": "pml", "thickness": 0.75}}, "time": {"end": 8}}
    keys = {"physics.incident.pulse": "exp(-((t - 2) / 0.15)^2)"}
    first = starflux.run(there, keys=keys).diagnostics
    second = starflux.run(back, keys=keys | {"physics.incident.direction": [0, -1]}).diagnostics
    assert first["cross_section_1"] > 0.01
    assert first["cross_section_1"] == pytest.approx(second["cross_section_1"], rel=0.01)


@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_a_restart_on_other_ranks_reports_the_same(request, starflux, device):
    if device == "cuda":
        request.getfixturevalue("gpu")
    whole = starflux.run(scattering(), "--device", "cpu", "--tiles", 1)
    first = starflux.run(scattering(), "--device", device, "--tiles", 4, keys={"time.steps": 111})
    rest = starflux.run(scattering(), "--device", device, "--restart", folder=first.folder, ranks=3)
    assert whole.diagnostics["cross_section_1"] > 0.01
    assert rest.diagnostics == pytest.approx(whole.diagnostics, rel=1e-10)
    np.testing.assert_allclose(rest.fields["ez_im_2"][-1], whole.fields["ez_im_2"][-1], atol=1e-13)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"output.probes.inside": [1.2, 0.5]}, "outside the mesh"),
        ({"output.probes.inside": [0.5, 0.5, 0.5]}, "needs 2 coordinates"),
        ({"boundaries.all": "pml"}, "in an absorbing layer"),
        ({"output.frequencies": [1e9]}, "steps can carry"),
        ({"boundaries.xmin": "conductor"}, "enclose the body"),
        ({"boundaries.x": "periodic", "physics.incident.direction": [0, 1]}, "enclose the body"),
        ({"output.cross_section": False, "output.receiver": [1, 0]}, "needs output.cross_section"),
    ],
)
def test_what_cannot_be_observed_is_refused(starflux, keys, words):
    assert words in starflux.run(scattering(), keys=keys, status=2).error
