"""The options that several scripts take."""

import argparse
from collections.abc import Collection


def layout_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--workers", default="1")
    return parser


def layout_options(arguments: argparse.Namespace) -> list[str]:
    """What `layout_parser` read, for `starflux run`."""
    return ["--device", arguments.device, "--workers", arguments.workers]


def studies_parser(description: str | None, studies: Collection[str]) -> argparse.ArgumentParser:
    def study(name: str) -> str:  # with `choices`, argparse would refuse the default
        if name not in studies:
            raise argparse.ArgumentTypeError(f"there is no study {name}")
        return name

    parser = argparse.ArgumentParser(description=description)
    every = f"by default all: {', '.join(studies)}"
    parser.add_argument("studies", nargs="*", type=study, default=list(studies), help=every)
    return parser


def passing_parser(description: str | None) -> argparse.ArgumentParser:
    """For a script that passes on the options that it does not know."""
    epilog = "Other options, such as --set, go to `starflux run`."
    return argparse.ArgumentParser(description=description, epilog=epilog)
