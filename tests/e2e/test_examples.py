"""The examples run as they stand."""

import pytest
from harness import ROOT

EXAMPLES = ROOT / "examples"


def test_hello_runs_all_three_hooks(runner):
    lines = runner.must("job", "run", EXAMPLES / "hello.toml").splitlines()
    assert (lines[0], lines[-1]) == ("prepare  | name saved", "tidy     | outcome: complete")
    assert sorted(lines[1:-1]) == [
        "announce | the main task has started",
        "hello    | hello, world",
    ]


@pytest.mark.parametrize("price, code", [(3, 0), (4, 7)])
@pytest.mark.parametrize("name", ["host", "container"])
def test_the_smoke_job_gives_its_tests_verdict(runner, request, name, price, code):
    if name == "container":
        request.getfixturevalue("docker")
    flags = ["-ci", "-output-dir", "out", "-var", f"price={price}"]
    done = runner.call("job", "run", *flags, EXAMPLES / f"smoke/{name}.toml")
    assert done.returncode == code, done.stderr
    assert runner.lines("out/dump.txt") == ["3"]
    assert "Note:" not in done.stderr
