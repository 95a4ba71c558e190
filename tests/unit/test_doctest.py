"""Runs each doctest case of the unit-NAME programs as one test, in a process of its own."""

import json
import re
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
from harness import BINARY, ROOT

BUILD = Path(BINARY).parent
PATIENCE_S = 300


def programs():
    """From Meson's own list, since the build folder also keeps programs that are out of date."""
    targets = json.loads((BUILD / "meson-info/intro-targets.json").read_text())
    return [
        Path(target["filename"][0])
        for target in targets
        if target["type"] == "executable" and target["name"].startswith("unit-")
    ]


def cases():
    for program in programs():
        listing = subprocess.check_output([program, "--list-test-cases", "--reporters=xml"])
        for number, case in enumerate(ElementTree.fromstring(listing).iter("TestCase"), start=1):
            yield pytest.param(program, number, id=f"{program.name}: {case.get('name')}")


@pytest.mark.parametrize(("program", "number"), list(cases()))
def test_case(program, number):
    # By number, since a filter by name gives a meaning to commas and stars.
    done = subprocess.run(
        [program, f"--first={number}", f"--last={number}"],
        cwd=ROOT,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
        timeout=PATIENCE_S,
    )
    if done.returncode != 0:
        pytest.fail(f"exit status {done.returncode}\n{done.stdout}", pytrace=False)
    if skip := re.search(r"MESSAGE: skipped\W*(.*)", done.stdout, re.IGNORECASE):
        pytest.skip(skip[1])
    assert re.search(r"assertions: +[1-9]", done.stdout), "the case asserts nothing"
