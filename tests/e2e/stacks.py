"""Tasks and look-ups that the tests of long-lived jobs share."""

import sys

from harness import FOREVER, ROOT, hook, sh, until

WEB_PORT = {"network": {"port": {"web": {}}}}
POSTSTOP = sh("echo poststop $RUNNER_OUTCOME >> trace", **hook("poststop"))


def server(**fields):
    """server.py, on the port "web"."""
    script = f'exec "{sys.executable}" -S "{ROOT}/tests/e2e/server.py" $NOMAD_PORT_web'
    return sh(script, kill_signal="SIGTERM", **fields)


def traced(word, **fields):
    """Notes its start and its stop in the trace, and is ready in between."""
    script = f"trap 'echo stop {word} >> trace; exit' INT; echo start {word} >> trace; echo up"
    return sh(f"{script}; {FOREVER}", **{"ready": {"log": "up"}, **fields})


def run_service(runner, tasks, *flags, **job):
    """Returns once it is up."""
    return runner.must("job", "run", *flags, runner.write_job(tasks, type="service", **job))


def status(runner, job="j"):
    return runner.json("job", "status", "-json", job)[0]


def statuses(runner, job="j"):
    return [alloc["ClientStatus"] for alloc in runner.allocs(job)]


def until_deployment(runner, outcome):
    until(lambda: status(runner)["LatestDeployment"]["Status"] == outcome, outcome)


def until_trace(runner, *lines):
    until(lambda: runner.lines() == list(lines), lines)


def port_of(runner, job="j"):
    alloc = runner.json("alloc", "status", "-json", runner.allocs(job)[-1]["ID"])
    return alloc["AllocatedResources"]["Shared"]["Ports"][0]["Value"]
