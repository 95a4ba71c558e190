"""Each line of data/expressions.jsonl is an expression, with what Nomad 1.11.3 makes of it.

`prelude` goes above the job, and `files` beside it. `error` is Nomad's summary, whose wording is
not compared. Where Nomad's `value` is a bug, `better` is what runner gives.
"""

import json
from pathlib import Path

import pytest
from harness import Runner

LINES = (Path(__file__).parent / "data/expressions.jsonl").read_bytes().splitlines()
CASES = [json.loads(line) for line in LINES]


def comparable(value):
    """Keeps 12 digits of a fraction, and keeps true apart from 1."""
    if isinstance(value, dict):
        return {key: comparable(member) for key, member in value.items()}
    if isinstance(value, list):
        return [comparable(item) for item in value]
    return type(value), f"{value:.12g}" if isinstance(value, float) else value


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_expression(tmp_path, case):
    runner = Runner(tmp_path)  # It starts nothing, so it needs no slow clean-up.
    job = 'job "j" {\n  meta {\n    value = jsonencode(\n' + case["expr"] + "\n    )\n  }\n}\n"
    files = {**case.get("files", {}), "j.hcl": case.get("prelude", "") + "\n" + job}
    for name, text in files.items():
        (runner.folder / name).parent.mkdir(exist_ok=True)
        (runner.folder / name).write_bytes(text.encode())

    done = runner.call("job", "run", "-output", "j.hcl")

    if "error" in case:
        assert done.returncode == 1
        assert "j.hcl:" in done.stderr
    else:
        assert done.returncode == 0, done.stderr
        value = json.loads(json.loads(done.stdout)["Job"]["Meta"]["value"])
        assert comparable(value) == comparable(case.get("better", case["value"]))
