"""Parameterized and periodic jobs."""

import re

import pytest
from harness import FOREVER, sh, until


def register(runner, task, **job):
    runner.must("job", "run", runner.write_job({"main": task}, **job), env={"TOKEN": "t0"})


def children(runner):
    return {
        job["ID"]: job["Status"] for job in runner.json("job", "status", "-json") if job["ParentID"]
    }


def test_a_child_gets_its_meta_its_payload_and_its_parents_environment(runner):
    script = 'echo "$NOMAD_META_who $NOMAD_META_how $TOKEN $(cat $NOMAD_TASK_DIR/in)" >> trace'
    register(
        runner,
        sh(script, dispatch_payload={"file": "in"}),
        meta={"how": "gladly"},
        parameterized={"meta_required": ["who"], "meta_optional": ["how"]},
    )
    said = runner.must(
        "job", "dispatch", "-meta", "who=a=b", "-id-prefix-template", "x", "j", "-", input="hi"
    )
    [child] = re.findall(r"^Dispatched Job ID = (j/dispatch-x-\d+-[0-9a-f]{8})$", said, re.M)
    until(lambda: children(runner) == {child: "dead"})
    assert runner.lines() == ["a=b gladly t0 hi"]
    screen = runner.must("job", "status", "j")
    assert "Required Metadata = who\n" in screen
    assert re.search(rf"0        0        1\n\nDispatched Jobs\n.*\n{child}  dead\n", screen)


@pytest.mark.parametrize(
    ("rules", "words", "payload", "cause"),
    [
        ({"meta_required": ["who"]}, [], "", "requires -meta who=VALUE"),
        ({"meta_optional": ["size"]}, ["-meta", "sise=1"], "", 'did you mean "size"'),
        ({"meta_optional": ["a"]}, ["-meta", "a=1", "-meta", "a=2"], "", "more than once"),
        ({"meta_optional": ["a"]}, ["-meta", "a"], "", "KEY=VALUE"),
        ({"payload": "required"}, [], "", "requires a payload"),
        ({"payload": "forbidden"}, [], "x", "forbids a payload"),
        pytest.param({}, [], "x" * 16385, "at most 16384", id="too-large"),
    ],
)
def test_a_bad_dispatch_starts_nothing(runner, rules, words, payload, cause):
    register(runner, sh("true"), parameterized=rules)
    done = runner.call("job", "dispatch", *words, "j", "-", input=payload)
    assert done.returncode == 1
    assert cause in done.stderr
    assert children(runner) == {}


def test_stopping_a_parent_names_the_children_that_run_on(runner):
    register(runner, sh(FOREVER), parameterized={})
    runner.must("job", "dispatch", "-detach", "j")
    [child] = children(runner)
    assert f'"{child}" runs on' in runner.call("job", "stop", "j").stderr
    assert "was stopped" in runner.call("job", "dispatch", "j").stderr


def test_each_forced_launch_runs(runner):
    register(runner, sh("echo ran >> trace"), periodic={"crons": ["0 0 1 1 * 2099"]})
    assert "Next Periodic Launch = 209" in runner.must("job", "status", "j")
    assert "not parameterized" in runner.call("job", "dispatch", "j").stderr
    for _ in range(2):
        runner.must("job", "periodic", "force", "j")
    until(lambda: list(children(runner).values()) == ["dead", "dead"])
    assert runner.lines() == ["ran", "ran"]
    assert "Previously Launched Jobs" in runner.must("job", "status", "j")
