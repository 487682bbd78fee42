"""Cases that the Maxwell solver's tests share. Only the standard library is needed."""

from transport_cases import QUIET

FIELDS = ("ex", "ey", "ez", "hx", "hy", "hz")
NOISE = dict.fromkeys(FIELDS, "noise")


def case(mesh, boundaries, time, probes=None, **more):
    """`boundaries` may be one type for all. The series has every step."""
    output = QUIET | {"series": {"every": 1}} | ({"probes": probes} if probes else {})
    return {
        "solver": "maxwell",
        "mesh": mesh,
        "boundaries": {"all": boundaries} if isinstance(boundaries, str) else boundaries,
        "time": time,
        "output": output,
    } | more
