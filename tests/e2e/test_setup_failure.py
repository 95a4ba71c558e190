"""An allocation that cannot be set up, at first or when it is restored, and its rescheduling."""

import re
import socket

import pytest
from harness import FOREVER, NO_RETRIES, hook, sh, until
from mishaps import (
    STOPPABLE,
    containers_of,
    cut_power,
    events_of,
    kill_together,
    settled,
    shared_folder,
    task,  # noqa: F401
    until_lines,
    uses_docker,
)

# ruff: noqa: F811 (`task` is a fixture)

TASKS = {
    "init": sh("echo init >> trace", **hook("prestart")),
    "main": sh("echo main >> trace"),
    "tidy": sh("echo tidy >> trace", **hook("poststop")),
}


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield server


def port_of(listener):
    return {"network": {"port": {"web": {"static": listener.getsockname()[1]}}}}


def assert_all_failed(runner, cause):
    (alloc,) = runner.allocs()
    assert alloc["ClientStatus"] == "failed"
    for state in alloc["TaskStates"].values():
        assert (state["State"], state["Failed"]) == ("dead", True)
        (event,) = events_of(state, "Setup Failure")
        assert cause in event["DisplayMessage"]
    assert runner.lines() == []


@pytest.mark.parametrize("cause", ["Not a directory", "in use", "has no address"])
def test_every_task_fails_with_the_cause(runner, listener, cause):
    group = dict(NO_RETRIES)
    if cause == "in use":
        group |= port_of(listener)
    elif cause == "has no address":
        service = {"name": "web", "provider": "nomad", "port": "web", "address_mode": "alloc"}
        group |= {"network": {"port": {"web": {}}}, "service": service}
    else:
        runner.data_dir.mkdir()
        (runner.data_dir / "alloc").touch()

    done = runner.call("job", "run", runner.write_job(TASKS, group=group))
    assert done.returncode == 2
    assert cause in done.stderr
    assert_all_failed(runner, cause)
    runner.must("job", "stop", "j")
    runner.must("job", "stop", "-purge", "j")
    assert runner.allocs() == []


def test_a_failed_restore_leaves_no_process_container_or_registration(runner, task):
    spec = task(f"echo up >> trace; {STOPPABLE}", service={"name": "web", "provider": "nomad"})
    group = {**NO_RETRIES, "volume": {"v": {"type": "host", "source": "store"}}}
    job = runner.write_job({"t": spec, "tidy": TASKS["tidy"]}, type="service", group=group)
    (runner.folder / "disk").mkdir()
    runner.must("job", "run", "-detach", "-volume", "store=disk", job)
    until_lines(runner, shared_folder(runner) / "trace", 1)
    until(lambda: "web" in runner.must("service", "list"))

    (runner.folder / "disk").rmdir()
    kill_together([settled(runner, "supervisor")])
    runner.until_nothing_is_left()

    (alloc,) = runner.allocs()
    assert alloc["ClientStatus"] == "failed"
    (event,) = events_of(alloc["TaskStates"]["t"], "Setup Failure")
    assert "disk does not exist" in event["DisplayMessage"]
    assert "web" not in runner.must("service", "list")
    assert not uses_docker(spec) or containers_of(alloc) == []
    assert runner.lines() == ["tidy"]


def test_a_port_that_was_taken_during_a_reboot_fails_the_allocation(runner, listener):
    group, address = {**NO_RETRIES, **port_of(listener)}, listener.getsockname()
    listener.close()
    runner.must("job", "run", "-detach", runner.write_job({"t": sh(FOREVER)}, group=group))
    runner.until_task("t", "running")
    cut_power(runner)
    with socket.create_server(address):
        runner.must("system", "resume")
        runner.until_nothing_is_left()
    assert_all_failed(runner, "in use")


def test_reschedule_retries_and_the_screens_show_it(runner, listener):
    policy = {"attempts": 2, "interval": "1h", "delay": "5s", "delay_function": "constant"}
    group = {**port_of(listener), "reschedule": {**policy, "unlimited": False}}
    runner.must("job", "run", "-detach", runner.write_job(TASKS, group=group))
    evaluation = until(lambda: runner.allocs()[0]["FollowupEvalID"])
    listener.close()
    screen = runner.must("job", "status", "j")
    assert re.search(rf"Future Rescheduling Attempts\n.*\ng +{evaluation[:8]} ", screen)
    assert "Reschedule Eligibility" in runner.must("alloc", "status")

    kill_together([settled(runner, "supervisor")])  # The plan is stored.
    runner.until_nothing_is_left()

    old, new = runner.allocs()
    assert [old["ClientStatus"], new["ClientStatus"]] == ["failed", "complete"]
    assert runner.lines() == ["init", "main", "tidy"]
    assert "Future Rescheduling" not in runner.must("job", "status", "j")
    old_screen, new_screen = (runner.must("alloc", "status", alloc["ID"]) for alloc in (old, new))
    assert re.search(f"Replacement Alloc ID += {new['ID'][:8]}", old_screen)
    assert re.search(f"Previous Alloc ID += {old['ID'][:8]}", new_screen)
    assert re.search("Reschedule Attempts += 1/2", new_screen)


def test_a_stop_cancels_a_pending_reschedule(runner, listener):
    policy = {"unlimited": True, "delay": "1h", "delay_function": "fibonacci", "max_delay": "5h"}
    job = runner.write_job(TASKS, type="service", group={**port_of(listener), "reschedule": policy})
    assert runner.call("job", "run", job).returncode == 2
    assert "Future Rescheduling" in runner.must("job", "status", "j")
    runner.must("job", "stop", "j")
    assert not runner.processes()
    assert_all_failed(runner, "in use")
    assert "Future Rescheduling" not in runner.must("job", "status", "j")
