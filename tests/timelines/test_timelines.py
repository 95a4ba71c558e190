"""runner gives the events, in the order, that Nomad gave for the same steps."""

import difflib

import pytest
from harness import BINARY
from play import CASES, SUFFIX, transcript_of

NAMES = sorted(case.name.removesuffix(SUFFIX) for case in CASES.glob(f"*{SUFFIX}"))


@pytest.mark.parametrize("name", NAMES)
def test_timeline(name, runner, request):
    if name.startswith("docker-"):
        request.getfixturevalue("docker")

    actual = transcript_of(BINARY, CASES / f"{name}{SUFFIX}", runner.folder)

    expected = (CASES / f"{name}.expected").read_text().splitlines()
    if actual != expected:
        diff = difflib.unified_diff(expected, actual, "Nomad", "runner", lineterm="")
        pytest.fail("\n".join(diff), pytrace=False)
