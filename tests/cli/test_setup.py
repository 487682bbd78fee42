"""scripts/setup must ask for every library that the build needs."""

import re

from conftest import ROOT


def test_setup_tests_for_every_required_library():
    setup = (ROOT / "scripts" / "setup").read_text()
    lines = re.findall(r"^ *need \S+ has_library (.+)$", setup, re.MULTILINE)
    cmake = (ROOT / "cmake" / "dependencies.cmake").read_text()
    required = " ".join(re.findall(r"REQUIRED IMPORTED_TARGET (.+)\)", cmake))
    assert set(re.sub(r">=\S+", "", required).split()) <= set(" ".join(lines).split())
