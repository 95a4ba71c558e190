"""The commands that only look."""

import os
import re

import pytest
from harness import FOREVER, NO_RETRIES, hook, kill_all, sh, until


def fields(screen):
    return dict(re.findall(r"^(\S.*?) += (.*)$", screen, re.M))


def run_batch(runner, script, name="j"):
    runner.must("job", "run", runner.write_job({"main": sh(script)}, name=name))
    return runner.allocs(name)[-1]["ID"]


def run_service(runner, tasks, **options):
    runner.must("job", "run", "-detach", runner.write_job(tasks, type="service", **options))
    runner.until_task("main", "running")
    return runner.allocs()[-1]["ID"]


def test_looking_at_an_unused_data_dir_creates_nothing(runner):
    assert runner.must("job", "status") == "No running jobs\n"
    for words in (
        ("job", "status"),
        ("service", "list"),
        ("service", "info", "x"),
        ("var", "list"),
    ):
        assert runner.json(*words, "-json") == []
    assert "no jobs have been run" in runner.call("alloc", "status").stderr
    runner.must("system", "gc")
    runner.must("system", "resume")
    assert not runner.data_dir.exists()


def test_a_finished_job_and_its_allocation(runner):
    alloc = run_batch(runner, "true")
    assert re.search(r"^j +batch +50 +dead +\d{4}-", runner.must("status"), re.M)
    screen = runner.must("job", "status", "j")
    assert fields(screen)["Status"] == "dead"
    assert "\ng           0       0         0        0       1         0\n" in screen
    assert runner.must("job", "allocs", "j").splitlines()[1].startswith(alloc[:8])

    screen = runner.must("alloc", "status", alloc[:4])
    assert fields(screen)["ID"] == alloc
    assert fields(screen)["Client Status"] == "complete"
    assert "\n100 MHz  300 MiB  300 MiB  \n" in screen
    assert re.search(
        r"^main +dead +Terminated .* main$", runner.must("alloc", "status", "-short"), re.M
    )

    [status] = runner.json("job", "status", "-json", "j")
    assert status["Summary"]["Summary"]["g"]["Complete"] == 1
    shown = runner.json("alloc", "status", "-json", "-job", "j")
    assert shown["Job"]["TaskGroups"][0]["Tasks"][0]["Driver"] == "raw_exec"
    assert shown["TaskStates"] == status["Allocations"][0]["TaskStates"]


def test_prefixes_and_slips(runner):
    run_batch(runner, "true", "build-a")
    latest = run_batch(runner, "true", "build-b")
    assert fields(runner.must("alloc", "status"))["ID"] == latest
    assert re.search(r"more than one job:\s+build-a\s+build-b", runner.call("status", "bu").stderr)
    assert 'did you mean "build-a"' in runner.call("status", "biuld-a").stderr
    assert 'did you mean "status"' in runner.call("job", "stauts").stderr
    assert "is a job, not an allocation" in runner.call("alloc", "status", "build-a").stderr
    assert "cannot be used with" in runner.call("alloc", "status", "-json", "-short").stderr


def test_resource_use_is_measured(runner):
    hog = "x=$(head -c 20000000 /dev/zero | tr '\\0' x); touch full; while :; do :; done"
    run_service(runner, {"main": sh(hog, kill_signal="SIGKILL")})
    runner.until_file("full")
    cpu, memory = re.search(r"(\d+)/100 MHz +(\d+) MiB/", runner.must("alloc", "status")).groups()
    assert int(cpu) > 0 and int(memory) >= 19
    assert "\nCPU Stats\n" in runner.must("alloc", "status", "-stats")

    def usage():
        return runner.json("alloc", "status", "-json", "-stats")["TaskStates"]["main"][
            "ResourceUsage"
        ]

    until(lambda: usage()["CpuStats"]["Percent"] > 0)
    assert usage()["MemoryStats"]["RSS"] > 20_000_000


def test_a_pending_reschedule_and_the_links_between_allocations(runner):
    policy = {"attempts": 2, "interval": "24h", "delay": "1h", "delay_function": "constant"}
    job = runner.write_job({"main": sh("exit 3")}, group={**NO_RETRIES, "reschedule": policy})
    runner.must("job", "run", "-detach", job)
    evaluation = until(lambda: runner.allocs()[0]["FollowupEvalID"])
    screen = runner.must("job", "status", "j")
    assert re.search(
        rf"Future Rescheduling Attempts\n.*\ng +{evaluation[:8]} +\w+ from now", screen
    )
    assert fields(runner.must("alloc", "status"))["Reschedule Eligibility"].endswith("from now")
    runner.must("job", "stop", "-purge", "j")

    old = run_service(runner, {"main": sh(FOREVER)})
    runner.must("alloc", "stop", old)
    new = until(lambda: runner.allocs()[0]["NextAllocation"])
    assert fields(runner.must("alloc", "status", old))["Replacement Alloc ID"] == new[:8]
    assert fields(runner.must("alloc", "status", new))["Previous Alloc ID"] == old[:8]


