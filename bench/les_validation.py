"""The long validation runs of the LES, in two stages that need not share a machine.

`run` needs only the standard library, and leaves a few small files. `judge` reads them, prints each
measured figure beside its reference, and fails if one is out of tolerance.
"""

import sys
from pathlib import Path

from harness import ROOT, run_and_tell
from options import passing_parser

SHARED_CASES = ROOT.parent / "shared" / "cases"
LEAN = {
    "output.fields": False,
    "output.paraview": False,
    "output.pictures": False,
    "checkpoint": False,
}
STUDIES: dict[str, tuple[Path, dict[str, object]]] = {
    "cavity": (SHARED_CASES / "cavity.yaml", {"output.fields": True}),
    "taylor-green": (ROOT / "bench" / "taylor-green-1600.yaml", {}),
    "channel": (ROOT / "bench" / "channel-180.yaml", {}),
    "convective-layer": (SHARED_CASES / "convective-layer.yaml", {"time.end": 7200}),
}


def main() -> int:
    parser = passing_parser(__doc__)
    parser.add_argument("stage", choices=["run", "judge"])
    parser.add_argument("name", choices=STUDIES)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--plot", action="store_true", help="redraw the plot in docs/images")
    arguments, options = parser.parse_known_args()
    if arguments.stage == "run":
        case, sets = STUDIES[arguments.name]
        run_and_tell(arguments.name, case, arguments.folder, *options, sets=LEAN | sets)
        return 0
    if options:
        parser.error(f"judge takes no {' '.join(options)}")

    from les_judges import judge

    picture = ROOT / "docs" / "images" / f"les-{arguments.name}.png" if arguments.plot else None
    figures = judge(arguments.name, arguments.folder, picture)
    print(*figures, sep="\n")
    return 0 if all(figure.holds for figure in figures) else 1


if __name__ == "__main__":
    sys.exit(main())
