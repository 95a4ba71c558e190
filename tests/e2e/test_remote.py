"""-address against a real Nomad, which scripts/with-nomad keeps in a network of its own."""

import json
import os
import re
import shlex
import shutil
import signal
import subprocess

import pytest
from harness import BINARY, FOREVER, NO_RETRIES, PATIENCE_S, ROOT, UNTIL_GO, Runner, hook, until

ADDRESS = ("-address", "http://127.0.0.1:4646")


@pytest.fixture(scope="module")
def nomad():
    """The pid of a process in the agent's network. The agent ends when its input does."""
    if not shutil.which("nomad") or os.geteuid() != 0:
        pytest.skip("needs root, and `nomad` on PATH")
    command = [ROOT / "scripts/with-nomad", "sh", "-c", "echo $$; exec cat"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as starter:
        yield int(starter.stdout.readline())


class Remote(Runner):
    """Runs each command in the agent's network, with -address."""

    def __init__(self, folder, nomad):
        super().__init__(folder)
        entry = folder / "enter"
        entry.write_text(f'#!/bin/sh\nexec nsenter -n -t {nomad} {shlex.quote(BINARY)} "$@"\n')
        entry.chmod(0o755)
        self.identity = {"executable": entry}

    def call(self, group, verb, *words, **options):
        return super().call(group, verb, *ADDRESS, *words, **options)

    def start(self, group, verb, *words, **options):
        return super().start(group, verb, *ADDRESS, *words, **options)

    def status(self, job="j"):
        return self.json("job", "status", "-json", job)[0]

    def sh(self, script, **fields):
        """The harness's own has a relative work_dir, which is an addition."""
        config = {"command": "sh", "args": ["-c", script], "work_dir": str(self.folder)}
        return {"driver": "raw_exec", "config": config, **fields}


@pytest.fixture
def remote(nomad, tmp_path):
    session = Remote(tmp_path, nomad)
    yield session
    for process in session.started:
        process.kill()
        process.communicate()
    if jobs := [job["ID"] for job in session.json("job", "status", "-json")]:
        session.must("job", "stop", "-purge", *jobs)


def timeline(stderr):
    """Each task's events, without their times."""
    events = {}
    for task, event in re.findall(r"^(\S+) +> [\d:.]+ (.*)", stderr, re.M):
        events.setdefault(task, []).append(event)
    return events


def last_screen(stderr):
    table, verdict = stderr.rpartition("\nTask ")[2].split("\n\n")
    return [re.split(r"  +", row)[:2] for row in table.splitlines()[1:]], verdict


@pytest.mark.parametrize("code", [0, 7])
def test_a_batch_job_gives_the_same_events_output_and_exit_code(runner, remote, code):
    file = remote.write_job(
        {
            "prepare": remote.sh("echo ready", **hook("prestart")),
            "main": remote.sh(f"echo hello; printf unfinished >&2; exit {code}"),
            "tidy": remote.sh("echo tidy", **hook("poststop")),
        },
        group=NO_RETRIES,
    )
    here, there = (each.call("job", "run", "-verbose", file) for each in (runner, remote))
    assert there.returncode == here.returncode == code, there.stderr
    assert there.stdout == here.stdout == "prepare | ready\nmain    | hello\ntidy    | tidy\n"
    assert timeline(there.stderr) == timeline(here.stderr)
    assert f"Terminated: Exit Code: {code}" in timeline(there.stderr)["main"]
    assert "main    | unfinished\n" in there.stderr
    assert last_screen(there.stderr) == last_screen(here.stderr)


def test_a_finished_job_runs_again(remote):
    file = remote.write_job({"main": remote.sh("echo ran >> trace")})
    remote.must("job", "run", file)
    events = [json.loads(line) for line in remote.must("job", "run", "-json", file).splitlines()]
    assert [event["Type"] for event in events] == [
        "Received",
        "Task Setup",
        "Started",
        "Terminated",
    ]
    assert remote.lines() == ["ran", "ran"]
    assert events[0]["AllocID"] == remote.json("alloc", "status", "-json")["ID"]


def test_joining_a_batch_job_counts_what_had_failed_before(remote):
    script = f"[ $NOMAD_ALLOC_INDEX = 0 ] && echo broken && exit 7; {UNTIL_GO}"
    file = remote.write_job({"main": remote.sh(script)}, group={**NO_RETRIES, "count": 2})
    remote.must("job", "run", "-detach", file)
    until(lambda: "failed" in [alloc["ClientStatus"] for alloc in remote.status()["Allocations"]])
    run = remote.start("job", "run", file)
    assert "is unchanged" in run.stderr.readline()
    remote.touch()
    assert run.wait(PATIENCE_S) == 7
    assert run.stderr.read().endswith("  | broken\n")


def test_tasks_that_a_leader_stops_are_no_failure(remote):
    tasks = {
        "app": remote.sh(FOREVER),
        "test": remote.sh("true", leader=True, **hook("poststart")),
    }
    done = remote.call("job", "run", remote.write_job(tasks))
    assert done.returncode == 0, done.stderr
    assert last_screen(done.stderr)[0] == [["app", "stopped"], ["test", "passed"]]


def test_an_app_that_dies_under_a_passing_test_fails_the_job(remote):
    tasks = {
        "app": remote.sh("until [ -e testing ]; do sleep 0.02; done; exit 4"),
        "test": remote.sh(f"touch testing; {UNTIL_GO}", leader=True, **hook("poststart")),
    }
    run = remote.start("job", "run", remote.write_job(tasks))
    assert any("Restarting" in line for line in run.stderr)
    remote.touch()
    assert run.wait(PATIENCE_S) == 4
    assert "-ci" not in run.stderr.read()


def test_a_sysbatch_job_that_nomad_does_not_run_again_is_no_success(remote):
    file = remote.write_job({"main": remote.sh("echo ran")}, type="sysbatch")
    assert remote.must("job", "run", file) == "main | ran\n"
    again = remote.call("job", "run", file)
    assert again.returncode == 2
    assert "runner job stop -purge" in again.stderr


def test_restarts_and_a_reschedule_are_followed(remote):
    policies = {
        "restart": {"attempts": 3, "delay": "10ms", "mode": "fail"},
        "reschedule": {"attempts": 1, "delay": "5s"},
    }
    task = remote.sh("echo x >> trace; n=$(wc -l < trace); echo run $n; [ $n = 5 ]")
    done = remote.call("job", "run", remote.write_job({"main": task}, group=policies))
    assert done.returncode == 0, done.stderr
    assert done.stdout.splitlines() == [f"main | run {n}" for n in range(1, 6)]
    assert "j.g[0] will be replaced at" in done.stderr
    assert "passed only after a retry of main" in done.stderr


def test_a_task_that_cannot_start(remote):
    task = {"driver": "raw_exec", "config": {"command": "no-such-program"}}
    done = remote.call("job", "run", remote.write_job({"main": task}, group=NO_RETRIES))
    logs = remote.call("alloc", "logs")
    assert (done.returncode, logs.returncode) == (2, 1)
    for said in (done.stderr, logs.stderr):
        assert re.search(r'task "main" could not start: .*no-such-program', said)


@pytest.mark.parametrize(("by", "code"), [("ctrl-c", 130), ("job stop", 2)])
def test_a_stop_waits_for_poststop(remote, by, code):
    tasks = {
        "main": remote.sh(f"echo up; {FOREVER}"),
        "tidy": remote.sh("echo tidy | tee trace", **hook("poststop")),
    }
    run = remote.start("job", "run", remote.write_job(tasks))
    assert run.stdout.readline() == "main | up\n"
    if by == "ctrl-c":
        run.send_signal(signal.SIGINT)
    else:
        remote.must("job", "stop", "j")
        assert remote.lines() == ["tidy"]
    assert run.wait(PATIENCE_S) == code
    assert "tidy | tidy" in run.stdout.read()
    assert 'Job "j" was stopped' in run.stderr.read()
    assert remote.status()["Stop"]


def test_a_job_that_cannot_be_placed_says_why(remote):
    task = {"driver": "java", "config": {"jar_path": "app.jar"}}
    rule = {"attribute": "${attr.kernel.name}", "value": "plan9"}
    file = remote.write_job({"main": task}, constraint=rule)
    attached = remote.call("job", "run", "-timeout", "1s", file)
    assert remote.status()["Stop"]
    detached = remote.call("job", "run", "-detach", file)
    assert (attached.returncode, detached.returncode) == (124, 2)
    for done in (attached, detached, remote.call("job", "status", "j")):
        assert re.search(r'group "g" cannot be placed: .*plan9" rules out 1 node', done.stderr)
        assert "one host" not in done.stderr


def test_a_service_is_shown_until_it_is_up_and_then_through_the_same_screens(runner, remote):
    group = {"network": {"port": {"http": {}}}}
    file = remote.write_job({"web": remote.sh(FOREVER)}, type="service", group=group)
    screens = []
    for each in (runner, remote):
        done = each.call("job", "run", file)
        assert (done.returncode, done.stdout) == (0, ""), done.stderr
        assert 'Job "j" is up' in done.stderr
        alloc = each.json("alloc", "status", "-json", "-job", "j")["ID"]
        text = each.must("job", "status", "j") + each.must("alloc", "status", alloc[:5])
        assert re.search(rf"^{alloc[:8]} .* run +running", text, re.M)
        screens.append(re.findall(r"^([A-Z*][A-Za-z ]*?)(?:  | =|:$|$)", text, re.M))
    assert screens[0] == screens[1]
    assert "web" in remote.must("alloc", "status", "-timeline")
    assert "is unchanged" in remote.call("job", "run", file).stderr


def test_a_service_that_fails_gives_its_exit_code_and_last_output(remote):
    tasks = {"web": remote.sh("echo no config >&2; exit 5")}
    done = remote.call("job", "run", remote.write_job(tasks, type="service", group=NO_RETRIES))
    assert done.returncode == 5
    assert done.stderr.endswith("Last output of web (stderr):\n  | no config\n")


def test_logs_are_tailed_and_followed(remote):
    script = f"seq 20000; echo oops >&2; {UNTIL_GO}; printf last"
    remote.must("job", "run", "-detach", remote.write_job({"main": remote.sh(script)}))
    everything = "".join(f"{n}\n" for n in range(1, 20001))
    until(lambda: remote.call("alloc", "logs").stdout == everything)
    assert remote.must("alloc", "logs", "-tail").split() == everything.split()[-10:]
    assert remote.must("alloc", "logs", "-n", 9000).split() == everything.split()[-9000:]
    assert remote.must("alloc", "logs", "-c", 4) == "000\n"
    follower = remote.start("alloc", "logs", "-f", "-n", 1, "-job", "j", "main")
    assert follower.stdout.readline() == "20000\n"
    remote.touch()
    assert follower.communicate(timeout=PATIENCE_S) == ("last", "oops\n")
    assert remote.must("alloc", "logs", "-stderr") == "oops\n"


def test_output_is_whole_across_rotations(remote):
    rounds, lines = 4, 100_000
    script = f"""for i in $(seq {rounds}); do
        seq -f "$i %.0f" {lines}; until [ -e go$i ]; do sleep 0.02; done; done"""
    task = remote.sh(script, logs={"max_files": 2, "max_file_size": 1})
    run = remote.start("job", "run", remote.write_job({"t": task}))
    for round in range(1, rounds + 1):
        for line in range(1, lines + 1):
            assert run.stdout.readline() == f"t | {round} {line}\n"
        remote.touch(f"go{round}")
    assert run.wait(PATIENCE_S) == 0
    assert "missing" not in run.stderr.read()


def test_a_periodic_job_is_only_registered(remote):
    file = remote.write_job({"main": remote.sh("true")}, periodic={"crons": ["0 0 1 1 *"]})
    assert remote.must("job", "run", "-name", "yearly", file) == "Job registration successful\n"
    assert re.search(r"Next Periodic Launch = \d+-", remote.must("job", "status", "year"))
    assert "batch/periodic" in remote.must("job", "status")


def test_what_nomad_refuses_starts_nothing(remote):
    tasks = {"a": remote.sh("true", leader=True), "b": remote.sh("true", leader=True)}
    invalid = remote.call("job", "run", remote.write_job(tasks))
    stale = remote.call("job", "run", "-check-index", 5, remote.write_job({"a": tasks["a"]}))
    assert (invalid.returncode, stale.returncode) == (1, 1)
    assert re.search("cannot submit j.toml: .*leader", invalid.stderr, re.S)
    assert "modify index" in stale.stderr
    assert remote.must("job", "status") == "No running jobs\n"