def test_addresses_services_and_checks(runner):
    check = {"name": "alive", "type": "tcp", "interval": "1s", "timeout": "1s"}
    service = {"name": "web", "provider": "nomad", "port": "http", "tags": ["v1"], "check": [check]}
    server = sh("exec python3 -m http.server -b 127.0.0.1 $NOMAD_PORT_http")
    group = {"network": {"port": {"http": {}}}, "service": [service]}
    alloc = run_service(runner, {"main": server}, group=group)
    until(
        lambda: (
            [c["Status"] for c in runner.json("alloc", "checks", "-json").values()] == ["success"]
        )
    )

    [instance] = runner.json("service", "info", "-json", "web")
    address = f"127.0.0.1:{instance['Port']}"
    assert instance["AllocID"] == alloc
    assert f"j       {address}  [v1]" in runner.must("service", "info", "web")
    assert runner.must("service", "list").endswith("\nweb           [v1]\n")
    assert "Status     =  success" in runner.must("alloc", "checks", alloc)
    screen = runner.must("alloc", "status")
    assert f"*http  yes      {address}\n" in screen
    assert "web      (group)  alive  healthiness  success\n" in screen

    runner.must("job", "stop", "j")
    assert runner.json("service", "list", "-json") == []


def test_after_a_reboot_status_says_so_and_only_resume_starts_anything(runner):
    run_batch(runner, "echo once >> trace", "done")
    alloc = run_service(
        runner, {"init": sh("echo init >> trace", **hook("prestart")), "main": sh(FOREVER)}
    )
    kill_all(lambda: runner.processes() + runner.task_processes())
    until(lambda: "no supervisor" in runner.call("job", "status").stdout)

    for words in (
        ["job", "status"],
        ["job", "status", "j"],
        ["job", "allocs", "j"],
        ["alloc", "status"],
    ):
        done = runner.call(*words)
        assert done.returncode == 0
        assert "runner system resume" in done.stderr
    assert runner.processes() == []

    runner.must("system", "resume")
    until(lambda: runner.lines() == ["once", "init", "init"])
    assert [each["ID"] for each in runner.allocs()] == [alloc]
    assert runner.call("job", "status").stderr == ""


def test_alloc_fs_lists_and_prints(runner):
    alloc = run_batch(runner, "seq 20 > $NOMAD_TASK_DIR/n; chmod 640 $NOMAD_TASK_DIR/n")

    def fs(*flags, path="main/local/n"):
        return runner.must("alloc", "fs", *flags, alloc, path)

    assert [line.split()[-1] for line in fs(path="/").splitlines()] == ["Name", "alloc/", "main/"]
    assert fs().split() == [str(n) for n in range(1, 21)]
    assert fs("-tail").split()[0] == "11"
    assert (fs("-n", "2"), fs("-n", "0"), fs("-n", "99"), fs("-c", "3")) == (
        "19\n20\n",
        "",
        fs(),
        "20\n",
    )
    assert re.search(r"^-rw-r-----  51 B .* text/plain; charset=utf-8  n$", fs("-stat"), re.M)
    [file] = runner.json("alloc", "fs", "-json", alloc, "main/local")
    assert (file["Name"], file["Size"]) == ("n", 51)


def test_alloc_fs_follows_a_file_until_it_is_removed(runner):
    alloc = run_batch(runner, "echo one > $NOMAD_TASK_DIR/n")
    follower = runner.start("alloc", "fs", "-f", alloc, "main/local/n")
    assert follower.stdout.readline() == "one\n"
    file = runner.data_dir / "alloc" / alloc / "main/local/n"
    with file.open("a") as stream:
        stream.write("two\n")
    assert follower.stdout.readline() == "two\n"
    file.unlink()
    assert follower.wait(60) == 0


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("../../state.db", "outside the allocation"),
        ("main/local/out", "outside the allocation"),
        ("main/secrets/token", "is a secret"),
        ("main/local/pipe", "not a regular file"),
        ("nothing", "has no file"),
    ],
)
def test_alloc_fs_refuses(runner, path, cause):
    alloc = run_batch(runner, "true")
    task = runner.data_dir / "alloc" / alloc / "main"
    (task / "local/out").symlink_to(runner.folder / "j.toml")
    (task / "secrets/token").write_text("hush")
    os.mkfifo(task / "local/pipe")
    done = runner.call("alloc", "fs", alloc, path)
    assert (done.returncode, done.stdout) == (1, "")
    assert cause in done.stderr
