"""The spellings of flags and operands, which are the same for every command."""

import json

import pytest

JOB = """
variable "a" { default = "unset" }
variable "b" { default = "unset" }
job "j" {
  meta = { a = var.a, b = var.b }
  group "g" {
    task "t" {
      driver = "raw_exec"
      config { command = "true" }
    }
  }
}
"""


@pytest.fixture(autouse=True)
def job_files(runner):
    for name in ("j.hcl", "-j.hcl", "[a,b].hcl"):
        (runner.folder / name).write_text(JOB)


@pytest.mark.parametrize(
    ("words", "a", "b"),
    [
        ("-var a=1 j.hcl", "1", "unset"),
        ("--var a=1 j.hcl", "1", "unset"),
        ("-var=a=1 j.hcl", "1", "unset"),
        ("j.hcl --var=a=1", "1", "unset"),
        ("-var a=1 j.hcl -var b=2", "1", "2"),
        ("-var a=[x,y] -var b=-z j.hcl", "[x,y]", "-z"),
        ("-var a= j.hcl", "", "unset"),
        ("-var a=1 -- -j.hcl", "1", "unset"),
        ("[a,b].hcl", "unset", "unset"),
    ],
)
def test_values_and_operands_arrive_as_typed(runner, words, a, b):
    assert runner.json("job", "run", "-output", *words.split())["Job"]["Meta"] == {"a": a, "b": b}


@pytest.mark.parametrize(
    ("words", "is_on"),
    [
        ("-json", True),
        ("--json=true", True),
        ("-json=1", True),
        ("-json=false", False),
        ("-json=0", False),
        ("-json -json=false", False),
        ("-json=false -json", True),
    ],
)
def test_the_last_setting_of_a_switch_wins(runner, words, is_on):
    as_json = runner.must("job", "status", "-json")
    assert json.loads(as_json) == []
    assert (runner.must("job", "status", *words.split()) == as_json) == is_on


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("-detatch j.hcl", 'unknown flag -detatch; did you mean "-detach"?'),
        ("-detach=maybe j.hcl", '-detach takes true or false, not "maybe"'),
        ("j.hcl -timeout", "-timeout needs a value"),
        ("-timeout 1m -timeout=2m j.hcl", "-timeout is given more than once"),
        ("j.hcl extra", 'unexpected argument "extra"'),
    ],
)
def test_a_mistake_is_named_and_nothing_is_started(runner, words, message):
    done = runner.call("job", "run", *words.split())
    assert (done.returncode, done.stdout) == (1, "")
    assert message in done.stderr
    assert "runner job run -help" in done.stderr
    assert not runner.data_dir.exists()
