"""The exec driver, as the user who runs the tests and, under root, also as an ordinary one."""

import contextlib
import os
import signal
import subprocess
from pathlib import Path

import pytest
from containers import messages, output_of
from harness import BINARY, FOREVER, NO_RETRIES, hook, is_alive, until

UNSHARE = ["unshare", "--user", "--map-root-user", "--mount", "--pid", "--fork", "--mount-proc"]


@pytest.fixture(params=["runner", "unprivileged"] if os.geteuid() == 0 else ["runner"])
def host(request):
    runner = request.getfixturevalue(request.param)
    identity = {**runner.identity, "executable": None}
    if subprocess.run([*UNSHARE, "true"], capture_output=True, **identity).returncode != 0:
        pytest.skip("this host gives this user no namespaces")
    return runner


def isolated(script, config=None, **fields):
    config = {"command": "sh", "args": ["-c", script], **(config or {})}
    return {"driver": "exec", "config": config, **fields}


def run(host, task, group=None, flags=()):
    job = host.write_job({"t": task}, group={**NO_RETRIES, **(group or {})})
    return host.call("job", "run", *flags, job, env={"TOKEN": "x"})


def start_service(host, task):
    host.must(
        "job", "run", "-detach", host.write_job({"t": task}, type="service", group=NO_RETRIES)
    )
    until(lambda: host.allocs() and "up" in output_of(host, "t"))
    return host.allocs()[-1]["ID"]


def processes_of(alloc):
    found = []
    for folder in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if f"NOMAD_ALLOC_ID={alloc}".encode() in (folder / "environ").read_bytes():
                found.append(int(folder.name))
    return found


def test_a_task_sees_its_folders_and_the_systems_programs_and_no_more(host):
    script = f"""
        set -e
        touch /alloc/data/a /local/a /secrets/a /tmp/a
        [ ! -e {host.folder} ]; [ ! -e /home ]; [ ! -e /proc/{os.getpid()} ]; [ -z "$TOKEN" ]
        [ "$(id -u)" != 0 ]
        grep -q '^CapEff:.0*$' /proc/self/status
        grep -q ' /usr ro,' /proc/self/mountinfo
        echo fine > /dev/stdout
    """
    done = run(host, isolated(script))
    assert done.returncode == 0, done.stderr
    assert output_of(host, "t") == "fine\n"


def test_a_task_killed_by_a_signal_says_so(host):
    assert run(host, isolated("kill -TERM $$")).returncode == 143
    assert "Exit Code: 143, Signal: 15" in messages(host, "t")


def test_volumes_and_templates_can_be_added_to_the_systems_folders(host):
    (host.folder / "data").mkdir()
    (host.folder / "data").chmod(0o777)
    mounts = [
        {"volume": "v", "destination": "/srv/data"},
        {"volume": "v", "destination": "/etc/runner-test/data", "read_only": True},
    ]
    script = """
        set -e
        cp /etc/runner-test/conf /srv/data/copy; cat /etc/runner-test/data/copy
        grep -q root /etc/passwd; ! touch /etc/runner-test/data/other
    """
    conf = {"destination": "etc/runner-test/conf", "data": "rendered\n"}
    task = isolated(script, volume_mount=mounts, template=[conf])
    group = {"volume": {"v": {"type": "host", "source": "v"}}}

    done = run(host, task, group, ["-volume", f"v={host.folder}/data"])

    assert done.returncode == 0, done.stderr
    assert output_of(host, "t") == "rendered\n"
    assert os.listdir(host.folder / "data") == ["copy"]
    assert not Path("/etc/runner-test").exists()


def test_a_relative_command_and_work_dir_reach_the_project(host):
    host.folder.chmod(0o755)
    (host.folder / "check.sh").write_text("#!/bin/sh\npwd\n")
    (host.folder / "check.sh").chmod(0o755)
    config = {"command": "./check.sh", "work_dir": "."}
    done = run(host, {"driver": "exec", "config": config})
    assert done.returncode == 0, done.stderr
    assert output_of(host, "t") == f"{host.folder}\n"


def test_a_missing_command_says_what_the_task_can_see(host):
    done = run(host, {"driver": "exec", "config": {"command": str(host.folder / "j.toml")}})
    assert done.returncode == 2
    assert "an exec task sees only /usr" in done.stderr


def test_a_memory_limit_is_enforced_or_said_not_to_be(host):
    done = run(
        host, isolated("head -c 100000000 /dev/zero | tail >/dev/null", resources={"memory": 16})
    )
    if any(
        message.startswith("The memory limit is not enforced: ") for message in messages(host, "t")
    ):
        assert done.returncode == 0
    else:
        assert done.returncode == 137
        assert any("OOM Killed" in message for message in messages(host, "t"))


def test_alloc_exec_enters_the_task(host):
    alloc = start_service(host, isolated(f"echo here > /tmp/mark; echo up; {FOREVER}"))
    done = host.call("alloc", "exec", alloc, "sh", "-c", "cat /tmp/mark; exit 4")
    assert (done.returncode, done.stdout) == (4, "here\n"), done.stderr


def test_a_stop_waits_for_a_server_below_a_shell_and_no_longer(host):
    server = f"trap 'sleep 0.2; echo tidied; exit' TERM; echo up; {FOREVER}"
    start_service(host, isolated(f'sh -c "{server}"; :', kill_signal="SIGTERM", kill_timeout="10m"))
    host.must("job", "stop", "j")
    assert output_of(host, "t") == "up\ntidied\n"


def test_nothing_outlives_a_killed_shim(host):
    alloc = start_service(host, isolated("setsid sleep 600 & echo up; wait"))
    pids = until(lambda: len(found := processes_of(alloc)) == 2 and found)
    (shim,) = host.processes("shim")
    os.kill(shim, signal.SIGKILL)
    host.until_task("t", "dead")
    assert not any(map(is_alive, pids))


def test_a_host_without_namespaces_refuses_before_anything_starts(runner):
    if subprocess.run([*UNSHARE, "true"], capture_output=True).returncode != 0:
        pytest.skip("needs a user namespace in which to forbid more")
    job = runner.write_job({"first": isolated("true", **hook("prestart")), "t": isolated("true")})
    forbid = 'echo 0 > /proc/sys/user/max_pid_namespaces && exec "$@"'
    command = [
        *UNSHARE[:3],
        "sh",
        "-c",
        forbid,
        "-",
        BINARY,
        "job",
        "run",
        "-data-dir",
        "state",
        job,
    ]
    done = subprocess.run(command, cwd=runner.folder, capture_output=True, text=True)
    assert done.returncode == 1
    assert 'driver = "raw_exec"' in done.stderr
    assert runner.allocs() == []


@pytest.mark.parametrize("driver", ["exec", "raw_exec"])
def test_a_program_that_is_busy_for_the_moment_is_tried_again(host, driver):
    hold_open = 'cd "$NOMAD_ALLOC_DIR"; cp /bin/true program; exec 3>>program; echo up; sleep 600'
    tasks = {
        "writer": isolated(hold_open, ready={"log": "up"}, **hook("prestart", sidecar=True)),
        "t": {"driver": driver, "config": {"command": "${NOMAD_ALLOC_DIR}/program"}},
    }
    once_more = {**NO_RETRIES, "restart": {"attempts": 1, "delay": "10ms", "mode": "fail"}}
    done = host.call("job", "run", host.write_job(tasks, group=once_more))
    assert done.returncode != 0
    assert done.stderr.count("program: Text file busy") >= 2
    assert host.events("t").count("Driver Failure") == 2
