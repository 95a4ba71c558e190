"""What the tests of crashes, reboots and faults do to a job, and how they see what is left."""

import contextlib
import os
import signal
import subprocess

import pytest
from harness import container, kill_all, sh, until

QUICK_RESTARTS = {
    "restart": {"attempts": 2, "interval": "1h", "delay": "10ms", "mode": "fail"},
    "reschedule": {"attempts": 0, "unlimited": False},
}

# For a `task` fixture's scripts, which can share only their allocation's folder with the test.
SHARED = 'cd "$NOMAD_ALLOC_DIR"; '
STOPPABLE = "trap 'exit 0' INT TERM; while :; do sleep 0.05; done"


@pytest.fixture(params=["raw_exec", "docker"])
def task(request):
    """Makes a task of each driver in turn, from a script that runs in the shared folder."""
    if request.param == "docker":
        request.getfixturevalue("docker")
    make = container if request.param == "docker" else sh
    return lambda script, **fields: make(SHARED + script, **fields)


def shared_folder(runner):
    """That of job j's first allocation, as a name for Runner.lines() and the like."""
    return runner.data_dir / "alloc" / until(runner.allocs)[0]["ID"] / "alloc"


def until_lines(runner, file, count):
    until(lambda: len(runner.lines(file)) >= count, f"{count} lines in {file}")


def kill_together(pids):
    """None of them can see another die."""
    assert pids
    for number in (signal.SIGSTOP, signal.SIGKILL):
        for pid in pids:
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, number)


def cut_power(runner):
    """Ends every process of the data dir. Its containers are left for runner to find."""
    kill_all(lambda: runner.processes() + runner.task_processes())


def containers_of(alloc):
    command = ["docker", "ps", "-aq", "--filter", f"label=runner.alloc_id={alloc['ID']}"]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.split()


def uses_docker(spec):
    return spec["driver"] == "docker"


def events_of(state, kind):
    return [event for event in state["Events"] if event["Type"] == kind]


def exit_codes(state):
    return [event["ExitCode"] for event in events_of(state, "Terminated")]


def settled(runner, role):
    """The one process of a role, once a take-over is complete."""
    until(lambda: len(runner.processes("supervisor")) == len(runner.processes("spawner")) == 1)
    return until(lambda: runner.processes(role))[0]
